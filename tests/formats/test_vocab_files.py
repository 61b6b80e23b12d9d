import json

import pytest

from minitok import MinitokError, Tokenizer
from minitok.errors import MinitokWarning
from tests.support import EXACT_MODELS, random_texts


@pytest.mark.slow
@pytest.mark.parametrize("name", EXACT_MODELS[:4])
def test_the_older_files_give_the_same_tokenizer(name, outside, tmp_path):
    path = outside(name) / "tokenizer.json"
    oracle = pytest.importorskip("tokenizers").Tokenizer.from_file(str(path))
    oracle.model.save(str(tmp_path))
    tok = Tokenizer.load(tmp_path)
    for text in [*random_texts(100), "Ala <mask> [MASK]<|endoftext|>"]:
        ours, theirs = tok(text, special="parse"), oracle.encode(text)
        assert (ours.ids, ours.offsets) == (theirs.ids, theirs.offsets)


def test_vocab_txt_as_people_save_it(tmp_path):
    path = tmp_path / "VOCAB.TXT"
    for text in ("[UNK]\nkot\n\u2028\n##y\n\n", "##y\t3\n\n[UNK]\t0\nkot\t1\n"):
        path.write_text(text, encoding="utf-8-sig", newline="\r\n")
        assert Tokenizer.load(path).encode("Koty") == [1, 3]
    assert Tokenizer.load(path, lowercase=False).encode("Koty") == [0]


def test_a_blank_line_takes_up_an_id(tmp_path):
    path = tmp_path / "vocab.txt"
    path.write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\n\n\nkot\n", encoding="utf-8")
    with pytest.warns(MinitokWarning, match="Line 7"):
        tok = Tokenizer.load(path)
    assert tok.encode("kot") == [2, 7, 3]
    tok.save(tmp_path / "t.json")
    assert Tokenizer.load(tmp_path / "t.json").encode("kot") == [2, 7, 3]


def test_a_vocab_txt_needs_an_unknown_token(tmp_path):
    (tmp_path / "vocab.txt").write_text("a\nb", encoding="utf-8")
    with pytest.raises(MinitokError, match=r"lacks \[UNK"):
        Tokenizer.load(tmp_path / "vocab.txt")


@pytest.mark.parametrize(
    "names", [("encoder.json", "vocab.bpe"), ("pl-vocab.json", "PL-merges.txt")]
)
def test_the_pair_under_its_other_names(names, tmp_path):
    vocab = Tokenizer.from_merges([(97, 98)]).vocab
    (tmp_path / names[0]).write_text(json.dumps(vocab), encoding="utf-8")
    (tmp_path / names[1]).write_text("#version: 0.2\na b\n", encoding="utf-8")
    for name in (*names, ""):
        assert Tokenizer.load(tmp_path / name).encode("abc") == [256, 99]
