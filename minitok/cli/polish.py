"""The help of the commands, in the learner's language."""

from collections.abc import Iterator
from typing import Any

from minitok.support.borrowed import FROM_TYPER, retranslate
from minitok.support.messages import translate


def with_help(command: Any) -> Iterator[Any]:
    """Each command, subcommand, argument and option that has a text of help."""
    yield from (each for each in (command, *command.params) if each.help)
    for subcommand in getattr(command, "commands", {}).values():
        yield from with_help(subcommand)


def translate_help(command: Any) -> None:
    for each in with_help(command):
        each.help = translate(each.help)
        if page := getattr(each, "get_help", None):
            each.get_help = lambda context, page=page: retranslate(page(context), FROM_TYPER)
