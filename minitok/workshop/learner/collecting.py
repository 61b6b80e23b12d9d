"""Finding the code of a function, and of all that it uses, in the cells that have been run."""

import ast
import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from minitok.errors import MinitokError
from minitok.workshop.exercises import all_exercises
from minitok.workshop.learner.blocks import Block, defining, needed, split
from minitok.workshop.learner.folder import MODULE, THREAD
from minitok.workshop.learner.loading import solves

BORROWED = "__from_the_file__"  # in a notebook's namespace: the names that `check` has put there
_HANDED_BACK = re.compile(r"^[\w\s,()]+=\s*(check|use_yours)\(", re.MULTILINE)


@dataclass(frozen=True)
class Solution:
    name: str
    block: Block
    helpers: dict[str, Block]  # with constants and imports; each comes after what it uses
    exercises: dict[str, Block]  # others that it calls, for a file that lacks them


def stub(name: str) -> Block:
    """It holds the place of an exercise that is not solved. The library's code is never copied."""
    parameters = ", ".join(inspect.signature(all_exercises()[name].reference).parameters)
    return Block(f"def {name}({parameters}):\n    raise NotImplementedError")


def collect(function: Callable[..., Any]) -> Solution:
    root, namespace = function.__name__, getattr(inspect.unwrap(function), "__globals__", {})
    cells = _blocks_run(function, namespace)
    exercises = set()

    def find(name: str) -> Block | None:
        if name != root and (name not in namespace or name.startswith("__")):
            return None  # built in
        value = function if name == root else namespace[name]
        if name != root and name in THREAD:
            if value is all_exercises()[name].reference or is_from_the_file(value):
                exercises.add(name)
                return stub(name)
            if solves(value, name):  # otherwise it is a helper that happens to have this name
                exercises.add(name)
        elif is_from_the_file(value) and getattr(value, "__name__", "") == name:
            return None  # a helper that is there already
        block = defining(cells, name)
        if block is None and name != root and name in namespace.get(BORROWED, ()):
            return None
        if block is None or (name == root and "<locals>" in function.__qualname__):
            raise MinitokError(
                "No cell plainly defines or imports `{name}`. Do that outside any function, with "
                "no `*` and no `%%`.",
                name=name,
            )
        block = block.only(name)
        if _imports_minitok(block):
            raise MinitokError(
                "It needs minitok for `{name}`, and your file has to run without minitok.",
                name=name,
            )
        return block

    found = {name: block for name, block in needed([root], find).items() if block}
    own = found.pop(root)
    called = {name: found.pop(name) for name in list(found) if name in exercises}
    return Solution(root, own, found, called)


def is_from_the_file(function: object) -> bool:
    return getattr(function, "__module__", None) == MODULE


def _blocks_run(function: Callable[..., Any], namespace: dict[str, Any]) -> list[Block]:
    sources = namespace.get("_ih", [])  # IPython's list of the cells, in the order run
    if not sources and (module := inspect.getmodule(function)):
        with suppress(OSError, TypeError):
            sources = [inspect.getsource(module)]
    blocks = []
    for source in sources:
        with suppress(SyntaxError, ValueError):  # such a cell has defined nothing
            blocks += split(source.replace("\r\n", "\n"))
    return [b for b in blocks if b.kind == "definition" or not _HANDED_BACK.search(b.text)]


def _imports_minitok(block: Block) -> bool:
    modules = [
        getattr(node, "module", None) or alias.name
        for node in ast.walk(block.tree)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    ]
    return any(module.split(".")[0] == "minitok" for module in modules)
