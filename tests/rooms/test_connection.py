"""Connections and commands in this process, over loopback."""

import json
import random
import subprocess
import sys
import time

import pytest
import zmq
from click.testing import CliRunner

from tannery.cli import commands
from tannery.errors import TanneryError
from tannery.project.notifications import history
from tannery.rooms import connection
from tannery.rooms.net import MAX_PACKET_BYTES, Timing, packets
from tannery.rooms.wire import Interface, Invite, addresses
from tannery.rooms.wire.addresses import parse_address
from tannery.rooms.wire.keys import Keys


def until(condition, peer):
    deadline = time.monotonic() + 30
    while True:
        with peer.lock:
            if condition():
                return
        assert time.monotonic() < deadline
        time.sleep(0.01)


def names(peer):
    return sorted(card.name for card in peer.session.peers.values())


@pytest.fixture
def ana():
    with connection.host(None, "Ana", timing=Timing(farewell=0.2)) as host:
        host.wait_until_joined()
        yield host


def test_a_room_outlives_its_host_and_so_does_a_guests_invite(ana):
    with connection.join(None, ana.invite, " Bo\n\x1bb ") as bo:
        bo.wait_until_joined()
        until(lambda: names(ana) == ["Bo b"], ana)
        invite = bo.invite
        assert [str(each) for each in Invite.read(invite).addresses] == [bo.address, ana.address]
        # As a window does, from a slot.
        with ana.lock:
            ana.leave()
        assert ana.has_ended and ana.session.has_left
        until(lambda: not names(bo), bo)
        assert bo.session.out_of_reach == []
        with connection.join(None, invite, "Cy") as cy:
            cy.wait_until_joined()
            assert names(cy) == ["Bo b"]


def test_peers_that_listen_nowhere_meet_through_one_that_does(ana, monkeypatch):
    monkeypatch.setattr(connection, "_where_to_listen", lambda *_: None)
    with connection.join(None, ana.invite, "Bo") as bo, connection.join(None, ana.invite, "Cy") as cy:
        until(lambda: names(bo) == ["Ana", "Cy"], bo)
        assert (bo.address, cy.address) == ("", "") and bo.invite == ana.invite


def test_a_guest_listens_on_a_network_only_if_the_room_is_on_one_and_it_is_named(monkeypatch):
    monkeypatch.setattr(addresses, "interfaces", lambda: [Interface("lan", "192.0.2.7")])
    local, far = (Invite.new().at([parse_address(f"{ip}:5000")]) for ip in ("127.0.0.1", "192.0.2.8"))
    chosen = [
        str(connection._where_to_listen(room, named)) for room in (local, far) for named in (None, "lan")
    ]
    assert chosen == ["127.0.0.1", "127.0.0.1", "None", "192.0.2.7"]


def test_malformed_messages_from_an_invited_client_are_refused(ana):
    draw = random.Random(1)
    frames = [packets.Frame(1, True, b"\x93\x63\x01\x02")]
    unknown = packets.pack(packets.Packet(7, packets.ANYONE, 0, 0, 0, 0, None, 0, frames))
    junk = [b"", b"\x01" + b"\x91" * 5000, b"\x01\xdd\xff\xff\xff\xff", unknown[:-2], unknown]
    junk += [b"\x01" + draw.randbytes(size) for size in (1, 30, 500, MAX_PACKET_BYTES - 1)]
    told = history()
    with zmq.Context() as context, context.socket(zmq.DEALER) as client:
        client.linger = 0
        Keys(Invite.read(ana.invite).secret).secure_caller(client)
        client.connect(f"tcp://{ana.address}")
        for packet in junk:
            client.send(packet)
        until(lambda: ana.session.refused == len(junk), ana)
    assert names(ana) == [] and history() == told
    with connection.join(None, ana.invite, "Bo") as bo:
        until(lambda: names(bo) == ["Ana"], bo)


def test_a_fault_is_told_once_and_the_room_goes_on(ana, heard):
    updates = []
    with ana.lock:
        ana.session.on_update += [lambda: 1 / 0, lambda: updates.append(1)]
    until(lambda: len(updates) > 3, ana)
    assert ["ZeroDivisionError" in each.text for each in heard] == [True]


def test_a_session_that_can_no_longer_run_ends_the_connection(heard):
    with connection.host(None, "Ana", timing=Timing(timeout=0.1)) as ana:
        ana.wait_until_joined()
        ana.session.update = lambda: 1 / 0
        until(lambda: ana.has_ended, ana)
    assert "connection broke" in str(ana.failure) and "connection broke" in heard[-1].text


def test_leaving_ends_a_wait_to_join(ana):
    with ana.lock:
        bo = connection.join(None, ana.invite, "Bo")
        with pytest.raises(TanneryError, match="did not answer in time"):
            bo.wait_until_joined(0)
    assert bo.has_ended
    with pytest.raises(TanneryError, match="cancelled"):
        bo.wait_until_joined()


def test_a_dump_needs_no_project_and_holds_no_secret(ana, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = ana.invite
    result = cli("room", "join", "invite:", code[:20].upper(), code[20:], "--dump")
    assert "Ana" in json.dumps(json.loads(result.stdout))
    assert code[2:26] not in result.output and Invite.read(code).secret.hex() not in result.output
    assert list(tmp_path.iterdir()) == []


def test_wrong_and_dead_invites_are_told_apart(ana, cli):
    def refusal(code):
        output = cli("room", "join", code, "--dump", code=1).output
        assert code[2:26] not in output
        return output

    right = ana.invite
    assert "the invite was refused at" in refusal(Invite.new().at(Invite.read(right).addresses).code)
    assert "mistyped" in refusal(right[:-1])
    assert names(ana) == [] and ana.session.refused == 0
    ana.leave()
    assert "nobody is in the room at" in refusal(right)


def test_a_piped_invite_may_have_a_bom_on_a_windows_code_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def dump(piped):
        return CliRunner(charset="cp1252").invoke(
            commands, ["room", "join", "-", "--dump"], piped, catch_exceptions=False
        )

    with connection.host(None, "Ana") as ana:
        state = json.loads(dump(f"{ana.invite}\r\n".encode("utf-8-sig")).stdout)
    assert (state["version"], state["people"][0]["name"]) == (1, "Ana")
    assert "invite is empty" in dump(b"\x81\xff").output


def test_wrong_hosting_is_explained(cli, root, monkeypatch):
    cli("init", root / "game")
    monkeypatch.chdir(root / "game")
    (root / "Far.item.wsk").touch()
    (root / "game/Near.item.wsk").touch()
    (root / "game/Walk.bvh").touch()
    for arguments, cause in (
        (["--interface", "no such card"], "127.0.0.1"),
        (["Naer.item.wsk"], "Did you mean 'Near.item.wsk'"),
        (["Near.item.wsk", "../Far.item.wsk"], "outside the project"),
        (["Walk.bvh"], "cannot be shown in a room"),
    ):
        assert cause in cli("room", "host", "--headless", *arguments, code=1).output


def test_everything_else_works_without_the_packages_of_rooms(root):
    script = """if True:
        import sys
        sys.modules.update(psutil=None)
        import tannery.stage.room.feature
        assert not {"zmq", "msgspec"} & set(sys.modules), "loaded before a room is wanted"
        sys.modules.update(zmq=None, msgspec=None)
        from tannery.cli import commands
        for arguments in (["init", "game"], ["check", "game"], ["room", "host", "--headless"]):
            try:
                commands(arguments)
            except SystemExit as end:
                print("exit", end.code)
        print([name for name in sys.modules if name.startswith("tannery.rooms")])
    """
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=root, capture_output=True, text=True, check=True
    )
    assert [line for line in result.stdout.splitlines() if "exit" in line] == ["exit 0", "exit 0", "exit 1"]
    assert result.stdout.endswith("[]\n") and "pip install pyzmq msgspec psutil" in result.stderr
