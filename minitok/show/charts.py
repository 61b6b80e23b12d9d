"""Curves and bars for numbers of your own."""

from collections.abc import Iterable, Mapping

from matplotlib.ticker import MaxNLocator

from minitok.errors import MinitokError
from minitok.show.figures import (
    COLOURS,
    Plot,
    add_legend,
    label_points,
    literal,
    log_x_axis,
    new_plot,
    plain_tick,
    short_number,
)

_MOST_MARKED_POINTS = 20
_MOST_TURNS = 150


def plot_curve(
    x: Iterable[float],
    curves: Mapping[str, Iterable[float]],
    *,
    title: str = "",
    x_label: str = "",
    y_label: str = "",
    log_x: bool = False,
    log_y: bool = False,
) -> Plot:
    """One line for each label, all over the same `x`."""
    xs = list(x)
    plot, axes = new_plot(literal(title), literal(x_label), literal(y_label))
    is_short = len(xs) <= _MOST_MARKED_POINTS
    for label, values in curves.items():
        ys = list(values)
        if len(ys) != len(xs):
            raise MinitokError(
                "x has {count} values, and the curve {label!r} has {other}.",
                count=len(xs),
                label=label,
                other=len(ys),
            )
        if is_short:
            axes.plot(xs, ys, "o-", linewidth=2, markersize=5)
        else:  # a line through many jumping values would be a blot
            turns = sum((a - b) * (b - c) < 0 for a, b, c in zip(ys, ys[1:], ys[2:], strict=False))
            axes.plot(xs, ys, "." if turns > _MOST_TURNS else "-", linewidth=1.6, markersize=3)
        if is_short and log_x and len(curves) == 1:
            label_points(axes, xs, ys, map(short_number, ys))
            axes.margins(y=0.1)
    if log_x:
        log_x_axis(axes, xs if is_short else None)
    else:
        if all(float(value).is_integer() for value in xs):
            axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(plain_tick)
    if log_y:
        axes.set_yscale("log")
    axes.yaxis.set_major_formatter(plain_tick)
    if curves:
        add_legend(plot, axes.lines, list(map(literal, curves)))
    return plot


def plot_bars(values: Mapping[str, float], *, title: str = "", x_label: str = "") -> Plot:
    """One horizontal bar for each label, from the top down, with its value beside it."""
    numbers = dict(values.items())
    height = 1.1 + 0.34 * len(numbers)
    plot, axes = new_plot(literal(title), literal(x_label), "", height)
    places = range(len(numbers))
    bars = axes.barh(places, list(numbers.values()), 0.68, color=COLOURS[0])
    axes.bar_label(bars, list(map(short_number, numbers.values())), padding=3, fontsize=9)
    axes.set_yticks(places, list(map(literal, numbers)))
    axes.xaxis.set_major_formatter(plain_tick)
    axes.tick_params(axis="y", length=0)
    axes.invert_yaxis()
    axes.margins(x=0.12)
    axes.grid(False)
    return plot
