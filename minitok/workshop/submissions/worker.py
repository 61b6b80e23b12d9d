"""A process for work on a stranger's data, which is ended if it takes too long.

The library limits each call of a regex, but a slow one can be called a million times, and a chain
of normalizers can swell a text without end. Only another process can be stopped in mid-call.
"""

import multiprocessing
import os
import sys
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.process import BaseProcess
from pathlib import Path
from types import ModuleType
from typing import Any, Self, cast

from tqdm import tqdm

from minitok.errors import MinitokError
from minitok.support.language import set_language
from minitok.support.messages import current_language, translatable
from minitok.training.workers import become_worker
from minitok.workshop.submissions.findings import Outcome, failing_in_both, say

_STARTING = threading.Lock()  # a start changes the environment for a moment


class Worker:
    """It starts on the first call, and again after it has been ended."""

    def __init__(self) -> None:
        self._process: BaseProcess | None = None

    def run(self, task: Callable[[], Outcome], seconds: float, memory_bytes: int) -> Outcome:
        """`task` must survive pickling. Memory is limited on Linux only."""
        try:
            if self._process is None:
                with _STARTING:
                    self._start()
            self._pipe.send((task, memory_bytes, current_language()))
            self._pipe.recv()  # the task has arrived and its modules are in: start the clock
            if not self._pipe.poll(max(seconds, 0)):
                self.close()
                message = translatable("The work ran past its limit of {seconds:.0f} seconds.")
                raise MinitokError(say(message, seconds=seconds))
            outcome = self._pipe.recv()
        except (EOFError, OSError):
            self.close()
            message = translatable("The process that worked on it died, perhaps for memory.")
            raise MinitokError(say(message)) from None
        if isinstance(outcome, MinitokError):
            raise outcome
        return cast(Outcome, outcome)

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs,), daemon=True)
        # A new Python looks for modules in the current folder first, and that may be an entry's.
        before = os.environ.get("PYTHONSAFEPATH", "")  # empty means not set
        os.environ["PYTHONSAFEPATH"] = "1"
        # It would also run the caller's script again, of which the tasks need nothing.
        script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            process.start()
        finally:
            sys.modules["__main__"] = script
            os.environ["PYTHONSAFEPATH"] = before
        self._process = process
        theirs.close()

    def close(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.join()
            self._pipe.close()
            self._process = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _serve(pipe: Any) -> None:
    become_worker()
    warnings.simplefilter("ignore")
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which a killed process would leak
    with suppress(EOFError, BrokenPipeError):
        while True:
            task, memory_bytes, language = pipe.recv()
            set_language(language)
            pipe.send(None)
            _allow_memory(memory_bytes)
            outcome = _attempt(task, memory_bytes)
            _allow_memory(None)
            pipe.send(outcome)


def _attempt(task: Callable[[], object], memory_bytes: int) -> object:
    try:
        return failing_in_both(task)
    except MinitokError as error:
        return error
    except MemoryError:
        message = translatable("The work ran past its limit of {megabytes:,} MB.")
        return MinitokError(say(message, megabytes=memory_bytes // 10**6))
    except Exception as error:  # one entry's odd file must not stop the others
        message = translatable("It could not be run: {error}.")
        return MinitokError(say(message, error=f"{type(error).__name__}: {error}"))


def _allow_memory(extra_bytes: int | None) -> None:
    """So much more than is in use now, or all that the system allows."""
    if sys.platform == "linux":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_AS)
        soft = hard
        if extra_bytes is not None:
            pages = int(Path("/proc/self/statm").read_bytes().split()[0])
            wanted = pages * os.sysconf("SC_PAGE_SIZE") + extra_bytes
            soft = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(resource.RLIMIT_AS, (soft, hard))
