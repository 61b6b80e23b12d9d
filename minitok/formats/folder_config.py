"""The settings of `tokenizer_config.json`: what each one does to a tokenizer.

The tokens and the templates become parts. The class's own settings are in `tokenizer_classes.py`,
and the lengths and sides are heeded when a text is encoded. `transformers` ignores any key that it
does not know, and so do we. All of them stay in `Parts.config`, and are saved again.
"""

import math
from dataclasses import fields, replace
from typing import Any

from minitok.core.parts import Parts
from minitok.errors import MinitokError
from minitok.formats.json_values import checked, field
from minitok.formats.stage_json import read_fields
from minitok.formats.tokenizer_classes import PLAIN_CLASS, Config, with_template
from minitok.models import WordPiece
from minitok.stages.added_tokens import AddedToken
from minitok.stages.lengths import Side

ADDED, EXTRA = "added_tokens_decoder", "extra_special_tokens"
_OLD_EXTRA = "additional_special_tokens"
# In the order in which `transformers` gives them ids, if they are new.
_ROLES = tuple(f"{role}_token" for role in ("bos", "eos", "unk", "sep", "pad", "cls", "mask"))
# When set, each of these changes the ids in a way that we don't follow.
_REFUSED = (
    *("fast_tokenizer_files", "fix_mistral_regex", "gguf_file", "init_inputs"),
    *("language", "task", "predict_timestamps", "src_lang", "tgt_lang"),
)
_CHECKED = {
    "padding_side": Side,
    "truncation_side": Side,
    "split_special_tokens": bool | None,
    "model_max_length": float | None,  # "no limit" is written as 1e30, or Infinity
    "max_len": float | None,
    "chat_control_tokens": list | None,
}


def with_older_files(config: Config, token_map: Config, added_ids: Config) -> Config:
    """Take in `special_tokens_map.json` and `added_tokens.json`, which `ADDED` has superseded."""
    extra = _extra_tokens(config)
    extra = extra + _extra_tokens(token_map) if EXTRA in token_map or not extra else extra
    config = config | token_map
    if extra:
        config |= _named_tokens(config) | {EXTRA: extra}
    special = {token["content"] for token in map(_entry, [*_named_tokens(config).values(), *extra])}
    added = {
        str(token_id): {"content": token, "special": token in special}
        for token, token_id in added_ids.items()
    }
    return config | {ADDED: added}


def _named_tokens(config: Config) -> Config:
    listed = dict.fromkeys(_ROLES) | config
    named = {key: value for key, value in listed.items() if key.endswith("_token")}
    for key in (EXTRA, "model_specific_special_tokens"):
        named |= config[key] if isinstance(config.get(key), dict) else {}
    return {key: value for key, value in named.items() if value and not isinstance(value, bool)}


def named_token(config: Config, role: str) -> str | None:
    return _entry(config[role])["content"] if config.get(role) else None


def _extra_tokens(config: Config) -> list[Any]:
    extra = field(config, EXTRA, list | dict | None, None)
    older = field(config, _OLD_EXTRA, list | None, None) or []
    return extra if extra and isinstance(extra, list) else older


def _entry(token: Any) -> Config:
    """A named token is its text, or an object with the text and how to find it."""
    entry = token if isinstance(token, dict) else {"content": token}
    field(entry, "content", str)
    return entry | {"special": True}


def _added_token(entry: Any, token_id: Any) -> AddedToken:
    special = field(entry, "special", bool, False)
    known = {spec.name: entry[spec.name] for spec in fields(AddedToken) if spec.name in entry}
    defaults = {"special": special, "normalized": not special}
    token: AddedToken = read_fields(AddedToken, defaults | known | {"id": token_id})
    return token


def with_named_tokens(parts: Parts, config: Config, listed_tokens_win: bool) -> Parts:
    """Add every token that the configuration lists or names."""
    added = {token.content: token for token in parts.added_tokens}
    for key, entry in field(config, ADDED, dict, {}).items():
        token_id = int(key) if key.isascii() and key.isdecimal() and len(key) < 10 else key
        token = _added_token(entry, token_id)
        if listed_tokens_win or token.content not in added:
            added[token.content] = replace(token, id=parts.vocab.get(token.content, token.id))

    named = {role: _entry(token) for role, token in _named_tokens(config).items()}
    next_id = max([parts.vocab_size, *(token.id + 1 for token in added.values())])
    for entry in [*named.values(), *map(_entry, _extra_tokens(config))]:
        if (content := entry["content"]) not in added:
            token = _added_token(entry, parts.vocab.get(content, next_id))
            # Some pad with "!". As a special token, it could no longer be written in a text.
            added[content] = replace(token, special=len(content) > 1 or token.id == next_id)
            next_id += token.id == next_id
    names = {role: entry["content"] for role, entry in named.items()}
    return replace(
        parts, added_tokens=tuple(added.values()), named_tokens={**parts.named_tokens, **names}
    )


def with_outer_tokens(parts: Parts, config: Config) -> Parts:
    """`add_bos_token` and `add_eos_token`, which count only where there is no tokenizer.json."""
    bos, eos = (
        [role]
        if field(config, f"add_{role}", bool | None, None) and role in parts.named_tokens
        else []
        for role in _ROLES[:2]
    )
    single = [*bos, "$A", *eos]
    pair = single + [f"{word}:1" for word in (*bos, "$B", *eos)]
    return with_template(parts, " ".join(single), " ".join(pair)) if bos or eos else parts


def with_settings(parts: Parts, config: Config) -> Parts:
    """Keep the templates and all other settings. The sides overrule those of tokenizer.json."""
    if refused := [key for key in _REFUSED if config.get(key)]:
        raise MinitokError(
            "The setting {refused!r} is not supported. To do without the folder's settings, name "
            "the tokenizer's own file.",
            refused=refused[0],
        )
    for key, kind in _CHECKED.items():
        if config.get(key) != math.inf:
            field(config, key, kind, None)
    templates = field(config, "chat_template", str | list | dict | None, None) or {}
    if isinstance(templates, list):
        templates = {field(entry, "name", str): entry.get("template") for entry in templates}
    templates = {"default": templates} if isinstance(templates, str) else dict(templates)
    for name, template in templates.items():
        checked(template, str, f"chat_template[{name!r}]")
    default = templates.pop("default", None)

    taken = {ADDED, "chat_template", *_named_tokens(config)}
    kept = {key: value for key, value in config.items() if key not in taken}
    truncation, padding = parts.truncation, parts.padding
    if truncation and "truncation_side" in config:
        truncation = replace(truncation, direction=config["truncation_side"])
    if padding:
        token = parts.named_tokens.get("pad_token", padding.pad_token)
        side = config.get("padding_side", padding.direction)
        pad_id = parts.vocab.get(token, padding.pad_id)
        padding = replace(padding, pad_token=token, pad_id=pad_id, direction=side)
    return replace(
        parts,
        chat_template=default,
        config=kept | ({"chat_template": templates} if templates else {}),
        truncation=truncation,
        padding=padding,
    )


def config_of(parts: Parts) -> Config:
    """What `tokenizer_config.json` must say. The templates go in files of their own."""
    config: Config = {"tokenizer_class": PLAIN_CLASS, "clean_up_tokenization_spaces": False}
    # BERT has an embedding for each of a pair's texts. GPT-2 would take these ids for tokens.
    if not parts.config and isinstance(parts.model, WordPiece) and parts.post_processor:
        config["model_input_names"] = ["input_ids", "token_type_ids", "attention_mask"]
    config |= {**parts.config, **parts.named_tokens}
    config.pop("chat_template", None)
    for key, setting in (("padding_side", parts.padding), ("truncation_side", parts.truncation)):
        if setting and key in config:
            config[key] = setting.direction
    return config
