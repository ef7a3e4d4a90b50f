"""Real sockets, all on loopback and all of the test's own making."""

import contextlib
import select
import socket
import time
from ipaddress import IPv4Address

import pytest
import zmq

from tannery.errors import TanneryError
from tannery.rooms.net import MAX_PACKET_BYTES
from tannery.rooms.wire import Invite, listener, transport
from tannery.rooms.wire.addresses import parse_address
from tannery.rooms.wire.caller import IDLE_SECONDS
from tannery.rooms.wire.keys import Keys
from tannery.rooms.wire.sockets import HANDSHAKE_SECONDS, STALL_SECONDS
from tannery.rooms.wire.transport import CurveTransport

LOOPBACK = IPv4Address("127.0.0.1")
PATIENCE = 30


class Wires:
    """Transports on a clock that moves only when the test says so."""

    def __init__(self, stack):
        self.stack = stack
        self.invite = Invite.new()
        self.now = 0.0
        self.heard = {}
        self.chores = []

    def add(self, invite=None, ip=LOOPBACK, port=0):
        made = CurveTransport(invite or self.invite, ip, port, clock=lambda: self.now)
        self.stack.callback(made.close)
        self.heard[made] = []
        return made

    def close(self, peer, linger=0):
        peer.close(linger)
        del self.heard[peer]

    def packets(self, peer):
        return [packet for _, packet in self.heard[peer]]

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline
            for chore in self.chores:
                chore()
            for peer, heard in self.heard.items():
                peer.wait(0.001)
                heard += peer.receive()

    def deliver(self, sender, receiver, packet, route=None):
        sender.send(route or receiver.address, packet)
        self.until(lambda: packet in self.packets(receiver))

    def outcome(self, caller, address):
        caller.send(address, b"hello")
        self.until(lambda: caller.outcome(parse_address(address)))
        return caller.outcome(parse_address(address))

    def client(self, peer, secure):
        """A socket that keeps none of the transport's rules, and a test of whether it was hung up on."""
        context = zmq.Context()
        client = context.socket(zmq.DEALER)
        monitor = client.get_monitor_socket(zmq.EVENT_DISCONNECTED)
        self.stack.callback(context.destroy, linger=0)
        self.stack.callback(client.disable_monitor)
        client.linger = 0
        secure(client)
        client.connect(f"tcp://{peer.address}")
        return client, lambda: monitor.poll(0)

    def server(self):
        server = self.stack.enter_context(socket.create_server((str(LOOPBACK), 0)))
        return server, f"{LOOPBACK}:{server.getsockname()[1]}"

    def plain_connection(self, peer):
        address = parse_address(peer.address)
        return self.stack.enter_context(socket.create_connection((str(address.ip), address.port), PATIENCE))

    def tap(self, peer):
        """An address that passes one connection on to the peer, and the bytes that go by."""
        (server, address), ends, seen = self.server(), {}, bytearray()

        def pass_on():
            for end in select.select([server, *ends], [], [], 0)[0]:
                if end is server:
                    near, far = self.stack.enter_context(server.accept()[0]), self.plain_connection(peer)
                    ends.update({near: far, far: near})
                else:
                    seen.extend(data := end.recv(65536))
                    ends[end].sendall(data)

        self.chores.append(pass_on)
        return address, seen


@pytest.fixture
def wires():
    with contextlib.ExitStack() as stack:
        yield Wires(stack)


def test_a_peer_that_nobody_can_call_is_answered_on_its_own_connection(wires):
    host, hidden = wires.add(), wires.add(ip=None)
    assert host.address.startswith("127.0.0.1:") and hidden.address == ""
    largest = b"q" * MAX_PACKET_BYTES
    hidden.send(host.address, largest + b"!")
    wires.deliver(hidden, host, largest)
    [(route, _)] = wires.heard[host]
    wires.deliver(host, hidden, largest, route)
    assert wires.heard[hidden] == [(host.address, largest)]


def test_a_tap_sees_no_plain_text_and_no_more_bytes_than_are_counted(wires):
    host, guest = wires.add(), wires.add()
    address, seen = wires.tap(host)
    wires.deliver(guest, host, b"Freya's nose", address)
    wires.deliver(host, guest, b"is too long", wires.heard[host][0][0])
    before = len(seen)
    wires.deliver(guest, host, b"nose" * 100, address)
    two_tcp_headers = 2 * 52
    assert len(seen) - before == 400 + guest.overhead - two_tcp_headers
    assert b"CURVE" in seen
    assert not any(text in seen for text in (b"Freya", b"nose", b"too long", wires.invite.secret))


def test_rooms_in_one_process_admit_only_their_own(wires):
    other = Invite.new()
    first, second, guest = wires.add(), wires.add(other), wires.add(other)
    assert wires.outcome(guest, first.address) == "refused"
    assert wires.outcome(guest, second.address) == "open"
    wires.deliver(wires.add(), first, b"invited")
    assert wires.packets(first) == [b"invited"]


def test_strangers_are_hung_up_on_and_never_heard(wires):
    host = wires.add()

    def with_only_the_listeners_key(client):
        Keys(wires.invite.secret).secure_caller(client)
        client.curve_publickey, client.curve_secretkey = zmq.curve_keypair()

    for secure in (lambda client: None, with_only_the_listeners_key):
        client, is_hung_up = wires.client(host, secure)
        client.send(b"let me in")
        wires.until(is_hung_up)
    for junk in (b"GET / HTTP/1.1\r\n\r\n", b"\x01\x00\x06\x00hello", b"\xff" * 5000):
        raw = wires.plain_connection(host)
        raw.sendall(junk)
        with contextlib.suppress(ConnectionError):
            while raw.recv(4096):
                pass
    wires.deliver(wires.add(), host, b"invited")
    assert wires.packets(host) == [b"invited"]


def test_an_invited_client_gets_no_oversize_or_split_message_through(wires):
    host = wires.add()
    client, is_hung_up = wires.client(host, Keys(wires.invite.secret).secure_caller)
    client.send_multipart([b"two", b"frames"])
    client.send(b"one")
    wires.until(lambda: wires.heard[host])
    client.send(b"x" * (MAX_PACKET_BYTES + 1))
    wires.until(is_hung_up)
    wires.deliver(wires.add(), host, b"still here")
    assert wires.packets(host) == [b"one", b"still here"]


def test_callers_are_limited_but_strangers_take_no_place(wires, monkeypatch):
    monkeypatch.setattr(listener, "MAX_CALLERS", 2)
    host = wires.add()
    strangers = [wires.plain_connection(host) for _ in range(5)]
    guests = [wires.add(ip=None) for _ in range(3)]
    assert [wires.outcome(guest, host.address) for guest in guests] == ["open", "open", "busy"]
    for stranger in strangers:
        stranger.close()
    wires.close(guests[0])
    wires.until(lambda: wires.outcome(wires.add(ip=None), host.address) == "open")


def test_calls_are_limited_and_idle_ones_are_closed(wires, monkeypatch):
    monkeypatch.setattr(transport, "MAX_CALLS", 1)
    guest, first, second = wires.add(), wires.add(), wires.add()
    wires.deliver(guest, first, b"one")
    guest.send(second.address, b"no socket for this")
    wires.deliver(guest, first, b"two")
    wires.now += IDLE_SECONDS + 1
    wires.until(lambda: guest.outcome(parse_address(first.address)) == "lost")
    wires.deliver(guest, second, b"three")
    assert wires.packets(second) == [b"three"]


def test_nothing_is_kept_for_a_peer_that_was_away(wires):
    guest, gone = wires.add(), wires.add()
    wires.close(gone)
    assert wires.outcome(guest, gone.address) == "absent"
    back = wires.add(port=parse_address(gone.address).port)
    wires.now += 1
    wires.deliver(guest, back, b"fresh")
    assert wires.packets(back) == [b"fresh"]


def test_what_came_during_a_long_sleep_is_dropped(wires):
    guest, sleeper = wires.add(), wires.add()
    wires.deliver(guest, sleeper, b"before")
    guest.send(sleeper.address, b"stale")
    guest.wait(0)
    assert sleeper._listener.socket.poll(PATIENCE * 1000)
    wires.now += STALL_SECONDS + 1
    assert sleeper.receive() == sleeper.receive() == []
    wires.deliver(guest, sleeper, b"after")


def test_a_peer_that_reads_nothing_blocks_neither_sending_nor_closing(wires):
    guest, stuck = wires.add(), wires.add()
    wires.deliver(guest, stuck, b"hello")
    del wires.heard[stuck]

    def is_given_up():
        for _ in range(300):
            guest.send(stuck.address, b"x" * MAX_PACKET_BYTES)
        wires.now += 1
        return guest.outcome(parse_address(stuck.address)) == "lost"

    wires.until(is_given_up)


def test_silence_is_not_taken_for_a_refusal(wires):
    guest, (_, address) = wires.add(), wires.server()
    guest.send(address, b"hello")
    guest.wait(0)
    wires.now += HANDSHAKE_SECONDS + 1
    assert wires.outcome(guest, address) == "silent"


def test_a_goodbye_goes_out_before_the_sockets_close(wires):
    host, guest = wires.add(), wires.add()
    wires.deliver(guest, host, b"hello")
    host.send(wires.heard[host][0][0], b"goodbye")
    wires.close(host, linger=PATIENCE)
    wires.until(lambda: wires.packets(guest) == [b"goodbye"])


def test_loopback_and_network_rooms_keep_to_their_own_addresses(wires):
    # Only asked, never called.
    far, near = "192.0.2.7:5000", "127.0.0.1:5000"
    local, networked = wires.add(), wires.add(wires.invite.at([parse_address(far)]), ip=None)
    assert [bool(local.reachable(address)) for address in (near, far)] == [True, False]
    assert [bool(networked.reachable(address)) for address in (near, far)] == [False, True]
    for route in (local.address, "", "#", "#zz", "#00ff", "nowhere"):
        networked.send(route, b"dropped")
        local.send(route, b"dropped")
    wires.deliver(wires.add(), local, b"invited")
    assert wires.packets(local) == [b"invited"] and networked.outcome(parse_address(local.address)) is None


def test_a_port_in_use_is_explained(wires):
    with pytest.raises(TanneryError, match=r"is in use.*another port"):
        wires.add(port=parse_address(wires.add().address).port)
