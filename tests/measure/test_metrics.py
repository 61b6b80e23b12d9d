import math

import pytest

from minitok import MinitokError, Tokenizer
from minitok.measure import BASELINES, difference, measure
from minitok.measure.metrics import headline
from minitok.measure.passages import LongText, passages
from minitok.stages.normalizers import Lowercase

BYTES = Tokenizer.from_merges({})


def test_by_hand():
    with pytest.warns(UserWarning, match="too short"):
        table = measure(BYTES, {"a": "żal, kot", "b": "a b c"}).set_index("text")
    row = table.loc["a"]
    assert (row.tokens, row.words, row.chars, row.bytes, row.round_trip) == (9, 2, 8, 9, True)
    assert (row.fertility, row.chars_per_token, row.bytes_per_token) == (4.5, 8 / 9, 1)
    assert math.isnan(row.fertility_low)
    assert table.loc["mean"].fertility == pytest.approx((4.5 + 5 / 3) / 2)


@pytest.mark.filterwarnings("ignore:.*too short")
@pytest.mark.parametrize(
    ("words", "count"), [("whitespace", 2), ("letters", 3), ("punctuation", 5)]
)
def test_word_definitions_are_named(words, count):
    row = measure(BYTES, "biało-czerwony kot.", words=words).iloc[0]
    assert (row.words, row.word) == (count, words)


def test_the_interval_by_hand():
    """Half the passages cost 2 tokens a word, half 4: the standard error is 1 / sqrt(100)."""
    text = ("a " * 99 + "a\n" + "abc " * 99 + "abc\n") * 50
    assert len(passages(text)) == 100
    row = measure(BYTES, text).iloc[0]
    assert [row.fertility_low, row.fertility, row.fertility_high] == pytest.approx(
        [2.804, 3, 3.196], abs=0.02
    )
    assert measure(BYTES, text).equals(measure(BYTES, text))


def test_one_long_line_has_passages_too():
    text = "kot " * 1000
    assert len(passages(text)) == 5
    assert "".join(passages(text)) == text


def test_pairing_tells_apart_what_intervals_cannot(small, sample):
    smaller = small.with_vocab_size(970)
    better, worse = headline(measure([small, smaller], sample)).itertuples()
    assert worse.fertility_low < better.fertility_high
    gap = difference(small, smaller, sample).iloc[-1]
    assert gap.difference == pytest.approx(better.fertility - worse.fertility)
    assert gap.low < gap.difference < gap.high < 0
    assert gap.clear
    assert not difference(small, small, sample).clear.any()


def test_a_lossy_tokenizer_fails_the_round_trip(sample):
    tok = Tokenizer.train(sample.train, 400, model="wordpiece")
    row = measure(tok, sample).iloc[0]
    assert not row.round_trip
    assert row.tokens == len(tok.encode(sample.heldout[row.text])) - 2  # no [CLS], no [SEP]


def test_no_words():
    with pytest.raises(MinitokError, match="no words"):
        measure(BYTES, " \n")


@pytest.mark.filterwarnings("ignore:.*too short")
def test_known_values(standard, reference):
    preamble = reference("cases/preambula-pl.txt").read_text(encoding="utf-8")
    texts = standard.heldout | {"english": standard.english, "preamble": preamble}
    table = measure(BASELINES, texts)
    assert set(table.source) == {"measured"}
    for text, expected in {
        "pud": (15_725, 112_844, 41_509, 35_348),
        "english": (18_430, 111_136, 23_232, 23_000),
        "news": (39_089, 279_862, 104_165, 89_619),
        "preamble": (232, 1_794, 663, 549),
    }.items():
        rows = table[table.text == text]
        assert (rows.words.iloc[0], rows.chars.iloc[0], *rows.tokens) == expected
    means = table[table.text.isin(standard.heldout)].groupby("tokenizer").fertility.mean()
    assert means.round(2).tolist() == [2.69, 2.33]


def test_a_text_on_disk_is_measured_like_one_in_memory(sample, small, monkeypatch):
    for module in ("core.streaming", "measure.passages"):
        monkeypatch.setattr(f"minitok.{module}.PIECE_SIZE", 3_000)
    text = sample.train[0] + " słowo" * 700
    on_disk = LongText(text[start : start + 777] for start in range(0, len(text), 777))
    assert list(on_disk) == passages(text)
    for tokenizer in (small, small.replace(normalizer=Lowercase())):
        assert measure(tokenizer, {"text": on_disk}).equals(measure(tokenizer, text))
