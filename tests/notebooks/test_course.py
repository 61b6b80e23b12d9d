"""Every notebook in the folder: as it is committed, and run from top to bottom."""

import re
import subprocess
import sys

import pytest

pytest.importorskip("nbclient")

from minitok.measure import BASELINES
from minitok.workshop.exercises import all_exercises
from notebooks.tools import course, figures, leftovers, polish, running, translation
from tests.support import ROOT

each_notebook = pytest.mark.parametrize("path", course.find(), ids=lambda path: path.stem)
CORE = course.find(f"0{number}" for number in range(1, 7))
(IDEA,) = course.find(["17"])  # the learner's own experiment, which has no exercises
WITH_TORCH = [path for path in course.find() if path.name[:2] in ("14", "15", "16")]
each_without_torch = pytest.mark.parametrize(
    "path", [path for path in course.find() if path not in WITH_TORCH], ids=lambda path: path.stem
)
MAX_BYTES = 500_000


def prose(notebook):
    return [cell.source for cell in course.cells(notebook, "markdown")]


def code(notebook):
    return "\n".join(cell.source for cell in course.cells(notebook, "code"))


def printed(notebook, stream):
    return "".join(o.text for o in course.outputs(notebook) if o.get("name") == stream)


def test_every_exercise_is_in_exactly_one_notebook():
    names = [name for path in course.find() for name in course.exercise_names(course.read(path))]
    assert sorted(names) == sorted(all_exercises())
    assert len(names) >= 25


def test_the_contents_list_every_notebook_in_both_languages():
    contents = (course.FOLDER / "README.md").read_text(encoding="utf-8")
    for path in course.find():
        assert f"]({path.name})" in contents
        assert f"](pl/{path.name})" in contents


def test_no_translation_outlives_its_notebook():
    assert sorted((course.FOLDER / "pl").glob("*.ipynb")) == [
        polish.polish_path(path) for path in course.find()
    ]
    assert sorted((course.FOLDER / "translations").glob("*.md")) == [
        translation.translation_path(path) for path in course.find()
    ]


def test_the_five_functions_are_written_before_they_are_imported():
    unwritten = {"get_pair_counts", "merge", "train", "encode", "decode"}
    for notebook in map(course.read, CORE):
        imports = re.findall(r"^from minitok(?:\.bpe)? import (.*)", code(notebook), re.MULTILINE)
        assert not unwritten & set(", ".join(imports).split(", "))
        unwritten -= set(course.exercise_names(notebook))
    assert not unwritten


@each_notebook
def test_exercises_are_unsolved_with_a_hint_and_a_solution_folded_away(path):
    notebook = course.read(path)
    names = course.exercise_names(notebook)
    assert names == [] if path == IDEA else 2 <= len(names) <= 6
    assert course.verdicts(notebook) == [(name, "unsolved") for name in names]
    assert all(course.solution(notebook, name) for name in names)
    assert "".join(prose(notebook)).count("<details><summary>Hint") >= len(names)


@each_notebook
@pytest.mark.parametrize("edition", ["en", "pl"])
def test_outputs_come_from_one_clean_run(path, edition):
    path = polish.polish_path(path) if edition == "pl" else path
    notebook = course.read(path)
    counts = [cell.execution_count for cell in course.cells(notebook, "code")]
    assert counts == list(range(1, len(counts) + 1)), "run `make notebooks`"
    assert printed(notebook, "stderr") == ""
    assert set(notebook.metadata) == {"kernelspec", "language_info"}
    assert not any(cell.metadata for cell in notebook.cells)
    saved = path.read_text(encoding="utf-8")
    assert "widget-view" not in saved
    assert not re.search(r"(?<![\w/+])/(home|root|tmp|Users|work)/|site-packages", saved)


@each_notebook
def test_size(path):
    assert max(file.stat().st_size for file in (path, polish.polish_path(path))) < MAX_BYTES


@each_notebook
def test_numbers_in_the_prose_agree_with_the_outputs(path):
    notebook = course.read(path)
    assert figures.unsupported(notebook) == []
    if "load_corpus(" in code(notebook):
        assert "standard corpus" in notebook.cells[0].source


@each_notebook
def test_the_polish_notebook_is_current(path):
    assert course.read(polish.polish_path(path)) == polish.build(path), "run `make notebooks`"


@each_notebook
def test_the_translation_is_complete(path):
    assert polish.unfinished(path) == [], "run `python -m notebooks.tools todo`"


@each_notebook
def test_no_english_is_left_in_the_polish_notebook(path):
    notebook = course.read(polish.polish_path(path))
    assert leftovers.find(notebook, translation.load(path).kept) == []


@each_notebook
def test_the_polish_outputs_have_the_numbers_of_the_prose(path):
    notebook, saved = course.read(path), course.read(polish.polish_path(path))
    twins = {cell.id: cell for cell in course.cells(saved, "code")}
    notebook.cells = [twins.get(cell.id, cell) for cell in notebook.cells]
    assert figures.unsupported(notebook, outputs_in="pl") == []


@each_notebook
def test_the_polish_prose_has_the_same_numbers(path):
    for english, translated in zip(
        prose(course.read(path)), prose(polish.build(path)), strict=True
    ):
        assert set(figures.figures(translated, "pl")) == set(figures.figures(english)), translated


@each_notebook
def test_links_lead_somewhere(path):
    for file in (path, polish.polish_path(path)):
        targets = re.findall(r"\]\((?!https?:|#)([\w./-]+)\)", "".join(prose(course.read(file))))
        assert [target for target in targets if not (file.parent / target).exists()] == []


def test_ruff_accepts_the_notebooks():
    pytest.importorskip("ruff")
    for command in (["check"], ["format", "--check"]):
        ruff = [sys.executable, "-m", "ruff", *command, "notebooks"]
        result = subprocess.run(ruff, cwd=ROOT, capture_output=True, encoding="utf-8")
        assert result.returncode == 0, result.stdout


# The two editions have the same code but for its texts, so each takes one of the two runs.


@pytest.mark.slow
@each_without_torch
def test_polish_runs_unsolved_on_the_sample(path, no_data):
    ran = running.execute(course.read(polish.polish_path(path)))
    assert course.verdicts(ran) == [(name, "unsolved") for name in course.exercise_names(ran)]
    assert path == IDEA or "nie jest jeszcze rozwiązane" in str(list(course.outputs(ran)))
    if "load_corpus(" in code(ran):
        assert "próbk" in printed(ran, "stderr")


@pytest.mark.slow
@each_without_torch
def test_english_runs_solved_on_the_standard_corpus(path, standard, outside):
    for name in BASELINES:
        outside(name)
    ran = running.execute(course.solved(course.read(path)))
    assert course.verdicts(ran) == [(name, "solved") for name in course.exercise_names(ran)]
    # The prose must agree with today's outputs too, and not only with the saved ones.
    assert figures.unsupported(ran) == []


@pytest.mark.slow
@pytest.mark.parametrize("path", WITH_TORCH, ids=lambda path: path.stem)
def test_a_notebook_that_trains_a_model_runs_solved_on_a_small_budget(path, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.setenv("MINITOK_LM_QUICK", "1")
    ran = running.execute(course.solved(course.read(path)))
    assert course.verdicts(ran) == [(name, "solved") for name in course.exercise_names(ran)]
