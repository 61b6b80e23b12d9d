"""Lists of words with their counts, as a source to train on. BPE needs nothing else of a text.

They come from Robyn Speer's `wordfreq` package, whose data is under CC BY-SA 4.0. It gathered them
from Wikipedia, subtitles, news, books, the web and social media, up to 2021.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

import regex

from minitok.errors import MinitokError

PREFIX = "wordfreq:"
WORDS_IN_A_LIST = 10**8
_WORD = regex.compile(r"[\p{L}\p{M}]+(?:'\p{L}+)?")
_WITHOUT_SPACES = ("ja", "zh")
_USUAL_CAPITALS = 0.2  # the share of a word that the texts do not have
_USUAL_COUNTS_AS = 2  # so many sightings


def word_list(language: str, cased_like: Iterable[str] = ()) -> dict[str, int]:
    """Each word, after a space, with its count in a hundred million words of that language.

    The lists are in lower case. So a word's count is shared between two spellings, with and without
    a capital, as the texts of `cased_like` share it.
    """
    try:
        import wordfreq
    except ImportError:
        raise MinitokError('Word lists need an extra. Run: pip install ".[wordfreq]"') from None
    if language not in (known := sorted(wordfreq.available_languages())):
        raise MinitokError(
            "There is no word list for {language!r}. Choose from {choices}.",
            language=language,
            choices=", ".join(known),
        )
    seen = Counter(chain.from_iterable(map(_WORD.findall, cased_like)))
    space, counts = " " * (language not in _WITHOUT_SPACES), Counter[str]()
    for centibels, words in enumerate(wordfreq.get_frequency_list(language)):
        count = round(WORDS_IN_A_LIST * 10 ** (-centibels / 100))
        for word in filter(_WORD.fullmatch, words):  # its numbers are placeholders
            capitals = seen[word.capitalize()] + _USUAL_CAPITALS * _USUAL_COUNTS_AS
            share = capitals / (seen[word] + seen[word.capitalize()] + _USUAL_COUNTS_AS)
            counts[space + word.capitalize()] += round(count * share)
            counts[space + word] += count - round(count * share)
    return dict(+counts)
