"""The command line: thin wrappers round the library. `commands.py` lists them.

Commands import pandas and matplotlib when they run, so that the others start quickly. This file
needs only the standard library, so that `minitok doctor` runs when a dependency is missing.
"""

import errno
import io
import os
import signal
import sys
import warnings
from typing import NoReturn

from minitok.errors import MinitokError
from minitok.support.borrowed import FROM_THE_SYSTEM, retranslate
from minitok.support.language import require_known_language
from minitok.support.messages import translate
from minitok.support.progress import notice


def main(arguments: list[str] | None = None) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # the console may not be UTF-8
    # Leave as on Ctrl-C, so that workers are ended and half-written files removed.
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: notice(
                "Note: {message}", message=str(message)
            )
            try:
                require_known_language()
                _run(arguments)
            finally:
                sys.stdout.flush()
    except MinitokError as error:
        _say_error(error)
    except ImportError as error:
        message = translate(
            "A package is missing or does not load ({cause}). For the remedy, run: minitok doctor",
            cause=error,
        )
        _say_error(message)
    except UnicodeEncodeError as error:
        text = error.object[:80]
        _say_error(translate("{text!r} is not valid UTF-8. If it is a file, rename it.", text=text))
    except MemoryError:
        _say_error(
            translate("The memory ran out. Use less text, fewer --workers or a --min-word-count.")
        )
    except OSError as error:
        # Windows reports a closed pipe as EINVAL.
        if error.errno in (errno.EPIPE, errno.EINVAL) and not error.filename:
            # The reader has all it wants. Python would complain when it flushes again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        else:
            cause = retranslate(str(error.strerror or error), FROM_THE_SYSTEM)
            _say_error(f"{cause}: {error.filename}" if error.filename else cause)
    finally:
        signal.signal(signal.SIGTERM, before)
    sys.exit(1)


def _run(arguments: list[str] | None) -> NoReturn:
    if (sys.argv[1:] if arguments is None else arguments) == ["doctor"]:
        from minitok.cli.doctor import doctor

        doctor()
        sys.exit(0)
    from minitok.cli.commands import run

    run(arguments)


def _say_error(cause: object) -> None:
    notice("Error: {message}", message=str(cause))
