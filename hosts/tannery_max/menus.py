"""Tannery's menu in 3ds Max, which has one menu system up to 2024 and another from 2025."""

from __future__ import annotations

import uuid

import pymxs
from pymxs import runtime as rt

from tannery.ui import linking, menu_layout, registry
from tannery.ui.guarding import reporting
from tannery_max import macros, main_thread

TITLE = "Tannery"
_MACRO_TABLE = 647394
_GUIDS = uuid.UUID("6f0d2c1e-54b7-4a39-9c58-7e1b3a90d4c2")
_AT_THE_END = -1


def register() -> None:
    """For start-up: it waits for Max's event loop, and does nothing in 3dsmaxbatch."""
    if rt.maxOps.isInNonInteractiveMode():
        return
    if _build_when_idle not in registry.on_change:
        registry.on_change.append(_build_when_idle)
    _build_when_idle()
    linking.start(f"3ds Max {int(rt.maxVersion()[7])}", lambda: main_thread.defer(linking.serve))


def _build_when_idle() -> None:
    main_thread.defer(_build)


def _build() -> None:
    with reporting():
        _build_menu()
    with reporting():
        from tannery_max import toolbar

        toolbar.fill()


def _build_menu() -> None:
    sections = menu_layout.sections()
    for command in (command for section in sections for command in section.commands):
        macros.define(command)
    if int(rt.maxVersion()[7]) < 2025:
        _fill_menu_man(sections)
        return
    owner = rt.Name("tanneryMenus")
    rt.callbacks.removeScripts(id=owner)
    rt.callbacks.addScript(rt.Name("cuiRegisterMenus"), lambda: _fill_cui_menu(sections), id=owner)
    # Max has built its menus by now. Loading them again calls back.
    manager = rt.maxOps.GetICuiMenuMgr()
    manager.LoadConfiguration(manager.GetCurrentConfiguration())


def _title(command: registry.Command) -> str:
    return command.label.replace("&", "&&")


def _guid(name: str) -> str:
    """The same in every run, since the artist's changes to menus refer to it."""
    return str(uuid.uuid5(_GUIDS, name))


def _fill_cui_menu(sections: list[menu_layout.Section]) -> None:
    with reporting():
        menu = rt.callbacks.notificationParam().mainMenuBar.CreateSubMenu(_guid("menu"), TITLE)
        for section in sections:
            if section.follows_a_line:
                menu.CreateSeparator(_guid(f"line {section.title}"))
            parent = menu.CreateSubMenu(_guid(section.title), section.title) if section.is_submenu else menu
            for command in section.commands:
                name = macros.name_of(command)
                action = f"{name}`{macros.CATEGORY}"
                parent.CreateAction(_guid(name), _MACRO_TABLE, action, title=_title(command))


def _fill_menu_man(sections: list[menu_layout.Section]) -> None:
    menu = _emptied_menu()
    for section in sections:
        parent = menu
        if section.follows_a_line:
            menu.addItem(rt.menuMan.createSeparatorItem(), _AT_THE_END)
        if section.is_submenu:
            parent = rt.menuMan.createMenu(section.title)
            menu.addItem(rt.menuMan.createSubMenuItem(section.title, parent), _AT_THE_END)
        for command in section.commands:
            item = rt.menuMan.createActionItem(macros.name_of(command), macros.CATEGORY)
            item.setTitle(_title(command))
            item.setUseCustomTitle(True)
            parent.addItem(item, _AT_THE_END)
    rt.menuMan.updateMenuBar()


def _emptied_menu() -> pymxs.Menu:
    """Max saves it between runs, and unregistering a menu that is in use corrupts Max's set-up."""
    menu = rt.menuMan.findMenu(TITLE)
    if menu is None:
        menu = rt.menuMan.createMenu(TITLE)
    for position in range(menu.numItems(), 0, -1):
        submenu = menu.getItem(position).getSubMenu()
        menu.removeItemByPosition(position)
        if submenu is not None and submenu.getTitle() in menu_layout.SUBMENUS:
            rt.menuMan.unRegisterMenu(submenu)
    bar = rt.menuMan.getMainMenuBar()
    if TITLE not in (bar.getItem(index + 1).getTitle() for index in range(bar.numItems())):
        bar.addItem(rt.menuMan.createSubMenuItem(TITLE, menu), _AT_THE_END)
    return menu
