"""`train` and `count`."""

import re
import time
from collections.abc import Callable
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from minitok import Share, Tokenizer, Weighted, WordCounts, count_words
from minitok.cli.options import (
    Encoding,
    Field,
    Force,
    Globs,
    KeepLayout,
    Workers,
    file_name,
    names_a_folder,
    tokenizer_files,
    warn_of_settings_beside,
    with_settings,
    workers_or_default,
)
from minitok.corpus.reading import Reader
from minitok.corpus.saved_counts import remembered_counts
from minitok.errors import MinitokError, warn
from minitok.formats.folders import CHAT_TEMPLATE, CONFIG, TOKENIZER
from minitok.support.progress import notice
from minitok.support.receipts import Receipt, require_safe_output
from minitok.training.counting import Texts, WordCounter
from minitok.training.mixing import require_share, share_left
from minitok.training.settings import PLAIN_SETTINGS, Settings
from minitok.training.word_counts import COUNTS_SUFFIX

Inputs = Annotated[
    list[Path],
    Argument(metavar="INPUT...", help="Folders, or files of text, JSON, CSV, Parquet or counts."),
]
Weights = Annotated[
    list[str] | None,
    Option("--weight", metavar="INPUT=N", help="Count that input N times. Repeatable."),
]
Shares = Annotated[
    list[str] | None,
    Option(
        "--share",
        metavar="INPUT=SHARE",
        help="Count that input as 20% (or 0.2) of the whole, whatever its size. Repeatable.",
    ),
]
Floor = Annotated[
    int, Option(min=1, help="Drop rarer words to bound memory. It changes the result.")
]


@with_settings(*PLAIN_SETTINGS)
def train(
    inputs: Inputs,
    settings: dict[str, Any],
    output: Annotated[
        str | None, Option("--output", "-o", help="A file or a folder. [default: tokenizer.json]")
    ] = None,
    weight: Weights = None,
    share: Shares = None,
    extend: Annotated[
        str | None, Option(metavar="TOKENIZER", help="Add merges to this one, keeping its ids.")
    ] = None,
    min_word_count: Floor = 1,
    counts_dir: Annotated[
        Path | None, Option(help="Keep each file's word counts here, and reuse them.")
    ] = None,
    workers: Workers = None,
    encoding: Encoding = "utf-8",
    field: Field = None,
    keep_layout: KeepLayout = True,
    glob: Globs = None,
    force: Force = False,
) -> None:
    """Train a tokenizer on your own text."""
    started = time.perf_counter()
    reader = Reader.of(encoding, field, keep_layout, glob)
    files = _files_by_input(inputs, reader)
    workers = workers_or_default(workers, inputs)
    if extend:
        warn_of_settings_beside(extend)
        settings = _limits_for_extending(settings, refused=bool(counts_dir or min_word_count > 1))
    counter = None if extend else WordCounter.of(Settings(**settings))
    base = Tokenizer.load(extend) if extend else None
    is_configured = bool(base and (base.chat_template or base.named_tokens or base.config))

    def count_file(file: Path) -> WordCounts:
        return count_words(reader.texts([file]), workers=workers, **settings)

    def counted_once(files: list[Path]) -> Texts:
        if counts_dir is None:
            return reader.texts(files)
        key = repr((counter, reader))
        return remembered_counts(files, counts_dir, key, count_file)

    texts = _sources(inputs, files, weight or [], share or [], counted_once)
    path, receipt = _outputs(output, is_configured)
    read = [*chain.from_iterable(files.values()), *(tokenizer_files(extend) if extend else ())]
    receipt.require_safe(force, read, named=Path(output) if output else None)
    if base is None:
        tokenizer = Tokenizer.train(
            texts, workers=workers, min_word_count=min_word_count, **settings
        )
    else:
        tokenizer = base.extend(texts, workers=workers, **settings)
    if len(receipt.outputs) > 1:
        tokenizer.save_pretrained(path.parent)
    else:
        tokenizer.save(path)
    if path.is_file():  # a pipe has no "beside"
        facts = {"inputs": [source.name for source in inputs], "weights": weight or [], **settings}
        facts |= {"shares": share or [], "min_word_count": min_word_count, "extends": extend}
        receipt.write(facts | learned_facts(tokenizer))
    seconds = time.perf_counter() - started
    notice(
        "Wrote {path}: {vocab_size:,} tokens, in {seconds:.1f} s.",
        path=path,
        vocab_size=tokenizer.vocab_size,
        seconds=seconds,
    )


def _outputs(name: str | None, is_configured: bool) -> tuple[Path, Receipt]:
    """A chat template and named tokens need a folder, so such a tokenizer gets one if it can."""
    path, beside = Path(name or TOKENIZER), [CONFIG, CHAT_TEMPLATE]
    wants_folder = is_configured and path.suffix.lower() not in (".json", ".tiktoken")
    if name and (names_a_folder(name) or (wants_folder and not path.exists())):
        path /= "tokenizer.json"
    elif is_configured:
        warn(
            "{path} has no place for a chat template or named tokens. Give -o a folder for them.",
            path=path,
        )
        beside = []
    outputs = [path, *(path.with_name(other) for other in beside if is_configured)]
    return path, Receipt(path.with_suffix(".training.json"), "train", outputs)


def learned_facts(tokenizer: Tokenizer) -> dict[str, object]:
    return {"vocab_size": tokenizer.vocab_size, "merge_counts": tokenizer.merge_counts}


def _limits_for_extending(settings: dict[str, Any], refused: bool) -> dict[str, Any]:
    names = ("vocab_size", "min_count", "max_token_length", "max_words")
    idle = {name: value for name, value in settings.items() if name not in names}
    if refused or any(value not in ("polish", "bpe", "gain", "ratio") for value in idle.values()):
        raise MinitokError(
            "--extend keeps the old tokenizer's settings. It goes only with --vocab-size, "
            "--weight, --share, --min-count, --max-token-length and --max-words."
        )
    if idle:
        warn(
            "--extend keeps the old tokenizer's settings, so --{idle} has no effect.",
            idle=min(idle),
        )
    return {"vocab_size": Settings.vocab_size} | {n: settings[n] for n in names if n in settings}


@with_settings("pattern", "special_tokens", "model", "superword")
def count(
    inputs: Inputs,
    settings: dict[str, Any],
    output: Annotated[Path, Option("--output", "-o", parser=file_name, metavar="FILE.counts")],
    weight: Weights = None,
    share: Shares = None,
    min_word_count: Floor = 1,
    workers: Workers = None,
    encoding: Encoding = "utf-8",
    field: Field = None,
    keep_layout: KeepLayout = True,
    glob: Globs = None,
    force: Force = False,
) -> None:
    """Count words, or add up counts, for `train` to start from."""
    if not _is_counts(output):
        raise MinitokError(
            "The output's name must end in {counts_suffix}, for `train` to know it.",
            counts_suffix=COUNTS_SUFFIX,
        )
    reader = Reader.of(encoding, field, keep_layout, glob)
    files = _files_by_input(inputs, reader)
    require_safe_output(output, chain.from_iterable(files.values()), force)
    texts = _sources(inputs, files, weight or [], share or [], reader.texts)
    workers = workers_or_default(workers, inputs)
    counts = count_words(texts, min_word_count=min_word_count, workers=workers, **settings)
    counts.save(output)
    notice(
        "Wrote {output}: {total:,} words, {count:,} distinct.",
        output=output,
        total=counts.words.total(),
        count=len(counts.words),
    )


def _is_counts(path: Path) -> bool:
    return path.suffix.lower() == COUNTS_SUFFIX


def _files_by_input(inputs: list[Path], reader: Reader) -> dict[Path, list[Path]]:
    reader.require_a_folder_for_globs(inputs)
    if all(map(_is_counts, inputs)) and reader != Reader():
        warn("--encoding, --field and --keep-layout have no effect on saved counts.")
    return {path: reader.files_of(path) for path in inputs}


def _sources(
    inputs: list[Path],
    files: dict[Path, list[Path]],
    weights: list[str],
    shares: list[str],
    read: Callable[[list[Path]], Texts],
) -> list[Texts]:
    weight_of: dict[Path, int] = {}
    for entry in weights:
        name, _, number = entry.rpartition("=")
        if Path(name) not in inputs or not (number.isdecimal() and len(number) < 10):
            raise MinitokError(
                "--weight {entry}: give one of the inputs, =, and a whole number.", entry=entry
            )
        if weight_of.setdefault(Path(name), int(number)) != int(number):
            raise MinitokError("{name} has two weights. Give it only one.", name=name)
    share_of = _shares(inputs, shares)
    if both := share_of.keys() & weight_of.keys():
        raise MinitokError(
            "{both} has both --share and --weight. Give it only one.", both=min(both)
        )
    sources: list[Texts] = []
    for path in inputs:
        are_counts = all(map(_is_counts, files[path]))
        texts = map(WordCounts.load, files[path]) if are_counts else read(files[path])
        share = share_of.get(path)
        sources.append(Share(texts, share) if share else Weighted(texts, weight_of.get(path, 1)))
    return sources


def _shares(inputs: list[Path], entries: list[str]) -> dict[Path, float]:
    shares = {}
    for entry in entries:
        name, _, value = entry.rpartition("=")
        number = re.fullmatch(r"(\d*[.,]?\d+)(%?)", value)
        if inputs.count(Path(name)) != 1 or Path(name) in shares or not number:
            raise MinitokError(
                "--share {entry}: give one of the inputs, once, =, and 20% or 0.2.", entry=entry
            )
        shares[Path(name)] = float(Decimal(number[1].replace(",", ".")) / (100 if number[2] else 1))
        require_share(shares[Path(name)])
    if shares:  # a wrong sum is refused before anything is counted
        share_left(shares.values(), has_rest=len(shares) < len(inputs))
    return shares
