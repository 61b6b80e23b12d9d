"""What the workshop runs on: exercises, the learner's own code, entries and the leaderboard."""

from minitok.support.language import set_language
from minitok.workshop.learner.entry import make_entry, your_entry
from minitok.workshop.learner.keeping import check, keep, use_yours
from minitok.workshop.learner.progress import show_progress
from minitok.workshop.learner.timing import affordable_bytes

__all__ = [
    "affordable_bytes",
    "check",
    "keep",
    "make_entry",
    "set_language",
    "show_progress",
    "use_yours",
    "your_entry",
]
