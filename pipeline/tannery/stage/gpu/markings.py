"""Draws strokes: after the ground and before the actors, so that they need no depth."""

from __future__ import annotations

import numpy as np
import pygfx

from tannery.stage.scene.strokes import Stroke


class Markings:
    def __init__(self) -> None:
        material = pygfx.MeshBasicMaterial(
            color_mode="vertex", alpha_mode="blend", depth_test=False, depth_write=False, render_queue=1600
        )
        self.mesh = pygfx.Mesh(None, material, visible=False)
        self._strokes: list[Stroke] = []

    def update(self, strokes: list[Stroke]) -> None:
        if strokes == self._strokes:
            return
        self._strokes, self.mesh.visible = strokes, bool(strokes)
        if strokes:
            corners = [stroke.triangles().reshape(-1, 3) for stroke in strokes]
            inks = np.repeat([stroke.ink for stroke in strokes], [len(each) for each in corners], axis=0)
            inks[:, :3] **= 2.2  # vertex colours are linear
            self.mesh.geometry = pygfx.Geometry(
                positions=np.concatenate(corners).astype(np.float32),
                colors=inks.astype(np.float32),
                indices=np.arange(len(inks), dtype=np.int32).reshape(-1, 3),
            )
