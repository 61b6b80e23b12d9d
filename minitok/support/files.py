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
from typing import Any

from minitok.errors import MinitokError
from minitok.support.limits import MAX_LINE_CHARS, MAX_TOKENIZER_FILE_BYTES, require_at_most
from minitok.support.messages import translatable, translate
from minitok.support.staging import replacing

PathLike = str | os.PathLike[str]
STANDARD_STREAM = Path("-")

_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": _ZSTD}

_DOCUMENT = translatable(
    "{name} is a {kind} file, not plain text. Save its text as .txt, or a table as .csv. If "
    "it is an archive, unpack it."
)
_PACKED = translatable(
    "{name} is compressed. Unpack it or, if it is a corpus, end its name in {kind}."
)
_LFS = translatable(
    "{name} is only a Git LFS pointer to the real file. Install Git LFS, and run: git lfs pull"
)
_SIGNATURES = {
    rb"%PDF-": (_DOCUMENT, "PDF"),
    rb"PK\x03\x04": (_DOCUMENT, "DOCX/XLSX/ODT/ZIP"),
    rb"\xd0\xcf\x11\xe0": (_DOCUMENT, "Word/Excel"),
    rb"\{\\rtf": (_DOCUMENT, "RTF"),
    rb"\x89PNG|\xff\xd8\xff": (translatable("{name} is a picture, not text."), ""),
    rb"(?s).{257}ustar[\0 ]": (translatable("{name} is a tar archive. Unpack it first."), ""),
    rb"\x1f\x8b": (_PACKED, ".gz"),
    rb"BZh.1AY&SY": (_PACKED, ".bz2"),
    rb"\xfd7zXZ": (_PACKED, ".xz"),
    rb"\(\xb5/\xfd": (_PACKED, ".zst"),
    rb"(\xef\xbb\xbf)?version https://git-lfs\.github\.com/spec/v1\s+oid ": (_LFS, ""),
}
_HEAD_BYTES = 512
_MARKED_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-8", "utf-16-le", "utf-16-be")
ENCODING_REMEDY = translatable(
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
    for signature, (message, kind) in _SIGNATURES.items():
        if re.match(signature, head):
            raise MinitokError(message, name=name, kind=kind)


def head_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES)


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
    except UnicodeError as error:
        raise _undecodable(error, name, encoding, remedy, 1) from None


def _undecodable(
    error: UnicodeError, name: object, encoding: str, remedy: str, first_line: int
) -> MinitokError:
    before = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
    return MinitokError(
        "{name} is binary, or not {encoding} text, in line {line}. {remedy}",
        name=name,
        encoding=encoding.upper(),
        line=str(first_line + before.count(b"\n")),
        remedy=translate(remedy),
    )


@contextmanager
def open_bytes(path: Path, compression: str | None = None) -> Iterator[Any]:
    """Open a file or standard input. It is unpacked as its name, or `compression`, says."""
    library = COMPRESSIONS.get(compression or path.suffix.lower())
    if path.is_file() and (head := head_of(path)).startswith(b"version "):
        refuse_binary(head, path)  # a pointer may have an archive's name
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


def read_exactly(
    path: Path, encoding: str, limit: int, newline: str | None = "", remedy: str = ENCODING_REMEDY
) -> Iterator[str]:
    """Stream a file's lines as they are. One that is longer than `limit` comes in parts."""
    name, number = name_of(path), 1
    require_encoding(encoding)
    with open_bytes(path) as raw:
        head = raw.peek(_HEAD_BYTES)  # a pipe can be read only once
        refuse_binary(head, name)
        _refuse_another_encodings_mark(head, encoding, name)
        text = io.TextIOWrapper(raw, encoding, newline=newline)
        try:
            while line := text.readline(limit):
                yield line
                number += line[-1] == "\n"
        except UnicodeError as error:
            raise _undecodable(error, name, encoding, remedy, number) from None
        finally:
            text.detach()  # or standard input would be closed


def name_of(path: Path) -> str:
    return translate("Standard input") if path == STANDARD_STREAM else str(path)


def read_lines(path: Path, encoding: str, newline: str | None = None) -> Iterator[str]:
    """Stream a user's text, without byte-order marks. `newline` is as for `open`."""
    for number, line in enumerate(read_exactly(path, encoding, MAX_LINE_CHARS, newline), 1):
        if "\0" in line:
            raise MinitokError(
                "{name} is binary, or UTF-16: line {line} holds NULs. {remedy}",
                name=name_of(path),
                line=str(number),
                remedy=translate(ENCODING_REMEDY),
            )
        if len(line) >= MAX_LINE_CHARS:
            raise MinitokError(
                "Line {line} of {name} is past the limit of {limit:,} characters.",
                line=str(number),
                name=name_of(path),
                limit=MAX_LINE_CHARS,
            )
        # Files that were joined end to end have a mark at the start of a later line too.
        if line := line.lstrip("\ufeff"):
            yield line


def read_utf8(path: PathLike, max_bytes: int = MAX_TOKENIZER_FILE_BYTES) -> str:
    """Read a file whose format prescribes UTF-8, such as JSON."""
    path = existing_file(path, max_bytes)
    if path.is_file():
        refuse_binary(head_of(path), path)
    with decoding(path, "utf-8", translatable("Save it as UTF-8.")):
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
    write_text(path, as_json(value))


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"


def in_any_case(folder: Path, name: str) -> Path:
    """The folder's file of that name, in whichever letter case it has there."""
    same = (path for path in folder.glob("*") if name_key(path.name) == name_key(name))
    return next(same, folder / Path(name).name)
