"""The HTML that the pictures are made of.

A notebook that is not trusted loses its scripts and style sheets, and on GitHub it loses inline
styles too. So colours are inline, and the markup reads well without them: each token is a `<code>`
element, with a space before the next. A token's own spaces are dots, so the two cannot be confused.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from itertools import cycle
from typing import Any, NamedTuple

from minitok.show.labels import TOKEN_COLOURS
from minitok.support.messages import translate
from minitok.support.progress import printable

MOST_TOKENS_SHOWN = 2_000
_CELL = "text-align:left;vertical-align:baseline;padding:4px 12px 4px 0"


@dataclass(frozen=True, repr=False)
class Picture:
    """Something to look at: HTML in a notebook, and plain text anywhere else."""

    html: str
    text: str

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        # Without these classes, what stands between two dollar signs is set as mathematics.
        html = f'<div class="minitok tex2jax_ignore mathjax_ignore">{self.html}</div>'
        return {"text/html": html, "text/plain": self.text}

    def __repr__(self) -> str:
        return self.text


class Chip(NamedTuple):
    label: str
    hover: str


def plain(text: str) -> Picture:
    return Picture(escape(printable(text)), printable(text))


def chips(tokens: Sequence[Chip], colours: Sequence[str] = TOKEN_COLOURS) -> Picture:
    """Dark text on a pale ground of its own, which is readable whatever the page's theme."""
    shown = tokens[:MOST_TOKENS_SHOWN]
    html = "".join(
        f'<code title="{escape(hover)}" style="background-color:{colour};color:#111;'
        f'padding:1px 2px;border-radius:3px">{escape(label)}</code>'
        + ("<br>" if label.endswith("↵") else " ")
        for (label, hover), colour in zip(shown, cycle(colours))
    )
    left_out = len(tokens) - len(shown)
    rest = " " + translate("… and {count:,} more", count=left_out) if left_out else ""
    return Picture(
        f'<div style="line-height:1.9;overflow-wrap:anywhere">{html}{rest}</div>',
        "|".join(chip.label for chip in shown) + rest,
    )


def table(rows: Iterable[tuple[str, str, Picture]]) -> Picture:
    """Each row is a name, a short remark and a picture."""
    html, lines = [], []
    for name, remark, picture in rows:
        heading, note = plain(name), plain(remark)
        html.append(
            f'<tr><th style="{_CELL};white-space:nowrap">{heading.html}</th>'
            f'<td style="{_CELL};white-space:nowrap">{note.html}</td>'
            f'<td style="{_CELL}">{picture.html}</td></tr>'
        )
        lines.append(f"{heading}{f' ({note})' if remark else ''}: {picture}")
    style = "table-layout:auto;margin-left:0;font-size:13px"
    return Picture(f'<table style="{style}">{"".join(html)}</table>', "\n".join(lines))
