"""The experiments that everyone wants, one call each. `minitok.show` has a plot for each table.

To choose a setting by them, pass `corpus.development_split()`, and keep the held-out set for last.
"""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

import pandas as pd

from minitok.corpus import Corpus, load_corpus
from minitok.corpus.sampling import size_of, thinned
from minitok.errors import MinitokError
from minitok.measure.metrics import TestTexts, headline, measure
from minitok.support.progress import Item, with_progress
from minitok.tokenizer import Tokenizer
from minitok.training.counting import count_words
from minitok.training.mixing import Texts, mixed

SWEEP_SIZES = (512, 1_024, 2_048, 4_096, 8_192, 16_000, 32_000, 64_000)


def sweep(
    training: Corpus | Texts | None = None,
    sizes: Iterable[int] = SWEEP_SIZES,
    texts: TestTexts = None,
    **settings: Any,
) -> pd.DataFrame:
    """Fertility at each vocabulary size, as a separate training run would give it."""
    training = load_corpus() if training is None else training
    if isinstance(training, Corpus):
        texts = training if texts is None else texts
        training = training.train
    sizes = sorted(set(sizes))
    if not sizes or sizes[0] < 256:
        raise MinitokError("Give at least one vocabulary size, and none below 256.")
    if settings.get("drop_unused") or settings.get("model") in ("wordpiece", "unigram"):
        raise MinitokError("A sweep needs plain merges: BPE, without drop_unused.")
    has_last_step = settings.get("superword") or settings.get("shortest_path")
    if has_last_step or settings.get("model") == "char-bpe":
        # These cannot be cut down afterwards, so each size needs a run of its own.
        counts = count_words(training, vocab_size=sizes[-1], **settings)
        trained = [Tokenizer.train(counts, size, **settings) for size in _each(sizes)]
    else:
        largest = Tokenizer.train(training, sizes[-1], **settings)
        trained = [largest.with_vocab_size(min(size, largest.vocab_size)) for size in sizes]
    return measure({f"{tokenizer.vocab_size:,}": tokenizer for tokenizer in trained}, texts)


def domain_table(corpus: Corpus | None = None, vocab_size: int = 8_192) -> pd.DataFrame:
    """Train on each domain, and on a mix, and measure each on every held-out text.

    All get as much text as the smallest domain has, so that only the kind of text differs.
    """
    corpus = corpus or load_corpus()
    size = min(map(size_of, corpus.domains.values()))
    samples = {domain: thinned(texts, size) for domain, texts in corpus.domains.items()}
    share = size // len(samples)
    samples["mixed"] = [t for texts in corpus.domains.values() for t in thinned(texts, share)]
    trained = {name: Tokenizer.train(samples[name], vocab_size) for name in _each(list(samples))}
    return measure(trained, corpus)


def corpus_sizes(
    corpus: Corpus | None = None,
    shares: Iterable[float] = (0.01, 0.03, 0.1, 0.3, 1.0),
    vocab_size: int = 8_192,
) -> pd.DataFrame:
    """Fertility after training on these shares of the corpus, each an even sample of all of it."""
    corpus = corpus or load_corpus()
    shares, tables = sorted(set(shares)), []
    if not shares or not all(0 < share <= 1 for share in shares):
        raise MinitokError(
            "A share must be above 0 and at most 1 (0.1 is 10%), and these are {shares}.",
            shares=shares,
        )
    for share, label in zip(_each(shares), _percentages(shares), strict=True):
        texts = thinned(corpus.train, round(share * size_of(corpus.train)))
        table = measure({label: Tokenizer.train(texts, vocab_size)}, corpus)
        tables.append(table.assign(training_bytes=size_of(texts)))
    return pd.concat(tables, ignore_index=True)


def english_shares(
    corpus: Corpus | None = None,
    shares: Iterable[float] = (0, 0.02, 0.05, 0.1, 0.2, 0.5),
    vocab_size: int = 8_192,
) -> pd.DataFrame:
    """Polish and English fertility, when English is each of these shares of the training text."""
    corpus = (corpus or load_corpus()).including("english")
    shares = sorted(set(shares))
    if not shares or not all(0 <= share < 1 for share in shares):
        raise MinitokError(
            "A share must be at least 0 and below 1 (0.1 is 10%), and these are {shares}.",
            shares=shares,
        )
    training, heldout = corpus.domains, dict(corpus.heldout)
    english, polish = count_words(training.pop("english")), count_words(training.values())
    tests = heldout, heldout.pop("english", corpus.english)  # a development split has its own
    rows = []
    for share in _each(shares):
        counts = mixed(polish, [(english, share)]) if share else polish
        tokenizer = Tokenizer.train(counts, vocab_size)
        rows.append([share, *(measure(tokenizer, texts)["fertility"].iloc[-1] for texts in tests)])
    return pd.DataFrame(rows, columns=["english_share", "polish", "english"])


def _each(runs: list[Item]) -> Iterator[Item]:
    return with_progress(runs, "Training one tokenizer after another")


def _percentages(shares: list[float]) -> list[str]:
    """With the fewest decimal places that tell the shares from each other and from nothing."""
    places = next(n for n in count() if len({f"{s:.{n}%}" for s in [0, *shares]}) > len(shares))
    return [f"{round(100 * share, places):.15g}%" for share in shares]


def vocabulary_cost(
    table: pd.DataFrame, width: int = 2_048, parameters: float = 1e9, *, tied: bool = False
) -> pd.DataFrame:
    """What each tokenizer of a `sweep` or `measure` table costs a model of this width and size.

    `parameters` leaves the embeddings out. A token costs two operations for each parameter of the
    body and of the output layer; looking up its input embedding is free, and attention over the
    context is left out.
    """
    if width < 1 or parameters <= 0:
        raise MinitokError("The model's width and number of parameters must be positive.")
    rows = headline(table)[["tokenizer", "vocab_size", "fertility"]]
    one_table = rows["vocab_size"] * width
    embeddings = one_table * (1 if tied else 2)
    return rows.assign(
        embedding_parameters=embeddings,
        embedding_share=embeddings / (embeddings + parameters),
        flops_per_word=rows["fertility"] * 2 * (parameters + one_table),
    )
