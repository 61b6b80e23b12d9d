"""Report, in Markdown, on the entry that a checkout's last commit changes.

In a pull request that commit is the trial merge, so its first parent is the base branch.
Usage: python check_entries.py CHECKOUT [CORPUS]
"""

import os
import subprocess
import sys
from pathlib import Path

from minitok.corpus import load_corpus
from minitok.corpus.corpora import chosen_corpus
from minitok.errors import MinitokError
from minitok.support.files import name_key
from minitok.workshop.markdown import escaped
from minitok.workshop.submissions.checking import Checker
from minitok.workshop.submissions.folders import EXAMPLES, PARTICIPANTS, require_clonable
from minitok.workshop.submissions.report import Report
from minitok.workshop.submissions.worker import Worker

BASE = Path(__file__).parents[1]  # the corpus is the base branch's, never the pull request's


def git_paths(checkout: Path, *arguments: str) -> list[str]:
    listed = subprocess.check_output(["git", *arguments], cwd=checkout)
    return os.fsdecode(listed).split("\0")[:-1]


def folder_of(path: str) -> str | None:
    """The entry's folder that holds a path, if any does."""
    parts = path.split("/")
    return "/".join(parts[:2]) if len(parts) > 2 and name_key(parts[0]) == PARTICIPANTS else None


def require_one_entry_alone(changed: list[str], folders: list[str]) -> None:
    """The project's examples may change with its code. A participant's entry comes by itself."""
    entries = [folder for folder in folders if folder.partition("/")[2] not in EXAMPLES]
    if len(entries) > 1:
        raise MinitokError(
            f"This changes more than one entry: {', '.join(entries[:5])}. Change only your own."
        )
    if entries and (outside := [path for path in changed if folder_of(path) != entries[0]]):
        raise MinitokError(
            f"Besides {entries[0]}, this changes {', '.join(outside[:5])}. Change only your own "
            "folder, and send anything else in a pull request of its own."
        )


def check(checkout: Path, corpus: str | None = None) -> bool:
    changed = git_paths(checkout, "diff", "--name-only", "--no-renames", "-z", "HEAD^1", "HEAD")
    folders = sorted(set(filter(None, map(folder_of, changed))))
    if (checkout / PARTICIPANTS).is_symlink():
        raise MinitokError("participants must be a folder, not a link.")
    if not folders:
        print("This changes no entry.")
        return True
    require_one_entry_alone(changed, folders)
    # Git's own list also has the files that a check passes over, and the other entries' names.
    before, after = (
        git_paths(checkout, "ls-tree", "-rz", "--name-only", c) for c in ("HEAD^1", "HEAD")
    )
    keys = {name_key(folder).rpartition("/")[2] for folder in folders}
    namesakes = [path for path in after if keys.intersection(name_key(path).split("/")[1:2])]
    require_clonable([PARTICIPANTS, *namesakes])

    passed = True
    with Worker() as worker:
        checker = Checker(load_corpus(corpus or chosen_corpus(BASE) or "standard"), worker)
        for folder in folders:
            if folder in map(folder_of, before):
                print(f"**For the maintainer:** {escaped(folder)} was there before. Make sure that")
                print("this change to it comes from its author.\n")
            if os.path.lexists(checkout / folder):
                report = Report(checker.check(checkout / folder), checker.corpus)
                print(report.as_markdown())
                passed &= report.passed
    return passed


if __name__ == "__main__":
    try:
        sys.exit(0 if check(Path(sys.argv[1]), *sys.argv[2:]) else 1)
    except MinitokError as error:
        print(f"**Failure:** {escaped(str(error))}")
        sys.exit(1)
