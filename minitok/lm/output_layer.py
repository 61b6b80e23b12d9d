"""Training a model's output layer alone, which a laptop can do in minutes.

Three ideas make it cheap.

1. The layers do not change, so each passage goes through them once, and its states are kept.
2. A state is taught more than the one token that followed it. It is also taught the tokens that
   follow the same few tokens elsewhere in the text. Finding those takes a sort, and no model.
3. English is kept without being learned again. English states are taught what they predicted
   before. And since a token's score is `row @ state`, the rows are moved mostly in the directions
   that Polish states have and English ones lack.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import linear

from minitok.errors import MinitokError
from minitok.lm.gpt import DEVICE
from minitok.lm.new_tokens import untie, with_own_tables
from minitok.lm.pretrained import LanguageModel
from minitok.support.messages import translate
from minitok.support.progress import with_progress

COMMON = 2e-5  # the share of the text from which a token's row is trained
NEIGHBOURS = 128  # on each side
POLISH_IN_A_STEP, ENGLISH_IN_A_STEP = 768, 192  # states
LEARNING_RATE = 0.02
DRIFT_WEIGHT = 6  # of an English state in the loss, against a Polish one
ENGLISH_WEIGHT = 10  # of English in the choice of axes
DAMPING = 5  # keeps the steps short along axes on which states hardly spread
DECAY = 1.5
_POLISH_TO_ONE_ENGLISH = 5


def train_output_layer(
    model: LanguageModel, passages: Sequence[str], english: Sequence[str], steps: int
) -> LanguageModel:
    """A copy with trained output rows. Each step reads one more passage and makes one update.

    All the `passages` supply neighbours, so give many more than `steps`. The input rows stay as
    they are, so a tied model comes back untied.
    """
    encoded = [ids for ids in map(model.encode, passages) if ids]
    if steps < 1 or not encoded or not english:
        raise MinitokError("Training needs at least one step, and text in both languages.")
    _require_plain_scores(model, encoded[0][:8])
    successors = Successors(encoded, model.start)
    shares = torch.bincount(successors.tokens, minlength=len(model.output_rows)) / len(successors)
    trained = shares >= COMMON
    states = _read(model, encoded[:steps], translate("Reading Polish"))
    some_english = english[: -(-steps // _POLISH_TO_ONE_ENGLISH)]
    kept = _read(model, list(map(model.encode, some_english)), translate("Reading English"))
    change = _fit(model, trained, states, kept, successors, steps)

    model = with_own_tables(model)
    untie(model)
    model.output_rows[trained] += change
    return model


class Successors:
    """For any place in the text, the tokens found at the places whose last three are most alike."""

    def __init__(self, encoded: Sequence[Sequence[int]], start: int) -> None:
        before = np.concatenate([[start, *ids[:-1]] for ids in encoded])
        order = torch.tensor(np.lexsort([np.roll(before, 2), np.roll(before, 1), before]))
        self.tokens = torch.tensor(np.concatenate(encoded))[order].to(DEVICE)
        self._rank = order.argsort().to(DEVICE)
        self._offsets = torch.arange(-NEIGHBOURS, NEIGHBOURS + 1, device=DEVICE)
        closeness = (1.0 + self._offsets.abs()) ** -0.8
        self.weights = closeness / closeness.sum()

    def __len__(self) -> int:
        return len(self.tokens)

    def near(self, places: Tensor) -> Tensor:
        """A row of tokens for each place. Its own is in the middle, and has the most weight."""
        return self.tokens[(self._rank[places, None] + self._offsets) % len(self)]


def _require_plain_scores(model: LanguageModel, ids: Sequence[int]) -> None:
    plain = model.network.get_output_embeddings()(model.states(ids))
    if not torch.allclose(plain, model.scores(ids), rtol=1e-3, atol=1e-3):
        raise MinitokError("This model rescales its scores, so only --steps 0 can adapt it.")


def _read(model: LanguageModel, encoded: Sequence[Sequence[int]], label: str) -> Tensor:
    return torch.cat([model.states(ids) for ids in with_progress(encoded, label)])


def _directions(polish: Tensor, english: Tensor) -> tuple[Tensor, Tensor]:
    """Axes along which states spread about equally, and how much of each spread is English.

    States spread a thousand times more in some directions than in others, so no one learning rate
    would suit the raw ones. English counts many times over, which shortens the steps that it feels.
    """
    of_polish, of_english = ((s.T @ s / len(s) / 2).cpu().double() for s in (polish, english))
    spreads, axes = torch.linalg.eigh(of_polish + ENGLISH_WEIGHT * of_english)
    axes /= (spreads + DAMPING * spreads.median() + 1e-6 * spreads.max()).sqrt()
    english_share, turn = torch.linalg.eigh(ENGLISH_WEIGHT * axes.T @ of_english @ axes)
    return (axes @ turn).to(polish), english_share.to(polish)


def _fit(
    model: LanguageModel,
    trained: Tensor,
    polish: Tensor,
    english: Tensor,
    successors: Successors,
    steps: int,
) -> Tensor:
    """The change to the `trained` rows."""
    rows, bias = model.output_rows, model.network.get_output_embeddings().bias
    bias = torch.zeros_like(rows[:, 0]) if bias is None else bias
    axes, english_share = _directions(polish, english)
    start = torch.linalg.solve(axes, rows[trained].T).T.contiguous()  # the rows, on those axes
    # The other tokens' scores never change, so they are summed once, into one more column.
    states, others = torch.cat([polish, english]), (rows[~trained], bias[~trained])
    rest = torch.empty_like(states[:, :1])  # small new results would pin gigabytes of freed memory
    for first in range(0, len(states), 128):
        rest[first : first + 128] = linear(states[first : first + 128], *others).logsumexp(1, True)
    column = torch.where(trained, trained.cumsum(0) - 1, trained.sum())
    states = states @ axes

    def predicted(places: Tensor, table: Tensor) -> Tensor:
        scores = linear(states[places], table, bias[trained])
        return torch.cat([scores, rest[places]], dim=1).softmax(dim=1)

    change = torch.zeros_like(start)
    optimizer, random = torch.optim.Adam([change], fused=True), torch.Generator().manual_seed(0)
    for step in with_progress(range(steps), "Training the model"):
        in_polish = torch.randint(len(polish), [POLISH_IN_A_STEP], generator=random).to(DEVICE)
        in_english = torch.randint(len(polish), len(states), [ENGLISH_IN_A_STEP], generator=random)
        in_english, now = in_english.to(DEVICE), start + change
        # The gradient of the loss by the scores is the predicted probabilities less the wanted.
        wanted = successors.weights.expand(POLISH_IN_A_STEP, -1)
        error = predicted(in_polish, now)
        error.scatter_add_(1, column[successors.near(in_polish)], -wanted)
        drift = DRIFT_WEIGHT * (predicted(in_english, now) - predicted(in_english, start))
        change.grad = (error.T @ states[in_polish] + drift.T @ states[in_english])[:-1]
        rate = optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - step / steps)
        optimizer.step()
        change /= 1 + DECAY * rate * english_share  # what English would feel is pulled back
    return change @ axes.T
