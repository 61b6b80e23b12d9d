"""The checks that a tokenizer's ids make sense. Files come from anywhere, so each is checked."""

from collections.abc import Mapping, Sequence

from minitok.errors import MinitokError
from minitok.stages.added_tokens import AddedToken
from minitok.stages.post_processors import Control, PostProcessor
from minitok.support.limits import MAX_VOCAB_SIZE, require_at_most


def require_consistent_ids(
    vocab: Mapping[str, int], added: Sequence[AddedToken], post_processor: PostProcessor | None
) -> None:
    ids, tokens = dict(vocab), dict(zip(vocab.values(), vocab, strict=True))
    suspects = list(vocab.items()) if len(tokens) < len(vocab) else []
    for token, token_id in suspects + [(token.content, token.id) for token in added]:
        if ids.setdefault(token, token_id) != token_id:
            raise _clash(f"{token!r} = {ids[token]}, {token!r} = {token_id}")
        if tokens.setdefault(token_id, token) != token:
            raise _clash(f"{tokens[token_id]!r} = {token_id}, {token!r} = {token_id}")
    require_at_most(max(tokens, default=-1) + 1, MAX_VOCAB_SIZE, "The vocabulary size")
    if min(tokens, default=0) < 0:
        raise MinitokError("An id cannot be negative, and one is {tokens}.", tokens=min(tokens))
    for is_pair in (False, True):
        for part in post_processor.layout(is_pair) if post_processor else ():
            if isinstance(part, Control) and part.id not in tokens:
                raise MinitokError("The post-processor adds the unknown id {id}.", id=part.id)


def _clash(example: str) -> MinitokError:
    return MinitokError("Tokens and ids must pair off, but {example}.", example=example)
