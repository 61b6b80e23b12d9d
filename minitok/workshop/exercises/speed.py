"""Notebook 7: the parts of an incremental trainer."""

import bisect
import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise, product
from typing import Any

from minitok.bpe import Pair, get_pair_counts, merge
from minitok.support.messages import translatable
from minitok.workshop.exercises import Exercise, Mistake
from minitok.workshop.exercises._running import Counted
from minitok.workshop.exercises.pairs import LONG

Word = list[int]
Heap = list[tuple[int, Pair]]


def weighted_pair_counts(words: list[Word], weights: list[int]) -> Counter[Pair]:
    counts: Counter[Pair] = Counter()
    for word, weight in zip(words, weights, strict=True):
        for pair in pairwise(word):
            counts[pair] += weight
    return counts


def count_changes(before: Word, after: Word) -> dict[Pair, int]:
    changes = get_pair_counts(after)
    changes.subtract(get_pair_counts(before))
    return {pair: change for pair, change in changes.items() if change}


def index_pairs(words: list[Word]) -> dict[Pair, set[int]]:
    index = defaultdict(set)
    for number, word in enumerate(words):
        for pair in pairwise(word):
            index[pair].add(number)
    return dict(index)


def pop_best(heap: Heap, counts: dict[Pair, int]) -> Pair | None:
    while heap:
        negated, pair = heapq.heappop(heap)
        if counts[pair] == -negated:
            return pair
        if counts[pair] > 0:
            heapq.heappush(heap, (-counts[pair], pair))
    return None


_WORDS = [[1], [1, 2], [2, 1], [1, 1, 1], [1, 2, 1, 2], [3, 1, 2, 3]]


def _word_lists() -> Iterator[list[Word]]:
    for length in range(3):
        yield from map(list, product(_WORDS, repeat=length))


def _heaps() -> Iterator[tuple[Heap, dict[Pair, int]]]:
    pairs = [(1, 2), (2, 3), (3, 1), (1, 1)]
    for filed in ([], [5], [2], [5, 3], [3, 5], [5, 4, 3], [5, 3, 4], [4, 2, 5, 3]):
        heap = [(-count, pair) for count, pair in zip(filed, pairs, strict=False)]
        heapq.heapify(heap)  # which need not sort it
        falls = [0, 1, 2, 5] if len(filed) < 4 else [0, 3]
        for now in product(*({max(count - fall, 0) for fall in falls} for count in filed)):
            yield heap, dict(zip(pairs, now, strict=False))


def _is_ready_for_the_next_pop(arguments: tuple[Any, ...], winner: Pair | None) -> bool:
    """It is still a heap, and of the pairs that occur it has lost the winner and no other."""
    heap, counts = arguments
    others = sorted(pair for pair, count in counts.items() if count and pair != winner)
    return (
        all(heap[(at - 1) // 2] <= heap[at] for at in range(1, len(heap)))
        and sorted(pair for _, pair in heap if counts[pair]) == others
        and all(-negated >= counts[pair] for negated, pair in heap)
    )


def _once_per_word(words: list[Word], weights: list[int]) -> Counter[Pair]:
    distinct = [
        (list(pair), weight)
        for word, weight in zip(words, weights, strict=True)
        for pair in set(pairwise(word))
    ]
    return weighted_pair_counts([pair for pair, _ in distinct], [n for _, n in distinct])


def _all_changes(before: Word, after: Word) -> dict[Pair, int]:
    return dict.fromkeys(pairwise(before), 0) | count_changes(before, after)


def _dropping_stale(heap: Heap, counts: dict[Pair, int]) -> Pair | None:
    return next((pair for negated, pair in sorted(heap) if counts[pair] == -negated), None)


def _as_if_sorted(put_back: Callable[..., None]) -> Callable[..., Pair | None]:
    def wrong(heap: Heap, counts: dict[Pair, int]) -> Pair | None:
        while heap:
            negated, pair = heap.pop(0)
            if counts[pair] == -negated:
                return pair
            if counts[pair] > 0:
                put_back(heap, (-counts[pair], pair))
        return None

    return wrong


EXERCISES = [
    Exercise(
        weighted_pair_counts,
        cases=lambda: (
            (words, weights[: len(words)])
            for words in _word_lists()
            for weights in ([5, 2], [1, 3])
        ),
        hint=translatable(
            "Loop over `zip(words, weights)`, and add the weight for each pair of the word."
        ),
        mistakes=[
            Mistake(
                translatable("forgetting the weights"),
                translatable(
                    "A word that stood five times in the text adds 5 to each pair, not 1."
                ),
                like=[lambda words, _: weighted_pair_counts(words, [1] * len(words))],
            ),
            Mistake(
                translatable("counting a pair once in a word"),
                translatable("If a pair occurs twice in a word, add the weight twice."),
                like=[_once_per_word],
            ),
        ],
    ),
    Exercise(
        count_changes,
        cases=lambda: (
            (word, merge(word, pair, 9))
            for word in [*_WORDS, [1, 2, 3, 2, 3], [1, 1, 1, 1], [1, 2, 3, 4, 2, 3]]
            for pair in [(1, 2), (1, 1)]
        ),
        hint=translatable("Count the pairs of both words, and take `before` away from `after`."),
        mistakes=[
            Mistake(
                translatable("losing the decreases"),
                translatable(
                    "`Counter`'s minus sign drops what is negative. Its `subtract` does not."
                ),
                like=[lambda before, after: get_pair_counts(after) - get_pair_counts(before)],
            ),
            Mistake(
                translatable("subtracting the wrong way round"),
                translatable(
                    "A pair that has gone needs a negative change: `after` minus `before`."
                ),
                like=[lambda before, after: count_changes(after, before)],
            ),
            Mistake(
                translatable("keeping the zeros"),
                translatable("Leave out the pairs whose count stays the same."),
                like=[_all_changes],
            ),
        ],
        same=lambda expected, actual: expected == {**actual},  # a `Counter` would ignore zeros
    ),
    Exercise(
        index_pairs,
        cases=lambda: ((words,) for words in _word_lists()),
        hint=translatable(
            "Use `enumerate(words)` and a `defaultdict(set)`. For each pair of a word, add the "
            "word's number to that pair's set."
        ),
        mistakes=[
            Mistake(
                translatable("remembering only one word"),
                translatable(
                    "Add to the pair's set. Assigning a new set forgets the earlier words."
                ),
                like=[lambda words: {pair: {max(at)} for pair, at in index_pairs(words).items()}],
            )
        ],
    ),
    Exercise(
        pop_best,
        cases=_heaps,
        hint=translatable(
            "Pop in a loop. Return a pair whose entry is true, push back one whose count has "
            "fallen, and forget one whose count is 0."
        ),
        mistakes=[
            Mistake(
                translatable("trusting a stale entry"),
                translatable(
                    "An entry holds the count from when it was pushed. Compare it with `counts`."
                ),
                like=[
                    lambda heap, _: heap[0][1] if heap else None,
                    lambda heap, _: heap[0][1],
                    lambda heap, counts: next((p for _, p in sorted(heap) if counts[p]), None),
                ],
            ),
            Mistake(
                translatable("throwing stale entries away"),
                translatable("A pair whose count has fallen may still be the best. Push it back."),
                like=[_dropping_stale],
            ),
            Mistake(
                translatable("taking the heap for a sorted list"),
                translatable(
                    "Only its first entry is sure to be in its place. Change it with "
                    "`heapq.heappop` and `heapq.heappush` alone."
                ),
                like=[_as_if_sorted(bisect.insort), _as_if_sorted(heapq.heappush)],
            ),
            Mistake(
                translatable("merging a pair that is gone"),
                translatable("Do not push back a pair whose count is 0."),
                like=[lambda _, counts: min(counts, key=lambda p: (-counts[p], p), default=None)],
            ),
        ],
        if_endless=translatable(
            "The call never ended, so an entry keeps coming back. Is a minus sign missing? An "
            "entry holds `-count`, both when you compare it and when you push it back."
        ),
        at_scale=lambda: (
            (
                [(Counted(n - LONG), (n, n)) for n in range(LONG)],
                {(n, n): LONG - n - (n < 1) * 9 for n in range(LONG)},
            ),
            LONG // 5,
        ),
        if_slow=translatable("It reads the whole heap. `heapq.heappop` needs only a few entries."),
        may_change_arguments=True,
        leaves=_is_ready_for_the_next_pop,
    ),
]
