"""Reading users' text files, so that how a file was saved makes no difference.

Text comes out in the shape of the held-out set: NFC, lines joined by a newline, with no byte-order
mark, trailing spaces, empty lines or final newline. `keep_layout` drops only the mark.
"""

import os
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import chain
from pathlib import Path

from minitok.corpus import records
from minitok.errors import MinitokError, warn
from minitok.support.files import (
    COMPRESSIONS,
    PathLike,
    existing_file,
    name_key,
    read_lines,
    require_encoding,
)
from minitok.support.limits import MAX_WHOLE_TEXT_BYTES, require_at_most

_JSON_LINES = (".jsonl", ".ndjson", ".jsonlines", ".ldjson", ".jl")
_CORPORA = (".txt", ".md", ".parquet", *_JSON_LINES)
_PERHAPS_CORPORA = (".json", ".csv", ".tsv")  # in a folder, only those that have the field
_PASSAGE_CHARS = 1_000_000

Inputs = PathLike | Iterable[PathLike]
Document = Iterable[str]  # a record or a whole text file, in passages


class EmptyFileError(MinitokError):
    """There is nothing but white space in any of the files."""


def read_texts(
    inputs: Inputs,
    encoding: str = "utf-8",
    *,
    field: str | None = None,
    keep_layout: bool = False,
    glob: str | Iterable[str] = (),
) -> Iterator[str]:
    """Stream files and folders: text, JSON, CSV, TSV or Parquet, perhaps compressed.

    A record gives the text in its `field`, by default "text". A long file comes in passages.
    `glob`, such as "*.py", chooses a folder's files.
    """
    reader = Reader.of(encoding, field, keep_layout, glob)
    return reader.texts(reader.files(inputs))


def read_text(
    path: PathLike, encoding: str = "utf-8", *, field: str | None = None, keep_layout: bool = False
) -> str:
    """One file as one text, ready to be measured."""
    return read_whole(Reader(encoding, field, keep_layout).as_one_text([existing_file(path)]))


def read_whole(parts: Iterable[str]) -> str:
    read, size = [], 0
    for part in parts:
        read.append(part)
        require_at_most(size := size + len(part), MAX_WHOLE_TEXT_BYTES, "The length of the text")
    return "".join(read)


def has_records(path: Path) -> bool:
    return _format_of(path) in (".parquet", *_JSON_LINES, *_PERHAPS_CORPORA)


@dataclass(frozen=True)
class Reader:
    encoding: str = "utf-8"
    field: str | None = None  # "" reads even JSON and CSV as plain text
    keep_layout: bool = False
    globs: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, encoding: str, field: str | None, keep_layout: bool, glob: str | Iterable[str] | None
    ) -> "Reader":
        require_encoding(encoding)
        return cls(
            encoding, field, keep_layout, (glob,) if isinstance(glob, str) else (*(glob or ()),)
        )

    @staticmethod
    def size_of(files: list[Path]) -> int | None:
        """About how many bytes of text there are, if the files' sizes show it."""
        is_plain = not any(has_records(f) or f.suffix.lower() in COMPRESSIONS for f in files)
        return sum(file.stat().st_size for file in files) if is_plain else None

    def files(self, inputs: Inputs) -> list[Path]:
        """The named files, and the corpora under the named folders, in the same order anywhere."""
        paths = [*map(Path, [inputs] if isinstance(inputs, str | os.PathLike) else inputs)]
        self.require_a_folder_for_globs(paths)
        return [file for path in paths for file in self.files_of(path)]

    def require_a_folder_for_globs(self, paths: list[Path]) -> None:
        if self.globs and not any(map(Path.is_dir, paths)):
            raise MinitokError("--glob chooses among a folder's files, and no input is a folder.")

    def files_of(self, path: Path) -> list[Path]:
        if not path.is_dir():
            return [existing_file(path)]
        visible = [
            file
            for file in sorted(path.rglob("*"), key=Path.as_posix)
            if file.is_file() and not any(p.startswith(".") for p in file.relative_to(path).parts)
        ]
        if self.globs:
            found = [file for file in visible if self._matches(file.relative_to(path))]
            if not found:
                raise MinitokError(
                    "No file under {path} matches {choices}.",
                    path=path,
                    choices=" or ".join(self.globs),
                )
            return found
        found = list(filter(self._is_corpus, visible))
        if not found:
            raise MinitokError(
                "{path} holds no text file, and no records with the field {field!r}. Name the "
                "field with --field, or choose files with --glob, as in --glob '*.py'.",
                path=path,
                field=self._field,
            )
        if others := sorted(set(visible) - set(found)):
            warn(
                "Skipped {count} files that are neither named as text nor readable records with "
                "the field {field!r}, such as {others}. To read them, use --glob or --field.",
                count=len(others),
                field=self._field,
                others=others[0],
            )
        return found

    def _matches(self, relative: Path) -> bool:
        """In any letter case. `*` crosses folders, and a pattern may leave out the top ones."""
        name = "/" + name_key(relative.as_posix())
        patterns = (name_key(glob).replace("\\", "/").replace("**/", "") for glob in self.globs)
        return any(fnmatchcase(name, f"*/{pattern.removeprefix('./')}") for pattern in patterns)

    def _is_corpus(self, path: Path) -> bool:
        if _format_of(path) in _PERHAPS_CORPORA and self.field != "":
            try:
                return next(self._documents(path), None) is not None
            except MinitokError as error:
                if not isinstance(error, records.NoFieldError):
                    warn("Skipped a file that cannot be read. {error}", error=error)
        return _format_of(path) in _CORPORA

    @property
    def _field(self) -> str:
        return self.field or "text"

    def texts(self, files: list[Path]) -> Iterator[str]:
        return chain.from_iterable(self.documents(files))

    def documents(self, files: list[Path]) -> Iterator[Document]:
        empty = []
        for path in files:
            is_empty = True
            for passages in map(iter, self._documents(path)):
                if first := next(passages, None):
                    is_empty = False
                    yield chain([first], passages)
            empty += [path] * is_empty
        if empty and len(empty) == len(files):
            raise EmptyFileError("{empty} is empty: there is no text to read.", empty=empty[0])
        if empty:
            warn(
                "Skipped {count} empty of {other} files, such as {empty}.",
                count=len(empty),
                other=len(files),
                empty=empty[0],
            )

    def as_one_text(self, files: list[Path]) -> Iterator[str]:
        """The text in parts, with a line end between two documents."""
        for number, document in enumerate(self.documents(files)):
            yield from chain(["\n"] if number else [], document)

    def _documents(self, path: Path) -> Iterator[Document]:
        if (texts := self._records(path)) is not None:
            return ([text if self.keep_layout else tidy(text)] for text in texts)
        lines = read_lines(path, self.encoding, newline="" if self.keep_layout else None)
        return iter(
            [_passages(lines if self.keep_layout else _tidy_lines(lines), self.keep_layout)]
        )

    def _records(self, path: Path) -> Iterator[str] | None:
        """None for a file of plain text."""
        kind = _format_of(path)
        if kind == ".counts":
            raise MinitokError(
                "{path} holds word counts, not text. Name it to `train` or `count`.", path=path
            )
        if kind == ".parquet":
            return records.parquet_column(path, self._field)
        if self.field == "":
            return None
        if kind in (".csv", ".tsv"):
            return records.csv_column(path, self.encoding, self._field)
        if kind in (".json", *_JSON_LINES):
            return records.json_field(path, self.encoding, self._field)
        # The name promises plain text, but names can mislead. A pipe cannot be looked at twice.
        lines = read_lines(path, self.encoding) if path.is_file() else ()
        is_json = records.opens_json(next(filter(str.strip, lines), ""))
        if is_json and self.field:
            return records.json_field(path, self.encoding, self.field)
        if is_json:
            warn(
                "{path} looks like JSON records, but is read as plain text. Name their --field.",
                path=path,
            )
        elif self.field:
            warn(
                "--field has no effect on {kind} files, which are read as plain text.",
                kind=kind or "such",
            )
        return None


def _format_of(path: Path) -> str:
    if path.suffix.lower() in COMPRESSIONS:
        return Path(path.stem).suffix.lower() or ".txt"
    return path.suffix.lower()


def tidy(text: str) -> str:
    """Bring a text into the shape described above."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return "".join(_tidy_lines(lines)).removesuffix("\n")


def _tidy_lines(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        # Files that were joined end to end have a byte-order mark at the start of a later line.
        if line := line.lstrip("\ufeff").rstrip():
            yield unicodedata.normalize("NFC", line) + "\n"


def _passages(lines: Iterable[str], keep_final_newline: bool) -> Iterator[str]:
    """Cut between lines where every built-in pattern cuts anyway, unless none such comes."""
    passage: list[str] = []
    size = 0
    for line in lines:
        if size > _PASSAGE_CHARS:
            is_safe = line[0].isalnum() and passage[-1][-2:-1].strip()
            if is_safe or size > 16 * _PASSAGE_CHARS:
                yield "".join(passage)
                passage, size = [], 0
        passage.append(line)
        size += len(line)
    last = "".join(passage)
    yield last if keep_final_newline else last.removesuffix("\n")
