"""The modifier stack: its settings, and the mesh that it makes."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from typing import Any

import numpy as np

from tannery.model import Json, Mesh
from tannery_blender import rna
from tannery_blender.mesh_reader import read_mesh, read_positions
from tannery_blender.overlays import all_switched_off, is_overlay, own_modifiers
from tannery_blender.scratch import scratch_scene
from tannery_blender.space import to_model_axes

_NOT_SETTINGS = ("name", "is_active", "show_expanded", "use_pin_to_last")
_PLAIN_ARMATURE = {"use_deform_preserve_volume": False, "use_bone_envelopes": False, "vertex_group": ""}
# Their result depends on data that is not among their settings.
_NOT_KEPT = {
    *("NODES", "MULTIRES", "MESH_DEFORM", "SURFACE_DEFORM", "LAPLACIANDEFORM", "HOOK", "MESH_SEQUENCE_CACHE"),
    *("CLOTH", "COLLISION", "DYNAMIC_PAINT", "EXPLODE", "FLUID", "PARTICLE_SYSTEM", "SOFT_BODY", "SURFACE"),
    "SKIN",
}


def read_stack(obj: Any, unit: float) -> list[Json]:
    """Empty when there is only the Armature modifier that any skin gets."""
    stack = [_describe(modifier, unit) for modifier in own_modifiers(obj)]
    return (
        []
        if [(entry["type"], entry["settings"]) for entry in stack] == [("ARMATURE", _PLAIN_ARMATURE)]
        else stack
    )


def _describe(modifier: Any, unit: float) -> Json:
    entry: Json = {"type": modifier.type, "name": modifier.name}
    if modifier.type == "ARMATURE":
        return entry | {"settings": {name: getattr(modifier, name) for name in _PLAIN_ARMATURE}}
    objects = {
        name: rna.true_name(block)
        for name, block in linked_blocks(modifier).items()
        if block.id_type == "OBJECT"
    }
    return entry | {"settings": rna.read_settings(modifier, _NOT_SETTINGS, unit), "objects": objects}


def linked_blocks(modifier: Any) -> dict[str, Any]:
    """Of a modifier or a constraint, by field."""
    pointers = (
        rule.identifier
        for rule in modifier.bl_rna.properties
        if rule.type == "POINTER" and not rule.is_readonly
    )
    return {name: block for name in pointers if hasattr(block := getattr(modifier, name), "id_type")}


def write_stack(obj: Any, stack: list[Json], armature: Any, unit: float, keep: Container[str] = ()) -> None:
    """Modifiers that the object already has are reused, so that they keep what no file holds."""
    if armature and not any(entry["type"] == "ARMATURE" for entry in stack):
        name = next((modifier.name for modifier in obj.modifiers if modifier.type == "ARMATURE"), "Armature")
        stack = [*stack, {"type": "ARMATURE", "name": name, "settings": _PLAIN_ARMATURE}]
    wanted = {(entry["type"], entry["name"]) for entry in stack}
    for modifier in own_modifiers(obj):
        if (modifier.type, modifier.name) not in wanted and modifier.name not in keep:
            obj.modifiers.remove(modifier)
    known = obj.modifiers.bl_rna.functions["new"].parameters["type"].enum_items.keys()
    place = 0
    for entry in stack:
        modifier = obj.modifiers.get(entry["name"])
        if modifier is None and entry["type"] in known and entry["type"] not in _NOT_KEPT:
            modifier = obj.modifiers.new(entry["name"], entry["type"])
        if modifier is None:
            continue
        rna.write_settings(modifier, entry["settings"], unit)
        if modifier.type == "ARMATURE":
            modifier.object = armature
        for field, name in entry.get("objects", {}).items():
            others = (
                other for other in rna.context.scene.objects if other != obj and rna.true_name(other) == name
            )
            setattr(modifier, field, next(others, None))
        obj.modifiers.move(obj.modifiers.find(modifier.name), place)
        place += 1


def stack_limitations(obj: Any) -> list[str]:
    found = []
    for modifier in own_modifiers(obj):
        label = f"the modifier '{modifier.name}'"
        if modifier.type in _NOT_KEPT:
            found.append(f"{label} (engines get its result, but it does not come back on import)")
        elif modifier.type != "ARMATURE":
            found += [
                f"'{rna.true_name(block)}', which {label} uses" for block in linked_blocks(modifier).values()
            ]
    if sum(modifier.type == "ARMATURE" and bool(modifier.object) for modifier in obj.modifiers) > 1:
        found.append("every armature but the first")
    return found


def changes_shape(obj: Any) -> bool:
    """Whether engines need more than the mesh itself."""
    keys = obj.data.shape_keys
    is_modified = any(
        modifier.show_viewport and modifier.type != "ARMATURE" for modifier in own_modifiers(obj)
    )
    return is_modified or bool(keys and any(block.vertex_group for block in keys.key_blocks))


def read_evaluated(obj: Any, mesh: Any, cage: Mesh, joints: Mapping[str, str] | None, unit: float) -> Mesh:
    """The viewport's result at rest, with each shape taken through the stack in turn."""
    with scratch_scene() as scratch, _rigs_at_rest(obj):
        scratch.scene.frame_current = rna.context.scene.frame_start
        copy = obj.copy()
        copy.data = scratch.own(mesh.copy())
        copy.show_only_shape_key = False
        scratch.add(copy)
        for modifier in copy.modifiers:
            modifier.show_viewport &= modifier.type != "ARMATURE" and not is_overlay(modifier)
        if copy.parent_type == "ARMATURE":
            copy.parent_type = "OBJECT"
        blocks = _silenced_shapes(copy.data.shape_keys)

        shown = scratch.evaluated(copy)
        # A mesh of its own, so that its weights can be read in bulk.
        final = scratch.own(rna.data.meshes.new_from_object(shown, preserve_all_data_layers=False))
        result = read_mesh(final, [group.name for group in shown.vertex_groups], joints, unit)
        rest = read_positions(final)
        shapes = {}
        for block in blocks:
            block.value = 1
            moved = read_positions(scratch.evaluated(copy).data)
            block.value = 0
            # A shape that pulls a Mirror's halves apart changes the vertex count, and no morph can do that.
            deltas = to_model_axes(moved - rest, unit) if moved.shape == rest.shape else np.zeros_like(rest)
            shapes[block.name] = replace(cage.shapes[block.name], deltas=deltas)
    return replace(result, shapes=shapes, properties=cage.properties)


@contextmanager
def _rigs_at_rest(obj: Any) -> Iterator[None]:
    """A pose would reach the result through another object, such as the body that a shirt is wrapped to."""
    looks_out = any(
        modifier.type == "NODES" or (modifier.type != "ARMATURE" and linked_blocks(modifier))
        for modifier in own_modifiers(obj)
    )
    posed = [rig for rig in rna.data.armatures if rig.pose_position == "POSE"] if looks_out else []
    for rig in posed:
        rig.pose_position = "REST"
    try:
        with all_switched_off() if looks_out else nullcontext():
            yield
    finally:
        for rig in posed:
            rig.pose_position = "POSE"


def _silenced_shapes(keys: Any) -> list[Any]:
    if not keys:
        return []
    keys.animation_data_clear()
    blocks = list(keys.key_blocks)[1:]
    for block in blocks:
        block.slider_min, block.slider_max, block.value, block.mute = -10, 10, 0, False
    return blocks
