import random

import pytest

from minitok import Tokenizer
from minitok.core.decoding import IdsToText


@pytest.mark.parametrize("model", ["bpe", "char-bpe"])
def test_streaming_a_long_broken_run_decodes_only_its_end_each_time(model, monkeypatch):
    tok, rng = Tokenizer.train("ż\ufffd\ufffd", 259, model=model), random.Random(0)
    parts = [
        *[[0xEF, 0xBF, 0xBD], [0xF0, 0x9F], [0x80], [0xC5]] * 9,
        [0xF0, 0x9F, 0x90, 0x88],
        [258],
    ]
    ids = [token_id for part in rng.choices(parts, k=500) for token_id in part]
    expected, decode, sizes = tok.decode(ids), IdsToText.decode, []
    monkeypatch.setattr(IdsToText, "decode", lambda *a: (sizes.append(len(a[1])), decode(*a))[1])
    assert "".join(tok.decode_stream(ids)) == expected
    assert max(sizes) < 40
