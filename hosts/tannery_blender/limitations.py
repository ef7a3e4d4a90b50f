"""What an object has that no file keeps."""

from __future__ import annotations

from typing import Any

from tannery_blender import curves, hiding, modifiers, nla, placement, previews, rna, shaping
from tannery_blender.attributes import LAYOUTS
from tannery_blender.material_reader import read_material

_MOST_LISTED = 5


def limitations_of(obj: Any) -> list[str]:
    found = [f"the constraint '{constraint.name}'" for constraint in obj.constraints]
    blocks = [obj, obj.data, getattr(obj.data, "shape_keys", None)]
    for block in filter(None, blocks):
        found += _few([f"the driver of {path}" for path in curves.driven_paths(block)], "drivers")
        found += [f"the custom property '{name}'" for name in rna.unreadable_properties(block)]
    found += [f"the action '{name}'" for name, use in curves.uses_of(obj).items() if _is_no_clip(obj, use)]
    if obj.instance_type != "NONE":
        found.append("its instances")
    if obj.parent and obj.parent_type.startswith("VERTEX"):
        found.append("its parenting to vertices")
    layers = sorted(action.name for action in nla.layer_actions(obj))
    found += [f"the layer '{name}' apart from its clip, which holds what the two give" for name in layers]
    if obj.rigid_body:
        found.append("its rigid body settings")
    if obj.type == "MESH":
        found += _of_mesh(obj)
    if obj.type == "ARMATURE":
        found += _of_rig(obj)
    return found


def _few(entries: list[str], plural: str) -> list[str]:
    """A control rig has hundreds."""
    more = len(entries) - _MOST_LISTED
    return [*entries[:_MOST_LISTED], f"{more} more {plural}"] if more > 1 else entries


def _is_no_clip(obj: Any, use: curves.Use) -> bool:
    """Whether it has keys, and none that move the object or its bones."""
    moves = () if placement.armature_of(obj) else ("location", "rotation_", "scale", "pose.")
    keyed = use.curves()
    return bool(keyed) and not any(curve.data_path.startswith(moves) for curve in keyed)


def _of_mesh(obj: Any) -> list[str]:
    found = (
        modifiers.stack_limitations(obj) + hiding.hiding_limitations(obj) + shaping.shaping_limitations(obj)
    )
    unreadable = (
        layer for layer in obj.data.attributes if layer.data_type not in LAYOUTS and layer.name[0] != "."
    )
    found += [f"the attribute '{layer.name}'" for layer in unreadable]
    if obj.data.shape_keys and not obj.data.shape_keys.use_relative:
        found.append("the timing of its absolute shape keys, which become relative")
    for material in dict.fromkeys(filter(None, previews.own_materials(obj))):
        found += read_material(material, with_images=False)[1]
        found += [f"in the material '{rna.true_name(material)}', {what}" for what in _of_nodes(obj, material)]
    return found + [f"the edits to '{name}', which is only shown" for name in previews.edited_previews(obj)]


def _of_nodes(obj: Any, material: Any) -> list[str]:
    if not (tree := material.node_tree):
        return []
    rendered = obj.data.color_attributes.default_color_name
    return ["the animation and drivers"] * bool(tree.animation_data) + [
        f"the choice of the color attribute '{node.layer_name}' (engines get '{rendered}')"
        for node in tree.nodes
        if node.type == "VERTEX_COLOR" and node.layer_name not in ("", rendered)
    ]


def _of_rig(obj: Any) -> list[str]:
    bones = obj.pose.bones
    found = _few(
        [f"the constraint '{entry.name}' on '{bone.name}'" for bone in bones for entry in bone.constraints],
        "bone constraints",
    )
    if found:
        found.append("the keys of its controls (clips hold the motion that they give, frame by frame)")
    if any(bone.custom_shape for bone in bones):
        found.append("the bones' custom shapes")
    if any(bone.bone.bbone_segments > 1 for bone in bones):
        found.append("the curves of its bendy bones")
    return found
