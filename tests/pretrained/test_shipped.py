import pytest

from minitok import Tokenizer
from minitok.formats.loading import PRETRAINED, locate
from minitok.pretrained import build, recipe_of
from minitok.stages.patterns import MIXED_PATTERN
from tests.support import random_texts

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", PRETRAINED)
def test_rebuilt_byte_for_byte(name, standard):
    assert build(name, standard).to_json().encode() == locate(name).read_bytes()


@pytest.mark.parametrize("name", PRETRAINED)
def test_loads_with_no_data_round_trips_and_runs_in_tokenizers(name, no_data, sample):
    tok, texts = Tokenizer.load(name), [*random_texts(500), *sample.heldout.values()]
    assert tok.vocab_size == 32_000
    assert [tok.decode(ids) for ids in tok.encode_batch(texts)] == texts
    oracle = pytest.importorskip("tokenizers").Tokenizer.from_file(str(locate(name)))
    assert [encoding.ids for encoding in oracle.encode_batch(texts)] == tok.encode_batch(texts)


@pytest.mark.parametrize("name", ["pl-32k", "pl-en-32k"])
def test_no_token_of_plain_bpe_crosses_a_word(name):
    tok = Tokenizer.load(name)
    assert max(len(tok.decode([token_id]).split()) for token_id in range(32_000)) == 1


def test_pl_en_32k_comes_ready_for_chat():
    tok = Tokenizer.load("pl-en-32k")
    ids = tok.apply_chat_template([{"role": "user", "content": "Cześć"}])
    assert tok.decode(ids) == "<|im_start|>user\nCześć<|im_end|>\n"
    assert ids[0] == tok.special_tokens["<|im_start|>"]
    assert tok.named_tokens["eos_token"] == "<|im_end|>"
    assert tok.with_chat_template("chatml").vocab_size == 32_000


def test_pl_en_32k_cuts_every_number_and_every_indent_alike():
    tok = Tokenizer.load("pl-en-32k")
    for pair in (f"{n:02}" for n in range(100)):
        pieces = [tok.decode([i]) for i in tok.encode(f" {pair}{pair}7")]
        assert pieces == [f" {pair}", pair, "7"]
    assert {len(tok.encode(" " * width + " if")) for width in range(1, 33)} == {2}


def test_pl_en_32k_leaves_out_names_that_only_one_novel_or_the_code_sample_has():
    tok, polish = Tokenizer.load("pl-en-32k"), Tokenizer.load("pl-32k")
    for hero in (" Borowicz", " Michorowski"):
        assert len(polish.encode(hero)) == 1 < len(tok.encode(hero))
    assert min(len(tok.encode(name)) for name in (" ConfigError", " Lexer", " Rectangle")) > 1


def test_the_pattern_of_pl_en_32k_is_the_one_that_is_split_in_bulk():
    assert recipe_of("pl-en-32k").settings["pattern"] == MIXED_PATTERN


def test_v2_is_ready_for_transformers(tmp_path):
    tok, chat = Tokenizer.load("pl-en-32k-v2"), [{"role": "user", "content": "Cześć 🐢"}]
    tok.save_pretrained(tmp_path)
    theirs = pytest.importorskip("transformers").AutoTokenizer.from_pretrained(tmp_path)
    texts = ["Ala", "Ala ma 123 koty"]
    assert theirs(texts, padding=True)["input_ids"] == [
        e.ids for e in tok.batch(texts, padding=True)
    ]
    assert theirs.apply_chat_template(chat, return_dict=False) == tok.apply_chat_template(chat)
    assert (len(theirs), theirs.bos_token) == (32_000, "<|startoftext|>")
    assert recipe_of("pl-en-32k-v2").settings["pad_token"] == theirs.pad_token


def test_v2_on_modern_press(reference):
    text = reference("cases/nkjp-press.txt").read_text(encoding="utf-8")
    assert len(Tokenizer.load("pl-en-32k-v2").encode(text)) / len(text.split()) <= 1.01 * 1.616
