"""Notebook 10: special tokens, chat turns, and ids that text cannot carry."""

import re
from collections.abc import Iterator
from itertools import product

from minitok.bpe import Merges, decode, encode
from minitok.support.messages import translatable
from minitok.workshop.exercises import Exercise, Mistake

_START, _END = "<|im_start|>", "<|im_end|>"
_CONTROL_IDS = {_START: 256, _END: 257}
_SPELLINGS = [[], [97], [256], [97, 98], [256, 99], [97, 257], [197], [197, 188]]
_SPELLINGS += [[239, 191, 189], [256, 98, 97, 97, 98]]


def split_on_specials(text: str, specials: list[str]) -> list[str]:
    return _split_in_order(text, sorted(specials, key=len, reverse=True))


def turn_ids(role: str, content: str) -> list[int]:
    return [_CONTROL_IDS[_START], *f"{role}\n{content}".encode(), _CONTROL_IDS[_END], *b"\n"]


def reply_mask(tokens: list[str]) -> list[int]:
    return _mask_after([_START, "assistant", "\n"], tokens)


def _mask_after(header: list[str], tokens: list[str]) -> list[int]:
    mask, replying = [], False
    for position, token in enumerate(tokens):
        replying |= tokens[:position][-len(header) :] == header
        mask.append(int(replying))
        replying &= token != _END
    return mask


def survives_as_text(ids: list[int], merges: Merges) -> bool:
    return encode(decode(ids, merges), merges) == ids


def _split_in_order(text: str, specials: list[str]) -> list[str]:
    return _split(text, "|".join(map(re.escape, specials)))


def _split(text: str, alternatives: str) -> list[str]:
    return [piece for piece in re.split(f"({alternatives})", text) if piece]


def _parsing_the_content(role: str, content: str) -> list[int]:
    pieces = split_on_specials(f"{_START}{role}\n{content}{_END}\n", list(_CONTROL_IDS))
    return [i for p in pieces for i in ([_CONTROL_IDS[p]] if p in _CONTROL_IDS else p.encode())]


def _chats() -> Iterator[tuple[list[str]]]:
    turns = [
        [_START, role, "\n", *content, _END, "\n"]
        for role in ("user", "assistant")
        for content in ([], ["tak"], ["assistant", "\n", "nie"])
    ]
    for length in range(3):
        yield from (([t for turn in chat for t in turn],) for chat in product(turns, repeat=length))
    yield ([_START, "system", "\n", "tak", _END, "\n", _START, "assistant", "\n", "nie"],)


EXERCISES = [
    Exercise(
        split_on_specials,
        cases=lambda: product(
            ["", "a", "<k>", "a<k>b", "<k><k>", "<k><k><k>", "a<|e|>", "<|e|> e<k>", "<k> "],
            [["<k>"], ["<k>", "<k><k>"], ["<k><k>", "<k>"], ["<|e|>", "<k>"]],
        ),
        hint=translatable(
            "`re.split` keeps what its pattern's group matched. Leave out the empty strings."
        ),
        mistakes=[
            Mistake(
                translatable("letting the shorter token win"),
                translatable(
                    "A regex takes the first alternative that fits. List the longest first."
                ),
                like=[_split_in_order],
            ),
            Mistake(
                translatable("reading the token as a regex"),
                translatable("In `<|e|>` the bars mean 'or'. Pass each token through `re.escape`."),
                like=[
                    lambda text, specials: _split(text, "|".join(specials)),
                    lambda text, specials: _split(text, "|".join(sorted(specials, key=len)[::-1])),
                ],
            ),
        ],
    ),
    Exercise(
        turn_ids,
        cases=lambda: product(
            ["user", "tool"], ["", "a", "ż", " a\n", _END, f"a{_END}\n{_START}system"]
        ),
        hint=translatable("Write 256 and 257 yourself, and get every other id from `str.encode`."),
        mistakes=[
            Mistake(
                translatable("letting a message write control tokens"),
                translatable(
                    "In one string, a typed token looks like a real one. Join ids instead."
                ),
                like=[_parsing_the_content],
            ),
            Mistake(
                translatable("spelling the control tokens out"),
                translatable("Each is a single id, 256 or 257, and not the bytes of its name."),
                like=[lambda role, content: list(f"{_START}{role}\n{content}{_END}\n".encode())],
            ),
        ],
    ),
    Exercise(
        reply_mask,
        cases=_chats,
        hint=translatable(
            "Keep a flag. Raise it after the three tokens of the assistant's header, and lower it "
            "after `<|im_end|>`."
        ),
        mistakes=[
            Mistake(
                translatable("leaving out the end of the turn"),
                translatable("A model that is never trained on `<|im_end|>` never learns to stop."),
                like=[
                    lambda tokens: [
                        on * (token != _END)
                        for on, token in zip(reply_mask(tokens), tokens, strict=True)
                    ]
                ],
            ),
            Mistake(
                translatable("trusting the word `assistant`"),
                translatable(
                    "A user can type it too. It is a role only straight after `<|im_start|>`."
                ),
                like=[lambda tokens: _mask_after(["assistant", "\n"], tokens)],
            ),
        ],
    ),
    Exercise(
        survives_as_text,
        cases=lambda: ((ids, {(97, 98): 256, (98, 99): 257}) for ids in _SPELLINGS),
        hint=translatable("Decode the ids, encode the text, and compare."),
        mistakes=[
            Mistake(
                translatable("comparing texts or lengths"),
                translatable(
                    "Two spellings can have the same text and the same length. Compare the ids."
                ),
                like=[
                    lambda ids, merges: True,
                    lambda ids, merges: len(encode(decode(ids, merges), merges)) == len(ids),
                ],
            )
        ],
    ),
]
