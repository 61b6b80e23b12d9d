"""Set up the course from this stick, with no internet:  python3 install.py [FOLDER]

This file is copied to the stick, and runs before anything is installed. So it uses only the
standard library, suits an old Python too, and says each thing in both languages.
"""

import argparse
import io
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

STICK = Path(__file__).resolve().parent
FILL_CACHE = (
    "import shutil, sys; from minitok.support.downloads import cache_folder; "
    "shutil.copytree(sys.argv[1], cache_folder(), dirs_exist_ok=True)"
)


def this_system() -> str:
    if sys.platform == "darwin":
        return "macos" if platform.machine() == "arm64" else "macos-intel"
    name = sysconfig.get_platform()
    return {"win-amd64": "windows", "linux-x86_64": "linux"}.get(name, name)


def pinned_packages() -> Path:
    laptop = f"{this_system()}-{sysconfig.get_python_version()}"
    lists = {path.stem: path for path in STICK.glob("requirements/[!.]*.txt")}
    if laptop not in lists:
        sys.exit(
            f"The stick has no packages for {laptop}. Use a Python from the list below.\n"
            f"Na pendrivie nie ma pakietów dla {laptop}. Użyj Pythona z poniższej listy.\n"
            + ", ".join(sorted(lists))
        )
    return lists[laptop]


def copy_course(course: Path) -> None:
    """A course that is already there may hold the learner's work, so it stays as it is."""
    if (course / "minitok" / "bpe.py").is_file():
        print("The course is there already, and is kept. / Kurs już tam jest i nie zmieni się.")
    elif course.exists():
        sys.exit(
            f"{course} holds something else. Name a new folder: install.py FOLDER\n"
            f"W {course} jest już coś innego. Podaj nowy folder: install.py FOLDER"
        )
    else:
        unfinished = course.with_name(f".{course.name}.{os.getpid()}.part")
        shutil.copytree(STICK / "minitok", unfinished, copy_function=shutil.copyfile)
        unfinished.rename(course)


def install(course: Path) -> None:
    pins = pinned_packages()
    print(f"Installing in / Instaluję w: {course}", flush=True)
    copy_course(course)
    python = Path(".venv", "Scripts/python.exe" if os.name == "nt" else "bin/python")

    def run(*arguments: object, **variables: str) -> None:
        command = [str(part) for part in (course / python, *arguments)]
        subprocess.run(command, cwd=course, env={**os.environ, **variables}, check=True)

    def can_run(code: str) -> bool:
        try:
            return not subprocess.run([course / python, "-c", code], capture_output=True).returncode
        except OSError:
            return False

    if not can_run(f"import sys; assert sys.version_info[:2] == {sys.version_info[:2]}"):
        venv = [sys.executable, "-m", "venv", "--clear", "--without-pip", ".venv"]
        subprocess.run(venv, cwd=course, check=True)
    offline = ["-m", "pip", "--isolated", "install", "--no-index", "--no-deps", "--no-compile"]
    offline += ["--quiet", "--find-links", str(STICK / "wheels")]
    if not can_run("import pip"):  # Debian and Ubuntu leave it out, so it too is on the stick
        wheel = max(STICK.glob("wheels/pip-*.whl"), default="")
        run(*offline, "--ignore-installed", "pip", PYTHONPATH=str(wheel))
    run(*offline, "--requirement", pins)
    run(*offline, "--no-build-isolation", "--editable", ".")
    run("-c", FILL_CACHE, STICK / "mirror")
    run("-m", "minitok", "doctor")
    (course / ".venv" / ".ready").touch()  # or `make` would ask the internet for the packages
    print(
        "\nYou can take the stick out. To start, run these two lines:\n"
        "Możesz wyjąć pendrive. Aby zacząć, uruchom te dwa polecenia:\n\n"
        f'    cd "{course}"\n    {python} -m minitok lab'
    )


if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every console has Polish letters
    parser = argparse.ArgumentParser(description="Set up the course, with no internet.")
    parser.add_argument("folder", nargs="?", type=Path, default=Path.home() / "minitok")
    try:
        install(parser.parse_args().folder.expanduser().absolute())
    except subprocess.CalledProcessError:
        sys.exit("Not finished: see the message above. / Nie udało się: zobacz komunikat powyżej.")
    except OSError as error:
        sys.exit(f"Not finished / Nie udało się: {error}")
