"""Files of records, in which one field of each record is a text: JSON, CSV and Parquet."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain, dropwhile
from pathlib import Path
from typing import Any

from minitok.errors import MinitokError
from minitok.support.files import name_key, open_bytes, parse_json, read_lines
from minitok.support.limits import MAX_LINE_CHARS, MAX_WHOLE_TEXT_BYTES
from minitok.support.messages import translate

_PARQUET_ROWS = 256
_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"


_QUOTED_CELL = re.compile(r'"(?=.*[",;].*")(?:[^"]|"")*"')  # as a spreadsheet would have to

Fields = Sequence[str]
Record = dict[str, Any]  # of the fields that were asked for, those that it has


class NoFieldError(MinitokError):
    """A record does not have the field that was asked for."""


def json_records(path: Path, encoding: str, fields: Fields) -> Iterator[Record]:
    """JSON lines, or one JSON array, whatever the file's name says."""
    lines = enumerate(read_lines(path, encoding), 1)
    for number, line in lines:
        if line.lstrip().startswith("[") or line.strip() == "{":
            whole = chain(["\n" * (number - 1), line], (line for _, line in lines))
            for index, value in enumerate(_whole_json(whole, path), 1):
                is_text = isinstance(value, str) and ".json" in map(str.lower, path.suffixes)
                where = translate("Record {number} of {path}", number=str(index), path=path)
                yield {fields[0]: value} if is_text else _record(value, fields, where)
        elif line.strip():
            where = _line(number, path)
            yield _record(parse_json(line, where), fields, where)


def _line(number: int, path: Path) -> str:
    return translate("Line {number} of {path}", number=str(number), path=path)


def opens_json(line: str) -> bool:
    """Whether a file with this first line looks like JSON records."""
    return bool(re.match(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:|\[\s*\{?\s*$', line))


def _whole_json(lines: Iterator[str], path: Path) -> list[Any]:
    read, size = [], 0
    for line in lines:
        read.append(line)
        if (size := size + len(line)) > MAX_WHOLE_TEXT_BYTES:
            raise MinitokError(
                "{path} is one JSON value, past the limit of {max_whole_text_bytes:,} characters. "
                "Save it with one record on each line.",
                path=path,
                max_whole_text_bytes=MAX_WHOLE_TEXT_BYTES,
            )
    value = parse_json("".join(read), path)
    return value if isinstance(value, list) else [value]


def _record(value: Any, fields: Fields, where: str) -> Record:
    keys = list(value) if isinstance(value, dict) else []
    record = {field: value[keys[at]] for field, at in _find_fields(keys, fields, where).items()}
    for field, text in record.items():
        if not isinstance(text, str | None) and not _is_chat(text):
            raise MinitokError("{where}: {field!r} is not a string.", where=where, field=field)
    return record


def _is_chat(value: Any) -> bool:
    return isinstance(value, list) and all(
        isinstance(message, dict) and "role" in message and _said(message) is not None
        for message in value
    )


def _said(message: dict[str, Any]) -> str | None:
    match message.get("content") or "":
        case str(text):
            return text
        case list(parts) if all(isinstance(part, dict) for part in parts):
            return "".join(str(part.get("text") or "") for part in parts)
    return None


def texts_of(record: Record) -> Iterator[str]:
    """Each field is a text of its own, and so is each message of a chat."""
    for value in record.values():
        yield from filter(None, map(_said, value) if isinstance(value, list) else [value])


def csv_records(path: Path, encoding: str, fields: Fields) -> Iterator[Record]:
    """The first row names the columns, and shows what parts them."""
    csv.field_size_limit(MAX_LINE_CHARS)
    dialect = _dialect(path, encoding, fields)
    rows = _rows(path, encoding, dialect)
    if (first := next(rows, None)) is None:
        return
    names = first[1]
    columns = _find_fields(names, fields, _line(first[0], path))
    for number, row in rows:
        if len(row) <= max(columns.values()) or any(row[len(names) :]):
            raise MinitokError(
                "Line {number} of {path} has {count} cells, and the first row {other}. Put double "
                "quotes round a text that holds {delimiter!r}.",
                number=number,
                path=path,
                count=len(row),
                other=len(names),
                delimiter=dialect["delimiter"],
            )
        yield {field: row[column] for field, column in columns.items()}


def _dialect(path: Path, encoding: str, fields: Fields) -> dict[str, Any]:
    header = next((line for line in read_lines(path, encoding) if not _is_preamble(line)), "")

    def fit(delimiter: str) -> tuple[bool, int]:
        names = next(csv.reader([header], delimiter=delimiter), [])
        return bool({*map(_folded, fields)} & {*map(_folded, names)}), len(names)

    dialect: dict[str, Any] = {"delimiter": max(_NO_DELIMITER + _DELIMITERS, key=fit)}
    dialect["skipinitialspace"] = f"{dialect['delimiter']} " in header
    is_tsv = dialect["delimiter"] == "\t" or ".tsv" in path.name.lower()
    if is_tsv and not header.startswith('"') and not _is_quoted(path, encoding, dialect):
        dialect["quoting"] = csv.QUOTE_NONE
    return dialect


def _is_quoted(path: Path, encoding: str, dialect: dict[str, Any]) -> bool:
    """A spreadsheet quotes its TSV as CSV is quoted. To other programs, a quote is just text."""
    try:
        records = sum(1 for _ in _rows(path, encoding, dialect))
    except _QuotingError:
        return False
    rows = (row for _, row in _rows(path, encoding, dialect | {"quoting": csv.QUOTE_NONE}))
    width, lines, as_a_spreadsheet = len(next(rows, [])), 1, True
    for row in rows:
        if len(row) < width or any(row[width:]):
            return True  # only quotes can explain this row
        if any('""' in cell.strip('"') and _QUOTED_CELL.fullmatch(cell) for cell in row):
            return True  # nobody doubles quotes by hand
        lines += 1
        as_a_spreadsheet &= all(_QUOTED_CELL.fullmatch(cell) for cell in row if '"' in cell)
    return as_a_spreadsheet or (width == 1 and records < lines)


def _is_preamble(line: str) -> bool:
    """An empty row, or the line by which Excel is told the delimiter."""
    return line.strip(_DELIMITERS + ' "\r\n').lower() in ("", "sep=")


class _QuotingError(MinitokError):
    pass


def _rows(path: Path, encoding: str, dialect: dict[str, Any]) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(read_lines(path, encoding, newline=""), strict=True, **dialect)
    try:
        rows = dropwhile(lambda row: _is_preamble("".join(row)), reader)
        yield from ((reader.line_num, row) for row in rows if "".join(row).strip())
    except csv.Error as error:
        raise _QuotingError(
            "Line {line_num} of {path} is badly quoted: {error}.",
            line_num=reader.line_num,
            path=path,
            error=error,
        ) from None


def parquet_records(path: Path, fields: Fields) -> Iterator[Record]:
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError:
        raise MinitokError('Parquet needs an extra. Run: pip install ".[parquet]"') from None
    try:
        with open_bytes(path) as file, parquet.ParquetFile(file) as table:
            names = table.schema_arrow.names
            columns = [names[at] for at in _find_fields(names, fields, str(path)).values()]
            batches = table.iter_batches(_PARQUET_ROWS, columns=columns)
            for number, row in enumerate((r for batch in batches for r in batch.to_pylist()), 1):
                where = translate("Record {number} of {path}", number=str(number), path=path)
                yield _record(row, fields, where)
    except pyarrow.ArrowException as error:
        raise MinitokError(
            "{path} is damaged, or is not Parquet: {error}", path=path, error=error
        ) from None


def _find_fields(names: Sequence[str], fields: Fields, where: str) -> dict[str, int]:
    """The place of each field that is among the names, in any letter case."""
    places = {}
    for field in fields:
        exact = [at for at, name in enumerate(names) if name == field]
        alike = exact or [at for at, name in enumerate(names) if _folded(name) == _folded(field)]
        if len(alike) > 1:
            raise NoFieldError(
                "{where} has more than one field {field!r}.", where=where, field=field
            )
        if alike:
            places[field] = alike[0]
    if not places:
        raise NoFieldError(
            "{where} has no field {field}: it has {names}. Name the text's with --field, or give "
            "--field= to read the whole file as plain text.",
            where=where,
            field=", ".join(map(repr, fields)),
            names=[name[:30] for name in names[:10]],
        )
    return places


def _folded(name: str) -> str:
    return name_key(name.strip())
