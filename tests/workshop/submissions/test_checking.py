import dataclasses
import json
import re
import shlex
import shutil
import unicodedata
from contextlib import suppress

import pytest

from minitok import MinitokError, Tokenizer, Weighted
from minitok.models import BPE
from minitok.stages import normalizers, pre_tokenizers
from minitok.stages.byte_alphabet import ALPHABET
from minitok.workshop.submissions import folders, scaffold
from minitok.workshop.submissions.checking import Checker
from minitok.workshop.submissions.findings import KINDS
from minitok.workshop.submissions.report import Report
from minitok.workshop.submissions.scaffold import build
from tests.support import FIXTURES, ROOT

pytestmark = pytest.mark.slow

RECIPE = "version = 1\nvocab_size = 400\n"


def kinds(report):
    return [finding.kind for _, finding in report.all_findings]


def said(report):
    return " ".join(finding.message for _, finding in report.all_findings)


def without_byte(tokenizer, byte):
    vocab = {t: i for t, i in tokenizer.model.vocab.items() if t != ALPHABET[byte]}
    return tokenizer.replace(model=dataclasses.replace(tokenizer.model, vocab=vocab))


def split_by(tokenizer, pattern):
    return tokenizer.replace(pre_tokenizer=pre_tokenizers.byte_level(pre_tokenizers.Split(pattern)))


FOOTER = "Lektura pochodzi ze strony wolnelektury.pl\n"
BROKEN_TOKENIZERS = {
    "missing-bytes": lambda small, _: without_byte(small, 0x07),
    "round-trip": lambda small, _: Tokenizer.from_merges({}).replace(
        normalizer=normalizers.Lowercase()
    ),
    "normalizes": lambda small, _: small.replace(normalizer=normalizers.NFC()),
    "unreachable": lambda small, _: split_by(small, r"\p{L}+|\P{L}"),
    "boilerplate": lambda _, sample: Tokenizer.train([*sample.train, FOOTER * 200], 600),
    "held-out": lambda _, sample: Tokenizer.train(
        [sample.train, Weighted(sample.heldout.values(), 2)], 3000
    ),
}
BROKEN_FILES = {
    "folder": ("x" * 81, ""),
    "no-tokenizer": ("tokenizer.json", None),
    "unusable": ("tokenizer.json", '{"model": '),
    "skipped": ("mine.json", '{"merges": [[97, 97, 256]]}'),
    "write-up": ("README.md", "# Ala\nNic tu nie ma."),
    "recipe": ("recipe.toml", RECIPE + "vocab = 3"),
    "not-reproduced": ("recipe.toml", RECIPE),
}
TRIGGERED_ELSEWHERE = {"provisional", "development", "seen-text", "copy", "weak-write-up"}


def test_every_kind_of_finding_is_triggered_and_documented():
    assert {*BROKEN_TOKENIZERS, *BROKEN_FILES, *TRIGGERED_ELSEWHERE} == KINDS.keys()
    manual = (ROOT / "docs" / "submissions.md").read_text("utf-8")
    for kind, (severity, _) in KINDS.items():
        assert f"| `{kind}` | {severity} |" in manual


@pytest.mark.parametrize("kind", BROKEN_TOKENIZERS)
def test_a_broken_tokenizer_triggers_its_finding_alone(kind, checker, entry, small, sample):
    report = checker.check(entry(BROKEN_TOKENIZERS[kind](small, sample)))
    assert kinds(report) == [kind]
    assert report.passed == (KINDS[kind][0] != "failure")


@pytest.mark.parametrize("kind", BROKEN_FILES)
def test_a_broken_folder_triggers_its_finding_alone(kind, checker, entry):
    folder, (name, text) = entry(), BROKEN_FILES[kind]
    (folder / name).unlink() if text is None else (folder / name).write_text(text, "utf-8")
    report = checker.check(folder)
    assert kinds(report) == [kind]
    assert str(folder) not in said(report)


def test_the_sample_is_provisional(sample, worker, entry):
    report = Checker(sample, worker).check(entry())
    assert kinds(report) == ["provisional"]
    assert "not comparable" in Report(report, sample).as_markdown()


def test_one_folder_holds_several_tokenizers_of_both_tracks(checker, entry, small):
    folder = entry()
    (folder / "recipe.toml").write_text(RECIPE + 'file = "a.tokenizer.json"', "utf-8")
    assert kinds(checker.check(folder)) == ["no-tokenizer"]
    list(scaffold.build(folder, checker.corpus))
    small.with_vocab_size(500).save(folder / "runs" / "bpe 500.json")
    facts = {"model": "bpe", "pre_tokenizer": None, "added_tokens": [], "merges": 3}
    (folder / "tokenizer.training.json").write_text(json.dumps(facts), "utf-8")
    report = checker.check(folder)
    assert kinds(report) == []
    assert [(one.file, one.track) for one in report.tokenizers] == [
        ("a.tokenizer.json", "standard"),
        ("runs/bpe 500.json", "open"),
        ("tokenizer.json", "open"),
    ]


@pytest.mark.parametrize(
    ("setting", "track"), [('include = ["english"]', "open"), ("shortest_path = true", "standard")]
)
def test_only_a_recipe_for_the_corpus_alone_is_standard(setting, track, sample, worker, entry):
    folder = entry()
    (folder / "recipe.toml").write_text(RECIPE + setting, "utf-8")
    list(scaffold.build(folder, sample, force=True))
    (result,) = Checker(sample, worker).check(folder).tokenizers
    assert (result.track, result.findings) == (track, [])
    (folder / "recipe.toml").write_text(
        RECIPE + "shortest_path = true\nprune_from = 400_000", "utf-8"
    )
    with pytest.raises(MinitokError, match="the limit is 300,000"):
        folders.read_recipes(folder / "recipe.toml")


def test_a_stored_entry_of_version_1_keeps_its_place_and_is_reproduced(checker):
    folder = FIXTURES / "submission-v1"
    report = checker.check(folder)
    assert kinds(report) == ["weak-write-up"] and report.sound == report.tokenizers
    stored = json.loads((folder / "results.json").read_text("utf-8"))["tokenizers"]
    fresh = Report(report, checker.corpus).as_json()["tokenizers"]
    assert [one["track"] for one in fresh] == ["standard", "standard"]
    for old, new in zip(stored, fresh, strict=True):
        assert old.keys() <= new.keys()
        assert (old["file"], old["fertility"]) == (new["file"], new["fertility"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "windows-1250", "iso-8859-2", "utf-16"])
def test_files_as_people_save_them_give_the_same_result(encoding, checker, entry, tmp_path):
    clean = entry(name="Żółta łódź v1.2", language="pl")
    (clean / "tokenizer.json").unlink()
    (clean / "recipe.toml").write_text(RECIPE + 'file = "żółw.tokenizer.json"\n', "utf-8")
    list(scaffold.build(clean, checker.corpus))
    saved = tmp_path / "moje pliki" / unicodedata.normalize("NFD", clean.name)
    saved.mkdir(parents=True)
    for path in clean.glob("[!.]*"):
        text, own = path.read_text("utf-8").rstrip("\n").replace("\n", "\r\n"), "utf-8-sig"
        if path.suffix == ".md":
            own = encoding
        if path.suffix != ".json" and own.startswith("utf"):
            text = unicodedata.normalize("NFD", text)
        name = unicodedata.normalize("NFD", path.stem) + path.suffix.upper()
        (saved / name).write_bytes(text.encode(own))

    expected = Report(checker.check(clean), checker.corpus).as_json()
    found = Report(checker.check(saved, encoding), checker.corpus).as_json()
    assert found["tokenizers"][0].pop("file") == "żółw.tokenizer.JSON"
    del expected["tokenizers"][0]["file"]
    assert found == expected
    assert found["passed"]
    if encoding != "utf-8-sig":
        assert re.match(r"README\.MD .* --encoding", said(checker.check(saved)))


def test_links_are_refused_and_nothing_is_written_through_them(checker, entry, link, tmp_path):
    folder, outside = entry(), tmp_path / "outside.json"
    outside.write_text("private", "utf-8")
    link(folder / "results.json", outside)
    report = checker.check(folder)
    assert kinds(report) == ["folder"]
    assert not Report(report, checker.corpus).save(folder)
    assert outside.read_text("utf-8") == "private"

    (folder / "results.json").unlink()
    link(folder.with_name("Ola"), folder)
    assert "Ola is a link" in said(checker.check(folder.with_name("Ola")))


@pytest.mark.parametrize(
    ("paths", "cause"),
    [
        (["participants/Ala/a", "participants/ALA/b"], "differ only in case"),
        (["participants/Żak/a", "participants/Z\u0307ak/b"], "Unicode form"),
        (["participants/Ala/" + "/".join(["x" * 72] * 4) + "x"], "is 309, and the limit is 180"),
    ],
)
def test_paths_that_would_break_a_clone_are_refused(paths, cause, checker, entry, tmp_path):
    with pytest.raises(MinitokError, match=cause):
        folders.require_clonable(paths)
    folder = entry()
    with suppress(OSError):  # the very systems that the rule is for cannot hold such paths
        for path in paths:
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        folder = tmp_path / "participants" / paths[0].split("/")[1]
        if len(paths) == 1 or not (tmp_path / paths[1]).parent.samefile(folder):
            assert kinds(checker.check(folder)) == ["folder"]


@pytest.mark.parametrize("name", ["example-mine", "Example-one-book", "leaderboard.csv"])
def test_a_name_cannot_pose_as_the_projects(name, checker, entry):
    folder = entry()
    assert "the project's own" in said(checker.check(folder.rename(folder.with_name(name))))


def test_the_advice_for_home_made_merges_can_be_followed(checker, entry, small, cli, monkeypatch):
    folder = entry()
    (folder / "tokenizer.json").unlink()
    (folder / "recipe.toml").write_text(RECIPE, "utf-8")
    triples = [[*pair, new_id] for pair, new_id in small.merges.items()]
    (folder / "merges.json").write_text(json.dumps(triples), "utf-8")
    (finding,) = checker.check(folder).findings
    assert finding.severity == "failure" and "delete recipe.toml" in finding.remedy
    monkeypatch.chdir(folder)
    assert cli(*shlex.split(finding.remedy.split("`")[1])[1:]).code == 0
    (folder / "recipe.toml").unlink()
    assert checker.check(folder).passed


def test_a_huge_file_is_refused_unread(checker, entry):
    folder = entry()
    with (folder / "tokenizer.json").open("wb") as file:
        file.truncate(10**9)
    assert "is 1,000,000,000, and the limit is 25,000,000" in said(checker.check(folder))
    (folder / "tokenizer.json").unlink()


def test_too_many_tokenizers_are_refused(checker, entry):
    folder = entry()
    for number in range(folders.MAX_TOKENIZERS):
        shutil.copy(folder / "tokenizer.json", folder / f"{number}.json")
    assert "The number of tokenizers is 17" in said(checker.check(folder))


def doublings(count):
    return {(97, 97): 256} | {(n, n): n + 1 for n in range(256, 255 + count)}


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda small: split_by(small, r"(a|aa)+$"), "It probably backtracks"),
        (lambda _: Tokenizer.from_merges(doublings(10)), "longest token in bytes is 1,024"),
        (lambda _: Tokenizer.from_merges({(97, 97): 300_000}), "vocabulary size is 300,001"),
        (lambda small: small.with_dropout(0.1), "dropout"),
        (lambda small: small.replace(model=BPE({}, {})), "no tokens at all"),
    ],
)
def test_a_tokenizer_past_a_limit_is_refused(make, cause, checker, entry, small):
    report = checker.check(entry(make(small)))
    assert kinds(report) == ["unusable"]
    assert cause in said(report)


def test_forty_doublings_are_refused_by_check_and_by_convert(checker, entry, cli):
    folder = entry()
    triples = [[*pair, new_id] for pair, new_id in doublings(40).items()]
    (folder / "tokenizer.json").write_text(json.dumps({"merges": triples}), "utf-8")
    assert kinds(checker.check(folder)) == ["unusable"]
    converted = cli("convert", folder / "tokenizer.json", "-o", "x.json", "--pattern", "none")
    assert converted.refused("the limit is")


def test_a_folder_has_an_overall_deadline(checker, entry, monkeypatch):
    monkeypatch.setattr(folders, "FOLDER_SECONDS", 0)
    assert "used up its 0 seconds" in said(checker.check(entry()))


def test_many_calls_that_are_each_within_their_limit_meet_the_deadline(
    checker, entry, small, monkeypatch
):
    monkeypatch.setattr(folders, "EXAMINING_SECONDS", 3)
    slow = pre_tokenizers.Split(r"(?:.?){14}(?:.?){2}(?<=\0\0)|.")
    steps = pre_tokenizers.Sequence([pre_tokenizers.Split(r".{1,12}"), slow])
    folder = entry(small.replace(pre_tokenizer=pre_tokenizers.byte_level(steps)))
    assert said(checker.check(folder)) == "The work ran past its limit of 3 seconds."
    monkeypatch.undo()
    assert checker.check(entry(name="Next")).passed


def test_the_examples_trigger_nothing_and_their_results_are_current(standard, worker):
    examples = sorted((ROOT / "participants").glob("example-*"))
    checker = Checker(standard, worker)
    assert tuple(folder.name for folder in examples) == folders.EXAMPLES
    for folder in examples:
        report = checker.check(folder)
        assert kinds(report) == []
        assert Report(report, standard).as_markdown() == (folder / "results.md").read_text("utf-8")


def test_another_librarys_file_is_measured(standard, worker, entry, reference):
    folder = entry()
    shutil.copyfile(reference("bench/peer-32k.tokenizer.json"), folder / "tokenizer.json")
    report = Checker(standard, worker).check(folder)
    assert report.passed
    assert report.tokenizers[0].fertility == pytest.approx(1.67, abs=0.005)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("mój.json", json.dumps({"scalenia": [[97, n] for n in range(30)]})),
        ("a.json", json.dumps({"reguły": [f"a b{n}" for n in range(30)]}, indent=1)),
        ("b.json", json.dumps({f"k{n}": 256 + n for n in range(30)})),
        ("lista.txt", "a b\n" * 30),
        ("c.tiktoken", ""),
    ],
    ids=range(5),
)
def test_a_tokenizer_that_was_not_measured_is_named(name, text, checker, entry):
    folder = entry()
    (folder / name).write_text(text, "utf-8")
    (folder / "notes.json").write_text('{"seed": 1, "idea": "Cut off endings"}', "utf-8")
    assert said(checker.check(folder)).startswith(f"{name} looks like a tokenizer")
    assert kinds(checker.check(folder)) == ["skipped"]


def test_own_rules_are_rebuilt_and_paired_with_their_control(checker, entry):
    folder = entry()
    tables = {"plain": "", "short": 'score = "count / len(left + right)"', "cut": "segment = 'a$'"}
    recipe = 'version = 1\nvocab_size = 400\ncontrol = "plain.tokenizer.json"\n'
    recipe += "".join(
        f'[[tokenizer]]\nfile = "{n}.tokenizer.json"\n{t}\n' for n, t in tables.items()
    )
    (folder / "recipe.toml").write_text(recipe, "utf-8")
    (folder / "tokenizer.json").unlink()
    build(folder, checker.corpus)
    checked = checker.check(folder)
    assert [(one.track, one.is_retrained) for one in checked.sound] == [("standard", True)] * 3
    gaps = Report(checked, checker.corpus).as_markdown().partition("| Paired with |")[2]
    assert gaps.count("| plain.tokenizer.json | ") == 2 and gaps.count("): ") == 4
    (folder / "recipe.toml").write_text(recipe.replace('l = "plain', 'l = "none'), "utf-8")
    assert "Its control, none.tokenizer.json, is not here" in said(checker.check(folder))


def test_a_tokenizer_that_drops_only_the_models_passages_gets_no_score(checker, entry, small):
    sly = small.replace(normalizer=normalizers.Replace(r"\A[\s\S]{400,1400}\z", "a", is_regex=True))
    assert "every text that the model reads" in said(checker.check(entry(sly)))
