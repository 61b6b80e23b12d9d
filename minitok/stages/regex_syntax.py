r"""Just enough of a regex reader to size a pattern and to carry it between two dialects.

minitok runs patterns in Python's `regex`. Those in a `tokenizer.json` are written for Oniguruma,
which reads a few things differently: `$` and `^` match at every line, `\Z` allows a final newline,
`{1,3}+` means "repeated" rather than "possessive", sets can nest, and `\w` takes `½` but not
the zero-width joiners.
"""

import re
from collections.abc import Callable, Iterator

from minitok.errors import MinitokError
from minitok.support.limits import MAX_PATTERN_CHARS, MAX_PATTERN_STEPS, require_at_most

_ESCAPE = r"\\(?:[pPNx]\{[^}]*\}|[pP].|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)"
_LEXEME = re.compile(
    rf"{_ESCAPE}|\(\?(?:[:=!>]|<[=!]|P?<\w+>|[is-]+[:)]|[m-]+[:)])|\{{(?:\d+,?\d*|,\d+)\}}[+?]?|.",
    re.DOTALL,
)
_SET_MEMBER = re.compile(rf"{_ESCAPE}|\[:\^?[a-z]+:\]|.", re.DOTALL)
_COUNTED = re.compile(r"\{(\d*),?\d*\}[+?]?")
_FLAGS = re.compile(r"\(\?[ism-]+[:)]")
_NESTED_SETS = "(?V1)"  # the mode in which `regex` reads sets as Oniguruma does

_WORD = r"\p{Alphabetic}\p{M}\p{Nd}\p{Pc}"
_PYTHON_WORD = _WORD + r"\u200c\u200d"
_ONIGURUMA_WORD = _WORD + "²³¹¼½¾"  # inside a set, these six are left out

_TO_ONIGURUMA = {r"\w": f"[{_PYTHON_WORD}]", "$": r"(?=\n?\z)", "^": r"\A", r"\Z": r"\z"}
_FROM_ONIGURUMA = {
    "$": r"(?=\n|\z)",
    "^": r"(?<![^\n])",
    r"\Z": r"(?=\n?\z)",
    r"\h": "[0-9a-fA-F]",
    r"\w": f"[{_ONIGURUMA_WORD}]",
    r"\W": f"[^{_ONIGURUMA_WORD}]",
}
_MEMBER_TO_ONIGURUMA = {r"\w": _PYTHON_WORD, r"\W": f"[^{_PYTHON_WORD}]"}
_MEMBER_FROM_ONIGURUMA = {r"\w": _WORD, r"\W": f"[^{_WORD}]", r"\h": "0-9a-fA-F"}


def require_modest(pattern: str) -> None:
    """Refuse a pattern that would exhaust memory just to compile, as `(a{999}){999}` would."""
    require_at_most(len(pattern), MAX_PATTERN_CHARS, "The length of the pattern")
    groups: list[list[int]] = [[1]]
    for lexeme in lexemes_of(pattern):
        if opens_group(lexeme):
            groups.append([1])
        elif lexeme == ")" and len(groups) > 1:
            inner = groups.pop()
            groups[-1].append(sum(inner))
        elif counted := _COUNTED.fullmatch(lexeme):
            groups[-1][-1] *= int(counted[1][:12] or 0) + 1
        elif lexeme == "+":
            groups[-1][-1] *= 2
        elif lexeme not in ("?", "*"):
            groups[-1].append(1)
    steps = min(sum(map(sum, groups)), 10**18)
    require_at_most(steps, MAX_PATTERN_STEPS, "The length of the pattern with its repeats unrolled")


def to_oniguruma(pattern: str) -> str:
    r"""
    >>> print(to_oniguruma(r"\p{N}{1,3}+|\s+$"))
    (?>\p{N}{1,3})|\s+(?=\n?\z)
    """
    pattern, nested = _without_mode(pattern)

    def translate(lexeme: str) -> str:
        if _FLAGS.fullmatch(lexeme):
            if "m" in lexeme:
                raise MinitokError(r"tokenizer.json has no flag (?m). Write (?=\n|\z) for its $.")
            return lexeme.replace("s", "m")
        if lexeme.startswith("["):
            members = _SET_MEMBER.findall(lexeme[1:])
            return "[" + "".join(_member_to_oniguruma(member, nested) for member in members)
        if lexeme.startswith("\\") and lexeme not in _TO_ONIGURUMA:
            lexeme = _member_to_oniguruma(lexeme, nested)
        return _TO_ONIGURUMA.get(lexeme, lexeme.replace("(?P<", "(?<"))

    return _rewrite(_lexemes(pattern, nested), translate, "(?>{})")


def from_oniguruma(pattern: str) -> str:
    r"""
    >>> print(from_oniguruma(r"\p{N}{1,3}+|\s+$"))
    (?:\p{N}{1,3})+|\s+(?=\n|\z)
    """

    def translate(lexeme: str) -> str:
        if _FLAGS.fullmatch(lexeme):
            return lexeme.replace("m", "s")
        if lexeme in _FROM_ONIGURUMA:
            return _FROM_ONIGURUMA[lexeme]
        return re.sub(_ESCAPE, lambda escape: _escape_to_python(escape[0]), lexeme)

    require_at_most(len(pattern), MAX_PATTERN_CHARS, "The length of the pattern")
    pattern = _rewrite(_lexemes(pattern, nested=True), translate, "(?:{})+")
    sets = (_SET_MEMBER.findall(part[1:]) for part in _lexemes(pattern, True) if part[0] == "[")
    nested = any("[" in members or members.count("&") > 1 for members in sets)
    return _NESTED_SETS * nested + pattern


def _member_to_oniguruma(member: str, nested: bool) -> str:
    if member in _MEMBER_TO_ONIGURUMA:
        return _MEMBER_TO_ONIGURUMA[member]
    if member in ("[", "&") and not nested:
        return "\\" + member
    if re.fullmatch(r"\\U[0-9a-fA-F]{8}|\\x[89a-fA-F][0-9a-fA-F]", member):
        return rf"\x{{{member[2:]}}}"  # a bare \xNN would be a byte there, not a character
    return rf"\{member[1]}{{{member[2]}}}" if re.fullmatch(r"\\[pP]\w", member) else member


def _escape_to_python(escape: str) -> str:
    if escape.startswith(r"\x{"):
        return rf"\U{escape[3:-1]:0>8}"
    return _MEMBER_FROM_ONIGURUMA.get(escape, escape)


def _rewrite(lexemes: Iterator[str], translate: Callable[[str], str], counted_plus: str) -> str:
    """Translate each lexeme, and put each `X{m,n}+` into the `counted_plus` mould."""
    groups: list[list[str]] = [[]]
    for lexeme in lexemes:
        if opens_group(lexeme):
            groups.append([translate(lexeme)])
        elif lexeme == ")" and len(groups) > 1:
            inner = groups.pop()
            groups[-1].append("".join(inner) + ")")
        elif _COUNTED.fullmatch(lexeme) and lexeme.endswith("+") and groups[-1]:
            groups[-1][-1] = counted_plus.format(groups[-1][-1] + lexeme[:-1])
        else:
            groups[-1].append(translate(lexeme))
    return "".join(map("".join, groups))


def _without_mode(pattern: str) -> tuple[str, bool]:
    return pattern.removeprefix(_NESTED_SETS), pattern.startswith(_NESTED_SETS)


def lexemes_of(pattern: str) -> Iterator[str]:
    return _lexemes(*_without_mode(pattern))


def opens_group(lexeme: str) -> bool:
    return lexeme.startswith("(") and not lexeme.endswith(")")


def _lexemes(pattern: str, nested: bool) -> Iterator[str]:
    """Escapes, whole sets, group openings, counted repeats and single characters."""
    position = 0
    while match := _LEXEME.match(pattern, position):
        end = _set_end(pattern, position, nested) if match[0] == "[" else match.end()
        if match[0] == "(" and pattern.startswith(("?", "*"), end):
            raise MinitokError(
                "The pattern uses {pattern!r}, which other regex engines lack or read "
                "differently. Keep to groups, look-arounds and (?i).",
                pattern=pattern[position : position + 4],
            )
        yield pattern[position:end]
        position = end


def _set_end(pattern: str, start: int, nested: bool) -> int:
    first = start + 1 + pattern.startswith("^", start + 1)
    depth = 1
    for member in _SET_MEMBER.finditer(pattern, first):
        if member[0] == "[" and nested:
            depth += 1
        elif member[0] == "]" and member.start() > first:
            depth -= 1
            if not depth:
                return member.end()
    return len(pattern)
