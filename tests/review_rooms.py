"""Rooms on a simulated network, each peer with its own copy of a small project."""

from room_simulation import Network
from tannery.rooms.room import KINDS, Room
from wolfskin_files import GENDER, SLOTS, Studio

DNA = "Dna.item.wsk"
_SLIDERS = '<SliderSlot slot="Nose" min="-1" max="1"/><SliderSlot slot="Chin" min="-1" max="1"/>'


def small_project(root):
    studio = Studio(root)
    studio.config(GENDER, slots=SLOTS.replace("<BoolSlot", f"{_SLIDERS}<BoolSlot"))
    studio.simple("Cap", "Hat")
    studio.dna(Gender="Male", Hair=studio.simple("Curls", "Hair"), Chin=0.25)
    return studio


class Review:
    def __init__(self, folder, seed=0, **network):
        self.net = Network(seed, **{"step": 0.05} | network)
        self.folder, self.studios = folder, {}

    @property
    def rooms(self):
        return [room for room in self.studios if room.session in self.net.sessions]

    def add(self, name="", studio=None):
        studio = studio or small_project(self.folder / f"peer{len(self.studios)}")
        room = Room(self.net.add(KINDS, name), studio.library, background=False)
        self.studios[room] = studio
        return room

    def gather(self, *names):
        rooms = []
        for name in names:
            rooms.append(self.add(name))
            self.net.settle(0.3)
        return rooms

    def grab(self, room, path=DNA):
        token = room.dnas.grab(path)
        self.net.until(lambda: token.is_held)

    def split(self, *sides):
        self.net.split(*([room.session for room in side] for side in sides))
        self.net.until(lambda: all(len(room.people) == len(side) for side in sides for room in side))

    def heal(self):
        self.net.heal()
        self.net.settle(2)

    def agreed(self):
        first, *others = (room.dump() for room in self.rooms)
        assert all(other == first for other in others)
        return first
