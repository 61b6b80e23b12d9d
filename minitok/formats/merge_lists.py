"""Home-made tokenizers: a list of merges in whatever shape its author chose. Ids are kept."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from minitok.bpe import BYTE_TOKENS, Merges
from minitok.core.parts import Parts
from minitok.core.presets import byte_level_parts, splitter_for
from minitok.errors import MinitokError
from minitok.formats import tokenizer_json
from minitok.formats.json_values import brief, checked, field
from minitok.formats.model_json import merge_halves, read_merges, read_vocab
from minitok.formats.tiktoken_file import PATTERN_NEEDED
from minitok.models import BPE
from minitok.stages.added_tokens import AddedToken
from minitok.stages.byte_alphabet import ALPHABET, BYTE_VOCAB, from_alphabet, to_alphabet
from minitok.stages.pre_tokenizers import byte_level
from minitok.support.files import read_utf8
from minitok.support.limits import MAX_VOCAB_BYTES, MAX_VOCAB_SIZE, require_at_most
from minitok.support.messages import translate

SpecialTokens = Mapping[str, int] | Iterable[str]

_PATTERN_KEYS = ("pattern", "regex", "pat_str", "split_pattern", "pre_tokenizer")
_IDS_IN_TEXT = re.compile(r"[(\[]?(\d{1,9})(?:, ?| )(\d{1,9})[)\]]?")


def from_merges(merges: Any, pattern: str | None, special_tokens: SpecialTokens = ()) -> Parts:
    model = _model(_rows(merges), None)
    return _with_specials(byte_level_parts(model, splitter_for(pattern)), special_tokens)


def read_homemade(document: Any, pattern: str | None, merges_key: str | None) -> Parts:
    top = document if isinstance(document, dict) else {merges_key or "merges": document}
    inner = top["model"] if isinstance(top.get("model"), dict) else {}
    found = top | inner
    key = merges_key or "merges"
    if key not in found:
        raise MinitokError(
            "There is no key {key!r}. Name the one that holds the merges with --merges-key; the "
            "file has {found}.",
            key=key,
            found=brief(list(found)),
        )
    model = _model(_rows(found[key]), found.get("vocab"))
    model = replace(model, ignore_merges=field(found, "ignore_merges", bool, False))

    declared = next((found[k] for k in _PATTERN_KEYS if isinstance(found.get(k), str)), None)
    pattern = pattern or (checked(declared, str, "pattern") if declared else None)
    stages = tokenizer_json.read_stages(top | {"pre_tokenizer": None} if pattern else top)
    stages = {name: stage for name, stage in stages.items() if stage}
    if pattern is None and "pre_tokenizer" not in stages:
        raise MinitokError(PATTERN_NEEDED)
    parts = replace(byte_level_parts(model, splitter_for(pattern)), **stages)
    if not parts.is_byte_level:
        parts = replace(parts, pre_tokenizer=byte_level(parts.pre_tokenizer))
    return _with_specials(parts, field(found, "special_tokens", dict | list | None, None) or ())


def read_minbpe(path: Path, pattern: str | None) -> Parts:
    """minbpe's `.model`: a version, the pattern (empty for none), special tokens, then id pairs."""
    try:
        _, declared, *rest = read_utf8(path).split("\n")
        specials_count, *lines = filter(str.strip, rest)
        named = (line.rsplit(" ", 1) for line in lines[: int(specials_count)])
        specials = {token: int(token_id) for token, token_id in named}
        pairs = [[int(half) for half in line.split()] for line in lines[int(specials_count) :]]
    except ValueError as error:
        raise MinitokError("This minbpe model is damaged: {error}.", error=error) from None
    return from_merges(pairs, pattern or declared or None, specials)


def _rows(merges: Any) -> list[Any]:
    """Each merge as a list of two tokens, two ids or three ids."""
    if isinstance(merges, str) or not isinstance(merges, Iterable):
        raise MinitokError(
            "The merges are {merges}, and must be a list or a dict.", merges=brief(merges)
        )
    listed = list(merges.items() if isinstance(merges, Mapping) else merges)
    require_at_most(len(listed), MAX_VOCAB_SIZE, "The number of merges")
    if not listed:
        return []
    # "97 98" could be two tokens, but not in the first merge, which joins single bytes.
    first = listed[0][0] if isinstance(merges, Mapping) else listed[0]
    ids_in_text = isinstance(first, str) and len(first) > 3 and _IDS_IN_TEXT.fullmatch(first)

    def flat(value: Any, depth: int = 0) -> list[Any]:
        if isinstance(value, str) and ids_in_text and (match := _IDS_IN_TEXT.fullmatch(value)):
            return [int(match[1]), int(match[2])]
        if isinstance(value, list | tuple) and depth < 2:
            return [part for item in value for part in flat(item, depth + 1)]
        if isinstance(value, bytes):
            return [to_alphabet(value)]
        if isinstance(value, str) and depth == 0:
            return list(value.split(" "))
        return [int(value) if isinstance(value, np.integer) else value]

    return list(map(flat, listed))


def _model(rows: list[Any], vocab: Any) -> BPE:
    if rows and rows[0] and isinstance(rows[0][0], str):
        return _model_from_tokens(rows, vocab)
    for row in rows:
        if len(row) not in (2, 3) or len(row) != len(rows[0]) or set(map(type, row)) != {int}:
            raise MinitokError(
                "The merge {row} is not [left, right] or that and a new id.", row=brief(row)
            )
    if rows and len(rows[0]) == 3:
        rows = sorted(rows, key=lambda row: row[2])  # a dict may have been saved with sorted keys
    merges: Merges = {}
    for new_id, (left, right, *given) in enumerate(rows, BYTE_TOKENS):
        if (left, right) in merges:
            raise MinitokError("The pair {value} is merged twice.", value=(left, right))
        merges[left, right] = given[0] if given else new_id
    return _model_from_ids(merges, _byte_ids(vocab))


def _model_from_ids(merges: Merges, base: Mapping[str, int] | None = None) -> BPE:
    """The model that `merges` build on `base`, by default the bytes with their values as ids."""
    vocab = dict(base or BYTE_VOCAB)
    tokens = {token_id: token for token, token_id in vocab.items()}
    total = 0
    for number, ((left, right), new_id) in enumerate(merges.items(), 1):
        for half in (left, right):
            if half not in tokens:
                raise MinitokError(
                    "Merge {number} uses the id {half}, which nothing made before.",
                    number=number,
                    half=half,
                )
        # Checked before joining: forty doublings would spell out a terabyte.
        total += len(tokens[left]) + len(tokens[right])
        require_at_most(
            total, MAX_VOCAB_BYTES, "The length of the tokens up to merge {number}", number=number
        )
        token = tokens[left] + tokens[right]
        if new_id in tokens:
            raise MinitokError(
                "Merge {number} makes the id {new_id}, which is already taken.",
                number=number,
                new_id=new_id,
            )
        if token in vocab:
            raise MinitokError(
                "The ids {vocab} and {new_id} both spell {token!r}. BPE never learns a token "
                "twice, so check that each merge is applied everywhere.",
                vocab=vocab[token],
                new_id=new_id,
                token=from_alphabet(token),
            )
        tokens[new_id], vocab[token] = token, new_id
    return BPE(vocab, dict(merges))


def _byte_ids(vocab: Any) -> dict[str, int] | None:
    """The bytes' own ids, if the file lists them all in GPT-2's alphabet."""
    if isinstance(vocab, dict) and all(type(vocab.get(c)) is int for c in ALPHABET):
        return {character: vocab[character] for character in ALPHABET}
    return None


def _model_from_tokens(rows: list[Any], vocab: Any) -> BPE:
    """Every id that the file gives is kept. Other tokens get their usual ids, if those are free."""
    if _byte_ids(vocab):
        return BPE(read_vocab(vocab), read_merges(rows, vocab))
    listed = {t: i for t, i in vocab.items() if type(i) is int} if isinstance(vocab, dict) else {}
    listed = {token: i for token, i in listed.items() if set(token) <= BYTE_VOCAB.keys()}
    halves = [merge_halves(r[:2] if len(r) == 3 and type(r[2]) is int else r) for r in rows]
    listed |= {"".join(pair): r[2] for pair, r in zip(halves, rows, strict=True) if len(r) == 3}
    taken = set(listed.values())
    spare = count(max([BYTE_TOKENS + len(rows) - 1, *taken]) + 1)

    def id_of(token: str, usual: int) -> int:
        return listed[token] if token in listed else next(spare) if usual in taken else usual

    base = {character: id_of(character, byte) for character, byte in BYTE_VOCAB.items()}
    ids, merges = dict(base), Merges()
    for usual, (left, right) in enumerate(halves, BYTE_TOKENS):
        if left not in ids or right not in ids:
            raise MinitokError(
                "The merge {row} uses a token that is no byte in GPT-2's alphabet and no earlier "
                'merge. Text written with errors="replace" has lost its bytes: save the merges as '
                "ids.",
                row=brief([left, right]),
            )
        ids[left + right] = merges[ids[left], ids[right]] = id_of(left + right, usual)
    model = _model_from_ids(merges, base)
    return BPE(read_vocab(listed | model.vocab), model.merges)


def _with_specials(parts: Parts, special_tokens: SpecialTokens) -> Parts:
    if isinstance(special_tokens, str):
        special_tokens = [special_tokens]
    contents = [checked(token, str, translate("A special token")) for token in special_tokens]
    if isinstance(special_tokens, Mapping):
        ids = [
            checked(special_tokens[token], int, f"special_tokens[{token!r}]") for token in contents
        ]
    else:
        # Merges that start above 256 have left room for the special tokens.
        contents = [token for token in dict.fromkeys(contents) if token not in parts.special_tokens]
        free = (i for i in range(BYTE_TOKENS, 2 * MAX_VOCAB_SIZE) if i not in parts.tokens_by_id)
        ids = [parts.vocab[token] if token in parts.vocab else next(free) for token in contents]
    added = {token.content: token for token in parts.added_tokens}
    added |= {token: AddedToken(token, i) for token, i in zip(contents, ids, strict=True)}
    return replace(parts, added_tokens=tuple(added.values()))
