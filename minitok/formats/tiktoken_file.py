"""tiktoken's format: each token in Base64 with its rank, which is also its id.

It lists no merges. tiktoken takes a word whole if it can, and otherwise joins any two neighbours
that spell a token, lowest rank first. Listing every such split as a merge gives the same ids.
"""

import base64
import hashlib
import re
from binascii import a2b_base64
from dataclasses import dataclass, replace
from operator import index
from pathlib import Path
from typing import Any

from minitok.core.parts import Parts
from minitok.core.presets import byte_level_parts, splitter_for
from minitok.errors import MinitokError, warn
from minitok.formats.json_values import brief, field
from minitok.formats.model_json import require_short
from minitok.models import BPE
from minitok.models.implied_merges import ImpliedMerges
from minitok.stages.added_tokens import AddedToken
from minitok.stages.byte_alphabet import ALPHABET, from_alphabet, to_alphabet
from minitok.stages.patterns import LLAMA3_PATTERN, PATTERNS
from minitok.stages.pre_tokenizers import Sequence, before_bytes, pattern_of
from minitok.support.downloads import RemoteFile
from minitok.support.files import read_utf8, sha256_of
from minitok.support.limits import MAX_VOCAB_SIZE, require_at_most
from minitok.support.messages import translatable, translate

PATTERN_NEEDED = translatable(
    "The file does not say how to split text into words. Give the pattern that it was trained "
    "with: --pattern polish, gpt2, cl100k, o200k, a regex, or none."
)


@dataclass(frozen=True)
class OpenAIEncoding:
    name: str
    pattern: str
    sha256: str
    special_tokens: dict[str, int]

    @property
    def file(self) -> RemoteFile:
        """Named as tiktoken names it, so that a mirror's folder serves as TIKTOKEN_CACHE_DIR."""
        url = f"https://openaipublic.blob.core.windows.net/encodings/{self.name}.tiktoken"
        key = hashlib.sha1(url.encode(), usedforsecurity=False).hexdigest()
        return RemoteFile(f"tiktoken/{key}", url, self.sha256)


_CL100K = OpenAIEncoding(
    "cl100k_base",
    "cl100k",
    "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7",
    {
        "<|endoftext|>": 100257,
        "<|fim_prefix|>": 100258,
        "<|fim_middle|>": 100259,
        "<|fim_suffix|>": 100260,
        "<|endofprompt|>": 100276,
    },
)
_O200K = OpenAIEncoding(
    "o200k_base",
    "o200k",
    "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d",
    {"<|endoftext|>": 199999, "<|endofprompt|>": 200018},
)
OPENAI_ENCODINGS = {encoding.name: encoding for encoding in (_CL100K, _O200K)}

# What a tekken.json means if it lists no special tokens.
_TEKKEN_TOKENS = [
    *("<unk>", "<s>", "</s>", "[INST]", "[/INST]", "[AVAILABLE_TOOLS]", "[/AVAILABLE_TOOLS]"),
    *("[TOOL_RESULTS]", "[/TOOL_RESULTS]", "[TOOL_CALLS]", "[IMG]", "<pad>", "[IMG_BREAK]"),
    *("[IMG_END]", "[PREFIX]", "[MIDDLE]", "[SUFFIX]", "[SYSTEM_PROMPT]", "[/SYSTEM_PROMPT]"),
    "[TOOL_CONTENT]",
]


def read_ranks(path: Path) -> dict[bytes, int]:
    ranks: dict[bytes, int] = {}
    for number, line in enumerate(read_utf8(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            encoded, rank = line.split()
            # Whisper's file ends in an empty token, which only takes up an id.
            token = b"" if encoded == "=" else a2b_base64(encoded, strict_mode=True)
            if ranks.setdefault(token, int(rank)) != int(rank):
                raise ValueError(token)
        except ValueError:
            raise MinitokError(
                "Line {number} is not a new Base64 token and its rank.", number=number
            ) from None
    return ranks


def holds_ranks(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(re.match(rb"(\xef\xbb\xbf)?\s*[A-Za-z0-9+/]+=* +\d+\s", file.read(100)))


def read_tiktoken(path: Path, pattern: str | None) -> Parts:
    ranks, digest = read_ranks(path), sha256_of(path)
    known = next((e for e in OPENAI_ENCODINGS.values() if e.sha256 == digest), None)
    pattern = pattern or (known.pattern if known else None)
    if pattern is None and path.name.lower() == "tokenizer.model":
        warn(
            "{path} does not say how to split text. Llama 3's pattern is used; or give another.",
            path=path,
        )
        pattern = LLAMA3_PATTERN
    if pattern is None:
        raise MinitokError(PATTERN_NEEDED)
    return _from_ranks(ranks, pattern, known.special_tokens if known else {})


def is_tekken(document: Any) -> bool:
    config = document.get("config") if isinstance(document, dict) else None
    return isinstance(config, dict) and "default_num_special_tokens" in config


def read_tekken(document: dict[str, Any], pattern: str | None) -> Parts:
    """Mistral's `tekken.json`: ranks in JSON, whose ids follow those of the special tokens."""
    config = document["config"]
    reserved = field(config, "default_num_special_tokens", int)
    size = field(config, "default_vocab_size", int)
    require_at_most(max(size, reserved), MAX_VOCAB_SIZE, "The vocabulary size")
    try:
        ranks = {
            base64.b64decode(entry["token_bytes"], validate=True): reserved + index(entry["rank"])
            for entry in field(document, "vocab", list)[: size - reserved]
        }
    except (KeyError, TypeError, ValueError):
        raise MinitokError("Each entry of 'vocab' needs a rank and Base64 token_bytes.") from None
    listed = field(document, "special_tokens", list | None, None)
    names = [field(entry, "token_str", str) for entry in listed] if listed else _TEKKEN_TOKENS
    names = [*names, *(f"<SPECIAL_{number}>" for number in range(len(names), reserved))]
    specials = {name: number for number, name in enumerate(names)}
    return _from_ranks(ranks, pattern or field(config, "pattern", str), specials)


def _from_ranks(ranks: dict[bytes, int], pattern: str, specials: dict[str, int]) -> Parts:
    require_short(ranks)
    vocab = dict(zip(map(to_alphabet, ranks), ranks.values(), strict=True))
    if missing := [byte for byte, character in enumerate(ALPHABET) if character not in vocab]:
        raise MinitokError(
            "{count} of the 256 bytes have no token, first {missing}.",
            count=len(missing),
            missing=missing[0],
        )
    parts = byte_level_parts(
        BPE(vocab, ImpliedMerges(vocab), ignore_merges=True), splitter_for(pattern)
    )
    return replace(parts, added_tokens=[AddedToken(*token) for token in specials.items()])


def to_tiktoken(parts: Parts) -> str:
    """Refuses a tokenizer to which tiktoken would give other ids."""
    model, splitter = parts.model, before_bytes(parts.pre_tokenizer)
    if (
        not isinstance(model, BPE)
        or not (pattern_of(splitter) or splitter == Sequence([]))
        or parts.normalizer
        or not all(token.special for token in parts.added_tokens)
        or not all(character in model.vocab for character in ALPHABET)
    ):
        raise MinitokError(
            "A .tiktoken file holds only byte-level BPE with all 256 bytes, one pattern, no "
            "normalizer and no added words. Save this one as tokenizer.json."
        )
    made = list(model.merges.values())
    if made != sorted(made):
        raise MinitokError("tiktoken merges in the order of ids, and these merges are in another.")
    ordinary = {t: i for t, i in model.vocab.items() if t not in parts.special_tokens}
    for token in filter(None, ordinary):
        _require_same_route(model, token)
    return "".join(
        f"{base64.b64encode(from_alphabet(token)).decode('ascii') or '='} {token_id}\n"
        for token, token_id in sorted(ordinary.items(), key=lambda item: item[1])
    )


def left_out_of_tiktoken(parts: Parts) -> str:
    """What the user must keep beside the file."""
    regex = pattern_of(before_bytes(parts.pre_tokenizer))
    name = next((name for name in PATTERNS if PATTERNS[name] == regex), regex or "none")
    return translate(
        "A .tiktoken file holds neither the pattern nor the special tokens. Keep them too: load it "
        "with pattern={name!r}, and add {tokens}.",
        name=name,
        tokens=brief(parts.special_tokens),
    )


def _require_same_route(model: BPE, token: str) -> None:
    """Merge the token's own bytes. Two pieces left are two that tiktoken would go on to join."""
    pieces, _ = model.apply_merges([model.vocab[c] for c in to_alphabet(from_alphabet(token))])
    if len(pieces) == 1 or (len(pieces) > 2 and model.ignore_merges):
        return
    raise MinitokError(
        "tiktoken would produce the token {token} where these merges do not, so the ids would "
        "differ. Save this one as tokenizer.json.",
        token=brief(from_alphabet(token)),
    )
