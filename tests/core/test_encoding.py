import itertools

import pytest

from minitok import MinitokError, Tokenizer
from minitok.stages.lengths import Padding, Truncation
from minitok.stages.post_processors import TemplateProcessing

FIELDS = ["ids", "tokens", "offsets", "type_ids", "special_tokens_mask", "attention_mask"]


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    path = tmp_path_factory.mktemp("bert") / "vocab.txt"
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"我爱中国!abcdef"]
    path.write_text("\n".join(tokens), encoding="utf-8")
    return Tokenizer.load(path)


def test_chinese(bert):
    encoding = bert("我爱中国!")
    assert encoding.tokens == ["[CLS]", *"我爱中国!", "[SEP]"]
    assert encoding.offsets == [(0, 0), (0, 1), (1, 2), (2, 3), (3, 4), (4, 5), (0, 0)]
    assert bert.encode("我爱中国!", add_special_tokens=False) == encoding.ids[1:-1]


def test_a_padded_pair(bert):
    encoding = bert("a b", "c", padding="max_length", max_length=8)
    assert encoding.tokens == ["[CLS]", "a", "b", "[SEP]", "c", "[SEP]", "[PAD]", "[PAD]"]
    assert encoding.type_ids == [0, 0, 0, 0, 1, 1, 0, 0]
    assert encoding.special_tokens_mask == [1, 0, 0, 1, 0, 1, 1, 1]
    assert encoding.attention_mask == [1, 1, 1, 1, 1, 1, 0, 0]
    assert encoding.position_ids == [0, 1, 2, 3, 4, 5, 0, 0]
    assert encoding.sequence_ranges == {0: (1, 3), 1: (4, 5)}


def test_left_padding_moves_the_ranges(bert):
    short, long = bert.batch(["a", "a b c"], padding=Padding("[PAD]", 0, direction="left"))
    assert len(short) == len(long) == 5
    assert short.sequence_ranges == {0: (3, 4)}
    assert short.position_ids == [0, 0, 0, 1, 2]


def test_encode_never_truncates(bert):
    tok = bert.replace(truncation=Truncation(3))
    assert (len(tok("a b c")), len(tok("a b c", truncation=False)), len(tok.encode("a b c"))) == (
        3,
        5,
        5,
    )


def test_a_template(bert):
    template = TemplateProcessing.parse("$A [SEP]", "$B:1 [SEP] $A", bert.special_tokens)
    encoding = bert.replace(post_processor=template)("a", "b")
    assert (encoding.tokens, encoding.type_ids) == (["b", "[SEP]", "a"], [1, 0, 0])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"max_length": 1}, "too short"),
        ({"truncation": True}, "max_length"),
        ({"padding": "max_length"}, "max_length"),
        ({"truncation": Truncation(3, "only_second")}, "cannot remove"),
    ],
)
def test_impossible_lengths(bert, options, cause):
    with pytest.raises(MinitokError, match=cause):
        bert("a b c", **options)


def test_padding_needs_a_token(small):
    with pytest.raises(MinitokError, match="no padding token"):
        small("a", padding=True)


@pytest.mark.parametrize("direction", ["left", "right"])
@pytest.mark.parametrize("strategy", ["longest_first", "only_first", "only_second"])
def test_truncation_and_padding_match_the_oracle(bert, strategy, direction, tmp_path):
    library = pytest.importorskip("tokenizers")
    for limit in (7, 8) if strategy == "longest_first" else (9,):
        tok = bert.replace(
            truncation=Truncation(limit, strategy, direction),
            padding=Padding("[PAD]", 0, None, direction, pad_to_multiple_of=5),
        )
        oracle = library.Tokenizer.from_str(tok.to_json())
        oracle.save(str(tmp_path / "t.json"))
        tok = Tokenizer.load(tmp_path / "t.json")
        for a, b in itertools.product(range(6), repeat=2):
            pair = " ".join("abcdef"[:a]), " ".join("fedcba"[:b])
            ours, theirs = tok(*pair), oracle.encode(*pair)
            assert [getattr(ours, f) for f in FIELDS] == [getattr(theirs, f) for f in FIELDS]
