"""The BPE trainers: over bytes and over characters."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import islice

from minitok.bpe import Merges
from minitok.fast.key_table import Rows
from minitok.fast.spellers import BPESpeller
from minitok.models.bpe import BPE
from minitok.stages.byte_alphabet import ALPHABET, BYTE_VOCAB, FALLBACK_TOKENS, from_alphabet
from minitok.support.limits import MAX_VOCAB_BYTES, require_at_most
from minitok.support.messages import translate
from minitok.support.progress import progress_bar
from minitok.training import unused
from minitok.training.counting import WordCounter
from minitok.training.merges import Merge, learn_merges
from minitok.training.pair_index import GAP, Words
from minitok.training.rules import score_function
from minitok.training.scored_merges import learn_scored_merges
from minitok.training.settings import Settings

Trained = tuple[BPE, list[int]]  # with each merge's count
_SPACE = ALPHABET[ord(" ")]


def train_byte_bpe(
    units: Counter[str], settings: Settings, progress: bool, may_clear: bool = False
) -> Trained:
    growth = Growth(BYTE_VOCAB, settings, progress)
    words = WordCounter(settings.word_splitter).count(units).words if settings.superword else units
    words = settings.segmented(words)
    learner = growth.learner(Words.of(Rows.of_words(words), words.values()))
    if may_clear and not (settings.superword or settings.drop_unused):
        units.clear()  # the learner has them as arrays, and the strings take much memory
    if settings.superword:
        growth.grow(learner, min(settings.transition_size, settings.learned_size))
        phrases = BPESpeller(growth.model()).spell(Rows.of_words(units))
        learner = growth.learner(Words.of(phrases, units.values()), settings.max_words)
    growth.grow(learner, settings.learned_size)
    if settings.drop_unused:
        return _refilled(growth, learner, Rows.of_words(words), settings.learned_size)
    return growth.model(), growth.counts


class Growth:
    """A vocabulary that grows by one merge at a time, under the user's limits."""

    def __init__(self, vocab: Mapping[str, int], settings: Settings, progress: bool) -> None:
        self.vocab = dict(vocab)
        self.merges: Merges = {}
        self.counts: list[int] = []
        self.next_id = max(vocab.values()) + 1
        self._tokens = {token_id: token for token, token_id in vocab.items()}
        self._settings = settings
        self._progress = progress
        self._total_length = 0

    def learner(self, words: Words, max_words: int | None = None) -> Iterator[Merge]:
        longest = self._settings.max_token_length

        def allowed(left: int, right: int) -> bool:
            token = self._tokens[left] + self._tokens[right]
            if token in self.vocab or (longest and len(token) > longest):
                return False
            if self._settings.single_digits and any(map(str.isdecimal, token)):  # in a phrase
                return False
            return not max_words or words_in(token) <= max_words

        min_count = self._settings.min_count
        if self._settings.score is None:
            return learn_merges(words, self.next_id, min_count=min_count, allowed=allowed)
        own, spelled = (
            score_function(self._settings.score),
            cache(lambda i: from_alphabet(self._tokens[i])),
        )

        def score(left: int, right: int, count: int) -> float | None:
            return own(spelled(left), spelled(right), count)

        return learn_scored_merges(words, self.next_id, score, allowed, min_count)

    def grow(self, learner: Iterator[Merge], size: int) -> None:
        """Take merges until there are `size` ids, or none is left."""
        wanted = max(size - self.next_id, 0)
        with progress_bar(translate("Merging"), "", wanted, self._progress) as bar:
            for left, right, occurrences in islice(learner, wanted):
                token = self._tokens[left] + self._tokens[right]
                self._total_length += len(token)
                require_at_most(self._total_length, MAX_VOCAB_BYTES, "The length of all the tokens")
                self._tokens[self.next_id] = token
                self.vocab[token] = self.merges[left, right] = self.next_id
                self.counts.append(occurrences)
                self.next_id += 1
                bar.update()

    def model(self) -> BPE:
        return BPE(dict(self.vocab), dict(self.merges))


def words_in(token: str) -> int:
    return 1 + token.count(_SPACE, 1)


def _refilled(growth: Growth, learner: Iterator[Merge], words: Rows, size: int) -> Trained:
    """Drop unused tokens, and spend their places on more merges. One merge adds one at most."""
    while True:
        model = growth.model()
        needed = unused.needed_ids(model, words)
        growth.grow(learner, growth.next_id + size - len(needed))
        if len(growth.merges) == len(model.merges):
            return unused.keeping(model, growth.counts, needed)


def train_character_bpe(words: Counter[str], settings: Settings, progress: bool) -> Trained:
    """Characters are the alphabet. Those that don't fit in it are left to the byte tokens."""
    room = settings.learned_size - len(FALLBACK_TOKENS)
    tokens = [*FALLBACK_TOKENS, *sorted(commonest_characters(words)[:room])]
    vocab = {token: token_id for token_id, token in enumerate(tokens)}
    growth = Growth(vocab, settings, progress)
    rows = [[vocab.get(character, GAP) for character in word] for word in words]
    growth.grow(growth.learner(Words.from_ids(rows, words.values())), settings.learned_size)
    return replace(growth.model(), byte_fallback=True), growth.counts


def commonest_characters(words: Counter[str]) -> list[str]:
    counts: Counter[str] = Counter()
    for word, count in words.items():
        for character in word:
            counts[character] += count
    return sorted(counts, key=lambda character: (-counts[character], character))
