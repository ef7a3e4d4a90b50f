"""Gives each texture a block-compressed twin with mipmaps."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from tannery.character import pixels
from tannery.character.merging.surfaces import COLOR_MAPS, MAPS, texture_of
from tannery.gamex.dds import BLOCK, encode_dds
from tannery.model import Array, Asset, Image, Material


def with_dds(character: Asset) -> Asset:
    # Materials that share an image share its twin, so that has to serve them all.
    see_through: dict[Image, set[float | None]] = {}
    for material in character.materials():
        mode = material.value("AlphaMode")
        if mode != "OPAQUE" and (texture := texture_of(material, "color")):
            cutoff = material.value("AlphaCutoff") / max(material.value("Opacity"), 1e-6)
            see_through.setdefault(texture.image, set()).add(cutoff if mode == "MASK" else None)

    def change(material: Material) -> Material:
        textures = dict(material.textures)
        for name, parameters in MAPS.items():
            if texture := texture_of(material, name):
                cutoffs = see_through.get(texture.image, set()) if name == "color" else set()
                cutoff = next(iter(cutoffs)) if len(cutoffs) == 1 else None
                twin = _twin(texture.image, name in COLOR_MAPS, name == "normal", bool(cutoffs), cutoff)
                textures |= {key: replace(textures[key], dds=twin) for key in parameters if key in textures}
        return replace(material, textures=textures)

    return character.with_materials(change)


def _twin(image: Image, is_color: bool, is_normal: bool, keeps_alpha: bool, cutoff: float | None) -> Image:
    def compress() -> Image:
        top = pixels.decoded(image, is_color)
        has_alpha = keeps_alpha and bool(top[..., 3].min() < 255)
        data = encode_dds(list(_mipmaps(top, is_color, is_normal, cutoff)), has_alpha)
        return Image(f"{PurePath(image.name).stem}.dds", None, data)

    key = ("dds", pixels.stamp(image), is_color, is_normal, keeps_alpha, cutoff)
    return pixels.cached(key, compress, lambda twin: len(twin.data or b""))


def _mipmaps(top: Array, is_color: bool, is_normal: bool, cutoff: float | None) -> Iterator[Array]:
    """Averaged in linear light, down to one texel."""
    values = pixels.as_floats(top, is_color)
    # Direct3D takes only whole blocks at the top level.
    height, width = (side + -side % BLOCK for side in top.shape[:2])
    if (height, width) != top.shape[:2]:
        values = pixels.resized(values, width, height)
        top = pixels.as_bytes(values, is_color)
    yield top
    coverage = float((values[..., 3] >= cutoff).mean()) if cutoff else 0.0
    while width > 1 or height > 1:
        width, height = max(width // 2, 1), max(height // 2, 1)
        if values.shape[:2] == (2 * height, 2 * width):
            rows = values[::2] + values[1::2]
            values = (rows[:, ::2] + rows[:, 1::2]) * np.float32(0.25)
        else:
            values = pixels.resized(values, width, height)
        level = values.copy()
        if is_normal:
            directions = level[..., :3] - 0.5
            lengths = np.maximum(np.linalg.norm(directions, axis=-1, keepdims=True), 1e-6)
            level[..., :3] = directions / lengths / 2 + 0.5
        if cutoff and 0 < coverage < 1:
            # Averaging thins hair and lace away. Alpha is raised until as much passes as at the top.
            passing = float(np.quantile(level[..., 3], 1 - coverage, method="higher"))
            level[..., 3] *= min(max((cutoff + 1 / 255) / max(passing, 1e-6), 1), 4)
        yield pixels.as_bytes(level, is_color)
