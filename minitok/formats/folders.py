"""Reading a folder as `transformers` does. `folder_saving.py` writes one.

The vocabulary and the stages come from tokenizer.json, or from older files. The settings in
tokenizer_config.json name tokens such as `eos_token`, and a class that may build stages anew.
"""

from dataclasses import replace
from pathlib import Path

from minitok.core.parts import Parts
from minitok.errors import MinitokError, warn
from minitok.formats import folder_config
from minitok.formats.folder_config import ADDED
from minitok.formats.json_values import checked, field, reading
from minitok.formats.sentencepiece_file import read_model_file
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
from minitok.formats.tokenizer_json import read_document
from minitok.formats.vocab_files import pairs_in, read_vocab_and_merges, read_vocab_txt
from minitok.stages.normalizers import BertNormalizer
from minitok.support.files import read_json, read_utf8
from minitok.support.limits import MAX_VOCAB_SIZE, require_at_most
from minitok.support.staging import finish_saving

TOKENIZER, CONFIG, MODEL_CONFIG = "tokenizer.json", "tokenizer_config.json", "config.json"
CHAT_TEMPLATE, MORE_TEMPLATES = "chat_template.jinja", "additional_chat_templates"
OLDER_SETTINGS = ("special_tokens_map.json", "added_tokens.json")
# In order of preference, the sets of files that hold a vocabulary.
LAYOUTS = (
    (TOKENIZER,),
    ("vocab.txt",),
    ("merges.txt", "vocab.json"),
    ("tokenizer.model",),
    ("spiece.model",),
)

Files = dict[str, Path]  # by their usual names, in lower case


def read_folder(folder: Path, pattern: str | None = None, lowercase: bool | None = None) -> Parts:
    finish_saving(folder)
    files = files_in(folder)
    if not layout_of(files):
        raise MinitokError(
            "{folder} holds none of {choices}. Name the tokenizer's file instead.",
            folder=folder,
            choices=", ".join(" + ".join(names) for names in LAYOUTS),
        )
    stated = read_object(files, CONFIG)
    with reading(CONFIG):
        config = _with_the_files_beside(stated, folder)
        family, saved_as = _class_of(config, files)
    config = family.defaults | config | {"tokenizer_class": saved_as}
    if lowercase is not None:
        config["do_lower_case"] = lowercase

    parts = _READERS[layout_of(files)[0]](files, config, pattern, family)
    with reading(CONFIG):
        if not isinstance(parts.model, family.model):
            raise MinitokError(
                "{name} needs a {model} model.",
                name=stated.get("tokenizer_class", MODEL_CONFIG),
                model=family.model.__name__,
            )
        parts = folder_config.with_named_tokens(parts, config, listed_tokens_win=ADDED in stated)
        if TOKENIZER not in files:
            parts = folder_config.with_outer_tokens(parts, config)
        return folder_config.with_settings(family.build(parts, config), config)


def files_in(folder: Path) -> Files:
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    files = {path.name.lower(): path for path in paths if path.is_file()}
    if len(pairs := pairs_in(folder)) == 1:
        files["vocab.json"], files["merges.txt"] = pairs[0]
    return files


def layout_of(files: Files) -> tuple[str, ...]:
    """The files that the vocabulary is read from, if there are any."""
    return next((names for names in LAYOUTS if set(names) <= files.keys()), ())


def has_tokenizer(folder: Path) -> bool:
    return bool(layout_of(files_in(folder)))


def template_files(folder: Path) -> dict[str, Path]:
    """By the name of the template in each."""
    found = {path.stem: path for path in sorted((folder / MORE_TEMPLATES).glob("*.jinja"))}
    if default := files_in(folder).get(CHAT_TEMPLATE):
        found["default"] = default
    return found


def read_object(files: Files, name: str) -> Config:
    return dict(checked(read_json(files[name]), dict, name)) if name in files else {}


def _with_the_files_beside(config: Config, folder: Path) -> Config:
    if ADDED not in config:
        older = (read_object(files_in(folder), name) for name in OLDER_SETTINGS)
        config = folder_config.with_older_files(config, *older)
    templates = {name: read_utf8(path) for name, path in template_files(folder).items()}
    return config | ({"chat_template": templates} if templates else {})


def _class_of(config: Config, files: Files) -> tuple[TokenizerClass, str]:
    """The class, and the one to name when saving: once we have done its work, the plain one."""
    stated = name = field(config, "tokenizer_class", str | None, None)
    if not name:
        model = read_object(files, MODEL_CONFIG)
        names = (field(model, key, str | None, None) for key in ("tokenizer_class", "model_type"))
        name = next(filter(None, names), PLAIN_CLASS)
    code = config.get("auto_map")
    has_code = "AutoTokenizer" in str(code) or isinstance(code, list)
    if short_name(name) in CLASSES and not has_code:
        return CLASSES[short_name(name)], PLAIN_CLASS

    if has_code or short_name(name) not in PLAIN_NAMES:
        name = f"{name} (auto_map)" if has_code else name
        if TOKENIZER not in files:
            raise MinitokError("The class {name} is supported only with tokenizer.json.", name=name)
        if short_name(name) != "whisper":
            warn(
                "The class {name} is not run. The ids follow tokenizer.json, and `transformers` "
                "may differ.",
                name=name,
            )
    return TokenizerClass(), stated or PLAIN_CLASS


def _from_json(files: Files, config: Config, pattern: str | None, family: TokenizerClass) -> Parts:
    return read_document(read_json(files[TOKENIZER]), pattern)


def _from_list(files: Files, config: Config, pattern: str | None, family: TokenizerClass) -> Parts:
    unknown = folder_config.named_token(config, "unk_token") or "[UNK]"
    parts = read_vocab_txt(files["vocab.txt"], None, pattern, unknown)
    if family.defaults:  # the class names the tokens, so nothing need be guessed
        return replace(parts, added_tokens=(), named_tokens={})
    guess = {"do_lower_case": parts.normalizer == BertNormalizer()}
    return replace(parts, normalizer=bert_normalizer(guess | config))


def _from_pair(files: Files, config: Config, pattern: str | None, family: TokenizerClass) -> Parts:
    parts = read_vocab_and_merges(
        files["vocab.json"], files["merges.txt"], pattern or family.pattern
    )
    if family.defaults:
        return replace(parts, added_tokens=(), post_processor=None)
    return with_prefix_space(parts, config)


def _from_model(files: Files, config: Config, pattern: str | None, family: TokenizerClass) -> Parts:
    if family is CLASSES["xlmroberta"]:  # it renumbers the model's tokens
        raise MinitokError(
            "The class {name} is supported only with tokenizer.json.", name="XLMRobertaTokenizer"
        )
    parts = read_model_file(files[layout_of(files)[0]], pattern)
    extra = field(config, "extra_ids", int, 100) if family is CLASSES["t5"] else 0
    require_at_most(extra, MAX_VOCAB_SIZE, "extra_ids")
    return parts.with_tokens([f"<extra_id_{n}>" for n in reversed(range(extra))], special=True)


_READERS = {
    TOKENIZER: _from_json,
    "vocab.txt": _from_list,
    "merges.txt": _from_pair,
    "tokenizer.model": _from_model,
    "spiece.model": _from_model,
}
