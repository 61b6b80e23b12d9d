"""Encoding or decoding something long, piece by piece, with the result of doing it whole.

`SafeCuts` says where a cut changes nothing. If it knows of no such place, the text is held whole.
Each piece is converted behind a little of the one before, its *context*, whose result is dropped.
So a tokenizer that marks the start of a text does so only once.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from minitok.core.safe_cuts import SafeCuts
from minitok.support.limits import MAX_WHOLE_TEXT_BYTES, require_at_most

Source = TypeVar("Source", str, list[int])

PIECE_SIZE = 300_000
_CONTEXT = 12
_TRIES = 300
_WORD_END = re.compile(r"(?<=\w)(?=\W)|(?<=\n)(?=\S)")


def text_pieces(parts: Iterable[str], cuts: SafeCuts) -> Iterator[tuple[str, str]]:
    """The joined parts, cut anew: each piece's context, and the piece."""

    def safe_places(text: str, start: int) -> Iterator[int]:
        places = (end.start() for end in _WORD_END.finditer(text, start, len(text) - _CONTEXT))
        for at in islice(places, _TRIES):
            if cuts.in_text(text[at - _CONTEXT : at], text[at : at + _CONTEXT]):
                yield at

    return _pieces(parts, safe_places)


def encode_in_pieces(
    parts: Iterable[str], encode: Callable[[str], list[int]], cuts: SafeCuts
) -> Iterator[list[int]]:
    for context, piece in text_pieces(parts, cuts):
        yield encode(context + piece)[len(encode(context)) if context else 0 :]


def decode_in_pieces(
    rows: Iterable[list[int]], decode: Callable[[list[int]], bytes], cuts: SafeCuts
) -> Iterator[bytes]:
    def safe_places(ids: list[int], start: int) -> Iterator[int]:
        for at in range(start, len(ids))[:_TRIES]:
            if cuts.in_ids(ids[at - 1], decode(ids[at - _CONTEXT : at]).decode(errors="replace")):
                yield at

    for context, piece in _pieces(rows, safe_places):
        yield decode(context + piece)[len(decode(context)) :]


def _pieces(
    parts: Iterable[Source], safe_places: Callable[[Source, int], Iterator[int]]
) -> Iterator[tuple[Source, Source]]:
    blocks = (p[at : at + PIECE_SIZE] for p in parts for at in range(0, len(p), PIECE_SIZE))
    if (waiting := next(blocks, None)) is None:
        return
    context, start = waiting[:0], max(PIECE_SIZE, _CONTEXT)
    for block in blocks:
        waiting += block
        if len(waiting) < start + PIECE_SIZE // 10:
            continue
        if cut := next(safe_places(waiting, start), None):
            yield context, waiting[:cut]
            context, waiting = waiting[cut - _CONTEXT : cut], waiting[cut:]
            start = max(PIECE_SIZE, _CONTEXT)
        else:
            require_at_most(len(waiting), MAX_WHOLE_TEXT_BYTES, "A stretch that cannot be cut")
            start = len(waiting)
    yield context, waiting
