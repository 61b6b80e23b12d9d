"""The Hugging Face hub, through its own library, with its failures as plain messages.

The library knows the user's login, waits when the hub asks it to, and keeps a cache that
`transformers` shares. It is slow to import, so that happens only when a file is needed.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tqdm import tqdm

from minitok.errors import MinitokError, UnavailableError
from minitok.support.downloads import NotFoundError, is_offline, is_reachable
from minitok.support.limits import require_at_most

if os.name == "nt":  # few users may make links there, and the library warns of it at length
    os.environ.setdefault("HF_HUB_DISABLE_SYMLINKS", "1")


def endpoint() -> str:
    return os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")


def is_out_of_reach() -> bool:
    return is_offline() or is_offline("HF_HUB_OFFLINE") or not is_reachable(endpoint())


class Repository:
    """One model or data set. With no network, only what the library has cached is there."""

    def __init__(self, name: str, max_bytes: int | None = None, **options: Any) -> None:
        self.name, self.is_offline = name, is_out_of_reach()
        self._options: dict[str, Any] = options | {
            "endpoint": endpoint(),
            "local_files_only": self.is_offline,
        }
        self._max_bytes = max_bytes

    def file(self, file: str) -> Path | None:
        """Where the file is, once downloaded. None if there is no such file."""
        from huggingface_hub import errors, hf_hub_download

        limit = self._max_bytes

        class Bar(tqdm):  # type: ignore[type-arg]
            def __init__(self, *_: Any, total: int | None = None, **options: Any) -> None:
                super().__init__(
                    desc=file,
                    total=total,
                    unit="B",
                    unit_scale=True,
                    leave=False,
                    delay=1,
                    disable=None,
                )
                if total and limit:
                    require_at_most(total, limit, "The size of {path} in bytes", path=file)

        with suppress(NotFoundError), plain_errors(self.name):
            try:
                return Path(hf_hub_download(self.name, file, tqdm_class=Bar, **self._options))
            except errors.LocalEntryNotFoundError:
                if not self.is_offline:
                    raise
        return None

    def missing(self) -> UnavailableError:
        if self.is_offline:
            return UnavailableError(
                "{name} is no local file, and is in neither the mirror nor the cache. There is no "
                "network, or MINITOK_OFFLINE or HF_HUB_OFFLINE is set.",
                name=self.name,
            )
        return UnavailableError(
            "{name} is no local file, and the hub does not have it. Check the name.", name=self.name
        )


@contextmanager
def plain_errors(name: str) -> Iterator[None]:
    try:
        yield
    except MinitokError:
        raise
    except Exception as error:  # the library raises its own, its HTTP client's and the system's
        cause = error.__cause__ or error
        answers = (getattr(e, "response", None) for e in (error, cause))
        status = next((answer.status_code for answer in answers if answer is not None), None)
        if status in (401, 403):  # the hub does not tell strangers which names exist
            raise UnavailableError(
                "{name} is no local file, and the hub answered {status}. Check the name for a "
                "typo. If it is gated or private, run `hf auth login`, or set HF_TOKEN.",
                name=name,
                status=status,
            ) from None
        if isinstance(error, OSError) and error.errno:
            raise  # such as a full disk
        raise (NotFoundError if status == 404 else UnavailableError)(
            "{url} could not be downloaded ({cause}). Check the connection.",
            url=name,
            cause=status or type(cause).__name__,
        ) from None
