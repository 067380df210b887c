"""Loads and stores at an address that differs by lane.

A processor's own gather fetches one word a lane, slowly. Kernels read structs, so here each lane moves up to four
neighbouring words at once, and shuffles turn the lanes' rows into a vector for each word.
"""

import re
from dataclasses import dataclass

from ir import Operand, UnsupportedError
from writer import Writer

# Idle lanes read from zeros and write to scratch. Members at a greater offset are not reached from their struct.
MOST_OFFSET = 1024
ZEROS = Operand("ptr", "@widen.zeros")
SPARE_TYPE = f"[{MOST_OFFSET + 32} x i8]"

SIZES = {"i8": 1, "i16": 2, "i32": 4, "float": 4, "i64": 8, "double": 8, "ptr": 8}


@dataclass
class Access:
    offset: int
    type: str
    value: Operand  # In lanes: what is stored, or what was loaded.


def size_of(scalar_type: str) -> int:
    if scalar_type not in SIZES:
        raise UnsupportedError(f"a {scalar_type} in memory")
    return SIZES[scalar_type]


def elements(value_type: str) -> list[str]:
    vector = re.fullmatch(r"<(\d+) x (\w+)>", value_type)
    return [vector[2]] * int(vector[1]) if vector else [value_type]


class Addresses:
    """One for each lane. They are read back from memory, which costs less than taking them out of a vector."""

    def __init__(self, out: Writer, bases: Operand, mask: Operand, spare: Operand, table: Operand) -> None:
        self.out, self.table = out, table
        out.add(f"store volatile {out.select(mask, bases, out.lanes(spare))}, {table}, align 64")

    def at(self, lane: int, offset: int) -> Operand:
        entry = self.out.value("ptr", f"getelementptr ptr, {self.table}, i32 {lane}")
        base = self.out.value("ptr", f"load volatile ptr, {entry}")
        return self.out.value("ptr", f"getelementptr i8, {base}, i32 {offset}")


def joined(out: Writer, parts: list[Operand]) -> Operand:
    while len(parts) > 1:
        picks = range(2 * len(elements(parts[0].type)))
        parts = [out.shuffle(a, b, picks) for a, b in zip(parts[::2], parts[1::2], strict=True)]
    return parts[0]


def transposed(out: Writer, rows: list[Operand]) -> list[Operand]:
    """Transposes each 4x4 block of four vectors."""

    def mixed(a: Operand, b: Operand, picks: list[int]) -> Operand:
        return out.shuffle(
            a, b, (i + pick % 4 + pick // 4 * out.width for i in range(0, out.width, 4) for pick in picks)
        )

    pairs = [mixed(a, b, picks) for picks in ([0, 4, 1, 5], [2, 6, 3, 7]) for a, b in (rows[:2], rows[2:])]
    return [mixed(a, b, picks) for a, b in (pairs[:2], pairs[2:]) for picks in ([0, 1, 4, 5], [2, 3, 6, 7])]


def load_singly(out: Writer, addresses: Addresses, offset: int, scalar_type: str) -> Operand:
    made = Operand(out.wide(scalar_type), "poison")
    for lane in range(out.width):
        one = out.value(scalar_type, f"load {scalar_type}, {addresses.at(lane, offset)}, align 1")
        made = out.value(made.type, f"insertelement {made}, {one}, i32 {lane}")
    return made


def load_words(out: Writer, addresses: Addresses, offset: int, count: int) -> list[Operand]:
    if count == 1:
        return [out.cast("bitcast", load_singly(out, addresses, offset, "float"), "i32")]
    if count == 2:
        pairs = load_singly(out, addresses, offset, "double")
        both = out.value(f"<{2 * out.width} x i32>", f"bitcast {pairs} to <{2 * out.width} x i32>")
        return [out.shuffle(both, both, range(first, 2 * out.width, 2)) for first in (0, 1)]
    if count == 3:  # The word after them may lie outside the array, but not one between them and their struct's start.
        if offset >= 4:
            return load_words(out, addresses, offset - 4, 4)[1:]
        return load_words(out, addresses, offset, 2) + load_words(out, addresses, offset + 8, 1)
    rows = [out.value("<4 x i32>", f"load <4 x i32>, {addresses.at(i, offset)}, align 1") for i in range(out.width)]
    return transposed(out, [joined(out, rows[first::4]) for first in range(4)])


def from_words(out: Writer, words: list[Operand], scalar_type: str) -> Operand:
    bits = words[0]
    if len(words) == 2:
        low, high = (out.cast("zext", word, "i64") for word in words)
        bits = out.binary("or", low, out.binary("shl", high, out.lanes(Operand("i64", "32"))))
    return out.cast("inttoptr" if scalar_type == "ptr" else "bitcast", bits, scalar_type)


def is_in_words(access: Access) -> bool:
    return access.offset % 4 == 0 and size_of(access.type) >= 4


def load_all(out: Writer, addresses: Addresses, accesses: list[Access]) -> None:
    def spanned(access: Access) -> range:
        return range(access.offset, access.offset + size_of(access.type), 4)

    wanted = sorted({offset for access in accesses if is_in_words(access) for offset in spanned(access)})
    words: dict[int, Operand] = {}
    for first in wanted:
        if first not in words:
            last = max(offset for offset in wanted if offset < first + 16)
            loaded = load_words(out, addresses, first, (last - first) // 4 + 1)
            words |= {first + 4 * i: word for i, word in enumerate(loaded)}
    for access in accesses:
        if is_in_words(access):
            access.value = from_words(out, [words[offset] for offset in spanned(access)], access.type)
        else:
            access.value = load_singly(out, addresses, access.offset, access.type)


def store_four(out: Writer, addresses: Addresses, offset: int, words: list[Operand]) -> None:
    rows = transposed(out, [out.cast("bitcast", word, "i32") for word in words])
    for lane in range(out.width):
        row = out.shuffle(rows[lane % 4], rows[lane % 4], range(lane // 4 * 4, lane // 4 * 4 + 4))
        out.add(f"store {row}, {addresses.at(lane, offset)}, align 1")


def store_all(out: Writer, addresses: Addresses, accesses: list[Access]) -> None:
    """The accesses do not overlap."""
    left = sorted(accesses, key=lambda access: access.offset)
    while left:
        first, four = left[0], left[:4]
        if [(access.offset - first.offset, size_of(access.type)) for access in four] == [(4 * i, 4) for i in range(4)]:
            store_four(out, addresses, first.offset, [access.value for access in four])
            left = left[4:]
            continue
        for lane in range(out.width):
            one = out.value(first.type, f"extractelement {first.value}, i32 {lane}")
            out.add(f"store {one}, {addresses.at(lane, first.offset)}, align 1")
        left = left[1:]
