"""What headless Blender can be asked to do. Only numpy is sure to be installed here."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from tannery import gamex
from tannery.assets import scene_dump
from tannery.assets.clip_shares import clips_of
from tannery.assets.obj_outline import obj_outline
from tannery.dcc_helpers import Node
from tannery.errors import TanneryError, as_tannery_error
from tannery.geometry.sampling import frame_rate
from tannery.model import Image, Json, Material
from tannery.project.files import digest, write_atomically
from tannery.project.paths import file_name
from tannery_blender import images, rna
from tannery_blender.decimation import decimate
from tannery_blender.host import BlenderHost

# What Maya, Max, Mixamo and Unreal call the one take of every file.
_DEFAULT_TAKES = ("Take 001", "mixamo.com", "Unreal Take")


def answer(request_path: Path) -> None:
    request = json.loads(request_path.read_text())
    try:
        if rna.RELEASE < (4, 2):
            raise TanneryError("this Blender is older than 4.2", fix="Install a newer one.")
        rna.ops.wm.read_factory_settings(use_empty=True)
        reply = {"result": _JOBS[request["job"]](**request["arguments"])}
    except Exception as error:
        if isinstance(error, RuntimeError):
            error.args = (_reason(error),)
        problem = as_tannery_error(error, request_path, "processed in Blender")
        reply = {"error": problem.cause, "fix": problem.fix}
    Path(request["answer"]).write_text(json.dumps(reply))


def _reason(error: RuntimeError) -> str:
    """A failed operator's message ends a whole traceback."""
    lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location")]
    return lines[-1].removeprefix("Error: ") if lines else "no reason given"


def dump_scene(source: str, folder: str) -> Json:
    ending = Path(source).suffix.lower()
    try:
        if ending == ".blend":
            rna.ops.wm.open_mainfile(filepath=source, load_ui=False, use_scripts=False)
        elif ending == ".fbx":
            _refuse_text_fbx(Path(source))
            rna.ops.import_scene.fbx(filepath=source, anim_offset=0)
        else:
            outline = obj_outline(Path(source))
            rna.ops.wm.obj_import(filepath=source, use_split_groups=not outline.names_objects)
    except RuntimeError as error:
        raise TanneryError(
            f"Blender cannot read it: {_reason(error)}",
            fix="Check that the file is complete, and save it again.",
        ) from None
    if ending == ".fbx":
        _name_actions_after_takes(Path(source).stem)
    dump = scene_dump.dump_scene(BlenderHost(), Path(folder))
    dump["skipped"] += [
        f"the scene '{scene.name}' is not the open one"
        for scene in rna.data.scenes
        if scene != rna.context.scene
    ]
    if ending == ".obj":
        dump["skipped"] += outline.losses(sum(len(mesh.polygons) for mesh in rna.data.meshes))
    return dump


def _refuse_text_fbx(path: Path) -> None:
    with path.open("rb") as stream:
        if b"; FBX" in stream.read(64):
            raise TanneryError("Blender cannot read ASCII FBX", fix="Export it again as binary FBX.")


def _name_actions_after_takes(scene: str) -> None:
    # The importer names them "Object|Take|Layer", and leaves all but one unassigned.
    for action in rna.data.actions:
        parts = action.name.split("|")
        take = parts[-1] if len(parts) < 3 or not re.search(r"Layer", parts[-1]) else parts[-2]
        rna.remember_name(action, scene if take in _DEFAULT_TAKES else take)
        action.use_fake_user = True


def convert_image(source: str, target: str, is_color: bool) -> None:
    write_atomically(Path(target), images.convert_image(Image.at(Path(source)), is_color))


def convert_asset(source: str, target: str) -> None:
    """To FBX or USD, through our own import, which keeps polygons and joint axes."""
    host, output = BlenderHost(), Path(target)
    asset = gamex.read(Path(source)).asset.with_materials(
        lambda material: _with_files(material, Path(source).parent)
    )
    scene = rna.context.scene
    rate = frame_rate(track for clip in asset.clips for track in clip.tracks)
    scene.render.fps, scene.render.fps_base = round(rate), round(rate) / rate
    with host.transaction("Convert"):
        skeleton = asset.skeleton and host.write_skeleton(None, asset.skeleton)
        nodes: dict[str | None, Node] = {None: None}
        for piece in asset.pieces:
            nodes[piece.name] = host.write_piece(None, piece, nodes[piece.parent], skeleton)
            host.write_clips(nodes[piece.name], clips_of(asset, piece.name))
        if skeleton:
            host.write_clips(skeleton, clips_of(asset, None))
    longest = max((clip.duration for clip in asset.clips), default=0)
    scene.frame_start, scene.frame_end = 0, round(longest * rate)
    output.parent.mkdir(parents=True)
    animated = bool(asset.clips)
    if output.suffix.lower() == ".fbx":
        rna.ops.export_scene.fbx(
            filepath=target,
            add_leaf_bones=False,
            use_mesh_modifiers=False,
            use_custom_props=True,
            mesh_smooth_type="FACE",
            apply_scale_options="FBX_SCALE_UNITS",
            path_mode="COPY",
            embed_textures=True,
            bake_anim=animated,
            bake_anim_use_nla_strips=False,
            bake_anim_simplify_factor=0,
        )
    else:
        rna.ops.wm.usd_export(
            filepath=target,
            export_animation=animated,
            convert_orientation=True,
            export_global_up_selection="Y",
            export_global_forward_selection="NEGATIVE_Z",
        )


def _with_files(material: Material, folder: Path) -> Material:
    """Blender's exporters find textures by their files."""

    def saved(image: Image) -> Image:
        name = Path(file_name(image.name))
        path = folder / f"{name.stem}_{digest(image.data or b'')[:8]}{name.suffix}"
        path.write_bytes(image.data or b"")
        return Image.at(path)

    return replace(
        material,
        textures={
            name: replace(texture, image=saved(texture.image)) for name, texture in material.textures.items()
        },
    )


def model_demo(project: str) -> None:
    """Exports the cast as an artist would: the skeleton, then each collection into its own folder."""
    from tannery.assets.exporter import Exporter
    from tannery.assets.scene import Scene
    from tannery.project import notifications
    from tannery.project.project import Project
    from tannery_blender import demo

    root = Path(project)
    demo.model_cast()
    for name, pixels in demo.pictures().items():
        write_atomically(root / "textures" / f"{name}.png", images.png_of(pixels))
    scene = Scene(BlenderHost(), Project(root))
    with notifications.collected() as heard:
        for asset in scene.assets_of(scene.nodes):
            Exporter(scene, root.joinpath("characters", *scene.nodes[asset.nodes[0]].folder)).export([asset])
    if problems := [item.text for item in heard if item.level != "info"]:
        raise TanneryError(f"the cast did not export cleanly: {problems[0]}", fix="Please report this.")


def render_demo(characters: list[str], pictures: list[str], size: list[int]) -> None:
    from tannery_blender import demo
    from tannery_blender.contact_sheet import render_portraits

    render_portraits(
        list(map(Path, characters)), list(map(Path, pictures)), (size[0], size[1]), demo.strike_pose
    )


def render_crowd(characters: list[str], pictures: list[str], size: list[int], frame_height: float) -> None:
    """At rest, and each the same whoever is rendered with it."""
    from tannery_blender.contact_sheet import BACKDROPS, render_portraits, stand_at_rest

    render_portraits(
        list(map(Path, characters)),
        list(map(Path, pictures)),
        (size[0], size[1]),
        stand_at_rest,
        frame_height=frame_height,
        backdrops=BACKDROPS[:1],
    )


def render_walk(character: str, picture: str, seconds: list[float], height: int) -> None:
    from tannery_blender.contact_sheet import render_strip

    render_strip(Path(character), Path(picture), seconds, height, turn=60)


_JOBS: dict[str, Callable[..., Any]] = {
    job.__name__: job
    for job in (
        dump_scene,
        convert_image,
        convert_asset,
        decimate,
        model_demo,
        render_demo,
        render_crowd,
        render_walk,
    )
}
