"""Turns branches into masks (Karrenberg and Hack 2011, "Whole-Function Vectorization").

Each block has a variable for the lanes that wait at it, and one for each phi. A branch adds its lanes to those of its
targets, and blends their values into the phis'.
"""

from instructions import Instructions
from ir import DIVISIONS, Block, Instruction, Operand
from regions import Region, nest
from writer import Writer

# A region of fewer instructions costs less to run for no lane than to jump over.
LEAST_SKIPPED = 12


def instructions_in(region: Region) -> list[Instruction]:
    return region.block.body + [one for part in region.inside + region.after for one in instructions_in(part)]


def is_worth_skipping(region: Region) -> bool:
    """A scalar load or division must be skipped too, since the branch before it may be what makes it safe."""
    inner = instructions_in(region)
    return len(inner) >= LEAST_SKIPPED or any(one.op in DIVISIONS | {"load", "store"} for one in inner)


class Control:
    def __init__(self, out: Writer, blocks: dict[str, Block]) -> None:
        self.out, self.blocks = out, blocks
        self.instructions = Instructions(out, [one for block in blocks.values() for one in block.body])
        self.waiting = {block: out.variable(out.wide("i1")) for block in blocks.values()}
        self.phis = {phi.name: out.variable(out.wide(phi.type)) for block in blocks.values() for phi in block.phis}

    def read(self, variable: Operand, scalar_type: str) -> Operand:
        return self.out.value(self.out.wide(scalar_type), f"load {self.out.wide(scalar_type)}, {variable}")

    def clear(self, block: Block) -> None:
        """The first blend into poison folds away."""
        self.out.add(f"store {self.out.wide('i1')} zeroinitializer, {self.waiting[block]}")
        for phi in block.phis:
            self.out.add(f"store {self.out.wide(phi.type)} poison, {self.phis[phi.name]}")

    def send(self, source: Block, target: Block, mask: Operand) -> None:
        out, waiting = self.out, self.waiting[target]
        out.add(f"store {out.binary('or', self.read(waiting, 'i1'), mask)}, {waiting}")
        for phi in target.phis:
            given, variable = out.lanes(phi.operands[phi.labels.index(source.label)]), self.phis[phi.name]
            out.add(f"store {out.select(mask, given, self.read(variable, phi.type))}, {variable}")

    def run_block(self, block: Block) -> None:
        out, (*body, leave) = self.out, block.body
        mask = self.read(self.waiting[block], "i1")
        for phi in block.phis:
            out.varying[phi.name] = self.read(self.phis[phi.name], phi.type)
        self.clear(block)
        self.instructions.widen(body, mask)
        masks = [mask] * len(leave.labels)
        if leave.operands:
            condition = out.value(mask.type, f"freeze {out.lanes(leave.operands[0])}")
            masks[0] = out.binary("and", mask, condition)
            masks[1] = out.binary("xor", mask, masks[0])
        for label, taken in zip(leave.labels, masks, strict=True):
            self.send(block, self.blocks[label], taken)

    def run_if_any(self, block: Block, taken: str, otherwise: str, then: str) -> None:
        self.out.branch_if_any(self.read(self.waiting[block], "i1"), taken, otherwise)
        self.out.add(f"{then}:")

    def run(self, region: Region) -> None:
        out = self.out
        start, turn, done, end = (out.name() for _ in range(4))
        if skips := is_worth_skipping(region):
            self.run_if_any(region.block, start, end, then=start)
        for part in region.after:
            self.clear(part.block)
        if region.is_loop:
            out.add(f"br label %{turn}\n{turn}:")
        for part in region.inside:
            self.clear(part.block)
        self.run_block(region.block)
        for part in region.inside:
            self.run(part)
        if region.is_loop:
            self.run_if_any(region.block, turn, done, then=done)
        for part in region.after:
            self.run(part)
        if skips:
            out.add(f"br label %{end}\n{end}:")


def run_in_lanes(out: Writer, blocks: dict[str, Block], mask: Operand) -> None:
    control, whole = Control(out, blocks), nest(blocks)
    out.add(f"store {mask}, {control.waiting[whole.block]}")
    control.run(whole)
