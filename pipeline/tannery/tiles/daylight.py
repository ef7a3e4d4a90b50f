"""The sky and its light at each hour."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tannery.geometry.color import to_linear
from tannery.model import Array

_SUNRISE, _SUNSET = 6.0, 18.5
# As on a screen: the sky overhead, the horizon, the clouds, and the sun's or moon's light.
_NIGHT = ("080b26", "1f2a5c", "2c376b", "5668a0")
_DAY = ("2f8fe6", "b4e6f7", "ffffff", "d6c9b0")
_KEYS = (
    (4.0, _NIGHT),
    (5.2, ("1d1f55", "9a5486", "74508c", "77699c")),
    (6.3, ("5563b5", "ffb48c", "ffcdbd", "dfb498")),
    (8.5, _DAY),
    (15.5, _DAY),
    (17.2, ("4a78cf", "ffdca0", "fff0d2", "e4c498")),
    (18.3, ("4b3585", "ff8a55", "f59a8e", "dd9f7c")),
    (19.4, ("1c1750", "86397a", "60397c", "75619c")),
    (20.8, _NIGHT),
)
_HOURS = [hour for hour, _ in _KEYS]
_COLORS = np.array([list(bytes.fromhex("".join(colors))) for _, colors in _KEYS]) / 255
_LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
_LEAST_AMBIENT = np.array([0.07, 0.08, 0.14])  # a level has to be playable at night


@dataclass(frozen=True, eq=False)
class Daylight:
    """Colours are (3,) and linear."""

    zenith: Array
    horizon: Array
    clouds: Array
    direct: Array
    is_day: bool  # or else it is the moon that is up
    arc: float  # how far that is across the sky, from 0 to 1
    way: Array  # (3,) towards the light, for a camera on +Z: it goes round with the view

    @property
    def ambient(self) -> Array:
        """The sky's colour, much paler, so that art keeps its own."""
        sky = (self.zenith + self.horizon) / 2
        ambient: Array = _LEAST_AMBIENT + 0.2 * sky + 0.42 * (sky @ _LUMINANCE) ** 0.6
        return ambient

    @property
    def tint(self) -> Array:
        """On a face that looks at the camera: a light grey at noon, when tops are brighter."""
        tint: Array = self.ambient + self.direct * (1 + self.way[2]) / 2
        return tint

    @property
    def darkness(self) -> float:
        """From 0 by day to 1 at night."""
        return float(np.clip(1.15 - 22 * self.zenith @ _LUMINANCE, 0, 1))


@lru_cache(4)
def daylight(hour: float) -> Daylight:
    hour %= 24
    colors = to_linear(np.array([np.interp(hour, _HOURS, column, period=24) for column in _COLORS.T]))
    day = _SUNSET - _SUNRISE
    is_day = _SUNRISE <= hour < _SUNSET
    arc = (hour - _SUNRISE) / day if is_day else (hour - _SUNSET) % 24 / (24 - day)
    # It drifts by day and back by night, but stays far to the left, so that every corner shows.
    across = -math.cos(math.pi * arc) if is_day else math.cos(math.pi * arc)
    way = np.array([-0.62, 0.8 - 0.1 * across**2, 0.32 + 0.14 * across])
    zenith, horizon, clouds, direct = colors.reshape(4, 3)
    return Daylight(zenith, horizon, clouds, direct, is_day, arc, way / np.linalg.norm(way))
