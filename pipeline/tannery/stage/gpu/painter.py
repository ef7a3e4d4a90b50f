"""The pygfx scene behind a View."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pygfx
from rendercanvas.offscreen import RenderCanvas

from tannery.model import Array
from tannery.stage.actor import Actor
from tannery.stage.gpu.crowd import Crowd
from tannery.stage.gpu.markings import Markings
from tannery.stage.gpu.shaders import Call, GroundMaterial
from tannery.stage.scene.camera import Camera
from tannery.stage.scene.costume import Level
from tannery.stage.scene.surroundings import Surroundings

_MOST_RINGS = 256


class Painter:
    def __init__(self, canvas: Any, size: tuple[int, int]) -> None:
        self._canvas = canvas or RenderCanvas(size=size, pixel_ratio=1)
        self._renderer = pygfx.WgpuRenderer(self._canvas, pixel_scale=1, enable_events=False)
        self._camera = pygfx.PerspectiveCamera()
        self._camera.local.state_basis = "matrix"  # through a quaternion, a quarter turn would not be exact
        self._rings = pygfx.Buffer(np.zeros((_MOST_RINGS, 4), np.float32))
        self._ground = Call(GroundMaterial(), {"rings": self._rings}, range(3))
        self.crowd = Crowd()
        self.markings = Markings()
        self._scene = pygfx.Scene()
        self._scenery = pygfx.Group()
        self._scene.add(self._ground, self.markings.mesh, self.crowd.group, self._scenery)
        self._smoothing = self._renderer.effect_passes

    def resize(self, size: tuple[int, int], pixel_ratio: float) -> None:
        if isinstance(self._canvas, RenderCanvas):
            self._canvas.set_pixel_ratio(pixel_ratio)
            self._canvas.set_logical_size(*size)

    def draw(
        self,
        shown: Mapping[Actor, list[Level]],
        selection: Sequence[Actor],
        camera: Camera,
        scenery: Surroundings | None = None,
    ) -> None:
        self.crowd.update(shown, set(selection), scenery)
        self._surround(camera, scenery)
        ringed = selection[:_MOST_RINGS]
        for row, actor in enumerate(ringed):
            self._rings.data[row] = *actor.centre[::2], actor.radius, 0
        self._rings.update_full()
        self._ground.material.set(focus=(*camera.target, camera.distance), ring_count=len(ringed))
        self._aim(camera, _depth_range(camera, shown, scenery))
        self._renderer.render(self._scene, self._camera)

    def pixels(self) -> Array:
        is_offscreen = isinstance(self._canvas, RenderCanvas)
        return np.asarray(self._canvas.draw() if is_offscreen else self._renderer.snapshot())

    def _surround(self, camera: Camera, scenery: Surroundings | None) -> None:
        self._ground.visible = scenery is None
        objects = (scenery.objects(camera),) if scenery else ()
        if self._scenery.children != objects:
            self._scenery.clear()
            self._scenery.add(*objects)
        # Smoothing would round the corners of pixel art that is seen from the side.
        is_side_on = camera.is_orthographic and camera.elevation == 0
        for step in self._smoothing:
            step.enabled = not (scenery and is_side_on)

    def _aim(self, camera: Camera, depth_range: tuple[float, float]) -> None:
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = camera.axes.T, camera.position
        self._camera.local.matrix = matrix
        self._camera.depth_range = depth_range
        if camera.is_orthographic:
            self._camera.fov = 0
            scale = camera.distance / camera.focal_length
            self._camera.width, self._camera.height = (side * scale for side in camera.size)
            return
        # pygfx's angle is that of the mean of width and height.
        self._camera.fov = np.degrees(2 * np.arctan(sum(camera.size) / 4 / camera.focal_length))
        self._camera.aspect = camera.size[0] / camera.size[1]


def _depth_range(
    camera: Camera, actors: Iterable[Actor], scenery: Surroundings | None
) -> tuple[float, float]:
    reach = float(np.linalg.norm(abs(scenery.box - camera.target).max(0))) if scenery else 0.0
    if not camera.is_orthographic:
        return camera.near, max(camera.distance * 100, 500, camera.distance + 2 * reach)
    spans = (math.dist(actor.centre, camera.target) + 10 * actor.radius for actor in actors)
    reach = 2 * max([reach, camera.distance, *spans])
    return camera.distance - reach, camera.distance + reach
