"""Two ways to an unearned place: training on the held-out set, and copying.

A vocabulary remembers its training text: a name that is common there becomes a token. So spellings
that the corpus's training text cannot explain are evidence of a leak.

Two tokenizers trained on nearly the same text still differ in a few tokens in a hundred. A copy has
next to no useful tokens of its own, however it was renumbered, cut down or padded.
"""

import os
import subprocess
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain
from pathlib import Path
from typing import Self

import regex

from minitok.corpus import Corpus
from minitok.corpus.corpora import text_hash
from minitok.formats.loading import PRETRAINED, locate
from minitok.support.files import name_key, sha256_of
from minitok.support.messages import translatable
from minitok.tokenizer import Tokenizer
from minitok.workshop.submissions.findings import Said, say
from minitok.workshop.submissions.vocabulary import ordinary_tokens

# docs/submissions.md has the calibration of all these numbers.
TELLTALES = 30
TELLTALES_KNOWN = 20
UNEXPLAINED_MARGIN = 3  # a share of a handful is often high by chance

_AFTER_SPACE = regex.compile(r"(?<= )\p{L}+").findall
_BEFORE_SPACE = regex.compile(r"\p{L}++(?=\p{P}*\s)").findall
_WORDS = regex.compile(r"\p{L}+").findall

OWN_SHARE = 0.025
OWN_MARGIN = 6  # the first few hundred merges are much the same on any Polish text


def _prefix_counter(counts: Mapping[str, int]) -> Callable[[str], int]:
    """Once words are sorted, all those with the same start lie side by side."""
    words = sorted(counts)
    before = [0, *accumulate(map(counts.__getitem__, words))]
    return lambda start: (
        before[bisect_left(words, start + "\U0010ffff")] - before[bisect_left(words, start)]
    )


class _Words:
    """The words of some texts, which can be counted by how they start or end."""

    def __init__(self, texts: Iterable[str]) -> None:
        counts: Counter[str] = Counter()
        for piece, count in Counter(chain.from_iterable(map(str.split, texts))).items():
            for word in _WORDS(piece):
                counts[word] += count
        self._forwards = _prefix_counter(counts)
        self._backwards = _prefix_counter({word[::-1]: count for word, count in counts.items()})

    def starting_with(self, letters: str) -> int:
        return self._forwards(letters)

    def ending_with(self, letters: str) -> int:
        return self._backwards(letters[::-1])

    def edged_with(self, letters: str) -> int:
        return self.starting_with(letters) + self.ending_with(letters)


# A token may have its space in front, behind or nowhere. Each view finds the letters in tokens
# of one kind, counts the words that could have given them, and has a share that is too high.
VIEWS = (
    (_AFTER_SPACE, _Words.starting_with, 0.35),
    (_BEFORE_SPACE, _Words.ending_with, 0.35),
    (_WORDS, _Words.edged_with, 0.25),
)


class LeakDetector:
    def __init__(self, corpus: Corpus) -> None:
        self._training = _Words(corpus.train)
        self._heldout = _Words(corpus.heldout.values())
        self._telltales = {name: self._telltales_of(t) for name, t in corpus.heldout.items()}

    def _telltales_of(self, text: str) -> list[str]:
        """The text's commonest words that the training text lacks."""
        words = (word for word, _ in Counter(_AFTER_SPACE(text)).most_common())
        return [word for word in words if not self._training.starting_with(word)][:TELLTALES]

    def _unexplained(
        self, spellings: set[str], count: Callable[[_Words, str], int]
    ) -> tuple[list[str], int]:
        """Of the spellings too rare in the training text: those held out, and how many in all.

        The last tokens to be learned show how common a spelling had to be. Other honest text
        brings many tokens far below that bar, but few of them are commoner in the held-out set.
        """
        counts = {letters: count(self._training, letters) for letters in sorted(spellings)}
        bar = sorted(counts.values())[len(counts) // 10] if counts else 0
        rare = [letters for letters, times in counts.items() if times <= bar // 2]
        return [s for s in rare if count(self._heldout, s) > counts[s]], len(rare)

    def sign(self, tokens: Iterable[bytes]) -> Said | None:
        """The evidence, if there is enough of it."""
        text = b"\0".join(tokens).decode("utf-8", "replace")
        # This test still works when much other text dilutes the second.
        spellings = set(_WORDS(text))
        for name, telltales in self._telltales.items():
            if len(known := [word for word in telltales if word in spellings]) >= TELLTALES_KNOWN:
                message = translatable(
                    "Of {total} words peculiar to the held-out text {name!r}, {count} are tokens, "
                    "such as {examples}."
                )
                examples = ", ".join(known[:5])
                return say(message, total=TELLTALES, name=name, count=len(known), examples=examples)
        for find, count, share in VIEWS:
            heldout, rare = self._unexplained(set(find(text)), count)
            if len(heldout) >= share * rare + UNEXPLAINED_MARGIN:
                message = translatable(
                    "Of {total} tokens that the corpus's training text does not explain, {count} "
                    "are common in the held-out set, such as {examples}."
                )
                examples = ", ".join(sorted(heldout, key=len, reverse=True)[:5])
                return say(message, total=rare, count=len(heldout), examples=examples)
        return None


@dataclass(frozen=True)
class Signature:
    fingerprint: str
    learned: list[bytes]  # the tokens of two bytes or more, in the order of their ids
    used: set[bytes]  # those of them that the measured texts need

    @classmethod
    def of(cls, tokenizer: Tokenizer, texts: list[str]) -> Self:
        learned = {i: token for i, token in ordinary_tokens(tokenizer).items() if len(token) > 1}
        ids = {i for text in texts for i in tokenizer.encode(text, add_special_tokens=False)}
        used = {learned[i] for i in ids & learned.keys()}
        return cls(fingerprint(tokenizer), list(learned.values()), used)

    def original_among(self, others: "dict[str, Signature]") -> str | None:
        """The name of the one that this is a copy of, if any."""
        allowed = max(OWN_SHARE * len(self.used) - OWN_MARGIN, 0)
        # A large vocabulary holds nearly all of any small one, so only its start is compared.
        own = {
            name: len(self.used.difference(other.learned[: len(self.learned)]))
            for name, other in others.items()
        }
        by_likeness = {n: (own[n], others[n].fingerprint != self.fingerprint) for n in others}
        nearest = min(own, key=by_likeness.__getitem__, default=None)
        return nearest if self.used and nearest and own[nearest] <= allowed else None

    def shipped_original(self, exactly: bool) -> str | None:
        """A proven recipe is its author's own work, unless it gives `exactly` one of our files."""
        if exactly:
            return next((n for n in PRETRAINED if sha256_of(locate(n)) == self.fingerprint), None)
        return self.original_among(shipped())


def fingerprint(tokenizer: Tokenizer) -> str:
    """The SHA-256 of the file as minitok saves it, whatever an editor or Git did to it since."""
    return text_hash(tokenizer.to_json())


@cache
def shipped() -> dict[str, Signature]:
    return {name: Signature.of(Tokenizer.load(name), []) for name in PRETRAINED}


def ages(participants: Path) -> dict[str, int]:
    """For each file under the folder, how many commits ago it last changed on this branch.

    Commits are counted because their dates are whatever their authors say. Without Git this is {}.
    """
    log = ["log", "--first-parent", "-m", "--name-only", "--relative", "-z", "--format=%x01", "."]
    found: dict[str, int] = {}
    with suppress(OSError):
        done = subprocess.run(["git", *log], cwd=participants, capture_output=True, check=False)
        for age, commit in enumerate(os.fsdecode(done.stdout).split("\x01")):
            for path in commit.split("\0"):
                found.setdefault(name_key(path.lstrip("\n")), age)
    return found
