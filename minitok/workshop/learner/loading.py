"""Running the learner's file, and testing its functions again, since it may have been edited.

Only their own kernel and `minitok progress` come here. Checking an entry never runs its code.
"""

import io
import linecache
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from minitok.errors import MinitokError
from minitok.workshop.exercises import all_exercises
from minitok.workshop.exercises._check import judge, passes
from minitok.workshop.exercises._report import Verdict
from minitok.workshop.learner.blocks import defining, needed, split
from minitok.workshop.learner.folder import FILE, MODULE, THREAD, own_file, own_source


@dataclass
class Loaded:
    yours: dict[str, Callable[..., Any]] = field(default_factory=dict)
    standing_in: list[str] = field(default_factory=list)
    wrong: list[Verdict] = field(default_factory=list)
    problem: str | None = None  # why the file as a whole cannot be used
    names: dict[str, Any] = field(default_factory=dict)  # all that the file defines


def solves(function: Any, name: str) -> bool:
    return passes(function, all_exercises()[name])


def load(names: Iterable[str], source: str | None = None) -> Loaded:
    """These exercises and those that they call. The library's stands in for any that fails."""
    names = list(names)
    namespace: dict[str, Any] = {"__name__": MODULE, "__file__": str(own_file())}
    try:
        source = own_source() if source is None else source
        with naming_the_line(), redirect_stdout(io.StringIO()):
            blocks = split(source)
            linecache.checkcache(namespace["__file__"])
            exec(compile(source, namespace["__file__"], "exec"), namespace)
    except (MinitokError, OSError) as error:
        return Loaded(standing_in=names, problem=str(error))

    loaded = Loaded(names=namespace)
    for name in filter(THREAD.__contains__, needed(names, partial(defining, blocks))):
        exercise = all_exercises()[name]
        is_theirs = namespace.get(name, exercise.reference) is not exercise.reference
        verdict = judge(namespace[name], exercise) if is_theirs else None
        if verdict and verdict.status == "solved":
            loaded.yours[name] = namespace[name]
            continue
        namespace[name] = exercise.reference
        loaded.standing_in.append(name)
        if verdict and verdict.status == "wrong":
            loaded.wrong.append(verdict)
    return loaded


@contextmanager
def naming_the_line() -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(own_file())]
        cause = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
        raise MinitokError(
            "{file} has an error in line {line}: {error}. Correct it there, save the file, and "
            "try again.",
            file=FILE,
            line=str(lines[-1] if lines else getattr(error, "lineno", None) or 1),
            error=cause,
        ) from None
