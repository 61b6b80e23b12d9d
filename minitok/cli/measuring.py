"""`show`, `measure` and `sweep`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from minitok.cli.options import (
    AsJson,
    CorpusName,
    Encoding,
    Field,
    Force,
    Globs,
    KeepLayout,
    Workers,
    with_settings,
    workers_or_default,
)
from minitok.corpus import Corpus, load_corpus
from minitok.corpus.own_corpus import looks_polish
from minitok.corpus.reading import Reader, read_whole
from minitok.errors import MinitokError
from minitok.stages.aligned import well_formed
from minitok.support.files import write_json
from minitok.support.messages import translate
from minitok.support.outputs import require_all_replaceable, writing_folder
from minitok.support.progress import notice

if TYPE_CHECKING:
    import pandas as pd

Tokenizers = Annotated[
    list[str],
    Argument(metavar="TOKENIZER...", help="Also hf:NAME_OR_PATH and spm:FILE.model."),
]
TextFiles = Annotated[
    list[Path] | None,
    Option("--text", help="Measure on this file or folder, not the held-out set. Repeatable."),
]
Development = Annotated[
    bool, Option("--development", help="Measure on a split of the training text, to choose.")
]


def show(
    arguments: Annotated[list[str], Argument(metavar="TOKENIZER... TEXT")],
    ids: Annotated[bool, Option("--ids", help="Print the ids too.")] = False,
) -> None:
    """Show how each tokenizer splits a text."""
    from minitok.measure.subjects import as_subjects
    from minitok.show.terminal import print_tokens

    *tokenizers, text = arguments
    if not tokenizers:
        raise MinitokError('Give a tokenizer and then a text: minitok show pl-32k "Ala ma kota"')
    print_tokens({name: s.pieces(text) for name, s in as_subjects(tokenizers).items()}, ids)


def measure(
    tokenizers: Tokenizers,
    text: TextFiles = None,
    corpus: CorpusName = None,
    words: Annotated[
        str, Option(help="A word: whitespace, letters or punctuation.")
    ] = "whitespace",
    diagnostics: Annotated[
        bool, Option("--diagnostics", help="Add vocabulary use, whole words and morphemes.")
    ] = False,
    bits_per_byte: Annotated[
        bool, Option("--bits-per-byte", help="Add the score of an n-gram language model.")
    ] = False,
    as_json: AsJson = False,
    encoding: Encoding = "utf-8",
    field: Field = None,
    keep_layout: KeepLayout = True,
    glob: Globs = None,
    development: Development = False,
) -> None:
    """Measure tokenizers on held-out text, and compare the first with the others."""
    import dataclasses

    import pandas as pd

    from minitok import measure as measuring
    from minitok.measure.metrics import MEAN, headline
    from minitok.measure.subjects import as_subjects

    if text and corpus and not (diagnostics or bits_per_byte):
        raise MinitokError("--corpus has no effect with --text. Give only one of them.")
    reader = Reader.of(encoding, field, keep_layout, glob)
    found = _own_files(text or [], reader)
    subjects = as_subjects(tokenizers)
    texts = _test_texts(found, corpus, development, reader, whole=diagnostics or bits_per_byte)
    table = measuring.measure(subjects, texts, words=words)
    extras = []
    if diagnostics or bits_per_byte:
        known = texts if isinstance(texts, Corpus) else load_corpus(corpus)
        own = {} if isinstance(texts, Corpus) else texts
        fits = not own or bool(corpus) or known.is_polish == looks_polish("\n".join(own.values()))
        if diagnostics:
            extras.append(measuring.diagnose(subjects, texts, training=known.train * fits))
        if bits_per_byte and not fits:
            raise MinitokError("A model needs training text in the same language. Give --corpus.")
        if bits_per_byte:
            whole = dataclasses.replace(known, heldout=own or known.heldout)
            extras.append(measuring.bits_per_byte(subjects, whole).drop(columns="fertility"))

    if as_json:
        for extra in extras:
            table = table.merge(extra, on="tokenizer", how="left")
        _print_json(table if table["text"].nunique() == 1 else table[table["text"] != MEAN])
        return
    from minitok.show.terminal import print_frame, print_measurements  # only now: it is large

    print_measurements(table)
    if table["unknown_share"].any():
        print()
        print(
            translate("An unknown token stands for any amount of text, so it flatters fertility.")
        )
        print_frame(headline(table)[["tokenizer", "unknown_share"]])
    first, *others = subjects
    if others:
        gaps = [
            measuring.difference(subjects[first], subjects[o], texts, words=words) for o in others
        ]
        paired = pd.concat(gap.tail(1) for gap in gaps).drop(columns="text")
        paired.insert(0, translate("fertility of {name} minus", name=first), others)
        extras.insert(0, paired)
    for extra in extras:
        print()
        print_frame(extra)


@with_settings("pattern", "superword")
def sweep(
    settings: dict[str, Any],
    inputs: Annotated[
        list[Path] | None, Argument(metavar="[INPUT]...", help="[default: the corpus]")
    ] = None,
    sizes: Annotated[
        str, Option(help="Vocabulary sizes, parted by commas.")
    ] = "512,1024,2048,4096,8192,16000,32000,64000",
    text: TextFiles = None,
    corpus: CorpusName = None,
    development: Development = False,
    out: Annotated[Path, Option(help="The folder for the CSV and the chart.")] = Path(
        "minitok-sweep"
    ),
    as_json: AsJson = False,
    workers: Workers = None,
    encoding: Encoding = "utf-8",
    field: Field = None,
    keep_layout: KeepLayout = True,
    glob: Globs = None,
    force: Force = False,
) -> None:
    """Plot fertility against vocabulary size."""
    from minitok import measure as measuring
    from minitok.measure.metrics import headline
    from minitok.show import plot_sweep
    from minitok.show.tables import save_csv
    from minitok.show.terminal import print_frame

    if not all(size.strip().isdecimal() for size in sizes.split(",")):
        raise MinitokError(
            "--sizes is {sizes!r}. Give whole numbers, such as 1000,4000,16000.", sizes=sizes
        )
    if development and inputs:
        raise MinitokError("--development splits the corpus. For your own files, use --text.")
    own = [*(inputs or ()), *(text or ())]
    reader = Reader.of(encoding, field, keep_layout, glob)
    found = _own_files(own, reader)
    outputs = ["sweep.csv", "sweep.png", "sweep.json"]
    require_all_replaceable(out, outputs, inputs=own, force=force)
    texts = _test_texts({path: found[path] for path in text or ()}, corpus, development, reader)
    if files := [file for path in inputs or () for file in found[path]]:
        training = reader.texts(files)
    else:
        training = iter((texts if isinstance(texts, Corpus) else load_corpus(corpus)).train)
    table = measuring.sweep(
        training,
        map(int, sizes.split(",")),
        texts,
        workers=workers_or_default(workers, files),
        **settings,
    )
    if as_json:
        _print_json(table)
    else:
        columns = ["vocab_size", "fertility", "fertility_low", "fertility_high", "chars_per_token"]
        print_frame(headline(table)[columns])
    baselines = None if text or development else measuring.measure(measuring.BASELINES, texts)
    with writing_folder(out, outputs, force=force) as staged:
        save_csv(table, staged / "sweep.csv")
        plot_sweep(table, baselines).save(staged / "sweep.png")
        write_json(staged / "sweep.json", {"sizes": sizes, **settings})
    notice("Wrote sweep.csv and sweep.png in {out}.", out=out)


def _own_files(paths: list[Path], reader: Reader) -> dict[Path, list[Path]]:
    if not paths and reader != Reader():
        raise MinitokError("--encoding, --field, --glob and --tidy are for files of your own.")
    return reader.files_by_input(paths)


def _test_texts(
    paths: dict[Path, list[Path]],
    corpus: str | None,
    development: bool,
    reader: Reader,
    whole: bool = False,
) -> Corpus | dict[str, Any]:
    from minitok.measure.passages import text_from

    if not paths:
        return load_corpus(corpus).development_split() if development else load_corpus(corpus)
    if development:
        raise MinitokError("--development splits the corpus, so it cannot go with --text.")
    join = read_whole if whole else text_from
    names = [path.name or str(path) for path in paths]
    if len(set(names)) < len(names):
        names = list(map(str, paths))
    return {
        well_formed(name): join(reader.as_one_text(paths[path]))
        for name, path in zip(names, paths, strict=True)
    }


def _print_json(table: "pd.DataFrame") -> None:
    # Only ASCII, so that it passes through any console and any pipe.
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    print(json.dumps(rows, indent=2))
