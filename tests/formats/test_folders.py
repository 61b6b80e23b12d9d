import json
import shutil

import pytest

from minitok import MinitokError, Tokenizer
from minitok.errors import MinitokWarning
from tests.support import EXACT_MODELS, UNIGRAM_MODELS, random_texts


@pytest.mark.slow
@pytest.mark.parametrize("model", ["bpe", "char-bpe", "wordpiece", "unigram"])
def test_transformers_loads_our_folder(model, sample, tmp_path):
    transformers = pytest.importorskip("transformers")
    tok = Tokenizer.train(sample.train, 600, model=model)
    tok.save_pretrained(tmp_path)
    oracle, text = transformers.AutoTokenizer.from_pretrained(tmp_path), sample.heldout["news"]
    assert oracle(text)["input_ids"] == tok.encode(text)
    assert oracle.decode(tok.encode(text)) == tok.decode(tok.encode(text))
    if model == "wordpiece":
        assert oracle("a", "b")["token_type_ids"] == tok("a", "b").type_ids


def test_a_folder_keeps_the_template_and_no_stale_one(small, tmp_path):
    chatty = small.with_chat_template("llama-3.1")
    chatty.save_pretrained(tmp_path)
    loaded = Tokenizer.load(tmp_path)
    assert (loaded.chat_template, loaded.named_tokens) == (
        chatty.chat_template,
        chatty.named_tokens,
    )
    small.save_pretrained(tmp_path)
    assert Tokenizer.load(tmp_path).chat_template is None


def test_the_configuration_steers_a_vocab_txt(tmp_path):
    (tmp_path / "vocab.txt").write_text("[UNK]\nzuk\nżuk\nA", encoding="utf-8")
    config = '{"do_lower_case": true, "strip_accents": false}'
    (tmp_path / "tokenizer_config.json").write_text(config, encoding="utf-8")
    assert Tokenizer.load(tmp_path).encode("Żuk") == [2]


BYTES = Tokenizer.from_merges({(97, 98): 256}, "gpt2", ["<pad>", "</s>"])
VOCAB = "[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nkot\n"
HELLO = [{"role": "user", "content": "a"}]
NAMED = [
    {"name": "default", "template": "{{ 1 }}"},
    {"name": "tool_use", "template": "{{ tools }}"},
]


def fill(folder, files):
    for name, value in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = value if isinstance(value, str) else json.dumps(value, indent=1)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(params=["as it is", "grown and saved", "saved over itself"])
def load(request, tmp_path):
    """Whatever a folder says must also survive `with_tokens` and saving."""

    def loaded(config=None, **files):
        files = {name.replace("__", "."): value for name, value in files.items()}
        usual = {} if "vocab.txt" in files else {"tokenizer.json": BYTES.to_json()}
        folder = fill(tmp_path / "a", {"tokenizer_config.json": config or {}} | usual | files)
        if request.param == "as it is":
            return Tokenizer.load(folder)
        target = tmp_path / "b" if request.param == "grown and saved" else folder
        Tokenizer.load(folder).with_tokens(["<new>"], special=True).save_pretrained(target)
        assert not list(target.glob("*.old"))
        return Tokenizer.load(target)

    return loaded


def test_added_tokens_json(load):
    tok = load(vocab__txt=VOCAB, added_tokens__json={"pies": 6})
    assert tok.encode("Pies", add_special_tokens=False) == [6]


def test_special_tokens_map_json(load):
    names = {"eos_token": {"content": "</s>", "lstrip": False}}
    tok = load({"chat_template": "{{ eos_token }}"}, special_tokens_map__json=names)
    assert tok.apply_chat_template(HELLO) == [258]


def test_tokens_that_only_the_configuration_names(load):
    tok = load({"additional_special_tokens": ["<d>"], "image_token": "<i>", "bos_token": "<b>"})
    assert tok.encode("<b><i><d>", special="parse") == [259, 260, 261]
    assert tok.apply_chat_template(HELLO, chat_template="{{ image_token }}") == [260]


def test_sides_and_length(load):
    tok = load({"padding_side": "left", "truncation_side": "left", "model_max_length": 2})
    batch = tok.batch(["xyz", "x"], truncation=True, padding="max_length")
    assert [encoding.ids for encoding in batch] == [[121, 122], [257, 120]]
    assert tok.encode("xyz") == tok("xyz").ids == [120, 121, 122]


@pytest.mark.parametrize(
    "files",
    [
        {"config": {"chat_template": NAMED}},
        {
            "chat_template.jinja": "{{ 1 }}",
            "additional_chat_templates/tool_use.jinja": "{{ tools }}",
        },
    ],
)
def test_named_templates(load, files):
    tok = load(**files)
    assert tok.apply_chat_template(HELLO, tokenize=False) == "1"
    assert tok.apply_chat_template(HELLO, tokenize=False, tools=[{}]) == "[{}]"
    assert tok.apply_chat_template(HELLO, tokenize=False, chat_template="tool_use") == "None"
    assert tok.with_chat_template("{{ tools | length }}").apply_chat_template(HELLO, tools=[]) == [
        48
    ]


def test_the_class_may_come_from_the_models_type(load):
    tok = load({"add_prefix_space": True}, config__json={"model_type": "gpt2"})
    assert tok.encode("ab x") == [32, 256, 32, 120]
    assert tok.named_tokens["eos_token"] == "<|endoftext|>"


def test_other_settings_are_carried(load):
    assert (
        load({"processor_class": "X", "model_max_length": 1e999}).config["processor_class"] == "X"
    )


def test_a_letter_that_pads_is_still_a_letter(load):
    assert load({"pad_token": "!"})("a!", padding="max_length", max_length=3).ids == [97, 33, 33]


def test_extending_keeps_the_configuration(tmp_path):
    config = {"chat_template": NAMED, "eos_token": "</s>", "model_max_length": 7}
    fill(tmp_path, {"tokenizer.json": BYTES.to_json(), "tokenizer_config.json": config})
    tok = Tokenizer.load(tmp_path)
    tok.extend("kot kot", 261).save_pretrained(tmp_path / "larger")
    larger = Tokenizer.load(tmp_path / "larger")
    assert larger.config.items() >= tok.config.items()
    assert (larger.chat_template, larger.named_tokens) == ("{{ 1 }}", {"eos_token": "</s>"})


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"src_lang": "pol_Latn"}, "src_lang"),
        ({"fix_mistral_regex": True}, "fix_mistral_regex"),
        ({"padding_side": "up"}, "padding_side"),
        ({"tokenizer_class": "T5Tokenizer"}, "T5Tokenizer needs a Unigram"),
        ({"chat_template": [{"name": "default"}]}, "chat_template.'default'"),
    ],
)
def test_settings_that_are_refused(tmp_path, config, cause):
    fill(tmp_path, {"tokenizer.json": BYTES.to_json(), "tokenizer_config.json": config})
    with pytest.raises(MinitokError, match=cause):
        Tokenizer.load(tmp_path)


@pytest.mark.parametrize(
    ("config", "name"),
    [
        ({"tokenizer_class": "BertJapaneseTokenizer"}, "BertJapaneseTokenizer"),
        ({"auto_map": {"AutoTokenizer": ["own.Tokenizer", None]}}, "auto_map"),
    ],
)
def test_code_that_we_do_not_have_is_named(tmp_path, config, name):
    fill(tmp_path, {"vocab.txt": VOCAB, "tokenizer_config.json": config})
    with pytest.raises(MinitokError, match=name):
        Tokenizer.load(tmp_path)
    BYTES.save(tmp_path)
    with pytest.warns(MinitokWarning, match=name):
        assert Tokenizer.load(tmp_path).encode("ab") == [256]


@pytest.fixture
def chatty(tmp_path):
    config = {"chat_template": "{{ eos_token }}", "eos_token": "</s>"}
    return fill(
        tmp_path / "hf", {"tokenizer.json": BYTES.to_json(), "tokenizer_config.json": config}
    )


def test_converting_into_the_same_folder_loses_nothing(cli, chatty):
    fill(chatty, {"added_tokens.json": {"pies": 259}})
    assert (
        cli("convert", "hf/tokenizer.json", "--special", "<|x|>", "-o", "hf", "--force").code == 0
    )
    tok = Tokenizer.load(chatty)
    assert tok.apply_chat_template(HELLO) == [258]
    assert tok.encode("pies<|x|>", special="parse") == [259, 260]


def test_a_grown_tokenizer_inherits_the_folders_settings(chatty):
    BYTES.with_tokens(["<x>"]).save_pretrained(chatty)
    assert Tokenizer.load(chatty).apply_chat_template(HELLO) == [258]


def test_another_tokenizers_settings_are_put_aside(chatty):
    fill(chatty, {"chat_template.jinja": "{{ 2 }}", "added_tokens.json": {"pies": 259}})
    before = (chatty / "tokenizer_config.json").read_bytes()
    with pytest.warns(MinitokWarning, match="is kept as"):
        Tokenizer.from_merges({}).save_pretrained(chatty)
    assert (chatty / "tokenizer_config.json.old").read_bytes() == before
    assert (chatty / "chat_template.jinja.old").read_text(encoding="utf-8") == "{{ 2 }}"
    tok = Tokenizer.load(chatty)
    assert (tok.chat_template, tok.named_tokens, tok.vocab_size) == (None, {}, 256)


CHANGES = {
    "do_lower_case": False,
    "strip_accents": True,
    "tokenize_chinese_chars": False,
    "add_prefix_space": True,
    "add_bos_token": True,
    "padding_side": "left",
    "truncation_side": "left",
    "model_max_length": 12,
    "pad_token": "<f>",
}


@pytest.mark.slow
@pytest.mark.parametrize("changes", [{}, CHANGES], ids=["as it is", "changed"])
@pytest.mark.parametrize("name", [*EXACT_MODELS[:3], UNIGRAM_MODELS[0]])
def test_same_as_auto_tokenizer(name, changes, outside, tmp_path):
    auto = pytest.importorskip("transformers").AutoTokenizer
    folder = shutil.copytree(outside(name), tmp_path / "model")
    config = json.loads((folder / "tokenizer_config.json").read_text(encoding="utf-8"))
    fill(folder, {"tokenizer_config.json": config | changes})
    tok = Tokenizer.load(folder)
    tok.save_pretrained(tmp_path / "saved")
    texts = ["Żółć 我们 <f>", "a <mask> [MASK]</s>", *random_texts(100)]
    options = {"truncation": True, "padding": "pad_token" in tok.named_tokens}
    ours = [(e.ids, e.attention_mask) for e in tok.batch(texts, special="parse", **options)]
    for oracle in map(auto.from_pretrained, (folder, tmp_path / "saved")):
        theirs = oracle(texts, **options)
        assert ours == list(zip(theirs["input_ids"], theirs["attention_mask"], strict=True))
        assert oracle.special_tokens_map == tok.named_tokens
