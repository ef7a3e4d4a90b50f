"""The dialogs that lead into a room."""

from __future__ import annotations

from collections.abc import Sequence
from ipaddress import IPv4Address

from qtpy.QtGui import QFontDatabase, QGuiApplication
from qtpy.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QProgressBar,
    QVBoxLayout,
    QWidget,
)

from tannery.errors import TanneryError
from tannery.rooms import connection, wire
from tannery.rooms.connection import Connection
from tannery.ui import dialogs, preferences, theme, widgets
from tannery.ui.checked_dialog import CheckedDialog
from tannery.ui.guarding import guarded, report
from tannery.ui.tasks import Task
from tannery.wolfskin import Library

LOCAL = "This computer only"
NAME_PREFERENCE = "room.name"


class _Door(CheckedDialog):
    def __init__(self, parent: QWidget, library: Library, title: str, verb: str) -> None:
        super().__init__(parent, verb, 32)
        self.setWindowTitle(title)
        self.library = library
        self.name = QLineEdit(preferences.text(NAME_PREFERENCE) or connection.default_name())
        self.name.setMaxLength(connection.MAX_NAME)
        self.name.setToolTip("What the others see beside your camera and your notes")
        self.networks = [each for each in wire.interfaces() if not each.is_loopback]
        self.network = QComboBox()
        self.advice = widgets.label(tone="muted", wrap=True)
        self.advice.setMinimumHeight(theme.lines(2))
        self.form = QFormLayout()
        self.form.addRow("Your &name", self.name)
        self.body.addLayout(self.form)
        self.body.addWidget(self.advice)

    def read_name(self) -> str:
        if not (name := " ".join(self.name.text().split())):
            self.name.setFocus()
            raise TanneryError("the others need a name to know you by")
        preferences.put(NAME_PREFERENCE, name)
        return name


class HostDialog(_Door):
    def __init__(self, parent: QWidget, library: Library) -> None:
        super().__init__(parent, library, "Host a Room", "Host")
        self.network.addItem(theme.icon("laptop"), LOCAL)
        for each in self.networks:
            self.network.addItem(theme.icon("lan"), f"People on {each}", each.address)
        self.network.setToolTip("The network on which this computer waits for those who have the invite")
        self.network.currentIndexChanged.connect(guarded(self._advise))
        self.form.addRow("&Who may join", self.network)
        self._advise()

    def host(self) -> Connection | None:
        return self.ask(lambda: connection.host(self.library, self.read_name(), self.network.currentData()))

    def _advise(self) -> None:
        if self.network.currentData():
            text = "Only those with the invite get in, and all is encrypted. If your firewall asks, allow it."
        elif self.networks:
            text = "Only another Stage on this computer can join. Choose a network to invite your team."
        else:
            text = "This computer is on no network, so only another Stage on it can join."
        self.advice.setText(text)


class JoinDialog(_Door):
    """It stays open while it knocks, and afterwards if nobody lets it in."""

    def __init__(self, parent: QWidget, library: Library) -> None:
        super().__init__(parent, library, "Join a Room", "Join")
        self._knocking: tuple[Connection, Task] | None = None
        self._joined: Connection | None = None
        self.invite = QLineEdit()
        self.invite.setPlaceholderText("Paste it here")
        self.invite.setToolTip("Anyone in the room can copy it for you, with Room > Copy Invite")
        self.network.setToolTip("The network on which the others in the room reach this computer")
        self.busy = QProgressBar()
        self.busy.setRange(0, 0)
        self.busy.setFixedHeight(theme.lines(0.4))
        self.busy.hide()
        self.form.addRow("&Invite", self.invite)
        self.form.addRow("Net&work", self.network)
        self.body.addWidget(self.busy)
        if _invite_in(copied := QGuiApplication.clipboard().text()):
            self.invite.setText(" ".join(copied.split()))
            self.invite.selectAll()
        self.invite.textChanged.connect(guarded(self._suggest))
        self.invite.setFocus()
        self._suggest()

    def join(self) -> Connection | None:
        self.ask(lambda: None)
        return self._joined

    def accept(self) -> None:
        if self._knocking:
            return
        try:
            made = connection.join(
                self.library, self.invite.text(), self.read_name(), self.network.currentData()
            )
        except TanneryError as error:
            self.show_problem(error)
            return
        task = Task(
            "Joining", lambda _: made.wait_until_joined(), lambda _: self._let_in(made), self._refused
        )
        self._knocking = made, task.start()
        self.show_problem("")
        self._show_state()

    def reject(self) -> None:
        if self._knocking:
            (made, task), self._knocking = self._knocking, None
            task.cancel()
            Task("Leaving", lambda _: made.leave()).start()
        super().reject()

    def _let_in(self, made: Connection) -> None:
        self._knocking, self._joined = None, made
        super().accept()

    def _refused(self, error: BaseException) -> None:
        if not self._knocking:
            return
        self._knocking = None
        self._show_state()
        if isinstance(error, TanneryError):
            self.show_problem(error)
        else:
            report(error)

    def _suggest(self) -> None:
        self.show_problem("")
        self.network.clear()
        if invite := _invite_in(self.invite.text()):
            if invite.is_local:
                self.network.addItem(theme.icon("laptop"), LOCAL)
            for each in [] if invite.is_local else nearest_first(self.networks, invite):
                self.network.addItem(theme.icon("lan"), str(each), each.address)
        self._show_state()

    def _show_state(self) -> None:
        is_idle, invite = not self._knocking, _invite_in(self.invite.text())
        for widget in (self.name, self.invite, self.main_button):
            widget.setEnabled(is_idle)
        self.network.setEnabled(is_idle and bool(self.network.currentData()))
        self.busy.setVisible(not is_idle)
        if not is_idle:
            text = "Calling the room..."
        elif not invite:
            text = "Ask someone who is in the room to choose Room > Copy Invite and send it to you."
        elif invite.is_local:
            text = "This room is on this computer."
        elif self.networks:
            text = f"The room is at {invite.addresses[0].ip}. The likeliest network is chosen for you."
        else:
            text = "This room is on a network, and this computer is on none. Check its cable, Wi-Fi or VPN."
        self.advice.setText(text)


class InviteDialog(QDialog):
    def __init__(self, parent: QWidget, invite: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Your Room Is Open")
        self.code = QLineEdit(invite)
        self.code.setReadOnly(True)
        self.code.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.code.setMinimumWidth(self.code.fontMetrics().horizontalAdvance(invite) + theme.lines(1))
        self.code.setToolTip("The invite")
        self._copy_button = widgets.button("Copy", self._copy, "content_copy", "Put it on the clipboard")
        self._copy_button.setDefault(True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        row, column = QHBoxLayout(), QVBoxLayout(self)
        row.addWidget(self.code, 1)
        row.addWidget(self._copy_button)
        column.setContentsMargins(*[theme.lines(0.9)] * 4)
        column.setSpacing(theme.lines(0.8))
        column.addWidget(widgets.label("Send this invite to the others. They choose Room > Join."))
        column.addLayout(row)
        column.addWidget(widgets.label(invite_advice(invite), "muted", wrap=True))
        column.addWidget(buttons)

    def run(self) -> None:
        dialogs.run(self)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.code.text())
        self._copy_button.setText("Copied")
        self._copy_button.setIcon(theme.icon("check", "good"))


def invite_advice(code: str) -> str:
    if (invite := _invite_in(code)) and invite.is_local:
        return "It works on this computer only."
    return "Whoever has it can get in, so send it as you would a password."


def nearest_first(networks: Sequence[wire.Interface], invite: wire.Invite) -> list[wire.Interface]:
    """By how many leading bits they share with one of the invite's addresses."""

    def distance(network: wire.Interface) -> int:
        return min((int(IPv4Address(network.address)) ^ int(at.ip)).bit_length() for at in invite.addresses)

    return sorted(networks, key=distance)


def _invite_in(text: str) -> wire.Invite | None:
    try:
        return wire.Invite.read(text)
    except TanneryError:
        return None
