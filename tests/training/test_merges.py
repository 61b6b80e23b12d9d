import random
from collections import Counter

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from minitok import Tokenizer, bpe
from minitok.stages.patterns import PATTERNS
from tests.support import any_text

pytestmark = pytest.mark.filterwarnings("ignore:Stopped")


@settings(max_examples=300)
@given(st.lists(st.text("aabcd", min_size=1, max_size=30), min_size=1, max_size=8))
def test_equals_the_spec_on_runs_and_ties(words):
    assert list(Tokenizer.train(words, 300, None).merges.items()) == list(
        bpe.train(words, 300).items()
    )


@pytest.mark.parametrize("name", PATTERNS)
@settings(max_examples=40)
@given(texts=st.lists(any_text, min_size=1, max_size=4).filter(any))
def test_equals_the_spec_under_each_pattern(name, texts):
    words = [word for text in texts for word in regex.findall(PATTERNS[name], text)]
    assert list(Tokenizer.train(texts, 290, name).merges) == list(bpe.train(words, 290))


def test_equals_the_spec_where_batches_are_long():
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=4)) for _ in range(150)] * 2
    words += rng.choices(words, k=200)
    assert list(Tokenizer.train(words, 600, None).merges) == list(bpe.train(words, 600))


def test_counts_are_recorded():
    assert Tokenizer.train("aaabdaaabac", 259).merge_counts == [4, 2, 2]


def assert_equals_rustbpe(texts, size, name):
    oracle = pytest.importorskip("rustbpe").Tokenizer()
    oracle.train_from_iterator(iter(texts), size, pattern=PATTERNS[name])
    tok = Tokenizer.train(texts, size, name)
    ranks = {rank: bytes(token) for token, rank in oracle.get_mergeable_ranks()}
    assert ranks == {token_id: tok.token_bytes(token_id) for token_id in range(size)}


@pytest.mark.parametrize("name", PATTERNS)
@pytest.mark.slow
def test_equals_rustbpe(sample, name):
    assert_equals_rustbpe(sample.train, 8000, name)


@pytest.mark.slow
def test_equals_rustbpe_on_the_standard_corpus(standard):
    assert_equals_rustbpe(standard.train, 32_000, "polish")


def test_minimum_count(sample):
    plain = Tokenizer.train(sample.train, 2000)
    floored = Tokenizer.train(sample.train, 2000, min_count=20)
    assert floored.merge_counts == [count for count in plain.merge_counts if count >= 20]
    assert 256 < floored.vocab_size < 2000


@given(st.lists(st.text("abc", min_size=1, max_size=20), min_size=1, max_size=6), st.integers(1, 5))
def test_maximum_token_length_equals_a_plain_loop(words, longest):
    rows, merges = [list(word.encode()) for word in words], {}
    while counts := sum(map(bpe.get_pair_counts, rows), Counter()):
        short = [pair for pair in counts if len(bpe.decode(pair, merges)) <= longest]
        if not short:
            break
        best = min(short, key=lambda pair: (-counts[pair], pair))
        merges[best] = 256 + len(merges)
        rows = [bpe.merge(row, best, merges[best]) for row in rows]
    assert Tokenizer.train(words, 500, None, max_token_length=longest).merges == merges
