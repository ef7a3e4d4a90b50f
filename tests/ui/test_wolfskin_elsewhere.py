"""The Wolfskin editor inside Maya and Max, and in a team's working copy."""

import threading

import pytest
from qtpy.QtCore import Qt, QTimer
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QApplication

import tannery
from fakes.max_session import running_max
from fakes.maya_session import running_maya
from fakes.shells import windows_in
from source_control.teams import SubversionTeam, alone
from tannery import gamex
from tannery.conformance import samples
from tannery.console.session import current_scene
from tannery.model import Asset
from tannery.project import history
from tannery.project.source_control import operations
from tannery.ui import waiting
from wolfskin_editor import Artist, said
from wolfskin_files import Studio, version


@pytest.mark.parametrize("running", [running_maya, running_max])
def test_the_scene_follows_the_dna(running, root, qtbot, answers, heard):
    studio, rig = Studio(root), root / "Rig.gamex.glb"
    studio.item("Tee", "Top", version("Tee_M", "Male"), version("Tee_F", "Female"))
    studio.folder("Eve", "Human")
    rig.write_bytes(gamex.encode(Asset("Rig", skeleton=samples.skeleton()), root))
    for name in ("Tee_M", "Tee_F"):
        (root / f"meshes/{name}.gamex.glb").write_bytes(
            gamex.encode(samples.part(name, rig), root / "meshes")
        )

    def worn():
        scene = current_scene()
        return [gamex.asset_name(each.path) for each in scene.assets_of(scene.nodes) if each.pieces]

    with running() as host, windows_in(host):
        tannery.open_project(root)
        artist = Artist(qtbot, answers)
        artist.open("Eve")
        artist.equip("Top", "Tee")
        assert worn() == ["Tee_M"]
        artist.use("Gender", "Female")
        assert worn() == ["Tee_F"]
        artist.use("Clear Top")
        assert worn() == []
        artist.click("Undo")
        assert worn() == ["Tee_F"]
    assert not [each.text for each in heard if each.level == "error"]


def test_a_slow_save_leaves_the_window_alive_and_cannot_be_escaped(project, qtbot, answers, monkeypatch):
    Studio(project).folder("Eve", "Human")
    artist, answered, save, seen = Artist(qtbot, answers), threading.Event(), history.save, []
    artist.open("Eve")
    artist.use("Gender", "Female")

    def look():
        if notice := QApplication.activeModalWidget():
            QTest.keyClick(notice, Qt.Key.Key_Escape)
            seen.append(said(notice))
            timer.stop()
            answered.set()

    monkeypatch.setattr(waiting, "_SECONDS_UNNOTICED", 0)
    monkeypatch.setattr(history, "save", lambda *given: answered.wait(20) and save(*given))
    timer = QTimer()
    timer.timeout.connect(look)
    timer.start(0)
    artist.click("Save")
    assert seen == ["Saving Eve..."] and artist.tabs == ["Eve"]
    assert "Female" in (project / "Eve.item.wsk").read_text()


def test_saving_checks_out_and_a_held_file_keeps_its_edits(tmp_path, qtbot, answers, heard, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.delenv("TANNERY_SOURCE_CONTROL", raising=False)
    team = SubversionTeam(tmp_path.resolve(), monkeypatch)
    with team.cleanup:
        team.start()
        studio = Studio(team.be("ada"))
        eve = studio.folder("Eve", "Human")
        operations.submit([eve], "The cast", alone)
        operations.get_latest([bruno := team.be("bruno")], alone)
        operations.lock([bruno / eve.name])
        tannery.open_project(team.be("ada"))
        artist = Artist(qtbot, answers)
        artist.open("Eve")
        artist.use("Gender", "Female")
        artist.click("Save")
        assert "held by bruno" in heard[-1].text
        assert artist.tabs == ["Eve *"] and "Female" not in eve.read_text()
        artist.click("Save As", studio.root / "Ann")
        assert "added Ann.item.wsk" in heard[-1].text and artist.tabs == ["Ann"]
