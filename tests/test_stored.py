"""What release 0.1.0 wrote still opens, and is still known as minitok's own."""

import json
import shutil
from pathlib import Path

import pytest

from minitok import Tokenizer
from minitok.workshop import use_yours
from minitok.workshop.learner.folder import own_file, work_folder
from tests.support import FIXTURES


@pytest.fixture(autouse=True)
def stored(cli):
    shutil.copytree(FIXTURES / "release-0.1.0" / "stored", ".", dirs_exist_ok=True)


def test_an_array_of_ids_is_made_again_alike_with_no_force(cli):
    ids, facts = Path("out/a.bin").read_bytes(), json.loads(Path("out/a.bin.json").read_bytes())
    for _ in range(2):
        assert cli("train", "a.txt", "--vocab-size", 260, "-o", "out/t.json").code == 0
        assert cli("tokenize", "out/t.json", "a.txt", "--tidy", "-o", "out/a.bin").code == 0
    del facts["written_by"], facts["sha256"]  # .minitok.json has these now
    assert Path("out/a.bin").read_bytes() == ids
    assert facts.items() <= json.loads(Path("out/a.bin.json").read_bytes()).items()


def test_an_entrys_record(cli):
    Path("Ala/recipe.toml").write_text("version = 1\nvocab_size = 259", encoding="utf-8")
    assert cli("build", "Ala", "--corpus", "sample").code == 0
    assert Tokenizer.load("Ala").vocab_size == 259


def test_the_learners_file_and_its_record():
    shutil.copytree("learner", work_folder())
    before = own_file().read_bytes()
    assert use_yours("most_common_pair").__module__ == "my_tokenizer"
    own_file().unlink()
    assert use_yours("most_common_pair").__module__ == "my_tokenizer"
    assert own_file().read_bytes() == before
