"""Flattens texture layers (skin tone, paint, tattoos, logos) into a material's colour."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from tannery.assets.textures import embedded
from tannery.character import pixels
from tannery.character.baking import uv_bounds
from tannery.dcc_helpers.headless import convert_image
from tannery.errors import TanneryError, suggest, suggest_file
from tannery.geometry.color import to_linear, to_srgb
from tannery.model import Array, Asset, Image, Material, Piece, Texture
from tannery.project.notifications import notify
from tannery.project.paths import file_name
from tannery.shading.bake import MAX_SIZE, UNIT_SQUARE, Bounds
from tannery.wolfskin.layers import TextureLayer

_BASE = ("DiffuseTexture", "OpacityTexture")
_WHOLE = (0.0, 0.0, 1.0, 1.0)
# Texels across the UV square for a flat colour in a box, which has no image to go by.
_BOX_DETAIL = 512


def _overlay(below: Array, above: Array) -> Array:
    """On sRGB values, where the mid grey of a paint program changes nothing."""
    low, high = to_srgb(below), to_srgb(above)
    return to_linear(np.where(low < 0.5, 2 * low * high, 1 - 2 * (1 - low) * (1 - high)))


_BLENDS: dict[str, Callable[[Array, Array], Array]] = {
    "normal": lambda below, above: above,
    "multiply": lambda below, above: below * above,
    "screen": lambda below, above: below + above - below * above,
    "overlay": _overlay,
    "add": lambda below, above: np.minimum(below + above, 1),
}


def layered(asset: Asset, layers: Sequence[TextureLayer]) -> Asset:
    """For materials whose shaders are baked. Layers change a material's colour, never its opacity."""
    if not layers:
        return asset
    names = dict.fromkeys(material.name for material in asset.materials())
    for name in dict.fromkeys(layer.material for layer in layers if layer.material not in names):
        notify(
            "warning", f"'{asset.name}' has no material '{name}' to put a layer on. {suggest(name, names)}"
        )
    done: list[tuple[Material, Material]] = []

    def change(material: Material) -> Material:
        own = [layer for layer in layers if layer.material == material.name and is_visible(layer)]
        if own and not any(source == material for source, _ in done):
            done.append((material, _with_layers(asset, material, own)))
        return next((result for source, result in done if source == material), material)

    return asset.with_materials(change)


def is_visible(layer: TextureLayer) -> bool:
    return layer.opacity > 0 and layer.box[2] != 0 and layer.box[3] != 0


def _is_flat(layer: TextureLayer) -> bool:
    return not layer.texture and not layer.mask and layer.box == _WHOLE


def _files(layer: TextureLayer) -> list[Path]:
    return [path for path in (layer.texture, layer.mask) if path]


def _with_layers(asset: Asset, material: Material, layers: list[TextureLayer]) -> Material:
    for path in (path for layer in layers for path in _files(layer) if not path.is_file()):
        cause = f"a layer of the material '{material.name}' needs this image, which does not exist"
        raise TanneryError(cause, path, fix=suggest_file(path))
    textures = {name: material.textures[name] for name in _BASE if name in material.textures}
    meshes = (level.final_mesh for level in asset.levels() if material in level.materials)
    if not all(map(_is_flat, layers)) and not any(mesh and mesh.uv_sets for mesh in meshes):
        notify("warning", f"'{asset.name}' has no UVs, so '{material.name}' takes only whole, flat layers.")
        layers = list(filter(_is_flat, layers))
    tint = np.array(material.value("DiffuseColor1"), np.float32).clip(0, 1)
    if all(
        _is_flat(layer) and (layer.blend == "multiply" or "DiffuseTexture" not in textures)
        for layer in layers
    ):
        for layer in layers:
            color = linear_color(layer)
            tint += (_BLENDS[layer.blend](tint, color[:3]) - tint) * color[3]
        return replace(material, values=material.values | {"DiffuseColor1": tuple(tint.tolist())})

    first = next(iter(textures.values()), None)
    repeats = all(map(is_inside, layers)) and (not first or _fits_square(first))
    bounds = UNIT_SQUARE if repeats else uv_bounds(asset, material, first.uv_set if first else "")
    images = [Image.at(path) for layer in layers for path in _files(layer)]
    images += [image for found in textures.values() for image in (found.image, found.engine_image) if image]
    name = f"{file_name(material.name)}_layered"
    image = pixels.cached(
        (name, tint.tobytes(), bounds, tuple(layers), *textures.items(), *map(pixels.stamp, images)),
        lambda: pixels.as_png(name, _composite(_engine_texture(textures), tint, layers, bounds)),
        lambda image: len(image.data or b""),
    )
    (left, top), (right, bottom) = bounds
    texture = Texture(
        image,
        uv_set=first.uv_set if first else "",
        wrap=("repeat", "repeat") if repeats else ("clamp", "clamp"),
        nearest=bool(first and first.nearest),
        offset=(-left / (right - left) + 0.0, -top / (bottom - top) + 0.0),
        scale=(1 / (right - left), 1 / (bottom - top)),
    )
    made = {"DiffuseTexture": texture}
    made |= {"OpacityTexture": replace(texture, channel="a")} if "OpacityTexture" in textures else {}
    values = material.values | {"DiffuseColor1": (1.0, 1.0, 1.0)}
    return replace(material, values=values, textures=material.textures | made)


def is_inside(layer: TextureLayer) -> bool:
    """Such a layer repeats in every UV square, as a texture does."""
    left, top, width, height = layer.box
    return all(-1e-6 <= edge <= 1 + 1e-6 for edge in (left, top, left + width, top + height))


def _fits_square(texture: Texture) -> bool:
    return all(
        length <= 1 and abs(1 / length - round(1 / length)) < 1e-6 for length in pixels.period(texture)
    )


def _engine_texture(textures: dict[str, Texture]) -> Texture | None:
    """Colour and opacity in one image."""
    holder = Asset("", (Piece("", materials=(Material("", textures=textures),)),))
    return next(iter(next(embedded(holder, convert_image).materials()).textures.values()), None)


def linear_color(layer: TextureLayer) -> Array:
    """Linear, with the layer's opacity in its alpha."""
    color, opacity = layer.color, min(layer.opacity, 1)
    return np.array(
        [*to_linear(np.array(color[:3])), color.alpha * opacity] if color else [1, 1, 1, opacity], np.float32
    )


def _size(base: Texture | None, layers: list[TextureLayer], extent: Array) -> tuple[int, int]:
    """One that keeps the detail of every image: the base's own, doubled as often as the layers need."""
    own = np.ceil(np.array(pixels.texels_per_uv(base, True)) * extent - 1e-6).clip(1) if base else np.ones(2)
    needs, sides = [own], [MAX_SIZE, *(pixels.decoded(base.image, True).shape if base else ())]
    for layer in layers:
        sizes = [pixels.decoded(Image.at(path), path == layer.texture).shape[1::-1] for path in _files(layer)]
        needs += [np.array(size) / np.abs(layer.box[2:]) * extent for size in sizes]
        needs += [] if layer.box == _WHOLE else [_BOX_DETAIL * extent]
        sides += [side for size in sizes for side in size]
    wanted = own * 2 ** np.ceil(np.log2(np.max(needs, axis=0) / own) - 0.01)
    width, height = np.minimum(wanted, max(sides)).astype(int).tolist()
    return width, height


def _composite(base: Texture | None, tint: Array, layers: list[TextureLayer], bounds: Bounds) -> Array:
    corner, extent = np.array(bounds[0]), np.subtract(bounds[1], bounds[0])
    width, height = _size(base, layers, extent)
    spacing = (extent[0] / width, extent[1] / height)
    u, v = (
        corner[axis] + (np.arange(count) + 0.5) * spacing[axis] for axis, count in enumerate((width, height))
    )
    under = base and pixels.Sampler(base, True, spacing)
    brushes = [_Brush(layer, spacing) for layer in layers]
    result = np.empty((height, width, 4), np.uint8)
    for rows in pixels.bands(width, height):
        band = under.on_grid(u, v[rows]) if under else np.ones((len(v[rows]), width, 4), np.float32)
        band *= np.array([*tint, 1], np.float32)
        for brush in brushes:
            brush.paint(band, u, v[rows])
        result[rows] = pixels.as_bytes(band, True)
    return result


class _Brush:
    def __init__(self, layer: TextureLayer, spacing: tuple[float, float]) -> None:
        self._layer, self._color = layer, linear_color(layer)
        wrap = "repeat" if layer.box == _WHOLE else "clamp"
        steps = (spacing[0] / abs(layer.box[2]), spacing[1] / abs(layer.box[3]))
        # Premultiplied, or the colour of clear texels would make a fringe.
        self._texture, self._mask = (
            pixels.Sampler(Texture(Image.at(path), wrap=(wrap, wrap)), is_color, steps, True)
            if path
            else None
            for path, is_color in ((layer.texture, True), (layer.mask, False))
        )

    def paint(self, band: Array, u: Array, v: Array) -> None:
        (columns, across), (rows, down) = self._within(u, 0), self._within(v, 1)
        if not len(columns) or not len(rows):
            return
        color, share = self._color[:3], self._color[3:]
        if self._texture:
            texels = self._texture.on_grid(across, down)
            color = texels[..., :3] / np.maximum(texels[..., 3:], np.float32(1e-6)) * color
            share = texels[..., 3:] * share
        if self._mask:
            share = self._mask.on_grid(across, down)[..., 1:2] * share
        is_whole = math.prod(band.shape[:2]) == len(rows) * len(columns)
        place = np.s_[:, :, :3] if is_whole else np.s_[rows[:, None], columns, :3]
        below = band[place]
        band[place] = below + (_BLENDS[self._layer.blend](below, color) - below) * share

    def _within(self, places: Array, axis: int) -> tuple[Array, Array]:
        """Which places are in the layer's box, and where in it."""
        start, length = self._layer.box[axis::2]
        shares = ((places % 1 if is_inside(self._layer) else places) - start) / length
        inside = np.flatnonzero((shares >= 0) & (shares <= 1))
        return inside, shares[inside]
