"""Drawing in characters of a monospaced font, so that no text needs measuring."""

import io
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.font_manager import findfont, get_font
from matplotlib.patches import FancyBboxPatch

from minitok.errors import MinitokError
from minitok.show.figures import TOKEN, Plot

_FONT, _POINTS = "DejaVu Sans Mono", 11
_CHAR_INCHES = 0.602 * _POINTS / 72
PADDING, GAP = 0.7, 0.3  # inside a token's box, and between two boxes
GREY, PALE = "#5f5f5f", "#ececec"
LINE_WIDTH = 110
_BY_NUMBER = re.compile("⟨U\\+((?:10|[1-9A-F])?[0-9A-F]{4})⟩")


class Drawing(Plot):
    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """Our font has no emoji, but a browser has. So it also gets an SVG, with text as text."""
        data, metadata = super()._repr_mimebundle_()
        if any(_BY_NUMBER.search(text.get_text()) for text in self.axes[0].texts):
            buffer = io.StringIO()
            with rc_context({"svg.fonttype": "none", "svg.hashsalt": "minitok"}):
                self.savefig(buffer, format="svg", metadata={"Date": None})
            data["image/svg+xml"] = _BY_NUMBER.sub(r"&#x\1;", buffer.getvalue())
        return data, metadata


def new_canvas(width: float, height: float) -> tuple[Plot, Axes]:
    """Axes whose unit is one character's width, with y going down."""
    margin = 2
    size = (width + 2 * margin) * _CHAR_INCHES, (height + 2.4 * margin) * _CHAR_INCHES
    plot = Drawing(figsize=size, dpi=125 if width < 60 else 90, facecolor="white")
    axes = plot.add_axes((0, 0, 1, 1))
    axes.set(xlim=(-margin, width + margin), ylim=(height + 1.3 * margin, -1.1 * margin))
    axes.set_axis_off()
    return plot, axes


def box(axes: Axes, x: float, y: float, label: str, colour: str) -> None:
    width = len(label) + PADDING
    corner, style = (x - width / 2, y - 1.1), "round,pad=0,rounding_size=0.35"
    axes.add_patch(FancyBboxPatch(corner, width, 2.2, style, facecolor=colour, linewidth=0))
    write(axes, x, y, label, ha="center", gid=TOKEN)


def write(axes: Axes, x: float, y: float, text: str, **style: object) -> None:
    usual = {"family": [_FONT, "monospace"], "size": _POINTS, "color": "#111111"}
    axes.text(x, y + 0.5, text, va="baseline", parse_math=False).set(**usual | style)


def flowed(widths: Iterable[float], gap: float = GAP) -> Iterator[tuple[float, int]]:
    """The left edge and the line of each thing, when things are set like words on a page.

    >>> list(flowed([60, 40, 30], gap=1))
    [(0.0, 0), (61.0, 0), (0.0, 1)]
    """
    x, line = 0.0, 0
    for width in widths:
        if x and x + width > LINE_WIDTH:
            x, line = 0.0, line + 1
        yield x, line
        x += width + gap


def require_room(text: str, limit: int) -> None:
    if len(text) > limit:
        raise MinitokError(
            "This is too long to draw. Shorten it from {length:,} characters to {limit:,}.",
            length=len(text),
            limit=limit,
        )


def drawable(label: str) -> str:
    """A character that the font lacks is written by its number, not as an empty box."""
    return "".join(c if ord(c) in _glyphs() else f"⟨U+{ord(c):04X}⟩" for c in label)


@cache
def _glyphs() -> frozenset[int]:
    return frozenset(get_font(findfont(_FONT)).get_charmap())
