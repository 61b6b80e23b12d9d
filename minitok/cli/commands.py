"""All the commands, in the order in which the help lists them."""

import io
import sys
from typing import Any, NoReturn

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
from minitok.cli.polish import translate_help
from minitok.support.borrowed import FROM_TYPER, retranslate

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


def whole_command() -> Any:
    return typer.main.get_command(app)


def run(arguments: list[str] | None) -> NoReturn:
    command = whole_command()
    translate_help(command)
    try:
        sys.exit(command.main(arguments, prog_name="minitok", standalone_mode=False) or 0)
    except typer.TyperException as mistake:
        usage = io.StringIO()
        mistake.show(usage)  # type: ignore[attr-defined]
        print(retranslate(usage.getvalue(), FROM_TYPER), end="", file=sys.stderr)
        sys.exit(mistake.exit_code)
