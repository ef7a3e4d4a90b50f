"""Motion from and to files of every format."""

from __future__ import annotations

import tempfile
from dataclasses import replace
from pathlib import Path

from tannery import gamex
from tannery.animation.bvh_takes import read_take
from tannery.animation.bvh_writer import encode_bvh
from tannery.animation.clips import from_clip, to_asset
from tannery.animation.humanoid import JointMap
from tannery.animation.motion import Motion
from tannery.assets.clip_shares import clips_of
from tannery.assets.file_cache import FileCache
from tannery.assets.ingest import MAX_SCENE_BYTES
from tannery.character.conversion import converted
from tannery.dcc_helpers.headless import run_in_blender
from tannery.errors import TanneryError, as_tannery_error, suggest
from tannery.model import Asset
from tannery.project.files import require_file
from tannery.project.notifications import notify

INPUT_FORMATS = (".bvh", ".glb", ".gltf", ".fbx", ".blend")
OUTPUT_FORMATS = (".bvh", ".glb", ".fbx")


def load_motion(
    path: Path, unit: float | None = None, clip: str | None = None, joint_map: JointMap | None = None
) -> Motion:
    """`unit` is for BVH, and `clip` for a file that has several."""
    if path.suffix.lower() == ".bvh":
        return read_take(path, unit, joint_map or {})
    found = {share.name: (asset, share) for asset in _rigged(path) for share in clips_of(asset, None)}
    if not found:
        raise TanneryError("the file holds no animation of a skeleton", path, fix="Name a take or a clip.")
    if clip is None and len(found) > 1:
        raise TanneryError(
            f"the file has {len(found)} clips", path, fix=f"Name one with --clip. {suggest('', found)}"
        )
    if clip is not None and clip not in found:
        raise TanneryError(f"the file has no clip '{clip}'", path, fix=suggest(clip, found))
    asset, share = found[clip or next(iter(found))]
    assert asset.skeleton
    try:
        return replace(
            from_clip(asset.skeleton, share), skeleton_path=asset.skeleton_path, joint_map=joint_map or {}
        )
    except TanneryError as error:
        raise as_tannery_error(error, path, "read") from None


def animation_names(path: Path) -> list[str]:
    """What `load_motion` takes as `clip`."""
    assets = [] if path.suffix.lower() == ".bvh" else _rigged(path)
    return [share.name for asset in assets for share in clips_of(asset, None)]


def load_skeleton(path: Path, unit: float | None = None, joint_map: JointMap | None = None) -> Motion:
    """A file's skeleton at rest; or a BVH's whole take, since its zero pose may be no pose at all."""
    if path.suffix.lower() == ".bvh":
        return read_take(path, unit, joint_map or {})
    for asset in _rigged(path):
        assert asset.skeleton
        is_shared = asset.kind == "skeleton" and gamex.is_gamex_name(path)
        return replace(
            Motion.at_rest(asset.skeleton),
            skeleton_path=path if is_shared else asset.skeleton_path,
            joint_map=joint_map or {},
        )
    raise TanneryError(
        "the file holds no skeleton", path, fix="Name a skeleton, or a part that is bound to one."
    )


def _rigged(path: Path) -> list[Asset]:
    ending = path.suffix.lower()
    if ending not in INPUT_FORMATS:
        raise TanneryError(
            "this kind of file holds no motion", path, fix=f"Use one of {', '.join(INPUT_FORMATS)}."
        )
    if ending in (".glb", ".gltf"):
        file = FileCache().read_bound(path)
        for note in file.notes:
            notify("warning", f"{path}: {note}.")
        return [file.asset] if file.asset.skeleton else []
    require_file(path, MAX_SCENE_BYTES)
    with tempfile.TemporaryDirectory(prefix="tannery-") as scratch:
        dump = run_in_blender("dump_scene", path, source=path, folder=scratch)
        assets = [gamex.read(Path(details["path"])).asset for details in dump["files"]]
    return [asset for asset in assets if asset.skeleton]


def encode_motion(motion: Motion, path: Path) -> bytes:
    """In the format that the name ends in. Only BVH has a place for the calibration frame."""
    ending = path.suffix.lower()
    if ending not in OUTPUT_FORMATS:
        raise TanneryError(
            "motion cannot be saved as this kind of file", path, fix="Use .bvh, .gamex.glb, .glb or .fbx."
        )
    if ending == ".bvh":
        return encode_bvh(motion)
    asset = to_asset(replace(motion, name=gamex.asset_name(path)))
    if ending == ".fbx":
        return converted(asset, path)[path]
    return gamex.encode(asset, path.parent, with_source=gamex.is_gamex_name(path))
