"""Keeps the GPU in step with the actors: one draw call for all who share a surface and a finish."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any, Literal

import numpy as np
import pygfx

from tannery.model import Array
from tannery.stage.actor import Actor
from tannery.stage.gpu.shaders import Call, ShadowMaterial, SilhouetteMaterial, SurfaceMaterial, with_room
from tannery.stage.gpu.words import Block
from tannery.stage.scene.costume import Level
from tannery.stage.scene.morphs import Morphs
from tannery.stage.scene.paint import Finish, Picture
from tannery.stage.scene.surroundings import Rgb, Surroundings

# A surface's targets, and a material slot with its finish; or else what is drawn of the whole surface.
_Look = tuple[int, Finish] | Literal["shadow", "silhouette"]
_Batch = tuple[Morphs, _Look]
_WHITE = (1.0, 1.0, 1.0)


class Crowd:
    def __init__(self) -> None:
        self.group = pygfx.Group()
        self._blocks: dict[Actor, Block] = {}
        self._starts: list[int] = []
        self._calls: dict[_Batch, Call] = {}
        # By the id of an array, which the entry keeps alive.
        self._uploads: dict[int, tuple[Array, Any]] = {}
        self._actors, self._uses = with_room(None, 0), with_room(None, 0)
        self._has_shadows = True
        self._silhouetted: Actor | None = None
        self._lights: tuple[Rgb, Rgb] | None = None

    @property
    def bytes(self) -> int:
        """A texture's smaller levels add a third."""
        shared = sum(data.nbytes * (4 if data.ndim == 3 else 3) // 3 for data, _ in self._uploads.values())
        return int(shared + self._actors.nbytes + self._uses.nbytes)

    def update(
        self, shown: Mapping[Actor, list[Level]], selection: Collection[Actor], scenery: Surroundings | None
    ) -> None:
        blocks = {
            actor: old
            if (old := self._blocks.get(actor)) and old.fits(actor, levels)
            else Block(actor, levels)
            for actor, levels in shown.items()
        }
        extras = scenery is None, scenery.silhouetted if scenery else None
        is_same = extras == (self._has_shadows, self._silhouetted)
        if not is_same or list(blocks.items()) != list(self._blocks.items()):
            self._blocks, self._lights = blocks, None
            self._has_shadows, self._silhouetted = extras
            self._pack()
        self._light((scenery.tint, scenery.silhouette_color) if scenery else (_WHITE, _WHITE))
        for (actor, block), start in zip(blocks.items(), self._starts, strict=False):
            block.write_moving(self._actors.data[start:], actor, actor in selection)
        self._actors.update_full()

    def _light(self, lights: tuple[Rgb, Rgb]) -> None:
        if lights != self._lights:
            self._lights = tint, silhouette = lights
            for (_, look), call in self._calls.items():
                if look != "shadow":
                    call.material.set(light=(*(silhouette if look == "silhouette" else tint), 1))

    def _pack(self) -> None:
        self._starts = np.cumsum([0, *(block.size for block in self._blocks.values())]).tolist()
        self._actors = with_room(self._actors, self._starts[-1])
        uses: dict[_Batch, list[int]] = defaultdict(list)
        for (actor, block), start in zip(self._blocks.items(), self._starts, strict=False):
            block.write_still(self._actors.data[start:])
            for level, slot, record, paint in block.uses:
                for finish in level.paints[slot].finish.passes():
                    uses[level.morphs, (slot, finish)] += start, record, paint
            for level, record in {level: record for level, _, record, _ in block.uses}.items():
                if self._has_shadows:
                    uses[level.morphs, "shadow"] += start, record, 0
                if actor is self._silhouetted:
                    uses[level.morphs, "silhouette"] += start, record, 0
        self._uses = with_room(self._uses, sum(map(len, uses.values())))
        first = 0
        for batch, words in uses.items():
            if batch not in self._calls:
                self._calls[batch] = self._new_call(*batch)
                self.group.add(self._calls[batch])
            call, table = self._calls[batch], self._buffer(batch[0].table)
            call.bind(actors=self._actors, uses=self._uses, morphs=table)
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

    def _new_call(self, morphs: Morphs, look: _Look) -> Call:
        surface = morphs.surface
        arrays = {"vertices": surface.table, "triangles": surface.triangles, "morphs": morphs.table}
        if isinstance(look, tuple):
            run, finish = surface.runs[look[0]], look[1]
            textures = {name: self._texture(picture) for name, picture in finish.pictures().items()}
            material = SurfaceMaterial(finish, textures)
            corners, colors = range(3 * run.start, 3 * run.stop), surface.color_column * finish.vertex_color
        elif look == "silhouette":
            material, corners, colors = SilhouetteMaterial(), range(surface.triangles.size), 0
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
    looks: list[_Look] = [*painted, "shadow", "silhouette"]
    return [(level.morphs, look) for look in looks]
