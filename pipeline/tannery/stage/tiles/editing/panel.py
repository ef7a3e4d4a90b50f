"""Beside the picture: the views, the light, what is drawn, and the modes' tabs."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from qtpy.QtCore import QSize, Qt
from qtpy.QtGui import QAction
from qtpy.QtWidgets import QFrame, QSizePolicy, QSlider, QStackedWidget, QToolButton, QVBoxLayout, QWidget

from tannery.stage.tiles.bench import Mode
from tannery.stage.tiles.editing import fields
from tannery.tiles.level import level_name
from tannery.ui import theme, widgets, wording
from tannery.ui.automator import parts
from tannery.ui.guarding import guarded

if TYPE_CHECKING:
    from tannery.stage.tiles.editing.editor import Editor

_MINUTES = 24 * 60
_POLICY = QSizePolicy.Policy


class Panel(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor, commands, viewport = editor, editor.commands, editor.window.viewport
        self.setMinimumWidth(theme.lines(23))
        self.title = parts.heading()
        self.title.setSizePolicy(_POLICY.Ignored, _POLICY.Fixed)
        top = parts.row(
            self.title, *map(_button, (commands.undo, commands.redo, commands.save, commands.close))
        )
        top.setStretch(0, 1)
        views = parts.row(*map(_button, (commands.turns[0], *commands.views.values(), commands.turns[1])))
        views.setSpacing(0)
        self.hour, self.clock = QSlider(Qt.Orientation.Horizontal), widgets.label(tone="muted")
        self.hour.setRange(0, _MINUTES - 1)
        self.hour.setSingleStep(15)
        self.hour.setPageStep(60)
        self.hour.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.hour.setToolTip("The time of day. The level's own is set on its start, in the Objects tab")
        self.hour.valueChanged.connect(guarded(self._set_hour))
        self.clock.setMinimumWidth(self.fontMetrics().horizontalAdvance("00:00"))
        self.culling = fields.flag("Culling", "Draw only the triles that can be seen", self._set_culling)
        self.drawn = widgets.label(tone="muted")
        self.drawn.setSizePolicy(_POLICY.Ignored, _POLICY.Fixed)
        self.drawn.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        culling = parts.row(self.culling, self.drawn)
        culling.setStretch(1, 1)
        self.markers = fields.flag("Start and volumes", "Outline them", lambda _: viewport.update())
        self.markers.setChecked(True)
        tip = "Yellow can be stood on, red stops the player, and grey only hides what is behind it"
        self.collision = fields.flag("Collision", tip, lambda _: viewport.update())
        self.tabs: dict[str, QToolButton] = {}
        self._tab_row, self._pages = parts.row(), QStackedWidget()
        self._tab_row.setSpacing(0)
        column = QVBoxLayout(self)
        column.setContentsMargins(*map(theme.lines, (0.3, 0.2, 0.5, 0.3)))
        column.setSpacing(theme.lines(0.3))
        light = parts.row(widgets.label("Time"), self.hour, self.clock)
        for row in (top, views, light, culling, parts.row(self.markers, self.collision, None)):
            column.addLayout(row)
        column.addWidget(_rule())
        column.addLayout(self._tab_row)
        column.addWidget(_rule())
        column.addWidget(self._pages, 1)

    def show_modes(self, modes: Iterable[Mode]) -> None:
        while self.tabs:
            tab = self.tabs.popitem()[1]
            tab.hide()
            tab.deleteLater()
        while page := self._pages.widget(0):
            self._pages.removeWidget(page)
            page.deleteLater()
        for mode in modes:
            self.tabs[mode.title] = tab = parts.tool(
                mode.title, mode.icon, "", partial(self._editor.switch, mode.title)
            )
            tab.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            tab.setIconSize(QSize(1, 1) * theme.lines(1.3))
            tab.setSizePolicy(_POLICY.Expanding, _POLICY.Fixed)
            tab.setCheckable(True)
            self._tab_row.addWidget(tab, 1)
            self._pages.addWidget(parts.scrolling(mode.page))

    def show_state(self) -> None:
        bench, mode = self._editor.bench, self._editor.mode
        self.setVisible(bool(bench))
        self.setEnabled(not self._editor.is_suspended)
        if bench and mode:
            self.title.setText(level_name(bench.draft.path) + " *" * bench.draft.is_modified)
            self.title.setToolTip(widgets.tip(wording.short(bench.draft.path)))
            for title, tab in self.tabs.items():
                tab.setChecked(title == mode.title)
            self._pages.setCurrentIndex(list(self.tabs).index(mode.title))
            self.hour.setEnabled(mode.edits)
            self.show_picture()

    def show_picture(self) -> None:
        """What the last one was drawn with."""
        if bench := self._editor.bench:
            scenery = bench.scenery
            minutes = round(scenery.hour * 60) % _MINUTES
            self.hour.blockSignals(True)
            self.hour.setValue(minutes)
            self.hour.blockSignals(False)
            self.clock.setText(f"{minutes // 60:02}:{minutes % 60:02}")
            self.culling.setChecked(scenery.is_culled)
            self.drawn.setText(f"{scenery.drawn:,} of {scenery.total:,} drawn" if scenery.total else "")

    def _set_hour(self) -> None:
        if bench := self._editor.bench:
            bench.scenery.hour = self.hour.value() / 60
            bench.window.viewport.redraw()

    def _set_culling(self, is_culled: bool) -> None:
        if bench := self._editor.bench:
            bench.scenery.is_culled = is_culled
            bench.window.viewport.redraw()


def _button(action: QAction) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    button.setAutoRaise(True)
    button.setIconSize(QSize(1, 1) * theme.lines(1.15))
    if action.isCheckable():
        button.setSizePolicy(_POLICY.Expanding, _POLICY.Preferred)
    return button


def _rule() -> QFrame:
    rule = QFrame()
    rule.setFrameShape(QFrame.Shape.HLine)
    rule.setFrameShadow(QFrame.Shadow.Sunken)
    return rule
