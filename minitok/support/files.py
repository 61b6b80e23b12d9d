"""Opening users' files with clear errors, and writing files whole or not at all."""

import hashlib
import importlib
import io
import json
import os
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from minitok.errors import MinitokError
from minitok.support.limits import MAX_LINE_CHARS, MAX_TOKENIZER_FILE_BYTES, require_at_most
from minitok.support.staging import replacing

PathLike = str | os.PathLike[str]
STANDARD_STREAM = Path("-")

_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": _ZSTD}

_EXPORT = "not plain text. Save its text as a .txt file"
_SIGNATURES = {
    rb"%PDF-": f"a PDF, {_EXPORT}",
    rb"PK\x03\x04": f"a DOCX, XLSX, ODT or ZIP file, {_EXPORT} or a table as .csv, or unpack it",
    rb"\xd0\xcf\x11\xe0": f"an old Word or Excel file, {_EXPORT}, or a table as .csv",
    rb"\{\\rtf": f"an RTF document, {_EXPORT}",
    rb"\x89PNG|\xff\xd8\xff": "a picture, not text",
    rb"(?s).{257}ustar[\0 ]": "a tar archive. Unpack it, and give the folder",
    rb"\x1f\x8b": "a gzip archive. Unpack it or, if it is a corpus, end its name in .gz",
    rb"BZh.1AY&SY": "a bzip2 archive. Unpack it or, if it is a corpus, end its name in .bz2",
    rb"\xfd7zXZ": "an xz archive. Unpack it or, if it is a corpus, end its name in .xz",
    rb"\(\xb5/\xfd": "a Zstandard archive. Unpack it or, if it is a corpus, end its name in .zst",
}
_MARKED_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-8", "utf-16-le", "utf-16-be")
ENCODING_REMEDY = (
    "Name its encoding with --encoding (Polish files are often windows-1250, iso-8859-2 or "
    "utf-16), or save it as UTF-8."
)


def composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def name_key(name: str) -> str:
    """Names with one key are one file on Windows or macOS."""
    return composed(name).casefold()


def existing_file(path: PathLike, max_bytes: int | None = None) -> Path:
    path = Path(path)
    if path.is_dir():
        raise MinitokError("{path} is a folder, and a file is needed here.", path=path)
    if not path.exists():
        raise MinitokError(
            "There is no file {path}. Check the name and the current folder.", path=path
        )
    if max_bytes is not None:
        require_at_most(path.stat().st_size, max_bytes, "The size of {path} in bytes", path=path)
    return path


def require_encoding(encoding: str) -> None:
    try:
        "".encode(encoding)
    except (LookupError, UnicodeError):
        raise MinitokError(
            "There is no text encoding {encoding!r}. Try utf-8, windows-1250 or utf-16.",
            encoding=encoding,
        ) from None


def refuse_binary(head: bytes, name: object) -> None:
    """Name the usual documents and archives by their first bytes, rather than train on them."""
    for signature, kind in _SIGNATURES.items():
        if re.match(signature, head):
            raise MinitokError("{name} is {kind}.", name=name, kind=kind)


def _refuse_another_encodings_mark(head: bytes, encoding: str, name: object) -> None:
    marked = next((e for e in _MARKED_ENCODINGS if head.startswith("\ufeff".encode(e))), None)
    if marked and "\ufeff".encode(marked).decode(encoding, "replace") not in ("", "\ufeff"):
        raise MinitokError(
            "{name} begins with the byte-order mark of {upper}, but is being read as {encoding}. "
            "Give --encoding {marked}.",
            name=name,
            upper=marked.upper(),
            encoding=encoding,
            marked=marked,
        )


@contextmanager
def decoding(name: object, encoding: str, remedy: str = ENCODING_REMEDY) -> Iterator[None]:
    """Turn a failure to read text into a message that names the file."""
    require_encoding(encoding)
    try:
        yield
    except UnicodeError:
        raise MinitokError(
            "{name} is binary, or not {upper} text. {remedy}",
            name=name,
            upper=encoding.upper(),
            remedy=remedy,
        ) from None


@contextmanager
def open_bytes(path: Path, compression: str | None = None) -> Iterator[Any]:
    """Open a file or standard input. It is unpacked as its name, or `compression`, says."""
    library = COMPRESSIONS.get(compression or path.suffix.lower())
    if path == STANDARD_STREAM:
        stream: Any = sys.stdin.buffer
        yield stream if hasattr(stream, "peek") else io.BufferedReader(io.BytesIO(stream.read()))
    elif library is None:
        with existing_file(path).open("rb") as file:
            yield file
    else:
        module = importlib.import_module(library)
        own_error = getattr(module, "LZMAError", getattr(module, "ZstdError", zlib.error))
        with module.open(existing_file(path)) as file:
            try:
                yield file
            except (own_error, EOFError, OSError) as error:
                raise MinitokError(
                    "{path} is a damaged archive: {error}.", path=path, error=error
                ) from None


@contextmanager
def open_text(
    path: Path, encoding: str, newline: str | None = None, remedy: str = ENCODING_REMEDY
) -> Iterator[IO[str]]:
    name = name_of(path)
    with decoding(name, encoding, remedy), open_bytes(path) as raw:
        head = raw.peek(512)  # a pipe can be read only once
        refuse_binary(head, name)
        _refuse_another_encodings_mark(head, encoding, name)
        text = io.TextIOWrapper(raw, encoding, newline=newline)
        try:
            yield text
        finally:
            text.detach()  # or standard input would be closed


def name_of(path: Path) -> str:
    return "Standard input" if path == STANDARD_STREAM else str(path)


def read_lines(path: Path, encoding: str, newline: str | None = None) -> Iterator[str]:
    """Stream a user's text, without its byte-order mark. `newline` is as for `open`."""
    name = name_of(path)
    with open_text(path, encoding, newline) as file:
        line = file.readline(MAX_LINE_CHARS + 1).removeprefix("\ufeff")
        while line:
            if "\0" in line:
                raise MinitokError(
                    "{name} is binary, or UTF-16: it holds NULs. {encoding_remedy}",
                    name=name,
                    encoding_remedy=ENCODING_REMEDY,
                )
            if len(line) >= MAX_LINE_CHARS:
                raise MinitokError(
                    "{name} has a line past the limit of {max_line_chars:,} characters.",
                    name=name,
                    max_line_chars=MAX_LINE_CHARS,
                )
            yield line
            line = file.readline(MAX_LINE_CHARS + 1)


def read_utf8(path: PathLike, max_bytes: int = MAX_TOKENIZER_FILE_BYTES) -> str:
    """Read a file whose format prescribes UTF-8, such as JSON."""
    path = existing_file(path, max_bytes)
    with decoding(path, "utf-8", "Save it as UTF-8."):
        return path.read_text(encoding="utf-8-sig")


def read_json(path: PathLike, max_bytes: int = MAX_TOKENIZER_FILE_BYTES) -> Any:
    return parse_json(read_utf8(path, max_bytes), path)


def parse_json(text: str, name: object) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise MinitokError(
            "{name} is damaged, or is not JSON: {error}.", name=name, error=error
        ) from None


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_text(path: PathLike, text: str) -> None:
    """Write UTF-8 with the same line ends on every system. A file's name may not fit UTF-8."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")


def write_json(path: PathLike, value: object) -> None:
    write_text(path, json.dumps(value, ensure_ascii=False, indent=2) + "\n")
