"""The learner's folder, what belongs in their file, and the record that is kept beside it."""

import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from minitok.errors import MinitokError
from minitok.support.files import read_json, read_utf8, write_json
from minitok.workshop.submissions.folders import clone_root

MODULE = "my_tokenizer"
FILE = f"{MODULE}.py"

NOTEBOOKS = {
    "01_why_bytes": ("unknown_rate", "byte_ids", "count_characters"),
    "02_pairs_and_merges": ("get_pair_counts", "most_common_pair", "merge"),
    "03_training": ("train", "build_vocabulary", "merges_needed"),
    "04_encode_and_decode": ("encode", "decode", "next_merge"),
    "05_pre_tokenization": (
        *("split_words", "count_words", "train_on_words", "encode_words"),
        *("encode_gpt4", "group_digits"),
    ),
    "06_measuring": ("fertility", "premium"),
    "07_fast_training": (
        *("weighted_pair_counts", "count_changes", "index_pairs", "pop_best", "train_fast"),
    ),
}
EXTRA = {"count_characters", "merges_needed", "next_merge", "group_digits"}
# The exercises that go into the file, in its order. The others are no part of a tokenizer.
THREAD = [name for names in list(NOTEBOOKS.values())[1:] for name in names]

_RECORD = ".progress.json"
_VERSION = 1


def work_folder() -> Path:
    if chosen := os.environ.get("MINITOK_WORK"):
        return Path(chosen).expanduser()
    return (clone_root() or Path.cwd()) / "my-work"


def own_file() -> Path:
    return work_folder() / FILE


def own_source() -> str:
    return read_utf8(own_file()) if own_file().exists() else ""


@dataclass
class Record:
    """What we wrote last. Whatever differs from it now is the learner's edit, and is left alone."""

    solved: list[str] = field(default_factory=list)  # and whatever was given to `keep`
    written: dict[str, str] = field(default_factory=dict)  # the code that defines each name
    entry_files: dict[str, str] = field(default_factory=dict)  # by "Ala/FILE", what was written
    earlier: list[str] = field(default_factory=list)  # code of ours that has since been replaced

    @property
    def entries(self) -> list[str]:
        """The names of the entries that notebook 6 has made."""
        return list(dict.fromkeys(name.split("/")[0] for name in self.entry_files))

    @classmethod
    def read(cls) -> Self:
        path = work_folder() / _RECORD
        if not path.exists():
            return cls()
        try:
            saved = read_json(path)
            if saved["version"] == _VERSION:
                return cls(
                    list(saved["solved"]),
                    dict(saved["written"]),
                    dict(saved["entry_files"]),
                    list(saved.get("earlier", ())),
                )
        except (MinitokError, KeyError, TypeError, ValueError):
            pass
        raise MinitokError(
            "{path} is damaged, or is from a newer minitok. You may delete it: my_tokenizer.py "
            "will stay as it is.",
            path=path,
        )

    def save(self) -> None:
        write_json(work_folder() / _RECORD, {"version": _VERSION, **asdict(self)})
