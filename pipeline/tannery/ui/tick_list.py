"""Names to tick, one by one or all at once."""

from __future__ import annotations

from collections.abc import Iterable

from qtpy.QtCore import Qt
from qtpy.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from tannery.ui import theme, widgets


class TickList(QWidget):
    def __init__(self, empty: str = "") -> None:
        super().__init__()
        self.list = QListWidget()
        self.list.setMinimumHeight(theme.lines(8))
        self.empty = widgets.label(empty, "muted", wrap=True)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        QVBoxLayout(self.list.viewport()).addWidget(self.empty)
        buttons, both = QVBoxLayout(), QHBoxLayout(self)
        buttons.addWidget(widgets.button("All", lambda: self._tick_all(True), tooltip="Tick them all"))
        buttons.addWidget(widgets.button("None", lambda: self._tick_all(False), tooltip="Untick them all"))
        buttons.addStretch()
        both.setContentsMargins(0, 0, 0, 0)
        both.addWidget(self.list, 1)
        both.addLayout(buttons)

    @property
    def ticked(self) -> list[str]:
        return [item.text() for item in self._items() if item.checkState() == Qt.CheckState.Checked]

    def offer(self, names: Iterable[str], ticked: bool) -> None:
        self.list.clear()
        self.list.addItems(list(names))
        self._tick_all(ticked)
        self.empty.setHidden(self.list.count() > 0)

    def _items(self) -> list[QListWidgetItem]:
        return [self.list.item(row) for row in range(self.list.count())]

    def _tick_all(self, on: bool) -> None:
        for item in self._items():
            item.setCheckState(Qt.CheckState.Checked if on else Qt.CheckState.Unchecked)
