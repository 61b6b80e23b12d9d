"""What the notebooks call: `check` and `keep` write the learner's file, and `use_yours` reads."""

import builtins
import dis
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from types import CodeType
from typing import Any, TypeVar, cast

from minitok.errors import MinitokError
from minitok.support.files import write_text
from minitok.support.messages import translate
from minitok.support.progress import printable
from minitok.workshop import exercises
from minitok.workshop.exercises._check import STANDING_IN, judge
from minitok.workshop.learner.blocks import split
from minitok.workshop.learner.collecting import BORROWED, collect, is_from_the_file
from minitok.workshop.learner.editing import Editor
from minitok.workshop.learner.folder import (
    FILE,
    THREAD,
    Record,
    own_file,
    own_source,
    work_folder,
)
from minitok.workshop.learner.loading import load, naming_the_line

F = TypeVar("F", bound=Callable[..., Any])


def check(function: F) -> F:
    """Test a solution to the exercise of the same name, show the verdict, and keep it if it passes.

    Returns your function if it is right. Otherwise it returns the version that you kept earlier,
    or the library's, so that the cells below work either way. Hence `merge = check(merge)`.
    """
    name = getattr(function, "__name__", "")
    exercise = exercises.all_exercises().get(name)
    if exercise is None or function is exercise.reference:
        return exercises.check(function)
    say_what_came_back()
    _borrow_for(function)
    verdict = judge(function, exercise)
    if verdict.status == "solved":
        replace(verdict, advice=[*verdict.advice, *_kept(function)]).show()
        return function
    earlier = load([name]).yours.get(name) if name in THREAD else None
    if earlier:
        advice = [line for line in verdict.advice if line != translate(STANDING_IN)]
        advice.append(translate("The notebook goes on with your version from {file}.", file=FILE))
        verdict = replace(verdict, advice=advice)
    verdict.show()
    return cast(F, earlier or exercise.reference)


def _borrow_for(function: Callable[..., Any]) -> None:
    """Give the notebook what the function uses and only the learner's file has."""
    namespace: dict[str, Any] = getattr(function, "__globals__", {})
    missing = _names_in(getattr(function, "__code__", None)) - {*namespace, *dir(builtins)}
    if not missing or not own_file().is_file():
        found = {name: exercises.all_exercises()[name].reference for name in missing & {*THREAD}}
    else:
        loaded = load(missing)
        found = {name: loaded.names[name] for name in missing & loaded.names.keys()}
    namespace |= found
    namespace[BORROWED] = {*namespace.get(BORROWED, set()), *found}


def _names_in(code: object) -> set[str]:
    if not isinstance(code, CodeType):
        return set()
    own = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    return own.union(*map(_names_in, code.co_consts))


def say_what_came_back() -> None:
    """Mend the file from the record. If the file is broken, whoever loads it will say so."""
    with suppress(MinitokError, OSError, SyntaxError, ValueError):
        source, record = own_source(), Record.read()
        editor = Editor(source, record)
        if restored := editor.restore():
            write_text(own_file(), editor.source())
            said = translate(
                "⚠ {file} had lost {names}, so they were put back. If the file is open in a tab, "
                "close that tab without saving.",
                file=FILE,
                names=", ".join(restored),
            )
            print(printable(said))
        defined = {name for block in split(source) for name in block.names}
        for own in sorted(defined - {*THREAD, *record.written}):
            for name in get_close_matches(own, set(THREAD) - defined, 1, cutoff=0.8):
                said = translate(
                    "⚠ {file} has {own}. Did you mean {name}?", file=FILE, own=own, name=name
                )
                print(printable(said))


def keep(*functions: Callable[..., Any]) -> None:
    """Add functions that are not exercises to your `my_tokenizer.py`, with all that they use."""
    say_what_came_back()
    for function in functions:
        name = getattr(function, "__name__", "")
        if not name.isidentifier() or name in exercises.all_exercises():
            raise MinitokError(
                "`keep` takes functions made with `def`. For an exercise, use `check`."
            )
        print(printable(f"{name}: {' '.join(_kept(function))}".replace("`", "")))


def _kept(function: Callable[..., Any]) -> list[str]:
    """Keep it, and say how that went. A file that cannot be written must not stop the lesson."""
    name = function.__name__
    try:
        if name in THREAD or name not in exercises.all_exercises():
            return _write(function)
        record = Record.read()
        replace(record, solved=sorted({*record.solved, name})).save()
        return []
    except (MinitokError, OSError) as error:
        return [translate("⚠ It was not saved. {reason}", reason=error)]


def _write(function: Callable[..., Any]) -> list[str]:
    shown = f"{work_folder().name}/{FILE}"
    if is_from_the_file(function):
        return [translate("This is the version that is already in {file}.", file=shown)]
    solution, record, source = collect(function), Record.read(), own_source()
    with naming_the_line():
        editor = Editor(source, record)
    if editor.is_edited(solution):
        return [
            translate(
                "{file} keeps the `{name}` that you edited by hand. To save this one instead, "
                "delete that one from the file, and run this cell again.",
                file=shown,
                name=solution.name,
            )
        ]
    editor.put(solution)
    loaded = load([solution.name], editor.source())
    if loaded.problem and (older := load([]).problem):
        raise MinitokError(older)
    if loaded.problem or solution.name in loaded.standing_in:
        raise MinitokError(
            "It works here, but not in {file}. Does it use a variable that several cells build, "
            "or a helper that you edited in the file?",
            file=shown,
        )
    record.save()  # first, since after a kill the file can be mended from it
    write_text(own_file(), editor.source())
    said = [translate("Saved in {file}.", file=shown)]
    if loaded.standing_in:
        said.append(
            translate(
                "To run without minitok, it still needs your own {names}.",
                names=", ".join(f"`{name}`" for name in loaded.standing_in),
            )
        )
    return said


def use_yours(*names: str) -> Any:
    """Your solutions from `my_tokenizer.py`. The library's stand in for those that it lacks.

    One name gives one function, and several give a tuple: `a, b = use_yours("a", "b")`.
    """
    if not names or not all(name in THREAD for name in names):
        raise MinitokError("Give names in quotes, from these: {names}.", names=", ".join(THREAD))
    say_what_came_back()
    loaded = load(names)
    said = []
    if loaded.yours:
        said.append(translate("✓ Yours: {names}.", names=", ".join(loaded.yours)))
    if loaded.standing_in:
        standing_in = ", ".join(loaded.standing_in)
        said.append(translate("○ The library's, for now: {names}.", names=standing_in))
    print(" ".join(said))
    if loaded.problem:
        print(printable(f"⚠ {loaded.problem}"))
    for verdict in loaded.wrong:
        replace(verdict, headline=f"{FILE}: {verdict.headline}").show()
    found = [loaded.yours.get(name, exercises.all_exercises()[name].reference) for name in names]
    return found[0] if len(found) == 1 else tuple(found)
