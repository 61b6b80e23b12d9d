"""Notebook 16: what tokens hide from a model."""

import math
from itertools import product

from minitok.support.messages import translatable
from minitok.workshop.exercises import Exercise, Mistake


def healing_choices(vocabulary: dict[int, bytes], last: int) -> list[int]:
    return sorted(i for i, token in vocabulary.items() if token.startswith(vocabulary[last]))


def cosine(a: list[float], b: list[float]) -> float:
    return sum(x * y for x, y in zip(a, b, strict=True)) / (math.hypot(*a) * math.hypot(*b))


_VOCABULARY = {3: b" kot", 0: b" ", 1: b"kot", 2: b" k", 5: b"t", 4: b" kota"}
_VECTORS = [[1.0, 0.0], [0.0, 2.0], [3.0, 4.0], [-1.0, 0.5]]

EXERCISES = [
    Exercise(
        healing_choices,
        cases=lambda: product([_VOCABULARY], _VOCABULARY),
        hint=translatable("`bytes` has `startswith` too. Return the ids in rising order."),
        mistakes=[
            Mistake(
                translatable("leaving out the token itself"),
                translatable("The last token may have been right, so it is one of the choices."),
                like=[lambda words, last: [i for i in healing_choices(words, last) if i != last]],
            ),
            Mistake(
                translatable("a match anywhere in the token"),
                translatable("The token must *begin* with the bytes that were taken off."),
                like=[lambda words, last: sorted(i for i in words if words[last] in words[i])],
            ),
        ],
    ),
    Exercise(
        cosine,
        cases=lambda: product(_VECTORS, _VECTORS),
        hint=translatable("Multiply place by place and add up. Then divide by both lengths."),
        mistakes=[
            Mistake(
                translatable("the dot product alone"),
                translatable("It grows with the vectors' lengths. `math.hypot(*a)` gives one."),
                like=[lambda a, b: cosine(a, b) * math.hypot(*a) * math.hypot(*b)],
            )
        ],
        same=lambda expected, actual: math.isclose(expected, actual, abs_tol=1e-9),
    ),
]
