import hashlib
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from minitok import MinitokError, Tokenizer
from minitok.corpus import tokenize_files

EOT = "<|endoftext|>"


@pytest.fixture
def texts(cli, sample, monkeypatch):
    for module in ("core.streaming", "corpus.id_files"):
        monkeypatch.setattr(f"minitok.{module}.PIECE_SIZE", 5_000)
    texts = [sample.train[0], f"a{EOT}b", *sample.heldout["news"].split("\n")]
    Path("in").mkdir()
    Path("in/a.txt").write_text(texts[0] + "\n", encoding="utf-8-sig", newline="\r\n")
    records = [json.dumps({"text": text}) for text in [*texts[1:], ""]]
    Path("in/b.jsonl").write_text("\n".join(records), encoding="utf-8")
    return texts


def expected(encode, texts, eot):
    return [i for text in texts for i in [*encode(text), eot]]


def test_both_formats_and_their_facts(cli, texts, small):
    small.save("t.json")
    for name in ("a.bin", "a.npy"):
        assert cli("tokenize", "t.json", "in", "-o", name, "--eot", EOT, "--workers", 1).code == 0
    ids = expected(small.encode, texts, 999)
    assert np.fromfile("a.bin", "<u2").tolist() == np.load("a.npy").tolist() == ids
    assert ids.count(999) == len(texts)
    facts = json.loads(Path("a.bin.json").read_bytes())
    assert (facts["dtype"], facts["tokens"], facts["documents"]) == ("uint16", len(ids), len(texts))
    assert facts["text_bytes"] == len("".join(texts).encode())
    assert facts["tokenizer_sha256"] == hashlib.sha256(Path("t.json").read_bytes()).hexdigest()


def test_workers_and_executors_give_the_same_bytes(texts, small):
    tokenize_files(small, "in", "a.bin")
    tokenize_files(small, "in", "b.bin", workers=2)
    with ThreadPoolExecutor(2) as executor:
        tokenize_files(small, "in", "c.bin", executor=executor)
    assert len({Path(f"{name}.bin").read_bytes() for name in "abc"}) == 1


@pytest.mark.slow
def test_cl100k_on_dask_gives_tiktokens_ids(texts, outside, monkeypatch):
    import tiktoken

    distributed = pytest.importorskip("distributed")
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(outside("cl100k_base").parent))
    options = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": None}
    with (
        distributed.LocalCluster(host="127.0.0.1", **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        tok = Tokenizer.load("cl100k_base")
        tokenize_files(tok, "in", "a.bin", eot=EOT, executor=client.get_executor())
    oracle = tiktoken.get_encoding("cl100k_base")
    assert np.fromfile("a.bin", "<u4").tolist() == expected(oracle.encode_ordinary, texts, 100257)


def test_a_failed_run_leaves_the_old_result(texts, small):
    tokenize_files(small, "in", "a.bin")
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    Path("in/c.jsonl").write_bytes(b"{broken")
    with pytest.raises(MinitokError, match=r"c\.jsonl"):
        tokenize_files(small, "in", "a.bin", eot=EOT)
    assert {path: path.read_bytes() for path in Path().glob("*.*")} == before


def test_mistakes(texts, small):
    for tok, output, eot, cause in [
        (small, "a.txt", None, "must end in"),
        (small, "a.bin", "</s>", "endoftext"),
        (small.with_dropout(0.1), "a.bin", None, "dropout"),
    ]:
        with pytest.raises(MinitokError, match=cause):
            tokenize_files(tok, "in", output, eot=eot)


def test_documents_stay_apart_and_as_written(cli, small):
    small.save("t.json")
    Path("a.md").write_bytes(b"a\n\nb  \n\n---\n")
    Path("b.txt").write_bytes(b"Kot.\n<|endoftext|>\nPies.")
    command = ["tokenize", "t.json", "a.md", "b.txt", "-o", "ids.bin"]
    for flags, ends in (([], 0), (["--special"], 1)):
        said = cli(*command, *flags).err
        ids = np.fromfile("ids.bin", "<u2").tolist()
        assert small.decode(ids) == "a\n\nb  \n\n---\nKot.\n<|endoftext|>\nPies."
        assert ids.count(999) == ends
        assert ("<|endoftext|>" in said and "--special" in said) != bool(ends)
