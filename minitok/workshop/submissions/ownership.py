"""Telling the files that minitok wrote from those that a participant made, which must be kept."""

import hashlib
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from minitok.errors import MinitokError
from minitok.support.files import name_key, read_json, write_json
from minitok.support.messages import translate

RECORD, VERSION = ".minitok.json", 1
RESULTS = ("results.json", "results.md", "results.png")
LEADERBOARD = ("README.md", "leaderboard.csv", "leaderboard.png")

_MAX_BYTES = 1_000_000
_DAMAGED = (MinitokError, OSError, LookupError, TypeError, AttributeError)
_CHART = rb"(?s)\x89PNG.{12}\0\0\x03\xcf.{1,40}Matplotlib.*"  # 975 pixels wide
# How our files look. The leaderboard has no record, and neither do entries of minitok 0.1.0.
_LOOKS = {
    "results.json": rb'(?s)\{\n  "version": 1,\n  "name": [^\n]*\n  "corpus": [^\n]*\n  "provis.*',
    "results.md": rb"## .*: (passed|failed).*\n((\||- \*\*|\*\*Measured on|Fertility is tok).*\n|\n"
    rb"|No findings\.\n)+",
    "results.png": _CHART,
    "README.md": rb"(?s)<!-- Written by `minitok leaderboard`.*",
    "leaderboard.csv": rb"(?s)entry,file,kind,track,size_class,place,.*",
    "leaderboard.png": _CHART,
}


class Record:
    """An entry's hidden list of what `build` and `check` wrote there, by hash."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: dict[str, dict[str, str]] = {}
        with suppress(*_DAMAGED):
            self._adopt_retrained()
        with suppress(*_DAMAGED):
            for name, facts in read_json(folder / RECORD, _MAX_BYTES)["files"].items():
                if name not in self._files or not self.corpus_of(existing(folder, name)):
                    self._files[name] = {key: str(facts[key]) for key in ("sha256", "corpus")}

    def _adopt_retrained(self) -> None:
        """A file that the last check got again from the recipe is as good as built."""
        results = read_json(existing(self._folder, RESULTS[0]), _MAX_BYTES)
        for one in results["tokenizers"]:
            doubts = {finding["kind"] for finding in one["findings"]} & {"not-reproduced", "recipe"}
            if one["track"] == "standard" and not results["provisional"] and not doubts:
                self._files[name_key(one["file"])] = {"sha256": one["sha256"], "corpus": "standard"}

    def corpus_of(self, path: Path) -> str | None:
        """The corpus that minitok made this very file from, or None if it is somebody's own."""
        facts = self._files.get(name_key(path.name))
        is_same = facts and path.is_file() and facts["sha256"] == _digest(path)
        return facts["corpus"] if facts and is_same else None

    def require_own_results(self) -> None:
        """Results of 0.1.0 are in no record, and are known by their looks."""
        by_looks = _look_like_ours(self._folder, RESULTS)
        for name in RESULTS:
            path = existing(self._folder, name)
            is_ours = self.corpus_of(path) if name in self._files else name in by_looks
            if path.exists() and not is_ours:
                raise not_ours(path, "check")

    def remember(self, paths: Iterable[Path], corpus: str) -> None:
        for path in paths:
            self._files[name_key(path.name)] = {"sha256": _digest(path), "corpus": corpus}
        files = dict(sorted(self._files.items()))
        write_json(self._folder / RECORD, {"version": VERSION, "files": files})


def require_own_leaderboard(participants: Path) -> None:
    ours = _look_like_ours(participants, LEADERBOARD)
    for name in LEADERBOARD:
        if (path := existing(participants, name)).exists() and name not in ours:
            raise not_ours(path, "leaderboard")


def not_ours(path: Path, command: str) -> MinitokError:
    message = translate(
        "{path} is not as `minitok {command}` wrote it, and would be lost. To keep it, give it "
        "another name. To replace it, add --force.",
        path=path,
        command=command,
    )
    return MinitokError(message)


def existing(folder: Path, name: str) -> Path:
    """The folder's file of that name, in whichever letter case it has there."""
    same = (path for path in folder.iterdir() if name_key(path.name) == name_key(name))
    return next(same, folder / Path(name).name)


def _look_like_ours(folder: Path, names: tuple[str, str, str]) -> list[str]:
    """Anyone can draw a chart like ours, so the third file counts only beside one of the others."""
    paths = {name: existing(folder, name) for name in names}
    ours = [
        n for n, path in paths.items() if path.is_file() and re.fullmatch(_LOOKS[n], _plain(path))
    ]
    return [] if ours == [names[2]] else ours


def _plain(path: Path) -> bytes:
    """Its bytes, less what an editor or Git may do to them."""
    data = path.read_bytes()
    if data.startswith(b"\x89PNG"):
        return data
    return data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").rstrip() + b"\n"


def _digest(path: Path) -> str:
    return hashlib.sha256(_plain(path)).hexdigest()
