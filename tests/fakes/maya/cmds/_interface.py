"""Menus, shelves and script jobs."""

from pathlib import Path

from maya._engine import interface
from maya._engine.interface import find, require

_EVENTS = {
    *("SelectionChanged", "DagObjectCreated", "NameChanged", "DragRelease", "RecentCommandChanged"),
    *("Undo", "Redo", "SceneOpened", "NewSceneOpened"),
}


def _checked(flags, known):
    for name, value in flags.items():
        if type(value) is not known.get(name):
            raise TypeError(f"Invalid flag, or invalid arguments for flag '{name}'")
        # Maya would show a question mark.
        if name in ("image", "image1") and not Path(value).is_file():
            raise RuntimeError(f"Pixmap file {value} not found")
    return flags


def menu(name, *, exists=False, parent=None, **flags):
    if exists:
        return bool(find(name, "menu"))
    return (
        require(parent, "window").add("menu", name, **_checked(flags, {"label": str, "tearOff": bool})).path
    )


def menuItem(*, parent, **flags):
    known = dict.fromkeys(("label", "annotation", "image", "command", "sourceType", "dividerLabel"), str)
    known |= dict.fromkeys(("divider", "subMenu", "tearOff"), bool)
    kind = "menu" if flags.get("subMenu") else "menuItem"
    return require(parent, "menu").add(kind, **_checked(flags, known)).path


def shelfButton(name=None, *, query=False, parent=None, **flags):
    if query:
        (flag,) = flags
        return require(name, "shelfButton").flags.get(flag, "")
    known = ("label", "annotation", "image1", "imageOverlayLabel", "command", "sourceType", "docTag")
    flags = _checked(flags, dict.fromkeys(known, str))
    return require(parent, "shelfLayout").add("shelfButton", name, **flags).path


def shelfLayout(name, *, query, childArray):
    return [child.name for child in require(name, "shelfLayout").children] or None


def tabLayout(name, *, query, childArray):
    return [child.name for child in require(name, "tabLayout").children] or None


def objectTypeUI(name):
    return require(name).kind


def deleteUI(name):
    control = require(name)
    if any(each in interface.clicked for each in (control, *control.below())):
        raise SystemError("Assumed: deleting a control during its own command crashes Maya")
    control.parent.children.remove(control)


def scriptJob(*, event):
    name, function = event
    if name not in _EVENTS or not callable(function):
        raise RuntimeError(f'Could not find event named "{name}"')
    interface.jobs.append((name, function))
    return len(interface.jobs)
