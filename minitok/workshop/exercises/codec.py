"""Notebook 4: from text to ids and back."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, product
from typing import Any

from minitok.bpe import Merges, Pair, decode, encode, get_pair_counts, merge, train
from minitok.support.messages import translatable
from minitok.workshop.exercises import Exercise, Mistake
from minitok.workshop.exercises.pairs import LONG
from minitok.workshop.exercises.training_loop import build_vocabulary
from minitok.workshop.exercises.units import byte_ids

_A, _B, _C, _SPACE = b"abc "
_MERGES: list[Merges] = [
    {},
    {(_A, _A): 256},
    {(_A, _B): 256, (_B, _C): 257},
    {(_B, _C): 256, (_A, _B): 257},
    {(_A, _B): 256, (256, _C): 257},
    {(_B, _C): 256, (_A, 256): 257, (257, 257): 258},
    {(_A, _SPACE): 256},
]
_TEXTS = ["", "a", "ż", "ab", "aaa", "abc", "abab", "abcbc", "ababc", "abcabc", "ba", " A a b\n"]
_SENTENCE = "nie wie, że śnieg się nie nudzi"


def next_merge(ids: Sequence[int], merges: Merges) -> Pair | None:
    known = [pair for pair in pairwise(ids) if pair in merges]
    return min(known, key=merges.__getitem__, default=None)


def _text_cases() -> Iterator[tuple[str, Merges]]:
    yield from product(_TEXTS, _MERGES)
    yield "śnieżnie 🐢", train(_SENTENCE, 268)


def _id_cases() -> Iterator[tuple[list[int], Merges]]:
    yield from ((encode(text, merges), merges) for text, merges in _text_cases())
    yield [_A, _A, _A, 197], {}
    yield [_A, _A, _A, 188, _B], {}


def _half_merged_cases() -> Iterator[tuple[list[int], Merges]]:
    yield from ((byte_ids(text), merges) for text, merges in _text_cases())
    yield from (([_A, 256, _C], merges) for merges in _MERGES[1:])


def _most_frequent(ids: Sequence[int], merges: Merges) -> Pair | None:
    return next((pair for pair, _ in get_pair_counts(ids).most_common() if pair in merges), None)


def _most_frequent_then_earliest(ids: Sequence[int], merges: Merges) -> Pair | None:
    counts = get_pair_counts(ids)
    return max((pair for pair in merges if pair in counts), key=counts.__getitem__, default=None)


def _most_frequent_then_smallest(ids: Sequence[int], merges: Merges) -> Pair | None:
    return _most_frequent_then_earliest(ids, dict(sorted(merges.items())))


def _leftmost(ids: Sequence[int], merges: Merges) -> Pair | None:
    return next((pair for pair in pairwise(ids) if pair in merges), None)


def _latest(ids: Sequence[int], merges: Merges) -> Pair | None:
    return next_merge(ids, {pair: -new_id for pair, new_id in merges.items()})


def _encoder(choose: Callable[[Sequence[int], Merges], Pair | None]) -> Callable[..., list[int]]:
    def wrong(text: str, merges: Merges) -> list[int]:
        ids = byte_ids(text)
        while pair := choose(ids, merges):
            ids = merge(ids, pair, merges[pair])
        return ids

    return wrong


def _order_mistakes(make: Callable[[Any], Callable[..., Any]]) -> list[Mistake]:
    by_frequency = [_most_frequent, _most_frequent_then_earliest, _most_frequent_then_smallest]
    return [
        Mistake(
            translatable("merging from the left"),
            translatable(
                "Where a pair stands plays no part. The merge that was learned first goes first, "
                "wherever it is."
            ),
            like=[make(_leftmost)],
        ),
        Mistake(
            translatable("merging by frequency"),
            translatable(
                "Counting belongs to training. Here the merge that was learned first goes first, "
                "however rare it is in this text."
            ),
            like=[make(choose) for choose in by_frequency],
        ),
        Mistake(
            translatable("merging in reverse"),
            translatable("The earliest merge is the one with the smallest id."),
            like=[make(_latest)],
        ),
    ]


def _spelled(ids: Sequence[int], merges: Merges) -> list[bytes]:
    vocabulary = build_vocabulary(merges)
    return [vocabulary[token] for token in ids]


def _token_by_token(errors: str) -> Callable[..., str]:
    return lambda ids, merges: "".join(t.decode(errors=errors) for t in _spelled(ids, merges))


EXERCISES = [
    Exercise(
        encode,
        cases=_text_cases,
        at_scale=lambda: (("ab" * LONG, _MERGES[2]), 300 * LONG),
        hint=translatable(
            "Start from the text's bytes. For each `pair, new_id` in `merges.items()`, set "
            "`ids = merge(ids, pair, new_id)`."
        ),
        mistakes=_order_mistakes(_encoder),
    ),
    Exercise(
        decode,
        cases=_id_cases,
        at_scale=lambda: (([_A, 256] * LONG, _MERGES[1]), 100 * LONG),
        hint=translatable(
            'Look each id up in `build_vocabulary(merges)`, join the results with `b"".join`, and '
            "decode them once."
        ),
        mistakes=[
            Mistake(
                translatable("decoding token by token"),
                translatable(
                    "A token may hold half a letter. Join all the bytes first, and decode once."
                ),
                like=[_token_by_token(errors) for errors in ("strict", "replace", "ignore")],
            ),
            Mistake(
                translatable("no plan for half a letter"),
                translatable(
                    'A model can stop in the middle of a letter. Decode with `errors="replace"`.'
                ),
                like=[
                    lambda ids, merges: b"".join(_spelled(ids, merges)).decode(),
                    lambda ids, merges: b"".join(_spelled(ids, merges)).decode(errors="ignore"),
                ],
            ),
            Mistake(
                translatable("characters instead of bytes"),
                translatable(
                    "`chr` makes a whole character of each byte. Collect `bytes`, and decode them "
                    "as UTF-8."
                ),
                like=[lambda ids, merges: b"".join(_spelled(ids, merges)).decode("latin-1")],
            ),
        ],
    ),
    Exercise(
        next_merge,
        cases=_half_merged_cases,
        hint=translatable(
            "Of the pairs in `ids` that are also in `merges`, take the one with the smallest "
            "`merges[pair]`. If there is none, return `None`."
        ),
        mistakes=_order_mistakes(lambda choose: choose),
    ),
]
