"""What one blend shape or map does to the neutral body."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tannery.character.deformation import map_file
from tannery.character.deformation.bitmap import Cage
from tannery.character.deformation.skin import SkinSurface
from tannery.character.deformation.sources import blaming
from tannery.character.deformation.stretch import stretches
from tannery.character.deformation.surface import Surface
from tannery.errors import TanneryError
from tannery.model import Array
from tannery.wolfskin.sliders import BlendShape, DeformationMap

Shaping = BlendShape | DeformationMap


@dataclass(frozen=True, eq=False)
class Change:
    offsets: Array  # (P, 3) of the skin
    moved: Surface
    cage: Cage | None = None
    cage_offsets: Array | None = None

    @cached_property
    def cage_stretch(self) -> float:
        """That of the cage's most stretched edge, or 0 with no cage that moves."""
        if not self.cage or self.cage_offsets is None or not self.cage_offsets.any():
            return 0.0
        return float(stretches(self.cage.surface.points, self.cage.surface.edges, self.cage_offsets).max())

    @cached_property
    def skin_stretch(self) -> float:
        return float(stretches(self.moved.points - self.offsets, self.moved.edges, self.offsets).max())

    @cached_property
    def reach(self) -> float:
        return float(np.linalg.norm(self.offsets, axis=1).max())

    @cached_property
    def region(self) -> tuple[Array, Array]:
        """The box around the faces that move."""
        triangles = self.moved.triangles
        points = self.moved.points[triangles[self.offsets.any(axis=1)[triangles].any(axis=1)].ravel()]
        return points.min(axis=0, initial=np.inf), points.max(axis=0, initial=-np.inf)


def change_of(skin: SkinSurface, effect: Shaping) -> Change:
    cage = cage_offsets = None
    if isinstance(effect, BlendShape):
        offsets = skin.shape_offsets(effect.name)
    else:
        with blaming(effect.path):
            offsets = skin.bitmap_offsets(map_file.read(effect.path))
        if effect.robe:
            robe = map_file.read(effect.robe)
            if not (cage := robe.cage):
                fix = "Bake it from the robe's cage, with 'tannery dmap bake --robe'."
                raise TanneryError("this is not a robe map", effect.robe, fix=fix)
            cage_offsets = robe.offsets(cage.surface, cage.uvs)
    return Change(offsets, Surface(skin.surface.points + offsets, skin.surface.triangles), cage, cage_offsets)
