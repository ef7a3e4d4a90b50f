"""How one part's meshes follow each effect of the sliders. Each is worked out once."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cached_property, partial

from tannery.character.deformation.fitting import Body, Fit
from tannery.character.memo import Memo, Result
from tannery.character.posing import posed
from tannery.character.store import Store
from tannery.character.subparts import PlacedMesh, placed_levels
from tannery.errors import TanneryError
from tannery.model import Array, Asset, Mesh
from tannery.project.files import file_digest
from tannery.wolfskin.sliders import BlendShape, DeformationMap
from tannery.wolfskin.solution import Fitting

Deformation = BlendShape | DeformationMap

_EFFECTS = 256


def from_version(effect: Deformation, version: Hashable, make: Callable[[], Result]) -> Result:
    """What `make` reads from a newer map must not be remembered for this one, which may come back."""
    result = make()
    if isinstance(effect, DeformationMap):
        now = tuple(path and file_digest(path) for path in (effect.path, effect.robe))
        if now != version:
            raise TanneryError("the map changed while it was in use", effect.path, fix="Try again.")
    return result


class Follower:
    """Nothing is fitted until a slider asks, so a character without any costs nothing."""

    def __init__(
        self, body: Body, asset: Asset, how: Fitting, store: Store, skins: tuple[Asset, ...]
    ) -> None:
        self.asset, self.how = asset, how
        self._body, self._store, self._skins = body, store, skins
        self._offsets: Memo[dict[Mesh, Array]] = Memo(_EFFECTS)
        self._posed: dict[Mesh, tuple[bytes, Array]] = {}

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

    def posed_offsets(self, placed: PlacedMesh, matrices: Array) -> Array:
        """(V, 3). The last are kept, since a bone pose stays as it is while another slider is dragged."""
        mesh, key = placed.mesh, matrices.tobytes()
        if mesh not in self._posed or self._posed[mesh][0] != key:
            moved = posed(replace(placed, mesh=replace(mesh, shapes={})), matrices)
            self._posed[mesh] = key, moved.positions - mesh.positions
        return self._posed[mesh][1]

    def tidy(self) -> None:
        """Keeps the offsets, and lets go of what it took to work them out."""
        vars(self).pop("_fit", None)
        self._body.tidy()

    def _stored(self, effect: Deformation, version: Hashable) -> dict[Mesh, Array]:
        numbers = {placed.mesh: str(number) for number, placed in enumerate(self.placed)}

        def fitted() -> dict[str, Array]:
            return {numbers[mesh]: own for mesh, own in self._fit.offsets(effect).items() if own.any()}

        found = self._store.get(
            ("offsets", self._skins, self.asset, self.how, effect, version),
            partial(from_version, effect, version, fitted),
        )
        return {self.placed[int(number)].mesh: own for number, own in found.items()}

    @cached_property
    def _fit(self) -> Fit:
        return self._body.fit(self.asset, self.how)
