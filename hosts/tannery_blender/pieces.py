"""Mesh objects and empties as pieces."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from tannery.geometry.transforms import nearly_equal
from tannery.model import Json, Material, Piece
from tannery.model.asset import unique_name
from tannery_blender import (
    armatures,
    curves,
    instances,
    mesh_update,
    modifiers,
    placement,
    previews,
    rna,
    shaping,
)
from tannery_blender.journal import Journal
from tannery_blender.material_reader import read_material, with_uv_set
from tannery_blender.material_writer import material_for, retire_material
from tannery_blender.mesh_reader import (
    current_mesh,
    read_mesh,
    read_mesh_settings,
    render_uv_set,
    with_shapes,
)
from tannery_blender.mesh_writer import fill_mesh
from tannery_blender.scratch import NAME
from tannery_blender.space import HOST, Space


def read_piece(obj: Any, parent: Any, space: Space) -> Piece:
    armature = placement.armature_of(obj)
    attached = None if armature or parent else placement.attached_ancestor(obj)
    piece = Piece(
        rna.true_name(obj),
        transform=placement.read_transform(obj, parent, space),
        joint=attached and rna.true_name(placement.parent_bone(attached)),
        properties=curves.resting_properties(obj),
    )
    settings: Json = {
        "rotationMode": obj.rotation_mode if obj.rotation_mode != "XYZ" else None,
        "propertyInterface": rna.read_property_interface(obj),
    }
    if obj.type == "MESH":
        joints = armature and armatures.deforming_joints(armature)
        with current_mesh(obj) as mesh:
            cage = read_mesh(mesh, [group.name for group in obj.vertex_groups], joints, space.unit)
            cage = with_shapes(cage, mesh, obj.data.shape_keys, space.unit)
            cage = replace(cage, properties=rna.read_properties(obj.data))
            evaluated = (
                modifiers.read_evaluated(obj, mesh, cage, joints, space.unit)
                if modifiers.changes_shape(obj)
                else None
            )
            settings |= read_mesh_settings(mesh) | {"modifiers": modifiers.read_stack(obj, space.unit)}
        piece = replace(piece, mesh=cage, evaluated=evaluated, materials=read_materials(obj))
    settings = {key: value for key, value in settings.items() if value}
    return replace(piece, host_data={HOST: settings} if settings else {})


def read_materials(obj: Any) -> tuple[Material | None, ...]:
    slots = previews.own_materials(obj)
    found: dict[Any, Material] = {}
    for material in dict.fromkeys(filter(None, slots)):
        result = with_uv_set(read_material(material)[0], render_uv_set(obj.data))
        found[material] = replace(
            result, name=unique_name(result.name, [other.name for other in found.values()])
        )
    return tuple(found.get(material) for material in slots)


def write_piece(obj: Any, piece: Piece, parent: Any, armature: Any, journal: Journal, space: Space) -> Any:
    settings = piece.host_data.get(HOST, {})
    bones = armatures.bone_names(armature)
    if obj:
        journal.touch(obj)
    if piece.mesh:
        followers = instances.instances_of(obj)
        obj = _with_new_mesh(obj, piece, bones, followers, journal, space)
        modifiers.write_stack(
            obj, settings.get("modifiers", []), armature if piece.is_skinned else None, space.unit
        )
        shaping.put_first(obj, journal)
        instances.follow_stack(followers, obj, journal, space)
    obj = obj or new_object(piece.name, None)
    rna.rename(obj, piece.name)
    rna.write_settings(obj, {"rotation_mode": settings.get("rotationMode", "XYZ")})
    rna.write_properties(obj, piece.properties, settings.get("propertyInterface"))
    bone = armature.data.bones[bones[piece.joint]] if piece.joint in bones and piece.joint else None
    holder = parent or (armature if bone or piece.is_skinned else None)
    if not _is_in_place(obj, piece, parent, holder, bone, space):
        placement.write_transform(obj, piece.transform, holder, bone, space)
    return obj


def _is_in_place(obj: Any, piece: Piece, parent: Any, holder: Any, bone: Any, space: Space) -> bool:
    """If so, it stays under whatever the artist has parented it to."""
    attached = placement.attached_ancestor(obj)
    return (
        (holder is None or (obj.parent is not None and parent in (None, obj.parent)))
        and (attached and placement.parent_bone(attached)) == bone
        and nearly_equal(placement.read_transform(obj, parent, space), piece.transform)
    )


def _with_new_mesh(
    obj: Any, piece: Piece, bones: dict[str, str], followers: list[Any], journal: Journal, space: Space
) -> Any:
    assert piece.mesh
    settings = piece.host_data.get(HOST, {})
    own = previews.own_materials(obj) if obj else []
    materials = [
        material and material_for(material, own, settings.get("renderUVs", ""))
        for material in piece.materials
    ]
    if not obj:
        obj = new_object(piece.name, rna.data.meshes.new(piece.name))
        fill_mesh(obj, piece.mesh, materials, bones, settings, space.unit)
        return obj
    old, shown = obj.data, previews.shown_previews(obj)
    same_topology = mesh_update.has_topology(old, piece.mesh)
    mesh = old.copy() if same_topology else rna.data.meshes.new(piece.name)
    holder = rna.data.objects.new(NAME, mesh)
    if same_topology:
        mesh_update.strip(holder)
    fill_mesh(holder, piece.mesh, materials, bones, settings, space.unit)
    rna.data.objects.remove(holder)
    shaping.forget_applying(old, mesh)
    mesh_update.swap_mesh(obj, mesh, same_topology, journal)
    instances.follow_mesh(followers, mesh, journal)
    previews.show_again(obj, shown, journal)
    retire_mesh(old, journal)
    mesh.name = piece.name
    for material in filter(None, materials):
        rna.rename(material, rna.true_name(material))
    return obj


def retire_mesh(mesh: Any, journal: Journal) -> None:
    journal.retire(mesh)
    for material in filter(None, mesh.materials):
        if not material.use_fake_user:
            retire_material(material, journal)


def new_object(name: str, data: Any) -> Any:
    obj = rna.data.objects.new(name, data)
    collection = rna.context.view_layer.active_layer_collection.collection
    (rna.context.scene.collection if collection.library else collection).objects.link(obj)
    rna.remember_name(obj, name)
    return obj
