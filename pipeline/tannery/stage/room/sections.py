"""The room's panel: a column of sections that fold."""

from __future__ import annotations

from qtpy.QtCore import Qt
from qtpy.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QToolButton, QVBoxLayout, QWidget

from tannery.ui import theme, widgets


class Section(QWidget):
    def __init__(self, title: str, body: QWidget) -> None:
        super().__init__()
        self.title, self.body = title, body
        self.note = widgets.label(tone="muted")  # beside the title, and still there when it is folded
        self.heading = QToolButton()
        self.heading.setText(widgets.literal(title))
        self.heading.setToolTip("Fold or unfold")
        self.heading.setAutoRaise(True)
        self.heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        font = self.heading.font()
        font.setBold(True)
        self.heading.setFont(font)
        self.heading.clicked.connect(lambda: self.fold(not self.body.isHidden()))
        row = QHBoxLayout()
        row.addWidget(self.heading)
        row.addStretch()
        row.addWidget(self.note)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(theme.lines(0.2))
        column.addLayout(row)
        column.addWidget(body, 1)
        self.fold(False)

    def fold(self, is_folded: bool) -> None:
        self.body.setHidden(is_folded)
        self.heading.setIcon(theme.icon("chevron_right" if is_folded else "chevron_down", "muted"))
        self.setMaximumHeight(self.heading.sizeHint().height() if is_folded else theme.lines(1000))


class Sections(QScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self.by_title: dict[str, Section] = {}
        self._column = QVBoxLayout(content := QWidget())
        self._column.setContentsMargins(*map(theme.lines, (0.2, 0.2, 0.5, 0.3)))
        self._column.setSpacing(theme.lines(0.5))
        self._column.addStretch()
        self.setWidget(content)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumWidth(theme.lines(17))
        self.hide()

    def add(self, title: str, body: QWidget, stretch: int = 0) -> Section:
        self.by_title[title] = section = Section(title, body)
        self._column.insertWidget(self._column.count() - 1, section, stretch)
        return section
