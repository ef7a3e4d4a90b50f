"""The page that lists what validation finds, selects it in the scene and repairs it."""

from __future__ import annotations

from collections.abc import Sequence

from qtpy.QtCore import Qt
from qtpy.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from tannery.ui import theme, widgets
from tannery.ui.guarding import guarded
from tannery.ui.node_editor.rows import Problem


class ProblemPage(QWidget):
    def __init__(self, has_scene: bool) -> None:
        super().__init__()
        self._problems: list[Problem] = []
        self._texts: list[tuple[str, bool]] = []
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setSpacing(theme.lines(0.15))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(guarded(self._show_offers))
        self.list.itemActivated.connect(guarded(self._select))
        self.note = widgets.label("", "muted", wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        QVBoxLayout(self.list.viewport()).addWidget(self.note)
        self.hint = widgets.label(wrap=True)
        self.select_button = widgets.button(
            "Select", self._select, "select_search", "Select the vertices or faces at fault (double-click)"
        )
        self.fix_button = widgets.button(
            "Fix",
            self._fix,
            "wrench_outline",
            f"Repair it. {'Undo' if has_scene else 'Restore'} takes that back.",
        )
        buttons, column = QHBoxLayout(), QVBoxLayout(self)
        buttons.addWidget(self.hint, 1)
        column.addWidget(self.list)
        column.addLayout(buttons)
        for button in (self.select_button, self.fix_button):
            buttons.addWidget(button)
        self.select_button.setVisible(has_scene)
        self._show_offers()

    def show_problems(self, problems: Sequence[Problem], when_empty: str) -> None:
        self._problems = sorted(problems, key=lambda problem: not problem.is_error)
        self.note.setText(when_empty)
        self.note.setVisible(not problems)
        texts = [(_text(problem), problem.is_error) for problem in self._problems]
        if texts != self._texts:
            row, self._texts = self.list.currentRow(), texts
            self.list.clear()
            icons = theme.icon("alert_outline", "warning"), theme.icon("alert_circle", "error")
            for text, is_error in texts:
                item = QListWidgetItem(icons[is_error], text)
                item.setToolTip(widgets.tip("An error: it stops an export" if is_error else "A warning"))
                self.list.addItem(item)
            self.list.setCurrentRow(min(max(row, 0), len(texts) - 1))
        self._show_offers()

    @property
    def _current(self) -> Problem | None:
        row = self.list.currentRow()
        return self._problems[row] if 0 <= row < len(self._problems) else None

    def _show_offers(self) -> None:
        problem = self._current
        self.select_button.setEnabled(bool(problem and problem.select))
        self.fix_button.setEnabled(bool(problem and problem.fix))
        if not problem:
            self.hint.clear()
        elif not problem.fix_label:
            self.hint.setText("This one has no automatic fix.")
        elif problem.fix:
            self.hint.setText(f"Fix: {problem.fix_label}.")
        else:
            self.hint.setText(f"In Blender, Maya or 3ds Max, the Node Editor offers: {problem.fix_label}.")

    def _select(self) -> None:
        if (problem := self._current) and problem.select:
            problem.select()

    def _fix(self) -> None:
        if (problem := self._current) and problem.fix:
            problem.fix()
            # Until the asset has been checked again.
            self.fix_button.setEnabled(False)


def _text(problem: Problem) -> str:
    message = problem.message.removeprefix(f"'{problem.asset}': ")
    return f"{problem.asset}\n{message[:1].upper()}{message[1:]}"
