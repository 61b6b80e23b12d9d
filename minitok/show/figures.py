"""What all plots share: a figure that needs no screen, one look, and safe saving."""

import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.text import Text
from matplotlib.ticker import NullLocator

from minitok.errors import MinitokError
from minitok.support.files import PathLike
from minitok.support.messages import format_number, translate
from minitok.support.progress import printable
from minitok.support.staging import replacing

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#7f7f7f")
_MOST_LABELS = 9
TOKEN = "token"  # the `gid` of a text that is a token, and not a label


class Plot(Figure):
    """A matplotlib figure that shows itself in a notebook, without pyplot."""

    def _repr_png_(self) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format="png")
        return buffer.getvalue()

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """The picture, with its labels as the text that a screen reader gets."""
        picture = self._repr_png_()  # ticks get their labels when they are drawn
        texts = (t.get_text() for t in self.findobj(Text) if t.get_gid() != TOKEN)
        labels = "; ".join(dict.fromkeys(filter(None, texts)))
        return {"image/png": picture}, {"image/png": {"alt": labels}}

    def save(self, path: PathLike) -> None:
        kind = Path(path).suffix.lower().lstrip(".")
        if kind not in ("png", "svg", "pdf"):
            raise MinitokError(
                "A chart's name must end in .png, .svg or .pdf, unlike {path}.", path=path
            )
        with replacing(path) as scratch:
            self.savefig(scratch, format=kind, dpi=130)


def new_plot(title: str, x_label: str, y_label: str, height: float = 4.0) -> tuple[Plot, Axes]:
    plot = Plot(figsize=(7.5, height), dpi=90, layout="constrained", facecolor="white")
    axes = plot.add_subplot()
    axes.set_title(title, loc="left", fontweight="bold", fontsize=11)
    axes.set(xlabel=x_label, ylabel=y_label, axisbelow=True)
    axes.set_prop_cycle(color=COLOURS)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="#e3e3e3")
    axes.yaxis.set_major_formatter(plain_tick)
    return plot, axes


def add_legend(plot: Plot, handles: Sequence[Any], labels: Sequence[str]) -> None:
    """A legend under the plot."""
    # An older matplotlib drops a label that begins with "_", so the labels go in afterwards.
    blanks = ["-"] * len(labels)
    legend = plot.legend(handles, blanks, loc="outside lower center", ncols=3, frameon=False)
    for text, label in zip(legend.texts, labels, strict=True):
        text.set_text(label)


def label_points(
    axes: Axes, xs: Iterable[float], ys: Iterable[float], labels: Iterable[str]
) -> None:
    """Write over the points of a curve on a logarithmic axis, as far as there is room."""
    halo = [withStroke(linewidth=3, foreground="white")]  # a line behind it must not cross it out
    points = list(zip(xs, ys, labels, strict=True))
    for at in well_spaced([x for x, _, _ in points]):
        x, y, label = points[at]
        axes.annotate(
            label,
            (x, y),
            (3, 8),
            textcoords="offset points",
            ha="center",
            size=9,
            path_effects=halo,
        )


def literal(name: object) -> str:
    """A user's name for something, which matplotlib must not read as mathematics."""
    return printable(str(name)).replace("$", r"\$")


def short_number(value: float) -> str:
    """
    >>> [short_number(value) for value in (41509, 7, 1.684, 12.34, 0.0123)]
    ['41,509', '7', '1.68', '12.3', '0.0123']
    """
    return format_number(value, ",.0f" if abs(value) >= 99.95 or value % 1 == 0 else "#.3g")


def plain_tick(value: float, _: object) -> str:
    """A number on an axis, with neither a power of ten nor rounding noise."""
    return format_number(round(value, 10) + 0, ",.10g")


def log_x_axis(axes: Axes, ticks: list[float] | None = None) -> None:
    """A logarithmic axis with plain numbers on it: those of `ticks` that there is room for."""
    axes.set_xscale("log")
    if label := axes.get_xlabel():
        axes.set_xlabel(translate("{label} (logarithmic scale)", label=label))
    if ticks:
        axes.set_xticks([ticks[at] for at in well_spaced(ticks)])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter(lambda x, _: format_number(x, ",.0f" if x >= 10 else ".2g"))


def well_spaced(xs: list[float]) -> list[int]:
    """Which points of a logarithmic axis to label, so that no two labels touch.

    >>> well_spaced([1000, 2000, 3000, 3100, 3200])
    [0, 1, 4]
    """
    positive = sorted((at for at, x in enumerate(xs) if x > 0), key=xs.__getitem__, reverse=True)
    chosen = positive[:1]
    for at in positive[1:]:
        if xs[chosen[-1]] / xs[at] >= (xs[positive[0]] / xs[positive[-1]]) ** (1 / _MOST_LABELS):
            chosen.append(at)
    return sorted(chosen)
