"""What lets the notebooks run on any corpus, whatever its language and the names of its texts."""

from collections import Counter
from collections.abc import Mapping

import regex

from minitok.corpus import Corpus
from minitok.errors import MinitokError
from minitok.training.word_counts import require_weight

_OPENING_CHARS = 300_000
_SENTENCE_CHARS = 80
_SENTENCE = regex.compile(r"[^\s\p{Sentence_Terminal}][^\n\p{Sentence_Terminal}]*.?")


def heldout_text(corpus: Corpus) -> str:
    """The held-out news or, if the corpus has none, its longest held-out text."""
    return corpus.heldout.get("news") or max(corpus.heldout.values(), key=len)


def heldout_sentence(corpus: Corpus) -> str:
    """A sentence of about one line, on which nothing was trained."""
    sentences: list[str] = _SENTENCE.findall(heldout_text(corpus)[:_OPENING_CHARS])
    closest = min(sentences, key=lambda text: abs(len(text) - _SENTENCE_CHARS), default="")
    return closest[: 2 * _SENTENCE_CHARS]


def common_word(corpus: Corpus, letters: int) -> str:
    """The most common word of this length, in the first pages of the training text.

    If there is none, as in a script without spaces, any run of letters counts as a word.
    """
    text = "\n".join(document[:_OPENING_CHARS] for document in corpus.train)[:_OPENING_CHARS]
    run = rf"[\p{{Ll}}\p{{Lo}}\p{{M}}]{{{letters}}}"
    words: list[str] = regex.findall(rf"(?<= ){run}\b", text)
    words = words or regex.findall(run, text, overlapped=True) or [text[:letters]]
    return Counter(words).most_common(1)[0][0]


def weighted_words(
    domains: Mapping[str, Mapping[str, int]], weights: Mapping[str, int]
) -> Counter[str]:
    """Add up the word counts of the domains. Each counts as many times as its weight says, or once.

    >>> weighted_words({"law": {"art": 2}, "prose": {"art": 1, "kot": 4}}, {"law": 3})
    Counter({'art': 7, 'kot': 4})
    """
    for domain, weight in weights.items():
        if domain not in domains:
            raise MinitokError(
                "There is no domain {name!r}. Choose from {domains}.",
                name=domain,
                domains=", ".join(map(repr, domains)),
            )
        require_weight(weight)
    total: Counter[str] = Counter()
    for domain, words in domains.items():
        total.update({word: count * weights.get(domain, 1) for word, count in words.items()})
    return total
