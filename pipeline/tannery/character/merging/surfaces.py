"""A material as an engine reads it: five images, each with a factor."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tannery.model import Material, Texture

# The parameters that share each of glTF's images. The first that a material has places it.
MAPS = {
    "color": ("DiffuseTexture", "OpacityTexture"),
    "normal": ("NormalTexture",),
    "surface": ("RoughnessTexture", "MetallicTexture"),
    "emission": ("EmissiveTexture",),
    "occlusion": ("OcclusionTexture",),
}
COLOR_MAPS = ("color", "emission")

Factor = tuple[float, float, float, float]

# What glTF shows on faces with no material.
_DEFAULT = Material("", {"Metallic": 1.0, "Roughness": 1.0})


@dataclass(frozen=True)
class Channel:
    """For the normal and occlusion maps, the factor holds their strength."""

    texture: Texture | None  # its UV set is one that the mesh has
    factor: Factor


@dataclass(frozen=True)
class Surface:
    """Materials that look the same are equal, whatever their names."""

    channels: tuple[Channel, ...]  # in the order of MAPS
    blended: bool
    cutoff: float | None
    double_sided: bool

    def channel(self, name: str) -> Channel:
        return self.channels[list(MAPS).index(name)]

    @property
    def is_opaque(self) -> bool:
        return not self.blended and self.cutoff is None


def texture_of(material: Material, name: str) -> Texture | None:
    return next((material.textures[key] for key in MAPS[name] if key in material.textures), None)


def surface_of(material: Material | None, uv_sets: Sequence[str]) -> Surface:
    material = material or _DEFAULT
    value, mode = material.value, material.value("AlphaMode")
    cutoff = float(value("AlphaCutoff")) if mode == "MASK" and value("AlphaCutoff") > 0 else None
    red, green, blue = map(_share, value("DiffuseColor1"))
    glow = [max(float(part * value("EmissiveStrength")), 0.0) for part in value("EmissiveColor")]
    factors: dict[str, Factor] = {
        "color": (red, green, blue, _share(value("Opacity")) if cutoff or mode == "BLEND" else 1.0),
        "normal": (float(value("NormalStrength")), 1.0, 1.0, 1.0),
        "surface": (1.0, _share(value("Roughness")), _share(value("Metallic")), 1.0),
        "emission": (glow[0], glow[1], glow[2], 1.0),
        "occlusion": (_share(value("OcclusionStrength")), 1.0, 1.0, 1.0),
    }
    channels = []
    for name in MAPS:
        texture, factor = texture_of(material, name), factors[name]
        if texture and uv_sets and (name != "emission" or any(glow)):
            uv_set = texture.uv_set if texture.uv_set in uv_sets else uv_sets[0]
            channels.append(Channel(replace(texture, uv_set=uv_set), factor))
        else:
            channels.append(
                Channel(None, (0.0, 1.0, 1.0, 1.0) if name in ("normal", "occlusion") else factor)
            )
    return Surface(tuple(channels), mode == "BLEND", cutoff, bool(value("DoubleSided")))


def _share(value: float) -> float:
    return min(max(float(value), 0.0), 1.0)
