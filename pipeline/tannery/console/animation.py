"""Motion on the selected rig."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, get_args

from tannery.animation import Motion, in_host, read_motion
from tannery.animation.humanoid import JointMap
from tannery.animation.joint_map import joint_map_file, read_joint_map
from tannery.console.session import current_project, resolve_path
from tannery.dcc_helpers import Host, Node, current_host
from tannery.errors import TanneryError, suggest
from tannery.project import notifications
from tannery.project.notifications import notify
from tannery.project.paths import PathLike

if TYPE_CHECKING:
    from tannery.automator.results import ClipResult


def adjustment_blend(layer: str | None = None, *, method: in_host.Method = "auto") -> None:
    """Hides the edits of each selected node's additive layer in the motion beneath it, in one undo step.

    `method` is "character", "curves", or "auto" for the first wherever that is possible.
    """
    if method not in (methods := get_args(in_host.Method)):
        raise TanneryError(f"'{method}' is not a method", fix=suggest(str(method), methods))
    host = current_host()
    nodes = host.nodes()
    chosen = dict.fromkeys(
        nodes[node].skeleton or node if nodes[node].skinned else node for node in host.selection()
    )
    joint_map = _joint_map()
    with host.transaction("Adjustment Blend"):
        blended = [in_host.blend_layer(host, node, layer, method, joint_map) for node in chosen]
    if not any(blended):
        fix = (
            "Key your poses in a layer above the take (in Blender, an action that blends by Combine or Add)."
        )
        raise TanneryError("nothing selected has an additive layer", fix=fix)


def play_clip(name: str) -> None:
    """Makes that clip the one that plays on the selected rigs and props. The others stay in the scene."""
    host = current_host()
    clips = selected_clips()
    if not any(name in names for names in clips.values()):
        known = sorted({clip for names in clips.values() for clip in names})
        raise TanneryError(f"nothing selected has a clip '{name}'", fix=suggest(name, known))
    with host.transaction("Play Clip"):
        for node in (node for node, names in clips.items() if name in names):
            host.play_clip(node, name)


def selected_clips() -> dict[Node, list[str]]:
    host = current_host()
    nodes = host.nodes()
    chosen = dict.fromkeys(found for node in host.selection() for found in (node, nodes[node].skeleton))
    return {
        node: [clip.name for clip in host.read_clips(node, None)]
        for node in chosen
        if node in nodes and nodes[node].kind != "other"
    }


def read_rig_motion() -> Motion:
    """What the selected rig plays, through all of its layers and constraints."""
    return in_host.played_motion(current_host(), selected_rig(), _joint_map())


def apply_motion(motion: Motion | PathLike, *, base: Motion | None = None) -> str:
    """Plays a motion or a take's file on the selected rig, as a new clip whose name is returned.

    It is retargeted if need be. With a `base`, what the motion adds to that is an editable layer.
    """
    rig = selected_rig()
    return put_motion(rig, motion if isinstance(motion, Motion) else read_motion(resolve_path(motion)), base)


def put_motion(rig: Node, motion: Motion, base: Motion | None = None) -> str:
    host = _host_of(rig)
    with host.transaction("Apply Motion"):
        return in_host.put_on_rig(host, rig, motion, base, _joint_map())


def fitter_for(rig: Node) -> Callable[[ClipResult], ClipResult]:
    """It retargets a clip onto the rig without touching the scene, so another thread may call it."""
    rest = in_host.rig_at_rest(_host_of(rig), rig, _joint_map())

    def fit(clip: ClipResult) -> ClipResult:
        motion, base = (in_host.fitted(each, rest) if each else None for each in (clip.motion, clip.base))
        return replace(clip, motion=motion, base=base)

    return fit


def animate(job: PathLike) -> list[str]:
    """Runs a job onto the selected rig and not into files, with each clip's corrections as a layer."""
    from tannery.automator.running import process_job

    rig = selected_rig()
    with notifications.collected():
        results = process_job(resolve_path(job))
    return put_clips(rig, results)


def put_clips(rig: Node, results: list[ClipResult]) -> list[str]:
    host, joint_map, names = _host_of(rig), _joint_map(), []
    with host.transaction("Animate"):
        for result in results:
            for warning in result.warnings:
                notify("warning", f"{result.name}: {warning}")
            if result.motion:
                motion = replace(result.motion, name=result.name)
                names.append(in_host.put_on_rig(host, rig, motion, result.base, joint_map))
            else:
                notify("error", f"{result.name}: {result.error}")
    return names


def selected_rig() -> Node:
    host = current_host()
    nodes = host.nodes()
    rigs = {node if nodes[node].kind == "skeleton" else nodes[node].skeleton for node in host.selection()} - {
        None
    }
    if len(rigs) != 1:
        raise TanneryError(
            f"{len(rigs)} rigs are selected", fix="Select one skeleton, or a part that is bound to it."
        )
    return rigs.pop()


def _host_of(rig: Node) -> Host:
    """The scene may have changed while the motion was made in the background."""
    host = current_host()
    if rig not in host.nodes():
        raise TanneryError("the rig is no longer in the scene", fix="Select a rig, and try again.")
    return host


def _joint_map() -> JointMap:
    project = current_project()
    return read_joint_map(joint_map_file(project.root)) if project else {}
