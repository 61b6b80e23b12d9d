"""Everything that decides what a training run learns. Each setting is declared here alone."""

# ruff: noqa: RUF009 (`_plain` makes a field)

from collections import Counter
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, get_args

import regex

from minitok.bpe import BYTE_TOKENS
from minitok.chat.builtin import CHAT_FORMATS, ChatFormat
from minitok.core.parts import distinct_tokens
from minitok.core.presets import BERT_TOKENS, splitter_for
from minitok.errors import MinitokError
from minitok.stages.normalizers import Normalizer
from minitok.stages.pre_tokenizers import BertPreTokenizer, ByteLevel, PreTokenizer, steps_of
from minitok.support.limits import MAX_VOCAB_SIZE, require_at_most
from minitok.training.rules import Score, Segment, score_function, segment_function, segmented

ModelName = Literal["bpe", "char-bpe", "wordpiece", "unigram"]
WORDPIECE_SCORES = ("gain", "ratio")

AUTO = "auto"  # as a pattern: "polish", unless the model or a pre_tokenizer does the splitting
UNIGRAM_UNKNOWN = "<unk>"
_DEFAULT_TRANSITION_PERCENT = 80
_DIGITS_APART = regex.compile(r"\p{N}|\P{N}+").findall  # so that no merge ever joins one


def _plain(kind: type, default: object, meaning: str) -> Any:
    return field(default=default, metadata={"kind": kind, "help": meaning})


@dataclass(frozen=True, kw_only=True)
class Settings:
    vocab_size: int = _plain(int, 32_000, "All tokens: bytes, merges and special ones.")
    pattern: str | None = _plain(str, AUTO, "polish (usual), gpt2, cl100k, o200k, none or a regex.")
    special_tokens: tuple[str, ...] = _plain(list, (), "A special token. Repeatable.")
    model: ModelName = _plain(str, "bpe", "bpe, char-bpe, wordpiece or unigram.")
    normalizer: Normalizer | None = None
    pre_tokenizer: PreTokenizer | None = None  # in place of `pattern`
    min_count: int = _plain(int, 1, "Merge no pair that is rarer than this.")
    max_token_length: int | None = _plain(int, None, "In bytes; for other models, in characters.")
    drop_unused: bool = _plain(bool, False, "Drop tokens that were only steps to whole words.")
    superword: bool = _plain(bool, False, "Let the last merges cross spaces.")
    transition: int | None = _plain(int, None, "The size at which they begin to; by default 80%.")
    max_words: int = _plain(int, 4, "The most words in one superword token.")
    shortest_path: bool = _plain(bool, False, "Spell words in the fewest tokens, not by merges.")
    prune_from: int | None = _plain(int, None, "Learn so many tokens, and keep the most useful.")
    score: str | Score | None = _plain(
        str, None, "Merge by this, such as 'count * len(right)'. For WordPiece: gain or ratio."
    )
    segment: str | Segment | None = _plain(
        str, None, "A regex. In training only, each match in a word is a piece of its own."
    )

    single_digits: bool = _plain(bool, False, "Keep every digit a token of its own.")
    bos_token: str | None = _plain(str, None, "The special token that starts a text.")
    eos_token: str | None = _plain(str, None, "The special token that ends a text.")
    pad_token: str | None = _plain(str, None, "The special token that pads a batch.")
    reserved: int = _plain(int, 0, "So many spare special tokens, for later use.")
    chat_template: str | None = _plain(str, None, "chatml or llama-3.1, with its control tokens.")

    def __post_init__(self) -> None:
        object.__setattr__(self, "special_tokens", distinct_tokens(self.special_tokens))
        if self.model not in get_args(ModelName):
            raise MinitokError(
                "There is no model {model!r}. Choose from {choices}.",
                model=self.model,
                choices=", ".join(get_args(ModelName)),
            )
        for name in ("min_count", "max_token_length", "max_words"):
            if getattr(self, name) is not None and getattr(self, name) < 1:
                raise MinitokError(
                    "{name} is {value}, and must be at least 1.",
                    name=name,
                    value=getattr(self, name),
                )
        require_at_most(self.vocab_size, MAX_VOCAB_SIZE, "The vocabulary size")
        if not 0 <= self.reserved <= max(self.vocab_size, 0):
            raise MinitokError("reserved must be from 0 to the vocabulary size.")
        if self.chat_template is not None and self.chat_format is None:
            raise MinitokError(
                "There is no chat template {template!r}. Choose from {choices}. `minitok convert "
                "--chat-template` adds one of your own.",
                template=self.chat_template,
                choices=", ".join(CHAT_FORMATS),
            )
        smallest = len(self.reserved_tokens) + BYTE_TOKENS * (self.model != "wordpiece")
        if self.vocab_size < smallest:
            raise MinitokError(
                "The vocabulary size is {size}, and must be at least {smallest}: it counts the "
                "256 bytes and the special tokens too.",
                size=self.vocab_size,
                smallest=smallest,
            )
        self._require_compatible()
        self._require_sound_rules()
        self.word_splitter  # noqa: B018 (a broken pattern is refused before the corpus is read)

    def _require_compatible(self) -> None:
        if (self.superword or self.drop_unused) and self.model != "bpe":
            raise MinitokError("superword and drop_unused work only with the model bpe.")
        if self.superword and self.drop_unused:
            raise MinitokError("drop_unused finds nothing to drop in phrases: leave it out.")
        if self.shortest_path and self.model == "wordpiece":
            raise MinitokError("shortest_path does not work with the model wordpiece.")
        if self.prune_from is not None:
            if not self.shortest_path or self.model != "bpe" or self.drop_unused:
                raise MinitokError(
                    "prune_from needs shortest_path and the model bpe, without drop_unused."
                )
            if not self.vocab_size <= self.prune_from <= MAX_VOCAB_SIZE:
                raise MinitokError(
                    "prune_from must be from {vocab_size:,} to {max_vocab_size:,}.",
                    vocab_size=self.vocab_size,
                    max_vocab_size=MAX_VOCAB_SIZE,
                )
        if self.max_words != Settings.max_words and not self.superword:
            raise MinitokError("max_words has no effect without superword.")
        if self.transition is not None and not self.superword:
            raise MinitokError("A transition point needs superword training.")
        if self.superword and not BYTE_TOKENS <= self.transition_size <= self.vocab_size:
            raise MinitokError(
                "The transition must be from 256 to {vocab_size}.", vocab_size=self.vocab_size
            )
        if self.pattern != AUTO and (self.pre_tokenizer or self.model == "wordpiece"):
            raise MinitokError("A pattern cannot go with a pre_tokenizer, or with WordPiece's own.")
        if any(isinstance(step, ByteLevel) for step in steps_of(self.pre_tokenizer)):
            raise MinitokError('Leave ByteLevel out: the model bpe adds it. Try pattern="gpt2".')

    def _require_sound_rules(self) -> None:
        if self.model == "wordpiece":
            if (
                self.segment is not None
                or self.single_digits
                or self.score not in (None, *WORDPIECE_SCORES)
            ):
                raise MinitokError(
                    "WordPiece takes no segment or single_digits, and its score is gain or ratio."
                )
        elif self.score is not None:
            if self.model != "bpe" or self.score in WORDPIECE_SCORES:
                raise MinitokError(
                    "A score of your own needs the model bpe, and gain or ratio needs wordpiece."
                )
            score_function(self.score)
        self.segmented(Counter())

    def segmented(self, words: Counter[str]) -> Counter[str]:
        words = segmented(words, _DIGITS_APART) if self.single_digits else words
        return words if self.segment is None else segmented(words, segment_function(self.segment))

    @property
    def reserved_tokens(self) -> tuple[str, ...]:
        own = {"wordpiece": BERT_TOKENS, "unigram": (UNIGRAM_UNKNOWN,)}.get(self.model, ())
        controls = self.chat_format.control_tokens if self.chat_format else ()
        spare = (f"<|reserved_{number}|>" for number in range(self.reserved))
        return distinct_tokens(
            [*own, *self.special_tokens, *self.named_tokens.values(), *controls, *spare]
        )

    @property
    def chat_format(self) -> ChatFormat | None:
        return CHAT_FORMATS.get((self.chat_template or "").lower())

    @property
    def named_tokens(self) -> dict[str, str]:
        given = {role: getattr(self, role) for role in ("bos_token", "eos_token", "pad_token")}
        usual = self.chat_format.named_tokens if self.chat_format else {}
        return usual | {role: token for role, token in given.items() if token is not None}

    @property
    def learned_size(self) -> int:
        """The vocabulary size without the special tokens."""
        return self.vocab_size - len(self.reserved_tokens)

    @property
    def before_pruning(self) -> "Settings":
        transition = self.transition_size if self.superword else None
        return replace(self, vocab_size=self.prune_from or self.vocab_size, transition=transition)

    @property
    def transition_size(self) -> int:
        default = max(self.vocab_size * _DEFAULT_TRANSITION_PERCENT // 100, BYTE_TOKENS)
        return default if self.transition is None else self.transition

    @property
    def word_splitter(self) -> PreTokenizer | None:
        if self.pre_tokenizer:
            return self.pre_tokenizer
        if self.model == "wordpiece":
            return BertPreTokenizer()
        return splitter_for("polish" if self.pattern == AUTO else self.pattern)


# The command line has a flag, and a recipe a key, for each of these.
PLAIN_SETTINGS = {setting.name: setting for setting in fields(Settings) if setting.metadata}
