"""Superword BPE (SuperBPE, Liu et al. 2025): first learn words, then merge across the spaces.

Late in ordinary training each merge buys one rare word, while ` się` still stands alone after
thousands of verbs. From the transition point on, the units are therefore phrases: whole lines, cut
only at double spaces and at numbers of five digits or more. The finished tokenizer needs no special
code. It cuts text into phrases and applies all the merges in order.
"""

from collections import Counter
from collections.abc import Iterable

from minitok import bpe
from minitok.core.presets import splitter_for
from minitok.stages.patterns import PHRASE_PATTERN
from minitok.stages.pre_tokenizers import Split


def train_plainly(
    texts: Iterable[str],
    vocab_size: int,
    transition: int,
    pattern: str = "polish",
    max_words: int = 4,
) -> bpe.Merges:
    """The spec. The fast trainer is tested to give these merges.

    >>> merges = train_plainly(["a to a to a to"], vocab_size=260, transition=258)
    >>> [bpe.decode([token_id], merges) for token_id in merges.values()]
    [' t', ' to', 'a to', ' a to']
    """
    splitter = splitter_for(pattern)
    phrases = [phrase for text in texts for phrase in Split(PHRASE_PATTERN).split(text)]
    words = [word for p in phrases for word in (splitter.split(p) if splitter else [p])]
    merges = bpe.train(words, transition)

    rows = [bpe.encode(phrase, merges) for phrase in phrases]
    while (new_id := bpe.BYTE_TOKENS + len(merges)) < vocab_size:
        counts = sum(map(bpe.get_pair_counts, rows), Counter[bpe.Pair]())
        pairs = [pair for pair in counts if bpe.decode(pair, merges).count(" ", 1) < max_words]
        if not pairs:
            break
        best = min(pairs, key=lambda pair: (-counts[pair], pair))
        merges[best] = new_id
        rows = [bpe.merge(row, best, new_id) for row in rows]
    return merges
