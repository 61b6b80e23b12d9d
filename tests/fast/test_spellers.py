"""Each way to spell many words at once gives what the model's own `tokenize` gives."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minitok import Tokenizer, bpe
from minitok.fast import bpe_bulk, spellers
from minitok.fast.key_table import Rows
from minitok.models import BPE
from minitok.models.implied_merges import ImpliedMerges
from minitok.stages.byte_alphabet import BYTE_VOCAB, to_alphabet

pytestmark = pytest.mark.filterwarnings("ignore:Stopped")
phrases = st.text("aab  \nż", min_size=1, max_size=40)


@pytest.fixture(autouse=True)
def bulk_for_any_amount(monkeypatch):
    monkeypatch.setattr(bpe_bulk, "_SYMBOLS_TO_PAY_FOR_A_COLUMN", 1)
    monkeypatch.setattr(spellers.ShortestSpeller, "batch_bytes", 100)


def assert_same(speller, model, words):
    expected = [[piece[0] for piece in model.tokenize(to_alphabet(w.encode()))] for w in words]
    ids, lengths = speller.spell(Rows.of_words(words))
    assert ids.tolist() == [token_id for word in expected for token_id in word]
    assert lengths.tolist() == list(map(len, expected))
    assert [speller.spell_one(word) for word in words] == expected


@pytest.mark.parametrize("as_phrases", [False, True])
@settings(max_examples=60)
@given(training=phrases, words=st.lists(phrases, min_size=1, max_size=8))
def test_listed_merges(training, words, as_phrases, monkeypatch):
    monkeypatch.setattr(spellers, "_PHRASE_BYTES", 0 if as_phrases else 1_000)
    model = Tokenizer.from_merges(bpe.train(training, 272)).model
    assert_same(spellers.BPESpeller(model), model, [training, *words])


@settings(max_examples=60)
@given(training=phrases, words=st.lists(phrases, min_size=1, max_size=8))
def test_shortest_paths(training, words):
    model = Tokenizer.from_merges(bpe.train(training, 272)).with_shortest_path().model
    assert_same(spellers.ShortestSpeller(model), model, [training, *words])


@pytest.mark.parametrize("seed", range(10))
def test_implied_merges_are_every_split_of_every_token(seed):
    """With tokens on both sides of 8 and of 15 bytes, where their keys change form."""
    rng, tokens = random.Random(seed), ["a", "b", "\0"]
    while len(tokens) < 200:
        if len(token := rng.choice(tokens) + rng.choice(tokens)) < 24 and token not in tokens:
            tokens.append(token)
    learned = [to_alphabet(token.encode()) for token in rng.sample(tokens[3:], 197)]
    vocab = BYTE_VOCAB | {token: i for i, token in enumerate(learned, 300)}
    implied = BPE(vocab, ImpliedMerges(vocab), ignore_merges=bool(seed % 2))
    listed = BPE(vocab, dict(implied.merges), ignore_merges=implied.ignore_merges)
    words = ["".join(rng.choices(tokens, k=rng.randint(1, 3))) for _ in range(200)]
    assert_same(spellers.speller_for(implied), listed, words)
