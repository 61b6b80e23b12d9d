import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from minitok.workshop.classroom import install, stick
from tests.support import ROOT

PYTHON = sysconfig.get_python_version()
needs_index = pytest.mark.skipif(
    not os.environ.get("MINITOK_TEST_INDEX"),
    reason="downloads packages with pip and uv: set MINITOK_TEST_INDEX=1",
)


def commit(folder):
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "All"]):
        subprocess.run(["git", *arguments], cwd=folder, check=True)


def without_network():
    """A prefix that takes the network from a command, on a Linux that allows it."""
    prefix = ["unshare", "--map-root-user", "--net"]
    works = shutil.which("unshare") and not subprocess.run([*prefix, "true"]).returncode
    return prefix if works else []


@pytest.fixture
def clone(cli, tmp_path, monkeypatch):
    folder = tmp_path / "clone"
    (folder / "participants").mkdir(parents=True)
    shutil.copy(ROOT / "pyproject.toml", folder)
    monkeypatch.chdir(folder)
    return folder


def test_mistakes_are_refused_before_anything_is_written(cli, clone, monkeypatch):
    monkeypatch.setattr(stick, "find_spec", lambda name: None)
    assert cli("stick", "new", "--system", "dos").refused("macos-intel")
    for python in ("3.9", "3.10", "3.12.1"):
        assert cli("stick", "new", "--python", python).refused("3.11 or later")
    assert cli("stick", "new").refused("[stick]")
    assert not Path("new").exists()
    Path("used/minitok").mkdir(parents=True)
    monkeypatch.setattr(stick, "find_spec", lambda name: True)
    monkeypatch.setattr(shutil, "which", lambda name: name)
    assert cli("stick", "used").refused("in the way")


@pytest.mark.skipif(not shutil.which("git"), reason="needs Git")
def test_the_copy_follows_the_commits_and_leaves_out_other_branches(clone, tmp_path):
    commit(clone)
    subprocess.run(["git", "branch", "private"], check=True)
    Path("later.txt").touch()
    course = stick._copy_course(clone, tmp_path / "course")
    assert not (course / "later.txt").exists()
    commit(clone)
    assert (stick._copy_course(clone, course) / "later.txt").exists()
    assert b"private" not in subprocess.check_output(["git", "branch", "--all"], cwd=course)


def test_the_installer_names_a_wrong_python_and_keeps_what_is_there(tmp_path, monkeypatch):
    monkeypatch.setattr(install, "STICK", tmp_path)
    for name in ("requirements/windows-3.99.txt", "minitok/minitok/bpe.py"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    with pytest.raises(SystemExit, match=rf"(?s)-{PYTHON}\. .*windows-3\.99"):
        install.install(tmp_path / "home")
    with pytest.raises(SystemExit, match="something else"):
        install.copy_course(tmp_path / "requirements")
    install.copy_course(tmp_path / "home")
    (tmp_path / "home/minitok/bpe.py").write_bytes(b"mine")
    install.copy_course(tmp_path / "home")
    assert (tmp_path / "home/minitok/bpe.py").read_bytes() == b"mine"


@pytest.mark.slow
@needs_index
@pytest.mark.parametrize(("system", "its_own"), [("windows", "pywinpty"), ("macos", "appnope")])
def test_another_system_gets_the_packages_that_only_it_needs(system, its_own):
    names = {pin.partition("==")[0] for pin in stick._choose_packages(ROOT, system, "3.13")}
    assert names & {"pywinpty", "appnope"} == {its_own}


@pytest.mark.slow
@needs_index
def test_a_stick_installs_and_runs_the_demo(cli, clone, standard, tmp_path):
    for name in ("minitok", "corpora"):
        shutil.copytree(ROOT / name, clone / name)
    for name in ("requirements.txt", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, clone)
    commit(clone)
    made, home = tmp_path / "my stick", tmp_path / "Żaneta K"
    result = cli("stick", made, "--system", install.this_system(), "--python", PYTHON)
    assert result.code == 0, result.err

    laptop = {k: v for k, v in os.environ.items() if not k.startswith(("MINITOK_", "PYTHONPATH"))}
    laptop |= {"MINITOK_CACHE": str(tmp_path / "cache"), "MINITOK_OFFLINE": "1", "PYTHONUTF8": "1"}

    def run(*command):
        command = [*without_network(), *command]
        return subprocess.check_output(command, cwd=tmp_path, env=laptop, encoding="utf-8")

    assert "Everything is ready" in run(sys.executable, made / "install.py", home)
    shutil.rmtree(made / "mirror")
    python = home / ".venv" / ("Scripts" if os.name == "nt" else "bin") / "python"
    demo = run(python, "-m", "minitok", "demo", "--vocab-size", "1000")
    assert "on the standard corpus" in demo and "recorded" not in demo
