"""Offsets from the ids alone, without following each character through the stages.

If the stages only cut the text and spell it in bytes, then the tokens lie end to end along it. So
each token moves us on by as many characters as begin in it. A token that starts in the middle of a
character also covers that character.
"""

from minitok.core.parts import Parts
from minitok.fast.word_encoders import ByteLevelEncoder, WordEncoder
from minitok.models.base import Model, Piece
from minitok.stages.aligned import Span
from minitok.stages.byte_alphabet import ALPHABET
from minitok.stages.normalizers import NFC, BertNormalizer
from minitok.stages.pre_tokenizers import Cutter, Digits, before_bytes, pattern_of, steps_of

_MOST_WORDS, _LONGEST_KEPT = 50_000, 30
_INNER_BYTES = ALPHABET[0x80:0xC0]  # in UTF-8, these go on with a character
_WITHOUT_INNER = [None if chr(code) in _INNER_BYTES else code for code in range(0x200)]


class ByteOffsets(dict[int, tuple[bool, int]]):
    """For each id met so far: whether it starts inside a character, and how many begin in it."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def __missing__(self, token_id: int) -> tuple[bool, int]:
        token = self._parts.tokens_by_id[token_id]
        self[token_id] = found = token[0] in _INNER_BYTES, len(token.translate(_WITHOUT_INNER))
        return found

    def of(self, ids: list[int]) -> list[Span]:
        end = 0
        return [(end - inside, end := end + begun) for inside, begun in map(self.__getitem__, ids)]


class WordPieces(dict[str, list[Piece]]):
    """For stages that only cut the text: a token lies where its word does, plus its own place."""

    def __init__(self, cutter: Cutter, model: Model) -> None:
        self._cutter, self._model = cutter, model

    def __missing__(self, word: str) -> list[Piece]:
        if len(self) > _MOST_WORDS:
            self.clear()
        pieces = self._model.tokenize(word)
        if len(word) <= _LONGEST_KEPT and not self._model.is_random:
            self[word] = pieces
        return pieces

    def of(self, text: str) -> tuple[list[int], list[Span]]:
        ids, offsets = [], []
        for at, end in self._cutter.spans(text):
            for token_id, start, stop in self[text[at:end]]:
                ids.append(token_id)
                offsets.append((at + start, at + stop))
        return ids, offsets


def byte_offsets(parts: Parts, encoder: WordEncoder) -> ByteOffsets | None:
    """None unless that reasoning holds for every text that the normalizer leaves as it is."""
    steps = steps_of(before_bytes(parts.pre_tokenizer))
    only_cuts = all(pattern_of(step) or isinstance(step, Digits) for step in steps)
    applies = (
        only_cuts and isinstance(encoder, ByteLevelEncoder) and parts.normalizer in (None, NFC())
    )
    return ByteOffsets(parts) if applies else None


def word_pieces(parts: Parts, model: Model) -> WordPieces | None:
    """A chain of other normalizers may give the text back as it was, but with other origins."""
    is_simple = parts.normalizer is None or isinstance(parts.normalizer, BertNormalizer | NFC)
    cutter = parts.pre_tokenizer
    return WordPieces(cutter, model) if is_simple and isinstance(cutter, Cutter) else None
