"""A model with its stages: what a trainer makes, a file holds and a `Tokenizer` runs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self

from minitok.core.id_checks import require_consistent_ids
from minitok.errors import MinitokError
from minitok.models.base import Model
from minitok.stages import decoders, pre_tokenizers
from minitok.stages.added_tokens import AddedToken
from minitok.stages.aligned import well_formed
from minitok.stages.byte_alphabet import from_alphabet
from minitok.stages.lengths import Padding, Truncation
from minitok.stages.normalizers import Normalizer
from minitok.stages.post_processors import PostProcessor
from minitok.support.arguments import (
    ArgumentError,
    checked_arguments,
    require_fitting,
    require_text,
)


@dataclass(frozen=True, repr=False, eq=False)
class Parts:
    model: Model
    _: KW_ONLY
    normalizer: Normalizer | None = None
    pre_tokenizer: pre_tokenizers.PreTokenizer | None = None
    post_processor: PostProcessor | None = None
    decoder: decoders.Decoder | None = None
    added_tokens: Sequence[AddedToken] = ()
    truncation: Truncation | None = None
    padding: Padding | None = None
    # tokenizer.json has no place for these four. A folder keeps all but the counts.
    chat_template: str | None = None
    named_tokens: Mapping[str, str] = field(default_factory=dict)  # "bos_token": "<s>"
    merge_counts: Sequence[int] = ()  # how often each merge's pair stood in the training text
    # The rest of tokenizer_config.json. Under "chat_template" stand any further templates, by name.
    config: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        require_fitting(Parts, self.as_dict(), "Tokenizer")
        if not all(isinstance(token, AddedToken) for token in self.added_tokens):
            raise ArgumentError("added_tokens holds AddedToken objects. For strings: with_tokens.")
        require_consistent_ids(self.model.vocab, self.added_tokens, self.post_processor)

    @checked_arguments
    def as_dict(self) -> dict[str, Any]:
        return {part.name: getattr(self, part.name) for part in fields(Parts)}

    @cached_property
    def vocab(self) -> dict[str, int]:
        """Every token, written as in `tokenizer.json`, and its id."""
        return self.model.vocab | {token.content: token.id for token in self.added_tokens}

    @cached_property
    def tokens_by_id(self) -> dict[int, str]:
        return dict(zip(self.vocab.values(), self.vocab, strict=True))

    @cached_property
    def vocab_size(self) -> int:
        """The largest id plus one: the rows of an embedding table."""
        return max(self.tokens_by_id, default=-1) + 1

    @property
    def special_tokens(self) -> dict[str, int]:
        return {token.content: token.id for token in self.added_tokens if token.special}

    @cached_property
    def is_byte_level(self) -> bool:
        steps = pre_tokenizers.steps_of(self.pre_tokenizer)
        return any(isinstance(step, pre_tokenizers.ByteLevel) for step in steps)

    @checked_arguments
    def with_tokens(self, contents: Iterable[str], *, special: bool = False) -> Self:
        """A copy with these tokens added. New ones take the next free ids."""
        added = {token.content: token for token in self.added_tokens}
        next_id = self.vocab_size
        for content in distinct_tokens(contents):
            if content in added:
                added[content] = replace(added[content], special=special or added[content].special)
                continue
            # In a byte-level vocabulary the entry "ó" is one byte, not that letter.
            if content in self.vocab and self.is_byte_level and not _spells_itself(content):
                raise MinitokError(
                    "{content!r} cannot be added: tokenizer.json already uses that spelling for "
                    "the bytes {other!r}. Choose another, such as <|{content}|>.",
                    content=content,
                    other=from_alphabet(content),
                )
            added[content] = AddedToken(content, self.vocab.get(content, next_id), special)
            next_id += content not in self.vocab
        return replace(self, added_tokens=tuple(added.values()))


def _spells_itself(token: str) -> bool:
    return from_alphabet(token) == token.encode("utf-8")


def distinct_tokens(contents: Iterable[str]) -> tuple[str, ...]:
    """Tokens in order, without repeats. One string is one token, not its letters."""
    listed = [contents] if isinstance(contents, str) else contents
    return tuple(dict.fromkeys(well_formed(require_text(token, "A token")) for token in listed))
