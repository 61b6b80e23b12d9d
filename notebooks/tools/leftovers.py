"""Finding the English that is left in a Polish notebook.

A word counts as English if the course or the library's messages use it in English, and never in
Polish. So there is no dictionary to keep, and the words that Polish borrows, such as "token" and
"fertility", pass. Code, identifiers, Python's values and coloured tokens are not read.
"""

import html
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from babel.messages.pofile import read_po

from minitok.corpus import load_corpus
from minitok.support.messages import CATALOGUES
from notebooks.tools import code_texts, course, translation
from notebooks.tools.course import Notebook

_WORD = re.compile(r"(?<![\w./\\<|#@·▁Ġ-])[^\W\d_]{3,}(?![\w(=|/@]|[.-]\w)")
_ENGLISH_NUMBER = re.compile(
    r"(?<![\w.-])-?(?!0,)\d+(?:(?:,\d{3})*\.\d+|(?:,\d{3}){2,}|,000)(?![\w.])"
)
_NOT_PROSE = re.compile(r"```.*?```|`[^`]*`|<!--.*?-->|\]\([^)]*\)|\{[^}]*\}", re.DOTALL)
_IN_ITALICS = re.compile(r"(?<!\*)\*[^*\n]+\*(?!\*)")  # how Polish prose quotes English
_NOT_READ = re.compile(r"<style.*?</style>|<code.*?</code>|<[^>]*>", re.DOTALL)
_PYTHON_VALUE = re.compile(r"\[.*\]|\{.*\}|\w\(.*\)|`[^`]*`|\b(?:True|False|None)\b")
_QUOTED = re.compile(r"'([^'\n]*)'")
UNLABELLED = "a picture that was not drawn with minitok.show"


def english_words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text) if word.lower() in _english()]


def find(notebook: Notebook, kept: Iterable[str] = ()) -> list[str]:
    """Each line that has English words or numbers in it, apart from those that are `kept`."""
    allowed = {word.lower() for word in kept}
    explained = [t.words for t in code_texts.texts(course.all_code(notebook)) if t.explains]
    shown = [line for output in course.outputs(notebook) for line in _read(output)]
    found: dict[str, None] = {}
    for line in explained + shown:
        text = _PYTHON_VALUE.sub(" ", line)
        suspects = english_words(text) + (_ENGLISH_NUMBER.findall(text) if line in shown else [])
        if suspects := [word for word in suspects if word.lower() not in allowed]:
            found[f"{' '.join(dict.fromkeys(suspects))}: {line.strip()[:100]!r}"] = None
    return list(found)


def _read(output: Any) -> Iterator[str]:
    data = output.get("data", {})
    if "image/png" in data:
        yield from output.metadata.get("image/png", {}).get("alt", UNLABELLED).split("; ")
    elif "text/html" in data:
        yield from html.unescape(_NOT_READ.sub("\n", data["text/html"])).split("\n")
    elif "text/markdown" in data or "text" in output:
        yield from data.get("text/markdown", output.get("text")).split("\n")
    else:  # a Python value, in which only a phrase in quotes can be a label
        yield from (s for s in _QUOTED.findall(data.get("text/plain", "")) if " " in s.strip())


@cache
def _english() -> frozenset[str]:
    english, polish = [UNLABELLED], []
    for path in course.find():
        notebook = course.read(path)
        english += [cell.source for cell in course.cells(notebook, "markdown")]
        english += [t.words for t in code_texts.texts(course.all_code(notebook)) if t.explains]
        polish += [prose for _, prose in translation.load(path).sections]
    for path in (CATALOGUES / "pl").glob("*.po"):
        with path.open("rb") as file:
            for entry in read_po(file):
                if entry.id and entry.string:
                    english += [entry.id] if isinstance(entry.id, str) else entry.id
                    polish += [entry.string] if isinstance(entry.string, str) else entry.string
    words = _words(english) - _words(polish) - _words(load_corpus("sample").train)
    return frozenset(filter(str.isascii, words))


def _words(texts: Iterable[str]) -> set[str]:
    prose = (_IN_ITALICS.sub(" ", _NOT_PROSE.sub(" ", text)) for text in texts)
    return {word.lower() for text in prose for word in _WORD.findall(text)}
