"""The part of the room's feature that shows the room's cast on the Stage."""

from __future__ import annotations

from typing import TYPE_CHECKING

from qtpy.QtCore import QObject, Qt, QTimer

from tannery.rooms.cast import Entity
from tannery.stage.actor import Actor
from tannery.stage.room.mirroring.commands import Commands
from tannery.stage.room.mirroring.signs import Signs
from tannery.stage.room.mirroring.visit import Visit
from tannery.ui.guarding import guarded

if TYPE_CHECKING:
    from tannery.stage.room.feature import RoomFeature

_FRAME_MS = 16


class Mirror(QObject):
    def __init__(self, feature: RoomFeature) -> None:
        super().__init__(feature)
        self.feature, self.window = feature, feature.window
        self.visit: Visit | None = None
        self.signs = Signs(self.window)
        self._is_peopled = False  # by placeholders, or by those who are still being loaded
        # Ticks are too seldom for smooth motion, so frames are put between them while anything moves.
        self._frames = QTimer(self)
        self._frames.setTimerType(Qt.TimerType.PreciseTimer)
        self._frames.setSingleShot(True)
        self._frames.setInterval(_FRAME_MS)
        self._frames.timeout.connect(guarded(self._animate))
        feature.entered.connect(guarded(self._enter))
        feature.ticked.connect(guarded(self._tick))
        feature.leaving.connect(guarded(self._leave))
        self.window.player.state_changed.connect(guarded(self._follow_comparison))
        self.commands = Commands(self)

    def entity_of(self, actor: Actor) -> Entity | None:
        """None for a member of a crowd, until `visit.orders.release` has made it one."""
        puppet = self.visit.characters.by_actor.get(actor) if self.visit else None
        return puppet.entity if puppet else None

    def actor_of(self, key: int) -> Actor | None:
        puppet = self.visit.characters.puppets.get(key) if self.visit else None
        return puppet.actor if puppet and puppet.is_on_stage else None

    def _enter(self) -> None:
        assert self.feature.connection
        self.visit = Visit(self.window, self.feature.connection)

    def _tick(self) -> None:
        if visit := self.visit:
            visit.tick()
            self.signs.show(visit.characters.signs + visit.crowds.signs)
            was_peopled = self._is_peopled
            self._is_peopled = bool(self.signs.shown or visit.backstage.loader.waiting)
            if self._is_peopled:
                self.window.empty_card.hide()
            elif was_peopled and not self.window.world.actors:
                self.window.changed.emit()
            self._animate()

    def _animate(self) -> None:
        if self.visit and (connection := self.feature.connection):
            with connection.lock:
                if self.visit.animate():
                    self._frames.start()

    def _follow_comparison(self) -> None:
        if self.visit:
            self.visit.characters.lend_to_comparison()

    def _leave(self) -> None:
        visit, self.visit = self.visit, None
        self._frames.stop()
        self.signs.show([])
        if visit:
            visit.end()
