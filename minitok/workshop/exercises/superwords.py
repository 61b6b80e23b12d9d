"""Notebook 13: merging across spaces, and scoring a language model."""

import math
from collections import Counter
from itertools import pairwise, product

from minitok.support.messages import translatable
from minitok.workshop.exercises import Exercise, Mistake


def best_phrase_pair(phrases: list[list[str]], max_words: int) -> tuple[str, str] | None:
    counts = Counter(pair for phrase in phrases for pair in pairwise(phrase))
    allowed = (pair for pair in counts if len("".join(pair).split()) <= max_words)
    return min(allowed, key=lambda pair: (-counts[pair], pair), default=None)


def next_token_probability(ids: list[int], previous: int, token: int, vocab_size: int) -> float:
    followers = [right for left, right in pairwise(ids) if left == previous]
    return (followers.count(token) + 1) / (len(followers) + vocab_size)


def bits_for_each_byte(probabilities: list[float], text: str) -> float:
    return -sum(map(math.log2, probabilities)) / len(text.encode("utf-8"))


def _count(ids: list[int], previous: int, token: int) -> int:
    return list(pairwise(ids)).count((previous, token))


_PHRASES = [
    [[" a"]],
    [[" a"], [" b"]],
    [[" a", " b"]],
    [[" a", " a"]],
    [[" b", " c"], [" a", "b"]],
    [[" a b", " c"], [" a b", " c", "d"]],
    [["a", " b", " c"], [" b", " c"]],
    [[" b", "c"], [" a", "b"], [" b", "c"]],
    [[" a", "b"], [" b", "c", " b", "c"]],
]

EXERCISES = [
    Exercise(
        best_phrase_pair,
        cases=lambda: product(_PHRASES, [1, 2, 3]),
        hint=translatable(
            'A pair would hold `len("".join(pair).split())` words. Of equally common pairs the '
            "smallest wins."
        ),
        mistakes=[
            Mistake(
                translatable("no limit on the words"),
                translatable("Pass over a pair that would hold more than `max_words` words."),
                like=[lambda phrases, _: best_phrase_pair(phrases, 100)],
            ),
            Mistake(
                translatable("a limit that is one too low"),
                translatable("A token of exactly `max_words` words is allowed."),
                like=[lambda phrases, max_words: best_phrase_pair(phrases, max_words - 1)],
            ),
        ],
    ),
    Exercise(
        next_token_probability,
        cases=lambda: product([[0, 1], [0, 1, 0], [0, 0, 1, 0, 1, 2]], [0, 2], [0, 1], [3, 5]),
        hint=translatable(
            "List the ids that follow `previous`. Add 1 to the count of `token` among them, and "
            "`vocab_size` to their number."
        ),
        mistakes=[
            Mistake(
                translatable("probabilities that do not sum to one"),
                translatable(
                    "Divide by the sum of all the numerators: every token got 1 more, and the "
                    "text's last id has no follower."
                ),
                like=[
                    lambda ids, a, b, size: (_count(ids, a, b) + 1) / (ids.count(a) + size),
                    lambda ids, a, b, size: (_count(ids, a, b) + 1) / (ids[:-1].count(a) + 1),
                ],
            )
        ],
        same=math.isclose,
    ),
    Exercise(
        bits_for_each_byte,
        cases=lambda: product(
            [[0.5], [0.5, 0.25], [0.1, 1.0, 0.3], [0.5, 0.5], [1e-9] * 40], ["a", "ż", " żółw"]
        ),
        hint=translatable(
            "A token of probability `p` costs `-math.log2(p)` bits. Add them up, then divide."
        ),
        mistakes=[
            Mistake(
                translatable("dividing by the tokens"),
                translatable(
                    "That is bits per token, which favours short tokens. Divide by the bytes."
                ),
                like=[lambda ps, _: bits_for_each_byte(ps, "a" * len(ps))],
            ),
            Mistake(
                translatable("dividing by the characters"),
                translatable("`ż` is two bytes. Use `len(text.encode())`."),
                like=[lambda ps, text: bits_for_each_byte(ps, "a" * len(text))],
            ),
            Mistake(
                translatable("the natural logarithm"),
                translatable("Bits need `math.log2`."),
                like=[lambda ps, text: bits_for_each_byte(ps, text) * math.log(2)],
            ),
        ],
        same=math.isclose,
    ),
]
