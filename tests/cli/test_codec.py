from pathlib import Path

import pytest

from minitok import Tokenizer


@pytest.fixture(autouse=True)
def tokenizer_file(cli):
    Tokenizer.from_merges([(97, 98)], "polish", ["<k>"]).save("t.json")


def test_special_tokens(cli):
    assert cli("encode", "t.json", stdin=b"<k>").out == "60 107 62\n"
    assert cli("encode", "t.json", "--special", "parse", stdin=b"ab<k>").out == "256 257\n"
    assert cli("decode", "t.json", "--skip-special-tokens", stdin=b"[256, 257]").out == "ab"


def test_output_files(cli):
    cli("encode", "t.json", "-o", "ids.txt", stdin=b"ab\r\n")
    cli("decode", "t.json", "ids.txt", "-o", "back.txt")
    assert Path("back.txt").read_bytes() == b"ab\r\n"


@pytest.mark.parametrize(
    ("ids", "cause"), [(b"1 x", "'x' is not an id"), (b"-5", "id -5"), (b"999", "id 999")]
)
def test_bad_ids(cli, ids, cause):
    assert cli("decode", "t.json", stdin=ids).refused(cause)


def test_a_damaged_tokenizer(cli):
    Path("t.json").write_bytes(Path("t.json").read_bytes()[:500])
    assert cli("encode", "t.json").refused("t.json is damaged")


def test_convert(cli):
    Path("mine.json").write_bytes(b'{"rules": [[97, 98, 256]]}')
    command = [
        "convert",
        "mine.json",
        "--merges-key",
        "rules",
        "--special",
        "<k>",
        "-o",
        "out.json",
    ]
    assert cli(*command).refused("--pattern")
    assert cli(*command, "--pattern", "polish").code == 0
    assert Path("out.json").read_bytes() == Path("t.json").read_bytes()
    assert "neither the pattern" in cli("convert", "t.json", "-o", "t.tiktoken").err
    cli("convert", "t.tiktoken", "--pattern", "polish", "--chat-template", "chatml", "-o", "folder")
    assert Tokenizer.load("folder").apply_chat_template([{"role": "ab", "content": ""}])[:2] == [
        257,
        256,
    ]


def test_records_and_arrays_get_a_notice(cli):
    Path("a.jsonl").write_bytes(b"{}")
    result = cli("encode", "t.json", "a.jsonl")
    assert result.out == "123 125\n" and "minitok tokenize" in result.err
    assert cli("encode", "t.json", "-o", "a.bin", stdin=b"a").refused("minitok tokenize")


def test_another_librarys_tokenizer(cli):
    library = pytest.importorskip("tokenizers")
    theirs = library.Tokenizer(library.models.WordLevel({"?": 0, "kot": 1, "<s>": 2}, "?"))
    theirs.pre_tokenizer = library.pre_tokenizers.Whitespace()
    theirs.post_processor = library.processors.TemplateProcessing("<s> $A", None, [("<s>", 2)])
    theirs.save("words.json")
    Path("a.txt").write_bytes(b"kot pies")
    assert cli("encode", "hf:words.json", "a.txt").out == "2 1 0\n"
    assert cli("decode", "hf:words.json", stdin=b"1 1").out == "kot kot"
    assert cli("decode", "hf:words.json", stdin=b"3").refused("id 3")
    assert cli("tokenize", "hf:words.json", "a.txt", "-o", "a.bin", "--eot", "<s>").code == 0
    assert Path("a.bin").read_bytes() == bytes([1, 0, 0, 0, 2, 0])
    shown = cli("measure", "hf:words.json", "--text", "a.txt").out
    assert "0.500" in shown.partition("unknown share")[2]
    assert "unknown" not in cli("measure", "t.json", "--text", "a.txt").out


def test_a_long_text_goes_through_in_pieces(cli, monkeypatch, sample):
    for module in ("core.streaming", "cli.codec"):
        monkeypatch.setattr(f"minitok.{module}.PIECE_SIZE", 2_501)
    text = sample.heldout["news"] * 3
    ids = cli("encode", "t.json", stdin=text.encode()).stdout
    assert list(map(int, ids.split())) == Tokenizer.load("t.json").encode(text)
    assert cli("decode", "t.json", "--encoding", "utf-16", stdin=ids).stdout == text.encode(
        "utf-16"
    )
