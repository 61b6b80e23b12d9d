import random
from collections import Counter

import pytest

from minitok import MinitokError, Tokenizer, bpe

SCORES = [
    lambda left, right, count: count,
    lambda left, right, count: count if len(left + right) <= 3 else None,
    lambda left, right, count: count * len(right) / len(left),
    lambda left, right, count: -abs(count - 3),  # it rises as the count falls
]


def merges_plainly(words, size, score):
    rows, merges, tokens = [list(w.encode()) for w in words], {}, [bytes([b]) for b in range(256)]
    while len(tokens) < size:
        counts = sum(map(bpe.get_pair_counts, rows), Counter())
        new = {(a, b): n for (a, b), n in counts.items() if tokens[a] + tokens[b] not in tokens}
        scores = {(a, b): score(tokens[a], tokens[b], n) for (a, b), n in new.items()}
        if not (allowed := [(-value, pair) for pair, value in scores.items() if value is not None]):
            break
        a, b = best = min(allowed)[1]
        merges[best] = len(tokens)
        tokens.append(tokens[a] + tokens[b])
        rows = [bpe.merge(row, best, merges[best]) for row in rows]
    return merges


@pytest.mark.filterwarnings("ignore:Stopped")
@pytest.mark.parametrize("score", SCORES)
def test_scored_merges_equal_the_plain_loop(score):
    for seed in range(15):
        rng = random.Random(seed)
        words = ["".join(rng.choices("aabc", k=rng.randint(1, 9))) for _ in range(25)]
        assert Tokenizer.train(words, 280, score=score).merges == merges_plainly(words, 280, score)


@pytest.mark.parametrize("settings", [{}, {"superword": True}, {"drop_unused": True}])
def test_the_count_as_a_score_gives_the_usual_merges(sample, settings):
    usual = Tokenizer.train(sample.train[0], 500, **settings)
    assert Tokenizer.train(sample.train[0], 500, score="count", **settings).merges == usual.merges


def test_texts_mean_what_the_functions_do(sample):
    def cut(word):
        return [word[:-3], word[-3:]] if word.endswith("ami") else [word]

    text, score = sample.train[-1], "count if len(left + right) <= 3 else None"
    by_functions = Tokenizer.train(text, 500, score=SCORES[1], segment=cut)
    assert Tokenizer.train(text, 500, score=score, segment="ami$").merges == by_functions.merges
    assert by_functions.merges != Tokenizer.train(text, 500, score=score).merges


def test_words_with_their_counts():
    tok = Tokenizer.train({" kot": 5, " koc": 3, "xx": 0}, 259)
    assert tok.merges == Tokenizer.train(" kot" * 5 + " koc" * 3, 259).merges
    for wrong in ({"a": "kot"}, {"a": -1}, {"a": 1.5}, {(1, 2): 3}):
        with pytest.raises(MinitokError, match="whole number"):
            Tokenizer.train(wrong, 258)


@pytest.mark.parametrize(
    "score",
    [
        *("__import__('os')", "left.__class__", "[x for x in left]", "lambda: 1", "open('x')"),
        *("9 ** 9 ** 9", "len(left * 10000000000)", "1 << 99999999", "len(b'%9999999999d' % 1)"),
        *("left.center(9999999999)", "f'{1:9999999999}'", "1+" * 200 + "1", "(" * 400, "count +"),
        *("left", "1e999 - 1e999", "1 / 0", "cont", "", "max(*left)", "len(left, x=1)"),
    ],
)
def test_a_hostile_or_wrong_score_is_refused(score):
    with pytest.raises(MinitokError, match="score"):
        Tokenizer.train("kot kotek", 258, score=score)


@pytest.mark.parametrize("segment", [str.split, str.upper, lambda word: None, "", "("])
def test_a_segment_must_keep_the_word(segment):
    with pytest.raises(MinitokError, match=r"segment|regex"):
        Tokenizer.train("kot kotek", 258, segment=segment)
