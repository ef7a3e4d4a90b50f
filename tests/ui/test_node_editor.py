"""The Node editor, by clicks: in real Blender, in the fakes of Maya and Max, and on files alone."""

import sys
import threading
from dataclasses import replace

import numpy as np
import pytest
from qtpy.QtCore import Qt
from qtpy.QtTest import QTest

import tannery
from fakes.max_session import running_max
from fakes.maya_session import running_maya
from fakes.shells import windows_in
from qt_tools import click
from source_control.teams import alone
from tannery import gamex
from tannery.conformance import samples
from tannery.lods import levels
from tannery.lods.status import statuses
from tannery.model import Asset
from tannery.project import history
from tannery.project.project import project_for
from tannery.project.source_control import operations
from tannery.ui import registry, tool_window
from tannery.ui.node_editor import window as window_module
from ui.node_editing import Editor, write_tube


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    """No waiting for the scene to settle."""
    monkeypatch.setattr(tool_window, "_SCENE_SETTLES_IN_MS", 1)


@pytest.fixture
def no_host(monkeypatch):
    monkeypatch.setattr(window_module, "host_is_running", lambda: False)


@pytest.fixture
def tube(root):
    return write_tube(root / "props" / "Tube.gamex.glb")


@pytest.fixture
def cmds(project):
    with running_maya() as host, windows_in(host):
        yield sys.modules["maya.cmds"]


@pytest.fixture
def gate(monkeypatch):
    """The reducer waits for this, and so shows that it has a thread of its own."""
    opened, run_reducer = threading.Event(), levels.run_reducer

    def waiting(*arguments):
        assert threading.current_thread() is not threading.main_thread() and opened.wait(60)
        return run_reducer(*arguments)

    monkeypatch.setattr(levels, "run_reducer", waiting)
    yield opened
    opened.set()


def levels_in(path):
    return statuses(gamex.read(path).asset.pieces[0])


def test_an_artist_edits_a_mesh_generates_lods_and_exports(bpy, tube, qtbot):
    tannery.import_assets(tube)
    editor = Editor(qtbot)
    assert (editor.column(1), editor.column(2)) == ({"Tube": "props/Tube"}, {"Tube": "Unchanged"})
    bpy.data.objects["Tube"].data.vertices[0].co.z = -0.05
    editor.refresh()
    assert editor.column(2) == {"Tube": "Changed"}

    editor.click("Add Level")
    editor.type("Share of LOD 1", "60")
    editor.type("Distance of LOD 3", "250")
    assert editor.kinds() == ["To generate"] * 3
    editor.click("Generate LODs")
    assert editor.kinds() == ["Generated"] * 3 and len(levels_in(tube)) == 1
    editor.click("Show LOD 2 in the scene")
    assert [obj.name for obj in bpy.data.objects if obj.visible_get()] == ["Tube_LOD2"]
    bpy.data.objects["Tube_LOD2"].select_set(False)
    editor.refresh()
    editor.pick("Tube")
    editor.click("Export Selected")

    rows = levels_in(tube)
    assert [row.ratio for row in rows] == [None, 0.6, 0.25, 0.125] and rows[3].distance == 250
    assert rows[0].triangles > rows[1].triangles > rows[2].triangles and not any(row.stale for row in rows)
    assert gamex.read(tube).asset.pieces[0].mesh.positions[0, 1] == pytest.approx(-0.05)
    assert editor.column(2) == {"Tube": "Unchanged"}

    bpy.data.objects["Tube_LOD1"].data.vertices[0].co.x += 0.01
    bpy.data.objects["Tube"].data.vertices[5].co.x += 0.01
    editor.refresh()
    assert editor.kinds() == ["Hand-made, stale", "Generated, stale", "Generated, stale"]
    editor.click("Remove LOD 3")
    editor.click("Generate LODs")
    assert editor.kinds() == ["Hand-made", "Generated"] and "Tube_LOD3" not in bpy.data.objects


def test_a_problem_is_selected_and_fixed_in_blender(bpy, qtbot):
    mesh = bpy.data.meshes.new("Flap")
    mesh.from_pydata([(0, 0, 0), (1, 0, 0), (0, 1, 0), (2, 0, 0)], [], [(0, 1, 2), (1, 0, 3)])
    mesh.uv_layers.new()
    bpy.context.collection.objects.link(flap := bpy.data.objects.new("Flap", mesh))
    flap.select_set(True)
    editor = Editor(qtbot)
    registry.run("validate")
    editor.wait()
    assert (editor.problems(), editor.column(2)) == (["Flap\n1 face has no area."], {"Flap": "New"})
    editor.click("Select")
    assert flap.mode == "EDIT" and [face.select for face in flap.data.polygons] == [False, True]
    editor.click("Fix")
    assert editor.problems() == [] and len(flap.data.polygons) == 1
    bpy.ops.wm.read_factory_settings(use_empty=True)
    editor.refresh()
    assert editor.column(0) == {}


def test_in_maya_the_list_follows_the_scene_and_outlives_it(cmds, tube, qtbot):
    tannery.import_assets(tube)
    cmds.polyCube(name="Box", width=50, height=50, depth=50)
    cmds.setAttr("Box.scaleX", 2)
    editor = Editor(qtbot)
    assert editor.window.parentWidget().objectName() == "MayaWindow"
    assert editor.column(2) == {"Box": "New", "Tube": "Unchanged"} and editor.window.heading.text() == "Box"
    QTest.keyClicks(editor.window.assets.search, "changed")
    assert editor.column(0) == {}
    editor.window.assets.search.clear()
    editor.pick("Tube", Qt.KeyboardModifier.ControlModifier)
    assert sorted(cmds.ls(selection=True)) == ["Box", "Tube"]
    editor.window.show_findings()
    editor.wait()
    assert editor.problems() == ["Box\nIt has the unapplied scale (2, 1, 1)."]
    editor.click("Fix")
    assert editor.problems() == [] and cmds.getAttr("Box.scaleX") == 1

    write_tube(tube, positions=samples.sleeve().positions * 2)
    editor.refresh()
    assert editor.column(2)["Tube"] == "File changed"
    cmds.file(newFile=True, force=True)
    editor.wait()
    assert editor.column(0) == {} and editor.window.assets.note.isVisible()


def test_levels_of_a_mesh_that_changes_meanwhile_are_not_used(cmds, tube, qtbot, gate, heard):
    tannery.import_assets(tube)
    editor = Editor(qtbot)
    click(editor.window, "Generate LODs")
    assert editor.window.task_bar.isVisible() and not editor.window.lod_page.generate_button.isEnabled()
    cmds.setAttr("Tube.translateX", 5)
    gate.set()
    editor.wait()
    assert "changed while" in heard[-1].text and not cmds.objExists("Tube_LOD1")
    editor.click("Generate LODs")
    assert editor.kinds() == ["Generated"] * 2 and cmds.objExists("Tube_LOD1")


def test_in_max_a_deleted_asset_cannot_be_picked(project, tube, qtbot, heard):
    with running_max() as host, windows_in(host):
        tannery.import_assets(tube)
        host.select([])
        editor = Editor(qtbot)
        assert editor.column(2) == {"Tube": "Unchanged"}
        with host.transaction("Delete"):
            host.delete(list(host.nodes()))
        editor.pick("Tube")
        assert "no longer in the scene" in heard[-1].text and editor.column(0) == {}


def test_with_no_host_it_edits_files(no_host, project, tube, qtbot, gate):
    flat = samples.sleeve().positions * np.float32([0, 1, 0])
    write_tube(project / "Flat & <b>.gamex.glb", positions=flat)
    (project / "Broken.gamex.glb").write_bytes(b"not an asset")
    editor, before = Editor(qtbot), tube.read_bytes()
    editor.pick("Tube")
    editor.type("Share of LOD 2", "70")
    page = editor.window.lod_page
    assert "keep less" in page.hint.text() and not page.generate_button.isEnabled()
    editor.click("Reset")
    editor.type("Distance of LOD 1", "7")
    editor.pick("Broken")
    assert "cannot be read" in editor.problems()[0]
    editor.pick("Flat & <b>")
    assert any("no area" in problem for problem in editor.problems())

    editor.pick("Tube")
    click(editor.window, "Generate LODs")
    click(editor.window, "Cancel")
    gate.set()
    editor.wait()
    assert tube.read_bytes() == before
    editor.click("Generate LODs")
    assert [row.ratio for row in levels_in(tube)] == [None, 0.5, 0.25] and levels_in(tube)[1].distance == 7
    assert editor.kinds() == ["Generated"] * 2


def test_with_no_host_a_problem_is_fixed_in_the_file_as_it_is_now(no_host, project, tube, qtbot, heard):
    def write(scale):
        (piece,) = gamex.read(tube).asset.pieces
        scaled = replace(piece, transform=np.diag([scale, 1.0, 1.0, 1.0]))
        tube.write_bytes(gamex.encode(Asset("Tube", (scaled,)), tube.parent))

    write(2)
    editor = Editor(qtbot)
    editor.pick("Tube")
    editor.window.show_findings()
    editor.wait()
    write(3)
    editor.click("Fix")
    assert "changed since it was checked" in heard[-1].text and "(3, 1, 1)" in editor.problems()[0]
    editor.click("Fix")
    (piece,) = gamex.read(tube).asset.pieces
    assert editor.problems() == [] and np.allclose(piece.transform, np.eye(4))
    assert np.allclose(piece.mesh.positions, samples.sleeve().positions * [3, 1, 1], atol=1e-6)
    assert len(history.saved_versions(project_for(tube), tube)) == 1
    assert "Restore..." in [action.text() for action in editor.window.assets.view.actions()]


def test_it_says_who_holds_a_file_in_subversion_or_why_it_cannot(no_host, team, qtbot, heard):
    ada = team.be("ada")
    files = [write_tube(ada / "props" / f"{name}.gamex.glb") for name in ("Pipe", "Tube")]
    operations.submit(files, "Start", alone)
    tannery.open_project(ada)
    editor, before = Editor(qtbot), files[1].read_bytes()
    editor.pick("Pipe")
    editor.click("Lock")
    assert editor.column(3) == {"Pipe": "Held by you", "Tube": "Free"}

    QTest.keyClicks(editor.window.assets.search, "BRUNO props\\")
    operations.get_latest([team.be("bruno")], alone)
    operations.lock([team.root / "props" / "Tube.gamex.glb"])
    team.be("ada")
    editor.refresh()
    assert editor.column(3) == {"Tube": "Held by bruno"}
    editor.pick("Tube")
    editor.click("Generate LODs")
    assert "held by bruno" in heard[-1].text and files[1].read_bytes() == before

    editor.window.assets.search.clear()
    team.go_down()
    editor.refresh()
    assert set(editor.column(3).values()) == {"Unknown"} and "not known who" in editor.window.summary.text()


def test_it_opens_with_no_project_and_follows_one(no_host, root, tube, qtbot):
    editor = Editor(qtbot)
    assert "No project" in editor.window.assets.note.text()
    tannery.open_project(root)
    editor.wait()
    assert list(editor.column(0)) == ["Tube"]
