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
from minitok.show.labels import TOKEN_COLOURS, token_label
from minitok.support.progress import printable

_GAP = 2  # between two columns
_STYLES = [f"black on {colour}" for colour in TOKEN_COLOURS]
_WORD_MEANINGS = {
    "whitespace": "a run of non-white-space",
    "letters": "a run of letters and digits",
    "punctuation": "a run of letters and digits, or any other sign",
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
    def cell(value: object) -> str:
        if isinstance(value, float):
            return "-" if pd.isna(value) else f"{value:.3f}" if abs(value) < 1e4 else f"{value:.3g}"
        return f"{value:,}" if type(value) is int else str(value)

    rows = ([cell(value) for value in row.values()] for row in frame.to_dict("records"))
    print_table([str(column).replace("_", " ") for column in frame.columns], rows)


def print_measurements(table: pd.DataFrame) -> None:
    """A `measure` table: fertility on each text, and then the headline figures."""
    names = table["tokenizer"].where(
        table["source"] != "recorded", table["tokenizer"] + " (recorded)"
    )
    table = table.assign(tokenizer=names)
    texts = [text for text in dict.fromkeys(table["text"]) if text != MEAN]
    print(f"Fertility is tokens per word, a word being {_WORD_MEANINGS[table['word'].iloc[0]]}.\n")
    if len(texts) > 1:
        per_text = table[table["text"] != MEAN].groupby("tokenizer", sort=False)["fertility"]
        rows = ([str(name), *(f"{value:.2f}" for value in values)] for name, values in per_text)
        print_table(["tokenizer", *texts], rows)
        print()
    fertility = "mean fertility" if len(texts) > 1 else "fertility"
    print_table(
        ["tokenizer", "vocab", "tokens", fertility, "95% interval", *_PER_TOKEN, "round trip"],
        (
            [
                row["tokenizer"],
                f"{row['vocab_size']:,}",
                f"{row['tokens']:,}",
                f"{row['fertility']:.3f}",
                f"{row['fertility_low']:.2f}-{row['fertility_high']:.2f}".replace("nan-nan", "-"),
                f"{row['chars_per_token']:.2f}",
                f"{row['bytes_per_token']:.2f}",
                "yes" if row["round_trip"] else "NO",
            ]
            for row in headline(table).to_dict("records")
        ),
    )


_PER_TOKEN = ("chars per token", "bytes per token")


def print_tokens(splits: Mapping[str, list[tuple[int, bytes]]], with_ids: bool = False) -> None:
    """Each tokenizer's tokens: in colour on a terminal, and between bars elsewhere."""
    console = Console(soft_wrap=True)
    separator = "" if console.color_system and not console.no_color else "|"
    for name, pieces in splits.items():
        console.print(_plain(f"{name}: {len(pieces)} tokens"), style="bold")
        labels = (token_label(data) for _, data in pieces)
        console.print(Text("  ") + Text(separator).join(map(Text, labels, cycle(_STYLES))))
        if with_ids:
            console.print(Text("  " + " ".join(str(token_id) for token_id, _ in pieces)))
