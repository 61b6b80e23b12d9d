"""How often each distinct word occurs: all that a trainer needs to know about a corpus."""

import gzip
import json
import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from minitok.errors import MinitokError
from minitok.stages.aligned import well_formed
from minitok.support.files import PathLike, decoding, existing_file, open_bytes, parse_json
from minitok.support.messages import translate
from minitok.support.staging import replacing

COUNTS_SUFFIX = ".counts"
_FORMAT = {"format": "minitok word counts", "version": 1}
_WORDS_PER_LINE = 10_000
_STRING_OR_BRACKET = re.compile(r"""('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")|[\[\](),]""")
MAX_COUNT = 2**53


@dataclass(frozen=True)
class WordCounts:
    """Counts can be saved, added (`a + b`), weighted (`a * 5`) and passed to `Tokenizer.train`."""

    words: Counter[str]
    splitting: str  # how the text was cut, so that unlike counts are never mixed
    special_tokens: tuple[str, ...] = ()
    floor: int = 1  # words rarer than this may have been dropped

    def __add__(self, other: "WordCounts") -> "WordCounts":
        other.require_made_with(self.splitting, self.special_tokens)
        return replace(self, words=self.words + other.words, floor=max(self.floor, other.floor))

    def __mul__(self, weight: int) -> "WordCounts":
        require_weight(weight)
        return replace(self, words=Counter({w: n * weight for w, n in self.words.items()}))

    def __repr__(self) -> str:
        return f"WordCounts({self.words.total():,} words, {len(self.words):,} distinct)"

    def require_made_with(self, splitting: str, special_tokens: tuple[str, ...]) -> None:
        is_alike = _comparable(self.splitting) == _comparable(splitting)
        if not is_alike or set(self.special_tokens) != set(special_tokens):
            raise MinitokError(
                "These counts were made with the splitting {splitting} and the special tokens "
                "{special_tokens}, not {other} and {third}. Give the same settings as then, or "
                "count again.",
                splitting=self.splitting,
                special_tokens=list(self.special_tokens),
                other=splitting,
                third=list(special_tokens),
            )

    def save(self, path: PathLike) -> None:
        """Write gzipped JSON lines: the settings, then objects from word to count."""
        header = _FORMAT | {
            "splitting": self.splitting,
            "special_tokens": self.special_tokens,
            "floor": self.floor,
        }
        entries = iter(sorted(self.words.items()))
        with (
            replacing(path) as scratch,
            scratch.open("wb") as raw,
            gzip.GzipFile("", "wb", 1, raw, mtime=0) as file,
        ):
            line = header
            while line:
                file.write(json.dumps(line, ensure_ascii=False).encode("utf-8") + b"\n")
                line = dict(islice(entries, _WORDS_PER_LINE))

    @classmethod
    def load(cls, path: PathLike) -> "WordCounts":
        path = existing_file(path)
        remedy = translate("Make it again with `minitok count`.")
        with decoding(path, "utf-8", remedy), open_bytes(path, ".gz") as file:
            header = parse_json(file.readline().decode("utf-8"), path)
            match header:
                case {"splitting": str(how), "special_tokens": [*tokens], "floor": int(floor)} if (
                    _FORMAT.items() <= header.items()
                ):
                    counts = cls(Counter(), how, tuple(map(str, tokens)), floor)
                case _:
                    raise MinitokError(
                        "{path} does not hold word counts of version 1. {remedy}",
                        path=path,
                        remedy=remedy,
                    )
            for line in file:
                counts.words.update(_checked(parse_json(line.decode("utf-8"), path), path))
        return counts


def _comparable(splitting: str) -> tuple[str, str]:
    """A Sequence's `repr` shows whether its steps came in a list or a tuple, which is no matter."""
    before, _, steps = splitting.partition("Sequence(")
    return before, _STRING_OR_BRACKET.sub(r"\1", steps)


def _checked(entries: object, path: Path) -> dict[str, int]:
    if isinstance(entries, dict) and all(
        word and word == well_formed(word) and type(count) is int and 0 < count < MAX_COUNT
        for word, count in entries.items()
    ):
        return entries
    raise MinitokError("{path} is damaged: a line is not words with positive counts.", path=path)


def require_weight(weight: object) -> None:
    if type(weight) is not int or not 1 <= weight <= 1_000_000:
        raise MinitokError(
            "A weight must be a whole number from 1 to 1,000,000, not {weight}.",
            weight=repr(weight),
        )
