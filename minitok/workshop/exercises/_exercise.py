"""What an exercise is made of, and where they are found."""

import importlib
import operator
import pkgutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

Function = Callable[..., Any]
Arguments = tuple[Any, ...]


@dataclass(frozen=True)
class Mistake:
    """A classic mistake. It is named when a function behaves like one of `like` on every case.

    For a mistake with too many forms to list, `sign(arguments, result)` recognises its results.
    """

    name: str
    hint: str
    like: Sequence[Function]
    sign: Callable[[Arguments, Any], bool] | None = None


@dataclass(frozen=True)
class Exercise:
    """The `reference` gives the exercise its name and its answers, and stands in until solved.

    `cases()` yields small tuples of arguments, in any order. `same(expected, actual)` judges.
    If the function is there to change its arguments, `leaves(arguments, result)` judges them too.
    `at_scale()` gives larger arguments, and the most steps that a solution may spend on them.
    Hints and names are `translatable` strings, with code between backticks.
    """

    reference: Function
    cases: Callable[[], Iterable[Arguments]]
    hint: str
    mistakes: Sequence[Mistake] = ()
    same: Callable[[Any, Any], bool] = operator.eq
    may_change_arguments: bool = False
    leaves: Callable[[Arguments, Any], bool] = lambda arguments, result: True
    at_scale: Callable[[], tuple[Arguments, int]] | None = None
    if_slow: str = ""  # the hint for too many steps
    if_endless: str = ""  # a likelier cause than the loop itself

    @property
    def name(self) -> str:
        return self.reference.__name__


@cache
def all_exercises() -> dict[str, Exercise]:
    found: dict[str, Exercise] = {}
    for module in pkgutil.iter_modules([str(Path(__file__).parent)], f"{__package__}."):
        if "._" not in module.name:
            for exercise in importlib.import_module(module.name).EXERCISES:
                assert exercise.name not in found, exercise.name
                found[exercise.name] = exercise
    return found
