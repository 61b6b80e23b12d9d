"""Spelling each word in the fewest tokens that a vocabulary allows.

BPE applies its merges in the order in which it learned them, and that order can miss a shorter
spelling. With the merges `b+c`, `a+b` and `c+d`, it spells `abcd` as `a bc d`, although `ab cd`
would do. A Unigram model finds the spelling whose scores have the highest sum. If every token
scores -1, that is the spelling with the fewest tokens, so any library that has Unigram can run it.

Of equally short spellings, the one with the longest last token wins, here and in `tokenizers`.
"""

from dataclasses import replace

from minitok.core.parts import Parts
from minitok.errors import MinitokError
from minitok.models import BPE, Unigram
from minitok.stages.byte_alphabet import FALLBACK_TOKENS
from minitok.support.limits import MAX_PIECE_CHARS, require_at_most


def with_shortest_path(parts: Parts) -> Parts:
    model = parts.model
    has_marks = isinstance(model, BPE) and (
        model.continuing_subword_prefix or model.end_of_word_suffix
    )
    if has_marks or not isinstance(model, BPE | Unigram):
        raise MinitokError(
            "The shortest path needs BPE or Unigram tokens that can stand anywhere in a word. "
            "These carry a mark of their place, such as ## or </w>."
        )
    unknown = model.unk_token if model.unk_token in model.vocab else None
    if unknown is None and model.byte_fallback and FALLBACK_TOKENS[0] in model.vocab:
        unknown = FALLBACK_TOKENS[0]  # never used, but `tokenizers` needs one to fall back at all
    require_short_tokens(model.vocab)
    shortest = equally_likely(model.vocab, unknown, model.byte_fallback)
    return replace(parts, model=shortest, merge_counts=())


def equally_likely(
    vocab: dict[str, int], unk_token: str | None = None, byte_fallback: bool = False
) -> Unigram:
    return Unigram(vocab, [-1.0] * (max(vocab.values(), default=-1) + 1), unk_token, byte_fallback)


def require_short_tokens(vocab: dict[str, int]) -> None:
    """A Unigram with a longer token would be slow, and its file would not load again."""
    longest = max(map(len, vocab), default=0)
    require_at_most(longest, MAX_PIECE_CHARS, "For the shortest path, the longest token's length")
