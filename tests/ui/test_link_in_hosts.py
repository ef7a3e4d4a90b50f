"""The hosts' end of the live link, from their start-up: in real Blender, and on the fakes of Maya and Max."""

import importlib
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
from qtpy.QtWidgets import QDialog

import tannery
from fakes.max_session import running_max
from fakes.maya_session import running_maya
from fakes.shells import windows_in
from install.artist import program
from linked import Program, in_background, link_in
from menu_tools import asked, choose
from tannery import TanneryError
from tannery.conformance import samples
from tannery.conformance.bench import NUDGE, Bench
from tannery.console import linking, session
from tannery.dcc_helpers import artist_for, current_host
from tannery.link import client, stages
from tannery.project.project import create_project
from tannery.ui import projects, registry
from tannery.ui.command_table import COMMANDS

CONFIG = """<WolfskinConfig version="1"><Slots><FolderSlot slot="Human">
<ItemSlot slot="Top"/></FolderSlot></Slots></WolfskinConfig>"""
ITEM = '<WolfskinItem version="1" config="Test.config.wsk" slot="{}">{}</WolfskinItem>'
BLENDER = pytest.param("blender", marks=pytest.mark.blender)
only_maya = pytest.mark.parametrize("host", ["maya"], indirect=True)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    with link_in(tmp_path / "link", monkeypatch):
        yield


@pytest.fixture(params=[BLENDER, "maya", "max"])
def host(request, project, monkeypatch):
    """With `start` for its start-up, and `idle` for a turn of its main thread."""
    # Menus have tests of their own, and take long to build.
    monkeypatch.setattr(registry, "commands", list)
    monkeypatch.setattr(registry, "find", lambda name: next(each for each in COMMANDS if each.id == name))

    def ready(adapter, idle):
        bench = Bench(adapter, artist_for(adapter), session.current_project(), [])
        menus = importlib.import_module(f"tannery_{adapter.name}.menus")
        return SimpleNamespace(bench=bench, start=menus.register, idle=idle, root=project)

    if request.param == "blender":
        bpy = request.getfixturevalue("bpy")
        from tannery_blender import linking as blenders
        from tannery_blender import menus

        app = SimpleNamespace(background=False, version=bpy.app.version, timers=bpy.app.timers)
        monkeypatch.setattr(blenders, "bpy", SimpleNamespace(app=app))
        yield ready(current_host(), blenders.look)
        assert bpy.app.timers.is_registered(blenders.look)
        menus.unregister()
        assert not bpy.app.timers.is_registered(blenders.look) and client.find("host") == []
    elif request.param == "maya":
        with running_maya() as adapter, windows_in(adapter):
            yield ready(adapter, importlib.import_module("maya.utils").processIdleEvents)
    else:
        with running_max() as adapter, windows_in(adapter):
            yield ready(adapter, bool)


def send(qtbot, host, *files, root=None):
    [peer] = client.find("host")
    answer = in_background(client.open_files, peer, root or host.root, files)
    while not answer.done():
        host.idle()
        qtbot.wait(5)
    return answer.result()


def write_dna(bench):
    root = bench.project.root
    bench.save(samples.part("Coat", bench.save_rig()))
    (root / "Test.config.wsk").write_text(CONFIG)
    (root / "Coat.item.wsk").write_text(ITEM.format("Top", '<Version mesh="Coat.gamex.glb"/>'))
    (dna := root / "Ada.item.wsk").write_text(ITEM.format("Human", '<Set slot="Top" item="Coat.item.wsk"/>'))
    return dna


def test_a_host_opens_what_the_stage_sends_keeps_edits_and_sends_its_selection_back(qtbot, host):
    bench = host.bench
    dna, cup = write_dna(bench), bench.save(samples.prop("Cup"))
    host.start()
    host.start()
    assert send(qtbot, host, dna, cup).opened == ["Ada.item.wsk", "Coat.gamex.glb", "Cup.gamex.glb"]
    assert bench.names() == ["Coat", "Cup", "Rig"]

    bench.artist.move_vertex(bench.node("Cup"), 0, NUDGE)
    edited = bench.artist.visible_points(bench.node("Cup"))
    bench.save(replace(samples.prop("Cup"), pieces=samples.breakable("Cup").pieces))
    answer = send(qtbot, host, cup)
    assert answer.opened == [] and [each.level for each in answer.messages] == ["warning"]
    assert (bench.artist.visible_points(bench.node("Cup")) == edited).all()

    for names, files in (
        ([], [dna]),
        (["Coat", "Rig"], [dna]),
        (["Cup"], [cup]),
        (["Coat", "Cup"], [dna, cup]),
    ):
        bench.host.select(list(map(bench.node, names)))
        with Program(host.root, "stage") as stage:
            told = choose(qtbot, "show_in_stage")
        assert stage.opened == files and ("Export it to see your edits" in told) == ("Cup" in names)


def test_blender_waits_for_a_move_or_a_render_but_not_for_an_add_on(bpy):
    from tannery_blender.linking import is_busy

    def manager(name, is_locked=False):
        window = SimpleNamespace(modal_operators=[SimpleNamespace(bl_idname=name)])
        return SimpleNamespace(windows=[window], is_interface_locked=is_locked)

    assert "modal_operators" in bpy.types.Window.bl_rna.properties
    assert is_busy(manager("TRANSFORM_OT_translate")) and is_busy(manager("RENDER_OT_render", True))
    assert not is_busy(manager("WM_OT_screencast_keys")) and not is_busy(bpy.context.window_manager)


@only_maya
def test_a_host_takes_only_a_project_that_the_user_has_opened(qtbot, host, tmp_path, monkeypatch):
    cup, other = host.bench.save(samples.prop("Cup")), create_project(tmp_path.resolve() / "other").root
    host.start()
    projects.remember(other)
    with pytest.raises(TanneryError, match=r"Maya 2025 opened nothing: it has the project .*Open Project"):
        send(qtbot, host, root=other)
    monkeypatch.setattr(session, "_library", None)
    with pytest.raises(TanneryError, match="it has no project open"):
        send(qtbot, host, cup)
    projects.remember(host.root)
    assert send(qtbot, host, cup).opened == [cup.name] and session.current_project().root == host.root


@only_maya
def test_refusals_and_failures_reach_the_sender_and_leave_the_scene(qtbot, host):
    dna = write_dna(host.bench)
    host.start()
    qtbot.addWidget(dialog := QDialog(modal=True))
    dialog.show()
    with pytest.raises(TanneryError, match="waiting for an answer in a dialog"):
        send(qtbot, host, dna)
    dialog.close()
    dna.write_text("<")
    with pytest.raises(TanneryError, match=r"opened nothing: .*Ada\.item\.wsk:1"):
        send(qtbot, host, dna)
    assert host.bench.names() == [] and "nothing to show" in choose(qtbot, "show_in_stage", errors=1)


@only_maya
def test_the_link_is_off_in_batch_mode_by_choice_and_by_policy(qtbot, host, answers, monkeypatch):
    def listens_after_starting():
        linking.stop_listening()
        host.start()
        return bool(client.find("host"))

    state = sys.modules["maya._engine.interface"].state
    state["batch"] = True
    assert not listens_after_starting()
    assert tannery.serve_link(0) is None and client.find("host")[0].entry.title == "Maya (no window)"
    state["batch"] = False
    for button, is_on in (("Turn It Off", False), ("Turn It On", True)):
        answers.add(asked("The live link is", button))
        choose(qtbot, "live_link")
        assert bool(client.find("host")) == is_on == listens_after_starting()
    monkeypatch.setenv("TANNERY_LINK", "OFF")
    assert not listens_after_starting() and "turned off by TANNERY_LINK" in choose(qtbot, "stage", errors=1)


def test_a_stage_that_dies_as_it_starts_is_explained(qtbot, project, no_host, tmp_path, monkeypatch):
    script = tmp_path / "worker.py"
    script.write_text(
        "import os, sys; sys.exit('no driver; Qt of the host: %s' % os.getenv('QT_PLUGIN_PATH'))"
    )
    monkeypatch.setenv("TANNERY_WORKER", str(program(tmp_path / "python", sys._base_executable, script)))
    monkeypatch.setenv("QT_PLUGIN_PATH", "maya/plugins")
    monkeypatch.setattr(stages, "started", {})
    assert "did not start: no driver; Qt of the host: None" in choose(qtbot, "stage", errors=1)
