"""Finding, reading and writing the notebooks, and the exercises in them."""

import copy
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import nbformat

from minitok.errors import MinitokError
from minitok.support.files import read_utf8, write_text

Notebook = Any  # nbformat's nodes are dicts with attributes
Cell = Any

FOLDER = Path(__file__).parents[1]
CODE_BLOCK = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)
CHECK_LINE = re.compile(r"^(\w+) = check\(\1\)$", re.MULTILINE)

_format: Any = nbformat  # it has no annotations


def find(prefixes: Iterable[str] = ()) -> list[Path]:
    """The English notebooks whose names begin so, as in "03". With no prefix, all of them."""
    paths = sorted(FOLDER.glob("[0-9]*.ipynb"))
    chosen = []
    for prefix in prefixes:
        matching = [path for path in paths if path.name.startswith(Path(prefix).name)]
        if not matching:
            raise MinitokError(f"No notebook's name begins with {prefix!r}. Give its number: 03.")
        chosen += matching
    return chosen or paths


def read(path: Path) -> Notebook:
    return _format.reads(read_utf8(path), as_version=4)


def write(notebook: Notebook, path: Path) -> None:
    write_text(path, _format.writes(notebook) + "\n")


def code_cell(source: str, cell_id: str) -> Cell:
    return _format.v4.new_code_cell(source, id=cell_id)


def cells(notebook: Notebook, kind: str) -> list[Cell]:
    return [cell for cell in notebook.cells if cell.cell_type == kind]


def all_code(notebook: Notebook) -> str:
    """The code cells and the Python blocks of the prose, in order."""
    return "\n".join(
        cell.source if cell.cell_type == "code" else "".join(CODE_BLOCK.findall(cell.source))
        for cell in notebook.cells
    )


def outputs(notebook: Notebook) -> Iterator[Any]:
    for cell in cells(notebook, "code"):
        yield from cell.outputs


def verdicts(notebook: Notebook) -> list[tuple[str, str]]:
    """Each exercise's name and status, as `check` reported them."""
    facts = [output.get("metadata", {}).get("minitok") for output in outputs(notebook)]
    return [(fact["exercise"], fact["status"]) for fact in facts if fact and "exercise" in fact]


def exercise_names(notebook: Notebook) -> list[str]:
    return [name for cell in cells(notebook, "code") for name in CHECK_LINE.findall(cell.source)]


def solution(notebook: Notebook, name: str) -> str:
    """The code that is folded away under an exercise."""
    for cell in cells(notebook, "markdown"):
        for block in CODE_BLOCK.findall(cell.source.partition("<details>")[2]):
            if re.search(rf"^def {name}\(", block, re.MULTILINE):
                return str(block)
    raise MinitokError(f"No folded ```python block defines {name}. Add the solution.")


def solved(notebook: Notebook) -> Notebook:
    """A copy with each solution pasted in just above its check, and little time to train."""
    notebook = copy.deepcopy(notebook)
    for cell in cells(notebook, "code"):
        cell.source = CHECK_LINE.sub(
            lambda line: solution(notebook, line[1]) + line[0], cell.source
        )
        cell.source = re.sub(r"(?m)^SECONDS = \d+", "SECONDS = 2", cell.source)
    return notebook
