"""Where entries are, and what one holds.

An entry is a stranger's data, so its limits are tighter than the library's. No file is opened until
the whole folder has passed them.
"""

import os
import re
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from minitok.errors import MinitokError
from minitok.formats.json_values import brief, reading
from minitok.recipes import Recipe, parse_recipes
from minitok.support.files import composed, name_key, read_utf8
from minitok.support.messages import translate

MAX_FILES = 500
MAX_FILE_BYTES = 25_000_000
MAX_FOLDER_BYTES = 100_000_000
MAX_WRITE_UP_BYTES = 1_000_000
MAX_RECIPE_BYTES = 20_000
MAX_NAME_CHARS = 80
MAX_PATH_CHARS = 180  # Windows allows 260, and the clone's own place needs the rest
MAX_TOKENIZERS = 16
MAX_VOCAB_SIZE = 300_000
MAX_TOKEN_BYTES = 512

EXAMINING_SECONDS = 90.0  # one tokenizer
FOLDER_SECONDS = 900.0  # all of a folder's tokenizers, retraining included
EXAMINING_MEMORY_BYTES = 600_000_000
RETRAINING_MEMORY_BYTES = 6_000_000_000

PARTICIPANTS, RECIPE, WRITE_UP = "participants", "recipe.toml", "README.md"
EXAMPLES = ("example-each-word-once", "example-one-book", "example-vocabulary-sweep")  # our own

_RESERVED = (".", "example-", "leaderboard.", "readme.")
_LEFT_BY_TOOLS = {".git", ".venv", "__pycache__", ".ipynb_checkpoints"}
_NOT_ON_WINDOWS = re.compile(r'[<>:"/\\|?*]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.I)
_NOT_TOKENIZERS = (".training.json", "tokenizer_config.json", "results.json", ".minitok.json")
_OTHER_FORMATS = (".model", ".tiktoken", ".bpe", ".vocab", ".codes", ".gguf", ".pkl", ".pickle")
# A merge or a token in a list: [97, 98], ["a", "b"], "a b", "ab": 256, or a line such as "a b".
_ROW = re.compile(
    rb"""\[\s*(\d+|"[^"]{1,99}")\s*,\s*["\d]|"[^" ]{1,99} [^" ]{1,99}"\s*,|":\s*\d{3,}\s*,"""
    rb"|^\S{1,99} \S{1,99}\r?\n(?=\S{1,99} \S{1,99}\r?$)",
    re.MULTILINE,
)
_ROWS_OF_A_TOKENIZER = 10
_JUNCTION = 0xA0000003  # Windows' other kind of link to a folder


def require_within(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        message = translate(
            "{what} is {amount:,}, and the limit is {limit:,}.",
            what=what,
            amount=amount,
            limit=limit,
        )
        raise MinitokError(message)


def require_vocab_size(size: int) -> None:
    require_within(size, MAX_VOCAB_SIZE, translate("The vocabulary size"))


def require_tokenizer_count(count: int) -> None:
    require_within(count, MAX_TOKENIZERS, translate("The number of tokenizers"))


def clone_root() -> Path | None:
    """The root of the clone that holds the current folder, if there is one."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        markers = ("pyproject.toml", ".git")
        if (folder / PARTICIPANTS).is_dir() and any((folder / name).exists() for name in markers):
            return folder
    return None


def participants_folder() -> Path:
    """The way from the current folder to the clone's participants/."""
    return Path(os.path.relpath((clone_root() or Path.cwd()) / PARTICIPANTS))


def entry_name(folder: Path) -> str:
    return composed(_spelled_out(folder).name)


def _spelled_out(folder: Path) -> Path:
    """With no "." or "..", and with no link followed."""
    return Path(os.path.normpath(folder.absolute()))


def require_portable(name: str) -> None:
    """One name that Windows cannot hold would stop everyone there from cloning the repository."""
    length = translate("The length of {name}", name=brief(name))
    require_within(len(composed(name)), MAX_NAME_CHARS, length)
    if not name or not name.isprintable() or _NOT_ON_WINDOWS.search(name):
        message = translate(
            "The name {name} does not work on every system. Avoid "
            '< > : " / \\ | ? *, a final dot or space, and device names such as CON.',
            name=brief(name),
        )
        raise MinitokError(message)


def require_entry_name(name: str) -> None:
    require_portable(name)
    if name_key(name).startswith(_RESERVED):
        message = translate(
            "A name cannot begin with any of {starts}: those are kept for the project's own files.",
            starts=", ".join(map(repr, _RESERVED)),
        )
        raise MinitokError(message)


def require_clonable(paths: Iterable[str]) -> None:
    """The paths lead from the repository's root. All must fit in one clone, on any system."""
    spellings: dict[str, str] = {}
    for path in paths:
        length = translate("The length of the path {path}", path=brief(path))
        require_within(len(path), MAX_PATH_CHARS, length)
        names = path.split("/")
        for depth, name in enumerate(names, 1):
            require_portable(name)
            start = "/".join(names[:depth])
            _require_one_spelling(start, spellings.setdefault(name_key(start), start))


def _require_one_spelling(name: str, twin: str) -> None:
    if name != twin:
        message = translate(
            "{name} and {twin} differ only in case or in Unicode form, so they are one name on "
            "Windows or macOS.",
            name=name,
            twin=twin,
        )
        raise MinitokError(message)


@dataclass(frozen=True)
class Contents:
    """Files by their composed path inside the folder."""

    tokenizers: dict[str, Path]
    homemade: list[str]  # merges in some other format
    recipe: Path | None
    write_up: Path | None


def require_folder(folder: Path) -> None:
    if not folder.is_dir() and not folder.is_symlink():
        message = translate(
            "{folder} is not a folder. Give your entry's folder, such as {example}; "
            "`minitok new` makes one, and `minitok inspect` takes a single tokenizer.",
            folder=folder,
            example=(participants_folder() / "Ala").as_posix(),
        )
        raise MinitokError(message)


def read_contents(folder: Path) -> Contents:
    _require_own_name(_spelled_out(folder))
    files = _plain_files(folder)
    tokenizers, homemade = {}, []
    for name, path in files.items():
        key = name_key(path.name)
        if key.endswith(_NOT_TOKENIZERS):
            continue
        data = path.read_bytes() if key.endswith((".json", ".txt")) else b""
        has_its_keys = all(k in data for k in (b'"model"', b'"pre_tokenizer"', b'"added_tokens"'))
        is_named_so = f".{key}".endswith(".tokenizer.json")
        if (is_named_so or (has_its_keys and key.endswith(".json"))) and not key.startswith("."):
            tokenizers[name] = path
        elif not key.startswith("._") and _looks_like_a_tokenizer(key, data):
            homemade.append(name)
    require_tokenizer_count(len(tokenizers))

    at_top = {name_key(name): path for name, path in files.items() if "/" not in name}
    pages = [path for key, path in at_top.items() if key.endswith(".md") and key != "results.md"]
    write_up = at_top.get(name_key(WRITE_UP), pages[0] if pages else None)
    return Contents(tokenizers, homemade, at_top.get(RECIPE), write_up)


def _looks_like_a_tokenizer(name: str, data: bytes) -> bool:
    """By its name, or by a long list in it, under whatever key."""
    if name.endswith(_OTHER_FORMATS) or (data and re.search("merges|vocab", name)):
        return True
    rows = sum(1 for _ in islice(_ROW.finditer(data), _ROWS_OF_A_TOKENIZER))
    return rows == _ROWS_OF_A_TOKENIZER or b'merges"' in data


def _require_own_name(folder: Path) -> None:
    if folder.name not in EXAMPLES:
        require_entry_name(folder.name)
    twins = [p.name for p in folder.parent.glob("*") if name_key(p.name) == name_key(folder.name)]
    if len(twins) > 1:
        _require_one_spelling(*sorted(twins)[:2])


def _plain_files(folder: Path) -> dict[str, Path]:
    files, inside, total = {}, [], 0
    for count, (path, status) in enumerate(_walk(folder)):
        name = composed(path.relative_to(folder).as_posix()) if count else entry_name(folder)
        require_within(count, MAX_FILES, translate("The number of files and folders"))
        is_junction = getattr(status, "st_reparse_tag", 0) == _JUNCTION
        if is_junction or not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
            message = translate(
                "{name} is a link or a device, and those are never followed.", name=name
            )
            raise MinitokError(message)
        inside.append(Path(PARTICIPANTS, entry_name(folder), path.relative_to(folder)).as_posix())
        if stat.S_ISREG(status.st_mode):
            size = translate("The size of {name} in bytes", name=name)
            require_within(status.st_size, MAX_FILE_BYTES, size)
            total += status.st_size
            require_within(total, MAX_FOLDER_BYTES, translate("The size of the folder in bytes"))
            files[name] = path
    require_clonable(inside)
    return dict(sorted(files.items()))


def _walk(path: Path) -> Iterator[tuple[Path, os.stat_result]]:
    """Lazily, so that the caller can refuse a folder before it is entered."""
    status = path.lstat()
    yield path, status
    if stat.S_ISDIR(status.st_mode):
        for inner in sorted(path.iterdir()):
            if inner.name not in _LEFT_BY_TOOLS and not inner.match(".minitok-*.part"):
                yield from _walk(inner)


def read_recipes(path: Path) -> list[Recipe]:
    with reading(path):
        recipes = parse_recipes(read_utf8(path, MAX_RECIPE_BYTES))
        require_tokenizer_count(len(recipes))
        for recipe in recipes:
            require_portable(recipe.file)
            require_vocab_size(recipe.settings.get("prune_from") or recipe.settings["vocab_size"])
        return recipes
