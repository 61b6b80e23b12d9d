import json

import pytest

from minitok import MinitokError, Tokenizer
from minitok.stages.added_tokens import AddedToken
from tests.support import FIXTURES

ABC = Tokenizer.from_merges([(98, 99), (97, 98), (257, 99)], "gpt2")


@pytest.fixture
def load(tmp_path):
    def changed(change):
        document = json.loads(ABC.to_json())
        change(document)
        (tmp_path / "t.json").write_text(json.dumps(document), encoding="utf-8")
        return Tokenizer.load(tmp_path / "t.json")

    return changed


@pytest.mark.parametrize("model", ["bpe", "char-bpe", "wordpiece", "unigram"])
def test_files_of_version_1_open_whole(model):
    path = FIXTURES / "tokenizer-1.0" / f"{model}.json"
    tok = Tokenizer.load(path)
    expected = json.loads((path.parent / "ids.json").read_text(encoding="utf-8"))
    assert tok.encode(expected["text"], special="parse") == expected[model]
    assert tok.to_json() == path.read_text(encoding="utf-8")


def test_older_files(load):
    def age(document):
        model = document["model"]
        model["merges"] = [" ".join(merge) for merge in model["merges"]]
        del model["type"], model["ignore_merges"], model["byte_fallback"]

    assert load(age).to_json() == ABC.to_json()


@pytest.mark.parametrize(
    ("change", "name"),
    [
        (lambda d: d.update(version="2.0"), "'2.0'"),
        (lambda d: d.update(author="me"), "'author'"),
        (lambda d: d.update(normalizer={"type": "Nmt"}), "Nmt"),
        (lambda d: d.update(decoder={"type": "CTC"}), "CTC"),
        (lambda d: d.update(normalizer={"type": "NFC", "strict": True}), "strict"),
        (lambda d: d.update(truncation={"max_length": 9, "stride": 2}), "stride"),
        (
            lambda d: d["pre_tokenizer"]["pretokenizers"].append({"type": "UnicodeScripts"}),
            "UnicodeS",
        ),
        (lambda d: d["pre_tokenizer"].update(pretokenizers=[{"type": "Digits"}] * 99), "limit"),
        (lambda d: d["model"].update(type="WordLevel"), "WordLevel"),
        (lambda d: d["model"].update(magic=1), "magic"),
        (lambda d: d["model"]["vocab"].pop("ab"), "'ab'"),
        (lambda d: d["model"]["vocab"].update(zz=97), "'zz' = 97"),
        (lambda d: d["model"]["vocab"].update(zz=10**12), "limit"),
        (lambda d: d["model"]["vocab"].update(zz=-1), "negative"),
        (lambda d: d["model"]["vocab"].update({"\ufffd": 999}), "loses the bytes"),
        (lambda d: d["model"]["vocab"].update({"\ud800": 999}), "surrogate"),
    ],
)
def test_refused_by_name(load, change, name):
    with pytest.raises(MinitokError, match=name) as refusal:
        load(change)
    assert "t.json" in str(refusal.value)


def test_an_added_token_after_a_gap_keeps_its_id():
    library = pytest.importorskip("tokenizers")
    saved = ABC.replace(added_tokens=[AddedToken("<k>", 300)]).to_json()
    assert library.Tokenizer.from_str(saved).encode("a<k>").ids == [97, 300]


def test_a_file_with_a_bom_crlf_and_capitals(tmp_path):
    (tmp_path / "T.JSON").write_text(ABC.to_json(), encoding="utf-8-sig", newline="\r\n")
    assert Tokenizer.load(tmp_path / "T.JSON").to_json() == ABC.to_json()


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "t.json").open("wb") as file:
        file.truncate(200_000_000)
    with pytest.raises(MinitokError, match="limit"):
        Tokenizer.load(tmp_path / "t.json")
