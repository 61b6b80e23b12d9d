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
ANSWERS = ["The standard corpus.", "With minitok check.", "Fertility of 2.09", "Nothing at all."]


def faults(page):
    return [finding.message for finding in write_up_findings(page)]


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
    assert faults(page) == ["Not answered: Co wyszło? Co cię zaskoczyło?"]


@pytest.mark.parametrize(
    "answer",
    [
        *[
            "to do later",
            "TODO: write this section",
            "I will fill this in tomorrow, sorry.",
            "TBD TBD TBD",
        ],
        *[
            "Do uzupełnienia później",
            "napiszę to potem",
            "Tu będzie odpowiedź.",
            "bla bla bla",
            "tekst tekst 3",
        ],
        *[
            "Lorem ipsum dolor sit amet",
            "Same as above.",
            "jak wyżej, patrz wyżej",
            "Work in progress!",
        ],
    ],
)
def test_a_placeholder_is_no_answer(answer, tmp_path):
    page = written(tmp_path, [*ANSWERS[:3], answer])
    assert faults(page) == ["Answered with a placeholder: What surprised you?"]


@pytest.mark.parametrize(
    "answer",
    [
        "Nothing at all.",
        "Later merges are whole words.",
        "Nic mnie nie zaskoczyło.",
        "It did not work.",
        "On the test set.",
    ],
)
def test_a_short_answer_is_an_answer(answer, tmp_path):
    assert faults(written(tmp_path, [*ANSWERS[:3], answer])) == []


def test_one_answer_does_not_serve_two_questions(tmp_path):
    page = written(tmp_path, ["1. BPE on Polish novels", *ANSWERS[1:3], "4. bpe on POLISH novels!"])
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
