import inspect
import pickle

import numpy as np
import pytest

from minitok import MinitokError, Tokenizer

TOK = Tokenizer.from_merges({(97, 98): 256}, "gpt2", ["<pad>"]).with_chat_template("chatml")
SOUND = {
    "texts": ["a"],
    "text": "a",
    "source": "pl-32k",
    "merges": {},
    "vocab_size": 300,
    "probability": 0.1,
    "template": "chatml",
    "contents": ["a"],
    "path": "t.json",
    "folder": "t",
    "messages": [{"role": "user", "content": "a"}],
    "ids": [97],
    "token_id": 97,
}
METHODS = [n for n in dir(TOK) if inspect.ismethod(getattr(TOK, n)) and not n.startswith("_")]


@pytest.mark.parametrize("name", [*METHODS, "__call__"])
def test_every_method_names_a_wrong_type_and_an_unknown_keyword(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    method = getattr(TOK, name)
    listed = [p for p in inspect.signature(method).parameters.values() if p.kind != p.VAR_KEYWORD]
    sound = {p.name: SOUND[p.name] for p in listed if p.default is p.empty}
    for wrong in [*(p.name for p in listed), "return_tensors"]:
        with pytest.raises(MinitokError, match=wrong):
            method(**sound | {wrong: object()})


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: TOK(["a", "b", "c"]), "tok.batch"),
        (lambda: TOK(["a", "b"]), "tok.batch"),
        (lambda: TOK.encode(["a"]), "encode_batch"),
        (lambda: TOK.encode(b"a"), "must be str"),
        (lambda: TOK.encode(), "missing"),
        (lambda: TOK.encode("a", add_special_tokens="no"), "must be bool"),
        (lambda: TOK.batch([["a", "b", "c"]]), "two texts"),
        (lambda: TOK.batch([("a", None)]), "None"),
        (lambda: TOK.batch([{"a": 1}]), "must be a string"),
        (lambda: TOK.encode_batch(["a", None]), "None"),
        (lambda: TOK.decode([[97, 98]]), "row by row"),
        (lambda: TOK.decode([97.0]), "float"),
        (lambda: TOK.decode("97"), "whole numbers"),
        (lambda: list(TOK.decode_stream([[97]], skip_special_tokens=True)), "whole numbers"),
        (lambda: TOK.with_tokens([1]), "must be a string"),
        (lambda: TOK.replace(normalizer="NFC"), "must be Normalizer"),
        (lambda: TOK.replace(added_tokens=["<s>"]), "with_tokens"),
        (lambda: TOK("a", padding=True, padding_side="up"), "padding_side"),
        (lambda: TOK("a", pad_to_multiple_of=8), "padding=True"),
        (lambda: TOK("a", max_lenght=8), "Did you mean max_length"),
        (lambda: Tokenizer("gpt2"), "must be Model"),
        (lambda: Tokenizer.train("a", vocab=300), "Did you mean vocab_size"),
        (lambda: Tokenizer.train("a", 300, min_count="2"), "min_count"),
        (lambda: Tokenizer.train(["a", None], 300), "None"),
        (lambda: Tokenizer.train("a", 300, "pl"), "polish, gpt2, cl100k, o200k"),
        (lambda: Tokenizer.from_merges({}, "cl100k "), "polish, gpt2, cl100k, o200k"),
    ],
)
def test_slips(call, cause):
    with pytest.raises(MinitokError, match=cause):
        call()


def test_numpy_numbers_are_numbers():
    assert TOK.decode(np.array([97, 256])) == "aab"
    assert TOK.token_bytes(np.uint16(256)) == b"ab"
    assert TOK("xyz", max_length=np.int64(2), add_special_tokens=np.True_).ids == [120, 121]
    assert TOK.encode_batch(np.array(["ab"])) == [[256]]


def test_the_options_of_transformers_work():
    assert TOK("x", text_pair="yz", truncation="only_second", max_length=2).ids == [120, 121]
    assert TOK("xyz", truncation="do_not_truncate", padding="do_not_pad", max_length=1).ids == [
        *b"xyz"
    ]
    assert TOK("x", padding=True, padding_side="left", pad_to_multiple_of=2).ids == [257, 120]


def test_methods_can_be_sent_to_another_process():
    TOK.apply_chat_template(SOUND["messages"])
    assert pickle.loads(pickle.dumps(TOK.encode))("ab") == [256]


def test_a_final_slash_means_a_folder(tmp_path):
    TOK.save(f"{tmp_path}/out/")
    assert (tmp_path / "out" / "tokenizer.json").is_file()
