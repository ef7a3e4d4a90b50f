"""The level's kit as thumbnails, and the settings of the trile in hand."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from qtpy.QtCore import QAbstractListModel, QModelIndex, QSize, Qt, Signal
from qtpy.QtGui import QColor, QIcon, QPixmap
from qtpy.QtWidgets import QLineEdit, QListView, QVBoxLayout, QWidget

from tannery.project.notifications import notify
from tannery.project.plurals import counted
from tannery.stage.tiles.bench import Bench
from tannery.stage.tiles.editing import fields
from tannery.stage.tiles.editing.adding import Adding
from tannery.stage.tiles.editing.collision import INKS, LABELS
from tannery.stage.tiles.editing.pictures import thumbnail
from tannery.tiles import editing
from tannery.tiles.kit import Art
from tannery.tiles.level.model import COLLISIONS, Trile
from tannery.ui import theme, widgets, wording
from tannery.ui.automator import parts
from tannery.ui.guarding import guarded

_ROLE = Qt.ItemDataRole
_SEARCHED_FROM = 13  # triles


class _Triles(QAbstractListModel):
    """A thumbnail is drawn when its row first shows."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.rows: list[tuple[str, Trile, Art | None]] = []
        self._invisible = theme.icon("cube_scan", "muted")

    def rowCount(self, parent: Any = None) -> int:
        return len(self.rows)

    def data(self, index: Any, role: int = _ROLE.DisplayRole) -> object:
        name, trile, art = self.rows[index.row()]
        if role == _ROLE.DecorationRole:
            return thumbnail(art) if art else self._invisible
        if role == _ROLE.ToolTipRole:
            source = wording.short(trile.asset) if trile.asset else "Invisible"
            return widgets.tip(f"{name}\n{source}\nCollision: {LABELS[trile.collision][0]}")
        if role == _ROLE.SizeHintRole:
            return QSize(theme.lines(4.9), theme.lines(4.4))
        return name if role == _ROLE.DisplayRole else None


class Palette(QWidget):
    clicked = Signal()

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench, self._model = bench, _Triles(self)
        self.view = QListView()
        self.view.setModel(self._model)
        self.view.setViewMode(QListView.ViewMode.IconMode)
        self.view.setMovement(QListView.Movement.Static)
        self.view.setResizeMode(QListView.ResizeMode.Adjust)
        self.view.setUniformItemSizes(True)
        self.view.setTextElideMode(Qt.TextElideMode.ElideLeft)  # slices differ in their ends
        self.view.setIconSize(QSize(1, 1) * theme.lines(3))
        self.view.setMinimumHeight(theme.lines(5))
        self.view.selectionModel().currentChanged.connect(self._current_changed)
        self.view.clicked.connect(self.clicked)
        self.search = QLineEdit()
        self.search.setPlaceholderText("Search")
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(guarded(self._show))
        self._empty = widgets.label("The kit is empty. Add triles, or make a new one.", "muted", wrap=True)
        self._settings = QWidget()
        self._add_settings()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(parts.row(parts.heading("Kit"), None, *self._tools()))
        for widget in (self._empty, self.search, self.view, self._settings):
            column.addWidget(widget, int(widget is self.view))
        self._is_showing = False
        bench.changed.connect(guarded(self._show))
        bench.chosen_changed.connect(guarded(self._show))
        self._show()

    def _tools(self) -> list[QWidget]:
        adding = Adding(self._bench)
        self._copy = parts.tool("Copy", "content_copy", "Copy this trile, to sculpt a variant", adding.copy)
        self._remove = parts.tool("Remove", "delete_outline", "Take it out of the level", self._take_out)
        return [
            parts.tool("Add...", "tray_arrow_down", "Add assets or MagicaVoxel files", adding.triles, True),
            parts.tool("New...", "plus", "Make a trile to sculpt", adding.new, True),
            parts.tool("Invisible", "cube_scan", "Add a trile that only collides", adding.invisible),
            self._copy,
            self._remove,
        ]

    def _add_settings(self) -> None:
        self.name = fields.Name(self._rename)
        self.collision = fields.choice(
            [], lambda index: self._change("Collision", collision=COLLISIONS[index])
        )
        for index, kind in enumerate(COLLISIONS):
            swatch = QPixmap(16, 16)
            swatch.fill(QColor(*INKS[kind]))
            self.collision.addItem(QIcon(swatch), LABELS[kind][0])
            self.collision.setItemData(index, LABELS[kind][1], _ROLE.ToolTipRole)
        tooltip = "Always draw what is behind it, and never leave that out of an export"
        self.see_through = fields.flag(
            "See-through", tooltip, lambda is_on: self._change("See-through", see_through=is_on)
        )
        form = parts.form(self._settings)
        form.addRow("Name", self.name)
        form.addRow("Collision", parts.row(self.collision, None, self.see_through))

    def _show(self) -> None:
        draft, chosen = self._bench.draft, self._bench.chosen_trile
        kit, is_long = draft.level.kit, len(draft.level.kit) >= _SEARCHED_FROM
        wanted = self.search.text().strip().casefold() * is_long
        rows = [
            (name, trile, draft.kit[trile.asset] if trile.asset else None)
            for name, trile in kit.items()
            if wanted in name.casefold()
        ]
        self._is_showing = True
        if (names := [row[0] for row in rows]) != [row[0] for row in self._model.rows]:
            self._model.beginResetModel()
            self._model.rows = rows
            self._model.endResetModel()
        elif rows != self._model.rows:
            self._model.rows = rows
            self._model.dataChanged.emit(self._model.index(0), self._model.index(len(rows) - 1))
        self.view.setCurrentIndex(self._model.index(names.index(chosen) if chosen in names else -1))
        self._is_showing = False
        self.search.setVisible(is_long)
        self._empty.setVisible(not kit)
        trile = kit.get(chosen)
        for widget in (self._settings, self._remove):
            widget.setEnabled(bool(trile))
        self._copy.setEnabled(bool(trile and trile.asset))
        self.name.put(chosen)
        if trile:
            self.collision.setCurrentIndex(COLLISIONS.index(trile.collision))
            self.collision.setToolTip(LABELS[trile.collision][1])
            self.see_through.setChecked(trile.see_through)

    def _current_changed(self, index: QModelIndex) -> None:
        if index.isValid() and not self._is_showing:
            self._bench.choose(self._model.rows[index.row()][0])

    def _change(self, what: str, **changes: Any) -> None:
        level, name = self._bench.draft.level, self._bench.chosen_trile
        self._bench.edit(f"Set {what}", editing.with_kind(level, name, replace(level.kit[name], **changes)))

    def _rename(self, name: str) -> None:
        bench = self._bench
        bench.edit("Rename Trile", editing.with_kind_renamed(bench.draft.level, bench.chosen_trile, name))
        bench.choose(name)

    def _take_out(self) -> None:
        level, name = self._bench.draft.level, self._bench.chosen_trile
        self._bench.edit("Remove from Kit", after := editing.without_kind(level, name))
        if gone := len(level.triles) - len(after.triles):
            notify("info", f"Removed '{name}' from {counted(gone, 'cell')}. Undo brings it back.")
