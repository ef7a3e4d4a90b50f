"""What this peer sends to the room, by type."""

from __future__ import annotations

from typing import TYPE_CHECKING

from qtpy.QtCore import Qt
from qtpy.QtWidgets import QAbstractItemView, QHeaderView, QTreeWidget, QVBoxLayout, QWidget

from tannery.stage.room.panel.labels import bold
from tannery.ui import tables, theme, widgets
from tannery.ui.guarding import guarded

if TYPE_CHECKING:
    from tannery.stage.room.feature import RoomFeature

_SECONDS_BETWEEN_LOOKS = 0.5
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class TrafficWindow(QWidget):
    def __init__(self, feature: RoomFeature) -> None:
        super().__init__(feature.window, Qt.WindowType.Window)
        self._feature = feature
        self._looked = -_SECONDS_BETWEEN_LOOKS
        self._peaks: dict[str, float] = {}
        self.setWindowTitle("Room Traffic")
        self.resize(theme.lines(32), theme.lines(22))
        self.table = QTreeWidget()
        self.table.setHeaderLabels(["Type", "Now, kbit/s", "Peak, kbit/s", "Total, kB"])
        self.table.setRootIsDecorated(False)
        self.table.setAlternatingRowColors(True)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.table.header().setStretchLastSection(False)
        self.table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for number in (1, 2, 3):
            self.table.headerItem().setTextAlignment(number, _RIGHT)
        column = QVBoxLayout(self)
        column.addWidget(
            widgets.label("What this computer sends to all the others, since you came.", "muted")
        )
        column.addWidget(self.table)
        feature.ticked.connect(guarded(self._look))
        feature.left.connect(guarded(self._forget))

    def open(self) -> None:
        self._looked = -_SECONDS_BETWEEN_LOOKS
        self.show()
        self.raise_()
        self.activateWindow()

    def _forget(self) -> None:
        self.hide()
        self._peaks.clear()
        self.table.clear()

    def _look(self) -> None:
        if not (room := self._feature.room) or abs(room.session.now - self._looked) < _SECONDS_BETWEEN_LOOKS:
            return
        self._looked, meter = room.session.now, room.session.bandwidth
        rates, totals = meter.rates(1), meter.totals()
        for kind, rate in rates.items():
            self._peaks[kind] = max(rate, self._peaks.get(kind, 0))
        if self.isVisible():
            now = sum(rates.values())
            everything = ("Everything", now, max(meter.peak, now), sum(totals.values()))
            each = [(kind, rates.get(kind, 0), self._peaks.get(kind, 0), totals[kind]) for kind in totals]
            self._fill([everything, *sorted(each)])

    def _fill(self, figures: list[tuple[str, float, float, int]]) -> None:
        """Rows are kept, so that the list stays where it was scrolled."""
        while self.table.topLevelItemCount() < len(figures):
            tables.add_row(self.table, [""] * 4)
        for number, (row, (kind, *values)) in enumerate(zip(tables.rows(self.table), figures, strict=False)):
            cells = [kind[:1].upper() + kind[1:], *(f"{value / 1000:,.1f}" for value in values)]
            for column, cell in enumerate(cells):
                row.setText(column, cell)
                row.setFont(column, self.font() if number else bold(self.font()))
                if column:
                    row.setTextAlignment(column, _RIGHT)
