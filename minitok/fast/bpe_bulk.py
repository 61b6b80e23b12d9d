"""BPE for thousands of words at once.

A join makes a word one symbol shorter. So put the words of the greatest length in a matrix, one a
row, and make every row's earliest merge in one step. What is left is a matrix one column narrower,
which the words of that length now join. Rows with no merge left are done, and drop out.

Invariant: `ranks[w, i]` is the rank of the pair `rows[w, i], rows[w, i + 1]`.
"""

from collections.abc import Iterator

import numpy as np

from minitok.fast.key_table import Ints, Rows
from minitok.fast.merge_ranks import NO_MERGE, ImpliedRanks, ListedRanks
from minitok.models.bpe import BPE

_FREE = -1
_MAX_WIDTH = 256
_SYMBOLS_TO_PAY_FOR_A_COLUMN = 40


class BulkBPE:
    def __init__(self, model: BPE) -> None:
        self._model = model
        implied = model.implied_merges
        self.ranks = ListedRanks(model) if implied is None else ImpliedRanks(implied)
        self._of_low_ids = self.ranks.of(*np.divmod(np.arange(256 * 256), 256)).astype(np.int32)

    def apply_merges(self, rows: Rows) -> Rows:
        """Merge each row. The few that are much wider than the rest are merged one by one."""
        starts, (symbols, lengths) = rows.starts, rows
        result, new_lengths = np.full(len(symbols), _FREE, np.int32), np.zeros_like(lengths)
        widest = _affordable_width(lengths)
        for word in np.flatnonzero(lengths > widest).tolist():
            start = starts[word]
            ids, _ = self._model.apply_merges(symbols[start : start + lengths[word]].tolist())
            result[start : start + len(ids)], new_lengths[word] = ids, len(ids)
        for words, merged in self._narrowed(rows, widest):
            result[starts[words, None] + np.arange(merged.shape[1])] = merged
            new_lengths[words] = merged.shape[1]
        return Rows(result[result != _FREE], new_lengths)

    def _first_ranks(self, symbols: Ints) -> Ints:
        """Of each symbol and the next. Most are bytes, whose ids are low enough for an array."""
        following = np.roll(symbols, -1)
        ranks = self._of_low_ids.take((symbols & 255) << 8 | following & 255)
        high = np.flatnonzero((symbols | following) > 255)
        ranks[high] = self.ranks.of(symbols[high], following[high])
        return ranks

    def _narrowed(self, given: Rows, widest: int) -> Iterator[tuple[Ints, Ints]]:
        """For each width, the words that end up so wide, and their ids."""
        starts, (symbols, lengths) = given.starts, given
        first_ranks = self._first_ranks(symbols)
        first_ranks[starts + lengths - 1] = NO_MERGE
        words = np.zeros(0, np.intp)
        rows, ranks = np.zeros((0, widest), np.int32), np.zeros((0, widest), np.int32)

        for width in range(widest, 0, -1):
            joining = np.flatnonzero(lengths == width)
            cells = starts[joining, None] + np.arange(width)
            words = np.concatenate([words, joining])
            rows = np.concatenate([rows, symbols[cells]])
            ranks = np.concatenate([ranks, first_ranks[cells]])

            best = ranks.argmin(axis=1)
            best_rank = ranks[np.arange(len(words)), best]
            done = best_rank == NO_MERGE
            yield words[done], rows[done]

            # Drop the finished rows, and from each other row the right half of its pair.
            going = np.flatnonzero(~done)
            keep = np.repeat(~done, width)
            words, best = words[going], best[going]
            keep[going * width + best + 1] = False
            flat_rows, flat_ranks = rows.ravel()[keep], ranks.ravel()[keep]
            joined = np.arange(len(words)) * (width - 1) + best
            flat_rows[joined] = self.ranks.new_ids(best_rank[going])
            flat_ranks[joined] = NO_MERGE
            changed = np.concatenate([joined[best > 0] - 1, joined[best < width - 2]])
            flat_ranks[changed] = self.ranks.of(flat_rows[changed], flat_rows[changed + 1])
            rows = flat_rows.reshape(len(words), width - 1)
            ranks = flat_ranks.reshape(len(words), width - 1)


def _affordable_width(lengths: Ints) -> int:
    """Each column costs a round of NumPy calls, which the words that it takes in must repay."""
    words = np.bincount(np.minimum(lengths, _MAX_WIDTH + 1))[: _MAX_WIDTH + 1]
    return int(np.cumsum(words * np.arange(len(words)) - _SYMBOLS_TO_PAY_FOR_A_COLUMN).argmax())
