"""Dividing a user's own files into text to train on and text to measure with.

Neighbouring lines share names and topics, so holding out single lines would flatter a tokenizer.
The held-out text is therefore a few long stretches, spread evenly through the files. It loses each
line that the training text has too, such as a footer or a repeated article.
"""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from minitok.corpus.reading import Reader
from minitok.errors import MinitokError
from minitok.support.files import name_key, write_json, write_text
from minitok.support.outputs import writing_folder

TRAIN, HELDOUT, FACTS = "train.txt", "heldout.txt", "split.json"
_STRETCHES = 10


@dataclass(frozen=True)
class Split:
    training_lines: int
    heldout_lines: int
    duplicates_removed: int


def split_files(reader: Reader, files: list[Path], out: Path, share: float, force: bool) -> Split:
    """Write train.txt and heldout.txt in `out`. Only the held-out lines are kept in memory."""
    if not 0 < share <= 0.5:
        raise MinitokError(
            "The held-out share must be above 0 and at most 0.5, not {share:g}.", share=share
        )
    if pipes := [file for file in files if not file.is_file()]:
        raise MinitokError(
            "{pipes} can be read only once. Save its text in a file first.", pipes=pipes[0]
        )
    with writing_folder(out, [TRAIN, HELDOUT, FACTS], inputs=files, force=force) as staged:
        split = _write_split(reader, files, staged, share)
        facts = {"inputs": [file.name for file in files], "share": share, **asdict(split)}
        write_json(staged / FACTS, facts)
    return split


def _write_split(reader: Reader, files: list[Path], out: Path, share: float) -> Split:
    size = sum(map(len, _lines(reader, files)))
    aside = [line for line, is_aside in _marked(reader, files, size, share) if is_aside]
    unseen, training_lines = set(map(_key, aside)), 0
    with (out / TRAIN).open("w", encoding="utf-8", newline="") as training:
        for line, is_aside in _marked(reader, files, size, share):
            if not is_aside:
                training.write(line)
                training_lines += 1
                unseen.discard(_key(line))
    heldout = [line for line in aside if _key(line) in unseen]
    if not heldout:
        raise MinitokError(
            "Nothing is left to hold out: the text has too few different lines. Give more "
            "text, with a line for each paragraph."
        )
    write_text(out / HELDOUT, "".join(heldout))
    return Split(training_lines, len(heldout), len(aside) - len(heldout))


def _lines(reader: Reader, files: list[Path]) -> Iterator[str]:
    """Each with the empty lines that follow it."""
    for text in reader.texts(files):
        yield from re.findall(r"\s*\S.*\n(?:[^\S\n]*\n)*", text.removesuffix("\n") + "\n")


def _marked(
    reader: Reader, files: list[Path], size: int, share: float
) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is held out: from the end of each tenth, as much as is owed."""
    read = taken = 0
    for line in _lines(reader, files):
        tenth, within = divmod((read + len(line)) * _STRETCHES - 1, size)
        owed = share * size * (tenth + 1) / _STRETCHES - taken
        is_aside = read > 0 and owed >= max(len(line) / 2, (size - within) / _STRETCHES)
        read += len(line)
        taken += len(line) * is_aside
        yield line, is_aside


def _key(line: str) -> str:
    return name_key(" ".join(line.split()))
