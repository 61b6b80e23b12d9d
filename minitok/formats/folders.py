"""A folder as `transformers` knows it: a tokenizer, its configuration and its chat templates."""

import re
import warnings
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from minitok.chat.builtin import CHAT_FORMATS
from minitok.core.parts import Parts
from minitok.errors import MinitokError, warn
from minitok.formats import folder_config
from minitok.formats.folder_config import ADDED
from minitok.formats.json_values import checked, field, reading
from minitok.formats.sentencepiece_file import read_model_file
from minitok.formats.stage_json import write_fields
from minitok.formats.tokenizer_classes import (
    CLASSES,
    PLAIN_CLASS,
    PLAIN_NAMES,
    Config,
    TokenizerClass,
    bert_normalizer,
    short_name,
    with_prefix_space,
)
from minitok.formats.tokenizer_json import read_document, to_json
from minitok.formats.vocab_files import read_vocab_and_merges, read_vocab_txt
from minitok.stages.normalizers import BertNormalizer
from minitok.support.files import read_json, read_utf8, write_json, write_text
from minitok.support.limits import MAX_VOCAB_SIZE, require_at_most

TOKENIZER, CONFIG, MODEL_CONFIG = "tokenizer.json", "tokenizer_config.json", "config.json"
CHAT_TEMPLATE, MORE_TEMPLATES = "chat_template.jinja", "additional_chat_templates"
OLDER_FILES = ("special_tokens_map.json", "added_tokens.json")
# In order of preference, the sets of files that make a tokenizer.
LAYOUTS = (
    (TOKENIZER,),
    ("vocab.txt",),
    ("merges.txt", "vocab.json"),
    ("tokenizer.model",),
    ("spiece.model",),
)


def files_in(folder: Path) -> dict[str, Path]:
    """The folder's files by lower-case name."""
    return {path.name.lower(): path for path in sorted(folder.iterdir()) if path.is_file()}


def has_tokenizer(folder: Path) -> bool:
    return folder.is_dir() and any(set(layout) <= files_in(folder).keys() for layout in LAYOUTS)


def read_folder(folder: Path, pattern: str | None, lowercase: bool | None) -> Parts:
    if not has_tokenizer(folder):
        raise MinitokError(
            "{folder} holds no {choices}. Name the tokenizer's file instead.",
            folder=folder,
            choices=", ".join(" with ".join(names) for names in LAYOUTS),
        )
    files = files_in(folder)
    stated = _read_object(files, CONFIG)
    with reading(CONFIG):
        config = _whole_config(folder, stated)
        name, family = _class_of(config, files)
    config = family.defaults | config
    if lowercase is not None:
        config["do_lower_case"] = lowercase
    parts = _read_vocabulary(files, config, pattern, family)
    with reading(CONFIG):
        if not isinstance(parts.model, family.model):
            raise MinitokError(
                "The class {name} needs a {other} model.", name=name, other=family.model.__name__
            )
        parts = folder_config.with_named_tokens(parts, config, listed_tokens_win=ADDED in stated)
        if TOKENIZER not in files:
            parts = folder_config.with_outer_tokens(parts, config)
        parts = family.build(parts, config)
        if short_name(name) in CLASSES or not config.get("tokenizer_class"):
            config["tokenizer_class"] = PLAIN_CLASS
        return folder_config.with_settings(parts, config)


def _read_object(files: dict[str, Path], name: str) -> Config:
    return dict(checked(read_json(files[name]), dict, name)) if name in files else {}


def _template_files(folder: Path) -> dict[str, Path]:
    found = {path.stem: path for path in sorted((folder / MORE_TEMPLATES).glob("*.jinja"))}
    files = files_in(folder)
    return found | ({"default": files[CHAT_TEMPLATE]} if CHAT_TEMPLATE in files else {})


def _whole_config(folder: Path, config: Config) -> Config:
    """The configuration, with what the files beside it say."""
    if ADDED not in config:
        older = (_read_object(files_in(folder), name) for name in OLDER_FILES)
        config = folder_config.with_older_files(config, *older)
    templates = {name: read_utf8(path) for name, path in _template_files(folder).items()}
    return config | ({"chat_template": templates} if templates else {})


def _class_of(config: Config, files: dict[str, Path]) -> tuple[str, TokenizerClass]:
    name = field(config, "tokenizer_class", str | None, None)
    if not name:
        model = _read_object(files, MODEL_CONFIG)
        names = (field(model, key, str | None, None) for key in ("tokenizer_class", "model_type"))
        name = next(filter(None, names), PLAIN_CLASS)
    has_code = (
        "AutoTokenizer" in str(config.get("auto_map")) or type(config.get("auto_map")) is list
    )
    if short_name(name) in (*CLASSES, *PLAIN_NAMES) and not has_code:
        return name, CLASSES.get(short_name(name), TokenizerClass())
    subject = "The folder's own code (auto_map)" if has_code else f"The tokenizer class {name!r}"
    if TOKENIZER not in files:
        raise MinitokError(
            "{subject} is supported only with a {tokenizer}.", subject=subject, tokenizer=TOKENIZER
        )
    if has_code or short_name(name) != "whisper":
        warn(
            "{subject} is not run. The ids follow {tokenizer}, and `transformers` may differ.",
            subject=subject,
            tokenizer=TOKENIZER,
        )
    return name, TokenizerClass()


def _read_vocabulary(
    files: dict[str, Path], config: Config, pattern: str | None, family: TokenizerClass
) -> Parts:
    if TOKENIZER in files:
        return read_document(read_json(files[TOKENIZER]), pattern)
    if "vocab.txt" in files:
        unknown = folder_config.named_token(config, "unk_token") or "[UNK]"
        parts = read_vocab_txt(files["vocab.txt"], None, pattern, unknown)
        if family.defaults:
            return replace(parts, added_tokens=(), named_tokens={})
        guess = {"do_lower_case": parts.normalizer == BertNormalizer()}
        return replace(parts, normalizer=bert_normalizer(guess | config))
    if {"vocab.json", "merges.txt"} <= files.keys():
        pattern = pattern or family.pattern
        parts = read_vocab_and_merges(files["vocab.json"], files["merges.txt"], pattern)
        if family.defaults:  # the class names the tokens, so nothing need be guessed
            return replace(parts, added_tokens=(), post_processor=None)
        return with_prefix_space(parts, config)
    if family is CLASSES["xlmroberta"]:  # it renumbers the model's tokens
        raise MinitokError(
            "The class XLMRobertaTokenizer is supported only with a {tokenizer}.",
            tokenizer=TOKENIZER,
        )
    parts = read_model_file(files.get("tokenizer.model") or files["spiece.model"], pattern)
    if family is CLASSES["t5"]:
        extra = field(config, "extra_ids", int, 100)
        require_at_most(extra, MAX_VOCAB_SIZE, "extra_ids")
        return parts.with_tokens([f"<extra_id_{n}>" for n in reversed(range(extra))], special=True)
    return parts


def write_folder(parts: Parts, folder: Path) -> None:
    """Settings that are there already are kept if they fit, and otherwise put aside."""
    if folder.is_file():
        raise MinitokError("{folder} is a file, and a folder is needed here.", folder=folder)
    document = to_json(parts)
    files = files_in(folder) if folder.is_dir() else {}
    earlier = _earlier(folder) if files else None
    grown = earlier and earlier.vocab.items() <= parts.vocab.items()
    if earlier and grown and not parts.config:  # it was loaded from the tokenizer's file alone
        parts = _inheriting(parts, earlier)

    config = folder_config.config_of(parts)
    if files.keys() & OLDER_FILES:  # this key makes every reader pass over those files
        config[ADDED] = {str(t.id): write_fields(t) for t in parts.added_tokens}
        for entry in config[ADDED].values():
            del entry["id"]
    templates = dict(parts.config.get("chat_template", {}))
    if parts.chat_template is not None:
        templates["default"] = parts.chat_template
    if unsafe := [name for name in templates if not re.fullmatch(r"\w[\w .-]*", name)]:
        raise MinitokError(
            "The chat template {unsafe!r} has a name that no file can have.", unsafe=unsafe[0]
        )

    old_templates = _template_files(folder) if files else {}
    ours = {*templates.values(), *(builtin.template for builtin in CHAT_FORMATS.values())}
    lost = [path for path in old_templates.values() if read_utf8(path) not in ours]
    if CONFIG in files and not (earlier and _keeps(config, earlier, ours, bool(old_templates))):
        lost.append(files[CONFIG])
    for path in lost:
        _put_aside(path)

    write_text(files.get(TOKENIZER, folder / TOKENIZER), document)
    write_json(files.get(CONFIG, folder / CONFIG), config)
    for name, template in templates.items():
        file = CHAT_TEMPLATE if name == "default" else f"{MORE_TEMPLATES}/{name}.jinja"
        write_text(old_templates.pop(name, folder / file), template)
    for path in old_templates.values():
        path.unlink(missing_ok=True)


def _earlier(folder: Path) -> Parts | None:
    with warnings.catch_warnings(action="ignore"), suppress(MinitokError):
        return read_folder(folder, None, None)
    return None


def _inheriting(parts: Parts, earlier: Parts) -> Parts:
    config = dict(earlier.config)
    if parts.chat_template is not None:
        config.pop("chat_template", None)
    return replace(
        parts,
        chat_template=parts.chat_template or earlier.chat_template,
        named_tokens={**earlier.named_tokens, **parts.named_tokens},
        config=config,
    )


def _keeps(config: Config, earlier: Parts, templates: set[str], in_files: bool) -> bool:
    """Whether the new configuration says all that the earlier one did."""
    had = {earlier.chat_template, *earlier.config.get("chat_template", {}).values()} - {None}
    same = all(config.get(key) == old for key, old in folder_config.config_of(earlier).items())
    return same and (in_files or had <= templates)


def _put_aside(path: Path) -> None:
    names = (path.with_name(f"{path.name}.old{number or ''}") for number in count())
    aside = next(name for name in names if not name.exists())
    path.rename(aside)
    warn(
        "{path} said something that the new tokenizer does not, so it is kept as {name}.",
        path=path,
        name=aside.name,
    )
