from pathlib import Path

import pytest

from minitok import MinitokError, Share, Tokenizer, Weighted, WordCounts, count_words


def byte_shares(counts):
    """By first letter: in these tests each text has a letter of its own."""
    sizes = {}
    for word, count in counts.words.items():
        sizes[word.strip()[0]] = sizes.get(word.strip()[0], 0) + count * len(word.encode())
    return {letter: size / sum(sizes.values()) for letter, size in sizes.items()}


def text(letter, words):
    return " ".join(letter + "xyż"[n % 3] * (n % 7) + chr(97 + n % 23) for n in range(words))


@pytest.mark.parametrize("sizes", [(500, 500, 500), (20_000, 500, 900), (500, 7_000, 20_000)])
def test_shares_hold_whatever_the_sizes(sizes):
    a, b, c = map(text, "abc", sizes)
    counts = count_words([Share(iter([b]), 0.25), a, Share(c, 0.05)])
    assert byte_shares(counts) == pytest.approx({"a": 0.7, "b": 0.25, "c": 0.05}, abs=0.003)
    assert counts.words >= count_words([a, b, c]).words


def test_saved_counts_and_weights_can_stand_inside_a_share():
    a, b, c = (text(letter, 500) for letter in "abc")
    counts = count_words([Share(count_words(a), 0.2), Share([Weighted(b, 3), c], 0.8)])
    assert byte_shares(counts) == pytest.approx({"a": 0.2, "b": 0.6, "c": 0.2}, abs=0.003)


def test_a_share_decides_what_is_learned_and_what_is_added():
    texts = ["ab " * 1_000, Share("xy " * 3, 0.6)]
    assert Tokenizer.train(texts, 257).token_bytes(256) == b"xy"
    assert Tokenizer.from_merges({}, "polish").extend(texts, 257).token_bytes(256) == b"xy"


@pytest.mark.parametrize("share", [0, -0.1, 20, True, "0.2", float("nan"), 1e-300])
def test_a_share_is_a_fraction(share):
    with pytest.raises(MinitokError, match="for 20%"):
        Share("a", share)


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["a", Share("b", 1)], "leaves nothing"),
        ([Share("a", 0.5), Share("b", 0.4)], "add up to 90%"),
        (["a", Share("", 0.5)], "50% is empty"),
        (["a", Weighted(Share("b", 0.5), 2)], "Weighted inside Share"),
    ],
)
def test_a_mistake_is_named(texts, cause):
    with pytest.raises(MinitokError, match=cause):
        Tokenizer.train(texts, 257)


@pytest.fixture
def files(cli):
    for letter, words in (("a", 500), ("b", 5_000)):
        Path(f"{letter}.txt").write_text(text(letter, words), encoding="utf-8")
    return ["a.txt", "b.txt"]


@pytest.mark.parametrize("share", ["20%", "0.2", "0,2"])
def test_the_command_line_takes_shares(cli, files, share):
    assert cli("count", *files, "--share", f"b.txt={share}", "-o", "x.counts").code == 0
    counts = WordCounts.load("x.counts")
    assert byte_shares(counts)["b"] == pytest.approx(0.2, abs=0.003)
    assert cli("train", *files, "--share", f"b.txt={share}", "--vocab-size", 280).code == 0
    assert Tokenizer.load("tokenizer.json").merges == Tokenizer.train(counts, 280).merges


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--share b.txt=20", "0.2 for 20%"),
        ("--share b.txt=0", "0.2 for 20%"),
        ("--share c.txt=20%", "one of the inputs"),
        ("--share b.txt=20% --share b.txt=30%", "once"),
        ("--share a.txt=20% --share b.txt=30%", "add up to 50%"),
        ("--share b.txt=20% --weight b.txt=2", "Give it one"),
    ],
)
def test_the_command_line_refuses_wrong_shares(cli, files, flags, cause):
    assert cli("train", *files, *flags.split()).refused(cause)
