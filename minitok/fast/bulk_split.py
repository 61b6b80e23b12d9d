"""Splitting megabytes by a built-in pattern, while the regex sees only a few thousand strings.

Two facts hold for each built-in pattern, and are tested.

A word ends where a space follows anything but white space: no alternative matches across that
point, or looks across it. So the text can be cut there, into pieces that are matched apart.

And the pattern cannot tell one lower-case letter from another, or one from two, except in a
contraction such as `'ll`. The same goes for capitals. So ` kota,` and ` żab,` both split as their
*shape* does, ` aaaaa,`, with an `a` for each byte. A corpus has a million distinct pieces but few
shapes, and each shape's word lengths are worked out once.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from minitok.fast.key_table import BulkCache, Ints, Rows
from minitok.stages.patterns import MIXED_PATTERN, PATTERNS, compile_pattern

_BLOCK_BYTES = 1 << 19  # small enough for the arrays to stay in the processor's cache
_SURE_CUT = re.compile(rb"(?:[!-~]|[\xc3-\xdf].) ", re.DOTALL)
_WIDE_SPACES = [0x85, 0xA0, 0x1680, *range(0x2000, 0x200B), 0x2028, 0x2029, 0x202F, 0x205F, 0x3000]

# By the last two bytes. A false alarm only skips a cut, which is harmless.
_MAY_END_WHITE_SPACE = np.zeros((256, 256), bool)
_MAY_END_WHITE_SPACE[:, list(b"\t\n\v\f\r ")] = True
for _code in _WIDE_SPACES:
    _MAY_END_WHITE_SPACE[tuple(chr(_code).encode()[-2:])] = True

# For Latin, Greek and Cyrillic letters of two bytes; 0 for a character that stays as it is.
_TWO_BYTE_SHAPES = np.zeros((256, 256), np.uint8)
for _code in [*range(0xC0, 0x250), *range(0x386, 0x3CF), *range(0x400, 0x482), 0x490, 0x491]:
    _shape = {"Ll": "a", "Lu": "A"}.get(unicodedata.category(chr(_code)), "\0")
    _TWO_BYTE_SHAPES[tuple(chr(_code).encode())] = ord(_shape)


def splits_in_bulk(pattern: str | None) -> bool:
    return pattern in (*PATTERNS.values(), MIXED_PATTERN)


class BulkSplitter:
    def __init__(self, pattern: str) -> None:
        self.find_words = partial(compile_pattern(pattern).findall, concurrent=False)
        self._shapes = BulkCache(self._word_lengths)

    def split(self, texts: Iterable[bytes]) -> Iterator[Rows]:
        """Yield the words of the texts, in blocks.

        >>> [words.as_bytes() for words in BulkSplitter(PATTERNS["polish"]).split([b"a kot!"])]
        [[b'a', b' kot', b'!']]
        """
        for parts in _blocks(texts):
            block = b"".join(parts)
            is_cut = _cuts(block)
            is_cut[np.cumsum(list(map(len, parts)))] = True
            shapes = Rows(_shape_of(block), np.diff(np.flatnonzero(is_cut)))
            yield Rows(np.frombuffer(block, np.uint8), self._shapes.rows(shapes).values)

    def _word_lengths(self, shapes: Rows) -> Rows:
        rows = [self.find_words(shape.decode("utf-8")) for shape in shapes.as_bytes()]
        lengths = [len(word.encode("utf-8")) for row in rows for word in row]
        return Rows(np.array(lengths, np.int32), np.array(list(map(len, rows))))


def _cuts(data: bytes) -> NDArray[np.bool_]:
    """For each position, the end included, whether a piece starts there."""
    codes = np.frombuffer(b"\0\0" + data + b"\0", np.uint8)
    is_cut: NDArray[np.bool_] = codes[2:] == ord(" ")
    spaces = np.flatnonzero(is_cut)
    is_cut[spaces[_MAY_END_WHITE_SPACE.take(_two_bytes_at(codes, spaces))]] = False
    is_cut[0] = True
    return is_cut


def _shape_of(data: bytes) -> NDArray[np.uint8]:
    codes = np.frombuffer(data, np.uint8)
    past_a = (codes | 32) - np.uint8(ord("a"))  # in either case; other bytes give 26 or more
    shape: NDArray[np.uint8] = codes - past_a * (past_a < 26)
    leads = np.flatnonzero(codes >= 0xC3)
    letters = _TWO_BYTE_SHAPES.take(_two_bytes_at(codes, leads))
    letters[codes[leads - 1] == ord("'")] = 0  # (?i:'s) also matches the long s, 'ſ
    leads, letters = leads[letters != 0], letters[letters != 0]
    shape[leads] = shape[leads + 1] = letters
    kept = np.minimum(np.argwhere(codes == ord("'")) + np.array([1, 2]), len(codes) - 1)
    kept = kept[codes[kept] < 0x80]
    shape[kept] = codes[kept]
    return shape


def _two_bytes_at(codes: NDArray[np.uint8], places: Ints) -> Ints:
    return codes.take(places).astype(np.uint16) << 8 | codes[1:].take(places)


def _blocks(texts: Iterable[bytes]) -> Iterator[list[bytes]]:
    """Short texts together, and long ones cut between two pieces."""
    parts: list[bytes] = []
    size = 0
    for text in texts:
        start = 0
        while start < len(text):
            full_at = start + _BLOCK_BYTES - size
            cut = _SURE_CUT.search(text, full_at) if full_at < len(text) else None
            end = cut.end() - 1 if cut else len(text)
            parts.append(text[start:end])
            size, start = size + end - start, end
            if size >= _BLOCK_BYTES:
                yield parts
                parts, size = [], 0
    if parts:
        yield parts
