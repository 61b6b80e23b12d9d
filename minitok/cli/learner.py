"""`progress`."""

import json
from dataclasses import asdict
from typing import Annotated

from typer import Option

from minitok.support.messages import translate
from minitok.support.progress import printable


def progress(
    as_json: Annotated[bool, Option("--json", help="Print JSON instead of a list.")] = False,
) -> None:
    """Show which exercises you have solved, and what comes next. It runs your my_tokenizer.py."""
    from minitok.workshop.learner.progress import current_progress

    found = current_progress()
    if as_json:
        print(json.dumps(asdict(found), indent=2))
    else:
        print(printable(translate("Your code is kept in {file}", file=found.file)), end="\n\n")
        print(found)


COMMANDS = (progress,)
