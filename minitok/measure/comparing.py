"""Looking at how tokenizers differ: in their tokens, on a text's words, and on hard strings."""

from collections import Counter
from contextlib import suppress

import pandas as pd
import regex

from minitok.errors import MinitokError, UnavailableError, warn
from minitok.measure.subjects import ForeignSubject, Measurables, Subject, as_subjects

HARD_STRINGS = (
    ("inflected names", "Brzęczyszczykiewiczowi z Łękołodów"),
    ("inflected names", "o Shakespeare'ze, Kennedym i PKO-wskim"),
    ("long word", "pięćdziesięciogroszówkami"),
    ("Polish letters", "Zażółć gęślą jaźń, zanim się ściemni"),
    ("no diacritics", "Zazolc gesla jazn, zanim sie sciemni"),
    ("capitals", "ZAŻÓŁĆ GĘŚLĄ JAŹŃ, ZANIM SIĘ ŚCIEMNI"),
    ("numbers", "1 234 567,89 zł do 31.12.2025"),
    ("numbers", "3.14159265358979"),
    ("URL", "https://example.org/szukaj?q=%C5%BCaba&p=2"),
    ("English", "The weather was surprisingly good"),
    ("code", "def add(self, x):\n        return self.total + x"),
    ("code", 'if (items[i] !== null) { log("ok"); }'),
    ("emoji", "Dzięki! 😀👍🏽🇵🇱"),
    ("Ukrainian", "Доброго ранку, Польще"),
)


def hard_strings(tokenizers: Measurables) -> pd.DataFrame:
    """Token counts: a row for each of `HARD_STRINGS`, and a column for each tokenizer."""
    columns = {}
    for name, subject in as_subjects(tokenizers).items():
        rows = subject.encode_all([text for _, text in HARD_STRINGS])
        if any(subject.unknown_id in ids for ids in rows):
            warn(
                "{name} gives an unknown token for some of these, which flatters its counts.",
                name=name,
            )
        columns[name] = list(map(len, rows))
    return pd.DataFrame(columns, pd.MultiIndex.from_tuples(HARD_STRINGS, names=["kind", "text"]))


def tokens_of(subject: Subject) -> dict[bytes, int]:
    """Ids by their tokens' bytes, which compare however a file writes them."""
    if subject.is_recorded:
        raise UnavailableError("A baseline's file is out of reach. Run `minitok corpus fetch`.")
    ids = subject.vocab.values() if isinstance(subject, ForeignSubject) else None
    tokens: dict[bytes, int] = {}
    for token_id in sorted(ids) if ids else range(subject.vocab_size):
        with suppress(KeyError, MinitokError):  # some ids stand for nothing
            tokens.setdefault(subject.token_bytes(token_id), token_id)
    return tokens


def changed_words(first: Subject, second: Subject, text: str) -> pd.DataFrame:
    """The words that the two spell differently, each taken alone, after a space.

    `gain` is how many fewer tokens `first` needs for all of a word's occurrences. The largest
    gains come first, and the largest losses last.
    """
    counts = Counter(regex.findall(r"[\p{L}\p{M}\p{N}]+", text))
    spaced = [" " + word for word in counts]
    ones, others = (
        [list(map(subject.token_bytes, ids)) for ids in subject.encode_all(spaced)]
        for subject in (first, second)
    )
    rows = [
        (word, count, one, other, count * (len(other) - len(one)))
        for (word, count), one, other in zip(counts.items(), ones, others, strict=True)
        if one != other
    ]
    rows.sort(key=lambda row: (-row[-1], row[0]))
    return pd.DataFrame(rows, columns=["word", "count", "first", "second", "gain"])
