"""Notebook 9: how WordPiece and Unigram cut a word."""

from collections.abc import Collection, Iterator
from itertools import product

from minitok.models import Unigram, WordPiece
from minitok.support.messages import translatable
from minitok.workshop.exercises import Exercise, Mistake

_UNKNOWN = "[UNK]"


def longest_match(word: str, vocab: Collection[str]) -> list[str]:
    tokens = [_UNKNOWN, *sorted(set(vocab) - {_UNKNOWN})]
    model = WordPiece({token: token_id for token_id, token in enumerate(tokens)})
    return [tokens[token_id] for token_id, _, _ in model.tokenize_plainly(word)]


def pops_and_link(node: str, vocab: Collection[str]) -> tuple[list[str], str] | None:
    pops = []
    while token := _longest_start(node, vocab):
        pops.append(token)
        node = "##" + node[len(token) :]
        if node == "##" or any(other.startswith(node) for other in vocab):
            return pops, node
    return None


def likeliest_spelling(word: str, scores: dict[str, float]) -> list[str]:
    model = Unigram({token: i for i, token in enumerate(scores)}, list(scores.values()))
    return [word[start:end] for _, start, end in model.tokenize(word)]


def _longest_start(text: str, vocab: Collection[str]) -> str:
    return max(filter(text.startswith, vocab), key=len, default="")


def _greedy(word: str, vocab: Collection[str], prefix: str = "") -> list[str]:
    """Longest first, but it keeps what it has when it is stuck."""
    tokens: list[str] = []
    while word and word != prefix:
        if not (token := _longest_start(word, vocab)):
            return [*tokens, _UNKNOWN]
        tokens.append(token)
        word = prefix + word[len(token) :]
    return tokens


def _one_pop(node: str, vocab: Collection[str]) -> tuple[list[str], str] | None:
    token = _longest_start(node, vocab)
    return ([token], "##" + node[len(token) :]) if token else None


def _words(letters: str) -> Iterator[str]:
    return ("".join(word) for size in range(1, 5) for word in product(letters, repeat=size))


_VOCABS = [{"a", "##b"}, {"a", "ab", "##a", "##bb"}, {"a", "b", "abab", "##a", "##b", "##aab"}]
_LONG = {"a", "ababab", "##a", "##b"}
_TRIES = [{"a"}, {"a", "abc", "##bc"}, {"a", "abca", "##b", "##c", "##cb"}, {"a", "abbbc", "##b"}]
_TRIES += [{"##a", "##abc", "##bc"}]
# Sums of these never tie, so each word has one best spelling.
_SCORES = [
    {"a": -1.0, "b": -2.0, "ab": -4.0},
    {"a": -3.0, "b": -5.0, "ab": -4.0, "ba": -1.5, "abb": -9.25},
]

EXERCISES = [
    Exercise(
        longest_match,
        cases=lambda: [*product(_words("ab"), _VOCABS), *product(["Ab", "abababab"], [_LONG])],
        hint=translatable(
            "From `start`, try each `end` from the longest down. After the first token, look the "
            "piece up with `##` in front."
        ),
        mistakes=[
            Mistake(
                translatable("forgetting the `##`"),
                translatable("Inside a word only tokens that start with `##` may be used."),
                like=[
                    _greedy,
                    lambda word, vocab: (
                        [_UNKNOWN] if _UNKNOWN in (t := _greedy(word, vocab)) else t
                    ),
                ],
            ),
            Mistake(
                translatable("keeping half a word"),
                translatable("If any part has no token, the whole word is a single `[UNK]`."),
                like=[lambda word, vocab: _greedy(word, vocab, "##")],
            ),
        ],
    ),
    Exercise(
        pops_and_link,
        cases=lambda: (
            (token[:end], vocab)
            for vocab in [*_VOCABS, *_TRIES]
            for token in sorted(vocab)
            for end in range(3 if token.startswith("##") else 1, len(token) + 1)
        ),
        hint=translatable(
            "In a loop: take off the longest token, and put `##` before the rest. Stop when that "
            "is `##` alone or the start of some token."
        ),
        mistakes=[
            Mistake(
                translatable("popping only once"),
                translatable(
                    "The link must be a node of the trie. If no token starts with the rest, pop "
                    "again."
                ),
                like=[_one_pop],
            )
        ],
    ),
    Exercise(
        likeliest_spelling,
        cases=lambda: [
            *product(_words("ab"), _SCORES),
            ("ababa", {"a": -1.0, "b": -2.0, "ababa": -6.5}),
        ],
        hint=translatable(
            "Keep the best `(score, tokens)` for each start of the word. The best for `word[:end]` "
            "is the best for some `word[:start]`, plus the token `word[start:end]`."
        ),
        mistakes=[
            Mistake(
                translatable("taking the longest token first"),
                translatable(
                    "That is WordPiece. Unigram compares whole spellings by their scores."
                ),
                like=[_greedy],
            ),
            Mistake(
                translatable("picking the lowest score"),
                translatable("Scores are logarithms of probabilities: the sum nearest 0 wins."),
                like=[
                    lambda word, scores: likeliest_spelling(
                        word, {t: -s for t, s in scores.items()}
                    )
                ],
            ),
        ],
    ),
]
