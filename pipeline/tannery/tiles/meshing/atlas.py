"""The texture of a set of rectangles: a cubemap, and patches for what the cubemap cannot show.

The cubemap is what is seen from each side. A rectangle that lies behind another one still uses it if their
colours agree. If not it gets a patch, which is a single shared texel if it is all of one colour.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from tannery.errors import TanneryError
from tannery.model import Array
from tannery.tiles.meshing import limits
from tannery.tiles.meshing.frames import AXES, Rectangles
from tannery.tiles.meshing.ranges import batches, ranges

_BATCH_TEXELS = 1 << 20
_Shelf = tuple[int, int, int]  # its number of pictures, its top, and where it starts in their row


@dataclass(frozen=True, eq=False)
class Atlas:
    texels: Array  # (H, W) rows of the palette; both are powers of two
    places: Array  # (2, N) the top and left texel of each rectangle
    sizes: Array  # (2, N) the texels that it is stretched over


def atlas_of(cells: Array, rectangles: Rectangles) -> Atlas:
    """For contiguous `cells`. Of rectangles that cover one another, the cubemap shows the first."""
    cubemap, needs_patch, plain_colors = _cubemap(cells, rectangles)
    hidden = needs_patch.nonzero()[0]
    patches, shared = _patches(rectangles[hidden], plain_colors[hidden])
    face_sizes = np.array([face.shape for face in cubemap]).T
    places, shape = _layout(np.concatenate([face_sizes, patches.sizes], axis=1))
    texels = np.zeros(shape, np.uint8)
    for face, (top, left) in zip(cubemap, places[:, :6].T.tolist(), strict=True):
        texels[top : top + face.shape[0], left : left + face.shape[1]] = face
    own_places, own_sizes = places.take(rectangles.sides, axis=1) + rectangles.places, rectangles.sizes.copy()
    if len(hidden):
        firsts = places[0, 6:] * shape[1] + places[1, 6:]
        for batch in batches(patches.areas.cumsum(), _BATCH_TEXELS):
            part = patches[batch]
            texels.reshape(-1)[_spots(part, firsts[batch], shape[1], 1)] = _colors(cells, part)
        own_places[:, hidden], own_sizes[:, hidden] = places[:, 6 + shared], patches.sizes[:, shared]
    _pad(texels)
    return Atlas(texels, own_places, own_sizes)


def _patches(hidden: Rectangles, plain_colors: Array) -> tuple[Rectangles, Array]:
    """One texel for each plain colour and one patch for each other rectangle, and which each one has."""
    if not len(hidden):
        return hidden, hidden.sides
    keys = np.where(plain_colors, plain_colors, 256 + np.arange(len(hidden)))
    _, leaders, shared = np.unique(keys, return_index=True, return_inverse=True)
    patches = hidden[leaders]
    patches.sizes[:, plain_colors[leaders] > 0] = 1
    return patches, shared


def _spots(rectangles: Rectangles, firsts: Array, down: Array | int, right: Array | int) -> Array:
    """An index for each face of each rectangle, row by row."""
    heights, widths = rectangles.sizes
    steps = right if isinstance(right, int) else right.repeat(heights)
    return ranges(ranges(firsts, heights, down), widths.repeat(heights), steps)


def _colors(cells: Array, rectangles: Rectangles) -> Array:
    return cells.take(_spots(rectangles, *rectangles.in_array(cells.shape)))


def _cubemap(cells: Array, rectangles: Rectangles) -> tuple[list[Array], Array, Array]:
    """Its six faces; whether each rectangle differs from it; and each one's only colour, or else 0."""
    heights, widths = np.array(cells.shape)[AXES[:, 1:]].T
    ends = (heights * widths).cumsum()
    starts = ends - heights * widths
    texels = np.zeros(ends[-1], np.uint8)
    strides = widths[rectangles.sides]
    firsts = starts[rectangles.sides] + rectangles.places[0] * strides + rectangles.places[1]
    areas = rectangles.areas
    differs, plain = np.empty(len(areas), bool), np.empty(len(areas), np.uint8)
    for batch in batches(areas.cumsum(), _BATCH_TEXELS):
        part = rectangles[batch]
        spots, colors = _spots(part, firsts[batch], strides[batch], 1), _colors(cells, part)
        earlier = texels.take(spots)
        # Backwards, since the last of several values for a texel is the one that stays.
        texels[spots[::-1].copy()] = np.where(earlier, earlier, colors)[::-1].copy()
        bounds = areas[batch].cumsum() - areas[batch]
        differs[batch] = np.logical_or.reduceat(texels.take(spots) != colors, bounds)
        lowest = np.minimum.reduceat(colors, bounds)
        plain[batch] = lowest * (lowest == np.maximum.reduceat(colors, bounds))
    faces = zip(starts.tolist(), ends.tolist(), widths.tolist(), strict=True)
    return [texels[start:end].reshape(-1, width) for start, end, width in faces], differs, plain


def _layout(sizes: Array) -> tuple[Array, tuple[int, int]]:
    """The places (2, N) of pictures of these sizes, and the texture's shape. Gutters go if room is short."""
    limit = limits.MAX_TEXTURE_SIDE
    order = np.lexsort((sizes[1], -sizes[0]))
    for gutter in (1, 0):
        heights, widths = sizes.take(order, axis=1) + 2 * gutter
        least = _power_of_two(max(int(widths.max()), math.isqrt(int(heights @ widths)) // 2))
        row = heights.tolist(), [0, *widths.cumsum().tolist()]
        options = [_shelves(*row, width) for width in (least, 2 * least, 4 * least)]
        if options := [(shelves, shape) for shelves, shape in options if max(shape) <= limit]:
            shelves, shape = min(options, key=lambda option: (math.prod(option[1]), max(option[1])))
            counts, tops, starts = np.array(shelves, np.int64).T
            places = np.empty(sizes.shape, np.int64)
            places[:, order] = tops.repeat(counts), widths.cumsum() - widths - starts.repeat(counts)
            return places + gutter, shape
    cause = f"its colours need a texture of more than {limit:,} by {limit:,} pixels"
    raise TanneryError(cause, fix=limits.SPLIT_IT)


def _shelves(heights: list[int], edges: list[int], width: int) -> tuple[list[_Shelf], tuple[int, int]]:
    """Breaks one long row of pictures, tallest first, into shelves. Also the shape of their texture."""
    shelves = []
    first = top = 0
    while first < len(heights):
        end = bisect_right(edges, edges[first] + width) - 1
        shelves.append((end - first, top, edges[first]))
        first, top = end, top + heights[first]
    return shelves, (_power_of_two(top), width)


def _power_of_two(least: int) -> int:
    return 1 << (least - 1).bit_length()


def _pad(texels: Array) -> None:
    """Fills the gutters from their pictures' edges, and the rest with a common colour, for mipmaps."""
    flat = texels.reshape(-1)
    for step in (1, texels.shape[1]):
        for target, source in ((flat[step:], flat[:-step]), (flat[:-step], flat[step:])):
            target += source * (target == 0)
    # An odd step, so that the sample does not keep to a few columns.
    counts = np.bincount(flat[:: len(flat) >> 12 | 1], minlength=2)
    flat += (flat == 0) * np.uint8(counts[1:].argmax() + 1)
