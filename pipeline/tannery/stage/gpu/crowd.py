"""Keeps the GPU in step with the actors: one draw call for all who share a surface and a finish."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pygfx

from tannery.model import Array
from tannery.stage.actor import Actor
from tannery.stage.gpu.shaders import Call, ShadowMaterial, SurfaceMaterial
from tannery.stage.gpu.words import Block
from tannery.stage.scene.costume import Level
from tannery.stage.scene.morphs import Morphs
from tannery.stage.scene.paint import Finish, Picture

# A surface's targets, and a material slot with its finish; or else None, for its shadow.
_Batch = tuple[Morphs, tuple[int, Finish] | None]
_LEAST_WORDS = 1 << 12


class Crowd:
    def __init__(self) -> None:
        self.group = pygfx.Group()
        self._blocks: dict[Actor, Block] = {}
        self._starts: list[int] = []
        self._calls: dict[_Batch, Call] = {}
        # By the id of an array, which the entry keeps alive.
        self._uploads: dict[int, tuple[Array, Any]] = {}
        self._actors, self._uses = _with_room(None, 0), _with_room(None, 0)

    @property
    def bytes(self) -> int:
        """A texture's smaller levels add a third."""
        shared = sum(data.nbytes * (4 if data.ndim == 3 else 3) // 3 for data, _ in self._uploads.values())
        return int(shared + self._actors.nbytes + self._uses.nbytes)

    def update(self, shown: Mapping[Actor, list[Level]], selection: Collection[Actor]) -> None:
        blocks = {
            actor: old
            if (old := self._blocks.get(actor)) and old.fits(actor, levels)
            else Block(actor, levels)
            for actor, levels in shown.items()
        }
        if list(blocks.items()) != list(self._blocks.items()):
            self._blocks = blocks
            self._pack()
        for (actor, block), start in zip(blocks.items(), self._starts, strict=False):
            block.write_moving(self._actors.data[start:], actor, actor in selection)
        self._actors.update_full()

    def _pack(self) -> None:
        self._starts = np.cumsum([0, *(block.size for block in self._blocks.values())]).tolist()
        self._actors = _with_room(self._actors, self._starts[-1])
        uses: dict[_Batch, list[int]] = defaultdict(list)
        for block, start in zip(self._blocks.values(), self._starts, strict=False):
            block.write_still(self._actors.data[start:])
            for level, slot, record, paint in block.uses:
                for finish in level.paints[slot].finish.passes():
                    uses[level.morphs, (slot, finish)] += start, record, paint
            for level, record in {level: record for level, _, record, _ in block.uses}.items():
                uses[level.morphs, None] += start, record, 0
        self._uses = _with_room(self._uses, sum(map(len, uses.values())))
        first = 0
        for batch, words in uses.items():
            if batch not in self._calls:
                self._calls[batch] = self._new_call(*batch)
                self.group.add(self._calls[batch])
            call, table = self._calls[batch], self._buffer(batch[0].table)
            for name, buffer in {"actors": self._actors, "uses": self._uses, "morphs": table}.items():
                if getattr(call.geometry, name) is not buffer:
                    setattr(call.geometry, name, buffer)
            call.instances, call.visible = len(words) // 3, True
            call.material.set(first_use=first)
            self._uses.data[first : first + len(words)] = words
            first += len(words)
        self._uses.update_full()
        self._release(uses.keys())

    def _release(self, drawn: Collection[_Batch]) -> None:
        """Levels that are worn but not shown just now keep their calls, since the camera may come back."""
        if idle := [batch for batch in self._calls if batch not in drawn]:
            worn = {
                batch for actor in self._blocks for level in actor.form.levels for batch in _batches(level)
            }
            for batch in idle:
                self._calls[batch].visible = False
                if batch not in worn:
                    self.group.remove(self._calls.pop(batch))
        used = {
            id(getattr(call.geometry, name)) for call in self._calls.values() for name in call.buffer_names
        }
        used |= {
            id(one)
            for call in self._calls.values()
            for one in getattr(call.material, "textures", {}).values()
        }
        self._uploads = {key: entry for key, entry in self._uploads.items() if id(entry[1]) in used}

    def _new_call(self, morphs: Morphs, painted: tuple[int, Finish] | None) -> Call:
        surface = morphs.surface
        arrays = {"vertices": surface.table, "triangles": surface.triangles, "morphs": morphs.table}
        if painted:
            run, finish = surface.runs[painted[0]], painted[1]
            textures = {name: self._texture(picture) for name, picture in finish.pictures().items()}
            material = SurfaceMaterial(finish, textures)
            corners, colors = range(3 * run.start, 3 * run.stop), surface.color_column * finish.vertex_color
        else:
            material, corners, colors = ShadowMaterial(), range(6 * len(surface.spots)), 0
            arrays["spots"] = surface.spots
        material.set(columns=(surface.table.shape[1], surface.influence_column, colors, 0))
        buffers = {name: self._buffer(array) for name, array in arrays.items()}
        return Call(material, buffers | {"actors": self._actors, "uses": self._uses}, corners)

    def _buffer(self, array: Array) -> pygfx.Buffer:
        if id(array) not in self._uploads:
            self._uploads[id(array)] = array, pygfx.Buffer(array.reshape(-1).view(np.uint32))
        return self._uploads[id(array)][1]

    def _texture(self, picture: Picture) -> pygfx.Texture:
        if id(pixels := picture.pixels) not in self._uploads:
            space = "tex-srgb" if picture.is_color else "physical"
            texture = pygfx.Texture(pixels, dim=2, colorspace=space, generate_mipmaps=True)
            self._uploads[id(pixels)] = pixels, texture
        return self._uploads[id(pixels)][1]


def _batches(level: Level) -> list[_Batch]:
    painted = [(slot, finish) for slot, paint in level.paints.items() for finish in paint.finish.passes()]
    return [(level.morphs, one) for one in (*painted, None)]


def _with_room(buffer: pygfx.Buffer | None, words: int) -> pygfx.Buffer:
    """The same buffer if it will do, since every draw call has to be bound to a new one."""
    if buffer is not None and words <= buffer.nitems <= max(4 * words, _LEAST_WORDS):
        return buffer
    return pygfx.Buffer(np.zeros(max(words + words // 4, _LEAST_WORDS), np.uint32))
