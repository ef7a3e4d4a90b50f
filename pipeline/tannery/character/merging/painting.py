"""Paints one image of an atlas."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tannery.character import pixels
from tannery.character.merging.packing import Cell, Packing
from tannery.character.merging.surfaces import COLOR_MAPS, Channel
from tannery.model import Array, Image


@dataclass(frozen=True)
class Paint:
    """What fills a cell."""

    channel: Channel
    has_alpha: bool = False


def painted(title: str, name: str, packing: Packing, paints: Sequence[Paint]) -> Image:
    """The map `name`, with one paint for each cell. Padding shows what lies beyond a chart in its texture."""

    def paint() -> Image:
        tiles = [_tile(name, cell, each) for cell, each in zip(packing.cells, paints, strict=True)]
        # The smallest mipmaps take in the unused room too.
        samples = np.concatenate([tile[::8, ::8].reshape(-1, 4) for tile in tiles])
        atlas = np.empty((packing.height, packing.width, 4), np.uint8)
        atlas.view(np.uint32)[:] = samples.mean(axis=0).round().astype(np.uint8).view(np.uint32)
        for cell, tile in zip(packing.cells, tiles, strict=True):
            atlas[cell.top : cell.top + cell.height, cell.left : cell.left + cell.width] = tile
        return pixels.as_png(f"{title}_{name}", atlas)

    return pixels.cached((title, name, packing, tuple(paints)), paint, lambda image: len(image.data or b""))


def _tile(name: str, cell: Cell, paint: Paint) -> Array:
    is_color, texture = name in COLOR_MAPS, paint.channel.texture
    if texture is None:
        flat = pixels.as_bytes(_weighted(name, np.ones((1, 1, 4), np.float32), paint), is_color)
        return np.broadcast_to(flat, (cell.height, cell.width, 4))
    left, top = cell.left - cell.shift[0], cell.top - cell.shift[1]

    def sampled() -> Array:
        u = (left + 0.5 + np.arange(cell.width)) / cell.scale[0]
        v = (top + 0.5 + np.arange(cell.height)) / cell.scale[1]
        sampler = pixels.Sampler(texture, is_color, (1 / cell.scale[0], 1 / cell.scale[1]))
        tile = np.empty((cell.height, cell.width, 4), np.uint8)
        for rows in pixels.bands(cell.width, cell.height):
            tile[rows] = pixels.as_bytes(_weighted(name, sampler.on_grid(u, v[rows]), paint), is_color)
        return tile

    key = (name, paint, left, top, cell.width, cell.height, cell.scale)
    return pixels.cached(key, sampled, lambda tile: tile.nbytes)


def _weighted(name: str, texels: Array, paint: Paint) -> Array:
    factor = paint.channel.factor
    if not paint.has_alpha:
        texels[..., 3] = 1
    if name == "occlusion":
        texels[..., :3] = 1 + factor[0] * (texels[..., :1] - 1)
    elif name == "normal" and factor[0] != 1:
        directions = (texels[..., :3] * 2 - 1) * np.array([factor[0], factor[0], 1], np.float32)
        lengths = np.maximum(np.linalg.norm(directions, axis=-1, keepdims=True), 1e-6)
        texels[..., :3] = directions / lengths / 2 + 0.5
    elif name != "normal":
        texels *= np.array(factor, np.float32)
    return texels
