"""Colours, and what of their materials a palette can hold."""

from __future__ import annotations

import itertools
import math
import struct

import numpy as np

from tannery.model import Array
from tannery.tiles.vox.chunks import Chunks

# Clear glass shows by its refraction, which a mesh does not have.
_LEAST_OPACITY = 0.1
_OLD_TYPES = {1: "_metal", 2: "_glass", 3: "_emit"}
_NOT_KEPT = {
    "_metal": "metal",
    "_emit": "emission",
    "_glass": "refraction",
    "_blend": "blended materials, other than their transparency",
    "_media": "clouds",
}


def default_palette() -> Array:
    """Of a file without one: a cube of six levels less black, then ramps of red, green, blue and grey."""
    cube = list(itertools.product(range(0xFF, -1, -0x33), repeat=3))[:-1]
    ramp = [level for level in range(0xEE, 0, -0x11) if level % 0x33]
    ramps = [np.outer(ramp, channels) for channels in ((1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1))]
    palette = np.zeros((256, 4), np.uint8)
    palette[1:, :3], palette[1:, 3] = np.concatenate([cube, *ramps]), 255
    return palette


def read_palette(chunks: Chunks) -> tuple[Array, dict[int, str]]:
    """And for each row that loses something, what. IMAP is only the order in which the editor shows them."""
    palette = default_palette()
    for chunk in chunks["RGBA"][-1:]:
        # The file's first colour is row 1. Transparency comes from materials, and not from this alpha.
        palette[1:, :3] = np.frombuffer(chunk.take(255 * 4), np.uint8).reshape(-1, 4)[:, :3]
    not_kept = {}
    for row, material in _materials(chunks).items():
        kind = material.get("_type", "")
        if 0 < row < 256 and kind in _NOT_KEPT:
            not_kept[row] = _NOT_KEPT[kind]
            palette[row, 3] = round(255 * max(1 - _transparency(material), _LEAST_OPACITY))
    return palette, not_kept


def _materials(chunks: Chunks) -> dict[int, dict[str, str]]:
    materials = {}
    for chunk in chunks["MATT"]:
        row, kind, weight = struct.unpack("<iif", chunk.take(12))
        materials[row] = {"_type": _OLD_TYPES.get(kind, ""), "_weight": str(weight)}
    return materials | {chunk.number(): chunk.attributes() for chunk in chunks["MATL"]}


def _transparency(material: dict[str, str]) -> float:
    # Each generation of MagicaVoxel has its own name for it.
    keys = {"_glass": ("_trans", "_alpha", "_weight"), "_blend": ("_trans", "_alpha")}
    text = next((material[key] for key in keys.get(material["_type"], ()) if key in material), "0")
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        return 0.0
    return 0.0 if math.isnan(value) else min(max(value, 0.0), 1.0)
