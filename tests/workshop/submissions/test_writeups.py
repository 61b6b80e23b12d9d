import pytest

from minitok import MinitokError
from minitok.support.messages import LANGUAGES
from minitok.workshop.submissions.scaffold import new_entry
from minitok.workshop.submissions.writeups import write_up_findings

QUESTIONS = [
    "What did you train on?",
    "How did you measure?",
    "What came out?",
    "What surprised you?",
]
ANSWERS = [
    "All of the standard corpus, with the usual pattern and 8,192 tokens.",
    "With minitok check, on five texts that I had never looked at.",
    "A fertility of 2.09, where cl100k_base has 2.69, and every text came back.",
    "Nothing at all, though I had expected the law to cost far more.",
]


def faults(page):
    return [finding.message for finding in write_up_findings(page, fertilities=[2.094])]


def written(folder, answers):
    text = "".join(f"## {q}\n{a}\n" for q, a in zip(QUESTIONS, answers, strict=True))
    (folder / "README.md").write_text(text, "utf-8")
    return folder / "README.md"


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_template_asks_four_questions_and_answers_none(language, tmp_path, fill_in):
    folder = new_entry("Ala", tmp_path, language)
    assert faults(folder / "README.md")[0].count("?") == 4
    fill_in(folder)
    assert faults(folder / "README.md") == []


def test_headings_may_be_restyled_and_comments_are_no_answer(tmp_path):
    page = tmp_path / "README.md"
    page.write_text(
        "**1. JAKIE BYŁY DANE TRENINGOWE?** Trzy powieści Prusa.\n"
        "### Jak wyglądał pomiar\n#### Słowa\nZgodnie z protokołem.\n"
        "## Co wyszło?\nTODO\n<!-- Tu będzie\ndługa odpowiedź. -->\n",
        "utf-8",
    )
    assert faults(page)[1:] == ["Not answered: Co wyszło? Co cię zaskoczyło?"]


@pytest.mark.parametrize(
    "answer",
    [
        "I trained on text.",
        "I will fill this in tomorrow, sorry.",
        "bla " * 20,
        "Tu będzie odpowiedź.",
    ],
)
def test_a_few_words_are_no_answer(answer, tmp_path):
    (fault,) = faults(written(tmp_path, [answer, *ANSWERS[1:]]))
    assert fault.endswith(QUESTIONS[0])


@pytest.mark.parametrize(("claim", "holds"), [("2,094", True), ("2.09", True), ("1.01", False)])
def test_a_claimed_figure_must_be_the_measured_one(claim, holds, tmp_path):
    page = written(tmp_path, [answer.replace("2.09", claim) for answer in ANSWERS])
    assert faults(page) == [f"It reports {claim}; 2.69, but the fertility measured is 2.094."] * (
        not holds
    )


def test_headings_in_another_language(tmp_path):
    headings = ["Дані", "Вимірювання", "Що вийшло?", "Що здивувало?"]
    text = "".join(f"## {q}\n{a}\n" for q, a in zip(headings, [*ANSWERS[:3], ""], strict=True))
    (tmp_path / "README.md").write_text(text, "utf-8")
    assert faults(tmp_path / "README.md") == ["Not answered: Що здивувало?"]


def test_one_answer_does_not_serve_two_questions(tmp_path):
    page = written(tmp_path, [*ANSWERS[:3], f"4. {ANSWERS[0].upper()}!"])
    assert faults(page) == [f"Given one and the same answer: {QUESTIONS[0]} {QUESTIONS[3]}"]


def test_generated_figures_are_no_answer(tmp_path):
    figures = "<!-- generated -->\nFertility is 2.09 tokens a word.\n<!-- /generated -->"
    assert faults(written(tmp_path, [*ANSWERS[:3], figures])) == [f"Not answered: {QUESTIONS[3]}"]


@pytest.mark.parametrize(
    ("name", "folder"),
    [("Żaneta K.", "Żaneta K"), (" j.kowalski ", "j.kowalski"), ("Z\u0307ak", "Żak")],
)
def test_names_with_spaces_dots_and_polish_letters(name, folder, tmp_path):
    assert new_entry(name, tmp_path) == tmp_path / folder


@pytest.mark.parametrize(
    "name",
    ["", "..", "../x", "a\\b", "a\nb", "con", ".x", "README.md", "example-x", "x" * 81, "ALA"],
)
def test_a_bad_or_taken_name_is_refused_and_leaves_nothing(name, tmp_path):
    taken = new_entry("Ala", tmp_path)
    with pytest.raises(MinitokError):
        new_entry(name, tmp_path)
    assert list(tmp_path.iterdir()) == [taken]
