"""The oracle is llama.cpp's own `llama-tokenize`."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from minitok import MinitokError, Tokenizer
from minitok.stages.normalizers import NFC
from minitok.stages.patterns import QWEN2_PATTERN
from tests.support import ROOT

pytestmark = pytest.mark.slow
EMOJI = "🐢👩‍💻 🇵🇱\tI'LL 1234567 z\u0307\r\n\n  koniec\n  "


@pytest.fixture(autouse=True)
def _gguf():
    pytest.importorskip("gguf")  # not at the top, since it takes seconds


def ids_in_llama(vocabulary, text):
    if not shutil.which("llama-tokenize"):
        pytest.skip("needs llama-tokenize, from llama.cpp")
    command = ["llama-tokenize", "-m", vocabulary, "--stdin", "--ids", "--no-escape"]
    done = subprocess.run(command, input=text.encode(), capture_output=True, check=True)
    return json.loads(done.stdout)


def test_a_megabyte_of_mixed_text(cli, standard):
    code = [path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("corpora/code/*"))]
    parts = [*standard.heldout.values(), standard.english, standard.parallel["eng"], *code]
    text = EMOJI.join([*parts, "<|im_end|>", ""])
    assert len(text.encode()) > 10**6
    assert cli("convert", "pl-en-32k-v2", "-o", "v2.gguf").code == 0
    assert ids_in_llama("v2.gguf", text) == Tokenizer.load("pl-en-32k-v2").encode(
        text, special="parse"
    )


@pytest.mark.parametrize("pattern", ["gpt2", "cl100k", QWEN2_PATTERN], ids=range(3))
def test_each_pattern_that_it_knows(pattern, sample, tmp_path):
    tok = Tokenizer.train(sample.train, 2000, pattern, single_digits=pattern == "cl100k")
    tok.save(tmp_path / "a.gguf")
    text = EMOJI.join([*sample.heldout.values(), sample.english, ""])
    assert ids_in_llama(tmp_path / "a.gguf", text) == tok.encode(text)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"pattern": "polish"}, "list of patterns"),
        ({"pattern": "gpt2", "normalizer": NFC()}, "normalizer"),
        ({"pattern": "gpt2", "shortest_path": True}, "not BPE"),
    ],
)
def test_what_llama_cannot_reproduce_is_refused(settings, cause, cli):
    with pytest.raises(MinitokError, match=f"{cause}.*cl100k"):
        Tokenizer.train("kot kotek", 258, **settings).save("a.gguf")
    assert not list(Path().iterdir())


def test_the_documented_way_runs_a_trained_model_in_llama(cli):
    torch, library = pytest.importorskip("torch"), pytest.importorskip("transformers")
    if not shutil.which("llama-completion"):
        pytest.skip("needs llama-completion, from llama.cpp")
    tok, text = Tokenizer.load("pl-en-32k-v2"), "Ala ma kota, a kot ma żółwia, a żółw ma dom."
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 1}
    model = library.LlamaForCausalLM(library.LlamaConfig(num_attention_heads=2, **sizes))
    ids, optimizer = torch.tensor([tok.encode(text)]), torch.optim.Adam(model.parameters(), 0.005)
    for _ in range(60):
        optimizer.zero_grad()
        model(ids, labels=ids).loss.backward()
        optimizer.step()
    model.save_pretrained("my-model")
    tok.save_pretrained("my-model")

    assert cli("convert", "my-model", "-o", "vocabulary.gguf").code == 0
    pages = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
    exec(re.search(r"(?s)```py\n(import gguf.*?)```", pages)[1], {})
    rest = ids.shape[1] - len(tok.encode("Ala ma"))
    command = f"llama-completion -m my-model.gguf -no-cnv --temp 0 -n {rest} -t 1 -p"
    written = subprocess.run([*command.split(), "Ala ma"], capture_output=True, input=b"").stdout
    assert written.decode().strip() == text
