"""What the first cell of a Polish notebook switches on."""

import sys
from typing import Any

import numpy as np
import pandas as pd

from minitok.show.labels import COLUMNS_OF_TERMS, term
from minitok.support.language import set_language
from minitok.support.messages import current_language, format_number, translate


class PL:
    """A number that an f-string writes in the current language: `f"{PL(rate):.1%}"`."""

    def __init__(self, value: float) -> None:
        self._value = value

    def __format__(self, spec: str) -> str:
        return format_number(self._value, spec)


def use_polish() -> None:
    """Speak Polish, and show pandas' tables in Polish. The tables themselves do not change."""
    set_language("pl")
    ipython = sys.modules.get("IPython")
    if shell := ipython and ipython.get_ipython():
        formatters = shell.display_formatter.formatters
        for kind in (pd.DataFrame, pd.Series):
            formatters["text/html"].for_type(kind, lambda table: as_shown(table)._repr_html_())
            formatters["text/plain"].for_type(kind, lambda t, out, _: out.text(repr(as_shown(t))))


def as_shown(table: "pd.DataFrame | pd.Series[Any]") -> Any:
    """A copy with the headings and numbers written in the current language."""
    frame = table if isinstance(table, pd.DataFrame) else table.to_frame(table.name or "")
    if current_language() == "en":
        return frame
    shown = pd.DataFrame({at: _cells(column) for at, (_, column) in enumerate(frame.items())})
    shown.index, shown.columns = _headings(frame.index), _headings(frame.columns)
    return shown


def _headings(index: "pd.Index[Any]") -> "pd.Index[Any]":
    def heading(name: object) -> object:
        return term(name) if isinstance(name, str) else _cell(name)

    levels = [list(map(heading, index.get_level_values(at))) for at in range(index.nlevels)]
    names: Any = list(map(heading, index.names))
    if index.nlevels > 1:
        return pd.MultiIndex.from_arrays(levels, names=names)
    return pd.Index(levels[0], name=names[0], dtype=object)


def _cells(column: "pd.Series[Any]") -> list[object]:
    if column.dtype.kind == "f":  # as many decimals in each row as the longest needs
        places = max((len(f"{x:.6f}".rstrip("0").partition(".")[2]) for x in column), default=0)
        return ["-" if pd.isna(x) else format_number(x, f",.{places}f") for x in column]
    has_terms = column.name in COLUMNS_OF_TERMS
    return [term(x) if has_terms and isinstance(x, str) else _cell(x) for x in column]


def _cell(value: Any) -> object:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, bool):
        return translate("yes") if value else translate("no")
    return format_number(round(value, 6)) if isinstance(value, int | float) else value
