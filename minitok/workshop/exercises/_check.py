"""Judging a function by what it does, and saying what to try next."""

import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import eq
from typing import Any, TypeVar, cast

from minitok.errors import MinitokError
from minitok.support.messages import translatable, translate
from minitok.workshop.exercises._exercise import (
    Arguments,
    Exercise,
    Function,
    Mistake,
    all_exercises,
)
from minitok.workshop.exercises._report import Verdict
from minitok.workshop.exercises._running import Endless, Outcome, run, run_counting
from minitok.workshop.exercises._values import (
    MAX_SHOWN_CHARS,
    contrasted,
    differing_keys,
    shown,
    type_hint,
)

F = TypeVar("F", bound=Callable[..., Any])
MAX_PRINTED_LINES = 5

UNKNOWN = translatable(
    "There is no exercise named {name}. Keep the function's name as it was, and pass the function "
    "itself, without calling it. The exercises are: {names}."
)
SOLVED = translatable(
    "`{name}` is right on all {count} inputs. The notebook now uses your version."
)
UNSOLVED = translatable("`{name}` is not solved yet.")
NOT_YOURS = translatable(
    "This `{name}` is the library's. Run the cell with your `def {name}` again."
)
STANDING_IN = translatable("Until it passes, the notebook goes on with the library's version.")
WRONG = translatable("`{name}` is not right yet. The smallest input that shows it:")
CALL, EXPECTED = translatable("call"), translatable("expected")
ACTUAL, RAISED = translatable("actual"), translatable("raised")
AT_LINE, PRINTED = translatable("in the line"), translatable("printed")
AFTERWARDS, KEYS = translatable("afterwards"), translatable("wrong keys")

CERTAINLY = translatable("A classic mistake")
PERHAPS = translatable("This may be a classic mistake")
NO_RESULT = translatable("Hint: the function returned `None`. Is a `return` missing?")
LAZY = translatable(
    "Hint: check the type. The function returned an iterator, as `yield`, `map`, `zip` and a "
    "comprehension in round brackets do. It can be read only once. Return a `{wanted}`."
)
LIST_AS_KEY = translatable(
    "Hint: a pair must be a tuple, `(a, b)`. A list, such as `[a, b]` or a slice, cannot be a key."
)
BADLY_LEFT = translatable("The result is right, but the arguments are left in a wrong state.")
PRINTS = translatable(
    "`{name}` gives the right results, but it prints. On real text that would be millions of "
    "lines. Take the `print` out."
)
NOT_AT_SCALE = translatable("`{name}` is right on small inputs, but would not cope with real text.")
TOO_DEEP = translatable(
    "Python stops a recursion after about a thousand calls, and a text has more tokens than that. "
    "Use a loop."
)
TOO_SLOW = translatable("It does far more work than it needs to. Look for a loop inside a loop.")
UNKNOWN_NAME = translatable(
    "Hint: nothing is named `{name}` here. Check its spelling. If it is a helper of yours, define "
    "or import it in this cell."
)
PLAIN_DICT = translatable(
    "Hint: the counts may come as a plain `dict`, which has no `{name}`. `Counter(counts)` makes "
    "a `Counter` of them."
)
ENDLESS = Mistake(
    translatable("an endless loop"),
    translatable(
        "The call was stopped, as it kept taking time or memory. Does every path through your "
        "loop move it forward?"
    ),
    like=(),
)
CHANGED_ARGUMENT = Mistake(
    translatable("changing its argument"),
    translatable("The caller still needs what it passed in. Build a new value, and return that."),
    like=(),
)


def check(function: F) -> F:
    """Test a solution to the exercise of the same name, and show the verdict.

    Returns your function if it is right, and otherwise the library's, so that the cells below
    work either way. Hence the form `merge = check(merge)`.
    """
    exercises = all_exercises()
    name = getattr(function, "__name__", type(function).__name__)
    if name not in exercises:
        names = ", ".join(sorted(exercises))
        raise MinitokError(UNKNOWN, name=repr(name), names=names)
    exercise = exercises[name]
    if function is exercise.reference:
        verdict = Verdict(name, "unsolved", translate(NOT_YOURS, name=name))
    else:
        verdict = judge(function, exercise)
    verdict.show()
    return function if verdict.status == "solved" else cast(F, exercise.reference)


@dataclass(frozen=True)
class _Trial:
    case: Arguments
    expected: Outcome
    actual: Outcome
    spoiled_its_arguments: bool
    passed: bool


def _trials(function: Function, exercise: Exercise) -> Iterator[_Trial]:
    """The function on each case, from the smallest up."""
    for case in sorted(exercise.cases(), key=lambda case: len(repr(case))):
        expected, actual = run(exercise.reference, case, trusted=True), run(function, case)
        is_alike = _alike(exercise, expected, actual)
        if exercise.may_change_arguments:
            spoiled = is_alike and not _holds(
                exercise.leaves, actual.arguments_after, actual.result
            )
        else:
            spoiled = not actual.error and not _holds(eq, actual.arguments_after, case)
        yield _Trial(case, expected, actual, spoiled, is_alike and not spoiled)


def passes(function: Function, exercise: Exercise) -> bool:
    """Whether `judge` would call it solved. This stops at the first failure."""
    trials = _trials(function, exercise)
    is_right = all(trial.passed and not trial.actual.printed for trial in trials)
    return is_right and not _trouble_at_scale(function, exercise)


def judge(function: Function, exercise: Exercise) -> Verdict:
    name, standing_in = exercise.name, translate(STANDING_IN)
    trials: list[_Trial] = []
    for trial in _trials(function, exercise):
        if isinstance(trial.actual.error, NotImplementedError):
            return Verdict(name, "unsolved", translate(UNSOLVED, name=name), advice=[standing_in])
        trials.append(trial)
        if isinstance(trial.actual.error, Endless):
            break
    first_failure = next((at for at, trial in enumerate(trials) if not trial.passed), None)
    if first_failure is None:
        if any(trial.actual.printed for trial in trials):
            return Verdict(name, "wrong", translate(PRINTS, name=name), advice=[standing_in])
        if trouble := _trouble_at_scale(function, exercise):
            headline = translate(NOT_AT_SCALE, name=name)
            return Verdict(name, "wrong", headline, advice=[translate(trouble), standing_in])
        return Verdict(name, "solved", translate(SOLVED, name=name, count=len(trials)))
    evidence = _evidence(function, name, trials[first_failure])
    advice = [*_advice(exercise, trials, first_failure), standing_in]
    return Verdict(name, "wrong", translate(WRONG, name=name), evidence, advice)


def _trouble_at_scale(function: Function, exercise: Exercise) -> str | None:
    if exercise.at_scale is None:
        return None
    case, most_steps = exercise.at_scale()
    actual = run_counting(function, case, most_steps)
    if isinstance(actual.error, RecursionError):
        return TOO_DEEP
    if isinstance(actual.error, Endless):
        return exercise.if_slow or TOO_SLOW
    if actual.printed:
        return translate(PRINTS, name=exercise.name)
    return (
        None
        if _alike(exercise, run(exercise.reference, case, trusted=True), actual)
        else exercise.hint
    )


def _holds(test: Function, *values: Any) -> bool:
    try:
        return bool(test(*values))
    except Exception:  # a result of the wrong shape can break any comparison
        return False


def _alike(exercise: Exercise, model: Outcome, outcome: Outcome) -> bool:
    if model.error or outcome.error:
        return type(model.error) is type(outcome.error)
    return model.was_lazy == outcome.was_lazy and _holds(
        exercise.same, model.result, outcome.result
    )


def _advice(exercise: Exercise, trials: list[_Trial], first_failure: int) -> list[str]:
    failure = trials[first_failure]
    expected, actual = failure.expected.result, failure.actual
    hint = translate("Hint: {hint}", hint=translate(exercise.hint))
    if isinstance(actual.error, Endless):
        return [translate(exercise.if_endless) or _named(CERTAINLY, ENDLESS)]
    if isinstance(actual.error, NameError) and actual.error.name:
        return [translate(UNKNOWN_NAME, name=actual.error.name)]
    is_missing = isinstance(actual.error, AttributeError) and type(actual.error.obj) is dict
    if is_missing and hasattr(Counter, missing := getattr(actual.error, "name", "")):
        return [translate(PLAIN_DICT, name=missing)]
    if actual.was_lazy:
        return [translate(LAZY, wanted=type(expected).__name__)]
    if failure.spoiled_its_arguments and not exercise.may_change_arguments:
        return [_named(CERTAINLY, CHANGED_ARGUMENT)]
    if actual.error is None and all(trial.actual.result is None for trial in trials):
        return [translate(NO_RESULT)]
    if mistake := _mistake_behind(trials, exercise):
        return [_named(CERTAINLY, mistake)]
    if failure.spoiled_its_arguments:
        return [translate(BADLY_LEFT), hint]
    if isinstance(actual.error, TypeError) and "unhashable type: 'list'" in str(actual.error):
        return [translate(LIST_AS_KEY)]
    if about_types := type_hint(expected, actual.result):
        return [about_types, hint]
    # Two mistakes at once match no single one, but the first of them may explain this input.
    if mistake := _mistake_behind(trials[: first_failure + 1], exercise):
        return [_named(PERHAPS, mistake), hint]
    return [hint]


def _mistake_behind(trials: list[_Trial], exercise: Exercise) -> Mistake | None:
    for mistake in exercise.mistakes:
        for wrong in mistake.like:
            if all(_alike(exercise, run(wrong, trial.case), trial.actual) for trial in trials):
                return mistake
        if mistake.sign and all(_holds(mistake.sign, t.case, t.actual.result) for t in trials):
            return mistake
    return None


def _named(opening: str, mistake: Mistake) -> str:
    return f"{translate(opening)}: {translate(mistake.name)}. {translate(mistake.hint)}"


def _evidence(function: Function, name: str, trial: _Trial) -> list[tuple[str, str]]:
    actual, expected = trial.actual, trial.expected.error or trial.expected.result
    rows = [(CALL, f"{name}({_listed(trial.case)})")]
    if actual.error is None:
        wanted, given = contrasted(expected, actual.result)
        rows += [(EXPECTED, wanted), (ACTUAL, f"iter({given})" if actual.was_lazy else given)]
        if keys := differing_keys(expected, actual.result):
            rows.append((KEYS, shown(keys)))
    else:
        rows.append((EXPECTED, shown(expected)))
    if actual.error and not isinstance(actual.error, Endless):
        rows.append((RAISED, f"{type(actual.error).__name__}: {actual.error}"[:MAX_SHOWN_CHARS]))
        rows += [(AT_LINE, line) for line in _own_lines(function, actual.error)[-1:]]
    if trial.spoiled_its_arguments:
        rows.append((AFTERWARDS, _listed(actual.arguments_after)))
    if lines := actual.printed.rstrip().splitlines():
        more = ["…"] * (len(lines) > MAX_PRINTED_LINES)
        rows.append((PRINTED, "\n".join(lines[:MAX_PRINTED_LINES] + more)))
    return [(translate(label), value) for label, value in rows]


def _own_lines(function: Function, error: BaseException) -> list[str]:
    """The lines of the traceback that are in this function, or in others of the same notebook."""
    home = getattr(function, "__globals__", None)
    own = (step for step in traceback.walk_tb(error.__traceback__) if step[0].f_globals is home)
    return [frame.line for frame in traceback.StackSummary.extract(own) if frame.line]


def _listed(arguments: Arguments) -> str:
    return ", ".join(map(shown, arguments))
