"""`convert`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from minitok import Tokenizer
from minitok.cli.options import (
    Force,
    tokenizer_files,
    with_its_settings,
)
from minitok.cli.saving import Output
from minitok.errors import MinitokError
from minitok.support.files import read_utf8
from minitok.support.progress import notice


def convert(
    source: Annotated[
        str, Argument(metavar="IN", help="Any tokenizer, or your own list of merges in JSON.")
    ],
    name: Annotated[
        str, Option("--output", "-o", help="A .json, .tiktoken or .gguf file, or a folder.")
    ],
    pattern: Annotated[
        str | None, Option(help="If the file has none: polish, gpt2, cl100k, o200k, none, a regex.")
    ] = None,
    merges_key: Annotated[str | None, Option(help="The JSON key that holds the merges.")] = None,
    special: Annotated[list[str] | None, Option(help="Add a special token. Repeatable.")] = None,
    chat_template: Annotated[
        str | None, Option(help="For a folder: chatml, llama-3.1 or a Jinja file.")
    ] = None,
    lowercase: Annotated[
        bool | None, Option(help="For vocab.txt. [default: if no token has a capital]")
    ] = None,
    force: Force = False,
) -> None:
    """Convert a tokenizer to another format, keeping its ids."""
    template_file = Path(chat_template) if chat_template and _is_file(chat_template) else None
    inputs = [*tokenizer_files(source), *filter(None, [template_file])]
    output = Output.named(name, inputs, force)
    if chat_template and not output.holds_settings:
        raise MinitokError("A file has no place for a chat template. Give -o a folder.")
    tokenizer = Tokenizer.convert(
        with_its_settings(source) if output.holds_settings else source,
        pattern=pattern,
        lowercase=lowercase,
        merges_key=merges_key,
    ).with_tokens(special or [], special=True)
    if chat_template:
        template = read_utf8(template_file) if template_file else chat_template
        tokenizer = tokenizer.with_chat_template(template)
    output.save(tokenizer)
    notice("Wrote {path}: {size:,} tokens.", path=output.path, size=tokenizer.vocab_size)


def _is_file(template: str) -> bool:
    return "{" not in template and Path(template).is_file()
