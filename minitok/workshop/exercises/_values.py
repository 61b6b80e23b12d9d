"""Showing two results so that their difference is in sight, and naming a wrong type."""

from collections.abc import Mapping
from itertools import takewhile
from numbers import Number
from operator import eq
from typing import Any

from minitok.support.messages import translate

MAX_SHOWN_CHARS = 300
_MAX_SHOWN_KEYS = 4
_CHARS_BEFORE_A_DIFFERENCE = 40


def shown(value: object, start: int = 0) -> str:
    text, end = repr(value), start + MAX_SHOWN_CHARS
    return "…" * (start > 0) + text[start:end] + "…" * (len(text) > end)


def differing_keys(expected: Any, actual: Any) -> list[Any]:
    if not (isinstance(expected, Mapping) and isinstance(actual, Mapping)):
        return []
    return [
        key
        for key in {**expected, **actual}
        if key not in expected or key not in actual or repr(expected[key]) != repr(actual[key])
    ]


def contrasted(expected: Any, actual: Any) -> tuple[str, str]:
    """Both results. Long ones are cut down to where they differ.

    >>> contrasted(dict.fromkeys(range(99), 0), dict.fromkeys(range(98), 0) | {5: 1})
    ('{…, 5: 0, 98: 0, …}', '{…, 5: 1, …}')
    """
    texts = [repr(expected), repr(actual)]
    if max(map(len, texts)) <= MAX_SHOWN_CHARS:
        return texts[0], texts[1]
    if keys := differing_keys(expected, actual)[:_MAX_SHOWN_KEYS]:
        return _only(keys, expected), _only(keys, actual)
    alike = sum(1 for _ in takewhile(bool, map(eq, *texts)))
    start = max(alike - _CHARS_BEFORE_A_DIFFERENCE, 0)
    return shown(expected, start), shown(actual, start)


def _only(keys: list[Any], mapping: Mapping[Any, Any]) -> str:
    items = [f"{shown(key)}: {shown(mapping[key])}" for key in keys if key in mapping]
    return "{" + ", ".join(["…", *items, "…"] if items else ["…"]) + "}"


def type_hint(expected: Any, actual: Any) -> str | None:
    """What to say if `actual`, or its first item that differs, is another kind of thing."""
    if mismatch := _mismatch(expected, actual):
        wanted, given = mismatch
        return translate(
            "Hint: check the types. Your result has `{given}` where `{wanted}` is expected.",
            given=given,
            wanted=wanted,
        )
    return None


def _mismatch(expected: Any, actual: Any) -> tuple[str, str] | None:
    if expected is None or actual is None:
        return None
    if _kind(expected) != _kind(actual):
        return type(expected).__name__, type(actual).__name__
    if isinstance(expected, Mapping):
        expected, actual = list(expected.items()), list(actual.items())
    if isinstance(expected, list | tuple):
        return next(filter(None, map(_mismatch, expected, actual)), None)
    return None


def _kind(value: object) -> type:
    kinds: list[type] = [Mapping, Number, list, tuple, set]
    return next((kind for kind in kinds if isinstance(value, kind)), type(value))
