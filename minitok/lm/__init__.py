"""Language models: a small GPT that judges tokenizers, and new tokens for a real model.

This is the only place that imports PyTorch and `transformers`, which are the extra `lm`.
"""

from importlib.util import find_spec

from minitok.errors import MinitokError

if not (find_spec("torch") and find_spec("transformers")):
    raise MinitokError(
        "This needs PyTorch and transformers. In a terminal, run: minitok install-lm"
    )

from minitok.lm import gpt
from minitok.lm.adapting import evaluate, mixed_passages
from minitok.lm.comparing import compare, plot_comparison
from minitok.lm.new_tokens import old_pieces, with_tokenizer
from minitok.lm.output_layer import train_output_layer
from minitok.lm.pretrained import LanguageModel
from minitok.lm.texts import cut

__all__ = [
    "LanguageModel",
    "compare",
    "cut",
    "evaluate",
    "gpt",
    "mixed_passages",
    "old_pieces",
    "plot_comparison",
    "train_output_layer",
    "with_tokenizer",
]
