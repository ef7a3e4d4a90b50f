"""DirectDraw Surface files with mipmaps, for MSFT_texture_dds. Pillow compresses the colours."""

from __future__ import annotations

import functools
import io
import struct
from collections.abc import Sequence

import numpy as np

from tannery.errors import TanneryError
from tannery.model import Array

EXTENSION = "MSFT_texture_dds"
MIME_TYPE = "image/vnd-ms.dds"
BLOCK = 4

_HEADER = struct.Struct("<4s7I44x2I4s20xI16x")
# Caps, height, width, pixel format, mipmap count and linear size are set.
_FLAGS = 0x1 | 0x2 | 0x4 | 0x1000 | 0x20000 | 0x80000
_HAS_FOUR_CC = 0x4
# A complex surface: a texture with mipmaps.
_CAPS = 0x8 | 0x1000 | 0x400000
_ALPHA_CODES = np.array([0, 2, 3, 4, 5, 6, 7, 1], np.uint64)
# Pillow cuts colours down to 5, 6 and 5 bits. After this, that gives the nearest value.
_ROUNDING = [int(value * (256 - step) / 255 + step / 2) for step in (8, 4, 8) for value in range(256)]
_NEARLY_FLAT = 4  # levels between a block's extremes


def encode_dds(levels: Sequence[Array], has_alpha: bool) -> bytes:
    """DXT5 with alpha, and DXT1 without. `levels` are (height, width, 4) bytes, largest first."""
    code = "DXT5" if has_alpha else "DXT1"
    blocks = [_compressed(level, code) for level in levels]
    height, width = levels[0].shape[:2]
    sizes = (height, width, len(blocks[0]), 0, len(levels))
    header = _HEADER.pack(b"DDS ", 124, _FLAGS, *sizes, 32, _HAS_FOUR_CC, code.encode(), _CAPS)
    return b"".join([header, *blocks])


def _compressed(level: Array, code: str) -> bytes:
    import PIL.Image

    height, width = level.shape[:2]
    level = np.pad(level, ((0, -height % BLOCK), (0, -width % BLOCK), (0, 0)), "edge")
    colors = PIL.Image.fromarray(level).convert("RGB").point(_ROUNDING)
    colors.save(stream := io.BytesIO(), "DDS", pixel_format=code)
    data = stream.getvalue()
    # An older Pillow ignores the format that it is asked for.
    if _HEADER.unpack_from(data)[10] != code.encode():
        raise TanneryError(f"Pillow {PIL.__version__} cannot compress textures", fix="Update it to 11.2.1.")
    blocks = np.frombuffer(data, "<u8", offset=_HEADER.size).reshape(-1, 1 if code == "DXT1" else 2).copy()
    texels = level.reshape(len(level) // BLOCK, BLOCK, -1, BLOCK, 4).transpose(4, 1, 3, 0, 2)
    texels = texels.reshape(4, BLOCK**2, -1)
    flat = (np.ptp(texels[:3], axis=1) <= _NEARLY_FLAT).all(axis=0)
    blocks[flat, -1] = _flat_blocks((texels[:3].sum(axis=1, dtype=np.uint16)[:, flat] + 8) // BLOCK**2)
    if code == "DXT5":
        blocks[:, 0] = _alpha_blocks(texels[3])
    return blocks.tobytes()


def _flat_blocks(colors: Array) -> Array:
    """Each of (3, N) colours a third of the way between two ends. Pillow takes one, which tints skin."""
    red, green, blue = (_ends(bits)[own] for bits, own in zip((5, 6, 5), colors, strict=True))
    near, far = (red << 11 | green << 5 | blue).T
    # The greater end comes first, or the block would be one with three colours.
    codes = np.where(near < far, 0xFFFFFFFF, 0xAAAAAAAA * (near > far).astype(np.int64))
    blocks: Array = np.maximum(near, far) | np.minimum(near, far) << 16 | codes << 32
    return blocks.view(np.uint64)


@functools.cache
def _ends(bits: int) -> Array:
    """(256, 2) the near and far end for each value. They stay close, since graphics cards mix differently."""
    steps = np.arange(1 << bits, dtype=np.int64)
    values = steps << (8 - bits) | steps >> (2 * bits - 8)
    near, far = values[:, None], values
    errors = np.abs((2 * near + far) / 3 - np.arange(256)[:, None, None]) + 0.03 * np.abs(near - far)
    return np.stack(np.divmod(errors.reshape(256, -1).argmin(axis=1), len(steps)), axis=1).astype(np.int64)


def _alpha_blocks(texels: Array) -> Array:
    """Eight steps between each block's extremes. Pillow's own use four, which frays cut-outs."""
    high, low = texels.max(axis=0), texels.min(axis=0)
    steps = ((high - texels) * (np.float32(7) / np.maximum(high - low, 1)) + 0.5).astype(np.uint8)
    blocks: Array = high.astype(np.uint64) | low.astype(np.uint64) << np.uint64(8)
    for place, row in enumerate(steps):
        blocks |= _ALPHA_CODES[row] << np.uint64(16 + 3 * place)
    return blocks
