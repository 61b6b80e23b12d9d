"""The report on one entry: as JSON, as Markdown, as a chart and in the terminal."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from minitok.corpus import Corpus, load_corpus
from minitok.corpus.corpora import STANDARD_VERSION, chosen_corpus
from minitok.errors import MinitokError
from minitok.support.files import PathLike, in_any_case, require_encoding, write_json, write_text
from minitok.support.messages import translate
from minitok.support.outputs import require_all_replaceable, writing_folder
from minitok.support.progress import printable
from minitok.workshop import markdown
from minitok.workshop.submissions.checking import Checker
from minitok.workshop.submissions.figures import update_figures
from minitok.workshop.submissions.findings import in_english, print_findings, print_wrapped
from minitok.workshop.submissions.folders import WRITE_UP, read_contents, require_folder
from minitok.workshop.submissions.results import (
    PROVISIONAL,
    Entry,
    Result,
    baselines,
    protocol,
)
from minitok.workshop.submissions.worker import Worker

if TYPE_CHECKING:
    from minitok.measure.language_model import Estimate
    from minitok.show.figures import Plot

VERSION = 1
RESULTS = ("results.json", "results.md", "results.png")
_CHARTED = 5  # with the two baselines, as many bars as there are colours


def check_entry(
    folder: PathLike,
    corpus: Corpus | PathLike | None = None,
    *,
    development: bool = False,
    encoding: str = "utf-8",
    force: bool = False,
) -> "Report":
    """Check and measure an entry, and save the results in it. A notebook shows the report.

    With `development`, it is measured on a split of the training text, and nothing is saved.
    `force` replaces a results.json, results.md or results.png that somebody else wrote.
    """
    folder = Path(folder)
    require_encoding(encoding)
    require_folder(folder)
    if development and force:
        raise MinitokError("--development saves no results, so --force has no use.")
    if not development and _is_sound(folder):
        require_all_replaceable(folder, _results_in(folder), force=force)
    corpus = corpus if isinstance(corpus, Corpus) else load_corpus(corpus or chosen_corpus(folder))
    corpus = corpus.development_split() if development else corpus
    with Worker() as worker:
        report = Report(Checker(corpus, worker).check(folder, encoding), corpus)
    report.save(folder, force)
    if report.is_kept:
        update_figures(in_any_case(folder, WRITE_UP), report.headline())
    return report


def _results_in(folder: Path) -> list[str]:
    return [in_any_case(folder, name).name for name in RESULTS]


def _is_sound(folder: Path) -> bool:
    try:
        read_contents(folder)
    except (MinitokError, OSError):
        return False  # the check will say why
    return True


class Report:
    def __init__(self, entry: Entry, corpus: Corpus) -> None:
        self.entry, self.passed, self._corpus = entry, entry.passed, corpus
        self._measured = [one for one in entry.tokenizers if one.rows]
        self._ranked = sorted(self._measured, key=lambda one: one.fertility)
        self._baselines = baselines(corpus) if self._measured else []

    @property
    def is_kept(self) -> bool:
        """A trial is not saved, and nothing is written in a folder that was refused."""
        return not any(finding.kind in ("folder", "development") for finding in self.entry.findings)

    @in_english()
    def save(self, folder: Path, force: bool = False) -> None:
        if not self.is_kept:
            return
        data, page, chart = names = _results_in(folder)
        with writing_folder(
            folder, names, force=force, facts={"corpus": self._corpus.name}
        ) as staged:
            write_json(staged / data, self.as_json())
            write_text(staged / page, self.as_markdown())
            if self._measured:
                self._chart().save(staged / chart)

    @in_english()
    def as_json(self) -> dict[str, Any]:
        provisional = self._corpus.is_provisional
        return {
            "version": VERSION,
            "name": printable(self.entry.name),
            "corpus": self._corpus.name.replace("standard", f"standard-v{STANDARD_VERSION}"),
            "provisional": provisional,
            "passed": self.passed,
            "findings": [finding.as_json() for finding in self.entry.findings],
            "tokenizers": [
                {
                    "file": one.file,
                    "track": one.track,
                    "superword": one.superword,
                    "control": one.control or None,
                    "sha256": one.signature and one.signature.fingerprint,
                    **(one.figures() if one.rows else {}),
                    "findings": [finding.as_json() for finding in one.findings],
                }
                for one in self.entry.tokenizers
            ],
            "baselines": {one.entry: one.figures() for one in self._baselines},
        }

    def as_markdown(self) -> str:
        blocks = [
            f"## {markdown.escaped(self.entry.name)}: {self._verdict()}",
            f"**{translate(PROVISIONAL)}**" * self._corpus.is_provisional,
        ]
        if self._measured:
            rows = self._rows(
                lambda one: markdown.escaped(one.file) or f"`{one.entry}`", markdown.escaped
            )
            gaps = self._gaps(markdown.escaped)
            blocks += [
                markdown.table(rows, labels=2),
                protocol(self._corpus),
                markdown.table(gaps, 2),
            ]
        remedy = translate("Remedy:")
        findings = [
            f"- **{translate(finding.severity).capitalize()}** "
            f"{markdown.escaped(finding.about(file))} "
            f"*{remedy}* {markdown.with_code(finding.remedy)}"
            for file, finding in self.entry.all_findings
        ]
        return markdown.page(*blocks, "\n".join(findings) or translate("No findings."))

    def headline(self) -> str:
        shown = ["Fertility", *map(translate, ("Tokenizer", "Vocabulary", "Bits per byte"))]
        rows = self._rows(lambda one: markdown.escaped(one.file or one.entry))
        return markdown.table([{k: cell for k, cell in row.items() if k in shown} for row in rows])

    def _repr_markdown_(self) -> str:
        return self.as_markdown()

    def __repr__(self) -> str:
        return printable(f"{self.entry.name}: {self._verdict()}.")

    def print(self) -> None:
        def name(one: Result) -> str:
            if one.scores.is_recorded:
                return translate("{name} (recorded)", name=one.entry)
            return one.file or one.entry

        if self._measured:
            from minitok.show.terminal import print_table

            print_wrapped(protocol(self._corpus))
            print()
            for rows in filter(None, (self._rows(name), self._gaps(str))):
                print_table(list(rows[0]), ([row.get(key, "") for key in rows[0]] for row in rows))
                print()
        print_findings(self.entry.all_findings)
        print_wrapped(repr(self))

    def _chart(self) -> "Plot":
        import pandas as pd

        from minitok.show import plot_fertility

        charted = [
            one for one in self._measured if one in self._ranked[:_CHARTED]
        ] + self._baselines
        rows = [row | {"tokenizer": one.file or one.entry} for one in charted for row in one.rows]
        plot = plot_fertility(pd.DataFrame(rows))
        if self._corpus.is_provisional:
            plot.suptitle("Provisional: measured on the sample, and not comparable")
        return plot

    def _rows(
        self, name: Callable[[Result], str], quoted: Callable[[str], str] = str
    ) -> list[dict[str, str]]:
        return [
            {
                translate("Tokenizer"): name(one),
                translate("Track"): translate(one.track or one.kind)
                + ", superword" * one.superword,
                **one.cells(quoted),
            }
            for one in self._measured + self._baselines
        ]

    def _gaps(self, quoted: Callable[[str], str]) -> list[dict[str, str]]:
        """Each file beside its control, or else beside the entry's best by fertility."""
        by_file, rows = {one.file: one for one in self._measured}, []
        for one in self._ranked:
            is_a_control = any(one.file == variant.control for variant in self._measured)
            other = by_file.get(one.control, one if is_a_control else self._ranked[0])
            if other is not one:
                rows.append(
                    {
                        translate("Tokenizer"): quoted(one.file),
                        translate("Paired with"): quoted(other.file),
                        "Fertility": _judged(one.fertility_gap(other, self._corpus.heldout)),
                        translate("Bits per byte"): _judged(one.bits_gap(other)),
                    }
                )
        return rows

    def _verdict(self) -> str:
        if not self.passed:
            return translate("failed")
        if self._corpus.is_development:
            return translate("passed on the development split")
        return (
            translate("passed provisionally")
            if self._corpus.is_provisional
            else translate("passed")
        )


def _judged(gap: "Estimate") -> str:
    verdict = translate("better") if gap.value < 0 else translate("worse")
    return translate(
        "{value:+.4f} ({low:+.4f} to {high:+.4f}): {verdict}",
        **gap._asdict(),
        verdict=verdict if gap.is_clear else translate("a tie"),
    )
