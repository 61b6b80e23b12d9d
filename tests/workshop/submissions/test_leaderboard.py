import copy
import csv
import dataclasses
import json
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from matplotlib.text import Text

from minitok import MinitokError, Tokenizer
from minitok.formats.loading import PRETRAINED
from minitok.measure import bits_per_byte
from minitok.stages import normalizers
from minitok.workshop.markdown import escaped
from minitok.workshop.submissions import chart, leaderboard, memory
from minitok.workshop.submissions.checking import Checker
from minitok.workshop.submissions.leaderboard import rebuild
from minitok.workshop.submissions.scaffold import build

pytestmark = pytest.mark.slow


def test_the_leaderboard(worker, entry, small, sample, standard, tmp_path):
    checker = Checker(dataclasses.replace(sample, name="standard"), worker)
    entry(name="Ala")
    entry(
        Tokenizer.train([text[len(text) // 10 :] for text in sample.train], 1000),
        name="=1+1 [x](y) @all",
    )
    boaster = entry(Tokenizer.train(sample.train[:2], 600), name="Boaster")
    entry(small.with_vocab_size(990), name="A copier")
    (boaster / "results.json").write_text(json.dumps({"fertility": 1.0}), "utf-8")
    entry(Tokenizer.train(sample.train, 1500, superword=True), name="Phrases")
    broken = entry(name="Broken")
    (broken / "tokenizer.json").write_text('{"model": {"type": "<img src=x>|"}}', "utf-8")
    (entry(name="Silent") / "README.md").unlink()
    participants = tmp_path / "participants"

    count, failed = rebuild(participants, checker)

    assert (count, [report.name for report in failed]) == (5, ["Broken", "Silent"])
    rows = table(participants)
    assert {rows.pop(name)["place"] for name in PRETRAINED} == {""}
    assert {name: (row["place"], row["superword"]) for name, row in rows.items()} == {
        "A copier": ("", "False"),
        "Phrases": ("1", "True"),
        "Ala": ("1=", "False"),
        "'=1+1 [x](y) @all": ("1=", "False"),
        "Boaster": ("3", "False"),
        "cl100k_base": ("", "False"),
        "o200k_base": ("", "False"),
    }
    fertilities = [len(small.encode(text)) / len(text.split()) for text in sample.heldout.values()]
    assert float(rows["Ala"]["fertility"]) == round(sum(fertilities) / len(fertilities), 4)
    english = len(small.encode(sample.english)) / len(sample.english.split())
    assert float(rows["Ala"]["english_fertility"]) == round(english, 4)

    page = (participants / "README.md").read_text("utf-8")
    assert r"[=1+1 \[x\](y) \@all](./%3D1%2B1%20%5Bx%5D%28y%29%20%40all)" in page
    assert r"\<img src=x\>\|" in page.partition("## Not ranked")[2]
    assert "`pl-32k-super` *(the project's reference)* **superword**" in page
    assert "*(a copy of Ala/tokenizer.json)*" in page
    assert str(tmp_path) not in page
    assert re.search(r"(?s)\| Morphemes \|.*\[Ala\][^\n]*\| [+-]0\.\d\d \|", page)
    assert (participants / "leaderboard.png").read_bytes().startswith(b"\x89PNG")
    (participants / "README.md").write_text(page + "\nMy notes.\n", "utf-8")
    with pytest.raises(MinitokError, match="changed since"):
        rebuild(participants, checker)


@pytest.fixture
def no_references(monkeypatch):
    monkeypatch.setattr(leaderboard, "references", lambda *_: [])


def table(participants):
    with (participants / "leaderboard.csv").open(encoding="utf-8", newline="") as file:
        return {row["entry"]: row for row in csv.DictReader(file)}


def test_the_same_recipe_is_an_honest_tie(checker, entry, no_references):
    for name in ("Ala", "Ola"):
        folder = entry(name=name)
        (folder / "recipe.toml").write_text("version = 1\nvocab_size = 400", "utf-8")
        list(build(folder, checker.corpus, force=True))
    rebuild(folder.parent, checker)
    rows = table(folder.parent)
    assert rows["Ala"]["place"] == rows["Ola"]["place"] == "1="


def test_private_texts_decide_and_are_not_published(cli, entry, small, sample, no_references):
    english = Tokenizer.train(sample.english, 1000)
    entry(name="Polish")
    entry(english, name="English")
    folder = entry(
        Tokenizer.train(sample.train[0], 900).replace(normalizer=normalizers.Replace("Xyzzy", "")),
        name="Lossy",
    )
    secret = folder.parents[1] / "secret" / "plugh.txt"
    secret.parent.mkdir()
    text = "Xyzzy żółw\n" + "\n".join([sample.english] * 2)
    secret.write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    arguments = ["leaderboard", "--corpus", "sample", "--private"]
    assert cli(*arguments, folder).refused("gets published")
    assert cli(*arguments, "secret").refused("--encoding")
    assert cli(*arguments, "secret", "--encoding", "utf-16").code == 0

    rows = table(folder.parent)
    assert (rows["English"]["place"], rows["Polish"]["place"]) == ("1", "2")
    private = len(small.encode(text)) / len(text.split())
    assert float(rows["Polish"]["private_fertility"]) == round(private, 4)
    gap = private - float(rows["Polish"]["fertility"])
    assert float(rows["Polish"]["private_gap"]) == pytest.approx(gap, abs=2e-4)
    page = (folder.parent / "README.md").read_text("utf-8")
    assert "| Private | Public | Gap |" in page and "not give back a private text" in page
    for path in filter(Path.is_file, folder.parent.iterdir()):
        assert not any(word in path.read_bytes() for word in (b"Xyzzy", b"plugh", b"secret"))


def test_every_point_of_the_chart_has_a_name_that_can_be_read(checker, entry):
    (result,) = checker.check(entry()).tokenizers
    crowd = [copy.copy(result) for _ in range(40)]
    for number, one in enumerate(crowd):
        one.entry = f"Entry {number}"
    plot = chart.chart(crowd, "A crowd")
    plot.draw_without_rendering()
    boxes = [Text.get_window_extent(label) for label in plot.axes[0].texts]
    assert len(boxes) == 40
    assert all(box.count_overlaps(boxes) == 1 and box.x1 <= plot.bbox.x1 for box in boxes)


def test_escaping_leaves_no_markup():
    assert escaped("![a](http://b) www.c.pl\n`d` $e$ \x1b") == (
        r"\!\[a\](http\://b) www\.c.pl \`d\` \$e\$ \\x1b"
    )


def test_a_person_has_one_place_in_each_ranking(checker, entry, sample, no_references):
    words, phrases = (Tokenizer.train(sample.train, 2000, superword=s) for s in (False, True))
    folder = entry(phrases)
    words.with_vocab_size(1100).save(folder / "small.tokenizer.json")
    entry(Tokenizer.train(sample.train[:1], 1100), name="Ola")
    rebuild(folder.parent, checker)
    with (folder.parent / "leaderboard.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["file"]]
    assert [row["place"] for row in rows] == ["1", "", "2"]
    own = sorted(rows[:2], key=lambda row: float(row["bits_per_byte"]))
    assert [bool(row["model_place"]) for row in own] == [True, False]
    assert own[0]["file"] == "small.tokenizer.json"
    expected = bits_per_byte(phrases, sample)["bits_per_byte"][0]
    assert float(rows[0]["bits_per_byte"]) == round(expected, 4) < float(rows[0]["frequency_table"])


def test_only_what_has_changed_is_measured_again(checker, entry, sample, no_data, monkeypatch):
    monkeypatch.setattr(memory, "_WORTH_KEEPING_CHARS", 0)
    tasks = []
    worker = SimpleNamespace(run=lambda task, *_: tasks.append(task.func.__name__) or task())
    folder = entry()

    def scored(corpus):
        tasks.clear()
        Checker(corpus, worker).check(folder)
        return "_score" in tasks

    assert [scored(sample), scored(sample)] == [True, False]
    assert scored(dataclasses.replace(sample, documents=sample.documents[1:]))
    Tokenizer.train(sample.train, 300).save(folder / "tokenizer.json")
    assert scored(sample)
