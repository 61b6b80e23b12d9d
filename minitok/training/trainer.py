"""Training from end to end: count the words, learn a model from them, put stages round it."""

from collections import Counter
from dataclasses import replace
from typing import Any

from minitok.core.parts import Parts
from minitok.core.presets import bert_parts, byte_level_parts, character_level_parts
from minitok.errors import MinitokError, warn
from minitok.training.bpe import train_byte_bpe, train_character_bpe
from minitok.training.counting import WordCounter
from minitok.training.mixing import Texts
from minitok.training.pruning import pruned
from minitok.training.settings import Settings
from minitok.training.shortest_path import with_shortest_path
from minitok.training.unigram import train_unigram
from minitok.training.wordpiece import train_wordpiece


def train(texts: Texts, settings: Settings, progress: bool, **counting: Any) -> Parts:
    counter = WordCounter.of(settings)
    words, splitter = counter.count(texts, progress=progress, **counting).words, counter.splitter
    require_words(words)
    if settings.prune_from:
        bpe, counts = train_byte_bpe(words, settings.before_pruning, progress)
        parts = byte_level_parts(pruned(bpe, counts, settings.learned_size), splitter)
    elif settings.model == "bpe":
        bpe, counts = train_byte_bpe(words, settings, progress, may_clear=True)
        parts = replace(byte_level_parts(bpe, splitter), merge_counts=counts)
    elif settings.model == "char-bpe":
        bpe, counts = train_character_bpe(settings.segmented(words), settings, progress)
        parts = replace(character_level_parts(bpe, splitter), merge_counts=counts)
    elif settings.model == "unigram":
        parts = character_level_parts(
            train_unigram(settings.segmented(words), settings, progress), splitter
        )
    else:
        parts = bert_parts(train_wordpiece(words, settings, progress), None)
        parts = replace(parts, pre_tokenizer=splitter)
    for token in settings.reserved_tokens:
        if settings.model == "bpe" and token in parts.vocab:
            raise MinitokError(
                "{token!r} cannot be a special token: it is how an ordinary token is written. "
                "Choose another, such as <|{token}|>.",
                token=token,
            )
    parts = replace(parts, normalizer=counter.normalizer)
    parts = parts.with_tokens(settings.reserved_tokens, special=True)
    template = settings.chat_format.template if settings.chat_format else None
    named = {**parts.named_tokens, **settings.named_tokens}
    parts = replace(parts, chat_template=template, named_tokens=named)
    warn_if_short(parts, settings)
    return with_shortest_path(parts) if settings.shortest_path else parts


def require_words(words: Counter[str]) -> None:
    if not words:
        raise MinitokError("There is no text to train on.")
    if words.total() >= 2**53:
        raise MinitokError("The weighted word counts are too large. Use smaller weights.")


def warn_if_short(parts: Parts, settings: Settings) -> None:
    if parts.vocab_size < settings.vocab_size:
        warn(
            "Stopped at {size} of {wanted} tokens: nothing is left that may be merged. Give more "
            "text, or ask for fewer tokens.",
            size=parts.vocab_size,
            wanted=settings.vocab_size,
        )
