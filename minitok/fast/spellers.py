"""From words in bytes to ids, one word at a time or many. The twin is the model's `tokenize`."""

from abc import ABC, abstractmethod
from functools import cached_property
from itertools import pairwise, repeat
from operator import add

import numpy as np

from minitok.fast.bpe_bulk import BulkBPE
from minitok.fast.key_table import ABSENT, SHORT_BYTES, Ints, Rows, gather
from minitok.fast.merge_ranks import ImpliedRanks
from minitok.fast.phrases import PhraseBPE, merges_in_stages
from minitok.fast.shortest_bulk import BulkShortestPath
from minitok.models import BPE, Unigram
from minitok.stages.byte_alphabet import ALPHABET, to_alphabet

_SHORT_WORD_BYTES = 60
_NO_MERGE = 2**30 - 1  # Python compares integers more quickly up to here
_PHRASE_BYTES = 24  # "words" that are longer than this on average are phrases


class Speller(ABC):
    batch_bytes: int  # few enough for the arrays to stay in the processor's cache

    @abstractmethod
    def spell_one(self, word: str) -> list[int]: ...

    @abstractmethod
    def _spell_batch(self, words: Rows) -> Rows: ...

    def spell(self, words: Rows) -> Rows:
        """The ids of each word. There must be a word, and none may be empty."""
        starts = np.append(words.starts, len(words.values))
        firsts = np.searchsorted(starts, range(0, starts[-1], self.batch_bytes))
        batches = [
            self._spell_batch(Rows(words.values[starts[a] : starts[b]], words.lengths[a:b]))
            for a, b in pairwise([*firsts, len(words.lengths)])
            if a < b
        ]
        return Rows(*map(np.concatenate, zip(*batches, strict=True)))


class BPESpeller(Speller):
    batch_bytes = 1 << 19

    def __init__(self, model: BPE) -> None:
        self._model = model
        self._byte_ids = [model.visible[character] for character in ALPHABET]
        self._is_implied = model.implied_merges is not None

    def spell_one(self, word: str) -> list[int]:
        """In a short word, a bare loop finds the earliest merge sooner than a heap, or `min`."""
        model, data = self._model, word.encode()
        if model.ignore_merges and (whole := model.visible.get(to_alphabet(data))) is not None:
            return [whole]
        ids = [self._byte_ids[byte] for byte in data]
        if len(ids) > _SHORT_WORD_BYTES or self._is_implied:
            return model.apply_merges(ids)[0]
        rank_of, new_ids = model.ranks.get, self._new_ids
        ids.append(ABSENT)  # so that the last id has a neighbour too
        ranks = [*map(rank_of, pairwise(ids), repeat(_NO_MERGE))]
        while True:
            best = _NO_MERGE
            for rank in ranks:
                if rank < best:
                    best = rank
            if best == _NO_MERGE:
                return ids[:-1]
            at = ranks.index(best)
            ids[at] = joined = new_ids[best]
            del ids[at + 1], ranks[at]
            if at:
                ranks[at - 1] = rank_of((ids[at - 1], joined), _NO_MERGE)
            ranks[at] = rank_of((joined, ids[at + 1]), _NO_MERGE)

    @cached_property
    def _new_ids(self) -> list[int]:
        return list(self._model.merges.values())

    def _spell_batch(self, words: Rows) -> Rows:
        if not self._model.ignore_merges and words.lengths.mean() > _PHRASE_BYTES and self._phrases:
            return self._phrases.spell(words)
        symbols = Rows(np.array(self._byte_ids, np.int32)[words.values], words.lengths)
        if self._model.ignore_merges:  # a word that is itself a token becomes that one symbol
            found, starts = self._whole_ids(words), words.starts
            symbols.values[starts[found != ABSENT]] = found[found != ABSENT]
            symbols = gather(symbols.values, starts, np.where(found != ABSENT, 1, words.lengths))
        return self._bulk.apply_merges(symbols)

    def _whole_ids(self, words: Rows) -> Ints:
        """The token that each word is, or ABSENT."""
        text, starts = to_alphabet(words.values.tobytes()), words.starts
        spelled = map(
            text.__getitem__, map(slice, starts.tolist(), (starts + words.lengths).tolist())
        )
        return np.fromiter(map(self._model.visible.get, spelled, repeat(ABSENT)), np.int32)

    @cached_property
    def _bulk(self) -> BulkBPE:
        return BulkBPE(self._model)

    @cached_property
    def _phrases(self) -> PhraseBPE | None:
        byte_ids = np.array(self._byte_ids, np.int32)
        return PhraseBPE(self._model, byte_ids) if merges_in_stages(self._model) else None


class ImpliedSpeller(BPESpeller):
    """For tiktoken's vocabularies: a pair's rank is the id of the token that it spells."""

    def __init__(self, model: BPE) -> None:
        super().__init__(model)
        self._id_of = model.vocab.get

    def spell_one(self, word: str) -> list[int]:
        text, id_of = to_alphabet(word.encode()), self._id_of
        if len(text) > _SHORT_WORD_BYTES:
            return super().spell_one(word)
        if (whole := id_of(text)) is not None:
            return [whole]
        parts = [*text, " "]  # no token holds a bare space
        ranks = [*map(id_of, map(add, text, parts[1:]), repeat(_NO_MERGE))]
        while True:
            best = _NO_MERGE
            for rank in ranks:  # written out again, since a call for each merge costs up to a tenth
                if rank < best:
                    best = rank
            if best == _NO_MERGE:
                return [*map(self._model.vocab.__getitem__, parts[:-1])]
            at = ranks.index(best)
            parts[at] = joined = parts[at] + parts.pop(at + 1)
            del ranks[at]
            if at:
                ranks[at - 1] = id_of(parts[at - 1] + joined, _NO_MERGE)
            ranks[at] = id_of(joined + parts[at + 1], _NO_MERGE)

    def _whole_ids(self, words: Rows) -> Ints:
        assert isinstance(self._bulk.ranks, ImpliedRanks)
        found, long = self._bulk.ranks.short_ids(words), words.lengths > SHORT_BYTES
        found[long] = super()._whole_ids(
            gather(words.values, words.starts[long], words.lengths[long])
        )
        return found


class ShortestSpeller(Speller):
    batch_bytes = 1 << 16

    def __init__(self, model: Unigram) -> None:
        self._model = model

    def spell_one(self, word: str) -> list[int]:
        """Breadth first: all that one token can reach, then all that two can, and so on."""
        text, id_of = to_alphabet(word.encode()), self._model.beginnings.get
        came_from, starts = {0: 0}, [0]
        while len(text) not in came_from:
            reached = []
            for start in starts:
                for end in range(start + 1, len(text) + 1):
                    if (found := id_of(text[start:end])) is None:
                        break
                    if found >= 0 and end not in came_from:
                        came_from[end] = start
                        reached.append(end)
            starts = sorted(reached)  # a tie goes to the earliest start
        ids, end = [], len(text)
        while end:
            ids.append(self._model.vocab[text[came_from[end] : end]])
            end = came_from[end]
        return ids[::-1]

    def _spell_batch(self, words: Rows) -> Rows:
        return self._bulk.spell(words)

    @cached_property
    def _bulk(self) -> BulkShortestPath:
        return BulkShortestPath(self._model)


def speller_for(model: BPE | Unigram) -> Speller:
    if isinstance(model, Unigram):
        return ShortestSpeller(model)
    implied = model.implied_merges
    if implied is not None and implied.vocab is model.vocab and model.ignore_merges:
        return ImpliedSpeller(model)
    return BPESpeller(model)
