"""The one thing that Objects mode has chosen, and the commands on it."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from PIL import Image
from qtpy.QtCore import QObject, Signal

from tannery.errors import TanneryError
from tannery.model import Array
from tannery.project.notifications import notify
from tannery.project.plurals import counted
from tannery.stage.tiles.bench import Bench
from tannery.stage.tiles.editing import aiming
from tannery.stage.tiles.editing.adding import Adding
from tannery.tiles import editing, filling
from tannery.tiles.editing import NOUNS, Named, Thing
from tannery.tiles.level.model import ArtObject, Decal, Start, Volume
from tannery.tiles.views import view_axes
from tannery.tiles.voxels import TRILE_SIDE
from tannery.ui.waiting import wait_for

_PICTURES = "Pictures (*.png *.jpg *.jpeg)"
_WIDEST_NEW_DECAL = 4  # cells


class Selection(QObject):
    changed = Signal()

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._bench = bench
        self._key: tuple[type, str] | None = None
        self.step = 0.5  # cells, by which things move

    @property
    def thing(self) -> Thing | None:
        return editing.found(self._bench.draft.level, *self._key) if self._key else None

    def choose(self, thing: Thing | None) -> None:
        self._key = (type(thing), editing.name_of(thing)) if thing else None
        self._bench.window.viewport.update()
        self.changed.emit()

    def change(self, verb: str, new: Thing, gesture: object = None) -> None:
        if old := self.thing:
            level = editing.with_changed(self._bench.draft.level, old, new)
            self._bench.edit(_label(verb, new), level, gesture=gesture)
            self.choose(new)

    def add_art(self) -> None:
        Adding(self._bench, self.choose).art()

    def add_decal(self) -> None:
        for path in self._bench.window.opener.ask("Add Decal", _PICTURES):
            size = _pixels_of(path) / TRILE_SIDE
            width, height, _ = editing.vector([*size / max(size.max() / _WIDEST_NEW_DECAL, 1), 0])
            self._put(Decal(path.stem, path, size=(width, height)))

    def add_volume(self) -> None:
        self._put(Volume("Volume", (0, 0, 0), (1, 2, 1)))

    def copy(self) -> None:
        if (thing := self.thing) and not isinstance(thing, Start):
            right = view_axes(round(self._bench.window.view.camera.azimuth / 90))[0]
            self._add("Copy", editing.moved(thing, right))

    def remove(self) -> None:
        if (thing := self.thing) and not isinstance(thing, Start):
            self._bench.edit(_label("Remove", thing), editing.without(self._bench.draft.level, thing))
            self.choose(None)

    def fill(self, is_filling: bool) -> None:
        if isinstance(art := self.thing, ArtObject):
            level, kit = self._bench.draft.level, self._bench.draft.kit
            work = filling.filled if is_filling else filling.emptied
            after = wait_for(f"Measuring {art.name}", lambda: work(level, kit, art))
            self._bench.edit("Fill Art Object" if is_filling else "Empty Art Object", after)
            count = counted(abs(len(after.triles) - len(level.triles)), "invisible trile")
            notify("info", f"{'Placed' if is_filling else 'Removed'} {count}.")

    def _put(self, thing: Named) -> None:
        self._add("Add", aiming.set_down(thing, aiming.middle(self._bench), self.step))

    def _add(self, verb: str, thing: Named) -> None:
        level, thing = editing.with_added(self._bench.draft.level, thing)
        self._bench.edit(_label(verb, thing), level)
        self.choose(thing)
        self._bench.window.viewport.setFocus()


def _label(verb: str, thing: Thing) -> str:
    return f"{verb} {NOUNS[type(thing)].title()}"


def _pixels_of(path: Path) -> Array:
    try:
        with Image.open(path, formats=("PNG", "JPEG")) as picture:
            picture.verify()
            return np.array(picture.size, np.float64)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise TanneryError("this picture cannot be read", path, fix="Save it as a PNG file.") from None
