"""Metres and seconds as the whole numbers that travel, and text as it may be shown."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable

from tannery.errors import TanneryError
from tannery.rooms.net.values import Millimetres

Point = tuple[float, float, float]
Spot = tuple[Millimetres, Millimetres, Millimetres]

_FARTHEST = 10**5
# Controls, lone surrogates, and the marks that turn the text after them around.
_UNSHOWABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def to_spot(point: Iterable[float]) -> Spot:
    numbers = [float(number) for number in point]
    if len(numbers) != 3 or not all(map(math.isfinite, numbers)):
        raise TanneryError(f"{numbers} is not a position", fix="Give three finite numbers, in metres.")
    x, y, z = (round(1000 * min(max(number, -_FARTHEST), _FARTHEST)) for number in numbers)
    return x, y, z


def to_point(spot: Spot) -> Point:
    return spot[0] / 1000, spot[1] / 1000, spot[2] / 1000


def plain(text: str) -> str:
    return _UNSHOWABLE.sub("", re.sub(r"\r\n?", "\n", text)).strip()


def one_line(text: str) -> str:
    return " ".join(plain(text).split())
