"""Pictures of how things work: the four stages, WordPiece's trie and Unigram's lattice."""

from collections.abc import Collection, Mapping
from itertools import cycle

from matplotlib.axes import Axes
from matplotlib.patches import Arc

from minitok.bpe import to_bytes
from minitok.errors import MinitokError
from minitok.show.canvas import (
    GREY,
    LINE_WIDTH,
    PADDING,
    PALE,
    box,
    drawable,
    flowed,
    new_canvas,
    require_room,
    write,
)
from minitok.show.figures import COLOURS, TOKEN, Plot
from minitok.show.labels import TOKEN_COLOURS, token_label
from minitok.support.limits import require_at_most
from minitok.support.messages import format_number, translate
from minitok.tokenizer import Tokenizer

MOST_STAGED_CHARS = 500
MOST_TRIE_NODES = 80
MOST_LATTICE_LETTERS = 40

Point = tuple[float, float]


def plot_stages(tokenizer: Tokenizer, text: str) -> Plot:
    """A short text on its way through the four stages to ids, and back through the decoder."""
    require_room(text, MOST_STAGED_CHARS)
    trace = tokenizer.trace(text)
    ids = trace.encoding.ids
    rows = [
        ("", [trace.text]),
        (translate("1. normalizer"), [trace.normalized]),
        (translate("2. pre-tokenizer"), [word for word, _ in trace.words]),
        (translate("3. model"), [token.text for token in trace.tokens]),
        (translate("4. post-processor"), trace.encoding.tokens),
        (translate("ids"), list(map(str, ids))),
        (translate("decoder"), [tokenizer.decode(ids)]),
    ]
    headings, boxes = [], []
    y, right = -6.0, 24.0
    for number, (stage, pieces) in enumerate(rows):
        headings.append((y, stage))
        is_whole_text = number in (0, 1, len(rows) - 1)
        labels = _lines(pieces[0]) if is_whole_text else list(map(_label, pieces))
        colours = cycle([PALE] if is_whole_text else TOKEN_COLOURS)
        top = y = y + 6
        places = flowed(len(label) + PADDING for label in labels)
        for label, (x, line) in zip(labels, places, strict=True):
            y, right = top + 2.7 * line, max(right, x + len(label) + PADDING)
            boxes.append((x + (len(label) + PADDING) / 2, y, label, next(colours)))
    plot, axes = new_canvas(right, y)
    for above, stage in headings[1:]:
        _arrow(axes, (1.5, above + 1.5), (1.5, above + 4.5), GREY)
        write(axes, 3, above + 3, stage, ha="left", fontweight="bold", size=10)
    for placed in boxes:
        box(axes, *placed)
    return plot


def _lines(text: str) -> list[str]:
    lines = [""]
    for label in map(_label, text):
        if len(lines[-1] + label) >= LINE_WIDTH:
            lines.append("")
        lines[-1] += label
    return lines


def plot_trie(vocab: Collection[str], links: Mapping[str, str] | None = None) -> Plot:
    """The trie of a few WordPiece tokens. `links` adds failure links, from a node to a node."""
    nodes = {token[:end] for token in vocab for end in range(len(token) + 1)} - {"#"} | {""}
    require_at_most(len(nodes), MOST_TRIE_NODES, "The number of nodes to draw")
    links = links or {}
    if strangers := {*links, *links.values()} - nodes:
        raise MinitokError(
            "A link names {strangers!r}, which begins no token.", strangers=min(strangers)
        )
    labels = {node: _label(node) or translate("start") for node in nodes}
    step = max(map(len, labels.values())) + 4
    places: dict[str, Point] = {}
    y, previous = -4.5, "?"
    # In sorted order a node's first child comes next, and continues its row.
    for node in sorted(nodes, key=lambda node: (node.startswith("##"), node)):
        y += 0 if node and node[:-1] == previous else 9 if node == "##" else 4.5
        places[node], previous = (step * (len(node.removeprefix("##")) + 0.5), y), node
    caption = translate("Tokens are in colour.")
    caption += " " + translate("Dashed arrows are failure links.") if links else ""
    plot, axes = new_canvas(max(max(places.values())[0] + step / 2, 0.8 * len(caption)), y + 4)
    for node, (x, row) in places.items():
        if node not in ("", "##"):
            left, above = places[node[:-1] if node[:-1] != "#" else ""]
            axes.plot((left, left, x), (above, row, row), color="#a8a8a8", linewidth=1, zorder=0)
        box(axes, x, row, labels[node], TOKEN_COLOURS[0] if node in vocab else PALE)
    for start, end in links.items():
        (x, top), (to_x, to_y) = places[start], places[end]
        edge = 1.2 if to_y > top else -1.2
        arrival = to_y - edge if to_y != top else to_y + edge
        bend = f"arc3,rad={0.4 if to_y == top else 0}"
        _arrow(axes, (x, top + edge), (to_x, arrival), COLOURS[4], ls="--", connectionstyle=bend)
    write(axes, 0, y + 4, caption, ha="left", size=8.5, color=GREY)
    return plot


def plot_lattice(word: str, scores: Mapping[str, float]) -> Plot:
    """Every token that fits in `word` as an arc, with the best spelling in colour.

    Under each position stands the best score of a spelling that ends there.
    """
    require_room(word, MOST_LATTICE_LETTERS)
    arcs = [(i, j) for j in range(len(word) + 1) for i in range(j) if word[i:j] in scores]
    best: dict[int, tuple[float, list[tuple[int, int]]]] = {0: (0.0, [])}
    for start, end in arcs:
        if start in best:
            total = best[start][0] + scores[word[start:end]]
            if end not in best or total > best[end][0]:
                best[end] = total, [*best[start][1], (start, end)]
    if not word or len(word) not in best:
        raise MinitokError("These tokens cannot spell {word!r}. Try another word.", word=word)
    step, rise = 10 if len(word) <= 12 else 7, 3.6  # a wide picture is shrunk to fit the page
    lengths = sorted({end - start for start, end in arcs})
    floor = rise * len(lengths) + 1
    caption = translate("Under each point is the best total score up to that point.")
    plot, axes = new_canvas(max(step * len(word) + 4, 0.8 * len(caption)), floor + 6)
    for start, end in arcs:
        is_best = (start, end) in best[len(word)][1]
        colour, thickness = (COLOURS[0], 2.5) if is_best else ("#b5b5b5", 1)
        x, height = 2 + step * (start + end) / 2, rise * (lengths.index(end - start) + 1)
        arc = Arc((x, floor), step * (end - start), 2 * height, theta1=180, theta2=360)
        axes.add_patch(arc).set(color=colour, linewidth=thickness, zorder=int(is_best))
        label = f"{_label(word[start:end])} {format_number(scores[word[start:end]], '.1f')}"
        ground = {"facecolor": TOKEN_COLOURS[0] if is_best else PALE, "linewidth": 0, "pad": 2}
        write(axes, x, floor - height, label, ha="center", size=9, bbox=ground, gid=TOKEN)
    for at in range(len(word) + 1):
        axes.plot(2 + step * at, floor, "o", color="#111111", markersize=5)
        if at in best:
            write(axes, 2 + step * at, floor + 2.3, format_number(best[at][0], ".1f"), ha="center")
    write(axes, 0, floor + 6, caption, ha="left", size=8.5, color=GREY)
    return plot


def _label(text: str) -> str:
    return drawable(token_label(to_bytes(text)))


def _arrow(axes: Axes, start: Point, end: Point, colour: str, **style: str) -> None:
    look = {"arrowstyle": "-|>", "color": colour, "shrinkA": 0, "shrinkB": 0} | style
    axes.annotate("", end, start, arrowprops=look, zorder=0.5)
