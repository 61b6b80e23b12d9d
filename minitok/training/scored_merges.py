"""The merge loop for a score of one's own: the pair with the highest score is merged.

`merges.py` leans on counts only ever falling. A score can do anything, so here a pair is scored
again whenever its count changes. That is exact if the score depends only on the pair and its count.
"""

import heapq
from collections.abc import Callable, Iterator

import numpy as np

from minitok.fast.key_table import Ints
from minitok.training.merges import Merge
from minitok.training.pair_index import PairIndex, Words


def learn_scored_merges(
    words: Words,
    new_id: int,
    score: Callable[[int, int, int], float | None],
    allowed: Callable[[int, int], bool],
    min_count: int,
) -> Iterator[Merge]:
    """Yield merges for as long as the caller wants them. A tie goes to the smallest pair of ids."""
    index = PairIndex(words)
    heap: list[tuple[float, int, int, int, int]] = []

    def rank(pairs: Ints) -> None:
        pairs = pairs[index.count[pairs] >= min_count]
        columns = (index.left[pairs], index.right[pairs], index.count[pairs], pairs)
        for left, right, count, pair in zip(*(c.tolist() for c in columns), strict=True):
            if (value := score(left, right, count)) is not None:
                heapq.heappush(heap, (-value, left, right, count, pair))

    rank(np.arange(index.size))
    while heap:
        _, left, right, count, pair = heapq.heappop(heap)
        if count == index.count[pair] and allowed(left, right):  # or the entry is out of date
            yield Merge(left, right, count)
            sites = index.sites(pair)
            neighbours = index.pair_at[np.concatenate([index.before[sites], index.after[sites]])]
            rank(np.union1d(neighbours, index.merge([pair], new_id)))
            new_id += 1
