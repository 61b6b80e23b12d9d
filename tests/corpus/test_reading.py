import gzip
import json

import pytest

from minitok import MinitokError, count_words
from minitok.corpus import read_text, read_texts, reading
from minitok.stages.patterns import PATTERNS
from tests.support import random_texts


def test_a_folder_of_every_format(tmp_path):
    pyarrow = pytest.importorskip("pyarrow")
    from pyarrow import parquet

    (tmp_path / "a.TXT").write_bytes(b"one\r\n")
    (tmp_path / "b.txt.gz").write_bytes(gzip.compress(b"two"))
    records = [json.dumps({"Text": "three\r\n\r\nz\u0307"}), "", '{"text": null}']
    (tmp_path / "c.jsonl.GZ").write_bytes(gzip.compress("\n".join(records).encode("utf-8-sig")))
    (tmp_path / "d").mkdir()
    parquet.write_table(pyarrow.table({"text": ["four", None]}), tmp_path / "d" / "e.parquet")
    (tmp_path / ".hidden.txt").write_bytes(b"no")
    (tmp_path / "photo.jpg").write_bytes(b"no")
    with pytest.warns(UserWarning, match=r"\.hidden\.txt, photo\.jpg"):
        assert list(read_texts(tmp_path)) == ["one", "two", "three\n\nż", "four"]
    with pytest.raises(MinitokError, match="--field"):
        read_text(tmp_path / "d" / "e.parquet", field="body")


def test_only_what_an_editor_did_is_undone(tmp_path):
    (tmp_path / "a.txt").write_bytes("\ufeff\n z\u0307  \r\n\r\nb \n".encode())
    assert read_text(tmp_path / "a.txt") == "\n ż  \n\nb"
    assert read_text(tmp_path / "a.txt", keep_layout=False) == " ż\nb"


def test_links_are_followed_once_and_broken_ones_named(tmp_path, link):
    for folder in ("in", "out"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.txt").write_text(folder, encoding="utf-8")
    for name, target in (("linked", "out"), ("loop", "in"), ("broken.txt", "none")):
        link(tmp_path / "in" / name, tmp_path / target)
    with pytest.warns(UserWarning, match=r"broken\.txt, loop"):
        assert list(read_texts(tmp_path / "in")) == ["in", "out"]


@pytest.mark.parametrize("name", PATTERNS)
def test_passages_count_as_the_whole_file(name, tmp_path, monkeypatch):
    path = tmp_path / "a.txt"
    path.write_text("\n".join(random_texts(2000, length=8)).replace("\0", ""), encoding="utf-8")
    whole = read_text(path)
    monkeypatch.setattr(reading, "_PASSAGE_CHARS", 100)
    assert len(list(read_texts(path))) > 20
    assert read_text(path) == whole
    assert count_words(read_texts(path), name) == count_words(whole, name)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.jsonl", b'{"text": "a"}\n{', "(?i)line 2"),
        ("a.jsonl", b'{"body": "a"}', "--field"),
        ("a.jsonl", b'["a"]', "--field"),
        ("a.jsonl", b'{"text": 1}', "not a string"),
        ("a.txt.gz", gzip.compress(b"a" * 99)[:-9], "damaged"),
        ("a.gz", b"plain", "damaged"),
        ("a.txt", b" \n\n", "empty"),
    ],
    ids=range(7),
)
def test_bad_files(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(MinitokError, match=cause):
        read_text(tmp_path / name)


def test_limits(tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_bytes(b"a" * 100)
    monkeypatch.setattr("minitok.support.files.MAX_LINE_CHARS", 50)
    with pytest.raises(MinitokError, match=r"Line 1 .* past the limit"):
        read_text(tmp_path / "a.txt")
    monkeypatch.setattr(reading, "MAX_WHOLE_TEXT_BYTES", 50)
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"a\n" * 100))
    with pytest.raises(MinitokError, match="limit is 50"):
        read_text(tmp_path / "a.gz")
