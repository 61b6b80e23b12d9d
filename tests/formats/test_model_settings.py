import json

import pytest

from minitok import MinitokError, Tokenizer

OLD = Tokenizer.from_merges([(97, 98)], "gpt2", ["</s>"]).replace(
    named_tokens={"eos_token": "</s>"}
)


def write(folder, name, **settings):
    (folder / name).write_text(json.dumps(settings), encoding="utf-8")


def test_a_models_files_follow_the_tokenizer(tmp_path):
    OLD.save_pretrained(tmp_path)
    write(tmp_path, "config.json", vocab_size=258, eos_token_id=257, bos_token_id=257)
    write(tmp_path, "generation_config.json", eos_token_id=257)
    new = Tokenizer.load(tmp_path).with_chat_template("chatml")
    new.save_pretrained(tmp_path)
    ends = {"eos_token_id": [new.vocab["<|im_end|>"], 257]}
    assert json.loads((tmp_path / "generation_config.json").read_bytes()) == ends
    config = json.loads((tmp_path / "config.json").read_bytes())
    assert config == {"vocab_size": 262, "bos_token_id": 257, **ends}


def test_an_older_vocabulary_is_put_aside(tmp_path):
    write(tmp_path, "vocab.json", **OLD.vocab)
    (tmp_path / "merges.txt").write_bytes(b"a b")
    with pytest.warns(UserWarning, match=r"\.old"):
        Tokenizer.from_merges([(99, 100)], "gpt2").save_pretrained(tmp_path)
    assert not (tmp_path / "vocab.json").exists()
    assert (tmp_path / "merges.txt.old").read_bytes() == b"a b"


@pytest.mark.parametrize(
    ("new", "config", "cause"),
    [
        (OLD.with_tokens(["<x>"]), {"vocab_size": 258}, "rows for 258"),
        (Tokenizer.from_merges([(99, 100)]), {"vocab_size": 258}, "mean other tokens"),
        (OLD, {"model_type": "qwen2"}, "Qwen's own pattern"),
    ],
)
def test_what_cannot_agree_is_refused(tmp_path, new, config, cause):
    OLD.save_pretrained(tmp_path)
    write(tmp_path, "config.json", **config)
    (tmp_path / "model.safetensors").touch()
    with pytest.raises(MinitokError, match=rf"config\.json.*{cause}"):
        new.save_pretrained(tmp_path)
    assert Tokenizer.load(tmp_path).vocab == OLD.vocab


def test_only_a_model_of_berts_kind_gets_type_ids(tmp_path, outside):
    for name, has_them in (
        ("openai-community/gpt2", False),
        ("google-bert/bert-base-uncased", True),
    ):
        Tokenizer.load(outside(name)).save_pretrained(tmp_path / name)
        config = (tmp_path / name / "tokenizer_config.json").read_text(encoding="utf-8")
        assert ("token_type_ids" in config) == has_them
