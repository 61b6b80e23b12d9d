"""A USB stick that sets up the course on a laptop with no internet.

pip can download for another system, but it chooses dependencies for the one that it runs on, and
would leave out those that only Windows needs. So uv chooses them, and pip downloads them.
"""

import shutil
import subprocess
import sys
import tomllib
import zipfile
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import product
from pathlib import Path

import regex
from packaging.utils import parse_wheel_filename

from minitok.corpus.manifest import write_mirror
from minitok.errors import MinitokError
from minitok.support.files import read_utf8, write_text
from minitok.support.outputs import writing_file, written
from minitok.support.progress import notice

PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
_GLIBCS = ("2014", *(f"_2_{minor}" for minor in range(5, 29)))
# Each system as uv names it, and as pip does.
SYSTEMS = {
    "windows": ("x86_64-pc-windows-msvc", ["win_amd64"]),
    "macos": ("aarch64-apple-darwin", ["macosx_13_0_arm64"]),
    "macos-intel": ("x86_64-apple-darwin", ["macosx_13_0_x86_64"]),
    "linux": ("x86_64-manylinux_2_28", [f"manylinux{glibc}_x86_64" for glibc in _GLIBCS]),
}
_README = """\
minitok: how to build a tokenizer for an LLM

Open a terminal in this folder, and run the line for your system.
Otwórz terminal w tym folderze i uruchom polecenie dla swojego systemu.

    Windows:       py install.py
    macOS, Linux:  python3 install.py

It puts the course in the folder "minitok" in your home folder, and needs no internet.
Kurs trafi do folderu „minitok” w twoim folderze domowym. Internet nie jest potrzebny.
"""


def make_stick(
    clone: Path, stick: Path, systems: Sequence[str], pythons: Sequence[str], force: bool = False
) -> None:
    """Write the stick, or bring up to date one that was made before."""
    _require_sound_request(systems, pythons)
    stick = stick.resolve()
    if not (force or written(stick / "install.py")) and (stick / "minitok").exists():
        raise MinitokError(
            "{path} is in the way. Name a new folder, or add --force.", path=stick / "minitok"
        )
    if _run(clone, "git", "status", "--porcelain", "--untracked-files=no"):
        notice("The stick gets the last commit, without the changes that you have not committed.")
    _write(stick / "README.txt", _README, force)
    _write(stick / "install.py", read_utf8(Path(__file__).with_name("install.py")), force)
    course = _copy_course(clone, stick / "minitok")
    write_mirror(stick / "mirror", force)
    for system, python in product(systems, pythons):
        notice("Packages for {system}, Python {python}", system=system, python=python)
        pins = _choose_packages(course, system, python)
        _download(pins, stick / "wheels", system, python)
        # Written last: the installer takes this file to mean that the wheels are there.
        _write(stick / "requirements" / f"{system}-{python}.txt", "\n".join(pins) + "\n", force)


def _write(path: Path, text: str, force: bool) -> None:
    with writing_file(path, force=force) as scratch:
        write_text(scratch, text)


def _require_sound_request(systems: Sequence[str], pythons: Sequence[str]) -> None:
    for system in systems:
        if system not in SYSTEMS:
            raise MinitokError(
                "There is no system {system!r}. Choose from {choices}.",
                system=system,
                choices=", ".join(SYSTEMS),
            )
    for python in pythons:
        if not regex.fullmatch(r"3\.[1-9][0-9]", python) or python < PYTHONS[0]:
            raise MinitokError(
                "--python takes 3.11 or later, in that form, not {python!r}.", python=python
            )
    if not find_spec("uv"):
        raise MinitokError('A stick needs an extra. Run: pip install -e ".[stick]"')
    if not shutil.which("git"):
        raise MinitokError("A stick needs Git, to copy the course. Install it.")


def _copy_course(clone: Path, course: Path) -> Path:
    """Only this branch's commits: no other branch, and no learner's folder."""
    git = ("git", "--git-dir=.git")  # or Git distrusts a disk that records no owners
    if not course.exists():
        _run(clone, "git", "clone", "--no-local", "--single-branch", ".", course)
        _run(course, *git, "remote", "remove", "origin")
        _run(course, *git, "config", "core.fileMode", "false")  # a stick keeps no permissions
    _run(course, *git, "pull", "--ff-only", clone.resolve(), "HEAD")
    return course


def _choose_packages(course: Path, system: str, python: str) -> list[str]:
    builders = tomllib.loads(read_utf8(course / "pyproject.toml"))["build-system"]["requires"]
    return _run(
        course,
        *(sys.executable, "-m", "uv", "pip", "compile", "requirements.txt", "-"),
        *("--python", sys.executable, "--python-version", python),
        *("--python-platform", SYSTEMS[system][0], "--only-binary", ":all:"),
        *("--no-emit-package", "minitok", "--no-header", "--no-annotate", "--quiet"),
        given="\n".join([*builders, "editables", "pip"]),
    ).split()


def _download(pins: list[str], wheels: Path, system: str, python: str) -> None:
    wheels.mkdir(exist_ok=True)
    for_all = set()
    for wheel in wheels.glob("[!.]*.whl"):
        if not zipfile.is_zipfile(wheel):  # an earlier run was interrupted
            wheel.unlink()
        elif wheel.name.endswith("py3-none-any.whl"):
            for_all.add("{}=={}".format(*parse_wheel_filename(wheel.name)))
    _run(
        wheels,
        *(sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"),
        f"--python-version={python}",
        *(f"--platform={platform}" for platform in SYSTEMS[system][1]),
        *(pin for pin in pins if pin not in for_all),
    )


def _run(folder: Path, *command: str | Path, given: str = "") -> str:
    done = subprocess.run(
        command, cwd=folder, input=given, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        program = command[2] if command[0] == sys.executable else command[0]
        raise MinitokError(
            "The stick is not finished, because {program} failed:\n{stderr}",
            program=program,
            stderr=done.stderr,
        )
    return done.stdout
