"""Checking one participant's folder."""

import os
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from minitok.corpus import Corpus
from minitok.corpus.corpora import DEVELOPMENT
from minitok.errors import MinitokError
from minitok.recipes import Recipe
from minitok.support.files import name_key, sha256_of
from minitok.support.messages import translatable, translate
from minitok.support.outputs import written
from minitok.tokenizer import Tokenizer
from minitok.workshop.submissions import fairness, folders
from minitok.workshop.submissions.fairness import LeakDetector
from minitok.workshop.submissions.findings import (
    Finding,
    Outcome,
    Said,
    any_failure,
    failing_in_both,
    say,
)
from minitok.workshop.submissions.folders import (
    EXAMPLES,
    Contents,
    entry_name,
    read_contents,
    read_recipes,
    require_folder,
)
from minitok.workshop.submissions.memory import Memory
from minitok.workshop.submissions.results import (
    OPEN,
    PROVISIONAL,
    STANDARD,
    Entry,
    Result,
)
from minitok.workshop.submissions.vocabulary import (
    count_superwords,
    leak_finding,
    ordinary_tokens,
    round_trip,
    vocabulary_findings,
)
from minitok.workshop.submissions.worker import Worker
from minitok.workshop.submissions.writeups import write_up_findings

if TYPE_CHECKING:
    from minitok.workshop.submissions.scores import Scores

CONTROL = "control.tokenizer.json"
_DEVELOPMENT = translatable(
    "Measured on a part of the training text that was set aside. The held-out set was not used, "
    "the write-up was not read, and no results were saved."
)


class Checker:
    """Checks folders against one corpus. Whatever is wrong with a folder becomes a finding."""

    def __init__(
        self, corpus: Corpus, worker: Worker, private: Mapping[str, str] | None = None
    ) -> None:
        self.corpus, self.private = corpus, private or {}
        self._worker = worker
        self._is_development, self._memory = corpus.is_development, Memory(corpus, private)

    @cached_property
    def _leaks(self) -> LeakDetector:
        return LeakDetector(self.corpus)

    def check(self, folder: Path, encoding: str = "utf-8") -> Entry:
        require_folder(folder)
        entry = Entry(entry_name(folder))
        self._folder, self._deadline = folder.absolute(), time.monotonic() + folders.FOLDER_SECONDS
        try:
            contents = failing_in_both(partial(read_contents, self._folder))
        except (MinitokError, OSError) as error:
            entry.findings.append(self._finding("folder", error))
            return entry

        recipes: dict[str, Recipe] = {}
        if contents.recipe:
            try:
                listed = self._guarded(partial(read_recipes, contents.recipe))
                recipes = {name_key(recipe.file): recipe for recipe in listed}
            except MinitokError as error:
                entry.findings.append(self._finding("recipe", error))
        kind = "example" if entry.name in EXAMPLES else "participant"
        for name, path in contents.tokenizers.items():
            recipe = recipes.pop(name_key(name), None)
            track = STANDARD if recipe and recipe.is_standard else OPEN
            result = Result(entry.name, name, kind, track)
            entry.tokenizers.append(result)
            self._fill_in(result, path, recipe)
            _pair(result, contents, recipe.control if recipe else None)
        entry.tokenizers.sort(key=lambda one: one.vocab_size)

        entry.findings += _absent(contents, [recipe.file for recipe in recipes.values()])
        if self._is_development:
            entry.findings.append(Finding.of("development", _DEVELOPMENT))
        else:
            entry.findings += self._write_up(contents.write_up, encoding, entry.tokenizers)
        if self.corpus.is_provisional:
            entry.findings.append(Finding.of("provisional", PROVISIONAL))
        return entry

    def _fill_in(self, result: Result, path: Path, recipe: Recipe | None) -> None:
        heldout, private = list(self.corpus.heldout.values()), list(self.private.values())
        english = [] if self._is_development else [self.corpus.english]
        content = sha256_of(path)
        try:
            examine = partial(_examine, path, heldout, english, private)
            found = self._memory.recall(("examined", content), partial(self._guarded, examine))
            result.findings += found.findings
            must_be_whole = not any_failure(found.findings)
            scores = self._heavy(
                content, partial(_score, path, self.corpus, self.private, must_be_whole)
            )
        except MinitokError as error:
            result.findings.append(self._finding("unusable", error, path))
            return

        result.superword, result.signature = found.superword, found.signature
        result.measured(scores, self.corpus, self.private)
        doubts = self._retraining(recipe, path, result) if recipe else []
        result.findings += doubts
        result.is_retrained = bool(recipe) and not doubts and not self.corpus.is_provisional
        if not result.is_retrained:
            sign = self._memory.recall(
                ("leak", content), lambda: self._leaks.sign(found.signature.learned)
            )
            result.findings += leak_finding(sign, self._is_development)

        if original := found.signature.shipped_original(exactly=result.is_retrained):
            result.copy_of = original
            message = translatable("It is a copy of {original}, or very nearly.")
            result.findings.append(Finding.of("copy", message, original=original))

    def _retraining(self, recipe: Recipe, path: Path, result: Result) -> list[Finding]:
        built_on = (written(path) or {}).get("corpus")
        size, wanted = result.vocab_size, recipe.settings["vocab_size"]
        is_other_split = (
            bool(built_on) and str(built_on).endswith(DEVELOPMENT) != self._is_development
        )
        if self.corpus.is_provisional:
            is_same = size <= wanted and not is_other_split
        else:
            try:
                again = self._heavy(recipe, partial(_retrain, recipe, self.corpus))
            except MinitokError as error:
                return [self._finding("recipe", error)]
            is_same = bool(result.signature and again == result.signature.fingerprint)
        if is_same:
            return []

        if not built_on:
            message = translatable(
                "There is no record that `minitok build` made this file, and recipe.toml gives "
                "another. The file has {size:,} tokens, and the recipe asks for {wanted:,}."
            )
            return [Finding.of("not-reproduced", message, size=size, wanted=wanted)]
        if is_other_split and self._is_development:
            cause = translatable("It was built without --development, so it has seen this text.")
        elif is_other_split:
            cause = translatable("It was built with --development, on only a part of the corpus.")
        elif built_on != self.corpus.name and built_on.startswith("sample"):
            cause = translatable("It was built on the sample, and not on the standard corpus.")
        elif built_on != self.corpus.name:
            cause = translatable("It was built on another corpus.")
        else:
            cause = translatable("recipe.toml has changed since it was built.")
        command = "minitok build FOLDER" + " --development" * self._is_development
        remedy = say(translatable("Run `{command}`."), command=command)
        return [Finding("not-reproduced", say(cause), remedy)]

    def _write_up(self, path: Path | None, encoding: str, results: list[Result]) -> list[Finding]:
        if path is None:
            return [Finding.of("write-up", translatable("There is no README.md."))]
        figures = [one.fertility for one in results if one.rows]
        try:
            return self._guarded(partial(write_up_findings, path, encoding, figures))
        except MinitokError as error:
            return [self._finding("write-up", error)]

    def _heavy(self, question: object, task: Callable[[], Outcome]) -> Outcome:
        """Work on the whole training text."""
        limits = folders.FOLDER_SECONDS, folders.RETRAINING_MEMORY_BYTES
        return self._memory.recall(question, partial(self._guarded, task, *limits))

    def _guarded(
        self,
        task: Callable[[], Outcome],
        seconds: float | None = None,
        memory_bytes: int = folders.EXAMINING_MEMORY_BYTES,
    ) -> Outcome:
        left = self._deadline - time.monotonic()
        if left <= 0:
            message = translatable("The folder has used up its {seconds:.0f} seconds.")
            raise MinitokError(say(message, seconds=folders.FOLDER_SECONDS))
        return self._worker.run(task, min(seconds or folders.EXAMINING_SECONDS, left), memory_bytes)

    def _finding(self, kind: str, error: Exception, about: Path | None = None) -> Finding:
        """Reports are published, so they name files from the folder down."""
        said = error.args[0]
        if isinstance(error, OSError):
            message = translatable("{file} cannot be read: {reason}.")
            said = say(message, file=error.filename, reason=error.strerror)
        both = (text.removeprefix(f"{about}: ") for text in (said.english, said.local))
        return Finding(kind, Said(*(t.replace(f"{self._folder}{os.sep}", "")[:500] for t in both)))


def _pair(result: Result, contents: Contents, named: str | None) -> None:
    """The control is the file that the recipe names, or else control.tokenizer.json."""
    files = {name_key(name): name for name in contents.tokenizers}
    result.control = files.get(name_key(named or CONTROL), "")
    if named and not result.control:
        message = translatable("Its control, {file}, is not here.")
        result.findings.append(Finding.of("recipe", message, file=named))


def _absent(contents: Contents, unbuilt: list[str]) -> list[Finding]:
    """What is not there to be measured: files of the recipe, and home-made ones."""
    is_empty, findings = not contents.tokenizers, []
    for name in contents.homemade:
        said = say(
            translatable("{file} looks like a tokenizer, but is not a tokenizer.json."), file=name
        )
        remedy = translatable(
            "To have it measured, run `{command}` in the entry's folder, with the pattern that you "
            "trained with. Leave the new file out of recipe.toml, or delete recipe.toml."
        )
        output = "tokenizer.json" if is_empty else "converted.tokenizer.json"
        command = f'minitok convert "{name}" --pattern polish -o {output}'
        kind = "no-tokenizer" if is_empty else "skipped"
        findings.append(Finding(kind, said, say(remedy, command=command)))
    if is_empty and findings:
        return findings
    message = translatable("recipe.toml describes {file}, which is not here.")
    findings += [Finding.of("no-tokenizer", message, file=name) for name in unbuilt]
    if is_empty and not unbuilt:
        findings.append(
            Finding.of("no-tokenizer", translatable("The folder holds no tokenizer.json."))
        )
    return findings


@dataclass
class _Examined:
    """A submitted tokenizer runs only in the worker, and this plain data comes back."""

    signature: fairness.Signature
    superword: bool
    findings: list[Finding]


def _examine(path: Path, heldout: list[str], english: list[str], private: list[str]) -> _Examined:
    tokenizer = Tokenizer.load(path)
    folders.require_vocab_size(tokenizer.vocab_size)
    tokens = ordinary_tokens(tokenizer)
    longest = max(map(len, tokens.values()), default=0)
    folders.require_within(
        longest, folders.MAX_TOKEN_BYTES, translate("The length of the longest token in bytes")
    )
    if tokenizer.model.is_random:
        raise MinitokError("It has dropout, so its ids differ on every run. Set dropout to null.")
    findings = vocabulary_findings(tokenizer, tokens, heldout + english)

    if not all(tokenizer.encode(text, add_special_tokens=False) for text in heldout + english):
        raise MinitokError("It encodes a whole text as no tokens at all.")
    # Findings are published, so nothing that is said about a private text may quote it.
    try:
        loses_text = any_failure(round_trip(tokenizer, private))
    except Exception:
        loses_text = True
    if loses_text:
        raise MinitokError("It does not give back a private text.")
    superword = count_superwords(tokens.values()) > 0
    return _Examined(fairness.Signature.of(tokenizer, heldout), superword, findings)


def _score(path: Path, corpus: Corpus, private: Mapping[str, str], must_be_whole: bool) -> "Scores":
    from minitok.measure.subjects import as_subject
    from minitok.workshop.submissions.scores import scores_of

    try:
        scores = scores_of(as_subject(Tokenizer.load(path)), corpus, private)
    except MinitokError:
        if private:  # the message may quote it
            raise MinitokError("It cannot encode every text that the model needs.") from None
        raise
    # Or it could drop what is hard to predict, or slip the test into the training text.
    if must_be_whole and not all(b.is_lossless for b in scores.bits + scores.private_bits):
        raise MinitokError("It does not give back every text that the model reads.")
    return scores


def _retrain(recipe: Recipe, corpus: Corpus) -> str:
    return fairness.fingerprint(recipe.train(corpus))
