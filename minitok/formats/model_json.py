"""The model in `tokenizer.json`."""

from collections.abc import Iterable
from typing import Any

from minitok.bpe import Merges
from minitok.errors import MinitokError
from minitok.formats.json_values import (
    brief,
    checked,
    field,
    require_known_keys,
    require_unicode,
)
from minitok.models import BPE, Model, Unigram, WordPiece
from minitok.support.limits import MAX_PIECE_CHARS, MAX_VOCAB_SIZE, require_at_most

_BPE_OPTIONS = {
    "dropout": float | None,
    "unk_token": str | None,
    "continuing_subword_prefix": str | None,
    "end_of_word_suffix": str | None,
    "fuse_unk": bool,
    "byte_fallback": bool,
    "ignore_merges": bool,
}
_WORDPIECE_OPTIONS = {
    "unk_token": str,
    "continuing_subword_prefix": str,
    "max_input_chars_per_word": int,
}


def model_type(entry: dict[str, Any]) -> str:
    """Older files don't say, but each model has a key of its own."""
    signs = {"merges": "BPE", "max_input_chars_per_word": "WordPiece", "unk_id": "Unigram"}
    guess = next((name for key, name in signs.items() if key in entry), "WordLevel")
    name: str = field(entry, "type", str, guess)
    return name


def read_model(entry: dict[str, Any]) -> Model:
    name = model_type(entry)
    if name == "BPE":
        options = _options(entry, _BPE_OPTIONS, "merges")
        vocab = read_vocab(field(entry, "vocab", dict))
        prefix = options.get("continuing_subword_prefix") or ""
        return BPE(vocab, read_merges(field(entry, "merges", list), vocab, prefix), **options)
    if name == "WordPiece":
        vocab = read_vocab(field(entry, "vocab", dict))
        require_short(vocab)
        return WordPiece(vocab, **_options(entry, _WORDPIECE_OPTIONS))
    if name == "Unigram":
        return _read_unigram(entry)
    raise MinitokError(
        "The model {name} is not supported: only BPE, WordPiece, Unigram.", name=brief(name)
    )


def _options(entry: dict[str, Any], kinds: dict[str, Any], *others: str) -> dict[str, Any]:
    require_known_keys(entry, ["type", "vocab", *others, *kinds], "The model")
    return {key: field(entry, key, kinds[key]) for key in kinds if entry.get(key) is not None}


def read_vocab(vocab: dict[str, Any]) -> dict[str, int]:
    require_at_most(len(vocab), MAX_VOCAB_SIZE, "The vocabulary size")
    require_unicode("".join(vocab))
    if set(map(type, vocab.values())) - {int}:
        for token, token_id in vocab.items():
            checked(token_id, int, f"vocab[{brief(token)}]")
    return vocab


def require_short(tokens: Iterable[str] | Iterable[bytes]) -> None:
    longest = max((len(token) for token in tokens), default=0)
    require_at_most(longest, MAX_PIECE_CHARS, "The length of the longest token")


def merge_halves(merge: Any) -> tuple[str, str]:
    """Merges come as "a b" or as ["a", "b"]."""
    halves = merge.split(" ") if isinstance(merge, str) else merge
    if type(halves) is list and len(halves) == 2:
        left, right = halves
        if type(left) is str and type(right) is str and left and right:
            return left, right
    raise MinitokError("The merge {merge} is not a pair of tokens.", merge=brief(merge))


def read_merges(listed: list[Any], vocab: dict[str, int], prefix: str = "") -> Merges:
    merges: Merges = {}
    for left, right in map(merge_halves, listed):
        try:
            pair = vocab[left], vocab[right]
            merges.pop(pair, None)  # of repeated merges, `tokenizers` heeds the last
            merges[pair] = vocab[left + right[len(prefix) :]]
        except KeyError as missing:
            raise MinitokError(
                "The merge {value} needs {args}, which the vocabulary lacks.",
                value=brief([left, right]),
                args=brief(missing.args[0]),
            ) from None
    return merges


def _read_unigram(entry: dict[str, Any]) -> Unigram:
    options = _options(entry, {"byte_fallback": bool}, "unk_id")
    listed = field(entry, "vocab", list)
    require_at_most(len(listed), MAX_VOCAB_SIZE, "The vocabulary size")
    pieces = [checked(piece, tuple[str, float], "vocab[…]") for piece in listed]
    vocab = {token: token_id for token_id, (token, _) in enumerate(pieces)}
    require_short(vocab)
    unk_id = field(entry, "unk_id", int | None, None)
    if len(vocab) < len(pieces) or (unk_id is not None and unk_id >= len(pieces)):
        raise MinitokError("The Unigram vocabulary repeats a token, or lacks its unk_id.")
    unk_token = None if unk_id is None else pieces[unk_id][0]
    return Unigram(vocab, [float(score) for _, score in pieces], unk_token, **options)


def write_model(model: Model, vocab: dict[str, int]) -> dict[str, Any]:
    """`vocab` is the model's own, or that with the added tokens."""
    by_id = dict(sorted(vocab.items(), key=lambda item: item[1]))
    if isinstance(model, BPE):
        tokens = dict(zip(vocab.values(), vocab, strict=True))
        merges = [(tokens[left], tokens[right]) for left, right in model.merges]
        options = {key: getattr(model, key) for key in _BPE_OPTIONS}
        return {"type": "BPE", **options, "vocab": by_id, "merges": merges}
    if isinstance(model, WordPiece):
        options = {key: getattr(model, key) for key in _WORDPIECE_OPTIONS}
        return {"type": "WordPiece", **options, "vocab": by_id}
    if isinstance(model, Unigram) and list(by_id.values()) == list(range(len(model.scores))):
        return {
            "type": "Unigram",
            "unk_id": None if model.unk_token is None else vocab[model.unk_token],
            "byte_fallback": model.byte_fallback,
            "vocab": list(zip(by_id, model.scores, strict=True)),
        }
    raise MinitokError("tokenizer.json has no way to hold {model!r} with these ids.", model=model)
