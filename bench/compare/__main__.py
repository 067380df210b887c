"""Compares firn with Mitsuba 3 and Cycles on the benchmark scenes: time to equal error, and samples a second."""

import argparse
import os
import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from first_picture import first_picture
from job import Job
from pictures import draw_all
from report import Rows, mismatches, write_report
from runs import HERE, run

PEERS = {
    "cpu": [
        "mitsuba:llvm_ad_rgb:multijitter:compensated",
        "mitsuba:scalar_rgb:multijitter:compensated:instanced",
        "cycles",
        "cycles:unbiased",
    ],
    "vulkan": ["mitsuba:cuda_ad_rgb:multijitter:compensated"],
}


def parse_arguments(scenes: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser("bench/compare", description=__doc__)

    def add(flag: str, default: object, meaning: str, **more: Any) -> None:
        parser.add_argument(flag, default=default, help=f"{meaning} (%(default)s)", **more)

    build = HERE.resolve().parents[1] / "build"
    add("--firn", build / "bin" / "firn", "the program", type=Path)
    add("--corpus", os.environ.get("FIRN_CORPUS"), "the folder that holds scenes/benchmark", type=Path)
    add("--out", build / "compare", "where the report goes", type=Path)
    add("--cache", build / "compare" / "cache", "where renders and timings are kept", type=Path)
    add("--device", "cpu", "firn's device, which also chooses the peers", choices=list(PEERS))
    add("--peers", None, "mitsuba, cycles or blender, each with :OPTIONS; a peer's best counts", nargs="*")
    add("--scenes", scenes, "of scenes.txt", nargs="*", choices=scenes, metavar="NAME")
    add("--size", "128x72", "in pixels")
    add("--spp", 64, "samples a pixel in each render", type=int)
    add("--seeds", 8, "renders, whose mean is the long render", type=int)
    add("--crop-seconds", 0.5, "the time that each renderer gets for the equal-time pictures", type=float)
    add("--clock", "wall", "cpu is process time on one thread, for a busy machine", choices=["wall", "cpu"])
    add("--first-picture", False, "also time Fox.glb from process start to PNG", action="store_true")
    arguments = parser.parse_args()
    if not arguments.corpus:
        parser.error("--corpus or FIRN_CORPUS must name the folder that holds scenes/benchmark")
    if not arguments.firn.is_file():
        parser.error(f"{arguments.firn} is missing: build firn, or give --firn")
    if not re.fullmatch(r"[1-9]\d*x[1-9]\d*", arguments.size):
        parser.error("--size must be WIDTHxHEIGHT")
    if arguments.spp < 2 or arguments.seeds < 2:
        parser.error("--spp and --seeds must be at least 2")
    if arguments.clock == "cpu" and arguments.device != "cpu":
        parser.error("--clock cpu cannot time a GPU")
    if arguments.peers is None:
        arguments.peers = PEERS[arguments.device]
    if not all(re.fullmatch(r"mitsuba(:\w+){2,}|(cycles|blender)(:\w+)*", peer) for peer in arguments.peers):
        parser.error("a peer is mitsuba:VARIANT:SAMPLER, cycles or blender, with any further :OPTIONS")
    return arguments


def scene_job(arguments: argparse.Namespace, name: str, env: str) -> Job:
    scenes = arguments.corpus.resolve() / "scenes"
    width, height = map(int, arguments.size.split("x"))
    return Job(
        scene=str(scenes / "benchmark" / f"{name}.glb"),
        env=str(scenes / "env" / env) if env.endswith((".exr", ".hdr")) else env,
        options=[],
        width=width,
        height=height,
        spp=arguments.spp,
        seeds=arguments.seeds,
        crop_seconds=arguments.crop_seconds,
        clock=arguments.clock,
    )


def main() -> int:
    envs = dict(line.split() for line in (HERE.parent / "scenes.txt").read_text().splitlines())
    arguments = parse_arguments(list(envs))
    firn, out = str(arguments.firn.resolve()), arguments.out
    out.mkdir(parents=True, exist_ok=True)
    renderers = [["firn", firn, f"--device={arguments.device}"], *(peer.split(":") for peer in arguments.peers)]
    fox = arguments.corpus / "scenes" / "khronos" / "Fox.glb"
    starts = first_picture(firn, fox, arguments.cache) if arguments.first_picture else {}
    rows: Rows = {}
    failures = []
    for name in arguments.scenes:
        job = scene_job(arguments, name, envs[name])
        for renderer, *options in renderers:
            if done := run(renderer, replace(job, options=options), arguments.cache):
                rows.setdefault(name, []).append(done)
                continue
            failures.append(f"{name}: {' '.join([renderer, *options])} failed.")
            if renderer == "firn":
                break
        write_report(out, rows, starts, failures)
    print(write_report(out, rows, starts, failures), flush=True)
    draw_all(out, rows)
    return 1 if failures or mismatches(rows) else 0


if __name__ == "__main__":
    sys.exit(main())
