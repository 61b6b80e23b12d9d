"""Bringing an update into a learner's notebook, cell by cell.

Cells are matched by their ids. A cell that only one side has changed takes that side's text. Where
both have, the learner's cell stays, and the new text is shown under it. No line is ever merged, so
no conflict marker can end up in their code.
"""

from collections.abc import Iterable
from typing import Any

from minitok.corpus.corpora import text_hash
from minitok.support.messages import translate

Notebook = dict[str, Any]
Cell = dict[str, Any]


def source_of(cell: Cell | None) -> str | None:
    return None if cell is None else "".join(cell["source"])


def merged(base: Notebook, own: Notebook, new: Notebook) -> tuple[Notebook, list[int]]:
    """`own` and `new` both began as `base`. Also says which cells both changed, counted from 1."""
    were, owns, news = map(_by_id, (base, own, new))
    course_was_rearranged = [i for i in were if i in news] != [i for i in news if i in were]
    cells, clashes = [], []
    for cell_id in _in_order(news, owns) if course_was_rearranged else _in_order(owns, news):
        was, mine, update = (source_of(side.get(cell_id)) for side in (were, owns, news))
        if update in (was, mine) or (update is None and mine != was):
            cells += [owns[cell_id]] if cell_id in owns else []
        elif mine in (was, None):
            cells += [news[cell_id]] if cell_id in news else []
        else:
            clashes.append(len(cells) + 1)
            note = _note(news[cell_id])
            cells += [owns[cell_id]] + [note] * (note["id"] not in owns)
    return own | {"cells": cells, "nbformat_minor": new["nbformat_minor"]}, clashes


def _by_id(notebook: Notebook) -> dict[str, Cell]:
    """An editor may drop a cell's id, or copy it with the cell."""
    cells: dict[str, Cell] = {}
    for number, cell in enumerate(notebook["cells"]):
        if "id" not in cell or cell["id"] in cells:
            cell = cell | {"id": text_hash(f"{number}{source_of(cell)}")[:12]}
        cells[cell["id"]] = cell
    return cells


def _in_order(leading: Iterable[str], others: Iterable[str]) -> list[str]:
    """Each of the others goes after the one that it followed.

    >>> _in_order("ac", "abcd")
    ['a', 'b', 'c', 'd']
    """
    order, place = list(leading), 0
    for cell_id in others:
        if cell_id not in order:
            order.insert(place, cell_id)
        place = order.index(cell_id) + 1
    return order


def _note(update: Cell) -> Cell:
    text = source_of(update) or ""
    said = translate(
        "**The course has changed the cell above, and so have you.** Yours was kept. The new "
        "version is below. Take from it what you need, and delete this note."
    )
    shown = f"````python\n{text}\n````" if update["cell_type"] == "code" else text
    cell_id = text_hash(update["id"] + text)[:12]
    return {"cell_type": "markdown", "id": cell_id, "metadata": {}, "source": f"{said}\n\n{shown}"}
