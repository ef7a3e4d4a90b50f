"""Hosting and joining by the Room menu, over real sockets on loopback."""

import signal
import sys
from ipaddress import IPv4Address

from qtpy.QtGui import QGuiApplication

from qt_tools import click, settle
from tannery.rooms import wire
from tannery.rooms.wire.addresses import Address
from tannery.stage.interrupting import Interrupter
from tannery.stage.room.panel import doors
from tannery.ui import preferences


def host(seat, answers):
    def fill_in(dialog):
        assert dialog.network.currentText() == "This computer only"
        dialog.name.setText(" ")
        click(dialog, "Host")
        assert "name" in dialog.problem.text()
        dialog.name.setText(seat.name)
        click(dialog, "Host")

    def copy(dialog):
        click(dialog, "Copy")
        click(dialog, "Close")

    answers.add(fill_in, copy)
    seat.feature.commands.host.trigger()


def test_one_hosts_and_another_joins_with_the_copied_invite(qtbot, rooms, answers):
    ana, bo = rooms.seat("Ana"), rooms.seat("Bo")
    assert not ana.feature.sections.isVisible() and not ana.feature.commands.copy.isEnabled()
    host(ana, answers)
    assert preferences.text("room.name") == "Ana" and ana.feature.sections.isVisible()

    def join(dialog):
        invite = dialog.invite.text()
        assert invite == ana.feature.connection.invite
        dialog.name.setText("Bo")
        dialog.invite.setText(invite[:-3])
        click(dialog, "Join")
        assert "mistyped" in dialog.problem.text()
        dialog.invite.setText(wire.Invite.new().at(wire.Invite.read(invite).addresses).code)
        click(dialog, "Join")
        assert dialog.busy.isVisible()
        settle(qtbot)
        assert "refused" in dialog.problem.text()
        dialog.invite.setText(invite)
        click(dialog, "Join")
        settle(qtbot)

    answers.add(join)
    bo.feature.commands.join.trigger()
    qtbot.waitUntil(lambda: [each.name for each in ana.feature.panel.company.others] == ["Bo"])
    ana.feature.commands.leave.trigger()
    assert not ana.feature.sections.isVisible() and ana.feature.commands.host.isEnabled()
    QGuiApplication.clipboard().clear()
    bo.feature.commands.copy.trigger()
    assert (
        str(wire.Invite.read(QGuiApplication.clipboard().text()).addresses[0])
        == bo.feature.connection.address
    )


def test_joining_is_cancelled(qtbot, rooms, answers, monkeypatch):
    ana, bo, made = rooms.seat("Ana"), rooms.seat("Bo"), []
    host(ana, answers)
    join = doors.connection.join
    monkeypatch.setattr(doors.connection, "join", lambda *given: made.append(join(*given)) or made[0])
    answers.add(lambda dialog: (click(dialog, "Join"), click(dialog, "Cancel")))
    bo.feature.commands.join.trigger()
    settle(qtbot)
    assert bo.room is None
    qtbot.waitUntil(lambda: made[0].has_ended, timeout=10_000)


def test_ctrl_c_says_goodbye(qtbot, rooms, heard):
    _, bo = rooms.gather("Ana", "Bo")
    usual = signal.getsignal(signal.SIGINT)
    interrupter = Interrupter(lambda: bo.window)
    try:
        signal.raise_signal(signal.SIGINT)
        qtbot.waitUntil(lambda: bo.window.is_closed)
    finally:
        interrupter.deleteLater()
        signal.signal(signal.SIGINT, usual)
    rooms.until(lambda: any(each.text == "Bo has left the room." for each in heard))


def test_the_network_nearest_to_the_invite_is_suggested():
    networks = [wire.Interface("Wi-Fi", "192.0.2.7"), wire.Interface("VPN", "198.51.100.9")]
    invite = wire.Invite.new().at([Address(IPv4Address("198.51.100.200"), 4000)])
    assert doors.nearest_first(networks, invite) == networks[::-1]


def test_without_the_libraries_the_menu_says_what_to_install(rooms, monkeypatch, heard):
    seat = rooms.seat("Ana")
    monkeypatch.setitem(sys.modules, "zmq", None)
    seat.feature.commands.host.trigger()
    assert ["pyzmq" in each.text and "install" in each.text for each in heard if each.level == "error"] == [
        True
    ]
