import subprocess
import sys

import pytest

from tests.support import ROOT

pytest.importorskip("IPython")

SHELL = """
import sys
import ipykernel
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance(colors="nocolor")
shell.run_cell("from minitok import Tokenizer, train", store_history=True)
shell.run_cell(sys.argv[1], store_history=True)
"""
OWN_RULE = """def score(left, right, count):
    return left.startswith(" ")
Tokenizer.train("kot kot", 257, score=score)"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cell", "line", "message"),
    [
        ("Tokenizer.load('pl-32k').decode([-5])", "Line 1: Tokenizer.load(", "-5"),
        ("train('kot', 100)", "Line 1: train(", "256"),
        (OWN_RULE, 'Line 2: return left.startswith(" ")', "must be bytes"),
        ("1 / 0", "----> 1 1 / 0", "ZeroDivisionError"),
    ],
    ids=["ours", "the specification's", "in the learner's function", "none of our business"],
)
def test_an_error_shows_the_learners_line_and_none_of_ours(cell, line, message):
    command = [sys.executable, "-X", "utf8", "-c", SHELL, cell]
    shown = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=ROOT).stdout
    assert line in shown and message in shown.rpartition(line)[2]
    assert ".py" not in shown
