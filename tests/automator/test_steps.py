"""Built-in steps through a job, a studio's own steps, and clips as layers."""

import os
from dataclasses import replace

import numpy as np
import pytest

from automator.dask_cluster import cluster
from tannery import TanneryError
from tannery.animation import Motion, edits, place_of, read_motion
from tannery.animation.edits.joints import with_joint
from tannery.animation.rotations import angle_of, change
from tannery.automator import run_jobs, step
from tannery.automator.registry import available_steps
from tannery.automator.running import process_job
from tannery.geometry.transforms import about_axis
from walker import walk

MODULE = '''
import os
from pathlib import Path
import tannery.automator
from tannery.animation import Adjustment, Motion

GAIN = 1

@tannery.automator.step
def lift(motion: Motion, metres: float = 0.5) -> Adjustment:
    """Raises the clip."""
    motion.translations[:, 0, 1] += metres * GAIN
    return Adjustment(motion, (str(os.getpid()),))

@tannery.automator.step
def trim(motion: Motion, table: Path) -> Motion:
    return motion.frames(slice(int(table.read_text()) + 0))

@tannery.automator.step
def crash(motion: Motion) -> Motion:
    os._exit(3)
'''
LIFT, TRIM = 'steps = ["lift"]', 'steps = ["trim"]\ntrim.table = "count.txt"'


def lifted(studio, clip):
    return (
        read_motion(*clip.outputs).world.positions[0, 0, 1]
        - read_motion(studio.take).world.positions[0, 0, 1]
    )


@pytest.mark.parametrize(
    ("steps", "edit"),
    [
        ('{step="resample", fps=20}', lambda m: edits.resample(m, 20)),
        ('{step="centre", frame=-1, heading=30, by="travel"}', lambda m: edits.centre(m, -1, 30, "travel")),
        ('{step="turn_to", degrees=20}', lambda m: edits.turn_to(m, 20).motion),
        ('{step="travel_to", metres=2}', lambda m: edits.travel_to(m, 2).motion),
        ('{step="close_loop", straighten=false}', lambda m: edits.close_loop(m, False).motion),
        ('"mirror", "lock_feet"', lambda m: edits.lock_feet(edits.mirror(m))),
        (
            '{step="add_weapon", name="gun", hand="left"}, '
            '{step="clamp_hands", name="gun", hands="right", frame=3}',
            lambda m: edits.clamp_hands(edits.add_weapon(m, "gun", "left"), "gun", ["right"], 3),
        ),
        (
            '{step="extract_root_motion", name="Ref", rotation=false, smoothing=0.2}',
            lambda m: edits.extract_root_motion(m, "Ref", False, 0.2),
        ),
        ('{step="dampen", hands=1, fingers=0, seconds=0.2}', lambda m: edits.dampen(m, 1, 0, 0.2)),
    ],
)
def test_a_step_passes_its_settings_to_its_edit(studio, steps, edit):
    studio.save("Walk.bvh", walk(steps=3, turn=40))
    (clip,) = process_job(studio.job(f"steps = [{steps}]"))
    wanted = edit(read_motion(studio.take))
    assert (clip.error, clip.motion.skeleton.joints) == (None, wanted.skeleton.joints)
    assert np.allclose(clip.motion.world.positions, wanted.world.positions)
    assert np.allclose(clip.motion.rotations, wanted.rotations)


def with_fingers(motion, fingers):
    for side, sign in (("Left", 1), ("Right", -1)):
        for place, finger in enumerate(fingers):
            for parent, bone in ((f"{side}Hand", 1), (f"{side}Hand{finger}1", 2)):
                motion = with_joint(motion, f"{side}Hand{finger}{bone}", motion.joint(parent))
                offset = (
                    (0.08 * sign, 0, 0.03 - 0.06 * place / (len(fingers) - 1))
                    if bone == 1
                    else (0.04 * sign, 0, 0)
                )
                motion.skeleton.translations[-1] = motion.translations[:, -1] = offset
    return motion


def test_fingers_are_driven_by_the_capture_through_retargeting_and_mirroring(studio):
    take = with_fingers(walk(steps=1), ["Index", "Pinky"])
    curl = about_axis(np.array([0.0, 0, -1]), np.linspace(0.1, 1.4, take.frame_count))
    for joint in (
        name for name in take.skeleton.joints if name.startswith("LeftHand") and name[-1].isdigit()
    ):
        take.rotations[:, take.joint(joint)] = curl
    studio.save("Walk.bvh", replace(take))
    studio.save(
        "Rig.glb", Motion.at_rest(with_fingers(walk(), ["Index", "Middle", "Ring", "Pinky"]).skeleton)
    )
    steps = 'steps = ["mirror", { step = "resample", fps = 15 }, "drive_fingers"]'
    (clip,) = process_job(studio.job(steps, top='take = "Walk.bvh"\nrig = "Rig.glb"'))
    left, right = (
        clip.motion.rotations[:, clip.motion.joint(f"{side}HandRing1")] for side in ("Left", "Right")
    )
    assert angle_of(change(right[0], right[-1])) > 0.4 > 0.01 > angle_of(change(left[0], left[-1]))


def test_the_base_has_the_results_skeleton_frames_and_place_without_its_corrections(studio):
    steps = '"travel_to", {step="centre", frame=-1, heading=90}, "mirror", "add_weapon", "resample"'
    job = studio.job(f"steps = [{steps}]\ntravel_to.metres = 2.1\nresample.fps = 20", "frames = [0, 999]")
    before = set(studio.root.rglob("*"))
    clip, bad = process_job(job)
    assert (clip.base.skeleton.joints, clip.base.frame_count) == (
        clip.motion.skeleton.joints,
        clip.motion.frame_count,
    )
    assert np.allclose(clip.base.world.positions[0, 0], clip.motion.world.positions[0, 0])
    assert [place_of(motion, -1).x for motion in (clip.base, clip.motion)] == pytest.approx(
        [0.3, 0], abs=0.01
    )
    assert (bad.name, bad.motion, bad.error.place) == ("B", None, 9)
    assert set(studio.root.rglob("*")) == before


def test_a_step_that_changes_the_length_goes_into_the_base_unasked(studio, install_steps):
    install_steps(MODULE)
    studio.write("count.txt", "7")
    (clip,) = process_job(studio.job('steps = ["lift", "trim"]\ntrim.table = "count.txt"'))
    assert (clip.motion.translations - clip.base.translations)[:, 0, 1] == pytest.approx([0.5] * 7)


def test_a_changed_step_or_its_file_makes_only_its_clips_again(studio, install_steps):
    studio.write("count.txt", "7")
    job = studio.job(LIFT, TRIM, LIFT)

    def run(source):
        install_steps(source)
        totals = [0]
        clips = run_jobs(job, workers=1, progress=lambda _, total: totals.append(total)).clips
        return totals[-1], round(lifted(studio, clips[2]), 3), read_motion(*clips[1].outputs).frame_count

    assert run(MODULE) == (3, 0.5, 7)
    assert run("# A comment.\n" + MODULE) == (0, 0.5, 7)
    assert run(changed := MODULE.replace("+ 0", "+ 1")) == (1, 0.5, 8)
    assert run(changed := changed.replace("0.5", "0.25")) == (2, 0.25, 8)
    studio.write("count.txt", "3")
    assert run(changed) == (1, 0.25, 4)
    assert run(changed.replace("GAIN = 1", "GAIN = 4"))[1] == 1


def test_studio_steps_run_in_the_pool_where_a_crash_fails_one_clip(studio, install_steps):
    install_steps(MODULE)
    crashed, clip = run_jobs(studio.job('steps = ["crash"]', LIFT), workers=2).clips
    assert "Moves.job.toml:2: its worker process stopped with code 3" in str(crashed.error)
    assert lifted(studio, clip) == pytest.approx(0.5, abs=1e-5)
    assert clip.warnings[0].startswith("lift: ") and clip.warnings != [f"lift: {os.getpid()}"]


def test_studio_steps_run_on_a_cluster_unless_its_copy_is_stale(studio, install_steps, tmp_path):
    job = studio.job(LIFT)
    with cluster(tmp_path / "cluster", install_steps(MODULE), workers=1) as address:
        (clip,) = run_jobs(job, scheduler=address).clips
        assert lifted(studio, clip) == pytest.approx(0.5, abs=1e-5)
        assert clip.warnings != [f"lift: {os.getpid()}"]
        install_steps(MODULE.replace("0.5", "0.75"))
        assert "another version of the step 'lift'" in str(run_jobs(job, scheduler=address).clips[0].error)


def test_steps_of_this_process_stay_in_it_and_their_mistakes_are_named(studio):
    @step
    def forget(motion):
        pass

    @step
    def divide(motion):
        return 1 / 0

    @step
    def spoil(motion):
        return replace(motion, rotations=motion.rotations * np.nan)

    job = studio.job('steps = "forget"', 'steps = "divide"', 'steps = "spoil"')
    errors = [str(clip.error) for clip in run_jobs(job, workers=2).clips]
    assert (
        "returned NoneType" in errors[0] and "in test_steps.py:" in errors[1] and "not numbers" in errors[2]
    )
    with pytest.raises(TanneryError, match="only defined in this process"):
        run_jobs(job, scheduler="tcp://127.0.0.1:0")


def test_an_entry_point_brings_steps(install_steps, monkeypatch):
    details = install_steps(MODULE) / "studio-1.dist-info"
    monkeypatch.delenv("TANNERY_STEPS")
    details.mkdir()
    (details / "METADATA").write_text("Name: studio\nVersion: 1\n")
    (details / "entry_points.txt").write_text("[tannery.steps]\nstudio = studio_steps\n")
    lift = available_steps()["lift"]
    assert (lift.help, lift.settings["metres"].kind, lift.settings["metres"].default) == (
        "Raises the clip.",
        "number",
        0.5,
    )


def test_a_studios_step_replaces_ours_of_that_name(install_steps):
    install_steps(MODULE.replace("def trim", "def mirror"))
    assert available_steps()["mirror"].module == "studio_steps"


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("import os", "import absent_package", "'studio_steps' cannot be loaded.*absent_package.*py:2"),
        ("GAIN = 1", "GAIN = ", "studio_steps.py, line 7"),
        ("metres: float =", "metres=", "studio_steps.py:9: 'lift' cannot be a step.*'metres' is not typed"),
        ("def trim", "def export", "both .* define a step 'export'"),
    ],
)
def test_a_broken_step_module_stops_the_run(studio, install_steps, right, wrong, words):
    install_steps(MODULE.replace(right, wrong))
    with pytest.raises(TanneryError, match=words):
        run_jobs(studio.job(""))
