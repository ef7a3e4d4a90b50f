"""A standard material, split into what needs a draw call of its own and the numbers that do not."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from tannery.assets.engine_images import open_image
from tannery.character.pixels import as_bytes, as_floats
from tannery.dcc_helpers.headless import convert_image
from tannery.model import Array, Image, Material, Texture
from tannery.model.material import COLOR_TEXTURES, TEXTURE_CHANNELS
from tannery.stage.scene.surface import Surface

MAP_NAMES = [name.removesuffix("Texture").lower() + "_map" for name in TEXTURE_CHANNELS]
MAX_TEXTURE_SIZE = 8192  # what every GPU takes


class Picture:
    """A decoded image. Equal images are one Picture, whichever file they came from."""

    def __init__(self, image: Image, is_color: bool, premultiplied: bool = False) -> None:
        picture = open_image(image, is_color, convert_image)
        if (factor := math.ceil(max(picture.size) / MAX_TEXTURE_SIZE)) > 1:
            picture = picture.reduce(factor)
        self.is_color, self.premultiplied = is_color, premultiplied
        self.digest: str | None = None  # of the file, once it is in the Stock
        self.pixels: Array = np.asarray(picture)  # (H, W, 4) bytes
        if premultiplied and self.pixels[..., 3].min() < 255:
            values = as_floats(self.pixels, is_color)
            values[..., :3] *= values[..., 3:]
            self.pixels = as_bytes(values, is_color)


@dataclass(frozen=True)
class Map:
    picture: Picture
    uv_set: int
    channel: int  # -1 for red, green and blue
    wrap: tuple[str, str]
    nearest: bool
    transform: tuple[float, ...]  # two rows of three


@dataclass(frozen=True)
class Finish:
    """Characters whose materials have equal finishes are drawn together."""

    maps: tuple[Map | None, ...]  # in the order of TEXTURE_CHANNELS
    alpha_mode: str
    double_sided: bool
    vertex_color: bool
    layers: tuple[tuple[Picture | None, Picture | None], ...] = ()  # each one's texture and mask

    def pictures(self) -> dict[str, Picture]:
        """By their names in the shader."""
        named = {name: found and found.picture for name, found in zip(MAP_NAMES, self.maps, strict=True)}
        for number, (texture, mask) in enumerate(self.layers):
            named |= {f"layer{number}": texture, f"mask{number}": mask}
        return {name: picture for name, picture in named.items() if picture}

    def passes(self) -> tuple[Finish, ...]:
        """What is solid in a see-through material is drawn as solid, or its back would shine through."""
        return (replace(self, alpha_mode="SOLID_ONLY"), self) if self.alpha_mode == "BLEND" else (self,)


@dataclass(frozen=True)
class Paint:
    finish: Finish
    numbers: tuple[float, ...]  # colour, opacity, emission, cut-off, metallic, roughness, normal, occlusion


def paint_of(material: Material | None, surface: Surface, picture: Callable[[Image, bool], Picture]) -> Paint:
    plain = Material("", {"DiffuseColor1": (0.6, 0.6, 0.6), "VertexColor": True, "DoubleSided": True})
    material = material or plain
    value = material.value
    maps = tuple(
        _map(texture, surface, picture(texture.image, name in COLOR_TEXTURES))
        if (texture := material.textures.get(name)) and surface.uv_sets
        else None
        for name in TEXTURE_CHANNELS
    )
    colored = bool(value("VertexColor") and surface.color_column)
    numbers = (
        *value("DiffuseColor1")[:3],
        value("Opacity"),
        *(part * value("EmissiveStrength") for part in value("EmissiveColor")[:3]),
        *map(value, ("AlphaCutoff", "Metallic", "Roughness", "NormalStrength", "OcclusionStrength")),
    )
    return Paint(Finish(maps, value("AlphaMode"), bool(value("DoubleSided")), colored), numbers)


def _map(texture: Texture, surface: Surface, picture: Picture) -> Map:
    cos, sin = math.cos(texture.rotation), math.sin(texture.rotation)
    (across, down), (left, top) = texture.scale, texture.offset
    return Map(
        picture,
        surface.uv_sets.index(texture.uv_set) if texture.uv_set in surface.uv_sets else 0,
        -1 if texture.channel == "rgb" else "rgba".index(texture.channel),
        texture.wrap,
        texture.nearest,
        (cos * across, sin * down, left, -sin * across, cos * down, top),
    )
