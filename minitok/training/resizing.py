"""Making a trained BPE tokenizer smaller or larger."""

from dataclasses import replace
from itertools import islice

from minitok.core.parts import Parts
from minitok.errors import MinitokError, warn
from minitok.fast.key_table import Rows
from minitok.fast.spellers import BPESpeller
from minitok.fast.word_encoders import ByteLevelEncoder, word_encoder
from minitok.models.bpe import BPE
from minitok.stages.byte_alphabet import ALPHABET
from minitok.stages.patterns import PHRASE_PATTERN
from minitok.stages.pre_tokenizers import before_bytes, pattern_of
from minitok.training.bpe import Growth, words_in
from minitok.training.counting import WordCounter
from minitok.training.mixing import Texts
from minitok.training.pair_index import Words
from minitok.training.settings import Settings
from minitok.training.trainer import require_words, warn_if_short


def bpe_of(parts: Parts) -> BPE:
    if not isinstance(parts.model, BPE):
        raise MinitokError(
            "This needs a BPE model, and {name} is not one.", name=type(parts.model).__name__
        )
    return parts.model


def truncated(parts: Parts, vocab_size: int) -> Parts:
    """Merges are learned one after another, so each smaller vocabulary is a start of this one."""
    model = bpe_of(parts)
    made = list(model.merges.values())
    first = min(made, default=len(model.vocab))
    trailing = sorted((t for t in parts.added_tokens if t.id >= first), key=lambda token: token.id)
    if made != sorted(made) or (parts.post_processor and trailing):
        raise MinitokError("Only a tokenizer whose ids follow its merges can be cut down.")
    if not first + len(trailing) <= vocab_size <= parts.vocab_size:
        raise MinitokError(
            "The size must be from {first} to {vocab_size}.",
            first=first + len(trailing),
            vocab_size=parts.vocab_size,
        )

    if vocab_size == parts.vocab_size:
        return parts

    end, moved = vocab_size - len(trailing), {token.id for token in trailing}
    vocab = {token: i for token, i in model.vocab.items() if i < end and i not in moved}
    merges = {pair: i for pair, i in model.merges.items() if max(*pair, i) < end}
    added = [token for token in parts.added_tokens if token.id < first]
    last = [replace(token, id=new_id) for new_id, token in enumerate(trailing, end)]
    if last != trailing:
        moves = (
            f"{old.content} {old.id} → {new.id}" for old, new in zip(trailing, last, strict=True)
        )
        warn(
            "The added tokens have new ids, to fit the size: {moves}.",
            moves=", ".join(islice(moves, 10)),
        )
    return replace(
        parts,
        model=replace(model, vocab=vocab, merges=merges),
        added_tokens=added + last,
        merge_counts=parts.merge_counts[: len(merges)],
    )


def extended(
    parts: Parts,
    texts: Texts,
    settings: Settings,
    max_words: int | None,
    workers: int,
    progress: bool,
) -> Parts:
    """Go on training from where the old merges leave the words. New merges come last."""
    model, splitter = bpe_of(parts), before_bytes(parts.pre_tokenizer)
    missing = [character for character in ALPHABET if character not in parts.vocab]
    new_bytes = {character: i for i, character in enumerate(missing, parts.vocab_size)}
    model = replace(model, vocab=model.vocab | new_bytes)
    if not isinstance(word_encoder(parts.pre_tokenizer, model), ByteLevelEncoder):
        raise MinitokError("Only plain byte-level BPE can be extended.")
    parts = replace(parts, model=model)
    if settings.vocab_size <= parts.vocab_size:
        raise MinitokError(
            "The vocabulary size counts the old tokens and all 256 bytes too, so it must exceed "
            "{vocab_size}.",
            vocab_size=parts.vocab_size,
        )
    if max_words is not None and max_words < 1:
        raise MinitokError("max_words is {max_words}, and must be at least 1.", max_words=max_words)
    if max_words is None and pattern_of(splitter) == PHRASE_PATTERN:
        max_words = max(map(words_in, model.vocab))  # the file does not record the setting
    added = tuple(token.content for token in parts.added_tokens)
    counter = WordCounter(splitter, parts.normalizer, added)
    words = counter.count(texts, workers=workers, progress=progress).words
    require_words(words)

    growth = Growth(parts.vocab, settings, progress)
    rows = Words.of(BPESpeller(model).spell(Rows.of_words(words)), words.values())
    growth.grow(growth.learner(rows, max_words), settings.vocab_size)
    learned = {token: i for token, i in growth.vocab.items() if i >= parts.vocab_size}
    larger = replace(model, vocab=model.vocab | learned, merges={**model.merges, **growth.merges})
    parts = replace(parts, model=larger, merge_counts=())
    warn_if_short(parts, settings)
    return parts
