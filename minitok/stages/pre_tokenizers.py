"""Stage 2: cut the text into words. No token will ever cross a cut.

>>> WhitespaceSplit().pre_tokenize_str("Hello! How are you?")
[('Hello!', (0, 6)), ('How', (7, 10)), ('are', (11, 14)), ('you?', (15, 19))]
"""

from abc import ABC, abstractmethod
from collections import abc
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

import regex

from minitok.errors import MinitokError
from minitok.stages import bert_characters
from minitok.stages.aligned import Aligned, Span, well_formed
from minitok.stages.byte_alphabet import to_alphabet
from minitok.stages.patterns import PATTERNS, compile_pattern, find_spans, find_words

Behavior = Literal["isolated", "removed", "merged_with_previous", "merged_with_next", "contiguous"]
PrependScheme = Literal["always", "first", "never"]


class PreTokenizer(ABC):
    @abstractmethod
    def split(self, text: str, at_start: bool = True) -> list[str]:
        """The words alone. `at_start` is false if anything stood before `text`."""

    @abstractmethod
    def split_aligned(self, text: Aligned, at_start: bool = True) -> list[Aligned]:
        """The same words, each knowing where it came from."""

    def pre_tokenize_str(self, text: str) -> list[tuple[str, Span]]:
        """The words with their offsets."""
        words = self.split_aligned(Aligned.of(well_formed(text)))
        return [(word.text, word.origin()) for word in words]


@dataclass(frozen=True)
class Sequence(PreTokenizer):
    """Each step cuts up the words of the step before."""

    pretokenizers: abc.Sequence[PreTokenizer]

    def split(self, text: str, at_start: bool = True) -> list[str]:
        if self._needs_origins:
            return [word.text for word in self.split_aligned(Aligned.of(text), at_start)]
        words = [text] if text else []
        for step in self.pretokenizers:
            words = [part for word in words for part in step.split(word, at_start)]
        return words

    @cached_property
    def _needs_origins(self) -> bool:
        return any(map(marks_the_start, self.pretokenizers[1:]))

    def split_aligned(self, text: Aligned, at_start: bool = True) -> list[Aligned]:
        words = [text] if text.text else []
        for step in self.pretokenizers:
            words = [
                part
                for word in words
                for part in step.split_aligned(
                    word, at_start and word.origins[0] == text.origins[0]
                )
            ]
        return words


class Cutter(PreTokenizer):
    """A pre-tokenizer that only cuts, and rewrites nothing. Each is a `Split` at heart."""

    @property
    @abstractmethod
    def rule(self) -> "Split": ...

    def spans(self, text: str) -> list[Span]:
        rule = self.rule
        return _cut(text, rule.regex, rule.behavior, rule.invert)

    def split(self, text: str, at_start: bool = True) -> list[str]:
        return [text[start:end] for start, end in self.spans(text)]

    def split_aligned(self, text: Aligned, at_start: bool = True) -> list[Aligned]:
        return [text.slice(start, end) for start, end in self.spans(text.text)]


@dataclass(frozen=True)
class Split(Cutter):
    r"""Cut at the matches of a regex. Unless `behavior` is "removed", no text is lost.

    >>> Split(r"\p{L}+").split("a, b")
    ['a', ', ', 'b']
    >>> Split("-", "merged_with_next").split("biało-czerwony")
    ['biało', '-czerwony']
    """

    pattern: str
    behavior: Behavior = "isolated"
    invert: bool = False  # treat what lies between the matches as the matches
    is_regex: bool = True

    def __post_init__(self) -> None:
        if self.behavior not in get_args(Behavior):
            raise MinitokError(
                "behavior is {behavior!r}, not one of {choices}.",
                behavior=self.behavior,
                choices=get_args(Behavior),
            )
        compile_pattern(self.regex)

    @property
    def regex(self) -> str:
        return self.pattern if self.is_regex else regex.escape(self.pattern)

    def split(self, text: str, at_start: bool = True) -> list[str]:
        words = find_words(self.regex, text) if self.behavior == "isolated" else None
        return super().split(text) if words is None else words

    @property
    def rule(self) -> "Split":
        return self


def _cut(text: str, pattern: str, behavior: Behavior, invert: bool = False) -> list[Span]:
    if behavior == "removed" and invert:  # the matches alone are kept
        return [(start, end) for start, end in find_spans(pattern, text) if start < end]
    stretches, done = [], 0
    for start, end in find_spans(pattern, text):
        stretches += [(done, start, invert), (start, end, not invert)]
        done = end
    stretches.append((done, len(text), invert))

    spans: list[Span] = []
    after_match = False
    for start, end, is_match in stretches:
        if start == end or (is_match and behavior == "removed"):
            continue
        joins_previous = (
            (behavior == "merged_with_previous" and is_match and not after_match)
            or (behavior == "merged_with_next" and after_match and not is_match)
            or (behavior == "contiguous" and is_match == after_match)
        )
        spans.append((spans.pop()[0] if joins_previous and spans else start, end))
        after_match = is_match
    return spans


@dataclass(frozen=True)
class WhitespaceSplit(Cutter):
    """Cut at white space, and drop it."""

    rule = Split(r"\S+", "removed", invert=True)


@dataclass(frozen=True)
class Whitespace(Cutter):
    """Drop white space, and part runs of letters and digits from runs of anything else."""

    rule = Split(r"\w+|[^\w\s]+", "removed", invert=True)


@dataclass(frozen=True)
class Punctuation(Cutter):
    behavior: Behavior = "isolated"

    @cached_property
    def rule(self) -> Split:
        return Split(bert_characters.PUNCTUATION, self.behavior)


@dataclass(frozen=True)
class Digits(Cutter):
    individual_digits: bool = False

    @cached_property
    def rule(self) -> Split:
        return Split(r"\p{N}" if self.individual_digits else r"\p{N}+")


@dataclass(frozen=True)
class BertPreTokenizer(Cutter):
    """Drop white space, and make each punctuation mark a word."""

    rule = Split(bert_characters.WORD, "removed", invert=True)


@dataclass(frozen=True)
class ByteLevel(PreTokenizer):
    """Cut by GPT-2's pattern, if `use_regex` is set, and write each byte as one character.

    >>> ByteLevel().pre_tokenize_str("Idź już")
    [('IdÅº', (0, 3)), ('ĠjuÅ¼', (3, 7))]
    """

    add_prefix_space: bool = False
    use_regex: bool = True

    def split(self, text: str, at_start: bool = True) -> list[str]:
        if not text:
            return []
        if self.add_prefix_space and not text.startswith(" "):
            text = " " + text
        return list(map(_spell, _GPT2.split(text) if self.use_regex else [text]))

    def split_aligned(self, text: Aligned, at_start: bool = True) -> list[Aligned]:
        if not text.text:
            return []
        if self.add_prefix_space and not text.text.startswith(" "):
            text = text.prepend(" ")
        words = _GPT2.split_aligned(text) if self.use_regex else [text]
        return [word.map_characters(_spell) for word in words]


_GPT2 = Split(PATTERNS["gpt2"])


def _spell(text: str) -> str:
    return to_alphabet(text.encode("utf-8"))


@dataclass(frozen=True)
class Metaspace(PreTokenizer):
    """SentencePiece's way: write each space as `▁`, and begin a word at it.

    >>> Metaspace().split("Ala ma")
    ['▁Ala', '▁ma']
    """

    replacement: str = "▁"
    prepend_scheme: PrependScheme = "always"  # "first": only at the very start
    split_words: bool = True

    def __post_init__(self) -> None:
        if len(self.replacement) != 1 or self.prepend_scheme not in get_args(PrependScheme):
            raise MinitokError(
                "Metaspace needs one replacement character and one of {choices}.",
                choices=get_args(PrependScheme),
            )

    def split(self, text: str, at_start: bool = True) -> list[str]:
        text = self._prefix(text, at_start) + text.replace(" ", self.replacement)
        return [text[start:end] for start, end in self._spans(text)]

    def split_aligned(self, text: Aligned, at_start: bool = True) -> list[Aligned]:
        marked = Aligned(text.text.replace(" ", self.replacement), text.origins)
        marked = marked.prepend(self._prefix(text.text, at_start))
        return [marked.slice(start, end) for start, end in self._spans(marked.text)]

    def _prefix(self, text: str, at_start: bool) -> str:
        wanted = self.prepend_scheme == "always" or (self.prepend_scheme == "first" and at_start)
        return self.replacement if wanted and text[:1] not in ("", " ", self.replacement) else ""

    def _spans(self, text: str) -> list[Span]:
        if self.split_words:
            return _cut(text, regex.escape(self.replacement), "merged_with_next")
        return [(0, len(text))] if text else []


def steps_of(pre_tokenizer: PreTokenizer | None) -> list[PreTokenizer]:
    """The pre-tokenizer as a flat list of steps."""
    if isinstance(pre_tokenizer, Sequence):
        return [step for inner in pre_tokenizer.pretokenizers for step in steps_of(inner)]
    return [pre_tokenizer] if pre_tokenizer else []


def marks_the_start(pre_tokenizer: PreTokenizer | None) -> bool:
    """Whether it treats a word differently that stands at the very start of the text."""
    steps = steps_of(pre_tokenizer)
    return any(isinstance(step, Metaspace) and step.prepend_scheme == "first" for step in steps)


def byte_level(splitter: PreTokenizer | None) -> PreTokenizer:
    """Cut with `splitter`, then spell each word in bytes."""
    spelling = ByteLevel(use_regex=False)
    return Sequence([*steps_of(splitter), spelling]) if splitter else spelling


def before_bytes(pre_tokenizer: PreTokenizer | None) -> PreTokenizer | None:
    """Undo `byte_level`: the splitter alone. None if this is not a splitter followed by bytes."""
    steps = steps_of(pre_tokenizer)
    last = steps.pop() if steps else None
    if not isinstance(last, ByteLevel) or last.add_prefix_space:
        return None
    steps += [_GPT2] * last.use_regex
    return steps[0] if len(steps) == 1 else Sequence(steps)


def pattern_of(splitter: PreTokenizer | None) -> str | None:
    """The splitter's regex, if that is all there is to it."""
    if isinstance(splitter, Split) and splitter.behavior == "isolated":
        return splitter.regex
    return None
