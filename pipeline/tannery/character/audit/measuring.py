"""How much of each cut can be seen on each outfit, over all poses and views."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from tannery.character.audit.cuts import Cut, between_neighbours, find_cut
from tannery.character.audit.outfits import Outfit, Slots
from tannery.character.audit.poses import REST, Pose, joint_steps, skin_matrices
from tannery.character.audit.surfaces import Surface
from tannery.character.audit.views import VIEWS, Sight, View, sight_of
from tannery.model import Array, Skeleton
from tannery.project.tracking import Track, untracked


@dataclass
class Work:
    """Each is counted once for a pose and a view."""

    parts_drawn: int = 0
    pairs_compared: int = 0
    pairs_worn: int = 0  # what would have been compared if nothing were shared


@dataclass
class Measure:
    """One pair on one outfit. Areas are in square centimetres, as the view that shows most sees them."""

    area: float = 0.0
    at_rest: float = 0.0
    pose: Pose = REST
    view: View = VIEWS[0]
    pixels: Array = field(default_factory=lambda: np.zeros((0, 2), int))  # of that pose and view
    triangles: Array = field(default_factory=lambda: np.zeros(0, int))  # the inner part's, wherever seen


class Stage:
    """One pose. It remembers what it has worked out for the current view."""

    def __init__(self, pose: Pose, work: Work) -> None:
        self._pose, self._work, self._view = pose, work, VIEWS[0]
        self._posed: dict[Surface, tuple[Array, Array]] = {}
        self._steps: dict[Skeleton | None, Array] = {}
        self._sights: dict[tuple[Surface, float], Sight] = {}
        self._cuts: dict[tuple[Surface, Surface, float], Cut | None] = {}

    def look_from(self, view: View) -> None:
        self._view, self._sights, self._cuts = view, {}, {}

    def posed(self, surface: Surface) -> tuple[Array, Array]:
        if surface not in self._posed:
            self._posed[surface] = surface.posed(skin_matrices(surface.skeleton, self._pose))
        return self._posed[surface]

    def sight(self, surface: Surface, pixel: float) -> Sight:
        if (surface, pixel) not in self._sights:
            self._work.parts_drawn += 1
            self._sights[surface, pixel] = sight_of(surface, self.posed(surface), self._view, pixel)
        return self._sights[surface, pixel]

    def visible_cut(self, outfit: Outfit, slots: Slots) -> Cut | None:
        """The pair's shared cut, less what this outfit's other parts cover."""
        inner, outer = (outfit.worn[slot] for slot in slots)
        self._work.pairs_worn += 1
        if not (cut := self._cut(inner, outer, outfit.pixel)):
            return None
        for slot in outfit.worn:
            if slot not in slots and len(cut.pixels):
                cut = cut.only(self.depths(outfit, slot, cut.pixels) <= cut.depths)
        return cut if len(cut.pixels) else None

    def depths(self, outfit: Outfit, slot: str, pixels: Array) -> Array:
        return self.sight(outfit.worn[slot], outfit.pixel).at(pixels)[1]

    def _cut(self, inner: Surface, outer: Surface, pixel: float) -> Cut | None:
        if (key := (inner, outer, pixel)) not in self._cuts:
            self._work.pairs_compared += 1
            cut = None
            if self._may_touch(inner, outer):
                cut = find_cut(self.sight(inner, pixel), self.sight(outer, pixel))
            if (rig := inner.skeleton or outer.skeleton) not in self._steps:
                self._steps[rig] = joint_steps(rig)
            self._cuts[key] = cut and between_neighbours(cut, inner, outer, self._steps[rig], pixel)
        return self._cuts[key]

    def _may_touch(self, first: Surface, second: Surface) -> bool:
        own, other = self.posed(first)[0][:, 1], self.posed(second)[0][:, 1]
        return not (own.min() > other.max() or other.min() > own.max())


def measure(
    outfits: Sequence[Outfit], poses: Sequence[Pose], work: Work, track: Track = untracked
) -> list[dict[Slots, Measure]]:
    """For each outfit, the pairs of which anything shows."""
    found: list[dict[Slots, Measure]] = [{} for _ in outfits]
    for pose, view in track([(pose, view) for pose in poses for view in VIEWS], "Measuring"):
        if view is VIEWS[0]:
            stage = Stage(pose, work)
        stage.look_from(view)
        for outfit, measures in zip(outfits, found, strict=True):
            for slots in outfit.pairs:
                if not (cut := stage.visible_cut(outfit, slots)):
                    continue
                worst = measures.setdefault(slots, Measure())
                worst.triangles = np.union1d(worst.triangles, cut.inner)
                area = outfit.area_of(len(cut.pixels))
                if pose is REST:
                    worst.at_rest = max(worst.at_rest, area)
                if area > worst.area:
                    worst.area, worst.pose, worst.view, worst.pixels = area, pose, view, cut.pixels
    return found
