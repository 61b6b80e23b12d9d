"""A translation file: the Polish of a notebook's prose, and then of the texts in its code.

Each prose section opens with a mark that holds the fingerprint of the English it was made from.
Each text of the code is a line `EN: ...` with a line `PL: ...` under it.
"""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from minitok.errors import MinitokError
from minitok.support.files import read_utf8, write_text
from notebooks.tools.course import CODE_BLOCK, Cell

CODE = "<!-- code -->"
SAME = "="
_TEXTS = "<!-- texts in the code -->"
_MARK = re.compile(r"^<!-- cell ?(\w*) -->\n", re.MULTILINE)
_ENTRY = re.compile(r"^EN:(.*)\nPL:(.*)$|^KEEP:(.*)$", re.MULTILINE)


@dataclass
class Translation:
    sections: list[tuple[str, str]]  # a fingerprint, and the Polish
    texts: dict[str, str]
    kept: list[str]  # what looks English in the Polish edition, and is meant to


def translation_path(english: Path) -> Path:
    return english.parent / "translations" / f"{english.stem}.pl.md"


def load(english: Path) -> Translation:
    path = translation_path(english)
    prose, _, entries = (read_utf8(path) if path.exists() else "").partition(_TEXTS)
    _, *parts = _MARK.split(prose)
    if stray := _ENTRY.sub("", entries).strip():
        raise MinitokError(
            f"{path.name}: {stray.splitlines()[0]!r} is out of place. After {_TEXTS} come only "
            "KEEP: lines, and EN: lines that each have one PL: line under them."
        )
    found = _ENTRY.findall(entries)
    return Translation(
        sections=list(zip(parts[::2], map(str.strip, parts[1::2]), strict=True)),
        texts={en.strip(): pl.strip() for en, pl, _ in found if en},
        kept=[word for _, _, words in found for word in words.split()],
    )


def save(translation: Translation, english: Path) -> None:
    blocks = [f"<!-- cell {mark} -->\n{polish}" for mark, polish in translation.sections]
    blocks += [_TEXTS, *(f"EN: {en}\nPL: {pl}".rstrip() for en, pl in translation.texts.items())]
    blocks += [f"KEEP: {' '.join(translation.kept)}"] if translation.kept else []
    write_text(translation_path(english), "\n\n".join(blocks) + "\n")


def fingerprint(cell: Cell) -> str:
    return hashlib.sha256(CODE_BLOCK.sub(CODE, cell.source).encode("utf-8")).hexdigest()[:8]
