"""Build a tokenizer for an LLM from scratch. Start reading at `minitok/bpe.py`."""

import importlib
import sys
from typing import TYPE_CHECKING

from minitok.bpe import decode, encode, get_pair_counts, merge, train
from minitok.errors import MinitokError, UnavailableError

# These need NumPy and `regex`, so they are imported on first use, by `__getattr__`.
_HOMES = {
    "Encoding": "core.encoding",
    "PATTERNS": "stages.patterns",
    "Share": "training.mixing",
    "Tokenizer": "tokenizer",
    "Weighted": "training.mixing",
    "WordCounts": "training.word_counts",
    "count_words": "training.counting",
    "locate": "formats.loading",
}

if TYPE_CHECKING:
    from minitok.core.encoding import Encoding
    from minitok.formats.loading import locate
    from minitok.stages.patterns import PATTERNS
    from minitok.tokenizer import Tokenizer
    from minitok.training.counting import count_words
    from minitok.training.mixing import Share, Weighted
    from minitok.training.word_counts import WordCounts
else:

    def __getattr__(name: str) -> object:
        if name in _HOMES:
            return getattr(importlib.import_module(f"minitok.{_HOMES[name]}"), name)
        if name in ("stages", "models"):  # as in `minitok.stages.lengths.Padding`
            importlib.import_module("minitok.tokenizer")
            return globals()[name]
        raise AttributeError(f"module 'minitok' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*globals(), *_HOMES]


if "ipykernel" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    from minitok.support.notebook import shorten_errors_and_warnings

    shorten_errors_and_warnings(_shell)

__all__ = [
    "PATTERNS",
    "Encoding",
    "MinitokError",
    "Share",
    "Tokenizer",
    "UnavailableError",
    "Weighted",
    "WordCounts",
    "count_words",
    "decode",
    "encode",
    "get_pair_counts",
    "locate",
    "merge",
    "train",
]
