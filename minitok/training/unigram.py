"""Unigram training (Kudo 2018): start with far too many tokens, and prune.

Every substring seen twice is a candidate. Expectation-maximization (EM) estimates how often each
would be used, over all the ways to spell each word. Then the candidates that would be missed least
are dropped, and EM runs again, until the vocabulary fits.

The ways to spell a word form a lattice: a node between each two characters, and an edge for each
candidate. Edges that start equally far into their words are independent, so they go in one step.
"""

from collections import Counter
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from minitok.fast.key_table import Ints
from minitok.models.unigram import Unigram
from minitok.stages.byte_alphabet import FALLBACK_TOKENS
from minitok.support.progress import progress_bar
from minitok.training.bpe import commonest_characters
from minitok.training.settings import UNIGRAM_UNKNOWN, Settings

Floats = NDArray[np.float64]

_MAX_TOKEN_CHARS = 16
_MAX_WORD_CHARS = 32  # longer words are cut up, or their probability would underflow
_KEPT_EACH_ROUND = 0.8
_EM_STEPS = 2
_LEAST_USE = 1e-3
_NONE = -1


def train_unigram(words: Counter[str], settings: Settings, progress: bool) -> Unigram:
    size = settings.learned_size - len(FALLBACK_TOKENS)
    longest = min(settings.max_token_length or _MAX_TOKEN_CHARS, _MAX_WORD_CHARS)
    lattice = _Lattice(words, longest, max(settings.min_count, 2))
    is_character = lattice.length == 1
    uses = lattice.occurrences * lattice.length
    alive = np.ones(len(uses), bool)

    with progress_bar("Pruning", "", max(len(uses) - size, 0), progress) as bar:
        while True:
            for _ in range(_EM_STEPS):
                uses = lattice.expected_uses(uses / uses.sum())
                uses = np.where(alive, np.maximum(uses, _LEAST_USE), 0)
            wanted = max(size, int(is_character.sum()))
            if (count := int(alive.sum())) <= wanted:
                break
            loss = np.where(is_character, np.inf, lattice.loss_without(uses))
            in_use = min(count, int((uses >= 0.5).sum()))
            keep = max(wanted, int(in_use * _KEPT_EACH_ROUND))
            # Rounding keeps the last bits of a float from deciding between equals.
            order = np.argsort(-np.where(alive, loss, -np.inf).round(6), kind="stable")
            alive[order[keep:]] = False
            uses = np.where(alive, uses, 0)
            lattice.keep_only(alive)
            bar.update(count - keep)

    survivors = np.flatnonzero(alive)
    log_probabilities = np.log(uses[survivors] / uses.sum()).round(5).tolist()
    scores = dict(zip(map(lattice.spelling, survivors), log_probabilities, strict=True))
    if len(scores) > size:  # more characters than places: the rarest are left to the bytes
        scores = {character: scores[character] for character in commonest_characters(words)[:size]}
    learned = sorted(scores.keys() - set(FALLBACK_TOKENS), key=lambda t: (-scores[t], t))
    tokens = [*FALLBACK_TOKENS, *learned, UNIGRAM_UNKNOWN]
    lowest = min(scores.values(), default=0.0)
    return Unigram(
        {token: token_id for token_id, token in enumerate(tokens)},
        [scores.get(token, lowest) for token in tokens],
        unk_token=UNIGRAM_UNKNOWN,
        byte_fallback=True,
    )


class _Lattice:
    """The words end to end, each followed by one spare position, which is its last node."""

    def __init__(self, counts: Counter[str], longest: int, min_count: int) -> None:
        words: Counter[str] = Counter()
        for word, count in sorted(counts.items()):
            for start in range(0, len(word), _MAX_WORD_CHARS):
                words[word[start : start + _MAX_WORD_CHARS]] += count
        self._text = " ".join(words) + " "
        spans = np.fromiter(map(len, words), np.int64) + 1
        self._last_nodes = np.cumsum(spans) - 1
        self._first_nodes = self._last_nodes - spans + 1
        self._word_counts = np.fromiter(words.values(), np.float64)
        depth = np.arange(len(self._text)) - np.repeat(self._first_nodes, spans)
        remaining = np.repeat(spans - 1, spans) - depth
        self._find_candidates(remaining, np.repeat(self._word_counts, spans), longest, min_count)

        lengths, starts = np.nonzero(self._candidate_at != _NONE)
        order = np.argsort(depth[starts].astype(np.uint8), kind="stable")
        starts, lengths = starts[order], lengths[order]
        edges = np.stack([starts, starts + lengths, self._candidate_at[lengths, starts]])
        bounds = np.searchsorted(depth[starts], np.arange(_MAX_WORD_CHARS + 1))
        self._levels = [edges[:, low:high].astype(np.int32) for low, high in pairwise(bounds)]

    def _find_candidates(
        self, remaining: Ints, weight: Floats, longest: int, min_count: int
    ) -> None:
        """Number the common substrings, shortest first: each is a shorter one plus a character."""
        codes = np.frombuffer(self._text.encode("utf-32-le"), np.uint32)
        self._candidate_at = np.full((longest + 1, len(codes)), _NONE, np.int32)
        starts = np.arange(len(codes))
        examples: list[Ints] = []
        occurrences: list[Floats] = []
        for length in range(1, longest + 1):
            starts = starts[remaining[starts] >= length]
            shorter = self._candidate_at[length - 1, starts].astype(np.int64)
            keys = shorter << 21 | codes[starts + length - 1]
            _, first, group = np.unique(keys, return_index=True, return_inverse=True)
            seen = np.bincount(group, weight[starts]).astype(np.float64)
            common = seen >= (min_count if length > 1 else 0)
            numbers = sum(map(len, examples)) + np.cumsum(common) - 1
            examples.append(starts[first[common]])
            occurrences.append(seen[common])
            starts, group = starts[common[group]], group[common[group]]
            self._candidate_at[length, starts] = numbers[group]
        self._example = np.concatenate(examples)
        self.occurrences = np.concatenate(occurrences)
        self.length = np.repeat(np.arange(1, longest + 1), list(map(len, examples)))

    def spelling(self, candidate: np.integer) -> str:
        start = self._example[candidate]
        return self._text[start : start + self.length[candidate]]

    def keep_only(self, alive: NDArray[np.bool_]) -> None:
        self._levels = [edges[:, alive[edges[2]]] for edges in self._levels]

    def expected_uses(self, probability: Floats) -> Floats:
        """The forward-backward algorithm: an edge's use is the share of paths that take it."""
        forward, backward = np.zeros((2, len(self._text)))
        forward[self._first_nodes] = 1
        for start, end, candidate in self._levels:
            np.add.at(forward, end, forward[start] * probability[candidate])
        word_probability = np.maximum(forward[self._last_nodes], 1e-280)
        backward[self._last_nodes] = self._word_counts / word_probability
        uses = np.zeros(len(probability))
        for start, end, candidate in reversed(self._levels):
            onward = probability[candidate] * backward[end]
            np.add.at(backward, start, onward)
            np.add.at(uses, candidate, forward[start] * onward)
        return uses

    def loss_without(self, uses: Floats) -> Floats:
        """The log-likelihood lost if each use of a candidate took its next best spelling."""
        own = np.log(uses / uses.sum(), out=np.full(len(uses), -1e9), where=uses > 0)
        best, in_parts = own.copy(), np.full(len(uses), -1e9)
        for length in range(2, len(self._candidate_at)):
            these = np.flatnonzero(self.length == length)
            start = self._example[these]
            for head in range(1, length):
                split = best[self._candidate_at[head, start]]
                split += own[self._candidate_at[length - head, start + head]]
                in_parts[these] = np.maximum(in_parts[these], split)
            best[these] = np.maximum(own[these], in_parts[these])
        loss: Floats = uses * (own - in_parts)
        return loss
