"""Making the entry again. The whole way there is in tests/notebooks/test_thread.py."""

from pathlib import Path

import pytest

from minitok import MinitokError, Tokenizer
from minitok.corpus.sampling import thinned
from minitok.workshop import enter_idea, your_entry
from minitok.workshop.learner.entry import make_entry
from minitok.workshop.learner.folder import work_folder
from minitok.workshop.submissions import new_entry
from minitok.workshop.submissions.folders import read_recipes

FOLDER = Path("participants/Ala")


@pytest.fixture
def make(sample, no_data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(name="Ala", size=300, pattern="polish"):
        full = Tokenizer.train(sample.train, size, pattern, ["<|koniec|>"])
        small = Tokenizer.train(thinned(sample.train, 5_000), 280, pattern)
        return make_entry(name, sample, full, small, 5_000)

    return make


def test_no_name_makes_nothing(make, capsys):
    assert make(" ") is None
    assert "put your name" in capsys.readouterr().out
    assert not FOLDER.parent.exists()


@pytest.mark.parametrize("file", ["tokenizer.json", "recipe.toml"])
def test_a_file_that_the_notebook_did_not_write_is_kept(make, file):
    (new_entry("Ala") / file).write_text("mine", encoding="utf-8")
    before = {path: path.read_bytes() for path in FOLDER.iterdir()}
    with pytest.raises(MinitokError, match=f"{file} would be lost"):
        make("ala")
    assert {path: path.read_bytes() for path in FOLDER.iterdir()} == before


@pytest.mark.slow
def test_making_it_again_updates_the_figures_and_keeps_the_answers(make, sample, capsys):
    write_up = new_entry("Ala", language="pl") / "README.md"
    make()
    first = write_up.read_text(encoding="utf-8")
    write_up.write_text(f"{first}\nMoja odpowiedź.\n", encoding="utf-8")
    make(size=400, pattern=r""" ?\w+|["'ż]|\W""")
    second = write_up.read_text(encoding="utf-8")
    assert "| 300 |" in first and "| 300 |" not in second and second.count("| 400 |") == 1
    assert second.endswith("Moja odpowiedź.\n")
    for recipe in read_recipes(FOLDER / "recipe.toml"):
        assert recipe.train(sample).to_json() == (FOLDER / recipe.file).read_text(encoding="utf-8")

    write_up.write_text(edited := second.replace("| 400 |", "| 400! |"), encoding="utf-8")
    make()
    assert write_up.read_text(encoding="utf-8") == edited
    assert "were not updated" in capsys.readouterr().out


def test_the_default_folder_is_in_the_root_of_the_clone(tmp_path, monkeypatch):
    for folder in ("participants", ".git", "notebooks/pl"):
        (tmp_path / folder).mkdir(parents=True)
    monkeypatch.delenv("MINITOK_WORK")
    monkeypatch.chdir(tmp_path / "notebooks" / "pl")
    assert work_folder() == tmp_path / "my-work"


@pytest.mark.slow
def test_the_figures_follow_the_tokenizer_and_a_broken_file_changes_nothing(make, cli, sample):
    make()
    enter_idea("Ala", sample, 310, segment="ami$")
    make()
    assert len(read_recipes(FOLDER / "recipe.toml")) == 4 and your_entry().vocab_size == 300
    before = {path: path.read_bytes() for path in FOLDER.iterdir()}
    (work_folder() / "my_tokenizer.py").write_text("\ndef merge(ids)\n    pass", encoding="utf-8")
    with pytest.raises(MinitokError, match="line 2"):
        make(size=320)
    assert {path: path.read_bytes() for path in FOLDER.iterdir()} == before

    recipe = FOLDER / "recipe.toml"
    recipe.write_bytes(recipe.read_bytes().replace(b"= 300", b"= 333"))
    cli("build", FOLDER, "--corpus", "sample")
    cli("check", FOLDER, "--corpus", "sample")
    assert "| tokenizer.json | 333 |" in (FOLDER / "README.md").read_text(encoding="utf-8")


def test_an_entry_loads_by_its_printed_path_from_anywhere_in_the_clone(
    small, tmp_path, monkeypatch
):
    small.save(tmp_path / FOLDER / "tokenizer.json")
    (tmp_path / "my-work").mkdir()
    monkeypatch.chdir(tmp_path / "my-work")
    assert Tokenizer.load("participants/Ala").merges == small.merges
