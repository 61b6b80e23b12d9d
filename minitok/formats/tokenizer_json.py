"""Hugging Face's `tokenizer.json`, version 1.0: the one format that minitok saves."""

from typing import Any

from minitok.core.parts import Parts
from minitok.errors import MinitokError, warn
from minitok.formats.json_values import brief, checked, dumps, field
from minitok.formats.model_json import read_model, write_model
from minitok.formats.stage_json import CODECS, read_fields, write_fields
from minitok.models.unigram import SentencePieceUnigram
from minitok.stages.added_tokens import AddedToken
from minitok.stages.lengths import Padding, Truncation
from minitok.stages.precompiled import LongestMatch

VERSION = "1.0"
KEYS = {"version", "truncation", "padding", "added_tokens", "model", *(c.key for c in CODECS)}


def read_document(document: Any, pattern: str | None) -> Parts:
    if not isinstance(document, dict) or not isinstance(document.get("model"), dict):
        raise MinitokError(
            "This is not a tokenizer.json: it has no model. If it is a list of merges of your "
            "own, `minitok convert` makes one from it."
        )
    require_version(document)
    if unknown := sorted(document.keys() - KEYS):
        raise MinitokError(
            "tokenizer.json has no key {unknown}, and other libraries reject it. If the file is "
            "home-made, `minitok convert` mends it.",
            unknown=brief(unknown[0]),
        )
    if pattern is not None:
        raise MinitokError("The file has its own pre-tokenizer: leave the pattern out.")
    parts = Parts(read_model(document["model"]), **read_stages(document))
    if parts.is_byte_level and has_lost_bytes(parts.model.vocab):
        raise MinitokError(
            'Its tokens were written with errors="replace", which loses the bytes 128 to 255. '
            "`minitok convert` rebuilds the vocabulary if the merges are intact."
        )
    return parts


def require_version(document: dict[str, Any]) -> None:
    if document.get("version", VERSION) != VERSION:
        raise MinitokError(
            "The file's version is {version}, and only {other!r} is supported. `tokenizers` 0.23 "
            "saves that version.",
            version=brief(document["version"]),
            other=VERSION,
        )


def has_lost_bytes(vocab: dict[str, Any]) -> bool:
    return "\ufffd" in vocab


def read_stages(document: dict[str, Any]) -> dict[str, Any]:
    """All but the model, as arguments for `Parts`."""
    added = field(document, "added_tokens", list | None, None) or []
    return {
        **{codec.key: codec.read(document.get(codec.key)) for codec in CODECS},
        "added_tokens": tuple(read_fields(AddedToken, token) for token in added),
        "truncation": _read_truncation(document.get("truncation")),
        "padding": _read_padding(document.get("padding")),
    }


def _read_truncation(entry: Any) -> Any:
    if entry is None:
        return None
    if field(entry, "stride", int, 0):
        raise MinitokError("Truncation with a stride (overlapping windows) is not supported.")
    return read_fields(Truncation, {key: entry[key] for key in entry if key != "stride"})


def _read_padding(entry: Any) -> Any:
    if entry is None:
        return None
    values = dict(checked(entry, dict, "'padding'"))
    strategy = values.pop("strategy", "BatchLongest")
    length = None if strategy == "BatchLongest" else field(strategy, "Fixed", int)
    return read_fields(Padding, values | {"length": length})


def to_json(parts: Parts) -> str:
    steps = getattr(parts.normalizer, "normalizers", ())
    if isinstance(parts.model, SentencePieceUnigram) or LongestMatch in map(type, steps):
        warn(
            "tokenizer.json cannot hold all of SentencePiece's ways. Near ties between spellings, "
            "and rare letters with accents, may get other ids. Keep the .model file too."
        )
    added = sorted(parts.added_tokens, key=lambda token: token.id)
    vocab = parts.model.vocab
    # `tokenizers` numbers added tokens on from the model's size, unless the model lists them.
    new_ids = [token.id for token in added if token.content not in vocab]
    if new_ids != list(range(len(vocab), len(vocab) + len(new_ids))):
        vocab = parts.vocab
    padding = parts.padding and write_fields(parts.padding)
    if padding:
        length = padding.pop("length")
        padding["strategy"] = "BatchLongest" if length is None else {"Fixed": length}
    document = {
        "version": VERSION,
        "truncation": parts.truncation and write_fields(parts.truncation) | {"stride": 0},
        "padding": padding,
        "added_tokens": [{"id": token.id} | write_fields(token) for token in added],
        **{codec.key: codec.write(getattr(parts, codec.key)) for codec in CODECS},
        "model": write_model(parts.model, vocab),
    }
    return dumps(document) + "\n"
