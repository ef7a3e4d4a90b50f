"""Where the player is in the picture and in depth, and what it collides with there.

Depth correction: the player stays in sight, never stands on air, and otherwise keeps its depth. Its whole
width stops at walls, but only its narrower sole stands on floors, and only its core has to be in sight. The
core is narrower still, so that it fits on the lip of a floor that has a wall on it.
"""

from __future__ import annotations

import math

import numpy as np

from tannery.model import Array
from tannery.tiles.level.colliding import Colliders
from tannery.tiles.play.blocks import EPSILON, overlaps
from tannery.tiles.play.sight import Block, Patch, Rectangle, Sight
from tannery.tiles.views import view_axes

_ANKLE = 0.13  # cells; pebbles and turf that are no higher do not hide the player


class Footing:
    def __init__(self, colliders: Colliders, height: float, width: float) -> None:
        self.height, self.half, self.sole, self.core = height, width / 2, width * 0.3, width / 4
        self.view = 0
        self.across = self.y = self.depth = 0.0
        self.is_grounded = False
        self.is_behind = False  # background mode: what is in front of the player does not count
        self.colliders = colliders
        self._sights: dict[int, Sight] = {}
        self._peeled: Sight | None = None
        self._underfoot: list[Patch] = []  # what it stood on at the last turn, seen or not
        self._stood_at = 0.0

    @property
    def position(self) -> Array:
        position: Array = np.array([self.across, self.y, self.depth]) @ view_axes(self.view)
        return position

    @property
    def is_covered(self) -> bool:
        return self.depth < self._clear_depth(self.y) - EPSILON

    @property
    def sight(self) -> Sight:
        """The one that it collides with."""
        return self._background() if self.is_behind else self._whole()

    def area(self, half: float) -> Rectangle:
        return Rectangle(self.across - half, self.across + half, self.y, self.y + self.height)

    def put(self, position: Array, view: int) -> None:
        """There, or on top of the triles that it would be in."""
        self.view, self.is_grounded = view, True
        self.across, self.y, self.depth = (view_axes(view) @ position).tolist()
        reach = np.array([[-self.core, 0, -self.core], [self.core, self.height, self.core]])
        while True:
            near = np.flatnonzero(overlaps(self.colliders.bounds, self.position + reach))
            boxes, rows = self.colliders.boxes(near)
            collisions = self.colliders.collisions[rows]
            firm = (collisions == "all") | ((collisions == "top") & (boxes[:, 0, 1] <= self.y + EPSILON))
            if not (inside := firm & overlaps(boxes, self.position + reach)).any():
                break
            self.y = float(boxes[inside, 1, 1].max())
        self._stood_at = self.y
        self.look_from(view)

    def look_from(self, view: int) -> None:
        """It stays where it is in the level."""
        self.across, self.y, self.depth = (view_axes(view) @ self.position).tolist()
        self.view, self._peeled = view, None
        self._keep_ground()
        self.is_behind = self._must_stay_behind()
        self.is_grounded = self.is_grounded and bool(self.floors(self.y, self.y))
        if self.is_grounded and not self._underfoot:
            self.correct_depth()

    def rebuild(self, colliders: Colliders) -> None:
        self.colliders, self._sights, self._peeled = colliders, {}, None
        self._keep_ground()
        self.is_grounded = self.is_grounded and bool(self.floors(self.y, self.y))

    def floors(self, lowest: float, highest: float) -> list[Patch]:
        band = self.area(self.sole)._replace(bottom=lowest, top=highest)
        kept = [one for one in self._underfoot if lowest - EPSILON <= one.area.top <= highest + EPSILON]
        return self.sight.floors(band) + [one for one in kept if self._holds(one)]

    def is_in_sight_on(self, floor: Patch) -> bool:
        return floor.block.front + self.core >= self._clear_depth(floor.area.top) - EPSILON

    def walls(self, area: Rectangle) -> list[Patch]:
        """A turn can put a solid behind the player. Until it has walked clear, only nearer ones stop it."""
        if not (walls := self.sight.solids(area)):
            return walls
        if not (backdrop := self.sight.solids(self.area(self.core))):
            return walls
        behind = self.depth - self.core + EPSILON
        if any(solid.block.front > behind for solid in backdrop):
            return []  # it is inside one, and must be able to leave
        return [wall for wall in walls if wall.block.front > behind]

    def correct_depth(self) -> None:
        self._underfoot = [one for one in self._underfoot if self._holds(one)]
        if self.is_grounded:
            self._stood_at = self.y
        if self.is_behind:
            if self.is_grounded:
                self._stand(-math.inf)
            self.is_behind = self._must_stay_behind()
        if not self.is_behind:
            clear = self._clear_depth(self.y)
            if self.is_grounded:
                self._stand(clear)
            elif self.depth < clear - EPSILON:
                self.depth = clear + self.half - self.core

    def _stand(self, clear: float) -> None:
        """Where no ground is in sight, as under a low branch, the ground matters more."""
        ground = self._ground(self.sight)
        if in_sight := [block for block in ground if block.front + self.core >= clear - EPSILON]:
            ground = in_sight
        else:
            clear = -math.inf
        if not ground or (self.depth >= clear - EPSILON and any(map(self._is_on, ground))):
            return
        tops = [block for block in ground if block.outline.top <= self.y + EPSILON]
        depths = (self._depth_on(block, clear) for block in tops or ground)
        self.depth = min(depths, key=lambda depth: abs(depth - self.depth))

    def _depth_on(self, block: Block, clear: float) -> float:
        """The nearest that is well on the block, and as far from a wall as the block allows."""
        margin = min(self.half, (block.front - block.back) / 2)
        wanted = max(self.depth, block.back + margin, clear + self.half - self.core)
        return max(min(wanted, block.front - margin), clear)

    def _ground(self, sight: Sight) -> list[Block]:
        """The blocks under its feet in the picture, at any depth."""
        return sight.ground(self.area(self.sole)._replace(bottom=self.y - 1e-3, top=self.y))

    def _keep_ground(self) -> None:
        ground = self._ground(self._whole()) if self.is_grounded else []
        self._underfoot = [Patch(one.outline, one).up_to(self.y) for one in ground if self._is_on(one)]

    def _must_stay_behind(self) -> bool:
        """While it is covered, or else would fall through a floor that is hidden."""
        if self.is_covered:
            return True
        below = self.area(self.sole)._replace(bottom=min(self._stood_at, self.y), top=self.y)
        return not self._whole().floors(below) and bool(self._background().floors(below))

    def _clear_depth(self, y: float) -> float:
        """The least at which it is in sight, with its feet at that height."""
        core = self.area(self.core)._replace(bottom=y + min(_ANKLE, self.height / 4), top=y + self.height)
        fronts = (patch.block.front for patch in self._whole().patches(core))
        return max(fronts, default=-math.inf) + self.core

    def _is_on(self, block: Block) -> bool:
        return block.back - self.sole + EPSILON < self.depth < block.front + self.sole - EPSILON

    def _holds(self, floor: Patch) -> bool:
        reach = self.sole - EPSILON
        return floor.area.left - reach < self.across < floor.area.right + reach and self._is_on(floor.block)

    def _whole(self) -> Sight:
        if self.view not in self._sights:
            self._sights[self.view] = Sight(self.colliders, self.view)
        return self._sights[self.view]

    def _background(self) -> Sight:
        if not self._peeled or self._peeled.cut != self.depth + self.core:
            self._peeled = Sight(self.colliders, self.view, self.depth + self.core)
        return self._peeled
