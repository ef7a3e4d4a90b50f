"""The same clicks in real Blender and on the fakes of Maya and 3ds Max."""

import pytest

from fakes.max_session import running_max
from fakes.maya_session import running_maya
from fakes.shells import windows_in
from menu_tools import asked, choose, report
from qt_tools import settle
from tannery import animation
from tannery.conformance import runner, samples
from tannery.conformance.bench import Bench, expect
from tannery.console.session import current_project
from tannery.dcc_helpers import artist_for, current_host
from tannery.model import Asset
from tannery.ui import registry
from tannery.ui.report_window import open_reports
from walker import actor_skeleton, walk

JOB = """take = "take.bvh"
rig = "Actor.gamex.glb"
clip = [{name = "Bad", frames = [0, 9999]}, {name = "A", frames = [0, 3]}, {name = "B", frames = [2, 6]}]
"""


@pytest.fixture(params=[pytest.param("blender", marks=pytest.mark.blender), "maya", "max"])
def bench(request, qtbot, project):
    def bench_in(host):
        return Bench(host, artist_for(host), current_project(), [])

    if request.param == "blender":
        request.getfixturevalue("bpy")
        yield bench_in(current_host())
        return
    with {"maya": running_maya, "max": running_max}[request.param]() as host, windows_in(host):
        yield bench_in(host)
        settle(qtbot)
        # They would go with the host's window.
        open_reports.clear()


def test_a_part_that_lost_its_skeleton_is_exported_only_when_asked(qtbot, answers, bench):
    answers.add(bench.save(samples.part("Coat", bench.save_rig())))
    choose(qtbot, "import_assets")
    with bench.host.transaction("Delete"):
        bench.host.delete([bench.node("Rig")])
    bench.host.select([bench.node("Coat")])
    for button, is_bound in (("Cancel", True), ("Export Anyway", False)):
        answers.add(asked("no longer bound", button))
        choose(qtbot, "export_selected", errors=is_bound)
        assert bool(bench.read("Coat").skeleton_path) == is_bound
    choose(qtbot, "asset_info")
    assert any(row[0] == "mesh Coat" for row in report("Asset Info"))


@pytest.fixture
def job(bench, project):
    animation.write_motion(walk(1).frames(slice(8)), project / "take.bvh")
    bench.load(bench.save(Asset("Actor", skeleton=actor_skeleton())))
    bench.host.select([bench.node("Actor")])
    (path := project / "Steps.job.toml").write_text(JOB)
    return path


def test_a_whole_job_goes_onto_the_rig_that_was_selected(qtbot, answers, bench, job):
    answers.add(job)
    registry.run("apply_job")
    bench.host.select([])
    settle(qtbot)
    assert {clip.name for clip in bench.host.read_clips(bench.node("Actor"), None)} == {"A", "B"}
    assert not list(job.parent.rglob("A.*"))


@pytest.mark.parametrize("bench", [pytest.param("blender", marks=pytest.mark.blender)], indirect=True)
def test_a_job_whose_rig_is_deleted_meanwhile_says_so(qtbot, answers, bench, job, heard):
    answers.add(job)
    registry.run("apply_job")
    with bench.host.transaction("Delete"):
        bench.host.delete([bench.node("Actor")])
    settle(qtbot)
    assert "no longer in the scene" in heard[-1].text


def test_the_self_test_lists_its_cases_and_leaves_the_scene(qtbot, answers, bench, monkeypatch, tmp_path):
    cases = {
        "fine": lambda bench: bench.open(samples.prop("Cup")),
        "bad": lambda _: expect(False, "it broke"),
    }
    monkeypatch.setattr(runner, "CASES", cases)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    names = bench.names()
    answers.add("Run")
    choose(qtbot, "selftest", errors=1)
    fine, bad = report("Self-test")
    assert fine == ["fine", "Passed"] and "it broke" in bad[1] and bench.names() == names
    assert "it broke" in open_reports["Self-test"].rows[0].file.read_text()
