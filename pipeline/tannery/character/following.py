"""How one part's meshes follow each effect of the sliders. Each is worked out once."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property

from tannery.character.deformation.fitting import Body, Fit
from tannery.character.memo import Memo
from tannery.character.store import Store
from tannery.character.subparts import PlacedMesh, placed_levels
from tannery.model import Array, Asset, Mesh
from tannery.wolfskin.sliders import BlendShape, DeformationMap
from tannery.wolfskin.solution import Fitting

Deformation = BlendShape | DeformationMap

_EFFECTS = 256


class Follower:
    """Nothing is fitted until a slider asks, so a character without any costs nothing."""

    def __init__(
        self, body: Body, asset: Asset, how: Fitting, store: Store, skins: tuple[Asset, ...]
    ) -> None:
        self.asset, self.how = asset, how
        self._body, self._store, self._skins = body, store, skins
        self._offsets: Memo[dict[Mesh, Array]] = Memo(_EFFECTS)

    @cached_property
    def placed(self) -> list[PlacedMesh]:
        """Every mesh: cages, what modifiers make of them, and LODs."""
        return [
            replace(cage, mesh=mesh)
            for level, cage, _ in placed_levels(self.asset)
            for mesh in (cage.mesh, level.evaluated)
            if mesh
        ]

    def offsets(self, effect: Deformation, version: Hashable) -> dict[Mesh, Array]:
        """(V, 3) at weight 1, for the meshes that move. `version` changes with the effect's files."""
        return self._offsets.get((effect, version), lambda: self._stored(effect, version))

    def _stored(self, effect: Deformation, version: Hashable) -> dict[Mesh, Array]:
        numbers = {placed.mesh: str(number) for number, placed in enumerate(self.placed)}
        found = self._store.get(
            ("offsets", self._skins, self.asset, self.how, effect, version),
            lambda: {numbers[mesh]: own for mesh, own in self._fit.offsets(effect).items() if own.any()},
        )
        return {self.placed[int(number)].mesh: own for number, own in found.items()}

    @cached_property
    def _fit(self) -> Fit:
        return self._body.fit(self.asset, self.how)
