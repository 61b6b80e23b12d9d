"""Who stands where. Every figure is measured anew from the tokenizers; no results.json is read."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from operator import attrgetter
from pathlib import Path

from minitok.corpus import Corpus
from minitok.formats.loading import PRETRAINED
from minitok.measure.language_model import Estimate
from minitok.pretrained import recipe_of
from minitok.support.files import name_key
from minitok.tokenizer import Tokenizer
from minitok.workshop.submissions.fairness import Signature, ages
from minitok.workshop.submissions.results import OPEN, STANDARD, Result, published
from minitok.workshop.submissions.vocabulary import count_superwords, ordinary_tokens


def references(corpus: Corpus, private: Mapping[str, str]) -> list[Result]:
    """Our own tokenizers, which know only Polish and English."""
    results = []
    for name in PRETRAINED if corpus.is_polish else ():
        superword = count_superwords(ordinary_tokens(Tokenizer.load(name)).values()) > 0
        track = STANDARD if recipe_of(name).is_standard and corpus.is_ours else OPEN
        results.append(published(Result(name, "", "reference", track, superword), corpus, private))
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
    for result in sorted(
        results, key=lambda r: (-r.size_class, r.ranked_fertility, bool(r.copy_of))
    ):
        groups[result.track, result.size_class].append(result)
    for group in groups.values():
        competing = [one for one in group if one.file and not one.copy_of]
        for result, place in _places(competing, lambda a, b: a.fertility_gap(b, texts)):
            result.place = place
        for result, place in _places(
            sorted(competing, key=attrgetter("ranked_bits")), Result.bits_gap
        ):
            result.model_place = place
    return dict(groups)


def _places(
    ordered: list[Result], gap: Callable[[Result, Result], Estimate]
) -> Iterator[tuple[Result, str]]:
    """A tie is with the best of its group, so that small steps cannot chain into a large one."""
    best_of_each: dict[str, Result] = {}
    for result in ordered:
        best_of_each.setdefault(result.entry, result)
    ties: list[list[Result]] = []
    for result in best_of_each.values():
        if ties and not gap(result, ties[-1][0]).is_clear:
            ties[-1].append(result)
        else:
            ties.append([result])
    place = 1
    for tie in ties:
        yield from ((result, f"{place}{'=' * (len(tie) > 1)}") for result in tie)
        place += len(tie)
