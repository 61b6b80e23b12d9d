"""What a model's own files say about tokens, and making that true of a new tokenizer."""

from pathlib import Path
from typing import Any

from minitok.core.parts import Parts
from minitok.errors import MinitokError
from minitok.formats.folders import MODEL_CONFIG, Files, read_object
from minitok.formats.tokenizer_classes import Config
from minitok.models import BPE
from minitok.stages import normalizers, pre_tokenizers
from minitok.stages.patterns import QWEN2_PATTERN

GENERATION_CONFIG = "generation_config.json"
_WEIGHTS = ("*.safetensors", "pytorch_model*.bin")
_ROLES = ("bos_token", "eos_token", "pad_token", "sep_token", "cls_token")
_QWEN3_5_PATTERN = QWEN2_PATTERN.replace(r"?\p{L}+", r"?[\p{L}\p{M}]+").replace(
    r"[^\s\p{L}", r"[^\s\p{L}\p{M}"
)
# For these types of model, `AutoTokenizer` builds Qwen's stages, whatever the folder says.
_FORCED_PATTERNS = {"qwen2": QWEN2_PATTERN} | dict.fromkeys(
    ("qwen3_5", "qwen3_5_moe", "qwen3_5_moe_text"), _QWEN3_5_PATTERN
)


def model_settings_for(parts: Parts, earlier: Parts | None, files: Files) -> dict[str, Config]:
    """The new content of config.json and generation_config.json, where it must change."""
    stated = {name: read_object(files, name) for name in (MODEL_CONFIG, GENERATION_CONFIG)}
    needed = {name: _with_ids(settings, parts, earlier) for name, settings in stated.items()}
    if model := stated[MODEL_CONFIG]:
        path = files[MODEL_CONFIG]
        _require_stages(parts, str(model.get("model_type")), path)
        if any(file.match(pattern) for file in files.values() for pattern in _WEIGHTS):
            _require_rows(parts, earlier, model, path)
        elif "vocab_size" in model and not (earlier and earlier.vocab == parts.vocab):
            needed[MODEL_CONFIG]["vocab_size"] = parts.vocab_size
    return {name: settings for name, settings in needed.items() if settings != stated[name]}


def _with_ids(settings: Config, parts: Parts, earlier: Parts | None) -> Config:
    def still_holds(token_id: Any) -> bool:
        token = parts.tokens_by_id.get(token_id) if isinstance(token_id, int) else None
        return (
            token == earlier.tokens_by_id.get(token_id)
            if earlier
            else token in parts.special_tokens
        )

    new = dict(settings)
    for role in _ROLES:
        if (stated := settings.get(f"{role}_id")) is None:
            continue
        before = stated if isinstance(stated, list) else [stated]
        ids, token = list(filter(still_holds, before)), parts.named_tokens.get(role)
        is_new = not (ids and earlier and earlier.named_tokens.get(role) == token)
        if token is not None and is_new and parts.vocab[token] not in ids:
            ids = [parts.vocab[token], *(ids if role == "eos_token" else ())]  # any may end a text
        if ids != before:
            new[f"{role}_id"] = ids if len(ids) > 1 else next(iter(ids), None)
    return new


def _require_stages(parts: Parts, model_type: str, path: Path) -> None:
    if not (pattern := _FORCED_PATTERNS.get(model_type)):
        return
    splitter = pre_tokenizers.before_bytes(parts.pre_tokenizer)
    if (
        not isinstance(parts.model, BPE)
        or parts.model.ignore_merges
        or pre_tokenizers.pattern_of(splitter) != pattern
        or normalizers.steps_of(parts.normalizer) != [normalizers.NFC()]
    ):
        raise MinitokError(
            "{path} is of the type {kind}, for which `transformers` forces Qwen's own pattern and "
            "NFC. It would give other ids than this tokenizer. Choose a model of another type, "
            "such as llama or qwen3.",
            path=path,
            kind=model_type,
        )


def _require_rows(parts: Parts, earlier: Parts | None, model: Config, path: Path) -> None:
    """The weights have a row for each id, which has learned what that token means."""
    inner = model.get("text_config")
    rows = (inner if isinstance(inner, dict) else model).get("vocab_size")
    fitted = max(rows, earlier.vocab_size if earlier else 0) if isinstance(rows, int) else None
    if fitted is not None and parts.vocab_size > fitted:
        raise MinitokError(
            "The model of {path} has rows for {rows:,} tokens, and the tokenizer has {size:,}. Use "
            "`minitok lm adapt`, or resize the model and save it first, or choose another folder.",
            path=path,
            rows=rows,
            size=parts.vocab_size,
        )
    names = parts.tokens_by_id
    if earlier and any(names.get(i, token) != token for token, i in earlier.vocab.items()):
        raise MinitokError(
            "The model of {path} has a tokenizer whose ids mean other tokens. Choose another "
            "folder or, if it was trained with the new one, delete the old one's files first.",
            path=path,
        )
