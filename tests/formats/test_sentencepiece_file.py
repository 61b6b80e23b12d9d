import io
import random

import pytest

from minitok import MinitokError, Tokenizer
from minitok.errors import MinitokWarning
from tests.support import random_texts

LLAMA = {
    "model_type": "bpe",
    "byte_fallback": True,
    "normalization_rule_name": "identity",
    "remove_extra_whitespaces": False,
    "allow_whitespace_only_pieces": True,
}
SYMBOLS = {"user_defined_symbols": ["<n>", "<n><n>", "…"], "control_symbols": ["<k>"]}
SETTINGS = {
    "unigram": {},
    "bpe": {"model_type": "bpe"},
    "llama": LLAMA | SYMBOLS,
    "gemma": LLAMA | SYMBOLS | {"add_dummy_prefix": False},
    "phrases": {"model_type": "bpe", "split_by_whitespace": False, "add_dummy_prefix": False},
    "folded": {"byte_fallback": True, "normalization_rule_name": "nmt_nfkc_cf"} | SYMBOLS,
}
HARD = [
    *(
        "a<n>b",
        "<n><n><n> a …",
        "<n><0x41>",
        "<s> a<k></s>",
        "▁ ▁a▁",
        "Ａ\u0301 z\u0307 \u1112\u1161\u11ab",
    ),
    *(" " * n + "a" + " " * n for n in range(20)),
    *("." * n for n in range(20)),
]


@pytest.fixture
def trained(sample, tmp_path):
    library = pytest.importorskip("sentencepiece")

    def train(name="x.model", vocab_size=500, chars=15_000, **settings):
        lines = [
            *"\n".join(sample.train)[:chars].split("\n"),
            *(" " * n + "a..." for n in range(9)),
        ]
        model = io.BytesIO()
        library.SentencePieceTrainer.train(
            sentence_iterator=iter(lines),
            model_writer=model,
            vocab_size=vocab_size,
            num_threads=1,
            minloglevel=2,
            **settings,
        )
        (tmp_path / name).write_bytes(model.getvalue())
        return tmp_path / name, library.SentencePieceProcessor(model_proto=model.getvalue())

    return train


@pytest.mark.parametrize("settings", SETTINGS.values(), ids=SETTINGS)
def test_same_ids_as_sentencepiece(trained, settings):
    path, oracle = trained(**settings)
    tok = Tokenizer.load(path)
    for text in [*HARD, *random_texts(150)]:
        ids = oracle.encode(text)
        assert tok.encode(text) == tok(text).ids == ids, text
    text = "Ala ma kota, a kot nie."
    assert tok.decode(tok.encode(text)) == oracle.decode(oracle.encode(text))
    assert tok.vocab_size == oracle.vocab_size()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["unigram", "llama"])
def test_the_heldout_set(trained, name, standard):
    """Whole texts, on which SentencePiece's sums grow large enough to round coarsely."""
    path, oracle = trained(vocab_size=2000, chars=200_000, **SETTINGS[name])
    texts = list(standard.heldout.values())
    assert Tokenizer.load(path).encode_batch(texts) == oracle.encode(texts)


def test_it_is_known_by_its_content_and_converts(trained, tmp_path):
    path, oracle = trained("tokenizer.model.v3", **LLAMA)
    Tokenizer.load(path).save(tmp_path / "t.json")
    converted = pytest.importorskip("tokenizers").Tokenizer.from_file(str(tmp_path / "t.json"))
    for text in [*HARD[4:], *random_texts(100)]:
        assert converted.encode(text).ids == oracle.encode(text)


def test_saving_says_what_the_format_cannot_hold(trained, tmp_path):
    path, oracle = trained()
    with pytest.warns(MinitokWarning, match="Keep the .model file"):
        Tokenizer.load(path).save(tmp_path / "t.json")
    assert Tokenizer.load(tmp_path / "t.json").encode(" ﬁ  Ala") == oracle.encode(" ﬁ  Ala")


def test_a_folder_adds_what_its_settings_ask_for(trained, tmp_path):
    _, oracle = trained("tokenizer.model", **LLAMA)
    config = '{"tokenizer_class": "LlamaTokenizer", "add_bos_token": true}'
    (tmp_path / "tokenizer_config.json").write_text(config, encoding="utf-8")
    assert Tokenizer.load(tmp_path).encode("Ala ma") == oracle.encode("Ala ma", add_bos=True)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"model_type": "word"}, "model_type"),
        (LLAMA | {"treat_whitespace_as_suffix": True}, "treat_whitespace_as_suffix"),
    ],
)
def test_refused_by_name(trained, settings, cause):
    with pytest.raises(MinitokError, match=cause):
        Tokenizer.load(trained(**settings)[0])


def test_a_file_that_was_cut_short_is_refused(trained):
    path, _ = trained(**LLAMA, vocab_size=350)
    whole, rng = path.read_bytes(), random.Random(0)
    for _ in range(60):
        at = rng.randrange(len(whole) - 1)
        path.write_bytes(whole[:at])
        with pytest.raises(MinitokError, match=r"x\.model"):
            Tokenizer.load(path)


def test_appended_pieces_with_one_score_are_refused(tmp_path):
    def piece(text, kind):
        fields = bytes([0x0A, len(text)]) + text + bytes([0x18, kind])
        return bytes([0x0A, len(fields)]) + fields

    pieces = piece(b"<unk>", 2) + b"".join(piece(t, 1) for t in (b"a", b"b", b"c", b"bc", b"ab"))
    (tmp_path / "a.model").write_bytes(pieces + bytes([0x12, 2, 0x18, 2, 0x1A, 0]))
    with pytest.raises(MinitokError, match=r"score 0.*spm:"):
        Tokenizer.load(tmp_path / "a.model")
