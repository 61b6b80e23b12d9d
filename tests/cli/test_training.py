import json
from pathlib import Path

import pytest

from minitok import Tokenizer, Weighted


@pytest.fixture
def texts(cli, sample):
    Path("a.txt").write_text(sample.train[0], encoding="utf-8")
    Path("b.txt").write_text(sample.train[1], encoding="utf-8")
    return sample.train[:2]


def saved():
    return Path("tokenizer.json").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("flags", "settings"),
    [
        ("--pattern none", {"pattern": None}),
        ("--special <a> --special <b>", {"special_tokens": ["<a>", "<b>"]}),
        ("--model unigram", {"model": "unigram"}),
        ("--model wordpiece --score ratio", {"model": "wordpiece", "score": "ratio"}),
        ("--superword --transition 300", {"superword": True, "transition": 300}),
        ("--max-token-length 3 --drop-unused", {"max_token_length": 3, "drop_unused": True}),
    ],
)
def test_flags_reach_the_library(cli, texts, flags, settings):
    result = cli("train", "a.txt", "b.txt", "--vocab-size", 500, *flags.split())
    assert (result.code, result.out) == (0, "")
    assert saved() == Tokenizer.train(texts, 500, **settings).to_json()


def test_facts_go_beside_the_tokenizer(cli, texts):
    cli("train", "a.txt", "--vocab-size", 300)
    facts = json.loads(Path("tokenizer.training.json").read_text(encoding="utf-8"))
    assert facts["merge_counts"] == Tokenizer.train(texts[0], 300).merge_counts


def test_weights_and_saved_counts(cli, texts):
    cli("count", "a.txt", "-o", "a.counts")
    cli("count", "a.counts", "b.txt", "--weight", "a.counts=3", "-o", "all.counts")
    cli("train", "all.counts", "--vocab-size", 500)
    assert saved() == Tokenizer.train([Weighted(texts[0], 3), texts[1]], 500).to_json()


def test_a_repeated_run_counts_only_what_changed(cli, texts):
    Path("empty.txt").touch()
    command = [
        "train",
        "a.txt",
        "b.txt",
        "empty.txt",
        "--vocab-size",
        500,
        "--counts-dir",
        "counts",
    ]
    assert "counted before" not in cli(*command).err
    Path("b.txt").write_text("inny tekst", encoding="utf-8")
    assert cli(*command).err.count("counted before") == 1
    assert saved() == Tokenizer.train([texts[0], "inny tekst"], 500).to_json()


def test_extending(cli, texts, small):
    small.save("small.json")
    cli("train", "a.txt", "--extend", "small.json", "--vocab-size", 1100)
    assert saved() == small.extend(texts[0], 1100).to_json()


def test_notices(cli):
    Path("a.txt").write_bytes(b"ab ab ab")
    err = cli("train", "a.txt", "--min-word-count", 2).err
    assert "Note: Stopped at 258" in err
    assert "changes the result" in err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--vocab-size 100", "at least 256"),
        ("--pattern (", "not a valid regex"),
        ("--encoding klingon", "no text encoding"),
        ("--weight c.txt=2", "one of the inputs"),
        ("--weight a.txt=0", "whole number"),
        ("-o a.txt", "no output format"),
        ("-o a.gguf.zip", "no output format"),
        ("--max-words 2", "without superword"),
        ("--extend pl-32k --pattern polish", "--pattern"),
        ("-o a.txt/t.json", "cannot be written"),
        ("--extend pl-32k --superword", "keeps the old"),
        ("empty.txt --force", "empty"),
    ],
)
def test_mistakes(cli, texts, flags, cause):
    Path("empty.txt").touch()
    Path("tokenizer.json").write_bytes(b"precious")
    assert cli("train", "a.txt", *flags.split()).refused(cause)
    assert saved() == "precious"
    assert Path("a.txt").read_text(encoding="utf-8") == texts[0]


def test_ready_for_a_model_in_one_command(cli, sample):
    Path("a.txt").write_text(sample.train[3] + " 2024" * 99, encoding="utf-8")
    flags = "--vocab-size 500 --single-digits --reserved 4 --chat-template chatml --bos-token <s> "
    command = ["train", "a.txt", *flags.split(), "--pad-token", "<pad>"]
    assert cli(*command).refused("Give -o a folder")
    assert cli(*command, "-o", "out").code == 0
    tok = Tokenizer.load("out")
    assert tok.vocab_size == 500 and len(tok.special_tokens) == 10
    assert tok.named_tokens == {"bos_token": "<s>", "eos_token": "<|im_end|>", "pad_token": "<pad>"}
    assert tok.encode(" 2024") == list(b" 2024")


@pytest.mark.slow
def test_a_word_list_is_a_source_like_any_other(cli):
    pytest.importorskip("wordfreq")
    Path("a.txt").write_text("Ali Ali Ali", encoding="utf-8")
    assert cli("train", "wordfreq:xx").refused("no word list")
    assert cli("train", "wordfreq:vi", "a.txt").refused("a share")
    command = ["train", "wordfreq:vi", "a.txt", "--share", "a.txt=1%", "--vocab-size", 600]
    assert cli(*command).code == 0
    assert len(Tokenizer.load("tokenizer.json").encode(" không Ali")) == 2
