"""SentencePiece's normalizer, which T5 and XLM-R use: a table from strings to their replacements.

The table comes with the model, and is usually NFKC with a few more rules. It is stored as a trie
over UTF-8 bytes, packed into one array of numbers (a "double array"): the child of a node for a
byte stands at `offset XOR byte`, and bears that byte as its label. We walk it as it is, since
unpacking its 200,000 rules would take longer than most texts do.
"""

import base64
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

import regex

from minitok.errors import MinitokError
from minitok.stages.aligned import Span
from minitok.stages.normalizers import Editor

_GRAPHEME = regex.compile(r"\X")  # a letter with its marks
_WHOLE_GRAPHEME_BYTES = 5
_VALUE, _ENDS_A_RULE, _FAR = 1 << 31, 1 << 8, 1 << 9  # bits of a node


def _label(node: int) -> int:
    return node & (_VALUE | 0xFF)


def _offset(node: int) -> int:
    return node >> 10 << (8 if node & _FAR else 0)


@dataclass(frozen=True)
class Precompiled(Editor):
    """The table as `tokenizers` applies it: to each short grapheme, or else to each character."""

    precompiled_charsmap: str = field(repr=False)  # in Base64

    def __post_init__(self) -> None:
        self._table  # noqa: B018 (a damaged table is refused on loading)

    @cached_property
    def _table(self) -> tuple[tuple[int, ...], bytes]:
        """The trie's nodes, and the replacements, each of which ends in a zero byte."""
        try:
            data = base64.b64decode(self.precompiled_charsmap, validate=True)
            (size,) = struct.unpack_from("<I", data)
            return struct.unpack_from(f"<{size // 4}I", data, 4), data[4 + size :]
        except (ValueError, struct.error):
            raise _damaged() from None

    def _rules(self, text: str, start: int = 0) -> Iterator[tuple[int, str]]:
        """The end and the replacement of each rule that fits at `start`, shortest first."""
        nodes, replacements = self._table
        try:
            at = _offset(nodes[0])
            for end in range(start, len(text)):
                for byte in text[end].encode("utf-8"):
                    node = nodes[at ^ byte]
                    if not byte or _label(node) != byte:
                        return
                    at ^= byte ^ _offset(node)
                if node & _ENDS_A_RULE:
                    first = nodes[at] & ~_VALUE
                    yield end + 1, replacements[first : replacements.index(0, first)].decode()
        except (IndexError, ValueError):
            raise _damaged() from None

    def may_join(self, pair: str) -> bool:
        """Whether a rule may hold both of these characters, neither of which is a mark."""
        return False

    def _rewrite(self, grapheme: str) -> str:
        # The shortest rule replaces the whole grapheme, marks and all. SentencePiece differs here.
        if len(grapheme.encode("utf-8")) <= _WHOLE_GRAPHEME_BYTES:
            for _, replacement in self._rules(grapheme):
                return replacement
        return "".join(next(self._rules(c), (0, c))[1] for c in grapheme)

    def edits(self, text: str) -> list[tuple[Span, str]]:
        graphemes = _GRAPHEME.findall(text)
        changed = {old: new for old in set(graphemes) if (new := self._rewrite(old)) != old}
        ends = accumulate(map(len, graphemes))
        return [
            ((end - len(old), end), changed[old])
            for old, end in zip(graphemes, ends, strict=True)
            if old in changed
        ]


@dataclass(frozen=True)
class LongestMatch(Precompiled):
    """The table as SentencePiece itself applies it: the longest rule that fits, left to right."""

    untouched: tuple[str, ...] = ()  # symbols that the model's maker defined, longest first

    def may_join(self, pair: str) -> bool:
        nodes, last, first = self._table[0], pair[0].encode()[-1], pair[1].encode()[0]
        children = (at ^ _offset(n) ^ first for at, n in enumerate(nodes) if _label(n) == last)
        is_in_a_rule = any(_label(nodes[at]) == first for at in children if at < len(nodes))
        return is_in_a_rule or any(pair in symbol for symbol in self.untouched)

    def edits(self, text: str) -> list[tuple[Span, str]]:
        edits, start = [], 0
        while start < len(text):
            end = start + 1
            if text.startswith(self.untouched, start):
                end = start + next(len(s) for s in self.untouched if text.startswith(s, start))
            elif rules := list(self._rules(text, start)):
                end, replacement = rules[-1]
                edits.append(((start, end), replacement))
            start = end
        return edits


def _damaged() -> MinitokError:
    return MinitokError("The table of the Precompiled normalizer is damaged.")
