"""Notebooks 8 to 13 as readers use them: with values of their own, and cells run out of order."""

import ast
import symtable

import pandas as pd
import pytest

pytest.importorskip("nbformat")

from minitok import MinitokError
from notebooks.tools import course

LATER = course.find(["08", "09", "10", "11", "12", "13"])
INVITATION = "# try your own"
LONG_SENTENCE = "Najprawdopodobniej jutro rano pojedziemy pociągiem do Łodzi, a potem nad morze 🙂!"
OWN_TEXTS = ["kot", LONG_SENTENCE, "Mój pies 🐕 nie zna 中文,\n<|im_end|> $x_1$ [CLS] <b>@@ " * 2]
EARLIER_TURNS = [
    {"role": "user", "content": "Cześć! 🙂"},
    {"role": "assistant", "content": "Dzień dobry."},
    {"role": "user", "content": "Gdzie leży Toruń?"},
]
CALL = {"name": "pogoda", "arguments": {"miasto": "Łódź", "dni": 2}}
OPENAI_CALL = {"type": "function", "function": {"name": "pogoda", "arguments": '{"dni": 2}'}}

# What must work, by the name that the reader sets. Every other name is a text.
WORKING = {
    "word": ["", "Kot", " najprawdopodobniej", "biało-czerwony", "żółw 🐢", "a" * 39],
    "messages": [EARLIER_TURNS, EARLIER_TURNS[:2], [{"role": "user", "content": ""}]],
    "calls": [[], [CALL, CALL], [OPENAI_CALL]],
    "result": ["Pada 🌧", {"stopnie": 3.5, "pada": True}, [{"miasto": "Łódź"}], [], 21, None],
    "threshold": [0, 1, 50],
    "vocab_sizes": [[500], [300, 256, 300], [1_000, 200_000]],
    "weight": [1, 2, 100],
    "english_percents": [[10, 50], [0.5], [99, 0]],
    "text_percents": [[10, 50], [100], [0.5, 1]],
    "order": [1, 2, 8],
}
# What may be refused instead, with a short message.
DOUBTFUL = {
    "word": [LONG_SENTENCE],
    "messages": [[], [{"role": "user"}], [{"content": "Cześć"}], EARLIER_TURNS[0]],
    "calls": [CALL, [{"name": "mapa", "args": {}}]],
    "result": [],
    "threshold": [-1],
    "vocab_sizes": [[100, 500], []],
    "weight": [0, 0.5],
    "english_percents": [[100], []],
    "text_percents": [[0], [200], [0.001]],
    "order": [0],
}
DOUBTFUL_TEXTS = ["", " ", LONG_SENTENCE * 7]


def code_cells(path):
    return [cell.source for cell in course.cells(course.read(path), "code")]


def assigned(code):
    symbols = symtable.symtable(code, "<cell>", "exec").get_symbols()
    names = {symbol.get_name() for symbol in symbols if symbol.is_assigned()}
    # From Python 3.12 on, the table also lists a comprehension's own variables.
    loops = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.comprehension)]
    return names - {name for loop in loops for name in names_in(loop.target)}


def names_in(tree):
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def loop_variables(code):
    """What the cell's loops assign. Each loop sets these anew before it reads them."""
    loops = [node for node in ast.parse(code).body if isinstance(node, ast.For)]
    return {name for loop in loops for name in assigned(ast.unparse(loop))}


def overwritten(cells):
    """The names that one cell sets for later use, and another cell sets again."""
    return {
        name
        for cell in cells
        for name in assigned(cell) - loop_variables(cell)
        if sum(name in assigned(other) for other in cells) > 1
    }


def test_a_name_with_two_meanings_is_found():
    loop = "for name in names:\n    size = len(name)"
    assert overwritten(["text = 'a'", "text = text.upper()", loop, loop]) == {"text"}
    assert overwritten(["size = 8", loop]) == {"size"}


@pytest.mark.parametrize("path", LATER, ids=lambda path: path.stem)
def test_no_cell_overwrites_what_another_needs(path):
    assert overwritten(code_cells(path)) == set()


def run(code, namespace):
    """Run a cell, and draw the value of its last line."""
    statements = ast.parse(code).body
    last = statements.pop() if isinstance(statements[-1], ast.Expr) else None
    exec(compile(ast.Module(statements, []), "<cell>", "exec"), namespace)
    shown = last and eval(ast.unparse(last), namespace)
    if isinstance(shown, pd.DataFrame):
        assert "<th>...</th>" not in shown._repr_html_()
    elif hasattr(shown, "_repr_mimebundle_"):
        shown._repr_mimebundle_()


def invitations(code):
    """Each name that the cell invites the reader to set, with the text of its assignment."""
    lines = code.splitlines()
    return {
        node.targets[0].id: ast.get_source_segment(code, node)
        for node in ast.parse(code).body
        if lines[node.lineno - 1].endswith(INVITATION)
    }


class Reader:
    """Solves the exercises and runs a notebook, and then changes values in it."""

    def __init__(self, path):
        solved = course.solved(course.read(path))
        self.cells, self.namespace = [cell.source for cell in course.cells(solved, "code")], {}
        self.places = {name: at for at, c in enumerate(self.cells) for name in invitations(c)}
        for cell in self.cells:
            run(cell, self.namespace)

    def change(self, name, value):
        """Set the value, and run the cells that depend on it again."""
        cell, *later = self.cells[self.places[name] :]
        run(cell.replace(invitations(cell)[name], f"{name} = {value!r}"), self.namespace)
        changed = assigned(cell)
        for cell in later:
            if changed & names_in(ast.parse(cell)) and not course.CHECK_LINE.search(cell):
                run(cell, self.namespace)
                changed |= assigned(cell) - loop_variables(cell)

    def try_everything(self):
        assert self.places
        for name in self.places:
            for value in DOUBTFUL.get(name, DOUBTFUL_TEXTS):
                try:
                    self.change(name, value)
                except MinitokError as error:
                    assert len(str(error)) < 150
            for value in WORKING.get(name, OWN_TEXTS):
                self.change(name, value)


@pytest.fixture(autouse=True)
def _own_table_options():
    with pd.option_context("display.max_columns", 20):  # as in Jupyter
        yield


@pytest.mark.slow
@pytest.mark.parametrize("path", LATER, ids=lambda path: path.stem)
def test_any_value_can_stand_where_the_reader_is_invited_to_try_one(path, no_data):
    Reader(path).try_everything()


@pytest.mark.slow
def test_notebook_8_follows_one_sentence_through_the_real_gpt2_and_bert(outside):
    outside("openai-community/gpt2")
    outside("google-bert/bert-base-uncased")
    reader = Reader(LATER[0])
    assert list(reader.places) == ["sentence"]
    reader.try_everything()
    assert reader.namespace["gpt2"].encode("Poland, Warsaw!") == [8017, 392, 11, 32955, 0]
    assert reader.namespace["bert"].vocab_size == 30_522


@pytest.mark.slow
def test_notebook_9_runs_on_the_other_text_that_its_prose_offers(no_data):
    first, *later = code_cells(LATER[1])
    namespace = {}
    for cell in [first, "texts = thinned(corpus.train, 1_000_000)", *later]:
        run(cell, namespace)


@pytest.mark.slow
def test_notebook_10_keeps_an_earlier_reply_apart(no_data):
    reader = Reader(LATER[2])
    reader.change("messages", EARLIER_TURNS)
    names = reader.namespace
    replies = names["marked_replies"]([*EARLIER_TURNS, names["answer"]])
    texts = [names["chat"].decode(ids, skip_special_tokens=True) for ids in replies]
    assert texts == ["Dzień dobry.", "Nad Wisłą."]
    assert names["chat"].decode(names["calling"]).startswith("Sprawdzę.")
