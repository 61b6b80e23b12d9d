"""What a check can find. Each kind has one severity, and a remedy.

A check is shown in the learner's language and stored in English, so its messages keep both.
"""

import shutil
import textwrap
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self, TypeVar

from minitok.errors import MinitokError
from minitok.support.language import set_language
from minitok.support.messages import current_language, translatable, translate
from minitok.support.progress import printable

Outcome = TypeVar("Outcome")

FAILURE, WARNING, NOTE = translatable("failure"), translatable("warning"), translatable("note")

KINDS: dict[str, tuple[str, str]] = {
    "folder": (
        FAILURE,
        translatable(
            "Keep the folder to plain files with portable names. Leave training text outside it."
        ),
    ),
    "no-tokenizer": (
        FAILURE,
        translatable(
            "Run `minitok build FOLDER`, or save your own in the folder as tokenizer.json."
        ),
    ),
    "unusable": (
        FAILURE,
        translatable(
            "Save it again with `Tokenizer.save` or `minitok convert`, within an entry's limits."
        ),
    ),
    "skipped": (NOTE, translatable("If it should be measured, run `minitok convert` on it.")),
    "missing-bytes": (
        FAILURE,
        translatable("Start the vocabulary from all 256 bytes, or turn on byte fallback."),
    ),
    "round-trip": (
        FAILURE,
        translatable(
            "Remove the normalizer or pre-tokenizer that drops text, and use a matching decoder."
        ),
    ),
    "normalizes": (NOTE, translatable("This is allowed. Mention it in the write-up.")),
    "unreachable": (
        WARNING,
        translatable(
            "Save the tokenizer with the very pattern that it was trained with, and all its merges."
        ),
    ),
    "boilerplate": (
        WARNING,
        translatable(
            "Cut headers, footers, markup and repeated lines from the text, and train again."
        ),
    ),
    "held-out": (
        FAILURE,
        translatable(
            "Take that text, and any source that quotes it, out of your corpus, and train again."
        ),
    ),
    "seen-text": (WARNING, translatable("Train it on `corpus.development_split().train`.")),
    "copy": (
        WARNING,
        translatable(
            "It will be listed, but with no place. To compete, train one of your own, on other "
            "text or with other settings."
        ),
    ),
    "write-up": (
        FAILURE,
        translatable(
            "Under each of the four headings in README.md, answer that question in your own words."
        ),
    ),
    "weak-write-up": (
        FAILURE,
        translatable(
            "Give each question a sentence or two, and quote the fertility measured here."
        ),
    ),
    "recipe": (FAILURE, translatable("Mend recipe.toml, or delete it to enter the open track.")),
    "not-reproduced": (
        FAILURE,
        translatable(
            "To keep this file, make recipe.toml describe it, or take it out of recipe.toml and so "
            "enter the open track. To replace it with the recipe's, run "
            "`minitok build FOLDER --force`."
        ),
    ),
    "development": (
        NOTE,
        translatable("When you have chosen your settings, build and check without --development."),
    ),
    "provisional": (
        NOTE,
        translatable(
            "Run `minitok corpus fetch` or set MINITOK_MIRROR, then build and check again."
        ),
    ),
}


@dataclass(frozen=True)
class Said:
    english: str
    local: str

    def __str__(self) -> str:
        return self.english if current_language() == "en" else self.local


@contextmanager
def in_english() -> Iterator[None]:
    before = current_language()
    set_language("en")
    try:
        yield
    finally:
        set_language(before)


def say(message: str, /, **values: object) -> Said:
    """Like `translate`. Mark the message as `translatable`."""
    with in_english():
        english = translate(message, **values)
    return Said(english, translate(message, **values))


def failing_in_both(task: Callable[[], Outcome]) -> Outcome:
    """Run a task that has no side effects. If it fails, the error's argument is a `Said`."""
    try:
        return task()
    except MinitokError as error:
        english = local = str(error)
    if current_language() != "en":
        with in_english():
            try:
                task()
            except MinitokError as error:
                english = str(error)
    raise MinitokError(Said(english, local))


@dataclass(frozen=True)
class Finding:
    """Its message and its remedy come out in the current language."""

    kind: str
    said: Said
    own_remedy: Said | None = None  # where the kind's own would not apply

    @classmethod
    def of(cls, kind: str, message: str, /, **values: object) -> Self:
        return cls(kind, say(message, **values))

    @property
    def message(self) -> str:
        return str(self.said)

    @property
    def severity(self) -> str:
        return KINDS[self.kind][0]

    @property
    def remedy(self) -> str:
        return str(self.own_remedy or translate(KINDS[self.kind][1]))

    def about(self, file: str) -> str:
        where = translate(" in {file}", file=file) if file else ""
        return f"({self.kind}){where}: {self.message}"

    def as_json(self) -> dict[str, str]:
        keys = ("kind", "severity", "message", "remedy")
        return {key: printable(getattr(self, key)) for key in keys}


def any_failure(findings: Iterable[Finding]) -> bool:
    return any(finding.severity == FAILURE for finding in findings)


def print_findings(findings: Iterable[tuple[str, Finding]]) -> None:
    for file, finding in findings:
        print_wrapped(f"{translate(finding.severity).upper()} {finding.about(file)}", "  ")
        print_wrapped("  " + translate("Remedy:") + f" {finding.remedy}", "  ")
        print()


def print_wrapped(text: str, indent: str = "") -> None:
    """Lines are broken only at spaces, so that no word, path or option is cut in two."""
    wrapper = textwrap.TextWrapper(
        min(shutil.get_terminal_size().columns, 100),
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
    print(wrapper.fill(printable(text)))
