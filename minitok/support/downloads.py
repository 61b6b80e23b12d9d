"""Getting files: a local copy if there is a sound one, and otherwise a verified download."""

import os
import socket
import ssl
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urljoin, urlsplit

from platformdirs import user_cache_path

from minitok.errors import MinitokError, UnavailableError
from minitok.support.files import sha256_of
from minitok.support.limits import require_at_most
from minitok.support.messages import translate
from minitok.support.progress import notice, progress_bar
from minitok.support.staging import replacing

if TYPE_CHECKING:
    import requests

RETRIES = 5
CONNECT_SECONDS = 4.0
STALL_SECONDS = 20.0
MAX_RETRY_WAIT_SECONDS = 60.0
_RETRY_STATUSES = {408, 429, 500, 502, 503, 504}
_Result = TypeVar("_Result")

# Trouble with one of these is likely to pass. With any other host, there may be no network at all.
_hosts_that_answered: set[str] = set()


class NotFoundError(UnavailableError):
    """The server answered that it has no such file."""


class _PassingError(UnavailableError):
    """A failure that may be gone on the next try."""

    retry_after = ""  # the server's header


@dataclass(frozen=True)
class RemoteFile:
    name: str  # its path inside a mirror or the cache
    url: str
    sha256: str


def chosen_cache() -> Path:
    return Path(os.environ.get("MINITOK_CACHE") or user_cache_path("minitok", appauthor=False))


def cache_folder() -> Path:
    """Where downloads go: the chosen cache or, if that cannot be written, a temporary one."""
    return chosen_cache() if is_writable(chosen_cache()) else _spare_cache(chosen_cache())


@cache
def is_writable(folder: Path) -> bool:
    """Found out by trying: permissions tell too little on Windows and on network drives."""
    try:
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        probe = nearest / f".{os.urandom(8).hex()}.part"
        probe.touch()
        probe.unlink()
    except (OSError, StopIteration):
        return False
    return True


@cache
def _spare_cache(chosen: Path) -> Path:
    """The same folder for each of a user's programs, unless someone else has taken its name."""
    user = os.getuid() if hasattr(os, "getuid") else 0  # Windows says 0 for every file's owner
    spare = Path(tempfile.gettempdir()) / f"minitok-cache-{user}"
    with suppress(FileExistsError):
        spare.mkdir(mode=0o700)
    if spare.lstat().st_uid != user:
        spare = Path(tempfile.mkdtemp(prefix="minitok-cache-"))
    notice(
        "The cache {chosen} cannot be written, so the temporary folder {spare} is used. To keep "
        "downloads, set MINITOK_CACHE to a folder of your own.",
        chosen=chosen,
        spare=spare,
    )
    return spare


def local_folders() -> list[Path]:
    """The mirror, if there is one, and then the cache. A read-only cache is still read."""
    mirror = os.environ.get("MINITOK_MIRROR")
    folders = [*([Path(mirror)] if mirror else []), chosen_cache(), cache_folder()]
    return [folder for folder in dict.fromkeys(folders) if os.access(folder, os.X_OK)]


def is_offline(variable: str = "MINITOK_OFFLINE") -> bool:
    return os.environ.get(variable, "").lower() not in ("", "0", "false", "no", "off")


def find_local(name: str) -> Path | None:
    return next((folder / name for folder in local_folders() if (folder / name).is_file()), None)


def fetch(file: RemoteFile) -> Path:
    """The path of a verified copy of `file`. A damaged copy gives way to the next source."""
    damaged = []
    for path in (folder / file.name for folder in local_folders()):
        if path.is_file():
            if sha256_of(path) == file.sha256:
                return path
            damaged.append(path)
    target = cache_folder() / file.name
    try:
        download(file.url, target, file.sha256)
    except UnavailableError as error:
        if damaged:
            message = translate(
                "{path} does not match its SHA-256 hash, and no new copy can be downloaded. "
                "Replace it with a good copy.",
                path=damaged[0],
            )
            raise MinitokError(message) from None
        missing = translate("{name} is in neither the mirror nor the cache.", name=file.name)
        raise UnavailableError(f"{missing} {error}") from None
    return target


def download(url: str, target: Path, sha256: str) -> None:
    """Save `url` as `target`, which is touched only once the whole file has arrived intact."""

    def attempt() -> None:
        with replacing(target) as scratch:
            with scratch.open("wb") as file, _answer(url) as response:
                file.writelines(_blocks(url, response, target.name, None))
            if sha256_of(scratch) != sha256:
                raise MinitokError(
                    "{url} does not match its SHA-256 hash, so it was not kept. A proxy or "
                    "a login page may be in the way: try another network, or a mirror.",
                    url=url,
                )

    _retrying(url, attempt, RETRIES)


def read_page(url: str, *, max_bytes: int, retries: int = 0) -> bytes:
    """A small file, in memory. A redirect is followed only within the same host."""

    def attempt() -> bytes:
        with _answer(url, _refuse_another_host) as response:
            return b"".join(_blocks(url, response, None, max_bytes))

    return _retrying(url, attempt, retries)


def _retrying(url: str, attempt: Callable[[], _Result], retries: int) -> _Result:
    """urllib3 sets the pace. The loop is ours, since its own ends before the body is read."""
    if is_offline():
        raise UnavailableError("MINITOK_OFFLINE is set, so nothing is downloaded.")
    from urllib3.exceptions import InvalidHeader
    from urllib3.util import Retry

    # The jitter keeps a room of laptops from all asking again at the same moment.
    retry = Retry(total=retries, backoff_factor=1, backoff_jitter=2)
    while True:
        try:
            return attempt()
        except _PassingError as error:
            if len(retry.history) >= (retries if _has_answered(url) else min(retries, 1)):
                raise
            retry = retry.increment()
            wait = retry.get_backoff_time()
            with suppress(InvalidHeader):
                wait = max(wait, retry.parse_retry_after(error.retry_after))
            wait = min(wait, MAX_RETRY_WAIT_SECONDS)
            if _has_answered(url):
                again = translate("Trying again in {wait:.0f} s.", wait=wait)
                notice(f"{error} {again}")
            time.sleep(wait)


def _has_answered(url: str) -> bool:
    return urlsplit(url).netloc in _hosts_that_answered


@contextmanager
def _answer(url: str, *checks: Callable[..., None]) -> Iterator["requests.Response"]:
    import requests

    try:
        if not (_has_answered(url) or is_reachable(url)):
            raise requests.ConnectionError
        with _session() as session:
            session.hooks["response"].extend(checks)
            with session.get(url, stream=True, timeout=STALL_SECONDS) as response:
                _hosts_that_answered.add(urlsplit(url).netloc)
                _require_success(url, response)
                yield response
    except requests.RequestException as error:
        if _is_about_a_certificate(error):
            message = translate(
                "The certificate of {url} is not trusted. This network, or an antivirus, may "
                "inspect TLS: add its certificate to the system's, or name its file in "
                "REQUESTS_CA_BUNDLE. Check the computer's date too.",
                url=url,
            )
            raise UnavailableError(message) from None
        message = translate(
            "{url} could not be downloaded ({cause}). Check the connection.",
            url=url,
            cause=type(error).__name__,
        )
        raise _PassingError(message) from None


def _is_about_a_certificate(error: BaseException | None) -> bool:
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__context__
    return error is not None


def _session() -> "requests.Session":
    """One that trusts the system's certificates, unless REQUESTS_CA_BUNDLE names others."""
    import requests
    import truststore

    class Adapter(requests.adapters.HTTPAdapter):
        def build_connection_pool_key_attributes(self, *arguments: Any, **options: Any) -> Any:
            host, pool = super().build_connection_pool_key_attributes(*arguments, **options)
            if not (pool.get("ca_certs") or pool.get("ca_cert_dir")):
                pool["ssl_context"] = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            return host, pool

    session = requests.Session()
    session.mount("https://", Adapter())
    return session


def is_reachable(url: str) -> bool:
    """Connect in a thread: a socket's time-out leaves out DNS, and starts anew for each address."""
    from requests.utils import get_environ_proxies, select_proxy

    connected = threading.Event()

    def connect() -> None:
        with suppress(OSError, ValueError):
            address = select_proxy(url, get_environ_proxies(url)) or url
            server = urlsplit(address if "//" in address else f"//{address}")
            port = server.port or (443 if server.scheme == "https" else 80)
            socket.create_connection((server.hostname, port), STALL_SECONDS).close()
            connected.set()

    thread = threading.Thread(target=connect, daemon=True)
    thread.start()
    thread.join(CONNECT_SECONDS)
    return connected.is_set()


def _refuse_another_host(response: "requests.Response", **_: object) -> None:
    if response.is_redirect:
        target = urljoin(response.url, response.headers["Location"])
        if not is_same_host(target, response.url):
            raise UnavailableError(
                "{url} redirects to another host: {target}", url=response.url, target=target
            )


def is_same_host(url: str, other: str) -> bool:
    try:
        return urlsplit(url).netloc.lower() == urlsplit(other).netloc.lower()
    except ValueError:
        return False


def _blocks(
    url: str, response: "requests.Response", label: str | None, max_bytes: int | None
) -> Iterator[bytes]:
    length = response.headers.get("Content-Length", "")
    announced = int(length) if length.isdecimal() else 0
    received = 0
    with progress_bar(label or "", "B", announced or None, show=bool(label)) as bar:
        for block in response.iter_content(1 << 16):
            received += len(block)
            if max_bytes is not None:
                size = max(announced, received)
                require_at_most(size, max_bytes, "The size of {url} in bytes", url=url)
            bar.update(len(block))
            yield block


def _require_success(url: str, response: "requests.Response") -> None:
    status = f"{response.status_code} {response.reason}"
    message = translate("{url} answered {status}.", url=url, status=status)
    if response.status_code in _RETRY_STATUSES:
        error = _PassingError(message)
        error.retry_after = response.headers.get("Retry-After", "")
        raise error
    if response.status_code == 404:
        raise NotFoundError(message)
    if not response.ok:
        raise UnavailableError(message)
