"""Who is on stage, and what the selected one is made of."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from qtpy.QtCore import QSignalBlocker, Qt
from qtpy.QtGui import QColor, QIcon
from qtpy.QtWidgets import (
    QAbstractItemView,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QSplitter,
    QTreeWidget,
    QVBoxLayout,
    QWidget,
)

from tannery import gamex
from tannery.project.plurals import counted
from tannery.stage.actor import Actor
from tannery.stage.scene.costume import Level
from tannery.ui import tables, theme, widgets, wording
from tannery.ui.guarding import guarded

if TYPE_CHECKING:
    from tannery.stage.window import StageWindow

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LONGEST_BADGE = 16


class Badge(NamedTuple):
    icon: str
    color: QColor
    text: str
    tooltip: str


class CastPanel(QSplitter):
    def __init__(self, window: StageWindow) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._window = window
        self._listed: list[Actor] = []
        self._levels: list[Level] | None = None
        self.actors = _table(["Name", ""], "Click to select, and double-click to frame")
        self.actors.setColumnHidden(1, True)
        self._badges: Mapping[Path, Badge] = {}
        self.actors.setHeaderHidden(True)
        self.actors.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.actors.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.actors.itemSelectionChanged.connect(guarded(self._select))
        self.actors.itemDoubleClicked.connect(guarded(window.frame))
        self.parts = _table(["Part", "LOD", "Triangles"], "What the selection shows from this distance")
        self.parts.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.parts.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._count, self.summary = widgets.label(tone="muted"), widgets.label(tone="muted")
        self.addWidget(_section("On Stage", self._count, self.actors))
        self.addWidget(_section("Parts", self.summary, self.parts))
        self.setChildrenCollapsible(False)
        window.changed.connect(guarded(self._list_actors))
        window.viewport.drawn.connect(guarded(self._list_parts), Qt.ConnectionType.QueuedConnection)
        self._list_actors()

    def mark_unsaved(self, files: Collection[Path]) -> None:
        for actor, row in zip(self._listed, tables.rows(self.actors), strict=True):
            row.setText(0, f"{actor.name} *" if actor.source in files else actor.name)

    def show_badges(self, badges: Mapping[Path, Badge]) -> None:
        """Beside the names of these files' actors."""
        self._badges = badges
        self.actors.setColumnHidden(1, not badges)
        icons = {path: theme.icon(badge.icon, badge.color) for path, badge in badges.items()}
        for actor, row in zip(self._listed, tables.rows(self.actors), strict=True):
            badge = badges.get(actor.source)
            row.setIcon(1, icons.get(actor.source, QIcon()))
            row.setText(1, badge.text[:_LONGEST_BADGE] if badge else "")
            row.setToolTip(1, widgets.tip(badge.tooltip) if badge else "")

    def _select(self) -> None:
        rows = sorted(index.row() for index in self.actors.selectionModel().selectedRows())
        self._window.world.selection = [self._listed[row] for row in rows]

    def _list_actors(self) -> None:
        world, blocker = self._window.world, QSignalBlocker(self.actors)
        if world.actors != self._listed:
            self._listed = list(world.actors)
            self.actors.clear()
            icons = {True: theme.icon("account_outline"), False: theme.icon("cube_outline")}
            for actor in self._listed:
                row = tables.add_row(self.actors, [actor.name])
                row.setIcon(0, icons[bool(actor.solution)])
                row.setToolTip(0, widgets.tip(wording.short(actor.source)))
            if self._badges:
                self.show_badges(self._badges)
        selection = world.selection
        for actor, row in zip(self._listed, tables.rows(self.actors), strict=True):
            if row.isSelected() != (actor in selection):
                row.setSelected(actor in selection)
                if selection[-1:] == [actor]:
                    self.actors.scrollToItem(row)
        blocker.unblock()
        self._count.setText(f"{len(self._listed):,}" if self._listed else "Nothing yet")
        self._list_parts()

    def _list_parts(self) -> None:
        actor = next(reversed(self._window.world.selection), None)
        levels = self._window.view.levels(actor) if actor else []
        if levels == self._levels:
            return
        self._levels = levels
        self.parts.clear()
        if not actor:
            self.summary.setText("Nothing is selected")
            return
        triangles, lods = Counter[int](), Counter[int]()
        for node, level in zip((node for node in actor.costume.nodes if node.levels), levels, strict=True):
            triangles[node.part] += int((level.mesh.face_sizes - 2).sum())
            lods[node.part] = max(lods[node.part], node.levels.index(level))
        for number, count in triangles.items():
            solved = actor.parts[number].solved
            row = tables.add_row(self.parts, [gamex.asset_name(solved.path), str(lods[number]), f"{count:,}"])
            row.setToolTip(0, widgets.tip(": ".join(filter(None, (solved.slot, wording.short(solved.path))))))
            for column in (1, 2):
                row.setTextAlignment(column, _RIGHT)
        self.summary.setText(counted(sum(triangles.values()), "triangle"))


def _table(columns: list[str], tooltip: str) -> QTreeWidget:
    table = QTreeWidget()
    table.setHeaderLabels(columns)
    table.setRootIsDecorated(False)
    table.setUniformRowHeights(True)
    table.setToolTip(tooltip)
    table.header().setStretchLastSection(False)
    table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    return table


def _section(title: str, note: QLabel, table: QTreeWidget) -> QWidget:
    section, heading, row = QWidget(), widgets.label(title), QHBoxLayout()
    font = heading.font()
    font.setBold(True)
    heading.setFont(font)
    row.addWidget(heading, 1)
    row.addWidget(note)
    column = QVBoxLayout(section)
    column.setContentsMargins(*map(theme.lines, (0.2, 0.4, 0.5, 0.3)))
    column.addLayout(row)
    column.addWidget(table)
    return section
