"""Objects mode's tab: the list of things, and a form for the chosen one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from qtpy.QtWidgets import QListWidget, QListWidgetItem, QSizePolicy, QVBoxLayout, QWidget

from tannery.stage.tiles.bench import Bench
from tannery.stage.tiles.editing import fields, markers
from tannery.stage.tiles.editing.place_page import FARTHEST
from tannery.stage.tiles.editing.selection import Selection
from tannery.tiles import editing
from tannery.tiles.editing import Thing
from tannery.tiles.level.model import ArtObject, Decal, Start, Volume
from tannery.tiles.views import VIEW_NAMES
from tannery.ui import theme, widgets, wording
from tannery.ui.automator import parts
from tannery.ui.guarding import guarded

_ICONS: dict[type, str] = {
    Start: "flag_outline",
    ArtObject: "pine_tree_variant_outline",
    Decal: "image_outline",
    Volume: "select",
}
_STEPS = {"1 cell": 1.0, "1/2 cell": 0.5, "1/4 cell": 0.25, "1/16 cell": 1 / 16}
_SMALLEST = 0.01


class ObjectsPage:
    def __init__(self, page: QWidget, bench: Bench, selection: Selection) -> None:
        self._bench, self._selection = bench, selection
        self._icons = {kind: theme.icon(name) for kind, name in _ICONS.items()}
        self._listed: list[tuple[type, str]] = []
        self.list = QListWidget()
        self.list.setMinimumHeight(theme.lines(4))
        self.list.setToolTip("Double-click to bring it into view")
        self.list.currentRowChanged.connect(guarded(self._choose))
        self.list.itemDoubleClicked.connect(guarded(self._frame))
        self.snap = fields.choice(list(_STEPS), self._set_step)
        self.snap.setCurrentIndex(list(_STEPS.values()).index(selection.step))
        self._copy = parts.tool("Copy", "content_copy", "Make a copy beside it (Ctrl+D)", selection.copy)
        self._remove = parts.tool("Remove", "delete_outline", "Remove it (Delete)", selection.remove)
        adders = (
            parts.tool(
                "Art...", _ICONS[ArtObject], "Add an asset or a MagicaVoxel file", selection.add_art, True
            ),
            parts.tool("Decal...", _ICONS[Decal], "Add a picture on a plane", selection.add_decal, True),
            parts.tool(
                "Volume", _ICONS[Volume], "Add a box for scripts to watch", selection.add_volume, True
            ),
        )
        column = QVBoxLayout(page)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(parts.row(*adders, None))
        column.addWidget(self.list, 1)
        column.addLayout(parts.row(widgets.label("Move by"), self.snap, None, self._copy, self._remove))
        self.forms: dict[type, _Form] = {}  # made when first needed
        self._column = column
        bench.changed.connect(guarded(self._show))
        selection.changed.connect(guarded(self._show))
        self._show()

    def _show(self) -> None:
        things, chosen = editing.things(self._bench.draft.level), self._selection.thing
        self.list.blockSignals(True)
        if (listed := [(type(each), editing.name_of(each)) for each in things]) != self._listed:
            self._listed = listed
            self.list.clear()
            for kind, name in listed:
                self.list.addItem(QListWidgetItem(self._icons[kind], name))
        self.list.setCurrentRow(things.index(chosen) if chosen else -1)
        self.list.blockSignals(False)
        for button in (self._copy, self._remove):
            button.setEnabled(bool(chosen) and not isinstance(chosen, Start))
        if chosen and type(chosen) not in self.forms:
            self.forms[type(chosen)] = form = _Form(self._selection, type(chosen))
            self._column.addWidget(form)
        for kind, form in self.forms.items():
            form.setVisible(kind is type(chosen))
        if chosen:
            self.forms[type(chosen)].put(chosen)

    def _choose(self) -> None:
        row = self.list.currentRow()
        self._selection.choose(editing.things(self._bench.draft.level)[row] if row >= 0 else None)

    def _frame(self) -> None:
        if thing := self._selection.thing:
            draft = self._bench.draft
            self._bench.window.frame(
                (markers.box_of(thing, draft) + np.array([[-2], [2]])) * draft.level.cell_size
            )

    def _set_step(self, index: int) -> None:
        self._selection.step = list(_STEPS.values())[index]


class _Form(QWidget):
    def __init__(self, selection: Selection, kind: type) -> None:
        super().__init__()
        self._selection, self._rows = selection, parts.form(self)
        self._showers: list[Callable[[Any], object]] = []
        self.fields: dict[str, QWidget] = {}  # by their labels
        if kind is not Start:
            name = fields.Name(lambda text: self._set("Rename", "name", text))
            self._add("Name", name, lambda thing: name.put(thing.name))
        place = fields.Numbers(self._move, -FARTHEST, FARTHEST, 0.5)
        label = "Corner" if kind is Volume else "Position"
        self._add(label, place, lambda thing: place.put(editing.place_of(thing).tolist()))
        {Start: self._start, ArtObject: self._art, Decal: self._decal, Volume: self._volume}[kind]()

    def put(self, thing: Thing) -> None:
        for show in self._showers:
            show(thing)

    def _start(self) -> None:
        view = fields.choice([name.title() for name in VIEW_NAMES], partial(self._set, "Turn", "view"))
        self._add("View", view, lambda start: view.setCurrentIndex(start.view % 4))
        self._number("Hour", "hour", 0, 23.99, 0.5)

    def _art(self) -> None:
        self._number("Turn", "turn", -360, 360, 15)
        self._number("Scale", "scale", _SMALLEST, 1000, 0.1)
        self._file("asset")
        tooltip = "Give it collision: put an invisible trile into each free cell that it takes up"
        fill = widgets.button("Fill with Invisible Triles", partial(self._selection.fill, True), "", tooltip)
        tooltip = "Take the invisible triles out of its cells, as before moving it"
        self._rows.addRow(
            parts.row(fill, widgets.button("Empty", partial(self._selection.fill, False), "", tooltip))
        )

    def _decal(self) -> None:
        size = fields.Numbers(
            lambda sides: self._set("Resize", "size", tuple(sides)),
            _SMALLEST,
            FARTHEST,
            0.25,
            ("Width", "Height"),
        )
        self._add("Size", size, lambda decal: size.put(decal.size))
        self._number("Turn", "turn", -360, 360, 15)
        self._number("Tilt", "tilt", -360, 360, 15)
        self._flag("Both sides", "double_sided", "It also shows from behind")
        self._file("image")

    def _volume(self) -> None:
        size = fields.Numbers(self._resize, _SMALLEST, FARTHEST, 0.5)
        self._add("Size", size, lambda volume: size.put(np.subtract(volume.high, volume.low).tolist()))
        self._flag("Enabled", "enabled", "When the level starts. A script can switch it")

    def _add(self, label: str, field: QWidget, show: Callable[[Any], object]) -> None:
        self.fields[label] = field
        self._rows.addRow(label, field)
        self._showers.append(show)

    def _number(self, label: str, key: str, low: float, high: float, step: float) -> None:
        number = fields.Number(partial(self._set, "Edit", key), low, high, step)
        self._add(label, number, lambda thing: number.put(getattr(thing, key)))

    def _flag(self, label: str, key: str, tooltip: str) -> None:
        box = fields.flag("", tooltip, partial(self._set, "Edit", key))
        self._add(label, box, lambda thing: box.setChecked(getattr(thing, key)))

    def _file(self, key: str) -> None:
        def show(thing: Thing) -> None:
            label.setText(getattr(thing, key).name)
            label.setToolTip(widgets.tip(wording.short(getattr(thing, key))))

        label = widgets.label(tone="muted")
        label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._add("File", label, show)

    def _set(self, verb: str, key: str, value: Any) -> None:
        if thing := self._selection.thing:
            self._selection.change(verb, replace(thing, **{key: value}))

    def _move(self, place: list[float]) -> None:
        if thing := self._selection.thing:
            self._selection.change("Move", editing.moved(thing, place - editing.place_of(thing)))

    def _resize(self, size: list[float]) -> None:
        if isinstance(volume := self._selection.thing, Volume):
            self._set("Resize", "high", editing.vector(np.add(volume.low, size)))
