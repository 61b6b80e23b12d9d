"""What is solved, and what comes next."""

import textwrap
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from minitok.errors import MinitokError
from minitok.support.files import read_json
from minitok.support.messages import current_language, translate
from minitok.support.progress import printable
from minitok.workshop.exercises import all_exercises
from minitok.workshop.learner.folder import EXTRA, FILE, NOTEBOOKS, THREAD, Record, own_file
from minitok.workshop.learner.keeping import say_what_came_back
from minitok.workshop.learner.loading import load
from minitok.workshop.submissions import participants_folder

Status = Literal["solved", "unsolved", "wrong"]
_MARKS = {"solved": "✓", "unsolved": "○", "wrong": "✗"}
_CORE = list(NOTEBOOKS)[:6]


@dataclass(frozen=True)
class Step:
    name: str
    notebook: str | None  # None for the notebooks that stand alone
    core: bool
    status: Status


@dataclass(frozen=True)
class Progress:
    file: str
    problem: str | None
    exercises: list[Step]
    next: Step | None  # on the core path
    entries: list[str]

    def __str__(self) -> str:
        lines = [self._row(notebook) for notebook in NOTEBOOKS]
        core = [step.status == "solved" for step in self.exercises if step.core]
        later = [step.status == "solved" for step in self.exercises if not step.notebook]
        summary = translate(
            "Solved: {core} of {all_core} on the core path, and {later} of {all_later} after "
            "notebook 7. A * marks an extra exercise.",
            core=sum(core),
            all_core=len(core),
            later=sum(later),
            all_later=len(later),
        )
        return printable("\n".join([*lines, "", textwrap.fill(summary, 80), self._advice()]))

    def _row(self, notebook: str) -> str:
        steps = [step for step in self.exercises if step.notebook == notebook]
        marked = [f"{_MARKS[s.status]}~{s.name}{'*' * (s.name in EXTRA)}" for s in steps]
        number = f"{int(notebook[:2])}. "
        row = textwrap.fill("  ".join(marked), 80, initial_indent=number, subsequent_indent="   ")
        return row.replace("~", " ")  # a mark stays with its name

    def _advice(self) -> str:
        if self.problem:
            return f"⚠ {self.problem}"
        if self.next and self.next.status == "wrong":
            return translate("Next: correct {name} in {file}.", name=self.next.name, file=FILE)
        if self.next:
            path = _path(self.next.notebook)
            return translate("Next: {name}, in {notebook}", name=self.next.name, notebook=path)
        if not self.entries:
            return translate("Next: make your entry, in {notebook}", notebook=_path(_CORE[-1]))
        if _has_passed(name := self.entries[-1]):
            return translate("Next: open a pull request with participants/{name}", name=name)
        return translate(
            "Next: answer the questions in participants/{name}/README.md, and check it again.",
            name=name,
        )


def _has_passed(entry: str) -> bool:
    with suppress(MinitokError, LookupError, TypeError):
        return bool(read_json(participants_folder() / entry / "results.json")["passed"])
    return False


def _path(notebook: str | None) -> str:
    return f"my-work/{'pl/' * (current_language() == 'pl')}{notebook}.ipynb"


def current_progress() -> Progress:
    loaded, record = load(THREAD), Record.read()
    status: dict[str, Status] = {name: "solved" for name in record.solved if name not in THREAD}
    status |= dict.fromkeys(loaded.yours, "solved")
    status |= {verdict.exercise: "wrong" for verdict in loaded.wrong}
    homes = {name: notebook for notebook, names in NOTEBOOKS.items() for name in names}
    steps = []
    for name in dict.fromkeys([*homes, *all_exercises()]):
        is_core = homes.get(name) in _CORE and name not in EXTRA
        steps.append(Step(name, homes.get(name), is_core, status.get(name, "unsolved")))
    left = [step for step in steps if step.core and step.status != "solved"]
    if loaded.yours:  # nothing builds on notebook 1, so do not send them back to it
        left = [step for step in left if step.name in THREAD]
    entries = [name for name in record.entries if (participants_folder() / name).is_dir()]
    return Progress(str(own_file()), loaded.problem, steps, left[0] if left else None, entries)


def show_progress() -> None:
    """Print what you have solved, and what comes next."""
    say_what_came_back()
    print(current_progress())
