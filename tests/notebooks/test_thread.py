"""From the first merge to an entry, in a new kernel for each notebook."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import regex

pytest.importorskip("nbclient")

from minitok import MinitokError, UnavailableError
from minitok.corpus import Corpus, Document
from minitok.corpus.manifest import sources
from minitok.measure.subjects import as_subject
from minitok.support.downloads import fetch
from minitok.workshop import examples
from minitok.workshop.learner.blocks import split
from minitok.workshop.learner.folder import EXTRA, NOTEBOOKS
from minitok.workshop.learner.progress import current_progress
from notebooks.tools import course, running
from tests.support import ROOT

OURS = course.find(NOTEBOOKS)
THREAD = OURS[1:6]
(IDEA,) = course.find(["17"])

# In another style than the folded solutions. The first of a pair goes into a cell of its own.
SOLUTIONS = {
    "get_pair_counts": (
        "def pairs(row):\n    return [(row[i], row[i + 1]) for i in range(len(row) - 1)]",
        """
    tally = {}
    for key in pairs(ids):
        tally[key] = tally.get(key, 0) + 1
    return tally""",
    ),
    "most_common_pair": ("", "return max(sorted(counts), key=counts.get)"),
    "merge": (
        "",
        """
    out, free = [], False
    for token in ids:
        if free and (out[-1], token) == pair:
            out[-1], free = new_id, False
        else:
            out.append(token)
            free = True
    return out""",
    ),
    "train": (
        "BYTES = 256\n\ndef spell(text):\n    return [*text.encode()]",
        """
    row, found = spell(text), {}
    while len(row) > 1 and BYTES + len(found) < vocab_size:
        best = most_common_pair(get_pair_counts(row))
        row = merge(row, best, found.setdefault(best, BYTES + len(found)))
    return found""",
    ),
    "build_vocabulary": (
        "",
        """
    known = [bytes([n]) for n in range(BYTES)]
    for a, b in merges:
        known.append(known[a] + known[b])
    return dict(enumerate(known))""",
    ),
    "encode": (
        "def pairs(row, merges):\n    return [p for p in get_pair_counts(row) if p in merges]",
        """
    row = list(text.encode())
    while ready := pairs(row, merges):
        first = min(ready, key=merges.get)
        row = merge(row, first, merges[first])
    return row""",
    ),
    "decode": (
        "",
        'return str(b"".join(map(build_vocabulary(merges).get, ids)), "utf-8", "replace")',
    ),
    "split_words": ("import re", r'return re.findall(r" ?(?:\w+|[^\s\w]+)|\s", text)'),
    "count_words": (
        "from itertools import chain",
        "return Counter(chain(*map(regex.compile(pattern).findall, texts)))",
    ),
    "train_on_words": (
        "from collections import defaultdict\n\n"
        "def pairs(rows):\n"
        "    total = defaultdict(int)\n"
        "    for row, times in rows:\n"
        "        for pair in zip(row, row[1:]):\n"
        "            total[pair] += times\n"
        "    return total",
        """
    rows, found = [(list(word.encode()), n) for word, n in word_counts.items()], {}
    while len(found) < vocab_size - 256 and (total := pairs(rows)):
        top = max(total.values())
        best = most_common_pair({pair: n for pair, n in total.items() if n == top})
        found[best] = 256 + len(found)
        rows = [(merge(r, best, found[best]) if best[1] in r else r, n) for r, n in rows if r[1:]]
    return found""",
    ),
    "encode_words": ("", "return [*chain.from_iterable(encode(w, merges) for w in words)]"),
    "encode_gpt4": (
        "",
        """
    moved = {n: ranks[bytes([n])] for n in range(256)}
    return [moved.get(n, n) for n in encode_words(regex.findall(GPT4_PATTERN, text), merges)]""",
    ),
    "fertility": ("", 'return len(ids) / len(regex.findall(r"\\S+", text))'),
    "premium": ("", "(ours, _), (theirs, _) = polish, english\n    return ours / theirs"),
}

ALONE = """
import importlib.util, json, sys
import my_tokenizer as mine

assert importlib.util.find_spec("minitok") is None
texts = json.load(sys.stdin)
merges = mine.train_on_words(mine.count_words([texts[0][:2000]], mine.GPT4_PATTERN), 400)
assert len(merges) == 144 and len(mine.train(texts[0][:500], 300)) == 44
ranks = mine.read_ranks(sys.argv[1])
gpt4 = mine.recover_merges(ranks)
for text in texts:
    assert mine.decode(mine.encode_words(mine.split_words(text), merges), merges) == text
print(json.dumps([mine.encode_gpt4(text, gpt4, ranks) for text in texts]))
"""


def filled(path, solutions, edits=None):
    notebook = course.read(path)
    for cell in course.cells(notebook, "code"):
        cell.source = cell.source.replace("SECONDS = 60", "SECONDS = 1")
        cell.source = cell.source.replace('NAME = ""', 'NAME = "Żaneta K."')
        for old, new in (edits or {}).items():
            cell.source = cell.source.replace(old, new)
        for name in solutions.keys() & set(course.CHECK_LINE.findall(cell.source)):
            helpers, body = solutions[name]
            cell.source = cell.source.replace("raise NotImplementedError", body.strip())
            notebook.cells.insert(notebook.cells.index(cell), course.code_cell(helpers, name))
    return notebook


def choosing(**weights):
    return {"TRIAL_WEIGHTS = {}": f"TRIAL_WEIGHTS = {weights}"}


def printed(notebook):
    return "".join(output.get("text", "") for output in course.outputs(notebook))


def shown(notebook):
    """What the cells print, their tables and tokens, and the labels of their plots."""
    outputs = list(course.outputs(notebook))
    texts = [one.get("data", {}).get("text/plain", "") for one in outputs]
    labels = [one.get("metadata", {}).get("image/png", {}).get("alt", "") for one in outputs]
    return "\n".join([printed(notebook), *texts, *labels])


def answer(folder):
    answers = iter(
        [
            "I used the workshop's corpus and the default pattern.",
            "On held-out texts, with words split at white space.",
            "The bigger vocabulary needed clearly fewer tokens on every text.",
            "English became more expensive than Polish, which I did not expect.",
        ]
    )
    text = (folder / "README.md").read_text(encoding="utf-8")
    text = re.sub(r"^## .*", lambda heading: f"{heading[0]}\n\n{next(answers)}", text, flags=re.M)
    (folder / "README.md").write_text(text, encoding="utf-8")


def results(folder):
    return json.loads((folder / "results.json").read_text(encoding="utf-8"))


@pytest.fixture
def clone(tmp_path, monkeypatch):
    (tmp_path / "participants").mkdir()
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    monkeypatch.setenv("MINITOK_WORK", str(tmp_path / "my-work"))
    return tmp_path


@pytest.fixture
def ukrainian(tmp_path, monkeypatch):
    """A class's corpus with two domains, and with no parallel text and no "news"."""
    file = next(source.file for source in sources() if source.file.name == "ntrex-ukr.txt")
    try:
        lines = fetch(file).read_text(encoding="utf-8").splitlines()
    except UnavailableError:
        pytest.skip("needs ntrex-ukr.txt: set MINITOK_MIRROR or run `minitok corpus fetch`")
    parts = {"train/ranok": lines[:1200], "train/vechir": lines[1200:1700]}
    for name, part in (parts | {"heldout/решта": lines[1700:]}).items():
        path = tmp_path / "uk" / f"{name}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(part), encoding="utf-8")
    monkeypatch.setenv("MINITOK_CORPUS", str(tmp_path / "uk"))


@pytest.mark.slow
def test_the_learners_code_becomes_an_entry_and_runs_alone(standard, outside, clone, cli):
    ranks = outside("cl100k_base")
    for path in THREAD:
        ran = running.execute(filled(path, SOLUTIONS, choosing(wikipedia=3)), clone)
        assert course.verdicts(ran) == [
            (name, "unsolved" if name in EXTRA else "solved") for name in NOTEBOOKS[path.stem]
        ]
        assert re.findall("for now: (.*)", printed(ran)) in ([], ["train_fast."])
        assert "False" not in printed(ran) and "✗" not in printed(ran)

    entry = clone / "participants" / "Żaneta K"
    assert [finding["kind"] for finding in results(entry)["findings"]] == ["write-up"]
    write_up = (entry / "README.md").read_text(encoding="utf-8")
    assert "tokenizer.json" in write_up and "1.68" not in write_up  # as with every weight at 1
    assert '"wikipedia" = 3' in (entry / "recipe.toml").read_text(encoding="utf-8")
    assert "Next: answer the questions" in str(current_progress())
    answer(entry)
    assert cli("check", entry).code == 0
    assert [one["track"] for one in results(entry)["tokenizers"]] == ["standard"] * 2
    assert "Next: open a pull request" in str(current_progress())

    source = (entry / "my_tokenizer.py").read_text(encoding="utf-8")
    assert "minitok" not in source and "NotImplementedError" not in source
    alone = clone / "alone"
    shutil.copytree(Path(regex.__file__).parent, alone / "regex")
    shutil.copy(entry / "my_tokenizer.py", alone)
    code = (ROOT / "minitok" / "bpe.py").read_text(encoding="utf-8")
    texts = [standard.heldout["news"][:20_000], standard.english[:20_000], code, "🐢👩‍💻 \n\n  \n"]
    ids = subprocess.check_output(
        [sys.executable, "-E", "-S", "-c", ALONE, ranks],
        cwd=alone,
        input=json.dumps(texts).encode(),
    )
    assert json.loads(ids) == list(map(as_subject("cl100k_base").encode, texts))


@pytest.mark.slow
def test_with_nothing_solved_and_no_network_it_says_what_it_skips(no_data, clone, cli):
    said = "".join(printed(running.execute(filled(path, {}), clone)) for path in THREAD[-2:])
    assert "Skipped: the comparison with tiktoken" in said
    assert "Yours" not in said and "False" not in said
    entry = clone / "participants" / "Żaneta K"
    assert "My own functions" not in (entry / "README.md").read_text(encoding="utf-8")
    answer(entry)
    assert cli("check", entry).code == 0
    assert results(entry)["provisional"]


@pytest.mark.slow
def test_a_ukrainian_class_gets_from_the_first_notebook_to_an_idea(ukrainian, outside, clone, cli):
    for name in ("cl100k_base", "o200k_base"):
        outside(name)
    edits = choosing(vechir=4) | {
        "return [word]": "return [word[:3], word[3:]]",
        "SEGMENT = None": 'SEGMENT = r"^.{3}"',
    }
    said = [shown(running.execute(filled(p, SOLUTIONS, edits), clone)) for p in [*OURS[:6], IDEA]]
    assert all(re.search("[а-я]", text) for text in said)
    assert (
        re.findall("·się|dom[uy]|dobrze|polskiego|wielmo|Mistral|premium +zł", "".join(said)) == []
    )
    assert said[5].count("Skipped") == 3
    assert "frequency_table" in said[6] and "functions gave: True" in said[6]

    entry = clone / "participants" / "Żaneta K"
    answer(entry)
    assert cli("check", entry).code == 0
    assert [one["track"] for one in results(entry)["tokenizers"]] == ["standard"] * 4

    before = {path: path.read_bytes() for path in entry.glob("*tokenizer.json")}
    running.execute(filled(THREAD[-1], SOLUTIONS, edits), clone)
    assert {path: path.read_bytes() for path in entry.glob("*tokenizer.json")} == before


@pytest.mark.slow
def test_a_class_with_no_network_can_use_its_own_corpus(ukrainian, no_data, clone):
    first, last = (shown(running.execute(filled(p, {}), clone)) for p in (OURS[0], THREAD[-1]))
    assert "Skipped: GPT-4's vocabulary" in first
    assert "Wrote participants/Żaneta K" in last


@pytest.mark.parametrize(
    ("text", "word"),
    [("Він не знав, що не так.\nТак!", "не"), ("我喜欢乌龟。你喜欢吗？", "喜欢"), ("12 34", "12")],
)
def test_examples_come_from_any_script(text, word):
    corpus = Corpus("own", [Document("a", "a", text)], {"short": "?", "long": text}, {}, "")
    assert examples.common_word(corpus, 2) == word
    assert examples.heldout_text(corpus) == text
    assert text.startswith(examples.heldout_sentence(corpus) or "nothing")


@pytest.mark.parametrize(
    ("weights", "message"),
    [({"prawo": 2}, "Choose from 'law'"), ({"law": 0}, "from 1"), ({"law": 1.5}, "whole number")],
)
def test_a_weight_that_no_recipe_takes_is_refused_at_once(weights, message):
    with pytest.raises(MinitokError, match=message):
        examples.weighted_words({"law": {"art": 1}}, weights)


@pytest.mark.parametrize("path", OURS, ids=lambda path: path.stem)
def test_progress_knows_the_exercises_of_each_notebook(path):
    notebook = course.read(path)
    assert tuple(course.exercise_names(notebook)) == NOTEBOOKS[path.stem]
    prose = "".join(cell.source for cell in course.cells(notebook, "markdown"))
    assert prose.count("### Extra exercise") == len(EXTRA & set(NOTEBOOKS[path.stem]))


@pytest.mark.parametrize("path", [*OURS, IDEA], ids=lambda path: path.stem)
def test_any_cell_can_be_run_again(path):
    """A name that one cell takes from another must be set in one cell only."""
    cells = [split(cell.source) for cell in course.cells(course.read(path), "code")]
    sets = [{name for block in cell for name in block.names} for cell in cells]
    taken = {
        name
        for cell, own in zip(cells, sets, strict=True)
        for block in cell
        for name in block.uses
        if name not in own
    }
    assert {name for name in taken if sum(name in own for own in sets) > 1} == set()
