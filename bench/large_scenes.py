"""Writes scenes that are large in one way each, as GLB files: large_scenes.py FOLDER NAME...

The names are those of SCENES below. It needs NumPy.
"""

import json
import struct
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

Array = Any
Json = dict[str, Any]


class Glb:
    """A glTF document and its one buffer."""

    def __init__(self) -> None:
        self.document: Json = {"asset": {"version": "2.0"}}
        self.chunks: list[bytes] = []
        self.size = 0

    def add(self, kind: str, item: Json) -> int:
        self.document.setdefault(kind, []).append(item)
        return len(self.document[kind]) - 1

    def view(self, data: bytes) -> int:
        index = self.add("bufferViews", {"buffer": 0, "byteOffset": self.size, "byteLength": len(data)})
        self.chunks += [data, bytes(-len(data) % 4)]
        self.size += len(data) + -len(data) % 4
        return index

    def floats(self, rows: Array) -> int:
        rows = np.asarray(rows, np.float32)
        accessor = {"componentType": 5126, "count": len(rows), "type": f"VEC{rows.shape[1]}"}
        bounds = {"min": rows.min(0).tolist(), "max": rows.max(0).tolist()}
        return self.add("accessors", {"bufferView": self.view(rows.tobytes()), **accessor, **bounds})

    def hills(self, side: int, material: Json, height: float = 0.08) -> int:
        """A mesh of 2 * side * side triangles over the unit square."""
        z, x = np.mgrid[: side + 1, : side + 1].reshape(2, -1).astype(np.float32) / side
        y = sum(height / k * np.sin(7 * k * x + k) * np.cos(5 * k * z + 3 * x) for k in (1, 3, 11, 47))
        corners = np.arange((side + 1) ** 2, dtype=np.uint32).reshape(side + 1, -1)[:-1, :-1].reshape(-1, 1)
        indices = corners + np.array([0, side + 1, 1, 1, side + 1, side + 2], np.uint32)
        accessor = {"componentType": 5125, "count": indices.size, "type": "SCALAR"}
        primitive = {
            "attributes": {"POSITION": self.floats(np.stack([x, y, z], 1)), "TEXCOORD_0": self.floats(np.c_[x, z])},
            "indices": self.add("accessors", {"bufferView": self.view(indices.tobytes()), **accessor}),
            "material": self.add("materials", {"pbrMetallicRoughness": {"metallicFactor": 0, **material}}),
        }
        return self.add("meshes", {"primitives": [primitive]})

    def save(self, path: Path) -> None:
        self.add("buffers", {"byteLength": self.size})
        self.add("scenes", {"nodes": list(range(len(self.document["nodes"])))})
        text = json.dumps(self.document).encode()
        text += b" " * (-len(text) % 4)
        with path.open("wb") as file:
            file.write(struct.pack("<4s3I4s", b"glTF", 2, 28 + len(text) + self.size, len(text), b"JSON") + text)
            file.write(struct.pack("<I4s", self.size, b"BIN"))
            file.writelines(self.chunks)


CLAY = {"baseColorFactor": [0.6, 0.5, 0.4, 1]}


def triangles(glb: Glb, count: int) -> None:
    glb.add("nodes", {"mesh": glb.hills(round((count / 2) ** 0.5), CLAY)})


def instances(glb: Glb, count: int) -> None:
    places = np.random.default_rng(1).random((count, 3)) * [1000, 20, 1000]
    extension = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": glb.floats(places)}}}
    glb.add("nodes", {"mesh": glb.hills(16, CLAY, 0.3), "extensions": extension})


def meshes(glb: Glb, count: int) -> None:
    """Each mesh is placed twice, so each has a tree of its own."""
    for i in range(count):
        mesh = glb.hills(10, CLAY)
        for y in (0, 1):
            glb.add("nodes", {"mesh": mesh, "translation": [i % 100, y, i // 100]})


def lights(glb: Glb, count: int) -> None:
    glb.add("nodes", {"mesh": glb.hills(256, CLAY), "scale": [300, 100, 300]})
    lamps = [{"type": "point", "color": color, "intensity": 3} for color in ([1, 0.6, 0.3], [0.4, 0.6, 1])]
    glb.document["extensions"] = {"KHR_lights_punctual": {"lights": lamps}}
    for i, place in enumerate(np.random.default_rng(1).random((count, 3)) * [300, 12, 300]):
        glb.add("nodes", {"translation": place.tolist(), "extensions": {"KHR_lights_punctual": {"light": i % 2}}})


def png(side: int) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    y, x = np.mgrid[:side, : 3 * side + 1]
    rows = ((x // 96 ^ y // 32) * (x % 3 + 1) + np.random.default_rng(1).integers(0, 4, x.shape)).astype(np.uint8)
    rows[:, 0] = 0
    header = chunk(b"IHDR" + struct.pack(">2I5B", side, side, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT" + zlib.compress(rows.tobytes(), 1)) + chunk(b"IEND")


def textures(glb: Glb, count: int) -> None:
    """The images share their bytes, to keep the file small, but each is decoded and stored."""
    glb.view(png(4096))
    shared = glb.document["bufferViews"][0]
    for i in range(count):
        view = glb.add("bufferViews", shared)
        texture = glb.add("textures", {"source": glb.add("images", {"bufferView": view, "mimeType": "image/png"})})
        mesh = glb.hills(8, {"baseColorTexture": {"index": texture}})
        glb.add("nodes", {"mesh": mesh, "translation": [i % 20, 0, i // 20]})


SCENES: dict[str, tuple[Callable[[Glb, int], None], int]] = {
    "triangles-2": (triangles, 2),
    "triangles-10m": (triangles, 10_000_000),
    "triangles-50m": (triangles, 50_000_000),
    "instances-1m": (instances, 1_000_000),
    "meshes-10k": (meshes, 10_000),
    "lights-100k": (lights, 100_000),
    "textures-200": (textures, 200),
}

if __name__ == "__main__":
    for name in sys.argv[2:]:
        scene = Glb()
        fill, amount = SCENES[name]
        fill(scene, amount)
        scene.save(Path(sys.argv[1]) / f"{name}.glb")
