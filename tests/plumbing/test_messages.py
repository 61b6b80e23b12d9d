import ast
import string

import pytest

from minitok import bpe
from minitok.support import borrowed, messages
from tests.plumbing import catalogue


@pytest.fixture(scope="module")
def source():
    return catalogue.in_the_source()


@pytest.fixture(scope="module")
def polish():
    return {key: forms for one in catalogue.catalogues().values() for key, forms in one.items()}


def places(message):
    return {part[1:] for part in string.Formatter().parse(message) if part[1]}


def test_no_message_is_put_together_in_english(source):
    assert [f"{path}:{line}" for path, (_, lines) in source.items() for line in lines] == []


@pytest.mark.parametrize(
    "code",
    [
        'raise MinitokError(f"No file {path}.")',
        'raise MinitokError("No file " + path)',
        'warn("No file {}.".format(path))',
        'message = f"No file {path}."; notice(message)',
        'raise MinitokError("No file. {remedy}", remedy="Check the name.")',
        'raise ValueError("There is no file.")',
    ],
)
def test_such_a_message_is_found(code):
    tree = ast.parse(f"def function(path):\n    {code}")
    assert catalogue.scan(tree, catalogue.PLACES | {"MinitokError": 0})[1] == [2]


def test_the_catalogues_hold_exactly_the_messages_of_the_code(source, polish):
    english = catalogue.in_the_help().union(*(found for found, _ in source.values()))
    assert sorted(english - polish.keys(), key=str) == [], "not translated"
    assert sorted(polish.keys() - english, key=str) == [], "no longer used"
    assert sum(map(len, catalogue.catalogues().values())) == len(polish), "translated twice"


def test_translations_keep_the_places_for_values(polish):
    for english, forms in polish.items():
        assert all(forms) and len(forms) == (1 if isinstance(english, str) else 3), english
        if isinstance(english, str) and "`" not in english:  # code may hold braces of its own
            assert places(forms[0]) == places(english), english


@pytest.mark.parametrize(
    "mistake",
    [
        "train -h",
        "train",
        "train x --vocab-size ten",
        "train x --voca 3",
        "trian",
        "train x -o",
        "",
    ],
)
def test_help_and_mistakes_in_a_command_are_polish(mistake, monkeypatch, cli):
    monkeypatch.setenv("MINITOK_LANGUAGE", "pl")
    result = cli(*mistake.split())
    words = set((result.stdout.decode() + result.err).lower().replace(":", " ").split())
    assert len(words) > 3
    assert not words & {"the", "usage", "error", "options", "for", "should", "such", "[default"}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "call", [lambda: bpe.train("a", 9), lambda: bpe.train("a", 300), lambda: bpe.decode([300], {})]
)
def test_what_the_five_functions_say_is_recognised(call, monkeypatch):
    monkeypatch.setenv("MINITOK_LANGUAGE", "pl")
    with pytest.raises((ValueError, UserWarning)) as said:
        call()
    assert borrowed.retranslate(str(said.value), borrowed.FROM_BPE) != str(said.value)


def test_numbers_are_written_the_polish_way(monkeypatch):
    monkeypatch.setenv("MINITOK_LANGUAGE", "PL")
    shown = messages.translate("{a:,} {b:.2f} {c}", a=25769, b=1.683, c="1.5")
    assert shown == "25\xa0769 1,68 1.5"


def test_an_unknown_language_is_refused_by_name(monkeypatch, cli):
    monkeypatch.setenv("MINITOK_LANGUAGE", "de")
    assert cli("show", "pl-32k", "kot").refused("MINITOK_LANGUAGE 'de'")
