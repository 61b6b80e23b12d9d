"""`doctor`, `stick`, `colab` and `--version`: getting ready for the workshop."""

from importlib import metadata
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from minitok.errors import MinitokError
from minitok.support.messages import translate
from minitok.support.progress import notice, printable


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


def doctor() -> None:
    """Check that this computer is ready for the course, and say what to do if not."""
    from minitok.workshop.classroom.doctor import FAULT, NOTE, examine

    statuses = set()
    for subject, finding in examine():
        statuses.add(finding.status)
        print(printable(f"{translate(finding.status):<6} {subject}: {finding.text}"), flush=True)
        if finding.remedy:
            print(printable(f"{'':<6} {finding.remedy}"))
    if FAULT in statuses:
        print("\n" + translate("Fix the faults above, and run this command again."))
        raise Exit(1)
    if NOTE in statuses:
        print("\n" + translate("You can start, but read the notes above."))
    else:
        print("\n" + translate("Everything is ready."))


def stick(
    folder: Annotated[Path, Argument(help="A folder on a USB stick or a share.")],
    system: Annotated[
        list[str] | None,
        Option(help="windows, macos, macos-intel or linux. May be repeated. [default: all]"),
    ] = None,
    python: Annotated[
        list[str] | None, Option(help="Such as 3.13. May be repeated. [default: 3.11 to 3.15]")
    ] = None,
) -> None:
    """Put the course, its data and its packages on a stick, for a room with no internet."""
    from minitok.workshop.classroom.stick import PYTHONS, SYSTEMS, make_stick

    make_stick(_clone(), folder, [name.lower() for name in system or SYSTEMS], python or PYTHONS)
    notice(f"The stick is ready. Participants follow {folder / 'README.txt'}.")


def colab(
    repository: Annotated[str, Argument(help="Your public copy on GitHub: OWNER/REPOSITORY.")],
    branch: Annotated[str, Option(help="The branch that you will push the copies to.")] = "main",
    force: Annotated[bool, Option("--force", help="Write in a colab/ of your own.")] = False,
) -> None:
    """Write copies of the notebooks that open on Google Colab, and a page of links to them."""
    from minitok.workshop.classroom.colab import write_copies

    page = write_copies(_clone(), repository, branch, force)
    notice(f"Commit {page.parent} and push it to {branch}. The links are in its {page.name}.")


def _clone() -> Path:
    from minitok.workshop.submissions.folders import clone_root

    if root := clone_root():
        return root
    raise MinitokError("Run this command inside a clone of the course.")


COMMANDS = (doctor, stick, colab)
