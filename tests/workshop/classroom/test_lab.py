"""Updates are pulled over saved work, between two local repositories."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from minitok.workshop.classroom.lab import _shell
from tests.support import ROOT

nbformat = pytest.importorskip("nbformat")
pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs Git")

NAME = "03_training.ipynb"
COPY = Path("my-work", NAME)
STUB, SOLVED = '258}."""\n    raise NotImplementedError', '258}."""\n    return {}  # mine'


def git(*arguments, folder="."):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    return subprocess.check_output(["git", *identity, *arguments], cwd=folder, text=True)


def edit(path, old, new):
    notebook = nbformat.read(path, 4)
    (cell,) = (cell for cell in notebook.cells if old in cell.source)
    cell.source = cell.source.replace(old, new)
    nbformat.write(notebook, path)


def sources(path=COPY):
    nbformat.validate(notebook := nbformat.read(path, 4))
    return "\n".join(cell.source for cell in notebook.cells)


@pytest.fixture
def update(cli, tmp_path, monkeypatch):
    upstream = tmp_path / "upstream"
    for name in (".gitignore", "participants/README.md", "notebooks/START.md", f"notebooks/{NAME}"):
        (upstream / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, upstream / name)
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "The course"]):
        git(*command, folder=upstream)
    git("clone", "-q", upstream, "mój kurs")
    monkeypatch.chdir("mój kurs")
    monkeypatch.delenv("MINITOK_WORK")

    def pull(old, new):
        edit(upstream / "notebooks" / NAME, old, new)
        git("commit", "-qam", "An update", folder=upstream)
        git("pull", "-q")
        result = cli("lab", "--no-start")
        assert result.code == 0 and git("status", "--porcelain") == ""
        return result.err

    return pull


def test_prose_and_a_solved_exercise_are_updated_and_the_work_is_kept(cli, update):
    cli("lab", "--no-start")
    edit(COPY, STUB, SOLVED)
    notebook = nbformat.read(COPY, 4)
    notebook.cells.insert(3, nbformat.v4.new_code_cell("notes = 1"))
    nbformat.write(notebook, COPY)

    assert "changed by you" not in update("It only counts.", "It merely counts.")
    assert "Cell 7 was changed by you and by the course" in update(
        'def train(text: str, vocab_size: int) -> Merges:\n    """',
        'def train(text, size):\n    """',
    )
    for part in (SOLVED, "notes = 1", "It merely counts.", "def train(text, size)"):
        assert sources().count(part) == 1
    before = COPY.read_bytes()
    cli("lab", "--no-start")
    assert COPY.read_bytes() == before and Path("my-work/START.md").is_file()


@pytest.mark.parametrize("has_a_copy", [False, True])
def test_work_saved_among_the_originals_is_carried_over(cli, update, has_a_copy):
    if has_a_copy:
        cli("lab", "--no-start")
    edit(Path("notebooks", NAME), STUB, SOLVED)
    assert "are now in" in cli("lab", "--no-start").err
    update("It only counts.", "It merely counts.")
    assert SOLVED in sources() and "It merely counts." in sources()


def test_a_copy_made_by_hand_is_updated_too(update):
    COPY.parent.mkdir()
    edit(shutil.copy(Path("notebooks", NAME), COPY), STUB, SOLVED)
    update("It only counts.", "It merely counts.")
    assert SOLVED in sources() and "It only counts." not in sources()


def test_a_damaged_copy_is_named_and_left(cli, update):
    cli("lab", "--no-start")
    COPY.write_text(json.dumps({"cells": 1}), encoding="utf-8")
    assert "is no notebook" in update("It only counts.", "It merely counts.")
    assert json.loads(COPY.read_bytes()) == {"cells": 1}


def test_pytorch_is_installed_into_this_python_or_an_intel_mac_is_told(cli, monkeypatch):
    ran = []
    monkeypatch.setattr(
        subprocess, "run", lambda c, **_: ran.append(c) or subprocess.CompletedProcess(c, 0)
    )
    assert cli("install-lm").code == 0
    assert ran[-1][0] == sys.executable and any(part.startswith("torch") for part in ran[-1])
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    assert cli("install-lm").refused("Colab")


@pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="needs bash")
def test_the_terminal_keeps_our_path_whatever_the_shell_would_put_first(tmp_path, monkeypatch):
    (tmp_path / ".bashrc").write_text("export PATH=/conda/bin:$PATH\n", "utf-8")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("SHELL", shutil.which("bash"))
    command = [*_shell(), "-i", "-c", "echo $PATH"]
    shown = subprocess.run(command, capture_output=True, text=True, start_new_session=True).stdout
    assert shown.strip() == os.environ["PATH"]
