"""`corpus`: list, fetch and mirror the corpora."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from minitok.cli.options import Force
from minitok.corpus import load_corpus
from minitok.corpus.corpora import standard_folder
from minitok.corpus.manifest import fetch_everything, sources, write_mirror
from minitok.corpus.web import fetch_sources
from minitok.errors import MinitokError
from minitok.formats.tiktoken_file import OPENAI_ENCODINGS
from minitok.support.downloads import find_local
from minitok.support.files import write_text
from minitok.support.messages import translate
from minitok.support.outputs import writing_file
from minitok.support.progress import notice, printable

app = typer.Typer(help="List, fetch and mirror the corpora.")


@app.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_files()


@app.command("list")
def list_files() -> None:
    """List the standard corpus and the baselines, and say which files are here."""
    from minitok.show.terminal import print_table

    rows = [(s.file.name, s.role, s.part, f"{s.size:,}") for s in sources()]
    rows += [(e.file.name, "baseline", e.name, "") for e in OPENAI_ENCODINGS.values()]
    print_table(
        [
            translate("file"),
            translate("role"),
            translate("part"),
            translate("bytes"),
            translate("here"),
        ],
        ([*row, translate("yes") if find_local(row[0]) else translate("no")] for row in rows),
        labels=3,
    )


@app.command()
def fetch(
    names: Annotated[
        list[str] | None,
        Argument(metavar="[SOURCE[=MB]]...", help="wolnelektury:SLUG or dynaword:SOURCE."),
    ] = None,
    out: Annotated[Path, Option("--out", "-o", help="The folder for the sources.")] = Path("data"),
    max_mb: Annotated[float, Option(help="The most text to keep from each source.")] = 100,
    retries: Annotated[int, Option(min=0, max=20, help="For each request.")] = 4,
    keep_repeats: Annotated[
        bool, Option("--keep-repeats", help="Keep lines that have already appeared.")
    ] = False,
    force: Force = False,
) -> None:
    """Get and clean bigger corpora, and print their files.

    With no source: the standard corpus, the English texts and the baselines. Prints the
    corpus's folder.
    """
    if not names:
        if (out, max_mb, retries, keep_repeats, force) != (Path("data"), 100, 4, False, False):
            raise MinitokError(
                "--out, --max-mb, --retries, --keep-repeats and --force need a SOURCE to apply to."
            )
        fetch_everything()
        notice("Ready: {value}", value=load_corpus("standard"))
        print(printable(str(standard_folder())))
        return
    for fetched in fetch_sources(
        names, out, max_mb=max_mb, retries=retries, keep_repeats=keep_repeats, force=force
    ):
        notice(fetched.summary())
        print(printable(str(fetched.text_file)))


@app.command()
def mirror(
    folder: Annotated[Path, Argument(help="A share or a USB stick.")], force: Force = False
) -> None:
    """Write a mirror of the corpus and the baselines, for a room with no internet."""
    written = write_mirror(folder, force)
    notice(
        "Wrote {written} files. To use them, set MINITOK_MIRROR to {folder}.",
        written=written,
        folder=folder,
    )


@app.command()
def record(
    output: Annotated[Path, Option("--output", "-o")] = Path("corpora/recorded.json"),
    force: Force = False,
) -> None:
    """For maintainers: write down the baselines' counts on the held-out texts."""
    from minitok.measure.recording import record_baselines

    with writing_file(output, force=force) as scratch:
        write_text(scratch, record_baselines())
    notice("Wrote {output}.", output=output)
