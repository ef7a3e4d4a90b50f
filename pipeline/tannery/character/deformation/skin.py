"""The neutral skin as one surface, and how an effect moves it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from tannery.character.deformation.bitmap import Bitmap, Cage
from tannery.character.deformation.layout import UNWRAP_FIX, NoLayout, layout, matches
from tannery.character.deformation.surface import Placed, Surface, placed_meshes, welded
from tannery.errors import TanneryError
from tannery.model import Array, Asset

_TOUCHING = 0.01  # of the body's size, for a skin that was edited a little since a bake by place


class SkinSurface:
    """Of at least one mesh with faces."""

    def __init__(self, skins: Sequence[Asset]) -> None:
        by_asset = [placed_meshes(skin) for skin in skins]
        self.meshes = [placed for meshes in by_asset for placed in meshes]
        self._siblings = {placed: meshes for meshes in by_asset for placed in meshes}
        self.surface, points = welded(self.meshes)
        self.points = dict(zip(self.meshes, points, strict=True))  # (V,) for each mesh
        ends = np.cumsum([0, *(len(placed.corners) for placed in self.meshes)])
        self.triangles = {placed: np.arange(*ends[at : at + 2]) for at, placed in enumerate(self.meshes)}
        self._mapped: dict[bytes, list[Placed]] = {}

    def corners(self, placed: Placed) -> Array:
        """(T, 3, 3)"""
        corners: Array = self.surface.points[self.surface.triangles[self.triangles[placed]]]
        return corners

    @cached_property
    def _layouts(self) -> dict[Placed, Array | str]:
        found: dict[Placed, Array | str] = {}
        for placed in self.meshes:
            try:
                found[placed] = layout(placed)
            except NoLayout as reason:
                found[placed] = str(reason)
        return found

    def layout_fault(self, placed: Placed) -> str | None:
        """Why its UVs are unusable, in words that follow "the mesh"."""
        found = self._layouts[placed]
        return found if isinstance(found, str) else None

    def layouts(self) -> dict[Placed, Array]:
        """(T, 3, 2) for each mesh with usable UVs, of which there has to be one."""
        usable = {placed: uvs for placed, uvs in self._layouts.items() if not isinstance(uvs, str)}
        if not usable:
            first = self.meshes[0]
            raise TanneryError(f"the body's mesh '{first.name}' {self.layout_fault(first)}", fix=UNWRAP_FIX)
        return usable

    def part(self, meshes: Sequence[Placed]) -> Surface:
        """It has all the points, and only those meshes' triangles."""
        if len(meshes) == len(self.meshes):
            return self.surface
        rows = np.concatenate([self.triangles[placed] for placed in meshes])
        return Surface(self.surface.points, self.surface.triangles[rows])

    def shape_offsets(self, name: str) -> Array:
        """(P, 3). A skin without the shape follows those that have it, unless they are in its own file."""
        offsets = np.zeros_like(self.surface.points)
        owners = [placed for placed in self.meshes if name in placed.mesh.shapes]
        for placed in owners:
            offsets[self.points[placed]] = placed.to_world(np.nan_to_num(placed.mesh.shapes[name].deltas))
        settled = [placed for placed in self.meshes if any(mate in owners for mate in self._siblings[placed])]
        return self._spread(offsets, owners, settled) if owners else offsets

    def bitmap_offsets(self, bitmap: Bitmap) -> Array:
        """(P, 3). A mesh that the map does not describe, such as eyes with UVs of their own, follows."""
        if bitmap.cage and bitmap.by_place:
            return self._offsets_by_place(bitmap, bitmap.cage)
        layouts, key = self.layouts(), bitmap.landmarks.tobytes()
        if key not in self._mapped:
            self._mapped[key] = [
                placed
                for placed, uvs in layouts.items()
                if matches(bitmap.landmarks, self.corners(placed), uvs)
            ]
        if not (mapped := self._mapped[key]):
            names = ", ".join(f"'{placed.name}'" for placed in layouts)
            fix = "Use it as the robe map." if bitmap.cage else "Bake it from this body."
            raise TanneryError(f"the map was baked on other UVs than those of {names}", fix=fix)
        offsets = bitmap.offsets(self.part(mapped), np.concatenate([layouts[placed] for placed in mapped]))
        return self._spread(offsets, mapped, mapped)

    def _offsets_by_place(self, bitmap: Bitmap, copy: Cage) -> Array:
        places = copy.surface.nearest(self.surface.points)
        gaps = (np.quantile(places.distances[own], 0.75) for own in self.points.values())
        if min(gaps) > _TOUCHING * copy.surface.size:
            raise TanneryError("the map was baked on a body of another form", fix="Bake it from this body.")
        offsets: Array = copy.surface.carrier(places) @ bitmap.offsets(copy.surface, copy.uvs)
        return offsets

    def _spread(self, offsets: Array, leaders: Sequence[Placed], settled: Sequence[Placed]) -> Array:
        following = np.ones(len(offsets), bool)
        for placed in settled:
            following[self.points[placed]] = False
        if following.any():
            leading = self.part(leaders)
            offsets[following] = leading.carrier(leading.nearest(leading.points[following])) @ offsets
        return offsets
