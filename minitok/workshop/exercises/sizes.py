"""Notebook 12: what a vocabulary costs, and how well it is used."""

import math
from collections import Counter
from itertools import product

from minitok.measure.diagnostics import renyi_efficiency
from minitok.support.messages import translatable
from minitok.workshop.exercises import Exercise, Mistake


def smallest_good_enough(fertilities: dict[int, float], tolerance: float) -> int:
    limit = min(fertilities.values()) * (1 + tolerance)
    return min(size for size, fertility in fertilities.items() if fertility <= limit)


def flops_per_word(fertility: float, vocab_size: int, width: int, parameters: float) -> float:
    return fertility * 2 * (parameters + vocab_size * width)


def rare_share(ids: list[int], vocab_size: int, below: int) -> float:
    counts = Counter(ids)
    return sum(counts[token_id] < below for token_id in range(vocab_size)) / vocab_size


def _close(expected: float, actual: float) -> bool:
    return math.isclose(expected, actual, abs_tol=1e-12)


_SWEEPS = [{300: 2.0}, {300: 4.0, 400: 2.4, 500: 2.0}, {500: 2.0, 300: 3.0, 400: 2.1, 600: 2.0}]
_SWEEPS += [{300: 2.6, 400: 2.0, 500: 2.3}]

EXERCISES = [
    Exercise(
        smallest_good_enough,
        cases=lambda: product(_SWEEPS, [0, 0.1, 0.25]),
        hint=translatable(
            "The limit is the lowest fertility times `1 + tolerance`. The sizes may come in any "
            "order."
        ),
        mistakes=[
            Mistake(
                translatable("adding the tolerance"),
                translatable("It is a share of the best fertility: multiply by `1 + tolerance`."),
                like=[lambda f, extra: min(n for n in f if f[n] <= min(f.values()) + extra)],
            )
        ],
    ),
    Exercise(
        flops_per_word,
        cases=lambda: product([1, 1.7], [3, 300], [2, 8], [0, 100]),
        hint=translatable(
            "One token costs `2 * (parameters + vocab_size * width)`. How many make a word?"
        ),
        mistakes=[
            Mistake(
                translatable("a free output layer"),
                translatable(
                    "Each step scores every token of the vocabulary: `vocab_size * width` weights."
                ),
                like=[lambda fertility, _, width, body: flops_per_word(fertility, 0, width, body)],
            ),
            Mistake(
                translatable("paying for the input table"),
                translatable("It takes memory, but reading one row of it takes no arithmetic."),
                like=[lambda f, size, width, body: flops_per_word(f, 2 * size, width, body)],
            ),
        ],
        same=_close,
    ),
    Exercise(
        rare_share,
        cases=lambda: product([[0], [0, 0, 1], [2, 0, 2, 1, 2, 0]], [3, 4], [1, 2, 3]),
        hint=translatable("Count the ids, then go through `range(vocab_size)`."),
        mistakes=[
            Mistake(
                translatable("forgetting the unseen tokens"),
                translatable(
                    "A token that never occurs is the rarest of all, and a `Counter` lacks it."
                ),
                like=[
                    lambda ids, size, below: sum(n < below for n in Counter(ids).values()) / size
                ],
            )
        ],
        same=_close,
    ),
    Exercise(
        renyi_efficiency,
        cases=lambda: product([[1], [5, 5], [3, 1], [8, 1, 1]], [4, 8], [2, 2.5]),
        hint=translatable(
            "Turn the counts into shares first. Use the same base in both logarithms."
        ),
        mistakes=[
            Mistake(
                translatable("dividing by the tokens in use"),
                translatable("Unused tokens count too, so divide by `log(vocab_size)`."),
                like=[
                    lambda counts, size, order: (
                        renyi_efficiency(counts, size, order) / math.log(len(counts), size)
                    )
                ],
            )
        ],
        same=_close,
    ),
]
