"""Exercises that check themselves.

Every module here whose name has no leading underscore holds one topic's list of `EXERCISES`.
The others are the checker.
"""

from minitok.support.language import set_language
from minitok.workshop.exercises._check import check
from minitok.workshop.exercises._exercise import Exercise, Mistake, all_exercises

__all__ = ["Exercise", "Mistake", "all_exercises", "check", "set_language"]
