"""What an empty Stage says."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from qtpy.QtCore import Qt
from qtpy.QtWidgets import QFrame, QLabel, QVBoxLayout

from tannery.project import paths
from tannery.ui import theme, widgets, wording
from tannery.ui.tasks import Task
from tannery.wolfskin.dna_list import name_of
from tannery.wolfskin.listing import LIST_ENDING

if TYPE_CHECKING:
    from tannery.stage.window import StageWindow

_MOST_LISTS = 4


class EmptyCard(QFrame):
    def __init__(self, window: StageWindow, ask_for_files: Callable[[], object]) -> None:
        super().__init__()
        self._window = window
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setAutoFillBackground(True)
        self.setFixedWidth(theme.lines(22))
        mark, heading = QLabel(), widgets.label("The Stage is empty")
        mark.setPixmap(theme.icon(window.icon, "accent").pixmap(theme.lines(3)))
        font = heading.font()
        font.setPixelSize(theme.lines(1.25))
        heading.setFont(font)
        about = widgets.label(
            "Drop a DNA, a list, an asset or a level here.\nIt reloads whenever its files change.", "muted"
        )
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(*[theme.lines(1.4)] * 4)
        self._column.setSpacing(theme.lines(0.4))
        for label in (mark, heading, about):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            self._column.addWidget(label)
        self._column.addSpacing(theme.lines(0.5))
        tip = "Choose DNAs, lists, items or assets"
        self._column.addWidget(widgets.button("Open...", ask_for_files, "folder_open_outline", tip))
        root = window.project.root
        Task("Looking for lists", lambda _: paths.files_in(root, (LIST_ENDING,)), self._offer).start()

    def _offer(self, lists: list[Path]) -> None:
        for path in lists[:_MOST_LISTS]:
            show, tip = partial(self._window.open, path), f"Show everyone in {wording.short(path)}"
            self._column.addWidget(widgets.button(name_of(path), show, "account_group_outline", tip))
