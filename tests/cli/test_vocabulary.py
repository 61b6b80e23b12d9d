import json
from pathlib import Path

import pytest

from minitok import Tokenizer
from minitok.measure.comparing import HARD_STRINGS, hard_strings, tokens_of
from minitok.measure.subjects import as_subject


@pytest.fixture
def pair(cli):
    Tokenizer.from_merges([(b"k", b"o"), (b"ko", b"t")], "polish").save("a.json")
    Tokenizer.from_merges([(b"a", b"s"), (b"k", b"o"), (b"o", b"t")], "polish").save("b.json")
    Path("words.txt").write_text("kot, las, las, las i kot.", encoding="utf-8")
    return "a.json", "b.json", "--text", "words.txt"


def test_diff_compares_tokens_by_their_bytes_and_ranks_words_by_their_effect(cli, pair):
    las = {"first": [" ", "l", "a", "s"], "second": [" ", "l", "as"], "gain": -3}
    kot = {"first": [" ", "kot"], "second": [" ", "ko", "t"], "gain": 2}
    assert json.loads(cli("diff", *pair, "--json").out) == {
        "shared": 257,
        "only_first": ["kot"],
        "only_second": ["as", "ot"],
        "words": [{"word": "las", "count": 3} | las, {"word": "kot", "count": 2} | kot],
    }
    _, first, second = cli("diff", *pair).out.split("The words on which ")
    assert first.startswith("a.json") and first.split()[-4:] == ["·|kot", "·|ko|t", "2", "2"]
    assert second.startswith("b.json") and second.split()[-3:] == ["·|l|as", "3", "3"]


def test_a_tokenizer_does_not_differ_from_itself(cli, pair):
    result = cli("diff", "a.json", "a.json", "--corpus", "sample")
    assert "in both: 258. Words that are spelled differently: 0." in result.out
    assert cli("diff", *pair, "--corpus", "sample").refused("only one")
    assert cli("diff", *pair[:2], "--field", "body").refused("--text")


def test_ids_that_stand_for_nothing_are_passed_over():
    tok = Tokenizer.from_merges({}, special_tokens={"<s>": 300})
    assert list(tokens_of(as_subject(tok)).values()) == [*range(256), 300]


def test_hard_strings(cli, pair):
    rows = json.loads(cli("hard-strings", "a.json", "pl-32k", "--json").out)
    tok = Tokenizer.load("pl-32k")
    assert [row["tokens"]["pl-32k"] for row in rows] == [
        len(tok.encode(text)) for _, text in HARD_STRINGS
    ]
    assert "no diacritics" in cli("hard-strings", "a.json").out
    with pytest.warns(match="unknown token"):
        hard_strings(Tokenizer.train("kot kotek", 14, model="wordpiece"))


def written(folder="minitok-split"):
    files = (Path(folder, name) for name in ("train.txt", "heldout.txt"))
    return [file.read_text(encoding="utf-8").splitlines() for file in files]


def test_split_holds_out_stretches_and_removes_what_training_has(cli):
    lines = [f"Żaba {n:03}" for n in range(1_000)]
    lines[95], lines[195] = "ŻABA 001", "żaba\t002"
    Path("a.txt").write_text("\ufeff" + "\r\n".join(lines), encoding="utf-8", newline="")
    assert "them too: 2." in cli("split", "a.txt").err
    training, heldout = written()
    assert training == [line for n, line in enumerate(lines) if n % 100 < 90]
    assert heldout == [line for n, line in enumerate(lines) if n % 100 >= 90 and "Ża" in line]


@pytest.mark.parametrize(("count", "share"), [(10, 0.1), (37, 0.2), (400, 0.01), (2, 0.5)])
def test_split_keeps_to_the_share_with_few_lines(cli, count, share):
    Path("a.txt").write_text("".join(f"{n:03}\n" for n in range(count)), encoding="utf-8")
    assert cli("split", "a.txt", "--heldout", share).code == 0
    assert len(written()[1]) == round(count * share)


def test_split_loses_nothing(cli):
    Path("train.txt").write_text("".join(f"{n}\n" for n in range(99)), encoding="utf-8")
    Path("same.txt").write_text("a\n" * 99, encoding="utf-8")
    assert cli("split", "train.txt", "-o", ".").refused("also an input")
    assert cli("split", "train.txt", "--heldout", 10).refused("at most 0.5")
    assert cli("split", "train.txt").code == cli("split", "train.txt").code == 0
    before = written()
    assert cli("split", "same.txt").refused("too few different lines")
    assert written() == before
    Path("minitok-split/heldout.txt").write_text("mine", encoding="utf-8")
    assert cli("split", "train.txt").refused("--force")
