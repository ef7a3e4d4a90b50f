"""DNAs as surfaces. Equal geometry becomes one object, which is what lets DNAs share work."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from tannery.character.audit.layering import Layering
from tannery.character.audit.surfaces import Surface, surface_of
from tannery.character.audit.views import pixel_for
from tannery.character.workshop import Workshop
from tannery.model import Array, Skeleton
from tannery.wolfskin import Solution

Slots = tuple[str, str]  # the inner part's, then the outer part's


@dataclass(frozen=True, eq=False)
class Worn:
    """Every outfit hides other skin. So a skin is kept whole, to be shared, and `kept` says what is left."""

    surface: Surface
    kept: Array | None = None  # (T,)


@dataclass(frozen=True, eq=False)
class Outfit:
    solution: Solution
    worn: dict[str, Worn]
    pairs: tuple[Slots, ...]
    pixel: float  # in metres

    def area_of(self, pixels: int) -> float:
        """In square centimetres."""
        return pixels * (100 * self.pixel) ** 2

    @property
    def skeleton(self) -> Skeleton | None:
        return next((worn.surface.skeleton for worn in self.worn.values() if worn.surface.skeleton), None)


class Fitter:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop
        self._by_key: dict[str, Surface] = {}
        self._worn: dict[tuple[Surface, Surface], Worn] = {}
        self._layerings: dict[tuple[object, ...], Layering] = {}

    def outfit(self, solution: Solution) -> Outfit:
        built = whole = self.surfaces(solution)
        skins = [slot for slot in built if solution.meshes[slot].skin]
        if skins:
            whole = self.surfaces(solution, hiding=False)
        worn = {slot: self._wear(whole[slot], built[slot]) for slot in built}
        points = [own.points for own in whole.values()] or [np.zeros((1, 3))]
        pixel = pixel_for(float(np.ptp(np.concatenate(points), axis=0).max()))
        bodies = [whole[slot] for slot in skins]
        if (key := (*bodies, pixel)) not in self._layerings:
            self._layerings[key] = Layering(bodies, pixel)
        # Two skins, such as a head and a body, meet at a seam and are no layers.
        others = [slot for slot in built if slot not in skins]
        pairs = [(skin, slot) for skin in skins for slot in others]
        for index, first in enumerate(others):
            for second in others[index + 1 :]:
                is_inside = self._layerings[key].is_inside(built[first], built[second])
                pairs.append((first, second) if is_inside else (second, first))
        return Outfit(solution, worn, tuple(pairs), pixel)

    def surfaces(self, solution: Solution, hiding: bool = True) -> dict[str, Surface]:
        """As built, by slot."""
        meshes = {slot: replace(mesh, layers=()) for slot, mesh in solution.meshes.items()}
        found = {}
        for part in self._workshop.parts(replace(solution, meshes=meshes), hiding=hiding):
            if surface := surface_of(part.asset):
                found[part.solved.slot] = self._by_key.setdefault(surface.key, surface)
        return found

    def _wear(self, whole: Surface, built: Surface) -> Worn:
        if (whole, built) not in self._worn:
            self._worn[whole, built] = Worn(whole, None if whole is built else whole.among(built))
        return self._worn[whole, built]
