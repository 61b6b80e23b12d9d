"""`python -m notebooks.tools COMMAND [NUMBER]...`, from the root of the repository."""

import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from minitok.corpus import load_corpus
from minitok.errors import MinitokError
from minitok.support.progress import notice
from notebooks.tools import course, figures, leftovers, polish, running, translation

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
Numbers = Annotated[list[str] | None, typer.Argument(help="Such as 03 07. By default, all.")]


class Edition(StrEnum):
    en = "en"
    pl = "pl"


@app.command()
def refresh(
    numbers: Numbers = None,
    only: Annotated[Edition | None, typer.Option(help="Run one edition.")] = None,
) -> None:
    """Run the notebooks on the standard corpus, and save them with their outputs."""
    load_corpus("standard")  # rather than save the sample's outputs
    os.environ["MINITOK_CORPUS"] = "standard"  # even in a clone whose class has its own
    for path in course.find(numbers or ()):
        if only != Edition.pl:
            notice(f"Running {path.name}")
            notebook = running.execute(course.read(path))
            course.write(notebook, path)
            if missing := figures.unsupported(notebook):
                notice(f"  In the prose, but not in the outputs: {', '.join(missing)}")
        if only != Edition.en:
            notice(f"Running pl/{path.name}")
            _save_polish(running.execute(polish.build(path)), path)


@app.command()
def todo(numbers: Numbers = None) -> None:
    """Add blank entries to the translations, and list what is missing or stale."""
    for path in course.find(numbers or ()):
        polish.add_blanks(path)
        for line in polish.unfinished(path):
            print(f"{translation.translation_path(path).name}: {line}")


@app.command()
def build(numbers: Numbers = None) -> None:
    """Build the Polish notebooks without running them."""
    for path in course.find(numbers or ()):
        _save_polish(polish.build(path), path)


@app.command()
def stamp(numbers: Annotated[list[str], typer.Argument(help="Such as 03 07.")]) -> None:
    """Mark revised prose as current, and build the Polish notebooks."""
    for path in course.find(numbers):
        polish.stamp(path)
    build(numbers)


def _save_polish(notebook: course.Notebook, english: Path) -> None:
    course.write(notebook, polish.polish_path(english))
    for line in leftovers.find(notebook, translation.load(english).kept):
        notice(f"  English in pl/{english.name}: {line}")
    if any(cell.execution_count is None for cell in course.cells(notebook, "code")):
        notice(f"  pl/{english.name} has new code. Run: refresh --only pl {english.stem}")


if __name__ == "__main__":
    try:
        app()
    except MinitokError as error:
        sys.exit(f"Error: {error}")
