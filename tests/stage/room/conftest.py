"""Stage windows in one room on the simulated network, each with its own copy of a small project.

    ana, bo = rooms.gather("Ana", "Bo")      # each a Seat: window, feature, room, session, root
    ana.window.open(ana.root / "Ann.item.wsk")
    rooms.until(lambda: bo.window.world.actors)

Only `rooms.run` and `rooms.until` move the network and tick the windows. Nothing is rendered until a test
calls `viewport.image()`, since each window compiles its own shaders.
"""

import shutil
import threading

import pytest
from qtpy.QtCore import QCoreApplication

from qt_tools import answering, settle
from tannery.project.project import Project, create_project
from tannery.stage.window import StageWindow
from tannery.ui import tasks
from tannery.wolfskin import Library
from tube_person import Person

_STEP = 0.05


class SimulatedConnection:
    """A Connection whose session the simulated network updates."""

    invite, has_ended = "a simulated invite", False

    def __init__(self, room, session):
        self.room, self.session, self.lock = room, session, threading.RLock()

    def leave(self):
        if not self.session.has_left:
            self.session.leave()


class Seat:
    def __init__(self, name, window):
        self.name, self.window, self.root = name, window, window.project.root
        self.feature = window.attached["room.feature"]
        self.session = None

    @property
    def room(self):
        return self.feature.room


class Rooms:
    def __init__(self, template, folder):
        from room_simulation import Network

        self.network = Network(1, delay=(0.01, 0.03))
        self.seats = []
        self._template, self._folder = template, folder

    def seat(self, name, features=("shaping.tool",)):
        """A window that is in no room yet."""
        root = shutil.copytree(self._template, self._folder / f"Seat {len(self.seats)}")
        window = StageWindow(Library(Project(root)), (*features, "room.feature"))
        window.viewport.setFixedSize(320, 240)
        window.viewport.setUpdatesEnabled(False)
        window.show()
        self.seats.append(seat := Seat(name, window))
        return seat

    def enter(self, seat):
        """The first one hosts."""
        from tannery.rooms.room import KINDS, Room

        seat.session = self.network.add(KINDS, seat.name)
        room = Room(seat.session, seat.window.library, background=False)
        self.until(lambda: seat.session.is_joined)
        seat.feature.enter(SimulatedConnection(room, seat.session))
        seat.feature.timer.stop()
        self.run(0.3)
        return seat

    def gather(self, *names):
        return [self.enter(self.seat(name)) for name in names]

    def crash(self, seat):
        self.network.crash(seat.session)
        seat.feature.connection = None

    def run(self, seconds):
        """Of network time. The windows' background work is finished at each step."""
        for _ in range(max(round(seconds / _STEP), 1)):
            self.network.run(_STEP)
            for seat in self.seats:
                seat.feature.tick()
            QCoreApplication.processEvents()
            while tasks.running:
                tasks.running[0]._thread.join(30)
                QCoreApplication.processEvents()

    def until(self, condition, seconds=30):
        for _ in range(round(seconds / _STEP)):
            if condition():
                return
            self.run(_STEP)
        pytest.fail(f"it did not happen in {seconds} s of network time")


@pytest.fixture(autouse=True)
def answers(qtbot, monkeypatch, tmp_path):
    """What modal dialogs are told. An error that is not the user's fails the test."""
    yield from answering(qtbot, monkeypatch, tmp_path)


@pytest.fixture(scope="session")
def room_project(tmp_path_factory):
    """The tube person's project, with Ann.item.wsk in a shirt and Bob.item.wsk."""
    person = Person(create_project(tmp_path_factory.mktemp("room").resolve()).root)
    person.dna(("Shirt",), "Ann")
    person.dna((), "Bob")
    return person.root


@pytest.fixture
def rooms(qtbot, room_project, tmp_path, answers):
    made = Rooms(room_project, tmp_path.resolve())
    yield made
    for seat in made.seats:
        seat.window.shut()
    settle(qtbot)
    for seat in made.seats:
        seat.window.deleteLater()
    settle(qtbot)
