"""A small n-gram language model, to ask whether a model cares which tokenizer it gets.

Loss per token can't compare tokenizers, because their tokens differ in size. Bits per byte can: it
is the cost of the same text, whatever it was cut into.

The smoothing is interpolated Kneser-Ney. Each seen n-gram gives up a fixed discount of its count,
and what is freed goes to the model one order lower, down to a uniform choice. Lower orders count
the different tokens that an n-gram follows, not how often it occurs.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from minitok.corpus import Corpus, load_corpus
from minitok.errors import MinitokError, warn
from minitok.measure.passages import passages
from minitok.measure.subjects import Measurables, Subject, as_subjects
from minitok.support.files import composed
from minitok.support.progress import with_progress

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

ORDER = 4  # of the model that ranks entries; docs/language-models.md says why
_UNSEEN = -1
_COLUMNS = ["tokenizer", "fertility", "bits_per_token", "bits_per_byte", "frequency_table"]
_COLUMNS += ["difference", "clear"]


@dataclass(frozen=True)
class _Order:
    """The n-grams of one length. A key is `context * vocab_size + token`, and they are sorted.

    A context is the index of its own n-gram in the order below.
    """

    keys: Ints
    counts: Ints
    context_total: Floats
    context_kinds: Ints  # how many different tokens follow the context


class NGramModel:
    def __init__(
        self, ids: Sequence[int] | Ints, vocab_size: int, order: int = 3, discount: float = 0.85
    ) -> None:
        if order < 1 or not 0 < discount <= 1 or len(ids) < order:
            raise MinitokError(
                "This needs order ≥ 1, a discount in (0, 1] and `order` ids or more."
            )
        self.vocab_size, self.order, self._discount = vocab_size, order, discount
        tokens = self._checked(ids)
        tables, numbers = [], []
        contexts = np.zeros(len(tokens), np.int64)
        for n in range(order):
            keys, number = np.unique(contexts * vocab_size + tokens[n:], return_inverse=True)
            tables.append(keys)
            numbers.append(number)  # numbers[n][i]: the (n + 1)-gram that starts at token i
            contexts = number[:-1]

        self._orders = []
        for n, keys in enumerate(tables):
            seen = numbers[n]
            if n + 1 < order:  # once for each different longer n-gram that ends in it
                endings = np.empty(len(tables[n + 1]), np.int64)
                endings[numbers[n + 1]] = seen[1:]
                seen = endings
            counts = np.bincount(seen, minlength=len(keys))
            context, size = keys // vocab_size, len(tables[n - 1]) if n else 1
            total = np.bincount(context, counts, size).astype(np.float64)
            kinds = np.bincount(context[counts > 0], minlength=size)
            self._orders.append(_Order(keys, counts, total, kinds))

    def _checked(self, ids: Sequence[int] | Ints) -> Ints:
        tokens = np.asarray(ids, np.int64)
        if len(tokens) and not 0 <= tokens.min() <= tokens.max() < self.vocab_size:
            raise MinitokError(
                "This model knows only the ids from 0 to {vocab_size}.",
                vocab_size=self.vocab_size - 1,
            )
        return tokens

    def _find(self, order: _Order, contexts: Ints, tokens: Ints) -> Ints:
        keys = contexts * self.vocab_size + tokens
        found = np.minimum(np.searchsorted(order.keys, keys), len(order.keys) - 1)
        return np.where((contexts != _UNSEEN) & (order.keys[found] == keys), found, _UNSEEN)

    def _mix(self, order: _Order, contexts: Ints, grams: Ints, lower: Floats) -> Floats:
        total = np.where(contexts != _UNSEEN, order.context_total[contexts], 0)
        kept = np.where(grams != _UNSEEN, np.maximum(order.counts[grams] - self._discount, 0), 0)
        freed = self._discount * order.context_kinds[contexts]
        return np.where(total > 0, (kept + freed * lower) / np.maximum(total, 1), lower)

    def token_probabilities(self, ids: Sequence[int]) -> Floats:
        """The probability of each token, given those before it."""
        tokens = self._checked(ids)
        probability = np.full(len(tokens), 1 / self.vocab_size)
        contexts = np.zeros(len(tokens), np.int64)
        for order in self._orders:
            grams = self._find(order, contexts, tokens)
            probability = self._mix(order, contexts, grams, probability)
            contexts = np.concatenate([[_UNSEEN], grams])[:-1]
        return probability

    def next_probabilities(self, ids: Sequence[int]) -> Floats:
        """The probability of every token of the vocabulary, after `ids`."""
        history, everything = self._checked(ids), np.arange(self.vocab_size)
        probability = np.full(self.vocab_size, 1 / self.vocab_size)
        for length, order in enumerate(self._orders[: len(history) + 1]):
            context = np.zeros(1, np.int64)
            for lower, token in zip(self._orders, history[len(history) - length :], strict=False):
                context = self._find(lower, context, token)
            grams = self._find(order, context, everything)
            probability = self._mix(order, context, grams, probability)
        return probability

    def bits(self, ids: Sequence[int]) -> float:
        return float(-np.log2(self.token_probabilities(ids)).sum())

    def generate(self, ids: Sequence[int], length: int, seed: int = 0) -> list[int]:
        """Draw `length` more tokens after `ids`."""
        random, drawn = np.random.default_rng(seed), list(ids)
        for _ in range(length):
            drawn.append(int(random.choice(self.vocab_size, p=self.next_probabilities(drawn))))
        return drawn[len(ids) :]


@dataclass(frozen=True)
class Bits:
    """What one text costs a model."""

    by_passage: Floats
    passage_bytes: Ints
    without_context: float  # all its bits by a table of token frequencies: the trivial baseline
    is_lossless: bool  # whether the ids spell this text, and the training text

    @property
    def per_byte(self) -> float:
        return float(self.by_passage.sum() / self.passage_bytes.sum())


def bits_of(
    subject: Subject, training: Iterable[str], texts: Iterable[str], order: int = ORDER
) -> list[Bits]:
    """Train a model on the ids of `training`, and score each of the texts."""
    parts, is_lossless = [], True
    for text in training:
        parts.append(np.array(row := subject.encode(text), np.int64))
        is_lossless &= _spells(subject, row, text)
    ids = np.concatenate(parts)
    model = NGramModel(ids, subject.vocab_size, order)
    counts = np.bincount(ids, minlength=subject.vocab_size) + 0.5
    scored = []
    for text in texts:
        cut = list(passages(text))
        rows = subject.encode_all(cut)
        tokens = list(chain.from_iterable(rows))
        passage_of = np.repeat(np.arange(len(rows)), list(map(len, rows)))
        bits = np.bincount(passage_of, -np.log2(model.token_probabilities(tokens)), len(rows))
        sizes = np.array([len(passage.encode()) for passage in cut])
        alone = -np.log2(counts[tokens] / counts.sum()).sum()
        is_whole = all(map(partial(_spells, subject), rows, cut))
        scored.append(Bits(bits.astype(np.float64), sizes, float(alone), is_lossless and is_whole))
    return scored


def _spells(subject: Subject, ids: list[int], text: str) -> bool:
    return composed(subject.decode(ids)).lstrip(" ") == composed(text).lstrip(" ")


def bits_per_byte(
    tokenizers: Measurables, corpus: Corpus | None = None, *, order: int = ORDER
) -> pd.DataFrame:
    """Train one model for each tokenizer on the corpus, and score it on the held-out texts.

    The figures are unweighted means over the texts. `frequency_table` is the bits per byte of a
    model that sees no context. `difference` is from the first tokenizer, and is `clear` if its
    paired 95% interval leaves out zero. All this is fair only for lossless tokenizers: one that
    drops case or accents has less to predict.
    """
    corpus, first = corpus or load_corpus(), list[Bits]()
    rows: list[dict[str, object]] = []
    texts = corpus.heldout.values()
    for name, subject in with_progress(
        [*as_subjects(tokenizers).items()], "Training n-gram models"
    ):
        if subject.is_recorded:
            warn("{name} has only recorded counts here, so it gets no bits per byte.", name=name)
            rows.append({"tokenizer": name})
            continue
        bits = bits_of(subject, corpus.train, texts, order)
        if not all(text.is_lossless for text in bits):
            warn("{name} loses some of the text, so its score is too good.", name=name)
        first, tokens = first or bits, np.array([subject.counts(text).tokens for text in texts])
        gap = mean_bits(bits, minus=first)
        rows.append(
            {
                "tokenizer": name,
                "fertility": np.mean(tokens / [len(text.split()) for text in texts]),
                "bits_per_token": np.mean([b.by_passage.sum() for b in bits] / tokens),
                "bits_per_byte": mean_bits(bits).value,
                "frequency_table": frequency_table(bits),
                "difference": gap.value,
                "clear": gap.is_clear,
            }
        )
    return pd.DataFrame(rows, columns=_COLUMNS)


def frequency_table(bits: Sequence[Bits]) -> float:
    return float(np.mean([b.without_context / b.passage_bytes.sum() for b in bits]))


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        return bool(self.low > 0 or self.high < 0)


def mean_bits(bits: Sequence[Bits], minus: Sequence[Bits] | None = None) -> Estimate:
    """Bits per byte, as a mean over the texts, with its 95% interval. A difference is paired."""
    value = variance = 0.0
    for number, text in enumerate(bits):
        costs, sizes = (
            text.by_passage - (minus[number].by_passage if minus else 0),
            text.passage_bytes,
        )
        ratio = costs.sum() / sizes.sum()
        value += ratio / len(bits)
        spread = ((costs - ratio * sizes) ** 2).sum() * len(sizes) / max(len(sizes) - 1, 1)
        variance += spread / (sizes.sum() * len(bits)) ** 2
    margin = 1.96 * variance**0.5
    return Estimate(float(value), float(value - margin), float(value + margin))
