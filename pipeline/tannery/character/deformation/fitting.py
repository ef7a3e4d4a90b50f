"""A body, and the assets that follow its shapes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from tannery.character.deformation import map_file
from tannery.character.deformation.change import Change, Shaping, change_of
from tannery.character.deformation.cloth import Cloth
from tannery.character.deformation.joints import joint_carrier
from tannery.character.deformation.legs import Legs
from tannery.character.deformation.markings import stored_lookup
from tannery.character.deformation.skin import SkinSurface
from tannery.character.deformation.surface import Placed, Sparse, Surface, placed_meshes
from tannery.character.subparts import placed_levels
from tannery.geometry.transforms import inverse
from tannery.model import Array, Asset, Mesh, Skeleton
from tannery.model.fingerprint import fingerprint
from tannery.wolfskin.sliders import BlendShape, DeformationMap
from tannery.wolfskin.solution import Fitting


class Body:
    """The whole neutral skin. With none, only a mesh's own blend shapes move it."""

    def __init__(self, skins: Sequence[Asset]) -> None:
        self._skins = [skin for skin in skins if placed_meshes(skin)]
        self._changes: dict[Shaping, tuple[object, Change]] = {}
        self._joint_carriers: dict[str, Array] = {}

    @cached_property
    def skin(self) -> SkinSurface | None:
        return SkinSurface(self._skins) if self._skins else None

    @cached_property
    def legs(self) -> Legs:
        assert self.skin
        return Legs(self.skin.surface)

    def tidy(self) -> None:
        """Lets go of what can be worked out again."""
        self._changes = {}
        for name in ("skin", "legs"):
            vars(self).pop(name, None)

    def fit(self, asset: Asset, how: Fitting = "auto") -> Fit:
        """The work is done when offsets are first asked for."""
        return Fit(self, asset, how)

    def change(self, effect: Shaping) -> Change | None:
        """The same object until a map's file changes. None with no skin."""
        if not self.skin:
            return None
        files = (effect.path, effect.robe) if isinstance(effect, DeformationMap) else ()
        stamps = [map_file.stamp(path) for path in files]
        if effect not in self._changes or self._changes[effect][0] != stamps:
            self._changes[effect] = stamps, change_of(self.skin, effect)
        return self._changes[effect][1]

    def joint_offsets(self, skeleton: Skeleton, effect: Shaping) -> Array:
        """(J, 3) in the skeleton's space."""
        change = self.change(effect)
        if not self.skin or not change:
            return np.zeros((len(skeleton.joints), 3))
        if (key := fingerprint(skeleton)) not in self._joint_carriers:
            self._joint_carriers[key] = joint_carrier(self.skin, skeleton)
        moves = self._joint_carriers[key] @ change.offsets.astype(np.float32)
        offsets: Array = moves @ inverse(skeleton.transform)[:3, :3].T
        return offsets


class Fit:
    def __init__(self, body: Body, asset: Asset, how: Fitting) -> None:
        self._body, self._how = body, how
        self._offsets: dict[Shaping, tuple[Change | None, dict[Mesh, Array]]] = {}
        self._cloths: dict[Placed, Cloth] = {}
        self._carriers: dict[Placed, Sparse] = {}
        # A mesh either follows the skin, by the lookup of its source, or else another mesh of its piece.
        self._sources: dict[Placed, Placed] = {}
        self._leaders: dict[Placed, Placed] = {}
        self._attached: set[Placed] = set()
        hand_made = {lod.piece for piece in asset.pieces for lod in piece.lods if not lod.info.generated}
        for level, own, first in placed_levels(asset):
            source = Placed(level.name, own.mesh, own.world)
            final = Placed(level.name, level.evaluated, own.world) if level.evaluated else source
            if own is first:
                leader = final
            if own is first or (level in hand_made and stored_lookup(own.mesh) is not None):
                self._sources[final] = source
            else:
                self._leaders[final] = leader
            if source is not final:
                self._leaders[source] = final
            if own.joint and not level.is_skinned:
                self._attached.add(final)

    def offsets(self, effect: Shaping) -> dict[Mesh, Array]:
        """(V, 3) in each mesh's own space, at weight 1, for every level and cage. Do not change them."""
        change = None if self._how == "none" else self._body.change(effect)
        if effect not in self._offsets or self._offsets[effect][0] is not change:
            found: dict[Placed, Array] = {}
            for placed in (*self._sources, *self._leaders):
                if isinstance(effect, BlendShape) and effect.name in placed.mesh.shapes:
                    found[placed] = placed.to_world(placed.mesh.shapes[effect.name].deltas)
                elif placed in self._leaders:
                    found[placed] = self._carried(placed, found[self._leaders[placed]])
                else:
                    found[placed] = self._followed(placed, change)
            own = {placed.mesh: placed.to_own(offsets) for placed, offsets in found.items()}
            self._offsets[effect] = change, own
        return self._offsets[effect][1]

    def _followed(self, placed: Placed, change: Change | None) -> Array:
        skin = self._body.skin
        if not skin or not change or not placed.mesh.vertex_count:
            return np.zeros_like(placed.points)
        for own, points in skin.points.items():
            if own.mesh is placed.mesh or np.array_equal(own.points, placed.points):
                offsets: Array = change.offsets[points]
                return offsets
        if placed not in self._cloths:
            how = "rigid" if self._how == "auto" and placed in self._attached else self._how
            self._cloths[placed] = Cloth(skin, self._body.legs, placed, self._sources[placed], how)
        return self._cloths[placed].offsets(change)

    def _carried(self, placed: Placed, leading: Array) -> Array:
        leader = self._leaders[placed]
        if not leading.any() or not len(leader.triangles) or not placed.mesh.vertex_count:
            return np.zeros_like(placed.points)
        if placed not in self._carriers:
            surface = Surface(leader.points, leader.triangles)
            self._carriers[placed] = surface.carrier(surface.nearest(placed.points))
        offsets: Array = self._carriers[placed] @ leading
        return offsets
