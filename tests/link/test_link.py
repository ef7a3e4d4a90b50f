"""Finding each other, restarts and the guards, against this file's own listeners on loopback."""

import json
import re
import socket
import stat
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linked import Program, in_background, link_in
from tannery import TanneryError
from tannery.link import client, directory, listener, protocol
from tannery.link.protocol import Refused
from tannery.link.requests import OpenRequest, is_same_project

HAT = "Têtes/Top Hat.gamex.glb"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    with link_in(tmp_path / "link", monkeypatch) as folder:
        yield folder


@pytest.fixture
def hat(root):
    (root / HAT).parent.mkdir()
    (root / HAT).touch()
    return root / HAT


@pytest.fixture
def host(root):
    with Program(root) as program:
        yield program


@contextmanager
def call(program):
    with socket.create_connection((protocol.ADDRESS, program.entry.port), 10) as connection:
        yield connection, protocol.read_line(connection, 10).split()[2]


def say(program, body):
    body, secret = body if isinstance(body, bytes) else json.dumps(body).encode(), program.entry.secret
    with call(program) as (connection, challenge):
        signature = protocol.signature(secret, challenge, body)
        connection.sendall(b"%s %s\r\n" % (signature, body))
        return protocol.unseal(secret, signature, protocol.read_line(connection, 10))


def until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_several_programs_are_found_by_role_and_only_the_chosen_one_is_asked(root, hat, host):
    with Program(root, title="Other") as other, Program(root, "stage"):
        peers = {peer.entry.title: peer for peer in client.find("host")}
        assert set(peers) == {"Engine", "Other"} and peers["Other"].has_open(root)
        assert client.open_files(peers["Other"], root, [hat, hat]).opened == [HAT]
    assert (host.opened, other.opened) == ([], [hat])
    assert [entry.id for entry in directory.entries()] == [host.entry.id]


def test_a_killed_program_is_noticed_and_its_successor_is_found(root, hat, folder):
    code = "from tannery.link.listener import Listener as L; L('host', 'Old', bool); print(); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", code], **pipes) as process:
        process.stdout.readline()
        [old] = client.find("host")
        process.kill()
    with pytest.raises(TanneryError, match="Old is no longer running"):
        client.open_files(old, root, [hat])
    assert len(directory.entries()) == 1
    with Program(root) as successor:
        [new] = client.find("host")
        assert client.open_files(new, root, [hat]).opened == [HAT]
        assert directory.entries() == [successor.entry]


def test_a_program_that_still_listens_quits_and_leaves_nothing(folder):
    code = (
        "import sys, tannery.ui.linking as l; l.start('Host'); assert l.linking.listener; print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True, timeout=60).stdout
    assert not list(folder.iterdir()) and not {b"numpy", b"qtpy", b"lxml"} & set(loaded.split())


def test_entries_that_are_damaged_or_lead_to_another_program(host, folder):
    for number, text in enumerate(["", "[]", "{}", "[" * 3000, " " * 5000]):
        (folder / f"{number:032x}.json").write_text(text)
    directory.announce(replace(host.entry, id="a" * 32, secret="of the port's last owner"))
    elsewhere = replace(host.entry, id="b" * 32, secret="unknown here", machine="shares this home folder")
    directory.announce(elsewhere)
    assert [peer.entry for peer in client.find("host")] == [host.entry]
    assert set(directory.entries()) == {host.entry, elsewhere}


@pytest.mark.parametrize("greeting", [b"HTTP/1.1 400 Bad Request\n", b"tannery-link 1 abc\n"])
def test_whoever_takes_over_a_port_learns_no_secret_and_is_not_believed(host, greeting):
    def echo():
        with server.accept()[0] as connection:
            connection.sendall(greeting)
            connection.sendall(heard := connection.recv(4096))
            return heard

    host.listener.stop()
    with socket.create_server((protocol.ADDRESS, 0)) as server:
        directory.announce(replace(host.entry, port=server.getsockname()[1]))
        heard = in_background(echo)
        assert client.find("host") == [] and directory.entries() == []
    assert host.entry.secret.encode() not in heard.result(10)
    assert bool(heard.result()) == greeting.startswith(b"tannery")


def test_a_removed_entry_comes_back(root, folder, monkeypatch):
    monkeypatch.setattr(listener, "_SECONDS_BETWEEN_CHECKS_OF_THE_ENTRY", 0.01)
    with Program(root) as program:
        directory.forget(program.entry)
        until(lambda: directory.entries() == [program.entry])


def test_it_listens_on_loopback_and_keeps_its_secret_private(root, host, folder):
    ours = [each for each in psutil.Process().net_connections() if each.laddr.port == host.entry.port]
    assert [each.laddr.ip for each in ours] == ["127.0.0.1"] and host.entry.secret not in repr(host.entry)
    if sys.platform != "win32":
        assert [stat.S_IMODE(each.stat().st_mode) for each in (folder, *folder.iterdir())] == [0o700, 0o600]
        folder.chmod(0o755)
        for attempt in (lambda: Program(root), lambda: client.find("host")):
            with pytest.raises(TanneryError, match="open to other users"):
                attempt()


def test_an_unsigned_a_replayed_and_an_altered_line_are_refused(root, hat, host):
    message = OpenRequest.of_files(root, [hat]).to_message()
    with call(host) as (_, earlier):
        pass
    for forge in (
        lambda challenge: json.dumps(message).encode() + b"\n",
        lambda challenge: protocol.seal("a guess", challenge, message),
        lambda challenge: protocol.seal(host.entry.secret, earlier, message),
        lambda challenge: protocol.seal(host.entry.secret, challenge, message).replace(b"Top", b"top"),
    ):
        with call(host) as (connection, challenge):
            connection.sendall(forge(challenge))
            assert protocol.read_line(connection, 10) == b"refused signature"
    assert host.opened == []


def test_signed_messages_are_still_validated(root, host):
    good = {"version": 1, "type": "open", "project": str(root), "files": [], "from a later release": 1}
    for body, error in [
        (b"\xff", "malformed"),
        (b"[" * 100_000, "malformed"),
        ([], "malformed"),
        (good | {"version": 2}, "version"),
        (good | {"version": True}, "malformed"),
        (good | {"type": "exec", "code": "1"}, "malformed"),
        (good | {"files": HAT}, "malformed"),
        (good | {"files": [1]}, "malformed"),
        (good | {"project": None}, "malformed"),
        (good | {"files": [HAT] * 1001}, "too_large"),
        (good | {"project": str(root.parent)}, "project"),
        (good | {"project": "/\0"}, "project"),
        (good | {"files": ["\ud800"]}, "path"),
    ]:
        assert say(host, body)["error"] == error, body
    assert say(host, good)["ok"]


def test_another_version_is_listed_and_then_explained(root, host):
    directory.announce(replace(host.entry, version=2))
    [peer] = client.find("host")
    with pytest.raises(TanneryError, match=r"version 2 of the link.*same Tannery"):
        client.open_files(peer, root, [])


def test_endless_silent_and_too_many_callers_are_dropped(host, monkeypatch):
    with call(host) as (connection, _):
        connection.sendall(b"x" * protocol.MAX_LINE_BYTES)
        assert protocol.read_line(connection, 10) == b"refused too_large"
        assert connection.recv(1) == b""
    with ExitStack() as callers, pytest.raises(ConnectionError):
        for _ in range(listener.MAX_CONNECTIONS + 1):
            callers.enter_context(call(host))
    until(lambda: not any(thread.name.endswith("(_talk)") for thread in threading.enumerate()))
    assert client.find("host")
    monkeypatch.setattr(listener, "SECONDS_TO_ASK", 0.01)
    with call(host) as (connection, _), pytest.raises(ConnectionError):
        protocol.read_line(connection, 10)


def test_a_busy_host_is_listed_and_drops_what_was_given_up_on(root, hat):
    with Program(root, is_busy=True) as host:
        [peer] = client.find("host")
        with pytest.raises(TanneryError, match="did not answer"):
            client.open_files(peer, root, [hat], lambda: host.listener.has_requests)
        until(lambda: host.listener._waiting.queue[0].outcome.cancelled())
        assert host.serve() is None and host.opened == []
        waiting = in_background(client.open_files, peer, root, [hat])
        until(lambda: host.listener.has_requests)
    with pytest.raises(TanneryError, match="Engine did not answer"):
        waiting.result(10)


def test_only_the_projects_own_art_is_accepted(root, hat):
    def files(*written):
        return OpenRequest(str(root), written).files_in(root)

    (outside := root.with_name(root.name + "2") / "Out.gamex.glb").parent.mkdir()
    outside.touch()
    (root / "step.py").touch()
    (root / "Folder.gamex.glb").mkdir()
    links = {"Door": outside.parent, "Out.gamex.glb": outside, "Code.gamex.glb": root / "step.py"}
    for name, target in {**links, "In.gamex.glb": hat}.items():
        (root / name).symlink_to(target)
    assert files(HAT, HAT.upper(), HAT.replace("/", "\\"), "In.gamex.glb") == [hat]
    for written in [
        *(f"{up}{outside.parent.name}/Out.gamex.glb" for up in ("../", "..\\", ".. /", "Têtes/../../")),
        *(str(outside), str(hat), "", "D:/Hat.gamex.glb", "D:Hat.gamex.glb", "//server/share/Hat.gamex.glb"),
        *("\\\\?\\C:\\Hat.gamex.glb", f"{HAT}:stream.gamex.glb", f"{HAT}.", f"{HAT}\0", "nul.gamex.glb"),
        *("Door/Out.gamex.glb", "dOOR/out.gamex.glb", "Out.gamex.glb", "Code.gamex.glb", "step.py"),
        *(
            "tannery.toml",
            "Folder.gamex.glb",
            "Têtes/*.gamex.glb",
            "Gone.gamex.glb",
            "x" * 500 + ".gamex.glb",
        ),
    ]:
        with pytest.raises(Refused) as refused:
            files(HAT, written)
        assert refused.value.reason == "path", written

    @given(
        st.lists(
            st.sampled_from(["/", "\\", "..", ".", "Door", "Têtes", HAT, "Out.gamex.glb"])
            | st.text("a .:\0é", max_size=3)
        )
    )
    def whatever_is_accepted_is_the_hat(pieces):
        try:
            found = files("".join(pieces))
        except Refused:
            return
        assert found == [hat]

    whatever_is_accepted_is_the_hat()


def test_a_project_has_many_spellings_and_no_server_is_asked_about_one(root, monkeypatch):
    (link := root.with_name("shortcut")).symlink_to(root)
    assert all(
        is_same_project(named, root) for named in (f"{root}/", str(link), str(root).replace("/", "\\"))
    )
    monkeypatch.setattr(Path, "samefile", lambda *_: pytest.fail("it was looked at"))
    assert not any(is_same_project(named, root) for named in ("", ".", "//server/art", "\\\\server\\art"))


def test_the_client_in_the_docs_works_as_printed(root, hat, host, pytestconfig, tmp_path):
    page = (pytestconfig.rootpath / "docs/link.md").read_text("utf-8").partition("### A client")[2]
    (script := tmp_path / "client.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    directory.announce(replace(host.entry, id="a" * 32, secret="stale", started=host.entry.started + 1))

    def run(file):
        ended = subprocess.run([sys.executable, "-IS", script, "host", root, file], capture_output=True)
        return ended.returncode, json.loads(ended.stdout)

    assert run(HAT) == (0, {"version": 1, "ok": True, "opened": [HAT], "messages": []})
    code, refusal = run("../Hat.gamex.glb")
    assert (code, refusal["error"], host.opened) == (1, "path", [hat])
