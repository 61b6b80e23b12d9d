"""A chat template is a program from a stranger, so its time and its values have limits.

The clock is read in every loop and call. A value is measured as soon as it is made. The few
operations that can turn a small value into a huge one in a single step are measured beforehand.
"""

import math
import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any

from jinja2 import nodes
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.utils import Namespace
from jinja2.visitor import NodeTransformer

from minitok.errors import MinitokError
from minitok.support.limits import (
    MAX_CHAT_CHARS,
    MAX_TEMPLATE_CHARS,
    MAX_TEMPLATE_SECONDS,
    require_at_most,
)

_deadline = ContextVar("deadline", default=math.inf)
_PADDING = {"center", "ljust", "rjust", "zfill", "batch", "slice", "round", "to_bytes"}
_FILLING = {"indent", "wordwrap", "expandtabs", "tojson", "translate", "urlize"}
_MAX_NUMBER_BITS = 10_000


@contextmanager
def timed() -> Iterator[None]:
    token = _deadline.set(time.monotonic() + MAX_TEMPLATE_SECONDS)
    try:
        yield
    finally:
        _deadline.reset(token)


def _require_within_limits(size: float = 0) -> None:
    if size > MAX_CHAT_CHARS:
        raise MinitokError(
            "It makes a value past the limit of {limit:,} characters.", limit=MAX_CHAT_CHARS
        )
    if time.monotonic() > _deadline.get():
        raise MinitokError("It ran past the limit of {limit} seconds.", limit=MAX_TEMPLATE_SECONDS)


def _size(value: Any) -> int:
    """About how many characters it would take to write the value out."""
    if isinstance(value, str | bytes):
        return len(value)
    if isinstance(value, Namespace):
        value = object.__getattribute__(value, "_Namespace__attrs")
    size = 8
    if isinstance(value, Mapping | list | tuple):
        for item in value.items() if isinstance(value, Mapping) else value:
            _require_within_limits(size := size + _size(item) + 2)
    return size


def _growth(name: str, subject: Any, arguments: list[Any]) -> int:
    """At most how much longer than its subject the result of this filter or method can be."""
    if name == "replace":
        return (str(subject).count(str(arguments[0])) + 1) * _size(arguments[1])
    if name == "join":
        items, between = (
            (arguments[0], subject) if isinstance(subject, str) else (subject, arguments)
        )
        return _size(items) + len(items) * _size(between)
    if name in ("format", "format_map", "%"):
        fields = re.findall(r"%[^a-zA-Z]*|\{[^}]*", str(subject))
        takes_a_width = re.search(r"\*|:.*\{", "\n".join(fields))
        sizes = [a if takes_a_width and isinstance(a, int) else _size(a) for a in arguments]
        widths = re.findall(r"\d+", " ".join(fields))
        return sum(map(int, widths)) + len(fields) * max(sizes, default=0)
    if name in _PADDING | _FILLING:
        most = max((abs(a) if isinstance(a, int) else _size(a) for a in arguments), default=0)
        return most * (_size(subject) if name in _FILLING else 1)
    return 0


def _limited(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    skipped = int(hasattr(function, "jinja_pass_arg"))

    @wraps(function)
    def run(*given: Any, **options: Any) -> Any:
        values = [list(v) if isinstance(v, Iterator) and name == "join" else v for v in given]
        arguments = [*values[skipped + 1 :], *options.values()]
        _require_within_limits(_growth(name, values[skipped], arguments))
        return function(*values, **options)

    return run


def _measured(value: Any) -> Any:
    _require_within_limits(_size(value))
    return value


def _each_in_time(items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        _require_within_limits()
        yield item


def _joined(parts: Iterable[Any]) -> str:
    texts, size = [], 0
    for part in parts:
        texts.append(str(part))
        _require_within_limits(size := size + len(texts[-1]))
    return "".join(texts)


class _Watching(NodeTransformer):
    """Puts one of the three functions above, as a filter, wherever a template loops or builds."""

    def generic_visit(self, node: nodes.Node, *_: Any, **__: Any) -> nodes.Node:
        def through(name: str, value: nodes.Node) -> nodes.Filter:
            return nodes.Filter(value, name, [], [], None, None, lineno=node.lineno)

        node = super().generic_visit(node)
        match node:
            case nodes.For():
                node.iter = through("_each_in_time", node.iter)
            case nodes.Concat():
                return through("_joined", nodes.List(node.nodes))
            case nodes.List() | nodes.Dict() | nodes.Tuple(ctx="load") | nodes.Add():
                return through("_measured", node)
            case nodes.Filter(
                name="list" | "sum" | "escape" | "e" | "urlencode" | "tojson" | "pprint"
            ) if node.node:
                return through("_measured", node)
        return node


class LimitedEnvironment(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(["*", "**", "%"])
    concat = staticmethod(_joined)

    def limit_filters(self) -> None:
        self.globals.pop("lipsum")
        self.filters = {name: _limited(name, function) for name, function in self.filters.items()}
        self.filters |= {f.__name__: f for f in (_measured, _each_in_time, _joined)}

    def watched(self, template: str) -> nodes.Template:
        require_at_most(len(template), MAX_TEMPLATE_CHARS, "The length of the chat template")
        tree: nodes.Template = _Watching().visit(self.parse(template))
        tree.set_environment(self)
        return tree

    def call(self, context: Context, function: Any, /, *given: Any, **options: Any) -> Any:
        method = getattr(function, "__wrapped__", function)  # Jinja wraps `str.format`
        arguments, growth = list(given), 0
        if isinstance(subject := getattr(method, "__self__", None), str | bytes | int):
            arguments = [list(v) if isinstance(v, Iterator) else v for v in given]
            named = [value for name, value in options.items() if not name.startswith("_")]
            growth = _growth(method.__name__, subject, arguments + named)
        _require_within_limits(growth)
        return _measured(super().call(context, function, *arguments, **options))

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if isinstance(left, int) and isinstance(right, int) and operator != "%":
            bits = left.bit_length() * right if operator == "**" else (left * right).bit_length()
            require_at_most(bits, _MAX_NUMBER_BITS, "The number of bits in a number")
        elif operator == "*" and int in (type(left), type(right)):
            times, value = (left, right) if isinstance(left, int) else (right, left)
            _require_within_limits(0 if isinstance(value, float) else times * _size(value))
        elif isinstance(left, str):
            values = list(right) if isinstance(right, tuple) else [right]
            _require_within_limits(_growth(operator, left, values))
        return super().call_binop(context, operator, left, right)
