"""A mesh's levels of detail, a row for each."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import replace

from qtpy.QtCore import Qt, Signal
from qtpy.QtWidgets import (
    QAbstractItemView,
    QDoubleSpinBox,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QToolButton,
)

from tannery.lods.status import LodStatus
from tannery.lods.wishes import LEAST_RATIO, LevelWish
from tannery.ui import theme, widgets
from tannery.ui.guarding import guarded
from tannery.ui.node_editor import marks

_HEADINGS = {
    "": "",
    "Level": "LOD 0 is the full mesh",
    "Keep": "How many of LOD 0's triangles it aims for",
    "Triangles": "How many it has now",
    "Off by": "How far its surface is from LOD 0's",
    "From": "The distance from the camera at which it takes over",
    "Kind": "Whether Tannery or you made it, and whether it is up to date",
    " ": "",
}
SHOW, LEVEL, KEEP, TRIANGLES, ERROR, DISTANCE, KIND, REMOVE = range(len(_HEADINGS))
_FURTHEST_METRES = 100_000


class LevelTable(QTableWidget):
    """`levels` has the artist's edits, from LOD 1 on."""

    edited = Signal()
    remove_asked = Signal(int)  # a place in `levels`
    show_asked = Signal(int)  # a level as it is in the scene

    def __init__(self, can_show: bool) -> None:
        super().__init__(0, len(_HEADINGS))
        self.levels: list[LevelWish] = []
        self.setHorizontalHeaderLabels(list(_HEADINGS))
        for column, tooltip in enumerate(_HEADINGS.values()):
            if heading := self.horizontalHeaderItem(column):
                heading.setToolTip(widgets.tip(tooltip))
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(theme.lines(1.9))
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        for column, lines in enumerate((1.9, 4.2, 5.6, 5, 5, 8.8, 8, 1.9)):
            header.resizeSection(column, theme.lines(lines))
        header.setSectionResizeMode(KIND, QHeaderView.ResizeMode.Stretch)
        self.setColumnHidden(SHOW, not can_show)

    def fill(self, statuses: tuple[LodStatus, ...], levels: tuple[LevelWish, ...]) -> None:
        self.levels = list(levels)
        self.setRowCount(0)
        self.setRowCount(len(levels) + 1)
        self._fill_facts(0, statuses[0])
        by_name = {status.name: status for status in statuses[1:]}
        for place, level in enumerate(levels):
            status = by_name.get(level.name or "")
            self._fill_facts(place + 1, status)
            self._fill_editors(place, level, status)

    def _fill_facts(self, row: int, status: LodStatus | None) -> None:
        mark = marks.of_level(status) if status else marks.NEW_LEVEL
        self._put(row, LEVEL, f"LOD {row}", status.name if status else "")
        kind = self._put(row, KIND, mark.text, mark.tooltip)
        kind.setIcon(theme.icon(mark.icon, mark.tone))
        kind.setForeground(theme.color(mark.tone))
        if status:
            self._put(row, TRIANGLES, f" {status.triangles:,}")
            self._put(
                row, ERROR, f"{status.error * 1000:,.1f} mm" if row and status.error is not None else ""
            )
            show = functools.partial(self.show_asked.emit, status.level)
            self.setCellWidget(row, SHOW, _button("eye_outline", f"Show LOD {row} in the scene", show))

    def _fill_editors(self, place: int, level: LevelWish, status: LodStatus | None) -> None:
        row = place + 1
        if level.ratio is not None:
            keep = _number(f"Share of LOD {row}", 100 * LEAST_RATIO, 99.9, 1, " %", 100 * level.ratio)
            keep.setSingleStep(5)
            keep.setToolTip(widgets.tip(_HEADINGS["Keep"]))
            keep.valueChanged.connect(lambda value: self._set_ratio(place, round(value / 100, 4)))
            self.setCellWidget(row, KEEP, keep)
            remove = functools.partial(self.remove_asked.emit, place)
            self.setCellWidget(row, REMOVE, _button("trash_can_outline", f"Remove LOD {row}", remove))
        distance = _number(f"Distance of LOD {row}", 0, _FURTHEST_METRES, 2, " m", level.distance or 0)
        suggested = status.distance if status and not status.own_distance else None
        distance.setSpecialValueText(f"Auto ({suggested:g} m)" if suggested else "Auto")
        distance.setToolTip(widgets.tip(f"{_HEADINGS['From']}. Type 0 to have Tannery choose."))
        distance.valueChanged.connect(lambda value: self._set_distance(place, value or None))
        self.setCellWidget(row, DISTANCE, distance)

    def _put(self, row: int, column: int, text: str, tooltip: str = "") -> QTableWidgetItem:
        item = QTableWidgetItem(text)
        item.setToolTip(widgets.tip(tooltip))
        self.setItem(row, column, item)
        return item

    def _set_ratio(self, place: int, ratio: float) -> None:
        self.levels[place] = replace(self.levels[place], ratio=ratio)
        self.edited.emit()

    def _set_distance(self, place: int, distance: float | None) -> None:
        self.levels[place] = replace(self.levels[place], distance=distance)
        self.edited.emit()


def _number(name: str, least: float, most: float, decimals: int, unit: str, value: float) -> QDoubleSpinBox:
    box = QDoubleSpinBox()
    box.setAccessibleName(name)
    box.setDecimals(decimals)
    box.setRange(least, most)
    box.setSuffix(unit)
    box.setValue(value)
    return box


def _button(icon: str, tooltip: str, on_click: Callable[[], object]) -> QToolButton:
    button = QToolButton()
    button.setText(tooltip)
    button.setToolTip(widgets.tip(tooltip))
    button.setIcon(theme.icon(icon))
    button.setAutoRaise(True)
    button.clicked.connect(guarded(on_click))
    return button
