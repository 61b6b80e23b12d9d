"""What can be trained on, and how much each part of it counts.

A part with a share is counted alone. Then its counts are multiplied until its bytes make up that
share. No text is dropped: the part that has the most text for its share keeps its counts.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real

from minitok.errors import MinitokError
from minitok.training.word_counts import WordCounts, require_weight

SMALLEST_SHARE = 1e-6


@dataclass(frozen=True)
class Weighted:
    """Texts that count `weight` times each."""

    texts: "Texts"
    weight: int

    def __post_init__(self) -> None:
        require_weight(self.weight)


@dataclass(frozen=True)
class Share:
    """Texts that count as this share of all the training text. The other texts take the rest."""

    texts: "Texts"
    share: float

    def __post_init__(self) -> None:
        require_share(self.share)


Texts = str | Weighted | Share | WordCounts | Mapping[str, int] | Iterable["Texts"]


def require_share(share: object) -> None:
    is_number = isinstance(share, Real) and not isinstance(share, bool)
    if not is_number or not SMALLEST_SHARE <= share <= 1:  # type: ignore[operator]
        raise MinitokError(
            "A share must be from {smallest_share:f} to 1, such as 0.2 for 20%, not {share!r}.",
            smallest_share=SMALLEST_SHARE,
            share=share,
        )


def share_left(shares: Iterable[float], has_rest: bool) -> float:
    """What the shares leave for the text that has none."""
    total = math.fsum(shares)
    if has_rest and 1 - total < SMALLEST_SHARE / 2:
        raise MinitokError(
            "The shares add up to {total:g}%, which leaves nothing for the other text.",
            total=100 * total,
        )
    if not has_rest and abs(1 - total) >= SMALLEST_SHARE / 2:
        raise MinitokError(
            "The shares add up to {total:g}%. Make that 100%, or give one text no share, so that "
            "it takes the rest.",
            total=100 * total,
        )
    return 1 - total


def mixed(rest: WordCounts, shared: Sequence[tuple[WordCounts, float]]) -> WordCounts:
    left = share_left((share for _, share in shared), has_rest=bool(rest.words))
    parts = [*shared, (rest, left)] if rest.words else shared
    for counts, share in parts:
        if not counts.words:
            raise MinitokError(
                "The text that has a share of {share:g}% is empty.", share=100 * share
            )
    wholes = [_size(counts.words) / share for counts, share in parts]
    words: Counter[str] = Counter()
    for (counts, _), whole in zip(parts, wholes, strict=True):
        words.update(_scaled(counts.words, max(wholes) / whole))
    return replace(rest, words=words, floor=max(counts.floor for counts, _ in parts))


def _size(words: Counter[str]) -> int:
    return sum(len(word.encode("utf-8")) * count for word, count in words.items())


def _scaled(words: Counter[str], factor: float) -> dict[str, int]:
    """Counts stay whole numbers. What rounding takes from one word goes to the next.

    >>> _scaled(Counter("abcd"), 1.5)
    {'a': 1, 'b': 2, 'c': 1, 'd': 2}
    """
    scaled, seen, given = {}, 0, 0
    for word in sorted(words):
        seen += words[word]
        scaled[word] = int(seen * factor) - given
        given += scaled[word]
    return scaled
