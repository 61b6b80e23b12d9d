"""Putting a solution into the learner's file, and leaving all else in it as it is.

The record holds the text of each block that we wrote. A block is *ours* while the file still has
that text. Only such a block is ever replaced or removed, and one that has vanished is put back.
"""

import builtins
from collections.abc import Container
from itertools import count

from minitok.support.messages import translate
from minitok.workshop.learner.blocks import Block, needed
from minitok.workshop.learner.collecting import Solution, stub
from minitok.workshop.learner.folder import THREAD, Record
from minitok.workshop.learner.layout import Layout


class Editor:
    """Changes the record as it goes, so save both or neither."""

    def __init__(self, source: str, record: Record) -> None:
        title = translate("My byte-level BPE tokenizer, written from scratch.")
        self._file = Layout(source if source.strip() else f'"""{title}"""')
        self._record = record

    def source(self) -> str:
        return self._file.source()

    def is_edited(self, solution: Solution) -> bool:
        old = self._file.find(solution.name)
        return bool(old and old != solution.block and not self._is_ours(old))

    def put(self, solution: Solution) -> None:
        """Write the function, with its helpers and the other exercises that it calls."""
        name = solution.name
        self._make_room_for(solution)
        for called, block in solution.exercises.items():
            if block == stub(called) and not self._file.find(called):
                self._write(called, block)

        renamed: dict[str, str] = {}
        for helper, block in solution.helpers.items():
            renamed[helper] = self._add_helper(helper, block, renamed, user=name)
        for called, block in solution.exercises.items():
            if block != stub(called) and self._file.find(called) in (None, stub(called)):
                self._write(called, block.renamed(renamed))
                self._record.solved.append(called)
        self._write(name, solution.block.renamed(renamed))
        self._remove_unused()

    def restore(self) -> list[str]:
        """Put back what is gone or out of date, as after saving an old tab. Returns the names."""
        written = {name: Block(text) for name, text in self._record.written.items()}
        restored = []
        for name in filter(written.__contains__, self._record.solved):
            found = self._file.find(name)
            if found is None or (found != written[name] and found.text in self._record.earlier):
                self._file.set_function(name, written[name])
                restored.append(name)
            for used in needed([name], lambda each: self._file.find(each) or written.get(each)):
                if used in written and not self._file.find(used):
                    if used in THREAD:
                        self._file.set_function(used, written[used])
                    else:
                        self._file.add_helper(written[used], user=name)
                    restored.append(used)
        return restored

    def _make_room_for(self, solution: Solution) -> None:
        """The old version's helpers go first, so that their names are free for the new one's."""
        self._record.solved = sorted({*self._record.solved, solution.name})
        self._write(solution.name, Block(f"def {solution.name}(): ..."))
        new = [solution.block, *solution.helpers.values()]
        from_the_file = {name for block in new for name in block.uses} - solution.helpers.keys()
        shared = {
            n
            for n, b in solution.helpers.items()
            if b.kind != "definition" and b == self._file.find(n)
        }
        self._remove_unused(spared=from_the_file | shared)

    def _add_helper(self, name: str, block: Block, renamed: dict[str, str], user: str) -> str:
        """Returns its name in the file: `pairs_2`, if there `pairs` means something else."""
        for chosen in (name if number == 1 else f"{name}_{number}" for number in count(1)):
            if chosen in THREAD or hasattr(builtins, chosen):
                continue
            new, old = block.renamed(renamed | {name: chosen}), self._file.find(chosen)
            if old is None:
                self._file.add_helper(new, user)
                self._remember(new)
                break
            if old.only(chosen).means_the_same(new) or self._record.written.get(chosen) == new.text:
                break
        return chosen

    def _write(self, name: str, block: Block) -> None:
        if (old := self._file.find(name)) and old.text not in self._record.earlier:
            self._record.earlier.append(old.text)
        self._file.set_function(name, block)
        self._remember(block)

    def _remember(self, block: Block) -> None:
        self._record.written |= dict.fromkeys(block.names, block.text)

    def _is_ours(self, block: Block) -> bool:
        return any(self._record.written.get(name) == block.text for name in block.names)

    def _remove_unused(self, spared: Container[str] = ()) -> None:
        blocks = self._file.blocks
        used = {name for block in blocks for name in block.uses} | {*self._record.solved}
        for block in filter(self._is_ours, blocks):
            if not any(name in used or name in spared for name in block.names):
                blocks.remove(block)
                return self._remove_unused(spared)  # what it used may now be unused too
