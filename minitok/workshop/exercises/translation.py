"""Notebook 11: subwords for translation."""

import math
from itertools import product

from minitok.nmt import restore
from minitok.support.messages import translatable
from minitok.workshop.exercises import Exercise, Mistake

Parts = dict[str, tuple[str, str]]


def join_subwords(line: str) -> str:
    return restore(line)


def shared_share(first: dict[str, int], second: dict[str, int]) -> float:
    return len(first.keys() & second.keys()) / len(first.keys() | second.keys())


def split_rare(subword: str, parts: Parts, counts: dict[str, int], threshold: int) -> list[str]:
    if counts.get(subword, 0) >= threshold or subword not in parts:
        return [subword]
    return [p for half in parts[subword] for p in split_rare(half, parts, counts, threshold)]


def _split_once(subword: str, parts: Parts, counts: dict[str, int], threshold: int) -> list[str]:
    is_kept = split_rare(subword, parts, counts, threshold) == [subword]
    return [subword] if is_kept else list(parts[subword])


_VOCABULARIES = [{"a": 1}, {"a": 9, "b": 1}, {"b": 2, "c": 1, "d": 4}, {"b": 1, "c": 1}]
_PARTS = {"ab": ("a", "b"), "abc": ("ab", "c"), "cab": ("c", "ab"), "abab": ("ab", "ab")}

EXERCISES = [
    Exercise(
        join_subwords,
        cases=lambda: (
            (line,)
            for line in ["", "a b", "a@@ b", "a@@", "a@@b", "ż@@ ó@@ łw i ko@@ t", "a@", " a "]
        ),
        hint=translatable(
            "Remove each `@@` together with the space after it, and one at the line's end."
        ),
        mistakes=[
            Mistake(
                translatable("leaving the space"),
                translatable("The space after `@@` is inside a word, and must go too."),
                like=[lambda line: line.replace("@@", "")],
            ),
            Mistake(
                translatable("forgetting the end of the line"),
                translatable("The last `@@` has no space after it."),
                like=[lambda line: line.replace("@@ ", "")],
            ),
        ],
    ),
    Exercise(
        shared_share,
        cases=lambda: product(_VOCABULARIES, repeat=2),
        hint=translatable("Divide the size of the keys' intersection by the size of their union."),
        mistakes=[
            Mistake(
                translatable("counting the shared part twice"),
                translatable(
                    "A subword that both have is one subword. Divide by the size of the union."
                ),
                like=[lambda a, b: len(a.keys() & b.keys()) / (len(a) + len(b))],
            )
        ],
        same=math.isclose,
    ),
    Exercise(
        split_rare,
        cases=lambda: product(["a", *_PARTS], [_PARTS], [{}, {"ab": 2}, {"abc": 3}], [0, 1, 2, 3]),
        hint=translatable(
            "Keep a subword that is common enough or has no parts. Otherwise call the function "
            "on both halves."
        ),
        mistakes=[
            Mistake(
                translatable("splitting only once"),
                translatable("A half can be too rare as well."),
                like=[_split_once],
            ),
            Mistake(
                translatable("splitting at the threshold"),
                translatable("A subword seen exactly `threshold` times stays whole."),
                like=[
                    lambda word, parts, counts, least: split_rare(word, parts, counts, least + 1)
                ],
            ),
        ],
    ),
]
