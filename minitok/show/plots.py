"""The standard plots. Each takes a table from `minitok.measure`, or a trained tokenizer."""

from itertools import cycle, product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from minitok.errors import MinitokError
from minitok.measure.metrics import MEAN, headline
from minitok.show.figures import (
    COLOURS,
    Plot,
    add_legend,
    label_points,
    literal,
    log_x_axis,
    new_plot,
    plain_tick,
)
from minitok.show.labels import term
from minitok.support.messages import format_number, translatable, translate
from minitok.tokenizer import Tokenizer

_FERTILITY = translatable("tokens per word (lower is better)")


def plot_fertility(table: pd.DataFrame) -> Plot:
    """A `measure` table as bars, with their 95% intervals."""
    plot, axes = new_plot(translate("Fertility, with 95% intervals"), "", translate(_FERTILITY))
    groups = table.groupby("tokenizer", sort=False)
    width = 0.84 / len(groups)
    texts = list(dict.fromkeys(table["text"]))
    bars: list[Any] = []
    names = []
    whiskers = {"linewidth": 0.9, "capsize": min(3, 80 * width / len(texts))}
    for index, (name, rows) in enumerate(groups):
        fertility = rows["fertility"]
        errors = np.abs([fertility - rows["fertility_low"], rows["fertility_high"] - fertility])
        places = np.arange(len(rows)) + (index + 0.5) * width - 0.42
        bars.append(axes.bar(places, fertility, width, yerr=errors, error_kw=whiskers))
        if index >= len(COLOURS):  # the colours have come round again
            for bar in bars[-1]:
                bar.set(hatch="///", edgecolor="white", linewidth=0)
        turn = 90 if len(groups) * len(texts) > 18 else 0
        axes.bar_label(bars[-1], fmt=_two_places, padding=3, fontsize=7.5, rotation=turn)
        is_recorded = rows["source"].iloc[0] == "recorded"
        names.append(_name(name) + (f" ({term('recorded')})" if is_recorded else ""))
    axes.set_xticks(range(len(texts)), list(map(_name, texts)))
    if len(texts) > 1 and texts[-1] == MEAN:
        axes.axvline(len(texts) - 1.5, color="#a8a8a8", linewidth=0.8)
        axes.get_xticklabels()[-1].set_fontweight("bold")
    axes.tick_params(axis="x", labelsize=9)
    axes.margins(y=0.12)
    add_legend(plot, bars, names)
    return plot


def plot_sweep(table: pd.DataFrame, baselines: pd.DataFrame | None = None) -> Plot:
    """A `sweep` table as a curve. `baselines`, a `measure` table, adds level lines."""
    plot, axes = new_plot(
        translate("Fertility against vocabulary size"),
        translate("vocabulary size"),
        translate(_FERTILITY),
    )
    _curve(axes, table, "vocab_size")
    rows = [] if baselines is None else headline(baselines).to_dict("records")
    for row, dashes in zip(rows, ["--", ":", "-."] * len(rows), strict=False):
        label = f"{_name(row['tokenizer'])}: {_two_places(row['fertility'])}"
        axes.axhline(row["fertility"], color="black", linestyle=dashes, linewidth=1, label=label)
    plot.legend(loc="outside right upper", frameon=False, fontsize=9)
    return plot


def plot_corpus_sizes(table: pd.DataFrame) -> Plot:
    """A `corpus_sizes` table as a curve."""
    plot, axes = new_plot(
        translate("Fertility against the size of the corpus"),
        translate("training text, MB"),
        translate(_FERTILITY),
    )
    _curve(axes, table.assign(megabytes=table["training_bytes"] / 1e6), "megabytes")
    plot.legend(loc="outside right upper", frameon=False, fontsize=9)
    return plot


def _curve(axes: Axes, table: pd.DataFrame, x: str) -> None:
    means = headline(table)
    if table["text"].nunique() > 1:
        each = table[table["text"] != MEAN].groupby("text", sort=False)
        looks = cycle(product(["-", "--"], COLOURS[1:]))
        for (name, rows), (dashes, colour) in zip(each, looks, strict=False):
            axes.plot(rows[x], rows["fertility"], dashes, color=colour, lw=0.9, label=_name(name))
    label = _name(means["text"].iloc[0])
    axes.plot(means[x], means["fertility"], "o-", color=COLOURS[0], linewidth=2, label=label)
    label_points(axes, means[x], means["fertility"], map(_two_places, means["fertility"]))
    axes.margins(x=0.07, y=0.08)
    log_x_axis(axes, means[x].tolist())


def _two_places(value: float) -> str:
    return format_number(value, ".2f")


def _name(name: object) -> str:
    return literal(term(name))


def plot_domains(table: pd.DataFrame) -> Plot:
    """A `domain_table` as a grid. Colour shows how far each cell is from its column's best."""
    grid = table.pivot_table("fertility", "tokenizer", "text", sort=False)
    height = 1.6 + 0.5 * len(grid)
    title = translate("Fertility by domain (best in bold; darker is further from it)")
    plot, axes = new_plot(title, translate("measured on"), translate("trained on"), height)
    excess = (grid / grid.min()).to_numpy()
    axes.imshow(excess, cmap="Oranges", vmin=1, vmax=1 + 1.6 * (excess.max() - 1), aspect="auto")
    for (row, column), value in np.ndenumerate(grid.to_numpy()):
        weight = "bold" if excess[row, column] == 1 else "normal"
        axes.text(column, row, _two_places(value), ha="center", va="center", fontweight=weight)
    axes.set_xticks(range(grid.shape[1]), list(map(_name, grid.columns)), fontsize=9)
    axes.set_yticks(range(grid.shape[0]), list(map(_name, grid.index)))
    axes.grid(False)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return plot


def plot_cost(table: pd.DataFrame) -> Plot:
    """A `vocabulary_cost` table: compute for each word, and the embeddings' share of the model."""
    title, unit = (
        translate("The cost of a vocabulary"),
        translate("GFLOPs per word (lower is better)"),
    )
    plot, axes = new_plot(title, "", unit, height=5.4)
    rows = table.sort_values("vocab_size")
    giga = rows["flops_per_word"] / 1e9
    axes.plot(rows["vocab_size"], giga, "o-", linewidth=2)
    cheapest = rows["vocab_size"].iloc[giga.argmin()], giga.min()
    axes.plot(
        *cheapest,
        "o",
        markersize=11,
        markerfacecolor="none",
        label=translate("the cheapest of these"),
    )
    axes.legend(frameon=False, fontsize=9)
    axes.margins(x=0.08, y=0.1)
    panels = plot.add_gridspec(3, 1)
    axes.set_subplotspec(panels[:2])
    axes.tick_params(labelbottom=False)
    below = plot.add_subplot(panels[2], sharex=axes, xlabel=translate("vocabulary size"))
    below.set_title(translate("The embeddings' share of all parameters"), loc="left", size=10)
    shares = rows["embedding_share"]
    below.plot(rows["vocab_size"], shares, "o-", color=COLOURS[2], linewidth=2)
    label_points(below, rows["vocab_size"], shares, (format_number(s, ".1%") for s in shares))
    below.set(ylim=(0, 1.35 * shares.max()), yticks=[], xmargin=0.08)
    below.spines[["top", "right"]].set_visible(False)
    log_x_axis(below, rows["vocab_size"].tolist())
    return plot


def plot_merge_counts(tokenizer: Tokenizer) -> Plot:
    """How often each merge's pair stood in the training text."""
    if not tokenizer.merge_counts:
        raise MinitokError("Only a BPE tokenizer that was just trained knows its merges' counts.")
    plot, axes = new_plot(
        translate("How common each merged pair was"),
        translate("merge number"),
        translate("occurrences"),
    )
    axes.plot(np.arange(1, len(tokenizer.merge_counts) + 1), tokenizer.merge_counts, linewidth=2)
    axes.set_yscale("log")
    axes.yaxis.set_major_formatter(plain_tick)
    log_x_axis(axes)
    return plot
