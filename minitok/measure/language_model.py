"""A small n-gram language model, to ask whether a model cares which tokenizer it gets.

Loss per token can't compare tokenizers, because their tokens differ in size. Bits per byte can: it
is the cost of the same text, whatever it was cut into.

The smoothing is interpolated Kneser-Ney. Each seen n-gram gives up a fixed discount of its count,
and what is freed goes to the model one order lower, down to a uniform choice. Lower orders count
the different tokens that an n-gram follows, not how often it occurs.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from minitok.corpus import Corpus, load_corpus
from minitok.errors import MinitokError, warn
from minitok.measure.subjects import Measurables, as_subjects

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

ORDER = 5  # of the model that ranks entries; docs/language-models.md says why
_UNSEEN = -1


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
        self, ids: Sequence[int], vocab_size: int, order: int = 3, discount: float = 0.85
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

    def _checked(self, ids: Sequence[int]) -> Ints:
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


def bits_per_byte(
    tokenizers: Measurables, corpus: Corpus | None = None, *, order: int = 3
) -> pd.DataFrame:
    """Train one model for each tokenizer on the corpus, and score it on the held-out texts.

    The figures are unweighted means over the texts. They are fair only for lossless tokenizers:
    one that drops case or accents has less to predict.
    """
    corpus = corpus or load_corpus()
    rows = []
    for name, subject in as_subjects(tokenizers).items():
        if subject.is_recorded:
            warn("{name} has only recorded counts here, so it gets no bits per byte.", name=name)
            rows.append((name, np.nan, np.nan, np.nan))
            continue
        training = [token_id for text in corpus.train for token_id in subject.encode(text)]
        model = NGramModel(training, subject.vocab_size, order)
        for text in corpus.heldout.values():
            ids = subject.encode(text)
            bits = model.bits(ids)
            size = len(text.encode("utf-8"))
            rows.append((name, len(ids) / len(text.split()), bits / len(ids), bits / size))
    columns = ["tokenizer", "fertility", "bits_per_token", "bits_per_byte"]
    table = pd.DataFrame(rows, columns=columns)
    return table.groupby("tokenizer", sort=False, as_index=False).mean()
