"""Material slots, which Maya lacks. Each is a shading group, and the transform notes their order.

A preview is a group of its own that takes a slot's faces, and points back at the material that it hides.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from maya.api import OpenMaya as om

from maya import cmds
from tannery.model import Array, Material
from tannery_maya import edits, graph, notes, shaders
from tannery_maya.rest_mesh import is_empty
from tannery_maya.surface_reader import read_material

_HIDDEN_SHADER = "tanneryOwnShader"
_DEFAULT_GROUP = ":initialShadingGroup"


@dataclass(frozen=True, eq=False)
class Slot:
    id: str | None = None  # its group's, which Delete Unused Nodes may take while a preview shows
    group: om.MObject | None = None
    shader: om.MObject | None = None
    preview: om.MObject | None = None

    def material(self) -> Material | None:
        return None if self.shader is None else read_material(self.shader)


def _slot_of(group: om.MObject | None) -> Slot:
    if group is None or graph.command_name(group) == _DEFAULT_GROUP:
        return Slot()
    if graph.has(group, _HIDDEN_SHADER):
        own = notes.read(group).get("hides")
        return Slot(own, _group_with(own, group), graph.source_node(graph.plug(group, _HIDDEN_SHADER)), group)
    return Slot(graph.id_of(group), group, shaders.shader_of(group))


def _group_with(uuid: str | None, neighbour: om.MObject) -> om.MObject | None:
    """A file that is referenced twice has each UUID twice."""
    found = list(map(graph.named, cmds.ls(uuid))) if uuid else []
    return min(
        found, key=lambda group: graph.namespace_of(group) != graph.namespace_of(neighbour), default=None
    )


def read_slots(node: om.MObject) -> tuple[list[Slot], Array]:
    """And the slot of each visible face."""
    path = graph.mesh_path(node)
    if path is None or is_empty(path):
        return [], np.zeros(0, np.int32)
    groups, indices = graph.shading_groups(path)
    used, firsts, faces = np.unique(indices, return_index=True, return_inverse=True)
    assigned = [_slot_of(groups[index] if index >= 0 else None) for index in used.tolist()]
    by_id = {assigned[place].id: assigned[place] for place in np.argsort(firsts)}
    noted = notes.read(node).get("slots", [])
    ids = [uuid for uuid, _ in noted]
    new = [slot for uuid, slot in by_id.items() if uuid not in ids]
    found: list[Slot] = []
    for uuid, had_faces in noted:
        if uuid in by_id:
            found.append(by_id[uuid])
        elif not had_faces:
            found.append(_slot_of(_group_with(uuid, node)))
        elif new:
            # The artist has replaced this slot's material.
            found.append(new.pop(0))
    found += new
    places = np.array([[slot.id for slot in found].index(slot.id) for slot in assigned], np.int32)
    return [] if not noted and list(by_id) == [None] and found[0].preview is None else found, places[faces]


def write_slots(
    node: om.MObject, materials: Sequence[Material | None], faces: Array, old: list[Slot]
) -> None:
    slots: list[Slot] = []
    for place, material in enumerate(materials):
        slot = Slot()
        if material:
            taken = [other.group for other in slots if other.group is not None]
            own = [other.shader for other in old if other.shader is not None]
            slot = _slot_of(shaders.group_for(material, own, taken, graph.namespace_of(node)))
        before = old[place] if place < len(old) else Slot()
        if (
            before.preview is not None
            and material
            and (shown := before.material())
            and shown.name == material.name
        ):
            slot = _hiding(slot, before.preview)
        slots.append(slot)
    _assign(node, slots, faces)
    retire(old)
    for slot, material in zip(slots, materials, strict=True):
        # The material that it replaces may have had its name until now.
        if material and slot.shader is not None and shaders.is_ours(slot.shader):
            notes.rename(slot.shader, material.name)


def preview(node: om.MObject, materials: Sequence[Material | None]) -> None:
    old, faces = read_slots(node)
    slots, namespace = (
        [],
        edits.current_namespace() if graph.is_referenced(node) else graph.namespace_of(node),
    )
    for place, before in enumerate(old):
        slot, material = replace(before, preview=None), materials[place] if place < len(materials) else None
        if slot.group is None and slot.shader is not None:
            slot = _slot_of(shaders.new_group(slot.shader, namespace))
        if material and place in faces:
            shown = None if before.preview is None else shaders.shader_of(before.preview)
            material = replace(material, name=f"{material.name} preview")
            is_shown = before.preview is not None and shown is not None and read_material(shown) == material
            slot = _hiding(
                slot,
                before.preview
                if before.preview is not None and is_shown
                else shaders.create(material, namespace),
            )
        slots.append(slot)
    if any(not graph.is_same(slot.preview, before.preview) for slot, before in zip(slots, old, strict=True)):
        _assign(node, slots, faces)
        retire(old)


def _hiding(slot: Slot, group: om.MObject) -> Slot:
    if not graph.has(group, _HIDDEN_SHADER):
        edits.add_attribute(group, om.MFnMessageAttribute().create(_HIDDEN_SHADER, _HIDDEN_SHADER))
    if slot.shader is not None:
        edits.connect(graph.plug(slot.shader, "message"), graph.plug(group, _HIDDEN_SHADER))
    notes.write(group, hides=slot.id)
    return replace(slot, preview=group)


def _assign(node: om.MObject, slots: list[Slot], faces: Array) -> None:
    path = graph.mesh_path(node)
    assert path is not None
    shape, used = path.fullPathName(), np.unique(faces).tolist()
    now, now_faces = read_slots(node)
    groups = [_shown_group(slots[place] if place < len(slots) else Slot()) for place in used]
    is_shaded = bool(graph.shading_groups(path)[0])
    shown = np.array([_shown_group(slot) for slot in now or [Slot()]])[now_faces]
    for place, group in zip(used, groups, strict=True):
        if not is_shaded or (shown[faces == place] != group).any():
            members = [shape] if len(used) == 1 else face_ranges(shape, np.flatnonzero(faces == place))
            edits.command(partial(cmds.sets, *members, edit=True, forceElement=group))
    notes.write(node, slots=[[slot.id, place in used] for place, slot in enumerate(slots)] or None)
    for slot in slots:
        if slot.shader is not None and shaders.is_ours(slot.shader):
            shaders.link_uv_sets(slot.shader, node)


def _shown_group(slot: Slot) -> str:
    group = slot.group if slot.preview is None else slot.preview
    return _DEFAULT_GROUP if group is None else graph.command_name(group)


def face_ranges(shape: str, faces: Array) -> list[str]:
    breaks = np.flatnonzero(np.diff(faces) != 1)
    ends = zip(faces[np.r_[0, breaks + 1]].tolist(), faces[np.r_[breaks, -1]].tolist(), strict=True)
    return [f"{shape}.f[{first}:{last}]" for first, last in ends]


def retire(slots: Iterable[Slot]) -> None:
    """Deletes those of their materials that Tannery made and that nothing has in a slot any more."""
    groups = [group for slot in slots for group in (slot.preview, slot.group) if group is not None]
    idle = [graph.Handle(group) for group in groups if shaders.is_ours(group) and not _has_members(group)]
    if idle:
        wanted = {uuid for node in graph.transforms() for uuid, _ in notes.read(node).get("slots", ())}
        for handle in idle:
            if handle.exists and graph.id_of(handle.node) not in wanted:
                shaders.delete(handle.node)


def _has_members(group: om.MObject) -> bool:
    return any(port.isDestination for port in graph.elements(graph.plug(group, "dagSetMembers")).values())
