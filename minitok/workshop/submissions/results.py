"""The record of one tokenizer's result, and the columns in which results are published."""

import threading
import warnings
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from minitok.corpus import Corpus
from minitok.corpus.own_corpus import WITHOUT_SPACES, lacks_spaces
from minitok.errors import MinitokWarning, UnavailableError
from minitok.support.messages import format_number, translatable, translate
from minitok.workshop.submissions.fairness import Signature
from minitok.workshop.submissions.findings import Finding, any_failure
from minitok.workshop.submissions.folders import MAX_VOCAB_SIZE
from minitok.workshop.submissions.memory import Memory

if TYPE_CHECKING:
    from minitok.measure.language_model import Bits, Estimate
    from minitok.workshop.submissions.scores import Scores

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
_ONE_AT_A_TIME = threading.Lock()  # threads share the filters of warnings
_RATIOS = ("fertility", "fertility_low", "fertility_high", "chars_per_token")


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
    control: str = ""  # the file of the same entry that it is compared with
    # "3", or "3=" in a tie. Only a person's best file takes a place, and no copy or reference.
    place: str = ""
    model_place: str = ""
    rows: list[Row] = field(default_factory=list)  # from `measure`; none if it could not be run
    private_mean: Row = field(default_factory=dict)
    english_fertility: float | None = None
    signature: Signature | None = field(default=None, repr=False)
    scores: "Scores" = field(init=False, repr=False)

    def measured(self, scores: "Scores", corpus: Corpus, private: Mapping[str, str]) -> Self:
        from minitok.measure import measure

        self.scores = scores
        with _ONE_AT_A_TIME, _QUIETLY():
            self.rows = measure(scores, corpus).to_dict("records")
        if not corpus.is_development:
            english = corpus.english
            self.english_fertility = scores.counts(english).tokens / len(english.split())
        if private and not scores.is_recorded:
            with _ONE_AT_A_TIME:
                self.private_mean = measure(scores, private).to_dict("records")[-1]
        return self

    def fertility_gap(self, other: "Result", texts: Mapping[str, str]) -> "Estimate":
        from minitok.measure import difference
        from minitok.measure.language_model import Estimate

        with _QUIETLY():
            gap = difference(self.scores, other.scores, texts).iloc[-1]
        return Estimate(gap["difference"], gap["low"], gap["high"])

    def bits_gap(self, other: "Result") -> "Estimate":
        return _mean_bits(*(one.scores.private_bits or one.scores.bits for one in (self, other)))

    @property
    def mean(self) -> Row:
        return self.rows[-1]

    @property
    def by_text(self) -> list[Row]:
        return self.rows[:-1] or self.rows  # a single text is its own mean

    @property
    def fertility(self) -> float:
        return float(self.mean["fertility"])

    @property
    def ranked_fertility(self) -> float:
        """That of the private texts, if there are any."""
        return float((self.private_mean or self.mean)["fertility"])

    @property
    def ranked_bits(self) -> float:
        """Rounded as the stored figures are, so that the page shows one value everywhere."""
        return round(_mean_bits(self.scores.private_bits or self.scores.bits).value, 4)

    @property
    def vocab_size(self) -> int:
        return self.scores.vocab_size if self.rows else 0

    @property
    def size_class(self) -> int:
        return next(bound for bound in CLASSES if self.vocab_size <= bound)

    def figures(self) -> Row:
        """Rounded, so that the stored files are the same on every machine."""
        from minitok.measure.language_model import frequency_table

        scores, private = self.scores, self.private_mean
        figures = {"vocab_size": self.vocab_size, **{key: self.mean[key] for key in _RATIOS}}
        figures["english_fertility"] = self.english_fertility
        for name, bits in (("bits", scores.bits), ("private_bits", scores.private_bits)):
            keys = (f"{name}_per_byte", f"{name}_low", f"{name}_high")
            figures |= zip(keys, _mean_bits(bits) if bits else (), strict=False)
        figures["frequency_table"] = frequency_table(scores.bits) if scores.bits else None
        figures["morphemes"] = scores.morphemes
        if private:
            figures |= {f"private_{key}": private[key] for key in _RATIOS[:3]}
            figures["private_gap"] = private["fertility"] - self.fertility
        return {key: round(value, 4) for key, value in figures.items() if value is not None} | {
            "round_trip": self.mean["round_trip"],
            "texts": {
                row["text"]: {"tokens": row["tokens"], "words": row["words"]}
                | {key: round(row[key], 4) for key in _RATIOS}
                for row in self.by_text
            },
        }

    def cells(self, quoted: Callable[[str], str] = str) -> dict[str, str]:
        """The columns of every table. `quoted` makes a text's name safe to show."""
        figures = self.figures()

        def shown(spec: str, *keys: str) -> str:
            return "–".join(format_number(figures[key], spec) for key in keys if key in figures)

        cells = {translate("Vocabulary"): shown(",", "vocab_size")}
        if self.private_mean:
            cells["Private interval"] = shown(
                ".3f", "private_fertility_low", "private_fertility_high"
            )
            cells["Private"] = shown(".3f", "private_fertility")
        cells["Public" if self.private_mean else "Fertility"] = shown(".3f", "fertility")
        if self.private_mean:
            cells["Gap"] = shown("+.3f", "private_gap")
            cells["Private bits"] = shown(".3f", "private_bits_per_byte")
            cells["Private bits' interval"] = shown(".3f", "private_bits_low", "private_bits_high")
        cells[translate("95% interval")] = shown(".3f", "fertility_low", "fertility_high")
        cells[translate("Bits per byte")] = shown(".3f", "bits_per_byte")
        cells[translate("No context")] = shown(".2f", "frequency_table")
        last = (
            {translate("Morphemes"): shown("+.2f", "morphemes")} if "morphemes" in figures else {}
        )
        if self.english_fertility:
            last[translate("English")] = shown(".2f", "english_fertility")
        last[translate("Chars per token")] = shown(".2f", "chars_per_token")
        last[translate("Round trip")] = (
            translate("yes") if figures["round_trip"] else translate("no")
        )
        texts = {
            quoted(translate(r["text"])): format_number(r["fertility"], ".2f") for r in self.by_text
        }
        return cells | apart_from([*cells, *last, "Place", "Tokenizer", "Track"], texts) | last


def apart_from(taken: Collection[str], by_text: Mapping[str, Any]) -> dict[str, Any]:
    """A held-out text may have the name of another column."""
    return {name + ".txt" * (name in taken): value for name, value in by_text.items()}


def _mean_bits(*bits: list["Bits"]) -> "Estimate":
    from minitok.measure.language_model import mean_bits

    return mean_bits(*bits)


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
        """The tokenizers with no failure of their own and none in their folder.

        A weak write-up stops a pull request, but not an entry that the instructor has merged.
        """
        own = [finding for finding in self.findings if finding.kind != "weak-write-up"]
        return [one for one in self.tokenizers if not any_failure([*own, *one.findings])]

    @property
    def passed(self) -> bool:
        return not any_failure(finding for _, finding in self.all_findings)


def baselines(corpus: Corpus, private: Mapping[str, str] | None = None) -> list[Result]:
    from minitok.measure.subjects import BASELINES

    results = []
    for name in BASELINES:
        with suppress(UnavailableError):  # no counts are recorded for a development split
            results.append(published(Result(name, kind=BASELINE), corpus, private or {}))
    return results


def published(result: Result, corpus: Corpus, private: Mapping[str, str]) -> Result:
    """Measure a baseline or a tokenizer of our own, which needs no worker."""
    from minitok.measure.subjects import as_subject
    from minitok.workshop.submissions.scores import scores_of

    subject = as_subject(result.entry)
    question = (result.entry, subject.is_recorded, Path(result.entry).exists())
    scores = Memory(corpus, private).recall(question, partial(scores_of, subject, corpus, private))
    return result.measured(scores, corpus, private)


def protocol(corpus: Corpus) -> str:
    said = translate(
        "Fertility is tokens per word, where a word is a run of non-white-space. Bits per byte is "
        "what the text costs a small n-gram model that was trained on the tokenizer's ids, and No "
        "context is what it costs a table of token frequencies. In all three, lower is better."
    )
    texts = translate(
        "Each is the mean over the held-out texts of the {corpus} corpus. English is measured "
        "apart and does not count.",
        corpus=corpus.name,
    )
    script = translate(WITHOUT_SPACES) * lacks_spaces(corpus.heldout.values())
    return " ".join(filter(None, [said, texts * (not corpus.is_development), script]))
