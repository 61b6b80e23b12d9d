"""`diff`, `hard-strings` and `split`: ways to see what you made."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from minitok.cli.measuring import Tokenizers
from minitok.cli.options import AsJson, CorpusName, Encoding, Field, Force, Globs
from minitok.corpus import load_corpus
from minitok.corpus.reading import Reader, read_whole
from minitok.corpus.splitting import HELDOUT, TRAIN, split_files
from minitok.errors import MinitokError
from minitok.support.messages import translate
from minitok.support.progress import notice, printable

if TYPE_CHECKING:
    import pandas as pd

_Compared = Annotated[str, Argument(help="A tokenizer: a file, a folder, pl-32k, hf:NAME, ...")]


def diff(
    first: _Compared,
    second: _Compared,
    text: Annotated[
        list[Path] | None,
        Option("--text", help="Take the words from this file or folder. Repeatable."),
    ] = None,
    corpus: CorpusName = None,
    top: Annotated[
        int | None, Option(min=1, help="The length of each list. [default: 15; all in JSON]")
    ] = None,
    as_json: AsJson = False,
    encoding: Encoding = "utf-8",
    field: Field = None,
    glob: Globs = None,
) -> None:
    """List the tokens that only one of two tokenizers has, and the words that change most."""
    from minitok.measure.comparing import changed_words, tokens_of
    from minitok.measure.subjects import as_subject
    from minitok.show.labels import token_label

    words_from = _text(text, corpus, Reader.of(encoding, field, glob=glob))
    subjects = as_subject(first), as_subject(second)
    one, other = map(tokens_of, subjects)
    only = [[t for t in own if t not in rest] for own, rest in ((one, other), (other, one))]
    shared, words = len(one) - len(only[0]), changed_words(*subjects, words_from)
    if as_json:
        largest = words.sort_values("gain", key=lambda gain: -gain.abs(), kind="stable")[:top]
        found = {"shared": shared, "only_first": only[0][:top], "only_second": only[1][:top]}
        found["words"] = largest.to_dict("records")
        print(json.dumps(found, indent=2, default=lambda t: t.decode("utf-8", "backslashreplace")))
        return
    said = translate(
        "Tokens in both: {shared:,}. Words that are spelled differently: {words:,}.",
        shared=shared,
        words=len(words),
    )
    print(said)
    top, names = top or 15, [printable(first), printable(second)]
    for name, tokens in zip(names, only, strict=True):
        print("\n" + translate("Only in {name}: {count:,}", name=name, count=len(tokens)))
        print(" ", *map(token_label, tokens[:top]), *["…"] * (len(tokens) > top))
    for name, sign in zip(names, (1, -1), strict=True):
        saved = words.assign(gain=words["gain"] * sign).query("gain > 0")
        if len(saved):
            print("\n" + translate("The words on which {name} saves the most tokens:", name=name))
            _print_words(saved.nlargest(top, "gain"), names)


def _text(paths: list[Path] | None, corpus: str | None, reader: Reader) -> str:
    """Never the held-out set: whoever studies its words would soon be tuning on it."""
    if paths and corpus:
        raise MinitokError("The words come from --text or from --corpus. Give only one.")
    if paths:
        return read_whole(reader.as_one_text(reader.files(paths)))
    if reader != Reader():
        raise MinitokError("--encoding, --field and --glob say how to read --text, so give that.")
    return "\n".join(load_corpus(corpus).development_split().heldout.values())


def _print_words(words: "pd.DataFrame", names: list[str]) -> None:
    from minitok.show.labels import token_label
    from minitok.show.terminal import print_table

    rows = (
        [*("|".join(map(token_label, s)) for s in (one, other)), f"{count:,}", f"{gain:,}"]
        for _, count, one, other, gain in words.itertuples(index=False)
    )
    print_table([*names, translate("times in the text"), translate("tokens saved")], rows, labels=2)


def hard_strings(tokenizers: Tokenizers, as_json: AsJson = False) -> None:
    """Count the tokens of names, numbers, a URL, code, emoji and other hard strings."""
    from minitok.measure import comparing
    from minitok.show.terminal import print_table

    table = comparing.hard_strings(tokenizers)
    rows = list(zip(table.index, table.to_dict("records"), strict=True))
    if as_json:
        listed = [{"kind": kind, "text": text, "tokens": n} for (kind, text), n in rows]
        print(json.dumps(listed, indent=2))
        return
    cells = ([kind, text.replace("\n", "↵"), *map(str, n.values())] for (kind, text), n in rows)
    print_table(["kind", "text", *table.columns], cells, labels=2)


def split(
    inputs: Annotated[list[Path], Argument(metavar="INPUT...", help="Files or folders of text.")],
    out: Annotated[Path, Option("--out", "-o", help="The folder for the two files.")] = Path(
        "minitok-split"
    ),
    heldout: Annotated[float, Option(help="The share of the text to hold out.")] = 0.1,
    encoding: Encoding = "utf-8",
    field: Field = None,
    glob: Globs = None,
    force: Force = False,
) -> None:
    """Divide your own files into training and held-out text, with no line in both."""
    reader = Reader.of(encoding, field, glob=glob)
    made = split_files(reader, reader.files(inputs), out, heldout, force)
    notice(
        "Wrote {out} (lines: {training_lines:,}) and {other} (lines: {heldout_lines:,}). Held-out "
        "lines that were removed because the training text has them too: {duplicates_removed:,}.",
        out=out / TRAIN,
        training_lines=made.training_lines,
        other=out / HELDOUT,
        heldout_lines=made.heldout_lines,
        duplicates_removed=made.duplicates_removed,
    )


COMMANDS = (diff, hard_strings, split)
