"""The learner's copies of the notebooks, and JupyterLab on them.

Learners never change a tracked file, so `git pull` always works. Beside the copies we keep the
version that each was made from, which tells their changes from the course's.
"""

import json
import os
import subprocess
import sys
import sysconfig
from contextlib import suppress
from itertools import count
from pathlib import Path
from urllib.parse import quote

from minitok.errors import MinitokError, warn
from minitok.support.files import parse_json, read_utf8, write_text
from minitok.support.progress import notice
from minitok.workshop.classroom.merging import Notebook, merged, source_of

ORIGINALS, CARRIED_OVER = ".originals", "carried-over"
_PAGES = ("START.md", "README.md")
_VERSIONS_TRIED = 20


def make_copies(clone: Path, work: Path) -> None:
    course = clone / "notebooks"
    edited = _git(clone, "diff", "--name-only", "--relative", "--diff-filter=M", "-z", "HEAD")
    for path in sorted([*course.glob("[0-9]*.ipynb"), *course.glob("pl/[0-9]*.ipynb")]):
        name = path.relative_to(course).as_posix()
        try:
            if f"notebooks/{name}" in edited.split("\0"):
                _carry_over(clone, name, work)
            _bring_in(clone, name, work)
        except MinitokError as error:
            warn("{name} was not brought up to date. {error}", name=name, error=error)
    for name in filter(lambda page: (course / page).is_file(), _PAGES):
        copy, original = work / name, work / ORIGINALS / name
        if not copy.exists() or (original.exists() and read_utf8(copy) == read_utf8(original)):
            write_text(copy, read_utf8(course / name))
            write_text(original, read_utf8(course / name))


def _bring_in(clone: Path, name: str, work: Path) -> None:
    text, original = read_utf8(clone / "notebooks" / name), work / ORIGINALS / name
    if not (work / name).exists():
        _write(work / name, _parsed(text, name))
    elif original.exists() and read_utf8(original) == text:
        return
    else:
        own = _parsed(read_utf8(work / name), work / name)
        base = (
            _parsed(read_utf8(original), original) if original.exists() else _base(clone, name, own)
        )
        _update(work / name, base, own, _parsed(text, name))
    write_text(original, text)


def _carry_over(clone: Path, name: str, work: Path) -> None:
    """Work that was saved in notebooks/ joins the copy, and Git restores the course's file."""
    text = read_utf8(tracked := clone / "notebooks" / name)
    saved, committed = _parsed(text, tracked), _git(clone, "show", f"HEAD:./notebooks/{name}")
    spare = next(p for n in count(1) if not (p := work / CARRIED_OVER / str(n) / name).exists())
    write_text(spare, text)
    if (work / name).exists():
        own = _parsed(read_utf8(work / name), work / name)
        _update(work / name, _parsed(committed, name), own, saved)
    else:
        write_text(work / ORIGINALS / name, committed)
        _write(work / name, saved)
    _git(clone, "checkout", "HEAD", "--", f"notebooks/{name}")
    notice("Your changes to notebooks/{name} are now in {copy}.", name=name, copy=work / name)


def _update(path: Path, base: Notebook, own: Notebook, new: Notebook) -> None:
    notebook, clashes = merged(base, own, new)
    if notebook != own:
        _write(path, notebook)
        notice("Updated {path}.", path=path)
    for number in clashes:
        notice(
            "  Cell {number} was changed by you and by the course. Both are there.", number=number
        )


def _base(clone: Path, name: str, own: Notebook) -> Notebook:
    """For a copy that was made by hand: the version in Git that has the most of its cells."""
    commits = _git(clone, "log", f"-{_VERSIONS_TRIED}", "--format=%H", "--", f"notebooks/{name}")
    texts = [_git(clone, "show", f"{commit}:./notebooks/{name}") for commit in commits.split()]
    versions = [_parsed(t, name) for t in [read_utf8(clone / "notebooks" / name), *texts] if t]
    cells = set(map(source_of, own["cells"]))
    return max(versions, key=lambda version: len(cells & set(map(source_of, version["cells"]))))


def _parsed(text: str, name: object) -> Notebook:
    match notebook := parse_json(text, name):
        case {"cells": list(cells)} if all(isinstance(c, dict) and "source" in c for c in cells):
            return dict(notebook)
    raise MinitokError("{name} is no notebook.", name=name)


def _write(path: Path, notebook: Notebook) -> None:
    write_text(path, json.dumps(notebook, ensure_ascii=False, indent=1) + "\n")


def _git(clone: Path, *arguments: str) -> str:
    """What it prints, or nothing where there is no Git or no repository."""
    with suppress(OSError, subprocess.CalledProcessError):
        done = subprocess.run(["git", *arguments], cwd=clone, capture_output=True, check=True)
        return done.stdout.decode("utf-8", "replace")
    return ""


def start(clone: Path, work: Path, options: list[str]) -> int:
    """In Lab's terminal, `minitok` and `pip` are those of this Python."""
    is_inside = work.resolve().is_relative_to(clone.resolve())
    root = (clone if is_inside else work).resolve()
    page = quote((work.resolve() / _PAGES[0]).relative_to(root).as_posix())
    command = [sys.executable, "-m", "jupyterlab", f"--LabApp.default_url=/lab/tree/{page}"]
    command += [f"--ServerApp.root_dir={root}", f"--LabApp.app_settings_dir={clone / '.jupyter'}"]
    command.append(f"--ServerApp.terminado_settings={json.dumps({'shell_command': _shell()})}")
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    settings = {"PATH": path, "MINITOK_WORK": str(work.resolve())}
    with subprocess.Popen([*command, *options], cwd=root, env=os.environ | settings) as lab:
        try:
            while lab.poll() is None:
                with suppress(KeyboardInterrupt):  # Lab asks whether to stop
                    lab.wait()
        finally:
            lab.terminate()
    return lab.returncode


def _shell() -> list[str]:
    """Without its start-up files, where conda and pyenv put their own `pip` first."""
    if sys.platform == "win32":
        return ["powershell.exe", "-NoProfile"]
    shell = os.environ.get("SHELL", "")
    flag = {"bash": "--norc", "zsh": "--no-rcs", "fish": "--no-config"}.get(Path(shell).name)
    return [shell, flag] if flag else ["sh"]
