r"""The regexes that cut text into words, and a safe way to run anyone else's.

The built-in patterns are written so that Python, Oniguruma and Rust all read them alike.
"""

from functools import lru_cache

import regex

from minitok.errors import MinitokError
from minitok.stages import bert_characters
from minitok.stages.aligned import Span
from minitok.stages.regex_syntax import require_modest
from minitok.support.limits import PATTERN_SECONDS, PATTERN_SECONDS_PER_MILLION_CHARS

_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
_WHITE_SPACE = [
    r"\s*[\r\n]",  # up to the last line break
    r"\s+(?!\S)",  # all but the space that the next word takes
    r"\s",
]

_ALTERNATIVES = {
    "polish": [
        r"[^\r\n\p{L}\p{N}]?[\p{L}\p{M}]+",  # a word with its marks, and one space or sign before
        r" ?\p{N}{1,3}",
        r" ?[^\s\p{L}\p{N}]+[\r\n]*",  # punctuation, with the line breaks after it
        *_WHITE_SPACE,
    ],
    "gpt2": [
        "'s|'t|'re|'ve|'m|'ll|'d",
        r" ?\p{L}+",
        r" ?\p{N}+",
        r" ?[^\s\p{L}\p{N}]+",
        r"\s+(?!\S)",
        r"\s+",
    ],
    "cl100k": [
        r"'(?i:[sdmt]|ll|ve|re)",
        r"[^\r\n\p{L}\p{N}]?\p{L}+",
        r"\p{N}{1,3}",
        r" ?[^\s\p{L}\p{N}]+[\r\n]*",
        r"\s++\z",
        *_WHITE_SPACE,
    ],
    "o200k": [
        rf"[^\r\n\p{{L}}\p{{N}}]?{_UPPER}*{_LOWER}+{_CONTRACTION}",
        rf"[^\r\n\p{{L}}\p{{N}}]?{_UPPER}+{_LOWER}*{_CONTRACTION}",
        r"\p{N}{1,3}",
        r" ?[^\s\p{L}\p{N}]+[\r\n/]*",
        r"\s*[\r\n]+",
        r"\s+(?!\S)",
        r"\s+",
    ],
}
PATTERNS = {name: "|".join(parts) for name, parts in _ALTERNATIVES.items()}

# For files that leave their pattern to the code that loads them.
LLAMA3_PATTERN = "|".join(
    [_CONTRACTION[:-1], *_ALTERNATIVES["cl100k"][1:4], *_ALTERNATIVES["o200k"][-3:]]
)
QWEN2_PATTERN = LLAMA3_PATTERN.replace("{1,3}", "")

# That of pl-en-32k. It is here so that it runs as fast as the named ones.
MIXED_PATTERN = "|".join(
    [
        r"(?:[ ._]|['’](?!\p{Lu}))?[\p{L}\p{M}]+",
        r" ?\p{N}{1,2}",
        r" ?[^\s\p{L}\p{N}]+[\r\n]*",
        *_WHITE_SPACE,
    ]
)

# Superword BPE merges across single spaces, but not across lines or into long numbers.
_SHORT_NUMBER = r"(?<!\p{N})\p{N}{1,4}(?!\p{N})"
PHRASE_PATTERN = "|".join(
    [rf"(?: ?(?:[^\s\p{{N}}]++|{_SHORT_NUMBER}))++[\r\n]*", r" ?\p{N}{1,3}", *_WHITE_SPACE]
)


def resolve_pattern(pattern: str | None) -> str | None:
    """The regex that a `pattern` argument stands for, or None for no splitting."""
    if pattern is None or pattern.lower() == "none":
        return None
    if pattern.lower() in PATTERNS:
        return PATTERNS[pattern.lower()]
    # As a regex, these would match nothing or one word. They are far more likely slips.
    name = regex.sub(r"^[\s'\"“„]+|[\s'\"”.,;:!]+$", "", pattern)
    if pattern in ("", "''", '""') or regex.fullmatch(r"\p{L}[\w .,-]*\w", name):
        raise MinitokError(
            "There is no pattern named {pattern!r}. Choose {names} or none, or give a regex. To "
            "match that very text, put it in (?:...).",
            pattern=pattern,
            names=", ".join(PATTERNS),
        )
    return pattern


@lru_cache(maxsize=256)
def compile_pattern(pattern: str) -> regex.Pattern[str]:
    require_modest(pattern)
    try:
        return regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError, ValueError) as error:
        raise MinitokError(
            "The pattern {pattern!r} is not a valid regex: {error}.",
            pattern=pattern[:80],
            error=error,
        ) from None


def find_spans(pattern: str, text: str) -> list[Span]:
    try:
        found = compile_pattern(pattern).finditer(text, timeout=_seconds_for(pattern, text))
        return [match.span() for match in found]
    except (TimeoutError, MemoryError):
        raise _too_slow(pattern, text) from None


def find_words(pattern: str, text: str) -> list[str] | None:
    """The matches, if they make up the whole text. That is the usual case, and the quick one."""
    compiled = compile_pattern(pattern)
    if pattern in _COMPLETE_AND_LINEAR:
        return compiled.findall(text, concurrent=False)
    if compiled.groups:
        return None
    try:
        words = compiled.findall(text, timeout=_seconds_for(pattern, text))
    except (TimeoutError, MemoryError):
        raise _too_slow(pattern, text) from None
    return words if all(words) and sum(map(len, words)) == len(text) else None


_COMPLETE_AND_LINEAR = {*PATTERNS.values(), MIXED_PATTERN, PHRASE_PATTERN}


def _seconds_for(pattern: str, text: str) -> float | None:
    """Watching the clock is slow, and our own patterns do not need it."""
    if pattern in _COMPLETE_AND_LINEAR or pattern in bert_characters.LINEAR:
        return None
    return PATTERN_SECONDS + PATTERN_SECONDS_PER_MILLION_CHARS * len(text) / 1e6


def _too_slow(pattern: str, text: str) -> MinitokError:
    return MinitokError(
        "The pattern {pattern!r} ran past its limit of {seconds:.0f} seconds on {count:,} "
        "characters. It probably backtracks: avoid repeats inside repeats.",
        pattern=pattern[:80],
        seconds=_seconds_for(pattern, text) or 0,
        count=len(text),
    )
