"""Files as people save them give the same result as a clean one, or a message with the cause."""

import json
import unicodedata
from pathlib import Path

import pytest

from minitok import Tokenizer

TEXT = "Zażółć gęślą jaźń.\nŹle się dzieje, że żółw śpi.\nŁódź płynie."

LFS = b"version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 9\n"

# name, contents, and the flag that it needs
VARIANTS = {
    "bom": ("a.txt", TEXT.encode("utf-8-sig"), None),
    "crlf": ("a.txt", (TEXT + "\n").replace("\n", "\r\n").encode(), None),
    "cr": ("a.txt", TEXT.replace("\n", "\r").encode(), None),
    "final newline": ("a.txt", (TEXT + "\n").encode(), None),
    "white space at the end": ("a.txt", (TEXT + " \n\n\t").encode(), None),
    "decomposed": ("a.txt", unicodedata.normalize("NFD", TEXT).encode(), None),
    "name": ("mój żółty plik.TXT", TEXT.encode(), None),
    **{e: ("a.txt", TEXT.encode(e), e) for e in ("Windows-1250", "ISO-8859-2", "UTF-16")},
}
each_variant = pytest.mark.parametrize(
    ("name", "data", "encoding"), VARIANTS.values(), ids=list(VARIANTS)
)


@pytest.fixture
def commands(cli, small):
    small.save("small.json")
    return {
        "train": lambda *a: cli("train", *a, "--vocab-size", 280, "-o", "out.json"),
        "count": lambda *a: cli("count", *a, "-o", "out.counts"),
        "measure": lambda *a: cli("measure", "small.json", "--json", "--text", *a),
        "encode": lambda *a: cli("encode", "small.json", *a),
    }


@each_variant
def test_the_same_result_as_a_clean_file(commands, small, name, data, encoding):
    Path(name).write_bytes(data)
    flags = ["--encoding", encoding] if encoding else []
    assert commands["train"](name, *flags).code == 0
    assert Path("out.json").read_bytes() == Tokenizer.train(TEXT, 280).to_json().encode()
    [row] = json.loads(commands["measure"](name, *flags).out)
    assert (row["tokens"], row["chars"], row["text"]) == (len(small.encode(TEXT)), len(TEXT), name)


@each_variant
def test_encode_then_decode_gives_the_exact_bytes(cli, commands, name, data, encoding):
    Path(name).write_bytes(data)
    flags = ["--encoding", encoding] if encoding else []
    ids = commands["encode"](name, *flags).stdout
    assert cli("encode", "small.json", *flags, stdin=data).stdout == ids
    assert cli("decode", "small.json", *flags, stdin=ids).stdout == data


@pytest.mark.parametrize("command", ["train", "count", "measure", "encode"])
@pytest.mark.parametrize(
    ("data", "cause"),
    [
        *((TEXT.encode(e), "--encoding") for e in ("cp1250", "iso-8859-2", "utf-16", "utf-16-le")),
        (b"%PDF-1.7\n1 0 obj", "a PDF"),
        (b"PK\x03\x04\x14\0", "DOCX"),
        (b"\x7fELF\x02\x01\0\0\0\xf3", "binary"),
        (None, "no file"),
        (LFS, "Git LFS"),
        (b"a\n" * 9_000 + b"\xbf", "line 9001"),
    ],
    ids=range(10),
)
def test_refusals_name_the_file_and_overwrite_nothing(commands, command, data, cause):
    Path("b.txt").write_bytes(b"ab")
    commands["train"]("b.txt")
    before = Path("out.json").read_bytes()
    if data:
        Path("plik.txt").write_bytes(data)
    result = commands[command]("plik.txt")
    assert result.refused(cause)
    assert "plik.txt" in result.err
    assert Path("out.json").read_bytes() == before


@pytest.mark.parametrize("name", ["tokenizer.json", "f/tokenizer.json", "f/tokenizer.model"])
def test_a_git_lfs_pointer_is_no_tokenizer(cli, name):
    Path("f").mkdir()
    Path(name).write_bytes(LFS)
    assert cli("encode", name.partition("/")[0]).refused("Git LFS")


@pytest.mark.parametrize("name", ["a.parquet", "a.jsonl.gz", "a.csv"])
def test_a_git_lfs_pointer_is_no_corpus(cli, name):
    if name == "a.parquet":
        pytest.importorskip("pyarrow")
    Path(name).write_bytes(LFS)
    assert cli("train", name).refused("Git LFS")


def test_layout_is_content_unless_it_is_tidied(cli):
    Path("a.py").write_bytes(b"def f():  \r\n    pass\r\n\r\n\r\n" * 9)
    for flags, is_kept in (([], True), (["--keep-layout"], True), (["--tidy"], False)):
        cli("train", "a.py", *flags)
        assert any("ĊĊ" in token for token in Tokenizer.load("tokenizer.json").vocab) == is_kept


def test_every_field_is_heeded_or_refused(cli):
    chat = [{"role": "user", "content": "cd"}, {"role": "tool", "content": [{"text": "gh"}]}]
    Path("a.jsonl").write_text(f'{{"text": "ab"}}\n{json.dumps({"messages": chat})}', "utf-8")
    Path("b.csv").write_bytes(b"id,body\n1,ef")
    train = [
        "train",
        "a.jsonl",
        "b.csv",
        "--field",
        "text",
        "--field",
        "body",
        "--field",
        "messages",
    ]
    assert cli(*train).code == 0
    assert list(Tokenizer.load("tokenizer.json").vocab)[256:] == ["ab", "cd", "ef", "gh"]
    assert cli(*train, "--field", "txt").refused("No record has the field 'txt'")
    assert cli(*train, "--encoding", "utf-8", "--encoding", "cp1250").refused("given twice")


@pytest.mark.parametrize("pattern", ["", "polish."])
def test_a_slip_in_a_patterns_name_is_no_regex(cli, pattern):
    assert cli("train", "a.txt", "--pattern", pattern).refused("cl100k")
