r"""What a regex can do where two given characters meet, worked out from the regex alone.

To cut a long text safely we must know that no match can ever run from the character before the cut
to the one after it, whatever stands round them. Each part of a regex is summed up in a few facts,
and the facts of a whole follow from those of its parts. Where in doubt, the answer is that it can.

>>> crosses(r" ?\w+|\s", "a", " "), crosses(r'"[^"]*"|\w+|\s', "a", " ")
(False, True)
"""

import re
from functools import lru_cache, reduce
from typing import NamedTuple

import regex

from minitok.stages.regex_syntax import lexemes_of, opens_group

_ONE_CHARACTER = re.compile(r"\[.+|\\[dDsSwWpPxuUNtnrfv].*|\\\W|[^\\(){|*+?^$]", re.DOTALL)
_REPEAT = re.compile(r"([*+?]|\{(\d*),?\d*\})([+?]?)")
_FLAGS = re.compile(r"\(\?[ism-]+[:)]")


class _Facts(NamedTuple):
    may_be_empty: bool = True
    may_end_left: bool = False  # with the left character
    may_start_right: bool = False  # or to tell the right character from the end of the text
    may_cross: bool = False
    may_use_right: bool = False
    matches_empty: bool = False  # for certain, as is the next one
    matches_right: bool = False


_NOTHING = _Facts(matches_empty=True)
_UNKNOWN = _Facts(True, True, True, True, True)


def crosses(pattern: str, left: str, right: str) -> bool:
    """False if a text can be cut between the two, and the matches on either side stay the same.

    The second half is matched behind `left`, since the regex may look one character back.
    """
    facts = _facts(pattern, left, right)
    return facts.may_cross or facts.may_be_empty


def is_matched(pattern: str, character: str) -> bool | None:
    r"""Whether the character lies in a match: True always, False never, and None if it depends.

    >>> [is_matched(r"\d+|[a-z]!", character) for character in "1 a"]
    [True, False, None]
    """
    facts = _facts(pattern, character, character)
    return facts.matches_right or (None if facts.may_use_right else False)


@lru_cache(maxsize=1 << 14)
def _facts(pattern: str, left: str, right: str) -> _Facts:
    lexemes, modes = _read(pattern)
    # For each open group: how it began, and its alternatives, each a row of parts.
    groups: list[tuple[str, list[list[_Facts]]]] = [("", [[]])]
    for at, lexeme in enumerate(lexemes):
        row = groups[-1][1][-1]
        if opens_group(lexeme):
            if lexeme in ("(?<=", "(?<!") and not (
                _ONE_CHARACTER.fullmatch(lexemes[at + 1]) and lexemes[at + 2] == ")"
            ):
                return _UNKNOWN
            groups.append((lexeme, [[]]))
        elif lexeme == "|":
            groups[-1][1].append([])
        elif lexeme == ")":
            group = _group(*groups.pop())
            groups[-1][1][-1].append(group)
        elif row and (repeat := _REPEAT.fullmatch(lexeme)):
            row[-1] = _repeated(row[-1], repeat)
        elif _ONE_CHARACTER.fullmatch(lexeme):
            row.append(_character([mode + lexeme for mode in modes], left, right))
        elif not _FLAGS.fullmatch(lexeme):
            row.append(_anchor(lexeme, left, right))
    return _group(*groups[0]) if modes else _UNKNOWN


@lru_cache(maxsize=256)
def _read(pattern: str) -> tuple[list[str], list[str]]:
    """The lexemes, with `++` and the like as one, and the flags that a part may be read with."""
    lexemes: list[str] = []
    for lexeme in lexemes_of(pattern):
        is_suffix = lexeme in ("+", "?") and lexemes and lexemes[-1] in ("*", "+", "?")
        lexemes.append(lexemes.pop() + lexeme if is_suffix else lexeme)
    has_flags = any(map(_FLAGS.fullmatch, lexemes))
    if pattern.startswith("(?V1)"):  # with (?i), one letter could match two here
        return lexemes, [] if has_flags else ["(?V1)"]
    return lexemes, ["", "(?is)"] if has_flags else [""]


@lru_cache(maxsize=1 << 14)
def _matches(part: str, character: str) -> bool:
    return regex.match(part, character) is not None


def _character(readings: list[str], left: str, right: str) -> _Facts:
    is_left = any(_matches(reading, left) for reading in readings)
    is_right = [_matches(reading, right) for reading in readings]
    return _Facts(False, is_left, any(is_right), False, any(is_right), False, all(is_right))


def _anchor(lexeme: str, left: str, right: str) -> _Facts:
    if lexeme in ("^", r"\A"):
        return _Facts()
    if lexeme in (r"\b", r"\B"):
        return _Facts(may_start_right=_matches(r"\w", right))
    if lexeme in ("$", r"\Z", r"\z"):  # `$` also holds before a final line break
        return _Facts(may_start_right=True, may_cross=left == "\n" and lexeme == "$")
    return _UNKNOWN


def _followed(first: _Facts, second: _Facts) -> _Facts:
    return _Facts(
        first.may_be_empty and second.may_be_empty,
        second.may_end_left or (first.may_end_left and second.may_be_empty),
        first.may_start_right or (first.may_be_empty and second.may_start_right),
        first.may_cross or second.may_cross or (first.may_end_left and second.may_start_right),
        first.may_use_right or second.may_use_right,
        first.matches_empty and second.matches_empty,
        (first.matches_right and second.matches_empty)
        or (first.matches_empty and second.matches_right),
    )


def _repeated(part: _Facts, repeat: re.Match[str]) -> _Facts:
    sign, count, suffix = repeat.groups()
    least = int(count or sign == "+")
    gives_back = suffix != "+"
    return part._replace(
        may_be_empty=part.may_be_empty or not least,
        may_cross=part.may_cross if sign == "?" else _followed(part, part).may_cross,
        matches_empty=gives_back and (part.matches_empty or not least),
        matches_right=gives_back and part.matches_right and least <= 1,
    )


def _group(opening: str, alternatives: list[list[_Facts]]) -> _Facts:
    rows = [reduce(_followed, row, _NOTHING) for row in alternatives]
    inner = _Facts(*map(any, zip(*rows, strict=True)))
    if opening in ("(?<=", "(?<!"):
        return _Facts()
    if opening in ("(?=", "(?!"):
        return _Facts(may_start_right=inner.may_start_right, may_cross=inner.may_cross)
    return inner._replace(matches_empty=False, matches_right=False) if opening == "(?>" else inner
