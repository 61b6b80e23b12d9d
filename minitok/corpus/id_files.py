"""A corpus as a model reads it: one flat array of ids in a file."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import closing
from functools import cached_property, lru_cache
from itertools import chain, pairwise
from pathlib import Path
from typing import IO, Any, Protocol

import numpy as np

from minitok.bpe import to_bytes
from minitok.core.streaming import PIECE_SIZE, cut_safely
from minitok.corpus.corpora import text_hash
from minitok.corpus.reading import Document, Inputs, Reader
from minitok.errors import MinitokError
from minitok.support.files import PathLike
from minitok.support.progress import progress_bar
from minitok.support.receipts import Receipt
from minitok.support.staging import replacing
from minitok.tokenizer import Tokenizer
from minitok.training.workers import in_order

VERSION = 1
Piece = tuple[str, str, bool]  # the text before it, its own text, and whether it ends a document


class Baseline(Protocol):
    """A tokenizer that another library runs."""

    vocab_size: int
    vocab: Mapping[str, int]
    sha256: str

    def encode(self, text: str) -> list[int]: ...


def tokenize_files(
    tokenizer: Tokenizer | Baseline,
    inputs: Inputs,
    output: PathLike,
    *,
    eot: str | None = None,
    encoding: str = "utf-8",
    field: str | None = None,
    keep_layout: bool = False,
    glob: str | Iterable[str] = (),
    workers: int = 1,
    executor: Executor | None = None,
    force: bool = False,
) -> dict[str, Any]:
    """Write the inputs' ids to a .bin or .npy file, with the token `eot` after each document.

    A document is a text file or a record, read as by `read_texts`. Returns the facts that are
    also written beside the output, in OUTPUT.json.
    """
    output, reader = Path(output), Reader.of(encoding, field, keep_layout, glob)
    if output.suffix.lower() not in (".bin", ".npy"):
        raise MinitokError(
            "The output is {output}, and its name must end in .bin or .npy.", output=output
        )
    files, encoder = reader.files(inputs), _Encoder(tokenizer, eot)
    receipt = Receipt(output.with_name(f"{output.name}.json"), "tokenize", [output])
    receipt.require_safe(force, files, named=output)
    facts: dict[str, Any] = {
        "version": VERSION,
        "dtype": encoder.dtype.name,
        "byte_order": "little",
        "tokens": 0,
        "documents": 0,
        "text_bytes": 0,
        "vocab_size": tokenizer.vocab_size,
        "eot": eot,
        "eot_id": next(iter(encoder.ending), None),
        "tokenizer_sha256": _hash_of(tokenizer),
        "keep_layout": keep_layout,
    }
    results = in_order(encoder, _batches(reader.documents(files), encoder), workers, executor)
    is_npy = output.suffix.lower() == ".npy"
    with (
        replacing(output) as scratch,
        scratch.open("wb") as file,
        closing(results),
        progress_bar("Tokenizing", "B", reader.size_of(files)) as bar,
    ):
        if is_npy:
            _write_npy_header(file, encoder.dtype, 0)
        for ids, documents, size in results:
            facts["tokens"] += file.write(ids) // encoder.dtype.itemsize
            facts["documents"] += documents
            facts["text_bytes"] += size
            bar.update(size)
        if is_npy:
            _write_npy_header(file, encoder.dtype, facts["tokens"])
        receipt.path.unlink(missing_ok=True)  # it tells of the array that is about to go
    receipt.write(facts)
    return facts


def _hash_of(tokenizer: Tokenizer | Baseline) -> str:
    return text_hash(tokenizer.to_json()) if isinstance(tokenizer, Tokenizer) else tokenizer.sha256


def _write_npy_header(file: IO[bytes], dtype: np.dtype[Any], length: int) -> None:
    """NumPy pads the header, so that it can be written again once the length is known."""
    file.seek(0)
    header = {"descr": dtype.str, "fortran_order": False, "shape": (length,)}
    np.lib.format.write_array_header_1_0(file, header)


class _Encoder:
    """Turns a batch of pieces into bytes. Sent to a worker, it is unpacked only the first time."""

    def __init__(self, tokenizer: Tokenizer | Baseline, eot: str | None) -> None:
        self._tokenizer, self._eot = tokenizer, eot
        self.dtype = np.dtype("<u2" if tokenizer.vocab_size <= 2**16 else "<u4")
        if isinstance(tokenizer, Tokenizer) and tokenizer.model.is_random:
            raise MinitokError("The tokenizer has dropout, so its ids would differ on every run.")
        if eot is not None and eot not in tokenizer.vocab:
            specials = list(getattr(tokenizer, "special_tokens", ()))[:10]
            raise MinitokError(
                "There is no token {eot!r} to end documents with. Its special tokens are "
                "{specials}, and `minitok convert --special` adds one.",
                eot=eot,
                specials=specials or "none",
            )
        self.ending = [] if eot is None else [tokenizer.vocab[eot]]

    def encode_all(self, texts: list[str]) -> list[list[int]]:
        if isinstance(self._tokenizer, Tokenizer):
            return self._tokenizer.encode_batch(texts, add_special_tokens=False)
        return list(map(self._tokenizer.encode, texts))

    def encode(self, text: str) -> list[int]:
        return self.encode_all([text])[0]

    def __call__(self, batch: list[Piece]) -> tuple[bytes, int, int]:
        """The ids, how many documents ended, and the size of their text."""
        ids: list[int] = []
        rows = self.encode_all([context + text for context, text, _ in batch])
        for (context, _, is_last), row in zip(batch, rows, strict=True):
            ids += row[len(self.encode(context)) :] if context else row
            ids += self.ending * is_last
        size = sum(len(to_bytes(text)) for _, text, _ in batch)
        return np.array(ids, self.dtype).tobytes(), sum(is_last for *_, is_last in batch), size

    @cached_property
    def _packed(self) -> bytes:
        return pickle.dumps((self._tokenizer, self._eot))

    def __reduce__(self) -> tuple[Callable[[bytes], "_Encoder"], tuple[bytes]]:
        return _unpacked, (self._packed,)


@lru_cache(maxsize=1)
def _unpacked(packed: bytes) -> _Encoder:
    return _Encoder(*pickle.loads(packed))


def _batches(documents: Iterable[Document], encoder: _Encoder) -> Iterator[list[Piece]]:
    batch: list[Piece] = []
    size = 0
    for document in documents:
        for piece, following in pairwise(chain(cut_safely(document, encoder.encode), [None])):
            assert piece is not None
            batch.append((*piece, following is None))
            if (size := size + len(piece[1])) >= PIECE_SIZE:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch
