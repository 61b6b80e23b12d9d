"""Notebooks 5 and 7: the pieces, put together into a whole tokenizer."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from string import ascii_letters
from typing import Any

import regex

from minitok.bpe import BYTE_TOKENS, Merges, Pair, merge, train
from minitok.stages.byte_alphabet import ALPHABET
from minitok.stages.patterns import PATTERNS
from minitok.support.messages import translatable
from minitok.tokenizer import Tokenizer
from minitok.workshop.exercises import Exercise, Mistake
from minitok.workshop.exercises._exercise import Arguments
from minitok.workshop.exercises._running import Counted
from minitok.workshop.exercises.pairs import TIE_HINT, TIE_RULE, most_common_pair
from minitok.workshop.exercises.speed import Heap, pop_best, weighted_pair_counts
from minitok.workshop.exercises.splitting import encode_words, split_words
from minitok.workshop.exercises.units import byte_ids

Ranks = Mapping[bytes, int]


def count_words(texts: Iterable[str], pattern: str) -> Counter[str]:
    return Counter(word for text in texts for word in regex.findall(pattern, text))


def train_on_words(word_counts: Mapping[str, int], vocab_size: int) -> Merges:
    return _train(word_counts, vocab_size)


def train_fast(word_counts: Mapping[str, int], vocab_size: int) -> Merges:
    return Tokenizer.train(word_counts, vocab_size, pattern=None).merges if word_counts else {}


def encode_gpt4(text: str, merges: Merges, ranks: Ranks) -> list[int]:
    return _renumbered(encode_words(_gpt4_words(text), merges), ranks)


def _train(
    word_counts: Mapping[str, int],
    vocab_size: int,
    spell: Callable[[str], list[int]] = byte_ids,
    choose: Callable[[Any], Pair] = most_common_pair,
    stops: bool = True,
) -> Merges:
    words, weights = list(map(spell, word_counts)), list(word_counts.values())
    merges = {}
    for new_id in range(BYTE_TOKENS, vocab_size):
        counts = weighted_pair_counts(words, weights)
        if stops and not counts:
            break
        pair = choose(counts)
        merges[pair] = new_id
        words = [merge(word, pair, new_id) if pair[0] in word else word for word in words]
    return merges


def _gpt4_words(text: str) -> list[str]:
    return regex.findall(PATTERNS["cl100k"], text)


def _renumbered(ids: Sequence[int], ranks: Ranks) -> list[int]:
    return [ranks[bytes([token])] if token < BYTE_TOKENS else token for token in ids]


class _Gpt4Bytes(dict[bytes, int]):
    """GPT-4's ids for the 256 bytes, which would fill a verdict if they were all shown."""

    def __init__(self) -> None:
        order = sorted(range(BYTE_TOKENS), key=ALPHABET.__getitem__)
        super().__init__({bytes([byte]): rank for rank, byte in enumerate(order)})

    def __repr__(self) -> str:
        return "{b'a': 64, b'b': 65, b' ': 220, …}"


def _gpt4_cases() -> Iterator[tuple[str, Merges, Ranks]]:
    ranks = _Gpt4Bytes()
    yield from ((text, {(97, 98): 256}, ranks) for text in ["a", "ab", "", "ab ab", "aab b"])
    # Trained with no pattern, these merges would cross any border that is not drawn.
    for text in ["a b", "a1", "1234", "a-b", "\0ż", "it'sab", "aB", "a 1", "a\n\n  b 🐢"]:
        yield text, train(text, BYTE_TOKENS + len(text.encode()) // 2), ranks
    yield "1234", {(51, 52): 256}, ranks
    yield "-b", {(45, 98): 256}, ranks
    yield " a\n", {(32, 97): 256}, ranks


def _counting_cases() -> Iterator[tuple[list[str], str]]:
    for texts in ([], ["a"], ["a a a"], ["a", "a"], ["a", "b"], ["Ż ż, 12", "", "a\nb a", " a"]):
        yield from ((texts, pattern) for pattern in (r" ?\w+|.", r"\p{L}|\P{L}+"))


def _training_cases() -> Iterator[tuple[dict[str, int], int]]:
    runs: list[tuple[dict[str, int], int]] = [
        *[({}, 257), ({"ab": 1}, 256), ({"ab": 1}, 257), ({"ab": 1}, 258), ({"ż": 1}, 257)],
        *[({"ab": 1, "cd": 2}, 257), ({"cd": 1, "ab": 1}, 257), ({"a": 3, "b": 3}, 257)],
        *[({"abc": 2}, 258), ({"bbb": 2, "ab": 3}, 257), ({"abab": 2, "cd": 3}, 259)],
        *[({"ba": 1, "ac": 1}, 258), ({"abc": 3, "ab": 2, "bc": 1, "de": 2}, 260)],
        ({"xyz": 1, "xyw": 1, "ab": 5, "abc": 1, "aaaaa": 2}, 300),
        (count_words(["nie wie, że śnieg się nie nudzi, nie"], PATTERNS["polish"]), 272),
    ]
    runs.append(({"ab": 1, "cd": 2, "ef": 3, "gh": 4, "xyz": 9}, 259))  # a new pair wins at once
    runs.append(
        ({"ccccc": 4}, 260)
    )  # several new pairs, which must all find their places in the heap
    yield from ((dict(counts), size) for counts, size in runs)  # as their `count_words` may give


def _many_rare_words() -> tuple[Arguments, int]:
    """Many pairs and many merges, of which each touches one word."""
    words = map("".join, product(ascii_letters[:36], repeat=2))
    return ({word: Counted(n * n % 89 + 1) for n, word in enumerate(words)}, 656), 250_000


def _heap_trainer(
    arrange: Callable[[Heap], object] = list.sort,
    push: Callable[[Heap, tuple[int, Pair]], object] = heapq.heappush,
    signs: tuple[int, int] = (-1, -1),
    apply: Callable[[list[int], Pair, int], list[int]] = merge,
) -> Callable[[Mapping[str, int], int], Merges]:
    """Notebook 7's trainer, with one part swapped for a wrong one."""

    def wrong(word_counts: Mapping[str, int], vocab_size: int) -> Merges:
        words, weights = list(map(byte_ids, word_counts)), list(word_counts.values())
        counts, merges = weighted_pair_counts(words, weights), Merges()
        arrange(heap := [(signs[0] * count, pair) for pair, count in counts.items()])
        for new_id in range(BYTE_TOKENS, vocab_size):
            if (best := pop_best(heap, counts)) is None:
                break
            merges[best] = new_id
            words = [apply(word, best, new_id) for word in words]
            counts = weighted_pair_counts(words, weights)
            for pair in {pair for pair in counts if new_id in pair}:
                push(heap, (signs[1] * counts[pair], pair))
        return merges

    return wrong


def _same_merges(expected: Merges, actual: Merges) -> bool:
    return list(expected.items()) == list(actual.items())


def _best_or_key_error(counts: Counter[Pair]) -> Pair:
    if not counts:
        raise KeyError(None)  # as `ledger.merge(None, ...)` does
    return most_common_pair(counts)


_ARRANGING: list[Callable[[Heap], object]] = [list.sort, heapq.heapify]
_NOT_STOPPING = Mistake(
    translatable("going on when no pair is left"),
    translatable("In the end every word is a single token. Leave the loop then."),
    like=[lambda counts, size: _train(counts, size, stops=False)],
)

EXERCISES = [
    Exercise(
        count_words,
        cases=_counting_cases,
        hint=translatable(
            "Start an empty `Counter`, and `update` it with `regex.findall(pattern, text)` for "
            "each text."
        ),
        mistakes=[
            Mistake(
                translatable("joining the texts"),
                translatable("The end of one text and the start of the next are not one word."),
                like=[
                    lambda texts, pattern, glue=glue: count_words([glue.join(texts)], pattern)
                    for glue in ("", " ", "\n")
                ],
            ),
            Mistake(
                translatable("ignoring the pattern"),
                translatable("Cut with the `pattern` that you are given, not with `split_words`."),
                like=[lambda texts, _: Counter(w for text in texts for w in split_words(text))],
            ),
        ],
    ),
    Exercise(
        train_on_words,
        cases=_training_cases,
        same=_same_merges,
        at_scale=lambda: (({"abc": 200_000, "bcd": 100_000}, 258), 20_000),
        if_slow=translatable(
            "It handles every occurrence of a word. Keep each word once, and multiply by its count."
        ),
        hint=translatable(
            "Keep one list of ids for each word. In every round, add up the pairs of all the "
            "words, each times its word's count, and then merge the winner in every word."
        ),
        mistakes=[
            Mistake(
                translatable("ignoring how often a word occurs"),
                translatable("Multiply the count of each pair by the count of its word."),
                like=[lambda counts, size: _train(dict.fromkeys(counts, 1), size)],
            ),
            Mistake(
                translatable("starting from characters"),
                translatable('A word starts as `list(word.encode("utf-8"))`.'),
                like=[lambda counts, size: _train(counts, size, lambda w: list(map(ord, w)))],
            ),
            Mistake(
                TIE_RULE,
                TIE_HINT,
                like=[lambda c, size: _train(c, size, choose=lambda n: max(n, key=n.get))],
            ),
            _NOT_STOPPING,
        ],
    ),
    Exercise(
        encode_gpt4,
        cases=_gpt4_cases,
        hint=translatable(
            "Cut with `GPT4_PATTERN`, and call `encode_words`. Then replace each id below 256 "
            "with `ranks[bytes([id])]`, and leave the others as they are."
        ),
        mistakes=[
            Mistake(
                translatable("keeping our ids for the bytes"),
                translatable("GPT-4's id for the byte 97 is `ranks[bytes([97])]`, which is 64."),
                like=[lambda text, merges, _: encode_words(_gpt4_words(text), merges)],
            ),
            Mistake(
                translatable("not cutting as GPT-4 does"),
                translatable("The words must come from `regex.findall(GPT4_PATTERN, text)`."),
                like=[
                    lambda text, merges, ranks: _renumbered(encode_words([text], merges), ranks),
                    lambda text, m, ranks: _renumbered(encode_words(split_words(text), m), ranks),
                ],
            ),
        ],
    ),
    Exercise(
        train_fast,
        cases=_training_cases,
        same=_same_merges,
        hint=translatable(
            "In every round, take the winner with `pop_best`, and stop if it is `None`. Record "
            "it, and push each pair that `ledger.merge` returns onto the heap."
        ),
        at_scale=_many_rare_words,
        if_slow=translatable(
            "It reads or sorts all the pairs in every round, so the whole corpus would take about "
            "40 minutes. Make the heap once. Then use only `pop_best` and `heapq.heappush`."
        ),
        mistakes=[
            Mistake(
                translatable("adding to the end of the heap"),
                translatable(
                    "`append` and `+=` leave the heap out of order. Use `heapq.heappush`."
                ),
                like=[_heap_trainer(arrange, list.append) for arrange in _ARRANGING],
            ),
            Mistake(
                translatable("a list that is no heap"),
                translatable("Before the loop, sort the entries, or call `heapq.heapify` on them."),
                like=[_heap_trainer(arrange=len)],
            ),
            Mistake(
                translatable("leaving out the new pairs"),
                translatable("Push each pair that `ledger.merge` returns, or it can never win."),
                like=[_heap_trainer(push=lambda heap, entry: None)],
            ),
            Mistake(
                translatable("a count without its minus sign"),
                translatable("The smallest entry comes first, so each is `(-count, pair)`."),
                like=[
                    _heap_trainer(a, signs=s)
                    for a in _ARRANGING
                    for s in ((1, -1), (-1, 1), (1, 1))
                ],
            ),
            Mistake(
                translatable("never merging"),
                translatable("After you record the winner, call `ledger.merge(best, new_id)`."),
                like=[_heap_trainer(apply=lambda ids, pair, new_id: ids)],
            ),
            Mistake(
                _NOT_STOPPING.name,
                translatable(
                    "`pop_best` returns `None` when no pair is left. Leave the loop then."
                ),
                like=[
                    lambda words, size: _train(words, size, choose=_best_or_key_error, stops=False)
                ],
            ),
            Mistake(
                translatable("an off-by-one vocabulary size"),
                translatable("The new ids are exactly `range(256, vocab_size)`."),
                like=[lambda words, size, by=by: _train(words, size + by) for by in (1, -1)],
            ),
        ],
    ),
]
