"""`train` and `count`."""

import time
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from minitok import Tokenizer, count_words
from minitok.cli.options import (
    Encoding,
    Field,
    Force,
    Globs,
    KeepLayout,
    Workers,
    file_name,
    flag_of,
    tokenizer_files,
    with_its_settings,
    with_settings,
    workers_or_default,
)
from minitok.cli.saving import Output
from minitok.cli.sources import Inputs, Shares, Sources, Weights, is_counts
from minitok.corpus.reading import Reader
from minitok.corpus.saved_counts import remembered_counts
from minitok.errors import MinitokError
from minitok.support.outputs import require_replaceable, writing_file
from minitok.support.progress import notice
from minitok.training.settings import PLAIN_SETTINGS, Settings
from minitok.training.word_counts import COUNTS_SUFFIX

_WITH_SPECIAL_TOKENS = ("bos_token", "eos_token", "pad_token", "reserved", "chat_template")
_LIMITS_OF_EXTENDING = {"vocab_size", "min_count", "max_token_length", "max_words"}

Floor = Annotated[
    int, Option(min=1, help="Drop rarer words to bound memory. It changes the result.")
]


@with_settings(*PLAIN_SETTINGS)
def train(
    inputs: Inputs,
    settings: dict[str, Any],
    output: Annotated[str, Option("--output", "-o", help="A file or a folder.")] = "tokenizer.json",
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
    Settings(**settings)
    if extend:
        others = {"counts_dir": counts_dir, "min_word_count": min_word_count > 1}
        _require_only_limits([*settings, *filter(others.get, others)])
    reader = Reader.of(encoding, field, keep_layout, glob)
    sources = Sources(inputs, reader, weight, share)
    target = Output.named(
        output, sources.files + (tokenizer_files(extend) if extend else []), force
    )
    if Settings(**settings).named_tokens and not target.holds_settings:
        raise MinitokError(
            "A file has no place for a chat template or named tokens. Give -o a folder."
        )
    require_replaceable(target.facts_file, inputs=sources.files, force=force)
    workers = workers_or_default(workers, sources.files)

    if extend:
        base = Tokenizer.load(with_its_settings(extend) if target.holds_settings else extend)
        limits: dict[str, Any] = {"vocab_size": Settings.vocab_size} | settings
        tokenizer = base.extend(sources.texts(reader.texts), workers=workers, **limits)
    else:
        read = (
            partial(remembered_counts, counts_dir, reader, settings, workers)
            if counts_dir
            else None
        )
        texts = sources.texts(read or reader.texts)
        tokenizer = Tokenizer.train(
            texts, workers=workers, min_word_count=min_word_count, **settings
        )

    facts = {"inputs": [source.name for source in inputs], "weights": weight or [], **settings}
    facts |= {"shares": share or [], "min_word_count": min_word_count, "extends": extend}
    target.save(tokenizer, facts | learned_facts(tokenizer))
    notice(
        "Wrote {path}: {size:,} tokens, in {seconds:.1f} s.",
        path=target.path,
        size=tokenizer.vocab_size,
        seconds=time.perf_counter() - started,
    )


def learned_facts(tokenizer: Tokenizer) -> dict[str, object]:
    return {"vocab_size": tokenizer.vocab_size, "merge_counts": tokenizer.merge_counts}


def _require_only_limits(given: list[str]) -> None:
    if others := sorted(set(given) - _LIMITS_OF_EXTENDING):
        raise MinitokError(
            "--extend keeps the old tokenizer's settings, so it cannot go with {flag}.",
            flag=flag_of(others[0]),
        )


@with_settings("pattern", "special_tokens", "model", "superword", *_WITH_SPECIAL_TOKENS)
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
    if not is_counts(output):
        raise MinitokError(
            "The output's name must end in {counts_suffix}, for `train` to know it.",
            counts_suffix=COUNTS_SUFFIX,
        )
    reader = Reader.of(encoding, field, keep_layout, glob)
    sources = Sources(inputs, reader, weight, share)
    workers = workers_or_default(workers, sources.files)
    with writing_file(output, inputs=sources.files, force=force) as scratch:
        texts = sources.texts(reader.texts)
        counts = count_words(texts, min_word_count=min_word_count, workers=workers, **settings)
        counts.save(scratch)
    notice(
        "Wrote {output}: {total:,} words, {count:,} distinct.",
        output=output,
        total=counts.words.total(),
        count=len(counts.words),
    )
