"""The Tannery menu, the sidebar and the entries in File > Import and Export. Qt loads at the first click."""

from __future__ import annotations

import atexit
import functools
import sys
from collections.abc import Iterable
from typing import Any

import bpy

from tannery.errors import TanneryError
from tannery.ui import menu_layout, registry, require_qt
from tannery.ui.registry import Command
from tannery_blender import icons, linking

_IMPORTS = ("import_assets", "load_dna", "apply_take")
_EXPORTS = ("export_selected", "save_as", "build", "save_rig_motion")
_OPEN_IN_SIDEBAR = ("Jobs", "Assets", "Characters", "Animation")
# They have timers, once something has loaded them.
_LISTENERS = ("tannery_blender.windows", "tannery_blender.main_thread")

_types: Any = bpy.types
_registered: list[Any] = []


class TANNERY_OT_run(bpy.types.Operator):
    """Run one of Tannery's commands"""

    # Without "UNDO": most commands leave the scene alone, and the others push a step under their own name.
    bl_idname = "tannery.run"
    bl_label = "Tannery"
    command: bpy.props.StringProperty(options={"HIDDEN", "SKIP_SAVE"})  # type: ignore[valid-type]

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        command = registry.find(properties.command)
        return command.tooltip if command else ""

    def invoke(self, context: Any, event: Any) -> set[Any]:
        """After the menu has closed, which would otherwise stay drawn behind a dialog."""
        return self._run(is_click=True)

    def execute(self, context: Any) -> set[Any]:
        return self._run(is_click=False)

    def _run(self, is_click: bool) -> set[Any]:
        try:
            require_qt()
            from tannery_blender import windows

            (windows.run_soon if is_click else windows.run)(self.command)
        # Without Qt there are no notifications to say so.
        except TanneryError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class TANNERY_MT_main(bpy.types.Menu):
    bl_label = "Tannery"

    def draw(self, context: Any) -> None:
        # Another host may have pinned a job.
        _sections.cache_clear()
        layout: Any = self.layout
        for section in _sections():
            if section.follows_a_line:
                layout.separator()
            if section.is_submenu:
                layout.menu(_submenu_name(section.title))
            else:
                _add_buttons(layout, section.commands)


class TANNERY_PT_sidebar(bpy.types.Panel):
    bl_label = "Tannery"
    bl_category = "Tannery"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        tools, *others = _sections()
        large = layout.column(align=True)
        large.scale_y = 1.4
        _add_buttons(large, tools.commands)
        for section in sorted(others, key=lambda section: section.title != "Jobs"):
            is_closed = section.title not in _OPEN_IN_SIDEBAR
            header, body = layout.panel(f"tannery {section.title}", default_closed=is_closed)
            header.label(text=section.title)
            if body:
                _add_buttons(body.column(align=True), section.commands)


def register() -> None:
    if _registered:
        return
    submenus = map(_submenu, menu_layout.SUBMENUS)
    for kind in (TANNERY_OT_run, *submenus, TANNERY_MT_main, TANNERY_PT_sidebar):
        bpy.utils.register_class(kind)
        _registered.append(kind)
    for menu, draw in _ADDITIONS.items():
        getattr(_types, menu).append(draw)
    registry.on_change.append(_refresh)
    for module in filter(None, map(sys.modules.get, _LISTENERS)):
        module.listen()
    linking.listen()


@atexit.register
def unregister() -> None:
    """Blender also calls it as it quits. bpy as a module does not, and would then never exit."""
    if not _registered:
        return
    linking.stop_listening()
    for module in filter(None, map(sys.modules.get, _LISTENERS)):
        module.stop_listening()
    registry.on_change.remove(_refresh)
    for menu, draw in _ADDITIONS.items():
        getattr(_types, menu).remove(draw)
    while _registered:
        bpy.utils.unregister_class(_registered.pop())
    icons.release()
    _sections.cache_clear()


@functools.cache
def _sections() -> list[menu_layout.Section]:
    """Kept, since the sidebar is drawn whenever the mouse moves over it."""
    return menu_layout.sections()


def _refresh() -> None:
    _sections.cache_clear()
    context: Any = bpy.context
    for window in context.window_manager.windows:
        for area in window.screen.areas:
            area.tag_redraw()


def _add_buttons(layout: Any, commands: Iterable[Command], label: str = "{}") -> None:
    layout.operator_context = "INVOKE_DEFAULT"
    for command in commands:
        text, icon = label.format(command.label), icons.icon_id(command.icon)
        button = layout.operator(TANNERY_OT_run.bl_idname, text=text, translate=False, icon_value=icon)
        button.command = command.id


def _submenu_name(group: str) -> str:
    return f"TANNERY_MT_{group.lower().replace(' ', '_')}"


def _submenu(group: str) -> type:
    def draw(menu: Any, _context: Any) -> None:
        for section in _sections():
            if section.title == group:
                _add_buttons(menu.layout, section.commands)

    return type(_submenu_name(group), (bpy.types.Menu,), {"bl_label": group, "draw": draw})


def _draw_in_top_bar(menu: Any, _context: Any) -> None:
    menu.layout.menu(TANNERY_MT_main.__name__)


def _draw_imports(menu: Any, _context: Any) -> None:
    _add_buttons(menu.layout.column(), filter(None, map(registry.find, _IMPORTS)), "Tannery: {}")


def _draw_exports(menu: Any, _context: Any) -> None:
    _add_buttons(menu.layout.column(), filter(None, map(registry.find, _EXPORTS)), "Tannery: {}")


_ADDITIONS = {
    "TOPBAR_MT_editor_menus": _draw_in_top_bar,
    "TOPBAR_MT_file_import": _draw_imports,
    "TOPBAR_MT_file_export": _draw_exports,
}
