"""The two commands. What they need of rooms is loaded on first use."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from tannery.errors import TanneryError
from tannery.stage.actor import Actor
from tannery.stage.room.commands import require_rooms
from tannery.ui.guarding import guarded

if TYPE_CHECKING:
    from tannery.stage.room.feature import RoomFeature
    from tannery.stage.room.walking.walks import Walks


def attach(feature: RoomFeature) -> WalkingCommands:
    return WalkingCommands(feature)


class WalkingCommands:
    def __init__(self, feature: RoomFeature) -> None:
        self._feature, self._window = feature, feature.window
        tip = "Walk the selected character with W, A, S and D or the arrow keys"
        self.walk = self._window.add_action("Walk", self._toggle_walk, "walk", tip, "W")
        tip = "Show what the others would see of the selected character over a slow line"
        self.compare = self._window.add_action(
            "Compare with a Replica", self._toggle_ghost, "ghost_outline", tip, menu="Room"
        )
        feature.entries.put("network", self.compare)
        for action in (self.walk, self.compare):
            action.setCheckable(True)
        feature.ticked.connect(guarded(self._tick))

    @cached_property
    def walks(self) -> Walks:
        require_rooms()
        from tannery.stage.room.walking.walks import Walks

        walks = Walks(self._feature)
        walks.changed.connect(guarded(self._show_state))
        return walks

    def _tick(self) -> None:
        self.walks.look_for_walkers()

    def _toggle_walk(self) -> None:
        self.walk.setChecked(False)
        if self.walks.pilot:
            self.walks.stop_walking()
        else:
            self.walks.walk(self._character("walk"))

    def _toggle_ghost(self) -> None:
        self.compare.setChecked(False)
        if self.walks.ghost:
            self.walks.stop_comparing()
        else:
            self.walks.compare(self._character("compare"))

    def _character(self, verb: str) -> Actor:
        window = self._window
        if window.view.subject:
            raise TanneryError("a character is being shaped", fix="Finish shaping first.")
        window.comparison.end()
        characters = [actor for actor in window.world.selection if actor.skeleton]
        if not characters:
            raise TanneryError(f"there is no character to {verb}", fix="Select one first.")
        return characters[-1]

    def _show_state(self) -> None:
        self.walk.setChecked(bool(self.walks.pilot))
        self.compare.setChecked(bool(self.walks.ghost))
