"""Blender's menus and shell. What only a window shows is left to tests/real_window."""

import ctypes
import os
import subprocess
import sys
import types

import bpy as blender
import pytest
from qtpy.QtCore import QRect, QTimer
from qtpy.QtWidgets import QApplication, QWidget

import tannery
from blender_scenes import arm, cube, skinned_ball
from tannery.dcc_helpers import current_host
from tannery.ui import registry, screens
from tannery_blender import changes, look, menus, rna, stacking, undo, windows

pytestmark = pytest.mark.blender


class Layout:
    """Without a window Blender draws nothing. This takes only the keywords that its layouts have."""

    def __init__(self):
        self.buttons = []

    def __getattr__(self, name):
        parameters = blender.types.UILayout.bl_rna.functions[name].parameters

        def call(*arguments, **keywords):
            assert set(keywords) <= set(parameters.keys())
            if name == "menu":
                getattr(blender.types, arguments[0]).draw(types.SimpleNamespace(layout=self), None)
            if name == "operator":
                assert arguments == ("tannery.run",)
                self.buttons.append(types.SimpleNamespace(**keywords))
                return self.buttons[-1]
            return (self, self) if name == "panel" else self

        return call


def drawn(draw):
    draw(types.SimpleNamespace(layout=(layout := Layout())), None)
    return {button.command: button.text for button in layout.buttons}


def added_to(menu):
    functions = getattr(getattr(blender.types, menu).draw, "_draw_funcs", [])
    return [function for function in functions if function.__module__ == menus.__name__]


@pytest.fixture
def registered(bpy):
    menus.register()
    menus.register()
    yield
    menus.unregister()
    windows.listen()


@pytest.fixture
def shell(registered):
    """Lists each scene change that it announces."""
    heard, shell = [], windows.create_shell()
    before = vars(shell).copy()
    shell.start(lambda: heard.append(True))
    yield heard
    shell.timer.stop()
    menus.unregister()
    vars(shell).clear()
    vars(shell).update(before)


@pytest.fixture
def undo_steps(bpy, monkeypatch):
    """Blender has no undo without a window."""

    def undo_push(message):
        steps.append(message)

    steps, undo_push.poll = [], lambda: bpy.context.window is not None
    ops = types.SimpleNamespace(ed=types.SimpleNamespace(undo_push=undo_push))
    monkeypatch.setattr(undo, "rna", types.SimpleNamespace(BACKGROUND=False, ops=ops))
    return steps


def test_the_menu_and_the_sidebar_have_every_command_and_follow_pinned_jobs(registered, root):
    [top_bar] = added_to("TOPBAR_MT_editor_menus")
    for is_pinned in (True, False):
        registry.pin_job(root / "Wälk {0}.job.toml", is_pinned)
        wanted = {command.id: command.label for command in registry.commands()}
        assert ("Wälk {0}" in wanted.values()) == is_pinned
        assert drawn(blender.types.TANNERY_PT_sidebar.draw) == wanted
        assert list(drawn(top_bar).items()) == list(wanted.items())
    tooltip = menus.TANNERY_OT_run.description(None, types.SimpleNamespace(command="restore"))
    assert tooltip == registry.find("restore").tooltip


def test_file_import_and_export_have_their_entries(registered):
    [imports], [exports] = added_to("TOPBAR_MT_file_import"), added_to("TOPBAR_MT_file_export")
    assert list(drawn(imports)) == ["import_assets", "load_dna", "apply_take"]
    assert list(drawn(exports)) == ["export_selected", "save_as", "build", "save_rig_motion"]


def test_unregistering_leaves_nothing_and_registering_resumes(bpy, shell):
    menus.unregister()
    assert [name for name in dir(bpy.types) if name.startswith("TANNERY")] == []
    assert [added_to(f"TOPBAR_MT_{name}") for name in ("editor_menus", "file_import", "file_export")] == [
        []
    ] * 3
    assert not any(each.__module__ == menus.__name__ for each in registry.on_change)
    assert not any(each.__module__ == changes.__name__ for each in bpy.app.handlers.load_post)
    assert not bpy.app.timers.is_registered(windows.pump)
    menus.register()
    assert bpy.app.timers.is_registered(windows.pump)


def test_a_click_runs_its_command_in_a_later_turn(bpy, shell, qtbot, monkeypatch):
    monkeypatch.setattr(registry, "run", (ran := []).append)
    windows.run_soon("restore")
    assert ran == []
    qtbot.waitUntil(lambda: windows.pump() > 0 and ran == ["restore"])
    assert bpy.ops.tannery.run(command="lock") == {"FINISHED"} and ran == ["restore", "lock"]


def test_bpy_exits_with_the_menus_and_a_window_left_open():
    code = (
        "import bpy, tannery_blender.menus as m; m.register(); bpy.ops.tannery.run(command='notifications')"
    )
    assert subprocess.run([sys.executable, "-c", code], timeout=120).returncode == 0


def test_without_qt_blender_itself_says_so(bpy, registered, monkeypatch):
    monkeypatch.setitem(sys.modules, "qtpy.QtWidgets", None)
    with pytest.raises(RuntimeError, match="run 'tannery install blender' again"):
        bpy.ops.tannery.run(command="wolfskin")


def test_changes_are_announced_even_in_a_new_scene_but_reading_is_not(bpy, shell, qtbot):
    def is_announced():
        shell.clear()
        bpy.context.view_layer.update()
        windows.create_shell().timer.timeout.emit()
        return bool(shell)

    bpy.ops.wm.read_homefile(use_empty=True)
    assert is_announced() and bpy.app.timers.is_registered(windows.pump)
    ball = skinned_ball(bpy, arm(bpy))
    assert is_announced()
    current_host().read_piece(current_host().handle(ball), None)
    assert not is_announced()
    ball.select_set(not ball.select_get())
    current_host().read_piece(current_host().handle(ball), None)
    assert is_announced()


def test_one_turn_is_one_undo_step_and_is_not_entered_twice(bpy, undo_steps):
    host, turns = current_host(), []
    nodes = [host.handle(cube(bpy, name)) for name in ("Crate", "Box")]

    def click():
        for node in nodes:
            with host.transaction(f"Hide {node.name}"):
                host.set_visible(node, False)
        QTimer.singleShot(0, lambda: turns.append("next"))
        windows.pump()
        turns.append("this")

    windows.pump()
    assert undo_steps == []
    QTimer.singleShot(0, click)
    windows.pump()
    windows.pump()
    assert (undo_steps, turns) == (["Hide Crate"], ["this", "next"])


def test_scene_work_finds_a_window_when_qt_is_called_without_one(bpy, undo_steps):
    cube(bpy, "Crate")
    bpy.ops.object.mode_set(mode="EDIT")
    with bpy.context.temp_override(window=None):
        [file] = tannery.export_selected()
        current_host().select([])
        assert rna.context.window is None
    assert (file.name, bpy.context.mode, len(undo_steps)) == ("Crate.gamex.glb", "OBJECT", 1)


def test_the_pump_deletes_what_was_left_for_later(bpy):
    widget, gone = QWidget(), []
    widget.destroyed.connect(lambda: gone.append(True))
    widget.deleteLater()
    windows.pump()
    assert gone


def test_qt_follows_the_theme_and_the_scale(bpy):
    palette, font = QApplication.palette(), QApplication.font()
    preferences = bpy.context.preferences
    try:
        look.follow()
        size = QApplication.font().pointSizeF()
        preferences.themes[0].properties.space.back[:3] = (1, 0.8, 0.6)
        preferences.view.ui_scale = 1.5
        look.follow()
        assert QApplication.palette().window().color().name() == "#ffcc99"
        assert QApplication.font().pointSizeF() == pytest.approx(size * 1.5)
    finally:
        QApplication.setPalette(palette)
        QApplication.setFont(font)
        bpy.ops.wm.read_factory_settings(use_empty=True)


def test_blenders_window_is_measured_from_the_bottom():
    height = QApplication.primaryScreen().geometry().height()
    assert windows.on_screen(10, 20, 300, 200) == QRect(10, height - 220, 300, 200)


def test_on_windows_the_owner_is_this_blenders_main_window():
    # From front to back: another Blender, this one's Preferences, and its main window.
    processes, owners = {1: os.getpid() + 1, 2: os.getpid(), 3: os.getpid()}, {2: 3}

    def process_of(window, answer):
        ctypes.cast(answer, ctypes.POINTER(ctypes.c_ulong))[0] = processes[window]

    user32 = types.SimpleNamespace(
        FindWindowExW=lambda _parent, after, kind, _title: {None: 1, 1: 2, 2: 3}.get(after),
        GetWindowThreadProcessId=process_of,
        GetWindow=lambda window, relation: {4: owners}[relation].get(window),
        SetWindowLongPtrW=lambda window, index, owner: {-8: owners}[index].update({window: owner}),
    )
    stacking.own_on_windows(user32, 9)
    assert owners == {2: 3, 9: 3}


def test_no_screen_is_an_error_and_not_the_end_of_blender(monkeypatch):
    monkeypatch.setattr(screens, "sys", types.SimpleNamespace(platform="linux"))
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(tannery.TanneryError, match="there is no screen"):
        screens.new_application()
