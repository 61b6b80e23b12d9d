import pytest

from minitok import Tokenizer

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def lm():
    pytest.importorskip("torch")
    from minitok import lm

    return lm


def test_the_sampled_loss_and_its_gradient_tend_to_the_plain_ones(lm, small, sample):
    import torch

    batch = small.encode_batch(lm.cut(sample.train[:1], 200)[:6])
    model = lm.quick.trained([batch] * 20, small.vocab_size, layers=1, width=32, seed=0)
    results = []
    for loss in (model.loss, lambda rows: model.sampled_loss(rows, rivals=50_000)):
        model.zero_grad()
        (value := loss(batch)).backward()
        results.append(
            (value.item(), torch.cat([p.grad.flatten() for p in model.blocks.parameters()]))
        )
    (plain, plain_slope), (sampled, sampled_slope) = results
    assert sampled == pytest.approx(plain, rel=0.01)
    assert torch.cosine_similarity(plain_slope, sampled_slope, dim=0) > 0.999


def test_a_new_model_is_the_frequency_table(lm):
    import torch

    model = lm.quick.QuickGPT(torch.tensor([2.5, 0.5]), width=32)
    assert lm.gpt.bits(model, [[1, 1, 1]]) == pytest.approx(6)


def test_a_difference_is_clear_only_past_the_seeds_and_the_sample(lm, small, sample):
    tokenizers = {"small": small, "same": small.replace(), "bytes": Tokenizer.from_merges({})}
    table = lm.compare(tokenizers, sample, seeds=2, width=32)
    assert table["clear"].tolist() == [False, False, True]
    assert (table["bits_per_byte"] < table["frequency_table"]).all()
    assert (table["n_gram"] < table["frequency_table"]).all()
    assert not lm.compare(tokenizers, sample, budget=0.001, seeds=1, width=32)["clear"].any()
