"""No command destroys what a participant made, and none stumbles over its own files."""

import pytest

from minitok import MinitokError, Tokenizer
from minitok.support.outputs import RECORD, written
from minitok.workshop.submissions.leaderboard import LEADERBOARD
from minitok.workshop.submissions.report import RESULTS
from minitok.workshop.submissions.scaffold import build
from tests.support import ROOT

pytestmark = pytest.mark.slow


def recipe(folder, size, more=""):
    (folder / "recipe.toml").write_text(f"version = 1\nvocab_size = {size}\n{more}", "utf-8")


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(("name", "size"), [("tokenizer.json", 400), ("Tokenizer.JSON", 1000)])
def test_build_keeps_a_tokenizer_saved_by_other_means(name, size, cli, entry, checker):
    folder = entry()
    (folder / "tokenizer.json").rename(folder / name)
    recipe(folder, size, "[[tokenizer]]\nfile = 'first.tokenizer.json'\n[[tokenizer]]")
    before = snapshot(folder)
    assert cli("build", folder, "--corpus", "sample").refused("--force")
    assert snapshot(folder) == before
    (finding,) = checker.check(folder).tokenizers[0].findings
    assert f"has 1,000 tokens, and the recipe asks for {size:,}" in finding.message
    assert finding.remedy.startswith("To keep this file")

    assert cli("build", folder, "--corpus", "sample", "--force").code == 0
    assert not Tokenizer.load(folder / name).special_tokens


def test_build_replaces_its_own_file_until_somebody_else_has(entry, checker, sample, small):
    folder = entry(Tokenizer.train(sample.train, 300))
    recipe(folder, 300)
    build(folder, sample, force=True)
    path = folder / "tokenizer.json"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    recipe(folder, 310)
    assert "built on the sample" in checker.check(folder).tokenizers[0].findings[0].message
    list(build(folder, checker.corpus))
    recipe(folder, 320)
    assert "has changed since" in checker.check(folder).tokenizers[0].findings[0].message
    small.save(path)
    with pytest.raises(MinitokError, match="--force"):
        list(build(folder, sample))


@pytest.mark.parametrize("name", [*RESULTS, "Results.MD"])
def test_check_keeps_a_participants_own_results(name, cli, entry):
    folder = entry()
    (folder / name).write_text("## Ala: passed\n\nMy own notes.\n", "utf-8")
    before = snapshot(folder)
    assert cli("check", folder, "--corpus", "sample").refused("--force")
    assert snapshot(folder) == before


def test_check_replaces_its_own_results_until_they_are_edited(cli, entry):
    folder = entry()
    (folder / "results.md").write_text("Mine", "utf-8")
    assert cli("check", folder, "--corpus", "sample", "--force").code == 0
    assert cli("check", folder, "--corpus", "sample").code == 0
    page = (folder / "results.md").read_text("utf-8")
    (folder / "results.md").write_text(page.replace("| yes |", "| yes! |"), "utf-8")
    assert cli("check", folder, "--corpus", "sample").refused("results.md would be lost")
    for damaged in ("[]", "{", '{"files": {"a": 1}}'):
        (folder / RECORD).write_text(damaged, "utf-8")
        assert not written(folder / "results.json")


def test_the_repositorys_own_files_are_known():
    paths = [ROOT / "participants" / name for name in LEADERBOARD]
    paths += ROOT.glob("participants/example-*/results.*")
    assert [path for path in paths if not written(path)] == []


@pytest.mark.parametrize("name", LEADERBOARD)
def test_leaderboard_keeps_a_participants_files(name, cli, entry):
    folder = entry()
    (folder / "README.md").rename(folder / name)
    before = snapshot(folder)
    assert cli("leaderboard", "--participants", folder, "--corpus", "sample").refused("--force")
    assert snapshot(folder) == before
