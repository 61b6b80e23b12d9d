import os
import subprocess
import sys

import pytest

from minitok import Tokenizer, train
from minitok.show import playground, side_by_side
from tests.support import ROOT

WIDGET = "application/vnd.jupyter.widget-view+json"


def test_typing_and_dragging_redraw_the_tokens(small):
    pytest.importorskip("ipywidgets")
    box, slider, early, if_stuck, view = playground(small, baselines=[]).widget.children
    assert "restarted" in if_stuck.value
    assert (slider.min, slider.step, slider.value) == (0, 1, 743)
    box.value = " się nie"
    for merges in (743, 0, 93):
        slider.value = merges
        expected = {f"{merges} merges": small.with_vocab_size(257 + merges)}
        assert view.value == side_by_side(expected, " się nie").html
    assert early.value == 93
    early.value = 7
    assert "7 merges" in view.value
    slider.value = 700
    assert (slider.value, early.value) == (700, 300)


@pytest.mark.filterwarnings("error::minitok.errors.MinitokWarning")
def test_going_back_through_the_merges_gives_no_warning_about_special_tokens(small):
    assert "0 merges" in repr(playground(small, baselines=[]))


@pytest.fixture
def displayed(monkeypatch):
    shown = []
    display = pytest.importorskip("IPython.display")
    monkeypatch.setattr(display, "display", lambda thing, **_: shown.append(thing))
    return shown


def test_a_still_picture_goes_with_the_widget(displayed):
    pytest.importorskip("ipywidgets")
    playground(train("aaabdaaabac", 259), "aaab", [])._ipython_display_()
    live, still = displayed
    assert WIDGET in live and ">aaab</code>" in still.html
    assert still.text.splitlines()[:3] == [
        "0 merges (4 tokens): a|a|a|b",
        "1 merge (3 tokens): aa|a|b",
        "3 merges (1 token): aaab",
    ]


def test_without_ipywidgets_only_the_picture_is_left(small, monkeypatch, displayed):
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    playground(small, baselines=[])._ipython_display_()
    (still,) = displayed
    assert "743 merges" in still.html


ON_IPYWIDGETS_7 = f"""
import ipywidgets
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from minitok import train
from minitok.show import playground

assert ipywidgets.__version__ == "7.7.1"
InteractiveShell.instance()
from IPython.display import display

toy = playground(train("aaabdaaabac", 259), "aaab", [])
with capture_output() as captured:
    display(toy)
assert captured.outputs[0].data[{WIDGET!r}]["model_id"] == toy.widget.model_id
box, slider, _, view = toy.widget.children
box.value, slider.value = "aab", 1
assert ">aa</code>" in view.value and ">b</code>" in view.value
"""


@pytest.mark.slow
def test_the_playground_works_on_the_ipywidgets_of_colab():
    folder = os.environ.get("MINITOK_IPYWIDGETS_7")
    if not folder:
        pytest.skip("needs MINITOK_IPYWIDGETS_7, a folder with ipywidgets 7.7.1 installed in it")
    script = f"import sys; sys.path.insert(0, {folder!r})" + ON_IPYWIDGETS_7
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


def test_a_tokenizer_without_merges_has_no_slider(sample):
    pytest.importorskip("ipywidgets")
    unigram = Tokenizer.train(sample.train[0], 400, model="unigram")
    _, _, view = playground(unigram, "kot", []).widget.children
    assert view.value == side_by_side({"yours": unigram}, "kot").html


def test_typing_goes_on_when_the_baselines_are_out_of_reach(small, no_data):
    pytest.importorskip("ipywidgets")
    box, *_, view = playground(small).widget.children
    box.value = "q"
    assert ">q</code>" in view.value and view.value.count("out of reach") == 2


def test_typing_never_asks_the_network_again(small, server):
    pytest.importorskip("ipywidgets")
    box, *_, view = playground(small, baselines=["nobody/nothing"]).widget.children
    asked = len(server.requests)
    box.value = "q"
    assert asked == len(server.requests) > 0 and "out of reach" in view.value
