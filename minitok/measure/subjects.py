"""Anything that can be measured: a minitok tokenizer, or a baseline run by its own library."""

import hashlib
import importlib
import json
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from minitok.core.safe_cuts import SafeCuts
from minitok.core.streaming import decode_in_pieces, encode_in_pieces
from minitok.corpus.corpora import text_hash
from minitok.corpus.manifest import CORPORA
from minitok.errors import MinitokError, UnavailableError
from minitok.formats.loading import locate
from minitok.formats.tiktoken_file import OPENAI_ENCODINGS, read_ranks
from minitok.measure.passages import LongText, passages
from minitok.stages import decoders, pre_tokenizers
from minitok.stages.aligned import well_formed
from minitok.stages.byte_alphabet import FALLBACK_BYTES, from_alphabet
from minitok.stages.patterns import PATTERNS
from minitok.support.files import PathLike, existing_file, read_json, sha256_of
from minitok.tokenizer import Tokenizer

BASELINES = tuple(OPENAI_ENCODINGS)
RECORDED_COUNTS = CORPORA / "recorded.json"
_PASSAGES_AT_ONCE = 300


@dataclass(frozen=True)
class Counts:
    tokens: int  # when the text is encoded in one piece
    by_passage: list[int]  # of each passage, encoded alone
    round_trip: bool
    unknown: int = 0  # how many of the tokens are [UNK] or the like


class Subject(ABC):
    vocab_size: int
    is_recorded = False
    unknown_id: int | None = None

    @cached_property
    def cuts(self) -> SafeCuts:
        return SafeCuts()

    @abstractmethod
    def encode(self, text: str) -> list[int]:
        """The ids, with no special tokens added or parsed."""

    @abstractmethod
    def decode(self, ids: list[int]) -> str: ...

    @abstractmethod
    def token_bytes(self, token_id: int) -> bytes: ...

    def decode_bytes(self, ids: list[int]) -> bytes:
        return self.decode(ids).encode()

    def pieces(self, text: str) -> list[tuple[int, bytes]]:
        """Each token's id and bytes."""
        return [(token_id, self.token_bytes(token_id)) for token_id in self.encode(text)]

    def encode_all(self, texts: list[str]) -> list[list[int]]:
        return list(map(self.encode, texts))

    def counts(self, text: str | LongText) -> Counts:
        key = hash_of(text)
        if key not in self._counted:
            self._counted[key] = self._count(text)
        return self._counted[key]

    def _count(self, text: str | LongText) -> Counts:
        by_passage: list[int] = []
        remaining = iter(passages(text))
        while batch := list(islice(remaining, _PASSAGES_AT_ONCE)):
            by_passage += map(len, self.encode_all(batch))

        tokens = unknown = 0

        def counted(ids: list[int]) -> list[int]:
            nonlocal tokens, unknown
            tokens += len(ids)
            unknown += 0 if self.unknown_id is None else ids.count(self.unknown_id)
            return ids

        decoded = hashlib.sha256()
        rows = encode_in_pieces([text] if isinstance(text, str) else text, self.encode, self.cuts)
        for data in decode_in_pieces(map(counted, rows), self.decode_bytes, self.cuts):
            decoded.update(data)
        return Counts(tokens, by_passage, decoded.hexdigest() == hash_of(text), unknown)

    @cached_property
    def _counted(self) -> dict[str, Counts]:
        return {}


def hash_of(text: str | LongText) -> str:
    return text_hash(text) if isinstance(text, str) else text.sha256


class _Ours(Subject):
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self.vocab_size, self.cuts = tokenizer.vocab_size, SafeCuts.of(tokenizer)
        self.unknown_id = tokenizer.vocab.get(getattr(tokenizer.model, "unk_token", None) or "")

    def encode(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False)

    def encode_all(self, texts: list[str]) -> list[list[int]]:
        return self._tokenizer.encode_batch(texts, add_special_tokens=False)

    def decode(self, ids: list[int]) -> str:
        return self._tokenizer.decode(ids)

    def token_bytes(self, token_id: int) -> bytes:
        return self._tokenizer.token_bytes(token_id)


class _Tiktoken(Subject):
    def __init__(self, name: str, path: Path) -> None:
        import tiktoken

        facts = OPENAI_ENCODINGS[name]
        self._encoding = tiktoken.Encoding(
            name,
            pat_str=PATTERNS[facts.pattern],
            mergeable_ranks=read_ranks(path),
            special_tokens=facts.special_tokens,
        )
        self.vocab_size = self._encoding.n_vocab
        splitter = pre_tokenizers.Split(PATTERNS[facts.pattern])
        self.cuts = SafeCuts(pre_tokenizer=splitter, decoder=decoders.ByteLevel())

    def encode(self, text: str) -> list[int]:
        try:
            return self._encoding.encode(text, disallowed_special=())
        except ValueError as error:  # its regex gives up on a very long run of spaces
            raise MinitokError("tiktoken cannot encode this text: {error}", error=error) from None

    def decode(self, ids: list[int]) -> str:
        return self._encoding.decode(ids)

    def token_bytes(self, token_id: int) -> bytes:
        return self._encoding.decode_single_token_bytes(token_id)


_tiktoken = cache(_Tiktoken)


class _Recorded(Subject):
    """A baseline whose file is out of reach. It knows the texts that `corpus record` saw."""

    is_recorded = True

    def __init__(self, name: str, reason: str) -> None:
        self._record = read_json(RECORDED_COUNTS)[name]
        self._reason = reason
        self.vocab_size = self._record["vocab_size"]

    def _look_up(self, table: str, key: str) -> Any:
        if key not in self._record[table]:
            raise UnavailableError(
                "No counts are recorded for this text. {reason}", reason=self._reason
            )
        return self._record[table][key]

    def counts(self, text: str | LongText) -> Counts:
        return Counts(**self._look_up("counts", hash_of(text)))

    def encode(self, text: str) -> list[int]:
        return list(self._look_up("ids", text_hash(text)))

    def decode(self, ids: list[int]) -> str:
        return b"".join(map(self.token_bytes, ids)).decode("utf-8", "replace")

    def token_bytes(self, token_id: int) -> bytes:
        return from_alphabet(self._look_up("tokens", str(token_id)))


class ForeignSubject(Subject):
    """Named with `hf:` or `spm:`. Commands that only encode or decode take these too."""

    vocab: Mapping[str, int]
    controls: tuple[list[int], list[int]] = [], []  # what the library puts round a text

    def __init__(self, path: Path) -> None:
        self._path, self.sha256 = path, sha256_of(existing_file(path))

    @cached_property
    def cuts(self) -> SafeCuts:
        """Our own reading of the file tells which stages it has."""
        try:
            with warnings.catch_warnings(action="ignore"):
                return SafeCuts.of(Tokenizer.load(self._path))
        except MinitokError:
            return SafeCuts()

    def decode_bytes(self, ids: list[int]) -> bytes:
        if unknown := [i for i in ids if not 0 <= i < self.vocab_size]:
            raise MinitokError("There is no token with the id {unknown}.", unknown=unknown[0])
        return self.decode(ids).encode("utf-8")

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return type(self), (str(self._path.absolute()),)


class _HuggingFace(ForeignSubject):
    def __init__(self, source: str) -> None:
        library = _optional("tokenizers")
        path = locate(source)
        super().__init__(path := path / "tokenizer.json" if path.is_dir() else path)
        try:
            self._tokenizer = library.Tokenizer.from_file(str(path))
        except Exception as error:  # it raises nothing narrower
            raise MinitokError(
                "`tokenizers` cannot read {path}: {error}", path=path, error=error
            ) from None
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True
        self._is_byte_level = "ByteLevel" in repr(self._tokenizer.decoder)
        self.vocab = self._tokenizer.get_vocab()
        self.vocab_size = max(self.vocab.values(), default=-1) + 1
        model = json.loads(self._tokenizer.to_str())["model"]
        self.unknown_id = model.get("unk_id", self.vocab.get(model.get("unk_token")))
        sample = self._tokenizer.encode("a")
        own = [at for at, added in enumerate(sample.special_tokens_mask) if not added]
        self.controls = (sample.ids[: own[0]], sample.ids[own[-1] + 1 :]) if own else ([], [])

    def encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def decode(self, ids: list[int]) -> str:
        return str(self._tokenizer.decode(ids, skip_special_tokens=False))

    def token_bytes(self, token_id: int) -> bytes:
        token = self._tokenizer.id_to_token(token_id)
        return from_alphabet(token) if self._is_byte_level else _piece_bytes(token)


class _SentencePiece(ForeignSubject):
    def __init__(self, source: str) -> None:
        library, path = _optional("sentencepiece"), locate(source)
        super().__init__(path := min(path.glob("*.model"), default=path))
        try:
            self._model = library.SentencePieceProcessor()
            self._model.load_from_serialized_proto(path.read_bytes())
        except (RuntimeError, ValueError):
            raise MinitokError("{source} is not a SentencePiece model.", source=source) from None
        self.vocab_size = self._model.get_piece_size()
        self.vocab = {self._model.id_to_piece(i): i for i in range(self.vocab_size)}
        self.unknown_id = self._model.unk_id()

    def encode(self, text: str) -> list[int]:
        return list(self._model.encode(text))

    def decode(self, ids: list[int]) -> str:
        return str(self._model.decode(ids))

    def token_bytes(self, token_id: int) -> bytes:
        return _piece_bytes(self._model.id_to_piece(token_id))


def _piece_bytes(piece: str) -> bytes:
    return FALLBACK_BYTES.get(piece) or piece.replace("▁", " ").encode("utf-8")


def _optional(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise MinitokError(
            'This needs {module}. Run: pip install ".[baselines]"', module=module
        ) from None


Measurable = Tokenizer | Subject | PathLike
Measurables = Measurable | Mapping[str, Measurable] | Iterable[Measurable]


def foreign_subject(source: str) -> ForeignSubject:
    library, _, name = source.partition(":")
    return _HuggingFace(name) if library == "hf" else _SentencePiece(name)


def as_subject(source: Measurable) -> Subject:
    """A name can be anything that `Tokenizer.load` takes, `hf:NAME_OR_PATH` or `spm:FILE`."""
    if isinstance(source, Subject):
        return source
    if isinstance(source, Tokenizer):
        return _Ours(source)
    if isinstance(source, str):
        if source.lower() in BASELINES and not Path(source).exists():
            try:
                return _tiktoken(source.lower(), locate(source))
            except UnavailableError as error:
                return _Recorded(source.lower(), str(error))
        if source.startswith(("hf:", "spm:")):
            return foreign_subject(source)
    return _Ours(Tokenizer.load(source))


def as_subjects(sources: Measurables) -> dict[str, Subject]:
    """Subjects by name. A dict gives the names; otherwise they are made up, and kept distinct."""
    if isinstance(sources, Mapping):
        return {name: as_subject(source) for name, source in sources.items()}
    several = (
        sources if isinstance(sources, Iterable) and not isinstance(sources, str) else [sources]
    )
    subjects: dict[str, Subject] = {}
    for source in several:
        name = "yours" if isinstance(source, Tokenizer | Subject) else well_formed(str(source))
        subjects[f"{name} ({len(subjects) + 1})" if name in subjects else name] = as_subject(source)
    if not subjects:
        raise MinitokError("Give at least one tokenizer.")
    return subjects
