"""Notebook 13: spelling a word in the fewest tokens."""

from collections.abc import Iterator
from itertools import product

from minitok.models import Unigram
from minitok.support.messages import translatable
from minitok.workshop.exercises import Exercise, Mistake


def shortest_spelling(word: str, vocab: set[str]) -> list[str]:
    model = Unigram({token: i for i, token in enumerate(sorted(vocab))}, [-1.0] * len(vocab))
    return [word[start:end] for _, start, end in model.tokenize(word)]


def _longest_first(word: str, vocab: set[str]) -> list[str]:
    token = max(filter(word.startswith, vocab), key=len, default="")
    return [token, *_longest_first(word[len(token) :], vocab)] if word else []


def _longest_last(word: str, vocab: set[str]) -> list[str]:
    token = max(filter(word.endswith, vocab), key=len, default="")
    return [*_longest_last(word[: -len(token)], vocab), token] if word else []


def _spellings(word: str, vocab: set[str]) -> list[list[str]]:
    starts = filter(word.startswith, vocab)
    longer = [[start, *rest] for start in starts for rest in _spellings(word[len(start) :], vocab)]
    return longer if word else [[]]


_VOCABS = [{"ab", "ba"}, {"aa", "ab", "bab"}, {"ba", "aba", "abb", "aabb"}]
_TRAPS = [
    ("abcd", {"ab", "bc", "cd"}),
    ("abcde", {"ab", "bcde"}),  # the longest first token leaves single letters
    ("abcde", {"abcd", "de"}),  # and so does the longest last one
    ("abcdefgh", {"abc", "fgh", "ab", "gh", "cdef"}),  # both at once
    ("abcdefgh", {"abcd", "efgh", "bcdefg"}),  # the longest token of all is not used
    (" Żółwiom", {" Żółw", "iom", "ół"}),
    (" konstantynopolitańczyka", {" konstantynopolitańczyk"}),
]


def _cases() -> Iterator[tuple[str, set[str]]]:
    """Each word has just one shortest spelling, so any rule for ties passes."""
    words = ["".join(letters) for size in range(6) for letters in product("ab", repeat=size)]
    for word, longer_tokens in [*_TRAPS, *product(words, _VOCABS)]:
        vocab = longer_tokens | set(word)
        lengths = list(map(len, _spellings(word, vocab)))
        if lengths.count(min(lengths)) == 1:
            yield word, vocab


EXERCISES = [
    Exercise(
        shortest_spelling,
        cases=_cases,
        hint=translatable(
            "Keep the shortest spelling of each prefix. That of `word[:end]` is the shortest "
            "spelling of some `word[:start]`, followed by the token `word[start:end]`."
        ),
        mistakes=[
            Mistake(
                translatable("taking the longest token that fits"),
                translatable(
                    "A long token can leave a rest that needs many short ones. Try every token "
                    "that fits, and compare the whole spellings."
                ),
                like=[_longest_first, _longest_last],
            )
        ],
    )
]
