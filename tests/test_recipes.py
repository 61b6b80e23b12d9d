import random

import pytest

from minitok import MinitokError, Share, Tokenizer, Weighted
from minitok.corpus import Corpus, Document
from minitok.recipes import parse_recipes
from minitok.workshop.submissions.folders import read_recipes
from minitok.workshop.submissions.writeups import TEMPLATES
from tests.support import FIXTURES

HEAD = "version = 1\nvocab_size = 400\n"


def trained(text, corpus):
    (recipe,) = parse_recipes(HEAD + text)
    return recipe.train(corpus).to_json()


def test_a_recipe_means_the_same_as_the_call(sample):
    law, news = sample.domains["law"], sample.domains["news"]
    expected = Tokenizer.train([Weighted(law, 3), news], 400, "gpt2", ["<s>"], max_token_length=4)
    text = """
        documents = ["Law", "news", "science"]
        exclude = ["science"]
        weights = { law = 3 }
        pattern = "gpt2"
        model = "BPE"
        special_tokens = ["<s>"]
        max_token_length = 4
    """
    assert trained(text, sample) == expected.to_json()


def test_max_bytes_thins_the_text(sample):
    assert trained("max_bytes = 20_000", sample) != trained("", sample)
    assert trained("max_bytes = 20_000_000", sample) == trained("", sample)


def test_a_tokenizer_overrides_the_shared_settings():
    first, second = parse_recipes(
        HEAD + '[[tokenizer]]\n[[tokenizer]]\nfile = "b.tokenizer.json"\nvocab_size = 300'
    )
    assert (first.settings["vocab_size"], second.settings["vocab_size"]) == (400, 300)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("vocab_size = 400", "version = 1"),
        ("version = 2", "newer minitok"),
        ("version = 1", "'vocab_size' is missing"),
        ("version = 1\nvocab_size = 400_000", "the limit is 300,000"),
        ("version = 1\nvocab_size = '400'", "whole number"),
        ("version = " + "9" * 5000, "not valid TOML"),
        ("a = " + "[" * 5000, "not valid TOML"),
        (HEAD + "vocabsize = 1", "The settings are file, control"),
        (HEAD + "[tokenizer]", "double brackets"),
        (HEAD + "[[tokenizer]]\n[[tokenizer]]", "its own `file`"),
        (HEAD + "file = 'a/x.tokenizer.json'", "does not work on every system"),
        (HEAD + "file = 'results.json'", "NAME.tokenizer.json"),
        (HEAD + "pattern = '('", "not a valid regex"),
        (HEAD + "weights = { law = 0.5 }", "whole number"),
        (HEAD + "documents = 'law'", "a list"),
        (HEAD + "documents = ['heldout']", "no domain or document 'heldout'"),
        (HEAD + "documents = []", "No document is left"),
        (HEAD + "max_bytes = 0", "nothing to train on"),
        (HEAD + "include = ['german']", "Choose english, code"),
        (HEAD + "shares = { english = 0.1 }", "add include ="),
        (HEAD + "include = ['english']\ndocuments = ['law']", "leaves it out"),
        (HEAD + "shares = { law = 20 }", "0.2 for 20%"),
        (HEAD + "shares = { law = 0.5, news = 0.5 }", "leaves nothing"),
        (HEAD + "shares = { law = 0.5 }\nexclude = ['law']", "50% is empty"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_mistake_is_named(text, cause, sample, tmp_path):
    (tmp_path / "recipe.toml").write_text(text, encoding="utf-8")
    with pytest.raises(MinitokError, match=cause):
        read_recipes(tmp_path / "recipe.toml")[0].train(sample)


VALUES = [
    *["0", "1", "-1", "300", "4294967296", "1.5", "nan", "inf", "true", "1979-05-27", "07:32:00"],
    *["''", "'law'", "'none'", "'unigram'", "'wordpiece'", "'('", "'a*'", '"\\u0000"', "'ż'"],
    *["[]", "[1]", "['']", "['law']", "['a', 'a']", "[[]]", "[{}]", "{}", "{ law = 2 }"],
    *["{ law = true }", "{ a = { b = 1 } }", "[{ vocab_size = 300 }]", "'x.tokenizer.json'"],
]
KEYS = [
    *["version", "tokenizer", "file", "vocab_size", "pattern", "model", "special_tokens", "score"],
    *["documents", "exclude", "weights", "max_bytes", "min_count", "max_token_length"],
    *["drop_unused", "superword", "transition", "max_words", "weights.law", "normalizer"],
    *["include", "shares", "shares.law", "shortest_path"],
]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::minitok.errors.MinitokWarning")
def test_fuzzed_recipes_give_a_result_or_a_clear_error(tmp_path, sample):
    rng, path = random.Random(0), tmp_path / "recipe.toml"
    seeds = [
        (folder / path.name).read_bytes() for folder in (TEMPLATES, FIXTURES / "submission-v1")
    ]
    documents = [type(d)(d.name, d.domain, d.text[:40]) for d in sample.documents]
    tiny = type(sample)("tiny", documents, {}, {}, "")
    read = refused = 0
    for round_number in range(1000):
        if round_number % 2:
            data = bytearray(rng.choice(seeds))
            for _ in range(rng.randint(1, 3)):
                start = rng.randrange(len(data))
                data[start : start + rng.randrange(4)] = rng.randbytes(rng.randrange(3))
        else:
            table = {"version": "1", "vocab_size": "300"}
            table |= {rng.choice(KEYS): rng.choice(VALUES) for _ in range(rng.randint(1, 2))}
            data = "\n".join(f"{key} = {value}" for key, value in table.items()).encode("utf-8")
        path.write_bytes(data)
        try:
            recipes = read_recipes(path)
            if round_number % 2 == 0:
                assert recipes[0].train(tiny).vocab_size <= 300
            read += 1
        except MinitokError:
            refused += 1
    assert read > 30 and refused > 300


def test_a_recipe_mixes_in_english_by_its_share(sample):
    english = sample.including("english").domains["english"]
    law, news = sample.domains["law"], sample.domains["news"]
    expected = Tokenizer.train([Share([Weighted(law, 3), news], 0.7), Share(english, 0.3)], 400)
    text = """
        include = ["English"]
        documents = ["law", "news", "english"]
        weights = { law = 3 }
        shares = { English = 0.3 }
    """
    assert trained(text, sample) == expected.to_json()
    assert b" the" in map(expected.token_bytes, range(400))


def test_only_a_recipe_that_includes_nothing_is_standard():
    lines = ["", "shares = { law = 0.5 }", "include = ['english']", "include = ['code']"]
    standard = [parse_recipes(HEAD + line)[0].is_standard for line in lines]
    assert standard == [True, True, False, False]


def test_a_name_that_only_one_document_has_can_be_counted_once():
    texts = {"a": " Zyx" * 90 + " Ala" * 9 + " kot" * 8, "b": "Ala"}
    corpus = Corpus("toy", [Document(name, "prose", t) for name, t in texts.items()], {}, {}, "")

    def learned(line):
        (recipe,) = parse_recipes(f"version = 1\nvocab_size = 262\n{line}")
        return {token for token in recipe.train(corpus).vocab if len(token) == 4}

    assert learned("") == {"ĠZyx", "ĠAla"}
    assert learned("names_once = true") == {"ĠAla", "Ġkot"}
    with pytest.raises(MinitokError, match="cannot go with superword"):
        learned("names_once = true\nsuperword = true")
