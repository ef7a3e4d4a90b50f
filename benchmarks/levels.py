"""A level drawn with culling, beside the same level drawn whole; and what an edit costs.

    python benchmarks/levels.py [--side 64] [--size 1280 720] [--frames 5] [LEVEL]

The default level is seeded hills with water and plants. The camera moves in every frame, so every frame
is culled afresh. Times are CPU time, which with a software driver includes the drawing.
"""

import argparse
import statistics
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter

from tannery.project.project import project_for
from tannery.stage.tiles.scenery import Scenery, look
from tannery.stage.view import View
from tannery.stage.world import World
from tannery.tiles.art import asset_of
from tannery.tiles.kit import Art, read_kit
from tannery.tiles.level.model import Level, Placed, Trile
from tannery.tiles.level.reading import read_level
from tannery.tiles.voxels import Voxels
from tannery.wolfskin import Library

HEIGHT, WATER = 24, 8  # cells
COLORS = {"rock": (130, 110, 100, 255), "turf": (90, 170, 70, 255), "water": (60, 140, 220, 150)}


def triles(random):
    palette = np.zeros((256, 4), np.uint8)
    palette[1:13] = np.repeat(list(COLORS.values()), 4, axis=0)
    palette[1:9, :3] += np.tile([0, 6, 12, 18], 2).astype(np.uint8)[:, None]
    shades, y = random.integers(4, size=(16, 16, 16)), np.indices((16, 16, 16))[1]
    blades = random.integers(12, size=(16, 1, 16)) * (random.random((16, 1, 16)) < 0.04)
    cells = {
        "rock": 1 + shades,
        "turf": np.where(y > 11, 5, 1) + shades,
        "water": 9 + 0 * y,
        "plant": (5 + shades) * (y < blades),
    }
    return {
        Path(name): Art(asset_of(name, Voxels.trile(own.astype(np.uint8), palette)))
        for name, own in cells.items()
    }


def hills(side):
    random = np.random.default_rng(0)
    kit, land = triles(random), gaussian_filter(random.random((side, side)), 4)
    placed = {}
    for (x, z), top in np.ndenumerate(np.interp(land, (land.min(), land.max()), (2, HEIGHT)).astype(int)):
        column = ["rock"] * top + ["turf"] + ["water"] * (WATER - top)
        column += ["plant"] * int(top >= WATER and random.random() < 0.2)
        placed |= {(x, y, z): Placed(name, int(random.integers(4))) for y, name in enumerate(column)}
    return Level(kit={path.name: Trile(path) for path in kit}, triles=placed), kit


def milliseconds(work, rounds):
    times = []
    for _ in range(rounds):
        began = time.process_time()
        work()
        times.append(1000 * (time.process_time() - began))
    return statistics.median(times)


def compare(view, label, frames):
    def frame():
        view.pan(1, 0)
        view.picture()

    times, pictures, start = [], [], view.camera.target
    for view.scenery.is_culled in (False, True):
        view.camera.target = start
        pictures.append(view.picture().copy())
        times.append(milliseconds(frame, frames))
    choosing = milliseconds(lambda: (view.pan(1, 0), view.scenery.objects(view.camera)), frames)
    differing = (pictures[0] != pictures[1]).any(2).sum()
    print(
        f"| {label} | {view.scenery.drawn / view.scenery.total:.1%} | {times[0]:.0f} | {times[1]:.0f} "
        f"| {times[0] / times[1]:.1f}x | {choosing:.1f} | {differing} |"
    )


def edits(view, level, kit, rounds):
    cell, placed = next(iter(level.triles.items()))
    path = level.kit[placed.trile].asset

    def shown(level, kit):
        view.scenery.show(level, kit)
        view.scenery.objects(view.camera)

    works = {
        "Turning a trile": lambda: shown(
            replace(level, triles={**level.triles, cell: placed._replace(turns=1)}), kit
        ),
        "Replacing an asset": lambda: shown(level, {**kit, path: Art(kit[path].asset)}),
        "Picking": lambda: view.scenery.pick(*view.camera.ray(*np.divide(view.size, 2))),
    }
    for label, work in works.items():
        print(f"{label}: {milliseconds(work, rounds):.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("level", type=Path, nargs="?")
    parser.add_argument("--side", type=int, default=64)
    parser.add_argument("--size", type=int, nargs=2, default=(1280, 720))
    parser.add_argument("--frames", type=int, default=5)
    options = parser.parse_args()
    if options.level:
        kit = read_kit(level := read_level(options.level.absolute()))
    else:
        level, kit = hills(options.side)
    view = View(World(Library(project_for(Path.cwd()))), size=tuple(options.size))
    view.scenery = Scenery(level, kit)
    print(f"{view.scenery.total:,} triles of {len(kit)} kinds\n")
    print("| Camera | Drawn | Whole, ms | Culled, ms | Ratio | Of which choosing | Pixels that differ |")
    print("|---|---|---|---|---|---|---|")
    view.orbit(30, 20)
    view.frame()
    compare(view, "Free", options.frames)
    for label, turn, zoom in (("Turning", 0.4, 1), ("Front", 0, 1), ("Front, 3 times as close", 0, 3)):
        look(view.camera, turn)
        view.frame()
        view.zoom(zoom)
        compare(view, label, options.frames)
    print()
    edits(view, level, kit, options.frames)


if __name__ == "__main__":
    main()
