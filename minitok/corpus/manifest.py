"""The files that are downloaded: where each comes from, and what it is for."""

import csv
import filecmp
import shutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from minitok.formats.tiktoken_file import OPENAI_ENCODINGS
from minitok.support.downloads import RemoteFile, fetch, local_folders
from minitok.support.outputs import writing_folder
from minitok.support.progress import with_progress

# The wheel carries a copy of the repository's corpora/ folder.
_PACKAGED = Path(__file__).parent / "data"
CORPORA = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2] / "corpora"


@dataclass(frozen=True)
class Source:
    file: RemoteFile
    role: str  # train, heldout, parallel, morphology, or english for the added training texts
    part: str  # a training domain, a held-out text or a language
    size: int


@cache
def sources() -> list[Source]:
    with (CORPORA / "manifest.csv").open(encoding="utf-8", newline="") as table:
        return [
            Source(
                RemoteFile(row["name"], row["url"], row["sha256"]),
                row["role"],
                row["part"],
                int(row["size"]),
            )
            for row in csv.DictReader(table)
        ]


def fetch_everything() -> dict[str, Path]:
    """The corpus, the English texts and both baselines, by their names in a mirror."""
    files = [source.file for source in sources()] + [e.file for e in OPENAI_ENCODINGS.values()]
    return {file.name: fetch(file) for file in with_progress(files, "Fetching")}


def write_mirror(folder: Path, force: bool = False) -> int:
    """Copy all that a room with no internet needs, and any hub tokenizers loaded so far."""
    paths = fetch_everything()
    for root in local_folders():
        for path in filter(Path.is_file, root.glob("hub/*/*/**/[!.]*")):
            paths.setdefault(path.relative_to(root).as_posix(), path)
    new = {name: path for name, path in paths.items() if not is_copy(folder / name, path)}
    with writing_folder(folder, new, force=force) as staged:
        for name, path in new.items():
            (staged / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, staged / name)
    return len(paths)


def is_copy(path: Path, original: Path) -> bool:
    return path.is_file() and filecmp.cmp(path, original, shallow=False)
