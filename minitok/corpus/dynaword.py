"""One source of Polish DynaWord, read from the front of its Parquet file for as long as needed."""

import io
import os
import tempfile
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import Any

from minitok.corpus.cleaning import Removals, Work
from minitok.corpus.extraction import wolne_lektury_body
from minitok.errors import MinitokError, UnavailableError, warn
from minitok.support import hub
from minitok.support.downloads import STALL_SECONDS, NotFoundError

DATA_SET = "SlayerLab/polish-dynaword"
CREDIT = f"Polish DynaWord (https://huggingface.co/datasets/{DATA_SET}), CC BY-SA 4.0."
BUFFER_BYTES = 2_000_000
_ROWS_AT_ONCE = 16  # a row may be a whole novel
_SOURCES = (
    "wikinews, wikibooks, wikivoyage, eltec_pol, wikiquote, 1000_novels, wolne_lektury, "
    "dziennik_ustaw, wikipedia, wikisource, parliamentary, eurlex"
)


def works(source: str, removed: Removals, retries: int) -> Generator[Work, None, None]:
    try:
        for number, row in enumerate(_rows(f"data/{source}/{source}.parquet", retries), 1):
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


def _rows(path: str, retries: int) -> Iterator[dict[str, Any]]:
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError:
        raise MinitokError('DynaWord needs an extra. Run: pip install ".[parquet]"') from None
    with _opened(path, retries) as file:
        try:
            # Without these two settings a whole row group is read at once, and it may be the file.
            table = parquet.ParquetFile(file, buffer_size=BUFFER_BYTES, pre_buffer=False)
            types = {column.name: str(column.type) for column in table.schema_arrow}
            if "string" not in types.get("text", ""):
                raise MinitokError(
                    "{url} has no column of text named 'text', only {types}.",
                    url=path,
                    types=list(types),
                )
            columns = [name for name in ("id", "text", "license", "author") if name in types]
            for batch in table.iter_batches(_ROWS_AT_ONCE, columns=columns, use_threads=False):
                yield from batch.to_pylist()
        except (pyarrow.ArrowException, OSError) as error:
            raise MinitokError(
                "{url} is damaged, or is not Parquet: {error}", url=path, error=error
            ) from None


@contextmanager
def _opened(path: str, retries: int) -> Iterator[io.IOBase]:
    if hub.is_out_of_reach():
        raise UnavailableError("There is no network, or MINITOK_OFFLINE or HF_HUB_OFFLINE is set.")
    remote = _RemoteFile(path, retries)
    if remote.size:
        yield remote
        return
    warn("{url} is not served in parts, so all of it is downloaded.", url=path)
    with tempfile.TemporaryDirectory() as folder:
        repository = hub.Repository(DATA_SET, repo_type="dataset", local_dir=folder)
        if not (whole := repository.file(path)):
            raise repository.missing()
        with whole.open("rb") as file:
            yield file


class _RemoteFile(io.RawIOBase):
    """A file whose every read is an HTTP range request. Its size is 0 if those are not served."""

    def __init__(self, path: str, retries: int) -> None:
        from huggingface_hub import hf_hub_url, utils

        self._url = hf_hub_url(DATA_SET, path, repo_type="dataset", endpoint=hub.endpoint())
        self._library: Any = utils
        self._retries, self._position = retries, 0
        with (
            hub.plain_errors(self._url),
            self._library.http_stream_backoff(**self._request(1)) as answer,
        ):
            self._library.hf_raise_for_status(answer)
            size = answer.headers.get("Content-Range", "").removeprefix("bytes 0-0/")
        self.size = int(size) if size.isdecimal() else 0

    def _request(self, size: int) -> dict[str, Any]:
        span = f"bytes={self._position}-{self._position + size - 1}"
        headers = self._library.build_hf_headers() | {"Range": span, "Accept-Encoding": "identity"}
        patience = {"max_retries": self._retries, "timeout": STALL_SECONDS}
        return {"method": "GET", "url": self._url, "headers": headers, **patience}

    def readable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self.size)[whence]
        return self._position

    def read(self, size: int = -1) -> bytes:
        left = self.size - self._position
        size = left if size < 0 else min(size, left)
        if size <= 0:
            return b""
        with hub.plain_errors(self._url):
            answer = self._library.http_backoff(**self._request(size))
            self._library.hf_raise_for_status(answer)
        span = f"bytes {self._position}-{self._position + size - 1}/{self.size}"
        if answer.headers.get("Content-Range") != span or len(answer.content) != size:
            raise UnavailableError(
                "{url} changed while it was being read. Try again.", url=self._url
            )
        self._position += size
        return bytes(answer.content)
