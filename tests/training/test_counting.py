import gzip
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from minitok import MinitokError, Tokenizer, Weighted, WordCounts, count_words
from minitok.stages import normalizers
from minitok.stages.patterns import PATTERNS
from minitok.training import counting
from tests.support import FIXTURES, any_text


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(counting, "BATCH_CHARS", 20_000)


@pytest.mark.parametrize("name", PATTERNS)
@settings(max_examples=150)
@given(texts=st.lists(any_text, max_size=5))
def test_the_shortcut_equals_the_plain_regex(name, texts):
    texts = texts + texts[:2]
    expected = Counter(word for text in texts for word in regex.findall(PATTERNS[name], text))
    assert dict(count_words(texts, name).words) == dict(expected)


def test_two_spawned_workers_give_the_same_file(sample, small, small_batches):
    tok = Tokenizer.train(iter(sample.train), 1000, special_tokens=["<|endoftext|>"], workers=2)
    assert tok.to_json() == small.to_json()


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_file(sample, small, small_batches):
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with (
        distributed.LocalCluster(host="127.0.0.1", **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        executor = client.get_executor(pure=False)
        tok = Tokenizer.train(sample.train, 1000, "polish", ["<|endoftext|>"], executor=executor)
    assert tok.to_json() == small.to_json()


@pytest.mark.slow
def test_workers_run_from_a_notebook():
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    code = """
from minitok import count_words
print(count_words(["ala ma kota " * 700_000] * 2, workers=2).words[" kota"])
"""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    nbclient.execute(notebook)
    assert notebook.cells[0].outputs[-1].text == "1400000\n"


def test_only_a_few_batches_are_read_ahead(small_batches):
    read, ahead = [], []

    def texts():
        for _ in range(30):
            read.append(1)
            yield "kot " * 6000

    class Watching(ThreadPoolExecutor):
        def submit(self, function, *arguments):
            future = super().submit(function, *arguments)
            result = future.result
            future.result = lambda: (ahead.append(len(read) - len(ahead)), result())[1]
            return future

    with Watching(2) as executor:
        assert count_words(texts(), executor=executor).words["kot"] == 30
    assert max(ahead) <= 6


def test_weights_repeat_a_text():
    assert count_words([Weighted(["a b"], 3), "a"]).words == {"a": 4, " b": 3}
    with pytest.raises(MinitokError, match="whole number"):
        Weighted("a", 0.5)


def test_counts_can_be_saved_added_and_trained_from(sample, tmp_path):
    count_words(sample.train[:3]).save(tmp_path / "a.counts")
    total = WordCounts.load(tmp_path / "a.counts") * 2 + count_words(sample.train[3:])
    direct = Tokenizer.train([Weighted(sample.train[:3], 2), sample.train[3:]], 600)
    assert Tokenizer.train(total, 600).to_json() == direct.to_json()


def test_counts_of_version_1_still_open():
    assert WordCounts.load(FIXTURES / "v1.counts").words == {"żółw": 1, " i": 2, " kot": 2}


def test_unlike_counts_are_not_mixed():
    with pytest.raises(MinitokError, match="gpt2"):
        count_words("a") + count_words("a", "gpt2")
    with pytest.raises(MinitokError, match="<k>"):
        Tokenizer.train(count_words("a"), 300, special_tokens=["<k>"])


@pytest.mark.parametrize("tail", [b'{"a": -1}', b"[]", b"{", b'{"": 1}', b'{"\\ud800": 1}'])
def test_damaged_counts(tmp_path, tail):
    good = (FIXTURES / "v1.counts").read_bytes()
    for data in (good + gzip.compress(tail), good[:-9], tail, gzip.compress(tail)):
        (tmp_path / "a.counts").write_bytes(data)
        with pytest.raises(MinitokError, match=r"a\.counts"):
            WordCounts.load(tmp_path / "a.counts")


def test_the_floor_bounds_memory_and_says_so(monkeypatch):
    monkeypatch.setattr(counting, "BATCH_CHARS", 1)
    monkeypatch.setattr(counting, "WORDS_BEFORE_PRUNING", 3)
    with pytest.warns(UserWarning, match="changes the result"):
        counts = count_words(["x a a b c d", "x"], min_word_count=2)
    assert counts.words == {" a": 2}  # the first "x" was pruned before the second came


def test_a_sequence_is_the_same_in_a_list_and_in_a_tuple():
    def counted(steps):
        return count_words("Aa", normalizer=normalizers.Sequence(steps))

    lower = normalizers.Lowercase()
    assert (counted([lower]) + counted((lower,))).words == {"aa": 2}
    with pytest.raises(MinitokError, match="made with"):
        counted([normalizers.Replace("[", "")]) + counted([normalizers.Replace("(", "")])


@pytest.mark.slow
def test_a_notebook_shows_progress_and_keeps_no_bar():
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    code = """
import time
from minitok.support.progress import with_progress
for _ in with_progress(range(3), "Waiting"):
    time.sleep(0.15)
"""
    seen = []

    class Watching(nbclient.NotebookClient):
        def process_message(self, message, *arguments):
            seen.append(message["content"].get("data", {}).get("text/plain", ""))
            return super().process_message(message, *arguments)

    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    Watching(notebook).execute()
    assert any(text.startswith("Waiting") for text in seen)
    assert not any(output.get("data") or output.get("text") for output in notebook.cells[0].outputs)
