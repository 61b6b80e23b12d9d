"""`nmt`: subword-nmt's commands, with its flags."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option
from typer.core import TyperCommand

from minitok import nmt
from minitok.cli.options import AsJson, Encoding, Force, file_name, workers_or_default
from minitok.errors import MinitokError
from minitok.nmt.codes import Pair
from minitok.nmt.streams import read_lines, write_lines
from minitok.nmt.vocabulary import format_vocabulary, parse_vocabulary
from minitok.support.files import STANDARD_STREAM, name_of, read_utf8
from minitok.support.outputs import require_replaceable
from minitok.support.progress import notice

app = typer.Typer(help="BPE for translation, as in subword-nmt.", no_args_is_help=True)

Input = Annotated[Path, Option("--input", "-i", help="A text file, or - for standard input.")]
Output = Annotated[
    Path,
    Option("--output", "-o", parser=file_name, metavar="FILE", help="Or - for standard output."),
]
Symbols = Annotated[int, Option("--symbols", "-s", min=0, max=10**9, help="How many merges.")]
MinFrequency = Annotated[int, Option(help="Stop when no pair is this common.")]
TotalSymbols = Annotated[
    bool, Option("--total-symbols", "-t", help="Count the characters toward --symbols.")
]
Workers = Annotated[int, Option(max=60, help="Processes. -1 means one a core, up to 8.")]
Verbose = Annotated[bool, Option("--verbose", "-v", help="Show each merge and its frequency.")]
Separator = Annotated[
    str, Option("--separator", "-s", help="Ends a subword that a word goes on from.")
]


class _ListsCommand(TyperCommand):
    """Reads `--input a b` as `--input a --input b`, which is how typer takes a list."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        lists = {flag for option in self.params if option.multiple for flag in option.opts}
        spread: list[str] = []
        flag = ""
        for argument in args:
            if argument.startswith("-") and argument != "-":
                flag = argument
            elif flag in lists and spread[-1] != flag:
                spread.append(flag)
            spread.append(argument)
        return super().parse_args(ctx, spread)


def _check(outputs: list[Path], inputs: list[Path], force: bool) -> None:
    files = [path for path in outputs if path != STANDARD_STREAM]
    if len({path.resolve() for path in files}) < len(files):
        raise MinitokError("Two outputs have the same name, and one would be lost.")
    for path in files:
        require_replaceable(path, inputs=inputs, force=force)


def _processes(num_workers: int) -> int:
    return workers_or_default(max(num_workers, 0))


def _show_merge(number: int, pair: Pair, frequency: int) -> None:
    notice(
        "pair {number}: {choices} -> {other} (frequency {frequency})",
        number=number,
        choices=" ".join(pair),
        other="".join(pair),
        frequency=frequency,
    )


@app.command()
def learn_bpe(
    source: Input = STANDARD_STREAM,
    output: Output = STANDARD_STREAM,
    symbols: Symbols = 10_000,
    min_frequency: MinFrequency = 2,
    dict_input: Annotated[
        bool, Option("--dict-input", help="The input has a word and its count on each line.")
    ] = False,
    total_symbols: TotalSymbols = False,
    num_workers: Workers = 1,
    verbose: Verbose = False,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Learn codes from a text."""
    _check([output], [source], force)
    lines = read_lines(source, encoding)
    codes = nmt.learn(
        parse_vocabulary("".join(lines), name_of(source)) if dict_input else lines,
        symbols,
        min_frequency=min_frequency,
        total_symbols=total_symbols,
        workers=_processes(num_workers),
        on_merge=_show_merge if verbose else None,
    )
    write_lines(output, [str(codes)])


@app.command(cls=_ListsCommand)
def apply_bpe(
    codes: Annotated[Path, Option("--codes", "-c", help="The file that learn-bpe wrote.")],
    source: Input = STANDARD_STREAM,
    output: Output = STANDARD_STREAM,
    merges: Annotated[
        int, Option("--merges", "-m", min=-1, help="Use only so many merges. -1 means all.")
    ] = -1,
    separator: Separator = "@@",
    vocabulary: Annotated[
        Path | None, Option(help="From get-vocab. Subwords that it lacks are split further.")
    ] = None,
    vocabulary_threshold: Annotated[
        int | None, Option(help="So are those that it has fewer times than this.")
    ] = None,
    dropout: Annotated[float, Option(help="The chance of skipping a merge.")] = 0.0,
    seed: Annotated[int | None, Option(help="Makes --dropout repeatable.")] = None,
    glossaries: Annotated[
        list[str] | None, Option(metavar="REGEX...", help="What matches stays in one piece.")
    ] = None,
    num_workers: Workers = 1,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Split a text's words into subwords."""
    _check([output], [source, codes, vocabulary or codes], force)
    loaded = nmt.Codes.load(codes)
    segmenter = nmt.Segmenter(
        loaded if merges == -1 else loaded.first(merges),
        separator=separator,
        vocabulary=parse_vocabulary(read_utf8(vocabulary), vocabulary) if vocabulary else None,
        threshold=vocabulary_threshold,
        glossaries=glossaries or [],
        dropout=dropout,
        seed=seed,
    )
    lines = segmenter.apply_lines(read_lines(source, encoding), _processes(num_workers))
    write_lines(output, lines, flush=source == STANDARD_STREAM)


@app.command()
def get_vocab(
    source: Input = STANDARD_STREAM,
    output: Output = STANDARD_STREAM,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Count a text's words, or a segmented text's subwords."""
    _check([output], [source], force)
    write_lines(output, [format_vocabulary(nmt.get_vocabulary(read_lines(source, encoding)))])


@app.command(cls=_ListsCommand)
def learn_joint_bpe_and_vocab(
    sources: Annotated[
        list[Path], Option("--input", "-i", metavar="PATH...", help="A text for each language.")
    ],
    output: Output,
    write_vocabulary: Annotated[
        list[Path], Option(metavar="PATH...", help="A file to write for each input.")
    ],
    symbols: Symbols = 10_000,
    separator: Annotated[str, Option(help="As in apply-bpe.")] = "@@",
    min_frequency: MinFrequency = 2,
    total_symbols: TotalSymbols = False,
    num_workers: Workers = 1,
    verbose: Verbose = False,
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Learn one set of codes from several texts, and each text's vocabulary."""
    if len(sources) != len(write_vocabulary):
        raise MinitokError("Give --write-vocabulary one file for each file of --input.")
    _check([output, *write_vocabulary], sources, force)
    codes, vocabularies = nmt.learn_joint(
        [read_lines(source, encoding) for source in sources],
        symbols,
        separator=separator,
        min_frequency=min_frequency,
        total_symbols=total_symbols,
        workers=_processes(num_workers),
        on_merge=_show_merge if verbose else None,
    )
    write_lines(output, [str(codes)])
    for path, counts in zip(write_vocabulary, vocabularies, strict=True):
        write_lines(path, [format_vocabulary(counts)])


@app.command()
def restore(
    source: Input = STANDARD_STREAM,
    output: Output = STANDARD_STREAM,
    separator: Separator = "@@",
    encoding: Encoding = "utf-8",
    force: Force = False,
) -> None:
    """Join subwords into words again."""
    _check([output], [source], force)
    lines = (nmt.restore(line, separator) for line in read_lines(source, encoding))
    write_lines(output, lines, flush=source == STANDARD_STREAM)


@app.command()
def report(
    files: Annotated[
        list[Path] | None,
        Argument(help="A text, then its translations, line for line. [default: the corpus's]"),
    ] = None,
    symbols: Symbols = 2_000,
    threshold: Annotated[int, Option(help="The vocabulary threshold to try.")] = 2,
    as_json: AsJson = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Compare separate and joint BPE for pairs of languages."""
    from minitok.corpus import load_corpus
    from minitok.show.terminal import print_frame

    if files:
        is_distinct = len({path.stem for path in files}) == len(files)
        texts = {p.stem if is_distinct else str(p): "".join(read_lines(p, encoding)) for p in files}
    else:
        texts = load_corpus().parallel
    source = next(iter(texts)) if files else "pol"
    table = nmt.compare_joint(texts, source, symbols=symbols, threshold=threshold)
    if as_json:
        print(table.to_json(orient="records", indent=2))
    else:
        print_frame(table)
