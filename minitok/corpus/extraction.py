"""Getting the text out of each raw format: NFC, with a line for each paragraph or verse."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

_TEI = "{http://www.tei-c.org/ns/1.0}"
_WOLNE_LEKTURY_FOOTER = re.compile(r"^-----\nTa lektura, podobnie jak", re.MULTILINE)
# The author, the title, perhaps a translator and an ISBN, and then three empty lines or more.
_WOLNE_LEKTURY_HEADER = re.compile(
    r".{1,200}(?<![.,;:!?…])\n\n((?:.{1,250}\n){1,4})(?:\n?(?:tłum|ISBN).*\n)*\n{3,}"
)


def as_text(lines: Iterable[str]) -> str:
    return unicodedata.normalize("NFC", "\n".join(filter(None, map(str.strip, lines))))


def extract(path: Path) -> str:
    """The text of one file of the manifest."""
    raw = path.read_text(encoding="utf-8-sig")
    readers: dict[str, Callable[[str], Iterable[str]]] = {
        "eltec": _novel,
        "poquad": _wikipedia,
        "xquad": _wikipedia,
        "onestop": _advanced_sentences,
        "ustawa": _statute,
        "pl_pud": _sentences,
        "ntrex": lambda text: text.split("\n"),
        "konstytucja": _markdown,
        "pan-tadeusz": lambda text: wolne_lektury_body(text).split("\n"),
    }
    reader = next(reader for start, reader in readers.items() if path.name.startswith(start))
    return as_text(reader(raw))


def extract_english(path: Path) -> str:
    """The English side of the parallel treebank."""
    return as_text(_sentences(path.read_text(encoding="utf-8"), "text_en"))


def wolne_lektury_body(text: str, title: str = "") -> str:
    """A book without its title block and licence. A row of dashes alone may be part of the book."""
    text = _WOLNE_LEKTURY_FOOTER.split(text)[0]
    first_word = "".join(re.findall(r"\w+", title.lower())[:1])
    header = _WOLNE_LEKTURY_HEADER.match(text)
    is_title = header and (first_word in header[1].lower() or "ISBN" in header[0])
    return text[header.end() :] if header and is_title else text


def _collapsed(text: str) -> str:
    return " ".join(text.split())


def _novel(xml: str) -> Iterator[str]:
    blocks = {f"{_TEI}{tag}" for tag in ("p", "l", "head")}

    def walk(element: ElementTree.Element) -> Iterator[str]:
        if element.tag in blocks:
            yield _collapsed("".join(element.itertext()).replace("\N{SOFT HYPHEN}", ""))
        else:
            for child in element:
                yield from walk(child)

    for body in ElementTree.fromstring(xml).iter(f"{_TEI}body"):
        yield from walk(body)


def _wikipedia(document: str) -> Iterable[str]:
    passages = (
        passage
        for article in json.loads(document)["data"]
        for passage in (article.get("summary", ""), *(p["context"] for p in article["paragraphs"]))
    )
    return dict.fromkeys(_collapsed(line) for p in passages for line in p.split("\n"))


def _advanced_sentences(text: str) -> Iterable[str]:
    """A block holds a sentence and then its simpler version. Some are garbled, and are left out."""
    firsts = (_collapsed(block.strip().partition("\n")[0]) for block in text.split("*******"))
    return dict.fromkeys(filter(str.isprintable, firsts))


def _statute(document: str) -> Iterator[str]:
    for provision in json.loads(document)["provisions"]:
        # These were scraped: punctuation is loosely spaced, and a page's script trails behind.
        text = _collapsed(provision["content"]).partition(" Pokaż całość var tree")[0]
        yield re.sub(r" (?=[,.;:)\]”])|(?<=[(\[„]) ", "", text)


def _sentences(conllu: str, key: str = "text") -> list[str]:
    return re.findall(rf"^# {key} = (.*)$", conllu, re.MULTILINE)


def _markdown(text: str) -> Iterator[str]:
    """Unwrap: a block ends at an empty line, a heading or the next item of a list."""
    for block in re.split(r"\n(?=\s*\n|#| *\d+[.)] {2}| +\d+\) |\d\d\. (?=[A-ZŁŚŻ]))", text):
        yield _collapsed(re.sub(r"^\s*#+|\\", "", block))
