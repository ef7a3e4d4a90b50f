"""How closely a replica follows a walked character, and what that costs, on a simulated network."""

from __future__ import annotations

import math
import random
import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from room_characters import gather, where
from room_simulation import Network

SECONDS, SEEDS = 120, 3
LINES = [(0, 0), (100, 0), (300, 0), (100, 0.05)]  # milliseconds one way, and loss


def walk(seed: int, latency: float, loss: float) -> tuple[np.ndarray, list[float]]:
    """Keys change about once a second. Gives each frame's distances, and the run's totals."""
    net, dice = Network(seed, delay=(0.9 * latency, 1.1 * latency), loss=loss), random.Random(seed)
    master, replica = gather(net, 2)
    walker = master.walk()
    net.until(lambda: replica.is_walked)
    paths: list[tuple[complex, complex]] = []
    net.checks.append(lambda: paths.append((complex(*where(master)), complex(*where(replica)))))
    before, start = master.session.bandwidth.totals(), net.time
    while net.time < start + SECONDS:
        walker.steer(dice.choice([None, *(turn * math.pi / 4 for turn in range(8))]), dice.random() < 0.5)
        net.run(dice.uniform(0.2, 1.8))
        if dice.random() < 0.15:
            walker.jump()
    own, seen = np.array(paths).T
    trails = np.lib.stride_tricks.sliding_window_view(np.pad(own, (149, 0), "edge"), 150) - seen[:, None]
    starts, moves = trails[:, :-1], np.diff(trails)
    shares = np.clip(-(starts * moves.conj()).real / np.maximum(np.abs(moves) ** 2, 1e-12), 0, 1)
    after, playout = master.session.bandwidth.totals(), replica.walking.playout
    sent = after["character"] - before["character"], sum(after.values()) - sum(before.values())
    totals = [*(8 * size / 1000 / SECONDS for size in sent), playout.snaps]
    return np.array([np.abs(own - seen), np.abs(starts + shares * moves).min(axis=1)]), totals


def main() -> None:
    print("| Latency | Loss | Behind | Off the path | 99th percentile | Snaps | kbit/s | With packets |")
    print("|---|---|---|---|---|---|---|---|")
    for latency, loss in LINES:
        frames, totals = zip(*(walk(seed, latency / 1000, loss) for seed in range(SEEDS)), strict=True)
        (behind, off), (own, wire, snaps) = np.hstack(frames), np.mean(totals, axis=0)
        print(
            f"| {latency} ms | {loss:.0%} | {behind.mean():.2f} m | {100 * off.mean():.1f} cm "
            f"| {100 * np.percentile(off, 99):.0f} cm | {snaps * SEEDS:.0f} | {own:.1f} | {wire:.1f} |"
        )


if __name__ == "__main__":
    main()
