"""One go at a level: the player, the view, volumes and scripts, stepped by a fixed clock."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tannery.errors import TanneryError, suggest
from tannery.model import Array
from tannery.tiles.kit import Kit
from tannery.tiles.level.colliding import Colliders
from tannery.tiles.level.model import Cell, Level, Placed, Volume
from tannery.tiles.play.blocks import in_view, overlaps, veils
from tannery.tiles.play.body import STEP, Body, Controls
from tannery.tiles.play.footing import Footing
from tannery.tiles.play.volumes import Volumes
from tannery.tiles.scripts.running import Runner
from tannery.tiles.views import VIEW_NAMES

TURN_STEPS = 54
_ABYSS = 4.0  # cells under the lowest trile
_LARGEST_PLAYER = 40  # cells
_NOTHING_HELD = Controls()


class Playtest:
    """The same controls always give the same game. `height` and `width` are the player's, in metres."""

    def __init__(self, level: Level, kit: Kit, *, height: float = 1.7, width: float = 0.6) -> None:
        if not all(0 < side <= _LARGEST_PLAYER * level.cell_size for side in (height, width)):
            player = f"a player {height:.3g} m tall and {width:.3g} m wide"
            cause = f"{player} does not suit cells of {level.cell_size:g} m"
            raise TanneryError(cause, fix=f"Scale it to the cells: it can span {_LARGEST_PLAYER} at most.")
        self._level, self.kit, self.hour = level, kit, level.start.hour
        self._new_triles: dict[Cell, Placed | None] = {}
        self.time = 0.0  # seconds; it stands still during a turn
        self.message = ""
        self.is_finished = False
        self.arrivals = 0  # it grows whenever the player is put somewhere, so that a camera can cut
        self._all_art, self._hidden_art = level.art, set[str]()
        colliders = Colliders.of(level, kit)
        self._at = Footing(colliders, height / level.cell_size, width / level.cell_size)
        self._body = Body(self._at)
        lows = [level.start.position[1], *(volume.low[1] for volume in level.volumes)]
        self._abyss = float(colliders.bounds[:, 0, 1].min(initial=min(lows))) - _ABYSS
        self._checkpoint = np.array(level.start.position), level.start.view % 4
        self._held, self._pressed = _NOTHING_HELD, set[str]()
        self._owed = self._message_ends = 0.0
        self._turn_from = 0.0  # in quarter turns from `view`
        self._turn_steps = 0
        self._inside: list[str] = []
        self._volumes = Volumes(level.volumes)
        self._veils: tuple[object, Array] = None, np.zeros((0, 2, 3))
        self._falls = 0
        self.respawn()
        self.runner = Runner(level.scripts, self)
        self.runner.fire("level.start")

    @property
    def level(self) -> Level:
        """The running copy, which scripts change. It is the same object until one does."""
        self._lay_triles()
        return self._level

    @property
    def position(self) -> Array:
        """(3,) of the feet, in cells."""
        return self._at.position

    @property
    def facing(self) -> int:
        """1 for the picture's right, and -1 for its left."""
        return self._body.facing

    @property
    def view(self) -> int:
        """During a turn, the one that is being turned to."""
        return self._at.view

    @property
    def angle(self) -> float:
        """`view`, with a fraction during a turn."""
        left = self._turn_steps / TURN_STEPS
        return self.view + self._turn_from * left * left * (3 - 2 * left)

    @property
    def is_turning(self) -> bool:
        return self._turn_steps > 0

    @property
    def is_grounded(self) -> bool:
        return self._at.is_grounded

    @property
    def is_behind(self) -> bool:
        """Background mode, in which the player walks and jumps, but cannot drop or use."""
        return self._at.is_behind

    @property
    def is_hidden(self) -> bool:
        """By triles that collide, or at its middle by a plant or an art object: time for a silhouette."""
        at, level = self._at, self.level
        if self._veils[0] != (key := (at.view, level.art, at.colliders)):
            self._veils = key, in_view(veils(at.colliders, level, self.kit), at.view)
        middle = np.array([at.across, at.y + at.height / 2, at.depth + at.core])
        return at.is_covered or bool(
            overlaps(self._veils[1], np.array([middle, [*middle[:2], np.inf]])).any()
        )

    @property
    def is_groundless(self) -> bool:
        """Whether it falls out of the level again and again, with no landing between."""
        return self._falls > 1

    def advance(self, seconds: float, controls: Controls = _NOTHING_HELD) -> None:
        """A press counts even if it is over before the next step."""
        names = ("jump", "drop", "use")
        self._pressed |= {name for name in names if getattr(controls, name) > getattr(self._held, name)}
        self._held = controls
        self._owed += seconds
        while self._owed >= STEP - 1e-9:
            self._owed -= STEP
            if self.is_turning:
                self._step_turn()
            elif not self.is_finished:
                self._step()

    def turn(self, by: int) -> None:
        """At 1 the camera goes to its right. A turn that is under way goes on from where it is."""
        if by and not self.is_finished:
            self._lay_triles()
            self._turn_from, self._turn_steps = self.angle - self.view - by, TURN_STEPS
            self._at.look_from((self.view + by) % 4)

    def is_inside(self, volume: str) -> bool:
        return volume in self._volumes.entered(self._at)

    def say(self, text: str, seconds: float) -> None:
        self.message, self._message_ends = text, self.time + seconds

    def teleport(self, volume: str) -> None:
        self._put(self._floor_of(volume), self.view)

    def set_checkpoint(self, volume: str) -> None:
        self._checkpoint = self._floor_of(volume), self.view

    def respawn(self) -> None:
        self._put(*self._checkpoint)

    def finish(self) -> None:
        self.is_finished = True

    def enable_volume(self, volume: str, enabled: bool) -> None:
        chosen = self._volume(volume)
        volumes = (replace(one, enabled=enabled) if one is chosen else one for one in self._level.volumes)
        self._level = replace(self.level, volumes=tuple(volumes))
        self._volumes = Volumes(self._level.volumes)

    def show_art(self, name: str, shown: bool) -> None:
        if name not in (names := [art.name for art in self._all_art]):
            raise TanneryError(f"there is no art object '{name}'", fix=suggest(name, names))
        (self._hidden_art.discard if shown else self._hidden_art.add)(name)
        self._level = replace(
            self.level, art=tuple(a for a in self._all_art if a.name not in self._hidden_art)
        )

    def set_trile(self, cell: Cell, trile: str | None) -> None:
        if trile is not None and trile not in self._level.kit:
            raise TanneryError(f"the kit has no trile '{trile}'", fix=suggest(trile, self._level.kit))
        self._new_triles[cell] = None if trile is None else Placed(trile)

    def _lay_triles(self) -> None:
        """All at once, since a script may fill thousands of cells."""
        if not self._new_triles:
            return
        level, asked, self._new_triles = self._level, self._new_triles, {}
        if changes := {cell: new for cell, new in asked.items() if level.triles.get(cell) != new}:
            triles = {cell: placed for cell, placed in {**level.triles, **changes}.items() if placed}
            self._level = replace(level, triles=triles)
            self._abyss = min(self._abyss, min(y for _, y, _ in changes) - _ABYSS)
            self._at.rebuild(self._at.colliders.changed(changes, level))

    def _step(self) -> None:
        self._lay_triles()
        pressed, self._pressed = self._pressed, set()
        self.time += STEP
        if self.time >= self._message_ends:
            self.message = ""
        if "jump" in pressed:
            self._body.ask_for_jump()
        if "drop" in pressed:
            self._body.drop()
        for trigger in self._body.step(self._held):
            self.runner.fire(trigger)
        if self.is_grounded:
            self._falls = 0
        if self._at.y < self._abyss:
            self._falls += 1
            # First, so that a script may send the player elsewhere.
            self.respawn()
            self.runner.fire("player.fall")
        self._cross_volumes()
        if "use" in pressed and not self.is_behind:
            for name in self._inside:
                self.runner.fire("player.use", volume=name)
        self.runner.advance(STEP)

    def _step_turn(self) -> None:
        self._turn_steps -= 1
        if not self.is_turning:
            self.runner.fire("view.turn", view=VIEW_NAMES[self.view])

    def _cross_volumes(self) -> None:
        before, self._inside = self._inside, self._volumes.entered(self._at)
        for name in before:
            if name not in self._inside:
                self.runner.fire("volume.exit", volume=name)
        for name in self._inside:
            if name not in before:
                self.runner.fire("volume.enter", volume=name)

    def _put(self, position: Array, view: int) -> None:
        self._lay_triles()
        if view != self.view:
            self._turn_steps = 0
        self._at.put(position, view)
        self._body.stop()
        self.arrivals += 1

    def _volume(self, name: str) -> Volume:
        if name not in (volumes := {volume.name: volume for volume in self._level.volumes}):
            raise TanneryError(f"there is no volume '{name}'", fix=suggest(name, volumes))
        return volumes[name]

    def _floor_of(self, name: str) -> Array:
        volume = self._volume(name)
        (left, bottom, back), (right, _, front) = volume.low, volume.high
        return np.array([(left + right) / 2, bottom, (back + front) / 2])
