"""Stage 4: put the control tokens round the text, or round a pair of texts."""

from collections import abc
from dataclasses import dataclass
from typing import NamedTuple

from minitok.errors import MinitokError
from minitok.stages.aligned import Span
from minitok.stages.byte_alphabet import to_alphabet


class Text(NamedTuple):
    """The place of the first (0) or second (1) text."""

    sequence: int
    type_id: int


class Control(NamedTuple):
    token: str
    id: int
    type_id: int


Layout = abc.Sequence[Text | Control]


class PostProcessor:
    """The base adds nothing."""

    def layout(self, is_pair: bool) -> Layout:
        return [Text(0, 0), Text(1, 1)] if is_pair else [Text(0, 0)]

    def add_controls(self, ids: list[int]) -> list[int]:
        result: list[int] = []
        for part in self.layout(is_pair=False):
            result += [part.id] if isinstance(part, Control) else ids
        return result

    def adjust_offsets(self, tokens: list[str], offsets: list[Span]) -> list[Span]:
        return offsets


@dataclass(frozen=True)
class TemplateProcessing(PostProcessor):
    single: Layout
    pair: Layout

    @classmethod
    def parse(cls, single: str, pair: str, ids: abc.Mapping[str, int]) -> "TemplateProcessing":
        """Read templates in which `$A` and `$B` are the texts, and `:1` sets a type id.

        >>> TemplateProcessing.parse("<s> $A", "<s> $A $B:1", {"<s>": 1}).single
        [Control(token='<s>', id=1, type_id=0), Text(sequence=0, type_id=0)]
        """

        def part(word: str) -> Text | Control:
            name, _, suffix = word.rpartition(":")
            name, type_id = (name, int(suffix)) if name and suffix.isdecimal() else (word, 0)
            if name in ("$A", "$B"):
                return Text(int(name == "$B"), type_id)
            if name not in ids:
                raise MinitokError(
                    "The template uses {name!r}, and no id is given for it.", name=name
                )
            return Control(name, ids[name], type_id)

        return cls([part(word) for word in single.split()], [part(word) for word in pair.split()])

    def __post_init__(self) -> None:
        if any(isinstance(part, Text) and part.sequence for part in self.single):
            raise MinitokError("The template for a single text cannot use $B.")

    def layout(self, is_pair: bool) -> Layout:
        return self.pair if is_pair else self.single


@dataclass(frozen=True)
class BertProcessing(PostProcessor):
    """`[CLS] A [SEP] B [SEP]`, with type id 1 for B and its `[SEP]`."""

    sep: tuple[str, int]
    cls: tuple[str, int]

    def layout(self, is_pair: bool) -> Layout:
        first: Layout = [Control(*self.cls, 0), Text(0, 0), Control(*self.sep, 0)]
        return [*first, Text(1, 1), Control(*self.sep, 1)] if is_pair else first


@dataclass(frozen=True)
class ByteLevel(PostProcessor):
    """Adds no tokens, but can leave a token's outer spaces out of its offsets."""

    trim_offsets: bool = True
    add_prefix_space: bool = True

    def adjust_offsets(self, tokens: list[str], offsets: list[Span]) -> list[Span]:
        if not self.trim_offsets:
            return offsets
        trimmed = []
        for index, (token, (start, end)) in enumerate(zip(tokens, offsets, strict=True)):
            token = token.replace(_SPACE, " ")
            leading, trailing = len(token) - len(token.lstrip()), len(token) - len(token.rstrip())
            # A space that the pre-tokenizer made up takes no room in the original.
            if self.add_prefix_space and leading == 1 and (index == 0 or start == 0):
                leading = 0
            start = min(start + leading, end)
            trimmed.append((start, max(end - trailing, start) if end >= trailing else end))
        return trimmed


_SPACE = to_alphabet(b" ")


@dataclass(frozen=True)
class RobertaProcessing(PostProcessor):
    """`<s> A </s> </s> B </s>`, all of type 0."""

    sep: tuple[str, int]
    cls: tuple[str, int]
    trim_offsets: bool = True
    add_prefix_space: bool = True

    def layout(self, is_pair: bool) -> Layout:
        sep = Control(*self.sep, 0)
        first: Layout = [Control(*self.cls, 0), Text(0, 0), sep]
        return [*first, sep, Text(1, 0), sep] if is_pair else first

    def adjust_offsets(self, tokens: list[str], offsets: list[Span]) -> list[Span]:
        return ByteLevel(self.trim_offsets, self.add_prefix_space).adjust_offsets(tokens, offsets)


@dataclass(frozen=True)
class Sequence(PostProcessor):
    processors: abc.Sequence[PostProcessor]

    def __post_init__(self) -> None:
        if len(self._adding) > 1:
            raise MinitokError("A Sequence of post-processors may have only one that adds tokens.")

    @property
    def _adding(self) -> list[PostProcessor]:
        return [step for step in self.processors if not isinstance(step, ByteLevel)]

    def layout(self, is_pair: bool) -> Layout:
        return next(iter(self._adding), PostProcessor()).layout(is_pair)

    def adjust_offsets(self, tokens: list[str], offsets: list[Span]) -> list[Span]:
        for step in self.processors:
            offsets = step.adjust_offsets(tokens, offsets)
        return offsets
