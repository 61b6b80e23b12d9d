"""The learner's file as a list of blocks, and where a new block belongs in it.

The file opens with a header of imports and constants. The exercises follow in the order of the
course, each below its helpers. The learner's own blocks and empty lines stay where they are.
"""

import ast
import sys
from itertools import pairwise, takewhile

from minitok.workshop.learner.blocks import Block, defining, split
from minitok.workshop.learner.folder import THREAD


class Layout:
    def __init__(self, source: str) -> None:
        self.blocks = split(source)
        self._gaps = {(above, block): block.gap for above, block in pairwise(self.blocks)}

    def source(self) -> str:
        text = self.blocks[0].text
        for above, below in pairwise(self.blocks):
            text += (
                "\n" * (self._gaps.get((above, below), _usual_gap(above, below)) + 1) + below.text
            )
        return text + "\n"

    def find(self, name: str) -> Block | None:
        return defining(self.blocks, name)

    def set_function(self, name: str, block: Block) -> None:
        """In place of the old one, or else after the exercise that comes before it."""
        if self.find(name):
            self.blocks[self._place_of(name)] = block
            return
        number = THREAD.index(name) if name in THREAD else len(THREAD)
        if any(map(self.find, THREAD[number:])):
            above = [b for b in self.blocks if not b.names.isdisjoint(THREAD[:number])]
        else:
            above = [b for b in self.blocks if b.kind == "definition"]
        self._insert_after(above or self._header(), block)

    def add_helper(self, block: Block, user: str) -> None:
        """An import or a constant goes in the header, and the rest just above its `user`."""
        header = self._header()
        further_down = {name for other in self.blocks[len(header) :] for name in other.names}
        if block.kind == "import":
            imports = [other for other in header if other.kind == "import"]
            above = [other for other in imports if _import_order(other) <= _import_order(block)]
            self._insert_after(above or [b for b in header[:1] if b.kind == "other"], block)
        elif block.kind == "constant" and further_down.isdisjoint(block.uses):
            self._insert_after(header, block)
        else:
            self.blocks.insert(self._place_of(user), block)

    def _header(self) -> list[Block]:
        return list(takewhile(lambda block: block.kind != "definition", self.blocks))

    def _place_of(self, name: str) -> int:
        return max(place for place, block in enumerate(self.blocks) if name in block.names)

    def _insert_after(self, above: list[Block], block: Block) -> None:
        self.blocks.insert(max((self.blocks.index(b) + 1 for b in above), default=0), block)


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
