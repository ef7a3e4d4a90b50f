import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judges import assert_valid
from mocap import TAKES, load_meter, meter_feet
from tannery import TanneryError, gamex
from tannery.animation import Motion, read_motion, read_skeleton, retarget, write_motion
from tannery.animation.contacts import joint_contacts
from tannery.animation.humanoid import body_of
from tannery.animation.ik import bones
from tannery.animation.rotations import GROUND, angle_of, change, dots, lengths, spans, yaw_of
from tannery.geometry import transforms
from tannery.geometry.skinning import relative_to_parents
from tannery.model import Asset
from walker import actor_skeleton, walk

WALK = walk(4, 60)


def rebuilt(random, scales=None, arms_down=0.0):
    """The actor's rig in another rest pose with any bone axes, and those axes."""
    pose = Motion.at_rest(actor_skeleton())
    for name, scale in (scales or {}).items():
        for side in ("Left", "Right"):
            pose.translations[0, pose.joint(side + name)] *= scale
    for side, sign in (("Left", -1), ("Right", 1)):
        pose.rotations[0, pose.joint(f"{side}Arm")] = transforms.from_euler(
            np.array([0, 0, sign * arms_down]), "XYZ"
        )
    positions = pose.world.positions[0] - [0, pose.world.positions[0, pose.joint("LeftFoot"), 1] - 0.08, 0]
    axes = transforms.normalized(random.normal(size=pose.rotations.shape[1:]))
    matrices = transforms.compose(
        positions, transforms.quaternion_product(pose.world.rotations[0], axes), np.ones(3)
    )
    translations, rotations, _ = transforms.decompose(relative_to_parents(pose.skeleton.parents, matrices))
    return Motion.at_rest(replace(pose.skeleton, translations=translations, rotations=rotations)), axes


@settings(max_examples=10)
@given(st.integers(0, 2**32 - 1), st.floats(0, 1))
def test_rest_pose_and_bone_axes_make_no_difference(seed, arms_down):
    same = retarget(WALK, Motion.at_rest(actor_skeleton())).motion
    target, axes = rebuilt(np.random.default_rng(seed), arms_down=arms_down)
    result = retarget(WALK, target).motion
    assert np.allclose(result.world.positions, same.world.positions, atol=1e-6)
    assert (
        angle_of(
            change(transforms.quaternion_product(same.world.rotations, axes), result.world.rotations)
        ).max()
        < 1e-5
    )
    assert np.abs(same.world.positions - WALK.world.positions).max() < 0.01


@pytest.mark.parametrize(("euler", "unit"), [((0, np.pi, 0), 1), ((np.pi / 2, 0, 0), 1), ((0, 0, 0), 0.01)])
def test_a_rig_may_face_away_have_z_up_or_be_scaled(euler, unit):
    plain = actor_skeleton()
    whole = transforms.compose(
        np.zeros(3), transforms.from_euler(np.array(euler, float), "XYZ"), np.full(3, unit)
    )
    rig = replace(plain, transform=whole, translations=plain.translations / unit)
    first, second = (retarget(WALK, Motion.at_rest(skeleton)).motion for skeleton in (plain, rig))
    assert np.allclose(first.world.positions, second.world.positions, atol=1e-5)


@pytest.mark.parametrize("keep_distance", [False, True])
def test_other_proportions_keep_contacts_and_travel_and_are_reported(keep_distance):
    target, _ = rebuilt(
        np.random.default_rng(0), {"Leg": 0.7, "Foot": 0.9, "ToeBase": 1.3, "ForeArm": 1.2}, 0.7
    )
    result = retarget(WALK, target, keep_distance=keep_distance)
    motion, body = result.motion, body_of(WALK)
    travel = [
        lengths((found.world.positions[-1, 0] - found.world.positions[0, 0]) * GROUND)
        for found in (motion, WALK)
    ]
    assert travel[0] / travel[1] == pytest.approx(1 if keep_distance else 0.8, abs=0.01)
    for toe in (leg.toe for leg in body.legs):
        for first, last in spans(joint_contacts(WALK, body, toe)):
            slides = [
                np.ptp(found.world.positions[first : last + 1, toe] * GROUND, axis=0).max()
                for found in (motion, WALK)
            ]
            assert slides[0] < slides[1] + 2e-3
    differences = {entry.part: round(entry.difference, 1) for entry in result.proportions}
    assert (differences["thigh"], differences["upper arm"]) == (-0.1, 0.5)


@pytest.fixture(scope="module")
def human(wardrobe):
    return read_skeleton(wardrobe / "characters" / "Human.gamex.glb")


@pytest.mark.blender
@pytest.mark.parametrize("name", TAKES)
def test_a_real_take_on_the_wardrobes_skeleton(data, human, name):
    meter, (unit, start), path = load_meter(data), TAKES[name], data / "mocap" / f"{name}.bvh"
    source = read_motion(path)
    result = retarget(source, human)
    motion, old, new = result.motion, body_of(source), body_of(human)
    take = meter.read_bvh(path, unit).cut(start)
    feet = dict(
        zip(meter_feet(meter, take), [joint for leg in new.legs for joint in (leg.end, leg.toe)], strict=True)
    )
    contacts = meter.detect_contacts(take, list(feet))
    paths = [
        motion.world.positions[contact.start : contact.stop, feet[contact.joint]] * GROUND
        for contact in contacts
    ]
    added = (
        sum(lengths(np.diff(path, axis=0)).sum() for path in paths) * 100
        - meter.foot_slide_cm(take, contacts).sum()
    )
    assert added / sum(len(path) / source.fps for path in paths) < 0.5, "cm for each second of contact"
    for first, second in zip(old.arms, new.arms, strict=True):
        for a, b in zip(bones(source, first), bones(motion, second), strict=True):
            assert dots(transforms.normalized(a), transforms.normalized(b)).min() > 0.9999
        # The human's bones run along Y, so a turn about that from rest is twist.
        joints = [second.upper, second.middle, second.end]
        twists = yaw_of(
            transforms.quaternion_product(
                transforms.quaternion_inverse(human.rotations[:, joints]), motion.rotations[:, joints]
            )
        )
        assert np.degrees(np.abs(np.median(twists, axis=0))).max() < 45
    assert (
        abs(np.quantile(motion.world.positions[:, [leg.toe for leg in new.legs], 1].min(axis=1), 0.3)) < 0.04
    )


@pytest.mark.blender
def test_two_rigs_of_one_performance_agree(data, human):
    first, second = (
        retarget(read_motion(data / "mocap" / f"05_20-{rig}.bvh"), human).motion for rig in ("mb", "daz")
    )
    poses = [
        found.world.positions - found.world.positions[:, [body_of(found).hips]] for found in (first, second)
    ]
    assert np.median(lengths(poses[0] - poses[1])[10:, 1:]) < 0.1


def test_a_take_whose_zero_pose_is_no_pose_can_be_the_target(data):
    result = retarget(WALK, read_skeleton(data / "mocap" / "Male1_B2_WalkToStand.bvh")).motion
    body = body_of(result)
    feet = result.world.positions[0, [body.legs[0].toe, body.legs[0].end]]
    assert (feet[0] - feet[1])[2] > 0.1
    assert 1.5 < result.world.positions[:, body.head, 1].mean() < 1.85


@pytest.mark.parametrize(
    "ending", [".gamex.glb", ".glb", ".bvh", pytest.param(".fbx", marks=pytest.mark.blender)]
)
def test_the_command_writes_every_format(cli, root, ending):
    target, _ = rebuilt(np.random.default_rng(0), {"Leg": 0.8})
    rig, take, output = root / "Rig.gamex.glb", root / "take.bvh", root / "clips" / f"Walk{ending}"
    rig.write_bytes(gamex.encode(Asset("Rig", skeleton=target.skeleton), root))
    write_motion(WALK, take)
    report = json.loads(cli("retarget", take, "--to", rig, "-o", output, "--json").stdout)
    assert report["scale"] == pytest.approx(0.9, abs=0.01)
    found, wanted = read_motion(output, unit=0.01), retarget(WALK, target).motion
    assert (found.fps, found.frame_count) == (30, WALK.frame_count)
    joints = [found.joint(name) for name in wanted.skeleton.joints]
    assert np.abs(found.world.positions[:, joints] - wanted.world.positions).max() < 2e-3
    if ending.endswith(".glb"):
        assert_valid(output)
        assert found.skeleton_path == (rig if "gamex" in ending else None)


def test_a_file_of_many_clips_asks_which(cli, data, root):
    knight = data / "kit" / "Knight.glb"
    assert "--clip" in cli("adjust", knight, "-o", root / "a.bvh", code=1).stderr
    assert (
        "Did you mean 'Walking_A'"
        in cli("adjust", knight, "--clip", "walking_a", "-o", root / "a.bvh", code=1).stderr
    )
    assert "leg" in cli("adjust", data / "gltf" / "RiggedSimple.glb", "-o", root / "a.bvh", code=1).stderr
    cli("adjust", knight, "--clip", "Walking_A", "-o", root / "a.bvh")


def test_a_mirrored_skeleton_is_refused():
    mirrored = replace(actor_skeleton(), transform=np.diag([-1.0, 1, 1, 1]))
    with pytest.raises(TanneryError, match="negative scale"):
        retarget(WALK, Motion.at_rest(mirrored))
