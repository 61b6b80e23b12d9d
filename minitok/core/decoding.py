"""The way back, from ids to text."""

from collections.abc import Iterable, Iterator
from operator import index

from minitok.core.parts import Parts
from minitok.errors import MinitokError
from minitok.stages import decoders
from minitok.stages.byte_alphabet import from_alphabet, to_alphabet
from minitok.support.arguments import ArgumentError

_LETTER_TOKENS = 8  # enough for the bytes of one character, and for the one before it


class IdsToText:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._special_ids = set(parts.special_tokens.values())
        self._decoder = parts.decoder or (decoders.ByteLevel() if parts.is_byte_level else None)
        self._steps = decoders.steps_of(self._decoder)
        self._spellings = dict(parts.tokens_by_id)
        if decoders.ByteLevel() in self._steps:
            # Added tokens are plain text. Read as a byte, the "ó" of "góra" would be garbled.
            for token in parts.added_tokens:
                self._spellings[token.id] = to_alphabet(token.content.encode("utf-8"))

    def _spell(self, ids: Iterable[int], skip_special: bool) -> list[str]:
        skipped = self._special_ids if skip_special else ()
        try:
            return [self._spellings[i] for i in map(index, ids) if i not in skipped]
        except KeyError as unknown:
            raise MinitokError(
                "There is no token with the id {unknown}. Do the ids come from this tokenizer?",
                unknown=unknown,
            ) from None
        except TypeError as error:
            raise ArgumentError(
                "Ids are whole numbers in one flat list, but {error}. Decode a batch row by row.",
                error=error,
            ) from None

    def token_bytes(self, token_id: int) -> bytes:
        token = self._spell([token_id], False)[0].encode("utf-8")
        return self._decoder.token_bytes(token) if self._decoder else token

    def decode(self, ids: Iterable[int], skip_special: bool) -> str:
        tokens = self._spell(ids, skip_special)
        return self._decoder.decode(tokens) if self._decoder else " ".join(tokens)

    def decode_bytes(self, ids: Iterable[int], skip_special: bool) -> bytes:
        if self._steps == [decoders.ByteLevel()]:
            return b"".join(map(from_alphabet, self._spell(ids, skip_special)))
        return self.decode(ids, skip_special).encode("utf-8")

    def stream(self, ids: Iterable[int], skip_special: bool) -> Iterator[str]:
        """A token's text can depend on the one before, so each is decoded behind some context."""
        context: list[int] = []
        pending: list[int] = []
        sent = 0
        for token_id in ids:
            if not self._spell([token_id], skip_special):
                yield ""
                continue
            pending.append(token_id)
            text = self.decode(context + pending, False)
            finished = text.removesuffix("\ufffd")  # it may be a letter that is still arriving
            yield finished[sent:]
            sent = len(finished)
            if finished == text:
                context, pending = pending, []
                sent = len(self.decode(context, False))
            elif len(pending) > 2 * _LETTER_TOKENS:  # a run of U+FFFD: only its end is in doubt
                context, pending = [], pending[-_LETTER_TOKENS:]
                sent = len(self.decode(pending, False)) - 1
        if pending:
            yield self.decode(context + pending, False)[sent:]
