"""Files of records, in which one field of each record is a text: JSON, CSV and Parquet."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain, dropwhile
from pathlib import Path
from typing import Any

from minitok.errors import MinitokError, warn
from minitok.support.files import name_key, open_bytes, parse_json, read_lines
from minitok.support.limits import MAX_LINE_CHARS, MAX_WHOLE_TEXT_BYTES

_PARQUET_ROWS = 256
_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"


class NoFieldError(MinitokError):
    """A record does not have the field that was asked for."""


def json_field(path: Path, encoding: str, field: str) -> Iterator[str]:
    """JSON lines, or one JSON array, whatever the file's name says."""
    numbered = enumerate((line.lstrip("\ufeff") for line in read_lines(path, encoding)), 1)
    lines: Iterator[tuple[int, str]] = ((number, line) for number, line in numbered if line.strip())
    if (first := next(lines, None)) is None:
        return
    lines = chain([first], lines)
    if first[1].lstrip().startswith("[") or first[1].strip() == "{":
        for number, record in enumerate(_whole_json((line for _, line in lines), path), 1):
            is_text = isinstance(record, str) and ".json" in map(str.lower, path.suffixes)
            yield record if is_text else _text_of(record, field, f"Record {number} of {path}")
    else:
        for number, line in lines:
            where = f"Line {number} of {path}"
            yield _text_of(parse_json(line, where), field, where)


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


def _text_of(record: Any, field: str, where: str) -> str:
    keys = list(record) if isinstance(record, dict) else []
    key = keys[_find_field(keys, field, where)]
    if not isinstance(record[key], str | None):
        raise MinitokError("{where}: {field!r} is not a string.", where=where, field=field)
    return record[key] or ""


def csv_column(path: Path, encoding: str, field: str) -> Iterator[str]:
    """The first row names the columns, and shows what parts them."""
    csv.field_size_limit(MAX_LINE_CHARS)
    dialect = _dialect(path, encoding, field)
    rows = _rows(path, encoding, dialect)
    if (first := next(rows, None)) is None:
        return
    names = first[1]
    column = _find_field(names, field, f"The first row of {path}")
    for number, row in rows:
        if len(row) <= column or any(row[len(names) :]):
            raise MinitokError(
                "Line {number} of {path} has {count} cells, and the first row {other}. Put double "
                "quotes round a text that holds {delimiter!r}.",
                number=number,
                path=path,
                count=len(row),
                other=len(names),
                delimiter=dialect["delimiter"],
            )
        yield row[column]


def _dialect(path: Path, encoding: str, field: str) -> dict[str, Any]:
    header = next((line for line in read_lines(path, encoding) if not _is_preamble(line)), "")

    def fit(delimiter: str) -> tuple[bool, int]:
        names = next(csv.reader([header], delimiter=delimiter), [])
        return _folded(field) in map(_folded, names), len(names)

    dialect: dict[str, Any] = {"delimiter": max(_NO_DELIMITER + _DELIMITERS, key=fit)}
    dialect["skipinitialspace"] = f"{dialect['delimiter']} " in header
    if dialect["delimiter"] == "\t" or ".tsv" in path.name.lower():
        try:  # A spreadsheet quotes its TSV as CSV is quoted. Other programs quote nothing.
            rows = _rows(path, encoding, dialect)
            odd = [n for n, row in rows if any("\n" in cell and "\t" in cell for cell in row)]
            if odd:
                warn(
                    "In {path}, quotes make one cell of several rows, up to line {odd}.",
                    path=path,
                    odd=odd[0],
                )
        except _QuotingError:
            dialect["quoting"] = csv.QUOTE_NONE
    return dialect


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


def parquet_column(path: Path, field: str) -> Iterator[str]:
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError:
        raise MinitokError('Parquet needs an extra. Run: pip install ".[parquet]"') from None
    try:
        with open_bytes(path) as file, parquet.ParquetFile(file) as table:
            names = table.schema_arrow.names
            column = names[_find_field(names, field, str(path))]
            for batch in table.iter_batches(_PARQUET_ROWS, columns=[column]):
                for text in batch.column(0).to_pylist():
                    if not isinstance(text, str | None):
                        raise MinitokError(
                            "The column {column!r} of {path} is not text.", column=column, path=path
                        )
                    yield text or ""
    except pyarrow.ArrowException as error:
        raise MinitokError(
            "{path} is damaged, or is not Parquet: {error}", path=path, error=error
        ) from None


def _find_field(names: Sequence[str], field: str, where: str) -> int:
    exact = [index for index, name in enumerate(names) if name == field]
    alike = exact or [i for i, name in enumerate(names) if _folded(name) == _folded(field)]
    if len(alike) != 1:
        raise NoFieldError(
            "{where} has {value} field {field!r}: it has {other}. Name the text's with --field, "
            "or give --field= to read the whole file as plain text.",
            where=where,
            value="more than one" if alike else "no",
            field=field,
            other=[name[:30] for name in names[:10]],
        )
    return alike[0]


def _folded(name: str) -> str:
    return name_key(name.strip())
