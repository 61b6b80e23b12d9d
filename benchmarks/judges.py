"""Does the n-gram model order tokenizers as the small GPT does?  python -m benchmarks.judges

Twelve tokenizers of 8,192 tokens, on the development split. It takes about an hour of one core.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import pandas as pd
import regex

from minitok import PATTERNS, Tokenizer, lm
from minitok.corpus import Corpus, load_corpus
from minitok.measure import measure
from minitok.measure.language_model import bits_of, mean_bits
from minitok.measure.subjects import Subject, as_subject

ENDINGS = "ami|ach|owi|ego|emu|ych|ymi|om|ów|em|ej|ym|a|u|y|i|e|ę|ą|o"
ORDERS = (2, 3, 4, 5, 6)
SETTINGS: dict[str, dict[str, Any]] = {
    "plain": {},
    "superword, shortest path": {"superword": True, "shortest_path": True},
    "endings cut by the pattern": {
        "pattern": rf" ?\p{{L}}{{4,}}?(?=(?:{ENDINGS})\b)|" + PATTERNS["polish"]
    },
    "endings cut by segment": {"segment": rf"(?<=\p{{L}}{{4}})(?:{ENDINGS})$"},
    "Unigram": {"model": "unigram"},
    "punctuation joined to words": {"pattern": r"\s?\S+|\s+"},
    "at most 4 bytes": {"max_token_length": 4},
    "at most 7 bytes": {"max_token_length": 7},
    "long pairs first": {"score": "count * len(left + right) ** 2"},
    "spaces apart": {"pattern": r"\p{L}+|\p{N}|[^\p{L}\p{N}]"},
    "shortest path": {"shortest_path": True},
}


class CapitalsMarked(Subject):
    """`Ala` is written as a marker and `ala`."""

    def __init__(self, texts: list[str]) -> None:
        self._tokenizer = Tokenizer.train(map(self._marked, texts), 8192, progress=False)
        self.vocab_size = self._tokenizer.vocab_size

    @staticmethod
    def _marked(text: str) -> str:
        return regex.sub(r" ?\p{Lu}(?=\p{Ll})", lambda match: "\1" + match[0].lower(), text)

    def encode(self, text: str) -> list[int]:
        return self._tokenizer.encode(self._marked(text))

    def decode(self, ids: list[int]) -> str:
        return regex.sub("\1( ?.)", lambda match: match[1].upper(), self._tokenizer.decode(ids))

    def token_bytes(self, token_id: int) -> bytes:
        return self._tokenizer.token_bytes(token_id)


def subjects(corpus: Corpus) -> Iterator[tuple[str, Subject]]:
    for name, settings in SETTINGS.items():
        yield name, as_subject(Tokenizer.train(corpus.train, 8192, progress=False, **settings))
    yield "capitals marked", CapitalsMarked(corpus.train)


def main() -> None:
    corpus, rows = load_corpus("standard").development_split(), {}
    for name, subject in subjects(corpus):
        judged = lm.compare(subject, corpus, seeds=1).iloc[0]
        row = {"GPT": judged["bits_per_byte"], "frequency table": judged["frequency_table"]}
        row["fertility"] = measure(subject, corpus)["fertility"].iloc[-1]
        for order in ORDERS:
            bits = bits_of(subject, corpus.train, corpus.heldout.values(), order)
            row[f"{order}-gram"] = mean_bits(bits).value
        rows[name] = row
        print(name, {key: round(float(value), 4) for key, value in row.items()}, flush=True)

    pairs = list(combinations(rows.values(), 2))
    for judge in pd.DataFrame(rows).index[1:]:
        alike = sum((a[judge] < b[judge]) == (a["GPT"] < b["GPT"]) for a, b in pairs)
        print(f"{judge}: orders {alike} of {len(pairs)} pairs as the GPT does")


if __name__ == "__main__":
    main()
