"""A vocabulary in GGUF, the format of llama.cpp.

The file cannot hold a pattern or a normalizer. It only names one of the patterns that llama.cpp has
built in. So we write it only for a tokenizer whose ids llama.cpp will reproduce.
"""

from pathlib import Path

import regex

from minitok.core.parts import Parts
from minitok.errors import MinitokError
from minitok.models import BPE
from minitok.stages import normalizers, pre_tokenizers
from minitok.stages.byte_alphabet import ALPHABET, from_alphabet
from minitok.stages.patterns import LLAMA3_PATTERN, PATTERNS, QWEN2_PATTERN
from minitok.support.messages import translate
from minitok.support.staging import replacing

_CL100K_DIGITS_APART = PATTERNS["cl100k"].replace("{1,3}", "")
_NAMES = {
    PATTERNS["gpt2"]: "gpt-2",
    PATTERNS["cl100k"]: "llama-bpe",
    LLAMA3_PATTERN: "llama-bpe",
    _CL100K_DIGITS_APART: "qwen2",
    QWEN2_PATTERN: "qwen2",
}
# At the very end of a text cl100k's pattern keeps such a run whole, and llama.cpp cuts it.
_INDENT_AFTER_A_LINE = regex.compile(rb"\s*[\r\n]\s*[ \t]")


def write_gguf(parts: Parts, path: Path) -> None:
    try:
        import gguf
    except ImportError:
        raise MinitokError('GGUF needs an extra. Run: pip install ".[gguf]"') from None
    model, name = _model_of(parts), pattern_name(parts)
    before, after = _controls(parts)
    tokens = [parts.tokens_by_id.get(i, f"[PAD{i}]") for i in range(parts.vocab_size)]
    kinds = dict.fromkeys(parts.tokens_by_id, gguf.TokenType.NORMAL)
    for token in parts.added_tokens:
        kinds[token.id] = gguf.TokenType.CONTROL if token.special else gguf.TokenType.USER_DEFINED
    end = parts.special_tokens.get("<|endoftext|>")
    ids = {role: parts.vocab[token] for role, token in parts.named_tokens.items()}
    named = {
        gguf.Keys.Tokenizer.BOS_ID: ids.get("bos_token", end) if before is None else before,
        gguf.Keys.Tokenizer.EOS_ID: ids.get("eos_token", end) if after is None else after,
        gguf.Keys.Tokenizer.PAD_ID: ids.get("pad_token"),
    }
    with replacing(path) as scratch:
        writer = gguf.GGUFWriter(scratch, "llama")
        writer.add_tokenizer_model("gpt2")
        writer.add_tokenizer_pre(name)
        writer.add_token_list(tokens)
        writer.add_token_types([kinds.get(i, gguf.TokenType.UNUSED) for i in range(len(tokens))])
        writer.add_token_merges([f"{tokens[left]} {tokens[right]}" for left, right in model.merges])
        for key, token_id in named.items():
            if token_id is not None:
                writer.add_uint32(key, token_id)
        writer.add_add_bos_token(before is not None)
        writer.add_add_eos_token(after is not None)
        if parts.chat_template:
            writer.add_chat_template(parts.chat_template)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.close()


def _refusal(cause: str) -> MinitokError:
    return MinitokError(
        "llama.cpp would give other ids. {cause} Plain BPE with --pattern cl100k or gpt2 works.",
        cause=cause,
    )


def _model_of(parts: Parts) -> BPE:
    model = parts.model
    if not (isinstance(model, BPE) and parts.is_byte_level and set(ALPHABET) <= model.vocab.keys()):
        raise _refusal(translate("This is not BPE over all 256 bytes."))
    if (
        model.dropout
        or model.continuing_subword_prefix
        or model.end_of_word_suffix
        or not model.merges
    ):
        raise _refusal(
            translate("This BPE has dropout, marks the edges of words, or has no merges.")
        )
    if normalizers.steps_of(parts.normalizer):
        raise _refusal(translate("It runs no normalizer."))
    if any(t.single_word or t.lstrip or t.rstrip for t in parts.added_tokens):
        raise _refusal(translate("It takes an added token just as it is spelled."))
    return model


def pattern_name(parts: Parts) -> str:
    model, splitter = _model_of(parts), pre_tokenizers.before_bytes(parts.pre_tokenizer)
    pattern = pre_tokenizers.pattern_of(splitter)
    if pattern not in _NAMES:
        raise _refusal(
            translate("It has a fixed list of patterns, and this one is not among them.")
        )
    learned = [token for token in model.vocab if token not in parts.special_tokens]
    if r"\z" in pattern and any(map(_INDENT_AFTER_A_LINE.fullmatch, map(from_alphabet, learned))):
        raise _refusal(translate("A token has an indent after a line end, which it cuts apart."))

    # Only llama-bpe takes a word whole if it is a token. Mostly the merges give the same.
    merging = BPE(model.vocab, model.merges)
    name = _NAMES[pattern]
    if model.ignore_merges == (name == "llama-bpe") or all(
        len(merging.tokenize(t)) == 1 for t in learned
    ):
        return name
    if name == "llama-bpe":
        return "smaug-bpe"  # the same pattern, without that
    raise _refusal(translate("With this pattern, it never takes a word whole."))


def _controls(parts: Parts) -> tuple[int | None, int | None]:
    """The id that is put before every text, and the one after."""
    ids = parts.post_processor.add_controls([-1]) if parts.post_processor else [-1]
    match ids:
        case [-1] | [-1, _]:
            return None, ids[-1] if ids[1:] else None
        case [before, -1] | [before, -1, _]:
            return before, ids[-1] if ids[2:] else None
    raise _refusal(translate("It puts at most one token on each side of a text."))
