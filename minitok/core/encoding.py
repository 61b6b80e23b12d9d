"""What a tokenizer returns when ids alone are not enough."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, cast, get_args

from minitok.core.parts import Parts
from minitok.errors import MinitokError
from minitok.stages.aligned import Span
from minitok.stages.lengths import Padding, Side, Strategy, Truncation
from minitok.stages.post_processors import Control, Layout, PostProcessor

_NO_LIMIT = 1e20  # `transformers` writes a larger model_max_length where there is none


class Token(NamedTuple):
    id: int
    text: str  # as the vocabulary writes it
    offsets: Span


Tokens = tuple[list[int], list[str], list[Span]]  # many `Token`s, as a column for each field


def in_columns(tokens: Sequence[Token]) -> Tokens:
    return [t.id for t in tokens], [t.text for t in tokens], [t.offsets for t in tokens]


@dataclass
class Encoding:
    """A model's input. Each list has one entry for each token."""

    ids: list[int] = field(default_factory=list)
    tokens: list[str] = field(default_factory=list)
    offsets: list[Span] = field(default_factory=list)  # characters of the original text
    type_ids: list[int] = field(default_factory=list)
    special_tokens_mask: list[int] = field(default_factory=list)  # 1: added, not from the text
    attention_mask: list[int] = field(default_factory=list)  # 0: padding
    position_ids: list[int] = field(default_factory=list)  # padding is not counted, and gets 0
    sequence_ranges: dict[int, Span] = field(default_factory=dict)  # the tokens of text 0 and 1

    def __len__(self) -> int:
        return len(self.ids)

    @classmethod
    def laid_out(
        cls, layout: Layout, texts: Sequence[Tokens], processor: PostProcessor
    ) -> "Encoding":
        encoding = cls([], [], [], [], [], [], [], {})
        for part in layout:
            if isinstance(part, Control):
                ids, names, offsets = [part.id], [part.token], [(0, 0)]
            else:
                ids, names, offsets = texts[part.sequence]
                start = len(encoding.ids)
                encoding.sequence_ranges[part.sequence] = start, start + len(ids)
            encoding.ids += ids
            encoding.tokens += names
            encoding.offsets += processor.adjust_offsets(names, offsets)
            encoding.type_ids += [part.type_id] * len(ids)
            encoding.special_tokens_mask += [int(isinstance(part, Control))] * len(ids)
        encoding.attention_mask = [1] * len(encoding.ids)
        encoding.position_ids = list(range(len(encoding.ids)))
        return encoding

    def pad(self, length: int, padding: Padding) -> None:
        missing = max(length - len(self), 0)
        at = 0 if padding.direction == "left" else len(self)
        fillers = {
            "ids": padding.pad_id,
            "tokens": padding.pad_token,
            "offsets": (0, 0),
            "type_ids": padding.pad_type_id,
            "special_tokens_mask": 1,
            "attention_mask": 0,
            "position_ids": 0,
        }
        for name, filler in fillers.items():
            getattr(self, name)[at:at] = [filler] * missing
        if padding.direction == "left":
            ranges = self.sequence_ranges.items()
            self.sequence_ranges = {i: (s + missing, e + missing) for i, (s, e) in ranges}


def _model_max_length(parts: Parts) -> int | None:
    length = parts.config.get("model_max_length", parts.config.get("max_len"))
    return int(length) if length and length < _NO_LIMIT else None


def resolve_truncation(
    wanted: bool | str | Truncation | None, max_length: int | None, parts: Parts
) -> Truncation | None:
    """A `max_length` truncates unless `wanted` is False."""
    if wanted is None and max_length is None:
        return parts.truncation
    if isinstance(wanted, Truncation):
        return wanted if max_length is None else replace(wanted, max_length=max_length)
    if wanted in (False, "do_not_truncate"):
        return None
    if wanted not in (True, None, *get_args(Strategy)):
        raise MinitokError(
            "truncation is {wanted!r}. Pass True, False, a Truncation or one of {choices}.",
            wanted=wanted,
            choices=get_args(Strategy),
        )
    if wanted and max_length is None:
        max_length = _model_max_length(parts)
    truncation = parts.truncation
    if max_length is not None:
        usual = Truncation(max_length, direction=parts.config.get("truncation_side", "right"))
        truncation = replace(truncation or usual, max_length=max_length)
    if wanted and not truncation:
        raise MinitokError("truncation={wanted!r} needs a max_length.", wanted=wanted)
    if truncation and isinstance(wanted, str):
        return replace(truncation, strategy=cast(Strategy, wanted))
    return truncation


def resolve_padding(
    wanted: bool | str | Padding | None,
    max_length: int | None,
    parts: Parts,
    side: Side | None = None,
    multiple: int | None = None,
) -> Padding | None:
    if side is not None and side not in get_args(Side):
        raise MinitokError(
            "padding_side is {side!r}, not one of {choices}.", side=side, choices=get_args(Side)
        )
    if wanted in (False, "do_not_pad"):
        padding = None
    elif wanted is None or isinstance(wanted, Padding):
        padding = wanted or parts.padding
        if padding and padding.length is not None and max_length is not None:
            padding = replace(padding, length=max_length)
    else:
        length = _model_max_length(parts) if max_length is None else max_length
        if wanted not in (True, "longest") and (wanted != "max_length" or length is None):
            raise MinitokError(
                'padding must be True, "longest", or "max_length" with a max_length.'
            )
        padding = replace(_own_padding(parts), length=length if wanted == "max_length" else None)
    if padding is None:
        if side or multiple:
            raise MinitokError("padding_side and pad_to_multiple_of need padding=True.")
        return None
    multiple = multiple or padding.pad_to_multiple_of
    return replace(padding, direction=side or padding.direction, pad_to_multiple_of=multiple)


def _own_padding(parts: Parts) -> Padding:
    if parts.padding:
        return parts.padding
    named = parts.named_tokens.get("pad_token")
    for token in (named, "[PAD]", "<pad>", "<|pad|>"):
        if token is not None and token in (parts.vocab if token == named else parts.special_tokens):
            side = parts.config.get("padding_side", "right")
            return Padding(token, parts.vocab[token], direction=side)
    raise MinitokError('There is no padding token. Add one: with_tokens(["<pad>"], special=True).')


@dataclass(frozen=True)
class Trace:
    """One text after each of the four stages. All offsets point into `text`."""

    text: str
    normalized: str
    words: list[tuple[str, Span]]
    tokens: list[Token]
    encoding: Encoding

    def __str__(self) -> str:
        return "\n".join(
            [
                f"text            {self.text!r}",
                f"normalizer      {self.normalized!r}",
                f"pre-tokenizer   {[word for word, _ in self.words]}",
                f"model           {[token.text for token in self.tokens]}",
                f"post-processor  {self.encoding.tokens}",
                f"ids             {self.encoding.ids}",
            ]
        )
