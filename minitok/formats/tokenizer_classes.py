"""What the tokenizer classes of `transformers` 5 add to a folder's files.

A class has default settings, and builds some stages from the settings, whatever `tokenizer.json`
says. We build the same stages here. After that the class has nothing more to say, so a folder
that we save names the plain class, which takes `tokenizer.json` as it is.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from minitok.core.parts import Parts
from minitok.core.presets import character_level_parts
from minitok.errors import MinitokError
from minitok.formats.json_values import field
from minitok.models import BPE, Model, Unigram, WordPiece
from minitok.stages import decoders, normalizers, post_processors, pre_tokenizers
from minitok.stages.patterns import PATTERNS, QWEN2_PATTERN
from minitok.stages.post_processors import Control, TemplateProcessing, Text
from minitok.stages.pre_tokenizers import Metaspace
from minitok.stages.precompiled import Precompiled

Config = dict[str, Any]

PLAIN_CLASS = "PreTrainedTokenizerFast"


def _control(parts: Parts, name: str) -> tuple[str, int]:
    if name not in parts.named_tokens:
        raise MinitokError("The tokenizer's class needs a {name}, and none is named.", name=name)
    return parts.named_tokens[name], parts.vocab[parts.named_tokens[name]]


def with_template(parts: Parts, single: str, pair: str) -> Parts:
    """The templates name their control tokens by role, as in `bos_token $A`."""

    def slot(word: str) -> Text | Control:
        name, _, type_id = word.partition(":")
        if name in ("$A", "$B"):
            return Text(int(name == "$B"), int(type_id or 0))
        return Control(*_control(parts, name), int(type_id or 0))

    layouts = (list(map(slot, template.split())) for template in (single, pair))
    return replace(parts, post_processor=TemplateProcessing(*layouts))


def bert_normalizer(config: Config) -> normalizers.BertNormalizer:
    return normalizers.BertNormalizer(
        handle_chinese_chars=field(config, "tokenize_chinese_chars", bool, True),
        strip_accents=field(config, "strip_accents", bool | None, None),
        lowercase=field(config, "do_lower_case", bool, True),
    )


def _bert(parts: Parts, config: Config) -> Parts:
    return replace(
        parts,
        model=WordPiece(parts.model.vocab, _control(parts, "unk_token")[0]),
        normalizer=bert_normalizer(config),
        pre_tokenizer=pre_tokenizers.BertPreTokenizer(),
        post_processor=post_processors.BertProcessing(*_ends(parts)),
    )


def _ends(parts: Parts) -> tuple[tuple[str, int], tuple[str, int]]:
    return _control(parts, "sep_token"), _control(parts, "cls_token")


def _mpnet(parts: Parts, config: Config) -> Parts:
    processor = post_processors.RobertaProcessing(*_ends(parts), add_prefix_space=False)
    return replace(_bert(parts, config), post_processor=processor)


def with_prefix_space(parts: Parts, config: Config) -> Parts:
    """GPT-2's class also replaces the file's pattern. We keep it: the model was trained with it."""
    wanted = bool(field(config, "add_prefix_space", bool | None, None))
    steps = pre_tokenizers.steps_of(parts.pre_tokenizer)
    if not steps or not isinstance(last := steps.pop(), pre_tokenizers.ByteLevel):
        raise MinitokError("The tokenizer's class is byte-level, and its pre-tokenizer is not.")
    if last.add_prefix_space == wanted:
        return parts
    if last.use_regex or steps == [pre_tokenizers.Split(PATTERNS["gpt2"])]:
        # After any earlier cut, each word would get the space.
        steps, last = [], pre_tokenizers.ByteLevel()
    steps.append(replace(last, add_prefix_space=wanted))
    return replace(parts, pre_tokenizer=pre_tokenizers.Sequence(steps))


def _roberta(parts: Parts, config: Config) -> Parts:
    processor = post_processors.RobertaProcessing(
        *_ends(parts),
        trim_offsets=field(config, "trim_offsets", bool, True),
        add_prefix_space=bool(config.get("add_prefix_space")),
    )
    return replace(with_prefix_space(parts, config), post_processor=processor)


def _qwen2(parts: Parts, config: Config) -> Parts:
    return replace(with_prefix_space(parts, config), normalizer=normalizers.NFC())


def _llama(parts: Parts, config: Config) -> Parts:
    if parts.is_byte_level:  # DeepSeek's folders name this class, and are nothing like Llama 2
        return parts
    splitter = Metaspace(prepend_scheme="never", split_words=False)
    if field(config, "add_prefix_space", bool | None, None) is not False:
        legacy = field(config, "legacy", bool | None, None)
        splitter = replace(splitter, prepend_scheme="always" if legacy else "first")
    decoder = character_level_parts(parts.model, splitter).decoder
    return replace(parts, normalizer=None, pre_tokenizer=splitter, decoder=decoder)


def _by_words(parts: Parts, splitter: Metaspace) -> Parts:
    """Of the normalizers only the table is kept: cutting at white space does the others' work."""
    steps = getattr(parts.normalizer, "normalizers", [parts.normalizer])
    table = next((step for step in steps if isinstance(step, Precompiled)), None)
    model = parts.model
    assert isinstance(model, Unigram)
    return replace(
        parts,
        model=Unigram(model.vocab, model.scores, model.unk_token),
        normalizer=table and Precompiled(table.precompiled_charsmap),
        pre_tokenizer=pre_tokenizers.Sequence([pre_tokenizers.WhitespaceSplit(), splitter]),
        decoder=decoders.Metaspace(prepend_scheme=splitter.prepend_scheme),
    )


def _t5(parts: Parts, config: Config) -> Parts:
    return with_template(_by_words(parts, Metaspace()), "$A eos_token", "$A eos_token $B eos_token")


def _xlm_roberta(parts: Parts, config: Config) -> Parts:
    spaced = field(config, "add_prefix_space", bool | None, True)
    parts = _by_words(parts, Metaspace(prepend_scheme="always" if spaced else "never"))
    single = "bos_token $A eos_token"
    return with_template(parts, single, f"{single} eos_token $B eos_token")


class TokenizerClass(NamedTuple):
    model: type = Model
    build: Callable[[Parts, Config], Parts] = lambda parts, config: parts
    defaults: Config = {}  # noqa: RUF012 (never changed)
    pattern: str | None = None  # for a vocab.json, if it is not GPT-2's


def _tokens(**tokens: str) -> Config:
    return {f"{role}_token": token for role, token in tokens.items()}


_END = "<|endoftext|>"
_LEFT = {"padding_side": "left"}
_BERT = _tokens(unk="[UNK]", sep="[SEP]", pad="[PAD]", cls="[CLS]", mask="[MASK]")
_LLAMA = _tokens(unk="<unk>", bos="<s>", eos="</s>")
_ROBERTA = _LLAMA | _tokens(sep="</s>", cls="<s>", pad="<pad>", mask="<mask>")
_GEMMA = _tokens(unk="<unk>", bos="<bos>", eos="<eos>", pad="<pad>", mask="<mask>")
_TYPE_IDS = {"model_input_names": ["input_ids", "token_type_ids", "attention_mask"]}
# By `short_name`. A model's type in config.json stands for its class, where none is named.
_FAMILIES = {
    "bert electra ernie mobilebert": TokenizerClass(WordPiece, _bert, _BERT | _TYPE_IDS),
    "distilbert": TokenizerClass(WordPiece, _bert, _BERT),
    "mpnet": TokenizerClass(WordPiece, _mpnet, _ROBERTA | _tokens(unk="[UNK]")),
    "gpt2 gptj gptneo": TokenizerClass(
        BPE, with_prefix_space, _tokens(unk=_END, bos=_END, eos=_END)
    ),
    "roberta bart longformer": TokenizerClass(BPE, _roberta, _ROBERTA),
    "qwen2 qwen3": TokenizerClass(
        BPE, _qwen2, _tokens(unk=_END, eos=_END, pad=_END), QWEN2_PATTERN
    ),
    "llama": TokenizerClass(BPE, _llama, _LLAMA | _LEFT),
    "gemma gemma2": TokenizerClass(BPE, defaults=_GEMMA | _LEFT),
    "t5 mt5": TokenizerClass(Unigram, _t5, _tokens(unk="<unk>", eos="</s>", pad="<pad>")),
    "xlmroberta": TokenizerClass(Unigram, _xlm_roberta, _ROBERTA),
}
CLASSES = {name: family for names, family in _FAMILIES.items() for name in names.split()}
PLAIN_NAMES = ("pretrained", "tokenizersbackend", "pythonbackend", "bloom")


def short_name(name: str) -> str:
    """
    >>> short_name("XLMRobertaTokenizerFast"), short_name("xlm-roberta")
    ('xlmroberta', 'xlmroberta')
    """
    name = name.removesuffix("Fast").removesuffix("Tokenizer")
    return name.lower().replace("-", "").replace("_", "")
