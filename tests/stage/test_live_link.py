"""The loop of the Stage and a host: select, Open in Host, edit, export, and the picture changes."""

import subprocess
import sys

import numpy as np
import pytest
from qtpy.QtCore import QPoint, Qt
from qtpy.QtTest import QTest
from qtpy.QtWidgets import QDialog

import tannery
from linked import Program, in_background, link_in
from qt_tools import Answers, click, settle
from tannery.link import client
from tannery.project import notifications
from tannery.stage.window import StageWindow
from tannery.ui import application, preferences
from tannery.wolfskin import Library
from tube_person import Person

ARTIST = """
import sys, bpy, tannery

bpy.ops.wm.read_factory_settings(use_empty=True)
tannery.open_project(sys.argv[1])
tannery.serve_link(0)
print("listening", flush=True)
tannery.serve_link(120)
input()
shirt = bpy.data.objects["Shirt"]
for vertex in shirt.data.vertices:
    vertex.co.x *= 2.5
shirt.select_set(True)
print("exported", *(file.name for file in tannery.export_selected()))
"""


@pytest.fixture
def told(monkeypatch):
    monkeypatch.setattr(notifications, "displays", [(told := []).append])
    return told


@pytest.fixture
def dna(root):
    return Person(root).dna(worn=["Shirt"])


@pytest.fixture
def stage(qtbot, root, dna, tmp_path, monkeypatch, request):
    monkeypatch.setenv(preferences.VARIABLE, str(tmp_path / "preferences.json"))
    monkeypatch.setattr("tannery.console.session._library", None)
    application.start()
    request.getfixturevalue("told")
    tannery.open_project(root)
    with link_in(tmp_path / "link", monkeypatch):
        window = StageWindow(Library(tannery.console.session.current_project()), ("reloading", "linking"))
        window.viewport.setFixedSize(120, 120)
        window.show()
        yield window
        window.close()
        settle(qtbot)
        assert client.find("stage") == []
        window.deleteLater()
        settle(qtbot)


def open_in_host(qtbot, stage):
    click(stage.toolbar, "Open in Host")
    settle(qtbot)


@pytest.mark.blender
def test_an_export_from_real_blender_changes_the_picture(qtbot, stage, root, dna, told):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "errors": "replace"}
    with subprocess.Popen([sys.executable, "-c", ARTIST, root], **pipes) as blender:
        try:
            stage.open(dna)
            settle(qtbot)
            [actor] = stage.world.actors
            stage.world.selection = []
            assert not stage.attached["linking"].action.isEnabled()
            x, y = stage.view.project(actor.position + np.array([[0, 1.2, 0]]))[0][:2]
            QTest.mouseClick(stage.viewport, Qt.MouseButton.LeftButton, pos=QPoint(int(x), int(y)))
            assert stage.world.selection == [actor]

            assert "listening\n" in blender.stdout
            open_in_host(qtbot, stage)
            assert [each.text for each in told] == ["Blender (no window) has opened 3 files."]

            before = stage.view.picture().astype(int)
            assert (stage.view.picture() == before).all()
            said = blender.communicate("edit\n", timeout=120)[0]
            assert "exported Shirt.gamex.glb\n" in said and blender.returncode == 0
        finally:
            blender.kill()

    def changed_pixels():
        return (abs(stage.view.picture() - before).max(axis=2) > 16).sum()

    shirt = actor.parts
    qtbot.waitUntil(lambda: actor.parts != shirt, timeout=60_000)
    assert changed_pixels() > 50 and stage.world.selection == [actor] and client.find("host") == []


def test_the_artist_chooses_among_the_hosts_that_have_the_project(qtbot, stage, root, dna, told, monkeypatch):
    monkeypatch.setattr(QDialog, "exec_", (answers := Answers()).wrap(), raising=False)
    stage.hide()
    stage.world.selection = stage.world.open(dna)
    send = stage.attached["linking"].action.trigger
    send()
    settle(qtbot)
    assert "no Blender, Maya or 3ds Max answers" in told[-1].text
    with Program(root.parent, title="Max"):
        send()
        settle(qtbot)
        assert "Max opened nothing: it has the project" in told[-1].text
        with Program(root, title="Maya") as one, Program(root, title="Maya") as two:

            def last(box):
                assert [each.text()[:7] for each in box.buttons() if "Maya" in each.text()] == [
                    "Maya (1",
                    "Maya (2",
                ]
                click(box, next(each.text() for each in box.buttons() if "(2" in each.text()))

            for answer in (last, lambda box: click(box, box.defaultButton().text()), "Cancel"):
                answers.add(answer)
                send()
                settle(qtbot)
    assert sorted([one.opened, two.opened]) == [[], [dna, dna]] and not answers.waiting


def test_what_a_host_sends_twice_is_shown_once(qtbot, stage, root, dna):
    stage.hide()
    [peer] = client.find("stage")
    for _ in range(2):
        stage.world.selection = []
        answer = in_background(client.open_files, peer, root, [dna])
        qtbot.waitUntil(answer.done, timeout=60_000)
        settle(qtbot)
    assert [actor.source for actor in stage.world.actors] == [
        dna
    ] and stage.world.selection == stage.world.actors
