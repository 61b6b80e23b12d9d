"""Tables and coloured tokens for the terminal. Users' text goes in as `Text`, never as markup."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle, zip_longest

import pandas as pd
from rich import box
from rich.console import Console, JustifyMethod
from rich.measure import Measurement
from rich.table import Table
from rich.text import Text

from minitok.measure.metrics import MEAN, headline
from minitok.show.labels import COLUMNS_OF_TERMS, TOKEN_COLOURS, term, token_count, token_label
from minitok.support.messages import current_language, format_number, translatable, translate
from minitok.support.progress import printable

_GAP = 2  # between two columns
_STYLES = [f"black on {colour}" for colour in TOKEN_COLOURS]
_WORD_MEANINGS = {
    "whitespace": translatable("a run of non-white-space"),
    "letters": translatable("a run of letters and digits"),
    "punctuation": translatable("a run of letters and digits, or any other sign"),
}


def print_table(headers: Sequence[str], rows: Iterable[Sequence[str]], labels: int = 1) -> None:
    """The first `labels` columns are names, and the rest numbers.

    Lines break between words. Columns that do not fit even so go into another table below.
    """
    console = Console()
    if not console.is_terminal:  # a file or a pipe has no edge to wrap at
        console = Console(width=1_000)
    cells = [list(map(_plain, row)) for row in [headers, *rows]]
    columns = list(zip_longest(*cells, fillvalue=Text()))
    least = [max(Measurement.get(console, console.options, c).minimum for c in x) for x in columns]
    parts = [list(range(min(labels + 1, len(columns))))]
    for at in range(labels + 1, len(columns)):
        if sum(least[other] + _GAP for other in [*parts[-1], at]) - _GAP > console.width:
            parts.append(list(range(labels)))
        parts[-1].append(at)
    for part in parts:
        widths = {at: max(cell.cell_len for cell in columns[at]) for at in part}
        while sum(widths.values()) + _GAP * (len(part) - 1) > console.width:
            widths[max(part, key=lambda at: (widths[at] - least[at], widths[at]))] -= 1
        # No padding, which rich 13 (Colab's) miscounts: the gap is part of each column's width.
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=0)
        for at in part:
            side: JustifyMethod = "left" if at < labels else "right"
            width = widths[at] + (at != part[-1])
            table.add_column(columns[at][0], justify=side, overflow="fold", width=width)
        for row in zip(*(columns[at][1:] for at in part), strict=True):
            table.add_row(*row)
        if part is not parts[0]:
            console.print()
        console.print(table)


def _plain(text: str) -> Text:
    return Text(printable(text).replace("\n", " "))


def print_frame(frame: pd.DataFrame) -> None:
    def cell(column: object, value: object) -> str:
        if isinstance(value, bool) and current_language() != "en":
            return translate("yes") if value else translate("no")
        if isinstance(value, float):
            spec = ".3f" if abs(value) < 1e4 else ".3g"
            return "-" if pd.isna(value) else format_number(value, spec)
        if type(value) is int:
            return format_number(value)
        return term(value) if column in COLUMNS_OF_TERMS else str(value)

    rows = ([cell(*item) for item in row.items()] for row in frame.to_dict("records"))
    print_table(list(map(_heading, frame.columns)), rows)


def _heading(column: object) -> str:
    return term(column).replace("_", " ")


def print_measurements(table: pd.DataFrame) -> None:
    """A `measure` table: fertility on each text, and then the headline figures."""
    names = table["tokenizer"].map(term)
    names = names.where(table["source"] != "recorded", names + f" ({term('recorded')})")
    table = table.assign(tokenizer=names)
    texts = [term(text) for text in dict.fromkeys(table["text"]) if text != MEAN]
    word = translate(_WORD_MEANINGS[table["word"].iloc[0]])
    print(translate("Fertility is tokens per word, a word being {word}.", word=word) + "\n")
    if len(texts) > 1:
        per_text = table[table["text"] != MEAN].groupby("tokenizer", sort=False)["fertility"]
        rows = ([str(name), *map(_two_places, values)] for name, values in per_text)
        print_table([term("tokenizer"), *texts], rows)
        print()
    print_table(
        [
            term("tokenizer"),
            translate("vocab"),
            term("tokens"),
            translate("mean fertility") if len(texts) > 1 else "fertility",
            translate("95% interval"),
            *map(_heading, ["chars_per_token", "bytes_per_token", "round_trip"]),
        ],
        (
            [
                row["tokenizer"],
                format_number(row["vocab_size"]),
                format_number(row["tokens"]),
                format_number(row["fertility"], ".3f"),
                _interval(row["fertility_low"], row["fertility_high"]),
                _two_places(row["chars_per_token"]),
                _two_places(row["bytes_per_token"]),
                translate("yes") if row["round_trip"] else translate("no").upper(),
            ]
            for row in headline(table).to_dict("records")
        ),
    )


def _two_places(value: float) -> str:
    return format_number(value, ".2f")


def _interval(low: float, high: float) -> str:
    return "-" if pd.isna(low) else f"{_two_places(low)}-{_two_places(high)}"


def print_tokens(splits: Mapping[str, list[tuple[int, bytes]]], with_ids: bool = False) -> None:
    """Each tokenizer's tokens: in colour on a terminal, and between bars elsewhere."""
    console = Console(soft_wrap=True)
    separator = "" if console.color_system and not console.no_color else "|"
    for name, pieces in splits.items():
        console.print(_plain(f"{name}: {token_count(len(pieces))}"), style="bold")
        labels = (token_label(data) for _, data in pieces)
        console.print(Text("  ") + Text(separator).join(map(Text, labels, cycle(_STYLES))))
        if with_ids:
            console.print(Text("  " + " ".join(str(token_id) for token_id, _ in pieces)))
