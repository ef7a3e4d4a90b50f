"""Peers in real processes, on loopback."""

import contextlib
import json
import queue
import signal
import subprocess
import sys
import threading

import pytest

import room_peer
from room_peer import DNA, SLIDERS
from wolfskin_files import Studio

PATIENCE = 90
IS_WINDOWS = sys.platform == "win32"


class Lines:
    """Of a pipe, with a limit to the wait for each."""

    def __init__(self, pipe):
        self._lines = queue.SimpleQueue()
        threading.Thread(target=self._read, args=[pipe], daemon=True).start()

    def _read(self, pipe):
        with pipe:
            for line in pipe:
                self._lines.put(line)
        self._lines.put("")

    def next(self):
        return self._lines.get(timeout=PATIENCE)

    def rest(self):
        return list(iter(self.next, ""))


class Running:
    def __init__(self, arguments, folder):
        self.process = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            creationflags=subprocess.CREATE_NEW_PROCESS_GROUP if IS_WINDOWS else 0,
        )
        self.output, self.errors = Lines(self.process.stdout), Lines(self.process.stderr)

    def write(self, line):
        print(line, file=self.process.stdin, flush=True)

    def answer(self):
        line = self.output.next()
        assert line, "".join(self.errors.rest())
        return json.loads(line)

    def ask(self, *order):
        self.write(json.dumps(order))
        return self.answer()

    def stop(self, number):
        self.process.send_signal(signal.CTRL_BREAK_EVENT if IS_WINDOWS else number)
        return self.process.wait(PATIENCE)

    def kill(self):
        self.process.kill()
        self.process.wait()
        with contextlib.suppress(OSError):
            self.process.stdin.close()


@pytest.fixture
def start(tmp_path):
    with contextlib.ExitStack() as stack:

        def run(*arguments, folder=tmp_path):
            stack.callback((running := Running(arguments, folder)).kill)
            return running

        yield run


@pytest.fixture
def studio(root):
    studio = Studio(root)
    sliders = "".join(f'<SliderSlot slot="{name}" min="0" max="1000000"/>' for name in SLIDERS)
    studio.config(slots=f'<FolderSlot slot="Human">{sliders}</FolderSlot>')
    studio.dna()
    return studio


def test_no_acknowledged_edit_is_lost_when_the_host_is_killed(start, studio, cli, tmp_path, monkeypatch):
    on_disk = (studio.root / DNA).read_bytes()
    names = ["Bo", "Cy", "Di"]
    host = start(room_peer.__file__, studio.root, "Ana")
    invite = host.ask("enter", None)
    guests = [start(room_peer.__file__, studio.root, name) for name in names]
    for guest in guests:
        guest.ask("enter", invite)
    host.ask("await_company", names)
    host.ask("grab")

    acknowledged = [host.ask("stream"), *(host.answer() for _ in range(100))]
    host.kill()
    acknowledged += [json.loads(line) for line in host.output.rest() if line.endswith("\n")]

    for name, guest in zip(names, guests, strict=True):
        invite = guest.ask("await_company", [other for other in names if other != name])
        edits = guest.ask("edits")
        # A slider's later edits are higher.
        assert [(slider, value) for slider, value in acknowledged if edits[slider] < value] == []
    guests[0].ask("grab")
    guests[0].ask("edit", SLIDERS[0], 987654)
    first, *others = (guest.ask("edits") for guest in guests)
    assert others == [first, first] and first[SLIDERS[0]] == 987654

    monkeypatch.chdir(tmp_path)
    dump = cli("room", "join", invite, "--dump").stdout
    assert "987654" in dump and all(name in dump for name in names)
    assert (studio.root / DNA).read_bytes() == on_disk
    for guest in guests:
        guest.process.stdin.close()
    assert [(guest.process.wait(PATIENCE), guest.errors.rest()) for guest in guests] == [(0, [])] * 3


def test_headless_peers_tell_who_comes_and_goes_and_leave_when_asked(start, studio, cli):
    host = start("-m", "tannery", "room", "host", DNA, "--headless", "--name", "Ana", folder=studio.root)
    guest = start("-m", "tannery", "room", "join", "-", "--headless", "--name", "Bo")
    guest.write(line := host.output.next())
    assert line.startswith("invite: ")
    invite = guest.output.next()

    assert host.stop(signal.SIGTERM) == 0
    assert host.output.rest() == []
    news = [line.partition(" ")[2] for line in (guest.errors.next() for _ in range(4)) if line[0].isdigit()]
    assert news == ["Ana is here.\n", "Ana left.\n"]
    assert DNA in cli("room", "join", invite, "--dump").stdout
    assert guest.stop(signal.SIGINT) == 0
