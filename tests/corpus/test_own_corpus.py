import shutil
from pathlib import Path

import pytest

from minitok import MinitokError
from minitok.corpus import load_corpus
from minitok.corpus.corpora import standard_folder


@pytest.fixture
def folder(tmp_path, sample):
    texts = {"train/Proza.TXT": sample.train[-1], "train/prawo/a.txt": sample.train[3]}
    texts["heldout/place.txt"] = "\n".join(sample.heldout.values())
    for name, text in texts.items():
        (tmp_path / "mój" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "mój" / name).write_text(text, encoding="utf-8")
    return tmp_path / "mój"


def test_a_corpus_is_named_by_its_content_however_it_was_saved(folder, monkeypatch):
    corpus, test = load_corpus(folder), folder / "heldout" / "place.txt"
    assert (list(corpus.domains), list(corpus.heldout)) == (["proza", "prawo"], ["place"])
    test.write_bytes(
        b"\xef\xbb\xbf" + test.read_text("utf-8").replace("\n", "\r\n").encode() + b"\r\n"
    )
    monkeypatch.setenv("MINITOK_CORPUS", str(shutil.copytree(folder, folder.with_name("inny"))))
    assert load_corpus().name == corpus.name
    test.write_bytes(test.read_bytes() + b"Koniec.")
    assert load_corpus(folder).name != corpus.name


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("train/b.txt", lambda text: " ".join(text.upper().split()[:400]), "also in the training"),
        ("heldout/b.txt", lambda text: "Za mało.", "too short"),
        ("train/b.csv", str.upper, "b.csv cannot be in a corpus"),
    ],
)
def test_an_unfair_or_unclear_corpus_is_refused(folder, name, change, cause):
    text = (folder / "heldout" / "place.txt").read_text(encoding="utf-8")
    (folder / name).write_text(change(text), encoding="utf-8")
    with pytest.raises(MinitokError, match=cause):
        load_corpus(folder)


def test_a_script_without_spaces_gets_a_word_on_fertility(folder):
    lines = ("".join(chr(0x4E00 + n * m % 997) for m in range(40)) for n in range(300))
    (folder / "heldout" / "place.txt").write_text("\n".join(lines), encoding="utf-8")
    with pytest.warns(UserWarning, match="few spaces"):
        load_corpus(folder)


def test_nothing_polish_is_shown_for_other_text(cli, small, no_data):
    small.save("t.json")
    Path("uk.txt").write_text("Кіт спить на вікні. " * 50, encoding="utf-8")
    command = ["measure", "t.json", "--text", "uk.txt"]
    assert "morpheme" not in cli(*command, "--diagnostics", "--json").out
    assert cli(*command, "--bits-per-byte").refused("same language")


@pytest.mark.slow
def test_the_standard_corpus_is_such_a_folder(standard):
    assert load_corpus(standard_folder()) == standard


def test_what_split_writes_is_a_corpus(cli, sample):
    Path("a.txt").write_text("\n".join(sample.train), encoding="utf-8")
    cli("split", "a.txt")
    assert list(load_corpus("minitok-split").heldout) == ["heldout"]
