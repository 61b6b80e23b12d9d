"""Notebook 8: a normalizer, a pre-tokenizer, a post-processor, and a use for offsets."""

import re
import unicodedata
from itertools import combinations

from minitok.stages.aligned import Span
from minitok.stages.normalizers import StripAccents
from minitok.support.messages import translatable
from minitok.workshop.exercises import Exercise, Mistake

_PIECE = re.compile(r"\w+|\S")


def strip_accents(text: str) -> str:
    return StripAccents().normalize_str(unicodedata.normalize("NFD", text))


def split_with_offsets(text: str) -> list[tuple[str, Span]]:
    return [(match[0], match.span()) for match in _PIECE.finditer(text)]


def lay_out_pair(first: list[str], second: list[str]) -> tuple[list[str], list[int]]:
    head, tail = ["[CLS]", *first, "[SEP]"], [*second, "[SEP]"]
    return head + tail, [0] * len(head) + [1] * len(tail)


def tokens_in_span(offsets: list[Span], start: int, end: int) -> list[int]:
    return [i for i, (low, high) in enumerate(offsets) if max(low, start) < min(high, end)]


def _found_again(text: str) -> list[tuple[str, Span]]:
    return [(p, (text.find(p), text.find(p) + len(p))) for p in _PIECE.findall(text)]


def _early_type_ids(first: list[str], second: list[str]) -> tuple[list[str], list[int]]:
    return lay_out_pair(first, second)[0], [0] * (len(first) + 1) + [1] * (len(second) + 2)


_OFFSETS = [
    [(0, 2)],
    [(0, 1), (1, 3)],
    [(0, 0), (0, 1), (0, 1), (2, 4), (0, 0)],
    [(0, 1), (1, 1), (1, 4)],
]

EXERCISES = [
    Exercise(
        strip_accents,
        cases=lambda: (
            (text,)
            for text in ["", "a", "ż", "Ą", "ł", "z\u0307", "é ½", "Żółć, 5 €", "ęśńź", "üč"]
        ),
        hint=translatable(
            'After `unicodedata.normalize("NFD", text)`, drop the characters of category `Mn`.'
        ),
        mistakes=[
            Mistake(
                translatable("not decomposing first"),
                translatable("`ż` is one character until NFD makes it `z` and a dot."),
                like=[StripAccents().normalize_str],
            ),
            Mistake(
                translatable("keeping only ASCII"),
                translatable("That deletes `ł` and `€` too. Drop the combining marks alone."),
                like=[lambda text: "".join(filter(str.isascii, strip_accents(text)))],
            ),
        ],
    ),
    Exercise(
        split_with_offsets,
        cases=lambda: (
            (text,)
            for text in [
                "",
                " ",
                "a",
                "a a",
                " ż",
                "a,b",
                "a?!",
                "to  kot\nto",
                "Łódź 24.",
                "a_b\t.",
            ]
        ),
        hint=translatable(
            r'`re.finditer(r"\w+|\S", text)` gives matches, and each has a `span()`.'
        ),
        mistakes=[
            Mistake(
                translatable("searching for the piece afterwards"),
                translatable("`find` gives a word's first place. Note each position as you cut."),
                like=[_found_again],
            ),
            Mistake(
                translatable("an end that is one short"),
                translatable("Offsets work like a slice: `text[start:end]` must be the piece."),
                like=[lambda text: [(p, (s, e - 1)) for p, (s, e) in split_with_offsets(text)]],
            ),
        ],
    ),
    Exercise(
        lay_out_pair,
        cases=lambda: (
            (first, second)
            for first in ([], ["a"], ["a", "[SEP]", "b"], ["c", "c"])
            for second in ([], ["c"], ["c", "d"], ["d", "d"])
        ),
        hint=translatable("Build the two halves as lists. Their lengths give the type ids."),
        mistakes=[
            Mistake(
                translatable("the middle `[SEP]` on the wrong side"),
                translatable("Each `[SEP]` belongs to the text that it closes."),
                like=[_early_type_ids],
            )
        ],
    ),
    Exercise(
        tokens_in_span,
        cases=lambda: ((row, *span) for row in _OFFSETS for span in combinations(range(5), 2)),
        hint=translatable(
            "Two spans share a character when the later start is before the earlier end."
        ),
        mistakes=[
            Mistake(
                translatable("wanting the whole token inside"),
                translatable(
                    "One shared character is enough: a token often starts with the space before."
                ),
                like=[
                    lambda row, s, e: [i for i, (a, b) in enumerate(row) if s <= a and b <= e],
                    lambda row, s, e: [i for i, (a, b) in enumerate(row) if s <= a < b <= e],
                ],
            ),
            Mistake(
                translatable("taking in the neighbours"),
                translatable(
                    "A token that ends where the span starts shares nothing with it. Use `<`."
                ),
                like=[lambda row, s, e: [i for i, (a, b) in enumerate(row) if a <= e and s <= b]],
            ),
        ],
    ),
]
