"""Judging tokenizers by the same small GPT, trained on each one's ids.

All models have the same body, and read the same passages in the same order, four to a step. They
stop when the budget is spent. With equal text, it is counted in megabytes. With equal compute, it
is counted in teraflops (10¹² operations), so a model whose tokens are cheap reads further.
"""

import random
import statistics
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from typing import Any

import pandas as pd

from minitok.corpus import Corpus, load_corpus
from minitok.errors import MinitokError, warn
from minitok.lm import gpt
from minitok.lm.texts import cut, size_in_bytes, spread
from minitok.measure.subjects import Measurables, Subject, as_subjects
from minitok.show.figures import Plot, literal, new_plot
from minitok.support.messages import format_number, translatable, translate
from minitok.support.progress import progress_bar

PASSAGE_BYTES = 256
PASSAGES_IN_A_BATCH = 4
TEST_PASSAGES = 120  # of each held-out text
_COLUMNS = (
    *(translatable("lowest"), translatable("highest")),
    *(translatable("megabytes"), translatable("teraflops")),
)


def compare(
    tokenizers: Measurables,
    corpus: Corpus | None = None,
    *,
    equal: str = "compute",
    budget: float = 1.0,
    seeds: int = 3,
    layers: int = 2,
    width: int = 96,
) -> pd.DataFrame:
    """One row for each tokenizer. `bits_per_byte` is a mean over the held-out texts and the seeds.

    A seed sets the first weights and the order of the passages. `lowest` and `highest` are the
    best and the worst seed's result, and `by_seed` has them all.
    """
    if equal not in ("text", "compute"):
        raise MinitokError(
            "Either text or compute can be held equal, and {equal!r} is neither.", equal=equal
        )
    if not 0 < budget < float("inf") or seeds < 1 or layers < 1:
        raise MinitokError("The budget, the seeds and the layers must each be more than 0.")
    if width < 1 or width % gpt.HEAD_WIDTH:
        raise MinitokError(
            "The width must be a multiple of {head_width}, unlike {width}.",
            head_width=gpt.HEAD_WIDTH,
            width=width,
        )
    subjects, corpus = as_subjects(tokenizers), corpus or load_corpus()
    passages = cut(corpus.train, PASSAGE_BYTES)
    tests = [spread(cut([text], PASSAGE_BYTES), TEST_PASSAGES) for text in corpus.heldout.values()]
    if not (passages and tests and all(tests)):
        raise MinitokError("A text is empty. A model needs text to train on, and to be tested on.")
    test_ids = {name: _test_ids(name, subject, tests) for name, subject in subjects.items()}

    runs: list[dict[str, Any]] = []
    with progress_bar("Models", "", len(subjects) * seeds) as bar:
        for name, subject in subjects.items():
            for seed in range(seeds):
                model = gpt.GPT(subject.vocab_size, layers, width, seed)
                work = _train(model, _batches(passages, subject.encode, seed), equal, budget)
                score = statistics.mean(
                    gpt.bits(model, ids) / size_in_bytes(test)
                    for ids, test in zip(test_ids[name], tests, strict=True)
                )
                runs.append({"tokenizer": name, "size": subject.vocab_size, "score": score, **work})
                bar.update()
    if max(run["megabytes"] for run in runs) * 1e6 > size_in_bytes(passages):
        warn("The training text is short for this budget, so some was read again.")
    return (
        pd.DataFrame(runs)
        .groupby("tokenizer", sort=False, as_index=False)
        .agg(
            vocab_size=("size", "first"),
            bits_per_byte=("score", "mean"),
            lowest=("score", "min"),
            highest=("score", "max"),
            megabytes=("megabytes", "mean"),
            teraflops=("teraflops", "mean"),
            by_seed=("score", list),
        )
        .assign(equal=equal)
    )


def _test_ids(name: str, subject: Subject, tests: list[list[str]]) -> list[list[list[int]]]:
    ids = [list(map(subject.encode, test)) for test in tests]
    if any(
        subject.decode(row).strip() != passage.strip()
        for rows, test in zip(ids, tests, strict=True)
        for row, passage in zip(rows, test, strict=True)
    ):
        warn("{name} loses some of the text, so its score is too good.", name=name)
    return [[row for row in rows if row] for rows in ids]


def _batches(
    passages: Sequence[str], encode: Callable[[str], list[int]], seed: int
) -> Iterator[tuple[gpt.Batch, int]]:
    """Batches without end, each with the size of its text."""
    shuffled = cycle(random.Random(seed).sample(passages, len(passages)))
    while texts := list(islice(shuffled, PASSAGES_IN_A_BATCH)):
        rows = [ids for ids in map(encode, texts) if ids]
        if not rows:
            raise MinitokError("A tokenizer gives no ids for the training text.")
        yield rows, size_in_bytes(texts)


def _train(
    model: gpt.GPT, supply: Iterator[tuple[gpt.Batch, int]], equal: str, budget: float
) -> dict[str, float]:
    batches, spent = [], {"megabytes": 0.0, "teraflops": 0.0}
    while spent["megabytes" if equal == "text" else "teraflops"] < budget:
        batch, size = next(supply)
        batches.append(batch)
        spent["megabytes"] += size / 1e6
        spent["teraflops"] += model.flops(batch) / 1e12
    gpt.train(model, batches)
    return spent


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
    for point in enumerate(table["bits_per_byte"]):
        label = format_number(point[1], ".3f")
        axes.annotate(label, point, (10, -3), textcoords="offset points", fontsize=9)
    names = list(map(literal, table["tokenizer"]))
    axes.set_xticks(places, names)
    if max(map(len, names)) * len(names) > 70:
        axes.set_xticks(places, names, rotation=20, ha="right")
    axes.set_xlim(-0.5, len(table) - 0.4)
    axes.margins(y=0.12)
    plot.legend(loc="outside lower center", ncols=2, frameon=False)
    return plot
