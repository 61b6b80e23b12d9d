"""What holds for every exercise, whichever module it is in."""

import pytest

from minitok.support.messages import translate
from minitok.workshop.exercises import all_exercises
from minitok.workshop.exercises._check import judge

EXERCISES = all_exercises()
each_exercise = pytest.mark.parametrize("exercise", EXERCISES.values(), ids=list(EXERCISES))


@each_exercise
def test_no_constant_passes(exercise):
    answer = exercise.reference(*next(iter(exercise.cases())))
    assert judge(lambda *arguments: answer, exercise).status == "wrong"


@each_exercise
def test_everything_is_said_in_both_languages(exercise, monkeypatch):
    monkeypatch.setenv("MINITOK_LANGUAGE", "pl")
    texts = [exercise.hint, *(text for m in exercise.mistakes for text in (m.name, m.hint))]
    for text in texts:
        assert translate(text) != text
        assert text.count("`") % 2 == translate(text).count("`") % 2 == 0


@pytest.mark.parametrize(
    ("exercise", "mistake"),
    [
        pytest.param(exercise, mistake, id=f"{name}: {mistake.name}")
        for name, exercise in EXERCISES.items()
        for mistake in exercise.mistakes
    ],
)
@pytest.mark.slow
def test_each_mistake_is_caught_with_its_own_hint(exercise, mistake):
    assert mistake.like
    for wrong in mistake.like:
        verdict = judge(wrong, exercise)
        assert f"A classic mistake: {mistake.name}. {mistake.hint}" in verdict.plain()
