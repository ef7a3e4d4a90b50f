"""How the player walks, jumps and falls across the picture. Lengths are in cells, and times in seconds."""

from __future__ import annotations

from dataclasses import dataclass

from tannery.tiles.play.blocks import EPSILON
from tannery.tiles.play.footing import Footing
from tannery.tiles.play.sight import Patch

STEP = 1 / 120
WALK_SPEED, JUMP_HEIGHT = 4.2, 2.3
_RISE_TIME, _FALL_TIME = 0.38, 0.32
_LAUNCH = 2 * JUMP_HEIGHT / _RISE_TIME
_RISING_GRAVITY, _FALLING_GRAVITY = _LAUNCH / _RISE_TIME, 2 * JUMP_HEIGHT / _FALL_TIME**2
_LET_GO_GRAVITY = 3 * _RISING_GRAVITY  # a tap is a hop
_FASTEST_FALL = 20.0
_GROUND_GRIP, _AIR_GRIP = WALK_SPEED / 0.08, WALK_SPEED / 0.14
_LATE_JUMP, _EARLY_JUMP = 0.1, 0.12  # after walking off an edge; before landing
_STAIR = 0.26  # what is walked up and down with no jump


@dataclass(frozen=True)
class Controls:
    """What is held down."""

    move: float = 0.0  # from -1, the picture's left, to 1
    jump: bool = False
    drop: bool = False  # through a top-only trile
    use: bool = False


class Body:
    def __init__(self, footing: Footing) -> None:
        self.footing = footing
        self.speed = self.rise = 0.0
        self.facing = 1
        self._late = self._early = 0.0

    def stop(self) -> None:
        self.speed = self.rise = self._late = self._early = 0.0

    def ask_for_jump(self) -> None:
        self._early = _EARLY_JUMP

    def drop(self) -> None:
        at = self.footing
        floors = at.floors(at.y, at.y)
        if at.is_grounded and not at.is_behind and all(one.block.collision == "top" for one in floors):
            at.is_grounded, self._late = False, 0.0
            at.y -= 10 * EPSILON

    def step(self, controls: Controls) -> list[str]:
        """Gives the triggers of what has happened."""
        at, events = self.footing, []
        if at.is_grounded:
            self._late = _LATE_JUMP
        if self._early > 0 and self._late > 0:
            self.rise, self._early, self._late, at.is_grounded = _LAUNCH, 0.0, 0.0, False
            events.append("player.jump")
        self._early, self._late = self._early - STEP, self._late - STEP
        self._walk(min(max(controls.move, -1), 1))
        if not at.is_grounded:
            self._fly(controls.jump)
            if at.is_grounded:
                events.append("player.land")
        at.correct_depth()
        return events

    def _walk(self, move: float) -> None:
        at = self.footing
        most = (_GROUND_GRIP if at.is_grounded else _AIR_GRIP) * STEP
        self.speed += min(max(move * WALK_SPEED - self.speed, -most), most)
        if move:
            self.facing = 1 if move > 0 else -1
        if not self.speed:
            return
        before = at.across
        self._slide(self.speed * STEP, _STAIR if at.is_grounded else 0.0)
        if at.is_grounded and at.across != before and not self._take_stair():
            at.across, self.speed = before, 0.0

    def _slide(self, way: float, above: float) -> None:
        at, sign = self.footing, 1 if way > 0 else -1
        room = abs(way)
        for wall, _ in at.walls(at.area(at.half + room)):
            ahead, climb = (wall.left - at.across) if way > 0 else (at.across - wall.right), wall.top - at.y
            is_stair = climb <= min(above, at.height / 2) and self._headroom(climb) >= climb
            if ahead >= at.core - EPSILON and not is_stair:
                room = min(room, max(ahead - at.half, 0))
        at.across += sign * room
        if room < abs(way):
            self.speed = 0.0

    def _take_stair(self) -> bool:
        """Follows the ground, or leaves it. False if a low solid is in the way, with no room on it."""
        at = self.footing
        floors = sorted(at.floors(at.y - _STAIR, at.y + _STAIR), key=_top, reverse=True)
        if floors and _top(floors[0]) != _top(floors[-1]) and not at.is_behind:
            # A low top-only step behind something is not worth being hidden for.
            floors.sort(key=lambda one: one.block.collision == "top" and not at.is_in_sight_on(one))
        for floor in floors:
            climb = _top(floor) - at.y
            if climb <= EPSILON or self._headroom(climb) >= climb:
                at.y = _top(floor)
                return True
            if floor.block.collision == "all":
                return False
        at.is_grounded = False
        return True

    def _fly(self, is_held: bool) -> None:
        at, before = self.footing, self.rise
        gravity = _FALLING_GRAVITY if before <= 0 else _RISING_GRAVITY if is_held else _LET_GO_GRAVITY
        self.rise = max(before - gravity * STEP, -_FASTEST_FALL)
        way = (before + self.rise) / 2 * STEP
        if way > 0:
            room = self._headroom(way)
            at.y += room
            if room < way:
                self.rise = 0.0
        elif floors := at.floors(at.y + way, at.y):
            at.y, at.is_grounded, self.rise = max(map(_top, floors)), True, 0.0
        else:
            at.y += way

    def _headroom(self, most: float) -> float:
        at = self.footing
        head = at.y + at.height
        # A turn or a fall off an edge can leave a shoulder in a wall, whose triles are then no ceilings.
        shoulders = at.area(at.half)._replace(bottom=at.y + min(_STAIR, at.height / 2))
        half = at.core if at.walls(shoulders) else at.half
        ceilings = at.walls(at.area(half)._replace(bottom=head, top=head + most))
        return min(
            [most] + [max(one.bottom - head, 0) for one, _ in ceilings if one.bottom >= head - EPSILON]
        )


def _top(floor: Patch) -> float:
    return floor.area.top
