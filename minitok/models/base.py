"""What every model offers to the pipeline."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from minitok.errors import MinitokError
from minitok.stages.byte_alphabet import FALLBACK_TOKENS

Piece = tuple[int, int, int]  # a token's id, and its start and end in the word


@dataclass(frozen=True, repr=False)
class Model(ABC):
    vocab: dict[str, int]
    # Control tokens may be listed in the vocabulary, but no word may be spelled with them.
    hidden: frozenset[int] = field(default=frozenset(), kw_only=True, compare=False)

    @abstractmethod
    def tokenize(self, word: str) -> list[Piece]: ...

    @property
    def is_random(self) -> bool:
        """Whether one word can give different ids, so that they must not be cached."""
        return False

    def hiding(self, ids: frozenset[int]) -> Self:
        return replace(self, hidden=ids)

    @cached_property
    def visible(self) -> dict[str, int]:
        if not self.hidden:
            return self.vocab
        return {token: id_ for token, id_ in self.vocab.items() if id_ not in self.hidden}

    def _fallback_ids(self, text: str) -> list[int] | None:
        """The text as `<0xNN>` tokens, if the vocabulary has them."""
        tokens = [FALLBACK_TOKENS[byte] for byte in text.encode("utf-8")]
        return [self.vocab[t] for t in tokens] if all(t in self.vocab for t in tokens) else None

    def _unknown_id(self, unk_token: str | None, text: str) -> int:
        if unk_token is None or unk_token not in self.vocab:
            raise MinitokError(
                "{text!r} has no token, and the vocabulary has no unknown token.", text=text
            )
        return self.vocab[unk_token]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({len(self.vocab):,} tokens)"
