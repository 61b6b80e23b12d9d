"""The command line: thin wrappers round the library.

Commands import pandas and matplotlib when they run, so that the others start quickly.
"""

import errno
import io
import os
import signal
import sys
import warnings
from typing import NoReturn

import typer

from minitok.cli import (
    codec,
    convert,
    corpus,
    demo,
    learner,
    lm,
    measuring,
    nmt,
    participants,
    setup,
    training,
    vocabulary,
)
from minitok.errors import MinitokError
from minitok.support.language import require_known_language
from minitok.support.progress import notice

app = typer.Typer(
    help="Build a tokenizer for an LLM from scratch, train it on Polish and measure it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    demo.demo,
    training.train,
    training.count,
    codec.encode,
    codec.decode,
    codec.tokenize,
    convert.convert,
    measuring.show,
    measuring.measure,
    measuring.sweep,
    *vocabulary.COMMANDS,
    *learner.COMMANDS,
    *participants.COMMANDS,
    *setup.COMMANDS,
):
    app.command()(command)
app.callback()(setup.main_options)
app.add_typer(corpus.app, name="corpus")
app.add_typer(lm.app, name="lm")
app.add_typer(nmt.app, name="nmt")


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
                app(arguments, prog_name="minitok")
            finally:
                sys.stdout.flush()
    except MinitokError as error:
        _say_error(error)
    except UnicodeEncodeError as error:
        _say_error(f"{error.object[:80]!r} is not valid UTF-8. If it is a file, rename it.")
    except MemoryError:
        _say_error("The memory ran out. Use less text, fewer --workers or a --min-word-count.")
    except OSError as error:
        # Windows reports a closed pipe as EINVAL.
        if error.errno in (errno.EPIPE, errno.EINVAL) and not error.filename:
            # The reader has all it wants. Python would complain when it flushes again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        else:
            where = f": {error.filename}" if error.filename else ""
            _say_error(f"{error.strerror or error}{where}")
    finally:
        signal.signal(signal.SIGTERM, before)
    sys.exit(1)


def _say_error(cause: object) -> None:
    notice("Error: {message}", message=str(cause))
