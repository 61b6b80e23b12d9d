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
from minitok.errors import MinitokError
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
    _refuse_repeats(command)
    try:
        sys.exit(command.main(arguments, prog_name="minitok", standalone_mode=False) or 0)
    except typer.TyperException as mistake:
        usage = io.StringIO()
        mistake.show(usage)  # type: ignore[attr-defined]
        print(retranslate(usage.getvalue(), FROM_TYPER), end="", file=sys.stderr)
        sys.exit(mistake.exit_code)


def _refuse_repeats(command: Any) -> None:
    """Of an option that is given twice, the parser would keep only the last value."""
    make_parser = command.make_parser

    def strict_parser(context: Any) -> Any:
        parser = make_parser(context)
        parse = parser.parse_args

        def parse_strictly(args: list[str]) -> Any:
            values, rest, order = parse(args)
            for option in order:
                if order.count(option) > 1 and not (option.multiple or option.is_flag):
                    raise MinitokError("{flag} is given twice. Give it once.", flag=option.opts[0])
            return values, rest, order

        parser.parse_args = parse_strictly
        return parser

    command.make_parser = strict_parser
    for inner in getattr(command, "commands", {}).values():
        _refuse_repeats(inner)
