"""BPE for one word, in near-linear time.

The spec replays every merge over the whole text. Most merges do not occur in a given word, so here
the word's own pairs wait in a heap, earliest merge first and leftmost first, and each join offers
the heap its two new pairs. A new pair holds a new token, so it was learned later than the merge
that made it, and the order is the spec's.
"""

import heapq
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from minitok.bpe import Pair
from minitok.errors import MinitokError
from minitok.models.base import Model, Piece
from minitok.models.implied_merges import ImpliedMerges
from minitok.stages.byte_alphabet import FALLBACK_BYTES

_JOINED = -1  # marks a symbol that has become part of its left neighbour


@dataclass(frozen=True, repr=False)
class BPE(Model):
    merges: Mapping[Pair, int]
    unk_token: str | None = None
    fuse_unk: bool = False
    byte_fallback: bool = False  # spell an unknown character as <0xNN> tokens
    ignore_merges: bool = False  # a word that is in the vocabulary is taken whole
    continuing_subword_prefix: str | None = None
    end_of_word_suffix: str | None = None
    dropout: float | None = None  # the chance of skipping a merge (Provilkov et al. 2020)
    seed: int | None = None

    def __post_init__(self) -> None:
        if not 0 <= (self.dropout or 0) <= 1:
            raise MinitokError("dropout is {value}, and must be from 0 to 1.", value=self.dropout)

    @property
    def is_random(self) -> bool:
        return bool(self.dropout)

    @cached_property
    def ranks(self) -> dict[Pair, int]:
        """Each usable merge's place in the order."""
        ranks = dict(zip(self.merges, range(len(self.merges)), strict=True))
        if not self.hidden.isdisjoint(self.merges.values()):
            return {pair: r for pair, r in ranks.items() if self.merges[pair] not in self.hidden}
        return ranks

    @property
    def implied_merges(self) -> ImpliedMerges | None:
        """The merges, if they follow from the vocabulary and all are usable."""
        return self.merges if isinstance(self.merges, ImpliedMerges) and not self.hidden else None

    @cached_property
    def rank_of(self) -> Callable[..., Any]:
        """Like `ranks.get`, without listing merges that are only implied."""
        return self.ranks.get if self.implied_merges is None else self.implied_merges.rank

    @cached_property
    def _random(self) -> random.Random:
        return random.Random(self.seed)

    def tokenize(self, word: str) -> list[Piece]:
        is_byte = self.byte_fallback and word in FALLBACK_BYTES  # the text "<0x41>" is not "A"
        if self.ignore_merges and not (self.dropout or is_byte) and word in self.visible:
            return [(self.visible[word], 0, len(word))]
        symbols = self._spell(word)
        ids, firsts = self.apply_merges([symbol[0] for symbol in symbols])
        return [
            (token_id, symbols[first][1], symbols[following - 1][2])
            for token_id, (first, following) in zip(
                ids, pairwise([*firsts, len(symbols)]), strict=True
            )
        ]

    def apply_merges(self, symbols: Sequence[int]) -> tuple[list[int], list[int]]:
        """The merged ids, and for each the index of its first symbol."""
        rank_of, size = self.rank_of, len(symbols)
        ids = [*symbols, _JOINED]  # one extra entry serves as both ends' neighbour
        after, before = list(range(1, size + 2)), list(range(-1, size))
        ranks = map(rank_of, pairwise(symbols))
        heap = [(rank, i) for i, rank in enumerate(ranks) if rank is not None]
        heapq.heapify(heap)
        skipped: list[tuple[int, int]] = []
        while heap:
            rank, left = heapq.heappop(heap)
            right = after[left]
            pair = ids[left], ids[right]
            if rank_of(pair) != rank:
                continue  # one of the two has been merged since
            if self.dropout and self._random.random() < self.dropout:
                skipped.append((rank, left))
                continue
            while skipped:  # a skipped merge gets another chance after each join
                heapq.heappush(heap, skipped.pop())
            ids[left], ids[right] = self.merges[pair], _JOINED
            after[left] = after[right]
            before[after[left]] = left
            for start, end in ((before[left], left), (left, after[left])):
                if (new_rank := rank_of((ids[start], ids[end]))) is not None:
                    heapq.heappush(heap, (new_rank, start))
        firsts = [i for i in range(size) if ids[i] != _JOINED]
        return [ids[i] for i in firsts], firsts

    def _spell(self, word: str) -> list[Piece]:
        """The word as its smallest tokens."""
        characters = list(word)
        if self.continuing_subword_prefix:
            characters[1:] = [self.continuing_subword_prefix + c for c in characters[1:]]
        if self.end_of_word_suffix and word:
            characters[-1] += self.end_of_word_suffix
        symbols: list[Piece] = []
        position, after_unknown = 0, False
        for character in characters:
            ids = [self.visible[character]] if character in self.visible else None
            if ids is None and self.byte_fallback:
                ids = self._fallback_ids(character)
            if ids is None and self.unk_token is None:
                continue  # dropped as if it had never been there, as in production
            start = position
            position += 1
            if ids is None and after_unknown and self.fuse_unk:
                start = symbols.pop()[1]
            after_unknown = ids is None
            for token_id in ids or [self._unknown_id(self.unk_token, character)]:
                symbols.append((token_id, start, position))
        return symbols
