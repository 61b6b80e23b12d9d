"""How much text the learner's trainer can take in a given time, on this machine."""

import time
from collections import Counter
from collections.abc import Callable, Sequence

from minitok.bpe import BYTE_TOKENS, Merges
from minitok.corpus.sampling import thinned
from minitok.support.messages import translate
from minitok.training.counting import count_words
from minitok.workshop.learner.collecting import is_from_the_file

SMALLEST = 10_000
_GROWTH = 1.5
_TRIAL_MERGES = 8
_LATER_MERGES_COST = 0.6  # beside the first ones, as the words grow shorter


def affordable_bytes(
    trainer: Callable[[Counter[str], int], Merges],
    texts: Sequence[str],
    vocab_size: int,
    seconds: float,
) -> int:
    """Time a few merges on more and more of the texts, until the forecast passes `seconds`."""
    if not is_from_the_file(trainer):
        print(translate("The trainer is not yours yet, so we give it only a little text."))
        return SMALLEST
    size, total = SMALLEST, sum(len(text.encode("utf-8")) for text in texts)
    while size < total:
        larger = int(round(size * _GROWTH, -3))
        words = count_words(thinned(texts, larger), progress=False).words
        start = time.perf_counter()
        trainer(words, BYTE_TOKENS + _TRIAL_MERGES)
        one_merge = (time.perf_counter() - start) / _TRIAL_MERGES
        if one_merge * _LATER_MERGES_COST * (vocab_size - BYTE_TOKENS) > seconds:
            break
        size = larger
    return size
