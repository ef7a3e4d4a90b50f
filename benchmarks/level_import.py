"""Importing a level into Blender, beside Blender's own importer on the same level's plain export. Needs bpy.

python benchmarks/level_import.py [--triles 5000] [--kinds 20]
"""

from __future__ import annotations

import argparse
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np

import tannery
from tannery.assets.storing import store
from tannery.assets.textures import TexturePlan
from tannery.dcc_helpers.headless import convert_image
from tannery.project.project import Project, create_project
from tannery.tiles.art import asset_of
from tannery.tiles.level.exporting import export_level
from tannery.tiles.level.model import Level, Placed, Trile
from tannery.tiles.level.writing import level_text
from tannery.tiles.voxels import Voxels


def write_kit(project: Project, kinds: int) -> dict[str, Trile]:
    """Blocks with rough tops."""
    random, kit = np.random.default_rng(0), {}
    palette = np.c_[random.integers(0, 256, (256, 3)), np.full(256, 255)].astype(np.uint8)
    for name in (f"block{number}" for number in range(kinds)):
        heights = random.integers(12, 17, (4, 1, 4)).repeat(4, 0).repeat(4, 2)
        cells = (np.arange(16)[:, None] < heights) * random.integers(1, 256, (16, 16, 16), np.uint8)
        kit[name] = Trile(path := project.root / f"{name}.gamex.glb")
        plan = TexturePlan(project, project.root, convert_image)
        store(project, path, asset_of(name, Voxels.trile(cells, palette)), plan, None, overwrite=False)
    return kit


def seconds(work: Callable[[], object]) -> float:
    """Of CPU time, with Blender's evaluation of the result."""
    started = time.process_time()
    work()
    bpy.context.view_layer.update()
    return time.process_time() - started


def measure(project: Project, count: int, kinds: int) -> dict[str, float]:
    kit, path, plain = (
        write_kit(project, kinds),
        project.root / "Bench.level.toml",
        project.root / "Bench.glb",
    )
    triles = {(i % 50, i // 2500, i // 50 % 50): Placed(f"block{i % kinds}", i % 4) for i in range(count)}
    level = Level(kit=kit, triles=triles)

    def show(shown: Level) -> float:
        path.write_bytes(level_text(shown, path).encode())
        return seconds(lambda: tannery.import_level(path))

    path.write_bytes(level_text(level, path).encode())
    export_level(project, path, plain, plain=True, keep_enclosed=True)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    times = {"Blender's glTF importer": seconds(lambda: bpy.ops.import_scene.gltf(filepath=str(plain)))}
    bpy.ops.wm.read_factory_settings(use_empty=True)
    times["import_level"] = show(level)
    times["again, with one trile more"] = show(replace(level, triles=triles | {(0, -1, 0): Placed("block0")}))
    turned = {cell: Placed(placed.trile, (placed.turns + 1) % 4) for cell, placed in triles.items()}
    times["again, with every trile turned"] = show(replace(level, triles=turned))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--triles", type=int, default=5000)
    parser.add_argument("--kinds", type=int, default=20)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        times = measure(create_project(Path(folder).resolve()), options.triles, options.kinds)
    peer = next(iter(times.values()))
    for label, taken in times.items():
        print(f"{label:32} {taken:6.2f} s  {taken / peer:5.2f} of the importer's")


if __name__ == "__main__":
    main()
