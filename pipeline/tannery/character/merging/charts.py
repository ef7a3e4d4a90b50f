"""The boxes of UV space that a surface's faces use, and that the atlas therefore has to hold."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tannery.character import pixels
from tannery.character.merging.packing import GRID, Chart
from tannery.geometry.topology import face_starts, next_corners
from tannery.model import Array, Texture

_MOST_CUTS = 4
_FARTHEST_UV = 1e6
# Pixel art that shares a smooth atlas is enlarged up to this many times, or to this many texels.
_BLOCK_TEXELS, _BLOCKY_DETAIL = 16, 1024


@dataclass(frozen=True, eq=False)
class Charted:
    charts: list[Chart]
    uvs: Array  # (C, 2) in the charts' space
    corner_charts: Array | None = None  # (C,) None if there is one


def swatch(uvs: Array) -> Charted:
    """For a flat colour. Its faces keep an area in UV space, without which engines find no tangents."""
    uvs = _usable(uvs)
    low = np.float32(uvs.min())
    return Charted(
        [Chart((0, 0), (1, 1), (GRID, GRID), 0)], (uvs - low) / max(uvs.max() - low, np.float32(1e-6))
    )


def charted(
    uvs: Array, face_sizes: Array, area: float, textures: Sequence[tuple[Texture, bool]], smooth: bool
) -> Charted:
    """`textures` come with whether they hold colours. `area` is in square metres.

    Charts are only moved and scaled, never turned, so that normal maps keep their meaning.
    """
    uvs, starts = _usable(uvs).astype(np.float64), face_starts(face_sizes)
    detail = np.max([_detail(texture, is_color, smooth) for texture, is_color in textures], axis=0).clip(1)
    lows, highs = np.minimum.reduceat(uvs, starts), np.maximum.reduceat(uvs, starts)
    shifts = np.column_stack(
        [
            _folds(lows[:, axis], highs[:, axis], [pixels.period(texture)[axis] for texture, _ in textures])
            for axis in (0, 1)
        ]
    )
    uvs, lows, highs = uvs - np.repeat(shifts, face_sizes, axis=0), lows - shifts, highs - shifts
    following = uvs[next_corners(face_sizes)]
    crosses = uvs[:, 0] * following[:, 1] - uvs[:, 1] * following[:, 0]
    texels = float(np.abs(np.add.reduceat(crosses, starts)).sum() / 2 * detail.prod())
    density = math.sqrt(max(texels, 1) / max(area, 1e-8))
    charts: list[Chart] = []
    face_charts = np.zeros(len(face_sizes), np.intp)
    for faces in _clusters(np.arange(len(face_sizes)), lows * detail, highs * detail, _MOST_CUTS):
        face_charts[faces] = len(charts)
        low, high = lows[faces].min(axis=0).tolist(), highs[faces].max(axis=0).tolist()
        charts.append(
            Chart((low[0], low[1]), (high[0], high[1]), (float(detail[0]), float(detail[1])), density)
        )
    return Charted(charts, uvs, np.repeat(face_charts, face_sizes) if len(charts) > 1 else None)


def _usable(uvs: Array) -> Array:
    sound = np.abs(uvs) < _FARTHEST_UV
    return uvs if sound.all() else np.where(sound, uvs, np.float32(0))


def _detail(texture: Texture, is_color: bool, smooth: bool) -> Array:
    detail = np.array(pixels.texels_per_uv(texture, is_color))
    if texture.nearest and smooth:
        detail *= min(max(_BLOCKY_DETAIL // max(detail.max(), 1), 1), _BLOCK_TEXELS)
    return detail


def _folds(lows: Array, highs: Array, periods: Sequence[float]) -> Array:
    """How far to move each face so that all lie on the same tile, where that saves room."""
    longest = max(periods)
    if math.isinf(longest) or any(abs(longest / each - round(longest / each)) > 1e-5 for each in periods):
        return np.zeros(len(lows))
    shifts: Array = np.floor(lows / longest + 1e-6) * longest
    saves = (highs - shifts).max() - (lows - shifts).min() < 0.8 * (highs.max() - lows.min())
    return shifts if saves else np.zeros(len(lows))


def _clusters(faces: Array, lows: Array, highs: Array, cuts: int) -> list[Array]:
    """The faces, cut apart along empty strips. Their boxes are in texels."""
    widest, halves = 3.0 * GRID, None
    for axis in (0, 1) if cuts and len(faces) > 1 else ():
        order = faces[np.argsort(lows[faces, axis], kind="stable")]
        gaps = lows[order[1:], axis] - np.maximum.accumulate(highs[order[:-1], axis])
        if gaps[place := int(gaps.argmax())] > widest:
            widest, halves = gaps[place], (order[: place + 1], order[place + 1 :])
    return (
        [found for half in halves for found in _clusters(half, lows, highs, cuts - 1)] if halves else [faces]
    )
