"""Counting files once: each file's word counts are kept, so a second run skips what is done."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from minitok.corpus.corpora import text_hash
from minitok.corpus.reading import EmptyFileError, Reader
from minitok.errors import MinitokError, warn
from minitok.support.progress import notice
from minitok.training.counting import WordCounter
from minitok.training.settings import Settings
from minitok.training.word_counts import COUNTS_SUFFIX, WordCounts


def remembered_counts(
    folder: Path, reader: Reader, settings: dict[str, Any], workers: int, files: list[Path]
) -> Iterator[WordCounts]:
    """A file is counted again if its path, size or time, or the way of reading it, have changed."""
    counter = WordCounter.of(Settings(**settings))
    way = repr((counter, reader))
    for file in files:
        status = file.stat()
        key = text_hash(repr((str(file.resolve()), status.st_size, status.st_mtime_ns, way)))
        saved = folder / f"{file.stem[:40]}-{key[:16]}{COUNTS_SUFFIX}"
        if saved.is_file():
            try:
                counts = WordCounts.load(saved)
            except MinitokError:
                notice("{file}: its saved counts are damaged, so it is counted again.", file=file)
            else:
                notice("{file}: counted before.", file=file)
                yield counts
                continue
        try:
            counts = counter.count(reader.texts([file]), workers=workers, progress=True)
        except EmptyFileError:
            warn("Skipped {file}, which is empty.", file=file)
            continue
        counts.save(saved)
        yield counts
