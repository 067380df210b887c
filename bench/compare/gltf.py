"""Reads as much of a .glb file as the benchmark scenes use."""

import io
import json
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from PIL import Image

from job import Array

Json: TypeAlias = dict[str, Any]

COMPONENTS = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}


@dataclass(frozen=True)
class Mesh:
    faces: Any
    positions: Array
    normals: Array | None
    uvs: Array | None

    def placed(self, matrix: Array) -> "Mesh":
        linear, normals = matrix[:3, :3], self.normals
        if normals is not None:
            normals = normals @ np.linalg.inv(linear)
            normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
        faces = self.faces if np.linalg.det(linear) > 0 else self.faces[:, ::-1]
        return Mesh(faces, self.positions @ linear.T + matrix[:3, 3], normals, self.uvs)

    def only(self, chosen_faces: Any) -> "Mesh":
        used, faces = np.unique(self.faces[chosen_faces], return_inverse=True)
        normals, uvs = (None if values is None else values[used] for values in (self.normals, self.uvs))
        return Mesh(faces.reshape(-1, 3), self.positions[used], normals, uvs)

    def areas(self) -> Array:
        a, b, c = self.positions[self.faces.T]
        return np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2


def joined(meshes: list[Mesh]) -> Mesh:
    """The meshes must have the same attributes."""

    def attribute(name: str) -> Any:
        return None if getattr(meshes[0], name) is None else np.concatenate([getattr(mesh, name) for mesh in meshes])

    starts = np.cumsum([0] + [len(mesh.positions) for mesh in meshes[:-1]])
    faces = np.concatenate([mesh.faces + start for mesh, start in zip(meshes, starts, strict=True)])
    return Mesh(faces, attribute("positions"), attribute("normals"), attribute("uvs"))


def local_matrix(node: Json) -> Array:
    if "matrix" in node:
        return np.array(node["matrix"]).reshape(4, 4).T
    x, y, z, w = node.get("rotation", (0, 0, 0, 1))
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * (w * cross + cross @ cross) / (x * x + y * y + z * z + w * w)) * node.get(
        "scale", 1
    )
    matrix[:3, 3] = node.get("translation", 0)
    return matrix


class Gltf:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.json: Json = json.loads(data[20 : 20 + length])
        self.binary = memoryview(data)[28 + length :]

    def view(self, index: int) -> memoryview:
        view = self.json["bufferViews"][index]
        return self.binary[view.get("byteOffset", 0) :][: view["byteLength"]]

    def accessor(self, index: int) -> Any:
        accessor = self.json["accessors"][index]
        kind, width, view = (
            np.dtype(COMPONENTS[accessor["componentType"]]),
            WIDTHS[accessor["type"]],
            accessor["bufferView"],
        )
        strides = self.json["bufferViews"][view].get("byteStride", width * kind.itemsize), kind.itemsize
        return np.ndarray((accessor["count"], width), kind, self.view(view), accessor.get("byteOffset", 0), strides)

    def mesh(self, primitive: Json) -> Mesh:
        arrays = {name: self.accessor(index) for name, index in primitive["attributes"].items()}
        faces = self.accessor(primitive["indices"]).reshape(-1, 3).astype(np.int64)
        return Mesh(faces, arrays["POSITION"], arrays.get("NORMAL"), arrays.get("TEXCOORD_0"))

    def texels(self, use: Json) -> Array:
        """RGBA from 0 to 1, as stored."""
        image = self.json["images"][self.json["textures"][use["index"]]["source"]]
        return np.asarray(Image.open(io.BytesIO(self.view(image["bufferView"]))).convert("RGBA"), np.float32) / 255

    def nodes(self) -> Iterator[tuple[Json, Array]]:
        """Those of the default scene, each with its matrix to the world."""

        def under(indices: list[int], parent: Array) -> Iterator[tuple[Json, Array]]:
            for node in (self.json["nodes"][index] for index in indices):
                matrix = parent @ local_matrix(node)
                yield node, matrix
                yield from under(node.get("children", []), matrix)

        return under(self.json["scenes"][self.json.get("scene", 0)]["nodes"], np.eye(4))
