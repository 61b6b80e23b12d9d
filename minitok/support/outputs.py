"""The one rule for every command's outputs.

A command replaces a file only if minitok wrote it and nobody has changed it since. Anything else
needs --force. What minitok wrote is listed, by hash, in a hidden `.minitok.json` beside it.
"""

import hashlib
import os
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from minitok.errors import MinitokError
from minitok.support.files import (
    STANDARD_STREAM,
    as_json,
    name_key,
    read_json,
    sha256_of,
    write_json,
)
from minitok.support.staging import clear_leftovers, finish_saving, replacing, whole_folder

RECORD = ".minitok.json"

Facts = dict[str, str]  # a file's "sha256", and whatever its writer wants to know of it later

_MAX_RECORD_BYTES = 20_000_000
_MAX_TEXT_BYTES = 20_000_000
_DAMAGED = (MinitokError, OSError, LookupError, TypeError, AttributeError)


@contextmanager
def writing_file(path: Path, *, inputs: Iterable[Path] = (), force: bool = False) -> Iterator[Path]:
    """Apply the rule, and yield a scratch file that becomes `path` if the block succeeds."""
    require_replaceable(path, inputs=inputs, force=force)
    if path.exists() and not path.is_file():  # a device or a pipe
        yield path
        return
    target = path.resolve()
    clear_leftovers(target.parent, target.name)
    old = written(target)
    with replacing(path) as scratch:
        yield scratch
        if not (old and path.is_file() and old["sha256"] in _hashes(path)):
            require_replaceable(path, force=force)  # the work may have taken hours
        new = {"sha256": sha256_of(scratch)}
        if old:  # until the rename, both versions are ours
            _write_record(target.parent, target.name, old | {"next": new["sha256"]})
        else:
            _write_record(target.parent, target.name, new)
    if old:
        _write_record(target.parent, target.name, new)


@contextmanager
def writing_folder(
    folder: Path,
    names: Iterable[str],
    *,
    inputs: Iterable[Path] = (),
    force: bool = False,
    facts: Mapping[str, str] | None = None,
) -> Iterator[Path]:
    """Apply the rule, and yield an empty folder whose files join `folder` all at once.

    `names` are checked before the work, and any of them that the block does not write is removed.
    Other files that it writes are checked afterwards. `facts` are recorded with each file.
    """
    names, inputs = list(names), list(inputs)
    require_all_replaceable(folder, names, inputs=inputs, force=force)
    with whole_folder(folder, remove=names) as staged:
        yield staged
        new = {p.relative_to(staged).as_posix(): p for p in staged.rglob("*") if p.is_file()}
        for name in {*names, *new}:
            require_replaceable(folder / name, inputs=inputs, force=force)
        files = {name: {"sha256": sha256_of(path), **(facts or {})} for name, path in new.items()}
        write_json(staged / RECORD, _record(folder, files))


def require_all_replaceable(
    folder: Path, names: Iterable[str], *, inputs: Collection[Path] = (), force: bool = False
) -> None:
    finish_saving(folder)
    for name in names:
        require_replaceable(folder / name, inputs=inputs, force=force)
    _require_writable(folder / RECORD, force)


def require_replaceable(path: Path, *, inputs: Iterable[Path] = (), force: bool = False) -> None:
    """The rule itself. Call it early, if the writing comes only after long work."""
    _require_writable(path, force)
    if force or not path.is_file():
        return
    if any(_is_same(path, source) for source in inputs):
        raise MinitokError(
            "{path} is also an input, and would be lost. Choose another name, or add --force.",
            path=path,
        )
    if path.stat().st_size and not written(path):  # an empty file holds nobody's work
        raise MinitokError(
            "{path} would be lost: minitok did not write it, or it has changed since. Move it, "
            "choose another output, or add --force to replace it.",
            path=path,
        )


def written(path: Path) -> Facts | None:
    """What was recorded of this file, if minitok wrote it and nobody has changed it since."""
    if not path.is_file():
        return None
    real = path.resolve()
    places = [(real.parent, real.name)]
    places += [(folder, path.relative_to(folder).as_posix()) for folder in path.parents]
    hashes = _hashes(path)
    for folder, name in places:
        facts = _read_record(folder).get(name_key(name), {})
        if known := hashes & {facts.pop("next", None), facts.get("sha256")}:
            return facts | {"sha256": known.pop()}
    return _in_a_receipt(path, hashes)


def _hashes(path: Path) -> set[str]:
    """Of the file, and of the file without what an editor or Git does to text unasked."""
    hashes = {sha256_of(path)}
    if (
        path.suffix.lower() in (".json", ".md", ".csv", ".toml", ".py", ".ipynb")
        and path.stat().st_size < _MAX_TEXT_BYTES
    ):
        plain = (
            path.read_bytes().removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").rstrip(b"\n")
        )
        hashes.add(hashlib.sha256(plain + b"\n").hexdigest())
    return hashes


def _in_a_receipt(path: Path, hashes: set[str]) -> Facts | None:
    """Release 0.1.0 stored its hashes in a JSON file of each command's own, such as sweep.json."""
    report = path.parent.with_name("reports") / f"{path.stem}.json" if path.parent.name else path
    for receipt in [*path.parent.glob("*.json"), report]:
        with suppress(*_DAMAGED):
            with receipt.open("rb") as file:
                if b'"written_by"' not in file.read(32):
                    continue
            listed = read_json(receipt, _MAX_RECORD_BYTES)["sha256"]
            if receipt == path and name_key(path.name) not in _read_record(path.parent):
                return {"sha256": sha256_of(path)}
            if listed.get(path.name) in hashes:
                return {"sha256": listed[path.name]}
    return None


def _read_record(folder: Path) -> dict[str, Facts]:
    with suppress(*_DAMAGED):
        files = read_json(folder / RECORD, _MAX_RECORD_BYTES)["files"]
        return {name: {key: str(v) for key, v in facts.items()} for name, facts in files.items()}
    return {}


def _record(folder: Path, files: Mapping[str, Facts]) -> dict[str, Any]:
    listed = _read_record(folder) | {name_key(name): facts for name, facts in files.items()}
    return {"version": 1, "files": dict(sorted(listed.items()))}


def _write_record(folder: Path, name: str, facts: Facts) -> None:
    """Its scratch is named after the output, so that the next run finds that too."""
    with replacing(folder / RECORD, on_behalf_of=name) as scratch:
        scratch.write_text(as_json(_record(folder, {name: facts})), "utf-8", "backslashreplace", "")


def _require_writable(path: Path, force: bool) -> None:
    if path.is_dir():
        raise MinitokError("{path} is a folder. Give the name of a file to write.", path=path)
    if path.absolute().parent == Path(path.absolute().anchor) and not force:
        raise MinitokError(
            "{path} is at the top of the whole disk. Name a folder, or add --force.", path=path
        )
    nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
    if nearest != path and not nearest.is_dir():
        raise MinitokError(
            "{path} cannot be written: {other} is not a folder.", path=path, other=nearest
        )
    if not os.access(nearest, os.W_OK):
        raise MinitokError(
            "{path} cannot be written: {other} is read-only.", path=path, other=nearest
        )


def _is_same(output: Path, source: Path) -> bool:
    with suppress(OSError):
        status = os.fstat(sys.stdin.fileno()) if source == STANDARD_STREAM else source.stat()
        return os.path.samestat(output.stat(), status)
    return False
