"""Play mode's tab: who plays, the keys, and what the scripts are doing."""

from __future__ import annotations

from collections.abc import Callable

from qtpy.QtCore import Qt
from qtpy.QtWidgets import (
    QCheckBox,
    QComboBox,
    QGridLayout,
    QHBoxLayout,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from tannery.stage.tiles.playing.puppet import FITTED_HEIGHT
from tannery.tiles.play import Playtest
from tannery.tiles.scripts.built_in import as_text
from tannery.tiles.views import VIEW_NAMES
from tannery.ui import theme, widgets

_KEYS = {
    "Walk": "Left, Right or A, D",
    "Jump": "Space",
    "Turn the view": "Q, E",
    "Use": "Up or W",
    "Drop through": "Down or S",
    "Start again": "R",
    "Stop": "Esc",
}
_LOG_LINES, _LONGEST_VARIABLES = 200, 300


class Page(QWidget):
    def __init__(self, toggle: Callable[[], object], browse: Callable[[], object]) -> None:
        super().__init__()
        self.players = QComboBox()
        self.players.setToolTip("Who plays: the stand-in, a character on stage, or a file")
        self.players.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.fitted = QCheckBox("Scale to the cells")
        self.fitted.setToolTip(f"Makes the player {FITTED_HEIGHT} cells tall, whatever its true size")
        self.button = widgets.button("Play", toggle, "play")
        self.status, self.variables = widgets.label(wrap=True), widgets.label(tone="muted", wrap=True)
        self.variables.setMinimumWidth(1)  # or a long word would widen the panel
        self.log = QPlainTextEdit()
        self.log.setReadOnly(True)
        self.log.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.log.setPlaceholderText("Scripts that run are listed here.")
        self._last_line: object = None
        row, keys, column = QHBoxLayout(), QGridLayout(), QVBoxLayout(self)
        row.addWidget(self.players, 1)
        row.addWidget(widgets.button("Choose...", browse, tooltip="Play as a DNA or an asset from a file"))
        keys.setVerticalSpacing(theme.lines(0.1))
        keys.setColumnStretch(1, 1)
        for line, (meaning, names) in enumerate(_KEYS.items()):
            keys.addWidget(widgets.label(meaning, "muted"), line, 0)
            keys.addWidget(widgets.label(names), line, 1)
        column.addLayout(row)
        column.addWidget(self.fitted)
        column.addWidget(self.button)
        column.addLayout(keys)
        column.addWidget(self.status)
        column.addWidget(self.variables)
        column.addWidget(self.log, 1)
        self.show_playing(False)

    def show_playing(self, is_playing: bool) -> None:
        """The log and the variables stay, to be read afterwards."""
        self.button.setText("Stop" if is_playing else "Play")
        self.button.setIcon(theme.icon("stop" if is_playing else "play"))
        self.status.setText("" if is_playing else "Space plays, too.")

    def show_game(self, game: Playtest) -> None:
        x, y, z = game.position.round(1) + 0.0
        view = VIEW_NAMES[game.view].capitalize()
        self.status.setText(f"{view} view, at {x:.1f}, {y:.1f}, {z:.1f}")
        variables = ", ".join(f"{name} = {as_text(value)}" for name, value in game.runner.variables.items())
        self.variables.setText(variables[:_LONGEST_VARIABLES])
        log = game.runner.log
        if (last := log[-1] if log else None) is not self._last_line:
            self._last_line = last
            self.log.setPlainText("\n".join(map(str, list(log)[-_LOG_LINES:])))
            self.log.verticalScrollBar().setValue(self.log.verticalScrollBar().maximum())
