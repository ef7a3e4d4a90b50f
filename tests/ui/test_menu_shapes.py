"""The commands for maps, audits, spawning and engine-ready builds, clicked with no host."""

import threading

import pytest
from qtpy.QtGui import QDesktopServices
from qtpy.QtWidgets import QLineEdit, QListWidget, QMenu, QToolButton

from audited_files import Tailor, bulging, clip, listed
from menu_tools import choose, enter, filled, refused, report
from qt_tools import click, settle
from shaped_bodies import body, mesh_of, saved, shirt
from tannery import gamex
from tannery.character.audit import running
from tannery.console.lists import spawn_dna
from tannery.console.session import current_project
from tannery.project.merge_settings import MergeSettings
from tannery.ui import progress, registry
from tube_person import Person
from wolfskin_editor import Artist

pytestmark = pytest.mark.usefixtures("no_host")


def test_a_shape_is_baked_and_applied_and_a_lookup_is_written(qtbot, answers, project):
    skin, garment = saved(project, body()), saved(project, shirt())

    def bake(dialog):
        enter(dialog, body=skin, resolution="64")
        qtbot.waitUntil(lambda: dialog.findChild(QListWidget).count() == 4)
        filled("Bake")(dialog)

    answers.add(bake)
    choose(qtbot, "bake_maps")
    assert report("Deformation Maps")[0][:2] == ["Tall", "maps/Body/Tall.dmap"]
    fields = {"asset": garment, "body": skin, "map": "maps/Body/Tall.dmap", "weight": 0.5}
    answers.add(
        refused("never altered", "Apply", filled("Apply", output="Tall.gamex.glb"), **fields, output=garment)
    )
    assert "Wrote Tall.gamex.glb" in choose(qtbot, "apply_map")
    top = mesh_of(gamex.read(project / "Tall.gamex.glb").asset).positions[:, 1].max()
    assert top == pytest.approx(1.45 * 1.05, abs=0.01)
    for result in ("Written", "It keeps the set that it had"):
        answers.add(filled("Write", assets=garment))
        choose(qtbot, "write_lookup")
        assert report("Lookup UVs") == [["Shirt.gamex.glb", "Shirt", result]]
    assert "DeformLookup" in mesh_of(gamex.read(garment).asset).uv_sets


def test_a_list_is_audited_from_its_page_and_spawned_from(qtbot, answers, project, monkeypatch):
    tailor, shown = Tailor(project), []
    crowd = listed(project, [tailor.dna("Vest", "Shirt", name="Ann"), tailor.dna("Shirt", name="Bo")])
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: shown.append(url.fileName()))
    answers.add(
        refused("in pairs", "Audit", filled("Audit", allowed="Over + Under"), source=crowd, allowed="Over")
    )
    assert "0 findings; 2 of 2 DNAs clean" in choose(qtbot, "audit")
    artist = Artist(qtbot, answers)
    artist.open("Crowd")
    artist.click("Audit...", "Audit")
    assert shown == ["Crowd.audit.html"] * 2 and "shows through" in (project / shown[0]).read_text("utf-8")
    answers.add(filled("Spawn", source=crowd, seed=7))
    assert choose(qtbot, "spawn_dna") == f"Seed 7 gets {spawn_dna(crowd, 7).name}."


def test_an_audit_plays_clips_and_can_be_cancelled(qtbot, answers, project, monkeypatch):
    tailor, clicked, audit = Tailor(project), threading.Event(), running.audit
    tailor.part("Band", "Under", bulging(0.055, joint="hips"))
    dna = tailor.dna("Band", "Shirt")
    sway = tailor.write(clip("chest", "translation", [(0, 0.2, 0), (0.02, 0.2, 0), (0.02, 0.2, 0)]))
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: None)
    monkeypatch.setattr(running, "audit", lambda *given, **more: clicked.wait(20) and audit(*given, **more))
    answers.add(filled("Audit", source=dna))
    registry.run("audit")
    progress.windows[0].show()
    click(progress.windows[0], "Cancel")
    clicked.set()
    settle(qtbot)
    assert not progress.windows and not list(project.glob("*.html"))
    answers.add(filled("Audit", source=dna), filled("Audit", source=dna, clips=sway))
    assert "0 findings" in choose(qtbot, "audit")
    assert "0 of 1 DNA clean" in choose(qtbot, "audit")


def test_a_build_is_merged_with_morph_targets_as_the_settings_ask(qtbot, answers, project):
    dna = Person(project).dna(("Shirt",))
    merging = {"atlas_size": "256", "influences": 2, "drop_unused_joints": True, "keep_joints": "root, x*"}
    answers.add(filled("Save", **merging))
    choose(qtbot, "project_settings")
    assert current_project().settings.merge == MergeSettings(256, 2, True, ("root", "x*"))

    def correct(dialog):
        dialog.findChild(QLineEdit, "morphs").clear()
        dialog.findChild(QToolButton, "morphs_browse").click()
        next(each for each in dialog.findChild(QMenu).actions() if each.text() == "Tall").trigger()
        dialog.findChild(QMenu).hide()
        filled("Build", merge=True, dds=True)(dialog)

    answers.add(refused("no slider 'Tal'", "Build", correct, source=dna, morphs="Tal"))
    assert "1 piece" in choose(qtbot, "build")
    assert {"Tall", "Toe"} & set(mesh_of(gamex.read(project / "build/Dna.glb").asset).shapes) == {"Tall"}
