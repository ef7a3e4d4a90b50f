"""A list on the Stage, beside the same characters as separately loaded builds.

python benchmarks/crowd.py LIST BUILDS [--picture OUT.png]

BUILDS is the folder that `tannery build LIST` wrote. Each side runs in a process of its own.
For a list of 200:

tannery demo d; cd d; tannery generate crowds/Villagers.generator.wsk -n 200
"""

from __future__ import annotations

import argparse
import gc
import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil

from tannery.project.project import require_project
from tannery.stage.scene.preparing import Prepared
from tannery.stage.snapshot import png_of
from tannery.stage.view import View
from tannery.stage.world import World
from tannery.wolfskin import Library
from tannery.wolfskin.list_reader import read_list

MEGABYTE = 1 << 20
SIZE = (1280, 720)


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    started = clock()
    work()
    return clock() - started


def load(library: Library, crowd: Path, builds: Path | None) -> World:
    world = World(library)
    if builds:
        files = [builds / f"{entry.name}.glb" for entry in read_list(library, crowd).approved]
        world.add(Prepared([World(library).prepare(file).members[0] for file in files]))
    else:
        world.open(crowd)
    return world


def measure(crowd: Path, builds: Path | None, picture: Path | None) -> dict[str, float]:
    library = Library(require_project(crowd))
    View(World(library), size=SIZE).picture()
    before, started = psutil.Process().memory_info().rss, time.process_time()
    world = load(library, crowd, builds)
    figures = {"load, s": time.process_time() - started, "characters": len(world.actors)}
    gc.collect()
    figures["CPU memory, MB"] = (psutil.Process().memory_info().rss - before) / MEGABYTE
    levels = [level for actor in world.actors for level in actor.form.levels]
    finishes = {paint.finish for level in levels for paint in level.paints.values()}
    pictures = {picture for finish in finishes for picture in finish.pictures().values()}
    figures["mesh files"] = len({file for actor in world.actors for file in actor.files})

    view = View(world, size=SIZE)
    figures["first frame, s"] = seconds(view.picture)
    figures["next frame, s"] = seconds(view.picture)
    figures["  of it in Python, s"] = seconds(view.draw, time.thread_time)
    figures["GPU memory, MB"] = view.gpu_bytes / MEGABYTE
    figures["  of it textures, MB"] = sum(one.pixels.nbytes for one in pictures) * 4 / 3 / MEGABYTE
    if picture:
        picture.write_bytes(png_of(view))
    world.remove(world.actors)
    view.picture()
    figures["GPU memory once removed, MB"] = view.gpu_bytes / MEGABYTE
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path)
    parser.add_argument("builds", type=Path)
    parser.add_argument("--picture", type=Path)
    given = parser.parse_args()
    sides = []
    for builds, picture in ((None, given.picture), (given.builds.resolve(), None)):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            sides.append(pool.submit(measure, given.list.resolve(), builds, picture).result())
    print(f"{'':30}{'Stage':>10}{'Builds':>10}{'Ratio':>8}")
    for name, ours in sides[0].items():
        print(f"{name:30}{ours:10.2f}{sides[1][name]:10.2f}{ours / sides[1][name]:8.2f}")


if __name__ == "__main__":
    main()
