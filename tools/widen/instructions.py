"""Widens the instructions of one block. What does not depend on the lane stays scalar."""

import re
from dataclasses import dataclass
from itertools import groupby

from ir import ARITHMETIC, CASTS, COMPARISONS, DIVISIONS, Instruction, Operand, UnsupportedError
from memory import MOST_OFFSET, SPARE_TYPE, ZEROS, Access, elements, load_all, size_of, store_all
from writer import Writer

# Their second argument is a constant flag.
FLAGGED_INTRINSICS = {"ctlz", "cttz", "abs"}
PLAIN_ELEMENT = re.compile(r"i32|float|<2 x float>")


@dataclass(frozen=True)
class Base:
    """Where a struct lies: at an address, or at an index from it."""

    address: Operand
    element: str = ""
    index: Operand | None = None


class Instructions:
    def __init__(self, out: Writer, everything: list[Instruction]) -> None:
        self.out = out
        self.definitions = {instruction.name: instruction for instruction in everything}
        self.table, self.scratch = out.variable(out.wide("ptr")), out.variable(SPARE_TYPE)
        self.parts: dict[str, list[Operand]] = {}  # Of the short vectors that scalarising leaves after a load.

    def varies(self, instruction: Instruction) -> bool:
        return any(operand.value in self.out.varying or operand.value in self.parts for operand in instruction.operands)

    def made_by(self, operand: Operand, *ops: str) -> Instruction | None:
        made = self.definitions.get(operand.value)
        return made if made and made.op in ops else None

    def element(self, address: Operand) -> tuple[Base, int]:
        """Takes a[i + 1] as a member of a[i]. An array spans less than 4 GiB, so a signed i serves."""
        step = self.made_by(address, "getelementptr")
        if not step or len(step.operands) != 2 or not PLAIN_ELEMENT.fullmatch(step.detail):
            return Base(address), 0
        if not (extension := self.made_by(step.operands[1], "zext")):
            return Base(address), 0
        index, offset = extension.operands[0], 0
        if (addition := self.made_by(index, "add")) and addition.operands[1].value in {"1", "2", "3"}:
            index = addition.operands[0]
            offset = int(addition.operands[1].value) * sum(map(size_of, elements(step.detail)))
        return (Base(step.operands[0], step.detail, index), offset) if index.type == "i32" else (Base(address), 0)

    def member(self, address: Operand) -> tuple[Base, int]:
        """The struct that an address lies in, and the offset."""
        offset = 0
        while (step := self.made_by(address, "getelementptr")) and step.detail == "i8":
            more = step.operands[1].value
            if not more.isdigit() or offset + int(more) > MOST_OFFSET:
                break
            address, offset = step.operands[0], offset + int(more)
        base, more_offset = self.element(address)
        return base, offset + more_offset

    def addresses(self, base: Base, mask: Operand, spare: Operand) -> Operand:
        """Fills the table."""
        out = self.out
        bases = out.lanes(base.address)
        if base.index:
            bases = out.value(bases.type, f"getelementptr {base.element}, {bases}, {out.lanes(base.index)}")
        out.add(f"store {out.select(mask, bases, out.lanes(spare))}, {self.table}, align 64")
        return self.table

    def load(self, loads: list[Instruction], mask: Operand) -> None:
        """They are of one struct."""
        accesses: dict[str, list[Access]] = {}
        for load in loads:
            base, offset = self.member(load.operands[0])
            accesses[load.name] = [
                Access(offset + i * size_of(part), part, Operand(part, "poison"))
                for i, part in enumerate(elements(load.type))
            ]
        load_all(self.out, self.addresses(base, mask, ZEROS), [one for some in accesses.values() for one in some])
        for load in loads:
            if load.type.startswith("<"):
                self.parts[load.name] = [access.value for access in accesses[load.name]]
            else:
                self.out.varying[load.name] = accesses[load.name][0].value

    def store(self, stores: list[Instruction], mask: Operand) -> None:
        """Neighbours in one struct go together."""
        for base, run in groupby(stores, lambda store: self.member(store.operands[1])[0]):
            accesses = []
            for store in run:
                value, address = store.operands
                if address.value not in self.out.varying:
                    raise UnsupportedError(f"all lanes write to one place: {store.text}")
                accesses.append(Access(self.member(address)[1], value.type, self.out.lanes(value)))
            store_all(self.out, self.addresses(base, mask, self.scratch), accesses)

    def call(self, call: Instruction) -> Operand:
        out = self.out
        if not call.detail.startswith("@llvm."):
            raise UnsupportedError(f"{call.detail} is not inlined")
        _, name, suffix = call.detail.split(".", 2)
        flagged = name in FLAGGED_INTRINSICS
        arguments = [out.lanes(call.operands[0]), "i1 false"] if flagged else map(out.lanes, call.operands)
        callee = f"{out.wide(call.type)} @llvm.{name}.v{out.width}{suffix}"
        return out.value(out.wide(call.type), f"call {callee}({', '.join(map(str, arguments))})")

    def compute(self, instruction: Instruction, mask: Operand) -> Operand:
        out, op = self.out, instruction.op
        if op == "call":
            return self.call(instruction)
        if op == "extractelement":
            return self.parts[instruction.operands[0].value][int(instruction.operands[1].value)]
        if op == "getelementptr":
            steps = (out.varying.get(operand.value, operand) for operand in instruction.operands)
            return out.value(out.wide("ptr"), f"{op} {instruction.detail}, {', '.join(map(str, steps))}")
        first, *rest = map(out.lanes, instruction.operands)
        if op in CASTS:
            return out.cast(op, first, instruction.type)
        if op == "select":
            return out.select(first, *rest)
        if op in DIVISIONS and instruction.operands[1].value.startswith("%"):
            rest = [out.select(mask, rest[0], out.lanes(Operand(instruction.type, "1")))]
        if op not in ARITHMETIC | COMPARISONS:
            raise UnsupportedError(instruction.text)
        listed = ", ".join([str(first), *(operand.value for operand in rest)])
        return out.value(out.wide(instruction.type), f"{op} {instruction.detail} {listed}")

    def split(self, cast: Instruction) -> list[Operand]:
        """Takes 64 bits as two words."""
        bits = self.out.cast("bitcast", self.out.lanes(cast.operands[0]), "i64")
        halves = [bits, self.out.binary("lshr", bits, self.out.lanes(Operand("i64", "32")))]
        pairs = zip(halves, elements(cast.type), strict=True)
        return [self.out.cast("bitcast", self.out.cast("trunc", half, "i32"), part) for half, part in pairs]

    def widen(self, body: list[Instruction], mask: Operand) -> None:
        """A load brings the later ones of its struct forward as far as a store, and stores wait for a load."""
        stores: list[Instruction] = []
        for i, instruction in enumerate(body):
            if instruction.op == "store":
                stores.append(instruction)
            elif not self.varies(instruction):
                self.out.add(instruction.text)
            elif instruction.name in self.out.varying or instruction.name in self.parts:
                continue
            elif instruction.op == "load":
                self.store(stores, mask)
                stores = []
                self.load(self.loads_with(body[i:]), mask)
            elif instruction.op == "bitcast" and instruction.type.startswith("<"):
                self.parts[instruction.name] = self.split(instruction)
            else:
                self.out.varying[instruction.name] = self.compute(instruction, mask)
        self.store(stores, mask)

    def loads_with(self, body: list[Instruction]) -> list[Instruction]:
        base, loads = self.member(body[0].operands[0])[0], []
        for instruction in body:
            if instruction.op == "store":
                break
            if instruction.op == "load" and self.member(instruction.operands[0])[0] == base:
                loads.append(instruction)
        return loads
