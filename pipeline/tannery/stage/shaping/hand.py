"""The mouse in Shape mode: what is under it, and what dragging there does."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from qtpy.QtCore import Qt
from qtpy.QtGui import QColor, QKeyEvent, QPainter

from tannery.character.hotspots import LEVELS, Control, Drag
from tannery.model import Array, Mesh
from tannery.stage.actor import Actor
from tannery.stage.shaping import overlay
from tannery.stage.shaping.drafts import try_on
from tannery.stage.tool import Pointer, Tool
from tannery.stage.view import Hit
from tannery.wolfskin.dna_list import name_of

if TYPE_CHECKING:
    from tannery.stage.shaping.tool import ShapeMode

_FINE = 0.25  # of the usual speed, with Shift
_STRENGTH = 0.34
_WORD_GAP = re.compile(r"(?<=[a-z])(?=[A-Z])|_")


@dataclass
class _Pull:
    drag: Drag
    metres_per_pixel: float
    right: float = 0.0
    up: float = 0.0
    values: dict[str, float] | None = None


class Hand(Tool):
    """Whatever it has no use for is the camera's, so a drag beside the character turns the view."""

    def __init__(self, mode: ShapeMode) -> None:
        self.control: Control | None = None  # under the cursor, without the sliders that a preset holds
        self._mode, self._view, self._viewport = mode, mode.window.view, mode.window.viewport
        self._at = Pointer(0, 0)
        self._pull: _Pull | None = None
        self._presets: list[str] = []
        self._lit: Actor | None = None

    @property
    def color(self) -> str:
        if self.control and not (self.control.x or self.control.y):
            return overlay.HELD
        return overlay.EXTREME if self._pull and self._pull.drag.at_extreme else overlay.GLOW

    @property
    def label(self) -> list[str]:
        """The region, and then what a drag does."""
        if not (control := self.control):
            return []
        axes = (("\u2194", control.x), ("\u2195", control.y))
        lines = [f"{arrow} {', '.join(_words(term.slider) for term in axis)}" for arrow, axis in axes if axis]
        return [control.region.name, *lines, *(f"Held by the preset {name}" for name in self._presets)]

    def hover(self, at: Pointer) -> bool:
        if self._mode.actor:
            self._point(at)
        return bool(self._mode.actor)

    def leave(self) -> None:
        self.cancel()
        self._show(None)

    def press(self, at: Pointer) -> bool:
        session = self._mode.session
        if not session or at.button != Qt.MouseButton.LeftButton or at.ctrl:
            return False
        hit, camera = self._point(at), self._view.camera
        if not (hit and self.control):
            return False
        if (self.control.x or self.control.y) and self._mode.company.may_drag(session):
            depth = float((camera.position - hit.point) @ camera.axes[2])
            depth = camera.distance if camera.is_orthographic else depth
            self._pull = _Pull(Drag(self.control, session.solution.sliders), depth / camera.focal_length)
        return True

    def drag(self, at: Pointer) -> None:
        pull, actor, session = self._pull, self._mode.actor, self._mode.session
        if not (pull and actor and session):
            return
        metres = pull.metres_per_pixel * (_FINE if at.shift else 1)
        pull.right += (at.x - self._at.x) * metres
        pull.up += (self._at.y - at.y) * metres
        self._at, pull.values = at, pull.drag.moved(pull.right, pull.up)
        try_on(actor, session, pull.values)
        self._mode.company.dragged(session, pull.values)
        self._light()

    def release(self, at: Pointer) -> None:
        pull, self._pull = self._pull, None
        if pull and pull.values:
            name, values = pull.drag.control.region.name, pull.values
            self._mode.edit(lambda session: session.set(f"Shape {name}", values))
        self._light()
        self.hover(at)

    def cancel(self) -> None:
        pull, self._pull = self._pull, None
        if pull and (session := self._mode.session):
            self._mode.company.drag_cancelled(session)
            self._mode.drafts.show(session)
            self._show(None)

    def click(self, at: Pointer) -> bool:
        """It keeps the character from running off, and the selection from being lost."""
        if not self._mode.actor:
            return False
        hit = self._view.pick(at.x, at.y)
        if at.button == Qt.MouseButton.RightButton:
            self._point(at)
            self._reset_region()
        elif hit and hit.actor:
            self._mode.window.world.selection = [hit.actor]
        return True

    def double_click(self, at: Pointer) -> bool:
        if not self._mode.actor or at.button != Qt.MouseButton.LeftButton:
            return False
        hit = self._view.pick(at.x, at.y)
        if hit and hit.actor is self._mode.actor:
            self._mode.go_closer(hit.point)
        else:
            self._mode.go_back()
        return True

    def key(self, event: QKeyEvent) -> bool:
        if not self._mode.actor or event.key() != Qt.Key.Key_Escape:
            return False
        if self._pull:
            self.cancel()
        elif not event.isAutoRepeat():
            self._mode.leave()
        return True

    def paint(self, painter: QPainter) -> None:
        if label := self.label:
            overlay.paint_label(painter, self._at.x, self._at.y, label[0], "\n".join(label[1:]), self.color)

    def look_again(self) -> None:
        """For a cursor that has not moved, though the level or the character has changed."""
        if self.control and not self._pull:
            self._point(self._at)

    def _point(self, at: Pointer) -> Hit | None:
        self._at, hit = at, self._view.pick(at.x, at.y)
        self._show(self._control(hit) if hit else None)
        return hit

    def _control(self, hit: Hit) -> Control | None:
        actor, kit, session = self._mode.actor, self._mode.kit, self._mode.session
        if not (actor and kit and session and hit.actor is actor and hit.mesh and hit.weights is not None):
            return None
        camera = self._view.camera
        x, _, z = camera.axes[2] if camera.is_orthographic else camera.position - hit.point
        angle = (math.degrees(math.atan2(x, z) - actor.heading) + 180) % 360 - 180
        # Where this level has nothing, a finer one is better than a dead spot.
        for level in LEVELS[LEVELS.index(self._mode.level) :]:
            found = kit.hotspots.at(hit.slot, hit.mesh, hit.face, hit.weights, level, angle)
            if found and not self._is_a_slip(found, hit):
                held, terms = session.presets, (*found.x, *found.y)
                self._presets = sorted({name_of(held[t.slider]) for t in terms if t.slider in held})
                free = [tuple(t for t in axis if t.slider not in held) for axis in (found.x, found.y)]
                return replace(found, x=free[0], y=free[1])
        return None

    def _is_a_slip(self, control: Control, hit: Hit) -> bool:
        """Whoever just misses a feature of the face does not mean to change the body, out of the picture."""
        actor, kit = self._mode.actor, self._mode.kit
        if not (actor and kit) or self._mode.level == "top" or control.region.level != "top":
            return False
        is_of_face = any(term.slider in kit.face.sliders for term in (*control.x, *control.y))
        return not is_of_face and kit.is_on_face(actor, hit.point)

    def _show(self, control: Control | None) -> None:
        before, self.control = self.control, control
        if control:
            self._viewport.setCursor(overlay.cursor(control.cursor if control.x or control.y else "held"))
        elif before:
            self._viewport.unsetCursor()
        if _glow(before) is not _glow(control) or (control and self._lit is not self._mode.actor):
            self._light()
        elif control:
            self._viewport.update()

    def _light(self) -> None:
        if self._lit:
            self._lit.highlight(None)
        self._lit = self._mode.actor if self.control else None
        if self._lit:
            color = QColor(self.color)
            self._lit.highlight(_glow(self.control), (color.redF(), color.greenF(), color.blueF(), _STRENGTH))
        self._viewport.redraw()

    def _reset_region(self) -> None:
        if control := self.control:
            names = [term.slider for term in control.region.terms]
            self._mode.edit(lambda session: session.reset(f"Reset {control.region.name}", names))


def _glow(control: Control | None) -> dict[Mesh, Array] | None:
    return control.highlight if control else None


def _words(slider: str) -> str:
    return _WORD_GAP.sub(" ", slider).capitalize()
