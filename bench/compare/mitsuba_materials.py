"""Gives each glTF material the cheapest of Mitsuba's BSDFs that is near to it."""

from pathlib import Path
from typing import Any

import mitsuba as mi
import numpy as np
from PIL import Image

from gltf import Gltf, Json
from job import Array
from srgb import to_linear, to_srgb

SMOOTH = 0.03  # Roughness below which a surface is a mirror.

# The albedo of white `roughplastic` by roughness, from sampling it. Its colour is raised to make up the loss, and a
# rougher surface is `principled`, which is slower and too bright.
PLASTIC_ALBEDO = {0: 1, 0.1: 0.979, 0.32: 0.903, 0.45: 0.783}

# The mean albedo of glTF's white sheen by roughness. Mitsuba's own sheen has a fraction of it, so it becomes diffuse.
SHEEN_ALBEDO = {0.07: 0.014, 0.25: 0.058, 0.5: 0.143, 0.75: 0.240, 1: 0.300}


def rgb(color: Any) -> Json:
    return {"type": "rgb", "value": [float(part) for part in color[:3]]}


def extension(material: Json, name: str) -> Json:
    found: Json = material.get("extensions", {}).get(f"KHR_materials_{name}", {})
    return found


def sheen_albedo(sheen: Json) -> Array:
    white = np.interp(sheen.get("sheenRoughnessFactor", 0), list(SHEEN_ALBEDO), list(SHEEN_ALBEDO.values()))
    return np.array(sheen.get("sheenColorFactor", [0, 0, 0]), np.float32) * float(white)


class Materials:
    def __init__(self, gltf: Gltf, folder: Path) -> None:
        self.gltf, self.folder, self.bitmaps = gltf, folder, 0

    def bitmap(self, use: Json, texels: Array, raw: bool = True) -> Json:
        self.bitmaps += 1
        path = self.folder / f"texture{self.bitmaps}.png"
        Image.fromarray(np.round(255 * texels).astype(np.uint8)).save(path, compress_level=0)
        bitmap = {"type": "bitmap", "filename": str(path), "raw": raw}
        if moved := use.get("extensions", {}).get("KHR_texture_transform"):
            transform = mi.ScalarTransform3f().translate(moved.get("offset", [0, 0]))
            bitmap["to_uv"] = transform.scale(moved.get("scale", [1, 1]))
        return bitmap

    def scalar(self, factor: float, use: Json | None, channel: int) -> Json | float:
        return self.bitmap(use, factor * self.gltf.texels(use)[..., channel]) if use and factor else float(factor)

    def base_color(self, pbr: Json, gain: float = 1, added: Array | float = 0) -> Json:
        factor, use = gain * np.array(pbr.get("baseColorFactor", [1, 1, 1])[:3]), pbr.get("baseColorTexture")
        if not use:
            return rgb(np.minimum(factor + added, 1))
        texels = self.gltf.texels(use)[..., :3]
        return self.bitmap(use, to_srgb(to_linear(texels) * factor + added), raw=False)

    def opacity(self, material: Json, pbr: Json) -> Json | float:
        use = pbr.get("baseColorTexture")
        alpha = pbr.get("baseColorFactor", [1] * 4)[3] * (self.gltf.texels(use)[..., 3] if use else np.ones(1))
        if material["alphaMode"] == "MASK":
            alpha = 1.0 * (alpha >= material.get("alphaCutoff", 0.5))
        return self.bitmap(use, alpha) if use and np.ptp(alpha) > 0 else float(alpha.max())

    def principled(self, material: Json, pbr: Json) -> Json:
        packed, coat = pbr.get("metallicRoughnessTexture"), extension(material, "clearcoat")
        sheen = sheen_albedo(extension(material, "sheen"))
        bsdf: Json = {
            "type": "principled",
            "base_color": self.base_color(pbr, 1 - float(sheen.max()), sheen),
            "roughness": self.scalar(pbr.get("roughnessFactor", 1), packed, 1),
            "metallic": self.scalar(pbr.get("metallicFactor", 1), packed, 2),
        }
        if coat:
            bsdf["clearcoat"] = self.scalar(coat.get("clearcoatFactor", 0), coat.get("clearcoatTexture"), 0)
            bsdf["clearcoat_gloss"] = 1.0 - coat.get("clearcoatRoughnessFactor", 0)
        return bsdf

    def opaque(self, material: Json, pbr: Json) -> Json:
        metallic, roughness = pbr.get("metallicFactor", 1), pbr.get("roughnessFactor", 1)
        layered = extension(material, "clearcoat") or extension(material, "sheen")
        if layered or "metallicRoughnessTexture" in pbr or 0 < metallic < 1:
            return self.principled(material, pbr)
        if metallic == 0 and extension(material, "specular").get("specularFactor") == 0:
            return {"type": "diffuse", "reflectance": self.base_color(pbr)}
        if metallic == 0 and round(roughness, 2) > max(PLASTIC_ALBEDO):
            return self.principled(material, pbr)
        if metallic == 1:
            bsdf: Json = {"type": "conductor", "material": "none", "specular_reflectance": self.base_color(pbr)}
        else:
            color = self.base_color(pbr, 1 / np.interp(roughness, list(PLASTIC_ALBEDO), list(PLASTIC_ALBEDO.values())))
            bsdf = {"type": "plastic", "diffuse_reflectance": color, "int_ior": 1.5, "ext_ior": 1.0}
        if roughness >= SMOOTH:
            bsdf |= {"type": f"rough{bsdf['type']}", "distribution": "ggx", "alpha": float(roughness**2)}
        return bsdf

    def glass(self, material: Json, pbr: Json) -> Json:
        return {
            "type": "dielectric" if extension(material, "volume").get("thicknessFactor") else "thindielectric",
            "int_ior": float(extension(material, "ior").get("ior", 1.5)),
            "ext_ior": 1.0,
            "specular_transmittance": self.base_color(pbr),
        }

    def bsdf(self, material: Json) -> Json:
        pbr = material.get("pbrMetallicRoughness", {})
        if extension(material, "transmission").get("transmissionFactor"):
            return self.glass(material, pbr)
        bsdf = self.opaque(material, pbr)
        if use := material.get("normalTexture"):
            bsdf = {"type": "normalmap", "normalmap": self.bitmap(use, self.gltf.texels(use)[..., :3]), "bsdf": bsdf}
        bsdf = {"type": "twosided", "bsdf": bsdf}
        if material.get("alphaMode", "OPAQUE") != "OPAQUE":
            bsdf = {"type": "mask", "opacity": self.opacity(material, pbr), "bsdf": bsdf}
        return bsdf
