"""Writing a file or a folder whole or not at all, under a full disk or a kill.

What is new is first written to a hidden folder. A file then takes its place in one rename. Several
files need several renames, so meanwhile a twin of their folder, already new, stands in for it.
"""

import ctypes
import errno
import hashlib
import os
import shutil
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

from minitok.errors import MinitokError

_READY = ".minitok-ready"  # a folder's new files, once all of them are written
_GONE = ".gone"  # among those: an empty file in place of each one to remove
_MAX_TWIN_FILES = 500


@contextmanager
def replacing(path: str | os.PathLike[str], on_behalf_of: str = "") -> Iterator[Path]:
    """Yield a scratch file of the same name, which becomes `path` if the block succeeds."""
    path = Path(path)
    if path.is_dir():
        raise MinitokError("{path} is a folder. Give the name of a file to write.", path=path)
    if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
        yield path
        return
    target = path.resolve()  # a link stays a link
    with _scratch_folder(target.parent, on_behalf_of or target.name, path) as scratch:
        yield scratch / path.name
        _put(scratch / path.name, target)


@contextmanager
def whole_folder(folder: Path, remove: Iterable[str] = ()) -> Iterator[Path]:
    """Yield an empty folder. If the block succeeds, its files join `folder` all at once.

    The files named in `remove` go, unless the block wrote them. All others stay.
    """
    real = folder.resolve()
    finish_saving(real)
    clear_leftovers(real, "")
    with _scratch_folder(real, "", folder) as scratch:
        yield scratch
        for name in _files_in(scratch):
            if (real / name).is_dir():
                raise MinitokError(
                    "{path} is a folder. Give the name of a file to write.", path=folder / name
                )
        for name in map(Path, remove):
            if (real / name).is_file() and not (scratch / name).exists():
                (scratch / _GONE / name).parent.mkdir(parents=True, exist_ok=True)
                (scratch / _GONE / name).touch()
        scratch.rename(real / _READY)
    with _twin_standing_in(real) as original:
        _move_in(original)


def finish_saving(folder: Path) -> None:
    """Finish a save that was cut short. Readers call this too.

    The folder may be a stranger's, so nothing is written through a link.
    """
    ready = folder / _READY
    for name in _files_in(ready) if ready.is_dir() else ():
        target = folder.resolve().joinpath(*name.parts[name.parts[0] == _GONE :])
        if ready.is_symlink() or target.resolve() != target:
            raise MinitokError("A save was cut short. Delete {path}, and save again.", path=ready)
    _move_in(folder)


def _move_in(folder: Path) -> None:
    ready = folder / _READY
    if ready.is_dir():
        for name in _files_in(ready):
            if name.parts[0] == _GONE:
                folder.joinpath(*name.parts[1:]).unlink(missing_ok=True)
            elif (folder / name).is_symlink() or (folder / name).parent.is_symlink():
                with replacing(folder / name) as scratch:  # it may lead to another disk
                    shutil.copyfile(ready / name, scratch)
            else:
                _put(ready / name, folder / name)
        shutil.rmtree(ready)


def clear_leftovers(folder: Path, name: str) -> None:
    """Remove the scratch folders that killed runs made for the output of this name."""
    for leftover in folder.glob(f"{_prefix(name)}*.part"):
        shutil.rmtree(leftover, ignore_errors=True)


@contextmanager
def _scratch_folder(folder: Path, name: str, output: Path) -> Iterator[Path]:
    missing = [path for path in (folder, *folder.parents) if not path.exists()]
    scratch = folder / f"{_prefix(name)}{uuid.uuid4().hex[:8]}.part"
    try:
        scratch.mkdir(parents=True)
        yield scratch
    except OSError as error:  # name the file that the user knows, and not the scratch
        failed = Path(str(error.filename or scratch))
        is_ours = error.filename or error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
        if is_ours and failed.is_relative_to(scratch):
            error.filename = str(output if name else output / failed.relative_to(scratch))
        raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        for path in missing:
            with suppress(OSError):
                path.rmdir()  # only if nothing came of it


def _prefix(name: str) -> str:
    return f".minitok-{hashlib.sha256(os.fsencode(name)).hexdigest()[:8]}-"


def _files_in(folder: Path) -> list[Path]:
    return sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())


def _put(new: Path, target: Path) -> None:
    if target.exists():
        with suppress(OSError):  # not every disk has permissions
            shutil.copymode(target, new)
    target.parent.mkdir(parents=True, exist_ok=True)
    new.replace(target)


@contextmanager
def _twin_standing_in(folder: Path) -> Iterator[Path]:
    """Yield where the folder itself is, while its name leads to a finished copy.

    The folder gets its name back afterwards, since a terminal may be standing in it. Where the
    system cannot swap two folders, there is no twin, and `finish_saving` mends a cut.
    """
    twin, is_swapped = folder.parent / f"{_prefix(folder.name)}twin.part", False
    with suppress(OSError):
        if sys.platform != "win32" and not any(islice(folder.rglob("*"), _MAX_TWIN_FILES, None)):
            shutil.rmtree(twin, ignore_errors=True)
            shutil.copytree(folder, twin, symlinks=True, copy_function=os.link)
            _move_in(twin)
            is_swapped = _swap(folder, twin)
    try:
        yield twin if is_swapped else folder
        if is_swapped:
            _swap(folder, twin)
    finally:
        shutil.rmtree(twin, ignore_errors=True)


def _swap(one: Path, other: Path) -> bool:
    system, names = ctypes.CDLL(None), (os.fsencode(one), os.fsencode(other))
    here, exchange = -100, 2  # AT_FDCWD, and RENAME_EXCHANGE or RENAME_SWAP
    if hasattr(system, "renameat2"):  # Linux
        return not system.renameat2(here, names[0], here, names[1], exchange)
    return hasattr(system, "renamex_np") and not system.renamex_np(*names, exchange)  # macOS
