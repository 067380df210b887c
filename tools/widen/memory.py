"""Loads and stores at an address that differs by lane: gathers those of one struct into runs of words."""

import re
from dataclasses import dataclass

from ir import Operand, UnsupportedError
from movers import ROW
from writer import Mover, Writer

# Idle lanes read from zeros and write to scratch. Members at a greater offset are not reached from their struct.
MOST_OFFSET = 1024
ZEROS = Operand("ptr", "@widen.zeros")
SPARE_TYPE = f"[{MOST_OFFSET + 64} x i8]"

SIZES = {"i8": 1, "i16": 2, "i32": 4, "float": 4, "i64": 8, "double": 8, "ptr": 8}
WORD = "float"  # Rows of floats are put together with fewer instructions than those of integers.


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


def is_in_words(access: Access) -> bool:
    return access.offset % 4 == 0 and size_of(access.type) >= 4


def word_offsets(access: Access) -> range:
    return range(access.offset, access.offset + size_of(access.type), 4)


def combined(out: Writer, parts: list[Operand], part_bits: int) -> Operand:
    """As one integer, with the first part lowest."""
    whole = f"i{part_bits * len(parts)}"
    bits = out.lanes(Operand(whole, "0"))
    for i, part in enumerate(parts):
        widened = out.cast("zext", out.cast("bitcast", part, f"i{part_bits}"), whole)
        bits = out.binary("or", bits, out.binary("shl", widened, out.lanes(Operand(whole, str(i * part_bits)))))
    return bits


def load(out: Writer, table: Operand, offset: int, count: int, scalar_type: str) -> list[Operand]:
    mover, wide = out.use(Mover(False, count, scalar_type)), out.wide(scalar_type)
    made = out.value(f"[{count} x {wide}]", f"call fastcc [{count} x {wide}] {mover}({table}, i64 {offset})")
    return [out.value(wide, f"extractvalue {made}, {i}") for i in range(count)]


def load_all(out: Writer, table: Operand, accesses: list[Access]) -> None:
    wanted = sorted({offset for access in accesses if is_in_words(access) for offset in word_offsets(access)})
    words: dict[int, Operand] = {}
    for first in wanted:
        if first not in words:
            last = max(offset for offset in wanted if offset < first + 4 * ROW)
            loaded = load(out, table, first, (last - first) // 4 + 1, WORD)
            words |= {first + 4 * i: word for i, word in enumerate(loaded)}
    for access in accesses:
        if not is_in_words(access):
            access.value = load(out, table, access.offset, 1, access.type)[0]
            continue
        parts = [words[offset] for offset in word_offsets(access)]
        bits = combined(out, parts, 32) if len(parts) > 1 else parts[0]
        access.value = out.cast("inttoptr" if access.type == "ptr" else "bitcast", bits, access.type)


def leading_run(accesses: list[Access], size: int) -> list[Operand]:
    """The first values, as far as they have this size and follow each other."""
    run: list[Operand] = []
    for access in accesses[:ROW]:
        if size_of(access.type) != size or access.offset != accesses[0].offset + size * len(run):
            break
        run.append(access.value)
    return run


def store_all(out: Writer, table: Operand, accesses: list[Access]) -> None:
    """The accesses do not overlap."""
    left = sorted(accesses, key=lambda access: access.offset)
    for i in range(len(left)):
        if len(run := leading_run(left[i:], 1)) == 4:
            left[i : i + 4] = [Access(left[i].offset, "i32", combined(out, run, 8))]
    while left:
        words = [out.cast("bitcast", value, WORD) for value in leading_run(left, 4)]
        values = words or [left[0].value]
        mover = out.use(Mover(True, len(values), WORD if words else left[0].type))
        out.add(f"call fastcc void {mover}({table}, i64 {left[0].offset}, {', '.join(map(str, values))})")
        left = left[len(values) :]
