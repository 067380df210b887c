"""Blender's side of first_picture.py. The last two arguments are the model and the PNG."""

import math
import sys
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parent))  # Blender's --python does not.

from mathutils import Vector

from blender_scene import import_gltf, set_environment
from first_picture import EYE, FOV, SIDE, SPP, TARGET


def main() -> None:
    scene = import_gltf(sys.argv[-2])
    set_environment([1, 1, 1])
    camera = scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    scene.collection.objects.link(camera)
    eye, target = (Vector((x, -z, y)) for x, y, z in (EYE, TARGET))  # Blender's up is Z.
    camera.location, camera.rotation_euler = eye, (target - eye).to_track_quat("-Z", "Y").to_euler()
    camera.data.angle = math.radians(FOV)
    scene.cycles.samples = SPP
    scene.render.resolution_x = scene.render.resolution_y = SIDE
    scene.render.filepath = str(Path(sys.argv[-1]).resolve())
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    main()
