"""The two corpora, in one shape: the standard one, cleaned once and cached, and the sample."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from minitok.corpus.additions import added_texts
from minitok.corpus.extraction import extract, extract_english
from minitok.corpus.manifest import CORPORA, sources
from minitok.errors import MinitokError, UnavailableError
from minitok.support.downloads import cache_folder, fetch, local_folders
from minitok.support.files import read_json, write_text
from minitok.support.messages import translate
from minitok.support.progress import notice, progress_bar

STANDARD_VERSION = 1
_ENGLISH = "parallel/pud-eng.txt"
_DEVELOPMENT_SHARE = 10  # one part in so many
_BLOCK_LINES = 50


@dataclass(frozen=True, repr=False)
class Document:
    name: str
    domain: str
    text: str

    def __repr__(self) -> str:
        return f"Document({self.name!r}, {self.domain!r}, {len(self.text):,} characters)"


@dataclass(frozen=True, repr=False)
class Corpus:
    name: str
    documents: list[Document]  # to train on
    heldout: dict[str, str]  # to measure on, and for nothing else
    parallel: dict[str, str]  # the same held-out lines in each language: "pol", "eng", ...
    english: str  # the text on which English fertility is measured

    @property
    def train(self) -> list[str]:
        return [document.text for document in self.documents]

    @property
    def domains(self) -> dict[str, list[str]]:
        """The training texts by domain."""
        grouped = defaultdict(list)
        for document in self.documents:
            grouped[document.domain].append(document.text)
        return dict(grouped)

    def including(self, *additions: str) -> "Corpus":
        """This corpus with "english" or "code" as further domains to train on."""
        added = [
            Document(name, addition, text)
            for addition in dict.fromkeys(map(str.lower, additions))
            if addition not in self.domains
            for name, text in added_texts(addition, self.name.startswith("sample")).items()
        ]
        return replace(self, documents=[*self.documents, *added])

    def development_split(self) -> "Corpus":
        """A corpus for choosing settings: its `heldout` is cut from this one's training text.

        A domain of several documents gives up every tenth, whole, so that its names and terms are
        new. A single document gives up every tenth block of lines.
        """
        kept: list[Document] = []
        heldout = {}
        for domain in self.domains:
            documents = [d for d in self.documents if d.domain == domain]
            if len(documents) > 1:
                aside = documents[1::_DEVELOPMENT_SHARE]
                kept += [d for d in documents if d not in aside]
                heldout[domain] = "\n".join(d.text for d in aside)
            else:
                text, heldout[domain] = _split_lines(documents[0].text)
                kept.append(replace(documents[0], text=text))
        return replace(self, name=f"{self.name} (development)", documents=kept, heldout=heldout)

    def __repr__(self) -> str:
        megabytes = sum(len(text.encode("utf-8")) for text in self.train) / 1e6
        return f"Corpus({self.name!r}, train: {megabytes:.1f} MB, held out: {list(self.heldout)})"


def _split_lines(text: str) -> tuple[str, str]:
    lines = text.split("\n")
    block = max(min(_BLOCK_LINES, len(lines) // _DEVELOPMENT_SHARE), 1)
    sides: tuple[list[str], list[str]] = [], []
    for number, line in enumerate(lines):
        sides[number // block % _DEVELOPMENT_SHARE == 1].append(line)
    return "\n".join(sides[0]), "\n".join(sides[1])


def load_corpus(name: str | None = None) -> Corpus:
    """Load "standard" or "sample". With no name: the standard corpus, if it is in reach."""
    if name is None:
        try:
            return _standard()
        except UnavailableError as error:
            notice(str(error))
            notice("Using the sample instead: 0.2 MB of model-written Polish.")
            return _sample()
    if name.lower() not in ("standard", "sample"):
        raise MinitokError("There is no corpus {name!r}. Choose standard or sample.", name=name)
    return _standard() if name.lower() == "standard" else _sample()


def standard_folder() -> Path:
    return cache_folder() / f"standard-v{STANDARD_VERSION}"


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def _sample() -> Corpus:
    folder = CORPORA / "sample"
    texts = {
        path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8").rstrip("\n")
        for path in folder.glob("*/*.txt")
    }
    return _corpus("sample", dict(sorted(texts.items())), texts["parallel/eng.txt"])


def _standard() -> Corpus:
    folder, hashes = standard_folder(), read_json(CORPORA / "cleaned.json")["sha256"]
    for root in local_folders():  # a read-only cache is still read
        paths = {name: root / folder.name / name for name in hashes}
        texts = {n: p.read_text("utf-8", "replace") for n, p in paths.items() if p.is_file()}
        if _hashes(texts) == hashes:
            break
    else:
        texts = clean_standard()
        if _hashes(texts) != hashes:
            raise MinitokError("The cleaned corpus does not match its hashes. Reinstall minitok.")
        for name, text in texts.items():
            write_text(folder / name, text)
    english = texts.pop(_ENGLISH)
    return _corpus("standard", texts, english)


def _hashes(texts: dict[str, str]) -> dict[str, str]:
    return {name: text_hash(text) for name, text in texts.items()}


def clean_standard() -> dict[str, str]:
    """Each cleaned text, by its path in the corpus's folder."""
    parts: defaultdict[str, list[str]] = defaultdict(list)
    wanted = [source for source in sources() if source.role in ("train", "heldout", "parallel")]
    label = translate("Preparing the corpus")
    with progress_bar(label, "B", sum(source.size for source in wanted)) as bar:
        for source in wanted:
            try:
                path = fetch(source.file)
            except UnavailableError as error:
                raise UnavailableError(
                    "The standard corpus is out of reach: {error} Run `minitok corpus fetch` with "
                    "the internet, or set MINITOK_MIRROR.",
                    error=error,
                ) from None
            name = f"{source.part}/{path.stem}" if source.role == "train" else source.part
            parts[f"{source.role}/{name}.txt"].append(extract(path))
            if source.part == "pud":
                parts[_ENGLISH].append(extract_english(path))
            bar.update(source.size)
    parts["parallel/pol.txt"] = parts["heldout/news.txt"]
    return {name: "\n".join(texts) for name, texts in parts.items()}


_HELDOUT_ORDER = ("pud", "news", "law", "poetry", "prose")


def _corpus(name: str, texts: dict[str, str], english: str) -> Corpus:
    documents = []
    named: dict[str, dict[str, str]] = {"heldout": {}, "parallel": {}}
    for path, text in texts.items():
        role, *rest = path.removesuffix(".txt").split("/")
        if role == "train":
            documents.append(Document(rest[-1], rest[0], text))
        else:
            named[role][rest[0]] = text
    heldout = named["heldout"]
    if name == "standard":
        heldout = {text: heldout[text] for text in _HELDOUT_ORDER}
    return Corpus(name, documents, heldout, named["parallel"], english)
