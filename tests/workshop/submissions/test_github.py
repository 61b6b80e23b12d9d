"""Pull requests played out between local repositories, through the workflows' own commands."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from minitok import MinitokError
from minitok.support.files import write_text
from minitok.workshop.submissions.leaderboard import LEADERBOARD
from tests.support import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs Git")

NAME = "Żaneta K. (grupa 2)"
PROTECTED_MAIN = """#!/bin/sh
[ "$1" != refs/heads/main ] || [ -n "$IS_MAINTAINER" ] || { echo "main is protected"; exit 1; }
"""


def run(folder, *command, code=0, **environment):
    environment |= {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(command, cwd=folder, env=os.environ | environment, capture_output=True)
    assert done.returncode == code, done.stderr.decode() + done.stdout.decode()
    return done.stdout.decode("utf-8")


def git(folder, *arguments, **options):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    return run(folder, "git", *identity, *arguments, **options)


def commit(folder, *paths):
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        with (folder / path).open("a", encoding="utf-8") as file:
            file.write("raise SystemExit('This must never run.')\n")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "A change")


@pytest.mark.parametrize(
    ("paths", "cause"),
    [
        (["minitok/bpe.py", "participants/README.md"], None),
        (["participants/Ola/a", "participants/Ala/README.md"], "more than one entry"),
        (
            ["participants/Ola/a", "minitok/bpe.py"],
            "Besides participants/Ola, this changes minitok",
        ),
        (["participants/Ola/a", "participants/README.md"], "changes participants/README.md"),
        (["participants/Ola/a", "participants/example-one-book/a"], "changes participants/example"),
        (["participants/ALA/a"], "differ only in case"),
        (["Participants/Ola/a"], "differ only in case"),
        (["participants/Ola/__pycache__/aux.txt"], "does not work on every system"),
    ],
)
def test_what_a_pull_request_may_change(paths, cause, tmp_path):
    git(tmp_path, "init", "-q")
    commit(tmp_path, "participants/Ala/README.md")
    blob = git(tmp_path, "hash-object", "-w", ROOT / "LICENSE").strip()
    for path in paths:  # straight into the index, since not every system can hold these files
        add = ["update-index", "--add", "--cacheinfo", f"100644,{blob},{path}"]
        git(tmp_path, "-c", "core.protectNTFS=false", "-c", "core.ignoreCase=false", *add)
    git(tmp_path, "commit", "-qm", "A pull request")
    check = runpy.run_path(str(ROOT / ".github" / "check_entries.py"))["check"]
    if cause:
        with pytest.raises(MinitokError, match=cause):
            check(tmp_path, "no corpus is needed")
    else:
        assert check(tmp_path, "no corpus is needed")


def step(workflow, name):
    """A named step's command, as GitHub runs it."""
    text = (ROOT / ".github" / "workflows" / workflow).read_text("utf-8")
    shell, command = re.search(rf"- name: {name}.*\n( +shell: bash.*\n)? +run: (.*)", text).groups()
    return "bash", "-e", *(["-o", "pipefail"] if shell else []), "-c", command


@pytest.fixture
def ukrainian(standard, tmp_path):
    lines = standard.parallel["ukr"].split("\n")
    for name, part in (("train/новини", lines[:1600]), ("heldout/тест", lines[1600:])):
        write_text(tmp_path / "uk" / f"{name}.txt", "\n".join(part))
    return tmp_path / "uk"


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="needs bash")
def test_from_a_fork_to_the_new_leaderboard(ukrainian, tmp_path, fill_in, monkeypatch):
    monkeypatch.setenv("MINITOK_CORPUS", str(ukrainian))  # a minute sooner than the standard one
    upstream, maintainer, fork = tmp_path / "upstream.git", tmp_path / "main", tmp_path / "mój fork"
    git(tmp_path, "init", "-q", "--bare", "-b", "main", upstream)
    (upstream / "hooks" / "update").write_text(PROTECTED_MAIN, "utf-8")
    (upstream / "hooks" / "update").chmod(0o755)
    git(tmp_path, "init", "-q", "-b", "main", maintainer)
    shutil.copytree(ROOT / ".github", maintainer / ".github")
    shutil.copy(ROOT / "pyproject.toml", maintainer)
    (maintainer / "participants").mkdir()
    for name in (*LEADERBOARD, ".minitok.json"):
        shutil.copy(ROOT / "participants" / name, maintainer / "participants")
    commit(maintainer, "notebooks/first.txt")
    git(maintainer, "push", "-q", upstream, "main", IS_MAINTAINER="yes")
    git(tmp_path, "clone", "-q", upstream, fork)

    def workspace(*checkouts):
        shutil.rmtree(job := tmp_path / "job", ignore_errors=True)
        for name in checkouts:
            git(tmp_path, "clone", "-q", upstream, job / name)
        return job

    def pull_request(code):
        job = workspace("base", "submitted")
        git(job / "submitted", "pull", "-q", "--no-ff", "--no-rebase", "--no-edit", fork, "HEAD")
        run(job, *step("entry.yml", "Check the changed"), code=code, GITHUB_STEP_SUMMARY="summary")
        return (job / "summary").read_text("utf-8")

    def merge():
        git(maintainer, "pull", "-q", "--no-ff", "--no-rebase", "--no-edit", fork, "HEAD")
        git(maintainer, "push", "-q", upstream, "main", IS_MAINTAINER="yes")

    def publish():
        job = workspace("base", "publish")
        run(job, *step("leaderboard.yml", "Rank every entry"))
        for name in LEADERBOARD:  # the artifact
            shutil.copy(job / "base" / "participants" / name, job / "publish" / "participants")
        run(job / "publish", *step("leaderboard.yml", "Push it"))
        return git(upstream, "show", "leaderboard:participants/README.md")

    folder = fork / "participants" / NAME
    run(fork / "notebooks", "minitok", "new", NAME)
    recipe = "version = 1\nvocab_size = 1000\nmax_bytes = 500_000\n"
    (folder / "recipe.toml").write_text(recipe, "utf-8")
    run(fork, "minitok", "build", folder)
    fill_in(folder)
    commit(fork, folder / "conftest.py", folder / "test_mine.py", "minitok/bpe.py")
    assert "this changes minitok/bpe.py" in pull_request(code=1)
    shutil.rmtree(fork / "minitok")
    commit(fork)
    assert f"## {NAME}: passed" in pull_request(code=0)
    assert "participants" not in run(
        fork, sys.executable, "-m", "pytest", "--co", "-q", ".", code=5
    )
    merge()
    assert f"| 1 | [{NAME}]" in publish().partition("## Open track")[0]

    # First in the alphabet and with an early date, but merged later.
    copier = shutil.copytree(folder, folder.with_name("Adam"), ignore=lambda *_: ["recipe.toml"])
    git(fork, "add", copier)
    git(
        fork,
        "commit",
        "-qm",
        "Mine",
        "--date=2001-01-01T00:00",
        GIT_COMMITTER_DATE="2001-01-01T00:00",
    )
    merge()
    assert f"|  | [Adam](./Adam) tokenizer.json *(a copy of {NAME}/" in publish()
    assert git(upstream, "rev-list", "--count", "leaderboard") == "2\n"
    assert git(upstream, "rev-parse", "main") == git(maintainer, "rev-parse", "main")
    git(fork, "push", "-q", "origin", "+HEAD:main", code=1)


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="needs bash")
def test_a_class_in_another_language(ukrainian, tmp_path, fill_in):
    upstream, fork = tmp_path / "upstream.git", tmp_path / "fork"
    git(tmp_path, "init", "-q", "--bare", "-b", "main", upstream)
    git(tmp_path, "init", "-q", "-b", "main", fork)
    for name in (".github", "participants"):
        shutil.copytree(ROOT / name, fork / name)
    (fork / "participants" / "Earlier").mkdir()
    commit(fork, "participants/Earlier/README.md")

    run(fork, "minitok", "start-class", "--corpus", "../uk")
    assert (fork / "past-classes/1/participants/Earlier/README.md").is_file()
    assert (fork / "participants/README.md").read_text("utf-8").count("No entries yet.") == 2
    commit(fork)
    git(fork, "push", "-q", upstream, "main")

    def job(*checkouts):
        shutil.rmtree(folder := tmp_path / "job", ignore_errors=True)
        for name in checkouts:
            git(tmp_path, "clone", "-q", upstream, folder / name)
        return folder

    for name, setting in {
        "Оля": "",
        "Ivan": "max_token_length = 4",
        "Ala": "superword = true",
    }.items():
        folder = fork / "participants" / name
        run(fork, "minitok", "new", name)
        (folder / "recipe.toml").write_text(f"version = 1\nvocab_size = 1000\n{setting}", "utf-8")
        run(fork, "minitok", "build", folder)
        fill_in(folder)
        commit(fork)
        check = job("base", "submitted")
        git(check / "submitted", "pull", "-q", "--no-ff", "--no-rebase", "--no-edit", fork, "HEAD")
        assert ": passed" in run(check, *step("entry.yml", "Check the"), GITHUB_STEP_SUMMARY="out")
        git(fork, "push", "-q", upstream, "main")

    board = job("base", "publish")
    run(board, *step("leaderboard.yml", "Rank every entry"))
    for name in LEADERBOARD:  # the artifact
        shutil.copy(board / "base/participants" / name, board / "publish/participants")
    run(board / "publish", *step("leaderboard.yml", "Push it"))
    page = git(upstream, "show", "leaderboard:participants/README.md")
    assert len(re.findall(r"(?m)^\| [123]=? \|", page.partition("## Open track")[0])) == 3
    assert "| тест |" in page and "| 3 | [Ivan]" in page
    assert not re.search("Polish|Morphemes|pl-32k|example-|Earlier", page)
