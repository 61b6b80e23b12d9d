"""Separate against joint BPE for pairs of languages, at the same number of learned subwords."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import accumulate
from os.path import commonprefix
from typing import TYPE_CHECKING

import regex

from minitok.errors import MinitokError
from minitok.nmt.codes import numbered_lines
from minitok.nmt.learning import learn
from minitok.nmt.segmenting import Segmenter
from minitok.nmt.vocabulary import get_vocabulary

if TYPE_CHECKING:
    import pandas as pd

_TEST_SHARE = 5  # the last line in so many
_STEM_LETTERS = 4
_NAME = regex.compile(r"(?<=[\p{Ll},]\s)\p{Lu}\p{Ll}{3,}\b")  # a capital inside a sentence


def compare_joint(
    parallel: Mapping[str, str], source: str = "pol", *, symbols: int = 2_000, threshold: int = 2
) -> "pd.DataFrame":
    """Compare separate and joint BPE for `source` and each other language of `parallel`.

    `parallel` maps languages to texts whose lines translate each other, as
    `load_corpus().parallel` does. Codes are learned on the first four fifths of the lines and
    tested on the rest. Each `pair` gets three rows, by `method`:

    - "separate": `symbols` merges for each language.
    - "joint": one set of merges, as many as the separate sets make distinct subwords.
    - "joint + threshold": the same, but each side keeps to subwords it has `threshold` times.

    The columns count both languages together:

    - `words`, `subwords`: the training lines' vocabulary before and after segmentation.
    - `shared`: the share of those subwords that occur in both languages.
    - `names`: capitalised words inside a test sentence whose first four letters or more also open
      one in its translation, as "Trumpa" and "Trump" do. Across scripts there are few.
    - `names_alike`: the share of them whose common beginning is cut at the same places. Under
      "joint", a name that is spelled the same on both sides cannot fail.
    - `unseen`: distinct subwords of the test lines that their language's training lines lack.
    - `fertility`: subwords per word on the test lines.
    """
    import pandas as pd

    if source not in parallel or len(parallel) < 2:
        raise MinitokError(
            "Give {source!r} and another language. There are: {parallel}.",
            source=source,
            parallel=list(parallel),
        )
    lines = {language: _lines(text) for language, text in parallel.items()}
    if len({len(found) for found in lines.values()}) > 1 or len(lines[source]) < _TEST_SHARE:
        sizes = ", ".join(f"{language}: {len(found)}" for language, found in lines.items())
        raise MinitokError(
            "The texts must have the same number of lines, {test_share} or more: {sizes}.",
            test_share=_TEST_SHARE,
            sizes=sizes,
        )
    ours = _Side(lines.pop(source), symbols)
    return pd.DataFrame(
        {"pair": f"{source}-{language}", **row}
        for language, theirs in lines.items()
        for row in _rows((ours, _Side(theirs, symbols)), threshold)
    )


def _lines(text: str) -> list[str]:
    """Blank lines keep their places, so that a missing translation shifts nothing."""
    filled = dict(numbered_lines(text))
    return [filled.get(number + 1, "") for number in range(max(filled, default=0))]


class _Side:
    def __init__(self, lines: list[str], symbols: int) -> None:
        cut = len(lines) - len(lines) // _TEST_SHARE
        self.words, self.test_words = get_vocabulary(lines[:cut]), get_vocabulary(lines[cut:])
        self.names: list[list[str]] = [_NAME.findall(line) for line in lines[cut:]]
        self.codes = learn(self.words, symbols)


def _rows(sides: tuple[_Side, _Side], threshold: int) -> Iterator[dict[str, object]]:
    words = sides[0].words + sides[1].words
    codes = learn(words, len({a + b for side in sides for a, b in side.codes.merges}))
    joint = Segmenter(codes)
    methods = {
        "separate": [Segmenter(side.codes) for side in sides],
        "joint": [joint, joint],
        "joint + threshold": [
            Segmenter(codes, vocabulary=joint.count_subwords(side.words), threshold=threshold)
            for side in sides
        ],
    }
    names = list(_name_pairs(*sides))
    for method, segmenters in methods.items():
        seen: list[set[str]] = []
        unseen, tested = 0, Counter[str]()
        for side, segmenter in zip(sides, segmenters, strict=True):
            seen.append(set(segmenter.count_subwords(side.words)))
            subwords = segmenter.count_subwords(side.test_words)
            unseen += len(subwords.keys() - seen[-1])
            tested += subwords
        alike = sum(_cut_alike(pair, segmenters) for pair in names)
        yield {
            "method": method,
            "words": len(words),
            "subwords": len(seen[0] | seen[1]),
            "shared": len(seen[0] & seen[1]) / len(seen[0] | seen[1]),
            "names": len(names),
            "names_alike": alike / len(names) if names else float("nan"),
            "unseen": unseen,
            "fertility": tested.total() / sum(side.test_words.total() for side in sides),
        }


def _stem_length(*names: str) -> int:
    return len(commonprefix(names))  # noqa: RUF071 (letters, not paths)


def _name_pairs(ours: _Side, theirs: _Side) -> Iterator[tuple[str, str]]:
    for names, translations in zip(ours.names, theirs.names, strict=True):
        for name in names:
            length, closest = max(
                ((_stem_length(name, t), t) for t in translations), default=(0, "")
            )
            if length >= _STEM_LETTERS:
                yield name, closest


def _cut_alike(names: tuple[str, str], segmenters: list[Segmenter]) -> bool:
    stem = _stem_length(*names)
    ours, theirs = (
        [cut for cut in accumulate(map(len, segmenter.split(name))) if cut < stem]
        for name, segmenter in zip(names, segmenters, strict=True)
    )
    return ours == theirs
