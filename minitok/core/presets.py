"""Ready pipelines: the stages that usually stand round each kind of model."""

from minitok.core.parts import Parts
from minitok.models import Model, WordPiece
from minitok.stages import decoders
from minitok.stages.normalizers import Normalizer
from minitok.stages.patterns import resolve_pattern
from minitok.stages.post_processors import BertProcessing
from minitok.stages.pre_tokenizers import (
    BertPreTokenizer,
    Metaspace,
    PreTokenizer,
    Split,
    byte_level,
    steps_of,
)

BERT_TOKENS = ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]")


def splitter_for(pattern: str | None) -> PreTokenizer | None:
    regex = resolve_pattern(pattern)
    return None if regex is None else Split(regex)


def byte_level_parts(model: Model, splitter: PreTokenizer | None) -> Parts:
    """As in GPT: cut into words, and spell each word in bytes."""
    return Parts(model, pre_tokenizer=byte_level(splitter), decoder=decoders.ByteLevel())


def character_level_parts(model: Model, splitter: PreTokenizer | None) -> Parts:
    """As in SentencePiece: tokens are made of characters, and bytes spell the rare ones."""
    steps: list[decoders.Decoder] = [decoders.ByteFallback(), decoders.Fuse()]
    for step in steps_of(splitter):
        if isinstance(step, Metaspace):
            steps.append(decoders.Replace(step.replacement, " "))
            steps.append(decoders.Strip(" ", start=int(step.prepend_scheme != "never")))
    return Parts(model, pre_tokenizer=splitter, decoder=decoders.Sequence(steps))


def bert_parts(model: WordPiece, normalizer: Normalizer | None) -> Parts:
    ids = {token: model.vocab[token] for token in BERT_TOKENS if token in model.vocab}
    ends = [(token, ids[token]) for token in ("[SEP]", "[CLS]") if token in ids]
    return Parts(
        model,
        normalizer=normalizer,
        pre_tokenizer=BertPreTokenizer(),
        post_processor=BertProcessing(*ends) if len(ends) == 2 else None,
        decoder=decoders.WordPiece(),
        named_tokens={f"{token[1:-1].lower()}_token": token for token in ids},
    ).with_tokens(ids, special=True)
