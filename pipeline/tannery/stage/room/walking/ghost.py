"""A tinted double that shows what a local replica sees, and the bar that sets its latency."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from qtpy.QtWidgets import QHBoxLayout, QSizePolicy, QSpinBox, QWidget

from tannery.animation.rotations import yaw
from tannery.geometry.transforms import compose, normalized
from tannery.model import Array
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
_BEHIND = 0.08  # of the character's radius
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
    """It shows only where it differs from its original. A ring marks its place."""

    def __init__(
        self, window: StageWindow, bar: ReplicaBar, gaits: Gaits, original: Actor, intentions: Intentions
    ) -> None:
        self.original, self.intentions = original, intentions
        self.replica = LocalReplica(intentions, bar.latency.value() / 1000)
        self.actor = actor = window.world.recruit(_member_of(original))
        actor.is_private = actor.is_copy = True
        actor.alias = f"Replica of {original.name}"
        actor.position, actor.heading, actor.mount = original.position, original.heading, self._placement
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
        if is_changed := is_changed or self not in self._window.view.markings:
            spot = actor.position * [1, 0, 1]
            ring = Stroke.ring(spot, 0.7 * actor.radius, (*_TINT, 0.9), actor.radius / 12)
            self._window.view.markings[self] = [ring]
        self._show_figures()
        return is_changed

    def end(self) -> None:
        self.replica.close()
        self._window.view.markings.pop(self, None)
        self._window.world.remove(self.actor)

    def _new_mover(self) -> Mover:
        self.actor.position = self.actor.position * [1, 0, 1]
        return Mover(self.actor, self._gaits, self.replica.now)

    def _placement(self) -> Array:
        """A little further from the camera, or the two would flicker where they coincide."""
        actor = self.actor
        away = actor.position - self._window.view.camera.position
        position = actor.position + normalized(away) * _BEHIND * actor.radius
        placement: Array = compose(position, yaw(actor.heading), np.ones(3))
        return placement

    def _play(self, seen: Intentions) -> bool:
        """Whether it plays a clip, or is in the rest pose. Its time is the original's, as in a room."""
        actor, original, playing = self.actor, self.original, seen.animation
        is_going = seen.is_walked or bool(seen.navigation and self.replica.now < seen.navigation.end)
        if not (is_going or playing or original.clip or original.is_posed):
            if actor.clip or actor.is_posed:
                actor.play(None)
                self._window.viewport.redraw()
            return True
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
