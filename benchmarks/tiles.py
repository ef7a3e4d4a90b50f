"""Meshing voxels beside a plain greedy mesher, and the memory that `tiles mesh` takes for 256-cubes."""

from __future__ import annotations

import os
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import PIL.Image
from scipy import ndimage

from tannery import gamex
from tannery.model import Array
from tannery.tiles.art import piece_of
from tannery.tiles.meshing.partition import rectangles_of
from tannery.tiles.vox import read_vox
from tannery.tiles.voxels import Voxels

SIDE = 256
TURN_SECONDS = 0.02
Cells = list[list[list[int]]]


def greedy(cells: Cells) -> list[tuple[int, ...]]:
    """The usual method, by shape alone: in each plane, grow each face sideways and then upwards."""
    size = len(cells), len(cells[0]), len(cells[0][0])
    quads: list[tuple[int, ...]] = []
    for axis in range(3):
        u, v = (axis + 1) % 3, (axis + 2) % 3
        width, height = size[u], size[v]
        at, behind = [0, 0, 0], [False] * (width * height)
        for depth in range(size[axis] + 1):
            at[axis], ahead = depth, []
            for at[v] in range(height):
                for at[u] in range(width):
                    ahead.append(depth < size[axis] and cells[at[0]][at[1]][at[2]] != 0)
            mask = [back - front for back, front in zip(behind, ahead, strict=True)]
            behind = ahead
            for start, facing in enumerate(mask):
                if not facing:
                    continue
                row, column = divmod(start, width)
                wide = tall = 1
                while column + wide < width and mask[start + wide] == facing:
                    wide += 1
                line = [facing] * wide
                while (
                    row + tall < height and mask[start + tall * width : start + tall * width + wide] == line
                ):
                    tall += 1
                for first in range(start, start + tall * width, width):
                    mask[first : first + wide] = [0] * wide
                quads.append((axis, facing, depth, column, row, wide, tall))
    return quads


def best_milliseconds(*jobs: Sequence[Callable[[], object]]) -> list[float]:
    """Each job is several calls. They take turns, and a short one is repeated to fill its turn."""
    times = np.zeros((15, len(jobs)))
    for turn, index in np.ndindex(times.shape):
        start, rounds = time.process_time(), 0
        while (spent := time.process_time() - start) < TURN_SECONDS:
            for call in jobs[index]:
                call()
            rounds += 1
        times[turn, index] = spent / rounds * 1000
    return [float(best) for best in times.min(axis=0)]


def compare(name: str, models: Sequence[Voxels]) -> None:
    lists, solids = [model.cells.tolist() for model in models], [model.cells > 0 for model in models]
    plain = [quad for cells in lists for quad in greedy(cells)]
    peer, cut, whole, tight = best_milliseconds(
        [partial(greedy, cells) for cells in lists],
        [partial(rectangles_of, solid) for solid in solids],
        [partial(piece_of, name, model) for model in models],
        [partial(piece_of, name, model, watertight=True) for model in models],
    )
    counts = sum(quad[-1] * quad[-2] for quad in plain), len(plain), sum(map(len, map(rectangles_of, solids)))
    times = f"{peer:.1f} | {cut:.2f} ({peer / cut:.1f}x) | {whole:.1f} ({peer / whole:.1f}x) | {tight:.1f}"
    print(f"| {name} | {' | '.join(f'{count:,}' for count in counts)} | {times} |", flush=True)


def cubes(side: int) -> Iterator[tuple[str, Array]]:
    """Every voxel has a random colour, which is the worst case for the texture."""
    random = np.random.default_rng(0)
    colors = random.integers(1, 256, (side,) * 3, np.uint8)
    x, y, z = np.ogrid[:side, :side, :side]
    middle = (side - 1) / 2
    hills = ndimage.gaussian_filter(random.normal(size=(side, 1, side)), side / 40, mode="wrap")
    heights = middle + hills / hills.std() * side / 8 + random.normal(size=hills.shape)
    yield "solid", colors
    yield "sphere", colors * ((x - middle) ** 2 + (y - middle) ** 2 + (z - middle) ** 2 <= middle**2)
    yield "terrain", colors * (y < heights)
    yield "smooth noise", colors * (ndimage.gaussian_filter(random.normal(size=colors.shape), 8) > 0)
    yield "broken pillars", colors * ((x + z) % 2 == 0) * (random.random(colors.shape) < 0.9935)
    yield "white noise, 1%", colors * (random.random(colors.shape) < 0.0098)
    yield "solid with 1% of holes", colors * (random.random(colors.shape) > 0.0101)
    yield "white noise, 50%", colors * (random.random(colors.shape) < 0.5)
    yield "checkerboard", colors * ((x + y + z) % 2 == 0)


def write_vox(path: Path, cells: Array) -> None:
    def chunk(name: bytes, content: bytes, children: bytes = b"") -> bytes:
        return name + struct.pack("<II", len(content), len(children)) + content + children

    upright = cells.swapaxes(1, 2)
    rows = np.stack([*np.indices(upright.shape, np.uint8), upright], axis=-1)[upright > 0]
    model = chunk(b"SIZE", struct.pack("<3I", *upright.shape))
    model += chunk(b"XYZI", struct.pack("<I", len(rows)) + rows.tobytes())
    path.write_bytes(b"VOX " + struct.pack("<I", 150) + chunk(b"MAIN", b"", model))


def whole_command(source: Path, *flags: str) -> str:
    """In a process of its own, which reads its peak from Linux: `ru_maxrss` would start from this one's."""
    script = (
        "import atexit, pathlib, runpy\n"
        "atexit.register(lambda: print(pathlib.Path('/proc/self/status').read_text()))\n"
        "runpy.run_module('tannery', run_name='__main__')"
    )
    with tempfile.TemporaryDirectory() as folder:
        output, before = Path(folder, "Cube.gamex.glb"), sum(os.times()[2:4])
        command = [sys.executable, "-c", script, "tiles", "mesh", str(source), "-o", str(output), *flags]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        peak = int(result.stdout.partition("VmHWM:")[2].split()[0]) * 1024
        cost = f"{sum(os.times()[2:4]) - before:.1f} s, {peak / 1e6:.0f} MB"
        if result.returncode:
            if "over the limit" not in result.stderr:
                raise RuntimeError(result.stderr)
            return f"refused: {cost}"
        triangles = sum(piece.mesh.triangle_count for piece in gamex.read(output).asset.pieces if piece.mesh)
        with PIL.Image.open(next(Path(folder).rglob("*.png"))) as picture:
            return f"{triangles:,} triangles, {picture.width} by {picture.height}: {cost}"


def main(folder: Path) -> None:
    print("| Model | Faces | Greedy | Tannery | Greedy, ms | Rectangles, ms | Piece, ms | Watertight, ms |")
    every = []
    for path in sorted(folder.glob("*.vox")):
        scene = read_vox(path)
        compare(path.stem, models := [Voxels(model.cells, scene.palette) for model in scene.models])
        every += models
    compare("All of these files", every)
    for name, cells in cubes(16):
        if name in ("terrain", "white noise, 50%"):
            compare(f"16-cube of {name}", [Voxels(cells, scene.palette)])
    print("\n| 256-cube | Plain | Watertight |")
    with tempfile.TemporaryDirectory() as scratch:
        for name, cells in cubes(SIDE):
            write_vox(source := Path(scratch, "Cube.vox"), cells)
            print(
                f"| {name} | {whole_command(source)} | {whole_command(source, '--watertight')} |", flush=True
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
