"""minitok and its peers by turns, on any folder of UTF-8 text: `python -m benchmarks FOLDER`."""

import argparse
import os
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

from benchmarks.growing_text import grow
from benchmarks.timing import Run, compare
from minitok.corpus import read_text
from minitok.formats.loading import locate
from minitok.stages.patterns import PATTERNS

SUITES = ("train", "encode", "sentences", "phrases", "stream", "commands", "scale", "textbook")
PEERS = ("rustbpe", "tokenizers", "gigatoken")
SENTENCES = 4_000
TEXTBOOK_CHARS, TEXTBOOK_VOCAB = 200_000, 512
BERT = "google-bert/bert-base-multilingual-cased"


def size_of(files: Sequence[Path]) -> str:
    return f"{sum(file.stat().st_size for file in files) / 1e6:,.1f} MB"


def job(name: str, files: Sequence[Path] = (), vocab_size: int = 0) -> Run:
    return ["benchmarks.contenders", name, vocab_size, *files]


def call(kind: str, library: str, tokenizer: str, file: Path) -> Run:
    path = locate(tokenizer)
    path = path / "tokenizer.json" if path.is_dir() else path
    return ["benchmarks.calls", kind, library, path if library == "tokenizers" else tokenizer, file]


@dataclass
class Suites:
    files: list[Path]
    vocab_size: int
    repeats: int
    scratch: Path

    def saved(self, name: str, text: str) -> Path:
        (self.scratch / name).write_text(text, encoding="utf-8")
        return self.scratch / name

    def joined(self, files: list[Path], size: int) -> Path:
        """The first `size` bytes of the files, as one."""
        path = self.scratch / f"first-{size}.txt"
        with path.open("wb") as joined:
            for file in files:
                data = file.read_bytes()[: max(size - joined.tell(), 0)]
                joined.write(data.decode("utf-8", "ignore").encode("utf-8"))
        return path

    @cached_property
    def grown(self) -> list[Path]:
        (self.scratch / "grown").mkdir()
        return grow(self.files, 10**9, self.scratch / "grown")

    def train(self) -> None:
        peers = [peer for peer in PEERS if find_spec(peer)]
        if missing := set(PEERS) - set(peers):
            print(f"Not installed, and left out: {', '.join(sorted(missing))}")
        names = [*peers, "minitok", "minitok, two workers"]
        runs = {name: job(f"train {name}", self.files, self.vocab_size) for name in names}
        compare(f"Training {self.vocab_size:,} tokens on {size_of(self.files)}", runs, self.repeats)

    def encode(self) -> None:
        runs = {name: job(f"encode {name}", self.files) for name in ("tiktoken", "minitok")}
        compare(f"Loading cl100k_base and encoding {size_of(self.files)}", runs, self.repeats)
        runs = {name: job(f"load {name}") for name in ("tiktoken", "minitok")}
        compare("Loading o200k_base and encoding one word", runs, self.repeats)

    def sentences(self) -> None:
        """Spread over all the files, so that they share as few words as sentences usually do."""
        sentence = re.compile(r"(?<=[.!?] )[A-ZŁŚŻ][^.!?\n]{30,300}[.!?]")
        found = [s for file in self.files for s in sentence.findall(read_text(file))]
        chosen = found[:: max(len(found) // SENTENCES, 1)][:SENTENCES]
        file = self.saved("sentences.txt", "\n".join(chosen))
        runs = {
            f"{library}, {kind}": call(kind, library, "cl100k_base", file)
            for kind in ("each", "batch")
            for library in ("tiktoken", "minitok")
        }
        compare(f"{len(chosen):,} sentences ({size_of([file])}), cl100k_base", runs, self.repeats)
        runs = {n: call("each", "minitok", n, file) for n in ("pl-32k", "pl-32k-short")}
        compare("The same, one by one", runs, self.repeats)
        for name in ("pl-32k", BERT):
            runs = {n: call("offsets", n, name, file) for n in ("tokenizers", "minitok")}
            compare(f"The same, one by one with offsets, {name}", runs, self.repeats)

    def phrases(self) -> None:
        file = self.joined(self.files, 3_000_000)
        for name in ("pl-32k-super", "pl-32k-short"):
            runs = {n: call("whole", n, name, file) for n in ("tokenizers", "minitok")}
            compare(f"{name} on {size_of([file])}", runs, self.repeats)

    def stream(self) -> None:
        files = {n: self.saved(f"run-{n}.txt", "\ufffd" * n) for n in (1_000, 2_000, 4_000)}
        runs = {
            f"{library}, {n:,}": call("stream", library, "pl-32k", file)
            for library in ("tokenizers", "minitok")
            for n, file in files.items()
        }
        compare("Decoding a run of U+FFFD, id by id", runs, self.repeats)

    def commands(self) -> None:
        for size in (20_000_000, 200_000_000):
            text, ids = self.joined(self.grown, size), self.scratch / "ids.txt"
            runs: dict[str, Run] = {
                "tiktoken, the whole text at once": job("encode tiktoken", [text]),
                "encode": ["minitok", "encode", "pl-32k", text, "-o", ids],
                "decode": ["minitok", "decode", "pl-32k", ids, "-o", self.scratch / "back.txt"],
                "measure": ["minitok", "measure", "pl-32k", "--text", text],
            }
            compare(f"Commands on one file of {size_of([text])}, with pl-32k", runs, 1)

    def scale(self) -> None:
        size, folder = size_of(self.grown), self.grown[0].parent
        runs = {n: job(f"train {n}", [folder], self.vocab_size) for n in ("gigatoken", "minitok")}
        runs = {name: run for name, run in runs.items() if find_spec(name)}
        compare(f"Training {self.vocab_size:,} tokens on {size}", runs, 1)
        options = ["-o", self.scratch / "ids.bin", "--workers", 1]
        compare(
            f"cl100k_base on {size}",
            {"tokenize": ["minitok", "tokenize", "cl100k_base", folder, *options]},
            1,
        )

    def textbook(self) -> None:
        short = [self.saved("short.txt", read_text(self.files[0])[:TEXTBOOK_CHARS])]
        runs = {n: job(f"train {n}", short, TEXTBOOK_VOCAB) for n in ("minitok", "textbook")}
        compare(f"Training {TEXTBOOK_VOCAB} tokens on {size_of(short)}", runs, 1)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=SUITES, action="append")
    parser.add_argument("--vocab-size", type=int, default=32_000)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    files = sorted(f for f in arguments.folder.resolve().rglob("*") if f.suffix.lower() == ".txt")
    if not files:
        parser.error(f"{arguments.folder} holds no .txt files")
    os.environ["BENCHMARK_PATTERN"] = PATTERNS["cl100k"]
    os.environ["TIKTOKEN_CACHE_DIR"] = str(locate("cl100k_base").parent)
    with tempfile.TemporaryDirectory() as scratch:
        suites = Suites(files, arguments.vocab_size, arguments.repeats, Path(scratch))
        for name in arguments.only or SUITES:
            getattr(suites, name)()


if __name__ == "__main__":
    main()
