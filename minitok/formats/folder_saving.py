"""Saving a folder for `transformers`, so that every file in it agrees with the tokenizer.

`changes_to` works out all the new files first, so a refusal leaves the folder untouched. A file
whose content would be lost is kept under a name that ends in .old.
"""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from minitok.chat.builtin import CHAT_FORMATS
from minitok.core.parts import Parts
from minitok.errors import MinitokError, warn
from minitok.formats import folders
from minitok.formats.folder_config import config_of
from minitok.formats.folders import CHAT_TEMPLATE, CONFIG, MORE_TEMPLATES, TOKENIZER
from minitok.formats.model_settings import model_settings_for
from minitok.formats.tokenizer_json import to_json
from minitok.support.files import as_json, read_utf8
from minitok.support.staging import finish_saving, whole_folder

Changes = dict[str, bytes | None]  # each file's new content, or None if it must go

_OLDER_VOCABULARIES = [name for names in folders.LAYOUTS[1:] for name in names]


def save_folder(parts: Parts, folder: Path) -> None:
    changes = changes_to(folder, parts)
    with whole_folder(folder, remove=changes) as staged:
        write_changes(changes, staged)


def write_changes(changes: Changes, staged: Path) -> None:
    for name, content in changes.items():
        if content is not None:
            (staged / name).parent.mkdir(exist_ok=True)
            (staged / name).write_bytes(content)
    for name in filter(re.compile(r".*\.old\d*").fullmatch, changes):
        warn(
            "An older file said something else than the tokenizer. It is kept as {name}.", name=name
        )


def changes_to(folder: Path, parts: Parts) -> Changes:
    if folder.is_file():
        raise MinitokError("{folder} is a file, and a folder is needed here.", folder=folder)
    finish_saving(folder)
    files, earlier = folders.files_in(folder), _earlier(folder)
    grows = earlier and earlier.vocab.items() <= parts.vocab.items()
    if earlier and grows and not parts.config:
        parts = _inheriting(parts, earlier)  # it was loaded from the tokenizer's file alone

    texts = {TOKENIZER: to_json(parts), CONFIG: as_json(config_of(parts))} | _templates(parts)
    for name, settings in model_settings_for(parts, earlier, files).items():
        texts[name] = as_json(settings)
    changes: Changes = {
        files[name].name if name in files else name: text.encode() for name, text in texts.items()
    }
    for path in _outdated(folder, parts, earlier):
        name = path.relative_to(folder).as_posix()
        changes.setdefault(name, None)
        spare_names = (f"{name}.old{number or ''}" for number in count())
        if not (_is_builtin(path) or (grows and path.name.lower() in folders.OLDER_SETTINGS)):
            changes[next(n for n in spare_names if not (folder / n).exists())] = path.read_bytes()
    return changes


def _earlier(folder: Path) -> Parts | None:
    with warnings.catch_warnings(action="ignore"), suppress(MinitokError):
        return folders.read_folder(folder)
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


def _templates(parts: Parts) -> dict[str, str]:
    """Each chat template, by the name of its file."""
    found = {}
    for name, template in parts.config.get("chat_template", {}).items():
        if not re.fullmatch(r"\w[\w .-]*", name):
            raise MinitokError(
                "The chat template {name!r} has a name that no file can have.", name=name
            )
        found[f"{MORE_TEMPLATES}/{name}.jinja"] = template
    return found if parts.chat_template is None else found | {CHAT_TEMPLATE: parts.chat_template}


def _outdated(folder: Path, parts: Parts, earlier: Parts | None) -> Iterator[Path]:
    """The files that say something which the new tokenizer does not."""
    files, templates = folders.files_in(folder), set(_templates(parts).values())
    in_files = {path: read_utf8(path) for path in folders.template_files(folder).values()}
    yield from (path for path, template in in_files.items() if template not in templates)

    names = {CONFIG, *folders.OLDER_SETTINGS, *_OLDER_VOCABULARIES}
    if earlier:
        known = {*templates, *in_files.values(), *(f.template for f in CHAT_FORMATS.values())}
        keeps_settings = config_of(earlier).items() <= config_of(parts).items()
        if keeps_settings and set(_templates(earlier).values()) <= known:
            names.remove(CONFIG)
        if earlier.model.vocab == parts.model.vocab:
            names -= set(_OLDER_VOCABULARIES)
        if (earlier.vocab, earlier.named_tokens) == (parts.vocab, parts.named_tokens):
            names -= set(folders.OLDER_SETTINGS)
    yield from (files[name] for name in sorted(names & files.keys()))


def _is_builtin(path: Path) -> bool:
    templates = (chat_format.template for chat_format in CHAT_FORMATS.values())
    return path.suffix.lower() == ".jinja" and read_utf8(path) in templates
