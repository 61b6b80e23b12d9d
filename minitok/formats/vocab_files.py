"""The older pair of formats: BERT's `vocab.txt`, and GPT-2's `vocab.json` with `merges.txt`."""

import re
from dataclasses import replace
from pathlib import Path

from minitok.core.parts import Parts
from minitok.core.presets import bert_parts, byte_level_parts, splitter_for
from minitok.errors import MinitokError, warn
from minitok.formats.json_values import checked
from minitok.formats.model_json import read_merges, read_vocab, require_short
from minitok.models import BPE, WordPiece
from minitok.stages import post_processors
from minitok.stages.byte_alphabet import ALPHABET
from minitok.stages.normalizers import BertNormalizer
from minitok.support.files import read_json, read_utf8

_HAS_CAPITALS = re.compile(r"(##)?[a-z]*[A-Z][A-Za-z]*")
_NUMBERED = re.compile(r"(.+)\t(\d{1,9})")
_END_OF_TEXT = "<|endoftext|>"
_ROBERTA_TOKENS = ("<s>", "<pad>", "</s>", "<unk>", "<mask>")


def read_vocab_txt(
    path: Path, lowercase: bool | None, pattern: str | None, unk_token: str = "[UNK]"
) -> Parts:
    """A BERT or ERNIE tokenizer. Unless told, it lowercases if no token has a capital."""
    if pattern is not None:
        raise MinitokError("A vocab.txt is split as BERT does it, so leave the pattern out.")
    lines = read_utf8(path).rstrip("\n").split("\n")
    numbered = [match for line in lines if (match := _NUMBERED.fullmatch(line))]
    if numbered and len(numbered) == len(list(filter(None, lines))):  # some of ERNIE's give ids
        vocab = {match[1]: int(match[2]) for match in numbered}
    else:  # a blank line takes up an id, as in `transformers`
        vocab = {line.rstrip(" \t") or line: number for number, line in enumerate(lines)}
    if unk_token not in vocab:
        raise MinitokError("This is no BERT vocabulary: it lacks {unk_token}.", unk_token=unk_token)
    if blank := [number for token, number in vocab.items() if not token.strip(" \t")]:
        warn(
            "Line {blank} of {path} is blank. A token's id is its line number, so if the line is "
            "stray, all later ids are wrong.",
            blank=blank[0] + 1,
            path=path,
        )
    require_short(vocab)
    if lowercase is None:
        lowercase = not any(map(_HAS_CAPITALS.fullmatch, vocab))
    return bert_parts(WordPiece(vocab, unk_token), BertNormalizer(lowercase=lowercase))


def pairs_in(folder: Path) -> list[tuple[Path, Path]]:
    """Each vocabulary with its merges, as in pl-vocab.json with pl-merges.txt."""
    files = {path.name.lower(): path for path in sorted(folder.glob("*")) if path.is_file()}
    return [
        (files[name], files[twin])
        for vocabulary, merges in (("vocab.json", "merges.txt"), ("encoder.json", "vocab.bpe"))
        for name in files
        if name.endswith(vocabulary) and (twin := name.removesuffix(vocabulary) + merges) in files
    ]


def read_vocab_and_merges(vocab_path: Path, merges_path: Path, pattern: str | None) -> Parts:
    """GPT-2's or RoBERTa's tokenizer. The format implies GPT-2's pattern."""
    vocab = read_vocab(checked(read_json(vocab_path), dict, vocab_path.name))
    if ALPHABET[ord(" ")] not in vocab or "a</w>" in vocab:
        raise MinitokError("Only GPT-2's kind of vocabulary is supported: with Ġ, and no </w>.")
    lines = read_utf8(merges_path).split("\n")
    lines = [line.rstrip(" ") for line in lines if line.strip() and not line.startswith("#version")]
    model = BPE(vocab, read_merges(lines, vocab))
    parts = byte_level_parts(model, splitter_for(pattern or "gpt2"))
    if not set(_ROBERTA_TOKENS) <= vocab.keys():
        return parts.with_tokens(vocab.keys() & {_END_OF_TEXT}, special=True)
    parts = parts.with_tokens(_ROBERTA_TOKENS, special=True)
    sep, cls = ("</s>", vocab["</s>"]), ("<s>", vocab["<s>"])
    return replace(
        parts,
        post_processor=post_processors.RobertaProcessing(sep, cls, add_prefix_space=False),
        added_tokens=[replace(t, lstrip=t.content == "<mask>") for t in parts.added_tokens],
    )
