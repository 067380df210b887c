"""Converts a benchmark scene to the dictionary that `mitsuba.load_dict` takes, with its files in a folder."""

import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import mitsuba as mi
import numpy as np

from gltf import Gltf, Json, Mesh, joined
from job import BOUNCES, Array, Job, luminance
from mitsuba_materials import Materials, extension, rgb
from srgb import to_linear

FORWARD = np.diag([-1.0, 1, -1, 1])  # Cameras and lights face -Z in glTF, and +Z in Mitsuba.
EMISSION_STEPS = 12  # Along a triangle's side, where its emissive texture is averaged.


def transform(matrix: Array) -> Any:
    return mi.ScalarTransform4f(matrix.tolist())


def facing(matrix: Array) -> Any:
    return transform(matrix / [*np.linalg.norm(matrix[:3, :3], axis=0), 1] @ FORWARD)


def write_ply(path: Path, mesh: Mesh) -> None:
    columns = {"x y z": mesh.positions, "nx ny nz": mesh.normals, "u v": mesh.uvs}
    present = {names: values for names, values in columns.items() if values is not None}
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(mesh.positions)}"]
    header += [f"property float {name}" for name in " ".join(present).split()]
    header += [f"element face {len(mesh.faces)}", "property list uchar int vertex_indices", "end_header\n"]
    faces = np.empty(len(mesh.faces), [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"], faces["corners"] = 3, mesh.faces
    with path.open("wb") as file:
        file.write("\n".join(header).encode())
        np.concatenate(list(present.values()), axis=1, dtype="<f4").tofile(file)
        faces.tofile(file)


def split_by_emission(gltf: Gltf, mesh: Mesh, material: Json) -> Iterator[tuple[Mesh, Array | None]]:
    """Gives parts of even radiance, None for a dark one.

    Mitsuba samples a textured emitter through its UVs, which must then not overlap. So each triangle takes its mean
    radiance, and those within a factor of two share one. That can only lower Mitsuba's noise.
    """
    strength = extension(material, "emissive_strength").get("emissiveStrength", 1)
    factor = strength * np.array(material.get("emissiveFactor", [0, 0, 0]), np.float32)
    if not factor.any() or "emissiveTexture" not in material or mesh.uvs is None:
        yield mesh, factor if factor.any() else None
        return
    texels = gltf.texels(material["emissiveTexture"])[..., :3]
    grid = (
        np.array([(i, j) for i in range(EMISSION_STEPS) for j in range(EMISSION_STEPS - i)]) + 1 / 3
    ) / EMISSION_STEPS
    uvs = np.column_stack([grid, 1 - grid.sum(axis=1)]) @ mesh.uvs[mesh.faces]
    height, width, _ = texels.shape
    x, y = np.moveaxis(np.floor(uvs * (width, height)).astype(int) % (width, height), 2, 0)
    radiance = factor * to_linear(texels)[y, x].mean(axis=1)
    brightness, areas = luminance(radiance) * (mesh.areas() > 0), mesh.areas()
    levels = np.floor(np.log2(brightness.max() / np.maximum(brightness, 1e-30)).clip(0, 8))
    for level in np.unique(levels):
        chosen = levels == level
        yield mesh.only(chosen), np.average(radiance[chosen], axis=0, weights=areas[chosen]) if level < 8 else None


class Converter:
    def __init__(self, job: Job, folder: Path) -> None:
        self.job, self.folder, self.gltf = job, folder, Gltf(Path(job.scene))
        self.nodes = list(self.gltf.nodes())
        materials = Materials(self.gltf, folder)
        self.scene: Json = {"type": "scene"}
        for index, material in enumerate(self.gltf.json["materials"]):
            self.scene[f"material{index}"] = materials.bsdf(material)
        self.meshes = 0
        self.corners: list[Array] = []  # Of the boxes around the meshes that are not instanced.
        self.lamps: list[tuple[Json, float]] = []  # Area emitters, with their power over pi.

    def shape(self, mesh: Mesh, material: int) -> Json:
        self.meshes += 1
        path = self.folder / f"mesh{self.meshes}.ply"
        write_ply(path, mesh)
        bsdf = {"type": "ref", "id": f"material{material}"}
        return {"type": "ply", "filename": str(path), "face_normals": mesh.normals is None, "bsdf": bsdf}

    def add_placed(self, mesh: Mesh, material: int, radiance: tuple[float, ...]) -> None:
        shape = self.scene[f"shape{self.meshes}"] = self.shape(mesh, material)
        self.corners += [mesh.positions.min(axis=0), mesh.positions.max(axis=0)]
        if radiance:
            shape["emitter"] = {"type": "area", "radiance": rgb(radiance)}
            self.lamps.append((shape["emitter"], float(mesh.areas().sum() * luminance(np.array(radiance)))))

    def add_shapes(self) -> None:
        """Shapes of one material are merged, as Mitsuba advises. It cannot instance an emitter."""
        placements: dict[int, list[Array]] = defaultdict(list)
        for node, matrix in self.nodes:
            if "mesh" in node:
                placements[node["mesh"]].append(matrix)
        alike: dict[tuple[int, tuple[float, ...], bool, bool], list[Mesh]] = defaultdict(list)
        for index, matrices in placements.items():
            group: Json = {}
            for primitive in self.gltf.json["meshes"][index]["primitives"]:
                material = primitive["material"]
                whole = self.gltf.mesh(primitive)
                for mesh, radiance in split_by_emission(self.gltf, whole, self.gltf.json["materials"][material]):
                    if len(matrices) > 1 and radiance is None and "instanced" in self.job.options:
                        group[f"part{len(group)}"] = self.shape(mesh, material)
                        continue
                    key = material, () if radiance is None else tuple(radiance), mesh.normals is None, mesh.uvs is None
                    alike[key] += [mesh.placed(matrix) for matrix in matrices]
            if group:
                self.scene[f"group{index}"] = {"type": "shapegroup", **group}
                instance = {"type": "instance", "group": {"type": "ref", "id": f"group{index}"}}
                for number, matrix in enumerate(matrices):
                    self.scene[f"instance{index}_{number}"] = instance | {"to_world": transform(matrix)}
        for (material, radiance, _, _), meshes in alike.items():
            self.add_placed(joined(meshes), material, radiance)

    def add_suns(self) -> bool:
        lights = self.gltf.json.get("extensions", {}).get("KHR_lights_punctual", {}).get("lights", [])
        for number, (node, matrix) in enumerate(self.nodes):
            if use := node.get("extensions", {}).get("KHR_lights_punctual"):
                light = lights[use["light"]]
                if light["type"] != "directional":
                    raise SystemExit(f"{self.job.scene}: a {light['type']} light cannot be converted")
                color = rgb(light.get("intensity", 1) * np.array(light.get("color", [1, 1, 1])))
                self.scene[f"sun{number}"] = {"type": "directional", "irradiance": color, "to_world": facing(matrix)}
        return bool(lights)

    def add_environment(self) -> float:
        """Gives its mean luminance."""
        color = self.job.env_color()
        if color is None:
            turn = mi.ScalarTransform4f().rotate([0, 1, 0], 90)  # Mitsuba has a map's centre at +Z.
            self.scene["env"] = {"type": "envmap", "filename": self.job.env, "to_world": turn}
            self.scene["env"]["mis_compensation"] = "compensated" in self.job.options
            return float(np.array(mi.Bitmap(self.job.env))[..., :3].mean(dtype=np.float64))
        if any(color):
            self.scene["env"] = {"type": "constant", "radiance": rgb(color)}
        return float(luminance(np.array(color)))

    def weigh_lamps(self, env_luminance: float) -> None:
        """By power, where Mitsuba's default is evenly. Together they get no more samples than the environment."""
        radius = np.linalg.norm(np.ptp(self.corners, axis=0)) / 2
        total = max(sum(power for _, power in self.lamps), float(math.pi * radius**2 * env_luminance))
        for emitter, power in self.lamps:
            emitter["sampling_weight"] = power / total

    def add_sensor(self) -> None:
        lens = self.gltf.json["cameras"][0]["perspective"]
        film = {"type": "hdrfilm", "width": self.job.width, "height": self.job.height, "rfilter": {"type": "box"}}
        self.scene["sensor"] = {
            "type": "perspective",
            "fov": math.degrees(lens["yfov"]),
            "fov_axis": "y",
            "near_clip": float(lens["znear"]),
            "far_clip": float(lens.get("zfar", 1e6)),
            "to_world": next(facing(matrix) for node, matrix in self.nodes if node.get("camera") == 0),
            "film": film,
            "sampler": {"type": self.job.options[1]},
        }


def convert(job: Job, folder: Path) -> Json:
    converter = Converter(job, folder)
    converter.add_shapes()
    converter.weigh_lamps(converter.add_environment())
    converter.add_sensor()
    sunny = converter.add_suns()
    masked = any(isinstance(item, dict) and item["type"] == "mask" for item in converter.scene.values())
    # The shadow rays of `path`, which is faster, stop at cut-outs, and no other ray can find a sun.
    integrator = {"type": "volpath" if sunny and masked else "path", "max_depth": BOUNCES + 1}
    return converter.scene | {"integrator": integrator}
