"""Reading a corpus's folder, and making sure that tokenizers can be judged on it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from minitok.corpus.reading import read_text, walk
from minitok.errors import MinitokError, warn
from minitok.support.files import composed, in_any_case, name_key
from minitok.support.messages import translatable

ENOUGH_WORDS = 2_000
ENOUGH_WORDS_EACH = 500
WITHOUT_SPACES = translatable(
    "This script has few spaces, so a word here is a whole phrase or line. Fertility still orders "
    "tokenizers on this text, but it cannot be compared with that of another language. Use "
    "characters per token for that."
)
_RUN_OF_WORDS = 10
_MOST_SHARED = 0.03  # texts of one kind share a few formulas
_BYTES_IN_A_WORD = 7


def read_texts_of(folder: Path) -> dict[str, str]:
    """By paths such as train/law.txt and heldout/news.txt."""
    texts = {}
    for role in ("heldout", "parallel", "train"):
        inside = in_any_case(folder, role)
        files, others = walk(inside) if inside.is_dir() else ([], [])
        if not files and (alone := in_any_case(folder, f"{role}.txt")).is_file():  # as from `split`
            inside, files = folder, [alone]
        if not files and role != "parallel":
            raise MinitokError(
                "There is no corpus {name}. Choose standard, sample, or a folder that has "
                "train/*.txt and heldout/*.txt.",
                name=folder,
            )
        for path in files:
            name = composed(path.relative_to(inside).with_suffix("").as_posix())
            is_text = path.suffix.lower() == ".txt" and (role == "train" or "/" not in name)
            if not is_text or name == "mean" or f"{role}/{name}.txt" in texts:
                raise MinitokError(
                    "{path} cannot be in a corpus. Each text is a .txt file with a name of its "
                    "own, other than mean, and only train/ may have folders.",
                    path=path,
                )
            texts[f"{role}/{name}.txt"] = read_text(path)
        if others:
            warn("Skipped, as hidden or as a broken link: {path}.", path=others[0])
    return dict(sorted(texts.items()))


def require_fair_test(training: list[str], heldout: Mapping[str, str]) -> None:
    sizes = {name: _words_in(text) for name, text in heldout.items()}
    shortest = min(sizes, key=sizes.__getitem__)
    if sum(sizes.values()) < ENOUGH_WORDS or sizes[shortest] < ENOUGH_WORDS_EACH:
        raise MinitokError(
            "The held-out text is too short to tell tokenizers apart: {name}.txt has {words:,} "
            "words. Give {total:,} or more in all, and {each} in each file.",
            name=shortest,
            words=sizes[shortest],
            total=ENOUGH_WORDS,
            each=ENOUGH_WORDS_EACH,
        )
    runs = {name: set(_runs_in(text)) for name, text in heldout.items()}
    anywhere = set[int]().union(*runs.values())
    seen = {run for text in training for run in anywhere.intersection(_runs_in(text))}
    for name, own in runs.items():
        if len(own & seen) > _MOST_SHARED * len(own):
            raise MinitokError(
                "{share:.0%} of heldout/{name}.txt is also in the training text. Take it out of "
                "one of them. `minitok split` divides a text with no line in both parts.",
                share=len(own & seen) / len(own),
                name=name,
            )
    if lacks_spaces(heldout.values()):
        warn(WITHOUT_SPACES)


def _runs_in(text: str) -> Iterator[int]:
    """Each run of ten words, whatever the layout and the letter case."""
    words = re.findall(r"\w+", name_key(text))
    return map(hash, zip(*(words[start:] for start in range(_RUN_OF_WORDS)), strict=False))


def _words_in(text: str) -> int:
    return len(text.encode()) // _BYTES_IN_A_WORD if lacks_spaces([text]) else len(text.split())


def lacks_spaces(texts: Iterable[str]) -> bool:
    return any(len(text) > 16 * len(text.split()) for text in texts)


def looks_polish(text: str) -> bool:
    """No other large language has these letters, which make up about 4% of Polish.

    >>> looks_polish("Żaba śpi"), looks_polish("Žába spí")
    (True, False)
    """
    is_too_short_to_tell = len(text) < 300 and text.isascii()
    return is_too_short_to_tell or sum(map(text.lower().count, "łśżźń")) > 0.006 * len(text)
