"""Passages: the units that the bootstrap resamples.

Neighbouring sentences share names and topics, so resampling single ones would give intervals that
are too narrow.
"""

import hashlib
import re
import tempfile
import weakref
from array import array
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, pairwise

from minitok.core.streaming import PIECE_SIZE
from minitok.stages.aligned import well_formed

PASSAGE_WORDS = 100
_LONG_CHARS = 1_000_000


class LongText:
    """A text that is kept in a temporary file, and read one passage at a time."""

    def __init__(self, parts: Iterable[str]) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (it is closed with this object)
        weakref.finalize(self, self._file.close)
        self._sizes = array("q")
        digest, unfinished = hashlib.sha256(), ""
        for part in chain(parts, [None]):
            unfinished += well_formed(part or "")
            if part is not None and len(unfinished) < PIECE_SIZE:
                continue
            cut = _cut(unfinished)
            # More text could move the last cut, so the last two passages wait for it.
            done = len(cut) if part is None else -2
            for data in map(str.encode, cut[:done]):
                self._sizes.append(self._file.write(data))
                digest.update(data)
            unfinished = "".join(cut[done:])
        self.sha256 = digest.hexdigest()

    def __iter__(self) -> Iterator[str]:
        self._file.seek(0)
        return (self._file.read(size).decode("utf-8") for size in self._sizes)


def text_from(parts: Iterable[str]) -> str | LongText:
    """The parts as one string, unless it would take much memory."""
    read, size, rest = [], 0, iter(parts)
    for part in rest:
        read.append(part)
        if (size := size + len(part)) > _LONG_CHARS:
            return LongText(chain(read, rest))
    return "".join(read)


def passages(text: str | LongText) -> Iterable[str]:
    return _remembered(text) if isinstance(text, str) else text


def _cut(text: str) -> list[str]:
    """Cut at the first line end after 100 words, or in mid-line after 200."""
    cuts, words = [0], 0
    for match in re.finditer(r"\S+(\s*)", text):
        words += 1
        if words >= PASSAGE_WORDS and "\n" in match[1]:
            cuts.append(match.end())
        elif words >= 2 * PASSAGE_WORDS:
            cuts.append(match.start(1))
        else:
            continue
        words = 0
    if len(cuts) > 1 and words < PASSAGE_WORDS // 2:
        cuts.pop()  # a short tail joins the passage before it
    return [text[start:end] for start, end in pairwise([*cuts, len(text)])]


_remembered = lru_cache(maxsize=16)(_cut)  # each tokenizer asks for the same few texts
