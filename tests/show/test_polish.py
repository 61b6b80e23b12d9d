import re

import pandas as pd
import pytest

from minitok import Tokenizer
from minitok.measure import measure
from minitok.show import plot_bars, show_tokens
from minitok.show.polish import PL, as_shown
from minitok.show.terminal import print_frame, print_measurements


@pytest.fixture(autouse=True)
def _in_polish(monkeypatch):
    monkeypatch.setenv("MINITOK_LANGUAGE", "pl")


def test_a_number_keeps_its_width():
    assert f"{PL(25769):>7,}|{PL(0.258):.1%}" == " 25\xa0769|25,8%"


def test_headings_and_numbers_are_polish_and_tokens_stay_as_they_are():
    table = pd.DataFrame(
        {"text": ["news", "mean"], "token": ["news", "1.5"], "low": [1.5, 1.25], "clear": True},
        index=["no", "words"],
    )
    assert as_shown(table).to_dict("split") == {
        "index": ["no", "słowa"],
        "columns": ["tekst", "token", "od", "wyraźna"],
        "data": [["prasa", "news", "1,50", "tak"], ["średnia", "1.5", "1,25", "tak"]],
    }
    assert table.columns[0] == "text"


@pytest.mark.parametrize(
    ("table", "shown"),
    [
        (pd.Series([1.5, None]), "1,5"),
        (pd.DataFrame({"a": [32000], "b": ["x"]}).T, "32\xa0000"),
        (pd.DataFrame({"a": [0.5], "text": "law", "c": 1}).set_index(["a", "text"]), "0,5 prawo"),
        (pd.DataFrame({"tokenizer": ["64,000"]}), "64\xa0000"),
        (pd.DataFrame(columns=["words"]), "słowa"),
        (pd.DataFrame([[1.5, 2.5]], columns=["a", "a"]), "1,5  2,5"),
    ],
)
def test_any_shape_of_table_is_shown(table, shown):
    assert shown in repr(as_shown(table))


@pytest.mark.parametrize(
    ("text", "count"), [("a", "1 token"), ("ab", "2 tokeny"), ("abcde", "5 tokenów")]
)
def test_counts_are_declined(text, count):
    assert repr(show_tokens({}, text)).endswith(f"({count})")


def test_the_terminal_has_polish_headings_and_numbers(capsys):
    table = measure({"64,000": Tokenizer.from_merges({})}, {"news": "ab c", "law": "a"})
    print_measurements(table)
    print_frame(table[["tokenizer", "text", "fertility", "round_trip"]])
    printed = capsys.readouterr().out
    assert {"tokenizator", "prasa", "1,500", "tak"} <= set(printed.split())
    assert not re.search(r"64,000|\d\.\d|True|tokens|mean|trip", printed)


def test_a_plot_is_saved_with_its_labels():
    _, metadata = plot_bars({"a": 1.684}, title="Tytuł")._repr_mimebundle_()
    assert {"Tytuł", "1,68", "0,5"} <= set(metadata["image/png"]["alt"].split("; "))
