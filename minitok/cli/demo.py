"""`demo`: train, measure and show, in one go."""

import time
from pathlib import Path
from typing import Annotated

from typer import Option

from minitok import Tokenizer
from minitok.cli.options import CorpusName, Force
from minitok.cli.training import learned_facts
from minitok.corpus import load_corpus
from minitok.formats.loading import PRETRAINED
from minitok.support.files import write_json
from minitok.support.messages import translate
from minitok.support.outputs import require_all_replaceable, writing_folder
from minitok.support.progress import notice

_OUTPUTS = ("tokenizer.json", "tokenizer.training.json", "results.csv", "fertility.png")
_LARGE_MEGABYTES = 5


def demo(
    corpus: CorpusName = None,
    vocab_size: Annotated[
        int | None, Option(help="[default: 32000, or 8192 on a small corpus]")
    ] = None,
    out: Annotated[Path, Option(help="The folder for the results.")] = Path("minitok-demo"),
    force: Force = False,
) -> None:
    """Train a tokenizer on Polish and compare it with cl100k_base and o200k_base."""
    require_all_replaceable(out, _OUTPUTS, force=force)
    texts = load_corpus(corpus)
    megabytes = sum(len(text.encode("utf-8")) for text in texts.train) / 1e6
    usual = 32_000 if megabytes > _LARGE_MEGABYTES else 8_192
    size = usual if vocab_size is None else vocab_size
    started = time.perf_counter()
    tokenizer = Tokenizer.train(texts.train, size)
    said = translate(
        "Trained {size:,} tokens on the {corpus} corpus ({megabytes:.1f} MB) in {seconds:.1f} s. "
        "Measuring on its held-out texts.",
        size=tokenizer.vocab_size,
        corpus=texts.name,
        megabytes=megabytes,
        seconds=time.perf_counter() - started,
    )
    print(said)

    from minitok.measure import BASELINES, measure
    from minitok.measure.recording import DEMO_SENTENCE
    from minitok.measure.subjects import as_subjects
    from minitok.show import plot_fertility
    from minitok.show.tables import save_csv
    from minitok.show.terminal import print_measurements, print_tokens

    subjects = as_subjects([tokenizer, *BASELINES, *(PRETRAINED if texts.is_polish else ())])
    table = measure(subjects, texts)
    print_measurements(table)
    print()
    sentence = DEMO_SENTENCE if texts.is_polish else " ".join(texts.train[0].split()[:8])[:80]
    print_tokens({name: subject.pieces(sentence) for name, subject in subjects.items()})

    with writing_folder(out, _OUTPUTS, force=force) as staged:
        tokenizer.save(staged / "tokenizer.json")
        save_csv(table, staged / "results.csv")
        plot_fertility(table).save(staged / "fertility.png")
        facts = {"corpus": texts.name} | learned_facts(tokenizer)
        write_json(staged / "tokenizer.training.json", facts)
    notice("\nWrote tokenizer.json, results.csv and fertility.png in {out}.", out=out)
