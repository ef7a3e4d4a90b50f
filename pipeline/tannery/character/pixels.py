"""Images as linear light: decoded once, sampled as a GPU samples them, and encoded again."""

from __future__ import annotations

import functools
import io
import math
import threading
from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeVar

import numpy as np

from tannery.assets.engine_images import open_image
from tannery.dcc_helpers.headless import convert_image
from tannery.geometry.color import to_linear, to_srgb
from tannery.model import Array, Image, Texture

CACHE_BYTES = 512 << 20
_SMALLEST_ENTRY = 1 << 16
# Fine enough that every 8-bit value comes back as itself.
_LINEAR_STEPS = 16383
_TEXELS_AT_ONCE = 1 << 16
_Value = TypeVar("_Value")

_cache: dict[Hashable, tuple[Any, int]] = {}
_lock = threading.Lock()


def cached(key: Hashable, make: Callable[[], _Value], size: Callable[[_Value], int]) -> _Value:
    """Decoded and finished images share one budget, and the longest unused go first."""
    with _lock:
        entry = _cache.pop(key, None)
    if entry is None:
        made = make()
        entry = made, max(size(made), _SMALLEST_ENTRY)
    with _lock:
        _cache[key] = entry
        total = sum(held for _, held in _cache.values())
        while total > CACHE_BYTES and len(_cache) > 1:
            total -= _cache.pop(next(iter(_cache)))[1]
    value: _Value = entry[0]
    return value


def forget() -> None:
    with _lock:
        _cache.clear()


def stamp(image: Image) -> Hashable:
    """Changes when the image does."""
    if image.data is not None or not image.path or not image.exists:
        return image
    status = image.path.stat()
    return image.path, status.st_mtime_ns, status.st_ctime_ns, status.st_size


def decoded(image: Image, is_color: bool) -> Array:
    """(height, width, 4) bytes."""
    return cached(
        ("decoded", stamp(image), is_color),
        lambda: np.asarray(open_image(image, is_color, convert_image)),
        lambda pixels: pixels.nbytes,
    )


@functools.cache
def _srgb_levels() -> tuple[Array, Array]:
    encoding = to_srgb(np.arange(_LINEAR_STEPS + 1) / _LINEAR_STEPS) * 255 + 0.5
    return to_linear(np.arange(256) / 255).astype(np.float32), encoding.astype(np.uint8)


def as_floats(pixels: Array, is_color: bool) -> Array:
    """(..., 4) from 0 to 1. Colours become linear; alpha and data are so already."""
    if not is_color:
        return pixels * np.float32(1 / 255)
    values: Array = np.take(_srgb_levels()[0], pixels)
    values[..., 3] = pixels[..., 3] * np.float32(1 / 255)
    return values


def as_bytes(values: Array, is_color: bool) -> Array:
    """The reverse of `as_floats`."""
    values = values.clip(0, 1)
    if not is_color:
        return np.asarray(values * 255 + 0.5, np.uint8)
    pixels: Array = np.take(_srgb_levels()[1], (values * _LINEAR_STEPS + 0.5).astype(np.uint16))
    pixels[..., 3] = values[..., 3] * 255 + 0.5
    return pixels


def as_png(name: str, pixels: Array) -> Image:
    import PIL.Image

    picture, stream = PIL.Image.fromarray(pixels), io.BytesIO()
    (picture if pixels[..., 3].min() < 255 else picture.convert("RGB")).save(stream, "PNG", compress_level=3)
    return Image(f"{name}.png", None, stream.getvalue())


def resized(values: Array, width: int, height: int) -> Array:
    """Floats (h, w, n), averaged down or smoothly enlarged."""
    import PIL.Image

    shrinks = width <= values.shape[1] and height <= values.shape[0]
    how = PIL.Image.Resampling.BOX if shrinks else PIL.Image.Resampling.BILINEAR
    bands = (PIL.Image.fromarray(np.ascontiguousarray(band)) for band in np.moveaxis(values, 2, 0))
    return np.dstack([np.asarray(band.resize((width, height), how)) for band in bands])


def bands(width: int, height: int) -> Iterator[slice]:
    """Runs of rows that are small enough to stay in the processor's cache."""
    step = max(1, _TEXELS_AT_ONCE // max(width, 1))
    return (slice(top, min(top + step, height)) for top in range(0, height, step))


def texels_per_uv(texture: Texture, is_color: bool) -> tuple[float, float]:
    """How many of its texels pass by along one unit of the mesh's U, and of its V."""
    height, width = decoded(texture.image, is_color).shape[:2]
    across, down = np.linalg.norm(_linear_part(texture) * [[width], [height]], axis=0)
    return float(across), float(down)


def period(texture: Texture) -> tuple[float, float]:
    """After how much U and V it repeats; infinite if it does not."""
    lengths = {"repeat": 1.0, "mirror": 2.0, "clamp": math.inf}
    u, v = (
        lengths[wrap] / abs(scale) if scale and not texture.rotation else math.inf
        for wrap, scale in zip(texture.wrap, texture.scale, strict=True)
    )
    return u, v


def _linear_part(texture: Texture) -> Array:
    cos, sin = math.cos(texture.rotation), math.sin(texture.rotation)
    matrix: Array = np.array([[cos, sin], [-sin, cos]]) * texture.scale
    return matrix


class Sampler:
    """Reads a texture, through its transform and wrapping, on a grid of the mesh's UV space."""

    def __init__(
        self, texture: Texture, is_color: bool, spacing: tuple[float, float], premultiplied: bool = False
    ) -> None:
        """`spacing` is the grid's. An image that is much finer is averaged down first, against moire."""
        self._texture, self._is_color, self._premultiplied = texture, is_color, premultiplied
        self._matrix = _linear_part(texture)
        self._pixels = decoded(texture.image, is_color)
        size = np.array(self._pixels.shape[1::-1])
        steps = np.linalg.norm(self._matrix * spacing, axis=1) * size
        if steps.max() > 1.9:
            width, height = np.ceil(size / np.maximum(steps, 1) - 1e-6).clip(1).astype(int).tolist()
            self._pixels = resized(self._floats(self._pixels), width, height)

    def on_grid(self, u: Array, v: Array) -> Array:
        """(len(v), len(u), 4), which is the caller's to change."""
        if self._texture.rotation:
            return self.at(u, v[:, None])
        (across, down), (left, top) = self._texture.scale, self._texture.offset
        columns, rows = self._taps(across * u + left, 0), self._taps(down * v + top, 1)
        used, places = np.unique(rows[:2], return_inverse=True)
        strip = np.take(self._pixels, used, axis=0)
        lines = _mixed(lambda at: self._floats(np.take(strip, at, axis=1)), *columns)
        above, below = places.reshape(2, -1)
        return _mixed(lambda at: np.take(lines, at, axis=0), above, below, rows[2][:, None])

    def at(self, u: Array, v: Array) -> Array:
        ((a, b), (c, d)), (left, top) = self._matrix, self._texture.offset
        columns, rows = self._taps(a * u + b * v + left, 0), self._taps(c * u + d * v + top, 1)
        return _mixed(lambda y: _mixed(lambda x: self._floats(self._pixels[y, x]), *columns), *rows)

    def _floats(self, pixels: Array) -> Array:
        if pixels.dtype != np.uint8:
            return pixels
        values = as_floats(pixels, self._is_color)
        if self._premultiplied:
            values[..., :3] *= values[..., 3:]
        return values

    def _taps(self, places: Array, axis: int) -> tuple[Array, Array, Array]:
        """The texels before and after each place, and the second one's share."""
        count, wrap = self._pixels.shape[1 - axis], self._texture.wrap[axis]
        # Rounded, so that a grid on the texels' centres reads them alone.
        texels = (places * count - 0.5).clip(-1e12, 1e12).round(3)
        texels = np.floor(texels + 0.5) if self._texture.nearest else texels
        before = np.floor(texels)
        pair = np.stack([before, before + 1]).astype(np.int64)
        if wrap == "mirror":
            pair = np.minimum(pair % (2 * count), (-1 - pair) % (2 * count))
        else:
            pair = pair % count if wrap == "repeat" else pair.clip(0, count - 1)
        return pair[0], pair[1], (texels - before).astype(np.float32)


def _mixed(read: Callable[[Array], Array], first: Array, second: Array, share: Array) -> Array:
    values = read(first)
    if share.any():
        values += (read(second) - values) * share[..., None]
    return values
