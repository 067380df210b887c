"""Measures Mitsuba 3. Options: the variant, the sampler, then "instanced" and "compensated" (an environment map's MIS).

Without "instanced", instances are flattened. That suits the compiled variants, which trace the code of every instance
anew for each render: 14 ms an instance, or minutes for a forest.
"""

import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import drjit as dr
import mitsuba as mi
import numpy as np

from job import Array, Job, given_job, measure
from mitsuba_scene import convert


def render_scalar(job: Job, scene: Any, spp: int, seed: int) -> tuple[Array, float]:
    clock = time.process_time if job.clock == "cpu" else time.perf_counter
    start = clock()
    image = mi.render(scene, spp=spp, seed=seed)
    return np.array(image), clock() - start


def render_compiled(job: Job, scene: Any, spp: int, seed: int) -> tuple[Array, float]:
    """Times the kernels alone. `mi.render` traces, compiles and queues them; reading the image waits for them."""
    dr.kernel_history_clear()
    with dr.scoped_set_flag(dr.JitFlag.KernelHistory):
        queued = mi.render(scene, spp=spp, seed=seed)
        start = time.process_time()
        image = np.array(queued)
        cpu = time.process_time() - start
    wall = 1e-3 * sum(kernel["execution_time"] for kernel in dr.kernel_history())
    return image, cpu if job.clock == "cpu" else wall


def main() -> None:
    job, folder = given_job()
    variant = job.options[0]
    mi.set_variant(variant)
    mi.set_log_level(mi.LogLevel.Error)
    with TemporaryDirectory() as scratch:
        scene = mi.load_dict(convert(job, Path(scratch)))
    if job.clock == "cpu":
        dr.set_thread_count(1)
    render = partial(render_scalar if variant.startswith("scalar") else render_compiled, job, scene)
    render(1, 0)  # The first launch sets things up.
    measure(job, f"Mitsuba {mi.__version__}", render, folder)


if __name__ == "__main__":
    main()
