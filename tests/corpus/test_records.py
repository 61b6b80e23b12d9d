import csv
import importlib
import json

import pytest

from minitok import MinitokError
from minitok.corpus import read_texts
from minitok.support.files import COMPRESSIONS

TEXTS = ["żaba, i; kot", 'Rzekł "tak"\ni poszedł']
RECORDS = [{"id": n, "body": text} for n, text in enumerate(TEXTS)]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
QUOTED = ['"żaba, i; kot"', '"Rzekł ""tak""\ni poszedł"']


def table(delimiter, header="id{}body"):
    return header.format(delimiter) + "".join(f"\n1{delimiter}{cell}" for cell in QUOTED) + "\n"


FILES = {
    **{f"a.{suffix}": LINES for suffix in ("jsonl", "ndjson", "JSONLINES", "json", "txt")},
    "array.json": json.dumps(RECORDS),
    "indented.JSON": json.dumps(RECORDS, indent=2),
    "strings.json": json.dumps(TEXTS),
    "a.csv": table(","),
    "semicolons.CSV": table(";", "ID{} Body "),
    "hinted.csv": "sep=;\n;\n" + table(";") + ";\n\n",
    "one-column.csv": "body\nżaba, i; kot\n" + QUOTED[1],
    "spaced.csv": table(", "),
    "a.tsv": table("\t"),
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("as_windows_saves_it", [False, True])
def test_records_give_their_field(tmp_path, name, as_windows_saves_it):
    how = {"encoding": "utf-8-sig", "newline": "\r\n"} if as_windows_saves_it else {}
    (tmp_path / name).write_text(FILES[name], **{"encoding": "utf-8"} | how)
    assert list(read_texts(tmp_path / name, field="body")) == TEXTS
    assert list(read_texts(tmp_path, field="body")) == TEXTS


@pytest.mark.parametrize("suffix", COMPRESSIONS)
@pytest.mark.parametrize("name", ["a.json", "a.csv"])
def test_compressed(tmp_path, name, suffix):
    data = importlib.import_module(COMPRESSIONS[suffix]).compress(FILES[name].encode())
    path = tmp_path / (name + suffix.upper())
    path.write_bytes(data)
    assert list(read_texts(path, field="body")) == TEXTS
    for damaged in (data[:-5], b"plain text, and no archive"):
        path.write_bytes(damaged)
        with pytest.raises(MinitokError, match="damaged archive"):
            list(read_texts(path, field="body"))
    (tmp_path / "b.txt").write_bytes(data)
    with pytest.raises(MinitokError, match=f"end its name in {suffix}"):
        list(read_texts(tmp_path / "b.txt"))


def test_a_tsv_that_quotes_nothing(tmp_path):
    (tmp_path / "a.tsv").write_bytes(b'id\ttext\n1\t"Tak" - mowi\n2\t"Nie\n')
    assert list(read_texts(tmp_path / "a.tsv")) == ['"Tak" - mowi', '"Nie']


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", b"id,body\n1,a", "no field 'text'"),
        ("a.csv", b"text,text\na,b", "more than one field"),
        ("a.csv", b"id,text\n1,a, b", "Line 2 .* has 3 cells"),
        ("a.csv", b'id,text\n1,"a\n2,b', "badly quoted"),
        ("a.json", b'{\n"data": []\n}', "no field 'text'"),
        ("a.json", b'[{"text": "a"}', "damaged"),
        ("a.txt", b"a" * 257 + b"ustar\0", "tar archive"),
    ],
    ids=range(7),
)
def test_what_is_unclear_is_named(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(MinitokError, match=cause):
        list(read_texts(tmp_path / name))


def test_records_are_never_raw_text_without_a_word(tmp_path):
    for name in ("a.txt", "a.json"):
        (tmp_path / name).write_text(LINES, encoding="utf-8")
    with pytest.warns(UserWarning, match="looks like JSON"):
        assert list(read_texts(tmp_path / "a.txt")) == [LINES.strip()]
    assert list(read_texts(tmp_path / "a.json", field="")) == [LINES.strip()]
    (tmp_path / "a.txt").write_bytes(b"id,body")
    with pytest.warns(UserWarning, match="--field has no effect"):
        assert list(read_texts(tmp_path / "a.txt", field="body")) == ["id,body"]


@pytest.mark.parametrize(
    ("saved", "read"), [("utf-8", "windows-1250"), ("utf-16-be", "utf-16-le"), ("utf-8", "utf-16")]
)
def test_a_byte_order_mark_that_contradicts_the_encoding(tmp_path, saved, read):
    (tmp_path / "a.txt").write_bytes("\ufeffżaba".encode(saved))
    with pytest.raises(MinitokError, match=f"mark of {saved.upper()}, but is being read as {read}"):
        list(read_texts(tmp_path / "a.txt", read))


def test_globs_choose_a_folders_files(tmp_path):
    (tmp_path / "src" / "deep").mkdir(parents=True)
    for name in ("a.py", "b.txt", "src/c.PY", "src/deep/d.py"):
        (tmp_path / name).write_text(name, encoding="utf-8")
    everything = ["a.py", "src/c.PY", "src/deep/d.py"]
    assert list(read_texts(tmp_path, glob="*.py")) == everything
    assert list(read_texts(tmp_path, glob="**/*.py")) == everything
    assert list(read_texts(tmp_path, glob=["src/*.py"])) == everything[1:]
    with pytest.raises(MinitokError, match="No file under"):
        read_texts(tmp_path, glob="*.rs")
    with pytest.raises(MinitokError, match="no input is a folder"):
        read_texts(tmp_path / "a.py", glob="*.py")


@pytest.mark.parametrize(
    "texts", [['"Idę.', "Kot.", 'Wrócę."'], ['"Idę."', "Kot."], ['"Tak" i "nie"', 'Cal: 5"']]
)
def test_quotes_in_a_tsv_are_text_unless_a_spreadsheet_wrote_them(tmp_path, texts):
    path, rows = tmp_path / "a.tsv", [("id", "text"), *enumerate(texts)]
    path.write_text("".join(f"{n}\t{text}\n" for n, text in rows), encoding="utf-8")
    assert list(read_texts(path)) == texts
    for more in ([], ["dwie\nlinie"]):
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, "excel-tab").writerows([*rows, *enumerate(more)])
        assert list(read_texts(path)) == texts + more
