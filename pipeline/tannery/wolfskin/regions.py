"""Pairing as data: a config's regions, a version's subparts, and how either names faces."""

from __future__ import annotations

from dataclasses import dataclass, field

# The corners of the colour cube. They are the same in every colour space, so in every host.
PAINTS: dict[str, tuple[int, int, int]] = {
    "red": (1, 0, 0),
    "green": (0, 1, 0),
    "blue": (0, 0, 1),
    "yellow": (1, 1, 0),
    "cyan": (0, 1, 1),
    "magenta": (1, 0, 1),
    "black": (0, 0, 0),
    "white": (1, 1, 1),
}
FACE_ATTRIBUTES = ("material", "group", "colorSet", "color", "joints", "above", "below")


@dataclass(frozen=True)
class Faces:
    """The part of a mesh that meets every condition given. With none, it is the whole mesh."""

    material: str = ""
    group: str = ""
    color_set: str = ""
    color: str = ""  # a key of PAINTS
    joints: tuple[str, ...] = ()  # with the wildcards * and ?
    above: float | None = None  # metres over the ground, at rest
    below: float | None = None

    def attributes(self) -> dict[str, str]:
        """As a file spells them."""
        heights = ("" if height is None else repr(float(height)) for height in (self.above, self.below))
        texts = (self.material, self.group, self.color_set, self.color, " ".join(self.joints), *heights)
        return {name: text for name, text in zip(FACE_ATTRIBUTES, texts, strict=True) if text}

    def __str__(self) -> str:
        return " ".join(f'{name}="{text}"' for name, text in self.attributes().items()) or "the whole mesh"


@dataclass(frozen=True)
class Region:
    name: str
    faces: Faces = field(default_factory=Faces)  # of each subpart that names none of its own
    follows: frozenset[str] = frozenset()  # every region before it in a chain, however far back
    line: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Subpart:
    region: str
    layer: int
    faces: Faces = field(default_factory=Faces)  # its own, or else its region's
    line: int = field(default=0, compare=False)
