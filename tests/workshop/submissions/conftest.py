import dataclasses
import re

import pytest

from minitok.workshop.submissions.checking import Checker
from minitok.workshop.submissions.scaffold import new_entry
from minitok.workshop.submissions.worker import Worker

ANSWERS = (
    "Zażółć gęślą jaźń, czyli cały korpus przykładowy, bez żadnych zmian.",
    "Pięć tekstów testowych, których tokenizator nie widział podczas swojego treningu.",
    "Wyszły mniej więcej dwa tokeny na słowo, mniej niż w punkcie odniesienia.",
    "Już mało scaleń wystarcza, aby najczęstsze słowa były całymi tokenami.",
)


@pytest.fixture(scope="session")
def worker():
    with Worker() as running:
        yield running


@pytest.fixture(scope="session")
def checker(sample, worker):
    """The sample plays the standard corpus, so that retraining is tested on any machine."""
    corpus = dataclasses.replace(sample, name="standard")
    vars(corpus)["is_polish"] = False  # morphemes would take a second for each tokenizer
    return Checker(corpus, worker)


@pytest.fixture(scope="session")
def fill_in():
    def fill(folder):
        page = folder / "README.md"
        answers = iter(ANSWERS)
        text = re.sub(r"(?m)^## .*", lambda m: f"{m[0]}\n{next(answers)}", page.read_text("utf-8"))
        page.write_text(text, "utf-8")

    return fill


@pytest.fixture
def entry(tmp_path, small, fill_in):
    """Make a sound entry of the open track, with this tokenizer."""

    def make(tokenizer=small, name="Ala", language="en"):
        folder = new_entry(name, tmp_path / "participants", language)
        (folder / "recipe.toml").unlink()
        fill_in(folder)
        tokenizer.save(folder / "tokenizer.json")
        return folder

    return make
