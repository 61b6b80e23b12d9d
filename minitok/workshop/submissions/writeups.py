"""The write-up: its template in each language, and which of its questions are still open."""

from collections.abc import Sequence
from itertools import product, starmap
from pathlib import Path

import regex

from minitok.corpus import read_text
from minitok.errors import MinitokError
from minitok.support.files import existing_file, name_key
from minitok.support.messages import LANGUAGES, translatable, translate
from minitok.workshop.submissions.findings import Finding
from minitok.workshop.submissions.folders import MAX_WRITE_UP_BYTES

TEMPLATES = Path(__file__).parent / "templates"
ANSWER_WORDS = 3  # different ones; fewer are no answer at all
ENOUGH_WORDS = 8
REPEATED_SHARE = 0.8  # of the words of two answers

_NO_ANSWER = regex.compile(r"(?s)<!-- generated[ \w]*-->.*?<!-- /generated -->|<!--.*?(?:-->|\Z)")
_WORDS = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[\p{L}\p{M}]+").findall
_LETTERS = regex.compile(r"\p{L}").findall
_FIGURES = regex.compile(r"(?<![\d.,])\d+[.,]\d\d?\d?\d?(?![\d%]|[.,]\d)").findall


def template(name: str, language: str) -> str:
    """`name` has braces where the language goes."""
    if language.lower() not in LANGUAGES:
        message = translate(
            "There is no template in {language!r}. Choose en or pl.", language=language
        )
        raise MinitokError(message)
    return (TEMPLATES / name.format(language.lower())).read_text(encoding="utf-8")


def write_up_findings(
    path: Path, encoding: str = "utf-8", fertilities: Sequence[float] = ()
) -> list[Finding]:
    """Each answer has eight different words, and figures in the third include a measured one."""
    text = read_text(existing_file(path, MAX_WRITE_UP_BYTES), encoding, keep_layout=False)
    answers = _answers(_NO_ANSWER.sub("", text))
    words = [set(_WORDS(name_key(answer))) for _, answer in answers]
    faults: dict[tuple[str, str], list[str]] = {}
    for (question, _), own in zip(answers, words, strict=True):
        if len(own) < ANSWER_WORDS:
            fault = "write-up", translatable("Not answered: {questions}")
        elif any(_repeats(own, other) for other in words if other is not own):
            fault = "write-up", translatable("Given one and the same answer: {questions}")
        elif len(own) < ENOUGH_WORDS:
            fault = "weak-write-up", translatable("Answered in under eight words: {questions}")
        else:
            continue
        faults.setdefault(fault, []).append(question)
    findings = [Finding.of(*fault, questions=" ".join(asked)) for fault, asked in faults.items()]

    claimed = _FIGURES(answers[2][1])
    if claimed and fertilities and not any(starmap(_rounds_to, product(fertilities, claimed))):
        message = translatable("It reports {claimed}, but the fertility measured is {measured}.")
        measured = "; ".join(f"{fertility:.3f}" for fertility in fertilities)
        findings.append(
            Finding.of("weak-write-up", message, claimed="; ".join(claimed[:5]), measured=measured)
        )
    return findings


def _rounds_to(measured: float, claimed: str) -> bool:
    """
    >>> [_rounds_to(2.094, claimed) for claimed in ("2,09", "2.1", "2.08")]
    [True, True, False]
    """
    whole, decimals = regex.split("[.,]", claimed)
    return bool(abs(measured - float(f"{whole}.{decimals}")) <= 0.6 * 10 ** -len(decimals))


def _answers(text: str) -> list[tuple[str, str]]:
    """Each question with what stands under it, less the lines that the template supplies."""
    templates = [template("write-up.{}.md", language) for language in LANGUAGES]
    given = {_key(line) for page in templates for line in page.split("\n")} - {""}
    own = _questions(text)[:4]  # in any other language, the first four headings
    lists = list(map(_questions, templates))
    if len(own) == 4 and not any(_key(q) in _key(text) for asked in lists for q in asked):
        lists = [own]
    headings = {_key(q): (number, asked) for asked in lists for number, q in enumerate(asked)}
    questions, section, answers = _questions(templates[0]), None, [""] * 4
    for line in text.split("\n"):
        key = _key(line)
        starts = (h for h in headings if key.startswith(h) and (h in given or line[:3] == "## "))
        if heading := next(starts, None):
            section, questions = headings[heading]
            answers[section] += line.partition("?")[2]
        elif section is not None and key not in given:
            answers[section] += f"\n{line}"
    return list(zip(questions, answers, strict=True))


def _repeats(words: set[str], other: set[str]) -> bool:
    return len(words & other) >= REPEATED_SHARE * len(words | other)


def _questions(page: str) -> list[str]:
    return regex.findall(r"(?m)^## (.*)", page)


def _key(line: str) -> str:
    """Its letters, so that a heading may be numbered, bold or of any level."""
    return "".join(_LETTERS(name_key(line)))
