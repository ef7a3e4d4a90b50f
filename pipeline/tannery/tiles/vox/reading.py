"""Reads a MagicaVoxel file."""

from __future__ import annotations

import math
from pathlib import Path

import numpy as np

from tannery.errors import TanneryError
from tannery.model import Array
from tannery.tiles.vox.chunks import SAVE_AGAIN, SPLIT, Chunk, Chunks, read_chunks
from tannery.tiles.vox.graph import read_nodes
from tannery.tiles.vox.palette import read_palette
from tannery.tiles.vox.scene import Layer, Model, Node, VoxScene

MAX_SIDE = 256
MAX_CELLS = 32 * MAX_SIDE**3  # full or empty, in the boxes of all models; and again in those of all objects
_BATCH = 1 << 20  # voxels, as indexing takes 24 bytes for each


def read_vox(path: Path) -> VoxScene:
    chunks = read_chunks(path)
    sizes = _sizes(path, chunks)
    nodes, is_animated = read_nodes(chunks, len(sizes))
    placed = [sizes[node.model] for node in nodes if node.model is not None]
    if (cells := max(sum(map(math.prod, boxes)) for boxes in (sizes, placed))) > MAX_CELLS:
        cause = f"its objects' boxes have {cells:,} cells, over the limit of {MAX_CELLS:,}"
        raise TanneryError(cause, path, fix=f"Fit the boxes to their voxels. {SPLIT}")
    palette, losses = read_palette(chunks)
    used = np.zeros(256, bool)
    models = [_model(chunk, size, used) for chunk, size in zip(chunks["XYZI"], sizes, strict=True)]
    if not nodes:
        # Before there were scenes, a model stood on the ground, and any others were its frames.
        nodes = [Node("", None, 0, np.eye(3, dtype=np.int64), models[0].pivot * (0, 1, 0))]
        is_animated = len(models) > 1
    not_kept = sorted({what for row, what in losses.items() if used[row]})
    not_kept += ["frames after the first"] * is_animated
    return VoxScene(path, tuple(models), palette, tuple(nodes), _layers(chunks), tuple(not_kept))


def _sizes(path: Path, chunks: Chunks) -> list[tuple[int, int, int]]:
    if len(chunks["SIZE"]) != len(chunks["XYZI"]):
        cause = f"the file has {len(chunks['SIZE'])} SIZE chunks for {len(chunks['XYZI'])} XYZI chunks"
        raise TanneryError(cause, path, fix=SAVE_AGAIN)
    if not chunks["SIZE"]:
        raise TanneryError("the file holds no model", path, fix=SAVE_AGAIN)
    sizes = []
    for chunk in chunks["SIZE"]:
        size = chunk.number(), chunk.number(), chunk.number()
        if min(size) < 0 or max(size) > MAX_SIDE:
            cause = f"the model is {' x '.join(map(str, size))}, and a side can be at most {MAX_SIDE}"
            raise chunk.error(cause, "Split it into several objects." if min(size) >= 0 else SAVE_AGAIN)
        sizes.append(size)
    return sizes


def _model(chunk: Chunk, size: tuple[int, int, int], used: Array) -> Model:
    """Also marks the rows of the palette that are `used`."""
    width, depth, height = size
    voxels = np.frombuffer(chunk.take(4 * chunk.number()), np.uint8).reshape(-1, 4)
    cells = np.zeros((width, height, depth), np.uint8)
    as_in_file = cells[:, :, ::-1].transpose(0, 2, 1)
    for start in range(0, len(voxels), _BATCH):
        x, y, z, color = voxels[start : start + _BATCH].T
        try:
            as_in_file[x, y, z] = color
        except IndexError:
            raise chunk.error(f"a voxel is outside its model of {width} x {depth} x {height}") from None
        used[color] = True
    # The middle, rounded down along the file's own axes.
    return Model(cells, np.array([width // 2, height // 2, depth - depth // 2]))


def _layers(chunks: Chunks) -> dict[int, Layer]:
    described = {chunk.number(): chunk.attributes() for chunk in chunks["LAYR"]}
    return {
        number: Layer(about.get("_name", "").strip(), about.get("_hidden") == "1")
        for number, about in described.items()
    }
