"""A tokenizer's files from the Hugging Face hub, by way of the mirror and the cache."""

import os
import re
from pathlib import Path

from minitok.errors import UnavailableError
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
    NotFoundError,
    cache_folder,
    chosen_cache,
    download,
    local_folders,
)
from minitok.support.files import write_text
from minitok.support.limits import MAX_TOKENIZER_FILE_BYTES

_HUB_NAME = re.compile(r"[A-Za-z0-9][\w.-]*/[A-Za-z0-9][\w.-]*", re.ASCII)
_USUAL_TEMPLATES = ("tool_use", "rag")
_COMPLETE = ".complete"  # a cache without this mark may lack some of the settings' files


def is_hub_name(name: str) -> bool:
    """`owner/model`, unless that reads better as a mistyped path."""
    path = Path(name)
    is_file_name = path.suffix.lower() in (".json", ".txt", ".tiktoken", ".model")
    return bool(_HUB_NAME.fullmatch(name)) and not is_file_name and not path.parent.is_dir()


def is_here(name: str) -> bool:
    """Whether the mirror or the cache has a hub tokenizer of this name."""
    places = (root / "hub" / name for root in local_folders())
    return bool(_HUB_NAME.fullmatch(name)) and any(map(has_tokenizer, places))


def hub_folder(name: str) -> Path:
    found = list(filter(has_tokenizer, (root / "hub" / name for root in local_folders())))
    if found and (found[0] != chosen_cache() / "hub" / name or (found[0] / _COMPLETE).exists()):
        return found[0]
    folder = cache_folder() / "hub" / name
    try:
        # The tokenizer comes last, so a folder that has one also has its settings.
        for file in (CONFIG, MODEL_CONFIG, *OLDER_SETTINGS):
            _download(name, file, folder)
        if _download(name, CHAT_TEMPLATE, folder):
            for template in _USUAL_TEMPLATES:
                _download(name, f"{MORE_TEMPLATES}/{template}.jinja", folder)
        if any(all(_download(name, file, folder) for file in layout) for layout in LAYOUTS):
            write_text(folder / _COMPLETE, "")
            return folder
    except UnavailableError as error:
        if found:
            return found[0]
        if "answered 401" in str(error):  # the hub does not tell strangers which names exist
            raise UnavailableError(
                "{name} is no local file, and the hub answered 401. Check the name for a typo. If "
                "it is right, the model is gated or private, and needs HF_TOKEN.",
                name=name,
            ) from None
        advice = " A gated model needs HF_TOKEN." * ("answered 403" in str(error))
        raise UnavailableError(
            "{name} is no local file, and is in neither the mirror nor the cache. {error}{advice}",
            name=name,
            error=error,
            advice=advice,
        ) from None
    raise UnavailableError(
        "{name} is no local file, and the hub has no tokenizer of that name.", name=name
    )


def _download(name: str, file: str, folder: Path) -> bool:
    if (folder / file).is_file():
        return True
    endpoint = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    token = os.environ.get("HF_TOKEN")
    try:
        download(
            f"{endpoint}/{name}/resolve/main/{file}",
            folder / file,
            max_bytes=MAX_TOKENIZER_FILE_BYTES,
            headers={"Authorization": f"Bearer {token}"} if token else {},
        )
    except NotFoundError:
        return False
    return True
