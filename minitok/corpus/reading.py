"""Reading users' text files, so that how a file was saved makes no difference.

A text keeps its layout. Only what an editor does unasked is undone: a byte-order mark, CRLF,
decomposed accents, and white space at the very end of a file. Without `keep_layout`, empty lines
and the spaces that end a line go too, which is the shape of the held-out texts.
"""

import os
from collections import deque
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
    composed,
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
_NAMES_SHOWN = 20
_LITTER = (".minitok", ".DS_Store", "._")  # ours, and what macOS leaves

Inputs = PathLike | Iterable[PathLike]
Names = str | Iterable[str] | None  # one, several or none
Document = Iterable[str]  # a record or a whole text file, in passages


class EmptyFileError(MinitokError):
    """There is nothing but white space in any of the files."""


def read_texts(
    inputs: Inputs,
    encoding: str = "utf-8",
    *,
    field: Names = None,
    keep_layout: bool = True,
    glob: Names = None,
) -> Iterator[str]:
    """Stream files and folders: text, JSON, CSV, TSV or Parquet, perhaps compressed.

    A record gives the text in its `field`, by default "text", or in each of several. A long file
    comes in passages.
    `glob`, such as "*.py", chooses a folder's files.
    """
    reader = Reader.of(encoding, field, keep_layout, glob)
    return reader.texts(reader.files(inputs))


def read_text(
    path: PathLike, encoding: str = "utf-8", *, field: Names = None, keep_layout: bool = True
) -> str:
    """One file as one text, ready to be measured."""
    return read_whole(Reader.of(encoding, field, keep_layout).as_one_text([existing_file(path)]))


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
    fields: tuple[str, ...] = ()  # ("",) reads even JSON and CSV as plain text
    keep_layout: bool = True
    globs: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, encoding: str, field: Names, keep_layout: bool = True, glob: Names = None
    ) -> "Reader":
        require_encoding(encoding)
        fields = _listed(field)
        if "" in fields and len(fields) > 1:
            raise MinitokError("--field= reads all files as plain text, so it must stand alone.")
        return cls(encoding, fields, keep_layout, _listed(glob))

    @staticmethod
    def size_of(files: list[Path]) -> int | None:
        """About how many bytes of text there are, if the files' sizes show it."""
        is_plain = not any(has_records(f) or f.suffix.lower() in COMPRESSIONS for f in files)
        return sum(file.stat().st_size for file in files) if is_plain else None

    def files(self, inputs: Inputs) -> list[Path]:
        """The named files, and the corpora under the named folders, in the same order anywhere."""
        paths = [*map(Path, [inputs] if isinstance(inputs, str | os.PathLike) else inputs)]
        found = self.files_by_input(paths)
        return [file for path in paths for file in found[path]]

    def files_by_input(self, paths: list[Path]) -> dict[Path, list[Path]]:
        if self.globs and not any(map(Path.is_dir, paths)):
            raise MinitokError("--glob chooses among a folder's files, and no input is a folder.")
        found = {p: self._files_under(p) if p.is_dir() else [existing_file(p)] for p in paths}
        tables = [f for files in found.values() for f in files if has_records(f) and f.is_file()]
        for field in self.fields if len(self.fields) > 1 else ():
            if not any(
                field in record for table in tables for record in self._records(table) or ()
            ):
                raise MinitokError("No record has the field {field!r}.", field=field)
        return found

    def _files_under(self, folder: Path) -> list[Path]:
        visible, skipped = walk(folder)
        if self.globs:
            found = [file for file in visible if self._matches(file.relative_to(folder))]
        else:
            found = list(filter(self._is_corpus, visible))
            skipped += set(visible) - set(found)
        if not found and self.globs:
            raise MinitokError(
                "No file under {path} matches {globs}.", path=folder, globs=", ".join(self.globs)
            )
        if not found:
            raise MinitokError(
                "{path} holds no text file, and no records with the field {field!r}. Name the "
                "field with --field, or choose files with --glob, as in --glob '*.py'.",
                path=folder,
                field=self._fields[0],
            )
        if skipped:
            warn(
                "Skipped in {path}: {names}. They are hidden, are broken or repeated links, or are "
                "not named as text. To read one, give its path, or use --glob or --field.",
                path=folder,
                names=_some([path.relative_to(folder) for path in sorted(skipped)]),
            )
        return found

    def refuse_chats(self, files: list[Path]) -> None:
        """Their messages are text to learn from, but a model needs them in its template."""
        for path in filter(Path.is_file, filter(has_records, files)):
            first = next(self._records(path) or iter(()), {})
            if any(isinstance(value, list) for value in first.values()):
                raise MinitokError(
                    "{path} holds chats. Turn them into ids with tok.apply_chat_template.",
                    path=path,
                )

    def _matches(self, relative: Path) -> bool:
        """In any letter case. `*` crosses folders, and a pattern may leave out the top ones."""
        name = "/" + name_key(relative.as_posix())
        patterns = (name_key(glob).replace("\\", "/").replace("**/", "") for glob in self.globs)
        return any(fnmatchcase(name, f"*/{pattern.removeprefix('./')}") for pattern in patterns)

    def _is_corpus(self, path: Path) -> bool:
        if _format_of(path) in _PERHAPS_CORPORA and self.fields != ("",):
            try:
                return next(self._documents(path), None) is not None
            except MinitokError as error:
                if not isinstance(error, records.NoFieldError):
                    warn("Skipped a file that cannot be read. {error}", error=error)
        return _format_of(path) in _CORPORA

    @property
    def _fields(self) -> tuple[str, ...]:
        return self.fields or ("text",)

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
            warn("Skipped, as empty: {names}.", names=_some(empty))

    def as_one_text(self, files: list[Path]) -> Iterator[str]:
        """The text in parts, with a line end between two documents."""
        for number, document in enumerate(self.documents(files)):
            yield from chain(["\n"] if number else [], document)

    def _documents(self, path: Path) -> Iterator[Document]:
        if (found := self._records(path)) is not None:
            texts = chain.from_iterable(map(records.texts_of, found))
            return ([_as_typed(text) if self.keep_layout else tidy(text)] for text in texts)
        lines = read_lines(path, self.encoding)
        return iter([map(composed, _passages(lines if self.keep_layout else _tidy_lines(lines)))])

    def _records(self, path: Path) -> Iterator[records.Record] | None:
        """None for a file of plain text."""
        kind = _format_of(path)
        if kind == ".counts":
            raise MinitokError(
                "{path} holds word counts, not text. Name it to `train` or `count`.", path=path
            )
        if kind == ".parquet":
            return records.parquet_records(path, self._fields)
        if self.fields == ("",):
            return None
        if kind in (".csv", ".tsv"):
            return records.csv_records(path, self.encoding, self._fields)
        if kind in (".json", *_JSON_LINES):
            return records.json_records(path, self.encoding, self._fields)
        # The name promises plain text, but names can mislead. A pipe cannot be looked at twice.
        lines = read_lines(path, self.encoding) if path.is_file() else ()
        is_json = records.opens_json(next(filter(str.strip, lines), ""))
        if is_json and self.fields:
            return records.json_records(path, self.encoding, self.fields)
        if is_json:
            warn(
                "{path} looks like JSON records, but is read as plain text. Name their --field.",
                path=path,
            )
        elif self.fields:
            warn("--field has no effect on *{kind} files, which are read as plain text.", kind=kind)
        return None


def _format_of(path: Path) -> str:
    if path.suffix.lower() in COMPRESSIONS:
        return Path(path.stem).suffix.lower() or ".txt"
    return path.suffix.lower()


def _listed(names: Names) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(dict.fromkeys(names or ()))


def _some(paths: list[Path]) -> str:
    more = f" (+{len(paths) - _NAMES_SHOWN})" * (len(paths) > _NAMES_SHOWN)
    return ", ".join(map(str, paths[:_NAMES_SHOWN])) + more


def walk(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files under a folder, through links too, and whatever else is there."""
    files, others, seen, waiting = list[Path](), list[Path](), set(), deque([folder])
    while waiting:
        if (real := (inside := waiting.popleft()).resolve()) in seen:
            others.append(inside)
            continue
        seen.add(real)
        for path in sorted(inside.iterdir()):
            if path.name.startswith(_LITTER):
                continue
            if path.name.startswith(".") or not (path.is_file() or path.is_dir()):
                others.append(path)
            else:
                (files if path.is_file() else waiting).append(path)
    return sorted(files, key=Path.as_posix), others


def _as_typed(text: str) -> str:
    return composed(text.removeprefix("\ufeff").replace("\r\n", "\n"))


def tidy(text: str) -> str:
    """The text without empty lines, and without the spaces that end a line."""
    lines = _as_typed(text).replace("\r", "\n").split("\n")
    return "".join(_tidy_lines(line.lstrip("\ufeff") for line in lines)).removesuffix("\n")


def _tidy_lines(lines: Iterable[str]) -> Iterator[str]:
    return (line + "\n" for line in map(str.rstrip, lines) if line)


def _passages(lines: Iterable[str]) -> Iterator[str]:
    """Cut between lines where every built-in pattern cuts anyway, unless none such comes."""
    passage: list[str] = []
    size = 0
    for line in lines:
        if size > _PASSAGE_CHARS and line.strip():
            is_safe = line[0].isalnum() and passage[-1][-2:-1].strip()
            if is_safe or size > 16 * _PASSAGE_CHARS:
                yield "".join(passage)
                passage, size = [], 0
        passage.append(line)
        size += len(line)
    yield "".join(passage).rstrip()
