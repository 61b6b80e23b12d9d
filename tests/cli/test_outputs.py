"""No command destroys what a user made."""

import errno
import json
import os
import shutil
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from minitok import MinitokError, Tokenizer
from minitok.cli import main

pytestmark = pytest.mark.slow

TRAIN = ["train", "a.txt", "--vocab-size", 260]
SWEEP = ["sweep", "a.txt", "--text", "a.txt", "--sizes", 260]


@pytest.fixture(autouse=True)
def files(cli):
    Path("a.txt").write_text("Ala ma kota, a kot ma Alę.", encoding="utf-8")
    Path("ids.txt").write_bytes(b"97")
    tokenizer = Tokenizer.from_merges([(97, 98)], "polish")
    tokenizer.save("u.json")
    tokenizer.with_chat_template("chatml").save_pretrained("chat")


@pytest.mark.parametrize(
    "command",
    [
        "encode u.json a.txt -o u.json",
        "encode u.json a.txt -o a.txt",
        "encode chat a.txt -o chat/chat_template.jinja",
        "decode u.json ids.txt -o u.json",
        "convert chat -o chat/tokenizer_config.json",
        "train a.txt --extend u.json --vocab-size 260 -o u.json",
        "train a.txt --extend chat --vocab-size 265 -o chat",
        "nmt get-vocab -i a.txt -o a.txt",
    ],
)
def test_an_input_is_replaced_only_by_force(cli, command):
    def contents():
        return {path: path.read_bytes() for path in Path().rglob("*.*")}

    before = contents()
    assert cli(*command.split()).refused("--force")
    assert contents() == before
    assert cli(*command.split(), "--force").code == 0
    assert contents() != before


@pytest.mark.parametrize(
    ("command", "file"),
    [
        (TRAIN, "tokenizer.json"),
        ([*TRAIN, "-o", "t.json"], "t.training.json"),
        ([*TRAIN, "-o", "out/"], "out/tokenizer.json"),
        (SWEEP, "minitok-sweep/sweep.png"),
        (["convert", "u.json", "-o", "out"], "out/tokenizer.json"),
        (["demo", "--out", "."], "results.csv"),
        (["corpus", "fetch", "dynaword:x"], "data/text/dynaword-x.txt"),
        (["tokenize", "u.json", "a.txt", "-o", "a.bin"], "a.bin.json"),
    ],
)
def test_a_file_that_the_command_did_not_write_is_kept(cli, command, file):
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    Path(file).write_bytes(b"precious")
    assert cli(*command).refused("--force")
    assert Path(file).read_bytes() == b"precious"


@pytest.mark.parametrize(
    ("command", "file"), [(TRAIN, "tokenizer.json"), (SWEEP, "minitok-sweep/sweep.csv")]
)
def test_a_command_replaces_its_own_file_until_it_is_edited(cli, command, file):
    assert cli(*command).code == cli(*command).code == 0
    Path(file).write_bytes(Path(file).read_bytes() + b" ")
    assert cli(*command).refused("changed since")
    assert cli(*command, "--force").code == 0


def test_a_file_whose_record_is_gone_is_somebody_elses(cli):
    cli(*SWEEP)
    for path in Path("minitok-sweep").iterdir():
        if path.name != "sweep.csv":
            path.unlink()
    assert cli(*SWEEP).refused("--force")


def test_a_link_stays_a_link_and_a_mode_stays(cli, link):
    Path("real.json").touch(mode=0o600)
    link(Path("tokenizer.json"), Path("real.json").absolute())
    mode = Path("real.json").stat().st_mode
    assert cli(*TRAIN).code == cli(*TRAIN).code == 0
    assert Path("tokenizer.json").is_symlink() and Path("real.json").stat().st_mode == mode
    assert Tokenizer.load("real.json").vocab_size == 260


def test_a_full_disk_leaves_a_folder_as_it_was(cli, monkeypatch):
    before, write = {path: path.read_bytes() for path in Path("chat").iterdir()}, Path.write_bytes

    def nearly_full(path, data):
        if path.name == "chat_template.jinja":
            raise OSError(errno.ENOSPC, "No space left on device", str(path))
        write(path, data)

    monkeypatch.setattr(Path, "write_bytes", nearly_full)
    result = cli("convert", "chat", "--chat-template", "llama-3.1", "-o", "chat", "--force")
    assert result.refused(str(Path("chat/chat_template.jinja")))
    assert {path: path.read_bytes() for path in Path("chat").iterdir()} == before


def run_until_killed(command, renames):
    """The process dies just before its n-th rename. True if it needed fewer."""
    if not (child := os.fork()):
        left = iter(range(renames, -1, -1))
        sys.addaudithook(lambda event, _: event == "os.rename" and not next(left) and os._exit(9))
        with suppress(SystemExit):
            main(command)
        os._exit(0)
    return os.waitpid(child, 0)[1] == 0


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.parametrize(
    "command",
    [
        "convert u.json --chat-template llama-3.1 -o out",
        "train a.txt --extend chat --vocab-size 265 -o out",
        "tokenize u.json a.txt -o out/a.bin",
    ],
)
def test_after_a_kill_a_folder_is_whole_and_the_next_run_works(cli, command):
    def state():  # as another program finds it
        names = ("tokenizer.json", "tokenizer_config.json", "chat_template.jinja")
        return [Path("out", name).read_bytes() for name in names]

    for renames in count():
        shutil.rmtree("out", ignore_errors=True)
        cli("convert", "u.json", "--chat-template", "chatml", "-o", "out")
        old = state()
        is_done = run_until_killed(command.split(), renames)
        found = state()
        assert cli(*command.split()).code == 0
        assert found in (old, state())
        assert not list(Path().rglob(".minitok-*"))
        if is_done:
            break
    assert renames > 2


def test_a_strangers_folder_cannot_make_a_reader_write_through_a_link(link):
    Path("chat/.minitok-ready").mkdir()
    Path("chat/.minitok-ready/x").write_bytes(b"planted")
    link(Path("chat/x"), Path("ids.txt").absolute())
    with pytest.raises(MinitokError, match="cut short"):
        Tokenizer.load("chat")
    assert Path("ids.txt").read_bytes() == b"97"


def test_a_final_slash_means_a_folder(cli):
    assert cli(*TRAIN, "-o", "out/").code == 0
    assert Tokenizer.load("out/tokenizer.json").vocab_size == 260
    assert cli("encode", "u.json", "a.txt", "-o", "ids/").refused("is a folder")


def test_extending_a_chat_model_keeps_its_template(cli):
    command = ["train", "a.txt", "--extend", "chat", "--vocab-size", 265, "-o"]
    assert cli(*command, "larger").code == cli(*command, "larger").code == 0
    old, new = Tokenizer.load("chat"), Tokenizer.load("larger")
    assert (new.chat_template, new.named_tokens) == (old.chat_template, old.named_tokens)
    assert "no place for a chat template" in cli(*command, "larger.json").err


def test_damaged_saved_counts_are_counted_again(cli):
    cli(*TRAIN, "--counts-dir", "counts")
    expected, (saved,) = Path("tokenizer.json").read_bytes(), Path("counts").iterdir()
    saved.write_bytes(saved.read_bytes()[:-9])
    assert "counted again" in cli(*TRAIN, "--counts-dir", "counts").err
    assert Path("tokenizer.json").read_bytes() == expected


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8(cli):
    name = Path("a.txt").rename(os.fsdecode(b"\xbf.txt"))
    assert cli("train", name, "--vocab-size", 260).code == 0
    assert json.loads(Path("tokenizer.training.json").read_bytes())["inputs"] == [name.name]
    assert cli("measure", "u.json", "--text", name).code == 0


def test_running_out_of_memory_is_one_message(cli, monkeypatch):
    monkeypatch.setattr(Tokenizer, "load", lambda _: bytearray(2**60))
    assert cli("encode", "u.json", "a.txt").refused("memory ran out")


def test_convert_replaces_its_own_folder_but_no_other_tokenizer(cli):
    Tokenizer.from_merges([(99, 100)], "polish").save("v.json")
    assert cli("convert", "u.json", "-o", "out").code == 0
    assert cli("convert", "v.json", "-o", "out").code == 0
    assert cli("convert", "v.json", "-o", "chat").refused("--force")
    assert cli("convert", "v.json", "-o", Path.cwd().anchor).refused("whole disk")
    cli("convert", "chat/tokenizer.json", "-o", "other")
    assert Tokenizer.load("other").chat_template


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("count a.counts --tidy -o b.counts", "for text, not counts"),
        ("count a.txt --weight a.txt=2 --weight a.txt=3 -o b.counts", "only once"),
        ("measure u.json --text a.txt --corpus sample", "--corpus has no effect"),
        ("measure u.json --text a.counts", "holds word counts"),
        ("convert chat --merges-key rules -o other", "merges_key is for"),
        ("encode u.json a.txt -o ids.gz", "not be compressed"),
        ("count mixed -o b.counts", "--encoding"),
    ],
)
def test_nothing_is_dropped_without_a_word(cli, command, said):
    cli("count", "a.txt", "-o", "a.counts")
    Path("mixed").mkdir()
    Path("mixed/a.txt").write_bytes(b"kot")
    Path("mixed/b.csv").write_bytes("text\nżaba".encode("cp1250"))
    assert said in cli(*command.split()).err
