"""Fertility and its companions, with intervals from a seeded bootstrap over passages."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import regex
from numpy.typing import NDArray

from minitok.corpus import Corpus, load_corpus
from minitok.corpus.own_corpus import ENOUGH_WORDS, ENOUGH_WORDS_EACH
from minitok.errors import MinitokError, warn
from minitok.measure.passages import LongText, passages
from minitok.measure.subjects import Counts, Measurable, Measurables, as_subject, as_subjects
from minitok.stages.aligned import well_formed
from minitok.support.progress import with_progress

Floats = NDArray[np.float64]
TestTexts = Corpus | Mapping[str, str | LongText] | str | None

MEAN = "mean"
RESAMPLES = 2_000
WORD_DEFINITIONS: dict[str, Callable[[str], list[str]]] = {
    "whitespace": str.split,
    "letters": regex.compile(r"[\p{L}\p{M}\p{N}]+").findall,
    "punctuation": regex.compile(r"[\p{L}\p{M}\p{N}]+|\S").findall,
}


class _Text:
    """A text, and the same random draws of its passages for every tokenizer."""

    def __init__(self, name: str, text: str | LongText, words: str, seed: tuple[int, int]) -> None:
        self.name, self._seed = name, seed
        self.text = well_formed(text) if isinstance(text, str) else text
        split = WORD_DEFINITIONS[words]
        rows = ((len(split(p)), len(p), len(p.encode())) for p in passages(self.text))
        sizes = np.fromiter(rows, np.dtype((np.int64, 3)))
        self._passage_words = sizes[:, 0]
        self.words, self.chars, self.bytes = sizes.sum(axis=0).tolist()
        if not self.words:
            raise MinitokError("The text {name!r} has no words to measure.", name=name)

    def resampled_fertility(self, counts: Counts) -> Floats:
        size = len(self._passage_words)
        if size < 2:
            return np.full(RESAMPLES, np.nan)
        # Passages encoded alone differ at their edges. Scaling centres them on the whole text.
        tokens = np.array(counts.by_passage) * counts.tokens / max(sum(counts.by_passage), 1)
        random = np.random.default_rng(self._seed)
        rows = max(100_000 // size, 1)
        ratios = []
        for done in range(0, RESAMPLES, rows):
            draws = random.integers(size, size=(min(rows, RESAMPLES - done), size))
            ratios.append(tokens[draws].sum(1) / np.maximum(self._passage_words[draws].sum(1), 1))
        return np.concatenate(ratios)


def named_texts(texts: TestTexts) -> Mapping[str, str | LongText]:
    texts = load_corpus() if texts is None else texts
    if isinstance(texts, Corpus):
        return texts.heldout
    if isinstance(texts, str):
        return {"text": texts}
    if not isinstance(texts, Mapping) or not texts:
        raise MinitokError("Give a text, a dict from names to texts, or a corpus.")
    return texts


def _prepare(texts: TestTexts, words: str, seed: int) -> list[_Text]:
    if words not in WORD_DEFINITIONS:
        raise MinitokError(
            "A word can be {choices}, and not {words!r}.",
            choices=", ".join(WORD_DEFINITIONS),
            words=words,
        )
    named = named_texts(texts)
    if MEAN in named and len(named) > 1:
        raise MinitokError(
            "The name {mean!r} is kept for the mean of the texts. Choose another.", mean=MEAN
        )
    prepared = [_Text(*item, words, (seed, n)) for n, item in enumerate(named.items())]
    shortest = min(prepared, key=lambda text: text.words)
    if sum(text.words for text in prepared) < ENOUGH_WORDS or shortest.words < ENOUGH_WORDS_EACH:
        warn(
            "{name!r} has {words:,} words: too short to conclude from. Measure on "
            "{enough_words:,} words or more, with at least {enough_words_each} in each text.",
            name=shortest.name,
            words=shortest.words,
            enough_words=ENOUGH_WORDS,
            enough_words_each=ENOUGH_WORDS_EACH,
        )
    return prepared


def _interval(samples: Floats) -> list[float]:
    return [float(bound) for bound in np.percentile(samples, [2.5, 97.5])]


def measure(
    tokenizers: Measurables, texts: TestTexts = None, *, words: str = "whitespace", seed: int = 0
) -> pd.DataFrame:
    """A row for each tokenizer and text and, if there are several texts, for their "mean".

    `texts` is a string, a dict of named strings or a corpus; by default, the held-out set. In a
    mean row the ratios are unweighted means and the counts are sums.
    """
    prepared = _prepare(texts, words, seed)
    table = []
    for name, subject in with_progress([*as_subjects(tokenizers).items()], "Measuring"):
        rows: list[dict[str, Any]] = []
        samples = []
        for text in prepared:
            counts = subject.counts(text.text)
            samples.append(text.resampled_fertility(counts))
            rows.append(_row(text, counts, samples[-1]))
        if len(rows) > 1:
            rows.append(_mean_row(rows, np.mean(samples, axis=0)))
        facts = {
            "vocab_size": subject.vocab_size,
            "word": words,
            "source": "recorded" if subject.is_recorded else "measured",
        }
        table += [{"tokenizer": name} | row | facts for row in rows]
    return pd.DataFrame(table)


def _row(text: _Text, counts: Counts, samples: Floats) -> dict[str, Any]:
    low, high = _interval(samples)
    return {
        "text": text.name,
        "tokens": counts.tokens,
        "words": text.words,
        "chars": text.chars,
        "bytes": text.bytes,
        "fertility": counts.tokens / text.words,
        "fertility_low": low,
        "fertility_high": high,
        "chars_per_token": text.chars / (counts.tokens or np.nan),
        "bytes_per_token": text.bytes / (counts.tokens or np.nan),
        "round_trip": counts.round_trip,
        "unknown_share": counts.unknown / (counts.tokens or 1),
    }


def _mean_row(rows: list[dict[str, Any]], samples: Floats) -> dict[str, Any]:
    row = {key: sum(r[key] for r in rows) for key in ("tokens", "words", "chars", "bytes")}
    for key in ("fertility", "chars_per_token", "bytes_per_token", "unknown_share"):
        row[key] = sum(r[key] for r in rows) / len(rows)
    row["fertility_low"], row["fertility_high"] = _interval(samples)
    return row | {"text": MEAN, "round_trip": all(r["round_trip"] for r in rows)}


def headline(table: pd.DataFrame) -> pd.DataFrame:
    """One row for each tokenizer of a `measure` table: the mean, or the only text."""
    return table.groupby("tokenizer", sort=False).tail(1).reset_index(drop=True)


def difference(
    first: Measurable,
    second: Measurable,
    texts: TestTexts = None,
    *,
    words: str = "whitespace",
    seed: int = 0,
) -> pd.DataFrame:
    """Fertility of `first` minus that of `second`, with both on the same draws of passages.

    A hard passage is hard for both and cancels out, so this can tell apart tokenizers whose own
    intervals overlap. `clear` says that the 95% interval leaves out zero.
    """
    subjects = as_subject(first), as_subject(second)
    gaps: dict[str, tuple[float, Floats]] = {}
    for text in _prepare(texts, words, seed):
        one, other = (subject.counts(text.text) for subject in subjects)
        samples = text.resampled_fertility(one) - text.resampled_fertility(other)
        gaps[text.name] = (one.tokens - other.tokens) / text.words, samples
    if len(gaps) > 1:
        values, all_samples = zip(*gaps.values(), strict=True)
        gaps[MEAN] = float(np.mean(values)), np.mean(all_samples, axis=0)
    rows = [(name, gap, *_interval(samples)) for name, (gap, samples) in gaps.items()]
    table = pd.DataFrame(rows, columns=["text", "difference", "low", "high"])
    return table.assign(clear=(table["low"] > 0) | (table["high"] < 0))
