"""A scene's objects as they stand in the world: choosing them, settling overlaps and joining them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tannery.errors import TanneryError, suggest
from tannery.model import Array
from tannery.project.paths import fold
from tannery.tiles.meshing.limits import check_shape
from tannery.tiles.vox.scene import VoxScene

# Settling overlaps takes time for each pair of boxes that meet, and for each cell that they share.
MAX_MEETINGS = 200_000
MAX_SHARED_CELLS = 1 << 31


@dataclass(frozen=True, eq=False)
class Block:
    """Cells along the world's axes."""

    cells: Array
    low: Array  # (3,) the corner of cell (0, 0, 0)

    @property
    def high(self) -> Array:
        high: Array = self.low + self.cells.shape
        return high

    def within(self, low: Array, high: Array) -> Array:
        """A view of the cells between two corners in the world."""
        return self.cells[tuple(map(slice, low - self.low, high - self.low))]

    def trimmed(self) -> Block:
        """Without the empty space around its voxels, of which it must have some."""
        rows = [np.flatnonzero(self.cells.any(axis=others)) for others in ((1, 2), (0, 2), (0, 1))]
        low, last = self.low + np.array([(row[0], row[-1]) for row in rows]).T
        return Block(self.within(low, last + 1), low)


def oriented(block: Block, axes: Array) -> Block:
    """Turned or mirrored about the origin. Its cells are a view."""
    flipped = tuple(np.flatnonzero(axes.sum(axis=1) < 0))
    cells = np.flip(block.cells.transpose(np.abs(axes).argmax(axis=1)), flipped)
    return Block(cells, np.minimum(axes @ block.low, axes @ block.high))


def shown_objects(scene: VoxScene, layers: Collection[str] = (), hidden: bool = False) -> dict[int, Block]:
    """By node, those that have voxels. `layers` are names or numbers, and are taken even if hidden."""
    wanted = {number for layer in layers for number in _layers_called(scene, layer)}
    off = {number for number, layer in scene.layers.items() if layer.is_hidden} - wanted
    has_voxels = [model.cells.any() for model in scene.models]
    is_off: dict[int | None, bool] = {None: False}
    is_wanted: dict[int | None, bool] = {None: not layers}
    objects, passed_over = {}, False
    for index, node in enumerate(scene.nodes):
        is_off[index] = is_off[node.parent] or node.is_hidden or node.layer in off
        is_wanted[index] = is_wanted[node.parent] or node.layer in wanted
        if node.model is None or not has_voxels[node.model] or not is_wanted[index]:
            continue
        if is_off[index] and not hidden:
            passed_over = True
            continue
        model = scene.models[node.model]
        block = oriented(Block(model.cells, -model.pivot), node.axes)
        objects[index] = replace(block, low=block.low + node.position)
    if objects:
        return objects
    if passed_over:
        fix = "Show one in MagicaVoxel and save, or take hidden objects too."
        raise TanneryError("every object is hidden", scene.path, fix=fix)
    if layers:
        raise TanneryError("there are no voxels on those layers", scene.path, fix="Choose another layer.")
    raise TanneryError("the file holds no voxels", scene.path, fix="Check that it is the right file.")


def _layers_called(scene: VoxScene, word: str) -> list[int]:
    numbers = sorted({*scene.layers, *(node.layer for node in scene.nodes if node.layer >= 0)})
    named = [
        number for number, layer in scene.layers.items() if layer.name and fold(layer.name) == fold(word)
    ]
    if found := named or [number for number in numbers if str(number) == word]:
        return found
    names = [(number in scene.layers and scene.layers[number].name) or str(number) for number in numbers]
    raise TanneryError(f"there is no layer '{word}'", scene.path, fix=suggest(word, names))


def without_overlaps(scene: VoxScene, objects: dict[int, Block]) -> dict[int, Block]:
    """A cell that several fill goes to the last of them, so that an object may be left with none."""
    blocks = list(objects.values())
    settled = dict(objects)
    indices = list(objects)
    for row, others in _meetings(scene, blocks).items():
        kept = blocks[row]
        for other in (blocks[other] for other in others):
            box = np.maximum(kept.low, other.low), np.minimum(kept.high, other.high)
            if (lost := np.logical_and(kept.within(*box), other.within(*box))).any():
                # Copies of a model share its cells.
                kept = replace(kept, cells=kept.cells.copy()) if kept is blocks[row] else kept
                kept.within(*box)[lost] = 0
        settled[indices[row]] = kept
    return {index: block for index, block in settled.items() if block is objects[index] or block.cells.any()}


def _meetings(scene: VoxScene, blocks: list[Block]) -> dict[int, Array]:
    """For each block whose box meets later ones, those."""
    lows, highs = (
        np.array(corners).T.copy() for corners in zip(*((b.low, b.high) for b in blocks), strict=True)
    )
    meetings, pairs, cells = {}, 0, 0
    for row in range(len(blocks)):
        ends = np.minimum(highs[:, row + 1 :], highs[:, row, None])
        shared = ends - np.maximum(lows[:, row + 1 :], lows[:, row, None])
        if len(others := np.flatnonzero((shared > 0).all(axis=0))):
            meetings[row] = others + row + 1
            pairs, cells = pairs + len(others), cells + int(shared[:, others].prod(axis=0).sum())
        if pairs > MAX_MEETINGS or cells > MAX_SHARED_CELLS:
            limit = f"{MAX_MEETINGS:,} pairs or {MAX_SHARED_CELLS:,} cells"
            fix = "Merge the objects, or fit their boxes to their voxels."
            raise TanneryError(f"its objects' boxes overlap in more than {limit}", scene.path, fix=fix)
    return meetings


def bounds(blocks: Collection[Block]) -> tuple[Array, Array]:
    return np.min([block.low for block in blocks], 0), np.max([block.high for block in blocks], 0)


def joined(scene: VoxScene, blocks: Sequence[Block]) -> Block:
    """Later ones cover earlier ones."""
    if len(blocks) == 1:
        return blocks[0]
    blocks = [block.trimmed() for block in blocks]
    low, high = bounds(blocks)
    size = (high - low).tolist()
    try:
        check_shape(size)
    except TanneryError as error:
        fix = "Keep its objects apart, or slice it into triles."
        raise TanneryError(f"merged, {error.cause}", scene.path, fix=fix) from None
    whole = Block(np.zeros(size, np.uint8), low)
    for block in blocks:
        np.copyto(whole.within(block.low, block.high), block.cells, where=block.cells > 0)
    return whole
