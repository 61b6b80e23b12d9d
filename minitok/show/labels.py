"""Writing tokens, counts and headings for a person to read."""

import re

from minitok.support.messages import format_number, translatable, translate, translate_count
from minitok.support.progress import printable

TOKEN_COLOURS = ("#a6d8ff", "#ffd9a0", "#b9ecb0", "#f5b8d4", "#d7c9ff")
COLUMNS_OF_TERMS = ("tokenizer", "text", "source", "method", "word")  # their cells go by `term`
_SIZE = re.compile(r"[1-9][0-9]{0,2}(,[0-9]{3})+")  # how `sweep` names its tokenizers
_VISIBLE_WHITE_SPACE = str.maketrans({" ": "·", "\n": "↵", "\t": "→", "\r": "␍"})


def token_label(data: bytes) -> str:
    r"""White space becomes visible, and half a letter shows as its bytes.

    >>> print(token_label(" się\n".encode()), token_label(b"a\xc5"))
    ·się↵ a\xc5
    """
    return printable(data.decode("utf-8", "backslashreplace").translate(_VISIBLE_WHITE_SPACE))


def token_count(number: int) -> str:
    """
    >>> token_count(1), token_count(1200)
    ('1 token', '1,200 tokens')
    """
    return translate_count("{count:,} token", "{count:,} tokens", number)


def term(name: object) -> str:
    """A column, a kind of text or another name that the library gives, in the current language."""
    text = str(name)
    if _SIZE.fullmatch(text):
        return format_number(int(text.replace(",", "")))
    return translate(text) if len(text) > 2 else text  # "no" may be a Polish token


# What `term` meets. In the tables themselves, these names are the same in every language.
_TERMS = (
    *(translatable("tokenizer"), translatable("text"), translatable("mean")),
    *(translatable("vocab_size"), translatable("tokens"), translatable("words")),
    *(translatable("chars"), translatable("bytes"), translatable("fertility_low")),
    *(
        translatable("fertility_high"),
        translatable("chars_per_token"),
        translatable("bytes_per_token"),
    ),
    *(translatable("round_trip"), translatable("word"), translatable("whitespace")),
    *(translatable("source"), translatable("measured"), translatable("recorded")),
    *(translatable("difference"), translatable("low"), translatable("high")),
    *(translatable("clear"), translatable("training_bytes"), translatable("embedding_parameters")),
    *(
        translatable("embedding_share"),
        translatable("flops_per_word"),
        translatable("bits_per_token"),
    ),
    *(translatable("bits_per_byte"), translatable("renyi_efficiency"), translatable("vocab_used")),
    *(translatable("whole_words"), translatable("rare_tokens"), translatable("morpheme_agreement")),
    *(translatable("morpheme_chance"), translatable("pair"), translatable("method")),
    *(translatable("separate"), translatable("joint"), translatable("joint + threshold")),
    *(translatable("subwords"), translatable("shared"), translatable("names")),
    *(translatable("names_alike"), translatable("unseen"), translatable("law")),
    *(translatable("news"), translatable("poetry"), translatable("prose")),
    *(translatable("wikipedia"), translatable("dialogue"), translatable("encyclopedia")),
    *(translatable("informal"), translatable("science"), translatable("stories")),
    *(translatable("mixed"), translatable("unknown_share"), translatable("frequency_table")),
    *(translatable("english_share"), translatable("polish"), translatable("english")),
    *(translatable("kind"), translatable("count"), translatable("gain")),
    *(translatable("first"), translatable("second")),
)
