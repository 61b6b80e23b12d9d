"""Notebook 3: the training loop, and what it leaves behind."""

from collections.abc import Callable, Sequence
from typing import Any

from minitok.bpe import BYTE_TOKENS, Merges, Pair, get_pair_counts, merge, train
from minitok.support.messages import translatable
from minitok.workshop.exercises import Exercise, Mistake
from minitok.workshop.exercises.pairs import TIE_HINT, TIE_RULE, most_common_pair
from minitok.workshop.exercises.units import byte_ids

_RUNS = [
    *[("ab", 256), ("ab", 257), ("abc", 257), ("cba", 257), ("ż", 257), ("abbb", 257)],
    *[("abab", 258), ("bacd", 258), ("", 257), ("ab", 258), ("aaaa", 300), ("a b a b", 259)],
    *[("aaabdaaabac", 259), (" A\nA\n", 258), ("nie wie, że śnieg się nie nudzi", 268)],
]
_MERGES: list[Merges] = [
    {},
    {(97, 98): 256},
    {(197, 188): 256},
    {(97, 98): 256, (256, 99): 257},
    {(97, 98): 256, (99, 256): 257},
    train("żółw i żółć", 264),
]


def build_vocabulary(merges: Merges) -> dict[int, bytes]:
    vocabulary = {byte: bytes([byte]) for byte in range(BYTE_TOKENS)}
    for (left, right), new_id in merges.items():
        vocabulary[new_id] = vocabulary[left] + vocabulary[right]
    return vocabulary


def merges_needed(vocab_size: int, special_tokens: Sequence[str]) -> int:
    return vocab_size - BYTE_TOKENS - len(special_tokens)


def _trainer(
    spell: Callable[[str], list[int]] = byte_ids,
    choose: Callable[[Any], Pair] = most_common_pair,
    apply: Callable[[list[int], Pair, int], list[int]] = merge,
    first_id: int = BYTE_TOKENS,
    stops: bool = True,
) -> Callable[[str, int], Merges]:
    """A trainer with one part swapped for a wrong one."""

    def wrong(text: str, vocab_size: int) -> Merges:
        ids, merges = spell(text), {}
        for new_id in range(first_id, first_id + vocab_size - BYTE_TOKENS):
            if stops and len(ids) < 2:
                break
            pair = choose(get_pair_counts(ids))
            merges[pair] = new_id
            ids = apply(ids, pair, new_id)
        return merges

    return wrong


def _always_took_a_most_common_pair(case: tuple[Any, ...], merges: Merges) -> bool:
    ids = byte_ids(case[0])
    for pair, new_id in merges.items():
        counts = get_pair_counts(ids)
        if counts[pair] < max(counts.values()):
            return False
        ids = merge(ids, pair, new_id)
    return list(merges.values()) == [*range(BYTE_TOKENS, BYTE_TOKENS + len(merges))] and (
        len(merges) == case[1] - BYTE_TOKENS
        or (len(ids) < 2 and len(merges) < case[1] - BYTE_TOKENS)
    )


def _with_characters_for_bytes(merges: Merges) -> dict[int, bytes]:
    spelled = build_vocabulary(merges).items()
    return {token: data.decode("latin-1").encode("utf-8") for token, data in spelled}


EXERCISES = [
    Exercise(
        train,
        cases=lambda: _RUNS,
        same=lambda expected, actual: list(expected.items()) == list(actual.items()),
        hint=translatable(
            "For each `new_id` in `range(256, vocab_size)`: count the pairs, stop if there are "
            "none, record `merges[pair] = new_id`, and set `ids = merge(ids, pair, new_id)`."
        ),
        mistakes=[
            Mistake(
                translatable("an off-by-one vocabulary size"),
                translatable(
                    "Ids start at 0, so the last is `vocab_size - 1`, and a size of 257 means "
                    "exactly one merge."
                ),
                like=[
                    lambda text, size: _trainer()(text, size + 1),
                    lambda text, size: _trainer()(text, size - 1),
                ],
            ),
            Mistake(
                translatable("`vocab_size` merges"),
                translatable(
                    "The 256 bytes are in the vocabulary too: make `vocab_size - 256` merges."
                ),
                like=[lambda text, size: train(text, size + BYTE_TOKENS)],
            ),
            Mistake(
                translatable("another first id"),
                translatable("The bytes have the ids 0 to 255, so the first merge gets 256."),
                like=[_trainer(first_id=first) for first in (0, 255, 257)],
            ),
            Mistake(
                translatable("not stopping when the pairs run out"),
                translatable(
                    "A short text ends up as one token. Leave the loop when `counts` is empty."
                ),
                like=[_trainer(stops=False)],
            ),
            Mistake(
                translatable("losing the result of `merge`"),
                translatable(
                    "`merge` returns a new list. Assign it to `ids`, and count again in each turn."
                ),
                like=[_trainer(apply=lambda ids, pair, new_id: ids)],
            ),
            Mistake(
                translatable("characters instead of bytes"),
                translatable('Start from `list(text.encode("utf-8"))`, where `ż` is two ids.'),
                like=[_trainer(spell=lambda text: list(map(ord, text)))],
            ),
            Mistake(
                TIE_RULE,
                TIE_HINT,
                like=[_trainer(choose=lambda counts: max(counts, key=counts.get))],
                sign=_always_took_a_most_common_pair,
            ),
        ],
    ),
    Exercise(
        build_vocabulary,
        cases=lambda: [(merges,) for merges in _MERGES],
        hint=translatable(
            "Start with `bytes([byte])` for each of the 256 bytes. Then each merge, in order, is "
            "`vocabulary[left] + vocabulary[right]`."
        ),
        mistakes=[
            Mistake(
                translatable("`bytes(n)` for `bytes([n])`"),
                translatable(
                    "`bytes(3)` is three zeros. One byte with the value 3 is `bytes([3])`."
                ),
                like=[lambda m: {t: bytes(sum(data)) for t, data in build_vocabulary(m).items()}],
            ),
            Mistake(
                translatable("characters instead of bytes"),
                translatable(
                    "`chr(197)` is the letter `Å`, and not the byte 197. Use `bytes([197])`."
                ),
                like=[
                    _with_characters_for_bytes,
                    lambda m: {
                        t: data.decode("latin-1") for t, data in build_vocabulary(m).items()
                    },
                ],
            ),
        ],
    ),
    Exercise(
        merges_needed,
        cases=lambda: [(256, []), (300, []), (300, ["<s>"]), (32_000, ["<s>", "</s>", "<pad>"])],
        hint=translatable("The vocabulary is the bytes, the merges and the special tokens."),
        mistakes=[
            Mistake(
                translatable("forgetting the special tokens"),
                translatable("Each of them takes an id too."),
                like=[lambda size, special: size - BYTE_TOKENS],
            )
        ],
    ),
]
