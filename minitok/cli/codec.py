"""`encode`, `decode` and `tokenize`. All three stream, so a file may have any size."""

import codecs
import re
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from minitok import Tokenizer
from minitok.cli.options import (
    Encoding,
    Field,
    Force,
    Globs,
    KeepLayout,
    TokenizerName,
    Workers,
    file_name,
    tokenizer_files,
    workers_or_default,
)
from minitok.core.safe_cuts import SafeCuts
from minitok.core.streaming import PIECE_SIZE, decode_in_pieces, encode_in_pieces
from minitok.corpus import tokenize_files
from minitok.corpus.reading import has_records
from minitok.errors import MinitokError, warn
from minitok.formats.json_values import brief
from minitok.support.files import (
    STANDARD_STREAM,
    read_exactly,
    require_encoding,
)
from minitok.support.messages import translate
from minitok.support.outputs import require_replaceable, writing_file
from minitok.support.progress import notice

if TYPE_CHECKING:
    from minitok.measure.subjects import ForeignSubject

InputFile = Annotated[
    Path, Argument(metavar="[FILE]", help="[default: standard input]", show_default=False)
]
OutputFile = Annotated[
    Path | None,
    Option("--output", "-o", parser=file_name, metavar="FILE", help="[default: standard output]"),
]

_BETWEEN_IDS = str.maketrans(",;[]", "    ")
_NOT_AN_ID = re.compile(r"(?<!\S)(?!-?[0-9]{1,18}(?!\S))\S+")


def encode(
    tokenizer: TokenizerName,
    file: InputFile = STANDARD_STREAM,
    output: OutputFile = None,
    special: Annotated[
        str, Option(help="What a special token's spelling is: text, parse (the token) or raise.")
    ] = "text",
    add_special_tokens: Annotated[bool, Option(help="Add what the post-processor adds.")] = True,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Print a text's ids. Nothing is tidied, so `decode` gives back the exact bytes."""
    loaded = _load(tokenizer, output, [file], force)
    if has_records(file):
        warn(
            "All of {file} is encoded, syntax too. `minitok tokenize` takes one field of it.",
            file=file,
        )
    if output and output.suffix.lower() in (".bin", ".npy"):
        raise MinitokError(
            "{output} would hold the ids as decimal text. `minitok tokenize` writes an array.",
            output=output,
        )
    if isinstance(loaded, Tokenizer):
        mode: Any = special
        convert: Any = partial(loaded.encode, special=mode, add_special_tokens=False)
        convert("")  # a wrong mode is refused for an empty text too
        before, after = _controls(loaded) if add_special_tokens else ([], [])
    elif special == "text":
        convert, (before, after) = loaded.encode, loaded.controls
    else:
        raise MinitokError(
            "--special {special} needs our own encoder: leave out hf: or spm:.", special=special
        )
    rows = encode_in_pieces(read_exactly(file, encoding, PIECE_SIZE), convert, _cuts(loaded))
    _write(_printed(chain([before], rows, [after]) if add_special_tokens else rows), output, force)


def _controls(tokenizer: Tokenizer) -> tuple[list[int], list[int]]:
    """The ids that the post-processor puts before a text, and after it."""
    ids = tokenizer.post_processor.add_controls([-1]) if tokenizer.post_processor else [-1]
    if ids.count(-1) != 1:
        raise MinitokError("Its template repeats or drops the text: add --no-add-special-tokens.")
    return ids[: ids.index(-1)], ids[ids.index(-1) + 1 :]


def _printed(rows: Iterable[list[int]]) -> Iterator[bytes]:
    for number, ids in enumerate(filter(None, rows)):
        yield (" " * bool(number) + " ".join(map(str, ids))).encode("ascii")
    yield b"\n"


def decode(
    tokenizer: TokenizerName,
    file: InputFile = STANDARD_STREAM,
    output: OutputFile = None,
    skip_special_tokens: Annotated[bool, Option("--skip-special-tokens")] = False,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Turn ids, parted by white space or commas, back into text."""
    require_encoding(encoding)
    loaded = _load(tokenizer, output, [file], force)
    remedy = translate(
        "`decode` reads ids as `encode` prints them. Read an array of `tokenize` with NumPy."
    )
    if file.with_name(f"{file.name}.json").is_file() and file.suffix.lower() in (".bin", ".npy"):
        raise MinitokError(remedy)
    rows = _parsed(read_exactly(file, "utf-8-sig", PIECE_SIZE, remedy=remedy))
    if isinstance(loaded, Tokenizer):
        skipped = set(loaded.special_tokens.values())
        if skip_special_tokens:
            rows = ([i for i in ids if i not in skipped] for ids in rows)
    elif skip_special_tokens:
        raise MinitokError("--skip-special-tokens needs our own decoder: leave out hf: or spm:.")
    blocks = decode_in_pieces(rows, loaded.decode_bytes, _cuts(loaded))
    if "ż".encode(encoding, "replace") != "ż".encode():
        blocks = codecs.iterencode(codecs.iterdecode(blocks, "utf-8", "replace"), encoding)
    try:
        _write(blocks, output, force)
    except UnicodeEncodeError as error:
        raise MinitokError(
            "{encoding} has no {object!r}.", encoding=encoding, object=error.object[error.start]
        ) from None


def _parsed(blocks: Iterable[str]) -> Iterator[list[int]]:
    unfinished = ""
    for block in chain(blocks, [" "]):
        text = unfinished + block.translate(_BETWEEN_IDS)
        if (wrong := _NOT_AN_ID.search(text)) and text[wrong.start() :] != "-":
            raise MinitokError(
                "{wrong} is not an id. Give whole numbers, as `encode` prints.",
                wrong=brief(wrong[0]),
            )
        words = text.split()
        unfinished = "" if text[-1].isspace() else words.pop()
        yield list(map(int, words))


def tokenize(
    tokenizer: TokenizerName,
    inputs: Annotated[
        list[Path], Argument(metavar="INPUT...", help="Folders, or files of text or records.")
    ],
    output: Annotated[
        Path, Option("--output", "-o", parser=file_name, metavar="FILE", help="A .bin or .npy.")
    ],
    eot: Annotated[
        str | None, Option(metavar="TOKEN", help="Put this token after each document.")
    ] = None,
    special: Annotated[
        bool, Option("--special", help="Read a special token in the text as that token.")
    ] = False,
    workers: Workers = None,
    encoding: Encoding = "utf-8",
    field: Field = None,
    keep_layout: KeepLayout = True,
    glob: Globs = None,
    force: Force = False,
) -> None:
    """Turn a corpus into one flat array of ids, to train a model on."""
    facts = tokenize_files(
        _load(tokenizer, output, inputs, force),
        inputs,
        output,
        eot=eot,
        special=special,
        encoding=encoding,
        field=field,
        keep_layout=keep_layout,
        glob=glob,
        workers=workers_or_default(workers, inputs),
        force=force,
    )
    notice(
        "Wrote {output} and {name}.json. Ids: {tokens:,}, as {dtype}. Documents: {documents:,}.",
        output=output,
        name=output.name,
        tokens=facts["tokens"],
        dtype=facts["dtype"],
        documents=facts["documents"],
    )


def _load(
    name: str, output: Path | None, inputs: list[Path], force: bool
) -> "Tokenizer | ForeignSubject":
    if output:
        require_replaceable(output, inputs=[*inputs, *tokenizer_files(name)], force=force)
    if not name.startswith(("hf:", "spm:")):
        return Tokenizer.load(name)
    from minitok.measure.subjects import foreign_subject

    return foreign_subject(name)


def _cuts(loaded: "Tokenizer | ForeignSubject") -> SafeCuts:
    return SafeCuts.of(loaded) if isinstance(loaded, Tokenizer) else loaded.cuts


def _write(blocks: Iterable[bytes], output: Path | None, force: bool) -> None:
    if output is None:
        sys.stdout.buffer.writelines(blocks)
        return
    with writing_file(output, force=force) as scratch, scratch.open("wb") as file:
        file.writelines(blocks)
