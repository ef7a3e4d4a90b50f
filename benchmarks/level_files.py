"""A level of 100,000 triles through its file and into an export, beside only parsing that file's TOML."""

from __future__ import annotations

import itertools
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from tannery import gamex
from tannery.project.project import Project
from tannery.tiles.art import asset_of
from tannery.tiles.kit import read_kit
from tannery.tiles.level.enclosing import enclosed
from tannery.tiles.level.exporting import export_level
from tannery.tiles.level.model import Level, Placed, Trile
from tannery.tiles.level.reading import read_level
from tannery.tiles.level.writing import level_text
from tannery.tiles.voxels import Voxels

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

CELLS = list(itertools.product(range(100), range(10), range(100)))


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def measure(folder: Path, label: str, placed: list[Placed]) -> None:
    kit = {name: Trile(folder / "Cube.gamex.glb") for name in "abcd"}
    level, path = Level(1.0, kit, dict(zip(CELLS, placed, strict=True))), folder / "Big.level.toml"
    path.write_text(text := level_text(level, path))
    arts, project = read_kit(level), Project(folder)
    print(f"{label}: {text.count(chr(10)):,} lines")
    peer = seconds(lambda: tomllib.loads(text))
    for name, work in {
        "read": lambda: read_level(path),
        "write": lambda: level_text(level, path),
        "find the enclosed": lambda: enclosed(level, arts),
        "export": lambda: export_level(project, path, folder / "Big.glb"),
    }.items():
        taken = seconds(work)
        print(f"  {name:20}{taken:6.2f} s{taken / peer:8.1f} x tomllib")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        cube = Voxels.trile(np.ones((16, 16, 16), np.uint8), np.full((256, 4), 255, np.uint8))
        (folder / "Cube.gamex.glb").write_bytes(gamex.encode(asset_of("Cube", cube), folder))
        choices = np.random.default_rng(0).integers(4, size=(len(CELLS), 2)).tolist()
        measure(folder, "In runs of 10", [Placed("abcd"[x // 10 % 4]) for x, _, _ in CELLS])
        measure(folder, "At random", [Placed("abcd"[kind], turns) for kind, turns in choices])


if __name__ == "__main__":
    main()
