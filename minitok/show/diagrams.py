"""Tokens as images: a word's merge tree, and coloured tokens for slides and READMEs."""

from dataclasses import dataclass
from itertools import cycle

from minitok.bpe import Merges
from minitok.errors import MinitokError
from minitok.models import BPE
from minitok.show.canvas import GAP, GREY, PADDING, PALE, box, drawable, new_canvas, write
from minitok.show.figures import Plot
from minitok.show.labels import TOKEN_COLOURS, token_count, token_label
from minitok.show.splits import OUT_OF_REACH, Showables, as_tokenizer, splits
from minitok.support.limits import require_at_most
from minitok.support.messages import translate
from minitok.tokenizer import Tokenizer

MOST_TREE_LEAVES = 80
MOST_PLOTTED_CHARS = 2_000

_LINE_WIDTH = 110


def plot_tokens(tokenizers: Showables, text: str) -> Plot:
    """`side_by_side` as an image, which `.save("tokens.png")` writes to a file."""
    require_at_most(len(text), MOST_PLOTTED_CHARS, "The length of a text to draw")
    headings, boxes = [], []
    y = widest = 0.0
    for name, pieces in splits(tokenizers, text).items():
        remark = translate(OUT_OF_REACH) if pieces is None else token_count(len(pieces))
        headings.append((y, f"{drawable(name)}: {remark}"))
        x, y = 0.0, y + 2.3
        for (_, data), colour in zip(pieces or [], cycle(TOKEN_COLOURS)):
            label = drawable(token_label(data))
            width = len(label) + PADDING
            if x and x + width > _LINE_WIDTH:
                x, y = 0.0, y + 2.7
            boxes.append((x + width / 2, y, label, colour))
            x += width + GAP
            widest = max(widest, x)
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
    tokenizer = as_tokenizer(tokenizer)
    roots = _grow_trees(tokenizer, word)
    labels: list[tuple[float, _Node, str]] = []
    lines: list[tuple[tuple[float, int], tuple[float, int]]] = []
    right = 0.0

    def place(node: _Node) -> float:
        nonlocal right
        label, left = drawable(token_label(tokenizer.token_bytes(node.id))), right
        below = [(place(half), half.height) for half in node.halves]
        right = max(right, left + max(len(label) + PADDING + 1, 3.6))
        x = (left + right) / 2
        lines.extend(((x, node.height), point) for point in below)
        labels.append((x, node, label))
        return x

    colours = {}
    for root, colour in zip(roots, cycle(TOKEN_COLOURS)):
        colours[place(root), root.height] = colour
        right += 1
    top, step = max(root.height for root in roots), 5.4
    caption = translate(
        "{tokens} in colour; #1 is the first merge learned", tokens=token_count(len(roots))
    )
    plot, axes = new_canvas(max(right, len(caption) * 0.8), top * step + 4.6)

    def y_of(height: int) -> float:
        return (top - height) * step + 1.6

    for (x, height), (low_x, low) in lines:
        ys = y_of(height) + 1, y_of(height) + 2, y_of(height) + 2, y_of(low)
        axes.plot((x, x, low_x, low_x), ys, color="#a8a8a8", linewidth=1, zorder=0)
    for x, node, label in labels:
        y = y_of(node.height)
        box(axes, x, y, label, colours.get((x, node.height), PALE))
        if node.halves:
            write(axes, x + 0.3, y - 1.8, f"#{node.merge}", ha="left", size=8, color=GREY)
    write(axes, 0, y_of(0) + 3, caption, ha="left", size=8.5, color=GREY)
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
    require_at_most(sum(map(len, rows)), MOST_TREE_LEAVES, "The length of a word to draw")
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
