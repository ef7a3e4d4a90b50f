"""The nodes and meshes of an exported level."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from tannery.assets.textures import embedded
from tannery.character.baking import baked
from tannery.dcc_helpers.headless import convert_image
from tannery.gamex.builder import Builder
from tannery.gamex.instancing import EXTENSION as INSTANCING
from tannery.gamex.material_writer import write_material
from tannery.gamex.mesh_writer import write_mesh
from tannery.gamex.spec import filled
from tannery.geometry.editing import transformed
from tannery.geometry.transforms import decompose, is_identity
from tannery.model import Array, Json
from tannery.project.level_files import EXPORT_KEY
from tannery.project.tracking import Track
from tannery.tiles.kit import Art, Kit
from tannery.tiles.level import extras
from tannery.tiles.level.model import Decal, Level
from tannery.tiles.level.placing import Batch, batches, decal_asset, lifted_decal_matrices

_RESTING = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}


@dataclass(frozen=True)
class _Part:
    """One piece of an asset as a glTF mesh, with its place in the asset baked in."""

    name: str
    mesh: int
    triangles: int


class SceneWriter:
    def __init__(self, level: Level, kit: Kit, name: str, plain: bool) -> None:
        self._level, self._name, self._plain = level, name, plain
        self._builder = Builder(Path(), with_source=False, embed_files=True)
        self._parts_of = cache(lambda path: self._parts(Art(baked(kit[path].asset, path))))
        self._planes: dict[tuple[Path, bool], list[_Part]] = {}
        self._kit = kit
        self.triles = self.triangles = 0

    def write(self, drawn: Array, track: Track) -> bytes:
        """`drawn` are flags for the level's grid."""
        level, builder = self._level, self._builder
        triles, art = [], []
        for batch in track(batches(level, self._kit, drawn), "Writing"):
            if batch.rows is None:
                art += self._nodes([batch.name], self._parts_of(batch.path), batch.matrices)
            else:
                triles.append(self._triles(batch, level.grid.cells[batch.rows]))
        decals = list(map(self._decal, level.decals, lifted_decal_matrices(level)))
        groups = {"Triles": triles, "Art": art, "Decals": decals}
        children = [self._group(name, nodes) for name, nodes in groups.items() if nodes]
        root = self._group(self._name, children, extras={EXPORT_KEY: self._extras(drawn)})
        builder.tree["scene"] = builder.add("scenes", {"name": self._name, "nodes": [root]})
        if triles and not self._plain:
            # Or an engine without it would quietly show one trile of each kind.
            builder.tree["extensionsRequired"] = [INSTANCING]
        return builder.finish()

    def _extras(self, drawn: Array) -> Json:
        level = self._level
        # Scripts may put down a trile that stands nowhere yet.
        actions = (action for script in level.scripts for action in script.actions)
        wanted = {value for action in actions for value in action.arguments.values()}
        wanted |= {level.grid.names[kind] for kind in np.unique(level.grid.kinds[drawn])}
        meshes = {
            name: [part.mesh for part in self._parts_of(trile.asset)]
            for name, trile in level.kit.items()
            if trile.asset and name in wanted
        }
        return extras.level_extras(level, self._kit, meshes, drawn)

    def _triles(self, batch: Batch, cells: Array) -> int:
        parts = self._parts_of(batch.path)
        self.triles += len(cells)
        if self._plain:
            names = [f"{batch.name} x{x} y{y} z{z}" for x, y, z in cells.tolist()]
            return self._group(batch.name, self._nodes(names, parts, batch.matrices))
        self.triangles += len(cells) * sum(part.triangles for part in parts)
        places, turns, _ = (values.astype(np.float32) for values in decompose(batch.matrices))
        attributes = {
            "TRANSLATION": self._builder.accessor(places),
            "ROTATION": self._builder.accessor(turns),
        }
        nodes: list[Json] = [{"name": part.name, "mesh": part.mesh} for part in parts]
        for node in nodes:
            self._builder.extend(node, INSTANCING, {"attributes": attributes})
        return self._holder(batch.name, nodes, {})

    def _decal(self, decal: Decal, matrix: Array) -> int:
        picture = decal.image, decal.double_sided
        if picture not in self._planes:
            self._planes[picture] = self._parts(Art(decal_asset(decal)))
        return self._nodes([decal.name], self._planes[picture], matrix[None])[0]

    def _nodes(self, names: list[str], parts: list[_Part], matrices: Array) -> list[int]:
        self.triangles += len(names) * sum(part.triangles for part in parts)
        nodes: list[Json] = [{"name": part.name, "mesh": part.mesh} for part in parts]
        columns = [(values.round(9) + 0.0).tolist() for values in decompose(matrices)]
        placements = (
            {
                key: value
                for (key, resting), value in zip(_RESTING.items(), row, strict=True)
                if value != resting
            }
            for row in zip(*columns, strict=True)
        )
        return [self._holder(name, nodes, where) for name, where in zip(names, placements, strict=True)]

    def _holder(self, name: str, nodes: list[Json], placement: Json) -> int:
        """The one node under that name, or else a group of them."""
        if len(nodes) == 1:
            return self._builder.add("nodes", nodes[0] | {"name": name} | placement)
        return self._group(name, [self._builder.add("nodes", node) for node in nodes], **placement)

    def _group(self, name: str, children: list[int], **more: object) -> int:
        return self._builder.add("nodes", filled(name=name, children=children, **more))

    def _parts(self, art: Art) -> list[_Part]:
        parts = []
        for piece, matrix in Art(embedded(art.asset, convert_image)).parts:
            if (mesh := piece.final_mesh) and mesh.triangle_count:
                slots = [
                    write_material(self._builder, slot, list(mesh.uv_sets)) if slot else None
                    for slot in piece.materials
                ]
                mesh = mesh if is_identity(matrix) else transformed(mesh, matrix)
                index = write_mesh(self._builder, piece.name, mesh, slots, None)
                parts.append(_Part(piece.name, index, mesh.triangle_count))
        return parts
