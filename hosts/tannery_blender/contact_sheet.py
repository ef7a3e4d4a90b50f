"""Studio portraits of built characters, rendered with Cycles on the CPU."""

import importlib
from collections.abc import Callable, Sequence
from math import cos, radians, sin
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector
from numpy.typing import NDArray

SAMPLES = 16
# Linear colours, taken in turn.
BACKDROPS = (
    (0.50, 0.72, 0.70),
    (0.86, 0.66, 0.42),
    (0.60, 0.60, 0.84),
    (0.86, 0.60, 0.52),
    (0.86, 0.58, 0.60),
    (0.50, 0.66, 0.84),
    (0.86, 0.74, 0.44),
    (0.58, 0.74, 0.52),
)
# The direction to each sun, its colour, its strength and its width in degrees: key, fill and rim.
SUNS = (
    ((-0.62, -0.8, 0.72), (1.0, 0.96, 0.9), 2.5, 28),
    ((0.7, -1.0, 0.15), (0.92, 0.95, 1.0), 0.6, 50),
    ((0.9, 0.6, 0.7), (1.0, 0.97, 0.94), 2.0, 25),
)
CAMERA_PITCH = radians(7)
CAMERA_DISTANCE = 3.6  # in frame heights


def render_portraits(
    characters: list[Path],
    pictures: list[Path],
    size: tuple[int, int],
    pose: Callable[[bpy.types.Object, int], None] | None = None,
    *,
    frame_height: float | None = None,
    backdrops: Sequence[tuple[float, float, float]] = BACKDROPS,
) -> None:
    """Render each .glb to the PNG at the same place in `pictures`, all at one scale.

    `pose` gets each character's armature and index. The open scene is discarded, so this is for
    headless Blender only.
    """
    if len(characters) != len(pictures):
        raise ValueError(f"{len(characters)} characters need as many pictures, not {len(pictures)}.")
    if not characters:
        return
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    context: Any = bpy.context
    scene = context.scene
    sitters = [_import(path, index, pose) for index, path in enumerate(characters)]
    bounds = np.array([_bounds(meshes, path) for meshes, path in zip(sitters, characters, strict=True)])
    width, _, height = (bounds[:, 1] - bounds[:, 0]).max(axis=0)
    frame_height = frame_height or float(max(1.11 * height, 1.08 * width * size[1] / size[0]))

    _set_up_cycles(scene, size)
    studio, paper = _build_studio(scene, frame_height)
    for index, ((low, high), picture) in enumerate(zip(bounds, pictures, strict=True)):
        for other, meshes in enumerate(sitters):
            for mesh in meshes:
                mesh.hide_render = other != index
        studio.location = (*(low + high)[:2] / 2, low[2])
        paper.default_value = (*backdrops[index % len(backdrops)], 1)
        bpy.ops.render.render()
        picture.parent.mkdir(parents=True, exist_ok=True)
        bpy.data.images["Render Result"].save_render(str(picture.resolve()))


def stand_at_rest(armature: Any, _index: int) -> None:
    armature.data.pose_position = "REST"


def render_strip(character: Path, picture: Path, seconds: Sequence[float], height: int, turn: float) -> None:
    """One .glb at these times of its clip, side by side, turned `turn` degrees to its left.

    The open scene is discarded here too.
    """
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    context: Any = bpy.context
    scene = context.scene
    meshes = _import(character, 0, None)
    figures = []
    for time in seconds:
        frame, rest = divmod(time * scene.render.fps, 1)
        scene.frame_set(int(frame), subframe=rest)
        figures.append([_frozen(mesh, Matrix.Rotation(radians(turn), 4, "Z")) for mesh in meshes])
    bpy.data.batch_remove(meshes)
    bounds = np.array([_bounds(figure, character) for figure in figures])
    frame_height = 1.12 * float(bounds[:, 1, 2].max())
    pitch = max(0.36 * frame_height, 0.85 * float(np.ptp(bounds[..., 0], axis=1).max()))
    for index, (figure, (low, high)) in enumerate(zip(figures, bounds, strict=True)):
        for mesh in figure:
            mesh.location = (
                (index + 0.5 - len(figures) / 2) * pitch - (low[0] + high[0]) / 2,
                -(low[1] + high[1]) / 2,
                0,
            )
    _set_up_cycles(scene, (round(height * (len(figures) + 0.4) * pitch / frame_height), height))
    _, paper = _build_studio(scene, frame_height)
    paper.default_value = (*BACKDROPS[0], 1)
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", frame_height
    bpy.ops.render.render()
    bpy.data.images["Render Result"].save_render(str(picture.resolve()))


def _frozen(mesh: Any, turn: Any) -> Any:
    context: Any = bpy.context
    posed = mesh.evaluated_get(context.evaluated_depsgraph_get())
    data = bpy.data.meshes.new_from_object(posed)
    data.transform(turn @ posed.matrix_world)
    copy = bpy.data.objects.new(mesh.name, data)
    context.scene.collection.objects.link(copy)
    return copy


def _import(path: Path, index: int, pose: Callable[[bpy.types.Object, int], None] | None) -> list[Any]:
    """Import and pose one character, and return its meshes."""
    before = set(bpy.data.objects)
    bpy.ops.import_scene.gltf(filepath=str(path), bone_heuristic="BLENDER")
    added = [node for node in bpy.data.objects if node not in before]
    armature = next((node for node in added if node.type == "ARMATURE"), None)
    if pose and armature:
        armature.animation_data_clear()  # An imported clip would overwrite the pose at render time.
        pose(armature, index)
    # The importer adds a sphere to draw bones with, in a collection that does not render.
    rigs: list[Any] = [node for node in added if node.type == "ARMATURE"]
    bone_shapes = {bone.custom_shape for rig in rigs for bone in rig.pose.bones}
    return [node for node in added if node.type == "MESH" and node not in bone_shapes]


def _bounds(meshes: list[Any], path: Path) -> NDArray[np.float64]:
    """The lowest and highest corner (2, 3) of the meshes as they are posed."""
    if not meshes:
        raise ValueError(f"{path} has no mesh to render.")
    graph = bpy.context.evaluated_depsgraph_get()
    posed = [mesh.evaluated_get(graph) for mesh in meshes]
    corners = np.array([mesh.matrix_world @ Vector(corner) for mesh in posed for corner in mesh.bound_box])
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def _set_up_cycles(scene: Any, size: tuple[int, int]) -> None:
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.resolution_percentage = 100
    scene.render.image_settings.file_format = "PNG"
    scene.render.image_settings.color_mode = "RGB"
    scene.render.dither_intensity = 0
    # The default, AgX, greys the palettes; this one keeps base colours as they were chosen.
    scene.view_settings.view_transform = "Khronos PBR Neutral"
    cycles = scene.cycles
    cycles.device = "CPU"
    # Linux distributions build Blender without the denoiser.
    cycles.use_denoising = importlib.import_module("_cycles").with_openimagedenoise
    cycles.samples = SAMPLES if cycles.use_denoising else 3 * SAMPLES
    cycles.use_adaptive_sampling = False
    cycles.use_light_tree = False
    cycles.max_bounces, cycles.diffuse_bounces, cycles.glossy_bounces = 3, 2, 1
    cycles.caustics_reflective = cycles.caustics_refractive = False
    cycles.filter_width = 1.4
    cycles.denoising_prefilter = "FAST"
    cycles.denoising_quality = "BALANCED"


def _build_studio(scene: Any, frame_height: float) -> tuple[Any, Any]:
    """Returns the root of a studio that stands on the origin, and the colour socket of its backdrop."""

    def add(name: str, data: Any, parent: Any = None) -> Any:
        node = bpy.data.objects.new(name, data)
        node.parent = parent
        scene.collection.objects.link(node)
        return node

    studio = add("Studio", None)
    studio.scale = (frame_height,) * 3

    lens = bpy.data.cameras.new("Camera")
    lens.sensor_fit = "VERTICAL"
    lens.lens = lens.sensor_height * CAMERA_DISTANCE
    lens.clip_start, lens.clip_end = 0.1 * frame_height, 100 * frame_height
    scene.camera = add("Camera", lens, studio)
    scene.camera.location = (
        0,
        -CAMERA_DISTANCE * cos(CAMERA_PITCH),
        0.44 + CAMERA_DISTANCE * sin(CAMERA_PITCH),
    )
    scene.camera.rotation_euler = (radians(90) - CAMERA_PITCH, 0, 0)

    for towards, colour, strength, width in SUNS:
        sun: Any = bpy.data.lights.new("Sun", "SUN")
        sun.color, sun.energy, sun.angle = colour, strength, radians(width)
        add("Sun", sun).rotation_euler = Vector(towards).to_track_quat("Z", "Y").to_euler()
    scene.world = bpy.data.worlds.new("Sky")
    _shader(scene.world, "BACKGROUND").inputs["Color"].default_value = (0.3, 0.3, 0.33, 1)

    paper, colour_socket = _paper()
    backdrop = add("Backdrop", _sweep(paper), studio)
    backdrop.visible_shadow = False  # The rim light shines from behind it.
    return studio, colour_socket


def _paper() -> tuple[bpy.types.Material, Any]:
    """Only the camera sees its colour. It bounces warm light, since a green floor makes faces look ill."""
    paper: Any = bpy.data.materials.new("Backdrop")
    output = _shader(paper, "OUTPUT_MATERIAL")
    nodes, links = paper.node_tree.nodes, paper.node_tree.links
    seen, bounce = nodes.new("ShaderNodeBsdfDiffuse"), nodes.new("ShaderNodeEmission")
    bounce.inputs["Color"].default_value = (0.72, 0.6, 0.54, 1)
    either = nodes.new("ShaderNodeMixShader")
    links.new(nodes.new("ShaderNodeLightPath").outputs["Is Camera Ray"], either.inputs[0])
    links.new(bounce.outputs[0], either.inputs[1])
    links.new(seen.outputs[0], either.inputs[2])
    links.new(either.outputs[0], output.inputs["Surface"])
    paper.cycles.emission_sampling = "NONE"
    return paper, seen.inputs["Color"]


def _shader(owner: Any, kind: str) -> Any:
    if owner.node_tree is None:  # Blender 5 gives every material and world nodes.
        owner.use_nodes = True
    return next(node for node in owner.node_tree.nodes if node.type == kind)


def _sweep(paper: bpy.types.Material) -> bpy.types.Mesh:
    """A floor that curves up into a wall, leaving no horizon."""
    bend = [(0.6 + 1.6 * sin(angle), 1.6 - 1.6 * cos(angle)) for angle in np.linspace(0, radians(75), 24)]
    profile = [(-4.0, 0.0), *bend]
    points = [(x, y, z) for y, z in profile for x in (-6.0, 6.0)]
    mesh = bpy.data.meshes.new("Backdrop")
    mesh.from_pydata(points, [], [(i, i + 1, i + 3, i + 2) for i in range(0, len(points) - 2, 2)])
    mesh.shade_smooth()
    mesh.materials.append(paper)
    return mesh
