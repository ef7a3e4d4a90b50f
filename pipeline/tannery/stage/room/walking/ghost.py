"""A tinted double that shows what a local replica sees, and the bar that sets its latency."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from qtpy.QtWidgets import QHBoxLayout, QSizePolicy, QSpinBox, QWidget

from tannery.rooms.behaviour import Intentions, LocalReplica
from tannery.rooms.behaviour.local_replica import LONGEST_LATENCY
from tannery.stage.actor import Actor
from tannery.stage.room.walking.gaits import Gaits, Mover
from tannery.stage.scene.preparing import Member
from tannery.stage.scene.strokes import Stroke
from tannery.ui import theme, widgets

if TYPE_CHECKING:
    from tannery.stage.window import StageWindow

_TINT = (0.36, 0.83, 1.0)
_APART = 2.4  # of the character's radii
_FIGURES_SECONDS = 0.25


class ReplicaBar(QWidget):
    """Above the viewport."""

    def __init__(self, end: Callable[[], object]) -> None:
        super().__init__()
        self.latency = QSpinBox()
        self.latency.setRange(0, round(LONGEST_LATENCY * 1000))
        self.latency.setSingleStep(50)
        self.latency.setValue(100)
        self.latency.setSuffix(" ms")
        self.latency.setKeyboardTracking(False)
        self.latency.setToolTip("How long each message takes to reach the replica")
        self.figures = widgets.label(tone="muted")
        self.figures.setToolTip(
            "How far the replica is from the character and from its path, and what one person is sent of it"
        )
        self.figures.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        row = QHBoxLayout(self)
        row.setContentsMargins(*map(theme.lines, (0.5, 0.3, 0.3, 0.3)))
        row.addWidget(widgets.label("Replica's latency"))
        row.addWidget(self.latency)
        row.addWidget(self.figures, 1)
        row.addWidget(widgets.button("End Comparison", end, "close", "Send the replica away"))
        self.hide()


class Ghost:
    """It stands to one side, so that both can be seen. A ring marks where it really is."""

    def __init__(
        self, window: StageWindow, bar: ReplicaBar, gaits: Gaits, original: Actor, intentions: Intentions
    ) -> None:
        self.original, self.intentions = original, intentions
        self.replica = LocalReplica(intentions, bar.latency.value() / 1000)
        self.actor = actor = window.world.recruit(_member_of(original))
        actor.is_private = actor.is_copy = True
        self._aside = window.view.camera.axes[0] * _APART * original.radius
        actor.position, actor.heading = original.position + self._aside, original.heading
        self._window, self._bar, self._gaits = window, bar, gaits
        self._mover = self._new_mover()
        self._clip: object = None
        self._figures_at = -np.inf
        self._tint()
        window.world.enter([actor])

    def update(self) -> bool:
        """Whether the picture has changed."""
        actor, original = self.actor, self.original
        if (latency := self._bar.latency.value() / 1000) != self.replica.latency:
            self.replica.close()
            self.replica = LocalReplica(self.intentions, latency)
            self._mover = self._new_mover()
        if is_changed := actor.form is not original.form:
            actor.wear(_member_of(original))
            self._tint()
        self.replica.update()
        if seen := self.replica.seen:
            is_changed |= self._mover.show(seen, self.replica.now, has_gait=not self._play(seen))
        if is_changed or self not in self._window.view.markings:
            spot = (actor.position - self._aside) * [1, 0, 1]
            ring = Stroke.ring(spot, 0.7 * actor.radius, (*_TINT, 0.9), actor.radius / 12)
            self._window.view.markings[self] = [ring]
        self._show_figures()
        return is_changed

    def end(self) -> None:
        self.replica.close()
        self._window.view.markings.pop(self, None)
        self._window.world.remove(self.actor)

    def _new_mover(self) -> Mover:
        mover = Mover(self.actor, self._gaits, self.replica.now)
        mover.ground = self._aside
        return mover

    def _play(self, seen: Intentions) -> bool:
        """Whether it plays a clip. Its time is the original's, as it is for everyone in a room."""
        actor, original, playing = self.actor, self.original, seen.animation
        is_going = seen.is_walked or bool(seen.navigation and self.replica.now < seen.navigation.end)
        if is_going or not playing:
            self._clip = None
            return False
        has_heard = (own := self.intentions.animation) and own.clip == playing.clip
        if has_heard and original not in self._window.player.runners.courses:
            if not original.clip:
                return False
            if self._clip is not original.clip or not actor.clip:
                self._clip = original.clip
                actor.play(original.clip, original.loop)
                self._window.player.refresh()
            actor.time = original.time
        return bool(actor.clip)

    def _tint(self) -> None:
        meshes = {level.mesh for node in self.actor.costume.nodes for level in node.levels}
        self.actor.highlight({mesh: np.ones(len(mesh.positions)) for mesh in meshes}, (*_TINT, 0.7))

    def _show_figures(self) -> None:
        replica, now = self.replica, self.intentions.session.now
        if now >= self._figures_at:
            self._figures_at = now + _FIGURES_SECONDS
            self._bar.figures.setText(
                f"Behind by {replica.distance:.2f} m     Off the path by {replica.off_path:.2f} m     "
                f"{replica.bits_a_second / 1000:.1f} kbit/s"
            )


def _member_of(actor: Actor) -> Member:
    return Member(actor.costume, actor.form, actor.clips)
