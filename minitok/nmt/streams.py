"""Files and the standard streams, with line ends left as they are. The path `-` is the stream."""

import sys
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from minitok.errors import warn
from minitok.support import files, outputs


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    name, is_composed = files.name_of(path), True
    for line in files.read_lines(path, encoding, newline=""):
        if is_composed and not (is_composed := unicodedata.is_normalized("NFC", line)):
            warn("{name} is not in NFC: a letter and its accent stay two characters.", name=name)
        yield line


def write_lines(path: Path, lines: Iterable[str], flush: bool = False) -> None:
    """Write UTF-8, to a path that the command has found replaceable.

    With `flush`, the reader of standard output gets each line at once.
    """
    if path != files.STANDARD_STREAM:
        with (
            outputs.writing_file(path, force=True) as scratch,
            scratch.open("w", encoding="utf-8", newline="") as file,
        ):
            file.writelines(lines)
        return
    for line in lines:
        sys.stdout.buffer.write(line.encode("utf-8"))
        if flush:
            sys.stdout.buffer.flush()
