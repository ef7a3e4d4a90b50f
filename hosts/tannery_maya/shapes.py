"""Blend shapes, as the sparse deltas that Maya stores. No target mesh is made."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import partial

import numpy as np
from maya.api import OpenMaya as om

from maya import cmds
from tannery.host_kit import names
from tannery.model import Array, Shape
from tannery.model.asset import UniqueNames
from tannery_maya import channels, drivers, edits, graph, notes
from tannery_maya.history import SHOWN_TARGET, History, Incoming, Link
from tannery_maya.mesh_reader import read_points

# An item's index is 5000 plus 1000 times the weight at which it shows in full.
_FULL = 6000


@dataclass(frozen=True, eq=False)
class Target:
    link: Link
    index: int
    noted_weight: float | None
    limits: tuple[float, float]

    @property
    def weight(self) -> om.MPlug:
        return graph.plug(self.link.node, f"weight[{self.index}]")

    @property
    def group(self) -> str:
        return f"inputTarget[{self.link.index}].inputTargetGroup[{self.index}]"

    @property
    def items(self) -> list[int]:
        return list(graph.elements(graph.plug(self.link.node, f"{self.group}.inputTargetItem")))

    @property
    def rest_weight(self) -> float:
        """A corrective that a rig drives is off."""
        weight = (
            0.0 if drivers.is_rigged(self.weight) else channels.rest_number(self.weight, self.noted_weight)
        )
        return float(f"{weight:.7g}")

    def deltas(self) -> Array:
        """(V, 3) in Maya's space, for the vertices that go into the node."""
        node, incoming = self.link.node, Incoming(self.link)
        deltas = np.zeros((incoming.mesh.numVertices, 3))
        nearest = min(self.items, key=lambda index: abs(index - _FULL), default=_FULL)
        item = f"{self.group}.inputTargetItem[{nearest}]"
        live = graph.plug(node, f"{item}.inputGeomTarget")
        if live.isDestination:
            # While a target mesh is connected, it counts and the stored deltas may be stale.
            original = graph.plug(node, f"originalGeometry[{self.link.index}]")
            data = [live.asMObject(), (original if original.isDestination else self.link.inlet).asMObject()]
            target, base = (read_points(om.MFnMesh(mesh))[: len(deltas)] for mesh in data)
            count = min(len(target), len(base))
            deltas[:count] = target[:count] - base[:count]
        elif points := cmds.getAttr(f"{graph.command_name(node)}.{item}.inputPointsTarget"):
            listed = cmds.getAttr(f"{graph.command_name(node)}.{item}.inputComponentsTarget") or []
            rows = _vertices(listed, len(deltas))[: len(points)]
            deltas[rows[rows < len(deltas)]] = np.array(points)[: len(rows), :3][rows < len(deltas)]
        for painted in (f"inputTarget[{self.link.index}].baseWeights", f"{self.group}.targetWeights"):
            for vertex, port in graph.elements(graph.plug(node, painted)).items():
                deltas[vertex : vertex + 1] *= port.asDouble()
        return deltas


def _vertices(components: list[str], count: int) -> Array:
    """From such as "vtx[3]", "vtx[5:9]" and "vtx[*]"."""
    ends = [list(map(int, re.findall(r"\d+", text))) or [0, count - 1] for text in components]
    return np.concatenate([np.zeros(0, int), *(np.arange(run[0], run[-1] + 1) for run in ends)])


def targets_of(history: History | None) -> dict[str, Target]:
    found, taken = {}, UniqueNames()
    for link in history.blend_shapes if history else ():
        functions, noted = om.MFnDependencyNode(link.node), notes.read(link.node).get("shapes", {})
        for index, port in graph.elements(graph.plug(link.node, "weight")).items():
            if index == SHOWN_TARGET and link.shows_shape:
                continue
            note = noted.get(str(index), {})
            name = names.true_name(note.get("name"), functions.plugsAlias(port) or f"weight{index}")
            low, high = note.get("limits", (0.0, 1.0))
            found[taken.take(name)] = Target(link, index, note.get("weight"), (low, high))
    return found


def note_weight(target: Target) -> None:
    """Before it is keyed."""
    noted, key = notes.read(target.link.node).get("shapes", {}), str(target.index)
    notes.write(target.link.node, shapes=noted | {key: noted.get(key, {}) | {"weight": target.rest_weight}})


def write_deltas(blend: om.MObject, index: int, deltas: Array) -> None:
    """`deltas` (V, 3) are in the model's space."""
    moved = np.flatnonzero(deltas.any(axis=1))
    moved = moved if len(moved) else np.zeros(1, int)
    item = f"inputTarget[0].inputTargetGroup[{index}].inputTargetItem[{_FULL}]"
    points = om.MPointArray(graph.space().points_to_host(deltas[moved]).tolist())
    edits.set_value(graph.plug(blend, f"{item}.inputPointsTarget"), om.MFnPointArrayData().create(points))
    listing = om.MFnComponentListData()
    components = listing.create()
    listing.add(graph.component(om.MFn.kMeshVertComponent, moved))
    edits.set_value(graph.plug(blend, f"{item}.inputComponentsTarget"), components)


def create_shapes(
    node: om.MObject, visible: om.MObject, shapes: dict[str, Shape], old: dict[str, Target]
) -> list[Link]:
    """The history that this gives a new mesh. Whatever drove an old shape drives the new one of its name."""
    # By the command, so that the Shape Editor gets the node that it expects.
    edits.command(partial(cmds.blendShape, graph.command_name(visible)))
    history = History.to(om.MDagPath.getAPathTo(visible))
    blend = history.blend_shapes[0].node
    edits.rename(blend, f"{graph.name_of(node)}_shapes", graph.namespace_of(node))
    functions, noted, aliases = om.MFnDependencyNode(blend), {}, UniqueNames()
    for index, (name, shape) in enumerate(shapes.items()):
        write_deltas(blend, index, shape.deltas)
        weight, alias = graph.plug(blend, f"weight[{index}]"), aliases.take(edits.legal_name(name))
        while graph.has(blend, alias):
            alias = aliases.take(edits.legal_name(name))
        edits.set_value(weight, float(shape.weight))
        functions.setAlias(alias, f"weight[{index}]", weight)
        if name in old and old[name].weight.isDestination:
            edits.connect(old[name].weight.source(), weight)
        limits = list(map(float, shape.limits))
        noted[str(index)] = {
            "name": names.name_note(name, alias),
            "limits": limits,
            "weight": float(shape.weight),
        }
    notes.write(blend, shapes=noted)
    return history.links
