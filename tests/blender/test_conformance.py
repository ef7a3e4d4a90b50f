import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import tannery
from judges import assert_valid
from tannery.conformance.bench import expect_same
from tannery.conformance.runner import CASES, run_case
from tannery.dcc_helpers import current_host

pytestmark = pytest.mark.blender


@pytest.mark.once
@pytest.mark.parametrize("name", CASES)
def test_case(name, bpy, tmp_path):
    run_case(current_host(), name, tmp_path / "case")
    files = [path for path in (tmp_path / "case").rglob("*.glb") if "Broken" not in path.name]
    assert_valid(*files)
    for path in files:
        assert bpy.ops.import_scene.gltf(filepath=str(path)) == {"FINISHED"}


def test_selftest_passes_and_leaves_the_open_scene_alone(bpy, tmp_path):
    def census():
        kinds = (
            "scenes",
            "objects",
            "meshes",
            "materials",
            "actions",
            "armatures",
            "node_groups",
            "shape_keys",
        )
        return (
            [sorted(getattr(bpy.data, kind).keys()) for kind in kinds],
            bpy.context.scene.name,
            bpy.context.mode,
        )

    for name in ("Rig", "Sword"):
        bpy.ops.mesh.primitive_cube_add()
        bpy.context.object.name = name
    bpy.ops.object.mode_set(mode="EDIT")
    before = census()
    report = tannery.selftest(tmp_path / "report.txt")
    assert report.passed, report.path.read_text()
    assert report.count == len(CASES)
    assert census() == before


def test_the_report_has_the_host_each_failures_cause_and_the_case_that_was_running(
    bpy, tmp_path, monkeypatch
):
    def broken(bench):
        assert "The run stopped in broken." in (tmp_path / "report.txt").read_text()
        expect_same(bench.load(bench.path("Absent")), ["it"])

    monkeypatch.setattr("tannery.conformance.runner.CASES", {"sound": lambda bench: None, "broken": broken})
    report = tannery.selftest(tmp_path / "report.txt")
    assert (report.passed, list(report.failures)) == (False, ["broken"])
    text = report.path.read_text()
    assert text.startswith(f"1 of 2 conformance cases pass in Blender {bpy.app.version[0]}.")
    assert "Absent.gamex.glb: the file does not exist" in text


def test_another_thread_waits_for_the_main_one(bpy, monkeypatch):
    from tannery_blender import main_thread, rna

    host = current_host()
    # As with a window, whose timer is what calls `run_waiting`.
    monkeypatch.setattr(rna, "BACKGROUND", False)
    with ThreadPoolExecutor(1) as pool:
        answers = [
            pool.submit(host.call_in_main_thread, job) for job in (threading.current_thread, {}.popitem)
        ]
        while not answers[1].done():
            main_thread.run_waiting()
    assert answers[0].result() is threading.main_thread()
    assert isinstance(answers[1].exception(), KeyError)
