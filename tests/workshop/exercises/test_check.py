"""`check`, given code as participants write it. None of it is known to the checker."""

import sys
import tracemalloc
from collections import Counter

import pytest

import minitok
from minitok.workshop import check, set_language
from minitok.workshop.exercises import _running, all_exercises
from minitok.workshop.exercises._check import judge
from minitok.workshop.exercises._values import contrasted

pytestmark = pytest.mark.slow

MERGE = """
def merge(ids, pair, new_id):
    out, i = [], 0
    while i < len(ids):
        if i + 1 < len(ids) and (ids[i], ids[i + 1]) == pair:
            out.append(new_id)
            i += 2
        else:
            out.append(ids[i])
            i += 1
    return out
"""
MERGE_IN_PLACE = """
def merge(ids, pair, new_id):
    i = 0
    while i < len(ids) - 1:
        if (ids[i], ids[i + 1]) == pair:
            ids[i : i + 2] = [new_id]
        i += 1
    return ids
"""
MERGE_BY_NEIGHBOURS = """
def merge(ids, pair, new_id):
    out = []
    for before, token, after in zip([None, *ids], ids, [*ids[1:], None]):
        if (token, after) == pair:
            out.append(new_id)
        elif (before, token) != pair:
            out.append(token)
    return out
"""
COUNT = """
def get_pair_counts(ids):
    text = "".join(map(chr, ids))
    return {(a, b): text.count(chr(a) + chr(b)) for a, b in zip(ids, ids[1:])}
"""
TRAIN = """
def train(text, vocab_size):
    ids, merges = list(text.encode()), {}
    for n in range(vocab_size - 256):
        counts = get_pair_counts(ids)
        if not counts: break
        pair = min(sorted(counts), key=lambda p: -counts[p])
        merges[pair] = 256 + n
        ids = merge(ids, pair, 256 + n)
    return merges
"""
ENCODE = """
def encode(text, merges):
    ids = list(text.encode())
    while counts := {p: n for p, n in get_pair_counts(ids).items() if p in merges}:
        pair = min(counts, key=merges.get)
        ids = merge(ids, pair, merges[pair])
    return ids
"""
DECODE = """
def decode(ids, merges):
    halves = {token: pair for pair, token in merges.items()}
    spell = lambda t: b"".join(map(spell, halves[t])) if t in halves else bytes([t])
    return b"".join(spell(t) for t in ids).decode(errors="replace")
"""
CHOICE = "min(sorted(counts), key=lambda p: -counts[p])"
FIRST_SEEN = TRAIN.replace(CHOICE, "max(counts, key=counts.get)")


def define(source):
    namespace = {"get_pair_counts": minitok.get_pair_counts, "merge": minitok.merge}
    exec(source, namespace)
    return namespace[source.split("def ")[1].partition("(")[0]]


@pytest.fixture
def said(capsys, monkeypatch):
    monkeypatch.setenv("MINITOK_LANGUAGE", "en")  # and put it back after `set_language`

    def run(source):
        check(define(source))
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("source", [MERGE, TRAIN, ENCODE, DECODE], ids=lambda s: s.split()[1])
def test_a_right_function_is_returned(source, capsys):
    function = define(source)
    assert check(function) is function
    assert "is right on all" in capsys.readouterr().out


CLASSICS = [
    ("mishandling `aaa`", COUNT),
    ("mishandling `aaa`", MERGE_BY_NEIGHBOURS),
    ("dropping the last id", MERGE.replace("while i < len(ids)", "while i < len(ids) - 1")),
    ("looking past the end", MERGE.replace("i + 1 < len(ids) and ", "")),
    ("keeping the pair's second half", MERGE.replace("i += 2", "i += 1")),
    ("never finding the pair", MERGE.replace("(ids[i], ids[i + 1])", "ids[i : i + 2]")),
    ("changing its argument", MERGE_IN_PLACE),
    ("an endless loop", MERGE.replace("i += 1", "pass")),
    ("another tie rule", FIRST_SEEN),
    ("another tie rule", TRAIN.replace("sorted(counts)", "sorted(counts, reverse=True)")),
    ("another tie rule", TRAIN.replace("sorted(counts)", "reversed(counts)")),
    ("an off-by-one vocabulary size", TRAIN.replace("- 256", "- 255")),
    ("an off-by-one vocabulary size", TRAIN.replace("- 256", "- 257")),
    ("`vocab_size` merges", TRAIN.replace(" - 256", "")),
    ("not stopping when the pairs run out", TRAIN.replace("break", "pass")),
    ("losing the result of `merge`", TRAIN.replace("ids = merge", "merge")),
    ("merging by frequency", ENCODE.replace("min(counts, key=merges", "max(counts, key=counts")),
    ("merging from the left", ENCODE.replace("min(counts, key=merges.get)", "next(iter(counts))")),
    (
        "decoding token by token",
        DECODE.replace(
            'b"".join(spell(t) for t in ids).decode(errors="replace")', "RESULT"
        ).replace("RESULT", '"".join(spell(t).decode(errors="replace") for t in ids)'),
    ),
    ("no plan for half a letter", DECODE.replace('errors="replace"', "")),
]


@pytest.mark.parametrize(("name", "source"), CLASSICS, ids=[name for name, _ in CLASSICS])
def test_classic_mistakes_are_named(said, name, source, monkeypatch):
    if name == "an endless loop":
        monkeypatch.setattr(_running, "MAX_SECONDS", 0.2)
    assert f"A classic mistake: {name}." in said(source)


def test_of_two_mistakes_the_one_behind_the_input_shown_is_suggested(said):
    both = FIRST_SEEN.replace("break", "pass")
    assert "This may be a classic mistake: not stopping" in said(both)


def test_the_smallest_failing_input_is_shown_with_both_results(said):
    _, call, expected, actual, *_ = said(MERGE_BY_NEIGHBOURS).splitlines()
    assert call.endswith(" merge([1, 1, 1], (1, 1), 9)")
    assert expected.endswith(" [9, 1]")
    assert actual.endswith(" [9, 9]")


def test_a_stub_is_not_solved_yet_and_the_library_stands_in(capsys):
    stand_in = check(define("def merge(ids, pair, new_id): raise NotImplementedError"))
    assert stand_in is minitok.merge
    assert "not solved yet" in capsys.readouterr().out
    check(stand_in)
    assert "is the library's" in capsys.readouterr().out


def test_the_library_stands_in_for_a_wrong_function():
    assert check(define(MERGE_IN_PLACE)) is minitok.merge


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("pass", "Is a `return` missing?"),
        ("return idz", "NameError: name 'idz' is not defined"),
        ("raise SystemExit(3)", "SystemExit: 3"),
        ("print('saw', ids)", "saw []"),
        ("import numpy; return numpy.array([1, 2])", "`ndarray` where `list`"),
        ("return [0] * 10_000", "0, 0,…\n"),
    ],
)
def test_any_outcome_gives_a_verdict(said, body, message):
    assert message in said(f"def merge(ids, pair, new_id): {body}")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def byte_ids(text): yield from text.encode()", "Return a `list`"),
        ("def byte_ids(text): return iter(text.encode())", "returned an iterator"),
        ("def byte_ids(text): return tuple(text.encode())", "`tuple` where `list`"),
        ("def most_common_pair(counts): return list(min(counts))", "`list` where `tuple`"),
        ("def get_pair_counts(ids): return {ids[:2]: 1} if ids[1:] else {}", "must be a tuple"),
        (
            "def index_pairs(w): return {p: [0] for word in w for p in zip(word, word[1:])}",
            "`list` where `set`",
        ),
    ],
)
def test_a_wrong_type_is_named(said, source, message):
    assert message in said(source)


def test_of_a_long_dict_the_keys_that_differ_are_shown(said):
    _, _, expected, actual, keys, *_ = said(
        "def build_vocabulary(merges):\n"
        "    return {b: bytes([b]) for b in range(256)} | {i: b'?' for i in merges.values()}"
    ).splitlines()
    assert expected.endswith(" {…, 256: b'ab', …}")
    assert actual.endswith(" {…, 256: b'?', …}")
    assert keys.endswith(" [256]")


def test_of_long_lists_the_place_where_they_differ_is_shown():
    expected, actual = contrasted([0] * 500 + [1], [0] * 500 + [2])
    assert expected.startswith("…") and expected.endswith("0, 1]") and actual.endswith("0, 2]")


def test_a_right_pair_from_a_heap_left_unpopped_is_wrong(said):
    verdict = said(
        "def pop_best(heap, counts):\n"
        "    return min(filter(counts.get, counts), key=lambda p: (-counts[p], p), default=None)"
    )
    assert "left in a wrong state" in verdict and "afterwards" in verdict


def test_a_crash_in_a_helper_shows_the_helpers_line(capsys):
    def first_pair(ids):
        return ids[0], ids[1]

    def get_pair_counts(ids):
        return Counter([first_pair(ids)])

    check(get_pair_counts)
    assert "return ids[0], ids[1]" in capsys.readouterr().out


def test_a_crash_shows_its_line(capsys):
    def get_pair_counts(ids):
        return Counter([(ids[0], ids[1])])

    check(get_pair_counts)
    assert "return Counter([(ids[0], ids[1])])" in capsys.readouterr().out


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while True: print('on and on')",
        "while True: print(1)",
        "while True: print(1, file=__import__('sys').stderr)",
        "def helper():\n        while True: pass\n    helper()",
        "while True: yield 1",
        "while True:\n        try: ids = 1\n        except: pass",
        "while True:\n        try: ids = 1\n        except Exception: pass",
    ],
)
def test_an_endless_loop_is_stopped(said, monkeypatch, body):
    monkeypatch.setattr(_running, "MAX_SECONDS", 0.2)
    trace = sys.gettrace()
    verdict = said(f"def merge(ids, pair, new_id):\n    {body}")
    assert "an endless loop" in verdict
    assert len(verdict.splitlines()) <= 11
    assert sys.gettrace() is trace
    assert not tracemalloc.is_tracing()


@pytest.mark.parametrize("growth", ["out += out", "out.append(bytes(10**6))"])
def test_a_loop_that_eats_memory_is_stopped_by_its_appetite(said, monkeypatch, growth):
    monkeypatch.setattr(_running, "MAX_SECONDS", float("inf"))
    monkeypatch.setattr(_running, "MAX_BYTES", 2_000_000)
    source = f"def merge(ids, pair, new_id):\n    out = [1]\n    for _ in range(22): {growth}"
    assert "an endless loop" in said(source)


def test_polish(said):
    set_language("PL")
    verdict = said(MERGE_IN_PLACE)
    assert "Klasyczny błąd: modyfikowanie argumentu" in verdict
    assert "oczekiwano" in verdict
    with pytest.raises(minitok.MinitokError, match="Nie ma ćwiczenia"):
        check(len)
    with pytest.raises(minitok.MinitokError, match="Wybierz en albo pl"):
        set_language("de")


@pytest.mark.parametrize("given", [len, lambda: 0, [256, 97]])
def test_what_is_no_exercise_is_refused(given):
    with pytest.raises(minitok.MinitokError, match=r"no exercise named .* merge"):
        check(given)


def test_results_stay_text_in_html():
    page = judge(lambda *arguments: "<script>", all_exercises()["merge"]).html()
    assert "&lt;script&gt;" in page
    assert "<script>" not in page
