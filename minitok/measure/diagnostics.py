"""What fertility does not tell: how evenly a vocabulary is used, and where it cuts words."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate

import pandas as pd
import regex

from minitok.corpus import Corpus, load_corpus
from minitok.corpus.manifest import sources
from minitok.corpus.own_corpus import looks_polish
from minitok.errors import UnavailableError, warn
from minitok.measure.metrics import TestTexts, named_texts
from minitok.measure.passages import passages
from minitok.measure.subjects import Measurables, Subject, as_subjects
from minitok.support.downloads import fetch
from minitok.support.progress import with_progress

RENYI_ORDER = 2.5  # the order that Zouhar et al. (2023) found to track translation quality best
RARE_BELOW = 10

Boundary = tuple[str, int]  # a word, and how many of its characters come before the boundary


def renyi_efficiency(counts: Iterable[int], vocab_size: int, order: float = RENYI_ORDER) -> float:
    """1 if all tokens are used equally often, and near 0 if a few take all the work.

    >>> renyi_efficiency([5, 5], vocab_size=4)
    0.5
    """
    counts = list(counts)
    total = sum(counts)
    if not total or vocab_size < 2:
        return math.nan
    if order == 1:
        entropy = -sum(count / total * math.log2(count / total) for count in counts)
    else:
        entropy = math.log2(sum((count / total) ** order for count in counts)) / (1 - order)
    return entropy / math.log2(vocab_size)


def _cuts_in_each(words: Sequence[str], subject: Subject) -> Iterator[set[int]]:
    """The byte offsets inside each word at which a token ends, when it follows a space."""
    token_bytes = cache(subject.token_bytes)
    for word, ids in zip(words, subject.encode_all([" " + word for word in words]), strict=True):
        yield _cuts(word, list(map(token_bytes, ids)))


def _cuts(word: str, pieces: list[bytes]) -> set[int]:
    pieces[1:] = [data.removeprefix(b"##") for data in pieces[1:]]
    size = len(word.encode("utf-8"))
    # Counted from the end, since tokenizers differ in what they make of the space.
    return {size - tail for tail in accumulate(map(len, reversed(pieces[1:]))) if 0 < tail < size}


def whole_word_share(subject: Subject, text: str) -> float:
    """The share of running words, as runs of letters, that no token boundary cuts."""
    words = Counter(regex.findall(r"[\p{L}\p{M}]+", text))
    cuts = _cuts_in_each(list(words), subject)
    whole = sum(count for count, own in zip(words.values(), cuts, strict=True) if not own)
    return whole / words.total() if words else math.nan


def rare_token_share(subject: Subject, training: Iterable[str], below: int = RARE_BELOW) -> float:
    """The share of the vocabulary that a model would meet fewer than `below` times in training."""
    counts: Counter[int] = Counter()
    for text in training:
        counts.update(subject.encode(text))
    return 1 - sum(count >= below for count in counts.values()) / subject.vocab_size


def morpheme_agreement(subject: Subject, boundaries: Sequence[Boundary]) -> tuple[float, float]:
    """The share of morpheme boundaries that are token boundaries, and the share due to chance.

    Chance is what the same number of cuts would hit if placed at random between the letters. It
    matters, because cutting everywhere would otherwise score best.
    """
    hits = chance = 0.0
    all_cuts = _cuts_in_each([word for word, _ in boundaries], subject)
    for (word, position), own in zip(boundaries, all_cuts, strict=True):
        between_letters = list(accumulate(len(letter.encode("utf-8")) for letter in word[:-1]))
        cuts = own.intersection(between_letters)
        hits += between_letters[position - 1] in cuts
        chance += len(cuts) / len(between_letters)
    return hits / len(boundaries), chance / len(boundaries)


def morpheme_boundaries() -> list[Boundary]:
    """Where MorphyNet's derived words meet their affix, if they spell that affix unchanged."""
    source = next(source for source in sources() if source.role == "morphology")
    boundaries = set()
    for line in fetch(source.file).read_text(encoding="utf-8").splitlines():
        _, word, _, _, affix, kind = line.split("\t")
        if word.isalpha() and 0 < len(affix) < len(word):
            if kind == "prefix" and word.startswith(affix):
                boundaries.add((word, len(affix)))
            elif kind == "suffix" and word.endswith(affix):
                boundaries.add((word, len(word) - len(affix)))
    return sorted(boundaries)


def diagnose(
    tokenizers: Measurables, texts: TestTexts = None, *, training: Sequence[str] | None = None
) -> pd.DataFrame:
    """A row of diagnostics for each tokenizer, over all the texts together.

    Rare tokens are counted in `training`: by default, the training text of the corpus, if it
    is in the texts' language. Morphemes are known only for Polish.
    """
    texts = load_corpus() if texts is None else texts
    text = "\n".join(map("".join, map(passages, named_texts(texts).values())))
    if training is None:
        corpus = texts if isinstance(texts, Corpus) else load_corpus()
        training = corpus.train if corpus is texts or corpus.is_polish == looks_polish(text) else []
    try:
        boundaries = morpheme_boundaries() if looks_polish(text) else []
    except UnavailableError:
        warn(
            "MorphyNet is out of reach, so morphemes are left out. `minitok corpus fetch` gets it."
        )
        boundaries = []

    rows = []
    subjects = list(as_subjects(tokenizers).items())
    for name, subject in with_progress(subjects, "Diagnosing"):
        if subject.is_recorded:
            warn("{name} has only recorded counts here, so it gets no diagnostics.", name=name)
            continue
        counts = Counter(subject.encode(text))
        morphemes = morpheme_agreement(subject, boundaries) if boundaries else (math.nan,) * 2
        renyi = renyi_efficiency(counts.values(), subject.vocab_size)
        used, whole = len(counts) / subject.vocab_size, whole_word_share(subject, text)
        rare = rare_token_share(subject, training) if training else math.nan
        rows.append((name, renyi, used, whole, rare, *morphemes))
    table = pd.DataFrame(rows, columns=_COLUMNS)
    return table if looks_polish(text) else table.drop(columns=_COLUMNS[-2:])


_COLUMNS = [
    "tokenizer",
    "renyi_efficiency",
    "vocab_used",
    "whole_words",
    "rare_tokens",
    "morpheme_agreement",
    "morpheme_chance",
]
