"""The Room menu's first entries, which are there with or without the libraries that rooms need."""

from __future__ import annotations

import importlib
from functools import partial
from typing import TYPE_CHECKING

from qtpy.QtGui import QGuiApplication
from qtpy.QtWidgets import QToolButton

from tannery.errors import TanneryError
from tannery.project.notifications import notify
from tannery.ui import theme
from tannery.ui.guarding import guarded

if TYPE_CHECKING:
    from tannery.stage.room.feature import RoomFeature


def require_rooms() -> None:
    try:
        for module in ("zmq", "msgspec", "psutil"):
            importlib.import_module(module)
    except ImportError as error:
        cause = f"Rooms need pyzmq, msgspec and psutil, which cannot be loaded ({error})"
        fix = "Ask your technical artist to install Tannery again."
        raise TanneryError(cause, fix=fix) from error


class Commands:
    def __init__(self, feature: RoomFeature) -> None:
        self._feature, self._window = feature, feature.window
        add = partial(self._window.add_action, menu="Room")
        self.host = add("Host...", self._host, "door_open", "Open a room, and invite others to this Stage")
        self.join = add("Join...", self._join, "login", "Join a room with its invite")
        self.copy = add("Copy Invite", self.copy_invite, "content_copy", "Copy it, to send to someone")
        self.leave = add("Leave", self.ask_to_leave, "logout", "The room goes on without you")
        feature.entries.put("doors", self.host, self.join, self.copy, self.leave)
        self.open_notes = add(
            "Open Notes...", self._open_notes, "folder_text_outline", "Show saved notes, in a room or alone"
        )
        feature.entries.put("notes", self.open_notes)
        self.button = QToolButton()
        self.button.setText("Room")
        self.button.setToolTip("Review with others, on one Stage")
        self.button.setMenu(feature.menu)
        self.button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.button.setToolButtonStyle(self._window.toolbar.toolButtonStyle())
        self.button.setIconSize(self._window.toolbar.iconSize())
        self._window.toolbar.addWidget(self.button)
        for signal in (feature.entered, feature.left):
            signal.connect(guarded(self._show_state))
        self._show_state()

    def copy_invite(self) -> None:
        from tannery.stage.room.panel.doors import invite_advice

        if connection := self._feature.connection:
            QGuiApplication.clipboard().setText(invite := connection.invite)
            notify("info", f"The invite is copied. {invite_advice(invite)}")

    def ask_to_leave(self) -> None:
        if self._feature.may_leave():
            self._feature.leave()

    def _host(self) -> None:
        require_rooms()
        from tannery.stage.room.panel.doors import HostDialog, InviteDialog

        if self._feature.may_leave() and (
            connection := HostDialog(self._window, self._window.library).host()
        ):
            self._feature.enter(connection)
            InviteDialog(self._window, connection.invite).run()

    def _join(self) -> None:
        require_rooms()
        from tannery.stage.room.panel.doors import JoinDialog

        if self._feature.may_leave() and (
            connection := JoinDialog(self._window, self._window.library).join()
        ):
            self._feature.enter(connection)

    def _open_notes(self) -> None:
        require_rooms()
        self._feature.panel.note_files.ask_to_open()

    def _show_state(self) -> None:
        is_in = self._feature.connection is not None
        for action in (self.host, self.join):
            action.setVisible(not is_in)
        for action in (self.copy, self.leave):
            action.setVisible(is_in)
        self.button.setIcon(
            theme.icon("account_group", "good") if is_in else theme.icon("account_group_outline")
        )
