"""The record of one tokenizer's result, and the columns in which results are published."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from minitok.corpus import Corpus
from minitok.errors import MinitokWarning, UnavailableError
from minitok.support.messages import format_number, translatable, translate
from minitok.workshop.submissions.fairness import Signature
from minitok.workshop.submissions.findings import Finding, any_failure
from minitok.workshop.submissions.folders import MAX_VOCAB_SIZE

if TYPE_CHECKING:
    from minitok.measure.subjects import Subject

Row = dict[Any, Any]

CLASSES = (1_024, 2_048, 4_096, 8_192, 16_384, 32_768, 65_536, MAX_VOCAB_SIZE)
STANDARD, OPEN = translatable("standard"), translatable("open")
BASELINE = translatable("baseline")
PROVISIONAL = translatable(
    "Measured on the small sample corpus, with no retraining. These figures are provisional and "
    "not comparable with the standard corpus's."
)
# The sample's development split is "too short to conclude from", which PROVISIONAL already says.
_QUIETLY = partial(warnings.catch_warnings, action="ignore", category=MinitokWarning)


def is_provisional(corpus: Corpus) -> bool:
    return not corpus.name.startswith("standard")


def is_development(corpus_name: str) -> bool:
    return corpus_name.endswith("(development)")


@dataclass(eq=False)
class Result:
    entry: str  # a folder's name, or a name that `Tokenizer.load` knows
    file: str = ""
    kind: str = "participant"  # or example, reference or baseline
    track: str = ""
    superword: bool = False
    findings: list[Finding] = field(default_factory=list)
    is_retrained: bool = False  # its recipe gave the very same file
    copy_of: str = ""
    place: str = ""  # "3", or "3=" in a tie; copies, references and baselines take none
    rows: list[Row] = field(default_factory=list)  # from `measure`; none if it could not be run
    english_fertility: float | None = None
    private_fertility: float | None = None
    signature: Signature | None = field(default=None, repr=False)
    subject: "Subject" = field(init=False, repr=False)

    def measured(
        self, subject: "Subject", corpus: Corpus, private: Mapping[str, str] | None
    ) -> Self:
        from minitok.measure import measure

        self.subject = subject
        with _QUIETLY():
            self.rows = measure(subject, corpus).to_dict("records")
        if not is_development(corpus.name):  # the English text is held out too
            english = corpus.english
            self.english_fertility = subject.counts(english).tokens / len(english.split())
        if private and not subject.is_recorded:
            self.private_fertility = float(measure(subject, private)["fertility"].iloc[-1])
        return self

    def gap(self, other: "Result", texts: Mapping[str, str]) -> Row:
        """The paired `difference` of the means, with its `low` and `high`, and if it is `clear`."""
        from minitok.measure import difference

        with _QUIETLY():
            return difference(self.subject, other.subject, texts).to_dict("records")[-1]

    @property
    def mean(self) -> Row:
        return self.rows[-1]

    @property
    def fertility(self) -> float:
        return float(self.mean["fertility"])

    @property
    def score(self) -> float:
        """What it is ranked by."""
        return self.private_fertility or self.fertility

    @property
    def vocab_size(self) -> int:
        return self.subject.vocab_size if self.rows else 0

    @property
    def size_class(self) -> int:
        return next(bound for bound in CLASSES if self.vocab_size <= bound)

    def figures(self) -> Row:
        """Rounded, so that the stored files are the same on every machine."""
        ratios = ("fertility", "fertility_low", "fertility_high", "chars_per_token")
        figures = {
            "vocab_size": self.vocab_size,
            **{key: self.mean[key] for key in ratios},
            "english_fertility": self.english_fertility,
            "private_fertility": self.private_fertility,
            "private_gap": self._private_gap,
        }
        return {key: round(value, 4) for key, value in figures.items() if value is not None} | {
            "round_trip": self.mean["round_trip"],
            "texts": {
                row["text"]: {"tokens": row["tokens"], "words": row["words"]}
                | {key: round(row[key], 4) for key in ratios}
                for row in self.rows[:-1]
            },
        }

    def cells(self) -> dict[str, str]:
        """The columns of every table. One that this result has no figure for is left out."""
        mean = self.mean
        interval = (format_number(mean[key], ".3f") for key in ("fertility_low", "fertility_high"))
        columns: list[tuple[str, Any, str]] = [
            (translate("Vocabulary"), self.vocab_size, ","),
            ("Private", self.private_fertility, ".3f"),
            ("Public" if self.private_fertility else "Fertility", self.fertility, ".3f"),
            ("Gap", self._private_gap, "+.3f"),
            (translate("95% interval"), "–".join(interval), ""),
            *((row["text"], row["fertility"], ".2f") for row in self.rows[:-1]),
            (translate("English"), self.english_fertility, ".2f"),
            (translate("Chars per token"), mean["chars_per_token"], ".2f"),
            (
                translate("Round trip"),
                translate("yes") if mean["round_trip"] else translate("no"),
                "",
            ),
        ]
        return {
            name: format_number(value, spec) if spec else value
            for name, value, spec in columns
            if value is not None
        }

    @property
    def _private_gap(self) -> float | None:
        return self.private_fertility and self.private_fertility - self.fertility


@dataclass
class Entry:
    """One folder. Its own findings concern all of its tokenizers."""

    name: str
    findings: list[Finding] = field(default_factory=list)
    tokenizers: list[Result] = field(default_factory=list)

    @property
    def all_findings(self) -> list[tuple[str, Finding]]:
        """Each with the file that it is about, if any."""
        own = [("", finding) for finding in self.findings]
        return own + [(one.file, finding) for one in self.tokenizers for finding in one.findings]

    @property
    def sound(self) -> list[Result]:
        """The tokenizers with no failure of their own and none in their folder."""
        return [one for one in self.tokenizers if not any_failure([*self.findings, *one.findings])]

    @property
    def passed(self) -> bool:
        return not any_failure(finding for _, finding in self.all_findings)


def baselines(corpus: Corpus, private: Mapping[str, str] | None = None) -> list[Result]:
    from minitok.measure.subjects import BASELINES, as_subject

    results = []
    for name in BASELINES:
        with suppress(UnavailableError):  # no counts are recorded for a development split
            results.append(Result(name, kind=BASELINE).measured(as_subject(name), corpus, private))
    return results


def protocol(corpus: Corpus) -> str:
    fertility = translate(
        "Fertility is tokens per word, and lower is better. A word is a run of non-white-space."
    )
    if is_development(corpus.name):
        return fertility
    texts = translate(
        "The headline is the mean over the {count} held-out Polish texts of the {corpus} corpus; "
        "English is measured apart and does not count.",
        count=len(corpus.heldout),
        corpus=corpus.name,
    )
    return f"{fertility} {texts}"
