"""A small GPT, whole: the model, its loss, its training, and drawing text from it.

The model never sees text. It gets a row of ids, and at each place it gives every token of the
vocabulary a score for coming next. The tokenizer decides two things only: how long the rows are,
and how many tokens there are to score.
"""

import math
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from minitok.support.progress import progress_bar

Batch = Sequence[Sequence[int]]  # the ids of a few passages

DEVICE = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
HEAD_WIDTH = 32
PADDING = -100  # fills the end of a short row; nothing is predicted there
_SCORES_AT_ONCE = 2_000_000  # few enough to stay in the processor's cache


def turned(vectors: Tensor) -> Tensor:
    """Rotary positions: turn each pair of numbers by an angle that grows with the place.

    How well two turned vectors match then depends on how far apart their places are.
    """
    x, y = vectors.chunk(2, dim=-1)
    places, pairs = x.shape[-2:]
    speeds = 100 ** -(torch.arange(pairs, device=DEVICE) / pairs)
    angles = torch.arange(places, device=DEVICE)[:, None] * speeds
    cos, sin = angles.cos(), angles.sin()
    return torch.cat([x * cos - y * sin, x * sin + y * cos], dim=-1)


class Block(nn.Module):
    """One layer. Each place gathers from the places before it, and then works on what it got."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.before_attention = nn.LayerNorm(width)
        self.query_key_value = nn.Linear(width, 3 * width)
        self.after_attention = nn.Linear(width, width)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width)
        )
        # A new layer adds little, or its noise would drown the embeddings that it is added to.
        for weights in (*self.after_attention.parameters(), *self.feed_forward[-1].parameters()):
            weights.data *= 0.1

    def forward(self, states: Tensor) -> Tensor:
        rows, places, width = states.shape
        projected = self.query_key_value(self.before_attention(states))
        query, key, value = projected.view(rows, places, 3, -1, HEAD_WIDTH).permute(2, 0, 3, 1, 4)
        query, key = turned(query), turned(key)
        # `is_causal` hides the later places, which hold the answers.
        gathered = functional.scaled_dot_product_attention(query, key, value, is_causal=True)
        states = states + self.after_attention(gathered.transpose(1, 2).reshape(rows, -1, width))
        result: Tensor = states + self.feed_forward(states)
        return result


class GPT(nn.Module):
    """`width` is the size of the vector that stands for each token."""

    def __init__(self, vocab_size: int, layers: int = 2, width: int = 96, seed: int = 0) -> None:
        super().__init__()
        self.vocab_size = vocab_size
        self.start = vocab_size  # one more id, which stands before a passage's first token
        torch.manual_seed(seed)
        self.blocks = nn.Sequential(*(Block(width) for _ in range(layers)), nn.LayerNorm(width))
        self.embeddings = nn.Embedding(vocab_size + 1, width)
        nn.init.normal_(self.embeddings.weight, std=0.05)
        self.to(DEVICE)

    def forward(self, ids: Tensor) -> Tensor:
        """A vector for each place, which sums up the ids so far."""
        states: Tensor = self.blocks(self.embeddings(ids))
        return states

    def scores(self, states: Tensor) -> Tensor:
        """A token scores high if its embedding points the way that the state does.

        One table thus serves both the input and the output: the two are *tied*.
        """
        return states @ self.embeddings.weight[: self.vocab_size].T

    def loss(self, batch: Batch) -> Tensor:
        """The sum of -log(probability) over all the batch's tokens, in natural logarithms."""
        inputs = padded([[self.start, *ids[:-1]] for ids in batch], self.start)
        targets = padded(batch, PADDING)
        is_token = targets != PADDING
        states, targets = self(inputs)[is_token], targets[is_token]
        few = max(_SCORES_AT_ONCE // self.vocab_size, 128)
        losses = [
            functional.cross_entropy(self.scores(some), answers, reduction="sum")
            for some, answers in zip(
                torch.split(states, few), torch.split(targets, few), strict=True
            )
        ]
        return torch.stack(losses).sum()

    def flops(self, batch: Batch) -> int:
        """The arithmetic of one training step.

        A token costs 2 operations for each weight on the way forward, and 4 on the way back.
        """
        width, layers = self.embeddings.embedding_dim, len(self.blocks) - 1
        weights = layers * 12 * width**2 + self.vocab_size * width
        return sum(6 * len(ids) * (weights + layers * width * len(ids)) for ids in batch)


def padded(batch: Batch, filler: int) -> Tensor:
    longest = max(map(len, batch))
    return torch.tensor([[*ids, *[filler] * (longest - len(ids))] for ids in batch], device=DEVICE)


def train(model: GPT, batches: Sequence[Batch], learning_rate: float = 0.004) -> list[float]:
    """Take one step for each batch. Returns each step's loss, in bits per token."""
    optimizer = torch.optim.AdamW(model.parameters(), betas=(0.9, 0.95), fused=True)
    history = []
    with progress_bar("Training the model", "", len(batches)) as bar:
        for step, batch in enumerate(batches):
            # The steps grow for the first tenth of the way, and then shrink to nothing.
            done = (step + 0.5) / len(batches)
            optimizer.param_groups[0]["lr"] = learning_rate * min(done / 0.1, (1 - done) / 0.9)
            loss = model.loss(batch) / sum(map(len, batch))
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            history.append(loss.item() / math.log(2))
            bar.update()
    return history


@torch.no_grad()
def bits(model: GPT, passages: Iterable[Sequence[int]]) -> float:
    """How many bits the model needs to write these passages down."""
    return sum(model.loss([ids]).item() for ids in passages) / math.log(2)


@torch.no_grad()
def generate(
    model: GPT, ids: Sequence[int], length: int, temperature: float = 0.8, seed: int = 0
) -> list[int]:
    """Draw `length` more tokens after `ids`. A low temperature favours the likely ones."""
    random, row = torch.Generator().manual_seed(seed), [model.start, *ids]
    for _ in range(length):
        state = model(torch.tensor([row], device=DEVICE))[0, -1]
        chances = (model.scores(state) / max(temperature, 1e-6)).softmax(dim=0).cpu()
        row.append(int(torch.multinomial(chances, 1, generator=random)))
    return row[1 + len(ids) :]
