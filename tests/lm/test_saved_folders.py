"""The oracle is the model: it must load from what we save, and write what it wrote before."""

import json
import shutil
from pathlib import Path

import pytest

from minitok import MinitokError, Tokenizer
from minitok.stages.normalizers import NFC
from minitok.stages.patterns import QWEN2_PATTERN

pytestmark = pytest.mark.slow
TEXT = "The capital of Poland is"


@pytest.fixture(scope="module")
def library():
    pytest.importorskip("torch")
    return pytest.importorskip("transformers")


def tiny_qwen(library, folder, sample):
    tok = Tokenizer.train(sample.train, 600, QWEN2_PATTERN, ["<|endoftext|>"], normalizer=NFC())
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1}
    heads = {"num_attention_heads": 2, "num_key_value_heads": 2}
    config = library.Qwen2Config(vocab_size=610, eos_token_id=599, **sizes, **heads)
    library.Qwen2ForCausalLM(config).save_pretrained(folder)
    tok.replace(named_tokens={"eos_token": "<|endoftext|>"}).save_pretrained(folder)


@pytest.fixture(params=["openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M-Instruct", "qwen2"])
def model(request, library, cli, sample):
    from minitok.lm.pretrained import model_folder

    Path("a.txt").write_text(sample.train[-1], encoding="utf-8")
    if request.param == "qwen2":
        tiny_qwen(library, "model", sample)
    else:
        try:
            shutil.copytree(model_folder(request.param), "model")
        except MinitokError:
            pytest.skip(f"needs {request.param}: load it once with the internet")
    yield "model"
    for weights in Path().rglob("*.safetensors"):
        weights.unlink()


def written_by(library, folder):
    tok = library.AutoTokenizer.from_pretrained(folder)
    model = library.AutoModelForCausalLM.from_pretrained(folder)
    for text in (TEXT, "Zażółć 1234 gęślą jaźń, że hej!"):
        assert tok.encode(text) == Tokenizer.load(folder).encode(text)
    assert len(tok) <= model.config.vocab_size == len(model.get_input_embeddings().weight)
    inputs = tok(TEXT, return_tensors="pt")
    assert set(inputs) == {"input_ids", "attention_mask"}
    return tok.decode(model.generate(**inputs, max_new_tokens=4, do_sample=False)[0])


def test_the_model_works_after_each_command(model, library, cli):
    before, size = written_by(library, model), Tokenizer.load(model).vocab_size
    assert cli("convert", model, "-o", model, "--force").code == 0
    assert written_by(library, model) == before

    extend = ["train", "a.txt", "--extend", model, "--vocab-size", size + 40, "--force", "-o"]
    assert cli(*extend, model).refused("config.json")
    network = library.AutoModelForCausalLM.from_pretrained(model)
    network.resize_token_embeddings(size + 40)
    network.save_pretrained("larger")
    assert cli(*extend, "larger").code == 0
    assert written_by(library, "larger").startswith(TEXT)

    adapt = ["--add", 40, "--steps", 0, "--test-passages", 0, "--corpus", "sample", "-o", "adapted"]
    assert cli("lm", "adapt", model, *adapt).code == 0
    assert written_by(library, "adapted").startswith(TEXT)


def test_a_model_whose_download_is_cut_short_is_one_message(library, server, cli, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    files = "/owner/model/resolve/main/"
    server.routes[files + "config.json"] = json.dumps({"model_type": "gpt2"}).encode()
    server.routes[files + "model.safetensors"] = lambda h: h.reply(200, b"", Content_Length=999)
    command = ["lm", "adapt", "owner/model", "--add", 9, "--corpus", "sample", "-o", "out"]
    assert cli(*command).refused("could not be downloaded")
