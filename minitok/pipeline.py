"""The four stages in a row. `encode_plainly` is the whole idea, and the rest gives its ids."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, get_args

from minitok.core.encoding import Encoding, Token, Tokens, in_columns
from minitok.core.parts import Parts
from minitok.errors import MinitokError
from minitok.fast.offsets import byte_offsets, word_pieces
from minitok.fast.word_encoders import word_encoder
from minitok.stages import normalizers, pre_tokenizers
from minitok.stages.added_tokens import AddedToken, Segment, SpecialMode, TokenFinder
from minitok.stages.aligned import Aligned
from minitok.stages.lengths import Truncation
from minitok.stages.post_processors import Control, PostProcessor

_HEAD_CHARS = 64


def encode_plainly(parts: Parts, text: str) -> list[int]:
    """Normalize the text, cut it into words, spell each word in tokens, and add control tokens.

    >>> from minitok.models import WordPiece
    >>> from minitok.core.presets import bert_parts
    >>> vocab = {"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "kot": 3, "##ek": 4, "!": 5}
    >>> encode_plainly(bert_parts(WordPiece(vocab), normalizers.Lowercase()), "Kotek!")
    [1, 3, 4, 5, 2]
    """
    normalized = parts.normalizer.normalize_str(text) if parts.normalizer else text
    words = parts.pre_tokenizer.split(normalized) if parts.pre_tokenizer else [normalized]
    ids = [token_id for word in words for token_id, _, _ in parts.model.tokenize(word)]
    return parts.post_processor.add_controls(ids) if parts.post_processor else ids


class Stretch(NamedTuple):
    """Normalized text: an added token, or what lies between two, cut into words."""

    text: Aligned
    added: AddedToken | None
    words: list[Aligned]


class TextToTokens:
    """What a `Tokenizer` runs. It adds three things to `encode_plainly`.

    `segments` first cuts out added tokens, such as `<|endoftext|>`, which skip the stages. Then
    `ids` for one text, and `ids_of_each` for many, do the work for each distinct word only once.
    Or `stretches` and `tokens` carry every character's origin along, which is several times slower.
    """

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._normalizer = parts.normalizer or normalizers.Sequence([])
        self._pre_tokenizer = parts.pre_tokenizer or pre_tokenizers.Sequence([])
        hidden = frozenset(i for t, i in parts.special_tokens.items() if t in parts.model.vocab)
        self._model = parts.model.hiding(hidden)
        self._encoder = word_encoder(parts.pre_tokenizer, self._model)
        self._offsets = byte_offsets(parts, self._encoder)
        self._word_pieces = word_pieces(parts, self._model)
        self._post_processor = parts.post_processor or PostProcessor()
        self._marks_the_start = pre_tokenizers.marks_the_start(parts.pre_tokenizer)
        self._is_always_plain = not parts.normalizer and all(t.special for t in parts.added_tokens)
        self._finders: dict[tuple[str, bool], TokenFinder] = {}

    def segments(self, text: str, special: SpecialMode, normalized: bool = False) -> list[Segment]:
        """Cut round the added tokens that are looked for before, or after, normalizing."""
        segments = list(self._finder(special, normalized).segments(text))
        for _, _, token in segments if special == "raise" else ():
            if token and token.special:
                raise MinitokError(
                    "The text holds the special token {content!r}. Pass special='parse' to read "
                    "it as that token, or special='text' to spell it out.",
                    content=token.content,
                )
        return segments

    def _finder(self, special: SpecialMode, normalized: bool) -> TokenFinder:
        if (special, normalized) not in self._finders:
            if special not in get_args(SpecialMode):
                raise MinitokError(
                    "special is {special!r}, not one of {choices}.",
                    special=special,
                    choices=get_args(SpecialMode),
                )
            spell = self._normalizer.normalize_str if normalized else str
            self._finders[special, normalized] = TokenFinder(
                {
                    spell(token.content): token
                    for token in self._parts.added_tokens
                    if token.normalized == normalized and (special != "text" or not token.special)
                }
            )
        return self._finders[special, normalized]

    def ids(self, text: str, special: SpecialMode) -> list[int]:
        if (normal := self._normalized_if_plain(text, special)) is not None:
            return self._encoder.encode(normal, True)
        return self.ids_of_segments(text, self.segments(text, special), special)

    def ids_of_each(self, texts: list[str], special: SpecialMode) -> list[list[int]]:
        """Short texts are encoded together, as quickly as one long one."""
        plain = [self._normalized_if_plain(text, special) for text in texts]
        rows = iter(self._encoder.encode_all([text for text in plain if text is not None]))
        return [
            self.ids(text, special) if normal is None else next(rows)
            for text, normal in zip(texts, plain, strict=True)
        ]

    def tokens_of(self, text: str, special: SpecialMode) -> Tokens:
        """There are two short cuts, for a text that reaches the pre-tokenizer unchanged."""
        is_unchanged = self._normalized_if_plain(text, special) == text
        if is_unchanged and self._offsets is not None:
            ids = self._encoder.encode(text, True)
            offsets = self._offsets.of(ids)
        elif is_unchanged and self._word_pieces is not None:
            ids, offsets = self._word_pieces.of(text)
        else:
            return in_columns(
                self.tokens(self.stretches(text, self.segments(text, special), special))
            )
        return ids, list(map(self._parts.tokens_by_id.__getitem__, ids)), offsets

    def _normalized_if_plain(self, text: str, special: SpecialMode) -> str | None:
        """The choice of a way. None, for the long one, if the text spells an added token."""
        if special == "text" and self._is_always_plain:
            return text
        if self._finder(special, False).finds_any(text) or not self._keeps_the_start(text):
            return None
        normal = self._normalizer.normalize_str(text)
        return None if self._finder(special, True).finds_any(normal) else normal

    def _keeps_the_start(self, text: str) -> bool:
        """False if it matters, and the normalizer drops the first character."""
        if not (self._marks_the_start and self._parts.normalizer):
            return True
        head = self._normalizer.normalize(Aligned.of(text[:_HEAD_CHARS]))
        return bool(head.text) and head.origin()[0] == 0

    def ids_of_segments(
        self, text: str, segments: list[Segment], special: SpecialMode
    ) -> list[int]:
        ids = []
        for start, end, added in segments:
            if added:
                ids.append(added.id)
                continue
            normal = self._normalizer.normalize_str(text[start:end])
            for low, high, added in self.segments(normal, special, normalized=True):
                at_start = start == low == 0 and self._keeps_the_start(text[:end])
                ids += [added.id] if added else self._encoder.encode(normal[low:high], at_start)
        return ids

    def stretches(
        self, text: str, segments: list[Segment], special: SpecialMode
    ) -> Iterator[Stretch]:
        original = Aligned.of(text)
        for start, end, added in segments:
            if added:
                yield Stretch(original.slice(start, end), added, [])
                continue
            normal = self._normalizer.normalize(original.slice(start, end))
            for low, high, added in self.segments(normal.text, special, normalized=True):
                part = normal.slice(low, high)
                at_start = start == low == 0 and self._keeps_the_start(text[:end])
                words = [] if added else self._pre_tokenizer.split_aligned(part, at_start)
                yield Stretch(part, added, words)

    def tokens(self, stretches: Iterable[Stretch]) -> list[Token]:
        names, tokens = self._parts.tokens_by_id, []
        for text, added, words in stretches:
            if added:
                tokens.append(Token(added.id, text.text, text.origin()))
            for word in words:
                for token_id, start, end in self._model.tokenize(word.text):
                    tokens.append(Token(token_id, names[token_id], word.origin(start, end)))
        return tokens

    def post_process(
        self, texts: Sequence[Tokens], with_controls: bool, truncation: Truncation | None
    ) -> Encoding:
        layout = self._post_processor.layout(is_pair=len(texts) == 2)
        if not with_controls:
            layout = [part for part in layout if not isinstance(part, Control)]
        if truncation:
            controls = sum(isinstance(part, Control) for part in layout)
            kept = truncation.kept([len(ids) for ids, _, _ in texts], controls)
            texts = [
                (a[part], b[part], c[part]) for (a, b, c), part in zip(texts, kept, strict=True)
            ]
        return Encoding.laid_out(layout, texts, self._post_processor)
