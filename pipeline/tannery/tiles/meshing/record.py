"""What a piece keeps of the voxels that it was made from, in its `host_data`."""

from __future__ import annotations

import base64
import contextlib
import math
import zlib
from collections.abc import Iterator

import numpy as np

from tannery.errors import TanneryError
from tannery.model import Json, Piece
from tannery.tiles.meshing.limits import MAX_CELLS, MAX_SIDE
from tannery.tiles.voxels import Voxels

KEY = "tiles"
VERSION = 1
# Compressed. They go into the file's JSON, which has a limit of its own for all pieces together.
MAX_KEPT_BYTES = 4 << 20
_PALETTE_BYTES = 256 * 4


def packed(voxels: Voxels) -> Json:
    """The fields that hold the voxels; none if they are too many to keep."""
    data = zlib.compress(voxels.palette.tobytes() + voxels.cells.tobytes(), 1)
    if len(data) > MAX_KEPT_BYTES:
        return {}
    return {
        "shape": list(voxels.cells.shape),
        "size": float(voxels.size),
        "pivot": [float(part) for part in voxels.pivot],
        "data": base64.b64encode(data).decode(),
    }


def record_of(piece: Piece) -> Json:
    """Empty if the piece was not made of voxels."""
    if KEY not in piece.host_data:
        return {}
    record = piece.host_data[KEY]
    with _reading(piece):
        if type(version := record["version"]) is not int or version < 1:
            raise ValueError("their version is no version")
    if version > VERSION:
        cause = f"its voxels are of version {version}, and this Tannery reads up to {VERSION}"
        raise TanneryError(cause, place=f"mesh '{piece.name}'", fix="Update Tannery.")
    return record


def unpacked(piece: Piece) -> Voxels | None:
    if "data" not in (record := record_of(piece)):
        return None
    with _reading(piece):
        shape, size = record["shape"], float(record["size"])
        x, y, z = map(float, record["pivot"])
        if len(shape) != 3 or not all(type(side) is int and 0 <= side <= MAX_SIDE for side in shape):
            raise ValueError(f"their box is not three whole numbers up to {MAX_SIDE:,}")
        if math.prod(shape) > MAX_CELLS or len(record["data"]) > 2 * MAX_KEPT_BYTES:
            raise ValueError("there are more than a piece can have")
        if not (size > 0 and math.isfinite(size + x + y + z)):
            raise ValueError("their size or pivot is out of range")
        length, stream = _PALETTE_BYTES + math.prod(shape), zlib.decompressobj()
        data = np.frombuffer(stream.decompress(base64.b64decode(record["data"]), length + 1), np.uint8)
        if len(data) != length or not stream.eof:
            raise ValueError("they do not fit their box")
    palette, cells = np.split(data.copy(), [_PALETTE_BYTES])
    return Voxels(cells.reshape(shape), palette.reshape(256, 4), size, (x, y, z))


@contextlib.contextmanager
def _reading(piece: Piece) -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError, ValueError, OverflowError, zlib.error) as error:
        reason = f"{error} is missing" if isinstance(error, KeyError) else error
        fix = "Restore an earlier version of the file, or mesh its .vox file again."
        raise TanneryError(f"its voxels are damaged ({reason})", None, f"mesh '{piece.name}'", fix) from error
