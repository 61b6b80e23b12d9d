"""From what a user passes, to the tokens that a picture shows."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from minitok.bpe import Merges
from minitok.errors import UnavailableError
from minitok.measure.subjects import Measurable, Subject, as_subject
from minitok.support.messages import translatable
from minitok.tokenizer import Tokenizer

Showable = Measurable | Merges
Showables = Mapping[str, Showable | None] | Iterable[str]  # None: known to be out of reach
Pieces = list[tuple[int, bytes]]

OUT_OF_REACH = translatable("out of reach on this machine")


def as_tokenizer(source: Tokenizer | Merges | str) -> Tokenizer:
    if isinstance(source, Mapping):
        return Tokenizer.from_merges(source)
    return source if isinstance(source, Tokenizer) else Tokenizer.load(source)


def subject_of(source: Showable) -> Subject:
    return as_subject(as_tokenizer(source) if isinstance(source, Mapping) else source)


def within_reach(tokenizers: Showables) -> dict[str, Subject | None]:
    """Each tokenizer loaded, or None if its file cannot be had."""
    if not isinstance(tokenizers, Mapping):
        names = [tokenizers] if isinstance(tokenizers, str) else tokenizers
        tokenizers = {name: name for name in names}
    found: dict[str, Subject | None] = dict.fromkeys(map(str, tokenizers))
    for name, source in tokenizers.items():
        with suppress(UnavailableError):
            found[str(name)] = None if source is None else subject_of(source)
    return found


def splits(tokenizers: Showables, text: str) -> dict[str, Pieces | None]:
    """Each tokenizer's tokens, or None. A recorded baseline has them for one sentence only."""
    subjects = within_reach(tokenizers)
    found: dict[str, Pieces | None] = dict.fromkeys(subjects)
    for name, subject in subjects.items():
        with suppress(UnavailableError):
            found[name] = subject.pieces(text) if subject else None
    return found
