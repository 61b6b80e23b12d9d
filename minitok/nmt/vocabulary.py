"""Words and their counts. Only U+0020 and the end of a line end a word."""

from collections import Counter
from collections.abc import Iterable

from minitok.errors import MinitokError
from minitok.nmt.codes import numbered_lines
from minitok.training.counting import WordCounter

Text = str | Iterable[str]  # a whole text, or its lines
EDGE = "\r\n "  # what may stand round a line's words


class _SpaceCounter(WordCounter):
    def count_batch(self, texts: Iterable[str]) -> Counter[str]:
        # The rarer line ends, such as U+2028, stay on the word before them, as in subword-nmt.
        lines = (line.strip(EDGE) for text in texts for line in text.splitlines(keepends=True))
        words = Counter(" ".join(lines).split(" "))
        del words[""]
        return words


def get_vocabulary(text: Text, *, workers: int = 1) -> Counter[str]:
    """Count the words of a text, or the subwords of a segmented one.

    >>> get_vocabulary("ko@@ t i ko@@ ń")
    Counter({'ko@@': 2, 't': 1, 'i': 1, 'ń': 1})
    """
    return _SpaceCounter(None).count(text, workers=workers).words


def format_vocabulary(counts: Counter[str]) -> str:
    """A word and its count on each line: the commonest first, and ties as they first appeared."""
    return "".join(f"{word} {count}\n" for word, count in counts.most_common())


def parse_vocabulary(text: str, name: object) -> Counter[str]:
    counts: Counter[str] = Counter()
    for number, line in numbered_lines(text):
        word, _, count = line.partition(" ")
        if not (count.isdecimal() and len(count) <= 15):
            raise MinitokError(
                "Line {number} of {name} is not a word, a space and a count: {line!r}. Give a "
                "file that get-vocab wrote.",
                number=number,
                name=name,
                line=line[:40],
            )
        counts[word] += int(count)
    return counts
