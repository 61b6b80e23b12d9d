"""Judging tokenizers by the same small GPT, trained on each one's ids.

All models have the same layers. With equal text they read the same passages, by default all of the
corpus, once. With equal compute they stop after so many teraflops (10¹² operations), so a model
whose tokenizer needs fewer tokens reads further.

A frequency table and an n-gram model get the same passages. A GPT that does not beat the table has
learned nothing, and judges nothing.
"""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, cycle
from typing import Any

import numpy as np
import pandas as pd

from minitok.corpus import Corpus, load_corpus
from minitok.errors import MinitokError, warn
from minitok.lm import gpt, quick
from minitok.lm.texts import cut, size_in_bytes, spread
from minitok.measure.language_model import ORDER, Floats, NGramModel
from minitok.measure.subjects import Measurables, Subject, as_subjects
from minitok.show.figures import Plot, literal, new_plot
from minitok.support.messages import format_number, translatable, translate
from minitok.support.progress import progress_bar

PASSAGE_BYTES = 256
PASSAGES_IN_A_BATCH = 8
TEST_PASSAGES = 120  # of each held-out text
_SORTED_TOGETHER = 128
_STUDENTS_T = {2: 4.30, 3: 2.78, 4: 2.45, 5: 2.31, 6: 2.23}  # for 95%, by the number of seeds
_COLUMNS = (
    *(translatable("lowest"), translatable("highest"), translatable("n_gram")),
    *(translatable("megabytes"), translatable("teraflops"), translatable("margin")),
)

Rows = list[list[int]]  # the ids of some passages


@dataclass(frozen=True)
class Trial:
    """What is the same for every tokenizer."""

    passages: list[str]
    tests: list[list[str]]  # of each held-out text
    equal: str
    budget: float
    layers: int
    width: int

    def score(self, bits: list[Floats]) -> float:
        """Bits per byte: the mean over the texts, given the bits of each test passage."""
        return float(
            np.mean([b.sum() / size_in_bytes(t) for b, t in zip(bits, self.tests, strict=True)])
        )

    def spent(self, rows: Rows, index: int) -> dict[str, float]:
        return {
            "text": len(self.passages[index].encode()) / 1e6,
            "compute": quick.flops(len(rows[index]), self.layers, self.width) / 1e12,
        }

    def reading_list(self, rows: Rows, seed: int) -> list[int]:
        """The passages that one model reads, by their numbers."""
        order = [i for i in random.Random(seed).sample(range(len(rows)), len(rows)) if rows[i]]
        if not order:
            raise MinitokError("A tokenizer gives no ids for the training text.")
        if self.budget == math.inf:
            return order
        totals = accumulate(self.spent(rows, index)[self.equal] for index in cycle(order))
        count = next(n for n, total in enumerate(totals, 1) if total >= self.budget)
        if count > len(order):
            warn("The training text is short for this budget, so some was read again.")
        return [order[n % len(order)] for n in range(count)]


def compare(
    tokenizers: Measurables,
    corpus: Corpus | None = None,
    *,
    equal: str | None = None,
    budget: float | None = None,
    seeds: int = 3,
    layers: int = 1,
    width: int = 128,
) -> pd.DataFrame:
    """One row for each tokenizer. `bits_per_byte` is a mean over the held-out texts and the seeds.

    A `budget` is in teraflops, or with equal="text" in megabytes. A seed sets the first weights and
    the order of the passages. `difference` is from the first tokenizer, and is `clear` if it is
    past the `margin` that the seeds and the choice of test passages leave.
    """
    equal = equal or ("text" if budget is None else "compute")
    _require_sound(equal, budget, seeds, layers, width)
    subjects, corpus = as_subjects(tokenizers), corpus or load_corpus()
    passages = cut(corpus.train, PASSAGE_BYTES)
    tests = [spread(cut([text], PASSAGE_BYTES), TEST_PASSAGES) for text in corpus.heldout.values()]
    if not (passages and tests and all(tests)):
        raise MinitokError("A text is empty. A model needs text to train on, and to be tested on.")
    trial = Trial(passages, tests, equal, budget or math.inf, layers, width)

    judged = []
    with progress_bar("Tokenizers", "", len(subjects)) as bar:
        for name, subject in subjects.items():
            judged.append(_judged(name, subject, trial, seeds))
            bar.update()
    rows = [row | _against(judged[0], (row, bits), trial) for row, bits in judged]
    return pd.DataFrame(rows).assign(equal=equal)


def _require_sound(equal: str, budget: float | None, seeds: int, layers: int, width: int) -> None:
    if equal not in ("text", "compute"):
        raise MinitokError(
            "Either text or compute can be held equal, and {equal!r} is neither.", equal=equal
        )
    if equal == "compute" and budget is None:
        raise MinitokError("Equal compute needs a budget, in teraflops. Try 5.")
    if not (budget is None or 0 < budget < math.inf) or seeds < 1 or layers < 1:
        raise MinitokError("The budget, the seeds and the layers must each be more than 0.")
    if width < 1 or width % gpt.HEAD_WIDTH:
        raise MinitokError(
            "The width must be a multiple of {head_width}, unlike {width}.",
            head_width=gpt.HEAD_WIDTH,
            width=width,
        )


Judged = tuple[dict[str, Any], list[Floats]]  # a row, and the mean bits of each test passage


def _judged(name: str, subject: Subject, trial: Trial, seeds: int) -> Judged:
    rows, tests = subject.encode_all(trial.passages), list(map(subject.encode_all, trial.tests))
    if [subject.decode(ids).strip() for ids in chain(*tests)] != [
        t.strip() for t in chain(*trial.tests)
    ]:
        warn("{name} loses some of the text, so its score is too good.", name=name)
    runs = []
    for seed in range(seeds):
        read = trial.reading_list(rows, seed)
        batches = _batches([rows[index] for index in read], seed)
        model = quick.trained(batches, subject.vocab_size, trial.layers, trial.width, seed)
        runs.append([np.array([gpt.bits(model, [ids] if ids else []) for ids in t]) for t in tests])
    scores, once = list(map(trial.score, runs)), [rows[index] for index in dict.fromkeys(read)]
    row = {
        "tokenizer": name,
        "vocab_size": subject.vocab_size,
        "bits_per_byte": np.mean(scores),
        "lowest": min(scores),
        "highest": max(scores),
        "frequency_table": trial.score(n_gram_bits(once, tests, subject.vocab_size, 1)),
        "n_gram": trial.score(n_gram_bits(once, tests, subject.vocab_size, ORDER)),
        "megabytes": sum(trial.spent(rows, index)["text"] for index in read),
        "teraflops": sum(trial.spent(rows, index)["compute"] for index in read),
        "by_seed": scores,
    }
    if not _has_learned(row):
        warn(
            "The model of {name} is no better than a frequency table. Give it more text.", name=name
        )
    return row, [np.mean(of_a_text, axis=0) for of_a_text in zip(*runs, strict=True)]


def _batches(rows: Rows, seed: int) -> list[Rows]:
    """Rows of like length go together, so that little work is spent on padding."""
    groups = (rows[at : at + _SORTED_TOGETHER] for at in range(0, len(rows), _SORTED_TOGETHER))
    rows = [ids for group in groups for ids in sorted(group, key=len)]
    batches = [
        rows[at : at + PASSAGES_IN_A_BATCH] for at in range(0, len(rows), PASSAGES_IN_A_BATCH)
    ]
    return random.Random(seed).sample(batches, len(batches))


def n_gram_bits(rows: Rows, tests: Sequence[Rows], vocab_size: int, order: int) -> list[Floats]:
    """As for the GPT, one more id stands before each passage."""
    start = [vocab_size] * (order > 1)
    ids = [token_id for row in rows for token_id in start + row]
    model = NGramModel(ids, vocab_size + 1, min(order, len(ids)))
    costs = ([-np.log2(model.token_probabilities(start + row)) for row in test] for test in tests)
    return [np.array([cost[len(start) :].sum() for cost in of_a_text]) for of_a_text in costs]


def _has_learned(row: dict[str, Any]) -> bool:
    return bool(row["highest"] < row["frequency_table"])


def _against(first: Judged, other: Judged, trial: Trial) -> dict[str, Any]:
    """The 95% margin has two parts. One seed alone says nothing about the first."""
    (one, first_bits), (two, other_bits) = first, other
    difference, seeds = two["bits_per_byte"] - one["bits_per_byte"], len(one["by_seed"])
    if seeds < 2 or one is two:
        return {"difference": difference, "margin": math.nan, "clear": False}
    of_seeds = sum(np.var(row["by_seed"], ddof=1) for row in (one, two)) / seeds
    of_texts = (
        sum(
            len(test) * np.var(bits - base) / size_in_bytes(test) ** 2
            for bits, base, test in zip(other_bits, first_bits, trial.tests, strict=True)
        )
        / len(trial.tests) ** 2
    )
    margin = math.sqrt(_STUDENTS_T[min(seeds, 6)] ** 2 * of_seeds + 1.96**2 * of_texts)
    is_clear = abs(difference) > margin and _has_learned(one) and _has_learned(two)
    return {"difference": difference, "margin": margin, "clear": bool(is_clear)}


def plot_comparison(table: pd.DataFrame) -> Plot:
    """A `compare` table: each seed as a small dot, and their mean as a large one."""
    title = (
        translate("A small GPT on each tokenizer, with equal text")
        if table["equal"].iloc[0] == "text"
        else translate("A small GPT on each tokenizer, with equal compute")
    )
    plot, axes = new_plot(title, "", translate("bits per byte (lower is better)"))
    places = range(len(table))
    axes.plot(places, table["bits_per_byte"], "o", markersize=10, label=translate("mean"))
    seeds = [(place, score) for place in places for score in table["by_seed"].iloc[place]]
    axes.plot(*zip(*seeds, strict=True), ".", color="black", label=translate("one seed"))
    for column, marker, label in (
        ("frequency_table", "x", translate("frequency table")),
        ("n_gram", "_", translate("n-gram model")),
    ):
        axes.plot(places, table[column], marker, color="grey", markersize=12, label=label)
    for point in enumerate(table["bits_per_byte"]):
        label = format_number(point[1], ".3f")
        axes.annotate(label, point, (10, -3), textcoords="offset points", fontsize=9)
    names = list(map(literal, table["tokenizer"]))
    axes.set_xticks(places, names)
    if max(map(len, names)) * len(names) > 70:
        axes.set_xticks(places, names, rotation=20, ha="right")
    axes.set_xlim(-0.5, len(table) - 0.4)
    axes.margins(y=0.12)
    plot.legend(loc="outside lower center", ncols=4, frameon=False)
    return plot
