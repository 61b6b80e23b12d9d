"""Counting files once: each file's word counts are kept, so a second run skips what is done."""

from collections.abc import Callable, Iterator
from pathlib import Path

from minitok.corpus.corpora import text_hash
from minitok.corpus.reading import EmptyFileError
from minitok.errors import MinitokError, warn
from minitok.support.progress import notice
from minitok.training.word_counts import COUNTS_SUFFIX, WordCounts


def remembered_counts(
    files: list[Path], folder: Path, settings: str, count: Callable[[Path], WordCounts]
) -> Iterator[WordCounts]:
    """A file is counted again if its path, size or time, or the `settings`, have changed."""
    for file in files:
        status = file.stat()
        key = text_hash(repr((str(file.resolve()), status.st_size, status.st_mtime_ns, settings)))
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
            counts = count(file)
        except EmptyFileError:
            warn("Skipped {file}, which is empty.", file=file)
            continue
        counts.save(saved)
        yield counts
