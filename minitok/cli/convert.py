"""`convert`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated
from warnings import catch_warnings

from typer import Argument, Option

from minitok import Tokenizer
from minitok.cli.options import Force, names_a_folder, tokenizer_files, warn_of_settings_beside
from minitok.errors import MinitokError, warn
from minitok.formats.folders import CONFIG, LAYOUTS, files_in
from minitok.support.files import COMPRESSIONS, read_utf8
from minitok.support.progress import notice
from minitok.support.receipts import Receipt, require_safe_output


def convert(
    source: Annotated[
        str, Argument(metavar="IN", help="Any tokenizer, or your own list of merges in JSON.")
    ],
    name: Annotated[
        str, Option("--output", "-o", help="A .json or .tiktoken file, or a transformers folder.")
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
    output, suffix = Path(name), Path(name).suffix.lower()
    is_file = suffix in (".json", ".tiktoken") and not names_a_folder(name)
    if suffix in (".txt", ".model", *COMPRESSIONS) or (chat_template and is_file):
        raise MinitokError("The output is .json, .tiktoken or a folder; with a template, a folder.")
    inputs = [Path(source), *tokenizer_files(source), *map(Path, _template_file(chat_template))]
    require_safe_output(output, inputs, force)
    if not is_file and _is_tokenizer_of(output, Path(source)):
        source = str(output)  # the folder is rewritten, so all of it is read
    warn_of_settings_beside(source)
    tokenizer = Tokenizer.convert(
        source, pattern=pattern, lowercase=lowercase, merges_key=merges_key
    )
    tokenizer = tokenizer.with_tokens(special or [], special=True)
    if chat_template:
        written = map(read_utf8, _template_file(chat_template))
        tokenizer = tokenizer.with_chat_template(next(written, chat_template))
    if is_file:
        tokenizer.save(output)
        if tokenizer.chat_template or tokenizer.config:
            warn("A file has no place for the chat template and other settings. Write a folder.")
    else:
        receipt = Receipt(output / ".minitok-convert.json", "convert", [output / "tokenizer.json"])
        receipt.require_safe(force or _only_grows(output, tokenizer))
        tokenizer.save_pretrained(output)
        receipt.write({})
    notice("Wrote {output}: {vocab_size:,} tokens.", output=output, vocab_size=tokenizer.vocab_size)


def _template_file(template: str | None) -> list[str]:
    return [template] if template and "{" not in template and Path(template).is_file() else []


def _only_grows(folder: Path, new: Tokenizer) -> bool:
    """Whether the folder's tokenizer lives on in the new one, token for token."""
    with suppress(MinitokError), catch_warnings(action="ignore"):
        return Tokenizer.load(folder / "tokenizer.json").vocab.items() <= new.vocab.items()
    return False


def _is_tokenizer_of(folder: Path, file: Path) -> bool:
    """Whether `file` is the tokenizer that a model's folder, with its settings, would load."""
    files = files_in(folder) if folder.is_dir() else {}
    layout = next((names for names in LAYOUTS if set(names) <= files.keys()), ())
    is_first = file.is_file() and any(files[name].samefile(file) for name in layout)
    return is_first and CONFIG in files
