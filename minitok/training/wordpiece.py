"""WordPiece training: like BPE, but merge the pair that makes the text likeliest.

Under a model that draws tokens independently, joining `a b` multiplies the likelihood of each of
its occurrences by about `count(ab) * total / (count(a) * count(b))`. There are two scores in use:

- "gain" is the rise in the whole text's log-likelihood: `count(ab)` times the logarithm of that
  factor. It is the criterion of Schuster and Nakajima (2012).
- "ratio" is the factor alone, as courses usually give it. It takes the rarest pairs first.
"""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from minitok.errors import MinitokError
from minitok.fast.key_table import Ints
from minitok.models.wordpiece import WordPiece
from minitok.support.progress import progress_bar
from minitok.training.pair_index import PairIndex, Words
from minitok.training.settings import Settings

PREFIX = WordPiece.continuing_subword_prefix


def train_wordpiece(words: Counter[str], settings: Settings, progress: bool) -> WordPiece:
    characters = sorted(set("".join(words)))
    tokens = [*settings.reserved_tokens, *characters, *(PREFIX + c for c in characters)]
    if len(tokens) > settings.vocab_size:
        raise MinitokError(
            "WordPiece needs at least {count} tokens for this text: each character, with and "
            "without {prefix}, and the special tokens. Raise the vocabulary size.",
            count=len(tokens),
            prefix=PREFIX,
        )
    ids = {token: token_id for token_id, token in enumerate(tokens)}
    rows = [[ids[word[0]], *(ids[PREFIX + c] for c in word[1:])] for word in words]
    search = _Search(Words.from_ids(rows, words.values()), len(tokens), settings)

    vocab = dict.fromkeys(tokens)
    with progress_bar("Merging", "", settings.vocab_size - len(vocab), progress) as bar:
        for pair, left, right in search.best_pairs():
            if len(vocab) == settings.vocab_size:
                break
            token = tokens[left] + tokens[right].removeprefix(PREFIX)
            if len(token.removeprefix(PREFIX)) <= (settings.max_token_length or len(token)):
                search.merge(pair, len(tokens))
                tokens.append(token)
                vocab[token] = None
                bar.update()
    return WordPiece({token: token_id for token_id, token in enumerate(vocab)})


class _Search:
    """Scores only the pairs common enough to win: those with a count of `floor` or more."""

    def __init__(self, words: Words, alphabet_size: int, settings: Settings) -> None:
        self._index = PairIndex(words)
        weights = np.repeat(words.counts, words.lengths)
        room = alphabet_size + len(words.symbols)
        self._token_count = np.bincount(words.symbols, weights, minlength=room)
        self._total = float(weights.sum())
        self._score = settings.score or "gain"
        self._min_count = settings.min_count
        self._offered: list[int] = []
        self._floor = int(self._index.count.max()) + 1
        self._candidates: Ints = np.zeros(0, np.intp)

    def best_pairs(self) -> Iterator[tuple[int, int, int]]:
        """Each pair is offered once, for the caller to merge or to pass over."""
        index = self._index
        while True:
            pairs = self._candidates[index.count[self._candidates] >= self._floor]
            count = index.count[pairs]
            expected = self._token_count[index.left[pairs]] * self._token_count[index.right[pairs]]
            scores = count / expected
            if self._score == "gain":
                scores = count * np.log(scores * self._total)
            best = scores.max(initial=-math.inf)
            if self._floor > self._min_count and best <= self._best_below_floor():
                self._lower_floor()
                continue
            if not len(pairs):
                return
            tied = pairs[scores == best]
            pair = int(tied[np.lexsort((index.right[tied], index.left[tied]))[0]])
            self._candidates = pairs[pairs != pair]
            self._offered.append(pair)
            yield pair, int(index.left[pair]), int(index.right[pair])

    def _best_below_floor(self) -> float:
        """No token is rarer than a pair that holds it, which bounds the gain of a rare pair."""
        if self._score == "ratio":
            return math.inf
        count = min(self._floor, self._total / math.e)
        return count * math.log(self._total / count) if count else 0.0

    def _lower_floor(self) -> None:
        self._floor = max(self._floor * 3 // 4, self._min_count)
        common = np.flatnonzero(self._index.count[: self._index.size] >= self._floor)
        self._candidates = np.setdiff1d(common, np.array(self._offered, np.intp))

    def merge(self, pair: int, new_id: int) -> None:
        index = self._index
        joins = int(index.weight[index.sites(pair)].sum())
        self._token_count[index.left[pair]] -= joins
        self._token_count[index.right[pair]] -= joins
        self._token_count[new_id] = joins
        self._total -= joins
        self._candidates = np.concatenate([self._candidates, index.merge([pair], new_id)])
