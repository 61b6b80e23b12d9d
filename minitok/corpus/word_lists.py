"""Lists of words with their counts, as a source to train on. BPE needs nothing else of a text.

They come from Robyn Speer's `wordfreq` package, whose data is under CC BY-SA 4.0. It gathered them
from Wikipedia, subtitles, news, books, the web and social media, up to 2021.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from itertools import chain

import regex

from minitok.errors import MinitokError

PREFIX = "wordfreq:"
WORDS_IN_A_LIST = 10**8
# A list has no lines, and a word that opens one has a capital and no space. Names do so more often.
_OPENS_A_LINE, _OPENS_IF_A_NAME = 0.03, 0.09
_WORD = regex.compile(r"[\p{L}\p{M}]+(?:'\p{L}+)?")
_WITHOUT_SPACES = ("ja", "zh")
_USUAL_CAPITALS = 0.2  # the share for a word of which the texts say nothing
_STEM_LETTERS = (4, 6)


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
    capital_share = _capital_shares(seen)
    space, counts = " " * (language not in _WITHOUT_SPACES), Counter[str]()
    for centibels, words in enumerate(wordfreq.get_frequency_list(language)):
        count = round(WORDS_IN_A_LIST * 10 ** (-centibels / 100))
        for word in filter(_WORD.fullmatch, words):  # its numbers are placeholders
            capitals = round(count * capital_share(word))
            counts[space + word.capitalize()] += capitals
            counts[space + word] += count - capitals
            counts[word.capitalize()] += round(_OPENS_A_LINE * count + _OPENS_IF_A_NAME * capitals)
    return dict(+counts)


def require_shares(names: Collection[str], shared: Collection[str], has_text: bool) -> None:
    """A list stands for so much text that it would drown any other."""
    for name in names:
        if has_text and name.lower().startswith(PREFIX) and name not in shared:
            raise MinitokError("Give {name} a share of the whole, such as 50%.", name=name)


def _capital_shares(seen: Counter[str]) -> Callable[[str], float]:
    """A form that the texts lack, such as `Warszawą`, goes by the words that begin as it does."""
    stems = Counter((word[:letters], letters) for word in seen for letters in _STEM_LETTERS)

    def share(word: str) -> float:
        capital, guess = word.capitalize(), _USUAL_CAPITALS
        sightings = [(stems[capital[:n], n], stems[word[:n], n]) for n in _STEM_LETTERS]
        for capitals, others in (*sightings, (seen[capital], seen[word])):
            guess = (capitals + guess) / (capitals + others + 1)
        return guess

    return share
