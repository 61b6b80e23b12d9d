import json

import pytest

from minitok import MinitokError, Tokenizer, bpe
from minitok.stages.byte_alphabet import ALPHABET

TEXT = "żaba i żuk, żaba i żółw"
MERGES = bpe.train(TEXT, 266)
TOKENS = Tokenizer.from_merges(MERGES).tokens_by_id
TRIPLES = [[*pair, new_id] for pair, new_id in MERGES.items()]
STRINGS = [f"{TOKENS[left]} {TOKENS[right]}" for left, right in MERGES]


@pytest.fixture
def convert(tmp_path):
    def run(document, pattern="none", **options):
        (tmp_path / "mine.json").write_text(json.dumps(document), encoding="utf-8")
        return Tokenizer.convert(tmp_path / "mine.json", pattern=pattern, **options)

    return run


@pytest.mark.parametrize("merges", [MERGES, list(MERGES), list(MERGES.items()), TRIPLES, STRINGS])
def test_from_merges(merges):
    assert Tokenizer.from_merges(merges).encode(TEXT) == bpe.encode(TEXT, MERGES)


@pytest.mark.parametrize(
    "document",
    [
        TRIPLES,
        {"merges": TRIPLES, "vocab_size": 266},
        {"merges": list(MERGES), "version": 3},
        {"merges": {f"{a},{b}": n for (a, b), n in sorted(MERGES.items())}},
        {"merges": {str(pair): n for pair, n in MERGES.items()}},
        {"merges": [f"{a} {b}" for a, b in MERGES]},
        {"merges": STRINGS},
        {"merges": [merge.split(" ") for merge in STRINGS]},
        {"model": {"merges": STRINGS, "note": "x"}, "author": "me"},
        {"model": {"type": "BPE", "vocab": {t: i for i, t in TOKENS.items()}, "merges": STRINGS}},
        {"merges": TRIPLES, "vocab": {str(i): bpe.decode([i], MERGES) for i in range(266)}},
        {"merges": TRIPLES, "vocab": {bpe.decode([i], MERGES): i for i in range(266)}},
    ],
    ids=range(12),
)
def test_homemade_shapes(convert, document):
    assert convert(document).merges == MERGES
    with pytest.raises(MinitokError, match="--pattern"):
        convert(document, pattern=None)


def test_ids_that_start_after_special_tokens(convert):
    shifted = [[i + 2 * (i > 255) for i in triple] for triple in TRIPLES]
    expected = [i + 2 * (i > 255) for i in bpe.encode(TEXT, MERGES)]
    assert convert({"merges": shifted}).encode(TEXT) == expected
    for specials in (["<s>", "</s>"], {"<s>": 256, "</s>": 257}):
        tok = convert({"merges": shifted, "special_tokens": specials})
        assert tok.encode(TEXT + "</s>", special="parse") == [*expected, 257]
    oracle = pytest.importorskip("tokenizers").Tokenizer.from_str(tok.to_json())
    assert oracle.encode(TEXT + "</s>").ids == [*expected, 257]


def test_a_vocabulary_keeps_its_own_byte_ids(convert):
    vocab = {token: 265 - i for i, token in TOKENS.items()}
    tok = convert({"model": {"vocab": vocab, "merges": STRINGS}, "stats": {}})
    assert tok.encode(TEXT) == [265 - i for i in bpe.encode(TEXT, MERGES)]


def test_lost_bytes_are_rebuilt_or_refused(convert):
    lossy = {c: 300 - i for i, c in enumerate(ALPHABET[:128])} | {"\ufffd": 0}
    tok = convert({"vocab": lossy, "merges": STRINGS})
    assert tok.vocab["a"] == lossy["a"] and tok.decode(tok.encode(TEXT)) == TEXT
    assert len(tok.encode(TEXT)) == len(bpe.encode(TEXT, MERGES))
    with pytest.raises(MinitokError, match="lost its bytes"):
        convert({"merges": ["\ufffd \ufffd"]})


def test_declared_stages_are_kept(convert):
    tok = convert({"merges": TRIPLES, "pattern": r"\S+", "normalizer": {"type": "Lowercase"}}, None)
    assert [word for word, _ in tok.trace("A b").words] == ["a", "Ġ", "b"]
    declared = {"merges": TRIPLES, "pre_tokenizer": {"type": "ByteLevel"}}
    assert [word for word, _ in convert(declared, None).trace("a b").words] == ["a", "Ġb"]


def test_another_key(convert):
    with pytest.raises(MinitokError, match=r"--merges-key.*reguły"):
        convert({"reguły": TRIPLES})
    assert convert({"reguły": TRIPLES}, merges_key="reguły").merges == MERGES


@pytest.mark.parametrize("pattern", ["", r"\S+|\s"])
def test_minbpe(tmp_path, pattern):
    lines = ["minbpe v1", pattern, "1", "<|end|> 300", *(f"{a} {b}" for a, b in MERGES), ""]
    (tmp_path / "m.model").write_text("\n".join(lines), encoding="utf-8", newline="\r\n")
    tok = Tokenizer.load(tmp_path / "m.model")
    assert (
        tok.to_json() == Tokenizer.from_merges(MERGES, pattern or None, {"<|end|>": 300}).to_json()
    )


@pytest.mark.parametrize(
    ("merges", "cause"),
    [
        ([(97, 97)] + [(n, n) for n in range(256, 296)], "limit"),
        ([(97, 300)], "id 300"),
        ([(97, 98, 99)], "already taken"),
        ([(97, 98), (97, 98)], "twice"),
        ([(97, 97), (256, 97), (97, 256)], "both spell"),
        ([(97,)], "is not"),
        ("ab", "list or a dict"),
    ],
)
def test_bad_merges(merges, cause):
    with pytest.raises(MinitokError, match=cause):
        Tokenizer.from_merges(merges)


def test_a_partial_vocabulary_keeps_its_ids(convert):
    tok = convert({"vocab": {"a": 0, "b": 1, "ab": 2}, "merges": ["a b"]})
    assert tok.encode("abba") == [2, 1, 0]
    assert tok.decode(tok.encode("\0\1\2ż")) == "\0\1\2ż"
