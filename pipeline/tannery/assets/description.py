"""What `tannery info` says about a file."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tannery.assets.file_cache import FileCache
from tannery.lods.status import LodStatus, statuses
from tannery.model import Json, Material, Mesh, Piece
from tannery.project.project import Project


def describe(path: Path, project: Project) -> Json:
    file = FileCache().read_bound(path)
    asset = file.asset
    meshes = [piece.mesh for piece in asset.pieces if piece.mesh]
    skeleton = asset.skeleton and {
        "name": asset.skeleton.name,
        "path": asset.skeleton_path and project.relative(asset.skeleton_path),
        "joints": list(asset.skeleton.joints),
        "renames": asset.skeleton.renames,
    }
    return {
        "name": asset.name,
        "kind": asset.kind,
        "gamex_version": file.version,
        "vertices": sum(mesh.vertex_count for mesh in meshes),
        "faces": sum(len(mesh.face_sizes) for mesh in meshes),
        "triangles": sum(piece.final_mesh.triangle_count for piece in asset.pieces if piece.final_mesh),
        "lods": _asset_lods([rows for piece in asset.pieces if (rows := statuses(piece))]),
        "skeleton": skeleton,
        "pieces": [_piece(piece) for piece in asset.pieces],
        "materials": list(
            {material.name: _material(material, project) for material in asset.materials()}.values()
        ),
        "clips": [
            {"name": clip.name, "seconds": round(clip.duration, 4), "tracks": len(clip.tracks)}
            for clip in asset.clips
        ],
        "warnings": list(file.notes),
    }


def _asset_lods(meshes: list[list[LodStatus]]) -> list[Json]:
    """The whole asset at each level. A mesh that has fewer levels stays at its last."""
    levels = []
    for level in range(max(map(len, meshes), default=0)):
        own = [rows[level] for rows in meshes if level < len(rows)]
        triangles = sum(rows[min(level, len(rows) - 1)].triangles for rows in meshes)
        levels.append({"triangles": triangles, "generated": all(row.generated for row in own)})
    return levels


def _piece(piece: Piece) -> Json:
    return {
        "name": piece.name,
        "parent": piece.parent,
        "joint": piece.joint,
        "mesh": piece.mesh and _mesh(piece.mesh),
        "evaluated": piece.evaluated and _mesh(piece.evaluated),
        "materials": [material and material.name for material in piece.materials],
        "properties": piece.properties,
        "lods": [asdict(row) for row in statuses(piece)],
    }


def _mesh(mesh: Mesh) -> Json:
    return {
        "vertices": mesh.vertex_count,
        "faces": len(mesh.face_sizes),
        "triangles": mesh.triangle_count,
        "uv_sets": list(mesh.uv_sets),
        "color_sets": list(mesh.color_sets),
        "shapes": list(mesh.shapes),
        "joints": mesh.skin.used_names() if mesh.skin else [],
        "groups": list(mesh.groups.names) if mesh.groups else [],
    }


def _material(material: Material, project: Project) -> Json:
    images = {name: texture.image for name, texture in material.textures.items()}
    textures = {
        name: project.relative(image.path) if image.path else image.name for name, image in images.items()
    }
    return {"name": material.name, "shader": material.shader, "values": material.values, "textures": textures}


def description_lines(report: dict[str, Any]) -> Iterator[str]:
    form = f"Gamex {report['gamex_version']}" if report["gamex_version"] else "plain glTF"
    yield f"{report['name']}: {report['kind']}, {form}"
    if skeleton := report["skeleton"]:
        home = skeleton["path"] or "this file"
        yield f"skeleton {skeleton['name']}: {len(skeleton['joints'])} joints, in {home}"
    for piece in report["pieces"]:
        mesh, above = piece["mesh"], piece["parent"] or piece["joint"]
        title = piece["name"] + (f" on {above}" if above else "")
        yield f"mesh {title}: {_counts(mesh)}" if mesh else f"group {title}"
        if piece["evaluated"]:
            yield f"  after modifiers: {_counts(piece['evaluated'])}"
        for key, label in (
            ("uv_sets", "UV sets"),
            ("color_sets", "colour sets"),
            ("shapes", "shapes"),
            ("groups", "groups"),
        ):
            if mesh and mesh[key]:
                yield f"  {label}: {', '.join(mesh[key])}"
        if mesh and mesh["joints"]:
            yield f"  weighted to {len(mesh['joints'])} joints"
        yield from (f"  {LodStatus(**row)}" for row in piece["lods"][1:])
    for material in report["materials"]:
        yield f"material {material['name']}" + (
            f": shader {material['shader']}" if material["shader"] else ""
        )
        yield from (f"  {name}: {path}" for name, path in material["textures"].items())
    yield from (f"clip {clip['name']}: {clip['seconds']:.2f} s" for clip in report["clips"])


def _counts(mesh: dict[str, Any]) -> str:
    return f"{mesh['vertices']:,} vertices, {mesh['faces']:,} faces, {mesh['triangles']:,} triangles"
