"""Taking typed values out of JSON that anyone may have written, and writing JSON readably."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from minitok.errors import MinitokError
from minitok.support.messages import translatable, translate

_MISSING: Any = object()
_KIND_NAMES = {
    dict: translatable("an object"),
    list: translatable("a list"),
    str: translatable("a string"),
    bool: translatable("true or false"),
    int: translatable("a whole number, 0 or more"),
}
_LARGEST_NUMBER = 2**32
_encode = json.JSONEncoder(ensure_ascii=False).encode


@contextmanager
def reading(name: object) -> Iterator[None]:
    """Put the file's name in front of whatever is wrong with it."""
    try:
        yield
    except (MinitokError, RecursionError) as error:
        reason = (
            str(error) if isinstance(error, MinitokError) else translate("It is nested too deeply.")
        )
        raise MinitokError(reason if str(name) in reason else f"{name}: {reason}") from None


def brief(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 60 else text[:59] + "…"


def checked(value: Any, kind: Any, what: str) -> Any:
    """`value`, if it fits the annotation `kind`. Whole numbers are never negative here."""
    if not _fits(value, kind):
        choices = translate("of another kind")
        if get_origin(kind) is Literal:
            choices = translate("one of {choices}", choices=get_args(kind))
        expected = translate(_KIND_NAMES[kind]) if kind in _KIND_NAMES else choices
        message = translatable("{what} is {value}, and must be {expected}.")
        raise MinitokError(message, what=what, value=brief(value), expected=expected)
    return tuple(value) if get_origin(kind) is tuple else value


def _fits(value: Any, kind: Any) -> bool:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return any(_fits(value, argument) for argument in arguments)
    if origin is Literal:
        return value in arguments
    if origin is tuple:
        fitting = isinstance(value, list) and len(value) == len(arguments)
        return fitting and all(map(_fits, value, arguments))
    if kind is int:
        return type(value) is int and 0 <= value < _LARGEST_NUMBER
    if kind is float:
        return type(value) in (int, float) and -1e300 < value < 1e300
    if kind is str and isinstance(value, str):
        require_unicode(value)
    return isinstance(value, kind or NoneType)


def require_unicode(text: str) -> None:
    try:
        text.encode("utf-8")
    except UnicodeEncodeError as error:
        raise MinitokError(
            "It holds the lone surrogate {text!a}.", text=text[error.start]
        ) from None


def field(entry: Any, key: str, kind: Any, default: Any = _MISSING) -> Any:
    if not isinstance(entry, dict):
        checked(entry, dict, translate("The entry that should hold {key!r}", key=key))
    if key in entry:
        return checked(entry[key], kind, repr(key))
    if default is _MISSING:
        raise MinitokError("{key!r} is missing from {entry}.", key=key, entry=brief(entry))
    return default


def require_known_keys(entry: dict[str, Any], known: Collection[str], what: str) -> None:
    if unknown := [key for key in entry if key not in known]:
        message = translatable("{what} has the setting {key}, which is not supported.")
        raise MinitokError(message, what=what, key=brief(unknown[0]))


def dumps(value: Any, indent: str = "") -> str:
    """JSON with one token or merge a line, so that people and `git diff` can read it."""
    inner = indent + "  "
    if isinstance(value, dict) and value:
        lines = [f"{inner}{_encode(key)}: {dumps(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(inner + dumps(item, inner) for item in value) + f"\n{indent}]"
    if isinstance(value, tuple):
        return "[" + ", ".join(map(dumps, value)) + "]"
    return str(value) if type(value) is int else _encode(value)
