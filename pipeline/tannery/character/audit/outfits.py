"""DNAs as surfaces. Equal geometry becomes one object, which is what lets DNAs share work."""

from __future__ import annotations

import itertools
from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from tannery.character.audit.layering import Layering
from tannery.character.audit.surfaces import Surface, surface_of
from tannery.character.audit.views import pixel_for
from tannery.character.workshop import Workshop
from tannery.model import Skeleton
from tannery.wolfskin import Solution

Slots = tuple[str, str]  # the inner part's, then the outer part's


@dataclass(frozen=True, eq=False)
class Outfit:
    solution: Solution
    worn: dict[str, Surface]
    pairs: tuple[Slots, ...]
    pixel: float  # in metres

    def area_of(self, pixels: int) -> float:
        """In square centimetres."""
        return pixels * (100 * self.pixel) ** 2

    @property
    def skeleton(self) -> Skeleton | None:
        return next((worn.skeleton for worn in self.worn.values() if worn.skeleton), None)


class Fitter:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop
        self._by_key: dict[str, Surface] = {}
        self._layerings: dict[Hashable, Layering] = {}
        self._is_inside: dict[Hashable, bool] = {}

    def outfit(self, solution: Solution) -> Outfit:
        built = self.surfaces(solution)
        skins = [slot for slot in built if solution.meshes[slot].skin]
        points = [own.points for own in built.values()] or [np.zeros((1, 3))]
        pixel = pixel_for(float(np.ptp(np.concatenate(points), axis=0).max()))
        # Two skins, such as a head and a body, meet at a seam and are no layers.
        others = [slot for slot in built if slot not in skins]
        pairs = [(skin, slot) for skin in skins for slot in others]
        pairs += self._ordered(solution, skins, list(itertools.combinations(others, 2)), pixel)
        return Outfit(solution, built, tuple(pairs), pixel)

    def _ordered(self, solution: Solution, skins: list[str], pairs: list[Slots], pixel: float) -> list[Slots]:
        """Decided on the neutral shape, so that a pair is the same way round on every body."""
        sources = {slot: (mesh.path, mesh.hidden) for slot, mesh in solution.meshes.items()}
        body = (*(sources[slot] for slot in skins), pixel)
        keys = {pair: (body, sources[pair[0]], sources[pair[1]]) for pair in pairs}
        if new := [pair for pair in pairs if keys[pair] not in self._is_inside]:
            neutral = self.surfaces(replace(solution, sliders={}), hiding=False)
            if body not in self._layerings:
                self._layerings[body] = Layering([neutral[slot] for slot in skins], pixel)
            for pair in new:
                self._is_inside[keys[pair]] = self._layerings[body].is_inside(
                    *(neutral[slot] for slot in pair)
                )
        return [pair if self._is_inside[keys[pair]] else (pair[1], pair[0]) for pair in pairs]

    def surfaces(self, solution: Solution, hiding: bool = True) -> dict[str, Surface]:
        """As built, by slot."""
        meshes = {slot: replace(mesh, layers=()) for slot, mesh in solution.meshes.items()}
        found = {}
        for part in self._workshop.parts(replace(solution, meshes=meshes), hiding=hiding):
            if surface := surface_of(part.asset):
                found[part.solved.slot] = self._by_key.setdefault(surface.key, surface)
        return found
