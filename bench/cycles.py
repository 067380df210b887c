"""Times Cycles on the benchmark scenes, as `firn_speed --device cpu --size 480x270 --spp 32 benchmark` times firn.

    blender --background --factory-startup --python bench/cycles.py

Building the scene is left out, by subtracting the time of a render with one sample.
"""

import math
import os
import time
from pathlib import Path

import bpy
import numpy

WIDTH, HEIGHT, SAMPLES, BOUNCES = 480, 270, 32, 8


def set_environment(env: str, corpus: Path) -> None:
    world = bpy.context.scene.world = bpy.data.worlds.new("world")
    world.use_nodes = True
    color = world.node_tree.nodes["Background"].inputs["Color"]
    if env.endswith((".exr", ".hdr")):
        texture = world.node_tree.nodes.new("ShaderNodeTexEnvironment")
        texture.image = bpy.data.images.load(str(corpus / "scenes" / "env" / env))
        world.node_tree.links.new(texture.outputs["Color"], color)
    else:
        color.default_value = (0, 0, 0, 1) if env == "none" else (*map(float, env.split(",")), 1)


def load(name: str, env: str, corpus: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(corpus / "scenes" / "benchmark" / f"{name}.glb"))
    set_environment(env, corpus)
    scene = bpy.context.scene
    scene.camera = min((item for item in scene.objects if item.type == "CAMERA"), key=lambda item: str(item.name))
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = WIDTH, HEIGHT
    cycles = scene.cycles
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.sample_clamp_indirect = 0
    for kind in ("max", "diffuse", "glossy", "transmission"):
        setattr(cycles, f"{kind}_bounces", BOUNCES - 1)  # Cycles does not count the first.


def render_seconds(samples: int) -> float:
    bpy.context.scene.cycles.samples = samples
    start = time.perf_counter()
    bpy.ops.render.render()
    return time.perf_counter() - start


def main() -> None:
    if "bool" not in vars(numpy):  # Blender 3.4's glTF importer needs it, and NumPy 1.24 has none.
        vars(numpy)["bool"] = bool
    corpus = Path(os.environ["FIRN_CORPUS"])
    rates = []
    for line in Path(__file__).with_name("scenes.txt").read_text().splitlines():
        name, env = line.split()
        load(name, env, corpus)
        render_seconds(1)
        seconds = render_seconds(SAMPLES + 1) - render_seconds(1)
        rates.append(1e-6 * WIDTH * HEIGHT * SAMPLES / seconds)
        print(f"cycles: {name:16} {rates[-1]:.2f} M samples/s")
    print(f"cycles: geometric mean of all: {math.prod(rates) ** (1 / len(rates)):.2f}")


main()
