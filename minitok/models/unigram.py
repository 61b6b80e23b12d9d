"""Unigram (Kudo 2018): each token has a probability, and a word takes its likeliest spelling.

The Viterbi algorithm finds it. The best spelling of a word's first `end` characters is the best
spelling of some shorter start plus one token, so the starts can be solved in order.
"""

import math
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from minitok.models.base import Model, Piece
from minitok.stages.byte_alphabet import FALLBACK_BYTES

_UNKNOWN_PENALTY = 10.0  # below the rarest token, as in SentencePiece
_UNKNOWN = -1
_LARGEST_SUM = 100_000.0  # SentencePiece starts again from 0 here, to keep some precision


@dataclass(frozen=True, repr=False)
class Unigram(Model):
    """
    >>> model = Unigram({"<unk>": 0, "a": 1}, [0.0, -1.0], unk_token="<unk>")
    >>> [token_id for token_id, _, _ in model.tokenize("aźża")]  # neighbouring unknowns fuse
    [1, 0, 1]
    """

    scores: list[float]  # log probabilities, by id
    unk_token: str | None = None
    byte_fallback: bool = False

    def tokenize(self, word: str) -> list[Piece]:
        pieces: list[Piece] = []
        for token_id, start, end in self._best_path(word):
            if token_id != _UNKNOWN:
                pieces.append((token_id, start, end))
                continue
            unknown = word[start:end]
            ids = self._fallback_ids(unknown) if self.byte_fallback else None
            pieces += [(i, start, end) for i in ids or [self._unknown_id(self.unk_token, unknown)]]
        return pieces

    def _last_pieces(self, word: str) -> list[tuple[int, int]]:
        """For each start of the word, the id and the place of its best spelling's last token."""
        best = [0.0] + [-math.inf] * len(word)
        last_piece: list[tuple[int, int]] = [(_UNKNOWN, end - 1) for end in range(len(best))]
        for start in range(len(word)):
            for end, token_id, own_score in self._tokens_at(word, start):
                score = best[start] + own_score
                if score > best[end]:
                    best[end], last_piece[end] = score, (token_id, start)
        return last_piece

    def _tokens_at(self, word: str, start: int) -> Iterator[tuple[int, int, float]]:
        """The end, the id and the score of each. The search stops where no token can go on."""
        for end in range(start + 1, len(word) + 1):
            token_id = self.beginnings.get(word[start:end])
            if token_id is not None and token_id != _UNKNOWN:
                yield end, token_id, self.scores[token_id]
            elif end == start + 1:
                yield end, _UNKNOWN, self._unknown_score
            if token_id is None:
                return

    def _best_path(self, word: str) -> list[Piece]:
        last_piece = self._last_pieces(word)
        path: list[Piece] = []
        end = len(word)
        while end:
            token_id, start = last_piece[end]
            if token_id == _UNKNOWN and path and path[-1][0] == _UNKNOWN:
                end = path.pop()[2]
            path.append((token_id, start, end))
            end = start
        return path[::-1]

    @cached_property
    def beginnings(self) -> dict[str, int]:
        """Each token's id, and -1 for each other string that a token begins with."""
        # The text "<0x41>" must not become the byte token, which would decode as "A".
        skipped = FALLBACK_BYTES if self.byte_fallback else {}
        found = {token: i for token, i in self.visible.items() if token not in skipped}
        for token in list(found):
            while (token := token[:-1]) and token not in found:
                found[token] = _UNKNOWN
        return found

    @cached_property
    def _unknown_score(self) -> float:
        return min(self.scores, default=0.0) - _UNKNOWN_PENALTY


class SentencePieceUnigram(Unigram):
    """The same search with SentencePiece's arithmetic, for a model that was read from its file.

    It sums the scores of the whole text in 32 bits. Between two spellings that score nearly the
    same, the rounding decides, so a word's ids can depend on the text before it.
    """

    def _last_pieces(self, word: str) -> list[tuple[int, int]]:
        best = array("f", [0.0] + [-math.inf] * len(word))
        last_piece, furthest = [(_UNKNOWN, end - 1) for end in range(len(best))], 0
        for start in range(len(word)):
            if abs(so_far := best[start]) > _LARGEST_SUM:
                for end in range(start, furthest + 1):
                    best[end] -= so_far
            for end, token_id, score in self._tokens_at(word, start):
                before, furthest = best[end], max(furthest, end)
                best[end] = max(before, best[start] + score)  # storing it rounds it
                if best[end] > before:
                    last_piece[end] = token_id, start
        return last_piece

    @cached_property
    def _unknown_score(self) -> float:
        return array("f", [min(self.scores, default=0.0) - _UNKNOWN_PENALTY])[0]
