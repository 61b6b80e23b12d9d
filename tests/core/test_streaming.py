import random
from functools import partial
from itertools import chain

import pytest

from minitok import Tokenizer
from minitok.core import streaming
from minitok.core.safe_cuts import SafeCuts
from minitok.stages.normalizers import NFKC, Prepend, Replace, Sequence
from minitok.stages.pre_tokenizers import Metaspace
from tests.support import TRICKY, random_texts

AS_LLAMA = Sequence([Prepend("▁"), Replace(" ", "▁")])
KINDS = {
    "bpe": {},
    "gpt2": {"pattern": "gpt2", "normalizer": NFKC(), "special_tokens": ["<k> nie"]},
    "superword": {"superword": True},
    "shortest": {"superword": True, "shortest_path": True},
    "wordpiece": {"model": "wordpiece"},
    "unigram": {"model": "unigram", "pre_tokenizer": Metaspace()},
    "unsplit": {"model": "char-bpe", "pattern": None, "normalizer": AS_LLAMA},
    "quotations": {"pattern": r'"[^"]*"|\w+|\s+|.'},
    "counting": {"pattern": "(?s).{1,10}"},
    "looking ahead": {"pattern": r"\w+(?= nie nie)| ?\w|\W"},
}
HELD_WHOLE = ("quotations", "counting", "looking ahead")


def in_pieces(tok, parts):
    encode = partial(tok.encode, add_special_tokens=False, special="parse")
    rows = list(streaming.encode_in_pieces(parts, encode, SafeCuts.of(tok)))
    assert list(chain.from_iterable(rows)) == encode("".join(parts))
    blocks = list(streaming.decode_in_pieces(rows, tok.decode_bytes, SafeCuts.of(tok)))
    assert b"".join(blocks) == tok.decode_bytes(chain.from_iterable(rows))
    return rows, blocks


@pytest.mark.parametrize("kind", KINDS)
def test_pieces_give_the_result_of_the_whole(kind, sample, monkeypatch):
    monkeypatch.setattr(streaming, "PIECE_SIZE", 20)
    tok = Tokenizer.train(sample.train[0][:3_000] + " nie" * 99, 450, **KINDS[kind])
    units = ["nie ", " nie", '"', "to ", "1", "\n", "<k> nie", "a", *TRICKY]
    for seed in range(25):
        rng = random.Random(seed)
        runs = (
            rng.choice(units[: rng.choice([8, 99])]) * rng.choice([1, 1, 2, 7, 40])
            for _ in range(30)
        )
        in_pieces(tok, [*runs, *random_texts(5, seed)])
    rows, blocks = in_pieces(tok, [sample.heldout["news"][:2_000]])
    assert kind in HELD_WHOLE or min(len(rows), len(blocks)) > 3


@pytest.mark.slow
@pytest.mark.parametrize("name", ["pl-32k-short", "pl-32k-super"])
def test_a_long_run_comes_back(name, cli):
    text = "nie " * 100_000
    ids = cli("encode", name, stdin=text.encode()).stdout
    assert list(map(int, ids.split())) == Tokenizer.load(name).encode(text)
    assert cli("decode", name, stdin=ids).out == text
