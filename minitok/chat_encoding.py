"""From a chat to ids: the rendered text goes through the stages, round the template's tokens."""

from dataclasses import replace

from minitok.chat.controls import controls_of
from minitok.chat.rendering import Chat, render_for_tokenizing
from minitok.core.parts import Parts
from minitok.errors import MinitokError
from minitok.pipeline import TextToTokens
from minitok.stages.lengths import Padding, Truncation


class ChatEncoder:
    def __init__(self, parts: Parts, stages: TextToTokens, template: str) -> None:
        if parts.config.get("split_special_tokens"):
            raise MinitokError(
                "The setting split_special_tokens would spell out the template's own control "
                "tokens. Remove it from tokenizer_config.json."
            )
        self._controls = controls_of(parts, template)
        # Here every control token counts as special, so no later stage finds one in a message.
        controls = set(self._controls.everyone)
        self._added = [replace(t, special=t.content in controls) for t in parts.added_tokens]
        unchanged = self._added == list(parts.added_tokens)
        self._stages = (
            stages if unchanged else TextToTokens(replace(parts, added_tokens=self._added))
        )

    def encode(
        self, chat: Chat, masked: bool, truncation: Truncation | None, padding: Padding | None
    ) -> dict[str, list[int]]:
        """The template writes the BOS token, so the post-processor must not add another."""
        rendered = render_for_tokenizing(chat, self._added, self._controls, with_spans=masked)
        masks = {}
        if masked:
            stretches = self._stages.stretches(rendered.text, rendered.segments, "text")
            tokens = self._stages.tokens(stretches)
            ids = [token.id for token in tokens]
            masks["assistant_masks"] = rendered.assistant_mask(token.offsets for token in tokens)
        else:
            ids = self._stages.ids_of_segments(rendered.text, rendered.segments, "text")
        columns = {"input_ids": ids, "attention_mask": [1] * len(ids), **masks}
        for name, column in columns.items():
            if truncation:
                column[:] = column[truncation.kept([len(column)], controls=0)[0]]
            if padding:
                filler = padding.pad_id if name == "input_ids" else 0
                at = 0 if padding.direction == "left" else len(column)
                column[at:at] = [filler] * (padding.target(len(column)) - len(column))
        return columns
