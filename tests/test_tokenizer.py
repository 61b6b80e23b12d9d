import pickle

import numpy as np
import pytest
from hypothesis import given

from minitok import MinitokError, Tokenizer
from minitok.stages import normalizers
from minitok.stages.added_tokens import AddedToken
from minitok.stages.lengths import Truncation
from minitok.stages.patterns import PATTERNS
from minitok.stages.pre_tokenizers import Metaspace
from tests.support import any_text, random_texts

BYTES = Tokenizer.from_merges({})


def test_training_says_when_it_stops_early():
    with pytest.warns(UserWarning, match="Stopped at 257"):
        assert Tokenizer.train("ab", 300).vocab_size == 257


def test_tie_rule():
    merges = Tokenizer.train("aaabdaaabac", 259).merges
    assert list(merges.items()) == [((97, 97), 256), ((97, 98), 257), ((256, 257), 258)]


@pytest.mark.parametrize("text", ["kąt 🐈", "  a\t\r\n\nb  ", "", "\0"])
def test_unseen_text_round_trips(text):
    tok = Tokenizer.train("kot", 258)
    assert tok.decode(tok.encode(text)) == text


@given(any_text)
def test_any_text_round_trips_and_both_ways_agree(small, text):
    ids = small.encode(text)
    assert small.decode(ids) == "".join(small.decode_stream(ids)) == text
    assert small(text).ids == ids


def test_lone_surrogates_become_the_replacement_character(small):
    assert small.encode("ż\ud800") == small("ż\ud800").ids == small.encode("ż\ufffd")
    for pattern in ("polish", None):
        trained = [Tokenizer.train(text, 258, pattern) for text in ("ż\ud800", "ż\ufffd")]
        assert trained[0].merges == trained[1].merges


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Stopped")
@pytest.mark.parametrize("character", ["ż", " ", "7"])
def test_a_million_of_one_character(character):
    """Quadratic code would take hours here."""
    text = character * 1_000_000
    tok = Tokenizer.train(text, 270)
    ids = tok.encode(text)
    assert tok.decode(ids) == text
    assert len(ids) < len(text) / 2


@pytest.mark.filterwarnings("ignore:Stopped")
@pytest.mark.parametrize("pattern", [r"\p{L}+", r"(\p{L})(\p{L})", "x{9}", "(?:)", r"\p{L}*", None])
def test_no_pattern_loses_text(pattern):
    tok = Tokenizer.train("ab, ab, ab", 260, pattern)
    assert tok.decode(tok.encode("a, b ab!")) == "a, b ab!"
    assert tok("a, b ab!").ids == tok.encode("a, b ab!")


def test_half_a_letter():
    assert BYTES.decode([197]) == "\ufffd"
    assert BYTES.token_bytes(197) == BYTES.decode_bytes([197]) == b"\xc5"
    assert list(BYTES.decode_stream([197, 188])) == ["", "ż"]
    assert list(BYTES.decode_stream([97, 197])) == ["a", "", "\ufffd"]


@pytest.mark.parametrize("token_id", [256, -1])
def test_unknown_id_is_named(token_id):
    with pytest.raises(MinitokError, match=f"id {token_id}"):
        BYTES.decode([token_id])


def test_numpy_ids_decode():
    assert BYTES.decode(np.array([97, 98])) == "ab"


def test_save_and_load_with_awkward_spaces(tmp_path):
    text = "a b, a b, a b <do widzenia> a b"
    tok = Tokenizer.train(text, 260, r"[^,]+$|[^,]+", ["<do widzenia>"])
    assert b" " in b"".join(map(tok.token_bytes, tok.merges.values()))
    tok.save(tmp_path / "a.json")
    loaded = Tokenizer.load(tmp_path / "a.json")
    assert loaded.encode(text, special="parse") == tok.encode(text, special="parse")
    assert loaded.to_json() == tok.to_json()


def test_pickling(small):
    ids = small.encode("Ala ma kota")
    assert pickle.loads(pickle.dumps(small)).encode("Ala ma kota") == ids


class TestSpecialTokens:
    tok = BYTES.with_tokens(["<k>", "<k><k>"], special=True)

    def test_text_by_default(self):
        assert self.tok.encode("<k>") == list(b"<k>")

    def test_the_longest_wins(self):
        assert self.tok.encode("<k><k><k>", special="parse") == [257, 256]

    def test_raise(self):
        with pytest.raises(MinitokError, match="<k>"):
            self.tok.encode("a<k>", special="raise")
        with pytest.raises(MinitokError, match="not one of"):
            self.tok.encode("a", special="all")

    def test_skipping(self):
        assert self.tok.decode([97, 256]) == "a<k>"
        assert self.tok.decode([97, 256], skip_special_tokens=True) == "a"
        assert list(self.tok.decode_stream([256, 97], skip_special_tokens=True)) == ["", "a"]

    def test_nothing_is_learned_from_one_or_across_it(self):
        with pytest.warns(UserWarning, match="Stopped at 257"):
            tok = Tokenizer.train("a<|koniec|>b", 300, None, ["<|koniec|>"])
        assert tok.merges == {}
        assert tok.special_tokens == {"<|koniec|>": 256}

    def test_they_count_towards_the_size(self, small):
        assert (small.vocab_size, small.special_tokens) == (1000, {"<|endoftext|>": 999})

    def test_added_polish_words_round_trip(self, tmp_path):
        BYTES.with_tokens(["góra", "mleć"]).save(tmp_path / "t.json")
        tok = Tokenizer.load(tmp_path / "t.json")
        assert tok.encode("góra mleć") == [256, 32, 257]
        assert tok.decode([256, 32, 257]) == "góra mleć"

    def test_a_spelling_that_means_a_byte_is_refused(self):
        with pytest.raises(MinitokError, match="cannot be added"):
            BYTES.with_tokens(["ó"])
        with pytest.raises(MinitokError, match="cannot be a special token"):
            Tokenizer.train("kot", 259, special_tokens=["§"])

    @pytest.mark.parametrize("model", ["bpe", "char-bpe", "unigram"])
    def test_the_model_cannot_spell_one(self, model):
        """Real vocabularies list their control tokens, so a word could hit one."""
        tok = Tokenizer.train("<s> " * 9, 265, r"\S+", model=model).with_tokens(
            ["<s>"], special=True
        )
        assert tok.special_tokens["<s>"] in tok.model.vocab.values()
        assert tok.special_tokens["<s>"] not in tok.encode("<s>") + tok("<s>").ids
        assert tok.decode(tok.encode("<s>")) == "<s>"

    def test_flags_match_the_oracle(self):
        library = pytest.importorskip("tokenizers")
        added = [
            AddedToken("nie", 256, special=False, single_word=True),
            AddedToken("1234", 257, lstrip=True),
            AddedToken("!", 33, special=False, rstrip=True),
            AddedToken("'LL", 258, special=False, normalized=True),
        ]
        tok = BYTES.replace(added_tokens=added, normalizer=normalizers.Lowercase())
        oracle = library.Tokenizer.from_str(tok.to_json())
        for text in random_texts(500):
            ours, theirs = tok(text, special="parse"), oracle.encode(text)
            assert (ours.ids, ours.offsets) == (theirs.ids, theirs.offsets), text


pytestmark = pytest.mark.filterwarnings("ignore:Stopped")


def test_offsets_of_split_and_whole_letters(small):
    assert BYTES("ż").offsets == [(0, 1), (0, 1)]
    assert small("a się").offsets == [(0, 1), (1, 5)]


def test_offsets_through_composition():
    tok = Tokenizer.train("żż", 257, normalizer=normalizers.NFC())
    assert tok("z\u0307a").offsets == [(0, 2), (2, 3)]


def test_metaspace_first_round_trips_round_a_special_token():
    splitter = Metaspace(prepend_scheme="first")
    tok = Tokenizer.train(
        "a b", 262, special_tokens=["<k>"], model="char-bpe", pre_tokenizer=splitter
    )
    for text in ("a<k>b", "a <k> b"):
        ids = tok.encode(text, special="parse")
        assert tok.decode(ids) == "".join(tok.decode_stream(ids)) == text


def test_trace_shows_each_stage():
    tok = Tokenizer.train("kot kot", 20, model="wordpiece", normalizer=normalizers.Lowercase())
    trace = tok.trace("Kot tok")
    assert trace.normalized == "kot tok"
    assert trace.words == [("kot", (0, 3)), ("tok", (4, 7))]
    assert [token.text for token in trace.tokens] == ["kot", "t", "##o", "##k"]
    assert trace.encoding.tokens == ["[CLS]", "kot", "t", "##o", "##k", "[SEP]"]
    assert "post-processor" in str(trace)


def test_dropout_is_seeded_and_lossless(small):
    text = "Najprostszy sposób jest najlepszy. " * 5
    draws = [small.with_dropout(0.3, seed).encode(text) for seed in (1, 1, 2)]
    assert draws[0] == draws[1] != draws[2]
    assert small.decode(draws[0]) == text
    assert len(small.encode(text)) < len(draws[0]) < len(text.encode())
    assert small.with_dropout(1).encode(text) == list(text.encode())
    assert small.with_dropout(0).encode(text) == small.encode(text)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"vocab_size": 255}, "at least 256"),
        ({"vocab_size": 256, "special_tokens": ["<k>"]}, "at least 257"),
        ({"vocab_size": 10**9}, "limit"),
        ({"pattern": "(a"}, "not a valid regex"),
        ({"pattern": "cl100k_base"}, "no pattern named"),
        ({"special_tokens": [""]}, "empty"),
        ({"model": "gpt"}, "no model"),
        ({"model": "unigram", "superword": True}, "only with"),
        ({"transition": 300}, "needs superword"),
        ({"superword": True, "min_word_count": 2}, "seldom repeat"),
        ({"min_count": 0}, "at least 1"),
        ({"texts": []}, "no text"),
        ({"texts": [b"kot"]}, "strings"),
        ({"texts": {"a": "kot"}}, "values"),
    ],
)
def test_bad_training_input(settings, cause):
    with pytest.raises(MinitokError, match=cause):
        Tokenizer.train(**{"texts": "kot", "vocab_size": 300} | settings)


def test_a_batch_is_a_list(small):
    assert small.encode_batch(["a", ""]) == [[97], []]
    with pytest.raises(MinitokError, match="list"):
        small.encode_batch("kot")


def test_the_polish_pattern():
    split = Tokenizer.train("a", 256).pre_tokenizer.pretokenizers[0].split
    assert split("z\u0307aba Kennedy'ego, 2026") == [
        "z\u0307aba",
        " Kennedy",
        "'ego",
        ",",
        " 202",
        "6",
    ]
    assert split("'side") == ["'side"]
    assert set(PATTERNS) == {"polish", "gpt2", "cl100k", "o200k"}


def test_an_added_token_changes_no_text(sample):
    pieces = Tokenizer.train("kot kotek", 30, model="wordpiece", progress=False).with_tokens(["ko"])
    assert pieces.decode(pieces.encode("kotek ko"), skip_special_tokens=True) == "kotek ko"
    assert pieces.encode("ko", add_special_tokens=False) == [pieces.vocab["ko"]]
    spaced = Tokenizer.train("kot", 260, model="char-bpe", pre_tokenizer=Metaspace())
    for tok, token, special in (
        (BYTES, "a", True),
        (spaced, "ek", False),
        (spaced, "<0x41>", False),
    ):
        with pytest.raises(MinitokError, match="what texts decode to"):
            tok.with_tokens([token], special=special)


def test_named_tokens_join_those_that_are_there():
    tok = BYTES.with_chat_template("chatml").replace(named_tokens={"pad_token": "<|im_start|>"})
    assert tok.named_tokens == {"eos_token": "<|im_end|>", "pad_token": "<|im_start|>"}


def test_max_length_is_heeded_beside_a_truncation():
    assert BYTES("kotek", truncation=Truncation(3), max_length=2).ids == [107, 111]


def test_a_start_that_was_stripped_is_not_marked():
    splitter = Metaspace(prepend_scheme="first")
    tok = Tokenizer.train("Ala", 260, model="char-bpe", pre_tokenizer=splitter)
    tok = tok.replace(normalizer=normalizers.Strip())
    oracle = pytest.importorskip("tokenizers").Tokenizer.from_str(tok.to_json())
    assert tok.encode(" Ala") == tok(" Ala").ids == oracle.encode(" Ala").ids != tok.encode("Ala")


def test_resizing_moves_no_special_token_in_silence(small, outside):
    with pytest.warns(UserWarning, match="999 → 499"):
        small.with_vocab_size(500)
    tok = Tokenizer.load(outside("cl100k_base"), pattern="cl100k")
    assert tok.with_vocab_size(tok.vocab_size).special_tokens["<|endoftext|>"] == 100257
