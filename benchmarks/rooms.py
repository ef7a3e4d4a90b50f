"""What four peers send for 500 characters, 60 of them driven one by one, beside plain replication at 10 Hz.

python benchmarks/rooms.py [--no-sockets] [--seeds N]
"""

from __future__ import annotations

import argparse
import contextlib
import math
import socket
import struct
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

from room_scenario import DRIVEN, PEERS, Plain, Review, make_project
from tannery.rooms import connection
from tannery.rooms.cast import bubble
from tannery.rooms.net import Session, Timing
from tannery.rooms.room import KINDS, Room
from tannery.wolfskin import Library

STEP = 0.02
_TCP_HEADERS = 52
_WARMING_UP = 5


class Meter:
    """What each session has sent after every step, from its own accounts."""

    def __init__(self, sessions: Sequence[Session], clock: Callable[[], float]) -> None:
        self._sessions, self._clock = list(sessions), clock
        self._before = [Counter(session.bandwidth.totals()) for session in sessions]
        self._times: list[float] = []
        self._sent: list[list[int]] = []
        self._after = self._before
        self.read()

    def read(self) -> None:
        self._after = [Counter(session.bandwidth.totals()) for session in self._sessions]
        self._times.append(self._clock())
        self._sent.append([totals.total() for totals in self._after])

    @property
    def sizes(self) -> list[Counter[str]]:
        return [after - before for before, after in zip(self._before, self._after, strict=True)]

    @property
    def total(self) -> int:
        return sum(sizes.total() for sizes in self.sizes)

    @property
    def by_type(self) -> dict[str, float]:
        """In kbit/s, of the peer that sent the most."""
        sizes, seconds = max(self.sizes, key=Counter.total), self._times[-1] - self._times[0]
        return {what: size / 125 / seconds for what, size in sizes.most_common()}

    def average(self, what: str) -> float:
        """In kbit/s, over all the peers."""
        return (
            float(np.mean([sizes[what] for sizes in self.sizes])) / 125 / (self._times[-1] - self._times[0])
        )

    @property
    def mean(self) -> float:
        return sum(self.by_type.values())

    @property
    def worst_second(self) -> float:
        times, sent = np.array(self._times), np.array(self._sent)
        return float((sent - sent[np.searchsorted(times, times - 1 - 1e-6)]).max()) / 125


def network(seed: int, **options: Any) -> Any:
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    from room_simulation import Network

    return Network(seed, **{"delay": (0.02, 0.06), "step": STEP} | options)


def simulate(
    library: Library, seed: int, *, loss: float = 0, plain: bool = False, **scene: Any
) -> dict[str, Meter]:
    net = network(seed, loss=loss)
    rooms = [Room(net.add(KINDS), library, background=False) for _ in range(PEERS)]
    net.settle()
    review = Review(rooms, library, seed, **scene)
    for _ in review.set_up():
        net.tick()
    rivals = {}
    for label, everyone in (("60", False), ("500", True)) if plain else ():
        # Its pace never holds an update back, so that all ten arrive each second.
        other = network(seed, timing=Timing(pace=0.07, link_rate=math.inf))
        rivals[label] = other, Plain([other.add([Plain.KIND]) for _ in range(PEERS)], review, everyone)
        other.settle()

    def run(act: Callable[[float], None], name: str, seconds: float) -> dict[str, Meter]:
        meters = {name: Meter(net.sessions, lambda: net.time)}
        meters |= {f"{name} {label}": Meter(n.sessions, lambda: net.time) for label, (n, _) in rivals.items()}
        for _ in range(round(seconds / STEP)):
            act(net.time)
            net.tick()
            for other, replication in rivals.values():
                replication.act(net.time)
                other.tick()
            for meter in meters.values():
                meter.read()
        return meters

    run(review.calm, "", _WARMING_UP)
    found = run(review.calm, "calm", 60) | run(review.peak, "peak", 30)
    review.rest()
    net.run(12)
    review.check()
    if plain:
        found["join"] = join(net, library)
    return found


def join(net: Any, library: Library) -> Meter:
    """Until a fifth peer has everyone in its world, and has had time to take over its share of stations."""
    late = Room(net.add(KINDS), library, background=False)
    meter, start = Meter(net.sessions, lambda: net.time), net.time
    net.until(lambda: len(late.cast.discovered) == DRIVEN and late.stations.crowds)
    print(f"A latecomer has everyone after {net.time - start:.1f} s.")
    net.run(start + 3 - net.time)
    meter.read()
    return meter


def kernel_counts() -> tuple[int, int]:
    """The payload bytes and the segments that Linux has sent on this process's own TCP sockets."""
    payload = segments = 0
    for entry in Path("/proc/self/fd").iterdir():
        with (
            contextlib.suppress(OSError),
            socket.fromfd(int(entry.name), socket.AF_INET, socket.SOCK_STREAM) as copy,
        ):
            info = copy.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, 232)
            segments += struct.unpack_from("I", info, 136)[0]  # tcpi_segs_out
            payload += struct.unpack_from("Q", info, 200)[0]  # tcpi_bytes_sent
    return payload, segments


def on_sockets(library: Library) -> Iterator[tuple[str, Meter, float | None]]:
    """With the ratio of what the kernel sent to what the peers counted."""
    with contextlib.ExitStack() as stack:
        peers = [stack.enter_context(connection.host(library, "Host"))]
        for number in range(1, PEERS):
            peers.append(stack.enter_context(connection.join(library, peers[0].invite, f"Guest {number}")))
            peers[-1].wait_until_joined()

        @contextlib.contextmanager
        def stopped() -> Iterator[None]:
            with contextlib.ExitStack() as locks:
                for peer in peers:
                    locks.enter_context(peer.lock)
                yield

        review = Review([peer.room for peer in peers], library, 0)
        steps = review.set_up()
        while True:
            with stopped():
                if next(steps, "done") == "done":
                    break
            time.sleep(STEP)
        can_tap = sys.platform == "linux"
        for name, act, seconds in (
            ("", review.calm, _WARMING_UP),
            ("calm", review.calm, 40),
            ("peak", review.peak, 20),
        ):
            with stopped():
                meter = Meter([peer.session for peer in peers], time.monotonic)
                before = kernel_counts() if can_tap else (0, 0)
            end = time.monotonic() + seconds
            while time.monotonic() < end:
                time.sleep(STEP)
                with stopped():
                    act(time.monotonic())
                    meter.read()
            payload, segments = np.subtract(kernel_counts() if can_tap else before, before)
            if name:
                yield name, meter, (payload + _TCP_HEADERS * segments) / meter.total if can_tap else None


def row(label: str, runs: Sequence[dict[str, Meter]], suffix: str = "") -> str:
    meters = [[run[phase + suffix] for run in runs] for phase in ("calm", "peak")]
    cells = [f"{max(m.mean for m in each):.1f} | {max(m.worst_second for m in each):.1f}" for each in meters]
    return f"| {label} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--no-sockets", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        library = make_project(Path(folder))
        runs = [simulate(library, seed, plain=not seed) for seed in range(arguments.seeds)]
        sizes = [each.total() / 1000 for each in runs[0]["join"].sizes]
        print(f"In 3 s each other sends up to {max(sizes[:-1]):.0f} KB, and it {sizes[-1]:.0f} KB.\n")
        print("| kbit/s | Calm | Worst second | Peak | Worst second |\n" + "|---" * 5 + "|")
        print(row(f"Room, worst of {len(runs)} seeds", runs))
        print(row("Plain, the 60", runs[:1], " 60"))
        print(row("Plain, all 500", runs[:1], " 500"))
        print(row("Room, 2% of packets lost", [simulate(library, 0, loss=0.02)]))
        print(row("Room, one peer drives all 60", [simulate(library, 0, drivers=1)]))
        for label, radius in (("with", bubble.RADIUS), ("without", math.inf)):
            with mock.patch.object(bubble, "RADIUS", radius):
                spread = simulate(library, 0, side=400)
            print(row(f"Room over 400 m, {label} bubbles", [spread]))
            own = [f"{spread[phase].average('character'):.1f}" for phase in ("calm", "peak")]
            print(f"| The 60 alone, mean of the peers | {own[0]} | | {own[1]} | |")
        calm, peak = (
            max((run[phase] for run in runs), key=lambda m: m.mean).by_type for phase in ("calm", "peak")
        )
        print("\n| Type | Calm | Peak |\n|---|---|---|")
        for what in peak | calm:
            print(f"| {what} | {calm.get(what, 0):.1f} | {peak.get(what, 0):.1f} |")
        for name, meter, ratio in () if arguments.no_sockets else on_sockets(library):
            tapped = f"; the kernel sent {ratio:.0%} of what was counted" if ratio else ""
            print(f"Loopback, {name}: {meter.mean:.1f} kbit/s, worst second {meter.worst_second:.1f}{tapped}")


if __name__ == "__main__":
    main()
