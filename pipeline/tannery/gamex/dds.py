"""DirectDraw Surface files with mipmaps, for MSFT_texture_dds. Pillow compresses each level."""

from __future__ import annotations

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
    # A copy in whole blocks. DXT1 would make clear texels black.
    level = np.pad(level, ((0, -height % BLOCK), (0, -width % BLOCK), (0, 0)), "edge")
    if code == "DXT1":
        level[..., 3] = 255
    PIL.Image.fromarray(level).save(stream := io.BytesIO(), "DDS", pixel_format=code)
    data = stream.getvalue()
    # An older Pillow ignores the format that it is asked for.
    if _HEADER.unpack_from(data)[10] != code.encode():
        raise TanneryError(f"Pillow {PIL.__version__} cannot compress textures", fix="Update it to 11.2.1.")
    return data[_HEADER.size :]
