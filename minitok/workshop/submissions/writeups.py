"""The write-up: its template in each language, and which of its questions are still open."""

import re
from pathlib import Path

from minitok.corpus import read_text
from minitok.errors import MinitokError
from minitok.support.files import existing_file, name_key
from minitok.support.messages import LANGUAGES, translatable, translate
from minitok.workshop.submissions.findings import Finding
from minitok.workshop.submissions.folders import MAX_WRITE_UP_BYTES

TEMPLATES = Path(__file__).parent / "templates"
ANSWER_WORDS = 3
REPEATED_SHARE = 0.8  # of the words of two answers

_NO_ANSWER = re.compile(r"<!-- generated -->.*?<!-- /generated -->|<!--.*?(?:-->|\Z)", re.DOTALL)
_WORDS = re.compile(r"[^\W_]+").findall
_LETTERS = re.compile(r"[^\W\d_]").findall
# A placeholder has a word of the first kind, and hardly any that are of neither kind.
_PUTS_OFF = re.compile(
    r"to ?do|tb[acd]|wip|fixme|placeholder|later|soon|tomorrow|yet|progress|here|above|below"
    r"|(bla+h?|asdf\w*|qwer\w*|xx+|foo)|p[oó][zź]niej|potem|jutro|wkr[oó]tce|jeszcze|tutaj"
    r"|(uzupe[lł]ni|dopis|dopisz|napisz|zrobieni)\w*|trakcie|wy[zż]ej|powy[zż]ej|ni[zż]ej"
)
_EMPTY_WORDS = frozenset(
    _WORDS("""
    i we ll m will shall am is are be been to do done it this that the a an my your of in on for out
    up as at not no go goes come comes coming back get see some more write written fill filled add
    added answer answered answers finish finished complete completed update updated describe text
    section part question work insert put still need needs must sorry please promise time have bar
    baz same z w na tu ten ta tę te się sie nie ma brak jest będzie bedzie zostanie jak patrz
    odpowiedź odpowiedz odpowiedzi odpowiem tekst opis opiszę opisze zrobię zrobie dodam wpisz
    wpiszę sekcja sekcję część pytanie coś trzeba muszę
    """)
)


def template(name: str, language: str) -> str:
    """`name` has braces where the language goes."""
    if language.lower() not in LANGUAGES:
        message = translate(
            "There is no template in {language!r}. Choose en or pl.", language=language
        )
        raise MinitokError(message)
    return (TEMPLATES / name.format(language.lower())).read_text(encoding="utf-8")


def write_up_findings(path: Path, encoding: str = "utf-8") -> list[Finding]:
    """One finding for each kind of fault, with the questions in the write-up's own language."""
    answers = _answers(
        read_text(existing_file(path, MAX_WRITE_UP_BYTES), encoding, keep_layout=False)
    )
    faults: dict[str, list[str]] = {}
    for question, words in answers.items():
        others = [other for asked, other in answers.items() if asked != question]
        if len(words) < ANSWER_WORDS:
            fault = translatable("Not answered: {questions}")
        elif _is_placeholder(words):
            fault = translatable("Answered with a placeholder: {questions}")
        elif any(_repeats(words, other) for other in others):
            fault = translatable("Given one and the same answer: {questions}")
        else:
            continue
        faults.setdefault(fault, []).append(question)
    return [Finding.of("write-up", f, questions=" ".join(asked)) for f, asked in faults.items()]


def _answers(text: str) -> dict[str, list[str]]:
    """The words under each question, without those that the template supplies."""
    templates = [template("write-up.{}.md", language) for language in LANGUAGES]
    given = {_key(line) for page in templates for line in page.split("\n")}
    headings = {
        _key(question): (number, _questions(page))
        for page in templates
        for number, question in enumerate(_questions(page))
    }
    questions, section = _questions(templates[0]), None
    words: list[list[str]] = [[] for _ in questions]
    for line in name_key(_NO_ANSWER.sub("", text)).split("\n"):
        key = _key(line)
        if heading := next(filter(key.startswith, headings), None):
            section, questions = headings[heading]
            words[section] += _WORDS(line.partition("?")[2])
        elif section is not None and key not in given:
            words[section] += _WORDS(line)
    return dict(zip(questions, words, strict=True))


def _is_placeholder(words: list[str]) -> bool:
    """
    >>> [_is_placeholder(text.split()) for text in ("to do later", "later merges are rare words")]
    [True, False]
    """
    words = [word for word in words if not word.isdigit()]
    own = {word for word in words if word not in _EMPTY_WORDS and not _PUTS_OFF.fullmatch(word)}
    is_put_off = any(map(_PUTS_OFF.fullmatch, words)) and len(own) < 2
    return is_put_off or not own or len(set(words)) < 2 or words[:2] == ["lorem", "ipsum"]


def _repeats(words: list[str], other: list[str]) -> bool:
    first, second = ({word for word in some if not word.isdigit()} for some in (words, other))
    return bool(first) and len(first & second) >= REPEATED_SHARE * len(first | second)


def _questions(page: str) -> list[str]:
    return re.findall(r"^## (.*)", page, re.MULTILINE)


def _key(line: str) -> str:
    """Its letters, so that a heading may be numbered, bold or of any level."""
    return "".join(_LETTERS(name_key(line)))
