import pandas as pd
import pytest

from minitok import Tokenizer
from minitok.measure import (
    corpus_sizes,
    domain_table,
    english_shares,
    measure,
    sweep,
    vocabulary_cost,
)
from minitok.measure.experiments import thinned
from minitok.measure.metrics import headline

pytestmark = pytest.mark.slow


def test_a_sweep_equals_separate_runs(sample):
    table = headline(sweep(sample, [900, 400]))
    separate = measure([Tokenizer.train(sample.train, size) for size in (400, 900)], sample)
    assert table.vocab_size.tolist() == [400, 900]
    assert table.tokens.tolist() == headline(separate).tokens.tolist()


def test_a_domain_is_at_home_on_its_own_text(sample):
    grid = domain_table(sample, 800).pivot_table("fertility", "tokenizer", "text")
    assert (grid["law"].idxmin(), grid["mean"].idxmin()) == ("law", "mixed")


def test_more_text_helps(sample):
    less, more = headline(corpus_sizes(sample, [0.05, 1], 1000)).itertuples()
    assert less.training_bytes < more.training_bytes / 15
    assert less.fertility > more.fertility


def test_thinning_is_even():
    assert thinned(["\n".join("abcdefgh")], 8) == ["a\nc\ne\ng"]


def test_cost_by_hand():
    table = pd.DataFrame({"tokenizer": ["a"], "vocab_size": [100], "fertility": [1.5]})
    row = vocabulary_cost(table, width=10, parameters=8000).iloc[0]
    assert (row.embedding_parameters, row.flops_per_word) == (2000, 1.5 * 2 * 9000)
    assert row.embedding_share == pytest.approx(0.2)
    assert vocabulary_cost(table, 10, 8000, tied=True).embedding_parameters[0] == 1000


@pytest.mark.parametrize("settings", [{"superword": True}, {"model": "char-bpe"}], ids=str)
def test_a_sweep_gives_the_rows_of_separate_runs(sample, settings):
    alone = {f"{n}": Tokenizer.train(sample.train[:2], n, **settings) for n in (300, 700)}
    swept = sweep(iter(sample.train[:2]), [300, 700], sample, **settings)
    assert swept.equals(measure(alone, sample))


@pytest.mark.filterwarnings("ignore::minitok.errors.MinitokWarning")
def test_small_shares_have_labels_of_their_own(sample):
    table = corpus_sizes(sample, [0.001, 0.003, 0.1], vocab_size=300)
    assert list(dict.fromkeys(table["tokenizer"])) == ["0.1%", "0.3%", "10%"]


@pytest.mark.filterwarnings("ignore::minitok.errors.MinitokWarning")
def test_english_costs_polish(sample, no_data):
    table = english_shares(sample, [0.5, 0], vocab_size=500)
    assert list(table.english_share) == [0, 0.5]
    assert table.polish[0] == headline(sweep(sample, [500])).fertility[0] < table.polish[1]
    assert table.english[1] < 0.8 * table.english[0]
