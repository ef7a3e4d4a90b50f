"""The Automator's commands, and the page that a run leaves."""

import json
from dataclasses import replace

import numpy as np
import pytest
from lxml import html

from tannery.animation import read_motion
from tannery.automator import run_jobs
from tannery.cli import commands
from walker import walk


def test_animate_reports_each_clip_and_fails_if_one_did(studio, cli):
    job = studio.job('steps = ["lock_feet"]', "frames = [0, 999]")
    result = cli("animate", job, "--workers", 1, "--json", "--report", studio.root / "out/Run.html", code=1)
    report = json.loads(result.stdout)
    assert report["counts"] == {"written": 1, "failed": 1}
    slide = report["clips"][0]["slide_cm"]
    assert slide["after"]["mean"] < slide["before"]["mean"]
    assert "Moves.job.toml:7: the take has no frames 0 to 999" in report["clips"][1]["error"]
    assert report["report"] == str(studio.root / "out/Run.html")
    assert "1 unchanged. Report:" in cli("animate", studio.job('steps = ["lock_feet"]').parent).stdout
    assert "does not exist" in cli("animate", studio.root / "Absent.job.toml", code=1).output


def test_a_starter_job_runs_as_it_is_in_the_files_own_frames(studio, cli):
    motion, job = walk(steps=8), studio.root / "jobs/First.job.toml"
    plain = json.loads(cli("suggest", studio.save("Plain.bvh", motion), "--json").stdout)["clips"]
    take = studio.save("L'été #2.bvh", replace(motion, t_pose=motion.at_rest(motion.skeleton)))
    clips = json.loads(cli("suggest", take, "--json", "--unit", 0.01, "-o", job).stdout)["clips"]
    assert {"start", "cycle", "stop"} <= {clip["kind"] for clip in clips}
    assert [clip["first"] for clip in clips] == [clip["first"] + 1 for clip in plain]
    made = run_jobs(job, workers=1).clips
    assert [(clip.name, read_motion(*clip.outputs).frame_count) for clip in made] == [
        (clip["name"], clip["last"] - clip["first"] + 1) for clip in clips
    ]
    assert "already exists" in cli("suggest", take, "-o", job, code=1).output


def test_a_pose_goes_from_a_take_into_the_bank_and_onto_a_clip(studio, cli, monkeypatch):
    monkeypatch.chdir(studio.root)
    cli("pose", "add", "walk/Stride", "walk.bvh", "--frame", 40)
    assert "already a pose" in cli("pose", "add", "WALK/stride", "Walk.bvh", "--frame", 45, code=1).output
    assert "no frame 400" in cli("pose", "add", "Late", "Walk.bvh", "--frame", 400, code=1).output
    cli("pose", "add", "walk/Stride", "Walk.bvh", "--frame", 45, "--overwrite")
    assert cli("pose", "list").stdout == "walk/Stride\n"
    (clip,) = run_jobs(studio.job("steps = 'apply_poses'\napply_poses.end = 'Walk\\stride'")).clips
    result, take = read_motion(*clip.outputs), read_motion(studio.take)
    assert np.allclose(abs((result.rotations[-1] * take.rotations[45]).sum(axis=1))[1:], 1, atol=1e-5)
    assert not set(commands.commands["pose"].commands.values()) & set(commands.commands.values())


def test_steps_describes_settings_well_enough_for_a_form(cli):
    steps = {step["name"]: step for step in json.loads(cli("steps", "--json").stdout)["steps"]}
    (degrees,) = steps["turn_to"]["settings"]
    assert (degrees["kind"], degrees["required"], degrees["limits"]["high"]) == ("number", True, 3600)
    assert [setting["kind"] for setting in steps["drive_fingers"]["settings"]] == ["pose"] * 3
    assert all(step["help"] for step in steps.values())
    assert 'by = "hips": one of hips, travel' in cli("steps").stdout


def test_the_report_stands_alone_and_keeps_text_as_text(studio):
    markup = "<img src=x> & </style>"
    studio.write("in/1/Walk.bvh", studio.take.read_bytes())
    studio.write("in/2/Walk.bvh", studio.take.read_bytes())
    job = studio.job(
        f'steps = "travel_to"\ntravel_to.metres = 4\nnote = "{markup}\\u0001"',
        f'steps = "{markup}"',
        top='take = "Walk"\ndelivery = "in"\nrig = "Walk.bvh"',
    )
    for status in ("written", "unchanged"):
        page = html.fromstring(run_jobs(job).report.read_text("utf-8"))
        good, bad = (article.text_content() for article in page.iter("article"))
        assert status in good and markup in good and "4.00 m" in good and "would fit" in good
        assert f"Moves.job.toml:11: there is no step '{markup}'" in bad
        assert "the newest, chosen over in/1/Walk.bvh" in page.text_content()
        assert "legs are 100% of the actor's" in page.text_content()
        before, after = (svg.xpath(".//path[@class='swing']/@d") for svg in page.iter("svg"))
        assert len(before) == 2 and before != after
        assert not page.xpath(
            "//img | //script | //link | //*[@src] | //*[@href][not(starts-with(@href, '#'))]"
        )


def test_a_take_that_is_no_person_is_cut_without_foot_figures(studio):
    studio.write("Walk.bvh", studio.take.read_bytes().replace(b"Leg", b"Rod").replace(b"Foot", b"Tip"))
    run = run_jobs(studio.job("frames = [3, 9]"))
    assert (run.clips[0].status, run.clips[0].figures.after) == ("written", None)
    assert run.clips[0].figures.seconds == pytest.approx(0.2)
    assert "<svg" not in run.report.read_text("utf-8")
