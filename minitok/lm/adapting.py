"""The text on which a model is adapted, and the table of what that gains and costs."""

import random
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from minitok.lm.pretrained import LanguageModel
from minitok.lm.texts import cut, size_in_bytes, spread
from minitok.support.messages import translatable

PASSAGE_BYTES = 640
PASSAGES_OF_A_DOMAIN = 4_000
_COLUMNS = translatable("token_share"), translatable("change"), translatable("margin")


def mixed_passages(domains: Iterable[Sequence[str]], steps: int = 0) -> list[str]:
    """Passages in a fixed random order. A large domain gives only 4,000, or one for each step."""
    most = max(PASSAGES_OF_A_DOMAIN, steps)
    passages = [one for texts in domains for one in spread(cut(texts, PASSAGE_BYTES), most)]
    return random.Random(0).sample(passages, len(passages))


def evaluate(
    models: Mapping[str, LanguageModel], texts: Mapping[str, str], passages: int = 10
) -> pd.DataFrame:
    """A row for each text and model. Each model is compared with the first.

    Tokens are counted on the whole text, and bits on so many `passages` of it. `margin` is half
    the 95% interval of `change`, from the differences between the two models on each passage.
    """
    rows = []
    for text_name, text in texts.items():
        test = spread(cut([text], PASSAGE_BYTES), passages)
        sizes = np.array([size_in_bytes([passage]) for passage in test])
        tokens = [len(model.encode(text)) for model in models.values()]
        bits = np.array([model.bits_of_each(test) for model in models.values()])
        for name, count, own in zip(models, tokens, bits, strict=True):
            ratio = own.sum() / bits[0].sum()
            scatter = np.std(own - ratio * bits[0], ddof=1) if len(test) > 1 else np.nan
            rows.append(
                {
                    "text": text_name,
                    "model": name,
                    "fertility": count / len(text.split()),
                    "token_share": count / tokens[0],
                    "bits_per_byte": own.sum() / sizes.sum(),
                    "change": ratio - 1,
                    "margin": 1.96 * scatter * len(test) ** 0.5 / bits[0].sum(),
                }
            )
    return pd.DataFrame(rows)
