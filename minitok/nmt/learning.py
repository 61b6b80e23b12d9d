"""Learning codes with the engine of byte-level BPE. Only the alphabet and the tie rule differ."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice

from minitok.errors import MinitokError, warn
from minitok.nmt.codes import Codes, Pair, spell
from minitok.nmt.segmenting import Segmenter
from minitok.nmt.spaced_words import can_mismerge, merges_with_ledger
from minitok.nmt.symbols import Symbols
from minitok.nmt.vocabulary import Text, get_vocabulary
from minitok.training.merges import learn_merges

OnMerge = Callable[[int, Pair, int], object]  # the merge's number, its pair and its frequency


def learn(
    text: Text | Mapping[str, int],
    symbols: int = 10_000,
    *,
    min_frequency: int = 2,
    total_symbols: bool = False,
    workers: int = 1,
    on_merge: OnMerge | None = None,
) -> Codes:
    """Learn `symbols` merges from a text, its lines, or a mapping of words to counts.

    With `total_symbols` the characters count toward that number. Learning stops early, with a
    warning, when no pair occurs `min_frequency` times. Of equally common pairs the greatest wins:

    >>> learn({"ab": 2, "cd": 2}, 1).merges
    (('c', 'd</w>'),)
    """
    counts = text if isinstance(text, Mapping) else get_vocabulary(text, workers=workers)
    if not all(isinstance(n, int) and n >= 0 and word for word, n in counts.items()):
        raise MinitokError("A mapping must give words and their counts. For texts, use .values().")
    if not counts:
        raise MinitokError("The text is empty: there are no words to learn from.")
    if total_symbols:
        symbols -= len({symbol for word in counts for symbol in spell(word)})
    merges: list[Pair] = []
    min_frequency = max(min_frequency, 1)
    for pair, frequency in islice(_merges(counts, min_frequency), max(symbols, 0)):
        if on_merge:
            on_merge(len(merges), pair, frequency)
        merges.append(pair)
    if len(merges) < symbols:
        warn(
            "Stopped at {count:,} merges: no pair has frequency >= {min_frequency}.",
            count=len(merges),
            min_frequency=min_frequency,
        )
    return Codes(tuple(merges))


def _merges(counts: Mapping[str, int], min_frequency: int) -> Iterator[tuple[Pair, int]]:
    symbols = Symbols()
    apart = {word: count for word, count in counts.items() if can_mismerge(word)}
    words = symbols.words({word: count for word, count in counts.items() if word not in apart})
    if apart:
        yield from merges_with_ledger(words, symbols, apart, min_frequency)
        return
    for left, right, frequency in learn_merges(
        words, len(symbols.names), min_count=min_frequency, tie_key=symbols.tie_key
    ):
        pair = symbols.names[left], symbols.names[right]
        symbols.add("".join(pair))
        yield pair, frequency


def learn_joint(
    texts: Sequence[Text],
    symbols: int = 10_000,
    *,
    separator: str = "@@",
    min_frequency: int = 2,
    total_symbols: bool = False,
    workers: int = 1,
    on_merge: OnMerge | None = None,
) -> tuple[Codes, list[Counter[str]]]:
    """One set of codes for all the texts, and the subwords of each text, for `Segmenter`.

    >>> codes, (polish, czech) = learn_joint(["woda wody", "voda vody"], 1)
    >>> codes.merges, czech
    ((('o', 'd'),), Counter({'v@@': 2, 'od@@': 2, 'a': 1, 'y': 1}))
    """
    words = [get_vocabulary(text, workers=workers) for text in texts]
    codes = learn(
        sum(words, Counter()),
        symbols,
        min_frequency=min_frequency,
        total_symbols=total_symbols,
        on_merge=on_merge,
    )
    return codes, list(map(Segmenter(codes, separator=separator).count_subwords, words))
