"""The leaderboard's chart: fertility against bits per byte, with a panel for each class."""

from matplotlib.axes import Axes

from minitok.show.figures import COLOURS, Plot, literal, new_plot
from minitok.workshop.submissions.results import Result

_NAME_CHARS = 44
_LABEL_INCHES = 0.15
_LEAST_SPAN = 0.02  # of bits per byte in a panel, so that a tie does not look like a gulf
_COLOURS = {
    "standard track": COLOURS[0],
    "open track": COLOURS[1],
    "reference": COLOURS[2],
    "baseline": "black",
}


def chart(results: list[Result], title: str) -> Plot:
    classes: dict[int, list[Result]] = {}
    for result in sorted(results, key=lambda one: (not one.track, -one.size_class)):
        if result.scores.bits and not result.copy_of:  # a copy would hide its original
            classes.setdefault(result.size_class if result.track else 0, []).append(result)
    heights = [max(1.3, _LABEL_INCHES * (len(members) + 1)) for members in classes.values()] or [1]
    plot, axes = new_plot("", "", "", sum(heights) + 0.8 * len(heights) + 1.2)
    axes.remove()
    panels = plot.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0]
    for axes, (bound, members), height in zip(panels, classes.items(), heights, strict=False):
        axes.set_title(f"Up to {bound:,} tokens" if bound else "Baselines", loc="left", fontsize=10)
        _draw(axes, members)
        _name_points(axes, members, _LABEL_INCHES / height)
    plot.suptitle(title)
    plot.supylabel("bits per byte (lower is better)", fontsize=10)
    panels[-1].set_xlabel("fertility: tokens per word (lower is better)")
    drawn = (zip(*axes.get_legend_handles_labels(), strict=True) for axes in panels)
    if legend := {label: handle for pairs in drawn for handle, label in pairs}:
        plot.legend(legend.values(), legend, loc="outside lower center", ncols=3, frameon=False)
    return plot


def frontier(results: list[Result]) -> list[Result]:
    """Those that no other beats in both measures, from the lowest fertility up."""
    best: list[Result] = []
    for result in sorted(results, key=lambda one: (one.ranked_fertility, one.ranked_bits)):
        if not best or result.ranked_bits < best[-1].ranked_bits:
            best.append(result)
    return best


def _draw(axes: Axes, results: list[Result]) -> None:
    for result in results:
        axes.scatter(*_point(result), color=_COLOURS[_series(result)], label=_series(result), s=18)
    edge = zip(*map(_point, frontier(results)), strict=True)
    axes.plot(*edge, "o--", color="grey", fillstyle="none", markersize=10, label="frontier")
    axes.margins(0.08, 0.15)
    bits = [result.ranked_bits for result in results]
    if max(bits) - min(bits) < _LEAST_SPAN:
        middle = (max(bits) + min(bits)) / 2
        axes.set_ylim(middle - 0.65 * _LEAST_SPAN, middle + 0.65 * _LEAST_SPAN)
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=8)


def _point(result: Result) -> tuple[float, float]:
    return result.ranked_fertility, result.ranked_bits


def _series(result: Result) -> str:
    return f"{result.track} track" if result.file else result.kind


def _name_points(axes: Axes, results: list[Result], spacing: float) -> None:
    """The names stand in a column on the right, as level with their points as there is room."""
    ordered = sorted(results, key=lambda result: result.ranked_bits)
    low, high = axes.get_ylim()
    level = -spacing
    for done, result in enumerate(ordered, 1):
        level = max((result.ranked_bits - low) / (high - low), level + spacing)
        level = min(level, 1 - spacing * (len(ordered) - done))
        variant = result.file.removesuffix("tokenizer.json").removesuffix(".json").rstrip(".")
        name = result.entry + f": {variant}" * bool(variant)
        if len(name) > _NAME_CHARS:
            name = f"{name[: _NAME_CHARS - 13]}…{name[-12:]}"
        line = {"arrowstyle": "-", "relpos": (0, 0.5), "linewidth": 0.5, "alpha": 0.5}
        axes.annotate(
            literal(name),
            _point(result),
            (1.04, level),
            textcoords="axes fraction",
            arrowprops=line | {"color": _COLOURS[_series(result)]},
            fontsize=7.5,
            va="center",
        )
