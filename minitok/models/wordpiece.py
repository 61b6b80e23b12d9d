"""WordPiece: take the longest token that the word starts with, and go on from there.

Tokens that continue a word carry a prefix, `##`. If any part of a word has no token, the whole word
is unknown.
"""

from dataclasses import dataclass
from functools import cached_property

from minitok.models.base import Model, Piece
from minitok.models.linmaxmatch import MatchTrie

_SHORT_WORD_CHARS = 24


@dataclass(frozen=True, repr=False)
class WordPiece(Model):
    """
    >>> model = WordPiece({"[UNK]": 0, "dom": 1, "##u": 2})
    >>> model.tokenize("domu"), model.tokenize("domy")
    ([(1, 0, 3), (2, 3, 4)], [(0, 0, 4)])
    """

    unk_token: str = "[UNK]"
    continuing_subword_prefix: str = "##"
    max_input_chars_per_word: int = 100

    def tokenize_plainly(self, word: str) -> list[Piece]:
        """The spec. Each token tries every ending, so the time is quadratic in the word."""
        if len(word) > self.max_input_chars_per_word:
            return self._unknown(word, 0)
        pieces, start = [], 0
        while start < len(word):
            prefix = self.continuing_subword_prefix if start else ""
            for end in range(len(word), start, -1):
                if (token := prefix + word[start:end]) in self.visible:
                    break
            else:
                return self._unknown(word, 0)
            pieces.append((self.visible[token], start, end))
            start = end
        return pieces

    def tokenize(self, word: str) -> list[Piece]:
        """FastWordPiece, which reads each character once. Its trie pays only for a long word."""
        if len(word) <= _SHORT_WORD_CHARS:
            return self.tokenize_plainly(word)
        pieces, _ = self._trie.match(word, 0)
        if pieces is None or len(word) > self.max_input_chars_per_word:
            return self._unknown(word, 0)
        return pieces

    def tokenize_text(self, text: str) -> list[Piece]:
        """End-to-end FastWordPiece: BERT's pre-tokenizer and the model in one pass over the text.

        >>> WordPiece({"[UNK]": 0, "dom": 1, "##u": 2, "!": 3}).tokenize_text(" domu!")
        [(1, 1, 4), (2, 4, 5), (3, 5, 6)]
        """
        result: list[Piece] = []
        start = 0
        while start < len(text):
            pieces, end = self._trie.match(text, start, stop_at_word_end=True)
            if pieces is None or (pieces and end - start > self.max_input_chars_per_word):
                pieces = self._unknown(text[start:end], start)
            result += pieces
            start = end
        return result

    def _unknown(self, word: str, start: int) -> list[Piece]:
        return [(self._unknown_id(self.unk_token, word), start, start + len(word))]

    @cached_property
    def _trie(self) -> MatchTrie:
        return MatchTrie(self.visible, self.continuing_subword_prefix)
