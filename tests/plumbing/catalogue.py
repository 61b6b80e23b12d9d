"""Finding, in the source and in the commands' help, every message that needs a translation."""

import ast
from pathlib import Path
from string import Formatter

from babel.messages.pofile import read_po

from minitok.support.messages import CATALOGUES
from tests.support import ROOT

SOURCES = sorted((ROOT / "minitok").rglob("*.py"))
# The functions that translate, with the place of the message among their arguments.
PLACES = dict.fromkeys(["translate", "translatable", "warn", "notice", "progress_bar"], 0)
PLACES |= {"with_progress": 1, "require_text": 1, "require_at_most": 2}
# They speak no Polish, so a user's mistake must not raise them.
BUILT_IN_ERRORS = {"ValueError", "TypeError", "RuntimeError", "BadParameter"}
# These use only the standard library. The messages of the first are in `support/borrowed.py`.
STANDALONE = {ROOT / "minitok" / "bpe.py", ROOT / "minitok/workshop/classroom/install.py"}


def error_classes(trees):
    names = {"MinitokError"}
    classes = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    while more := {c.name for c in classes if names & set(map(ast.unparse, c.bases))} - names:
        names |= more
    return names


def called(node):
    return ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""


def alternatives(node, assigned):
    """The expressions that `node` may stand for. `assigned` has the values of local names."""
    if isinstance(node, ast.IfExp):
        return alternatives(node.body, assigned) + alternatives(node.orelse, assigned)
    if isinstance(node, ast.Name):
        return [each for value in assigned.get(node.id, []) for each in alternatives(value, {})]
    return [node]


def has_words(text):
    return any(part[0].strip(" \n\t.,:;()|/-") for part in Formatter().parse(text))


def scan(tree, places):
    """The messages in a module, and the lines whose message is put together in English."""
    messages, faults = set(), set()
    for scope in ast.walk(tree):
        if not isinstance(scope, ast.Module | ast.FunctionDef):
            continue
        nodes, assigned = list(ast.walk(scope)), {}
        for node in nodes if isinstance(scope, ast.FunctionDef) else []:
            if isinstance(node, ast.Assign):
                assigned.setdefault(ast.unparse(node.targets[0]), []).append(node.value)
        for node in nodes:
            name = called(node)
            if name == "translate_count":
                messages.add(tuple(ast.literal_eval(form) for form in node.args[:2]))
            elif name in places and len(node.args) > places[name]:
                for message in alternatives(node.args[places[name]], assigned):
                    if isinstance(message, ast.Constant) and isinstance(message.value, str):
                        messages.add(message.value)
                    elif is_put_together(message):
                        faults.add(node.lineno)
                values = [v for k in node.keywords for v in alternatives(k.value, assigned)]
                if any(map(is_english_phrase, values)):
                    faults.add(node.lineno)
            elif isinstance(node, ast.Raise) and called(node.exc) in BUILT_IN_ERRORS:
                faults.update(node.lineno for text in node.exc.args if is_english_phrase(text))
    return {m for m in messages if not isinstance(m, str) or has_words(m)}, sorted(faults)


def literal_text(node):
    """The text that an expression spells out itself, outside any call."""
    if isinstance(node, ast.Constant):
        return node.value if isinstance(node.value, str) else ""
    if called(node) == "format":
        return literal_text(node.func.value)
    if isinstance(node, ast.JoinedStr | ast.BinOp):
        return "".join(map(literal_text, ast.iter_child_nodes(node)))
    return ""


def is_put_together(node):
    return any(character.isalpha() for character in literal_text(node))


def is_english_phrase(node):
    """Three words or more. A command or a piece of code has other characters too."""
    text = literal_text(node)
    is_code = text.startswith(("minitok ", "pip ", "git ")) or bool(set(text) & set("=_(<"))
    return not is_code and sum(word.strip(".,:").isalpha() for word in text.split()) >= 3


def in_the_source():
    """Each file with its messages and its faulty lines."""
    trees = {path: ast.parse(path.read_text(encoding="utf-8")) for path in SOURCES}
    places = PLACES | dict.fromkeys(error_classes(trees.values()), 0)
    return {path: scan(tree, places) for path, tree in trees.items() if path not in STANDALONE}


def in_the_help():
    from minitok.cli.commands import whole_command
    from minitok.cli.polish import with_help

    return {each.help for each in with_help(whole_command())}


def translations(path: Path):
    with path.open("rb") as file:
        entries = [entry for entry in read_po(file, locale="pl", abort_invalid=True) if entry.id]
    return {e.id: tuple(e.string) if e.pluralizable else (e.string,) for e in entries}


def catalogues():
    return {path: translations(path) for path in sorted((CATALOGUES / "pl").glob("*.po"))}
