"""Checking a call against the function's annotations, so that a slip gets a plain message.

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
from typing import Any, Literal, Self, SupportsIndex, TypeVar, Union, cast, get_args, get_origin

import numpy as np

from minitok.errors import MinitokError, warn
from minitok.support.messages import translate

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Class = TypeVar("_Class", bound=type)

_STAND_INS = {
    bool: (int, np.bool_, np.integer, NoneType),
    int: (int, SupportsIndex),
    float: (Real,),
}
# Arguments of `transformers` that we don't have, and what to do instead.
_HABITS = {
    name: advice
    for names, advice in {
        "return_tensors": "Make a tensor from the ids, as in torch.tensor(ids).",
        "return_attention_mask return_token_type_ids return_special_tokens_mask "
        "return_offsets_mapping return_length": "tok(text) always has the masks and the offsets.",
        "stride return_overflowing_tokens": "Cut the ids of tok.encode(text) into windows.",
        "text_target text_pair_target": "Encode the target in a call of its own.",
        "is_split_into_words": "Join the words with spaces.",
        "split_special_tokens": 'Special tokens are text, unless you pass special="parse".',
        "allowed_special disallowed_special": 'Pass special="parse", "text" or "raise".',
        "sanitize_control_tokens": "In a chat's ids, a message's text always stays text.",
        "tokenizer_kwargs verbose clean_up_tokenization_spaces": "Leave it out.",
        "add_special_tokens text text_pair": "It is for tok(text).",
        "max_length truncation padding padding_side pad_to_multiple_of": "It is for tok(text).",
        "conversation": "The first argument is called messages.",
    }.items()
    for name in names.split()
}


class ArgumentError(MinitokError, TypeError):
    """A wrong type, or an argument that the function does not have."""


def require_text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise ArgumentError(
            "{what} must be a string, and {value} is not.", what=translate(what), value=brief(value)
        )
    return value


def _classes(kind: Any, exactly: bool = False) -> tuple[type, ...]:
    """What a value with this annotation may be an instance of."""
    origin = get_origin(kind)
    if origin in (Union, UnionType):
        return tuple(cls for choice in get_args(kind) for cls in _classes(choice, exactly))
    if origin is Literal:
        return tuple(set(map(type, get_args(kind))))
    if kind in (Any, Self, inspect.Parameter.empty) or not isinstance(origin or kind, type):
        return (object,)
    return (origin or kind,) if exactly else _STAND_INS.get(kind, (origin or kind,))


@cache
def _parameters(function: Callable[..., Any]) -> dict[str, tuple[type, ...]]:
    listed = inspect.signature(function).parameters.values()
    return {p.name: _classes(p.annotation) for p in listed if p.kind != p.VAR_KEYWORD}


def _unknown(name: str, function: Callable[..., Any], called: str) -> ArgumentError:
    close = get_close_matches(name, _parameters(function), 1)
    advice = _HABITS.get(name) or (f"Did you mean {close[0]}?" if close else "Leave it out.")
    return ArgumentError(
        "{called} has no argument {name!r}. {advice}", called=called, name=name, advice=advice
    )


def require_fitting(
    function: Callable[..., Any], arguments: Mapping[str, Any], called: str | None = None
) -> None:
    """Each argument must be one that `function` has, and of its type."""
    classes = _parameters(function)
    for name, value in arguments.items():
        if name not in classes:
            raise _unknown(name, function, called or function.__name__)
        if not isinstance(value, classes[name]):
            wanted = _classes(inspect.signature(function).parameters[name].annotation, True)
            names = " or ".join(dict.fromkeys(cls.__name__ for cls in wanted))
            several = name == "text" and isinstance(value, list)
            raise ArgumentError(
                f"In {called or function.__name__}, {name} is {brief(value)}, and its type must "
                f"be {names.replace('NoneType', 'None')}."
                + " For a list of texts, use tok.batch or tok.encode_batch."
                * several
            )


def require_used(
    variables: Mapping[str, Any], used: Collection[str], function: Callable[..., Any]
) -> None:
    """A template's variable that the template never reads is a slip, or at least worth a word."""
    own = _parameters(function)
    for name in (name for name in variables if name not in used):
        if name not in own and (name in _HABITS or get_close_matches(name, own, 1, cutoff=0.8)):
            raise _unknown(name, function, function.__name__)
        if variables[name] is not None:
            warn("This chat template does not use {name!r}, so it has no effect.", name=name)


def checked_arguments(function: _Function) -> _Function:
    signature, classes = inspect.signature(function), _parameters(function)
    in_order, called = list(classes.values()), function.__name__.replace("__call__", "tok(...)")
    takes_any = len(classes) < len(signature.parameters)

    def explain(args: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        named = {name: v for name, v in keywords.items() if name in classes or not takes_any}
        require_fitting(function, named, called)
        try:
            signature.bind(*args, **keywords)
        except TypeError as error:
            raise ArgumentError(
                "{called} was called wrongly: {error}.", called=called, error=error
            ) from None
        require_fitting(function, dict(zip(classes, args, strict=False)), called)

    @wraps(function)
    def checked(*args: Any, **keywords: Any) -> Any:
        if not all(map(isinstance, args, in_order)):
            explain(args, keywords)
        for name, value in keywords.items():
            if not isinstance(value, classes.get(name, object)):
                explain(args, keywords)
        try:
            return function(*args, **keywords)
        except TypeError:  # perhaps an unknown keyword, or too many arguments
            explain(args, keywords)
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
