"""What a node has that reading it leaves out, in an artist's words."""

from __future__ import annotations

from collections.abc import Iterator

from pymxs import runtime as rt

from tannery.dcc_helpers.interface import BAKED_SHAPE
from tannery_max import controllers, morpher, parameters, rest_pose, shaping, slots, surfaces
from tannery_max.offsets import object_offset
from tannery_max.outline import Entry, Outline
from tannery_max.stack import DEFORMERS, EDITS, REBUILT, SHOWN_SHAPE, Stack, uses_nurms


def limitations_of(outline: Outline, entry: Entry) -> list[str]:
    rig = outline.rigs.get(entry.handle)
    found = [
        what for member in (rig.members if rig else [entry]) for what in _of_controllers(member, bool(rig))
    ]
    if outline.kind(entry) == "mesh":
        stack = Stack(entry.node)
        if parameters.is_animated(entry.node.baseObject):
            found.append("the animation of the object's own parameters or vertices")
        if uses_nurms(entry.node):
            found.append("the Editable Poly's NURMS Subdivision setting")
        if shaping.is_baked(entry.node):
            found.append(BAKED_SHAPE)
        found += [*_of_stack(stack), *_of_morphers(stack), *_of_skin(outline, entry, stack)]
        materials = (material for material in slots.own_slots(entry.node) if material is not None)
        found += [what for material in materials for what in surfaces.limitations(material)]
    return list(dict.fromkeys(found))


def _of_controllers(entry: Entry, is_joint: bool) -> Iterator[str]:
    if entry.base_class in ("biped_object", "catbone", "hubobject"):
        kind = "Biped" if entry.base_class == "biped_object" else "CAT"
        yield f"the {kind} rig, apart from its joints and motion"
        return
    where = f" of '{entry.name}'" if is_joint else ""
    for drive in controllers.drives(entry.node).values():
        yield from (f"the {name.replace('_', ' ')} controller{where}" for name in drive.procedural)


def _of_stack(stack: Stack) -> Iterator[str]:
    for place, (modifier, kind) in enumerate(zip(stack.modifiers, stack.classes, strict=True)):
        in_cage = place < stack.cut
        if kind == "skin" and place != stack.skin_place:
            yield f"the lower Skin modifier '{modifier.name}'"
        elif kind == SHOWN_SHAPE:
            if shaping.has_added_channels(modifier):
                yield f"the channels that were added to '{modifier.name}', which is only shown"
            continue
        elif kind in DEFORMERS:
            continue
        elif kind in REBUILT and not in_cage:
            if parameters.has_moved_gizmo(modifier):
                yield f"the moved gizmo of the modifier '{modifier.name}'"
        elif not stack.is_on[place]:
            yield f"the modifier '{modifier.name}', which is off"
        elif not in_cage:
            yield f"the modifier '{modifier.name}' (engines get its result)"
        elif kind not in EDITS:
            yield f"the modifier '{modifier.name}' (its result becomes part of the mesh)"
        if kind not in DEFORMERS and parameters.is_animated(modifier):
            yield f"the animation of the modifier '{modifier.name}'"


def _of_morphers(stack: Stack) -> Iterator[str]:
    for name, channel in morpher.channels_of(stack.morphers).items():
        if rt.WM3_NumberOfProgressiveMorphs(channel.morpher, channel.index) > 1:
            yield f"the in-between targets of the shape '{name}'"
        if controllers.drive_of(channel.track.controller).procedural:
            yield f"what drives the shape '{name}'"


def _of_skin(outline: Outline, entry: Entry, stack: Stack) -> Iterator[str]:
    rig = outline.skin_rig(entry)
    if not rig or stack.skin is None:
        return
    if any(len(drive.frames) for drive in controllers.drives(entry.node).values()):
        yield "the keys of the skinned mesh's own transform"
    if stack.skin.enableDQ:
        yield "dual quaternion skinning"
    rests = rest_pose.read(outline, rig)
    for bone, bind in rest_pose.bind_matrices(outline, entry).items():
        if bone in rests and not rest_pose.is_close(bind, rests[bone].world):
            shifted = rests[bone].world @ object_offset(outline.entries[bone].node)
            if not rest_pose.is_close(bind, shifted):
                yield "its own bind pose, which is not the skeleton's rest pose"
