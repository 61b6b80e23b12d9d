"""Making sure, before a command starts work, that its outputs will destroy nothing.

An output may replace a file that the user named as the output, unless it is also an input. Any
other file it may replace only if the same command wrote it, and nobody has changed it since.
"""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from minitok.errors import MinitokError
from minitok.support.files import STANDARD_STREAM, read_json, sha256_of, write_json

_SAME_RUN_SECONDS = 30


def require_safe_output(output: Path, inputs: Iterable[Path] = (), force: bool = False) -> None:
    if output.exists() and not force and any(_is_same(output, path) for path in inputs):
        raise MinitokError(
            "{output} is also an input, and would be lost. Choose another name, or add --force.",
            output=output,
        )
    if output.absolute() == Path(output.absolute().anchor) and not force:
        raise MinitokError(
            "{output} is the top of the whole disk. Name a folder, or add --force.", output=output
        )
    nearest = next(path for path in (output, *output.absolute().parents) if path.exists())
    if (nearest != output and not nearest.is_dir()) or not os.access(nearest, os.W_OK):
        reason = "read-only" if nearest == output or nearest.is_dir() else "not a folder"
        raise MinitokError(
            "{output} cannot be written: {nearest} is {reason}.",
            output=output,
            nearest=nearest,
            reason=reason,
        )


def _is_same(output: Path, source: Path) -> bool:
    with suppress(OSError):
        status = os.fstat(sys.stdin.fileno()) if source == STANDARD_STREAM else source.stat()
        return not output.is_char_device() and os.path.samestat(output.stat(), status)
    return False


@dataclass(frozen=True)
class Receipt:
    """A JSON file with the facts of a run, and the hashes by which its outputs are known again."""

    path: Path
    command: str
    outputs: Sequence[Path]

    def require_safe(
        self, force: bool, inputs: Sequence[Path] = (), named: Path | None = None
    ) -> None:
        """`named` is the file that the user gave as the output."""
        facts = self._read()
        for path in (*self.outputs, self.path):
            require_safe_output(path, inputs, force)
            if path.is_dir():
                raise MinitokError(
                    "{path} is a folder, and a file of that name is needed.", path=path
                )
            if path.exists() and not (force or path == named or self._wrote(path, facts)):
                raise MinitokError(
                    "{path} would be lost: `minitok {command}` did not write it, or it has "
                    "changed since. Move it, choose another output, or add --force to replace it.",
                    path=path,
                    command=self.command,
                )

    def write(self, facts: Mapping[str, object]) -> None:
        hashes = {path.name: sha256_of(path) for path in self.outputs if path.is_file()}
        write_json(self.path, {"written_by": self.command, "sha256": hashes, **facts})

    def _read(self) -> dict[str, Any]:
        with suppress(MinitokError):
            if isinstance(facts := read_json(self.path), dict):
                return facts
        return {}

    def _wrote(self, path: Path, facts: dict[str, Any]) -> bool:
        match facts:
            case {"written_by": self.command, "sha256": dict(hashes)}:
                return path == self.path or hashes.get(path.name) == sha256_of(path)
            case {"merge_counts": _} | {"works": _} if "written_by" not in facts:
                # minitok 0.1.0 kept no hashes, so go by when the two files were written.
                return abs(path.stat().st_mtime - self.path.stat().st_mtime) < _SAME_RUN_SECONDS
        return False
