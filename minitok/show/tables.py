"""Tables as files, in which users' text stays text."""

import pandas as pd

from minitok.support.files import PathLike, write_text


def save_csv(table: pd.DataFrame, path: PathLike) -> None:
    """A cell that a spreadsheet would run as a formula gets an apostrophe in front."""

    def defused(cell: object) -> object:
        is_formula = isinstance(cell, str) and cell.lstrip(" ").startswith(tuple("=+-@\t\r\n"))
        return f"'{cell}" if is_formula else cell

    write_text(path, table.map(defused).to_csv(index=False, lineterminator="\n"))
