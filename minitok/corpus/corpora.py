"""A corpus is a folder with train/ and heldout/. Ours are the standard one and the sample.

A file in train/ is a domain of one document, and a folder there is a domain of several. An optional
parallel/ holds the same lines in several languages.
"""

import hashlib
import os
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from minitok.corpus.additions import added_texts
from minitok.corpus.extraction import extract, extract_english
from minitok.corpus.manifest import CORPORA, sources
from minitok.corpus.own_corpus import looks_polish, read_texts_of, require_fair_test
from minitok.corpus.reading import read_text
from minitok.errors import MinitokError, UnavailableError, warn
from minitok.support.downloads import cache_folder, fetch, local_folders
from minitok.support.files import PathLike, name_key, read_json, write_text
from minitok.support.messages import translate
from minitok.support.progress import notice, progress_bar

STANDARD_VERSION = 1
DEVELOPMENT = " (development)"
CLASS_FOLDER = Path("corpora", "class")  # in a clone; it is installed with the package too
_ENGLISH = "parallel/pud-eng.txt"
_SAMPLE_ENGLISH = CORPORA / "sample" / "parallel" / "eng.txt"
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
    def is_ours(self) -> bool:
        return self.name.startswith(("standard", "sample"))

    @property
    def is_provisional(self) -> bool:
        return self.name.startswith("sample")

    @property
    def is_development(self) -> bool:
        return self.name.endswith(DEVELOPMENT)

    @cached_property
    def is_polish(self) -> bool:
        return self.is_ours or looks_polish("\n".join(self.heldout.values()))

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
            for name, text in added_texts(addition, self.is_provisional).items()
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
        return replace(self, name=self.name + DEVELOPMENT, documents=kept, heldout=heldout)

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


def load_corpus(name: PathLike | None = None) -> Corpus:
    """Load "standard", "sample" or a folder.

    With no name: that of MINITOK_CORPUS, or else the class's, or else the standard corpus.
    """
    if (name := name or chosen_corpus(Path.cwd())) is None:
        try:
            return _standard()
        except UnavailableError as error:
            notice(str(error))
            notice("Using the sample instead: 0.2 MB of model-written Polish.")
            return _sample()
    if isinstance(name, str) and name.lower() in ("standard", "sample"):
        if (Path(name) / "heldout").is_dir():
            warn("{name} is minitok's own corpus. For your folder, write ./{name}", name=name)
        return _standard() if name.lower() == "standard" else _sample()
    return _in_folder(Path(name))


def chosen_corpus(place: Path) -> PathLike | None:
    """What the user, or the clone that holds `place`, has chosen in place of the standard one."""
    in_clones = (folder / CLASS_FOLDER for folder in (place.absolute(), *place.absolute().parents))
    committed = filter(Path.is_dir, [*in_clones, CORPORA / CLASS_FOLDER.name])
    return os.environ.get("MINITOK_CORPUS") or next(committed, None)


def _in_folder(folder: Path) -> Corpus:
    """Named by its content, so that a changed corpus is never taken for the same one."""
    texts = read_texts_of(folder)
    if _hashes(texts) == _standard_hashes():
        return _corpus("standard", {path: texts[path] for path in _standard_hashes()})
    corpus = _corpus(f"corpus-{text_hash(repr(_hashes(texts)))[:12]}", texts)
    require_fair_test(corpus.train, corpus.heldout)
    return corpus


def standard_folder() -> Path:
    return cache_folder() / f"standard-v{STANDARD_VERSION}"


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def _sample() -> Corpus:
    return _corpus("sample", read_texts_of(CORPORA / "sample"))


def _standard_hashes() -> dict[str, str]:
    return dict(read_json(CORPORA / "cleaned.json")["sha256"])


def _standard() -> Corpus:
    folder, hashes = standard_folder(), _standard_hashes()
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
    return _corpus("standard", texts)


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


def _corpus(name: str, texts: dict[str, str]) -> Corpus:
    documents = []
    named: dict[str, dict[str, str]] = {"heldout": {}, "parallel": {}}
    for path, text in texts.items():
        role, *rest = path.removesuffix(".txt").split("/")
        if role == "train":
            documents.append(Document(rest[-1], name_key(rest[0]), text))
        else:
            named[role][rest[0]] = text
    heldout = named["heldout"]
    if name == "standard":
        heldout = {text: heldout[text] for text in _HELDOUT_ORDER}
    parallel = named["parallel"]
    english = parallel.pop("pud-eng", None) or parallel.get("eng") or read_text(_SAMPLE_ENGLISH)
    return Corpus(name, documents, heldout, parallel, english)
