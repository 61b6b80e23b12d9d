"""Making sure that an added token changes no text.

An added token is cut out before the stages run, and what follows it starts anew. Byte-level BPE
does not mind. But WordPiece would decode `kotek` as `kot ek` once `kot` is added, and a special
token is no longer there to spell with. So each new token is tried in a few short texts.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from minitok.core.decoding import IdsToText
from minitok.core.parts import Parts
from minitok.errors import MinitokError
from minitok.pipeline import TextToTokens

_SETTINGS = ("{0}", "x {0} y", "x{0}y", "{0}, {0}.")


def harmless(old: Parts, new: Parts, contents: Sequence[str]) -> Parts:
    """`new`, in which a token that does harm inside a word is found only as a whole word."""
    unspelled = new.special_tokens.keys() - old.model.vocab.keys()
    suspects = [content for content in contents if content not in unspelled]
    if whole_words := {content for content, _ in _changes(old, new, suspects)}:
        added = [
            replace(t, single_word=True) if t.content in whole_words else t
            for t in new.added_tokens
        ]
        new = replace(new, added_tokens=added)
        for content, change in _changes(old, new, sorted(whole_words)):
            raise MinitokError(
                "{token!r} cannot be added: it would change what texts decode to ({change}). A "
                "special token of a new spelling, such as <|{token}|>, changes nothing.",
                token=content,
                change=change,
            )
    return new


def _changes(old: Parts, new: Parts, contents: Sequence[str]) -> list[tuple[str, str]]:
    if not contents:
        return []
    before, after = _round_trip(old), _round_trip(new)
    return [
        (content, f"{before(text)!r} → {after(text)!r}")
        for content in contents
        for text in (setting.format(content) for setting in _SETTINGS)
        # The token itself may come back better than it did, with its capitals or its accents.
        if after(text) not in (text, before(text))
        and after(text).replace(content, before(content)) != before(text)
    ]


def _round_trip(parts: Parts) -> Callable[[str], str]:
    there, back = TextToTokens(parts), IdsToText(parts)

    def round_trip(text: str) -> str:
        try:
            return back.decode(there.ids(text, "text"), False)
        except MinitokError:  # it has no token for a letter, and no unknown token
            return ""

    return round_trip
