"""Tannery's menu and shelf in Maya, and the start of its live link."""

from __future__ import annotations

from typing import cast

from maya import cmds, mel, utils
from tannery.ui import glyphs, linking, menu_layout, registry
from tannery.ui.guarding import reporting

MENU = "TanneryMenu"
SHELF = "Tannery"
_OUR_BUTTON = "tannery"
_LETTERS_ON_A_BUTTON = 5


def register() -> None:
    """For start-up: it waits for Maya's window, and does nothing in batch mode."""
    if cmds.about(batch=True):
        return
    if _build_when_idle not in registry.on_change:
        registry.on_change.append(_build_when_idle)
    _build_when_idle()
    linking.start(f"Maya {cmds.about(version=True)}", lambda: utils.executeDeferred(linking.serve))


def _build_when_idle() -> None:
    # Also because Maya may crash if a button is deleted during its own click.
    utils.executeDeferred(_build)


def _build() -> None:
    with reporting():
        _build_menu()
    with reporting():
        _build_shelf()


def _script(command: registry.Command) -> str:
    """Text rather than a function, so that a shelf can save it."""
    return f"import tannery.ui.registry; tannery.ui.registry.run({command.id!a})"


def _icon(command: registry.Command, size: int) -> str:
    return glyphs.png_file(command.icon, size=size).as_posix()


def _build_menu() -> None:
    if cmds.menu(MENU, exists=True):
        cmds.deleteUI(MENU)
    menu = str(cmds.menu(MENU, label="Tannery", parent="MayaWindow", tearOff=True))
    for section in menu_layout.sections():
        parent = menu
        if section.follows_a_line:
            cmds.menuItem(parent=menu, divider=True, dividerLabel="" if section.is_submenu else section.title)
        if section.is_submenu:
            parent = str(cmds.menuItem(parent=menu, label=section.title, subMenu=True, tearOff=True))
        for command in section.commands:
            cmds.menuItem(
                parent=parent,
                label=command.label,
                annotation=command.tooltip,
                image=_icon(command, 32),
                command=_script(command),  # type: ignore[arg-type]
                sourceType="python",
            )


def _build_shelf() -> None:
    """Maya saves shelves, so ours are replaced. Buttons that the artist has added stay."""
    shelf = _loaded_shelf()
    for child in cast("list[str]", cmds.shelfLayout(shelf, query=True, childArray=True) or []):
        button = f"{shelf}|{child}"
        is_button = cmds.objectTypeUI(button) == "shelfButton"
        if is_button and cmds.shelfButton(button, query=True, docTag=True) == _OUR_BUTTON:
            cmds.deleteUI(button)
    for command in (command for command in registry.commands() if command.on_shelf):
        cmds.shelfButton(
            parent=shelf,
            label=command.label,
            annotation=f"{command.label.removesuffix('...')}: {command.tooltip}",
            image1=_icon(command, 32),
            imageOverlayLabel=command.label[:_LETTERS_ON_A_BUTTON] if command.group == "Jobs" else "",
            command=_script(command),  # type: ignore[arg-type]
            sourceType="python",
            docTag=_OUR_BUTTON,
        )


def _loaded_shelf() -> str:
    tabs = mel.eval("global string $gShelfTopLevel; $tanneryShelves = $gShelfTopLevel;")
    shelves = cast("list[str]", cmds.tabLayout(tabs, query=True, childArray=True) or [])
    shelf = f"{tabs}|{SHELF}"
    if SHELF not in shelves:
        mel.eval(f'addNewShelfTab "{SHELF}";')
    elif not cmds.shelfLayout(shelf, query=True, childArray=True):
        # A saved shelf is empty until its tab is first shown.
        mel.eval(f"loadShelf {shelves.index(SHELF) + 1};")
    return shelf
