"""Encoding or decoding something long, piece by piece, with the result of doing it whole.

A cut can change the ids round it, and every tokenizer has its own safe places. So a cut is tried
before it is made: it is safe if what stands before it gives the same ids with or without what
follows. Each piece is then converted behind a little of the one before, whose ids are dropped, so
that a tokenizer which marks the start of a text does so only once.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from minitok.support.limits import MAX_WHOLE_TEXT_BYTES, require_at_most

Source = TypeVar("Source", str, list[int])
Result = TypeVar("Result", list[int], bytes)

PIECE_SIZE = 300_000
# How far back to look. Two distances must agree, which rules out patterns that count, as `.{10}`.
_WINDOWS = 1_009, 512
_TRIES = 30
_WORD_END = re.compile(r"(?<=\w)(?=\W)|(?<=\n)(?=\S)")


def convert_in_pieces(
    parts: Iterable[Source], convert: Callable[[Source], Result]
) -> Iterator[Result]:
    """Joined, the results are those of `convert` on the joined parts."""
    for context, piece in cut_safely(parts, convert):
        yield convert(context + piece)[len(convert(context)) if context else 0 :]


def cut_safely(
    parts: Iterable[Source], convert: Callable[[Source], Result]
) -> Iterator[tuple[Source, Source]]:
    """Pieces of the joined parts, each with the context that stands before it."""
    reach, start = max(_WINDOWS), PIECE_SIZE
    blocks = (p[at : at + PIECE_SIZE] for p in parts for at in range(0, len(p), PIECE_SIZE))
    if (waiting := next(blocks, None)) is None:
        return
    context = waiting[:0]
    for block in blocks:
        waiting += block
        if len(waiting) < start + 2 * reach:
            continue
        places = islice(_places(waiting, start, len(waiting) - reach), _TRIES)
        cut = next((place for place in places if _is_safe(waiting, place, convert)), None)
        if cut is None:
            require_at_most(len(waiting), MAX_WHOLE_TEXT_BYTES, "A stretch that cannot be cut")
            start = 2 * len(waiting)
            continue
        yield context, waiting[:cut]
        context, waiting, start = waiting[max(cut - reach, 0) : cut], waiting[cut:], PIECE_SIZE
    yield context, waiting


def _places(source: str | list[int], start: int, end: int) -> Iterable[int]:
    if isinstance(source, str):
        return (match.start() for match in _WORD_END.finditer(source, start, end))
    return range(start, end)


def _is_safe(source: Source, cut: int, convert: Callable[[Source], Result]) -> bool:
    after, continuations = source[cut : cut + min(_WINDOWS)], []
    for size in _WINDOWS:
        before = source[max(cut - size, 0) : cut]
        alone, together = convert(before), convert(before + after)
        if together[: len(alone)] != alone:
            return False
        continuations.append(together[len(alone) :])
    return continuations[0] == continuations[1]
