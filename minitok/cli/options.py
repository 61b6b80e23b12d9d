"""Arguments that several commands share."""

import os
import re
from collections.abc import Callable, Iterable
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from minitok.corpus.reading import walk
from minitok.errors import MinitokError
from minitok.formats.folders import CONFIG, files_in, layout_of
from minitok.formats.loading import files_of
from minitok.support.files import COMPRESSIONS
from minitok.training.settings import PLAIN_SETTINGS

Command = Callable[..., None]

_SMALL_BYTES = 100_000_000


def file_name(name: str | Path) -> Path:
    """For an output. `Path` alone would drop the final slash, and write a file of that name."""
    if names_a_folder(str(name)):
        raise MinitokError("{path} is a folder. Give the name of a file to write.", path=name)
    if Path(name).suffix.lower() in COMPRESSIONS:
        raise MinitokError("{name} would not be compressed. Choose a plain name.", name=name)
    return Path(name)


TokenizerName = Annotated[
    str,
    Argument(metavar="TOKENIZER", help="A file, a folder, a hub name, pl-32k, hf:NAME, ..."),
]
Encoding = Annotated[str, Option(help="Of the text, such as windows-1250, iso-8859-2 or utf-16.")]
Field = Annotated[
    list[str] | None,
    Option(help="The key or column with the text in records. Repeatable. [default: text]"),
]
KeepLayout = Annotated[
    bool,
    Option("--keep-layout/--tidy", help="--tidy drops empty lines, and spaces that end a line."),
]
Globs = Annotated[
    list[str] | None, Option("--glob", help="Choose a folder's files, as in '*.py'. Repeatable.")
]
Force = Annotated[bool, Option("--force", help="Replace files even if that loses your work.")]
CorpusName = Annotated[
    str | None,
    Option("--corpus", help="standard, sample or a folder. [default: the class's, or standard]"),
]
Workers = Annotated[
    int | None, Option(min=1, max=60, help="Processes to use. [default: up to 8, for over 100 MB]")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON instead of a table.")]


def with_settings(*names: str) -> Callable[[Command], Command]:
    """Give a command a flag for each training setting named. Those given arrive as `settings`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**arguments: Any) -> None:
            given = {name: value for name in names if (value := arguments.pop(name)) is not None}
            command(**arguments, settings=given)

        own = [p for p in signature(command).parameters.values() if p.name != "settings"]
        run.__dict__["__signature__"] = Signature([*own, *map(_flag, names)])
        return run

    return decorate


def flag_of(setting: str) -> str:
    return "--special" if setting == "special_tokens" else f"--{setting.replace('_', '-')}"


def _flag(name: str) -> Parameter:
    setting = PLAIN_SETTINGS[name]
    kind, meaning = setting.metadata["kind"], setting.metadata["help"]
    option = Option(
        flag_of(name), help=meaning + f" [default: {setting.default}]" * bool(setting.default)
    )
    annotated: Any = Annotated  # mypy reads a subscript of the real one as a type
    annotation = annotated[(list[str] if kind is list else kind) | None, option]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def workers_or_default(workers: int | None, inputs: Iterable[Path] | None = None) -> int:
    """For a small corpus, starting processes costs more than they save."""
    if workers:
        return workers
    files = (file for path in inputs or () for file in (walk(path)[0] if path.is_dir() else [path]))
    is_small = inputs is not None and sum(file.stat().st_size for file in files) < _SMALL_BYTES
    return 1 if is_small else min(os.cpu_count() or 1, 8)


def names_a_folder(name: str) -> bool:
    return name.endswith(("/", os.sep)) or Path(name).is_dir()


def tokenizer_files(name: str) -> list[Path]:
    """The files that no output may replace, since this tokenizer is read from them."""
    return files_of(re.sub("^(hf|spm):", "", name))


def with_its_settings(name: str) -> str:
    """A model's folder in place of its tokenizer's file, so that the chat template is not lost."""
    files = files_in(Path(name).parent) if Path(name).is_file() else {}
    is_its_own = any(files[file].samefile(name) for file in layout_of(files))
    return str(Path(name).absolute().parent) if is_its_own and CONFIG in files else name
