"""The pygfx scene behind a View."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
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

_MOST_RINGS = 256


class Painter:
    def __init__(self, canvas: Any, size: tuple[int, int]) -> None:
        self._canvas = canvas or RenderCanvas(size=size, pixel_ratio=1)
        self._renderer = pygfx.WgpuRenderer(self._canvas, pixel_scale=1, enable_events=False)
        self._camera = pygfx.PerspectiveCamera()
        self._rings = pygfx.Buffer(np.zeros((_MOST_RINGS, 4), np.float32))
        self._ground = Call(GroundMaterial(), {"rings": self._rings}, range(3))
        self.crowd = Crowd()
        self.markings = Markings()
        self._scene = pygfx.Scene()
        self._scene.add(self._ground, self.markings.mesh, self.crowd.group)

    def resize(self, size: tuple[int, int], pixel_ratio: float) -> None:
        if isinstance(self._canvas, RenderCanvas):
            self._canvas.set_pixel_ratio(pixel_ratio)
            self._canvas.set_logical_size(*size)

    def draw(self, shown: Mapping[Actor, list[Level]], selection: Sequence[Actor], camera: Camera) -> None:
        self.crowd.update(shown, set(selection))
        ringed = selection[:_MOST_RINGS]
        for row, actor in enumerate(ringed):
            self._rings.data[row] = *actor.centre[::2], actor.radius, 0
        self._rings.update_full()
        self._ground.material.set(focus=(*camera.target, camera.distance), ring_count=len(ringed))
        self._aim(camera)
        self._renderer.render(self._scene, self._camera)

    def pixels(self) -> Array:
        is_offscreen = isinstance(self._canvas, RenderCanvas)
        return np.asarray(self._canvas.draw() if is_offscreen else self._renderer.snapshot())

    def _aim(self, camera: Camera) -> None:
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = camera.axes.T, camera.position
        self._camera.local.matrix = matrix
        # pygfx's angle is that of the mean of width and height.
        self._camera.fov = np.degrees(2 * np.arctan(sum(camera.size) / 4 / camera.focal_length))
        self._camera.aspect = camera.size[0] / camera.size[1]
        self._camera.depth_range = camera.distance / 50, max(camera.distance * 100, 500)
