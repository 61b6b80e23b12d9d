"""The GPT of `gpt.py`, made quick enough to read a whole corpus in minutes.

With 32,000 tokens, nearly all of the plain model's work goes on the vocabulary. Three changes
remove that work, and leave the layers as they are.

1. A score starts at the logarithm of the token's frequency. So the new model is exactly a
   frequency table, and all that it learns is what the context adds.
2. In training, the right token competes with a few hundred drawn ones, and not with all. Each
   stands for as many tokens as its chance of being drawn says: a *sampled softmax*.
3. A step changes only those rows of the two tables that it used.

Testing takes no such short cut: `gpt.bits` scores every token.
"""

import math
from collections.abc import Sequence
from itertools import chain

import torch
from torch import Tensor, nn
from torch.nn import functional

from minitok.lm.gpt import DEVICE, GPT, PADDING, Batch, padded
from minitok.support.progress import progress_bar

RIVALS = 512
LAYER_RATE, INPUT_RATE, OUTPUT_RATE = 0.002, 0.2, 0.03


class Rows:
    """Trains a table by Adagrad: the more a row has been corrected, the smaller its steps get."""

    def __init__(self, table: Tensor, rate: float) -> None:
        self._table, self._rate = table.data, rate
        self._corrected = torch.full((len(table), 1), 1e-12, device=DEVICE)

    def take(self, ids: Tensor) -> Tensor:
        self._ids, places = torch.unique(ids, return_inverse=True)
        self._used = self._table.index_select(0, self._ids).requires_grad_()
        return functional.embedding(places, self._used)

    def step(self, scale: float) -> None:
        gradient = self._used.grad
        assert gradient is not None
        self._corrected.index_add_(0, self._ids, gradient.square().mean(dim=1, keepdim=True))
        size = self._corrected.index_select(0, self._ids).rsqrt()
        self._table.index_add_(0, self._ids, gradient * size, alpha=-self._rate * scale)


class QuickGPT(GPT):
    """`counts` says how often each token stands in the training text."""

    def __init__(self, counts: Tensor, layers: int = 1, width: int = 128, seed: int = 0) -> None:
        super().__init__(len(counts), layers, width, seed)
        self.outputs = nn.Parameter(torch.zeros(len(counts), width, device=DEVICE))
        frequency = (counts.to(DEVICE) + 0.5) / (counts + 0.5).sum()
        self.log_frequency = frequency.log()
        chance = frequency**0.75 / (frequency**0.75).sum()  # rare tokens are drawn a little more
        self._chance_so_far, self._log_chance = chance.cumsum(dim=0), chance.log()
        self.tables = Rows(self.embeddings.weight, INPUT_RATE), Rows(self.outputs, OUTPUT_RATE)

    def scores(self, states: Tensor) -> Tensor:
        return states @ self.outputs.T + self.log_frequency

    def sampled_loss(self, batch: Batch, rivals: int = RIVALS) -> Tensor:
        """An estimate of `loss`, which tends to it as the rivals grow in number."""
        inputs = padded([[self.start, *ids[:-1]] for ids in batch], self.start)
        targets = padded(batch, PADDING).flatten()
        places = (targets != PADDING).nonzero().flatten()
        states = self.blocks(self.tables[0].take(inputs)).flatten(0, 1).index_select(0, places)
        targets = targets[places]

        evenly = (torch.arange(rivals, device=DEVICE) + torch.rand(rivals, device=DEVICE)) / rivals
        drawn = torch.searchsorted(self._chance_so_far, evenly).clamp(max=self.vocab_size - 1)
        rows = self.tables[1].take(torch.cat([targets, drawn]))
        own_rows, rival_rows = rows[: len(targets)], rows[len(targets) :]
        own = (states * own_rows).sum(dim=1) + self.log_frequency[targets]
        stands_for = -self._log_chance[drawn] - math.log(rivals)
        # The right token is no rival to itself.
        bias = torch.where(targets[:, None] == drawn, -1e4, self.log_frequency[drawn] + stands_for)
        scores = torch.cat([own[:, None], torch.addmm(bias, states, rival_rows.T)], dim=1)
        return -scores.log_softmax(dim=1)[:, 0].sum()


def flops(tokens: int, layers: int, width: int) -> int:
    """The arithmetic of training on one passage, counted as in `GPT.flops`."""
    return 6 * tokens * width * (layers * (12 * width + tokens) + RIVALS)


def trained(
    batches: Sequence[Batch], vocab_size: int, layers: int, width: int, seed: int
) -> QuickGPT:
    """A new model, after one step for each batch."""
    ids = torch.tensor(list(chain.from_iterable(chain.from_iterable(batches))))
    model = QuickGPT(torch.bincount(ids, minlength=vocab_size), layers, width, seed)
    optimizer = torch.optim.AdamW(model.blocks.parameters(), betas=(0.9, 0.95), fused=True)
    with progress_bar("Training the model", "", len(batches)) as bar:
        for step, batch in enumerate(batches):
            # The steps grow at first, stay level, and then shrink to nothing.
            done = (step + 0.5) / len(batches)
            scale = min(done / 0.02, 1, (1 - done) / 0.6)
            optimizer.param_groups[0]["lr"] = LAYER_RATE * scale
            optimizer.zero_grad()
            torch.autograd.backward(model.sampled_loss(batch) / sum(map(len, batch)))
            optimizer.step()
            for table in model.tables:
                table.step(min(2 * scale, 1))
            bar.update()
    return model
