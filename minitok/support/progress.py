"""Progress bars and notices, both on standard error."""

import sys
import uuid
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from minitok.support.messages import current_language, translate

if TYPE_CHECKING:
    from tqdm import tqdm

Item = TypeVar("Item")

_NOTEBOOK_DELAY_SECONDS = 0.2  # quick work would only make the page flicker
# Without rates, whose decimal points and units are English.
_POLISH_FORMATS = "{desc}: {elapsed}", "{l_bar}{bar}| {elapsed}, zostało {remaining}"


def progress_bar(label: str, unit: str, total: int | None = None, show: bool = True) -> "tqdm[Any]":
    """A bar that appears on a terminal and in a notebook, and stays out of logs."""
    from tqdm import tqdm

    options: dict[str, Any] = {"disable": None if show else True}
    ipython = sys.modules.get("IPython")
    if show and ipython and hasattr(ipython.get_ipython(), "kernel"):
        line = _NotebookLine(ipython.get_ipython().display_pub.publish)
        options = {"file": line, "position": 0, "delay": _NOTEBOOK_DELAY_SECONDS}
    if current_language() == "pl":
        options["bar_format"] = _POLISH_FORMATS[bool(total)]
    scaled = not total or total > 1_000
    label = translate(label)
    return tqdm(desc=label, unit=unit, total=total, unit_scale=scaled, leave=False, **options)


def with_progress(items: Sequence[Item], label: str) -> Iterator[Item]:
    with progress_bar(label, "", len(items)) as bar:
        for item in items:
            yield item
            bar.update()


class _NotebookLine:
    """A line of a cell's output that is rewritten in place. Unlike a widget, it needs no kernel."""

    encoding = "utf-8"

    def __init__(self, publish: Callable[..., None]) -> None:
        self._publish = partial(publish, transient={"display_id": uuid.uuid4().hex})
        self._is_shown = False

    def write(self, text: str) -> None:
        if text.strip() or (text and self._is_shown):  # tqdm clears a bar by writing spaces
            shown = {"text/plain": text.strip()} if text.strip() else {}
            self._publish(shown, update=self._is_shown)
            self._is_shown = True

    def flush(self) -> None:
        pass


def notice(message: str, /, **values: object) -> None:
    bars = sys.modules.get("tqdm")  # a bar on the screen must be drawn again below the notice
    (bars.tqdm.write if bars else print)(printable(translate(message, **values)), file=sys.stderr)


def printable(text: str) -> str:
    r"""Spell out control characters, so that a user's text cannot steer the terminal.

    >>> printable("a\x1b[2J")
    'a\\x1b[2J'
    """
    return "".join(c if c.isprintable() or c in "\n\xa0" else ascii(c)[1:-1] for c in text)
