"""Checking a call against the function's annotations, so that a slip gets a plain message.

>>> @checked_arguments
... def repeat(text: str, times: int = 2) -> str:
...     return text * times
>>> repeat("ha", tims=3)
Traceback (most recent call last):
minitok.support.arguments.ArgumentError: repeat has no argument 'tims'. Did you mean times?

Only the outer type is checked: that a list is a list, and not what it holds. That takes well under
a microsecond, so even `encode` can afford it.
"""

import inspect
from collections.abc import Callable, Collection, Mapping
from difflib import get_close_matches
from functools import cache, wraps
from numbers import Real
from reprlib import repr as brief
from types import NoneType, UnionType
from typing import Any, Literal, SupportsIndex, TypeVar, Union, cast, get_args, get_origin

import numpy as np

from minitok.errors import MinitokError, warn
from minitok.support.habits import HABITS
from minitok.support.messages import translate

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Class = TypeVar("_Class", bound=type)
Classes = tuple[type, ...]

_STAND_INS: dict[type, Classes] = {
    bool: (int, np.bool_, np.integer, NoneType),
    int: (int, SupportsIndex),
    float: (Real,),
}


class ArgumentError(MinitokError, TypeError):
    """A wrong type, or an argument that the function does not have."""


def checked_arguments(function: _Function) -> _Function:
    """A right call takes the quick way. Only one that looks wrong is examined."""
    accepted = _accepted(function)
    in_order = list(accepted.values())

    @wraps(function)
    def checked(*args: Any, **keywords: Any) -> Any:
        if not all(map(isinstance, args, in_order)):
            _examine(function, args, keywords)
        for name in keywords:
            if not isinstance(keywords[name], accepted.get(name, object)):
                _examine(function, args, keywords)
        try:
            return function(*args, **keywords)
        except TypeError:  # perhaps an unknown keyword, or too many arguments
            _examine(function, args, keywords)
            raise

    return cast(_Function, checked)


def checked_methods(cls: _Class) -> _Class:
    """Check the arguments of each public method."""
    for name, member in list(vars(cls).items()):
        if name.startswith("_") and name != "__call__":
            continue
        if isinstance(member, classmethod):
            setattr(cls, name, classmethod(checked_arguments(member.__func__)))
        elif inspect.isfunction(member):
            setattr(cls, name, checked_arguments(member))
    return cls


def _examine(function: Callable[..., Any], args: tuple[Any, ...], keywords: dict[str, Any]) -> None:
    own, called = _accepted(function), function.__name__.replace("__call__", "tok(...)")
    signature = inspect.signature(function)
    passes_others_on = len(own) < len(signature.parameters)
    named = {name: value for name, value in keywords.items() if name in own or not passes_others_on}
    require_fitting(function, named, called)
    try:
        signature.bind(*args, **keywords)
    except TypeError as error:
        raise ArgumentError(
            "{called} was called wrongly: {error}.", called=called, error=error
        ) from None
    require_fitting(function, dict(zip(own, args, strict=False)), called)


def require_fitting(
    function: Callable[..., Any], arguments: Mapping[str, Any], called: str
) -> None:
    """Each argument must be one that `function` has, and of its type."""
    for name, value in arguments.items():
        if name not in _accepted(function):
            raise _unknown(name, function, called)
        if isinstance(value, _accepted(function)[name]):
            continue
        types = " | ".join(dict.fromkeys(cls.__name__ for cls in _annotated(function)[name]))
        is_a_batch = name == "text" and isinstance(value, list)
        raise ArgumentError(
            "In {called}, {name} is {value}, and its type must be {types}.{advice}",
            called=called,
            name=name,
            value=brief(value),
            types=types.replace("NoneType", "None"),
            advice=translate(" For a list of texts, use tok.batch or tok.encode_batch.")
            * is_a_batch,
        )


def require_text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise ArgumentError(
            "{what} must be a string, and {value} is not.", what=translate(what), value=brief(value)
        )
    return value


def require_used(
    variables: Mapping[str, Any], used: Collection[str], function: Callable[..., Any]
) -> None:
    """A template's variable that the template never reads is a slip, or at least worth a word."""
    own = _accepted(function)
    for name in (name for name in variables if name not in used):
        if name not in own and (name in HABITS or get_close_matches(name, own, 1, cutoff=0.8)):
            raise _unknown(name, function, function.__name__)
        if variables[name] is not None:
            warn("This chat template does not use {name!r}, so it has no effect.", name=name)


def _unknown(name: str, function: Callable[..., Any], called: str) -> ArgumentError:
    if name in HABITS:
        advice = translate(HABITS[name])
    elif close := get_close_matches(name, _accepted(function), 1):
        advice = translate("Did you mean {name}?", name=close[0])
    else:
        advice = translate("Leave it out.")
    return ArgumentError(
        "{called} has no argument {name!r}. {advice}", called=called, name=name, advice=advice
    )


@cache
def _annotated(function: Callable[..., Any]) -> dict[str, Classes]:
    listed = inspect.signature(function).parameters.values()
    return {p.name: _classes(p.annotation) for p in listed if p.kind != p.VAR_KEYWORD}


@cache
def _accepted(function: Callable[..., Any]) -> dict[str, Classes]:
    """As annotated, but NumPy's numbers pass for Python's."""
    return {
        name: tuple(each for cls in classes for each in _STAND_INS.get(cls, [cls]))
        for name, classes in _annotated(function).items()
    }


def _classes(annotation: Any) -> Classes:
    """
    >>> _classes(list[int] | None)
    (<class 'list'>, <class 'NoneType'>)
    """
    origin, choices = get_origin(annotation) or annotation, get_args(annotation)
    if origin in (Union, UnionType):
        return tuple(cls for choice in choices for cls in _classes(choice))
    if origin is Literal:
        return tuple(map(type, choices))
    is_class = isinstance(origin, type) and origin not in (Any, inspect.Parameter.empty)
    return (origin,) if is_class else (object,)
