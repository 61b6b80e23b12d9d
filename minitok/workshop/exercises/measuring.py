"""Notebook 6: fertility, and what it can and cannot be compared with."""

from collections.abc import Sequence
from itertools import product
from math import isclose
from statistics import mean

from minitok.support.messages import translatable
from minitok.workshop.exercises import Exercise, Mistake

Size = tuple[int, int]  # tokens, words
_TEXTS = ["a", "a b", "a\nb", "a  b", "a, b-c d.", " a a ż\n"]


def fertility(ids: Sequence[int], text: str) -> float:
    return len(ids) / len(text.split())


def pooled_fertility(passages: Sequence[Size]) -> float:
    return sum(tokens for tokens, _ in passages) / sum(words for _, words in passages)


def premium(polish: Size, english: Size) -> float:
    return polish[0] / english[0]


EXERCISES = [
    Exercise(
        fertility,
        cases=lambda: product([[1, 2, 3], [7, 0, 7, 7]], _TEXTS),
        same=isclose,
        hint=translatable("Divide the number of ids by `len(text.split())`."),
        mistakes=[
            Mistake(
                translatable("splitting only at spaces"),
                translatable(
                    '`split(" ")` misses line breaks, and finds an empty word between two spaces. '
                    "Use `split()`."
                ),
                like=[lambda ids, text: len(ids) / len(text.split(" "))],
            ),
            Mistake(
                translatable("words per token"),
                translatable("Divide the tokens by the words."),
                like=[lambda ids, text: 1 / fertility(ids, text)],
            ),
        ],
    ),
    Exercise(
        pooled_fertility,
        cases=lambda: [
            ([(3, 2)],),
            ([(4, 1), (9, 9)],),
            ([(4, 1), (20, 10), (7, 3)],),
            ([(4, 1), (4, 1), (9, 5)],),
        ],
        same=isclose,
        hint=translatable("Add up the tokens, add up the words, and divide once."),
        mistakes=[
            Mistake(
                translatable("a mean of ratios"),
                translatable(
                    "That gives a one-word heading the weight of a whole paragraph. Add first, and "
                    "divide last."
                ),
                like=[lambda passages: mean(tokens / words for tokens, words in passages)],
            )
        ],
    ),
    Exercise(
        premium,
        cases=lambda: [
            ((6, 2), (3, 3)),
            ((6, 3), (6, 4)),
            ((250, 85), (125, 100)),
            ((5, 4), (7, 6)),
        ],
        same=isclose,
        hint=translatable("Both texts say the same thing. Divide their numbers of tokens."),
        mistakes=[
            Mistake(
                translatable("comparing fertility across languages"),
                translatable(
                    "Polish says the same in fewer, longer words, so fertility overstates its "
                    "price. Compare the tokens."
                ),
                like=[lambda pol, eng: pooled_fertility([pol]) / pooled_fertility([eng])],
            )
        ],
    ),
]
