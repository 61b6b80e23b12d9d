"""Truncation and padding: the settings that bring texts to the length a model wants."""

from dataclasses import dataclass
from typing import Literal

from minitok.errors import MinitokError
from minitok.support.arguments import require_fitting
from minitok.support.limits import MAX_PADDED_LENGTH, require_at_most

Side = Literal["right", "left"]
Strategy = Literal["longest_first", "only_first", "only_second"]


@dataclass(frozen=True)
class Truncation:
    max_length: int  # control tokens included
    strategy: Strategy = "longest_first"
    direction: Side = "right"

    def __post_init__(self) -> None:
        require_fitting(Truncation, vars(self), "Truncation")

    def kept(self, lengths: list[int], controls: int) -> list[slice]:
        """The part to keep of each of the one or two texts."""
        room = self.max_length - controls
        if room < 0:
            raise MinitokError(
                "max_length is {max_length}: too short for the control tokens.",
                max_length=self.max_length,
            )
        kept = list(lengths)
        if sum(lengths) > room and self.strategy == "longest_first":
            if len(lengths) == 2:
                shorter = int(lengths[0] > lengths[1])
                kept[shorter] = min(lengths[shorter], room // 2)
                kept[1 - shorter] = room - kept[shorter]
            else:
                kept = [room]
        elif sum(lengths) > room:
            which, excess = int(self.strategy == "only_second"), sum(lengths) - room
            if which >= len(lengths) or lengths[which] <= excess:
                raise MinitokError(
                    "{strategy} cannot remove {excess} tokens from this input.",
                    strategy=self.strategy,
                    excess=excess,
                )
            kept[which] -= excess
        return [
            slice(0, keep) if self.direction == "right" else slice(length - keep, length)
            for keep, length in zip(kept, lengths, strict=True)
        ]


@dataclass(frozen=True)
class Padding:
    pad_token: str
    pad_id: int
    length: int | None = None  # None: as the longest of the batch
    direction: Side = "right"
    pad_to_multiple_of: int | None = None
    pad_type_id: int = 0

    def __post_init__(self) -> None:
        require_fitting(Padding, vars(self), "Padding")
        if (self.pad_to_multiple_of or 0) < 0:
            raise MinitokError("pad_to_multiple_of cannot be negative.")
        require_at_most(self.target(1), MAX_PADDED_LENGTH, "The padded length")

    def target(self, longest: int) -> int:
        length = longest if self.length is None else self.length
        return length + -length % (self.pad_to_multiple_of or 1)
