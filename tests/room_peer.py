"""A peer in a process of its own. Run as `room_peer.py PROJECT NAME`, it answers orders in lines of JSON."""

import itertools
import json
import sys
import time
from collections import deque
from pathlib import Path

from tannery.project.project import Project
from tannery.rooms import connection
from tannery.rooms.net import Timing
from tannery.wolfskin import Library

DNA = "Dna.item.wsk"
SLIDERS = [f"Slider{number}" for number in range(40)]
TIMING = Timing(pace=0.02, ack_delay=0.02, heartbeat=0.25, timeout=3.0)


def say(answer):
    print(json.dumps(answer), flush=True)


class Peer:
    def __init__(self, project, name):
        self.library, self.name = Library(Project(Path(project))), name

    def enter(self, invite):
        if invite:
            self.here = connection.join(self.library, invite, self.name, timing=TIMING)
        else:
            self.here = connection.host(self.library, self.name, timing=TIMING)
        self.here.wait_until_joined()
        self.dnas = self.here.room.dnas
        return self.here.invite

    def until(self, condition):
        while True:
            with self.here.lock:
                if condition():
                    return
            time.sleep(0.005)

    def await_company(self, names):
        self.until(lambda: sorted(card.name for card in self.here.session.peers.values()) == names)
        return self.here.invite

    def grab(self):
        with self.here.lock:
            self.dnas.grab(DNA)
        self.until(lambda: self.dnas.holds(DNA))

    def stream(self):
        """Raises one slider after another for ever, and reports each edit once it is acknowledged."""
        waiting = deque()
        for value, slider in enumerate(itertools.cycle(SLIDERS), 1):
            with self.here.lock:
                waiting.append((slider, value, self.dnas.edit(DNA, {slider: value})))
                while waiting and waiting[0][2].acknowledged:
                    say(waiting.popleft()[:2])
            time.sleep(0.002)

    def edit(self, slider, value):
        with self.here.lock:
            receipt = self.dnas.edit(DNA, {slider: value})
        self.until(lambda: receipt.acknowledged)

    def edits(self):
        with self.here.lock:
            return self.dnas.edits(DNA)


if __name__ == "__main__":
    peer = Peer(*sys.argv[1:])
    for line in sys.stdin:
        order, *arguments = json.loads(line)
        say(getattr(peer, order)(*arguments))
