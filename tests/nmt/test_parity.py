"""The same bytes as subword-nmt 0.3.8, which is run as the oracle."""

import io
import random
import subprocess
import sys
from pathlib import Path

import pytest

from minitok import nmt
from minitok.corpus.manifest import sources
from minitok.nmt.vocabulary import format_vocabulary
from minitok.support.downloads import fetch

learn_bpe = pytest.importorskip("subword_nmt.learn_bpe")
apply_bpe = pytest.importorskip("subword_nmt.apply_bpe")
get_vocab = pytest.importorskip("subword_nmt.get_vocab")

pytestmark = pytest.mark.filterwarnings("ignore:Stopped at", "ignore:No vocabulary")
ORACLE = [sys.executable, "-c", "from subword_nmt.subword_nmt import main; main()"]


def random_text(rng, letters, words=300):
    pool = ["".join(rng.choices(letters, k=rng.randint(1, 9))) for _ in range(words // 2)]
    gaps = [" "] * 8 + ["  ", "\n", " \r\n", "\n\n "]
    return "".join(rng.choice(pool) + rng.choice(gaps) for _ in range(words))


def written_by(function, text, *arguments, **settings):
    output = io.StringIO()
    function(text.splitlines(keepends=True), output, *arguments, **settings)
    return output.getvalue()


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.slow
def test_random_corpora(seed):
    rng = random.Random(seed)
    letters = rng.choice(["ab", "aabcż", "aąя🐈\\.@<", "kotUSA12"])
    text, unseen = random_text(rng, letters), random_text(rng, letters + "x\xa0\t")
    size = rng.choice([30, 400])
    settings = {"min_frequency": rng.choice([1, 2, 5]), "total_symbols": rng.random() < 0.3}
    codes = nmt.learn(text, size, **settings)
    assert str(codes) == written_by(learn_bpe.learn_bpe, text, size, **settings)

    segmented = nmt.Segmenter(codes).apply(text)
    counts = nmt.get_vocabulary(segmented)
    assert format_vocabulary(counts) == written_by(get_vocab.get_vocab, segmented)

    for threshold in (None, 1, 4):
        glossaries = rng.sample(["USA", "[0-9]+", "ab|ż", "a+b", "x*"], rng.randrange(3))
        vocabulary = counts if threshold else None
        ours = nmt.Segmenter(
            codes, vocabulary=vocabulary, threshold=threshold, glossaries=glossaries
        )
        known = {word for word in counts if threshold and counts[word] >= threshold}
        theirs = apply_bpe.BPE(io.StringIO(str(codes)), vocab=known, glossaries=glossaries)
        assert ours.apply(unseen) == "".join(map(theirs.process_line, unseen.splitlines(True)))


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.slow
def test_words_with_no_break_spaces_and_tabs(seed):
    text = random_text(random.Random(seed), "aaabbbcd\xa0\t")
    assert str(nmt.learn(text, 100)) == written_by(learn_bpe.learn_bpe, text, 100)


@pytest.fixture
def same(cli):
    """Run a command in both programs. Compare standard output and the files it is to write."""

    def run(*arguments, files=(), stdin=b""):
        theirs = subprocess.run(
            [*ORACLE, *map(str, arguments)], input=stdin, capture_output=True, check=True
        )
        expected = [theirs.stdout, *(Path(name).read_bytes() for name in files)]
        for name in files:
            Path(name).unlink()
        ours = cli("nmt", *arguments, stdin=stdin)
        found = [ours.stdout, *(Path(name).read_bytes() for name in files)]
        assert any(expected)
        assert [data.split(b"\n") for data in found] == [data.split(b"\n") for data in expected]
        return ours.stdout

    return run


@pytest.mark.slow
def test_flags_and_standard_streams(same, sample):
    text = (sample.parallel["pol"] + "\r\n  kot\u2028kot\u2028 a\x0cb\rkot\x85  ").encode()
    Path("codes").write_bytes(same("learn-bpe", "-s", 300, "-t", "-v", stdin=text))
    words = same("get-vocab", stdin=sample.parallel["eng"].encode())
    same("learn-bpe", "--dict-input", "--symbols=90", "--min-frequency", 9, stdin=words)
    same("apply-bpe", "--glossaries", "nie", "ow.", "-c", "codes", "-m", 99, "-s", "￭", stdin=text)


def test_codes_of_version_one_with_a_vocabulary(same):
    Path("codes").write_bytes(b"k o\nko t\nkot </w>\ny </w>\n")
    Path("vocab").write_bytes(b"kot@@ 5\ny 5\n")
    same("apply-bpe", "-c", "codes", "--vocabulary", "vocab", stdin=b"koty kot koc y\n")


def check_whole_recipe(same, texts, symbols):
    names = [f"vocab{number}" for number in range(len(texts))]
    learning = ["-i", *texts, "-s", symbols, "-o", "codes", "--write-vocabulary", *names]
    same("learn-joint-bpe-and-vocab", *learning, files=["codes", *names])
    for text, name in zip(texts, names, strict=True):
        applying = ["apply-bpe", "-c", "codes", "-i", text]
        same("get-vocab", stdin=same(*applying))
        same(*applying, "--vocabulary", name, "--vocabulary-threshold", 50)
        same(*applying, "--glossaries", "USA", "[0-9]+", "Trump", "-o", "out", files=["out"])


@pytest.mark.slow
def test_the_joint_recipe_on_the_sample(same, sample):
    for language, text in sample.parallel.items():
        Path(language).write_bytes(text.replace("\n", "\r\n").encode())
    check_whole_recipe(same, ["pol", "eng"], 300)


@pytest.mark.slow
@pytest.mark.parametrize("languages", ["pol", "eng", "ces", "ukr", "pol eng", "pol ces", "pol ukr"])
def test_ntrex(same, standard, languages):
    files = {source.file.name: source.file for source in sources()}
    texts = [fetch(files[f"ntrex-{language}.txt"]) for language in languages.split()]
    check_whole_recipe(same, texts, 4_000 // len(texts))
