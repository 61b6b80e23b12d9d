"""Where a text can be cut without changing its ids, and where ids can, without changing their text.

Nothing here is found by trial. We take the few characters on each side of a place, the *seam*, and
follow them through the stages. Each stage must be unable to act across the seam, whatever stands
further away. The place is safe once a pre-tokenizer is sure to end a word there, or if the model
has no token that could span it. A stage that we know nothing about makes every place unsafe.
"""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from minitok.core.parts import Parts
from minitok.models import BPE, Model, Unigram
from minitok.stages import decoders, normalizers, pre_tokenizers
from minitok.stages.added_tokens import AddedToken
from minitok.stages.aligned import well_formed
from minitok.stages.byte_alphabet import FALLBACK_TOKENS, to_alphabet
from minitok.stages.patterns import PATTERNS, PHRASE_PATTERN
from minitok.stages.precompiled import Precompiled
from minitok.stages.regex_reach import crosses, is_matched

Seam = tuple[str, str]  # what is known to stand just before a place, and just after it


@dataclass(frozen=True)
class SafeCuts:
    """What is known of a tokenizer. With nothing known, `SafeCuts()`, no place is safe.

    >>> cuts = SafeCuts(pre_tokenizer=pre_tokenizers.Split(PATTERNS["gpt2"]))
    >>> cuts.in_text("Ala ma", " kota"), cuts.in_text("Ala ma ", "kota")
    (True, False)
    """

    normalizer: normalizers.Normalizer | None = None
    pre_tokenizer: pre_tokenizers.PreTokenizer | None = None
    model: Model | None = None
    decoder: decoders.Decoder | None = None
    added_tokens: Sequence[AddedToken] = ()

    @classmethod
    def of(cls, parts: Parts) -> "SafeCuts":
        usual = decoders.ByteLevel() if parts.is_byte_level else decoders.Sequence([])
        decoder = parts.decoder or usual
        return cls(parts.normalizer, parts.pre_tokenizer, parts.model, decoder, parts.added_tokens)

    def in_text(self, before: str, after: str) -> bool:
        """Whether every text that holds `before + after` can be cut between the two."""
        if (self.model and self.model.is_random) or well_formed(before + after) != before + after:
            return False
        steps = normalizers.steps_of(self.normalizer)
        seam = _clear_of([t.content for t in self.added_tokens if not t.normalized], before, after)
        for step in steps:
            seam = seam and _normalized(step, *seam)
        seam = seam and _clear_of(self._normalized_tokens, *seam)
        for splitter in pre_tokenizers.steps_of(self.pre_tokenizer):
            if seam and _ends_a_word(splitter, *seam):
                return True
            seam = seam and _inside_a_word(splitter, *seam)
        return seam is not None and self._no_token_spans(*seam)

    def in_ids(self, last_id: int, text: str) -> bool:
        """Whether ids can be cut after a few that end in `last_id` and decode to `text`."""
        return text[-1:].isalnum() and self._decodes_locally and last_id not in self._byte_ids

    def _no_token_spans(self, before: str, after: str) -> bool:
        if not self.model or not all(c in self.model.visible for c in before[-1] + after[0]):
            return False  # unknown characters may fuse, or be dropped
        pair = before[-1] + after[0]
        return not (pair + after[1:2] in self._joinable or pair + "\0" in self._joinable) and bool(
            self._joinable
        )

    @cached_property
    def _joinable(self) -> str:
        """All the tokens, if the model spells two halves of a word as it would each alone."""
        model = self.model
        if type(model) is BPE:
            marks_edges = model.continuing_subword_prefix or model.end_of_word_suffix
            return "" if marks_edges or model.ignore_merges else "\0".join([*model.vocab, ""])
        # Other scores are rounded as they add up, so the text before can decide a tie.
        if type(model) is Unigram and all(score % 1 == 0 for score in model.scores):
            return "\0".join([*model.vocab, ""])
        return ""

    @cached_property
    def _normalized_tokens(self) -> list[str]:
        spell = self.normalizer.normalize_str if self.normalizer else str
        return [spell(token.content) for token in self.added_tokens if token.normalized]

    @cached_property
    def _byte_ids(self) -> set[int | None]:
        return set(map(self.model.vocab.get, FALLBACK_TOKENS)) if self.model else set()

    @cached_property
    def _decodes_locally(self) -> bool:
        """Once the tokens are fused, only steps that look at single characters may follow."""
        fused = False
        for step in decoders.steps_of(self.decoder):
            match step:
                case decoders.Strip(content) if not any(map(str.isalnum, content)):
                    pass
                case decoders.Replace(pattern, _, False) if len(pattern) == 1:
                    pass
                case decoders.Fuse() | decoders.Metaspace():
                    pass
                case _ if fused or type(step).__module__ != decoders.__name__:
                    return False
            fused |= isinstance(step, decoders.Fuse | decoders.ByteLevel)
        return self.decoder is not None


def _trimmed(before: str, after: str, parts_at: Callable[[str], bool]) -> tuple[int, int] | None:
    """The outermost places at which a stage is sure to part, if it does at the seam."""
    text, seam = before + after, len(before)
    if not parts_at(text[seam - 1 : seam + 1]):
        return None
    start = next((at for at in range(1, seam) if parts_at(text[at - 1 : at + 1])), 0)
    end = next((at for at in range(len(text) - 1, seam, -1) if parts_at(text[at - 1 : at + 1])), 0)
    return (start, end) if start and end else None


def _clear_of(tokens: list[str], before: str, after: str) -> Seam | None:
    """The part of the seam that none of these added tokens can reach."""
    if not tokens:
        return before, after
    text, listed = before + after, "\0".join(tokens)
    span = _trimmed(before, after, lambda pair: pair not in listed)
    if not span or any(token in text for token in tokens):
        return None
    # A token further away may swallow the white space beside it.
    return _known(text[span[0] : len(before)].lstrip(), text[len(before) : span[1]].rstrip())


def _normalized(step: normalizers.Normalizer, before: str, after: str) -> Seam | None:
    if not (span := _trimmed(before, after, lambda pair: _parts_at(step, pair))):
        return None
    text, (start, end) = before + after, span
    ends = (start, len(before), end)
    context, left, whole = (step.normalize_str(text[start - 1 : end]) for end in ends)
    return _known(left[len(context) :], whole[len(left) :])


def _known(before: str, after: str) -> Seam | None:
    return (before, after) if before and after else None


def _parts_at(step: normalizers.Normalizer, pair: str) -> bool:
    """Whether the normalizer never acts across these two characters."""
    match step:
        case normalizers.Lowercase() | normalizers.Prepend():
            return True
        case normalizers.UnicodeForm():
            return _stands_alone(pair[1])
        case normalizers.RegexEditor():
            return not crosses(step.regex, pair[0], pair[1])
        case Precompiled():
            return all(map(_stands_alone, pair)) and not step.may_join(pair)
    return False


def _stands_alone(character: str) -> bool:
    """Unlike an accent, or a letter in some scripts, these never combine with what is before."""
    kind = unicodedata.category(character)
    return kind in ("Lu", "Ll") or kind[0] in "NPZ" or character in "\t\n"


def _ends_a_word(step: pre_tokenizers.PreTokenizer, before: str, after: str) -> bool:
    left, right = before[-1], after[0]
    match step:
        case pre_tokenizers.Metaspace(replacement, _, split_words):
            return split_words and right in (" ", replacement)
        case pre_tokenizers.ByteLevel(_, use_regex):
            return use_regex and not crosses(PATTERNS["gpt2"], left, right)
        case pre_tokenizers.Cutter() if pre_tokenizers.pattern_of(step) == PHRASE_PATTERN:
            return left == "\n" and not right.isspace()
        case pre_tokenizers.BertPreTokenizer():
            return right in " \n"
        case pre_tokenizers.Cutter(rule=rule) if not crosses(rule.regex, left, right):
            matched = is_matched(rule.regex, left), is_matched(rule.regex, right)
            if rule.behavior in ("isolated", "removed"):
                return True in matched
            return None not in matched and len(rule.split(left + right)) == 2
    return False


def _inside_a_word(step: pre_tokenizers.PreTokenizer, before: str, after: str) -> Seam | None:
    """The seam after this step, if the step is sure not to end a word there."""
    left, right = before[-1], after[0]
    match step:
        case pre_tokenizers.Metaspace(replacement, _, split_words):
            after = right if split_words else after
            return left.replace(" ", replacement), after.replace(" ", replacement)
        case pre_tokenizers.ByteLevel(_, use_regex=False):
            return to_alphabet(left.encode()), to_alphabet(after.encode())
        case pre_tokenizers.Cutter() if pre_tokenizers.pattern_of(step) == PHRASE_PATTERN:
            # A phrase goes on over a single space, just as a new one would begin with it.
            is_inside = left.isalpha() and right == " " and after[1:2].isalpha()
            return (left, after[:2]) if is_inside else None
        case pre_tokenizers.Cutter(rule=rule) if not crosses(rule.regex, left, right):
            if is_matched(rule.regex, left) is is_matched(rule.regex, right) is False:
                return left, right
    return None
