"""Motion on the rigs in the host's scene."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

import numpy as np

from tannery.animation.adjustment import adjust
from tannery.animation.clips import from_clip, start_time, to_clip, under_placement
from tannery.animation.curve_blend import blend_curve
from tannery.animation.humanoid import JointMap, body_of
from tannery.animation.motion import Motion
from tannery.animation.retargeting import retarget
from tannery.dcc_helpers import Host, Node
from tannery.dcc_helpers.layers import Layer
from tannery.errors import TanneryError
from tannery.geometry.transforms import nearly_equal
from tannery.model.asset import unique_name
from tannery.project.notifications import notify

Method = Literal["auto", "character", "curves"]


def blend_layer(host: Host, node: Node, name: str | None, method: Method, joint_map: JointMap) -> bool:
    """Whether the node has an additive layer to blend."""
    layer = host.read_layer(node, name)
    if layer is None:
        return False
    keys = np.unique(np.concatenate([np.zeros(0, int), *(curve.keys for curve in layer.curves.values())]))
    if len(keys) < 2:
        raise TanneryError(
            f"the layer '{layer.name}' has keys on fewer than two frames", fix="Key its first and last pose."
        )
    motions = (
        None
        if method == "curves"
        else _character(host, node, layer, joint_map, required=method == "character")
    )
    if motions is None:
        _blend_curves(host, node, layer)
        return True
    assert layer.played
    base, played = motions
    result = adjust(
        base,
        {key: played.pose(key) for key in keys.tolist()},
        first_frame=round(start_time(layer.played) * layer.fps),
    )
    host.write_layer_motion(
        node, layer.name, to_clip(under_placement(result.motion, layer.played), start_time(layer.played))
    )
    for warning in result.warnings:
        notify("warning", f"'{layer.name}': {warning}")
    notify("info", f"Blended '{layer.name}' as a character, with its contacts kept.")
    return True


def _character(
    host: Host, node: Node, layer: Layer, joint_map: JointMap, required: bool
) -> tuple[Motion, Motion] | None:
    try:
        if not layer.base or not layer.played:
            raise TanneryError(
                f"the layer '{layer.name}' is not on a skeleton whose joints are keyed directly",
                fix="Blend it curve by curve.",
            )
        skeleton = host.read_skeleton(node)
        base, played = (
            replace(from_clip(skeleton, clip, layer.fps), joint_map=joint_map)
            for clip in (layer.base, layer.played)
        )
        body_of(base)
    except TanneryError:
        if required:
            raise
        return None
    return base, played


def _blend_curves(host: Host, node: Node, layer: Layer) -> None:
    results = {
        name: blend_curve(curve.base, curve.values, curve.keys) for name, curve in layer.curves.items()
    }
    changed = {
        name: values
        for name, (values, _) in results.items()
        if not nearly_equal(values, layer.curves[name].values)
    }
    host.write_layer_curves(node, layer.name, changed)
    skipped = sum(bool(count) for _, count in results.values())
    left = f" On {skipped}, an edit dwarfs the motion beneath it and stays as keyed." if skipped else ""
    notify("info", f"Blended {len(changed)} curves of '{layer.name}'.{left}")


def played_motion(host: Host, node: Node, joint_map: JointMap) -> Motion:
    skeleton, clip = host.read_skeleton(node), host.read_played(node)
    if clip is None:
        raise TanneryError(f"'{skeleton.name}' plays no animation", fix="Give it one, or unmute its tracks.")
    return replace(from_clip(skeleton, clip), joint_map=joint_map)


def put_on_rig(host: Host, node: Node, motion: Motion, base: Motion | None, joint_map: JointMap) -> str:
    """Returns the new clip's name: none is replaced. What `motion` adds to `base` is its layer."""
    rig = rig_at_rest(host, node, joint_map)
    name = unique_name(motion.name, [clip.name for clip in host.read_clips(node, None)])
    result = replace(to_clip(fitted(motion, rig)), name=name)
    under = replace(to_clip(fitted(base, rig)), name=name) if base else result
    host.add_layered_clip(node, under, result)
    return name


def rig_at_rest(host: Host, node: Node, joint_map: JointMap) -> Motion:
    return replace(Motion.at_rest(host.read_skeleton(node)), joint_map=joint_map)


def fitted(motion: Motion, rig: Motion) -> Motion:
    """As it is, if it has the rig's own joints and bones; or else retargeted."""
    ours, theirs = motion.skeleton, rig.skeleton
    if not set(theirs.joints) <= set(ours.joints):
        return retarget(motion, rig).motion
    rows = [ours.joints.index(joint) for joint in theirs.joints]
    same_parents = [rows[parent] if parent >= 0 else -1 for parent in theirs.parents] == ours.parents[
        rows
    ].tolist()
    same_axes = np.abs((ours.rotations[rows] * theirs.rotations).sum(axis=1)).min() > 0.999
    if same_parents and same_axes and nearly_equal(ours.translations[rows], theirs.translations, 1e-3):
        return motion
    return retarget(motion, rig).motion
