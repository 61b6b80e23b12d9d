"""Counting words: in batches, so that memory follows the distinct words and not the corpus.

Batches depend on the text alone and are added up in order, so the counts are the same whoever
counts them: this process, a pool of processes or a cluster.
"""

import reprlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain, groupby
from numbers import Integral
from operator import itemgetter
from typing import Any

import numpy as np

from minitok.bpe import to_bytes
from minitok.errors import MinitokError, warn
from minitok.fast.bulk_split import BulkSplitter, splits_in_bulk
from minitok.fast.key_table import StringTable
from minitok.stages.added_tokens import AddedToken, TokenFinder
from minitok.stages.aligned import well_formed
from minitok.stages.normalizers import BertNormalizer, Normalizer
from minitok.stages.patterns import PATTERNS, PHRASE_PATTERN
from minitok.stages.pre_tokenizers import PreTokenizer, Sequence, Split, pattern_of
from minitok.support.progress import progress_bar
from minitok.training.mixing import Share, Texts, Weighted, mixed
from minitok.training.settings import AUTO, Settings
from minitok.training.word_counts import WordCounts
from minitok.training.workers import in_order

BATCH_CHARS = 8_000_000
WORDS_BEFORE_PRUNING = 2_000_000


_Batch = tuple[list[str], int]  # texts and their weight


def count_words(
    texts: Texts,
    pattern: str | None = AUTO,
    special_tokens: Iterable[str] = (),
    *,
    workers: int = 1,
    executor: Executor | None = None,
    min_word_count: int = 1,
    progress: bool = True,
    **settings: Any,
) -> WordCounts:
    """Count once, to train many times. The arguments are those of `Tokenizer.train`.

    >>> count_words("to jest to jest").words[" jest"]
    2
    """
    settings |= {"pattern": pattern, "special_tokens": special_tokens}
    return WordCounter.of(Settings(**settings)).count(
        texts, workers=workers, executor=executor, floor=min_word_count, progress=progress
    )


@dataclass(frozen=True)
class WordCounter:
    """How text becomes words: special tokens out, then normalize, then split."""

    splitter: PreTokenizer | None
    normalizer: Normalizer | None = None
    special_tokens: tuple[str, ...] = ()

    @classmethod
    def of(cls, settings: Settings) -> "WordCounter":
        splitter = Split(PHRASE_PATTERN) if settings.superword else settings.word_splitter
        usual = BertNormalizer(lowercase=False) if settings.model == "wordpiece" else None
        return cls(splitter, settings.normalizer or usual, settings.reserved_tokens)

    @property
    def splitting(self) -> str:
        names = {regex: name for name, regex in PATTERNS.items()} | {PHRASE_PATTERN: "superword"}
        regex = pattern_of(self.splitter) or (repr(self.splitter) if self.splitter else "none")
        name = names.get(regex, regex)
        return f"{name} after {self.normalizer!r}" if self.normalizer else name

    def count_batch(self, texts: Iterable[str]) -> Counter[str]:
        finder = TokenFinder({token: AddedToken(token, 0) for token in self.special_tokens})
        cut: Iterable[tuple[str, bool]] = (
            (text[start:end], start == 0)
            for text in texts
            for start, end, token in finder.segments(text)
            if token is None
        )
        if normalizer := self.normalizer:
            cut = ((normalizer.normalize_str(well_formed(text)), first) for text, first in cut)
        splitter = self.splitter or Sequence([])
        if (pattern := pattern_of(splitter)) and splits_in_bulk(pattern):
            return _count_in_bulk((to_bytes(text) for text, _ in cut), pattern)
        return Counter(chain.from_iterable(splitter.split(well_formed(t), s) for t, s in cut))

    def count(
        self,
        texts: Texts,
        *,
        workers: int = 1,
        executor: Executor | None = None,
        floor: int = 1,
        progress: bool = False,
    ) -> WordCounts:
        if floor < 1:
            raise MinitokError("The frequency floor must be at least 1.")
        if floor > 1 and pattern_of(self.splitter) == PHRASE_PATTERN:
            raise MinitokError("Phrases seldom repeat, so a frequency floor would drop them all.")
        total = _Total(self, floor)
        with progress_bar("Counting words", "", show=progress) as bar:
            weighted = _weighted_texts(texts, total, bar.update)
            if workers == floor == 1 and executor is None:
                # With nothing to share out or prune, one table for all the text is quicker.
                for weight, group in groupby(weighted, itemgetter(1)):
                    total.add(self.count_batch(text for text, _ in group), weight)
            else:
                with closing(
                    in_order(self._counted, _batches(weighted), workers, executor)
                ) as done:
                    for words, weight in done:
                        total.add(words, weight)
        count = partial(self.count, workers=workers, executor=executor, floor=floor)
        shared = [(count(part.texts, progress=progress), part.share) for part in total.shares]
        return mixed(total.finish(), shared) if shared else total.finish()

    def _counted(self, batch: _Batch) -> tuple[Counter[str], int]:
        texts, weight = batch
        return self.count_batch(texts), weight


def _count_in_bulk(texts: Iterable[bytes], pattern: str) -> Counter[str]:
    """Split and count in NumPy. Only a word's first occurrence ever becomes a Python object."""
    table, words = StringTable(), list[str]()
    counts = np.zeros(0, np.int64)
    for block in BulkSplitter(pattern).split(texts):
        numbers, new = table.number(block)
        words += map(bytes.decode, new.as_bytes())
        earlier, counts = counts, np.bincount(numbers, minlength=len(words))
        counts[: len(earlier)] += earlier
    return Counter(dict(zip(words, counts.tolist(), strict=True)))


class _Total:
    """The running sum, pruned to the frequency floor whenever it has grown large."""

    def __init__(self, counter: WordCounter, floor: int) -> None:
        self._counter = counter
        self._floor = floor
        self._words: Counter[str] = Counter()
        self._prune_at = WORDS_BEFORE_PRUNING
        self._inherited_floor = 1
        self.shares: list[Share] = []  # each is counted alone, after the rest

    def add(self, words: Counter[str], weight: int) -> None:
        total, get = self._words, self._words.get
        if total or weight > 1:
            for word, count in words.items():
                total[word] = get(word, 0) + count * weight
        else:
            total.update(words)  # an empty Counter takes them in one step
        if len(total) > self._prune_at:
            self._prune()
            self._prune_at = len(self._words) + WORDS_BEFORE_PRUNING

    def add_saved(self, counts: WordCounts, weight: int) -> None:
        counts.require_made_with(self._counter.splitting, self._counter.special_tokens)
        self._inherited_floor = max(self._inherited_floor, counts.floor)
        self.add(counts.words, weight)

    def _prune(self) -> None:
        if self._floor > 1:
            self._words = Counter({w: n for w, n in self._words.items() if n >= self._floor})

    def finish(self) -> WordCounts:
        self._prune()
        floor = max(self._floor, self._inherited_floor)
        if floor > 1:
            warn(
                "Words seen fewer than {floor} times were dropped, which changes the result.",
                floor=floor,
            )
        counter = self._counter
        return WordCounts(self._words, counter.splitting, counter.special_tokens, floor)


def _weighted_texts(
    texts: Texts, total: _Total, on_read: Callable[[int], object]
) -> Iterator[tuple[str, int]]:
    """The strings. Saved counts and shares go straight to the `total`."""
    for text, weight in _flatten(texts, 1):
        if isinstance(text, WordCounts):
            total.add_saved(text, weight)
        elif isinstance(text, Share):
            if weight != 1:
                raise MinitokError("A weight cannot change a share. Put Weighted inside Share.")
            total.shares.append(text)
        else:
            on_read(len(text))
            yield text, weight


def _batches(weighted: Iterable[tuple[str, int]]) -> Iterator[_Batch]:
    batch: list[str] = []
    size, batch_weight = 0, 1
    for text, weight in weighted:
        if batch and (weight != batch_weight or size >= BATCH_CHARS):
            yield batch, batch_weight
            batch, size = [], 0
        batch.append(text)
        size, batch_weight = size + len(text) + 1, weight
    if batch:
        yield batch, batch_weight


def _flatten(texts: Texts, weight: int) -> Iterator[tuple[str | WordCounts | Share, int]]:
    if isinstance(texts, str | WordCounts | Share):
        yield texts, weight
    elif isinstance(texts, Weighted):
        yield from _flatten(texts.texts, weight * texts.weight)
    elif isinstance(texts, Mapping):  # words of one count are split together, so they are sorted
        yield from sorted(((w, weight * n) for w, n in _checked(texts) if n), key=itemgetter(1))
    elif isinstance(texts, Iterable) and not isinstance(texts, bytes):
        for item in texts:
            yield from _flatten(item, weight)
    else:
        raise MinitokError(
            "Training takes strings, and got {name}. Read files with minitok.corpus.read_texts.",
            name=type(texts).__name__,
        )


def _checked(counts: Mapping[Any, Any]) -> Iterator[tuple[str, int]]:
    for word, count in counts.items():
        if not (isinstance(word, str) and isinstance(count, Integral) and int(count) >= 0):
            raise MinitokError(
                "A dict gives each word, a string, its count, a whole number. This one has "
                "{entry}. For a dict of texts, pass its .values().",
                entry=reprlib.repr({word: count}),
            )
        yield word, int(count)
