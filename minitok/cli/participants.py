"""`new`, `build`, `check`, `inspect` and `leaderboard`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from minitok.cli.options import AsJson, CorpusName, Encoding, Field, Force, TokenizerName
from minitok.cli.setup import clone
from minitok.corpus import load_corpus, read_text
from minitok.corpus.corpora import chosen_corpus
from minitok.errors import MinitokError
from minitok.support.messages import translate
from minitok.support.progress import notice, printable

Folder = Annotated[Path, Argument(help="An entry's folder, such as participants/Ala.")]
Participants = Annotated[
    Path | None, Option(help="The folder of all the entries. [default: the clone's participants]")
]
Development = Annotated[
    bool,
    Option("--development", help="Set a part of the training text aside, to try settings on it."),
]


def new(
    name: Annotated[str, Argument(help="Yours, or your team's. Quote it if it has spaces.")],
    language: Annotated[
        str | None, Option(help="Of the templates: en or pl. [default: MINITOK_LANGUAGE, or en]")
    ] = None,
    participants: Participants = None,
) -> None:
    """Start an entry: a folder with a training recipe and a write-up to fill in."""
    from minitok.workshop.submissions import new_entry

    folder = new_entry(name, participants, language).as_posix()
    print(printable(folder))
    steps = translate(
        "To try the settings in its recipe.toml, run these two as often as you like:\n"
        '  minitok build "{folder}" --development\n'
        '  minitok check "{folder}" --development\n'
        "Then answer the questions in its README.md, and run both without --development.",
        folder=folder,
    )
    notice(steps)


def build(
    folder: Folder,
    corpus: CorpusName = None,
    development: Development = False,
    force: Force = False,
) -> None:
    """Train the tokenizers that an entry's recipe.toml describes."""
    from minitok.workshop.submissions import scaffold

    chosen = load_corpus(corpus or chosen_corpus(folder))
    for path, tokenizer in scaffold.build(folder, chosen, development=development, force=force):
        notice("Wrote {path}. Vocabulary size: {size:,}.", path=path, size=tokenizer.vocab_size)
    if development:
        notice("This is a trial: measure it with `minitok check --development`.")
    if chosen.is_provisional:
        notice(
            "This is provisional, from the sample: build again on the standard corpus before a "
            "pull request."
        )


def check(
    folder: Folder,
    corpus: CorpusName = None,
    development: Development = False,
    encoding: Annotated[str, Option(help="Of the write-up, such as windows-1250.")] = "utf-8",
    markdown: Annotated[bool, Option("--markdown", help="Print the report as Markdown.")] = False,
    force: Force = False,
) -> None:
    """Check and measure an entry, and write results.json, results.md and results.png in it."""
    from minitok.workshop.submissions import check_entry

    report = check_entry(folder, corpus, development=development, encoding=encoding, force=force)
    if report.is_kept:
        notice("Wrote the results in {folder}.", folder=folder)
    if not encoding.lower().replace("-", "").startswith("utf8"):
        notice("GitHub reads only UTF-8, so save the write-up as that before a pull request.")
    if markdown:
        sys.stdout.buffer.write(report.as_markdown().encode("utf-8"))
    else:
        report.print()
    if not report.passed:
        raise Exit(1)


def inspect(
    tokenizer: TokenizerName,
    corpus: CorpusName = None,
    text: Annotated[
        list[Path] | None, Option(help="Count use on this file, not the held-out set. Repeatable.")
    ] = None,
    all_tokens: Annotated[bool, Option("--all", help="List every token, and its uses.")] = False,
    as_json: AsJson = False,
    encoding: Encoding = "utf-8",
    field: Field = None,
) -> None:
    """Report on any tokenizer's vocabulary: its faults, and how well it is used."""
    from minitok.cli.inspecting import Inspection

    if not text and (encoding, field) != ("utf-8", None):
        raise MinitokError(
            "--encoding and --field describe the files of --text, and there are none."
        )
    texts = {str(path): read_text(path, encoding, field=field) for path in text or ()}
    inspection = Inspection(tokenizer, load_corpus(corpus), texts, all_tokens)
    if as_json:
        print(inspection.as_json())
    else:
        inspection.print()


def leaderboard(
    participants: Participants = None,
    corpus: CorpusName = None,
    private: Annotated[
        Path | None,
        Option(
            metavar="FOLDER", help="Rank on the text files in it. None of that text is written."
        ),
    ] = None,
    encoding: Annotated[str, Option(help="Of the private texts, such as windows-1250.")] = "utf-8",
    force: Force = False,
) -> None:
    """Check every entry again, and rebuild the leaderboard's README.md, chart and CSV."""
    from minitok.workshop.submissions import participants_folder
    from minitok.workshop.submissions.checking import Checker
    from minitok.workshop.submissions.leaderboard import read_private, rebuild
    from minitok.workshop.submissions.worker import Worker

    if not private and encoding != "utf-8":
        raise MinitokError("--encoding describes the texts of --private, and there are none.")
    participants = participants or participants_folder()
    texts = read_private(private, participants, encoding) if private else None
    chosen = load_corpus(corpus or chosen_corpus(participants) or "standard")
    with Worker() as worker:
        count, failed = rebuild(participants, Checker(chosen, worker, texts), force)
    notice(
        "Wrote {participants}. Tokenizers listed: {count}.",
        participants=participants / "README.md",
        count=count,
    )
    if failed:
        notice(
            "Entries with failures: {choices}.", choices=", ".join(entry.name for entry in failed)
        )


def start_class(
    corpus: Annotated[
        str, Option(help="standard, or a folder with train/ and heldout/.")
    ] = "standard",
    force: Force = False,
) -> None:
    """In your fork: put earlier entries aside, choose the corpus and write an empty leaderboard."""
    from minitok.workshop.classroom.starting import start

    start(clone(), corpus, force)
    notice("The class is ready. Commit all that has changed, and push it.")


COMMANDS = (new, build, check, inspect, leaderboard, start_class)
