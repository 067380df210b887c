"""The functions that move values between vectors and an address for each lane.

A processor's own gather fetches one word a lane, slowly. Kernels read structs, so here each lane moves up to four
neighbouring words at once, and shuffles turn the lanes' rows into a vector for each word. A step calls these hundreds
of times, and would outgrow the instruction cache with a copy for each.

Each takes a table of addresses in memory, which costs less to read than a vector, and an offset from them.
"""

from ir import Operand
from writer import Mover, Writer

ROW = 4


def address_of(out: Writer, lane: int) -> Operand:
    entry = out.value("ptr", f"getelementptr ptr, ptr %table, i32 {lane}")
    return out.value("ptr", f"getelementptr i8, {out.value('ptr', f'load ptr, {entry}')}, i64 %offset")


def load_each(out: Writer, value_type: str) -> list[Operand]:
    return [out.value(value_type, f"load {value_type}, {address_of(out, i)}, align 1") for i in range(out.width)]


def joined(out: Writer, parts: list[Operand], length: int) -> Operand:
    while len(parts) > 1:
        length *= 2
        parts = [out.shuffle(a, b, range(length)) for a, b in zip(parts[::2], parts[1::2], strict=True)]
    return parts[0]


def transposed(out: Writer, rows: list[Operand]) -> list[Operand]:
    """Transposes each 4x4 block of four vectors."""

    def mixed(a: Operand, b: Operand, picks: list[int]) -> Operand:
        blocks = range(0, out.width, ROW)
        return out.shuffle(a, b, (i + pick % ROW + pick // ROW * out.width for i in blocks for pick in picks))

    pairs = [mixed(a, b, picks) for picks in ([0, 4, 1, 5], [2, 6, 3, 7]) for a, b in (rows[:2], rows[2:])]
    return [mixed(a, b, picks) for a, b in (pairs[:2], pairs[2:]) for picks in ([0, 1, 4, 5], [2, 3, 6, 7])]


def gather(out: Writer, mover: Mover) -> list[Operand]:
    if mover.count == 1:
        made = Operand(out.wide(mover.type), "poison")
        for lane, one in enumerate(load_each(out, mover.type)):
            made = out.value(made.type, f"insertelement {made}, {one}, i32 {lane}")
        return [made]
    rows = load_each(out, f"<{mover.count} x {mover.type}>")
    if mover.count == 2:
        both = joined(out, rows, 2)
        return [out.shuffle(both, both, range(first, 2 * out.width, 2)) for first in (0, 1)]
    rows = [out.shuffle(row, Operand(row.type, "poison"), range(ROW)) for row in rows]
    return transposed(out, [joined(out, rows[first::ROW], ROW) for first in range(ROW)])[: mover.count]


def scatter(out: Writer, mover: Mover, values: list[Operand]) -> None:
    blocks = transposed(out, (values * ROW)[:ROW]) if mover.count > 1 else []
    for lane in range(out.width):
        if blocks:
            first = lane - lane % ROW
            row = out.shuffle(blocks[lane % ROW], blocks[lane % ROW], range(first, first + mover.count))
        else:
            row = out.value(mover.type, f"extractelement {values[0]}, i32 {lane}")
        out.add(f"store {row}, {address_of(out, lane)}, align 1")


def mover_function(mover: Mover, width: int, attributes: str) -> str:
    out, parameters = Writer(width), "ptr %table, i64 %offset"
    if mover.stores:
        values = [Operand(out.wide(mover.type), f"%value{i}") for i in range(mover.count)]
        scatter(out, mover, values)
        return out.function(f"fastcc void {mover}({parameters}, {', '.join(map(str, values))})", attributes, "void")
    made = Operand(f"[{mover.count} x {out.wide(mover.type)}]", "poison")
    for i, part in enumerate(gather(out, mover)):
        made = out.value(made.type, f"insertvalue {made}, {part}, {i}")
    return out.function(f"fastcc {made.type} {mover}({parameters})", attributes, str(made))
