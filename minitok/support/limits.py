"""The stated limits. They lie far above real use and are checked before the work they guard."""

from minitok.errors import MinitokError
from minitok.support.messages import translate

MAX_TOKENIZER_FILE_BYTES = 128_000_000
MAX_VOCAB_SIZE = 2_000_000
MAX_VOCAB_BYTES = 64_000_000  # all tokens spelled out, end to end
MAX_PIECE_CHARS = 1_000  # one WordPiece, Unigram, .tiktoken or added token
MAX_STAGE_STEPS = 64  # the components of one stage
MAX_PATTERN_CHARS = 10_000
MAX_PATTERN_STEPS = 100_000  # a pattern with its counted repeats written out
PATTERN_SECONDS = 2.0  # what a custom pattern may spend on any text...
PATTERN_SECONDS_PER_MILLION_CHARS = 3.0  # ...and on top of that, on a long one
MAX_SCORE_CHARS = 500
MAX_SCORE_STEPS = 60  # the names, constants and operations of one score
MAX_LINE_CHARS = 120_000_000
MAX_WHOLE_TEXT_BYTES = 200_000_000  # a text that is measured or encoded in one piece
MAX_TRAINING_SYMBOLS = 1_000_000_000  # the distinct words, end to end
MAX_PADDED_LENGTH = 20_000_000
MAX_TEMPLATE_CHARS = 500_000
MAX_TEMPLATE_SECONDS = 5  # for each rendering of a chat
MAX_CHAT_CHARS = 50_000_000  # the rendered chat, and any value on the way to it


def require_at_most(amount: int, limit: int, what: str, /, **values: object) -> None:
    """`what` is a message, such as "The size of {path} in bytes", and `values` fill it in."""
    if amount > limit:
        raise MinitokError(
            "{what} is {amount:,}, and the limit is {limit:,}.",
            what=translate(what, **values),
            amount=amount,
            limit=limit,
        )
