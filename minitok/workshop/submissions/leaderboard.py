"""The leaderboard's three files: the page, its chart and a CSV table. They are in English."""

from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes

from minitok.corpus import read_text
from minitok.corpus.reading import Reader
from minitok.errors import MinitokError
from minitok.show.figures import COLOURS, Plot, literal, log_x_axis, new_plot
from minitok.show.tables import save_csv
from minitok.support.files import in_any_case, write_text
from minitok.support.outputs import require_all_replaceable, writing_folder
from minitok.support.progress import notice
from minitok.workshop import markdown
from minitok.workshop.submissions.checking import Checker
from minitok.workshop.submissions.findings import in_english
from minitok.workshop.submissions.ranking import mark_copies, ranked, references
from minitok.workshop.submissions.results import (
    CLASSES,
    PROVISIONAL,
    Entry,
    Result,
    baselines,
    is_provisional,
    protocol,
)

LEADERBOARD = ("README.md", "leaderboard.csv", "leaderboard.png")
_INTRODUCTION = """\
<!-- Written by `minitok leaderboard`. Do not edit it, and keep it out of your entry. -->

# Leaderboard

The current leaderboard is this page on the repository's `leaderboard` branch, where it is rebuilt
after every merge. On GitHub, choose that branch in the menu above. The copy on `main` may be older.

To take part, follow [CONTRIBUTING.md](../CONTRIBUTING.md). Every figure here is measured from the
tokenizers themselves; [leaderboard.csv](leaderboard.csv) has them as a table.

![Fertility against vocabulary size](leaderboard.png)"""
_PRIVATE = """\
**Places go by Private,** the mean fertility on texts that only the instructor has. Public is the
fertility on the held-out set, and the columns after Gap describe that set. Gap is Private minus
Public. A much larger gap than that of other tokenizers of the same size suggests that one was
fitted to the held-out set."""
_RULES = """\
Places count within a track and a class. `=` marks a tie: the paired 95% interval of the difference
includes zero. **Superword** marks a vocabulary with tokens that cross words. Examples and
references are the project's own. References and copies take no place.
[The rules in full](../docs/submissions.md)."""
_TRACKS = {
    "standard": "Trained on the standard corpus, and verified by training again from the recipe.",
    "open": "Any data and any code.",
}
_NAME_CHARS = 44
_LABEL_INCHES = 0.15


def read_private(folder: Path, participants: Path, encoding: str = "utf-8") -> dict[str, str]:
    """Each text file under the folder is one text, brought into the shape of the held-out ones."""
    if folder.resolve().is_relative_to(participants.resolve()):
        raise MinitokError(
            "All that is in {participants} gets published. Move {folder} out of it.",
            participants=participants,
            folder=folder,
        )
    return {
        str(path): read_text(path, encoding, keep_layout=False)
        for path in Reader(encoding).files(folder)
    }


@in_english()
def rebuild(participants: Path, checker: Checker, force: bool = False) -> tuple[int, list[Entry]]:
    """Write the three files. Returns how many tokenizers are listed, and the failed entries."""
    if not participants.is_dir():
        raise MinitokError(
            "There is no folder {participants}. Run this in a clone of minitok.",
            participants=participants,
        )
    page, table, chart = names = [in_any_case(participants, name).name for name in LEADERBOARD]
    require_all_replaceable(participants, names, force=force)
    corpus, private = checker.corpus, checker.private
    entries = []
    for folder in sorted(participants.iterdir(), key=lambda path: path.name):
        if (folder.is_symlink() or folder.is_dir()) and not folder.name.startswith((".", "__pyc")):
            notice("Checking {name}", name=folder.name)
            entries.append(checker.check(folder))
    mark_copies([result for entry in entries for result in entry.tokenizers], participants)
    sound = [result for entry in entries for result in entry.sound]
    groups = ranked(sound + references(corpus, private), private or corpus.heldout)
    others = baselines(corpus, private)
    everyone = [result for group in groups.values() for result in group] + others
    failed = [entry for entry in entries if not entry.passed]

    with writing_folder(participants, names, force=force) as staged:
        save_csv(pd.DataFrame(map(_csv_row, everyone)), staged / table)
        _chart(everyone, checker).save(staged / chart)
        write_text(staged / page, _page(groups, others, failed, checker))
    return len(sound), failed


def _page(
    groups: dict[tuple[str, int], list[Result]],
    others: list[Result],
    failed: list[Entry],
    checker: Checker,
) -> str:
    blocks = [
        _INTRODUCTION,
        f"**{PROVISIONAL}**" * is_provisional(checker.corpus),
        protocol(checker.corpus),
        _PRIVATE * bool(checker.private),
        _RULES,
    ]
    for track, about in _TRACKS.items():
        blocks += [f"## {track.capitalize()} track", about]
        classes = {bound: group for (own, bound), group in groups.items() if own == track}
        for bound, group in classes.items():
            rows = [{"Place": result.place} | _cells(result) for result in group]
            blocks += [f"### Up to {bound:,} tokens", markdown.table(rows, labels=2)]
        blocks.append("No entries yet." * (not classes))
    blocks += ["## Baselines", markdown.table(list(map(_cells, others)))]
    if failed:
        reasons = [
            {
                "Entry": markdown.link(entry.name, entry.name),
                "File": markdown.escaped(file),
                "Failure": markdown.escaped(f"{finding.kind}: {finding.message}"),
            }
            for entry in failed
            for file, finding in entry.all_findings
            if finding.severity == "failure"
        ]
        blocks += ["## Not ranked", markdown.table(reasons, labels=3)]
    return markdown.page(*blocks)


def _cells(result: Result) -> dict[str, str]:
    name = f"`{result.entry}`"
    if result.file:
        name = f"{markdown.link(result.entry, result.entry)} {markdown.escaped(result.file)}"
    name += f" *(the project's {result.kind})*" * (result.kind in ("example", "reference"))
    name += f" *(a copy of {markdown.escaped(result.copy_of)})*" * bool(result.copy_of)
    return {"Tokenizer": name + " **superword**" * result.superword} | result.cells()


def _csv_row(result: Result) -> dict[str, object]:
    figures = result.figures()
    texts = {name: text["fertility"] for name, text in figures.pop("texts").items()}
    keys = ("entry", "file", "kind", "track", "size_class", "place", "superword")
    return (
        {key: getattr(result, key) for key in keys} | figures | texts | {"copy_of": result.copy_of}
    )


def _chart(results: list[Result], checker: Checker) -> Plot:
    # A copy would hide its original, and a recorded baseline has no private figure.
    results = [r for r in results if not r.copy_of and (r.private_fertility or not checker.private)]
    title = "Polish fertility" + " on private texts" * bool(checker.private)
    title += " (provisional)" * is_provisional(checker.corpus)
    height = max(4.8, 1.6 + _LABEL_INCHES * len(results))
    plot, axes = new_plot(title, "vocabulary size", "tokens per word (lower is better)", height)
    series: dict[tuple[str, bool], list[Result]] = {}
    for result in results:
        series.setdefault((_series(result), result.superword), []).append(result)
    for (label, superword), members in series.items():
        axes.scatter(
            [member.vocab_size for member in members],
            [member.score for member in members],
            color=_COLOURS[label],
            marker="^" if superword else "o",
            label=label + ", superword" * superword,
            zorder=3,
        )
    sizes = [result.vocab_size for result in results]
    log_x_axis(
        axes, [size for size in (512, *CLASSES[1::2][:-1], 131_072) if size > min(sizes) / 2]
    )
    axes.set_xlim(min(sizes) / 1.5, max(sizes) * 1.5)
    axes.margins(y=0.08)
    _name_points(axes, results, _LABEL_INCHES / (height - 1.5))
    plot.legend(loc="outside lower center", ncols=3, frameon=False, fontsize=9)
    return plot


_COLOURS = {
    "standard track": COLOURS[0],
    "open track": COLOURS[1],
    "reference": COLOURS[2],
    "baseline": "black",
}


def _series(result: Result) -> str:
    return f"{result.track} track" if result.file else result.kind


def _name_points(axes: Axes, results: list[Result], spacing: float) -> None:
    """The names stand in a column on the right, as level with their points as there is room."""
    ordered = sorted(results, key=lambda result: result.score)
    low, high = axes.get_ylim()
    level = -spacing
    for done, result in enumerate(ordered, 1):
        level = max((result.score - low) / (high - low), level + spacing)
        level = min(level, 1 - spacing * (len(ordered) - done))
        variant = result.file.removesuffix("tokenizer.json").removesuffix(".json").rstrip(".")
        name = result.entry + f": {variant}" * bool(variant)
        if len(name) > _NAME_CHARS:
            name = f"{name[: _NAME_CHARS - 13]}…{name[-12:]}"
        line = {"arrowstyle": "-", "relpos": (0, 0.5), "linewidth": 0.5, "alpha": 0.5}
        axes.annotate(
            f"{result.score:.2f}  {literal(name)}",
            (result.vocab_size, result.score),
            (1.04, level),
            textcoords="axes fraction",
            arrowprops=line | {"color": _COLOURS[_series(result)]},
            fontsize=7.5,
            va="center",
        )
