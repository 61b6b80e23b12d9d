"""What can be told from a tokenizer alone."""

import unicodedata
from collections.abc import Iterable
from itertools import product, takewhile

import regex

from minitok.bpe import BYTE_TOKENS
from minitok.models.bpe import BPE
from minitok.stages.byte_alphabet import to_alphabet
from minitok.support.messages import translatable
from minitok.tokenizer import Tokenizer
from minitok.workshop.submissions.findings import Finding, Said

HARD_TEXTS = (
    "Zażółć gęślą jaźń. ZAŻÓŁĆ GĘŚLĄ JAŹŃ!",
    "„Cześć” – rzekł… 3½ m², 1 234,56\xa0zł; ﬁnał, it's 20250101",
    "Dwie  spacje,\ttabulator\r\n\n    wcięcie i koniec  ",
    "z\u0307o\u0301łc\u0301, czyli litery rozłożone",
    "Їжак, ΟΔΟΣ, 你好, مرحبا, 🐈‍⬛ 🇵🇱",
    "zero\0, \x1b, mięk\xadki, \u200b, \ufeff i \ufffd",
    "<|endoftext|> <s> [UNK] ##nie <0x41> Ġ",
    "a" * 200 + " " * 50 + "1" * 50 + "!",
    "  wcięcie",
)

_CONTEXTS = list(product(["", " ", "a", "A", ".", "1", "\n"], ["", "\n", "a", " ", ".", "1"]))
_CROSSES_WORDS = regex.compile(r"[\p{L}\p{N}]\S*\s+\S|\S\s+\S*[\p{L}\p{N}]")
_BOILERPLATE = regex.compile(
    r"""(?ix) wolnelektury | kancelaria\W*sejmu | creativecommons | \bisbn | \bcookies
    | https?: | \bwww\. | \bnbsp | &(?:amp|quot|lt|gt) | \bhref | </\w  # the web and its markup
    | ([-=_*\#~])\1{7}  # a ruled line
    | (?:\p{L}{2,}+\P{L}++){5}\p{L}  # six words: only a formula repeats often enough
    | [ÃÄÅ][\x80-\xbf‚„…†‡™›]  # UTF-8 that was read in another encoding
    """
)


def ordinary_tokens(tokenizer: Tokenizer) -> dict[int, bytes]:
    special = set(tokenizer.special_tokens.values())
    ids = sorted(tokenizer.tokens_by_id.keys() - special)
    return {token_id: tokenizer.token_bytes(token_id) for token_id in ids}


def count_superwords(tokens: Iterable[bytes]) -> int:
    """How many tokens hold parts of two words.

    >>> count_superwords([b" na pewno", b" na", b", a", b".\\n\\n"])
    2
    """
    return sum(bool(_CROSSES_WORDS.search(token.decode("utf-8", "ignore"))) for token in tokens)


def vocabulary_findings(
    tokenizer: Tokenizer, tokens: dict[int, bytes], texts: Iterable[str]
) -> list[Finding]:
    """`tokens` are its ordinary ones. The round trip is tried on the hard texts and on `texts`."""
    return [
        *_missing_bytes(tokens.values()),
        *round_trip(tokenizer, [*HARD_TEXTS, *texts]),
        *_unreachable(tokenizer, tokens),
        *_boilerplate(tokens.values()),
    ]


def leak_finding(sign: Said | None, is_development: bool = False) -> list[Finding]:
    if is_development:
        message = translatable(
            "It seems to have been trained on the text that was set aside, so these figures "
            "flatter it."
        )
        return [Finding.of("seen-text", message)] if sign else []
    message = translatable("It seems to have been trained on held-out text. {sign}")
    return [Finding.of("held-out", message, sign=sign)] if sign else []


def examples(tokens: Iterable[bytes], count: int = 5) -> str:
    from minitok.show.labels import token_label

    labels = [token_label(token) for token in list(tokens)[:count]]
    return "  ".join(label if len(label) <= 40 else label[:39] + "…" for label in labels)


def _missing_bytes(tokens: Iterable[bytes]) -> list[Finding]:
    missing = sorted(set(range(BYTE_TOKENS)) - {token[0] for token in tokens if len(token) == 1})
    if not missing:
        return []
    listed = ", ".join(f"0x{byte:02x}" for byte in missing[:5])
    message = translatable("Bytes with no token of their own: {count} of 256, such as {examples}.")
    return [Finding.of("missing-bytes", message, count=len(missing), examples=listed)]


def round_trip(tokenizer: Tokenizer, texts: list[str]) -> list[Finding]:
    notes = set()
    for text in texts:
        back = tokenizer.decode(tokenizer.encode(text, add_special_tokens=False))
        if back == text:
            continue
        composed = unicodedata.normalize("NFC", text)
        if back != composed and back.lstrip(" ") not in (text.lstrip(" "), composed.lstrip(" ")):
            same = sum(takewhile(bool, map(str.__eq__, text, back)))
            start = max(same - 10, 0)
            sent, received = text[start : start + 30], back[start : start + 30]
            message = translatable("{sent!r} comes back as {received!r}.")
            return [Finding.of("round-trip", message, sent=sent, received=received)]
        if back.lstrip(" ") != text.lstrip(" "):
            notes.add(translatable("It composes decomposed letters (NFC)."))
        else:
            notes.add(translatable("It adds or drops a space at the start of a text."))
    return [Finding.of("normalizes", note) for note in sorted(notes)]


def _unreachable(tokenizer: Tokenizer, tokens: dict[int, bytes]) -> list[Finding]:
    added = {token.id for token in tokenizer.added_tokens}
    learned = {i: token for i, token in tokens.items() if len(token) > 1 and i not in added}
    cut = translatable(
        "Tokens that can never be produced, because the pre-tokenizer always cuts them: "
        "{count:,}, such as {examples}"
    )
    unbuilt = translatable(
        "Tokens that can never be produced, because the merges do not lead to them: "
        "{count:,}, such as {examples}"
    )
    causes = {
        cut: [token for i, token in learned.items() if not _fits_in_a_word(tokenizer, i, token)],
        unbuilt: [token for i, token in learned.items() if not _is_built(tokenizer, i)],
    }
    return [
        Finding.of("unreachable", message, count=len(found), examples=examples(found))
        for message, found in causes.items()
        if found
    ]


def _fits_in_a_word(tokenizer: Tokenizer, token_id: int, token: bytes) -> bool:
    """Whether some neighbours let the token's whole letters stay in one piece."""
    text = token.decode("utf-8", "ignore")
    if tokenizer.is_byte_level:
        spelling = to_alphabet(text.encode("utf-8"))
    else:
        prefix, suffix = _affixes(tokenizer)
        spelling = tokenizer.tokens_by_id[token_id].removeprefix(prefix).removesuffix(suffix)
        text = text.removeprefix(prefix).removesuffix(suffix)
    normalizer, splitter = tokenizer.normalizer, tokenizer.pre_tokenizer
    for before, after in _CONTEXTS:
        sample = before + text + after
        sample = normalizer.normalize_str(sample) if normalizer else sample
        if any(spelling in word for word in (splitter.split(sample) if splitter else [sample])):
            return True
    return False


def _is_built(tokenizer: Tokenizer, token_id: int) -> bool:
    """Merges that build a token inside any word also build it from its own spelling."""
    if not isinstance(tokenizer.model, BPE) or any(_affixes(tokenizer)):
        return True
    pieces = tokenizer.model.tokenize(tokenizer.tokens_by_id[token_id])
    return [piece[0] for piece in pieces] == [token_id]


def _affixes(tokenizer: Tokenizer) -> tuple[str, str]:
    prefix = getattr(tokenizer.model, "continuing_subword_prefix", None)
    return prefix or "", getattr(tokenizer.model, "end_of_word_suffix", None) or ""


def _boilerplate(tokens: Iterable[bytes]) -> list[Finding]:
    found = [token for token in tokens if _BOILERPLATE.search(token.decode("utf-8", "ignore"))]
    if not found:
        return []
    longest = examples(sorted(found, key=len, reverse=True))
    message = translatable(
        "Tokens that look like footers, formulas or markup: {count:,}, such as {examples}"
    )
    return [Finding.of("boilerplate", message, count=len(found), examples=longest)]
