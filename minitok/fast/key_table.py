"""Dictionaries that NumPy can ask a hundred thousand questions at once.

Looking ten million words up in a `dict` is slow mostly because each must first become an object.
But nearly every word fits in two 64-bit integers, which can be hashed and compared in bulk.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer]
Keys = NDArray[np.uint64]

ABSENT = -1
CACHE_BYTES = 45_000_000  # for each cache, roughly

_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)
SHORT_BYTES = 15  # the sixteenth holds the length
# By a string's length: the bytes of a key that belong to it.
_MASKS = (255 * np.tri(SHORT_BYTES + 2, 16, -1, np.uint8) * (np.arange(16) < SHORT_BYTES)).view(
    "<u8"
)
_ENTRY_BYTES = 70


class Rows(NamedTuple):
    """Lists of integers, end to end, and the length of each: words in bytes, or in ids."""

    values: Ints
    lengths: Ints

    @classmethod
    def of_bytes(cls, strings: Sequence[bytes]) -> "Rows":
        lengths = np.fromiter(map(len, strings), np.int64, len(strings))
        return cls(np.frombuffer(b"".join(strings), np.uint8), lengths)

    @classmethod
    def of_words(cls, words: Iterable[str]) -> "Rows":
        return cls.of_bytes(list(map(str.encode, words)))

    @property
    def starts(self) -> Ints:
        starts: Ints = np.cumsum(self.lengths) - self.lengths
        return starts

    def as_bytes(self) -> list[bytes]:
        size = self.values.itemsize
        return _slices(self.values.tobytes(), self.starts * size, self.lengths * size)


def gather(values: Ints, starts: Ints, lengths: Ints) -> Rows:
    """The rows `values[start : start + length]`."""
    # Their places are a running sum, of a step within a row and a jump to the next.
    steps = np.ones(int(lengths.sum()) + 1, np.intp)
    jumps = starts - np.append(1, starts + lengths)[:-1]
    np.add.at(steps, np.cumsum(lengths) - lengths, jumps)
    return Rows(values.take(steps.cumsum(out=steps)[:-1]), lengths)


def cut_rows(values: Ints, is_start: NDArray[np.bool_], row_starts: Ints) -> tuple[Rows, Ints]:
    """Cut rows further, wherever `is_start`. Also says which is each old row's first part."""
    is_start[row_starts] = True
    starts = np.flatnonzero(is_start)
    return Rows(values, np.diff(starts, append=len(values))), np.searchsorted(starts, row_starts)


class KeyTable:
    """Numbers two-part keys 0, 1, 2... A slot that holds another key means "try the next"."""

    def __init__(self) -> None:
        self.size = 0
        self._make_room(1 << 10)

    def find(self, low: Keys, high: Keys) -> Ints:
        """Each key's number, or ABSENT."""
        slots = self._home(low, high)
        numbers = self._slots.take(slots).astype(np.intp)
        searching = np.flatnonzero(self._is_another(numbers, low, high))
        slots = slots[searching]
        while len(searching):
            slots = (slots + 1) & (len(self._slots) - 1)
            numbers[searching] = found = self._slots[slots]
            again = self._is_another(found, low[searching], high[searching])
            searching, slots = searching[again], slots[again]
        return numbers

    def add(self, low: Keys, high: Keys) -> None:
        """Give the next numbers to these keys, which must be new and distinct."""
        if self.size + len(low) > len(self._low):
            low = np.concatenate([self._low[: self.size], low])
            high = np.concatenate([self._high[: self.size], high])
            self.size = 0
            self._make_room(1 << len(low).bit_length())
        numbers = np.arange(self.size, self.size + len(low))
        self._low[numbers], self._high[numbers] = low, high
        self.size += len(low)
        slots = self._home(low, high)
        while len(numbers):
            free = self._slots[slots] == ABSENT
            self._slots[slots[free]] = numbers[free]
            lost = self._slots[slots] != numbers
            numbers, slots = numbers[lost], (slots[lost] + 1) & (len(self._slots) - 1)

    def _make_room(self, keys: int) -> None:
        self._keys = np.zeros((keys, 2), np.uint64)  # side by side, to be fetched together
        self._low, self._high = self._keys.T
        self._slots = np.full(4 * keys, ABSENT, np.int32)

    def _home(self, low: Keys, high: Keys) -> Ints:
        mixed = (low * _SCRAMBLE[0] + high) * _SCRAMBLE[1]
        return (mixed >> np.uint64(65 - len(self._slots).bit_length())).view(np.int64)

    def _is_another(self, numbers: Ints, low: Keys, high: Keys) -> NDArray[np.bool_]:
        stored = self._keys.take(numbers, axis=0)
        differs: NDArray[np.bool_] = (stored[:, 0] != low) | (stored[:, 1] != high)
        differs &= numbers != ABSENT
        return differs


class StringTable:
    """Numbers distinct byte strings 0, 1, 2..."""

    def __init__(self) -> None:
        self._table = KeyTable()
        self._long: dict[bytes, int] = {}

    @property
    def size(self) -> int:
        return self._table.size

    def number(self, strings: Rows) -> tuple[Ints, Rows]:
        """Each string's number, and the strings that were new, in the order of their numbers."""
        starts = strings.starts
        low, high = self._keys(strings, starts)
        numbers = self._table.find(low, high)

        missing = np.flatnonzero(numbers == ABSENT)
        missing = missing[np.lexsort((low[missing], high[missing]))]
        is_first = np.ones(len(missing), bool)
        is_first[1:] = np.diff(low[missing]) | np.diff(high[missing])
        numbers[missing] = self._table.size + np.cumsum(is_first) - 1
        new = missing[is_first]
        self._table.add(low[new], high[new])
        return numbers, gather(strings.values, starts[new], strings.lengths[new])

    def _keys(self, strings: Rows, starts: Ints) -> tuple[Keys, Keys]:
        data, lengths = strings.values.tobytes(), strings.lengths
        low, high = short_keys(data, starts, lengths)
        # The few longer strings are keyed by a serial number from an ordinary dict.
        long, serials = np.flatnonzero(lengths > SHORT_BYTES), self._long
        spelled = _slices(data, starts[long], lengths[long])
        low[long] = [serials.setdefault(string, len(serials)) for string in spelled]
        high[long] = 255 << 56
        return low, high


def short_keys(data: bytes, starts: Ints, lengths: Ints) -> tuple[Keys, Keys]:
    """A string's first eight bytes as one integer, and seven more with its length as another."""
    sixteens: NDArray[np.void] = np.ndarray(len(data) + 1, "V16", data + bytes(16), strides=(1,))
    capped = np.minimum(lengths, SHORT_BYTES + 1)
    keys = sixteens[starts].view("<u8").reshape(-1, 2)
    keys &= _MASKS.take(capped, axis=0)
    return keys[:, 0].copy(), keys[:, 1] | capped.astype(np.uint64) << np.uint64(56)


class BulkCache:
    """Remembers a row of integers for each string, and starts afresh when it is full."""

    def __init__(self, compute: Callable[[Rows], Rows]) -> None:
        self._compute = compute
        self._forget()

    def _forget(self) -> None:
        self._strings = StringTable()
        self._values: Ints = np.zeros(0, np.int32)
        self._bounds: Ints = np.zeros(1, np.int64)  # row n is values[bounds[n] : bounds[n + 1]]
        self.size_in_bytes = 0

    def rows(self, strings: Rows) -> Rows:
        try:
            numbers, new = self._strings.number(strings)
            if len(new.lengths):
                self._remember(new)
        except BaseException:  # an interrupt must not leave strings that have no row
            self._forget()
            raise
        starts = self._bounds.take(numbers)
        rows = gather(self._values, starts, self._bounds[1:].take(numbers) - starts)
        if self.size_in_bytes > CACHE_BYTES:
            self._forget()
        return rows

    def _remember(self, strings: Rows) -> None:
        values, sizes = self._compute(strings)
        known = self._strings.size - len(sizes)
        used = int(self._bounds[known])
        self._bounds = _written(self._bounds, known + 1, used + np.cumsum(sizes))
        self._values = _written(self._values, used, values)
        self.size_in_bytes += len(strings.values) + values.nbytes + _ENTRY_BYTES * len(sizes)


def _written(array: Ints, at: int, values: Ints) -> Ints:
    if at + len(values) > len(array):
        larger = np.empty(2 * (at + len(values)), array.dtype)  # unused pages take no memory
        larger[:at] = array[:at]
        array = larger
    array[at : at + len(values)] = values
    return array


def _slices(data: bytes, starts: Ints, lengths: Ints) -> list[bytes]:
    ends = (starts + lengths).tolist()
    return [data[start:end] for start, end in zip(starts.tolist(), ends, strict=True)]
