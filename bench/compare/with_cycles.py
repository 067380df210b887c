"""Measures Cycles on the CPU. Options: "guided" turns path guiding on, and "treeless" the light tree off.

Its defaults that lower noise at the price of bias, Filter Glossy and the light threshold, stay on. "unbiased" turns
them off, and counts as another peer.
"""

import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
import numpy as np

sys.path.insert(0, str(Path(__file__).parent))  # Blender's --python does not.

from blender_scene import follow_gltf_lighting, import_gltf, set_environment
from job import Array, Job, given_job, measure


def load(job: Job) -> None:
    scene = import_gltf(job.scene)
    follow_gltf_lighting()
    set_environment(job.env_color() or job.env)
    scene.camera = min((item for item in scene.objects if item.type == "CAMERA"), key=lambda item: str(item.name))
    output, cycles = scene.render, scene.cycles
    output.resolution_x, output.resolution_y = job.width, job.height
    output.image_settings.file_format, output.image_settings.color_depth = "OPEN_EXR", "32"
    output.use_persistent_data = True
    if job.clock == "cpu":
        output.threads_mode, output.threads = "FIXED", 1
    cycles.pixel_filter_type = "BOX"
    cycles.transparent_max_bounces = 1024
    if "guided" in job.options:
        cycles.use_guiding = True
    if "unbiased" in job.options:
        cycles.blur_glossy = cycles.light_sampling_threshold = 0
    if "treeless" in job.options:
        cycles.use_light_tree = False


def rendered_pixels(job: Job) -> Array:
    pixels = np.empty((job.height, job.width, 4), np.float32)
    with TemporaryDirectory() as scratch:
        path = str(Path(scratch, "image.exr"))
        bpy.data.images["Render Result"].save_render(path)  # Python cannot read a render's pixels in place.
        image = bpy.data.images.load(path)
        image.pixels.foreach_get(pixels.ravel())
        bpy.data.images.remove(image)
    return pixels[::-1, :, :3]


def render(job: Job, spp: int, seed: int) -> tuple[Array, float]:
    cycles = bpy.context.scene.cycles
    cycles.samples, cycles.seed = spp, seed
    clock = time.process_time if job.clock == "cpu" else time.perf_counter
    start = clock()
    bpy.ops.render.render()
    seconds = clock() - start
    return rendered_pixels(job), seconds


def main() -> None:
    job, folder = given_job()
    load(job)
    render(job, 1, 0)  # Builds the scene, which later renders keep.
    version = f"Cycles {bpy.app.version_string}" + (" unbiased" if "unbiased" in job.options else "")
    measure(job, version, partial(render, job), folder)


if __name__ == "__main__":
    main()
