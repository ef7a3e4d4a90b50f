"""A solved texture layer: skin tone, paint, a tattoo or a logo."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tannery.wolfskin.values import Color

Blend = Literal["normal", "multiply", "screen", "overlay", "add"]


@dataclass(frozen=True)
class TextureLayer:
    """Lies over a material's colour, and over the layers before it."""

    material: str
    texture: Path | None = None  # without one, it is a flat colour
    color: Color | None = None  # multiplies the texture
    mask: Path | None = None  # white where it shows
    opacity: float = 1.0
    blend: Blend = "normal"
    box: tuple[float, float, float, float] = (0.0, 0.0, 1.0, 1.0)  # left, top, width and height in UV space
