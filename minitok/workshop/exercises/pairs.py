"""Notebook 2: counting pairs and merging one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from minitok.bpe import Pair, get_pair_counts, merge
from minitok.support.messages import translatable
from minitok.workshop.exercises import Exercise, Mistake
from minitok.workshop.exercises._running import Counted

LONG = 3_500  # more than Python lets a recursion go deep


def most_common_pair(counts: dict[Pair, int]) -> Pair:
    return min(counts, key=lambda pair: (-counts[pair], pair))


def _rows() -> Iterator[list[int]]:
    for length in range(5):
        yield from map(list, product([1, 2, 3], repeat=length))
    yield from ([1] * 5, [1, 2] * 4, list(b"aaabdaaabac"), [0, 300, 0, 100_000])


def _merge_cases() -> Iterator[tuple[list[int], Pair, int]]:
    yield from ((ids, pair, 9) for ids in _rows() for pair in [(1, 2), (1, 1)])
    yield [11, 2, 1, 22, 0, 300, 0], (300, 0), 301
    yield [11, 2, 1, 22, 1, 2], (1, 2), 23
    yield [70_000, 256, 256, 70_000], (70_000, 256), 100_000


def _count_cases() -> Iterator[tuple[Counter[Pair]]]:
    yield from ((get_pair_counts(ids),) for ids in _rows() if len(ids) > 1)
    yield from ((get_pair_counts(ids),) for ids in ([2, 1, 9], [1, 9, 1, 2], [10, 9, 10]))
    yield from ((get_pair_counts(ids),) for ids in ([2, 3, 1, 300], [5, 4, 3, 2, 1]))


def _counts_without_overlaps(ids: Sequence[int]) -> dict[Pair, int]:
    return {pair: len(ids) - len(merge(ids, pair, -1)) for pair in pairwise(ids)}


def _merge_dropping_last(ids: Sequence[int], pair: Pair, new_id: int) -> list[int]:
    merged = merge(ids, pair, new_id)
    return merged if merged[-1:] == [new_id] else merged[:-1]


def _merge_always_adding_last(ids: Sequence[int], pair: Pair, new_id: int) -> list[int]:
    return _merge_dropping_last(ids, pair, new_id) + list(ids[-1:])


def _merge_past_the_end(ids: Sequence[int], pair: Pair, new_id: int) -> list[int]:
    merged = merge(ids, pair, new_id)
    if merged[-1:] == [pair[0]]:
        raise IndexError
    return merged


def _merge_always_past_the_end(ids: Sequence[int], pair: Pair, new_id: int) -> list[int]:
    merged = merge(ids, pair, new_id)
    if merged and merged[-1] != new_id:
        raise IndexError
    return merged


def _merge_overlapping(ids: Sequence[int], pair: Pair, new_id: int) -> list[int]:
    starts = {position for position, found in enumerate(pairwise(ids)) if found == pair}
    return [
        new_id if position in starts else token
        for position, token in enumerate(ids)
        if position in starts or position - 1 not in starts
    ]


def _merge_from_the_right(ids: Sequence[int], pair: Pair, new_id: int) -> list[int]:
    return merge(ids[::-1], (pair[1], pair[0]), new_id)[::-1]


def _merge_stepping_by_one(ids: Sequence[int], pair: Pair, new_id: int) -> list[int]:
    return [new_id if tuple(ids[at : at + 2]) == pair else ids[at] for at in range(len(ids))]


TIE_RULE = translatable("another tie rule")
TIE_HINT = translatable(
    "Of equally common pairs the smallest must win. `max` and `most_common` take whichever came "
    "first. Compare by two things at once: `(-counts[pair], pair)`."
)

EXERCISES = [
    Exercise(
        get_pair_counts,
        cases=lambda: ((ids,) for ids in _rows()),
        at_scale=lambda: (([Counted(n * n % 997) for n in range(LONG)],), 50 * LONG),
        if_slow=translatable(
            "It reads the whole list again for each pair, as `count` and `in` do. Go through it "
            "once, and add 1 to each pair's count."
        ),
        hint=translatable(
            "`zip(ids, ids[1:])` gives each pair of neighbours as a tuple. Count those."
        ),
        mistakes=[
            Mistake(
                translatable("mishandling `aaa`"),
                translatable("When counting, overlaps count: three equal ids hold the pair twice."),
                like=[_counts_without_overlaps],
            ),
            Mistake(
                translatable("stepping by two"),
                translatable("A pair starts at every position, and not at every second one."),
                like=[lambda ids: Counter(zip(ids[::2], ids[1::2], strict=False))],
            ),
            Mistake(
                translatable("missing the last pair"),
                translatable("The loop stops one step early: n ids hold n - 1 pairs."),
                like=[lambda ids: get_pair_counts(ids[:-1])],
            ),
        ],
    ),
    Exercise(
        most_common_pair,
        cases=lambda: ((dict(counts),) for (counts,) in _count_cases()),  # as theirs may be
        at_scale=lambda: (({(n, n): Counted(1 + n % 7) for n in range(LONG)},), 50 * LONG),
        hint=translatable(
            "Return the pair itself, without its count. `min(counts, key=...)` can do it."
        ),
        mistakes=[
            Mistake(
                TIE_RULE,
                TIE_HINT,
                like=[lambda counts: max(counts, key=counts.get)],
                sign=lambda case, pair: case[0][pair] == max(case[0].values()),
            )
        ],
    ),
    Exercise(
        merge,
        cases=_merge_cases,
        at_scale=lambda: (([1, 2, 3] * LONG, (1, 2), 9), 100 * LONG),
        hint=translatable(
            "Walk with an index in a `while` loop. At the pair, write `new_id` and step by two. "
            "Anywhere else, copy one id and step by one."
        ),
        mistakes=[
            Mistake(
                translatable("dropping the last id"),
                translatable(
                    "No pair starts at the last id, but it still has to be copied. Let the loop "
                    "run to `len(ids)`."
                ),
                like=[_merge_dropping_last],
            ),
            Mistake(
                translatable("always adding the last id"),
                translatable("Copy the last id only if no merge has used it up."),
                like=[
                    _merge_always_adding_last,
                    lambda ids, pair, new: [*_merge_dropping_last(ids, pair, new), ids[-1]],
                ],
            ),
            Mistake(
                translatable("looking past the end"),
                translatable(
                    "The last id has no neighbour on its right. Test `i + 1 < len(ids)` first."
                ),
                like=[_merge_past_the_end, _merge_always_past_the_end],
            ),
            Mistake(
                translatable("mishandling `aaa`"),
                translatable(
                    "The middle id can be spent only once, and the pair on the left gets it: "
                    "`aaa` becomes `Za`."
                ),
                like=[_merge_overlapping, _merge_from_the_right],
            ),
            Mistake(
                translatable("keeping the pair's second half"),
                translatable(
                    "After a merge, step by two. In a `for` loop, `i += 1` skips nothing: use "
                    "`while`."
                ),
                like=[_merge_stepping_by_one],
            ),
            Mistake(
                translatable("never finding the pair"),
                translatable(
                    "`pair` is a tuple, and a list never equals a tuple: `[1, 2] != (1, 2)`. "
                    "Compare `(ids[i], ids[i + 1])` with it."
                ),
                like=[lambda ids, pair, new_id: list(ids)],
            ),
        ],
    ),
]
