"""Films the README's picture in the Stage's real window, with real mouse events.

    tannery demo DEMO --no-render
    python benchmarks/stage_picture.py DEMO docs/stage.webp

It needs no display, and takes a few minutes when drawn in software. It changes nothing in the project.
"""

from __future__ import annotations

import argparse
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from qtpy.QtCore import QEvent, QPoint, QPointF, Qt
from qtpy.QtGui import QImage, QMouseEvent, QPainter
from qtpy.QtWidgets import QApplication, QSplitter

from tannery.model import Array
from tannery.project.project import project_for
from tannery.stage.window import StageWindow
from tannery.ui import application, preferences, tasks, theme
from tannery.wolfskin import Library

SIZE = 1040, 640
FRAME_MS = 90
# Where the cast stand, across and in depth. The first is shaped.
PLACES = {
    "Ada": (0, 0),
    "Bruno": (-0.95, -1.2),
    "Cleo": (0.85, -1.0),
    "Dorian": (-1.85, -2.1),
    "Emeka": (1.8, -2.3),
    "Freya": (-1.95, -0.2),
    "Gita": (2.45, -0.9),
    "Hugo": (1.55, -0.1),
}
LEFT, _NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton


class Film:
    def __init__(self, window: StageWindow, every: int) -> None:
        self.window, self.camera, self.frames = window, window.view.camera, list[Image.Image]()
        self.cursor: Array | None = None
        self.stride = 0.0  # of a walk cycle, for each frame. A crowd that stands still costs no bytes.
        self._every, self._count = every, 0

    def shoot(self, count: int = 1) -> None:
        for _ in range(count):
            self.walk(self.stride)
            self._count += 1
            if (self._count - 1) % self._every == 0:
                self.frames.append(self._grab())

    def walk(self, share: float) -> None:
        """On the spot."""
        for actor in (actor for actor in self.window.world.actors if actor.clip):
            actor.advance(share * actor.duration)
            (x, z), centre = PLACES[actor.name], actor.centre
            actor.position = actor.position + np.array([x - centre[0], 0, z - centre[2]])
            self.window.viewport.redraw()

    def fly(self, shot: Array, count: int) -> None:
        """To a camera's target, distance, azimuth and elevation."""
        camera, self.cursor = self.camera, None
        mouse(self.window, "MouseMove", np.zeros(2))
        start = np.array([*camera.target, camera.distance, camera.azimuth, camera.elevation])
        for now in _eased(start, shot, count):
            camera.target, (camera.distance, camera.azimuth, camera.elevation) = now[:3], now[3:]
            self.window.viewport.redraw()
            self.shoot()

    def drag(self, point: Array, *ways: tuple[float, float]) -> None:
        """From a place on the character, through offsets in pixels."""
        start = self.window.view.project(point)
        self._glide(start, 3, _NONE)
        mouse(self.window, "MouseButtonPress", start, LEFT, LEFT)
        for way in ways:
            self._glide(start + way, 6, LEFT)
            self.shoot()
        mouse(self.window, "MouseButtonRelease", start + ways[-1], LEFT)

    def _glide(self, end: Array, count: int, down: Any) -> None:
        for place in _eased(end if self.cursor is None else self.cursor, end, count):
            self.cursor = place
            mouse(self.window, "MouseMove", place, down=down)
            self.shoot()

    def _grab(self) -> Image.Image:
        viewport, picture = self.window.viewport, self.window.grab()
        # A grab leaves the cursor out.
        if self.cursor is not None and not (shape := viewport.cursor().pixmap()).isNull():
            painter = QPainter(picture)
            corner = QPoint(*(self.cursor - shape.width() / 2).astype(int).tolist())
            painter.drawPixmap(viewport.mapTo(self.window, corner), shape)
            painter.end()
        image = picture.toImage().convertToFormat(QImage.Format.Format_RGBX8888)
        return Image.frombytes("RGBX", (image.width(), image.height()), bytes(image.bits())).convert("RGB")


def _eased(start: Array, end: Array, count: int) -> Iterator[Array]:
    for share in np.linspace(0, 1, count + 1)[1:]:
        yield start + (end - start) * share * share * (3 - 2 * share)


def mouse(window: StageWindow, kind: str, place: Array, button: Any = _NONE, down: Any = _NONE) -> None:
    point, keys = QPointF(*map(float, place)), Qt.KeyboardModifier.NoModifier
    event = QMouseEvent(getattr(QEvent.Type, kind), point, point, button, down, keys)
    QApplication.sendEvent(window.viewport, event)


def settle() -> None:
    QApplication.processEvents()
    while tasks.running:
        time.sleep(0.01)
        QApplication.processEvents()


def film(demo: Path, every: int) -> list[Image.Image]:
    application.start()
    theme.use_colors(theme.DARK)
    window = StageWindow(Library(project_for(demo)))
    window.resize(*SIZE)
    window.show()
    if splitter := window.findChild(QSplitter):
        splitter.setSizes([1, 0])
    cast = {actor.name: actor for actor in window.world.open("crowds/Cast.list.wsk")}
    for number, (name, (x, z)) in enumerate(PLACES.items()):
        actor = cast[name]
        actor.position, actor.heading = np.array([x, 0.0, z]), -0.12 * x
        actor.play("Walk_Cycle")
        actor.time = 0.37 * number % 1 * actor.duration
    window.player.pause()
    mode: Any = window.attached["shaping.tool"]
    mode.enter(ada := cast["Ada"])
    settle()
    mode.set_level("macro")
    head = mode.kit.face_box(ada).mean(axis=0)
    close, wide = np.array([*head - [0, 0.06, 0], 1.55, 0, 2]), np.array([0, 0.88, -0.6, 4.9, 0, 7])
    movie = Film(window, every)
    movie.fly(close, 1)
    movie.frames.clear()
    movie.drag(head + np.array([0.012, -0.065, 0.19]), (80, 0), (14, -4))
    movie.drag(head + np.array([0.075, -0.02, 0.15]), (-14, 50), (6, -45))
    movie.drag(head + np.array([0.11, -0.085, 0.12]), (60, 0))
    mode.set_level("top")
    movie.stride = 2 / 33  # two whole cycles in the frames that are left, so that the film loops
    movie.fly(wide, 7)
    movie.drag(head + np.array([0.17, -0.3, 0.04]), (62, 0), (-12, 0))
    movie.shoot(2)
    mode.edit(lambda session: session.revert())
    mode.set_level("macro")
    movie.fly(close, 7)
    window.shut()
    return movie.frames


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("demo", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--every", type=int, default=1, help="draw only every Nth frame, for a quick look")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        os.environ[preferences.VARIABLE] = str(Path(folder) / "preferences.json")
        first, *rest = film(given.demo.resolve(), given.every)
    # With no key frames, what stands still is stored once.
    packing: dict[str, Any] = {"quality": 86, "method": 4, "kmin": 0, "kmax": 0}
    first.save(given.output, save_all=True, append_images=rest, duration=FRAME_MS * given.every, **packing)
    print(f"{given.output}: {len(rest) + 1} frames, {given.output.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
