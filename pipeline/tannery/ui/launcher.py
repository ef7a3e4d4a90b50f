"""The menu's commands as a window, for where no host is running."""

from __future__ import annotations

import itertools
import os
import signal
import sys
from functools import partial
from pathlib import Path

from qtpy.QtCore import QSize, Qt, QtMsgType, qInstallMessageHandler
from qtpy.QtGui import QCloseEvent
from qtpy.QtWidgets import QApplication, QGridLayout, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from tannery.console.session import current_project
from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.ui import application, dialogs, projects, registry, tasks, theme, tool_window, widgets
from tannery.ui.collecting import collecting_here
from tannery.ui.guarding import guarded, reporting

_COLUMNS = 3


class Launcher(QWidget):
    def __init__(self) -> None:
        application.start()
        super().__init__()
        self.setWindowTitle("Tannery")
        self.setWindowIcon(theme.icon("hanger", "accent"))
        self._project = widgets.label(tone="muted", wrap=True)
        self._buttons = QWidget()
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(*[theme.lines(0.9)] * 4)
        self._column.addWidget(self._buttons)
        self._column.addStretch()
        self._column.addWidget(self._project)
        application.events().project_changed.connect(self._follow_project)
        self._follow_project()
        self.list_commands()

    def list_commands(self) -> None:
        buttons = QWidget()
        grid = QGridLayout(buttons)
        grid.setContentsMargins(0, 0, 0, theme.lines(0.6))
        grid.setSpacing(theme.lines(0.25))
        commands = (command for command in registry.commands() if not command.needs_host)
        for group, members in itertools.groupby(commands, lambda command: command.group):
            if group != "Tools":
                heading = widgets.label(group, "muted")
                heading.setContentsMargins(0, theme.lines(0.5), 0, 0)
                grid.addWidget(heading, grid.rowCount(), 0, 1, _COLUMNS)
            top = grid.rowCount()
            for number, command in enumerate(members):
                grid.addWidget(_button(command), top + number // _COLUMNS, number % _COLUMNS)
        for column in range(_COLUMNS):
            grid.setColumnStretch(column, 1)
            grid.setColumnMinimumWidth(column, theme.lines(11))
        self._column.replaceWidget(self._buttons, buttons)
        self._buttons.hide()
        self._buttons.deleteLater()
        self._buttons = buttons

    def closeEvent(self, event: QCloseEvent) -> None:
        """The tools close with it."""
        event.ignore()
        with reporting():
            if tasks.running and not dialogs.ask(
                self, "Quit Tannery", "Work is still going on.", ["Stop It and Quit"]
            ):
                return
            event.setAccepted(
                all(each.close() for each in tool_window.open_windows.values() if each.isVisible())
            )
            if event.isAccepted():
                QApplication.exit()

    def _follow_project(self) -> None:
        project = current_project()
        self._project.setText(f"Project: {project.root}" if project else "No project is open.")


def _button(command: registry.Command) -> QToolButton:
    is_tool, style = command.group == "Tools", Qt.ToolButtonStyle
    button = QToolButton()
    # Fusion leaves no room between an icon and the text beside it.
    button.setText(" " * (not is_tool) + widgets.literal(command.label))
    button.setToolTip(widgets.tip(command.tooltip))
    button.setIcon(theme.icon(command.icon, "accent" if is_tool else "text"))
    button.setIconSize(QSize(1, 1) * theme.lines(2.6 if is_tool else 1.2))
    button.setToolButtonStyle(style.ToolButtonTextUnderIcon if is_tool else style.ToolButtonTextBesideIcon)
    button.setAutoRaise(not is_tool)
    button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    button.clicked.connect(guarded(partial(registry.run, command.id)))
    return button


def start_qt() -> None:
    """Qt would abort with a core dump if the screen turns it away."""
    said: list[str] = []

    def hear(kind: QtMsgType, _context: object, text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            cause = f"the screen cannot be used ({(said or [text])[0].strip()})"
            notify("error", TanneryError(cause, fix="Run this on a desktop, or see 'tannery doctor'."))
            sys.stderr.flush()
            os._exit(1)
        said.append(text)

    qInstallMessageHandler(hear)
    try:
        application.start()
    finally:
        qInstallMessageHandler(None)


def run(name: str | None, project: Path | None) -> None:
    """Shows the named tool, or else the launcher, until it is closed. With no project it opens the last."""
    start_qt()
    # Python's own handler would wait for Qt's loop to end.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with reporting():
        projects.switch_to(project) if project else projects.ensure_open()
    if name:
        tool_window.show(name)
    else:
        launcher = Launcher()
        registry.on_change.append(launcher.list_commands)
        launcher.show()
    with collecting_here():
        QApplication.exec_()  # type: ignore[call-arg]
        tasks.stop_all()
