"""The table of figures in an entry's write-up, which every check brings up to date.

It stands between two comments. The first holds the table's hash, so an edited table is left alone.
"""

import re
from pathlib import Path

from minitok.corpus.corpora import text_hash
from minitok.support.files import read_utf8, write_text
from minitok.support.messages import translate
from minitok.support.staging import replacing

_FIGURES = re.compile(r"<!-- generated (\w{8}) -->(.*?)<!-- /generated -->", re.DOTALL)


def make_room_for_figures(write_up: Path, instead_of: str = "") -> None:
    """Above the first question, so that the four answers are still the learner's to give."""
    text = read_utf8(write_up) if write_up.is_file() else ""
    if instead_of and instead_of in text:
        write_text(write_up, text.replace(instead_of, _marked("") + "\n\n", 1))
    elif text and not _FIGURES.search(text):
        title, heading, questions = text.partition("\n## ")
        write_text(write_up, f"{title}\n{_marked('')}\n{heading}{questions}")


def update_figures(write_up: Path, figures: str) -> None:
    """All else stays byte for byte, in any encoding that has ASCII in it."""
    text = write_up.read_bytes().decode("utf-8", "surrogateescape") if write_up.is_file() else ""
    if not (found := _FIGURES.search(text)):
        return
    if found[1] != _stamp(found[2]):
        print(translate("You have edited the figures in README.md, so they were not updated."))
        return
    new = _marked(figures).replace("\n", "\r\n" if "\r\n" in text else "\n")
    with replacing(write_up) as scratch:
        scratch.write_bytes(text.replace(found[0], new, 1).encode("utf-8", "surrogateescape"))


def _marked(figures: str) -> str:
    return f"<!-- generated {_stamp(figures)} -->\n\n{figures}\n\n<!-- /generated -->"


def _stamp(figures: str) -> str:
    return text_hash(" ".join(figures.split()))[:8]
