"""Pictures of a character as a build would make it: shaped, with covered skin hidden and its layers on."""

from __future__ import annotations

import threading
from dataclasses import replace

import numpy as np
from PIL import Image as Pillow

from tannery.character import drawing
from tannery.character.drawing import Surface, View
from tannery.character.memo import Memo
from tannery.character.store import Store
from tannery.character.workshop import Workshop
from tannery.model import Array, Asset, Material
from tannery.project.notifications import collected
from tannery.wolfskin import Solution

_KEPT = 32
_TEXTURE_SIZE = 512
_HEADROOM = 1.06


class Portraits:
    """It remembers each step, so a moved slider or a turn redoes little. Threads take turns."""

    def __init__(self) -> None:
        self._workshop = Workshop(_KEPT, Store.of_user())
        self._surfaces: Memo[list[Surface]] = Memo(_KEPT)
        self._texels: Memo[tuple[Material, Array]] = Memo(_KEPT)
        self._frames: Memo[Array] = Memo(_KEPT)
        self._lock = threading.Lock()

    def draw(self, solution: Solution, size: int, view: View) -> Pillow.Image | None:
        """It warns of nothing: checking and building do that."""
        with self._lock, collected():
            parts = self._workshop.parts(solution)
            surfaces = [surface for part in parts for surface in self._surfaces_of(part.asset)]
            if not surfaces:
                return None
            whole = tuple(part.asset for part in self._workshop.shelf.parts(solution))
            # In the neutral shape's frame, a taller character looks taller.
            frame = self._frames.get(whole, lambda: _frame(whole))
            return drawing.draw_surfaces(surfaces, size, replace(view, frame=frame))

    def _surfaces_of(self, asset: Asset) -> list[Surface]:
        return self._surfaces.get(asset, lambda: list(drawing.surfaces_of(asset, {}, self._texels_of)))

    def _texels_of(self, material: Material) -> Array:
        # The material is kept too, so that no other gets its id.
        return self._texels.get(id(material), lambda: (material, drawing.texels_of(material, _TEXTURE_SIZE)))[
            1
        ]


def _frame(assets: tuple[Asset, ...]) -> Array:
    surfaces = (each for asset in assets for each in drawing.surfaces_of(asset, {}, lambda _: np.empty(0)))
    points = np.concatenate([surface.points for surface in surfaces]).reshape(-1, 3)
    low, high = points.min(axis=0), points.max(axis=0)
    high[1] = low[1] + (high[1] - low[1]) * _HEADROOM
    return np.array([low, high])
