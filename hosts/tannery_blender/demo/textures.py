"""The demo's images, as sRGB RGBA arrays with the top row first."""

import numpy as np
from numpy.typing import NDArray

from .head import head_uv
from .vectors import Floats, floats, length, mix, ramp, swell

Pixels = NDArray[np.uint8]

CREAM = "#fff4dc"


def rgb(colour: str) -> Floats:
    """The sRGB channels of #rrggbb, from 0 to 1."""
    return floats(list(bytes.fromhex(colour[1:]))) / 255


def _opaque(colours: Floats) -> Pixels:
    return np.asarray(np.round(np.dstack([colours, np.ones(colours.shape[:2])]) * 255), dtype=np.uint8)


def _stain(colour: str, cover: Floats) -> Pixels:
    channels = np.dstack([np.broadcast_to(rgb(colour), (*cover.shape, 3)), cover.clip(0, 1)])
    return np.asarray(np.round(channels * 255), dtype=np.uint8)


def pictures() -> dict[str, Pixels]:
    """Every image that Wolfskin items name."""
    return emblems() | _patterns() | _faces() | {"WarPaint": _war_paint(), "Armband": _armband()}


def _star(x: Floats, y: Floats) -> Floats:
    """Negative within a star that reaches about 0.7 from the origin."""
    from_ray = abs((np.arctan2(x, y) + np.pi / 5) % (2 * np.pi / 5) - np.pi / 5)
    return floats(np.hypot(x, y) * np.cos(from_ray - 1.14) - 0.29)


def _grid(size: int) -> Floats:
    """The UV of each pixel."""
    steps = (np.arange(size) + 0.5) / size
    return np.stack(np.meshgrid(steps, steps[::-1]), axis=-1)


def _patterns() -> dict[str, Pixels]:
    """For the Cloth shader: a mask between its two dyes, and a tile."""
    u, v = np.moveaxis(_grid(512) * 20, -1, 0)
    x, y = (u + np.floor(v) / 2) % 1 * 2 - 1, v % 1 * 2 - 1
    stars = ramp(_star(x * 1.25, y * 1.25), 0.05, -0.05)
    bands = ramp(abs(_grid(16) - 0.5), 0.28, 0.22).sum(axis=-1)
    return {
        "Stars": _opaque(np.dstack([stars] * 3)),
        "Gingham": _opaque(np.dstack([1 - 0.2 * bands] * 3)),
    }


def _war_paint() -> Pixels:
    """Two strokes on each cheek. They are white, so that a DNA chooses their colour."""
    uv = _grid(512)
    cover = np.zeros(uv.shape[:2])
    for azimuth, polar in ((38, 110), (-38, 110), (38, 118), (-38, 118)):
        centre = head_uv(azimuth, polar)
        reach = head_uv(azimuth + 15, polar + 2.6) - centre
        cover += ramp(length(((uv - centre) / reach) ** 2), 1.18, 0.77)
    return _stain("#ffffff", cover)


def _faces() -> dict[str, Pixels]:
    """The archetypes' textures. They are stains on clear ground, so that they suit every skin tone."""
    u, v = np.moveaxis(_grid(512), -1, 0)
    (middle, crown), (step_u, step_v) = head_uv(0, 0), head_uv(1, 1) - head_uv(0, 0)
    azimuth, polar = abs(u - middle) / step_u, (v - crown) / step_v
    spots = [(13, 108), (19, 111), (25, 109), (24, 114), (31, 112), (30, 117), (37, 109), (38, 115)]
    freckles = np.max([ramp(np.hypot(azimuth - a, polar - p), 1.7, 0.5) for a, p in spots], axis=0)
    beard_line = 117 + 9 * swell(azimuth, 30, 24) - 14 * ramp(azimuth, 50, 78)
    stubble = ramp(polar - beard_line, -2, 4) * ramp(azimuth, 86, 76) * ramp(polar, 172, 160)
    lids = ramp(np.hypot((azimuth - 29 - 0.5 * (93 - polar)) / 18, (polar - 93) / 12), 1, 0.65)
    return {
        "Freckles": _stain("#7a3a1a", 0.7 * freckles),
        "Stubble": _stain("#2c2226", 0.38 * stubble),
        "EyeShadow": _stain("#7b3fb0", 0.6 * lids),
    }


def _armband() -> Pixels:
    """A tattoo of teeth between two lines. It runs across the picture, and so round the arm."""
    u, v = np.moveaxis(_grid(128), -1, 0)
    lines = ramp(abs(abs(v - 0.5) - 0.39), 0.08, 0.05)
    teeth = ramp(abs(v - 0.5) - 0.52 * abs(u * 5 % 1 - 0.5), 0.02, -0.02)
    return _stain("#17263c", 0.9 * (lines + teeth))


def emblems() -> dict[str, Pixels]:
    """The badges that tops can wear, by name."""
    size = 128
    x, y = np.meshgrid(np.linspace(-1, 1, size), np.linspace(1, -1, size))
    radius = np.hypot(x, y)

    def badge(ground: str, ink: str, distance: Floats) -> Pixels:
        """`distance` is negative within the motif."""
        soft = 2 / size
        colours = mix(rgb(ground), rgb(ink), ramp(distance, soft, -soft))
        return _opaque(mix(colours, rgb(CREAM), ramp(radius, 0.84 - soft, 0.84 + soft)))

    # Two lobes on a square that stands on its corner.
    along, across = (y + 0.06 + abs(x)) / np.sqrt(2), (y + 0.06 - abs(x)) / np.sqrt(2)
    heart = np.minimum(np.maximum(abs(along), abs(across)), np.hypot(along - 0.33, across)) - 0.33
    moon = np.maximum(radius - 0.6, 0.52 - np.hypot(x - 0.34, y - 0.2))
    return {
        "Star": badge("#27406b", "#ffc845", _star(x, y)),
        "Heart": badge(CREAM, "#e8484f", heart),
        "Moon": badge("#3b2f6b", CREAM, moon),
    }


def complexion() -> Pixels:
    """The palest skin, with rosy cheeks and nose. A skin tone multiplies it."""
    uv = _grid(256)
    blush = np.zeros(uv.shape[:2])
    for azimuth, polar, spread, strength in ((36, 114, 12, 0.6), (-36, 114, 12, 0.6), (0, 109, 6.5, 0.65)):
        centre = head_uv(azimuth, polar)
        reach = head_uv(azimuth + spread, polar + 0.75 * spread) - centre
        blush += strength * np.exp(-(length((uv - centre) / reach) ** 2))
    return _opaque(mix(rgb("#ffe6d6"), rgb("#ff9c94"), blush))
