"""All that is measured of one tokenizer, as plain data that can leave the worker and be cached."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NoReturn

from minitok.corpus import Corpus
from minitok.errors import MinitokError, UnavailableError
from minitok.measure.diagnostics import morpheme_agreement, morpheme_boundaries
from minitok.measure.language_model import Bits, bits_of
from minitok.measure.passages import LongText
from minitok.measure.subjects import Counts, Subject, hash_of


@dataclass
class Scores(Subject):
    """It stands in for the tokenizer, on the texts that were counted."""

    vocab_size: int
    by_hash: dict[str, Counts]
    bits: list[Bits]  # of each held-out text
    private_bits: list[Bits]
    morphemes: float | None  # the share of their boundaries that it cuts at, less that of chance

    def counts(self, text: str | LongText) -> Counts:
        return self.by_hash[hash_of(text)]

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise MinitokError("A submitted tokenizer runs only in the worker.")

    encode = decode = token_bytes = _refuse


def scores_of(subject: Subject, corpus: Corpus, private: Mapping[str, str]) -> Scores:
    public = [*corpus.heldout.values()]
    texts = public if subject.is_recorded else [*public, *private.values()]
    english = [] if corpus.is_development else [corpus.english]  # it is held out too
    counts = {hash_of(text): subject.counts(text) for text in texts + english}
    bits = [] if subject.is_recorded else bits_of(subject, corpus.train, texts)
    scores = Scores(subject.vocab_size, counts, bits[: len(public)], bits[len(public) :], None)
    scores.is_recorded = subject.is_recorded
    if bits and corpus.is_polish and not corpus.is_provisional:
        with suppress(UnavailableError):
            hits, by_chance = morpheme_agreement(subject, morpheme_boundaries())
            scores.morphemes = hits - by_chance
    return scores
