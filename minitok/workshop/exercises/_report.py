"""A verdict as plain text or HTML, in English or Polish."""

import html
import re
import sys
from dataclasses import dataclass, field
from typing import Literal

from minitok.support.progress import printable

Status = Literal["solved", "unsolved", "wrong"]

_MARKS = {"solved": ("✓", "#2e9e5b"), "unsolved": ("○", "#8a8f98"), "wrong": ("✗", "#d9534f")}


@dataclass(frozen=True)
class Verdict:
    exercise: str
    status: Status
    headline: str
    evidence: list[tuple[str, str]] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)

    def plain(self) -> str:
        lines = [f"{_MARKS[self.status][0]} {self.headline}"]
        lines += [f"  {label:<15}{value}" for label, value in self.evidence]
        return printable("\n".join(lines + self.advice))

    def html(self) -> str:
        mark, colour = _MARKS[self.status]
        rows = "".join(
            f"<span>{label}</span>"
            f'<code style="white-space:pre-wrap;background:none">{html.escape(value)}</code>'
            for label, value in self.evidence
        )
        grid = "display:grid;grid-template-columns:max-content 1fr;gap:2px 1em;margin:.5em 0"
        return (
            f'<div class="mathjax_ignore" style="border-left:4px solid {colour};'
            f'background:{colour}18;padding:.5em .8em">'
            f"<b>{mark} {_marked_up(self.headline)}</b>"
            + (f'<div style="{grid}">{rows}</div>' if rows else "")
            + "".join(f"<div>{_marked_up(text)}</div>" for text in self.advice)
            + "</div>"
        )

    def show(self) -> None:
        ipython = sys.modules.get("IPython")
        if ipython is None or ipython.get_ipython() is None:
            print(self.plain())
            return
        shown = {"text/plain": self.plain(), "text/html": self.html()}
        facts = {"exercise": self.exercise, "status": self.status}
        ipython.display.display(shown, raw=True, metadata={"minitok": facts})


def _marked_up(text: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", html.escape(text))
