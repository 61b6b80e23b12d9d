"""Jinja, set up as the published chat templates expect it."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache
from typing import Any, ClassVar, NoReturn

from jinja2 import Template, nodes
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.runtime import Context

from minitok.chat.limits import LimitedEnvironment, timed
from minitok.errors import MinitokError

_MARKS = "_generation_marks"


class _Generation(Extension):
    """`{% generation %}` encloses what the assistant says. We put a mark on each side of it."""

    tags: ClassVar[set[str]] = {"generation"}  # type: ignore[misc]

    def parse(self, parser: Parser) -> nodes.Node:
        line = next(parser.stream).lineno
        body = parser.parse_statements(("name:endgeneration",), drop_needle=True)
        call = self.call_method("_enclose", [nodes.ContextReference()])
        return nodes.CallBlock(call, [], [], body).set_lineno(line)

    def _enclose(self, context: Context, caller: Callable[[], str]) -> str:
        opening, closing = context[_MARKS]
        return f"{opening}{caller()}{closing}"


def _raise_exception(message: str) -> NoReturn:
    raise MinitokError(message)


def _tojson(value: object, ensure_ascii: bool = False, **options: Any) -> str:
    """Jinja's own filter sorts keys and escapes for HTML, which would change the prompt."""
    return json.dumps(value, ensure_ascii=ensure_ascii, **options)


@lru_cache(maxsize=32)
def _compile(template: str) -> Template:
    environment = LimitedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=[_Generation, loopcontrols]
    )
    environment.filters["tojson"] = _tojson
    environment.globals["raise_exception"] = _raise_exception
    environment.limit_filters()
    return environment.from_string(environment.watched(template))


@lru_cache(maxsize=32)
def variables_of(template: str) -> set[str]:
    """The names that the template reads."""
    with _running():
        tree = _compile(template).environment.parse(template)
    return {node.name for node in tree.find_all(nodes.Name)}


@contextmanager
def _running() -> Iterator[None]:
    try:
        with timed():
            yield
    except Exception as error:  # a template is a program, and can fail in any way
        raise MinitokError("The chat template failed: {error}", error=error) from None


def render(
    template: str, variables: dict[str, Any], now: datetime, marks: tuple[str, str] = ("", "")
) -> str:
    with _running():
        return _compile(template).render({"strftime_now": now.strftime, **variables, _MARKS: marks})
