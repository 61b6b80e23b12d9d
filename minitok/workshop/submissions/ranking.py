"""Who stands where. Every figure is measured anew from the tokenizers; no results.json is read."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NoReturn

from minitok.corpus import Corpus
from minitok.errors import MinitokError
from minitok.formats.loading import PRETRAINED
from minitok.measure.passages import LongText
from minitok.measure.subjects import Counts, Subject, as_subject, hash_of
from minitok.pretrained import recipe_of
from minitok.support.files import name_key
from minitok.tokenizer import Tokenizer
from minitok.workshop.submissions.fairness import Signature, ages
from minitok.workshop.submissions.results import OPEN, STANDARD, Result
from minitok.workshop.submissions.vocabulary import count_superwords, ordinary_tokens


class Counted(Subject):
    """Stands in for a submitted tokenizer, on the texts that the worker has counted."""

    def __init__(self, vocab_size: int, counts_by_hash: dict[str, Counts]) -> None:
        self.vocab_size, self._counts_by_hash = vocab_size, counts_by_hash

    def counts(self, text: str | LongText) -> Counts:
        return self._counts_by_hash[hash_of(text)]

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise MinitokError("A submitted tokenizer runs only in the worker.")

    encode = decode = token_bytes = _refuse


def references(corpus: Corpus, private: Mapping[str, str]) -> list[Result]:
    results = []
    for name in PRETRAINED:
        tokenizer = Tokenizer.load(name)
        superword = count_superwords(ordinary_tokens(tokenizer).values()) > 0
        track = STANDARD if recipe_of(name).is_standard else OPEN
        result = Result(name, "", "reference", track, superword)
        results.append(result.measured(as_subject(tokenizer), corpus, private))
    return results


def mark_copies(results: list[Result], participants: Path) -> None:
    """In the open track, the later of two like tokenizers is the copy. A recipe copies nobody."""
    age = ages(participants)

    def arrival(result: Result) -> tuple[bool, int, bool, float]:
        commits_ago = age.get(name_key(f"{result.entry}/{result.file}"), 0)
        path = participants / result.entry / result.file
        saved = path.stat().st_mtime if path.exists() else 0.0
        return result.kind != "example", -commits_ago, result.track != STANDARD, saved

    earlier: list[tuple[Result, Signature]] = []
    for result in sorted(results, key=arrival):
        if result.signature and not result.copy_of:
            if result.track == OPEN and not result.is_retrained:
                others = {f"{r.entry}/{r.file}": s for r, s in earlier if r.entry != result.entry}
                result.copy_of = result.signature.original_among(others) or ""
            earlier.append((result, result.signature))


def ranked(results: list[Result], texts: Mapping[str, str]) -> dict[tuple[str, int], list[Result]]:
    """By track and class, largest vocabularies first, and the best first in each."""
    groups = defaultdict(list)
    for result in sorted(results, key=lambda one: (-one.size_class, one.score, bool(one.copy_of))):
        groups[result.track, result.size_class].append(result)
    for group in groups.values():
        _give_places([one for one in group if one.file and not one.copy_of], texts)
    return dict(groups)


def _give_places(ordered: list[Result], texts: Mapping[str, str]) -> None:
    """A tie is with the best of its group, so that small steps cannot chain into a large one."""
    ties: list[list[Result]] = []
    for result in ordered:
        if ties and not result.gap(ties[-1][0], texts)["clear"]:
            ties[-1].append(result)
        else:
            ties.append([result])
    place = 1
    for tie in ties:
        for result in tie:
            result.place = f"{place}{'=' * (len(tie) > 1)}"
        place += len(tie)
