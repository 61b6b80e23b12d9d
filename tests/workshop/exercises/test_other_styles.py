"""Answers that are right on small inputs either work from then on, or get a hint that fits."""

import ast

import pytest

pytest.importorskip("nbformat")

from minitok.workshop.exercises import _running, all_exercises
from minitok.workshop.exercises._check import judge
from notebooks.tools import course
from tests.workshop.exercises.solutions import define, source_of

PUSH = "heapq.heappush(heap, (-ledger.counts[pair], pair))"
POP = "best = pop_best(heap, ledger.counts)"
WITHOUT_A_HEAP = "best = most_common_pair(+ledger.counts) if +ledger.counts else None"
COUNTING = "{p: [*zip(ids, ids[1:])].count(p) for p in zip(ids, ids[1:])}"
RECURSIVE = """
    if tuple(ids[:2]) == pair:
        return [new_id, *merge(ids[2:], pair, new_id)]
    return ids and [ids[0], *merge(ids[1:], pair, new_id)]
"""


@pytest.mark.parametrize(
    ("name", "old", "new", "hint"),
    [
        ("train_fast", PUSH, "heap.append((-ledger.counts[pair], pair))", "end of the heap"),
        ("train_fast", PUSH, "heap += [(-ledger.counts[pair], pair)]", "end of the heap"),
        ("train_fast", PUSH, "pass", "leaving out the new pairs"),
        ("train_fast", "(-ledger.counts[pair]", "(ledger.counts[pair]", "minus sign"),
        ("train_fast", "sorted(", "list(", "no heap"),
        ("train_fast", "best is None", "False", "returns `None`"),
        ("train_fast", POP, f"heap.sort(); {POP}", "40 minutes"),
        ("train_fast", POP, WITHOUT_A_HEAP, "40 min"),
        ("pop_best", "(-counts[pair], pair)", "(counts[pair], pair)", "minus sign"),
        ("pop_best", "    while heap:", "    heap.sort()\n    while heap:", "whole heap"),
        ("most_common_pair", "max(counts.values())", "counts.most_common(1)[0][1]", "plain `dict`"),
        ("get_pair_counts", "Counter(zip(ids, ids[1:]))", COUNTING, "again"),
        ("merge", "\n    merged = []", RECURSIVE, "recursion"),
        ("train", "        merges[pair]", "        print(ids)\n        merges[pair]", "`print`"),
        ("train_on_words", "in word_counts]", "in word_counts.elements()]", "plain `dict`"),
    ],
    ids=range(15),
)  # fmt: skip
@pytest.mark.slow
def test_the_hint_fits(name, old, new, hint, monkeypatch):
    monkeypatch.setattr(_running, "MAX_SECONDS", 0.5)
    function = define(name, source_of(name).replace(old, new))
    verdict = judge(function, all_exercises()[name])
    assert verdict.status == "wrong" and hint in verdict.plain()


def test_no_cell_depends_on_the_names_of_a_solutions_parameters():
    for path in course.find():
        notebook = course.read(path)
        for call in ast.walk(ast.parse(course.all_code(notebook))):
            if isinstance(call, ast.Call) and call.keywords:
                assert ast.unparse(call.func) not in all_exercises(), (path.name, ast.unparse(call))
