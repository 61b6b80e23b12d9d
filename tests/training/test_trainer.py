"""Every kind of tokenizer that we train, and what other libraries make of its file."""

import json
import os
import subprocess
import sys
from collections import Counter
from unicodedata import ucd_3_2_0

import pytest

from minitok import MinitokError, Tokenizer
from minitok.stages.patterns import PATTERNS
from minitok.stages.pre_tokenizers import Metaspace
from tests.support import random_texts

KINDS = {
    **{name: {"pattern": name} for name in PATTERNS},
    "custom": {"pattern": r" ?\p{L}+|\p{N}{1,3}+|\s+$"},
    "word characters": {"pattern": r" ?[^\W\d]+|\w|\s"},
    "none": {"pattern": None},
    "superword": {"superword": True},
    "drop_unused": {"drop_unused": True},
    "char-bpe": {"model": "char-bpe"},
    "unigram": {"model": "unigram"},
    "wordpiece": {"model": "wordpiece"},
    "wordpiece-ratio": {"model": "wordpiece", "score": "ratio"},
    "metaspace": {"model": "char-bpe", "pre_tokenizer": Metaspace()},
}


@pytest.fixture(scope="module")
def trained(sample):
    return {
        kind: Tokenizer.train(sample.train, 1500, special_tokens=["<|koniec|>"], **settings)
        for kind, settings in KINDS.items()
    }


@pytest.fixture(scope="module")
def texts(sample):
    return [*sample.heldout.values(), *random_texts(300), "a<|koniec|> b", "1234567"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.slow
def test_size_round_trip_and_reloading(kind, trained, texts, tmp_path):
    tok = trained[kind]
    assert tok.vocab_size == len(tok.vocab) == 1500
    tok.save(tmp_path / "t.json")
    loaded = Tokenizer.load(tmp_path / "t.json")
    assert loaded.encode_batch(texts) == tok.encode_batch(texts)
    if "wordpiece" not in kind and kind != "metaspace":
        assert [loaded.decode(ids) for ids in tok.encode_batch(texts)] == texts


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.slow
def test_same_ids_in_tokenizers_0_23(kind, trained, texts):
    oracle = pytest.importorskip("tokenizers").Tokenizer.from_str(trained[kind].to_json())
    for text in texts:
        ids = trained[kind].encode(text, special="parse")
        assert oracle.encode(text).ids == ids, text[:100]
        assert oracle.decode(ids, skip_special_tokens=False) == trained[kind].decode(ids)


IN_VERSION_1 = """
import json, sys, tokenizers
assert tokenizers.__version__.startswith("1.")
file, texts = json.load(sys.stdin)
compiled = tokenizers.Tokenizer.from_str(file).compile()
json.dump([list(map(int, compiled.encode(text).ids)) for text in texts], sys.stdout)
"""


@pytest.mark.slow
@pytest.mark.parametrize("kind", [*KINDS, "pl-32k", "pl-32k-super"])
def test_same_ids_in_tokenizers_1(kind, trained, texts):
    python = os.environ.get("MINITOK_TOKENIZERS_1_PYTHON")
    if not python:
        pytest.skip("needs MINITOK_TOKENIZERS_1_PYTHON: a Python with tokenizers 1.0")
    tok = trained.get(kind) or Tokenizer.load(kind)
    if "wordpiece" in kind:  # the two versions disagree on punctuation added since Unicode 8
        texts = [text for text in texts if all(ucd_3_2_0.category(c) != "Cn" for c in text)]
    request = json.dumps([tok.to_json(), texts])
    done = subprocess.run(
        [python, "-c", IN_VERSION_1], input=request, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    for text, ids in zip(texts, json.loads(done.stdout), strict=True):
        assert ids == tok.encode(text, special="parse"), text[:100]


@pytest.mark.slow
@pytest.mark.parametrize("model", ["bpe", "char-bpe", "wordpiece", "unigram"])
def test_every_run_gives_the_same_file(model, sample):
    code = (
        "import sys, minitok, minitok.corpus as c; texts = c.load_corpus('sample').train[::-1]\n"
        f"tok = minitok.Tokenizer.train(texts, 700, model={model!r})\n"
        "sys.stdout.buffer.write(tok.to_json().encode())"
    )
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    other = subprocess.check_output([sys.executable, "-c", code], env=environment)
    assert other.decode() == Tokenizer.train(sample.train, 700, model=model).to_json()


@pytest.mark.filterwarnings("ignore:Stopped")
@pytest.mark.parametrize("model", ["char-bpe", "unigram"])
@pytest.mark.parametrize("text", ["a", "kot i pies", "<0x41>" * 9, "ż" * 5000])
@pytest.mark.parametrize("size", [257, 260, 400])
def test_tiny_and_odd_corpora(model, text, size):
    tok = Tokenizer.train(text, size, None, model=model)
    assert tok.vocab_size <= size
    assert tok.decode(tok.encode(text + " x")) == text + " x"


@pytest.mark.parametrize("model", ["char-bpe", "wordpiece", "unigram"])
def test_maximum_token_length(model, sample):
    tok = Tokenizer.train(sample.train, 900, model=model, max_token_length=3)
    learned = [token for token in tok.vocab if token[0] not in "<["]
    assert max(len(token.removeprefix("##")) for token in learned) == 3


@pytest.mark.parametrize(("score", "first"), [("ratio", "##gs"), ("gain", "##ug")])
def test_wordpiece_scores_by_hand(score, first):
    """Ratio: 5 / (20 * 5) for g s. Gain: 20 * ln(20 * 113 / (36 * 20)) = 22.9 for u g."""
    words = ["hug"] * 10 + ["pug"] * 5 + ["pun"] * 12 + ["bun"] * 4 + ["hugs"] * 5
    tok = Tokenizer.train(words, 5 + 2 * 7 + 1, model="wordpiece", score=score)
    assert tok.tokens_by_id[19] == first


def test_dropping_unused_tokens_buys_more_merges(sample, trained):
    plain, dropped = trained["polish"], trained["drop_unused"]
    used = Counter(i for text in sample.train for i in plain.encode(text))
    gone = plain.vocab.keys() - dropped.vocab.keys()
    assert gone and not any(used[plain.vocab[token]] for token in gone)
    assert sum(map(len, dropped.encode_batch(sample.train))) < used.total()


@pytest.mark.slow
def test_unigram_is_within_3_percent_of_sentencepiece(standard):
    pytest.importorskip("sentencepiece")
    from benchmarks.models import our_unigram, sentencepiece_unigram, unigram_trial

    _, ours = unigram_trial(our_unigram, standard)
    _, theirs = unigram_trial(sentencepiece_unigram, standard)
    assert ours <= 1.03 * theirs


def test_a_pattern_that_was_given_is_not_taken_for_the_default():
    with pytest.raises(MinitokError, match="pattern cannot go"):
        Tokenizer.train("kot", 12, "polish", model="wordpiece")


@pytest.mark.parametrize("setting", [{"max_words": 2}, {"score": "ratio"}])
def test_a_setting_that_has_no_effect_is_named(setting):
    with pytest.raises(MinitokError, match=min(setting)):
        Tokenizer.train("kot kotek", 258, **setting)
