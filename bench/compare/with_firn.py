"""Measures firn through its command line. The job's options are the program and further flags."""

import json
import os
import resource
import subprocess
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from job import BOUNCES, Array, Job, given_job, measure


def read_pfm(path: Path) -> Array:
    with path.open("rb") as file:
        _, size, scale = file.readline(), file.readline(), file.readline()
        width, height = map(int, size.split())
        return np.fromfile(file, "<f4" if float(scale) < 0 else ">f4").reshape(height, width, 3)[::-1]


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def render(job: Job, spp: int, seed: int) -> tuple[Array, float]:
    program, *flags = job.options
    threads = {"OMP_NUM_THREADS": "1"} if job.clock == "cpu" else {}
    with TemporaryDirectory() as scratch:
        image, stats = Path(scratch, "image.pfm"), Path(scratch, "stats.json")
        command = [program, "render", job.scene, "-o", str(image), f"--stats={stats}", f"--env={job.env}", *flags]
        command += [f"--size={job.width}x{job.height}", f"--spp={spp}", f"--seed={seed}", f"--bounces={BOUNCES}"]
        start = children_seconds()
        run = subprocess.run([*command, "--filter=box"], env=os.environ | threads, stderr=subprocess.PIPE, text=True)
        if run.returncode:
            raise SystemExit(run.stderr)
        cpu, wall = children_seconds() - start, json.loads(stats.read_text())["seconds"]["render"]
        return read_pfm(image), cpu if job.clock == "cpu" else wall


def main() -> None:
    job, folder = given_job()
    version = subprocess.check_output([job.options[0], "--version"], text=True).strip()
    measure(job, version, partial(render, job), folder)


if __name__ == "__main__":
    main()
