"""A learner's own two rules: `score` chooses the merges, and `segment` cuts the training words.

Each is a Python function or a short text. The text is what a recipe holds, so it may come from a
stranger. It is never run as Python: a score is one expression that can only read its three values
and do a little arithmetic, and a segment is a regex.
"""

import ast
import math
import operator
import time
from collections import Counter
from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any

from minitok.errors import MinitokError
from minitok.stages.pre_tokenizers import Split
from minitok.support.limits import (
    MAX_SCORE_CHARS,
    MAX_SCORE_STEPS,
    PATTERN_SECONDS,
    require_at_most,
)

Score = Callable[[bytes, bytes, int], float | None]
Segment = Callable[[str], Iterable[str]]

_VALUES = ("left", "right", "count")
_FUNCTIONS = {f.__name__: f for f in (len, min, max, abs, math.log, math.log2, math.sqrt)}
_METHODS = {
    *("startswith", "endswith", "count", "strip", "lstrip", "rstrip", "lower", "decode", "encode"),
    *("isalpha", "isascii", "isdigit", "islower", "isspace", "isupper"),
}
_SYNTAX = (
    *(
        ast.Constant,
        ast.Name,
        ast.Attribute,
        ast.Call,
        ast.Subscript,
        ast.Slice,
        ast.Tuple,
        ast.List,
    ),
    *(ast.IfExp, ast.BoolOp, ast.Compare, ast.BinOp, ast.UnaryOp, ast.boolop, ast.cmpop, ast.Load),
    *(ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow, ast.USub, ast.Not),
)
_SEGMENT_SECONDS_PER_WORD = 0.0003


def score_function(score: str | Score) -> Score:
    """
    >>> score = score_function("count if len(left + right) <= 3 else None")
    >>> score(b"k", b"ot", 7), score(b"kot", b"ek", 7)
    (7, None)
    """
    function = _evaluating(score) if isinstance(score, str) else score

    def checked(left: bytes, right: bytes, count: int) -> float | None:
        value = function(left, right, count)
        if value is not None and not (isinstance(value, Real) and value == value):  # NaN is not
            raise MinitokError(
                "The score of {pair} is {value!r}. Give a number, or None to forbid the pair.",
                pair=(left, right),
                value=value,
            )
        return value

    return checked


def _evaluating(expression: str) -> Score:
    from simpleeval import DEFAULT_OPERATORS, EvalWithCompoundTypes, InvalidExpression

    tree = _parsed(expression)
    # On bytes, * and % could make a huge value, and so could ** on whole numbers.
    on_numbers = {ast.Mult: _on_numbers(operator.mul), ast.Mod: _on_numbers(operator.mod)}
    operators = DEFAULT_OPERATORS | on_numbers | {ast.Pow: math.pow}
    evaluator = EvalWithCompoundTypes(operators, dict(_FUNCTIONS))

    def score(left: bytes, right: bytes, count: int) -> Any:
        evaluator.names = {"left": left, "right": right, "count": count}
        try:
            return evaluator.eval(expression, previously_parsed=tree)
        except (
            ArithmeticError,
            AttributeError,
            LookupError,
            TypeError,
            ValueError,
            InvalidExpression,
        ) as error:
            raise MinitokError(
                "The score fails for left={left!r}, right={right!r} and count={count}: {error}",
                left=left,
                right=right,
                count=count,
                error=error,
            ) from None

    return score


def _on_numbers(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda one, other: operation(+one, +other)  # only a number has a sign


def _parsed(expression: str) -> ast.expr:
    require_at_most(len(expression), MAX_SCORE_CHARS, "The length of the score")
    try:
        tree = ast.parse(expression.strip(), mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError) as error:
        raise MinitokError(
            "The score is not one Python expression, such as count * len(right): {error}",
            error=error,
        ) from None
    steps = [node for node in ast.walk(tree) if isinstance(node, ast.expr)]
    require_at_most(len(steps), MAX_SCORE_STEPS, "The number of steps in the score")
    for step in steps:
        is_known = getattr(step, "id", "left") in (*_VALUES, *_FUNCTIONS)
        is_known &= getattr(step, "attr", "count") in _METHODS
        if not (
            is_known and all(isinstance(n, _SYNTAX) for n in (step, *ast.iter_child_nodes(step)))
        ):
            raise MinitokError(
                "The score cannot use {part}. It may use {names}, arithmetic, comparisons, if and "
                "else, and the methods {methods}.",
                part=ast.unparse(step),
                names=", ".join([*_VALUES, *_FUNCTIONS]),
                methods=", ".join(sorted(_METHODS)),
            )
    return tree


def segment_function(segment: str | Segment) -> Segment:
    """
    >>> segment_function("ami$")(" kotami")
    [' kot', 'ami']
    """
    if not isinstance(segment, str):
        return segment
    if not segment:
        raise MinitokError("The segment is empty. Give a regex, such as '(?:ami|ach)$'.")
    splitter, spare_seconds = Split(segment), 3 * PATTERN_SECONDS

    def cut(word: str) -> list[str]:
        nonlocal spare_seconds
        started = time.thread_time()
        pieces = splitter.split(word)
        spare_seconds += _SEGMENT_SECONDS_PER_WORD - (time.thread_time() - started)
        if spare_seconds < 0:
            raise MinitokError("The segment's regex is too slow. Avoid a repeat inside a repeat.")
        return pieces

    return cut


def segmented(words: Counter[str], segment: Segment) -> Counter[str]:
    """
    >>> segmented(Counter({"koty": 3, "psy": 1}), lambda word: [word[:-1], word[-1]])
    Counter({'y': 4, 'kot': 3, 'ps': 1})
    """
    counts: Counter[str] = Counter()
    for word, count in words.items():
        given = segment(word)
        pieces = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else []
        if not all(isinstance(piece, str) for piece in pieces) or "".join(pieces) != word:
            raise MinitokError(
                "segment made {pieces!r} of {word!r}. It must return a list of strings that join "
                "into the word, with its space.",
                pieces=pieces or given,
                word=word,
            )
        for piece in filter(None, pieces):
            counts[piece] += count
    return counts
