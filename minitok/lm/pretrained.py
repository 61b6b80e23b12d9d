"""A real model from `transformers`, with its tokenizer read by minitok."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, Self

import torch
from safetensors import SafetensorError
from torch import Tensor
from torch.nn import functional

from minitok.errors import MinitokError
from minitok.formats.folders import (
    CHAT_TEMPLATE,
    CONFIG,
    LAYOUTS,
    MODEL_CONFIG,
    OLDER_SETTINGS,
    TOKENIZER,
    files_in,
    has_tokenizer,
    template_files,
)
from minitok.formats.hub import is_hub_name
from minitok.formats.model_settings import GENERATION_CONFIG
from minitok.lm.gpt import DEVICE
from minitok.support.files import PathLike, read_json
from minitok.support.hub import Repository
from minitok.support.progress import with_progress
from minitok.support.staging import whole_folder
from minitok.tokenizer import Tokenizer


def model_folder(name: PathLike) -> Path:
    """A folder as it is, or a hub model's place in Hugging Face's cache, downloaded if need be."""
    if Path(name).is_dir():
        return Path(name)
    if not is_hub_name(str(name)) and not str(name).replace("-", "").isalnum():
        raise MinitokError("There is no folder {path}.", path=name)
    repository = Repository(str(name))
    if not (config := repository.file(MODEL_CONFIG)):
        raise repository.missing()
    for file in (GENERATION_CONFIG, CONFIG, TOKENIZER, CHAT_TEMPLATE, *OLDER_SETTINGS):
        repository.file(file)
    if not has_tokenizer(config.parent):
        for file in chain(*LAYOUTS):
            repository.file(file)
    if not repository.file("model.safetensors"):  # never a pickle, which can run code
        index = repository.file("model.safetensors.index.json")
        if not index or not all(map(repository.file, set(read_json(index)["weight_map"].values()))):
            raise repository.missing()
    return config.parent


def model_files_in(folder: Path) -> list[str]:
    """The files that belong to the folder's model and its tokenizer."""
    names = {*chain(*LAYOUTS), *OLDER_SETTINGS, CONFIG, MODEL_CONFIG, GENERATION_CONFIG}
    paths = [path for name, path in files_in(folder).items() if name in names]
    paths += [*template_files(folder).values(), *folder.glob("model*.safetensors*")]
    return [path.relative_to(folder).as_posix() for path in paths]


@dataclass(frozen=True, repr=False)
class LanguageModel:
    tokenizer: Tokenizer
    network: Any  # a causal language model of `transformers`

    @classmethod
    def load(cls, name: PathLike) -> Self:
        import transformers  # slow, and `compare` has no need of it

        library: Any = transformers  # it has few annotations
        folder = model_folder(name)
        tokenizer = Tokenizer.load(folder)
        library.logging.disable_progress_bar()
        try:
            # Most processors are many times slower in 16 bits.
            network, report = library.AutoModelForCausalLM.from_pretrained(
                folder, dtype=torch.float32, trust_remote_code=False, output_loading_info=True
            )
        except (OSError, ValueError, RuntimeError, SafetensorError) as error:
            reason = str(error).partition("\n")[0]
            raise MinitokError(
                "{name} is no model that writes text: {reason}", name=name, reason=reason
            ) from None
        if report["missing_keys"]:
            raise MinitokError(
                "{name} lacks weights, such as {missing_keys}.",
                name=name,
                missing_keys=min(report["missing_keys"]),
            )
        model = cls(tokenizer, network.to(DEVICE).eval().requires_grad_(False))
        if tokenizer.vocab_size > len(model.input_rows):
            raise MinitokError(
                "The tokenizer of {name} has more tokens than its model has rows.", name=name
            )
        return model

    def save(self, folder: PathLike) -> None:
        """Write a folder that `transformers` loads, whole, in place of any model that is there."""
        with whole_folder(Path(folder), remove=model_files_in(Path(folder))) as staged:
            self.network.save_pretrained(staged)
            self.tokenizer.save_pretrained(staged)

    @property
    def input_rows(self) -> Tensor:
        """The embedding table: the vector that the model reads for each id."""
        rows: Tensor = self.network.get_input_embeddings().weight
        return rows

    @property
    def output_rows(self) -> Tensor:
        """The vector by which the model scores each id. In a tied model, it is the same table."""
        rows: Tensor = self.network.get_output_embeddings().weight
        return rows

    @property
    def start(self) -> int:
        """The token that stands before a text. In many models, it is the end of the one before."""
        if (found := self.tokenizer.special_tokens.get("<|endoftext|>")) is not None:
            return found
        for name in ("bos_token", "eos_token"):
            if name in self.tokenizer.named_tokens:
                return self.tokenizer.vocab[self.tokenizer.named_tokens[name]]
        return self.encode("\n")[0]

    def encode(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False)

    def _row(self, ids: Sequence[int]) -> Tensor:
        context = getattr(self.network.config, "max_position_embeddings", math.inf)
        if len(ids) > context:
            raise MinitokError(
                "This model reads {context} tokens at most, and got {count}.",
                context=context,
                count=len(ids),
            )
        return torch.tensor([ids], device=DEVICE)

    def states(self, ids: Sequence[int]) -> Tensor:
        """For each id, the last layer's vector from which the model predicts it."""
        output = self.network.base_model(self._row([self.start, *ids[:-1]]), use_cache=False)
        states: Tensor = output.last_hidden_state[0]
        return states

    def scores(self, ids: Sequence[int]) -> Tensor:
        """For each id, the scores of all the tokens that might have stood in its place."""
        output = self.network(self._row([self.start, *ids[:-1]]), use_cache=False)
        scores: Tensor = output.logits[0]
        return scores

    def bits(self, ids: Sequence[int]) -> list[float]:
        """What each token costs, given those before it."""
        if not ids:
            return []
        answers = torch.tensor(ids, device=DEVICE)
        losses = functional.cross_entropy(self.scores(ids), answers, reduction="none")
        return (losses / math.log(2)).tolist()

    def bits_of_each(self, passages: Sequence[str]) -> list[float]:
        shown = with_progress(passages, "Scoring")
        return [sum(self.bits(self.encode(passage))) for passage in shown]

    def bits_per_byte(self, passages: Sequence[str]) -> float:
        return sum(self.bits_of_each(passages)) / len("".join(passages).encode())

    def next_probabilities(self, ids: Iterable[int]) -> list[float]:
        """The probability of each token of the vocabulary, after `ids`."""
        scores = self.network(self._row([self.start, *ids]), logits_to_keep=1).logits[0, -1]
        probabilities: list[float] = scores.softmax(dim=0)[: self.tokenizer.vocab_size].tolist()
        return probabilities

    def write(self, ids: Sequence[int], length: int, temperature: float = 0, seed: int = 0) -> str:
        """At most `length` tokens after `ids`. At temperature 0, each is the likeliest one."""
        torch.manual_seed(seed)
        row = self._row(ids)
        drawing = {"temperature": temperature, "top_k": 40} if temperature else {}
        written = self.network.generate(
            row,
            attention_mask=torch.ones_like(row),
            max_new_tokens=length,
            do_sample=bool(temperature),
            pad_token_id=self.start,
            suppress_tokens=list(range(self.tokenizer.vocab_size, len(self.output_rows))) or None,
            **drawing,
        )
        return self.tokenizer.decode(written[0, len(ids) :].tolist(), skip_special_tokens=True)

    def complete(self, text: str, length: int, temperature: float = 0, seed: int = 0) -> str:
        return self.write([self.start, *self.encode(text)], length, temperature, seed)

    def answer(self, question: str, length: int = 40) -> str:
        """What a chat model replies."""
        ids = self.tokenizer.apply_chat_template(
            [{"role": "user", "content": question}], add_generation_prompt=True, tokenize=True
        )
        return self.write(ids, length)
