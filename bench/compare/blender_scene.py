"""Loads a glTF file into Blender, for Cycles. Works in the `bpy` module and in Blender 3.4 and later."""

from typing import Any

import bpy
import numpy as np

from job import BOUNCES


def import_gltf(path: str) -> Any:
    if "bool" not in vars(np):  # Blender 3.4's glTF importer needs it, and NumPy 1.24 has none.
        vars(np)["bool"] = bool
    bpy.ops.wm.read_factory_settings(use_empty=True)
    known = bpy.ops.import_scene.gltf.get_rna_type().properties.keys()
    raw_lights = {name: "RAW" for name in known if name.endswith("convert_lighting_mode")}  # Not divided by 683.
    bpy.ops.import_scene.gltf(filepath=path, **raw_lights)
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    scene.cycles.sample_clamp_indirect = 0
    for kind in ("max", "diffuse", "glossy", "transmission"):
        setattr(scene.cycles, f"{kind}_bounces", BOUNCES - 1)  # Cycles does not count the first.
    return scene


def set_environment(source: str | list[float]) -> None:
    """Takes a map's path or a colour."""
    world = bpy.context.scene.world = bpy.data.worlds.new("world")
    if not world.node_tree:
        world.use_nodes = True
    color = world.node_tree.nodes["Background"].inputs["Color"]
    if isinstance(source, str):
        texture = world.node_tree.nodes.new("ShaderNodeTexEnvironment")
        texture.image = bpy.data.images.load(source)
        world.node_tree.links.new(texture.outputs["Color"], color)
    else:
        color.default_value = (*source, 1)


def shine_from_front(material: Any) -> None:
    """Cycles lights both sides of a single-sided emitter. The strength stays a number, which its light tree reads."""
    tree = material.node_tree
    for shader in [node for node in tree.nodes if node.type == "BSDF_PRINCIPLED"]:
        color = shader.inputs.get("Emission Color") or shader.inputs["Emission"]
        if shader.inputs["Emission Strength"].default_value == 0 or not (color.links or any(color.default_value[:3])):
            continue
        mix = tree.nodes.new("ShaderNodeMixRGB")
        mix.inputs[1].default_value, mix.inputs[2].default_value = color.default_value, (0, 0, 0, 1)
        if color.links:
            tree.links.new(color.links[0].from_socket, mix.inputs[1])
        tree.links.new(tree.nodes.new("ShaderNodeNewGeometry").outputs["Backfacing"], mix.inputs[0])
        tree.links.new(mix.outputs[0], color)
        if hasattr(material.cycles, "emission_sampling"):
            material.cycles.emission_sampling = "FRONT"


def follow_gltf_lighting() -> None:
    for light in bpy.data.lights:
        if light.type == "SUN":
            light.angle = 0
    for material in bpy.data.materials:
        if material.use_backface_culling:
            shine_from_front(material)
