from itertools import chain

import pytest

from minitok import Tokenizer
from minitok.core import streaming
from minitok.stages.normalizers import Prepend, Replace, Sequence
from minitok.stages.pre_tokenizers import Metaspace
from tests.support import random_texts

AS_LLAMA = Sequence([Prepend("▁"), Replace(" ", "▁")])
KINDS = {
    "bpe": {},
    "superword": {"superword": True},
    "wordpiece": {"model": "wordpiece"},
    "unigram": {"model": "unigram", "pre_tokenizer": Metaspace()},
    "unsplit": {"model": "char-bpe", "pattern": None, "normalizer": AS_LLAMA},
}


@pytest.mark.parametrize("kind", KINDS)
def test_pieces_give_the_result_of_the_whole(kind, sample, monkeypatch):
    monkeypatch.setattr(streaming, "PIECE_SIZE", 300)
    monkeypatch.setattr(streaming, "_WINDOWS", (101, 64))
    tok = Tokenizer.train(sample.train[0][:5_000], 500, **KINDS[kind])
    parts = [sample.heldout["news"][:3_000], *random_texts(200), "1" * 1_000]
    ids = tok.encode("".join(parts), add_special_tokens=False)
    rows = list(
        streaming.convert_in_pieces(parts, lambda t: tok.encode(t, add_special_tokens=False))
    )
    assert list(chain.from_iterable(rows)) == ids
    assert len(rows) > 5
    blocks = list(streaming.convert_in_pieces(rows, tok.decode_bytes))
    assert b"".join(blocks) == tok.decode_bytes(ids) and len(blocks) > 3


def test_a_pattern_that_counts_is_not_cut(sample, monkeypatch):
    monkeypatch.setattr(streaming, "PIECE_SIZE", 1_500)
    tok, text = Tokenizer.train(sample.train[0], 500, "(?s).{1,10}"), sample.train[0][:8_000]
    assert list(streaming.convert_in_pieces([text], tok.encode)) == [tok.encode(text)]
