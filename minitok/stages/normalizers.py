"""Stage 1: rewrite the text, so that spellings which should count as one become one.

`normalize_str` is the quick way. `normalize` gives the same text, and also tracks where each
character came from, so that offsets can point into the original.

>>> Sequence([NFD(), StripAccents(), Lowercase()]).normalize_str("Héllò hôw are ü?")
'hello how are u?'
"""

import unicodedata
from abc import ABC, abstractmethod
from collections import abc
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal

import regex

from minitok.stages import bert_characters
from minitok.stages.aligned import Aligned, Span
from minitok.stages.patterns import compile_pattern, find_spans


class Normalizer(ABC):
    @abstractmethod
    def normalize_str(self, text: str) -> str: ...

    @abstractmethod
    def normalize(self, text: Aligned) -> Aligned: ...


class _Chain(Normalizer):
    @property
    @abstractmethod
    def steps(self) -> abc.Sequence[Normalizer]: ...

    def normalize_str(self, text: str) -> str:
        for step in self.steps:
            text = step.normalize_str(text)
        return text

    def normalize(self, text: Aligned) -> Aligned:
        for step in self.steps:
            text = step.normalize(text)
        return text


@dataclass(frozen=True)
class Sequence(_Chain):
    normalizers: abc.Sequence[Normalizer]

    @property
    def steps(self) -> abc.Sequence[Normalizer]:
        return self.normalizers


@dataclass(frozen=True)
class UnicodeForm(Normalizer):
    form: ClassVar[Literal["NFC", "NFD", "NFKC", "NFKD"]]

    def normalize_str(self, text: str) -> str:
        return unicodedata.normalize(self.form, text)

    def normalize(self, text: Aligned) -> Aligned:
        if unicodedata.is_normalized(self.form, text.text):
            return text
        decomposed = _decompose(text, "NFKD" if "K" in self.form else "NFD")
        return _compose(decomposed) if self.form.endswith("C") else decomposed


class NFC(UnicodeForm):
    """Compose: `z` and a dot above become `ż`."""

    form = "NFC"


class NFD(UnicodeForm):
    """Decompose: `ż` becomes `z` and a dot above."""

    form = "NFD"


class NFKC(UnicodeForm):
    """Compose, and flatten look-alikes: full-width `Ａ` becomes `A`, and `ﬁ` becomes `fi`."""

    form = "NFKC"


class NFKD(UnicodeForm):
    """Decompose, and flatten look-alikes."""

    form = "NFKD"


def _decompose(text: Aligned, form: Literal["NFD", "NFKD"]) -> Aligned:
    # Each character, and whether it is the first that its source turned into.
    parts = [
        (character, index == 0)
        for source in text.text
        for index, character in enumerate(unicodedata.normalize(form, source))
    ]
    # Unicode sorts each run of marks. Origins are dealt out afterwards, so they stay in order.
    run, keys = 0, []
    for character, _ in parts:
        mark_class = unicodedata.combining(character)
        run += mark_class == 0
        keys.append((run, mark_class))
    parts = [parts[index] for index in sorted(range(len(parts)), key=keys.__getitem__)]
    source, origins = -1, []
    for _, is_first in parts:
        source += is_first
        origins.append(text.origins[max(source, 0)])
    return Aligned("".join(character for character, _ in parts), origins)


def _compose(text: Aligned) -> Aligned:
    characters: list[str] = []
    origins: list[Span] = []
    base = None  # where the last character that is not a mark stands
    for character, origin in zip(text.text, text.origins, strict=True):
        mark_class = unicodedata.combining(character)
        if base is not None and (
            base == len(characters) - 1 or unicodedata.combining(characters[-1]) < mark_class
        ):
            composed = unicodedata.normalize("NFC", characters[base] + character)
            if len(composed) == 1:
                characters[base] = composed
                origins[base:] = [(start, origin[1]) for start, _ in origins[base:]]
                continue
        if mark_class == 0:
            base = len(characters)
        characters.append(character)
        origins.append(origin)
    return Aligned("".join(characters), origins)


@dataclass(frozen=True)
class Lowercase(Normalizer):
    """Lowercase each character by itself, so a final `Σ` becomes `σ` like any other."""

    def normalize_str(self, text: str) -> str:
        return text.replace("Σ", "σ").lower()

    def normalize(self, text: Aligned) -> Aligned:
        return text.map_characters(str.lower)


@dataclass(frozen=True)
class Prepend(Normalizer):
    prepend: str

    def normalize_str(self, text: str) -> str:
        return text and self.prepend + text

    def normalize(self, text: Aligned) -> Aligned:
        return text.prepend(self.prepend)


class Editor(Normalizer):
    """A normalizer that is a list of replacements."""

    @abstractmethod
    def edits(self, text: str) -> list[tuple[Span, str]]: ...

    def normalize_str(self, text: str) -> str:
        parts, done = [], 0
        for (start, end), new in self.edits(text) if text else ():
            parts += [text[done:start], new]
            done = end
        return "".join(parts) + text[done:]

    def normalize(self, text: Aligned) -> Aligned:
        return text.replace(self.edits(text.text)) if text.text else text


class RegexEditor(Editor):
    """A normalizer that rewrites each match of one regex. By default it drops them."""

    @property
    @abstractmethod
    def regex(self) -> str: ...

    def replacement(self, match: str) -> str:
        return ""

    def edits(self, text: str) -> list[tuple[Span, str]]:
        return [((s, e), self.replacement(text[s:e])) for s, e in find_spans(self.regex, text)]


@dataclass(frozen=True)
class Replace(RegexEditor):
    """Replace `pattern`, which is plain text unless `is_regex` is set, with `content`."""

    pattern: str
    content: str
    is_regex: bool = False

    def __post_init__(self) -> None:
        compile_pattern(self.regex)

    @property
    def regex(self) -> str:
        return self.pattern if self.is_regex else regex.escape(self.pattern)

    def replacement(self, match: str) -> str:
        return self.content


@dataclass(frozen=True)
class StripAccents(RegexEditor):
    """Drop combining marks. It needs NFD first, and leaves `ł`, whose stroke is no mark."""

    regex = r"\p{M}+"


@dataclass(frozen=True)
class Strip(RegexEditor):
    strip_left: bool = True
    strip_right: bool = True

    @property
    def regex(self) -> str:
        sides = [r"\A\s+"] * self.strip_left + [r"(?<!\s)\s++\z"] * self.strip_right
        return "|".join(sides) or r"[^\s\S]"  # which matches nothing


class _SpaceOutChinese(RegexEditor):
    regex = bert_characters.CHINESE

    def replacement(self, match: str) -> str:
        return f" {match} "


@dataclass(frozen=True)
class BertNormalizer(_Chain):
    """BERT's four steps. Accents go whenever case does, unless `strip_accents` says otherwise."""

    clean_text: bool = True
    handle_chinese_chars: bool = True
    strip_accents: bool | None = None
    lowercase: bool = True

    @cached_property
    def steps(self) -> list[Normalizer]:
        steps: list[Normalizer] = []
        if self.clean_text:
            steps.append(Replace(bert_characters.CONTROL, "", is_regex=True))
            steps.append(Replace(bert_characters.OTHER_SPACE, " ", is_regex=True))
        if self.handle_chinese_chars:
            steps.append(_SpaceOutChinese())
        if self.lowercase if self.strip_accents is None else self.strip_accents:
            steps += [NFD(), Replace(bert_characters.ACCENT, "", is_regex=True)]
        if self.lowercase:
            steps.append(Lowercase())
        return steps


def steps_of(normalizer: Normalizer | None) -> list[Normalizer]:
    """The normalizer as a flat list of steps."""
    if isinstance(normalizer, _Chain):
        return [step for inner in normalizer.steps for step in steps_of(inner)]
    return [normalizer] if normalizer else []
