"""Counts the pixels of skin through cloth, and of holes, with Blender's renderer and its BVH."""

from __future__ import annotations

import tempfile
from dataclasses import dataclass
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix
from mathutils.bvhtree import BVHTree

# Degrees around the character, and above it.
VIEWS = ((0, 0), (180, 0), (75, -25), (-50, 40), (-130, -20), (130, 35))
FIELD = (1.25, 2.0)  # metres that a view takes in
NEAR = 0.03
COLORS = np.array(
    [(222, 170, 135), (70, 110, 170), (70, 130, 100), (90, 85, 100), (140, 120, 170), (120, 130, 60)]
)
THROUGH, HOLE, PAPER = (255, 0, 0), (255, 0, 255), (255, 255, 255)


@dataclass(frozen=True)
class Figure:
    corners: np.ndarray  # (T, 3, 3) in metres around the origin, Y up
    parts: np.ndarray  # (T,) 0 for skin
    faces: np.ndarray  # (T,) a number that a face keeps when others are removed


@dataclass(frozen=True)
class Seen:
    """By pixel, with the views side by side."""

    figure: Figure
    triangles: np.ndarray  # -1 for the background
    depths: np.ndarray
    facing: np.ndarray  # the cosine to the eye, negative on a back face
    under: np.ndarray  # for skin that has cloth inside the body just below it, the cosine between them

    @property
    def through(self) -> np.ndarray:
        return self.under > 0.5

    @property
    def skin(self) -> np.ndarray:
        return (self.triangles >= 0) & (self.figure.parts[self.triangles] == 0)


def look(figure: Figure, height: int) -> Seen:
    width = round(height * FIELD[0] / FIELD[1])
    size = FIELD[1] / height
    turns = [
        Matrix.Rotation(np.radians(up), 3, "X") @ Matrix.Rotation(np.radians(-around), 3, "Y")
        for around, up in VIEWS
    ]
    # Each view is rendered from a copy of the figure, at its own place along X.
    pixels = _rendered(figure, turns, width, height)
    triangles, depths = pixels[..., 0].round().astype(int) - 1, pixels[..., 1] - 10
    rows, columns = np.indices(triangles.shape)
    in_view = np.stack(
        [(columns % width + 0.5 - width / 2) * size, (height / 2 - rows - 0.5) * size, depths], -1
    )
    rotations = np.array(turns)[columns // width]
    normals = np.cross(*(figure.corners[:, side] - figure.corners[:, 0] for side in (1, 2)))
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-20)
    facing = np.einsum("yxi,yxi->yx", normals[triangles], rotations[:, :, 2])
    seen = Seen(figure, triangles, depths, facing, np.full(triangles.shape, np.nan))
    points = np.einsum("ni,nij->nj", in_view[seen.skin], rotations[seen.skin])
    seen.under[seen.skin] = _cloth_under(figure, points, normals[triangles[seen.skin]])
    return seen


def holes(whole: Seen, trimmed: Seen) -> np.ndarray:
    """Where skin that was rightly in view is gone, and neither cloth nor skin is just behind it."""
    removed = ~np.isin(whole.figure.faces, trimmed.figure.faces[trimmed.figure.parts == 0])
    filled = (trimmed.triangles >= 0) & (trimmed.facing > 0) & (whole.depths - trimmed.depths < NEAR)
    return whole.skin & removed[whole.triangles] & np.isnan(whole.under) & ~filled


def picture(seen: Seen, missing: np.ndarray | None = None) -> np.ndarray:
    light = (0.45 + 0.55 * np.abs(seen.facing)) * np.where(seen.facing < 0, 0.6, 1)
    pixels = COLORS[seen.figure.parts[seen.triangles] % len(COLORS)] * light[..., None]
    pixels[seen.triangles < 0], pixels[seen.through] = PAPER, THROUGH
    if missing is not None:
        pixels[missing] = HOLE
    return pixels.astype(np.uint8)


def _cloth_under(figure: Figure, points: np.ndarray, normals: np.ndarray) -> list[float]:
    tree = BVHTree.FromPolygons(
        figure.corners.reshape(-1, 3).tolist(), np.arange(figure.corners.size // 3).reshape(-1, 3).tolist()
    )
    found = []
    for point, normal in zip((points - normals * 1e-4).tolist(), (-normals).tolist(), strict=True):
        _, facing, triangle, _ = tree.ray_cast(point, normal, NEAR)
        found.append(-facing.dot(normal) if triangle is not None and figure.parts[triangle] else np.nan)
    return found


def _rendered(figure: Figure, turns: list[Matrix], width: int, height: int) -> np.ndarray:
    """(height, views * width, 4): the triangle's number from 1, and 10 more than its depth toward the eye."""
    scene, count = _scene(), len(figure.corners)
    mesh = bpy.data.meshes.new("Figure")
    mesh.from_pydata(figure.corners.reshape(-1, 3).tolist(), [], np.arange(3 * count).reshape(-1, 3).tolist())
    mesh.attributes.new("number", "FLOAT", "FACE").data.foreach_set("value", np.arange(1.0, count + 1))
    mesh.materials.append(bpy.data.materials["Numbers"])
    step = width * FIELD[1] / height
    for index, turn in enumerate(turns):
        copy = bpy.data.objects.new("View", mesh)
        copy.matrix_world = Matrix.Translation(((index + 0.5 - len(turns) / 2) * step, 0, 0)) @ turn.to_4x4()
        scene.collection.objects.link(copy)
    scene.camera.data.ortho_scale = step * len(turns)
    scene.render.resolution_x, scene.render.resolution_y = width * len(turns), height
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = str(Path(folder, "views.exr"))
        bpy.ops.render.render(write_still=True)
        image = bpy.data.images.load(scene.render.filepath)
        pixels = np.empty(len(image.pixels), np.float32)
        image.pixels.foreach_get(pixels)
    bpy.data.batch_remove([image, mesh])
    return pixels.reshape(height, -1, 4)[::-1]


def _scene() -> bpy.types.Scene:
    if "Numbers" in bpy.data.materials:
        return bpy.context.scene
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = 1, 0, False
    scene.cycles.filter_width = 0.01
    settings = scene.render.image_settings
    settings.file_format, settings.color_depth, settings.exr_codec = "OPEN_EXR", "32", "NONE"
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.camera.data.type, scene.camera.location = "ORTHO", (0, 0, 3)
    scene.collection.objects.link(scene.camera)
    material = bpy.data.materials.new("Numbers")
    material.use_nodes, material.cycles.emission_sampling = True, "NONE"
    nodes, link = material.node_tree.nodes, material.node_tree.links.new
    kinds = ("Attribute", "NewGeometry", "SeparateXYZ", "Math", "CombineXYZ")
    number, geometry, split, add, join = (nodes.new(f"ShaderNode{kind}") for kind in kinds)
    number.attribute_name, add.inputs[1].default_value = "number", 10
    link(number.outputs["Fac"], join.inputs[0])
    link(geometry.outputs["Position"], split.inputs[0])
    link(split.outputs[2], add.inputs[0])
    link(add.outputs[0], join.inputs[1])
    link(join.outputs[0], nodes["Material Output"].inputs["Surface"])
    return scene
