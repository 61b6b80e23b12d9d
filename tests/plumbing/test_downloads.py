import hashlib
import shutil
import socket
import ssl
import subprocess
import sys
import tempfile
import threading
import time
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from minitok import MinitokError
from minitok.corpus import load_corpus
from minitok.errors import UnavailableError
from minitok.support import downloads
from minitok.support.downloads import RemoteFile, fetch

DATA = "zażółć".encode()


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses between tries, which are noted instead of slept."""
    noted = []
    monkeypatch.setattr(downloads, "time", SimpleNamespace(sleep=noted.append))
    monkeypatch.setattr(downloads, "_hosts_that_answered", set())
    return noted


@pytest.fixture
def stall(monkeypatch):
    """A function that does not return until the test is over."""
    monkeypatch.setattr(downloads, "STALL_SECONDS", 0.3)
    over = threading.Event()
    yield lambda *_: over.wait(20)
    over.set()


def in_turn(*answers):
    waiting = list(answers)
    return lambda handler: waiting.pop(0)(handler) if waiting else handler.reply(200, DATA)


def refusal(status, **headers):
    return lambda handler: handler.reply(status, **headers)


@pytest.fixture
def file(server):
    server.routes["/a.txt"] = DATA
    return RemoteFile("a.txt", f"{server.url}/a.txt", hashlib.sha256(DATA).hexdigest())


def test_the_mirror_then_the_cache_then_the_network(server, file, no_data, tmp_path, monkeypatch):
    assert fetch(file) == fetch(file) == no_data / "a.txt"
    assert server.requests == ["/a.txt"]
    monkeypatch.setenv("MINITOK_MIRROR", str(tmp_path))
    (tmp_path / "a.txt").write_bytes(DATA)
    assert fetch(file) == tmp_path / "a.txt"


def test_a_wrong_hash_overwrites_nothing(server, file, no_data):
    no_data.mkdir()
    (no_data / "a.txt").write_bytes(b"old")
    server.routes["/a.txt"] = b"<html>Log in</html>"
    with pytest.raises(MinitokError, match="SHA-256"):
        fetch(file)
    assert [path.read_bytes() for path in no_data.iterdir()] == [b"old"]


def test_a_damaged_copy_is_replaced_or_named(file, no_data, monkeypatch):
    fetch(file).write_bytes(b"damaged")
    assert fetch(file).read_bytes() == DATA
    fetch(file).write_bytes(b"damaged")
    monkeypatch.setenv("MINITOK_OFFLINE", "1")
    with pytest.raises(MinitokError, match=r"a\.txt does not match"):
        fetch(file)


def test_offline_asks_nobody(server, file, monkeypatch):
    monkeypatch.setenv("MINITOK_OFFLINE", "1")
    with pytest.raises(UnavailableError, match="MINITOK_OFFLINE"):
        fetch(file)
    assert server.requests == []


def test_a_cut_connection_leaves_no_file(server, file, no_data):
    server.routes["/a.txt"] = lambda handler: handler.reply(200, DATA, Content_Length=999)
    with pytest.raises(UnavailableError, match="could not be downloaded"):
        fetch(file)
    assert not list(no_data.glob("*"))


def test_a_throttled_download_backs_off_and_heeds_retry_after(server, file, waits, capsys):
    server.routes["/a.txt"] = in_turn(
        refusal(429, Retry_After=7),
        refusal(503, Retry_After="soon"),
        refusal(502),
        refusal(503, Retry_After=formatdate(time.time() + 50, usegmt=True)),
        refusal(429, Retry_After=86_400),
    )
    assert fetch(file).read_bytes() == DATA
    assert waits[0] == 7 and 2 <= waits[1] <= 4 <= waits[2] <= 6 and 30 < waits[3] <= 50
    assert waits[4] == 60
    assert "answered 429 Too Many Requests. Trying again in 7 s." in capsys.readouterr().err


def test_a_stall_before_the_answer_or_within_it_is_retried(server, file, stall):
    def half(handler):
        handler.reply(200, DATA[:3], Content_Length=len(DATA))
        stall()

    server.routes["/a.txt"] = in_turn(stall, half, stall)
    assert fetch(file).read_bytes() == DATA


def test_a_slow_answer_is_not_taken_for_a_missing_network(server, file, monkeypatch):
    monkeypatch.setattr(downloads, "CONNECT_SECONDS", 0.3)
    server.routes["/a.txt"] = lambda handler: (time.sleep(0.4), handler.reply(200, DATA))
    assert fetch(file).read_bytes() == DATA
    assert server.requests == ["/a.txt"]


def test_a_rerun_fetches_only_what_is_missing(server, file):
    files = [RemoteFile(name, f"{server.url}/{name}", file.sha256) for name in "abc"]
    server.routes |= {"/a": DATA, "/b": refusal(503), "/c": DATA}
    with pytest.raises(UnavailableError, match="503"):
        list(map(fetch, files))
    assert server.requests == ["/a"] + ["/b"] * (1 + downloads.RETRIES)
    server.requests.clear()
    server.routes["/b"] = DATA
    list(map(fetch, files))
    assert server.requests == ["/b", "/c"]


def test_a_refusal_that_will_not_pass_is_not_retried(server, file):
    server.routes["/a.txt"] = refusal(403)
    with pytest.raises(UnavailableError, match="403"):
        fetch(file)
    assert server.requests == ["/a.txt"]


def test_a_server_that_never_answers_gets_two_tries(server, file, stall, waits):
    server.routes["/a.txt"] = stall
    with pytest.raises(UnavailableError, match="Timeout"):
        fetch(file)
    assert waits == [0]


@pytest.mark.parametrize("hangs", [False, True])
def test_with_no_network_the_sample_comes_without_waiting(
    hangs, no_data, stall, waits, monkeypatch
):
    def look_up(*_):
        if hangs:
            stall()
        raise socket.gaierror

    monkeypatch.delenv("MINITOK_OFFLINE")
    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(downloads, "CONNECT_SECONDS", 0.05)
    assert load_corpus().name == "sample"
    assert waits == [0]


def test_a_proxy_is_used_though_the_host_itself_is_out_of_reach(server, file, stall, monkeypatch):
    real = socket.getaddrinfo
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, *rest: real(host, *rest) if "127" in host else stall()
    )
    monkeypatch.setenv("http_proxy", server.url)
    server.routes["http://far.invalid/a"] = DATA
    assert fetch(RemoteFile("a", "http://far.invalid/a", file.sha256)).read_bytes() == DATA


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs the openssl command")
@pytest.mark.parametrize("trusted_by", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
def test_a_network_that_inspects_tls(trusted_by, server, file, waits, tmp_path, monkeypatch):
    """On Linux, SSL_CERT_FILE moves the system's store, which `requests` alone does not read."""
    if trusted_by == "SSL_CERT_FILE" and sys.platform != "linux":
        pytest.skip("a test must not change the system's certificates")
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 "
        "-subj /CN=inspector -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem "
        "-config req.cnf"
    )
    (tmp_path / "req.cnf").write_text("[req]\ndistinguished_name = name\n[name]\n")
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    server.socket = context.wrap_socket(server.socket, server_side=True)
    for variable in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(variable, raising=False)

    secure = RemoteFile(file.name, file.url.replace("http:", "https:"), file.sha256)
    with pytest.raises(UnavailableError, match=r"certificate .* inspect TLS"):
        fetch(secure)
    assert waits == []
    monkeypatch.setenv(trusted_by, str(tmp_path / "cert.pem"))
    assert fetch(secure).read_bytes() == DATA


def test_a_cache_that_cannot_be_written_gives_one_notice(file, tmp_path, monkeypatch, capsys):
    (tmp_path / "a file").touch()  # permissions would not stop root
    monkeypatch.setenv("MINITOK_CACHE", str(tmp_path / "a file" / "cache"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert fetch(file).read_bytes() == DATA
    assert fetch(file).parent.parent == tmp_path
    assert capsys.readouterr().err.count("cannot be written") == 1


def test_a_read_only_cache_is_still_read(server, file, no_data, tmp_path, monkeypatch):
    fetch(file)
    monkeypatch.setattr(downloads, "is_writable", lambda folder: False)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert fetch(file) == no_data / "a.txt"
    assert server.requests == ["/a.txt"]
