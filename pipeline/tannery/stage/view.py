"""A camera on a World, and the pictures that it takes."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from tannery.model import Array
from tannery.stage.actor import Actor
from tannery.stage.scene.camera import Camera
from tannery.stage.scene.costume import Level
from tannery.stage.scene.picking import Hit as Hit
from tannery.stage.scene.picking import first_hit
from tannery.stage.scene.strokes import Stroke
from tannery.stage.scene.surroundings import Surroundings
from tannery.stage.world import World

_EMPTY_STAGE = np.array([[-1.0, 0, -1], [1, 2, 1]])


class View:
    """Places in it are in logical pixels from the top left. `canvas` is one of rendercanvas."""

    def __init__(self, world: World, canvas: Any = None, size: tuple[int, int] = (1280, 720)) -> None:
        from tannery.stage.gpu.driver import require_gpu

        require_gpu()
        from tannery.stage.gpu.painter import Painter

        self.world = world
        self.camera = Camera(size)
        self.level: int | None = None  # one LOD for all, in place of switching by distance
        self.subject: Actor | None = None  # whoever stands between it and the camera is left out
        self.only: list[Actor] | None = None  # drawn in place of the world's
        self.markings: dict[object, list[Stroke]] = {}  # by whoever has made them
        self.scenery: Surroundings | None = None
        self._painter = Painter(canvas, size)
        self.frame()

    @property
    def size(self) -> tuple[int, int]:
        return self.camera.size

    @property
    def gpu_bytes(self) -> int:
        """Of the actors' buffers and textures, as last drawn."""
        return self._painter.crowd.bytes

    def resize(self, size: tuple[int, int], pixel_ratio: float = 1.0) -> None:
        self.camera.size = size
        self._painter.resize(size, pixel_ratio)

    def orbit(self, azimuth: float, elevation: float) -> None:
        """By degrees: the camera goes to its right, and up."""
        self.camera.orbit(azimuth, elevation)

    def pan(self, right: float, down: float) -> None:
        """The scene moves by that many pixels."""
        self.camera.pan(right, down)

    def zoom(self, factor: float) -> None:
        """Above 1 is closer."""
        self.camera.zoom(factor)

    def frame(self, subject: Iterable[Actor] | Array | None = None) -> None:
        """Actors, or a box (2, 3). With none, everyone and the scenery."""
        things: list[Any] = [] if subject is None else list(subject)
        if self.scenery and not things:
            self.camera.frame(np.array([self.scenery.box, *(actor.box for actor in self.world.actors)]))
            return
        things = things or self.world.actors
        if things and isinstance(things[0], Actor):
            self.camera.frame(np.array([actor.box for actor in things]))
        else:
            self.camera.frame(np.array(things or _EMPTY_STAGE, np.float64)[None])

    def levels(self, actor: Actor) -> list[Level]:
        """What this view shows of each of its pieces."""
        if self.level is not None:
            return [n.levels[min(self.level, len(n.levels) - 1)] for n in actor.costume.nodes if n.levels]
        return actor.levels(self.camera.distance_to(actor.centre))

    def draw(self) -> None:
        self._painter.markings.update([stroke for each in self.markings.values() for stroke in each])
        # The selection's rim would tint the one whose looks are being judged.
        marked = [actor for actor in self.world.selection if actor is not self.subject]
        self._painter.draw(self._shown(), marked, self.camera, self.scenery)

    def picture(self) -> Array:
        """(H, W, 4) bytes, drawn now."""
        self.draw()
        return self._painter.pixels()

    def pick(self, x: float, y: float) -> Hit | None:
        """None for the sky."""
        return first_hit(self._shown(), *self.camera.ray(x, y))

    def project(self, points: Array) -> Array:
        """(..., 2) pixels of points (..., 3) in the world."""
        return self.camera.project(np.asarray(points, np.float64))

    def shows(self, actor: Actor) -> bool:
        return not self._is_in_the_way(actor)

    def _shown(self) -> dict[Actor, list[Level]]:
        actors = self.only or [actor for actor in self.world.actors if not self._is_in_the_way(actor)]
        if self.level is not None or self.camera.is_orthographic:
            return {actor: self.levels(actor) for actor in actors}
        eye = self.camera.position.tolist()
        return {actor: actor.levels(math.dist(eye, actor.centre.tolist())) for actor in actors}

    def _is_in_the_way(self, actor: Actor) -> bool:
        if not self.subject or actor is self.subject:
            return False
        nearer = (actor.position - self.subject.position) @ self.camera.axes[2]
        return bool(nearer > self.subject.radius)
