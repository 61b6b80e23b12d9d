"""Colab itself cannot be run in a test, so `google.colab` and `%pip` are mocks."""

import os
import re
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from minitok.support.downloads import cache_folder
from minitok.support.messages import current_language
from minitok.workshop.classroom import colab
from tests.support import ROOT

nbformat = pytest.importorskip("nbformat")
ON_COLAB = "https://colab.research.google.com/github/owner/course/blob/main/"


@pytest.fixture
def clone(tmp_path):
    (tmp_path / "participants").mkdir()
    (tmp_path / "pyproject.toml").touch()
    (tmp_path / "notebooks" / "pl").mkdir(parents=True)
    for name, prose in {
        "01_a.ipynb": "# 1. One\n[next](02_b.ipynb) [doc](../docs/x.md#y) `f[0](x)` [w](https://w)",
        "pl/01_a.ipynb": "# 1. Jeden\n[dalej](02_b.ipynb) [spis](../README.md)",
    }.items():
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(prose)])
        nbformat.write(notebook, tmp_path / "notebooks" / name)
    return tmp_path


@pytest.fixture
def drive(tmp_path, no_data, monkeypatch):
    mock = SimpleNamespace(mount=lambda at: Path(at, "MyDrive").mkdir(parents=True, exist_ok=True))
    monkeypatch.setitem(sys.modules, "google.colab.drive", mock)
    monkeypatch.setattr(colab, "DRIVE", tmp_path / "drive")
    monkeypatch.chdir(tmp_path)
    return mock


def cells(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    return notebook.cells


def test_every_notebook_gets_a_copy_with_the_same_code_and_a_link(cli, clone):
    shutil.rmtree(clone / "notebooks")
    shutil.copytree(ROOT / "notebooks", clone / "notebooks")
    assert cli("colab", "owner/course").code == 0
    page = Path("colab/README.md").read_text(encoding="utf-8")
    copies = re.findall(rf"\]\({ON_COLAB}(.*)\)", page)
    originals = [*Path().glob("notebooks/*.ipynb"), *Path().glob("notebooks/pl/*.ipynb")]
    assert len(copies) == len(originals) > 0
    for copy in copies:
        code, original = (
            [cell.source for cell in cells(path) if cell.cell_type == "code"]
            for path in (copy, copy.replace("colab", "notebooks", 1))
        )
        assert code[1:] == original and "use_drive" in code[0]


@pytest.mark.parametrize(
    "address", ["https://github.com/owner/course/", "git@github.com:owner/course.git"]
)
def test_links_lead_to_colab_or_to_github(address, cli, clone):
    assert cli("colab", address).code == 0
    assert cells("colab/01_a.ipynb")[0].source == (
        f"# 1. One\n[next]({ON_COLAB}colab/02_b.ipynb) "
        "[doc](https://github.com/owner/course/blob/main/docs/x.md#y) `f[0](x)` [w](https://w)"
    )
    polish = cells("colab/pl/01_a.ipynb")[0].source
    assert f"{ON_COLAB}colab/pl/02_b.ipynb" in polish and "/main/notebooks/README.md" in polish


def test_the_first_cell_installs_the_branch_and_moves_the_work_to_drive(cli, clone, drive):
    cli("colab", "owner/course", "--branch", "jesien")
    magic, _, python = cells("colab/pl/01_a.ipynb")[2].source.partition("\n")
    assert magic == "%pip install -q git+https://github.com/owner/course@jesien"
    for _ in range(2):
        exec(python)
    kept = clone / "drive" / "MyDrive" / "minitok"
    assert Path(os.environ["MINITOK_WORK"]) == kept / "my-work"
    assert (Path.cwd(), cache_folder(), current_language()) == (kept, kept / "cache", "pl")


def test_a_refused_drive_and_a_laptop_change_no_folder(drive, tmp_path, monkeypatch, capsys):
    def refuse(at):
        raise RuntimeError("access denied")

    drive.mount, before = refuse, os.environ["MINITOK_WORK"]
    colab.use_drive()
    assert "will be lost" in capsys.readouterr().err
    monkeypatch.setitem(sys.modules, "google.colab.drive", None)
    colab.use_drive()
    assert "not Colab" in capsys.readouterr().err
    assert (os.environ["MINITOK_WORK"], Path.cwd()) == (before, tmp_path)


def test_mistakes(cli, clone):
    assert cli("colab", "https://example.invalid/owner/course").refused("OWNER/REPOSITORY")
    assert cli("colab", "owner/course", "--branch", "a b").refused("branch")
    Path("colab").mkdir()
    Path("colab/README.md").write_bytes(b"Mine")
    assert cli("colab", "owner/course").refused("--force")
    assert cli("colab", "owner/course", "--force").code == cli("colab", "owner/course").code == 0
    Path("participants").rmdir()
    assert cli("colab", "owner/course").refused("inside a clone")
