import doctest
import json
import re

import pytest

from minitok import MinitokError, Tokenizer, UnavailableError
from minitok.corpus import load_corpus
from tests.support import FIXTURES, ROOT

pytestmark = pytest.mark.slow
OLD, ADDED = 400, 60
CHAT = [{"role": "user", "content": "Czy się nie da?"}]


@pytest.fixture(scope="module")
def lm():
    pytest.importorskip("torch")
    from minitok import lm

    return lm


@pytest.fixture(scope="module")
def english(lm):
    return lm.mixed_passages([load_corpus("sample").including("english").domains["english"]])


@pytest.fixture(scope="module")
def polish(lm, sample):
    return lm.mixed_passages(sample.domains.values())


@pytest.fixture
def make(english, tmp_path):
    """Save a tiny model with random weights and an English tokenizer."""
    import torch
    import transformers

    def save(kind="llama", rows=OLD, tied=True, **settings):
        torch.manual_seed(0)
        tokenizer = Tokenizer.train(english, OLD - 4).with_chat_template("chatml")
        assert tokenizer.vocab_size == OLD
        sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1}
        config = transformers.AutoConfig.for_model(
            kind, vocab_size=rows, tie_word_embeddings=tied, num_attention_heads=2,
            num_key_value_heads=2, **sizes, **settings,
        )  # fmt: skip
        transformers.AutoModelForCausalLM.from_config(config).save_pretrained(tmp_path / "old")
        tokenizer.save_pretrained(tmp_path / "old")
        return tmp_path / "old"

    return save


def extended(lm, model, polish, count=ADDED):
    tokenizer = model.tokenizer.extend(polish, model.tokenizer.vocab_size + count)
    return lm.with_tokenizer(model, tokenizer)


@pytest.mark.parametrize(
    ("kind", "rows", "tied"),
    [("llama", 400, True), ("llama", 400, False), ("llama", 416, True), ("phi", 512, False)],
)
def test_tables_grow_train_and_load_again(lm, make, polish, english, tmp_path, kind, rows, tied):
    old = lm.LanguageModel.load(make(kind, rows, tied))
    before = old.input_rows.clone(), old.output_rows.clone()
    new = extended(lm, old, polish)
    assert (new.output_rows is new.input_rows) == tied
    for table, was in zip((new.input_rows, new.output_rows), before, strict=True):
        assert len(table) == max(rows, OLD + ADDED)
        assert table[:OLD].equal(was[:OLD])
        for new_id, ids in lm.old_pieces(old.tokenizer, new.tokenizer).items():
            assert old.tokenizer.decode_bytes(ids) == new.tokenizer.token_bytes(new_id)
            assert table[new_id].allclose(was[ids].mean(dim=0))

    trained = lm.train_output_layer(new, polish[3:40], english, steps=30)
    assert trained.bits_per_byte(polish[:3]) < 0.98 * new.bits_per_byte(polish[:3])
    assert trained.input_rows.equal(new.input_rows)
    assert old.input_rows.equal(before[0]) and old.output_rows.equal(before[1])
    for name, model in (("new", new), ("trained", trained)):
        model.save(tmp_path / name)
        assert lm.LanguageModel.load(tmp_path / name).bits([5, 450]) == model.bits([5, 450])


def test_a_model_that_rescales_its_scores_is_not_trained(lm, make, polish, english):
    model = lm.LanguageModel.load(make("granite", logits_scaling=8.0))
    with pytest.raises(MinitokError, match="--steps 0"):
        lm.train_output_layer(model, polish[:2], english, steps=1)


def test_the_command(lm, make, cli, tmp_path, sample):
    from transformers import AutoTokenizer

    old = make()
    command = ["lm", "adapt", old, "--add", ADDED, "--corpus", "sample", "--steps", 2]
    rows = json.loads(cli(*command, "-o", "new", "--test-passages", 2, "--json").out)
    assert [row["model"] for row in rows[:3]] == ["original", "new tokens", "trained"]
    assert {row["text"] for row in rows} == {*sample.heldout, "english"}
    assert rows[0]["token_share"] == 1 and rows[2]["token_share"] < 0.9
    saved = json.loads((tmp_path / "new" / "new_tokens.json").read_text(encoding="utf-8"))
    released = json.loads((FIXTURES / "release-0.1.0/stored/new_tokens.json").read_bytes())
    assert saved | {"old_ids": released["old_ids"]} == released
    assert list(saved["old_ids"]) == [str(i) for i in range(OLD, OLD + ADDED)]
    ids = AutoTokenizer.from_pretrained("new").apply_chat_template(CHAT)["input_ids"]
    assert ids == Tokenizer.load("new").apply_chat_template(CHAT) and max(ids) >= OLD

    command += ["--test-passages", 0, "-o"]
    (tmp_path / "own.txt").write_text(sample.train[0] + " ćmaćma" * 500, encoding="utf-8")
    assert cli(*command, "new", "--text", "own.txt").code == 0
    assert len(Tokenizer.load("new").encode(" ćmaćma")) == 1
    assert cli(*command, old).refused("is also an input")
    (tmp_path / "new" / "config.json").write_text("{}")
    assert cli(*command, "new").refused("--force")


def test_what_is_no_model_is_refused(lm, make, small, tmp_path):
    small.save_pretrained(tmp_path / "bare")
    (make() / "model.safetensors").write_bytes(b"cut off")
    for name in (tmp_path / "bare", tmp_path / "old", "no/such-model", "./no/such/folder"):
        cause = "no local file" if name == "no/such-model" else "no model|no folder"
        with pytest.raises(MinitokError, match=cause):
            lm.LanguageModel.load(name)


def test_a_tokenizer_that_moved_an_id_is_refused(lm, small):
    with pytest.raises(MinitokError, match="extend"):
        lm.old_pieces(small, small.with_vocab_size(500))


def real(lm, name):
    try:
        return lm.LanguageModel.load(name)
    except UnavailableError:
        pytest.skip(f"needs {name} in Hugging Face's cache: load it once with the internet")


def test_smollm2_needs_fewer_tokens_and_keeps_its_english(lm, standard, tmp_path):
    from transformers import pipeline

    old = real(lm, "HuggingFaceTB/SmolLM2-135M-Instruct")
    new = extended(lm, old, lm.mixed_passages(standard.domains.values()), 2000)
    pud = standard.heldout["pud"]
    assert len(new.encode(pud)) <= 0.72 * len(old.encode(pud))
    table = lm.evaluate({"old": old, "new": new}, {"english": standard.english}, passages=4)
    assert 0 < table["change"][1] < 0.05
    new.save(tmp_path)
    chat = [{"role": "user", "content": "What is the capital of Poland?"}]
    reply = pipeline("text-generation", str(tmp_path))(chat, max_new_tokens=8, do_sample=False)
    assert "Warsaw" in reply[0]["generated_text"][-1]["content"]


def test_the_missing_bytes_count_as_added(lm, cli):
    real(lm, name := "HuggingFaceTB/SmolLM2-135M-Instruct")
    result = cli("lm", "adapt", name, "--add", 21, "-o", "new", "--corpus", "sample")
    assert result.refused("--add must exceed 21")


def test_gpt2_adapts(lm, polish, english, tmp_path):
    new = extended(lm, real(lm, "openai-community/gpt2"), polish, 300)
    lm.train_output_layer(new, polish[1:], english[1:], steps=6).save(tmp_path)
    trained = lm.LanguageModel.load(tmp_path)
    assert trained.bits_per_byte(polish[:1]) < new.bits_per_byte(polish[:1])


def test_the_examples_in_the_docstrings(lm):
    for module in (lm.texts, lm.new_tokens):
        failed, tried = doctest.testmod(module)
        assert tried and not failed


def test_the_public_names_are_listed(lm):
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    [row] = re.findall(r"^\| `minitok.lm` \|(.*)", page, re.MULTILINE)
    assert set(re.findall(r"`(\w+)`", row)) == set(lm.__all__)
