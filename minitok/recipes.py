"""recipe.toml: how to train tokenizers on the project's texts, said without any code."""

import tomllib
from dataclasses import dataclass, replace
from typing import Any

from minitok.corpus import Corpus, Document
from minitok.corpus.additions import ADDITIONS, require_addition
from minitok.corpus.sampling import thinned
from minitok.corpus.word_lists import PREFIX, require_shares, word_list
from minitok.errors import MinitokError, warn
from minitok.formats.json_values import brief, checked, field, require_known_keys
from minitok.support.files import composed, name_key
from minitok.support.messages import translate
from minitok.tokenizer import Tokenizer
from minitok.training.counting import count_words
from minitok.training.mixing import Share, Texts, Weighted, require_share
from minitok.training.names import with_names_counted_once
from minitok.training.settings import PLAIN_SETTINGS, WORDPIECE_SCORES, Settings
from minitok.training.word_counts import require_weight

VERSION = 1
_TEXT_KEYS = ["documents", "exclude", "include", "weights", "shares", "max_bytes", "names_once"]
_KEYS = ["file", "control", *_TEXT_KEYS, *PLAIN_SETTINGS]


@dataclass(frozen=True)
class Recipe:
    """One tokenizer's. Names are those of domains or of documents."""

    file: str
    settings: dict[str, Any]
    documents: list[str] | None
    exclude: list[str]
    weights: dict[str, int]
    max_bytes: int | None
    include: list[str]  # texts from outside the corpus
    shares: dict[str, float]
    names_once: bool
    control: str | None  # the file that `check` compares this one with

    @property
    def is_standard(self) -> bool:
        """Whether it trains on the corpus alone."""
        return not self.include

    def train(self, corpus: Corpus, progress: bool = False) -> Tokenizer:
        lists = [Document(name, name, "") for name in self.include if name.startswith(PREFIX)]
        corpus = corpus.including(*(name for name in self.include if name in ADDITIONS))
        documents = self._chosen(replace(corpus, documents=[*corpus.documents, *lists]))
        texts = [document.text for document in documents if document not in lists]
        if self.max_bytes is not None and texts:
            texts = thinned(texts, self.max_bytes)
        sources: list[Texts] = [*texts]
        if self.names_once:
            counts = [count_words(text, progress=False, **self.settings) for text in texts]
            sources = [*with_names_counted_once(counts)]
        has_text = any(
            d.text and self.shares.keys().isdisjoint({name_key(d.name), d.domain})
            for d in documents
        )
        require_shares(self.include, self.shares, has_text)
        sources += [word_list(d.name.removeprefix(PREFIX), texts) for d in documents if d in lists]
        rest: list[Weighted] = []
        parts: dict[str, list[Weighted]] = {name: [] for name in self.shares}
        for text, document in zip(sources, documents, strict=True):
            name, domain = name_key(document.name), document.domain
            weight = self.weights.get(name, self.weights.get(domain, 1))
            parts.get(name, parts.get(domain, rest)).append(Weighted(text, weight))
        shared = [Share(parts[name], share) for name, share in self.shares.items()]
        return Tokenizer.train([rest, shared], progress=progress, **self.settings)

    def _chosen(self, corpus: Corpus) -> list[Document]:
        names = [(d, {name_key(d.name), d.domain}) for d in corpus.documents]
        for name in [*(self.documents or ()), *self.exclude, *self.weights, *self.shares]:
            if (name in ADDITIONS or name.startswith(PREFIX)) and name not in corpus.domains:
                raise MinitokError('To train on {name}, add include = ["{name}"].', name=name)
            if not any(name in own for _, own in names):
                raise MinitokError(
                    "The {corpus} corpus has no domain or document {name}. Its domains are "
                    "{domains}, and a document's name is that of its file in `minitok corpus "
                    "list`, without the extension.",
                    corpus=corpus.name,
                    name=brief(name),
                    domains=", ".join(corpus.domains),
                )
        chosen = [
            document
            for document, own in names
            if own.isdisjoint(self.exclude)
            and (self.documents is None or not own.isdisjoint(self.documents))
        ]
        if not chosen:
            raise MinitokError("No document is left to train on. Check documents and exclude.")
        if idle := set(self.include).difference(document.domain for document in chosen):
            raise MinitokError(
                "{name} is included, but documents or exclude leaves it out.", name=min(idle)
            )
        return chosen


def parse_recipes(text: str) -> list[Recipe]:
    try:
        document = tomllib.loads(composed(text))
    except (ValueError, RecursionError) as error:
        raise MinitokError("This is not valid TOML: {error}.", error=error) from None
    version = document.get("version")
    if type(version) is not int or version != VERSION:
        raise MinitokError(
            "It needs `version = {version}` at the top. A higher version needs a newer minitok.",
            version=VERSION,
        )
    tables = document.pop("tokenizer", [{}])
    if not isinstance(tables, list) or not tables:
        raise MinitokError("Begin each tokenizer with [[tokenizer]], in double brackets.")
    shared = {key: value for key, value in document.items() if key != "version"}
    recipes = [_recipe(shared | checked(table, dict, "[[tokenizer]]")) for table in tables]
    if len({name_key(recipe.file) for recipe in recipes}) < len(recipes):
        raise MinitokError("Two tokenizers would be saved as one file. Give each its own `file`.")
    return recipes


def _recipe(table: dict[str, Any]) -> Recipe:
    try:
        require_known_keys(table, _KEYS, translate("The recipe"))
    except MinitokError as error:
        raise MinitokError(
            "{error} The settings are {keys}.", error=error, keys=", ".join(_KEYS)
        ) from None
    file = field(table, "file", str, "tokenizer.json")
    if not f".{name_key(file)}".endswith(".tokenizer.json") or file.startswith("."):
        raise MinitokError(
            "The file {file} must be tokenizer.json or NAME.tokenizer.json.", file=brief(file)
        )

    given = ["vocab_size", *(key for key in table if key in PLAIN_SETTINGS)]
    settings = {key: field(table, key, PLAIN_SETTINGS[key].metadata["kind"]) for key in given}
    settings = _as_stored(settings)
    settings["special_tokens"] = _strings(table, "special_tokens")
    Settings(**settings)

    weights = {name_key(name): n for name, n in field(table, "weights", dict, {}).items()}
    for weight in weights.values():
        require_weight(weight)
    shares = {name_key(name): share for name, share in field(table, "shares", dict, {}).items()}
    for share in shares.values():
        require_share(share)
    documents, exclude, include = (
        [*map(name_key, _strings(table, key))] for key in ("documents", "exclude", "include")
    )
    for addition in include:
        require_addition(addition)
    max_bytes = field(table, "max_bytes", int, None)
    if max_bytes == 0:
        raise MinitokError("max_bytes is 0, which leaves nothing to train on.")
    names_once = field(table, "names_once", bool, False)
    if names_once and settings.get("superword"):
        raise MinitokError("names_once counts words, so it cannot go with superword.")
    chosen = documents if "documents" in table else None
    return Recipe(
        file,
        settings,
        chosen,
        exclude,
        weights,
        max_bytes,
        include,
        shares,
        names_once,
        field(table, "control", str, None),
    )


def _as_stored(settings: dict[str, Any]) -> dict[str, Any]:
    """Version 1 takes names in any case, and three settings even where they have no effect."""
    model, score = settings.get("model", "bpe").lower(), settings.get("score", "").lower()
    named = {"model": model} | ({"score": score} if score in WORDPIECE_SCORES else {})
    is_idle = {
        "max_words": "max_words" in settings and not settings.get("superword"),
        "score": score in WORDPIECE_SCORES and model != "wordpiece",
        "pattern": settings.get("pattern") == "polish" and model == "wordpiece",
    }
    for key in filter(is_idle.get, is_idle):
        warn("In this recipe, {key} has no effect.", key=key)
    return {key: value for key, value in (settings | named).items() if not is_idle.get(key)}


def _strings(table: dict[str, Any], key: str) -> list[str]:
    return [checked(item, str, f"{key}[…]") for item in field(table, key, list, [])]
