"""Asking quickly for the ranks of many pairs at once. The plain twin is `BPE.rank_of`."""

from itertools import chain

import numpy as np

from minitok.fast.key_table import ABSENT, SHORT_BYTES, Ints, KeyTable, Rows, short_keys
from minitok.models.bpe import BPE
from minitok.models.implied_merges import CUT_BITS, ImpliedMerges
from minitok.stages.byte_alphabet import ALPHABET

NO_MERGE = 2**31 - 1
_BYTE_OF = np.array([ALPHABET.find(chr(code)) for code in range(0x200)], np.int16)
_LENGTH_SHIFT, _WORD_BITS = np.uint64(56), np.uint64(64)


class ListedRanks:
    """A table of the model's pairs."""

    def __init__(self, model: BPE) -> None:
        pairs = np.fromiter(chain.from_iterable(model.ranks), np.uint64).reshape(-1, 2)
        self._pairs = KeyTable()
        self._pairs.add(pairs[:, 0], pairs[:, 1])
        # A pair that is absent has the number -1, and so gets the last entry.
        self._ranks = np.fromiter(chain(model.ranks.values(), [NO_MERGE]), np.int32)
        self._new_ids = np.fromiter(model.merges.values(), np.int32)

    def of(self, left: Ints, right: Ints) -> Ints:
        return self._ranks[self._pairs.find(left.astype(np.uint64), right.astype(np.uint64))]

    def new_ids(self, ranks: Ints) -> Ints:
        return self._new_ids[ranks]


class ImpliedRanks:
    """A table of the tokens. Shifting two tokens' keys together gives the key of their join."""

    def __init__(self, merges: ImpliedMerges) -> None:
        self._merges = merges
        tokens, ids = byte_tokens(merges.vocab)
        low, high = short_keys(tokens.values.tobytes(), tokens.starts, tokens.lengths)
        short = tokens.lengths <= SHORT_BYTES
        self._table = KeyTable()
        self._table.add(low[short], high[short])
        self._ids = ids[short]
        self._keys = np.zeros((ids.max() + 1, 3), np.uint64)
        self._keys[ids] = np.c_[low, high & np.uint64(2**56 - 1), tokens.lengths.astype(np.uint64)]

    def of(self, left: Ints, right: Ints) -> Ints:
        left_low, left_high, cut = self._keys.take(left, axis=0).T
        right_low, right_high, right_length = self._keys.take(right, axis=0).T
        bits, length = cut * np.uint64(8), cut + right_length
        # A shift by 64 or more gives 0, and so does a negative one, which wraps round.
        carried = right_low >> _WORD_BITS - bits | right_low << bits - _WORD_BITS
        high = left_high | right_high << bits | carried | length << _LENGTH_SHIFT
        found = self._table.find(left_low | right_low << bits, high)
        ranks = np.where(
            found == ABSENT, NO_MERGE, self._ids.take(found) << CUT_BITS | cut.view(np.int64)
        )
        long = np.flatnonzero(length > SHORT_BYTES)
        pairs = zip(left[long].tolist(), right[long].tolist(), strict=True)
        ranks[long] = [self._merges.rank(pair, NO_MERGE) for pair in pairs]
        return ranks

    def new_ids(self, ranks: Ints) -> Ints:
        return ranks >> CUT_BITS

    def short_ids(self, words: Rows) -> Ints:
        """The token that each word is. ABSENT if there is none, or the word is not short."""
        found = self._table.find(*short_keys(words.values.tobytes(), words.starts, words.lengths))
        return np.where(found == ABSENT, ABSENT, self._ids.take(found))


def byte_tokens(vocab: dict[str, int]) -> tuple[Rows, Ints]:
    """The bytes of the tokens that bytes can spell, and their ids."""
    codes = np.frombuffer("".join(vocab).encode("utf-32-le"), np.uint32)
    values = _BYTE_OF.take(codes, mode="clip")
    if (values < 0).any():
        return byte_tokens({token: i for token, i in vocab.items() if not token.strip(ALPHABET)})
    lengths = np.fromiter(map(len, vocab), np.int64, len(vocab))
    return Rows(values.astype(np.uint8), lengths), np.fromiter(vocab.values(), np.int32, len(vocab))
