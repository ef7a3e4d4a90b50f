"""Texture layers for the GPU to blend. Flattened, every skin tone and tattoo would need its own texture."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from tannery.character.compositing import is_inside, is_visible, linear_color
from tannery.character.part import Part
from tannery.model.material import TEXTURE_CHANNELS
from tannery.stage.scene.paint import Paint, Picture
from tannery.wolfskin.layers import TextureLayer

# Every GPU binds 16 textures, of which the standard surface may need its share.
_MOST_IMAGES = 16 - len(TEXTURE_CHANNELS)
_BLENDS = ("normal", "multiply", "screen", "overlay", "add")  # as surface.wgsl numbers them


def can_blend(part: Part) -> bool:
    """If not, the layers are flattened as in a build, which also tells of whatever is wrong with them."""
    for name in {layer.material for layer in part.solved.layers}:
        meshes = [level.final_mesh for level in part.asset.levels() if name in level.slot_names]
        own = (layer for layer in part.solved.layers if layer.material == name)
        files = [file for layer in own for file in (layer.texture, layer.mask) if file]
        if not meshes or not all(mesh and mesh.uv_sets for mesh in meshes):
            return False
        if len(files) > _MOST_IMAGES or not all(file.is_file() for file in files):
            return False
    return True


def with_layers(
    paint: Paint, layers: Sequence[TextureLayer], picture: Callable[[Path, bool], Picture]
) -> Paint:
    """Each adds 12 numbers: its colour, its box, its blend, whether it repeats, and two unused."""
    numbers, images = paint.numbers, []
    for layer in filter(is_visible, layers):
        numbers += (
            *linear_color(layer).tolist(),
            *layer.box,
            _BLENDS.index(layer.blend),
            is_inside(layer),
            0,
            0,
        )
        texture = picture(layer.texture, True) if layer.texture else None
        images.append((texture, picture(layer.mask, False) if layer.mask else None))
    return Paint(replace(paint.finish, layers=tuple(images)), numbers)
