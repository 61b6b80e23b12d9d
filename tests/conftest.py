"""Tests never touch the network. Those that need outside data skip, with the reason."""

import hashlib
import io
import os
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from uuid import uuid4

import pytest
from hypothesis import HealthCheck, settings

from minitok import Tokenizer
from minitok.cli import main
from minitok.corpus import load_corpus
from minitok.errors import UnavailableError
from minitok.formats.loading import locate

PRIVATE = "not ours to publish"  # so a machine with no mirror cannot fetch it

os.environ["MINITOK_OFFLINE"] = "1"
for variable in ("MINITOK_MIRROR", "MINITOK_CACHE"):
    if os.environ.get(variable):  # tests change the current folder
        os.environ[variable] = str(Path(os.environ[variable]).resolve())

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _strict((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _strict((yield))


def _strict(report):
    excused = not os.environ.get("MINITOK_MIRROR") and PRIVATE in str(report.longrepr)
    if report.skipped and os.environ.get("MINITOK_NO_SKIPS") and not excused:
        report.outcome = "failed"
        report.longrepr = f"MINITOK_NO_SKIPS forbids this skip: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _own_settings(tmp_path_factory, monkeypatch):
    """No test reads the developer's language, or writes in their `my-work/`."""
    monkeypatch.setenv("MINITOK_LANGUAGE", "en")
    own = tmp_path_factory.mktemp(uuid4().hex, numbered=False)  # numbering lists all the others
    monkeypatch.setenv("MINITOK_WORK", str(own / "my-work"))


@pytest.fixture(scope="session")
def sample():
    return load_corpus("sample")


@pytest.fixture(scope="session")
def standard():
    try:
        return load_corpus("standard")
    except UnavailableError:
        pytest.skip("needs the standard corpus: set MINITOK_MIRROR or run `minitok corpus fetch`")


@pytest.fixture(scope="session")
def outside():
    """The local path of a baseline or of a hub tokenizer."""

    def find(name):
        try:
            return locate(name)
        except UnavailableError:
            pytest.skip(f"needs {name} in the mirror or the cache: load it once with the internet")

    return find


@pytest.fixture(scope="session")
def reference():
    """A file of the reference material that lies beside the mirror, such as `cases/...`."""

    def find(name):
        path = Path(os.environ.get("MINITOK_MIRROR", "no mirror")).parent / name
        if not path.exists():
            pytest.skip(f"{PRIVATE}: needs {name} in the folder that holds MINITOK_MIRROR")
        return path

    return find


@pytest.fixture(scope="session")
def small(sample):
    """A byte-level tokenizer of 1,000 tokens, trained on the sample."""
    return Tokenizer.train(sample.train, 1000, special_tokens=["<|endoftext|>"])


@pytest.fixture
def no_data(tmp_path, monkeypatch):
    """A machine with no mirror and an empty cache."""
    monkeypatch.delenv("MINITOK_MIRROR", raising=False)
    monkeypatch.setenv("MINITOK_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@dataclass
class Result:
    code: int
    stdout: bytes
    err: str

    @property
    def out(self):
        return self.stdout.decode("utf-8").replace("\r\n", "\n")

    def refused(self, cause):
        """Whether the command failed with one plain message that holds `cause`."""
        return self.code != 0 and cause in self.err and self.err.count("Error:") == 1


@pytest.fixture
def cli(tmp_path, monkeypatch, capsysbinary):
    """Run the command line in this process, in an empty folder. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin), encoding="utf-8"))
        capsysbinary.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        out, err = capsysbinary.readouterr()
        return Result(stopped.value.code or 0, out, err.decode("utf-8"))

    return run


@pytest.fixture
def server(no_data, monkeypatch):
    """A loopback server. `routes` maps a path to bytes, or to a function that takes the handler."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            httpd.requests.append(self.path)
            route = httpd.routes.get(self.path)
            if callable(route):
                route(self)
            else:
                self.reply(404 if route is None else 200, route or b"")

        do_HEAD = do_GET

        def reply(self, status, body=b"", **headers):
            self.send_response(status)
            as_the_hub = {"ETag": hashlib.sha256(body).hexdigest(), "X_Repo_Commit": "0" * 40}
            as_the_hub |= {"X_Error_Code": "EntryNotFound"} if status == 404 else {}
            for name, value in ({"Content_Length": len(body)} | as_the_hub | headers).items():
                if value is not None:
                    self.send_header(name.replace("_", "-"), str(value))
            self.end_headers()
            self.wfile.write(body * (self.command == "GET"))

        def log_message(self, *arguments):
            pass

    monkeypatch.delenv("MINITOK_OFFLINE")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(no_data.with_name("hf")))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_ETAG_TIMEOUT", 10)  # not the developer's
    monkeypatch.setattr("huggingface_hub.constants.HF_TOKEN_PATH", str(no_data.with_name("token")))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as httpd:
        httpd.routes, httpd.requests = {}, []
        httpd.url = f"http://127.0.0.1:{httpd.server_port}"
        monkeypatch.setenv("HF_ENDPOINT", httpd.url)
        threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
        yield httpd
        httpd.shutdown()


@pytest.fixture
def link():
    def make(path, target):
        with suppress(OSError):
            path.symlink_to(target, target_is_directory=target.is_dir())
        if not path.is_symlink():  # Wine raises no error, and makes no link either
            pytest.skip("needs the right to make symbolic links")

    return make
