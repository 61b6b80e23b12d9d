import json
import re
import subprocess
import sys
from importlib import metadata

import pytest

from minitok.corpus.manifest import sources
from minitok.formats.tiktoken_file import OPENAI_ENCODINGS
from minitok.workshop.classroom import doctor
from tests.support import ROOT

pytest.importorskip("jupyterlab")


@pytest.fixture(autouse=True)
def requirements(monkeypatch, tmp_path):
    """The packages that minitok asks for, and a Jupyter whose kernels are in `tmp_path`."""
    wanted = ["numpy>=2", "jupyterlab; extra == 'notebooks'", "absent; extra == 'lm'"]
    monkeypatch.setattr(metadata, "requires", lambda name: wanted)
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    return wanted


def line(result, subject):
    """A finding with its remedy."""
    return re.search(rf"^\w+ +{subject}: .*(\n +.*)?", result.out, re.MULTILINE)[0]


def test_version(cli):
    assert cli("--version").out == f"minitok {metadata.version('minitok')}\n"


@pytest.mark.slow
def test_a_computer_that_is_ready(cli, standard, outside):
    list(map(outside, OPENAI_ENCODINGS))
    result = cli("doctor")
    assert result.code == 0
    for subject in ("Packages", "Kernel", "Cache", "Corpus", "Baselines"):
        assert line(result, subject).startswith("ok")


def test_missing_data_is_noted_in_polish_and_not_downloaded(cli, server, monkeypatch):
    monkeypatch.setenv("MINITOK_LANGUAGE", "pl")
    monkeypatch.setattr("minitok.support.downloads._answer", None)
    result = cli("doctor")
    assert result.code == 0 and "Możesz zaczynać" in result.out
    assert line(result, "Kernel").startswith("ok")
    for subject in ("Korpus", "Tokenizatory GPT"):
        assert re.match(r"uwaga .*\n.*-m minitok corpus fetch", line(result, subject))


def test_each_fault_has_its_remedy(cli, no_data, requirements, tmp_path, monkeypatch):
    requirements += ["regex>=9999", "no-such-package"]
    kernel = tmp_path / "kernels" / "python3"
    kernel.mkdir(parents=True)
    (kernel / "kernel.json").write_text(json.dumps({"argv": [str(tmp_path / "gone" / "python")]}))
    monkeypatch.setenv("MINITOK_MIRROR", str(tmp_path / "typo"))
    monkeypatch.setattr("minitok.support.downloads.is_writable", lambda folder: False)
    no_data.mkdir()
    (no_data / sources()[0].file.name).write_bytes(b"damaged")

    result = cli("doctor")
    assert result.code == 1
    expected = {
        "Packages": r"fault .*>=9999 is needed. no-such-package is not installed.\n.*pip install",
        "Kernel": r"fault .*\n.*ipykernel install --sys-prefix",
        "Cache": r"note .*cannot be written.\n.*MINITOK_CACHE",
        "Mirror": r"fault .*holds 0 of .*\n.*MINITOK_MIRROR",
        "Corpus": r"fault .*SHA-256.*Replace it",
    }
    for subject, pattern in expected.items():
        assert re.match(pattern, line(result, subject))


def test_a_kernel_of_another_environment(monkeypatch):
    monkeypatch.setattr(sys, "prefix", "elsewhere")
    assert "another Python" in doctor._kernel().text


def test_a_package_that_is_installed_but_does_not_load(monkeypatch):
    monkeypatch.setitem(sys.modules, "tiktoken", None)
    finding = doctor._packages()
    assert "tiktoken does not load" in finding.text and "--force-reinstall" in finding.remedy


def test_it_runs_with_no_package_at_all(tmp_path):
    command = [sys.executable, "-S", "-m", "minitok", "doctor"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "")
    assert "pip install" in done.stdout and "Git" in done.stdout
