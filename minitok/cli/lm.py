"""`minitok lm`: the commands that need PyTorch, which is imported only when one of them runs."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from minitok.cli.measuring import Tokenizers
from minitok.cli.options import AsJson, CorpusName, Encoding, Field, Force
from minitok.corpus import Corpus, load_corpus, read_texts
from minitok.errors import MinitokError
from minitok.stages.byte_alphabet import ALPHABET
from minitok.support.files import write_json
from minitok.support.messages import translate
from minitok.support.outputs import require_all_replaceable, writing_folder
from minitok.support.progress import notice, printable
from minitok.tokenizer import Tokenizer

app = Typer(help="Try tokenizers on language models. Needs the extra `lm`.", no_args_is_help=True)

Development = Annotated[
    bool, Option("--development", help="Measure on a split of the training text, to choose.")
]
_NEW_TOKENS = "new_tokens.json"
_MODEL_FILES = (_NEW_TOKENS, "adapt.json", "model.safetensors")


@app.command()
def compare(
    tokenizers: Tokenizers,
    equal: Annotated[
        str | None, Option(help="compute or text. [default: text; with --budget, compute]")
    ] = None,
    budget: Annotated[
        float | None,
        Option(help="For each model: teraflops, or megabytes. [default: all the text]"),
    ] = None,
    seeds: Annotated[int, Option(min=1, help="Models for each tokenizer.")] = 3,
    sizes: Annotated[
        str | None, Option(help="Cut each BPE tokenizer down to these, such as 1024,8192.")
    ] = None,
    layers: Annotated[int, Option(min=1, help="Of the model.")] = 1,
    width: Annotated[int, Option(help="Of the model: a multiple of 32.")] = 128,
    corpus: CorpusName = None,
    development: Development = False,
    out: Annotated[Path, Option(help="The folder for the CSV and the chart.")] = Path("minitok-lm"),
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Train a small GPT on each tokenizer's ids, and report held-out bits per byte."""
    from minitok.lm import comparing
    from minitok.show.tables import save_csv
    from minitok.show.terminal import print_frame

    outputs = ["compare.csv", "compare.png", "compare.json"]
    require_all_replaceable(out, outputs, force=force)
    subjects = tokenizers if sizes is None else _cut_down(tokenizers, sizes)
    texts, equal = _split(load_corpus(corpus), development), equal and equal.lower()
    table = comparing.compare(
        subjects, texts, equal=equal, budget=budget, seeds=seeds, layers=layers, width=width
    )
    if as_json:
        print(table.to_json(orient="records", indent=2))
    else:
        scores = ["bits_per_byte", "lowest", "highest", "n_gram", "frequency_table"]
        print_frame(table[["tokenizer", "vocab_size", *scores, "megabytes", "teraflops"]])
        if len(table) > 1:
            said = translate(
                "Differences from {name}. One is clear only past the margin, which needs two "
                "seeds or more.",
                name=table["tokenizer"][0],
            )
            print(f"\n{printable(said)}")
            print_frame(table[["tokenizer", "difference", "margin", "clear"]][1:])
    with writing_folder(out, outputs, force=force) as staged:
        save_csv(table, staged / "compare.csv")
        comparing.plot_comparison(table).save(staged / "compare.png")
        facts = {"corpus": texts.name, "budget": budget, "layers": layers, "width": width}
        write_json(staged / "compare.json", facts)
    notice("Wrote compare.csv and compare.png in {out}.", out=out)


@app.command()
def adapt(
    model: Annotated[str, Argument(help="A hub name or a folder, with byte-level BPE.")],
    add: Annotated[int, Option(min=1, help="How many tokens to add.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder to write.")],
    steps: Annotated[int, Option(min=0, help="Each reads one passage. 0 trains nothing.")] = 600,
    text: Annotated[
        list[Path] | None,
        Option("--text", help="Learn from this file or folder, not the corpus. Repeatable."),
    ] = None,
    test_passages: Annotated[
        int, Option(min=0, help="Measure on so many passages of each text. 0 measures nothing.")
    ] = 10,
    corpus: CorpusName = None,
    development: Development = False,
    as_json: AsJson = False,
    force: Force = False,
    encoding: Encoding = "utf-8",
    field: Field = None,
) -> None:
    """Add Polish tokens to a model, train it on them, and save a folder for `transformers`."""
    from minitok.lm import adapting, new_tokens, output_layer, pretrained
    from minitok.show.terminal import print_frame

    inputs = [*(text or ()), *Path(model).glob("*")]
    files = [*pretrained.model_files_in(output), *_MODEL_FILES]
    require_all_replaceable(output, files, inputs=inputs, force=force)
    if not text and (encoding != "utf-8" or field):
        raise MinitokError("--encoding, --field and --glob say how to read --text, so give that.")
    if as_json and not test_passages:
        raise MinitokError("--json prints the measurements, and --test-passages 0 makes none.")
    own = list(read_texts(text, encoding, field=field)) if text else None
    texts = _split(load_corpus(corpus).including("english"), development)
    domains = texts.domains
    english = adapting.mixed_passages([domains.pop("english")])
    passages = adapting.mixed_passages(domains.values() if own is None else [own], steps)

    original = pretrained.LanguageModel.load(model)
    missing = len(set(ALPHABET) - original.tokenizer.vocab.keys())
    if original.tokenizer.is_byte_level and add <= missing:
        raise MinitokError(
            "--add must exceed {missing}: so many bytes have no token yet.", missing=missing
        )
    tokenizer = original.tokenizer.extend(passages, original.tokenizer.vocab_size + add)
    pieces = new_tokens.old_pieces(original.tokenizer, tokenizer)
    adapted = new_tokens.with_tokenizer(original, tokenizer, pieces)
    stages = {"original": original, "new tokens": adapted}
    if steps:
        adapted = output_layer.train_output_layer(adapted, passages, english, steps)
        stages["trained"] = adapted
    with writing_folder(output, files, inputs=inputs, force=force) as staged:
        adapted.save(staged)
        write_json(staged / _NEW_TOKENS, {"version": 1, "old_ids": pieces})
        write_json(staged / "adapt.json", {"model": model, "added": len(pieces), "steps": steps})
    notice(
        "Wrote the model, with {count:,} new tokens, in {output}.", count=len(pieces), output=output
    )

    if test_passages:
        tests = texts.heldout if development else {**texts.heldout, "english": texts.english}
        table = adapting.evaluate(stages, tests, test_passages)
        if as_json:
            print(table.to_json(orient="records", indent=2))
        else:
            print_frame(table)


def _split(corpus: Corpus, development: bool) -> Corpus:
    return corpus.development_split() if development else corpus


def _cut_down(names: list[str], sizes: str) -> dict[str, Tokenizer]:
    if not all(size.strip().isdecimal() for size in sizes.split(",")):
        raise MinitokError(
            "--sizes is {sizes!r}. Give whole numbers, such as 1024,8192.", sizes=sizes
        )
    return {
        f"{name} at {size:,}": tokenizer.with_vocab_size(size)
        for name, tokenizer in zip(names, map(Tokenizer.load, names), strict=True)
        for size in map(int, sizes.split(","))
    }
