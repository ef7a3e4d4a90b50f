"""A solved slider: its value, and what that does to a body."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from tannery.project import paths

Vector = tuple[float, float, float]
# How a mesh follows the body's shape.
Fitting = Literal["auto", "skin", "robe", "rigid", "none"]


@dataclass(frozen=True)
class BlendShape:
    """Of the skin, which the clothes follow. A garment with a shape of that name uses its own."""

    name: str


@dataclass(frozen=True)
class BonePose:
    """A change of one joint's rest pose, in the joint's own axes."""

    joint: str
    move: Vector = (0.0, 0.0, 0.0)  # metres
    turn: Vector = (0.0, 0.0, 0.0)  # degrees about X, then Y, then Z
    scale: Vector = (1.0, 1.0, 1.0)


@dataclass(frozen=True)
class DeformationMap:
    path: Path
    robe: Path | None = None  # the same change baked from a cage, for skirts


Effect = BlendShape | BonePose | DeformationMap


@dataclass(frozen=True)
class Modifier:
    effect: Effect
    at: float = 1.0  # the slider's value at which the effect is whole; it has none on the other side of 0

    def weight(self, value: float) -> float:
        return max(value / self.at, 0.0)

    def describe(self, root: Path) -> str:
        effect = self.effect
        if isinstance(effect, BlendShape):
            return f"blend shape {effect.name}"
        if isinstance(effect, DeformationMap):
            robe = f" with robe {paths.relative(effect.robe, root)}" if effect.robe else ""
            return f"map {paths.relative(effect.path, root)}{robe}"
        rest = vars(BonePose(effect.joint))
        changed = {name: value for name, value in vars(effect).items() if value != rest[name]}
        words = (f"{name} {' '.join(f'{number:g}' for number in value)}" for name, value in changed.items())
        return f"pose of {effect.joint} ({', '.join(words)})"


@dataclass(frozen=True)
class SolvedSlider:
    """An archetype is one too: its value is its share of the blend."""

    value: float
    low: float
    high: float
    modifiers: tuple[Modifier, ...]

    def to_json(self, root: Path) -> dict[str, Any]:
        acting = [{"effect": one.describe(root), "weight": one.weight(self.value)} for one in self.modifiers]
        return {"solved": self.value, "modifiers": acting}
