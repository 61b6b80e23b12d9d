"""Notebook 1: words, characters and bytes."""

from collections.abc import Collection, Sequence
from math import isclose

from minitok.bpe import to_bytes
from minitok.support.messages import translatable
from minitok.workshop.exercises import Exercise, Mistake

TEXTS = ["", "a", "ż", "aż", "ż a", "€", "🐢", "Żółw 🐢 ma 5 €.\n", "z\u0307\r\n", "\x7fÀÿ"]
_CUTS = [slice(None), slice(1, None), slice(-1)]


def unknown_rate(words: Sequence[str], vocabulary: Collection[str]) -> float:
    return sum(word not in vocabulary for word in words) / len(words)


def byte_ids(text: str) -> list[int]:
    return list(to_bytes(text))


def count_characters(ids: Sequence[int]) -> int:
    return sum(byte >> 6 != 0b10 for byte in ids)


EXERCISES = [
    Exercise(
        unknown_rate,
        cases=lambda: [
            (text.split(), vocabulary)
            for vocabulary in ({"dom", "i"}, {"domu"})
            for text in ["dom", "domu", "dom domu", "dom dom domu", "domu i domu", "i Dom i domem"]
        ],
        same=isclose,
        hint=translatable(
            "Count the words that are `not in vocabulary`, and divide by the number of all words."
        ),
        mistakes=[
            Mistake(
                translatable("counting each word once"),
                translatable("A set drops repeated words. Count every occurrence."),
                like=[
                    lambda words, known: unknown_rate(list(set(words)), known),
                    lambda words, known: len(set(words) - known) / len(words),
                ],
            ),
            Mistake(
                translatable("counting the known words"),
                translatable("The test is `not in`."),
                like=[lambda words, known: 1 - unknown_rate(words, known)],
            ),
            Mistake(
                translatable("a percentage"),
                translatable("Return a share, from 0 to 1."),
                like=[lambda words, known: 100 * unknown_rate(words, known)],
            ),
        ],
    ),
    Exercise(
        byte_ids,
        cases=lambda: [(text,) for text in TEXTS],
        hint=translatable(
            '`text.encode("utf-8")` gives `bytes`, and `list` turns those into numbers.'
        ),
        mistakes=[
            Mistake(
                translatable("characters instead of bytes"),
                translatable(
                    "`ord` gives the number in Unicode, which can be far above 255. Encode the "
                    "text as UTF-8."
                ),
                like=[lambda text: list(map(ord, text))],
            ),
            Mistake(
                translatable("`bytes` instead of a list"),
                translatable(
                    "Ids will soon pass 255, and `bytes` cannot hold those. Wrap it in `list`."
                ),
                like=[to_bytes],
            ),
        ],
    ),
    Exercise(
        count_characters,
        cases=lambda: [(byte_ids(text)[cut],) for text in TEXTS for cut in _CUTS],
        hint=translatable(
            "Count the bytes that do not begin with the bits `10`: all but 128 to 191."
        ),
        mistakes=[
            Mistake(
                translatable("decoding"),
                translatable(
                    "The ids may start in the middle of a letter. Look at each byte's first bits."
                ),
                like=[
                    lambda ids: len(bytes(ids).decode()),
                    lambda ids: len(bytes(ids).decode(errors="replace")),
                ],
            ),
            Mistake(
                translatable("counting only ASCII"),
                translatable("A byte of 192 or more begins a character too."),
                like=[lambda ids: sum(byte < 128 for byte in ids)],
            ),
        ],
    ),
]
