"""A corpus as a model reads it: one flat array of ids in a file."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import closing
from functools import cached_property, lru_cache
from itertools import chain, pairwise
from pathlib import Path
from typing import IO, Any, NamedTuple, Protocol

import numpy as np

from minitok.bpe import to_bytes
from minitok.core.safe_cuts import SafeCuts
from minitok.core.streaming import PIECE_SIZE, text_pieces
from minitok.corpus.corpora import text_hash
from minitok.corpus.reading import Document, Inputs, Names, Reader
from minitok.errors import MinitokError, warn
from minitok.stages.added_tokens import SpecialMode, TokenFinder
from minitok.support.files import PathLike, write_json
from minitok.support.outputs import require_all_replaceable, writing_file
from minitok.support.progress import progress_bar
from minitok.tokenizer import Tokenizer
from minitok.training.workers import in_order

VERSION = 1


class Piece(NamedTuple):
    context: str  # the text just before it
    text: str
    ends_a_document: bool
    ends_the_corpus: bool


class Baseline(Protocol):
    """A tokenizer that another library runs."""

    vocab_size: int
    vocab: Mapping[str, int]
    sha256: str

    @property
    def cuts(self) -> SafeCuts: ...

    def encode(self, text: str) -> list[int]: ...


def tokenize_files(
    tokenizer: Tokenizer | Baseline,
    inputs: Inputs,
    output: PathLike,
    *,
    eot: str | None = None,
    encoding: str = "utf-8",
    special: bool = False,
    field: Names = None,
    keep_layout: bool = True,
    glob: Names = None,
    workers: int = 1,
    executor: Executor | None = None,
    force: bool = False,
) -> dict[str, Any]:
    """Write the inputs' ids to a .bin or .npy file, with the token `eot` after each document.

    A document is a text file or a record, read as by `read_texts`. Without `eot`, a line end parts
    two documents. With `special`, a special token that is written in the text is that token.
    Returns the facts that are also written beside the output, in OUTPUT.json.
    """
    output, reader = Path(output), Reader.of(encoding, field, keep_layout, glob)
    if output.suffix.lower() not in (".bin", ".npy"):
        raise MinitokError(
            "The output is {output}, and its name must end in .bin or .npy.", output=output
        )
    files, encoder = reader.files(inputs), _Encoder(tokenizer, eot, special)
    reader.refuse_chats(files)
    cuts = SafeCuts.of(tokenizer) if isinstance(tokenizer, Tokenizer) else tokenizer.cuts
    pieces = _pieces(reader.documents(files), cuts)
    batches = _batches(pieces if special else _warning_of_special_tokens(pieces, cuts))
    facts_file = output.with_name(f"{output.name}.json")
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
        "special": special,
    }
    results = in_order(encoder, batches, workers, executor)
    is_npy = output.suffix.lower() == ".npy"
    with (
        writing_file(facts_file, inputs=files, force=force) as facts_scratch,
        writing_file(output, inputs=files, force=force) as scratch,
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
        write_json(facts_scratch, facts)
        file.flush()
        if facts_file.exists():
            require_all_replaceable(output.parent, [output.name, facts_file.name], force=force)
            facts_file.write_bytes(b"")  # it tells of the array that is about to go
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

    def __init__(self, tokenizer: Tokenizer | Baseline, eot: str | None, special: bool) -> None:
        self._tokenizer, self._eot, self._special = tokenizer, eot, special
        if special and not isinstance(tokenizer, Tokenizer):
            raise MinitokError("--special needs our own encoder: leave out hf: or spm:.")
        self.dtype = np.dtype("<u2" if tokenizer.vocab_size <= 2**16 else "<u4")
        if isinstance(tokenizer, Tokenizer) and tokenizer.model.is_random:
            raise MinitokError("The tokenizer has dropout, so its ids would differ on every run.")
        if eot is not None and eot not in tokenizer.vocab:
            specials = list(getattr(tokenizer, "special_tokens", ()))[:10]
            raise MinitokError(
                "There is no token {eot!r} to end documents with. Its special tokens are "
                "{specials}, and `minitok convert --special` adds one.",
                eot=eot,
                specials=specials,
            )
        self.ending = [] if eot is None else [tokenizer.vocab[eot]]
        self._parting = self.ending or self.encode("\n")

    def encode_all(self, texts: list[str]) -> list[list[int]]:
        if isinstance(self._tokenizer, Tokenizer):
            mode: SpecialMode = "parse" if self._special else "text"
            return self._tokenizer.encode_batch(texts, special=mode, add_special_tokens=False)
        return list(map(self._tokenizer.encode, texts))

    def encode(self, text: str) -> list[int]:
        return self.encode_all([text])[0]

    def __call__(self, batch: list[Piece]) -> tuple[bytes, int, int]:
        """The ids, how many documents ended, and the size of their text."""
        ids: list[int] = []
        rows = self.encode_all([piece.context + piece.text for piece in batch])
        for piece, row in zip(batch, rows, strict=True):
            ids += row[len(self.encode(piece.context)) :] if piece.context else row
            if piece.ends_a_document:
                ids += self.ending if piece.ends_the_corpus else self._parting
        size = sum(len(to_bytes(piece.text)) for piece in batch)
        return np.array(ids, self.dtype).tobytes(), sum(p.ends_a_document for p in batch), size

    @cached_property
    def _packed(self) -> bytes:
        return pickle.dumps((self._tokenizer, self._eot, self._special))

    def __reduce__(self) -> tuple[Callable[[bytes], "_Encoder"], tuple[bytes]]:
        return _unpacked, (self._packed,)


@lru_cache(maxsize=1)
def _unpacked(packed: bytes) -> _Encoder:
    return _Encoder(*pickle.loads(packed))


def _pieces(documents: Iterable[Document], cuts: SafeCuts) -> Iterator[Piece]:
    numbered = ((n, cut) for n, text in enumerate(documents) for cut in text_pieces(text, cuts))
    for (number, cut), (following, _) in pairwise(chain(numbered, [(-1, ("", ""))])):
        yield Piece(*cut, ends_a_document=following != number, ends_the_corpus=following == -1)


def _warning_of_special_tokens(pieces: Iterator[Piece], cuts: SafeCuts) -> Iterator[Piece]:
    finder = TokenFinder({token.content: token for token in cuts.added_tokens if token.special})
    for piece in pieces:
        yield piece
        if finder.finds_any(piece.text):
            warn(
                "The text holds {token}, which was spelled out in letters. To read it as the "
                "special token, add --special.",
                token=next(token.content for *_, token in finder.segments(piece.text) if token),
            )
            yield from pieces


def _batches(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    batch: list[Piece] = []
    size = 0
    for piece in pieces:
        batch.append(piece)
        if (size := size + len(piece.text)) >= PIECE_SIZE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
