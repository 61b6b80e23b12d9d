"""The leaderboard's three files: the page, its chart and a CSV table. They are in English."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from queue import SimpleQueue

import pandas as pd

from minitok.corpus import Corpus, read_text
from minitok.corpus.reading import Reader
from minitok.errors import MinitokError
from minitok.show.tables import save_csv
from minitok.support.files import in_any_case, write_text
from minitok.support.outputs import require_all_replaceable, writing_folder
from minitok.support.progress import notice
from minitok.workshop import markdown
from minitok.workshop.submissions.chart import chart
from minitok.workshop.submissions.checking import Checker
from minitok.workshop.submissions.findings import in_english
from minitok.workshop.submissions.folders import EXAMPLES
from minitok.workshop.submissions.ranking import mark_copies, ranked, references
from minitok.workshop.submissions.results import (
    PROVISIONAL,
    Entry,
    Result,
    apart_from,
    baselines,
    protocol,
)
from minitok.workshop.submissions.worker import Worker

LEADERBOARD = ("README.md", "leaderboard.csv", "leaderboard.png")
_INTRODUCTION = """\
<!-- Written by `minitok leaderboard`. Do not edit it, and keep it out of your entry. -->

# Leaderboard

The current leaderboard is this page on the repository's `leaderboard` branch, where it is rebuilt
after every merge. On GitHub, choose that branch in the menu above. The copy on `main` may be older.

Each participant has built a tokenizer, and each is ranked twice: by how few tokens it needs for a
word, and by how well a small language model predicts a text with it. The two often disagree, so
there are two ways to win. To take part, follow [CONTRIBUTING.md](../CONTRIBUTING.md)."""
_PRIVATE = """\
**Places go by Private and Private bits,** which are measured on texts that only the instructor has.
Public is the fertility on the held-out set, and the columns from 95% interval on describe that set.
Gap is Private minus Public. A much larger gap than that of other tokenizers of the same size
suggests that one was fitted to the held-out set."""
_CHART = """\
![Fertility against bits per byte](leaderboard.png)

In the chart, the best corner is the lower left. The frontier joins the tokenizers that no other of
their class beats in both measures. [leaderboard.csv](leaderboard.csv) has every figure."""
_TERMS = """\
- **Place** goes by fertility, and **Model place** by bits per byte. A person has one of each in a
  table, for their best file. `=` marks a tie: the difference could be chance in the choice of text.
- A **class** is a range of vocabulary sizes, with a table of its own. A larger vocabulary always
  needs fewer tokens, so only like sizes compete.
- The **baselines** are OpenAI's: `cl100k_base` is the tokenizer of GPT-4, and `o200k_base` that of
  GPT-4o. They, the project's references and copies take no place.
- A **round trip** means that decoding the ids gives back the very text.
- **Superword** marks a vocabulary with tokens that cross words."""
_MORPHEMES = """\
- **Morphemes** is how much more often than by chance a token ends where a Polish prefix or stem
  does. It decides no place."""
_TRACKS = {
    "standard": "Trained on the class's corpus, and verified by training again from the recipe.",
    "open": "Any data and any code.",
}
_OUR_TEXTS = {
    "pud": "edited sentences from news and Wikipedia (the Polish PUD treebank)",
    "news": "translated news (NTREX)",
    "law": "the Constitution",
    "poetry": "*Pan Tadeusz*",
    "prose": "a novel",
}
_MAX_WORKERS = 4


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
    page, table, picture = names = [in_any_case(participants, name).name for name in LEADERBOARD]
    require_all_replaceable(participants, names, force=force)
    corpus, private = checker.corpus, checker.private
    entries = _checked(participants, checker)
    mark_copies([result for entry in entries for result in entry.tokenizers], participants)
    sound = [result for entry in entries for result in entry.sound]
    groups = ranked(sound + references(corpus, private), private or corpus.heldout)
    others = baselines(corpus, private)
    everyone = [result for group in groups.values() for result in group] + others
    failed = [e for e in entries if not e.sound or len(e.sound) < len(e.tokenizers)]

    with writing_folder(participants, names, force=force) as staged:
        save_csv(pd.DataFrame(_csv_row(one, corpus) for one in everyone), staged / table)
        title = "Fertility and bits per byte" + " on private texts" * bool(private)
        chart(everyone, title + " (provisional)" * corpus.is_provisional).save(staged / picture)
        write_text(staged / page, _page(groups, others, failed, checker))
    return len(sound), failed


def _checked(participants: Path, checker: Checker) -> list[Entry]:
    """Several at once, each in a worker of its own. The examples need our own corpus."""
    folders = [
        folder
        for folder in sorted(participants.iterdir(), key=lambda path: path.name)
        if (folder.is_symlink() or folder.is_dir()) and not folder.name.startswith((".", "__pyc"))
        if checker.corpus.is_ours or folder.name not in EXAMPLES
    ]
    idle: SimpleQueue[Checker] = SimpleQueue()
    idle.put(checker)

    def check(folder: Path) -> Entry:
        free = idle.get()
        notice("Checking {name}", name=folder.name)
        try:
            return free.check(folder)
        finally:
            idle.put(free)

    count = min(os.cpu_count() or 1, _MAX_WORKERS, 1 + len(folders) // 8)
    pool = ThreadPoolExecutor(count)
    with ExitStack() as workers:
        workers.callback(pool.shutdown, wait=False, cancel_futures=True)
        for _ in range(count - 1):
            idle.put(Checker(checker.corpus, workers.enter_context(Worker()), checker.private))
        return list(pool.map(check, folders))


def _page(
    groups: dict[tuple[str, int], list[Result]],
    others: list[Result],
    failed: list[Entry],
    checker: Checker,
) -> str:
    corpus = checker.corpus
    blocks = [_INTRODUCTION, f"**{PROVISIONAL}**" * corpus.is_provisional, protocol(corpus)]
    blocks += [_PRIVATE * bool(checker.private), _CHART]
    for track, about in _TRACKS.items():
        blocks += [f"## {track.capitalize()} track", about]
        classes = {bound: group for (own, bound), group in groups.items() if own == track}
        for bound, group in classes.items():
            rows = [
                {"Place": one.place, "Tokenizer": _name(one), "Model place": one.model_place}
                | one.cells(markdown.escaped)
                for one in group
            ]
            blocks += [f"### Up to {bound:,} tokens", _leaders(group), markdown.table(rows, 2)]
        blocks.append("No entries yet." * (not classes))
    rows = [{"Tokenizer": _name(one)} | one.cells(markdown.escaped) for one in others]
    blocks += ["## Baselines", markdown.table(rows), "## How to read the tables", _terms(corpus)]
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


def _leaders(group: list[Result]) -> str:
    if not (placed := [one for one in group if one.place or one.model_place]):
        return ""
    fewest, cheapest = placed[0], min(placed, key=lambda one: one.ranked_bits)
    return (
        f"To beat: a fertility of **{fewest.ranked_fertility:.3f}** "
        f"({markdown.escaped(fewest.entry)}), or **{cheapest.ranked_bits:.3f}** bits per byte "
        f"({markdown.escaped(cheapest.entry)})."
    )


def _terms(corpus: Corpus) -> str:
    known = _OUR_TEXTS if corpus.name == "standard" else {}
    texts = (
        f"**{markdown.escaped(name)}**" + (f", {known[name]}" if name in known else "")
        for name in corpus.heldout
    )
    columns = f"- These columns give the fertility on each held-out text: {'; '.join(texts)}."
    morphemes = [_MORPHEMES] if corpus.is_polish and not corpus.is_provisional else []
    rules = "\n[The rules in full](../docs/submissions.md)."
    return "\n".join([_TERMS, columns, *morphemes, rules])


def _name(result: Result) -> str:
    name = f"`{result.entry}`"
    if result.file:
        name = f"{markdown.link(result.entry, result.entry)} {markdown.escaped(result.file)}"
    name += f" *(the project's {result.kind})*" * (result.kind in ("example", "reference"))
    name += f" *(a copy of {markdown.escaped(result.copy_of)})*" * bool(result.copy_of)
    return name + " **superword**" * result.superword


def _csv_row(result: Result, corpus: Corpus) -> dict[str, object]:
    figures = result.figures()
    texts = {name: text["fertility"] for name, text in figures.pop("texts").items()}
    keys = ("entry", "file", "kind", "track", "size_class", "place", "model_place", "superword")
    row = {key: getattr(result, key) for key in keys} | {"bits_per_byte": None} | figures
    last = {"copy_of": result.copy_of, "corpus": corpus.name}
    return row | apart_from(row | last, texts) | last
