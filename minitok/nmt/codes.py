"""The list of merges, and its file."""

import re
from dataclasses import dataclass

from minitok.errors import MinitokError
from minitok.support.files import PathLike, read_utf8, write_text

END = "</w>"
Pair = tuple[str, str]


def spell(word: str, version: str = "0.2") -> list[str]:
    """A word as its smallest symbols.

    >>> spell("kot"), spell("kot", "0.1")
    (['k', 'o', 't</w>'], ['k', 'o', 't', '</w>'])
    """
    return [*word, END] if version == "0.1" else [*word[:-1], word[-1] + END]


@dataclass(frozen=True, repr=False)
class Codes:
    """Merges in the order learned. `str(codes)` is the text of their file."""

    merges: tuple[Pair, ...]
    version: str = "0.2"

    @classmethod
    def load(cls, path: PathLike) -> "Codes":
        """Read a codes file. One with no `#version` line is of version 0.1."""
        version = "0.1"
        merges: list[Pair] = []
        for number, line in numbered_lines(read_utf8(path)):
            if line.startswith("#version:") and not merges:
                if not (known := re.fullmatch(r"#version:\s*(0\.[12])(\.0+)*\s*", line)):
                    raise MinitokError(
                        "{path} has {line!r}. Only 0.1 and 0.2 are known.",
                        path=path,
                        line=line[:40],
                    )
                version = known[1]
            elif len(parts := line.split(" ")) == 2:
                merges.append((parts[0], parts[1]))
            else:
                raise MinitokError(
                    "Line {number} of {path} is not two subwords with a space between them: "
                    "{line!r}. Give a file that learn-bpe wrote.",
                    number=number,
                    path=path,
                    line=line[:40],
                )
        if not merges and version == "0.1":
            raise MinitokError("{path} is empty. Give a file that learn-bpe wrote.", path=path)
        return cls(tuple(merges), version)

    def save(self, path: PathLike) -> None:
        write_text(path, str(self))

    def first(self, count: int) -> "Codes":
        """The codes that learning would have given, had it stopped after `count` merges."""
        return Codes(self.merges[: max(count, 0)], self.version)

    def __str__(self) -> str:
        return f"#version: {self.version}\n" + "".join(f"{a} {b}\n" for a, b in self.merges)

    def __repr__(self) -> str:
        return f"Codes({len(self.merges):,} merges, version {self.version})"


def numbered_lines(text: str) -> list[tuple[int, str]]:
    """The lines that are not blank. A subword may hold U+2028 or a tab, so neither is special."""
    lines = (line.strip("\r ") for line in text.split("\n"))
    return [(number, line) for number, line in enumerate(lines, 1) if line]
