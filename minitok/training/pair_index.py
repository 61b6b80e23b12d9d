"""Where every pair stands and how often, kept true while pairs are merged.

The spec recounts the whole text after each merge, although a merge changes only its neighbours:
joining `a b` inside `x a b y` removes `x a`, `a b` and `b y`, and adds `x ab` and `ab y`. So the
distinct words lie end to end in one linked list, each pair keeps the list of its positions, and a
merge visits those positions alone, all at once in NumPy.

Invariant: `count[p]` is the summed weight of the positions `i` with `pair_at[i] == p`.

Every occurrence of a pair appears in the step that creates the younger of its two symbols. Its
list of positions is therefore written once and never grows. Entries only go stale, and `pair_at`
tells which.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from minitok.fast.key_table import Ints, Rows
from minitok.support.limits import MAX_TRAINING_SYMBOLS, require_at_most

GAP = -1  # the symbol between two words
NO_PAIR = 0  # pairs are numbered from 1
_PARTS = 7  # sorting all the first pairs at once would be the peak of training's memory


@dataclass(frozen=True)
class Words:
    """Distinct words as symbol ids, end to end, with the length and the count of each."""

    symbols: Ints
    lengths: Ints
    counts: Ints

    @classmethod
    def of(cls, rows: Rows, counts: Iterable[int]) -> "Words":
        return cls(*rows, np.fromiter(counts, np.int64))

    @classmethod
    def from_ids(cls, words: Sequence[Sequence[int]], counts: Iterable[int]) -> "Words":
        symbols = np.fromiter(chain.from_iterable(words), np.int32)
        return cls.of(Rows(symbols, np.fromiter(map(len, words), np.int64)), counts)


class PairIndex:
    def __init__(self, words: Words) -> None:
        size = len(words.symbols) + len(words.lengths) + 1
        require_at_most(size, MAX_TRAINING_SYMBOLS, "The total length of the distinct words")

        # By position. A gap stands on both sides of each word, so no step checks for an edge.
        in_word = np.ones(size, bool)
        in_word[0] = in_word[np.cumsum(words.lengths + 1)] = False
        self.symbol = np.full(size, GAP, np.int32)
        self.symbol[in_word] = words.symbols
        weights = words.counts.astype(np.min_scalar_type(words.counts.max(initial=0)))
        self.weight = np.repeat(weights, words.lengths + 1)
        self.after = np.arange(1, size + 1, dtype=np.int32)
        self.before = np.arange(-1, size - 1, dtype=np.int32)
        self.pair_at = np.zeros(size, np.int32)

        # By pair. Pair p stands at positions[first[p] : first[p + 1]].
        self.size = 1
        self.left = np.zeros(2, np.int32)
        self.right = np.zeros(2, np.int32)
        self.count = np.zeros(2, np.int64)
        self.first = np.zeros(2, np.int64)
        # Each join uses up a position and adds at most two entries.
        self.positions = np.empty(3 * size, np.int32)

        in_word = self.symbol != GAP  # a word may hold gaps of its own
        has_pair, part = in_word[:-1] & in_word[1:], (self.symbol[:-1] % _PARTS).astype(np.uint8)
        for number in range(_PARTS):
            self._add_pairs(np.flatnonzero(has_pair & (part == number)).astype(np.int32))

    def merge(self, pairs: Sequence[int], first_new_id: int) -> Ints:
        """Merge `pairs` into consecutive new ids, and return the pairs that this creates.

        The pairs must not compete for a position: no symbol may end one and begin another.
        """
        sites_by_pair = [self.sites(pair) for pair in pairs]
        sites = np.concatenate(sites_by_pair)
        partners = self.after.take(sites)
        for changed in (self.before.take(sites), sites, partners):
            np.subtract.at(self.count, self.pair_at.take(changed), self._weights(changed))
            self.pair_at[changed] = NO_PAIR
        self.count[NO_PAIR] = 0

        new_ids = np.arange(first_new_id, first_new_id + len(pairs), dtype=np.int32)
        self.symbol[sites] = np.repeat(new_ids, [len(found) for found in sites_by_pair])
        followers = self.after.take(partners)
        self.after[sites] = followers
        self.before[followers] = sites

        leaders = self.before.take(sites)
        leading = self.symbol.take(leaders)
        # A leader that was itself just merged is a site, and must not be listed twice.
        leaders = leaders[(leading != GAP) & (leading < first_new_id)]
        return self._add_pairs(np.concatenate([leaders, sites[self.symbol.take(followers) != GAP]]))

    def sites(self, pair: int) -> Ints:
        """The positions at which merging `pair` joins two symbols."""
        listed = self.positions[self.first[pair] : self.first[pair + 1]]
        sites: Ints = listed[self.pair_at.take(listed) == pair]
        if self.left[pair] != self.right[pair]:
            return sites
        # In a run such as "aaaaa" the occurrences overlap: every other one merges, from the left.
        sites.sort()
        order = np.arange(len(sites))
        opens_run = self.pair_at[self.before.take(sites)] != pair
        run_start = np.maximum.accumulate(np.where(opens_run, order, 0))
        return sites[np.flatnonzero((order - run_start) % 2 == 0)]

    def _weights(self, positions: Ints) -> Ints:
        return self.weight.take(positions).astype(np.int64)

    def _add_pairs(self, positions: Ints) -> Ints:
        """Number, count and list the pairs that begin at `positions`. All of them are new."""
        if not len(positions):
            return positions
        positions, starts = self._group_by_pair(positions)
        old, self.size = self.size, self.size + len(starts)
        if self.size >= len(self.first):
            self._make_room(2 * self.size)
        examples = positions[starts]
        self.left[old : self.size] = self.symbol[examples]
        self.right[old : self.size] = self.symbol[self.after[examples]]
        self.count[old : self.size] = np.add.reduceat(
            self.weight.take(positions), starts, dtype=np.int64
        )
        used = self.first[old]
        self.positions[used : used + len(positions)] = positions
        self.first[old : self.size] = used + starts
        self.first[self.size] = used + len(positions)
        pairs = np.arange(old, self.size, dtype=np.int32)
        self.pair_at[positions] = np.repeat(pairs, np.diff(self.first[old : self.size + 1]))
        return pairs

    def _group_by_pair(self, positions: Ints) -> tuple[Ints, Ints]:
        """Sort the positions by their pair, and say where each pair's group starts."""
        left, right = self.symbol.take(positions), self.symbol.take(self.after.take(positions))
        base = int(max(left.max(), right.max())) + 1
        key_type = np.min_scalar_type(base * base - 1)
        keys = left.astype(key_type) * key_type.type(base) + right.astype(key_type)
        del left, right
        # "stable" is a radix sort for 16-bit keys, which pairs of bytes are.
        order = np.argsort(keys, kind="stable" if keys.itemsize <= 2 else None)
        keys = keys.take(order)
        return positions.take(order), np.flatnonzero(
            np.concatenate([[True], keys[1:] != keys[:-1]])
        )

    def _make_room(self, pairs: int) -> None:
        for name in ("left", "right", "count", "first"):
            old = getattr(self, name)
            grown = np.zeros(pairs, old.dtype)
            grown[: len(old)] = old
            setattr(self, name, grown)
