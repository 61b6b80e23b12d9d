"""SentencePiece's `.model`: its tokens with their scores, and its settings, in Protocol Buffers.

Such a message is a row of numbered fields. Each begins with its number and kind, and holds either
a whole number or some bytes, which may be another message. The numbers below are those of
`sentencepiece_model.proto`.
"""

import base64
import re
import struct
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import regex

from minitok.bpe import Merges
from minitok.core.parts import Parts
from minitok.errors import MinitokError
from minitok.formats.model_json import require_short
from minitok.formats.tiktoken_file import holds_ranks, read_tiktoken
from minitok.models import BPE, Model
from minitok.models.unigram import SentencePieceUnigram
from minitok.stages import decoders, normalizers, pre_tokenizers
from minitok.stages.added_tokens import AddedToken
from minitok.stages.precompiled import LongestMatch
from minitok.support.files import existing_file, head_of, refuse_binary
from minitok.support.limits import MAX_TOKENIZER_FILE_BYTES, MAX_VOCAB_SIZE, require_at_most

_PIECES, _TRAINER, _NORMALIZER, _DENORMALIZER = 1, 2, 3, 5  # fields of the model
_MODEL_TYPE, _SPACE_AS_SUFFIX, _BYTE_FALLBACK = 3, 24, 35  # of its trainer
_NAMED = {"bos_token": (46, b"<s>"), "eos_token": (47, b"</s>"), "pad_token": (48, b"<pad>")}
_TABLE, _DUMMY_PREFIX, _TIDY_SPACES, _ESCAPE_SPACES = 2, 3, 4, 5  # of its normalizer
_UNIGRAM, _BPE = 1, 2
_NORMAL, _UNKNOWN, _CONTROL, _USER_DEFINED, _UNUSED = 1, 2, 3, 4, 5  # kinds of piece
_FIXED_SIZES = {1: 8, 5: 4}


class _Piece(NamedTuple):
    text: str
    score: float
    kind: int


def is_sentencepiece(head: bytes) -> bool:
    """It begins with a piece, which begins with its text, and then gives its score."""
    return len(head) > 4 and head[0] == head[2] == 10 and head[4 + head[3] :][:1] == b"\x15"


def read_model_file(path: Path, pattern: str | None) -> Parts:
    """Llama 3 put tiktoken's ranks in a file of SentencePiece's name."""
    refuse_binary(head_of(path), path)
    if holds_ranks(path):
        return read_tiktoken(path, pattern)
    if pattern is not None:
        raise MinitokError("A SentencePiece model does its own splitting: leave the pattern out.")
    try:
        fields = list(_fields(existing_file(path, MAX_TOKENIZER_FILE_BYTES).read_bytes()))
        require_at_most(len(fields), MAX_VOCAB_SIZE, "The vocabulary size")
        pieces = [_piece(value) for number, value in fields if number == _PIECES]
        last = dict(fields)
        trainer, normalizer = dict(_fields(last[_TRAINER])), dict(_fields(last[_NORMALIZER]))
        if dict(_fields(last.get(_DENORMALIZER, b""))).get(_TABLE):
            raise MinitokError("SentencePiece's denormalization rules are not supported.")
        return _parts(pieces, trainer, normalizer)
    except (LookupError, TypeError, AttributeError, UnicodeError, struct.error):
        raise MinitokError(
            "This is no whole model of SentencePiece or minbpe, nor a list of tiktoken's ranks. "
            "If it was cut short, get it again."
        ) from None


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """A number in seven bits a byte, lowest first, and where it ends."""
    value = 0
    for size, byte in enumerate(data[at : at + 10]):
        value |= (byte & 0x7F) << 7 * size
        if byte < 0x80:
            return value, at + size + 1
    raise IndexError(at)


def _fields(data: bytes) -> Iterator[tuple[int, Any]]:
    at = 0
    while at < len(data):
        key, at = _varint(data, at)
        number, kind = divmod(key, 8)
        value, at = _varint(data, at) if kind in (0, 2) else (_FIXED_SIZES[kind], at)
        if kind == 0:
            yield number, value
        else:
            yield number, struct.unpack_from(f"{min(value, len(data))}s", data, at)[0]
            at += value


def _piece(data: bytes) -> _Piece:
    fields = dict(_fields(data))
    (score,) = struct.unpack("<f", fields.get(2, bytes(4)))
    return _Piece(fields[1].decode("utf-8"), score, fields.get(3, _NORMAL))


def _parts(pieces: list[_Piece], trainer: dict[int, Any], normalizer: dict[int, Any]) -> Parts:
    kind = trainer.get(_MODEL_TYPE, _UNIGRAM)
    unsupported = {
        "model_type word or char": kind not in (_UNIGRAM, _BPE),
        "treat_whitespace_as_suffix": trainer.get(_SPACE_AS_SUFFIX),
        "escape_whitespaces=false": not normalizer.get(_ESCAPE_SPACES, True),
        "unused pieces": any(piece.kind == _UNUSED for piece in pieces),
    }
    for name in filter(unsupported.get, unsupported):
        raise MinitokError("A SentencePiece model with {name} is not supported.", name=name)
    vocab = {piece.text: token_id for token_id, piece in enumerate(pieces)}
    require_short(vocab)
    if len(vocab) < len(pieces) or "" in vocab:
        raise MinitokError("The vocabulary repeats a token, or has an empty one.")
    unknown = {piece.kind: piece.text for piece in pieces}[_UNKNOWN]
    controls = [piece.text for piece in pieces if piece.kind in (_UNKNOWN, _CONTROL)]
    added = [AddedToken(token, vocab[token]) for token in controls]
    named = {role: trainer.get(*field).decode("utf-8") for role, field in _NAMED.items()}
    symbols = sorted((p.text for p in pieces if p.kind == _USER_DEFINED), key=len, reverse=True)
    prefixed, fallback = (
        bool(normalizer.get(_DUMMY_PREFIX, True)),
        bool(trainer.get(_BYTE_FALLBACK)),
    )

    cuts: list[pre_tokenizers.PreTokenizer] = []
    model: Model
    if kind == _UNIGRAM:
        model = SentencePieceUnigram(vocab, _scores(pieces), unknown, fallback)
    else:
        # A symbol is never cut or joined. An added token is just that, but would get the prefix.
        if symbols and prefixed:
            cuts.append(pre_tokenizers.Split("|".join(map(regex.escape, symbols))))
        else:
            added += [AddedToken(s, vocab[s], special=False, normalized=True) for s in symbols]
        model = BPE(vocab, _merges(pieces), unknown, True, fallback, ignore_merges=bool(cuts))
        # If no token crosses the start of a word, the words can be merged one by one.
        if not any(map(re.compile("[^▁]▁").search, vocab)):
            cuts.append(pre_tokenizers.Split("▁*[^▁]+|▁+"))
    back = [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse()]
    return Parts(
        model,
        normalizer=_normalizer(normalizer, prefixed, symbols),
        pre_tokenizer=pre_tokenizers.Sequence(cuts),
        decoder=decoders.Sequence([*back, decoders.Strip(" ", start=int(prefixed))]),
        added_tokens=added,
        named_tokens={"unk_token": unknown} | {r: t for r, t in named.items() if t in controls},
    )


def _normalizer(spec: dict[int, Any], prefixed: bool, symbols: list[str]) -> normalizers.Normalizer:
    steps: list[normalizers.Normalizer] = [normalizers.Prepend(" ")] if prefixed else []
    if table := spec.get(_TABLE):
        steps.append(LongestMatch(base64.b64encode(table).decode("ascii"), tuple(symbols)))
    if tidy := spec.get(_TIDY_SPACES, True):
        steps.append(normalizers.Replace("(?<= ) +" if prefixed else "(?<![^ ]) +", "", True))
    steps.append(normalizers.Replace(" ", "▁"))
    if tidy:
        steps.append(normalizers.Replace(r"(?<!▁)▁++\z", "", is_regex=True))
    return normalizers.Sequence(steps)


def _scores(pieces: list[_Piece]) -> list[float]:
    """A symbol that the model's maker defined scores so well that it always wins."""
    return [
        0.1 * (len(text.encode("utf-8")) - 1) if kind == _USER_DEFINED else score
        for text, score, kind in pieces
    ]


def _merges(pieces: list[_Piece]) -> Merges:
    """SentencePiece joins any two neighbours that spell a token, best score first.

    Of equal scores it takes the leftmost, so a run of spaces grows from its left end. Putting the
    longer left half first has that effect.
    """
    ids = {piece.text: i for i, piece in enumerate(pieces) if piece.kind == _NORMAL}
    scores = Counter(pieces[i].score for token, i in ids.items() if len(set(token)) > 1)
    if ties := [score for score, times in scores.items() if times > 1]:
        raise MinitokError(
            "Several pieces have the score {score:g}, as when pieces were appended to a model. No "
            "list of merges gives its ids. Run it with its own library: put spm: before its name.",
            score=ties[0] or 0,
        )
    splits = sorted(
        (-pieces[token_id].score, -cut, ids[token[:cut]], ids[token[cut:]], token_id)
        for token, token_id in ids.items()
        for cut in range(1, len(token))
        if token[:cut] in ids and token[cut:] in ids
    )
    return {(left, right): token_id for _, _, left, right, token_id in splits}
