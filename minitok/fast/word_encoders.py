"""From normalized text to ids, doing the work for each distinct word only once.

A word's ids are kept packed in `bytes`, as 32-bit integers, so a text's ids are one `join` away.
The cache is a `dict` that spells a word which it lacks, so a short text needs no loop of ours.
"""

import threading
from array import array
from collections.abc import Callable
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from minitok.fast.bulk_split import BulkSplitter, splits_in_bulk
from minitok.fast.key_table import CACHE_BYTES, BulkCache, Ints, Rows
from minitok.fast.spellers import speller_for
from minitok.models import BPE, Model, Unigram
from minitok.stages.byte_alphabet import ALPHABET
from minitok.stages.pre_tokenizers import PreTokenizer, Sequence, before_bytes, pattern_of

_ENTRY_BYTES = 130  # what a dict spends on an entry beside its contents
_SHORT_TEXT_CHARS = 4_000  # below this, setting NumPy going costs more than it saves


class _Packed(dict[str, bytes]):
    """Each word's ids. It starts afresh when it is full."""

    def __init__(self, spell: Callable[[str], list[int]]) -> None:
        self._spell, self._size = spell, 0

    def __missing__(self, word: str) -> bytes:
        return self.remember(word, array("i", self._spell(word)).tobytes())

    def remember(self, word: str, packed: bytes) -> bytes:
        self._size += len(word) + len(packed) + _ENTRY_BYTES
        if self._size > CACHE_BYTES:
            self.clear()
            self._size = 0
        self[word] = packed
        return packed


class WordEncoder:
    """The plain way, for any pre-tokenizer and any model."""

    def __init__(self, splitter: PreTokenizer, model: Model) -> None:
        self._split, self._model = splitter.split, model
        self._known = _Packed(self._spell)

    def encode(self, text: str, at_start: bool) -> list[int]:
        return self._ids_of(self._split(text, at_start))

    def encode_all(self, texts: list[str]) -> list[list[int]]:
        return [self.encode(text, True) for text in texts]

    def _ids_of(self, words: list[str]) -> list[int]:
        if self._model.is_random:
            return list(chain.from_iterable(map(self._spell, words)))
        return array("i", b"".join(map(self._known.__getitem__, words))).tolist()

    def _spell(self, word: str) -> list[int]:
        return [piece[0] for piece in self._model.tokenize(word)]


class ByteLevelEncoder(WordEncoder):
    """For models over bytes: much text at once is split, looked up and spelled in NumPy."""

    def __init__(self, splitter: PreTokenizer, model: BPE | Unigram) -> None:
        super().__init__(splitter, model)
        self._speller = speller_for(model)
        self._known = _Packed(self._speller.spell_one)
        pattern = pattern_of(splitter)
        self._bulk_splitter = BulkSplitter(pattern) if pattern and splits_in_bulk(pattern) else None
        self._bulk_cache = BulkCache(self._speller.spell)
        self._lock = threading.Lock()

    def encode(self, text: str, at_start: bool) -> list[int]:
        is_short = len(text) < _SHORT_TEXT_CHARS
        if not self._bulk_splitter:
            words = self._split(text, at_start)
            return self._ids_of(words) if is_short else self._ids_of_many([words])[0]
        if is_short:
            return self._ids_of(self._bulk_splitter.find_words(text))
        return self.encode_all([text])[0]

    def encode_all(self, texts: list[str]) -> list[list[int]]:
        if sum(map(len, texts)) < _SHORT_TEXT_CHARS:
            return super().encode_all(texts)
        if not self._bulk_splitter:
            return self._ids_of_many([self._split(text, True) for text in texts])
        data = list(map(str.encode, texts))
        ends = np.cumsum(list(map(len, data)))  # in bytes from the block's start, and then in ids
        blocks, bounds, size = [], [0], 0
        with self._lock:
            for words in self._bulk_splitter.split(data):
                spelled = self._bulk_cache.rows(words)
                ending = ends[: np.searchsorted(ends, len(words.values), "right")]
                ends = ends[len(ending) :] - len(words.values)
                if len(texts) > 1:
                    words_before = np.searchsorted(words.starts, ending)
                    ids_before = np.append(0, np.cumsum(spelled.lengths))[words_before]
                    bounds += (size + ids_before).tolist()
                blocks.append(spelled.values)
                size += len(spelled.values)
        # Reusing one object for each id saves making millions of them.
        ids: list[int] = self._id_objects.take(np.concatenate(blocks)).tolist()
        return [ids[start:end] for start, end in pairwise(bounds)] if len(texts) > 1 else [ids]

    def _ids_of_many(self, rows: list[list[str]]) -> list[list[int]]:
        """All the new words are spelled together."""
        packed = {word: self._known.get(word, b"") for word in set(chain.from_iterable(rows))}
        if new := [word for word, ids in packed.items() if not ids]:
            with self._lock:
                spelled = self._speller.spell(Rows.of_words(new)).as_bytes()
            packed |= zip(new, map(self._known.remember, new, spelled), strict=True)
        return [array("i", b"".join(map(packed.__getitem__, row))).tolist() for row in rows]

    @cached_property
    def _id_objects(self) -> Ints:
        return np.arange(max(self._model.vocab.values()) + 1).astype(object)


def word_encoder(pre_tokenizer: PreTokenizer | None, model: Model) -> WordEncoder:
    """The fastest encoder that is exact for this pair of stages."""
    splitter = before_bytes(pre_tokenizer)
    if splitter is not None and all(character in model.visible for character in ALPHABET):
        if type(model) is Unigram and set(model.scores) == {-1} and not model.byte_fallback:
            return ByteLevelEncoder(splitter, model)
        if isinstance(model, BPE) and not (
            model.dropout or model.continuing_subword_prefix or model.end_of_word_suffix
        ):
            return ByteLevelEncoder(splitter, model)
    return WordEncoder(pre_tokenizer or Sequence([]), model)
