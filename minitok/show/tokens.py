"""Coloured tokens for notebooks. Hover over one to see its id."""

from minitok.bpe import to_bytes
from minitok.show.labels import token_count, token_label
from minitok.show.markup import Chip, Picture, chips, plain, table
from minitok.show.splits import OUT_OF_REACH, Pieces, Showable, Showables, splits, subject_of
from minitok.stages.added_tokens import SpecialMode
from minitok.stages.aligned import Span
from minitok.support.messages import translate, translate_count
from minitok.tokenizer import Tokenizer

_UNCUT = ("#e4e4e4",)


def show_tokens(tokenizer: Showable, text: str) -> Picture:
    """The tokens of `text`, by a tokenizer, its name, or the merges that `train` returns.

    >>> show_tokens({(97, 97): 256}, "aaa ż")
    aa|a|·|\\xc5|\\xbc  (5 tokens)
    """
    return _with_count(subject_of(tokenizer).pieces(text))


def show_ids(tokenizer: Showable, ids: list[int]) -> Picture:
    """The tokens that these ids stand for, special ones too.

    >>> show_ids({(97, 97): 256}, [97, 256])
    a|aa  (2 tokens)
    """
    subject = subject_of(tokenizer)
    return _with_count([(token_id, subject.token_bytes(token_id)) for token_id in ids])


def side_by_side(tokenizers: Showables, text: str) -> Picture:
    """One row of tokens for each tokenizer. Give a dict from names to tokenizers, or just names.

    >>> side_by_side({"bytes": {}, "one merge": {(97, 97): 256}}, "aaa")
    bytes (3 tokens): a|a|a
    one merge (2 tokens): aa|a
    """
    return table(
        (name, "", plain(translate(OUT_OF_REACH)))
        if pieces is None
        else (name, token_count(len(pieces)), _coloured(pieces))
        for name, pieces in splits(tokenizers, text).items()
    )


def show_trace(tokenizer: Tokenizer, text: str, *, special: SpecialMode = "text") -> Picture:
    """What each of the four stages makes of `text`, spelled as in the vocabulary.

    Hovering shows which characters of `text` a piece came from.
    """
    trace = tokenizer.trace(text, special=special)
    final = trace.encoding

    def chip(piece: str, span: Span, token_id: int | None = None) -> Chip:
        source = trace.text[slice(*span)]
        origin = (
            f"text[{span[0]}:{span[1]}] = {source!r}" if source else translate("not from the text")
        )
        hover = origin if token_id is None else f"id {token_id}, {origin}"
        return Chip(token_label(to_bytes(piece)), hover)

    whole = 0, len(trace.text)
    words = [chip(word, span) for word, span in trace.words]
    tokens = [chip(token.text, token.offsets, token.id) for token in trace.tokens]
    processed = list(map(chip, final.tokens, final.offsets, final.ids))
    ids = [Chip(str(i), token.label) for i, token in zip(final.ids, processed, strict=True)]
    pieces = translate_count("{count:,} piece", "{count:,} pieces", len(words))
    return table(
        [
            (translate("text"), "", chips([chip(trace.text, whole)], _UNCUT)),
            (translate("1. normalizer"), "", chips([chip(trace.normalized, whole)], _UNCUT)),
            (translate("2. pre-tokenizer"), pieces, chips(words)),
            (translate("3. model"), token_count(len(tokens)), chips(tokens)),
            (translate("4. post-processor"), token_count(len(processed)), chips(processed)),
            (translate("ids"), "", chips(ids)),
        ]
    )


def _coloured(pieces: Pieces) -> Picture:
    return chips([Chip(token_label(data), f"id {token_id}") for token_id, data in pieces])


def _with_count(pieces: Pieces) -> Picture:
    tokens, count = _coloured(pieces), token_count(len(pieces))
    return Picture(f"{tokens.html}<small>{count}</small>", f"{tokens}  ({count})")
