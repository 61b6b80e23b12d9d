"""Tokens as images: a word's merge tree, and coloured tokens for slides and READMEs."""

from dataclasses import dataclass
from itertools import accumulate, cycle

from minitok.bpe import Merges
from minitok.errors import MinitokError
from minitok.models import BPE
from minitok.show.canvas import (
    GAP,
    GREY,
    PADDING,
    PALE,
    box,
    drawable,
    flowed,
    new_canvas,
    require_room,
    write,
)
from minitok.show.figures import Plot
from minitok.show.labels import TOKEN_COLOURS, token_count, token_label
from minitok.show.splits import OUT_OF_REACH, Showables, as_tokenizer, splits
from minitok.support.messages import translate
from minitok.tokenizer import Tokenizer

MOST_TREE_CHARS = 500
MOST_PLOTTED_CHARS = 2_000
_STEP = 5.4  # from a token down to its halves


def plot_tokens(tokenizers: Showables, text: str) -> Plot:
    """`side_by_side` as an image, which `.save("tokens.png")` writes to a file."""
    require_room(text, MOST_PLOTTED_CHARS)
    headings, boxes = [], []
    y = widest = 0.0
    for name, pieces in splits(tokenizers, text).items():
        remark = translate(OUT_OF_REACH) if pieces is None else token_count(len(pieces))
        headings.append((y, f"{drawable(name)}: {remark}"))
        top = y = y + 2.3
        labels = [drawable(token_label(data)) for _, data in pieces or []]
        places = flowed(len(label) + PADDING for label in labels)
        for label, (x, line), colour in zip(labels, places, cycle(TOKEN_COLOURS)):
            width, y = len(label) + PADDING, top + 2.7 * line
            boxes.append((x + width / 2, y, label, colour))
            widest = max(widest, x + width + GAP)
        widest, y = max(widest, len(headings[-1][1])), y + 3.4
    plot, axes = new_canvas(widest, max(y - 3.4, 0))
    for y, heading in headings:
        write(axes, 0, y, heading, ha="left", fontweight="bold")
    for placed in boxes:
        box(axes, *placed)
    return plot


@dataclass(frozen=True)
class _Node:
    id: int
    merge: int = 0  # its number, counted from 1; a leaf has none
    halves: tuple["_Node", ...] = ()

    @property
    def height(self) -> int:
        return max((half.height + 1 for half in self.halves), default=0)


def merge_tree(tokenizer: Tokenizer | Merges | str, word: str) -> Plot:
    """How merges build `word`: its bytes below, its tokens in colour, each merge by its number."""
    require_room(word, MOST_TREE_CHARS)
    tokenizer = as_tokenizer(tokenizer)
    roots = _grow_trees(tokenizer, word)

    def label(node: _Node) -> str:
        return drawable(token_label(tokenizer.token_bytes(node.id)))

    def width(node: _Node) -> float:
        return max(len(label(node)) + PADDING + 1, 3.6, sum(map(width, node.halves)))

    places = list(flowed(map(width, roots), gap=1))
    heights: dict[int, int] = {}  # of the tallest tree in each line
    for root, (_, line) in zip(roots, places, strict=True):
        heights[line] = max(heights.get(line, 0), root.height)
    floors = [y - 4.4 for y in accumulate(height * _STEP + 6 for height in heights.values())]
    right = max(x + width(root) + 1 for root, (x, _) in zip(roots, places, strict=True))
    caption = translate(
        "{tokens} in colour; #1 is the first merge learned", tokens=token_count(len(roots))
    )
    plot, axes = new_canvas(max(right, len(caption) * 0.8), floors[-1] + 3)

    def draw(node: _Node, left: float, floor: float, colour: str = PALE) -> tuple[float, float]:
        x, y = left + width(node) / 2, floor - node.height * _STEP
        for half in node.halves:
            low_x, low_y = draw(half, left, floor)
            xs, ys = (x, x, low_x, low_x), (y + 1, y + 2, y + 2, low_y)
            axes.plot(xs, ys, color="#a8a8a8", linewidth=1, zorder=0)
            left += width(half)
        box(axes, x, y, label(node), colour)
        if node.halves:
            write(axes, x + 0.3, y - 1.8, f"#{node.merge}", ha="left", size=8, color=GREY)
        return x, y

    for root, (left, line), colour in zip(roots, places, cycle(TOKEN_COLOURS)):
        draw(root, left, floors[line], colour)
    write(axes, 0, floors[-1] + 3, caption, ha="left", size=8.5, color=GREY)
    return plot


def _grow_trees(tokenizer: Tokenizer, word: str) -> list[_Node]:
    """One tree for each token of the word, found by replaying the merges on that token's bytes."""
    model = tokenizer.model
    if not isinstance(model, BPE):
        raise MinitokError("Only BPE has merges, and this is {name}.", name=type(model).__name__)
    bare = BPE(model.vocab, {}, model.unk_token, byte_fallback=model.byte_fallback)
    tokens = tokenizer.trace(word).tokens
    rows = [[_Node(piece[0]) for piece in bare.tokenize(token.text)] for token in tokens]
    if not rows:
        raise MinitokError("There is nothing to draw. Give a word.")
    roots = []
    for token, row in zip(tokens, rows, strict=True):
        while known := [
            (model.ranks[pair], at)
            for at in range(len(row) - 1)
            if (pair := (row[at].id, row[at + 1].id)) in model.ranks
        ]:
            rank, at = min(known)
            left, right = row[at : at + 2]
            row[at : at + 2] = [_Node(model.merges[left.id, right.id], rank + 1, (left, right))]
        # An added token, or a word that was looked up whole, has no merges behind it.
        roots += row if [node.id for node in row] == [token.id] else [_Node(token.id)]
    return roots
