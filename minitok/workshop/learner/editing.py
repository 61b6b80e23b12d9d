"""Putting a solution into the learner's file, and leaving all else in it as it is.

A block is ours while its text is still what the record says that we wrote. Only such a block is
ever replaced or removed.
"""

import ast
import builtins
import sys
from collections.abc import Container
from itertools import count, pairwise

from minitok.support.messages import translate
from minitok.workshop.learner.blocks import Block, defining, split
from minitok.workshop.learner.collecting import Solution, stub
from minitok.workshop.learner.folder import THREAD, Record


class Editor:
    """Changes the record as it goes. Save that only if you save `source()` too."""

    def __init__(self, source: str, record: Record) -> None:
        title = translate("My byte-level BPE tokenizer, written from scratch.")
        self._blocks = split(source if source.strip() else f'"""{title}"""')
        self._gaps = {(above, block): block.gap for above, block in pairwise(self._blocks)}
        self._record = record

    def source(self) -> str:
        text = self._blocks[0].text
        for neighbours in pairwise(self._blocks):
            gap = self._gaps.get(neighbours, _usual_gap(*neighbours))
            text += "\n" * (gap + 1) + neighbours[1].text
        return text + "\n"

    def is_edited(self, solution: Solution) -> bool:
        old = defining(self._blocks, solution.name)
        return bool(old and old != solution.block and not self._is_ours(old))

    def put(self, solution: Solution) -> None:
        name = solution.name
        self._record.solved = sorted({*self._record.solved, name})
        # Emptied first, so that the helpers which only the old version used can go.
        self._set(name, Block(f"def {name}(): ..."))
        self._remove_unused(spared=[b for b in solution.helpers.values() if b.kind != "definition"])
        for called, block in solution.exercises.items():
            if block == stub(called) and not defining(self._blocks, called):
                self._set(called, block)
        new_names: dict[str, str] = {}
        for helper, block in solution.helpers.items():
            new_names[helper] = self._add_helper(helper, block, new_names, name)
        for called, block in solution.exercises.items():
            if defining(self._blocks, called) in (None, stub(called)):
                self._set(called, block.renamed(new_names))
                self._record.solved += [called] * (block != stub(called))
        self._set(name, solution.block.renamed(new_names))
        self._remove_unused()

    def _is_ours(self, block: Block) -> bool:
        return any(self._record.written.get(name) == block.text for name in block.names)

    def _remove_unused(self, spared: Container[Block] = ()) -> None:
        used = {name for block in self._blocks for name in block.uses} | {*self._record.solved}
        for block in self._blocks:
            if self._is_ours(block) and used.isdisjoint(block.names) and block not in spared:
                self._blocks.remove(block)
                return self._remove_unused(spared)

    def _add_helper(self, name: str, block: Block, new_names: dict[str, str], user: str) -> str:
        """Returns its name in the file: `pairs_2`, if there `pairs` means something else."""
        for number in count(1):
            chosen = name if number == 1 else f"{name}_{number}"
            new = block.renamed({**new_names, name: chosen})
            old = defining(self._blocks, chosen)
            if chosen in THREAD or hasattr(builtins, chosen):
                continue
            if old is None:
                self._insert(self._place_for_helper(new, user), new)
                break
            if old.only(chosen).means_the_same(new) or self._record.written.get(chosen) == new.text:
                break
        return chosen

    def _set(self, name: str, block: Block) -> None:
        if old := defining(self._blocks, name):
            place = max(i for i, other in enumerate(self._blocks) if other is old)
            del self._blocks[place]
        else:
            place = self._place_for_exercise(name)
        self._insert(place, block)

    def _insert(self, place: int, block: Block) -> None:
        self._blocks.insert(place, block)
        self._record.written |= dict.fromkeys(block.names, block.text)

    def _place_for_exercise(self, name: str) -> int:
        """In the order of the course."""
        if name in THREAD:
            earlier, later = THREAD[: THREAD.index(name)], THREAD[THREAD.index(name) :]
            if any(not block.names.isdisjoint(later) for block in self._blocks):
                before = [block for block in self._blocks if not block.names.isdisjoint(earlier)]
                return self._after(before or self._header())
        return self._after(self._header() + [b for b in self._blocks if b.kind == "definition"])

    def _place_for_helper(self, new: Block, user: str) -> int:
        """Imports and constants at the top, and the rest just above the function that uses it."""
        header = self._header()
        if new.kind == "import":
            imports = [block for block in header if block.kind == "import"]
            above = [block for block in imports if _import_order(block) <= _import_order(new)]
            return self._after(above or [b for b in header[:1] if b.kind == "other"])
        below = {name for block in self._blocks[len(header) :] for name in block.names}
        if new.kind == "constant" and below.isdisjoint(new.uses):
            return len(header)
        return max(i for i, block in enumerate(self._blocks) if user in block.names)

    def _header(self) -> list[Block]:
        kinds = [*(block.kind for block in self._blocks), "definition"]
        return self._blocks[: kinds.index("definition")]

    def _after(self, blocks: list[Block]) -> int:
        return max((self._blocks.index(block) + 1 for block in blocks), default=0)


def _import_order(block: Block) -> tuple[bool, bool, str]:
    keyword, module, *_ = ast.unparse(block.tree).split()
    is_installed = module.split(".")[0] not in sys.stdlib_module_names
    return is_installed, keyword == "from" and module != "__future__", module


def _usual_gap(above: Block, below: Block) -> int:
    if "definition" in (above.kind, below.kind):
        return 2
    if above.kind == below.kind == "import":
        return int(_import_order(above)[0] != _import_order(below)[0])
    return int(above.kind != below.kind or "\n" in above.text + below.text)
