"""What the workshop runs on: exercises, the learner's own code, entries and the leaderboard."""

import importlib
from typing import TYPE_CHECKING

from minitok.support.language import set_language

# These are imported on first use, so that `minitok doctor` runs when a dependency is missing.
_HOMES = {
    **dict.fromkeys(["affordable_bytes", "enter_idea", "make_entry", "your_entry"], "entry"),
    **dict.fromkeys(["check", "keep", "use_yours"], "keeping"),
    "show_progress": "progress",
    "work_folder": "folder",
}

if TYPE_CHECKING:
    from minitok.workshop.learner.entry import affordable_bytes, enter_idea, make_entry, your_entry
    from minitok.workshop.learner.folder import work_folder
    from minitok.workshop.learner.keeping import check, keep, use_yours
    from minitok.workshop.learner.progress import show_progress
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(name)
        return getattr(importlib.import_module(f"{__name__}.learner.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*globals(), *_HOMES]


__all__ = [
    "affordable_bytes",
    "check",
    "enter_idea",
    "keep",
    "make_entry",
    "set_language",
    "show_progress",
    "use_yours",
    "work_folder",
    "your_entry",
]
