"""Notebook 5: cutting text into words before any merging."""

import re
from collections.abc import Sequence
from itertools import product

from minitok.bpe import Merges, encode
from minitok.support.messages import translatable
from minitok.workshop.exercises import Exercise, Mistake

_TEXTS = ["", "a", "a b", "a.", "ż", "aż a", " a", "a\n", "a  b", "a, b", "a 12", "a1", "a_b"]
_TEXTS += ["a .", ".a", "a\r\n"]
_WORDS = [[], ["a"], ["a", "b"], ["ab"], ["ab", " ab"], ["ża", "ba", "b"], ["b", " ", "b"]]


def split_words(text: str) -> list[str]:
    return re.findall(r" ?\w+| ?[^\w\s]+|\s", text)


def encode_words(words: Sequence[str], merges: Merges) -> list[int]:
    return [token for word in words for token in encode(word, merges)]


def group_digits(digits: str) -> list[str]:
    return [group[::-1] for group in reversed(_threes(digits[::-1]))]


def _threes(digits: str) -> list[str]:
    return re.findall(".{1,3}", digits)


EXERCISES = [
    Exercise(
        split_words,
        cases=lambda: [(text,) for text in [*_TEXTS, "— Kto tam?!\n\tJa… 🐢 "]],
        hint=translatable(
            r"Join the three kinds of piece with `|`, in the order given. The first is ` ?\w+`."
        ),
        mistakes=[
            Mistake(
                translatable("losing text"),
                translatable(
                    'Every character must land in some piece: `"".join(pieces) == text`. What the '
                    "split drops, `decode` can never bring back."
                ),
                like=[
                    str.split,
                    lambda text: text.split(" "),
                    re.compile(r" ?\w+").findall,
                    re.compile(r" ?\w+| ?[^\w\s]+").findall,
                    re.compile(r"\w+|[^\w\s]+").findall,
                ],
            ),
            Mistake(
                translatable("a space on its own"),
                translatable(
                    r"That costs a token for every word. Let the word take it: ` ?\w+`, and put "
                    r"`\s` last."
                ),
                like=[re.compile(r"\w+|[^\w\s]+|\s").findall],
            ),
            Mistake(
                translatable("English letters only"),
                translatable(r"`[a-z]` has no `ż`. Use `\w`."),
                like=[
                    re.compile(r" ?\w+| ?[^\w\s]+|\s", re.ASCII).findall,
                    re.compile(r" ?[a-zA-Z0-9]+| ?[^a-zA-Z0-9\s]+|\s").findall,
                ],
            ),
        ],
    ),
    Exercise(
        encode_words,
        cases=lambda: product(_WORDS, [{(97, 98): 256}, {(98, 97): 256}]),
        hint=translatable("Call `encode` on each word, and gather all the ids in one flat list."),
        mistakes=[
            Mistake(
                translatable("merging across words"),
                translatable("Joined words can merge with each other. Encode each alone."),
                like=[lambda words, merges: encode("".join(words), merges)],
            ),
            Mistake(
                translatable("a list of lists"),
                translatable("Use `extend`, and not `append`."),
                like=[lambda words, merges: [encode(word, merges) for word in words]],
            ),
        ],
    ),
    Exercise(
        group_digits,
        cases=lambda: [
            (d[:length],) for d in ("1234567890", "0010000000") for length in range(1, 11)
        ],
        hint=translatable(
            "Cut off `digits[-3:]` again and again, and put each group in front of the others."
        ),
        mistakes=[
            Mistake(
                translatable("grouping from the left"),
                translatable("Only the first group may be short, as in 1,234."),
                like=[_threes],
            )
        ],
    ),
]
