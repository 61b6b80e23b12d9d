"""`minitok nmt` and subword-nmt by turns, as whole commands: python -m benchmarks.translation"""

import filecmp
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Annotated

import typer

from minitok.corpus import load_corpus
from minitok.show.terminal import print_table
from minitok.support.files import write_text

PROGRAMS = {
    "minitok": ["-m", "minitok", "nmt"],
    "subword-nmt": ["-c", "from subword_nmt.subword_nmt import main; main()"],
}


def _seconds(arguments: list[str]) -> float:
    started = time.perf_counter()
    finished = subprocess.run([sys.executable, *arguments], capture_output=True, check=False)
    if finished.returncode:
        sys.exit(finished.stderr.decode("utf-8", "replace"))
    return time.perf_counter() - started


def _race(step: str, options: list[str], folder: Path, rounds: int) -> list[str]:
    outputs = {name: str(folder / f"{step}.{name}") for name in PROGRAMS}
    times = [
        [
            _seconds([*start, step, *options, "-o", outputs[name]])
            for name, start in PROGRAMS.items()
        ]
        for _ in range(rounds)
    ]
    ours, theirs = map(statistics.median, zip(*times, strict=True))
    is_same = filecmp.cmp(outputs["minitok"], outputs["subword-nmt"], shallow=False)
    return [
        step,
        f"{ours:.1f}",
        f"{theirs:.1f}",
        f"{theirs / ours:.1f}",
        "yes" if is_same else "NO",
    ]


def main(
    corpus: str = "standard", symbols: int = 10_000, rounds: Annotated[int, typer.Option(min=1)] = 3
) -> None:
    """Learn codes from a corpus's training text, and apply them to it. Prints medians."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        text, codes = folder / "train.txt", folder / "learn-bpe.subword-nmt"
        write_text(text, "\n".join(load_corpus(corpus).train) + "\n")
        print(f"{text.stat().st_size / 1e6:.1f} MB, {symbols:,} merges, rounds: {rounds}")
        rows = [
            _race("learn-bpe", ["-i", str(text), "-s", str(symbols)], folder, rounds),
            _race("apply-bpe", ["-i", str(text), "-c", str(codes)], folder, rounds),
        ]
    print_table(["step", "minitok, s", "subword-nmt, s", "times as fast", "same bytes"], rows)


if __name__ == "__main__":
    typer.run(main)
