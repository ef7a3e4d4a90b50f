"""A solved texture layer: skin tone, paint, a tattoo or a logo."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from tannery.wolfskin.values import Color, numbers_text, value_to_json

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

    def to_json(self, root: Path) -> dict[str, Any]:
        given = {"texture": self.texture, "color": self.color, "mask": self.mask}
        values = {name: value and value_to_json(value, root) for name, value in given.items()}
        rest = {"opacity": self.opacity, "blend": self.blend, "box": list(self.box)}
        return {"material": self.material, **values, **rest}


def layer_text(data: dict[str, Any]) -> str:
    """From a layer's JSON."""
    words = [" times ".join(filter(None, (data["texture"], data["color"]))), f"on {data['material']}"]
    words += [f"through {data['mask']}"] * bool(data["mask"])
    words += [f"in the box {numbers_text(*data['box'])}"] * (data["box"] != [0, 0, 1, 1])
    return f"{' '.join(words)}, {data['blend']} at {data['opacity']:.1%}"
