"""What `train` and `count` read: the inputs, and how much each of them counts."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from minitok import Share, Weighted, WordCounts
from minitok.corpus.reading import Reader
from minitok.corpus.word_lists import PREFIX, require_shares, word_list
from minitok.errors import MinitokError
from minitok.training.mixing import Texts, require_share, share_left
from minitok.training.word_counts import COUNTS_SUFFIX, require_weight

Inputs = Annotated[
    list[Path],
    Argument(metavar="INPUT...", help="Folders, files of text, records or counts, or wordfreq:pl."),
]
Weights = Annotated[
    list[str] | None,
    Option("--weight", metavar="INPUT=N", help="Count that input N times. Repeatable."),
]
Shares = Annotated[
    list[str] | None,
    Option(
        "--share",
        metavar="INPUT=SHARE",
        help="Count that input as 20% (or 0.2) of the whole, whatever its size. Repeatable.",
    ),
]


def is_counts(path: Path) -> bool:
    return path.suffix.lower() == COUNTS_SUFFIX


class Sources:
    """Every flag is checked here, before any text is read."""

    def __init__(
        self, inputs: list[Path], reader: Reader, weights: Weights, shares: Shares
    ) -> None:
        if all(map(is_counts, inputs)) and reader != Reader():
            raise MinitokError("--encoding, --field, --glob and --tidy are for text, not counts.")
        self._inputs = inputs
        self._files = reader.files_by_input([path for path in inputs if not _language_of(path)])
        self._reader = reader
        self.files = [file for files in self._files.values() for file in files]
        self._weights = {path: _weight(text) for path, text in self._by_input(weights).items()}
        self._shares = {path: _share(text) for path, text in self._by_input(shares).items()}
        if both := self._weights.keys() & self._shares.keys():
            raise MinitokError("{path} has both --share and --weight. Give it one.", path=min(both))
        has_text = any(path not in self._shares for path in self._files)
        require_shares([*map(str, inputs)], [*map(str, self._shares)], has_text)
        if self._shares:
            share_left(self._shares.values(), has_rest=len(self._shares) < len(inputs))

    def _by_input(self, entries: list[str] | None) -> dict[Path, str]:
        """From `["law.txt=5"]` to `{Path("law.txt"): "5"}`."""
        found = {}
        for entry in entries or ():
            name, _, value = entry.rpartition("=")
            if self._inputs.count(Path(name)) != 1 or Path(name) in found:
                raise MinitokError(
                    "{entry}: before the =, give one of the inputs, and name it only once.",
                    entry=entry,
                )
            found[Path(name)] = value
        return found

    def texts(self, read: Callable[[list[Path]], Texts]) -> Iterator[Texts]:
        for path in self._inputs:
            texts = self._texts_of(path, read)
            if path in self._shares:
                yield Share(texts, self._shares[path])
            else:
                yield Weighted(texts, self._weights.get(path, 1))

    def _texts_of(self, path: Path, read: Callable[[list[Path]], Texts]) -> Texts:
        if language := _language_of(path):
            texts = [file for file in self.files if file.is_file() and not is_counts(file)]
            return word_list(language, self._reader.texts(texts))
        files = self._files[path]
        return map(WordCounts.load, files) if all(map(is_counts, files)) else read(files)


def _language_of(path: Path) -> str:
    name = str(path).lower()
    return name.removeprefix(PREFIX) if name.startswith(PREFIX) and not path.exists() else ""


def _weight(text: str) -> int:
    weight = int(text) if re.fullmatch(r"\d{1,9}", text) else text
    require_weight(weight)
    return int(weight)


def _share(text: str) -> float:
    if not (number := re.fullmatch(r"(\d*[.,]?\d+)(%?)", text)):
        raise MinitokError("{text!r} is no share. Write 20% or 0.2.", text=text)
    share = float(Decimal(number[1].replace(",", ".")) / (100 if number[2] else 1))
    require_share(share)
    return share
