"""Slider and archetype slots as a config declares them."""

from __future__ import annotations

from dataclasses import dataclass, field

from tannery.wolfskin.layers import TextureLayer
from tannery.wolfskin.sliders import Effect


@dataclass(frozen=True)
class DeclaredModifier:
    effect: Effect
    at: float | None = None  # None for the slider's own `end`
    tags: tuple[str, ...] = ()  # of the bodies that it is for
    line: int = field(default=0, compare=False)


@dataclass(frozen=True)
class ArchetypeLayer:
    """An archetype's texture, on the mesh in `slot`. Its opacity comes from the blend."""

    slot: str
    layer: TextureLayer
    tags: tuple[str, ...] = ()
    line: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Slider:
    low: float = 0.0
    high: float = 1.0
    default: float = 0.0
    modifiers: tuple[DeclaredModifier, ...] = ()
    layers: tuple[ArchetypeLayer, ...] = ()

    @property
    def end(self) -> float:
        """Where a modifier is whole, unless it says otherwise."""
        return self.high if self.high > 0 else self.low

    @property
    def tag_lines(self) -> dict[str, int]:
        tagged: tuple[DeclaredModifier | ArchetypeLayer, ...] = (*self.modifiers, *self.layers)
        return {tag: one.line for one in tagged for tag in one.tags}

    def clamped(self, value: float) -> float:
        return min(max(value, self.low), self.high)
