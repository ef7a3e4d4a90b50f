"""The .dmap file, which docs/deformation.md specifies."""

from __future__ import annotations

import contextlib
import functools
import math
import struct
import zlib
from pathlib import Path

import numpy as np

from tannery.character.deformation.bitmap import MAX_DENSITY, MAX_TEXELS, Bitmap, Cage
from tannery.character.deformation.surface import Surface
from tannery.errors import TanneryError
from tannery.model import Array
from tannery.project.files import read_bytes

SUFFIX = ".dmap"
VERSION = 1
MAX_CAGE_TRIANGLES = 1 << 18
MAX_LANDMARKS = 4096
_MAX_FILE_BYTES = 1 << 28
_MAGIC = b"DMAP"
_START = struct.Struct("<4sII")  # magic, version, and the CRC-32 of all that follows
_HEADER = struct.Struct("<IIiiIIfIIIII")
_HALVED = 1
_BAKE_AGAIN = "Restore it, or bake it again with 'tannery dmap bake'."

Stamp = tuple[int, ...] | None


def encode(bitmap: Bitmap) -> bytes:
    texels = bitmap.texels.reshape(-1, 3)
    used = texels.any(axis=1)
    runs = np.diff(np.flatnonzero(np.diff(used, prepend=False, append=False)), prepend=0)
    values = texels[used].astype("<i2").T
    # Neighbours differ little, and deflate makes much of that.
    arrays = [runs.astype("<u4"), np.diff(values, axis=1, prepend=np.int16(0)).astype("<i2")]
    arrays.append(bitmap.landmarks.astype("<f4"))
    points = triangles = 0
    if cage := bitmap.cage:
        points, triangles = len(cage.surface.points), len(cage.uvs)
        arrays += [cage.surface.points.astype("<f4"), cage.surface.triangles.astype("<u4")]
        arrays.append(cage.uvs.astype("<f4"))
    height, width = bitmap.texels.shape[:2]
    counts = len(runs) // 2, values.shape[1], len(bitmap.landmarks), points, triangles
    rest = _HEADER.pack(
        _HALVED * bitmap.halved, bitmap.density, *bitmap.corner, width, height, bitmap.step, *counts
    ) + zlib.compress(b"".join(array.tobytes() for array in arrays))
    return _START.pack(_MAGIC, VERSION, zlib.crc32(rest)) + rest


def decode(data: bytes, path: Path) -> Bitmap:
    if data.startswith(b"version https://git-lfs"):
        raise TanneryError("this is a Git LFS pointer, not the map", path, fix="Run 'git lfs pull'.")
    if not data.startswith(_MAGIC):
        raise TanneryError("this is not a deformation map", path, fix="Make one with 'tannery dmap bake'.")
    try:
        _, version, checksum = _START.unpack_from(data)
        _require_known(version, path)
        if not version or zlib.crc32(data[_START.size :]) != checksum:
            raise ValueError("it is cut short, or its bytes have changed")
        return _bitmap(data[_START.size :], path)
    except struct.error:
        raise TanneryError("the map is damaged: its header is cut short", path, fix=_BAKE_AGAIN) from None
    except (ValueError, zlib.error) as error:
        raise TanneryError(f"the map is damaged: {error}", path, fix=_BAKE_AGAIN) from error


def require_not_newer(path: Path) -> None:
    """Of a file that is about to be replaced, which may be missing or damaged."""
    with contextlib.suppress(OSError, struct.error), path.open("rb") as stream:
        magic, version, _ = _START.unpack(stream.read(_START.size))
        if magic == _MAGIC:
            _require_known(version, path)


def _require_known(version: int, path: Path) -> None:
    if version > VERSION:
        cause = f"the map has version {version}, and this Tannery reads up to {VERSION}"
        raise TanneryError(cause, path, fix="Update Tannery.")


def read(path: Path) -> Bitmap:
    """The last few maps stay in memory for as long as their files stay the same."""
    return _read(path, stamp(path))


def is_map(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(len(_MAGIC)) == _MAGIC


def stamp(path: Path | None) -> Stamp:
    """Changes when the file does."""
    try:
        status = path.stat() if path else None
    except OSError:
        return None
    return (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino) if status else None


@functools.lru_cache(maxsize=32)
def _read(path: Path, _stamp: Stamp) -> Bitmap:
    return decode(read_bytes(path, _MAX_FILE_BYTES), path)


def _bitmap(data: bytes, path: Path) -> Bitmap:
    flags, density, left, top, width, height, step, *counts = _HEADER.unpack_from(data)
    run_count, value_count, landmark_count, point_count, triangle_count = counts
    for what, count, limit in (
        ("texels to a unit of UV", density, MAX_DENSITY),
        ("texels", max(width * height, width, height), MAX_TEXELS),
        ("landmarks", landmark_count, MAX_LANDMARKS),
        ("points in its cage", point_count, 3 * MAX_CAGE_TRIANGLES),
        ("triangles in its cage", triangle_count, MAX_CAGE_TRIANGLES),
    ):
        if count > limit:
            cause = f"the map has {count:,} {what}, over the limit of {limit:,}"
            raise TanneryError(cause, path, fix="Bake a smaller one.")
    if flags & ~_HALVED or not density or not 0 < step < 1e3:
        raise ValueError("its header makes no sense")
    if not run_count <= value_count <= width * height:
        raise ValueError("it has more values than texels")
    runs, changes, landmarks, points, triangles, uvs = _arrays(
        data[_HEADER.size :],
        ("<u4", (2 * run_count,)),
        ("<i2", (3, value_count)),
        ("<f4", (landmark_count, 5)),
        ("<f4", (point_count, 3)),
        ("<u4", (triangle_count, 3)),
        ("<f4", (triangle_count, 3, 2)),
    )
    if runs.sum(dtype=np.int64) > width * height or runs[1::2].sum(dtype=np.int64) != value_count:
        raise ValueError("its runs do not fit its box")
    if not all(np.isfinite(array).all() for array in (landmarks, points, uvs)):
        raise ValueError("it holds a number that is not finite")
    if (triangles >= point_count).any():
        raise ValueError("its cage names a point that it lacks")
    texels = np.zeros((height * width, 3), np.int16)
    used = np.flatnonzero(np.repeat(np.arange(len(runs)) % 2 == 1, runs.astype(np.intp)))
    texels[used] = np.cumsum(changes, axis=1, dtype=np.int16).T
    surface = Surface(points.astype(np.float64), triangles.astype(np.intp))
    cage = Cage(surface, uvs.astype(np.float64)) if triangle_count else None
    return Bitmap(density, (left, top), texels.reshape(height, width, 3), step, bool(flags), landmarks, cage)


def _arrays(packed: bytes, *layouts: tuple[str, tuple[int, ...]]) -> list[Array]:
    ends = np.cumsum([np.dtype(kind).itemsize * math.prod(shape) for kind, shape in layouts]).tolist()
    inflater = zlib.decompressobj()
    data = inflater.decompress(packed, ends[-1] + 1)
    if len(data) != ends[-1] or not inflater.eof or inflater.unused_data:
        raise ValueError("its data do not match its header")
    return [
        np.frombuffer(data[start:end], kind).reshape(shape)
        for start, end, (kind, shape) in zip([0, *ends], ends, layouts, strict=False)
    ]
