"""Tokens that are found in the text before the model sees it, and so are never cut up.

Special tokens, such as `<|endoftext|>`, steer a language model. Whether their spelling in a text
counts as the token is the caller's choice, since a user could have typed it. Other added tokens are
plain vocabulary, and always count.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import regex

from minitok.errors import MinitokError
from minitok.support.limits import MAX_PIECE_CHARS, require_at_most

SpecialMode = Literal["text", "parse", "raise"]


@dataclass(frozen=True)
class AddedToken:
    content: str
    id: int
    special: bool = True
    single_word: bool = False  # not inside a word
    lstrip: bool = False  # swallows the white space before it
    rstrip: bool = False  # and after it
    normalized: bool = False  # looked for after the normalizer, not before

    def __post_init__(self) -> None:
        if not self.content:
            raise MinitokError("A special or added token cannot be empty.")
        require_at_most(len(self.content), MAX_PIECE_CHARS, "The length of an added token")


Segment = tuple[int, int, AddedToken | None]  # start, end, and the token that stands there, if any

_WORD_CHARACTER = regex.compile(r"\w")
_SPACE_AFTER = regex.compile(r"\s*")
_SPACE_BEFORE = regex.compile(r"(?r)\s*")


class TokenFinder:
    """Cuts text round the given tokens: the leftmost first, and of those the longest.

    >>> finder = TokenFinder({"<k>": AddedToken("<k>", 256), "<k><k>": AddedToken("<k><k>", 257)})
    >>> [(start, end, token and token.id) for start, end, token in finder.segments("a<k><k>")]
    [(0, 1, None), (1, 7, 257)]
    """

    def __init__(self, tokens: Mapping[str, AddedToken]) -> None:
        self._tokens = tokens
        spellings = sorted(filter(None, tokens), key=len, reverse=True)
        self._pattern = re.compile("|".join(map(re.escape, spellings))) if spellings else None

    def finds_any(self, text: str) -> bool:
        return bool(self._pattern and self._pattern.search(text))

    def segments(self, text: str) -> Iterator[Segment]:
        done = 0
        for match in self._pattern.finditer(text) if self._pattern else ():
            token, (start, end) = self._tokens[match[0]], match.span()
            neighbours = text[max(start - 1, 0) : start] + text[end : end + 1]
            if end <= done or (token.single_word and _WORD_CHARACTER.search(neighbours)):
                continue
            start = max(start, done)
            if token.lstrip and (space := _SPACE_BEFORE.match(text, done, start)):
                start = space.start()
            if token.rstrip and (space := _SPACE_AFTER.match(text, end)):
                end = space.end()
            if done < start:
                yield done, start, None
            yield start, end, token
            done = end
        if done < len(text):
            yield done, len(text), None
