"""A tokenizer's files from the Hugging Face hub, by way of the mirror and the cache."""

import re
import shutil
from pathlib import Path

from minitok.formats.folders import (
    CHAT_TEMPLATE,
    CONFIG,
    LAYOUTS,
    MODEL_CONFIG,
    MORE_TEMPLATES,
    OLDER_SETTINGS,
    has_tokenizer,
)
from minitok.support.downloads import (
    cache_folder,
    local_folders,
)
from minitok.support.hub import Repository
from minitok.support.limits import MAX_TOKENIZER_FILE_BYTES
from minitok.support.staging import whole_folder

_HUB_NAME = re.compile(r"[A-Za-z0-9][\w.-]*/[A-Za-z0-9][\w.-]*", re.ASCII)
_MORE_TEMPLATES = [f"{MORE_TEMPLATES}/{name}.jinja" for name in ("tool_use", "rag")]


def is_hub_name(name: str) -> bool:
    """`owner/model`, unless that reads better as a mistyped path."""
    path = Path(name)
    is_file_name = path.suffix.lower() in (".json", ".txt", ".tiktoken", ".model")
    return bool(_HUB_NAME.fullmatch(name)) and not is_file_name and not path.parent.is_dir()


def is_here(name: str) -> bool:
    """Whether the mirror or the cache has a hub tokenizer of this name."""
    return bool(_HUB_NAME.fullmatch(name) and _local_copy(name))


def _local_copy(name: str) -> Path | None:
    return next(filter(has_tokenizer, (root / "hub" / name for root in local_folders())), None)


def hub_folder(name: str) -> Path:
    """A copy is kept in minitok's cache, in the shape in which a mirror holds it."""
    if found := _local_copy(name):
        return found
    repository = Repository(name, MAX_TOKENIZER_FILE_BYTES)
    files = _vocabulary_files(repository)
    for file in (CONFIG, MODEL_CONFIG, *OLDER_SETTINGS, CHAT_TEMPLATE):
        files[file] = repository.file(file)
    for file in _MORE_TEMPLATES if files[CHAT_TEMPLATE] else ():
        files[file] = repository.file(file)
    folder = cache_folder() / "hub" / name
    with whole_folder(folder) as staged:
        for file, path in files.items():
            if path:
                (staged / file).parent.mkdir(exist_ok=True)
                shutil.copyfile(path, staged / file)
    return folder


def _vocabulary_files(repository: Repository) -> dict[str, Path | None]:
    for layout in LAYOUTS:
        if all((files := {file: repository.file(file) for file in layout}).values()):
            return files
    raise repository.missing()
