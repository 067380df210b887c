"""Reads the scalar functions in LLVM's text form, as `opt` leaves them with every value named."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

CASTS = {"trunc", "zext", "sext", "fptoui", "fptosi", "uitofp", "sitofp", "bitcast", "inttoptr", "ptrtoint"}
COMPARISONS = {"icmp", "fcmp"}
DIVISIONS = {"udiv", "sdiv", "urem", "srem"}
ARITHMETIC = DIVISIONS | {"add", "sub", "mul", "shl", "lshr", "ashr", "and", "or", "xor", "freeze"}
ARITHMETIC |= {"fadd", "fsub", "fmul", "fdiv", "fneg"}

# Promises to the optimiser. They need not hold in an idle lane, so they are dropped.
PROMISES = re.compile(
    r",? ![\w.]+ !\d+| #\d+|\b(?:range|nofpclass|dereferenceable)\([^)]*\) "
    r"|(?<![%@.\w])(?:tail|nuw|nsw|nusw|exact|disjoint|nneg|samesign|inbounds|noundef|nonnull|nnan|ninf|nsz) "
)
HINTS = ("@llvm.assume", "@llvm.lifetime", "@llvm.experimental.noalias")


class UnsupportedError(Exception):
    """Something that a kernel does cannot be done in lanes."""


class Operand(NamedTuple):
    type: str
    value: str

    def __str__(self) -> str:
        return f"{self.type} {self.value}"


@dataclass
class Instruction:
    text: str
    name: str  # Empty where it yields nothing.
    op: str
    type: str = "void"
    operands: list[Operand] = field(default_factory=list)
    detail: str = ""  # A comparison's predicate, a callee, or what a getelementptr steps over.
    labels: list[str] = field(default_factory=list)  # Where a branch leads, or where a phi's operands come from.


@dataclass(eq=False)
class Block:
    label: str
    phis: list[Instruction] = field(default_factory=list)
    body: list[Instruction] = field(default_factory=list)  # The last one leaves the block.


def split_list(text: str) -> list[str]:
    return [part.strip() for part in re.findall(r"(?:\([^)]*\)|\[[^]]*\]|[^,])+", text)]


def read_operand(text: str) -> Operand:
    match = re.fullmatch(r"(<[^>]*>|\S+) (?:align \d+ )?(.*)", text)
    if not match:
        raise UnsupportedError(text)
    return Operand(match[1], match[2])


def read_operands(made: Instruction, rest: str) -> None:
    if made.op in COMPARISONS:
        made.detail, rest = rest.split(" ", 1)
    parts = split_list(rest)
    if made.op in ARITHMETIC | COMPARISONS:
        first = read_operand(parts[0])
        made.operands = [first, *(Operand(first.type, value) for value in parts[1:])]
        made.type = "i1" if made.op in COMPARISONS else first.type
    elif made.op in CASTS:
        source, made.type = rest.rsplit(" to ", 1)
        made.operands = [read_operand(source)]
    elif made.op in {"select", "extractelement"}:
        made.operands = [read_operand(part) for part in parts]
        made.type = made.operands[1].type if made.op == "select" else made.operands[0].type.split()[-1][:-1]
    elif made.op == "getelementptr":
        made.type, made.detail, made.operands = "ptr", parts[0], [read_operand(part) for part in parts[1:]]
    elif made.op == "load":
        made.type, made.operands = parts[0], [read_operand(parts[1])]
    elif made.op == "store":
        made.operands = [read_operand(part) for part in parts[:2]]
    elif made.op == "call" and (call := re.fullmatch(r"(?:align \d+ )?(\S+) (@[\w.]+)\((.*)\)", rest)):
        made.type, made.detail, made.operands = call[1], call[2], [read_operand(part) for part in split_list(call[3])]
    elif made.op == "phi":
        made.type = rest[: rest.index(" [")]
        pairs = re.findall(r"\[ (.*?), %([\w.]+) \]", rest)
        made.operands, made.labels = [Operand(made.type, value) for value, _ in pairs], [label for _, label in pairs]
    elif made.op == "br":
        made.operands = [read_operand(parts[0])] if len(parts) == 3 else []
        made.labels = re.findall(r"label %([\w.]+)", rest)
    elif made.op not in {"ret", "unreachable"}:
        raise UnsupportedError(made.text)


def read_instruction(line: str) -> Instruction:
    text = PROMISES.sub("", line).strip()
    name, _, rest = text.partition(" = ") if text.startswith("%") else ("", "", text)
    op, _, rest = rest.partition(" ")
    made = Instruction(text, name, op)
    read_operands(made, rest)
    return made


def read_blocks(lines: list[str]) -> dict[str, Block]:
    """The first is the entry."""
    blocks: dict[str, Block] = {}
    for line in lines:
        if label := re.match(r"([\w.]+):", line):
            block = blocks[label[1]] = Block(label[1])
        elif line.strip() and not any(hint in line for hint in HINTS):
            instruction = read_instruction(line)
            (block.phis if instruction.op == "phi" else block.body).append(instruction)
    return blocks
