"""Compiles functions of one lane into functions of many, as a GPU's compiler does with a shader.

usage: widen.py OPT WIDTH INPUT OUTPUT

The input is clang's unoptimised IR, as text. Each call `run_lanes(step, lanes, count)` in it, with at most WIDTH lanes,
becomes a call to a copy of `void step(void *lane)` that holds each value in a vector. Its results have the same bits.

A step may write only where no other lane does, and may not index a local array at run time. A static pointer becomes
each lane's own for the length of a step.
"""

import re
import subprocess
import sys
from pathlib import Path

from control import run_in_lanes
from ir import Operand, UnsupportedError, read_blocks
from memory import SPARE_TYPE, ZEROS
from movers import mover_function
from writer import Mover, Writer

# There is no jump threading or unswitching here. They copy code for each way through it, and lanes would run each copy.
TIDY = "sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg"
INLINE = f"function(mem2reg,lower-expect),cgscc(inline,function({TIDY})),globaldce"
SCALARIZE = (
    f"function(scalarizer<load-store>,{TIDY},sccp,gvn<no-pre;no-load-pre>,dse,bdce,adce,{TIDY},sink,"
    "lower-switch,fix-irreducible,loop-simplify,lcssa,instnamer)"
)

RUN = re.compile(r"@run_lanes\(ptr [a-z ]*(@\w+), ")
COPY = re.compile(
    r"(?:tail )?call void @llvm\.(?P<what>memcpy|memset)\.[\w.]+"
    r"\((?P<target>[^,]*), (?P<source>ptr [^,]*|i8 0), i64 (?P<size>\d\d?), .*"
)


def optimized(opt: str, passes: str, module: str) -> str:
    command = [opt, "-S", f"-passes={passes}", "-inline-threshold=10000000"]
    return subprocess.run(command, input=module, stdout=subprocess.PIPE, text=True, check=True).stdout


def copy_in_pieces(call: re.Match[str]) -> str:
    """A struct's padding is copied and cleared by calls, which would keep it in memory. It ends on a word."""
    target, source = (argument.split()[-1] for argument in call.group("target", "source"))
    size, lines = int(call["size"]), []
    for offset in [*range(size % 4), *range(size % 4, size, 4)]:
        name, piece = f"%piece.{call.start()}.{offset}", "i8" if offset < size % 4 else "i32"
        value = f"{name}.value" if call["what"] == "memcpy" else "0"
        if call["what"] == "memcpy":
            lines.append(f"{name}.from = getelementptr i8, ptr {source}, i64 {offset}")
            lines.append(f"{value} = load {piece}, ptr {name}.from, align 1")
        lines.append(f"{name}.to = getelementptr i8, ptr {target}, i64 {offset}")
        lines.append(f"store {piece} {value}, ptr {name}.to, align 1")
    return "\n".join(lines)


def with_local_statics(module: str) -> str:
    """Every function is a whole step by now."""
    for name in re.findall(r"^@(\w+) = internal global ptr", module, re.M):
        module = re.sub(r"^define .*{\n", rf"\g<0>%{name} = alloca ptr\n", module, flags=re.M)
        module = module.replace(f"ptr @{name},", f"ptr %{name},")
    return module


def wide_step(parameter: str, body: str, width: int) -> Writer:
    out = Writer(width)
    places = Operand(out.wide("i32"), f"<{', '.join(f'i32 {i}' for i in range(width))}>")
    mask = out.value(out.wide("i1"), f"icmp ult {places}, {out.lanes(Operand('i32', '%wide.count')).value}")
    lanes = f"@llvm.masked.load.v{width}p0.p0(ptr align 8 %wide.lanes, {mask}, {out.wide('ptr')} zeroinitializer)"
    out.varying[parameter] = out.value(out.wide("ptr"), f"call {out.wide('ptr')} {lanes}")
    run_in_lanes(out, read_blocks(body.splitlines()), mask)
    return out


def widened(module: str, width: int) -> str:
    added = [f"{ZEROS.value} = internal constant {SPARE_TYPE} zeroinitializer, align 64"]
    movers: dict[Mover, str] = {}
    for step in dict.fromkeys(RUN.findall(module)):
        found = re.search(rf"^define [^\n]*{step}\([^\n]* (%[\w.]+)\)[^\n]*(#\d+) {{\n(.*?)^}}", module, re.M | re.S)
        if not found:
            raise UnsupportedError(f"{step} is no function of one lane")
        parameter, attributes, body = found.groups()
        out = wide_step(parameter, body, width)
        added.append(out.function(f"void {step}.wide(ptr %wide.lanes, i32 %wide.count)", attributes, "void"))
        movers |= {mover: mover_function(mover, width, attributes) for mover in sorted(out.movers)}
    module = re.sub(r'"min-legal-vector-width"="\d+"', f'"min-legal-vector-width"="{32 * width}"', module)
    return "\n".join([RUN.sub(r"\1.wide(", module), *added, *movers.values()])


def main() -> None:
    opt, width, source, target = sys.argv[1:]
    sys.setrecursionlimit(100_000)
    module = optimized(opt, INLINE, Path(source).read_text())
    module = optimized(opt, SCALARIZE, with_local_statics(COPY.sub(copy_in_pieces, module)))
    try:
        Path(target).write_text(widened(module, int(width)))
    except UnsupportedError as error:
        sys.exit(f"widen: {source}: cannot run in lanes: {error}")


if __name__ == "__main__":
    main()
