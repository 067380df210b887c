"""Writes the text of a wide function."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ir import Operand


@dataclass(frozen=True, order=True)
class Mover:
    """One of the functions of movers.py."""

    stores: bool
    count: int
    type: str

    def __str__(self) -> str:
        return f"@widen.{'store' if self.stores else 'load'}.{self.count}.{self.type}"


@dataclass
class Writer:
    width: int
    varying: dict[str, Operand] = field(default_factory=dict)  # What each scalar value became. Others stay scalar.
    variables: list[str] = field(default_factory=list)  # They go at the top, where LLVM turns them into registers.
    lines: list[str] = field(default_factory=list)
    movers: set[Mover] = field(default_factory=set)
    names: int = 0

    def name(self) -> str:
        self.names += 1
        return f"wide.{self.names}"

    def wide(self, scalar_type: str) -> str:
        return f"<{self.width} x {scalar_type}>"

    def add(self, line: str) -> None:
        self.lines.append(line)

    def value(self, value_type: str, text: str) -> Operand:
        made = Operand(value_type, f"%{self.name()}")
        self.add(f"{made.value} = {text}")
        return made

    def variable(self, value_type: str) -> Operand:
        made = Operand("ptr", f"%{self.name()}")
        self.variables.append(f"{made.value} = alloca {value_type}, align 64")
        return made

    def use(self, mover: Mover) -> Mover:
        self.movers.add(mover)
        return mover

    def function(self, signature: str, attributes: str, result: str) -> str:
        heading = f"define internal {signature} noinline {attributes} {{"
        return "\n".join([heading, *self.variables, *self.lines, f"ret {result}", "}\n"])

    def lanes(self, scalar: Operand) -> Operand:
        """The value in all lanes."""
        if scalar.value in self.varying:
            return self.varying[scalar.value]
        wide_type = self.wide(scalar.type)
        if not scalar.value.startswith("%"):
            return Operand(wide_type, f"splat ({scalar})")
        first = self.value(wide_type, f"insertelement {wide_type} poison, {scalar}, i32 0")
        return self.shuffle(first, first, [0] * self.width)

    def shuffle(self, a: Operand, b: Operand, picks: Iterable[int]) -> Operand:
        listed = [f"i32 {pick}" for pick in picks]
        shape = f"<{len(listed)} x "
        return self.value(shape + a.type.split()[-1], f"shufflevector {a}, {b}, {shape}i32> <{', '.join(listed)}>")

    def binary(self, op: str, a: Operand, b: Operand) -> Operand:
        return self.value(a.type, f"{op} {a}, {b.value}")

    def cast(self, op: str, source: Operand, scalar_type: str) -> Operand:
        return self.value(self.wide(scalar_type), f"{op} {source} to {self.wide(scalar_type)}")

    def select(self, mask: Operand, taken: Operand, otherwise: Operand) -> Operand:
        return self.value(taken.type, f"select {mask}, {taken}, {otherwise}")

    def branch_if_any(self, mask: Operand, taken: str, otherwise: str) -> None:
        bits = self.value(f"i{self.width}", f"bitcast {mask} to i{self.width}")
        self.add(f"br {self.value('i1', f'icmp ne {bits}, 0')}, label %{taken}, label %{otherwise}")
