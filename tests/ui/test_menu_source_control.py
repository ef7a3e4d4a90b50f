"""The source control commands, against a real Subversion server."""

from dataclasses import replace

import tannery
from blender_scenes import cube, export, save_teammates_edit
from menu_tools import asked, cells, choose, filled, pick_row, refused, report
from qt_tools import click, settle
from source_control.teams import alone, save, share
from tannery import gamex
from tannery.project.source_control import operations
from tannery.ui.report_window import open_reports


def test_files_are_submitted_fetched_locked_and_reverted(qtbot, answers, team, monkeypatch):
    monkeypatch.setattr("tannery.dcc_helpers._ADAPTERS", {})
    ada, bruno = share(team, hat="old")
    save(tannery.open_project(team.be("ada")), hat="new")
    answers.add(refused("a few words", "Submit", filled("Submit", message="A taller hat")))
    assert "submitted hat.glb" in choose(qtbot, "submit")
    tannery.open_project(team.be("bruno"))
    choose(qtbot, "file_status")
    assert ["hat.glb", "unchanged, out of date"] in report("File Status")
    window = open_reports["File Status"]
    pick_row(window.table, [row[0] for row in report("File Status")].index("hat.glb"))
    click(window, "Get Latest")
    settle(qtbot)
    assert (bruno / "hat.glb").read_text() == (ada / "hat.glb").read_text() == "new"
    answers.add(bruno / "hat.glb")
    assert "locked hat.glb" in choose(qtbot, "lock")
    save(bruno, hat="wrong")

    def all_of_them(dialog):
        assert cells(dialog, "files") == [["hat.glb", "changed, checked out here"]]
        click(dialog, "All")
        click(dialog, "Revert")

    answers.add(refused("Tick the files", "Revert", all_of_them))
    choose(qtbot, "revert")
    assert (bruno / "hat.glb").read_text() == "new"


def test_submit_exports_first_and_a_held_file_is_saved_apart(qtbot, answers, bpy, team):
    ada = tannery.open_project(team.be("ada"))
    (path,) = export(bpy, crate := cube(bpy, "Crate"))
    crate.data.vertices[7].co.x = 2
    answers.add(asked("not exported", "Export First"), filled("Submit", message="A crate"))
    choose(qtbot, "submit")
    operations.get_latest([team.be("bruno")], alone)
    operations.lock([theirs := team.root / path.relative_to(ada)])
    assert gamex.read(theirs).asset.pieces[0].mesh.positions.max() == 2
    team.be("ada")
    crate.data.vertices[7].co.x = 3
    answers.add(asked("held by bruno", "Save As..."), ada / "Mine")
    choose(qtbot, "export_selected")
    assert gamex.read(ada / "Mine.gamex.glb").asset.pieces[0].mesh.positions.max() == 3


def test_an_export_that_is_out_of_date_fetches_and_then_asks_which_stays(qtbot, answers, bpy, team):
    ada = tannery.open_project(team.be("ada"))
    (path,) = export(bpy, crate := cube(bpy, "Crate"))
    tannery.submit("A crate")
    operations.get_latest([team.be("bruno")], alone)
    operations.lock([theirs := team.root / path.relative_to(ada)])
    save_teammates_edit(theirs, lambda piece: replace(piece, properties={"by": "bruno"}))
    operations.submit([theirs], "Signed", alone)
    team.be("ada")
    crate.data.vertices[7].co.x = 3
    answers.add(asked("out of date", "Get Latest"))
    choose(qtbot, "export_selected")
    assert path.read_bytes() == theirs.read_bytes() and crate.data.vertices[7].co.x == 3
    answers.add(asked("changed on disk", "Replace the File"))
    choose(qtbot, "export_selected")
    assert gamex.read(path).asset.pieces[0].mesh.positions.max() == 3
