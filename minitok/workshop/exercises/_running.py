"""Calling a function that may crash, print without end, or never return.

A function from a notebook cannot be sent to another process, and Windows has no alarm signal.
So a trace function, as in a debugger, looks at the clock and the memory before each line.
It cannot interrupt one endless call into C, such as `sum(itertools.count())`.
"""

import copy
import io
import itertools
import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import partial
from types import FrameType
from typing import Any

from minitok.workshop.exercises._exercise import Arguments, Function

MAX_SECONDS = 3.0
MAX_BYTES = 100_000_000
MAX_PRINTED_CHARS = 400


class Endless(BaseException):
    """Not an `Exception`, so that `except Exception` in the loop lets it through."""


class Counted(int):
    """A number whose comparisons are steps too, even those that `sorted` or `max` make in C."""

    __hash__ = int.__hash__


def _as_a_step(name: str) -> Function:
    operation = getattr(int, name)

    def method(*numbers: int) -> Any:
        return Counted(result) if type(result := operation(*numbers)) is int else result

    return method


for _name in ("eq", "lt", "gt", "le", "ge", "neg", "add", "radd", "sub", "rsub", "mul", "rmul"):
    setattr(Counted, f"__{_name}__", _as_a_step(f"__{_name}__"))


@dataclass(frozen=True)
class Outcome:
    result: Any
    error: BaseException | None
    arguments_after: Arguments
    printed: str
    was_lazy: bool  # it returned an iterator, whose items are the `result`


class _FirstLines(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(MAX_PRINTED_CHARS - self.tell(), 0)])
        return len(text)


def run(function: Function, arguments: Arguments, *, trusted: bool = False) -> Outcome:
    """Call `function` on a copy of `arguments`. One that is `trusted` has no limits."""
    return _outcome(partial(_call if trusted else _call_within_limits, function), arguments)


def run_counting(function: Function, arguments: Arguments, most_steps: int) -> Outcome:
    """The limit is on lines run, and so is the same on a slow computer as on a quick one."""
    steps = itertools.count()
    call = partial(_call_until, lambda: next(steps) > most_steps, ("line",), function)
    return _outcome(call, arguments)


def _outcome(call: Callable[[Arguments], tuple[Any, bool]], arguments: Arguments) -> Outcome:
    arguments, printed = copy.deepcopy(arguments), _FirstLines()
    result, was_lazy = None, False
    error: BaseException | None = None
    with (
        redirect_stdout(printed),
        redirect_stderr(_FirstLines()),
        warnings.catch_warnings(action="ignore"),
    ):
        try:
            result, was_lazy = call(arguments)
        except (Endless, MemoryError):
            error = Endless()  # a new one, whose traceback holds on to no memory
        except (Exception, SystemExit) as raised:
            error = raised
    return Outcome(result, error, arguments, printed.getvalue(), was_lazy)


@contextmanager
def _watching_memory() -> Iterator[None]:
    was_on = tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        yield
    finally:
        if not was_on:
            tracemalloc.stop()


def _call(function: Function, arguments: Arguments) -> tuple[Any, bool]:
    result = function(*arguments)
    return (list(result), True) if isinstance(result, Iterator) else (result, False)


@_watching_memory()
def _call_within_limits(function: Function, arguments: Arguments) -> tuple[Any, bool]:
    deadline = time.monotonic() + MAX_SECONDS
    ceiling = tracemalloc.get_traced_memory()[0] + MAX_BYTES

    def is_over() -> bool:
        return time.monotonic() > deadline or tracemalloc.get_traced_memory()[0] > ceiling

    # `while True: pass` never reaches a new line, so single instructions are watched too.
    return _call_until(is_over, ("line", "opcode"), function, arguments)


def _call_until(
    is_over: Callable[[], bool], events: tuple[str, ...], function: Function, arguments: Arguments
) -> tuple[Any, bool]:
    running, home = True, getattr(function, "__globals__", None)

    class Stop(Endless):
        def __del__(self) -> None:
            # Raising switched the tracing off. If a bare `except:` swallowed us, switch it on.
            if running:
                sys._getframe(1).f_trace = watch
                sys.settrace(watch)

    def watch(frame: FrameType, event: str, argument: object) -> Any:
        if event == "call":
            frame.f_trace_opcodes = "opcode" in events and frame.f_globals is home
        elif event in events and is_over():
            raise Stop
        return watch

    previous = sys.gettrace()
    sys.settrace(watch)
    try:
        return _call(function, arguments)
    finally:
        running = False
        sys.settrace(previous)
