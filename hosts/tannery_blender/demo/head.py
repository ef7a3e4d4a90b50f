"""The head's shape, and coordinates on it for whatever it wears.

Both genders have the same cranium, so one hairstyle or hat fits either.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from .figure import MALE, Figure
from .shapes import corners, loft
from .skeleton import rigid
from .surface import PINNED, Surface, both_sides
from .vectors import FRONT, UP, Floats, bell, circle, floats, length, unit, xyz

CENTRE = floats([0.0, -0.005, 1.432])
RADII = floats([0.172, 0.168, 0.176])
NOSE_Z = 1.368
EAR = floats([0.177, 0.0, 1.392])
ON_HEAD = rigid("head")
# The head fills the skin texture from here up, by azimuth and polar angle.
HEAD_UV_FLOOR = 0.6


def _inside(points: Floats, figure: Figure) -> Floats:
    """Positive within the head: a rounded cranium over full cheeks, and a jaw that leans forward."""
    x, y, z = np.moveaxis((points - CENTRE) / RADII, -1, 0)
    jaw = np.clip(-z, 0, 1) ** 2
    x = x / (1 + 0.02 * bell(z, -0.35, 0.3) - (0.24 if figure.feminine else 0.13) * jaw)
    y = (y + 0.24 * jaw) / (1 - 0.16 * jaw)
    power = np.where(z < 0, 2.45, 2.1)
    return floats(1 - (abs(x) ** 2.2 + abs(y) ** 2.2) ** (power / 2.2) - abs(z) ** power)


def _reach(path: Callable[[Floats], Floats], figure: Figure) -> Floats:
    """How far a path that starts inside the head runs before it leaves, by bisection."""
    distance, step = floats(0.125), 0.0625
    for _ in range(22):
        distance = distance + step * np.sign(_inside(path(distance), figure))
        step /= 2
    return distance


def direction(azimuth: ArrayLike, polar: ArrayLike) -> Floats:
    """Unit vectors from degrees: `azimuth` turns from the nose to the left, `polar` falls from the crown."""
    turn, fall = np.radians(floats(azimuth)), np.radians(floats(polar))
    return xyz(np.sin(fall) * np.sin(turn), -np.sin(fall) * np.cos(turn), np.cos(fall))


def on_scalp(directions: Floats, lift: ArrayLike, figure: Figure = MALE) -> Floats:
    radius = _reach(lambda distance: CENTRE + directions * distance[..., None], figure)
    return floats(CENTRE + directions * (radius + floats(lift))[..., None])


def above_scalp(points: Floats) -> tuple[Floats, Floats]:
    """The directions and lifts that `on_scalp` turns into these points."""
    directions = unit(points - CENTRE)
    return directions, length(points - CENTRE) - length(on_scalp(directions, 0) - CENTRE)


def on_face(x: ArrayLike, z: ArrayLike, lift: ArrayLike, figure: Figure) -> Floats:
    inner = xyz(x, -0.04, z)
    depth = _reach(lambda distance: inner + FRONT * distance[..., None], figure)
    return floats(inner + FRONT * (depth + floats(lift))[..., None])


def _spread(low: float, high: float, count: int, focus: float, width: float) -> Floats:
    """Angles that crowd round `focus`, where the nose needs them."""
    angles = np.linspace(low, high, 721)
    density = 1 + 3 * bell(angles, focus, width)
    total = np.cumsum(density) - density / 2
    return floats(np.interp(np.linspace(total[0], total[-1], count), total, angles))


def head(figure: Figure) -> Surface:
    azimuth, polar = np.meshgrid(_spread(-180, 180, 49, 0, 13), _spread(3, 177, 35, 110, 13))
    rings = on_scalp(direction(azimuth, polar)[:, :-1], 0, figure)
    x, y, z = np.moveaxis(rings, -1, 0)
    width, reach = (0.018, 0.023) if figure.feminine else (0.023, 0.029)
    height = np.where(z > NOSE_Z, 0.021, 0.012)
    nose = np.exp(-(((x / width) ** 2 + ((z - NOSE_Z) / height) ** 2) ** 1.2))
    rings[..., 1] -= reach * nose * (y < 0)
    skull = loft(rings, ON_HEAD, "Skin", start=True, end=True)
    # The rings run clockwise from outside, so the loft has reversed each face's corners.
    uvs = corners(head_uv(azimuth, polar))[:, ::-1]
    islands = np.concatenate([np.full(len(uvs), PINNED), skull.islands[len(uvs) :]])
    return replace(skull, uvs=np.vstack([uvs, skull.uvs[len(uvs) :]]), islands=islands)


def head_uv(azimuth: ArrayLike, polar: ArrayLike) -> Floats:
    u, v = 0.5 + floats(azimuth) / 366, 1 - floats(polar) / 180 * (1 - HEAD_UV_FLOOR)
    return np.stack([u, v], axis=-1)


def ears() -> Surface:
    """Each is a dish with a rolled rim, turned a little to the front."""
    out = unit([0.62, -0.78, 0])
    wide = floats(np.cross(UP, out))
    profile = [
        (0.55, -0.02),
        (0.9, -0.011),
        (1, -0.001),
        (0.92, 0.007),
        (0.74, 0.008),
        (0.55, 0.001),
        (0.2, -0.003),
    ]
    size, depth = floats(profile).T[..., None, None]
    cos, sin = circle(14)
    outline = wide * (0.028 * cos + 0.005 * sin)[:, None] + UP * (0.035 * sin)[:, None]
    rings = EAR + outline * size + out * depth
    return both_sides(loft(rings, ON_HEAD, "Skin", start=True, end=True))
