"""Bigger corpora: download a source up to its cap, clean it, and write the text and a report."""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO

from minitok.corpus import dynaword, wolne_lektury
from minitok.corpus.cleaning import Cleaner, Removals, Work
from minitok.corpus.corpora import load_corpus
from minitok.errors import MinitokError, warn
from minitok.support.files import PathLike, write_json
from minitok.support.outputs import require_replaceable, writing_file
from minitok.support.progress import progress_bar

REPORT_VERSION = 1
_SITES = {
    "wolnelektury": (wolne_lektury.works, wolne_lektury.CREDIT),
    "dynaword": (dynaword.works, dynaword.CREDIT),
}
_SOURCE = re.compile(rf"({'|'.join(_SITES)}):([a-z0-9_-]{{1,150}})(?:=([0-9]+(?:\.[0-9]+)?))?")


@dataclass
class Fetched:
    """One source: what was asked for, what was kept and what was removed."""

    site: str
    name: str
    max_bytes: int
    folder: Path
    bytes: int = 0
    reached_cap: bool = False
    works: list[dict[str, str]] = field(default_factory=list)
    removed: Removals = field(default_factory=Removals)

    @property
    def source(self) -> str:
        return f"{self.site}:{self.name}"

    @property
    def text_file(self) -> Path:
        return self.folder / "text" / f"{self.site}-{self.name}.txt"

    @property
    def report_file(self) -> Path:
        return self.folder / "reports" / f"{self.site}-{self.name}.json"

    def summary(self) -> str:
        cap = " It stopped at the cap." if self.reached_cap else ""
        lines = [f"{self.source}: kept {self.bytes:,} bytes. Works: {len(self.works):,}.{cap}"]
        for reason, removal in self.removed.items():
            size = f" ({removal.bytes:,} bytes)" if removal.bytes else ""
            lines.append(f"  Left out {reason}: {removal.count:,}{size}")
        if self.works:
            lines.append(f"  Licences and examples: {self.report_file}")
        return "\n".join(lines)


def fetch_sources(
    sources: Iterable[str],
    folder: PathLike = "data",
    *,
    max_mb: float = 100,
    retries: int = 4,
    keep_repeats: bool = False,
    force: bool = False,
) -> Iterator[Fetched]:
    """Fetch each `wolnelektury:SLUG` or `dynaword:SOURCE`, and yield it once its files are written.

    `SOURCE=MB` gives one source a cap of its own. A line is kept only in the first that has it.
    """
    wanted = [_parse(source, max_mb, Path(folder)) for source in sources]
    if len({fetched.source for fetched in wanted}) < len(wanted):
        raise MinitokError("A source is named twice. To count it twice, use `train --weight`.")
    for fetched in wanted:
        for path in (fetched.text_file, fetched.report_file):
            require_replaceable(path, force=force)
    corpora = {corpus.name: corpus for corpus in (load_corpus(), load_corpus("sample"))}
    if "standard" not in corpora:
        warn("Without the standard corpus, its held-out works are known by their titles alone.")
    cleaner = Cleaner((t for c in corpora.values() for t in c.heldout.values()), keep_repeats)
    empty = []
    for fetched in wanted:
        try:
            _fetch(fetched, cleaner, retries, list(corpora), force)
        except _NothingKeptError:
            empty.append(fetched.summary())
        else:
            yield fetched
    if empty:
        raise MinitokError("\n".join(["No text is left, so no file was written, for:", *empty]))


class _NothingKeptError(Exception):
    pass


def _parse(source: str, max_mb: float, folder: Path) -> Fetched:
    if not (match := _SOURCE.fullmatch(source.strip().lower())):
        raise MinitokError(
            "{source!r} is not a source. Write wolnelektury:SLUG or dynaword:SOURCE, with no "
            "Polish letters, and =MB for a cap: wolnelektury:boleslaw-prus, dynaword:wikinews=20.",
            source=source,
        )
    cap = float(match[3] or max_mb) * 1e6
    if not 1 <= cap < math.inf:
        raise MinitokError(
            "The cap for {source} must be a number of megabytes above 0.", source=source
        )
    return Fetched(match[1], match[2], round(cap), folder)


def _fetch(
    fetched: Fetched, cleaner: Cleaner, retries: int, checked_against: list[str], force: bool
) -> None:
    read, credit = _SITES[fetched.site]
    with writing_file(fetched.text_file, force=force) as scratch:
        with (
            scratch.open("wb") as file,
            closing(read(fetched.name, fetched.removed, retries)) as works,
        ):
            _write_up_to_cap(works, cleaner, file, fetched)
        if not fetched.works:
            raise _NothingKeptError
    report = {
        "version": REPORT_VERSION,
        "source": fetched.source,
        "credit": credit,
        "bytes": fetched.bytes,
        "max_bytes": fetched.max_bytes,
        "reached_cap": fetched.reached_cap,
        "heldout_checked_against": checked_against,
        "removed": {reason: asdict(removal) for reason, removal in fetched.removed.items()},
        "works": fetched.works,
    }
    with writing_file(fetched.report_file, force=force) as scratch:
        write_json(scratch, report)


def _write_up_to_cap(
    works: Iterable[Work], cleaner: Cleaner, file: IO[bytes], fetched: Fetched
) -> None:
    with progress_bar(fetched.source, "B", fetched.max_bytes) as bar:
        for work in works:
            before = fetched.bytes
            for line in cleaner.lines(work, fetched.removed):
                data = line.encode("utf-8") + b"\n"
                if fetched.bytes + len(data) > fetched.max_bytes:
                    fetched.reached_cap = True
                    break
                fetched.bytes += file.write(data)
            if fetched.bytes > before:
                fetched.works.append({k: v for k, v in vars(work).items() if v and k != "text"})
                bar.update(fetched.bytes - before)
            if fetched.reached_cap:
                return
