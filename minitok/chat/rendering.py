"""Rendering a chat so that only the template, and never a message, can write a control token.

Once the chat is one string, an `<|eot_id|>` that a user typed looks just like the template's own.
So before rendering, a *shield*, a private-use character found nowhere in the input, is slipped into
every spelling of a control token in the input. Control tokens are located in that rendering, where
the users' ones no longer match, and then the shields are taken out again.
"""

import json
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from itertools import islice
from typing import Any

from minitok.chat import sandbox
from minitok.chat.controls import Controls
from minitok.chat.messages import fitted
from minitok.core.parts import Parts
from minitok.errors import MinitokError
from minitok.stages.added_tokens import AddedToken, Segment, TokenFinder
from minitok.stages.aligned import Span, well_formed
from minitok.support.messages import translate

Message = Mapping[str, Any]
Rewrite = Callable[[str], str]

_PRIVATE_USE = range(0xF0000, 0x110000)


@dataclass(frozen=True)
class Chat:
    template: str
    messages: Sequence[Message]
    inputs: Mapping[str, Any]  # tools, documents and the like: untrusted, as messages are
    named_tokens: Mapping[str, str]
    add_generation_prompt: bool
    continue_final_message: bool | str  # or the field to continue, if that is not the content

    def __post_init__(self) -> None:
        if not self.messages or not all(isinstance(m, Mapping) for m in self.messages):
            raise MinitokError(
                'messages must be a list such as [{"role": "user", "content": "…"}]. Give one '
                "conversation at a time."
            )
        if self.add_generation_prompt and self.continue_final_message:
            raise MinitokError(
                "add_generation_prompt opens a new message, and continue_final_message keeps the "
                "last one open. Choose one."
            )
        object.__setattr__(self, "messages", [fitted(m, self.template) for m in self.messages])


@dataclass(frozen=True)
class Rendered:
    text: str
    segments: list[Segment]  # the template's control tokens, and the text between them
    assistant_spans: list[Span]

    def assistant_mask(self, offsets: Iterable[Span]) -> list[int]:
        """1 for each token that has a character of the assistant's."""
        spoken = bytearray(len(self.text))
        for start, end in self.assistant_spans:
            spoken[start:end] = b"\1" * (end - start)
        return [int(any(spoken[start:end])) for start, end in offsets]


def render_text(chat: Chat) -> str:
    return _Renderer(chat).render()


def render_for_tokenizing(
    chat: Chat, tokens: Sequence[AddedToken], controls: Controls, with_spans: bool
) -> Rendered:
    """The text is always that of `render_text`: if our marks would change it, we refuse."""
    renderer = _Renderer(chat)
    shield, opening, closing = renderer.shield, renderer.opening, renderer.closing
    marked = renderer.render(
        _shielding(controls.everyone, shield),
        _shielding(controls.assistant, shield),
        (opening, closing) if with_spans else ("", ""),
    )
    for escaped in (json.dumps(shield)[1:-1], ascii(shield)[1:-1]):  # by tojson, or in a dict
        marked = marked.replace(escaped, shield)

    shielded, marks = _take_out(marked, opening + closing)
    text, shields = _take_out(shielded, shield)
    if text != renderer.render():
        raise MinitokError(
            "A message spells a control token, and this template acts on that spelling, so the "
            "message cannot be kept as plain text. Remove the token from it."
            if not with_spans or shields
            else "This template rewrites what {% generation %} encloses, so there can be no mask."
        )

    def unshielded(position: int) -> int:
        return position - bisect_left(shielded_at, position)

    shielded_at = [position + index for index, (position, _) in enumerate(shields)]
    finder = TokenFinder({t.content: t for t in tokens if t.special or not t.normalized})
    segments = [(unshielded(s), unshielded(e), token) for s, e, token in finder.segments(shielded)]
    spans: list[Span] = []
    for position, mark in marks:
        if mark == opening:
            spans.append((unshielded(position), len(text)))  # a continued message never closes
        elif spans:
            spans[-1] = spans[-1][0], unshielded(position)
    return Rendered(text, segments, spans)


class _Renderer:
    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self._now = datetime.now()
        used = set(chat.template)
        _map_strings([chat.messages, chat.inputs, chat.named_tokens], used.update)
        unused = list(islice((c for c in map(chr, _PRIVATE_USE) if c not in used), 4))
        if len(unused) < 4:
            raise MinitokError("The messages use up every private-use character.")
        self.shield, self.opening, self.closing, self._end = unused

    def render(
        self,
        prepare: Rewrite = well_formed,
        prepare_assistants: Rewrite = well_formed,
        marks: tuple[str, str] = ("", ""),
    ) -> str:
        chat = self._chat
        messages = _map_strings(list(chat.messages), prepare)
        for given, message in zip(chat.messages, messages, strict=True):
            if given.get("role") in ("assistant", "model") and "content" in given:
                message["content"] = _map_strings(given["content"], prepare_assistants)
        if field := chat.continue_final_message:
            _append(messages[-1], field if isinstance(field, str) else "content", self._end + " ")
        variables = {
            **chat.named_tokens,
            **_map_strings(chat.inputs, prepare),
            **{name: value for name, value in chat.inputs.items() if name.endswith("_token")},
            "messages": messages,
            "add_generation_prompt": chat.add_generation_prompt,
        }
        text = sandbox.render(chat.template, variables, self._now, marks)
        if not chat.continue_final_message:
            return text
        text, found, rest = text.rpartition(self._end)
        if not found:
            raise MinitokError("The template leaves out the final message, so it can't continue.")
        # If the space after our mark is gone, the template trims messages.
        return text if rest.startswith(" ") else text.rstrip()


def _append(message: dict[str, Any], field: str, suffix: str) -> None:
    content = message.get(field)
    parts = content if isinstance(content, list) else []
    if isinstance(content, str):
        message[field] += suffix
    elif texts := [part for part in parts if isinstance(part, dict) and "text" in part]:
        texts[-1]["text"] += suffix
    else:
        raise MinitokError("The final message has no text to continue.")


@lru_cache(maxsize=32)
def _shielding(controls: tuple[str, ...], shield: str) -> Rewrite:
    """Shield each control token, and each start of one that the next string could finish."""
    if any(len(control) == 1 for control in controls):
        raise MinitokError("A control token of one character can't be told from message text.")
    starts = {control[:end] for control in controls for end in range(1, len(control))}
    whole = "|".join(map(re.escape, controls))
    unfinished = "|".join(map(re.escape, sorted(starts)))
    pattern = re.compile(rf"(?=(?:{whole})|(?=\S)(?:{unfinished})\s*\Z).", re.DOTALL)
    if not controls:
        return well_formed
    return lambda text: pattern.sub(rf"\g<0>{shield}", well_formed(text))


def _take_out(text: str, marks: str) -> tuple[str, list[tuple[int, str]]]:
    """The text without these characters, and where in that text each one stood."""
    pattern = re.compile(f"[{marks}]")
    found = [(match.start() - n, match[0]) for n, match in enumerate(pattern.finditer(text))]
    return pattern.sub("", text), found


def _map_strings(value: Any, rewrite: Callable[[str], Any]) -> Any:
    """A deep copy with every string rewritten, keys included."""
    if isinstance(value, str):
        return rewrite(value)
    if isinstance(value, Mapping):
        return {_map_strings(k, rewrite): _map_strings(v, rewrite) for k, v in value.items()}
    if isinstance(value, list | tuple):
        return [_map_strings(item, rewrite) for item in value]
    if value is None or isinstance(value, int | float):
        return value
    raise MinitokError(
        "A chat may hold only strings, numbers, lists and dicts, not {name}. Describe a tool by "
        "its JSON schema.",
        name=type(value).__name__,
    )


def choose_template(parts: Parts, wanted: str | None, has_tools: bool) -> str:
    """`wanted` is a template, or the name of one that the tokenizer has."""
    named: dict[str, str] = dict(parts.config.get("chat_template", {}))
    if parts.chat_template is not None:
        named["default"] = parts.chat_template
    name = "tool_use" if has_tools and "tool_use" in named else "default"
    if wanted is not None and "{" in wanted:
        return wanted
    if (name := name if wanted is None else wanted) in named:
        return named[name]
    if not named and wanted is None:
        raise MinitokError('There is no chat template. Try tok.with_chat_template("chatml").')
    raise MinitokError(
        "There is no chat template named {name!r}. For chat_template, give a template in Jinja, "
        "or one of this tokenizer's: {choices}.",
        name=name,
        choices=", ".join(named) or translate("it has none"),
    )
