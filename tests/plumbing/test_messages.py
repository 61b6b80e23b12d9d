import string

import pytest
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po

from minitok.support import messages
from tests.support import ROOT

MARKERS = {"translate": None, "translatable": None, "translate_count": (1, 2)}


@pytest.fixture(scope="module")
def polish():
    """Each English message with its Polish forms, and all the entries that repeat another."""
    found, repeated = {}, []
    for path in sorted((messages.CATALOGUES / "pl").glob("*.po")):
        with path.open("rb") as file:
            for entry in read_po(file, locale="pl", abort_invalid=True):
                repeated += [entry.id] if entry.id in found else []
                if entry.id:
                    found[entry.id] = entry.string if entry.pluralizable else (entry.string,)
    return found, repeated


def places(message):
    return {part[1:] for part in string.Formatter().parse(message) if part[1]}


def test_the_catalogues_hold_exactly_the_messages_of_the_code(polish):
    english = {
        message
        for path in (ROOT / "minitok").rglob("*.py")
        for _, message, *_ in extract_from_file("python", path, MARKERS)
    }
    found, repeated = polish
    assert sorted(english - found.keys(), key=str) == [], "not translated"
    assert sorted(found.keys() - english, key=str) == [], "no longer used"
    assert repeated == []


def test_translations_keep_the_places_for_values(polish):
    for english, forms in polish[0].items():
        assert all(forms) and len(forms) == (1 if isinstance(english, str) else 3), english
        if isinstance(english, str) and "`" not in english:  # code may hold braces of its own
            assert places(forms[0]) == places(english), english


def test_numbers_are_written_the_polish_way(monkeypatch):
    monkeypatch.setenv("MINITOK_LANGUAGE", "PL")
    shown = messages.translate("{a:,} {b:.2f} {c}", a=25769, b=1.683, c="1.5")
    assert shown == "25\xa0769 1,68 1.5"


def test_an_unknown_language_is_refused_by_name(monkeypatch, cli):
    monkeypatch.setenv("MINITOK_LANGUAGE", "de")
    assert cli("show", "pl-32k", "kot").refused("MINITOK_LANGUAGE 'de'")
