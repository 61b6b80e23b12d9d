"""One source of Polish DynaWord, read from the front of its Parquet file for as long as needed."""

import io
import os
import tempfile
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from minitok.corpus.cleaning import Removals, Work
from minitok.corpus.extraction import wolne_lektury_body
from minitok.errors import MinitokError, UnavailableError, warn
from minitok.support.downloads import NotFoundError, download, read_range

DATA_SET = "SlayerLab/polish-dynaword"
CREDIT = f"Polish DynaWord (https://huggingface.co/datasets/{DATA_SET}), CC BY-SA 4.0."
BUFFER_BYTES = 2_000_000
_ROWS_AT_ONCE = 16  # a row may be a whole novel
_SOURCES = (
    "wikinews, wikibooks, wikivoyage, eltec_pol, wikiquote, 1000_novels, wolne_lektury, "
    "dziennik_ustaw, wikipedia, wikisource, parliamentary, eurlex"
)


def works(source: str, removed: Removals, retries: int) -> Generator[Work, None, None]:
    endpoint = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    url = f"{endpoint}/datasets/{DATA_SET}/resolve/main/data/{source}/{source}.parquet"
    try:
        for number, row in enumerate(_rows(url, retries), 1):
            name, text = str(row.get("id") or f"row {number}"), row["text"] or ""
            if source == "wolne_lektury":
                text = text.replace("\r\n", "\n")
                if (body := wolne_lektury_body(text)) != text:
                    removed.add("title blocks and licence footers", text.replace(body, "", 1), name)
                    text = body
            yield Work(
                name, text, str(row.get("author") or ""), str(row.get("license") or "not stated")
            )
    except NotFoundError:
        raise NotFoundError(
            "DynaWord has no source {source!r}. Try: {sources}.", source=source, sources=_SOURCES
        ) from None


def _rows(url: str, retries: int) -> Iterator[dict[str, Any]]:
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError:
        raise MinitokError('DynaWord needs an extra. Run: pip install ".[parquet]"') from None
    with _opened(url, retries) as file:
        try:
            # Without these two settings a whole row group is read at once, and it may be the file.
            table = parquet.ParquetFile(file, buffer_size=BUFFER_BYTES, pre_buffer=False)
            types = {column.name: str(column.type) for column in table.schema_arrow}
            if "string" not in types.get("text", ""):
                raise MinitokError(
                    "{url} has no column of text named 'text', only {types}.",
                    url=url,
                    types=list(types),
                )
            columns = [name for name in ("id", "text", "license", "author") if name in types]
            for batch in table.iter_batches(_ROWS_AT_ONCE, columns=columns, use_threads=False):
                yield from batch.to_pylist()
        except (pyarrow.ArrowException, OSError) as error:
            raise MinitokError(
                "{url} is damaged, or is not Parquet: {error}", url=url, error=error
            ) from None


@contextmanager
def _opened(url: str, retries: int) -> Iterator[io.IOBase]:
    if probe := read_range(url, 0, 1, retries=retries):
        yield _RemoteFile(url, probe[1], retries)
        return
    warn("{url} is not served in parts, so all of it is downloaded.", url=url)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / url.rpartition("/")[2]
        download(url, path, retries=retries)
        with path.open("rb") as file:
            yield file


class _RemoteFile(io.RawIOBase):
    """A file whose every read is an HTTP range request."""

    def __init__(self, url: str, size: int, retries: int) -> None:
        self._url, self._size, self._retries = url, size, retries
        self._position = 0

    def readable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def read(self, size: int = -1) -> bytes:
        left = self._size - self._position
        size = left if size < 0 else min(size, left)
        if size <= 0:
            return b""
        answer = read_range(self._url, self._position, size, retries=self._retries)
        if answer is None or answer[1] != self._size:
            raise UnavailableError(
                "{url} changed while it was being read. Try again.", url=self._url
            )
        self._position += size
        return answer[0]
