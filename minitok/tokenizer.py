"""The `Tokenizer`: normalizer, pre-tokenizer, model and post-processor in a row."""

import dataclasses
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from minitok import adding
from minitok.bpe import Merges
from minitok.chat.builtin import CHAT_FORMATS
from minitok.core.decoding import IdsToText
from minitok.core.encoding import Encoding, Trace, in_columns, resolve_padding, resolve_truncation
from minitok.core.parts import Parts, distinct_tokens
from minitok.errors import MinitokError, warn
from minitok.formats import merge_lists
from minitok.formats.folder_saving import save_folder
from minitok.formats.gguf_file import write_gguf
from minitok.formats.loading import load_parts
from minitok.formats.tiktoken_file import left_out_of_tiktoken, to_tiktoken
from minitok.formats.tokenizer_json import to_json
from minitok.pipeline import TextToTokens
from minitok.stages.added_tokens import SpecialMode
from minitok.stages.aligned import well_formed
from minitok.stages.lengths import Padding, Side, Truncation
from minitok.support.arguments import (
    ArgumentError,
    checked_methods,
    require_fitting,
    require_text,
    require_used,
)
from minitok.support.files import PathLike, write_text
from minitok.training import resizing, shortest_path, trainer
from minitok.training.mixing import Texts
from minitok.training.settings import Settings

if TYPE_CHECKING:
    from minitok.chat_encoding import ChatEncoder


@checked_methods
@dataclasses.dataclass(frozen=True, repr=False, eq=False)
class Tokenizer(Parts):
    """Text to ids and back. A tokenizer never changes: `replace` and `with_…` return new ones.

    >>> tok = Tokenizer.train("kot i kotek", vocab_size=258)
    >>> tok.encode("koty")
    [257, 121]
    >>> tok.decode([257, 121])
    'koty'
    """

    # Making one

    @classmethod
    def train(
        cls,
        texts: Texts,
        vocab_size: int = Settings.vocab_size,
        pattern: str | None = Settings.pattern,
        special_tokens: Iterable[str] = (),
        *,
        workers: int = 1,
        executor: Executor | None = None,
        min_word_count: int = 1,
        progress: bool = True,
        **settings: Any,
    ) -> Self:
        """Learn from a string, several strings, `Weighted` texts, or words with their counts.

        `minitok/training/settings.py` lists the further `settings`, such as `score`.
        """
        settings |= {"vocab_size": vocab_size, "pattern": pattern, "special_tokens": special_tokens}
        require_fitting(Settings, settings | {"special_tokens": ()}, "train")
        counting = {"workers": workers, "executor": executor, "floor": min_word_count}
        return cls._of(trainer.train(texts, Settings(**settings), progress, **counting))

    @classmethod
    def load(
        cls, source: PathLike, *, pattern: str | None = None, lowercase: bool | None = None
    ) -> Self:
        """Read a file, a folder, a hub name, "cl100k_base", "o200k_base", "pl-32k" and so on.

        `pattern` is for a .tiktoken file and `lowercase` for a vocab.txt, which don't say.
        """
        return cls._of(load_parts(source, pattern=pattern, lowercase=lowercase))

    @classmethod
    def convert(
        cls,
        source: PathLike,
        *,
        pattern: str | None = None,
        lowercase: bool | None = None,
        merges_key: str | None = None,
    ) -> Self:
        """Like `load`, but it also reads home-made JSON. For no splitting, pass pattern="none"."""
        parts = load_parts(
            source, pattern=pattern, lowercase=lowercase, homemade=True, merges_key=merges_key
        )
        return cls._of(parts)

    @classmethod
    def from_merges(
        cls,
        merges: Mapping[Any, int] | Iterable[Any],
        pattern: str | None = None,
        special_tokens: merge_lists.SpecialTokens = (),
    ) -> Self:
        """Wrap merges of your own, keeping their ids. Pass the pattern that they were trained with.

        >>> Tokenizer.from_merges({(97, 97): 256}).encode("aaa")
        [256, 97]
        """
        return cls._of(merge_lists.from_merges(merges, pattern, special_tokens))

    @classmethod
    def _of(cls, parts: Parts) -> Self:
        return cls(**parts.as_dict())

    def replace(self, **parts: Any) -> Self:
        """A copy with other parts, as in `tok.replace(normalizer=NFC())`.

        `named_tokens` join those that are there. To drop one, give it the value None.
        """
        require_fitting(Parts, parts, "replace")
        if "named_tokens" in parts:
            named = {**self.named_tokens, **parts["named_tokens"]}
            parts["named_tokens"] = {role: token for role, token in named.items() if token}
        return dataclasses.replace(self, **parts)

    def with_tokens(self, contents: Iterable[str], *, special: bool = False) -> Self:
        """A copy with these tokens added. New ones take the next free ids.

        Every text still decodes as it did. A token that would change that is refused.
        """
        contents = distinct_tokens(contents)
        return self._of(
            adding.harmless(self, super().with_tokens(contents, special=special), contents)
        )

    def with_vocab_size(self, vocab_size: int) -> Self:
        """This BPE tokenizer as it was when training had reached `vocab_size` tokens."""
        return self._of(resizing.truncated(self, vocab_size))

    def extend(
        self,
        texts: Texts,
        vocab_size: int,
        *,
        min_count: int = 1,
        max_token_length: int | None = None,
        max_words: int | None = None,
        workers: int = 1,
        progress: bool = True,
    ) -> Self:
        """Learn more merges, up to `vocab_size` tokens in all. Every old token keeps its id.

        Missing bytes are added first. In a superword tokenizer, new tokens have at most as many
        words as the longest old one, or `max_words`.
        """
        settings = Settings(
            vocab_size=vocab_size, min_count=min_count, max_token_length=max_token_length
        )
        return self._of(resizing.extended(self, texts, settings, max_words, workers, progress))

    def with_dropout(self, probability: float, seed: int | None = None) -> Self:
        """A copy that skips each merge with this probability, and so varies its spellings."""
        model = dataclasses.replace(resizing.bpe_of(self), dropout=probability, seed=seed)
        return self.replace(model=model)

    def with_shortest_path(self) -> Self:
        """A copy with the same tokens and ids, which spells each word in the fewest of them.

        >>> tok = Tokenizer.from_merges({(98, 99): 256, (97, 98): 257, (99, 100): 258})
        >>> tok.encode("abcd"), tok.with_shortest_path().encode("abcd")
        ([97, 256, 100], [257, 258])
        """
        return self._of(shortest_path.with_shortest_path(self))

    def with_chat_template(self, template: str) -> Self:
        """A copy with a Jinja template, or with "chatml" or "llama-3.1" and its control tokens."""
        config = {key: value for key, value in self.config.items() if key != "chat_template"}
        if builtin := CHAT_FORMATS.get(template.lower()):
            return self.with_tokens(builtin.control_tokens, special=True).replace(
                chat_template=builtin.template,
                named_tokens=builtin.named_tokens,
                config=config,
            )
        if "{" not in template:
            raise MinitokError(
                "There is no chat template {template!r}. Choose {choices}, or give one in Jinja.",
                template=template,
                choices=", ".join(CHAT_FORMATS),
            )
        return self.replace(chat_template=template, config=config)

    # Saving

    def save(self, path: PathLike) -> None:
        """Write `tokenizer.json`, or another format if the name ends in .tiktoken or .gguf."""
        is_folder = Path(path).is_dir() or os.fspath(path).endswith(("/", os.sep))
        path = Path(path) / "tokenizer.json" if is_folder else Path(path)
        if path.suffix.lower() == ".tiktoken":
            write_text(path, to_tiktoken(self))
            warn(left_out_of_tiktoken(self))
        elif path.suffix.lower() == ".gguf":
            write_gguf(self, path)
        else:
            write_text(path, to_json(self))

    def save_pretrained(self, folder: PathLike) -> None:
        """Write a folder for `AutoTokenizer.from_pretrained`, chat template included."""
        save_folder(self, Path(folder))

    def to_json(self) -> str:
        return to_json(self)

    # Encoding

    def encode(
        self, text: str, *, special: SpecialMode = "text", add_special_tokens: bool = True
    ) -> list[int]:
        """The ids of the whole text, never truncated or padded.

        A special token's spelling in the text is ordinary "text", unless you "parse" it as the
        token or "raise" an error.
        """
        ids = self._to_tokens.ids(well_formed(text), special)
        processor = self.post_processor
        return processor.add_controls(ids) if processor and add_special_tokens else ids

    def encode_batch(
        self,
        texts: Iterable[str],
        *,
        special: SpecialMode = "text",
        add_special_tokens: bool = True,
    ) -> list[list[int]]:
        checked = [well_formed(require_text(t, "Each text of a batch")) for t in _several(texts)]
        rows, processor = self._to_tokens.ids_of_each(checked, special), self.post_processor
        return list(map(processor.add_controls, rows)) if processor and add_special_tokens else rows

    def __call__(
        self, text: str | tuple[str, str], pair: str | None = None, **options: Any
    ) -> Encoding:
        """One text or a pair, with offsets and masks. The options are those of `batch`."""
        if pair is None:
            pair = options.pop("text_pair", None)
        item: Any = text if pair is None else (text, pair)
        return self.batch([item], **options)[0]

    def batch(
        self,
        texts: Iterable[str | tuple[str, str]],
        *,
        special: SpecialMode = "text",
        add_special_tokens: bool = True,
        max_length: int | None = None,
        truncation: bool | str | Truncation | None = None,
        padding: bool | str | Padding | None = None,
        padding_side: Side | None = None,
        pad_to_multiple_of: int | None = None,
    ) -> list[Encoding]:
        """Encode texts or pairs. Truncation and padding default to the tokenizer's own."""
        cut = resolve_truncation(truncation, max_length, self)
        fill = resolve_padding(padding, max_length, self, padding_side, pad_to_multiple_of)
        encodings = []
        for item in _several(texts):
            tokens = [self._to_tokens.tokens_of(well_formed(t), special) for t in _one_or_two(item)]
            encodings.append(self._to_tokens.post_process(tokens, add_special_tokens, cut))
        if fill:
            length = fill.target(max(map(len, encodings), default=0))
            for encoding in encodings:
                encoding.pad(length, fill)
        return encodings

    def trace(self, text: str, *, special: SpecialMode = "text") -> Trace:
        """What each of the four stages makes of `text`."""
        text = well_formed(text)
        stages = self._to_tokens
        stretches = list(stages.stretches(text, stages.segments(text, special), special))
        words = [word for s in stretches for word in ([s.text] if s.added else s.words)]
        tokens = stages.tokens(stretches)
        return Trace(
            text,
            "".join(stretch.text.text for stretch in stretches),
            [(word.text, word.origin()) for word in words],
            tokens,
            self._to_tokens.post_process([in_columns(tokens)], True, None),
        )

    def apply_chat_template(
        self,
        messages: Sequence[Mapping[str, Any]],
        *,
        tokenize: bool = True,
        add_generation_prompt: bool = False,
        continue_final_message: bool | str = False,
        tools: Sequence[Mapping[str, Any]] | None = None,
        documents: Sequence[Mapping[str, Any]] | None = None,
        chat_template: str | None = None,
        max_length: int | None = None,
        truncation: bool | str | Truncation | None = None,
        padding: bool | str | Padding | None = None,
        return_dict: bool = False,
        return_assistant_tokens_mask: bool = False,
        **variables: Any,
    ) -> Any:
        """The chat as ids, as a string, or as a dict of `input_ids` and their masks.

        In the ids, only the template can write a control token: a message that spells one stays
        text. The string cannot keep the two apart, so never encode it yourself.
        """
        from minitok.chat import rendering, sandbox  # Jinja is slow to import

        template = rendering.choose_template(self, chat_template, has_tools=tools is not None)
        inputs = {"tools": tools, "documents": documents, **variables}
        require_used(inputs, sandbox.variables_of(template), Tokenizer.apply_chat_template)
        chat = rendering.Chat(
            template,
            messages,
            inputs,
            self.named_tokens,
            add_generation_prompt,
            continue_final_message,
        )
        masked = return_assistant_tokens_mask
        if masked and not (tokenize and "endgeneration" in template):
            raise MinitokError("A mask needs tokenize=True, and {% generation %} in the template.")
        if not tokenize:
            if truncation or padding or max_length is not None:
                warn("With tokenize=False, max_length, truncation and padding have no effect.")
            return rendering.render_text(chat)
        # The tokenizer's own truncation and padding are for `tok(...)`: a chat is kept whole.
        wants_cut = truncation is not None or max_length is not None
        cut = resolve_truncation(truncation, max_length, self) if wants_cut else None
        fill = resolve_padding(padding or False, max_length, self)
        columns = self._chat_encoder(template).encode(chat, masked, cut, fill)
        return columns if return_dict or masked else columns["input_ids"]

    @cached_property
    def _chat_encoder(self) -> Callable[[str], "ChatEncoder"]:
        from minitok.chat_encoding import ChatEncoder

        return lru_cache(maxsize=4)(partial(ChatEncoder, self, self._to_tokens))

    # Decoding

    def decode(self, ids: Iterable[int], *, skip_special_tokens: bool = False) -> str:
        return self._to_text.decode(ids, skip_special_tokens)

    def decode_bytes(self, ids: Iterable[int], *, skip_special_tokens: bool = False) -> bytes:
        """Like `decode`, but a byte-level tokenizer's half letters stay as they are."""
        return self._to_text.decode_bytes(ids, skip_special_tokens)

    def decode_stream(
        self, ids: Iterable[int], *, skip_special_tokens: bool = False
    ) -> Iterator[str]:
        """Yield the new text after each id, holding a letter back until it is whole.

        >>> list(Tokenizer.from_merges({}).decode_stream([197, 188]))
        ['', 'ż']
        """
        return self._to_text.stream(ids, skip_special_tokens)

    def token_bytes(self, token_id: int) -> bytes:
        return self._to_text.token_bytes(token_id)

    # Looking inside

    @property
    def merges(self) -> Merges:
        """A BPE model's merges, in the order applied."""
        return dict(resizing.bpe_of(self).merges)

    @cached_property
    def _to_tokens(self) -> TextToTokens:
        return TextToTokens(self)

    @cached_property
    def _to_text(self) -> IdsToText:
        return IdsToText(self)

    def __getstate__(self) -> dict[str, Any]:
        return self.as_dict()  # without the caches

    def __repr__(self) -> str:
        return f"Tokenizer({type(self.model).__name__}, vocab_size={self.vocab_size:_})"


def _several(texts: Iterable[Any]) -> Iterable[Any]:
    if isinstance(texts, str):
        raise MinitokError("A batch is a list of texts. Put a single text in brackets.")
    return texts


def _one_or_two(item: Any) -> Sequence[str]:
    if isinstance(item, str):
        return [item]
    if isinstance(item, Collection) and not isinstance(item, bytes | Mapping):
        if len(item) not in (1, 2):
            raise ArgumentError(
                "A pair has two texts, and this has {count}. For several, use tok.batch.",
                count=len(item),
            )
        return [require_text(text, "Each text of a pair") for text in item]
    return [require_text(item, "A text")]
