"""`lab`, `progress` and `install-lm`."""

import json
import platform
import re
import subprocess
import sys
from dataclasses import asdict
from importlib import metadata
from importlib.util import find_spec
from typing import Annotated

from typer import Argument, Exit, Option

from minitok.cli.setup import clone
from minitok.errors import MinitokError
from minitok.support.messages import translate
from minitok.support.progress import notice, printable


def lab(
    options: Annotated[list[str] | None, Argument(help="For JupyterLab, after --.")] = None,
    start: Annotated[bool, Option(help="--no-start only makes the copies.")] = True,
) -> None:
    """Copy the notebooks to my-work/, bring in any update, and open them in JupyterLab."""
    from minitok.workshop.classroom import lab as copies
    from minitok.workshop.learner.folder import work_folder

    if options and not start:
        raise MinitokError("With --no-start, JupyterLab's options have no use.")
    copies.make_copies(clone(), work_folder())
    notice("Your notebooks are in {folder}.", folder=work_folder())
    if start:
        raise Exit(copies.start(clone(), work_folder(), options or []))


def install_lm() -> None:
    """Install PyTorch and transformers, for notebooks 14 to 16. It takes about 1 GB of disk."""
    if sys.platform == "darwin" and platform.machine() == "x86_64":
        raise MinitokError(
            "PyTorch has no build for a Mac with an Intel processor. Run notebooks 14 to 16 on "
            "Google Colab, as docs/setup.md describes."
        )
    listed = metadata.requires("minitok") or []
    wanted = [line.partition(";")[0] for line in listed if re.search("extra == .lm.", line)]
    commands = [["pip", "install", *wanted]]
    if sys.platform == "linux" and not find_spec("torch"):  # pip would add gigabytes for a GPU
        for_cpu = ["uv", "pip", "install", "--python", sys.executable, "--torch-backend=cpu"]
        commands = [["pip", "install", "uv>=0.7"], [*for_cpu, *wanted]]
    for command in commands:
        if subprocess.run([sys.executable, "-m", *command], check=False).returncode:
            raise MinitokError("The installation failed. See the message above.")
    notice("Installed. Restart the kernel of any open notebook.")


def progress(
    as_json: Annotated[bool, Option("--json", help="Print JSON instead of a list.")] = False,
) -> None:
    """Show which exercises you have solved, and what comes next. It runs your my_tokenizer.py."""
    from minitok.workshop.learner.progress import current_progress

    found = current_progress()
    if as_json:
        print(json.dumps(asdict(found), indent=2))
    else:
        print(printable(translate("Your code is kept in {file}", file=found.file)), end="\n\n")
        print(found)


COMMANDS = (lab, progress, install_lm)
