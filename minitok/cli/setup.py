"""`doctor`, `stick`, `colab` and `--version`: getting ready for the workshop."""

from importlib import metadata
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from minitok.cli.doctor import doctor
from minitok.cli.options import Force
from minitok.errors import MinitokError
from minitok.support.progress import notice


def _print_version(asked: bool) -> None:
    if asked:
        try:
            print(f"minitok {metadata.version('minitok')}")
        except metadata.PackageNotFoundError:
            print("minitok, from a folder that is not installed")
        raise Exit


def main_options(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def stick(
    folder: Annotated[Path, Argument(help="A folder on a USB stick or a share.")],
    system: Annotated[
        list[str] | None,
        Option(help="windows, macos, macos-intel or linux. May be repeated. [default: all]"),
    ] = None,
    python: Annotated[
        list[str] | None, Option(help="Such as 3.13. May be repeated. [default: 3.11 to 3.15]")
    ] = None,
    force: Force = False,
) -> None:
    """Put the course, its data and its packages on a stick, for a room with no internet."""
    from minitok.workshop.classroom.stick import PYTHONS, SYSTEMS, make_stick

    make_stick(
        clone(), folder, [name.lower() for name in system or SYSTEMS], python or PYTHONS, force
    )
    notice("The stick is ready. Participants follow {folder}.", folder=folder / "README.txt")


def colab(
    repository: Annotated[str, Argument(help="Your public copy on GitHub: OWNER/REPOSITORY.")],
    branch: Annotated[str, Option(help="The branch that you will push the copies to.")] = "main",
    force: Force = False,
) -> None:
    """Write copies of the notebooks that open on Google Colab, and a page of links to them."""
    from minitok.workshop.classroom.colab import write_copies

    page = write_copies(clone(), repository, branch, force)
    notice(
        "Commit {parent} and push it to {branch}. The links are in its {name}.",
        parent=page.parent,
        branch=branch,
        name=page.name,
    )


def clone() -> Path:
    from minitok.workshop.submissions.folders import clone_root

    if root := clone_root():
        return root
    raise MinitokError("Run this command inside a clone of the course.")


COMMANDS = (doctor, stick, colab)
