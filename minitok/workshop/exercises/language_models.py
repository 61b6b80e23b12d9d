"""Notebooks 14 and 15: from ids to a model, and new tokens for a model. Lists stand for tensors."""

import math
from itertools import product

import numpy as np

from minitok.support.messages import translatable
from minitok.workshop.exercises import Exercise, Mistake

Table = list[list[float]]


def inputs_and_targets(ids: list[int], start: int) -> tuple[list[int], list[int]]:
    return [start, *ids][:-1], list(ids)


def next_token_bits(scores: list[float], target: int) -> float:
    total = sum(math.exp(score) for score in scores)
    return -math.log2(math.exp(scores[target]) / total)


def to_bits_per_byte(bits_per_token: float, ids: list[int], text: str) -> float:
    return bits_per_token * len(ids) / len(text.encode("utf-8"))


def old_ids(token_id: int, parents: dict[int, tuple[int, int]]) -> list[int]:
    if token_id not in parents:
        return [token_id]
    left, right = parents[token_id]
    return old_ids(left, parents) + old_ids(right, parents)


def mean_row(table: Table, ids: list[int]) -> list[float]:
    return [sum(column) / len(ids) for column in zip(*(table[i] for i in ids), strict=True)]


def _close(expected: object, actual: object) -> bool:
    wanted, given = np.asarray(expected), np.asarray(actual)
    return wanted.shape == given.shape and np.allclose(wanted, given, rtol=1e-5, atol=1e-7)


_PARENTS = {10: (1, 2), 11: (10, 3), 12: (4, 11), 13: (12, 10), 14: (0, 0)}
_TABLE = [[1.0, 2.0], [3.0, 6.0], [-4.0, 0.5], [0.0, 9.0]]

EXERCISES = [
    Exercise(
        inputs_and_targets,
        cases=lambda: product([[5], [5, 6], [7, 5, 6], [1, 1, 2, 3]], [0, 9]),
        hint=translatable("The targets are the ids. The inputs are the same ids, one place later."),
        mistakes=[
            Mistake(
                translatable("showing the model its answer"),
                translatable("The input at each place must be the token *before* the target."),
                like=[lambda ids, _: (ids, ids), lambda ids, start: ([start, *ids], [start, *ids])],
            ),
            Mistake(
                translatable("one input too many"),
                translatable("Nothing follows the last id, so it is never an input."),
                like=[lambda ids, start: ([start, *ids], ids)],
            ),
        ],
        same=lambda expected, actual: list(expected) == list(actual),
    ),
    Exercise(
        next_token_bits,
        cases=lambda: product([[0.0, 0.0], [1.0, 2.0], [3.0, -1.0, 0.5], [2.0] * 4], [0, 1]),
        hint=translatable(
            "The probability is `exp` of the target's score, divided by the sum of `exp` of all "
            "the scores."
        ),
        mistakes=[
            Mistake(
                translatable("the natural logarithm"),
                translatable("Bits are counted with `math.log2`."),
                like=[lambda scores, target: next_token_bits(scores, target) * math.log(2)],
            ),
            Mistake(
                translatable("a negative cost"),
                translatable("The logarithm of a probability is negative. Change its sign."),
                like=[lambda scores, target: -next_token_bits(scores, target)],
            ),
        ],
        same=_close,
    ),
    Exercise(
        to_bits_per_byte,
        cases=lambda: product([6.0, 7.5], [[1], [4, 4, 2]], ["kot", "żaba", "gęś ma"]),
        hint=translatable("Find the bits of the whole text first, and then share them out."),
        mistakes=[
            Mistake(
                translatable("bits per character"),
                translatable("`ż` takes two bytes. Encode the text before you take its length."),
                like=[lambda bits, ids, text: bits * len(ids) / len(text)],
            )
        ],
        same=_close,
    ),
    Exercise(
        old_ids,
        cases=lambda: product([0, 3, *_PARENTS], [_PARENTS]),
        hint=translatable("An id that has no parents is old. For any other, ask about each half."),
        mistakes=[
            Mistake(
                translatable("undoing only the last merge"),
                translatable("A half may be a new token too. Call your function on each half."),
                like=[lambda token_id, parents: list(parents.get(token_id, [token_id]))],
            )
        ],
    ),
    Exercise(
        mean_row,
        cases=lambda: product([_TABLE], [[2], [0, 1], [3, 3, 1], [2, 0, 3]]),
        hint=translatable("`zip(*rows)` gives the columns. Take the mean of each."),
        mistakes=[
            Mistake(
                translatable("adding the rows up"),
                translatable("A sum is longer than the rows that the model knows. Divide it."),
                like=[lambda table, ids: [x * len(ids) for x in mean_row(table, ids)]],
            )
        ],
        same=_close,
    ),
]
