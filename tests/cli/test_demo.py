from pathlib import Path

import pandas as pd
import pytest

from minitok import Tokenizer
from minitok.corpus import load_corpus

pytestmark = pytest.mark.slow


def test_with_no_mirror_and_no_network(cli, no_data):
    result = cli("demo")
    assert result.code == 0
    assert "out of reach" in result.err
    for name in (
        "cl100k_base (recorded)",
        "o200k_base (recorded)",
        "pl-32k-super",
        "o200k_base: 23 tokens",
    ):
        assert name in result.out
    assert Tokenizer.load("minitok-demo").vocab_size == 8192
    assert Path("minitok-demo/fertility.png").read_bytes().startswith(b"\x89PNG")


def test_from_a_mirror_that_the_command_wrote(cli, standard, tmp_path, monkeypatch):
    assert cli("corpus", "mirror", "stick").code == 0
    monkeypatch.setenv("MINITOK_MIRROR", "stick")
    monkeypatch.setenv("MINITOK_CACHE", str(tmp_path / "cache"))
    assert " no\n" not in cli("corpus").out
    assert cli("demo", "--out", "out").code == 0
    assert load_corpus("standard").train == standard.train
    table = pd.read_csv("out/results.csv")
    means = table[table.text == "mean"].set_index("tokenizer").fertility
    assert set(table.source) == {"measured"}
    assert means["yours"] <= 1.70 < means["o200k_base"] < means["cl100k_base"]
