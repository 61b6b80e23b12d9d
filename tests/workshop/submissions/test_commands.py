"""The commands, as a participant uses them."""

import dataclasses
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from rich.console import Console

from minitok import Tokenizer
from minitok.workshop.submissions.checking import Checker
from minitok.workshop.submissions.report import Report
from minitok.workshop.submissions.scaffold import build

NAME = "Żaneta K. (grupa 2)"
FOLDER = Path("participants") / NAME


@pytest.mark.slow
def test_with_no_mirror_and_no_network_the_way_is_open_but_provisional(
    cli, no_data, fill_in, monkeypatch
):
    assert cli("new", NAME, "--language", "pl").out == f"participants/{NAME}\n"
    assert "provisional" in cli("build", FOLDER).err
    fill_in(FOLDER)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(Console, "is_terminal", True)
    monkeypatch.setattr(Console, "_detect_color_system", lambda _: None)
    checked = cli("check", FOLDER)
    assert max(map(len, checked.out.split("\n"))) <= 80 and "encyclopedia" in checked.out
    assert checked.code == 0
    assert "passed provisionally" in checked.out and "(recorded)" in checked.out
    results = json.loads((FOLDER / "results.json").read_text("utf-8"))
    assert results["provisional"] and results["tokenizers"][0]["vocab_size"] == 8192
    assert (FOLDER / "results.png").read_bytes().startswith(b"\x89PNG")
    assert cli("leaderboard").refused("out of reach")


def test_a_refusal_waits_for_no_heavy_import():
    code = "import sys, minitok.workshop.submissions; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "minitok.tokenizer" in loaded and not {"pandas", "matplotlib"} & set(loaded)


def test_inspect_gives_findings_and_diagnostics(cli, no_data):
    Tokenizer.from_merges({(97, 32): 256}, "gpt2").save("mine.json")
    report = cli("inspect", "mine.json")
    assert report.code == 0
    assert "(unreachable)" in report.out and "renyi efficiency" in report.out

    Path("own.txt").write_bytes("ża ża\r\n".encode("windows-1250"))
    options = ["--text", "own.txt", "--encoding", "windows-1250", "--all"]
    assert "     97       2  a\n" in cli("inspect", "mine.json", *options).out
    found = json.loads(cli("inspect", "mine.json", *options, "--json").out)
    assert found["vocab_used"] == 4 / 257 and found["morpheme_agreement"] is None
    assert found["findings"][0]["kind"] == "unreachable"
    assert found["tokens"][256:] == [
        {"id": 256, "token": "a·", "hex": "6120", "special": False, "uses": 0}
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["new", "Ala", "--language", "de"], "Choose en or pl"),
        (["build", "."], "has no recipe.toml"),
        (["check", "nobody"], "is not a folder"),
        (["check", ".", "--encoding", "polish"], "no text encoding"),
        (["check", ".", "--development", "--force"], "--force has no use"),
        (["leaderboard"], "no folder participants"),
        (["leaderboard", "--private", "nowhere"], "no file nowhere"),
        (["inspect", "hf:gpt2"], "minitok inspect gpt2"),
        (["inspect", "spm:a.model"], "minitok inspect a.model"),
        (["inspect", "pl-32k", "--field", "body"], "files of --text"),
    ],
)
def test_mistakes_get_one_plain_message(arguments, cause, cli):
    corpus = [] if arguments[0] == "new" else ["--corpus", "sample"]
    assert cli(*arguments, *corpus).refused(cause)


@pytest.mark.parametrize("inside", ["", "notebooks/pl", "participants", "participants/Ola"])
def test_new_finds_the_clones_root(inside, cli, tmp_path, monkeypatch):
    for folder in ("participants/Ola", "notebooks/pl", "notebooks/participants"):
        Path(folder).mkdir(parents=True)
    Path("pyproject.toml").touch()
    monkeypatch.chdir(tmp_path / inside)
    assert Path(cli("new", "Ala").out.strip()).samefile(tmp_path / "participants" / "Ala")
    (tmp_path / "participants" / "README.md").write_text("Mine", "utf-8")
    assert cli("leaderboard", "--corpus", "sample").refused("README.md would be lost")


@pytest.mark.filterwarnings("error")
@pytest.mark.slow
def test_the_development_loop_never_reads_the_held_out_set(checker, worker, entry, sample):
    blind = dataclasses.replace(checker.corpus, heldout=None, english=None).development_split()
    trial, folder = Checker(blind, worker), entry(Tokenizer.train(sample.train, 4000))
    assert [finding.kind for _, finding in trial.check(folder).all_findings] == [
        "development",
        "seen-text",
    ]

    (folder / "recipe.toml").write_text("version = 1\nvocab_size = 400", "utf-8")
    (folder / "README.md").write_text("Not written yet.", "utf-8")
    ((_, built),) = build(folder, blind, force=True)
    assert built.merges == Tokenizer.train(blind.train, 400).merges
    report = Report(trial.check(folder), blind)
    assert report.passed and not report.save(folder) and "English" not in report.as_markdown()
    fertilities = [len(built.encode(text)) / len(text.split()) for text in blind.heldout.values()]
    assert report.entry.tokenizers[0].fertility == pytest.approx(sum(fertilities) / 7)

    assert "built with --development" in checker.check(folder).tokenizers[0].findings[0].message
    list(build(folder, checker.corpus))
    assert "built without --development" in trial.check(folder).tokenizers[0].findings[0].message


@pytest.mark.slow
def test_polish_is_shown_and_english_is_stored(cli, fill_in, monkeypatch):
    monkeypatch.setenv("MINITOK_LANGUAGE", "pl")
    runs = [cli("new", NAME)]
    assert "kategoria" in (FOLDER / "recipe.toml").read_text("utf-8")
    (FOLDER / "recipe.toml").write_text("version = 1\nvocab_size = 1100", "utf-8")
    Tokenizer.from_merges({}).with_dropout(0.1).save(FOLDER / "b.tokenizer.json")
    runs += [cli(command, FOLDER, "--corpus", "sample") for command in ("build", "check")]
    shown = "".join(run.out + run.err for run in runs)
    assert not re.findall(r"\b(?:the|is|and|of|with|[Rr]emedy|yes|failed)\b|xa0", shown)
    assert "Brak odpowiedzi: Jakie" in shown and "Ma włączony dropout" in shown
    assert "1\xa0100" in runs[2].out and re.search(r" 2,\d{3} ", runs[2].out)

    stored = {path: path.read_bytes() for path in FOLDER.glob("results.*")}
    monkeypatch.setenv("MINITOK_LANGUAGE", "en")
    cli("check", FOLDER, "--corpus", "sample")
    assert len(stored) == 3 and stored == {path: path.read_bytes() for path in stored}


@pytest.mark.slow
def test_a_script_needs_no_main_guard_to_check_an_entry(entry, tmp_path):
    script = tmp_path / "mine.py"
    script.write_text(
        "from minitok.workshop.submissions import check_entry\n"
        f"print(check_entry({str(entry())!a}, 'sample')._repr_markdown_()[:28])",
        "utf-8",
    )
    shown = subprocess.check_output([sys.executable, script], text=True)
    assert shown == "## Ala: passed provisionally\n"
