"""Shows the whole level, or one of its assets alone."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from qtpy.QtWidgets import QComboBox

from tannery import gamex
from tannery.stage.scene.camera import Camera
from tannery.stage.tiles.bench import Bench
from tannery.tiles.level.model import ArtObject, Level
from tannery.ui.guarding import guarded

_FROM_ABOVE = 35.0, 25.0  # degrees around and up, from which three sides show
_ELBOW_ROOM = 0.75


class Subjects:
    def __init__(self, bench: Bench, box: QComboBox) -> None:
        self._bench, self._box = bench, box
        self.alone: Path | None = None
        self._paths: list[Path | None] = []
        self._camera_before: Camera | None = None
        box.activated.connect(guarded(lambda: self.show(self._paths[box.currentIndex()])))

    def refresh(self) -> None:
        if (paths := [None, *self._bench.draft.level.assets]) != self._paths:
            self._paths = paths
            self._box.clear()
            self._box.addItems([f"{gamex.asset_name(p)} alone" if p else "The whole level" for p in paths])
        if self.alone in paths:
            self._box.setCurrentIndex(paths.index(self.alone))
        else:
            self.show(None)

    def show(self, path: Path | None) -> None:
        if path == self.alone:
            return
        bench, view, self.alone = self._bench, self._bench.window.view, path
        bench.stand_in = Level(bench.draft.level.cell_size, art=(ArtObject("", path),)) if path else None
        bench.show_draft()
        if path:
            self._camera_before = self._camera_before or replace(view.camera)
            view.camera.is_orthographic = False
            view.camera.azimuth, view.camera.elevation = _FROM_ABOVE
            view.frame(bench.scenery.box)
            view.zoom(_ELBOW_ROOM)
        elif before := self._camera_before:
            vars(view.camera).update(vars(replace(before, size=view.size)))
            self._camera_before = None
