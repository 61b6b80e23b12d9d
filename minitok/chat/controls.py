"""Which added tokens steer a chat, and so must never come from a message's text.

Special tokens do, but so do many that their makers did not mark, such as DeepSeek's
`<｜Assistant｜>` and Qwen's `<tool_call>`. Other added tokens are plain words, or runs of spaces.
"""

import re
from typing import NamedTuple

from minitok.core.parts import Parts

_TAG = re.compile(r"<.*[^\W_].*>|\[.*[^\W_].*\]")
_LETTER_AND_SIGN = re.compile(r"(?=.*[^\W_]).*[^\w\s]", re.DOTALL)
_ASSISTANTS_OWN = re.compile(r"\W+(think|tool_calls?)\W+", re.IGNORECASE)
_OTHERS_TURN = re.compile(
    r"user|human|system|assistant|response|result|output|turn|header|im_|eot", re.IGNORECASE
)


class Controls(NamedTuple):
    """The tokens whose spelling stays text."""

    everyone: tuple[str, ...]
    assistant: tuple[str, ...]  # fewer: its own words may hold a thought or a call to a tool


def controls_of(parts: Parts, template: str) -> Controls:
    listed = parts.config.get("chat_control_tokens") or ()
    unmarked = [
        text
        for token in parts.added_tokens
        if not token.special and len(text := token.content) > 1
        if text in listed
        or text in parts.named_tokens.values()
        or _TAG.fullmatch(text.strip())
        or (text in template and _LETTER_AND_SIGN.match(text))
    ]
    named = parts.named_tokens.values()
    return Controls(
        everyone=(*parts.special_tokens, *unmarked),
        assistant=(
            *(text for text in parts.special_tokens if not _ASSISTANTS_OWN.fullmatch(text)),
            *(text for text in unmarked if text in named or _OTHERS_TURN.search(text)),
        ),
    )
