"""Offsets from the ids alone, without following each character through the stages.

If the stages only cut the text and spell it in bytes, then the tokens lie end to end along it. So
each token moves us on by as many characters as begin in it. A token that starts in the middle of a
character also covers that character.
"""

from minitok.core.parts import Parts
from minitok.fast.word_encoders import ByteLevelEncoder, WordEncoder
from minitok.stages.aligned import Span
from minitok.stages.byte_alphabet import ALPHABET
from minitok.stages.normalizers import NFC
from minitok.stages.pre_tokenizers import Digits, before_bytes, pattern_of, steps_of

_INNER_BYTES = ALPHABET[0x80:0xC0]  # in UTF-8, these go on with a character


class ByteOffsets(dict[int, tuple[bool, int]]):
    """For each id met so far: whether it starts inside a character, and how many begin in it."""

    def __init__(self, tokens_by_id: dict[int, str]) -> None:
        self._tokens = tokens_by_id

    def __missing__(self, token_id: int) -> tuple[bool, int]:
        token = self._tokens[token_id]
        self[token_id] = token[0] in _INNER_BYTES, len(token) - sum(map(_INNER_BYTES.count, token))
        return self[token_id]

    def of(self, ids: list[int]) -> list[Span]:
        end = 0
        return [(end - inside, end := end + begun) for inside, begun in map(self.__getitem__, ids)]


def byte_offsets(parts: Parts, encoder: WordEncoder) -> ByteOffsets | None:
    """None unless that reasoning holds for every text that the normalizer leaves as it is."""
    steps = steps_of(before_bytes(parts.pre_tokenizer))
    only_cuts = all(pattern_of(step) or isinstance(step, Digits) for step in steps)
    applies = (
        only_cuts and isinstance(encoder, ByteLevelEncoder) and parts.normalizer in (None, NFC())
    )
    return ByteOffsets(parts.tokens_by_id) if applies else None
