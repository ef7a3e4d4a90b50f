"""A Blender mesh as the model's."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from tannery.host_kit.space import flipped_uvs
from tannery.model import Array, Attribute, ColorSet, Json, Mesh, Shape, Weights
from tannery_blender import rna
from tannery_blender.attributes import DOMAINS, LAYOUTS, Edges, read_layer
from tannery_blender.curves import driven_paths, first_keyed_values
from tannery_blender.space import to_model_axes
from tannery_blender.weights import read_weights

# Layers that have a place of their own in the model.
_OWN_FIELDS = {
    *("position", "material_index", "sharp_face", "sharp_edge"),
    *("uv_seam", "crease_edge", "crease_vert", "custom_normal"),
}


@contextmanager
def current_mesh(obj: Any) -> Iterator[Any]:
    """The object's mesh with any edits of Edit Mode, in which the mesh's own layers read as empty."""
    if obj.mode == "SCULPT":
        # Dynamic topology and Multires keep their strokes to themselves until asked.
        rna.ops.ed.flush_edits()
    if not obj.data.is_editmode:
        yield obj.data
        return
    for user in rna.context.view_layer.objects:
        if user.data == obj.data and user.mode == "EDIT":
            user.update_from_editmode()
    copy = obj.data.copy()
    try:
        yield copy
    finally:
        rna.data.meshes.remove(copy)


def read_positions(mesh: Any) -> Array:
    """In Blender's space."""
    return read_layer(mesh.attributes["position"]) if len(mesh.vertices) else np.zeros((0, 3), np.float32)


def read_faces(mesh: Any, unit: float) -> Mesh:
    """With nothing but its positions."""
    corners = read_layer(mesh.attributes[".corner_vert"])[:, 0] if len(mesh.loops) else np.zeros(0, np.int32)
    sizes = np.diff(rna.get_array(mesh.polygons, "loop_start", np.int32), append=np.int32(len(corners)))
    return Mesh(to_model_axes(read_positions(mesh), unit), sizes, corners)


def read_mesh(mesh: Any, groups: Sequence[str], joints: Mapping[str, str] | None, unit: float) -> Mesh:
    """Without its shapes. `joints` has each deforming bone's true name, or is None for no skin."""
    corners = len(mesh.loops)
    layers = {layer.name: layer for layer in mesh.attributes if layer.data_type in LAYOUTS}
    edges = Edges(mesh)

    def attribute(name: str) -> Attribute | None:
        if name not in layers:
            return None
        values, domain = read_layer(layers[name]), DOMAINS[layers[name].domain]
        return edges.sparse(values) if domain == "edge" else Attribute(domain, values)

    def nonzero(name: str) -> Attribute | None:
        found = attribute(name)
        return found if found and found.values.any() else None

    def face_values(name: str) -> Array | None:
        found = nonzero(name)
        return found.values[:, 0] if found else None

    def marked(found: Attribute | None) -> Array | None:
        return found.edges if found else None

    def indices(name: str) -> Array:
        return read_layer(layers[name])[:, 0] if corners else np.zeros(0, np.int32)

    loose = np.bincount(indices(".corner_edge"), minlength=len(mesh.edges)) == 0
    # Before 4.4 seams are no public layer.
    seams = (
        nonzero("uv_seam")
        if "uv_seam" in layers
        else edges.sparse(rna.get_array(mesh.edges, "use_seam", bool, 1))
    )
    uv_sets = {layer.name: flipped_uvs(read_layer(layers[layer.name])) for layer in mesh.uv_layers}
    color_sets = {
        layer.name: ColorSet(
            read_layer(layer),
            "vertex" if layer.domain == "POINT" else "corner",
            layer.data_type == "BYTE_COLOR",
        )
        for layer in _color_layers(mesh)
    }
    others = [
        name
        for name in layers
        if not name.startswith(".") and name not in {*_OWN_FIELDS, *uv_sets, *color_sets}
    ]
    normals = to_model_axes(rna.get_array(mesh.corner_normals, "vector", np.float32, 3)) if corners else None
    skin, other_groups = _split_groups(read_weights(mesh, groups), joints)
    face_materials = face_values("material_index")
    return replace(
        read_faces(mesh, unit),
        normals=normals,
        custom_normals=bool(corners and mesh.has_custom_normals),
        uv_sets=uv_sets,
        color_sets=color_sets,
        face_materials=None
        if face_materials is None
        else face_materials.clip(0, max(len(mesh.materials) - 1, 0)),
        flat_faces=face_values("sharp_face"),
        hard_edges=marked(nonzero("sharp_edge")),
        seams=marked(seams),
        loose_edges=marked(edges.sparse(loose[:, None])),
        edge_creases=nonzero("crease_edge"),
        vertex_creases=nonzero("crease_vert"),
        attributes={name: found for name in sorted(others) if (found := attribute(name))},
        skin=skin,
        groups=other_groups,
    )


def _color_layers(mesh: Any) -> list[Any]:
    """First the one that renders, which engines take. Then by domain, as Edit Mode may leave them."""
    colors = mesh.color_attributes
    return sorted(colors, key=lambda layer: (layer.name != colors.default_color_name, layer.domain))


def _split_groups(
    weights: Weights, joints: Mapping[str, str] | None
) -> tuple[Weights | None, Weights | None]:
    others = [name for name in weights.names if name not in (joints or ())]
    groups = weights.relabelled(others) if others else None
    if joints is None:
        return None, groups
    return weights.relabelled([joints[name] for name in weights.names if name in joints], joints), groups


def with_shapes(result: Mesh, mesh: Any, original_keys: Any, unit: float) -> Mesh:
    """`original_keys` are those that carry the animation, since `mesh` may be a copy."""
    if not mesh.shape_keys:
        return result
    basis, *blocks = mesh.shape_keys.key_blocks
    points = {block.name: rna.get_array(block.points, "co", np.float32, 3) for block in (basis, *blocks)}
    # A corrective shape follows the pose, which is no part of the asset.
    keyed = first_keyed_values(original_keys) | {(path, 0): 0.0 for path in driven_paths(original_keys)}
    shapes = {
        block.name: Shape(
            to_model_axes(points[block.name] - points[relative_key_of(block, basis).name], unit),
            keyed.get((block.path_from_id("value"), 0), block.value),
            (block.slider_min, block.slider_max),
        )
        for block in blocks
    }
    # With shape keys, the basis is what Blender shows, whatever the mesh's own positions are.
    return replace(result, positions=to_model_axes(points[basis.name], unit), shapes=shapes)


def relative_key_of(block: Any, basis: Any) -> Any:
    """The key that a shape's deltas start from: the basis if the chain of relative keys never gets there."""
    seen, current = set(), block
    while current != basis and current.name not in seen:
        seen.add(current.name)
        current = current.relative_key
    return block.relative_key if current == basis else basis


def render_uv_set(mesh: Any) -> str:
    """The one that a texture uses unless it names another; empty if that is the first, as in the model."""
    return next((layer.name for layer in list(mesh.uv_layers)[1:] if layer.active_render), "")


def read_mesh_settings(mesh: Any) -> Json:
    """What only Blender has a use for."""
    settings: Json = {
        "renderUVs": render_uv_set(mesh),
        "attributeTypes": {
            layer.name: layer.data_type
            for layer in mesh.attributes
            if layer.data_type in ("QUATERNION", "INT8", "INT16_2D")
            and layer.name not in _OWN_FIELDS
            and layer.name[0] != "."
        },
    }
    if mesh.shape_keys:
        basis, *blocks = mesh.shape_keys.key_blocks
        settings["basis"] = basis.name if basis.name != "Basis" else None
        settings["shapeKeys"] = {
            block.name: found for block in blocks if (found := _key_settings(block, basis))
        }
    return {key: value for key, value in settings.items() if value}


def _key_settings(block: Any, basis: Any) -> Json:
    relative = relative_key_of(block, basis)
    settings = {
        "relativeTo": relative != basis and relative.name,
        "vertex_group": block.vertex_group,
        "mute": block.mute,
    }
    return {key: value for key, value in settings.items() if value}
