import json

import pytest

from minitok import MinitokError, bpe
from minitok.cli.learner import progress
from minitok.workshop.learner.blocks import split
from minitok.workshop.learner.folder import own_file, work_folder

pytestmark = pytest.mark.slow

COUNTS = """\
def get_pair_counts(ids) -> dict[Pair, int]:
    return Counter(pairs(ids))


get_pair_counts = check(get_pair_counts)"""
PAIRS = """\
from collections import Counter, deque

# Neighbours.
def pairs(ids):
    return zip(ids, ids[1:])  # żółw"""
BEST = """\
def most_common_pair(counts):
    return min(counts, key=lambda pair: (-counts[pair], pair))
most_common_pair = check(most_common_pair)"""
TRAIN = """\
def train(text, vocab_size):
    ids, merges = list(text.encode()), {}
    while len(ids) > 1 and FIRST + len(merges) < vocab_size:
        pair = most_common_pair(get_pair_counts(ids))
        merges[pair] = FIRST + len(merges)
        ids = merge(ids, pair, merges[pair])
    return merges
train = check(train)"""
EARLIER = """\
FIRST = 256
get_pair_counts, most_common_pair, merge = use_yours("get_pair_counts", "most_common_pair", "merge")
"""


def alone(source):
    namespace = {}
    exec(source, namespace)
    return namespace


def test_a_solution_is_kept_with_just_what_it_needs(kernel, file):
    assert "Saved in my-work/my_tokenizer.py" in kernel()(PAIRS, "unused = 1", COUNTS)
    assert file.text == (
        '"""My byte-level BPE tokenizer, written from scratch."""\n\n'
        "from collections import Counter\n\n"
        "Pair = tuple[int, int]\n\n\n"
        "# Neighbours.\ndef pairs(ids):\n    return zip(ids, ids[1:])  # żółw\n\n\n"
        "def get_pair_counts(ids) -> dict[Pair, int]:\n    return Counter(pairs(ids))\n"
    )


def test_running_again_changes_nothing_and_the_order_is_the_courses(kernel, file):
    run = kernel()
    run(EARLIER, TRAIN, BEST, PAIRS, COUNTS)
    before = file.text
    run(PAIRS, COUNTS, BEST, TRAIN)
    assert file.text == before
    defined = [
        name for block in split(before) if block.kind == "definition" for name in block.names
    ]
    assert defined == ["pairs", "get_pair_counts", "most_common_pair", "merge", "train"]


def test_a_stand_in_is_named_and_never_copied(kernel, file):
    kernel()(BEST)
    run = kernel()
    assert run(EARLIER) == (
        "✓ Yours: most_common_pair. ○ The library's, for now: get_pair_counts, merge.\n"
    )
    assert "still needs your own `get_pair_counts`, `merge`" in run(TRAIN)
    assert "def merge(ids, pair, new_id):\n    raise NotImplementedError\n" in file.text
    later = kernel()
    later("train = use_yours('train')")
    assert later.names["train"]("abab", 258) == bpe.train("abab", 258)
    assert later.names["train"] is not bpe.train


@pytest.mark.parametrize("body", ["return max(counts)", "raise NotImplementedError"])
def test_a_failed_attempt_leaves_the_good_one_in_use(kernel, file, body):
    kernel()(BEST)
    before, run = file.text, kernel()
    said = run(f"def most_common_pair(counts):\n    {body}\nbest = check(most_common_pair)")
    assert "your version from my_tokenizer.py" in said
    assert "library" not in said
    assert file.text == before
    assert run.names["best"].__module__ == "my_tokenizer"


def test_a_better_solution_replaces_the_old_one_and_its_helpers(kernel, file):
    run = kernel()
    run(PAIRS, COUNTS, "import itertools as it", COUNTS.replace("pairs(", "it.pairwise("))
    assert "import itertools as it\n" in file.text
    assert "pairs" not in file.text


def test_a_second_helper_of_the_same_name_breaks_nothing(kernel, file):
    kernel()(PAIRS, COUNTS)
    other = "import heapq as Counter\ndef pairs(c):\n    return [(-n, p) for p, n in c.items()]"
    best = (
        "def most_common_pair(counts):\n"
        "    return ('żpairs', Counter.nsmallest(1, pairs(counts))[0][1])[1]\n"
        "check(most_common_pair)"
    )
    for _ in range(2):
        assert "Saved" in kernel()(other, best)
    assert "('żpairs', Counter_2.nsmallest(1, pairs_2(counts))" in file.text
    assert "_3" not in file.text
    assert alone(file.text)["get_pair_counts"]([1, 2]) == {(1, 2): 1}
    assert alone(file.text)["most_common_pair"]({(1, 2): 1, (3, 4): 2}) == (3, 4)


@pytest.mark.parametrize("name", ["encode", "min"])
def test_a_helper_cannot_take_the_name_of_an_exercise_or_a_builtin(kernel, file, name):
    kernel()(PAIRS.replace("pairs", name), COUNTS.replace("pairs(", f"{name}("))
    assert f"def {name}_2(" in file.text
    assert name not in alone(file.text)


def test_a_table_that_a_loop_fills_in_is_kept_whole(kernel, file):
    table = "BYTES = {}\nfor byte in range(256):\n    BYTES[byte] = bytes([byte])\nprint(BYTES[0])"
    solution = """\
def build_vocabulary(merges):
    known = dict(BYTES)
    for (left, right), new_id in merges.items():
        known[new_id] = known[left] + known[right]
    return known
check(build_vocabulary)"""
    assert "Saved" in kernel()(table, solution)
    assert "print" not in file.text
    assert alone(file.text)["build_vocabulary"]({(97, 98): 256})[256] == b"ab"


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["from minitok import get_pair_counts as Counter", "pairs = list"], "needs minitok"),
        (["def Counter(ids):\n    import minitok\n    return minitok.get_pair_counts(ids)",
          "pairs = list"], "needs minitok"),
        ([PAIRS.replace("Counter, deque", "*")], "plainly defines or imports `Counter`"),
        (["from collections import Counter\nSTEP = []", "STEP.append(1)",
          "pairs = lambda ids: zip(ids, ids[STEP[0]:])"], "works here, but not in"),
    ],
)  # fmt: skip
def test_what_would_not_run_alone_passes_but_is_not_saved(kernel, cells, cause):
    said = kernel()(*cells, COUNTS)
    assert said.startswith("✓") and "not saved" in said and cause in said
    assert not own_file().exists()


def test_edits_by_hand_survive(kernel, file):
    run = kernel()
    run(PAIRS, COUNTS)
    file.edit("Counter(pairs(ids))", "Counter(list(pairs(ids)))")
    file.edit("# Neighbours.", "# A note.\n\n\n\n# My neighbours.")
    file.edit("import Counter", "import Counter, deque")
    own_file().write_bytes(
        b"\xef\xbb\xbf" + f"{file.text}\n\nprint('mine')\n# end\n".replace("\n", "\r\n").encode()
    )
    before = own_file().read_text(encoding="utf-8-sig")
    for solution in (COUNTS, COUNTS.replace("Counter(pairs(ids))", "dict(Counter(pairs(ids)))")):
        assert "that you edited by hand" in run(solution)
    assert "mine" not in run(BEST)
    assert file.text == before.replace("\nprint(", f"\n{BEST.rpartition(chr(10))[0]}\n\n\nprint(")


def test_an_edited_helper_is_used_and_a_deleted_solution_comes_back(kernel, file):
    run = kernel()
    run(PAIRS, COUNTS)
    file.edit("zip(ids, ids[1:])", "zip(ids[:-1], ids[1:])")
    edited = file.text
    run(COUNTS)
    assert file.text == edited
    file.edit(COUNTS.partition("\n\n")[0], "")
    run(COUNTS)
    assert file.text == edited


@pytest.mark.parametrize(
    ("line", "error"),
    [("def (", "SyntaxError"), ("return 1", "SyntaxError"), ("oops", "NameError"),
     ("raise SystemExit", "SystemExit")],
)  # fmt: skip
def test_a_broken_file_is_left_as_it_is_and_the_lesson_goes_on(kernel, file, line, error):
    kernel()(BEST)
    file.edit('."""\n', f'."""\n{line}\n')
    broken, run = file.text, kernel()
    for said in (run(EARLIER), run(PAIRS, COUNTS)):
        assert f"my_tokenizer.py has an error in line 2: {error}" in said
    assert run.names["merge"] is bpe.merge
    assert file.text == broken


def test_a_function_that_an_edit_made_wrong_is_not_used(kernel, file):
    kernel()(BEST)
    file.edit("-counts", "counts")
    said = kernel()(EARLIER)
    assert "Yours" not in said
    assert "my_tokenizer.py: `most_common_pair` is not right yet" in said


def test_without_its_record_the_whole_file_counts_as_edited(kernel, file):
    kernel()(BEST)
    before, record = file.text, work_folder() / ".progress.json"
    record.write_text("[", encoding="utf-8")
    assert "is damaged" in kernel()(BEST)
    record.unlink()
    assert "edited by hand" in kernel()(BEST.replace("    return", "    # New.\n    return"))
    assert file.text == before


def test_a_record_of_version_1_is_read(kernel, file):
    old = "def most_common_pair(counts):\n    return 0"
    saved = {"version": 1, "solved": [], "written": {"most_common_pair": old}, "entry_files": {}}
    work_folder().mkdir()
    (work_folder() / ".progress.json").write_text(json.dumps(saved), encoding="utf-8")
    own_file().write_text(old, encoding="utf-8")
    kernel()(BEST)
    assert file.text == BEST.rpartition("\n")[0] + "\n"


def test_keep_adds_any_function_and_later_solutions_do_not_remove_it(kernel, file):
    run = kernel()
    run(PAIRS, "keep(pairs)", COUNTS, COUNTS.replace("pairs(ids)", "zip(ids, ids[1:])"))
    assert "def pairs(" in file.text
    for wrong in ("keep(get_pair_counts)", "keep(lambda: 1)", "use_yours('marge')"):
        with pytest.raises(MinitokError):
            run(wrong)


def test_a_folder_that_cannot_be_written_does_not_stop_the_lesson(kernel):
    work_folder().write_text("a file", encoding="utf-8")
    assert "not saved" in kernel()(BEST)


def test_progress(kernel, file, capsys):
    def command(**options):
        progress(**options)
        return capsys.readouterr().out

    assert "Next: unknown_rate, in my-work/01_why_bytes.ipynb" in command()
    assert not work_folder().exists()
    kernel()(PAIRS, COUNTS, BEST, "def byte_ids(t):\n    return list(t.encode())\ncheck(byte_ids)")
    assert "byte_ids" not in file.text
    shown = command()
    assert "2. ✓ get_pair_counts  ✓ most_common_pair  ○ merge\n" in shown
    assert "Next: merge, in my-work/02_pairs_and_merges.ipynb" in shown

    file.edit("-counts", "counts")
    found = json.loads(command(as_json=True))
    tried = {
        one["name"]: one["status"] for one in found["exercises"] if one["status"] != "unsolved"
    }
    assert tried == {"byte_ids": "solved", "get_pair_counts": "solved", "most_common_pair": "wrong"}
    assert found["next"]["name"] == "most_common_pair"


def test_what_an_old_tab_wipes_out_comes_back(kernel, file):
    run = kernel()
    run(EARLIER, TRAIN)
    old_tab = file.text
    run(PAIRS, COUNTS, BEST)
    whole = file.text
    for stale in (old_tab, ""):
        own_file().write_text(stale, encoding="utf-8")
        said = kernel()(EARLIER)
        assert "put back" in said and "Yours: get_pair_counts, most_common_pair" in said
        assert set(split(file.text)) == set(split(whole))


def test_a_misspelt_name_is_pointed_out(kernel, file):
    kernel()(BEST)
    file.edit("def most_common_pair", "def most_comon_pair")
    assert "has most_comon_pair. Did you mean most_common_pair?" in kernel()(EARLIER)


def test_a_helper_from_an_earlier_notebook_and_a_later_exercise_are_found(kernel, file):
    kernel()(PAIRS, COUNTS)
    encode = """\
def encode(text, merges):
    ids = list(text.encode())
    while Counter(pairs(ids)) and (pair := next_merge(ids, merges)):
        ids = merge(ids, pair, merges[pair])
    return ids
encode = check(encode)"""
    assert "Saved in" in kernel()(EARLIER, encode)
    assert "nothing is named `pars`" in kernel()(EARLIER, encode.replace("pairs(", "pars("))
