"""Undo, units, namespaces, plug-ins and the file."""

import runpy
from pathlib import Path

from maya._api.objects import Data, MObject
from maya._engine import curves, graph, interface
from maya._engine.graph import scene
from maya.cmds._command import CENTIMETRES, RADIANS, enqueue, undoable


def about(*, version=False, batch=False):
    return "2025" if version else batch and interface.state["batch"]


def autoKeyframe(*, query=False, state):
    if not query:
        scene().state["auto key"] = state
    return scene().state.get("auto key", False)


def undoInfo(
    *,
    query=False,
    state=None,
    stateWithoutFlush=None,
    openChunk=False,
    closeChunk=False,
    chunkName="",
    undoQueueEmpty=False,
):
    current = scene()
    if query:
        return not current.undo_queue if undoQueueEmpty else current.undo_on
    if state is False:
        current.undo_queue, current.redo_queue = [], []
    if state is not None or stateWithoutFlush is not None:
        current.undo_on = bool(state or stateWithoutFlush)
    if openChunk:
        current.open_chunks.append([])
    if closeChunk:
        enqueue(current.open_chunks.pop())
    return None


def _replay(source, target, backwards):
    current = scene()
    if not current.undo_on or current.open_chunks or not source:
        raise RuntimeError("Undo is off or unavailable, or there are no more commands")
    target.append(steps := source.pop())
    current.undo_on = False
    try:
        for step in steps[:: -1 if backwards else 1]:
            step[backwards]()
    finally:
        current.undo_on = True


def undo():
    _replay(scene().undo_queue, scene().redo_queue, True)


def redo():
    _replay(scene().redo_queue, scene().undo_queue, False)


@undoable
def currentUnit(*, query=False, linear=None, angle=None, time=None):
    for key, unit, known in (
        ("linear", linear, CENTIMETRES),
        ("angle", angle, RADIANS),
        ("time", time, curves.RATES),
    ):
        if unit and query:
            return scene().state[key]
        if unit and unit not in known:
            raise RuntimeError(f"Invalid unit: {unit}")
        if unit:
            scene().put(scene().state, key, unit)
    return None


@undoable
def upAxis(*, query=False, axis):
    return scene().state["up"] if query else scene().put(scene().state, "up", {"y": "y", "z": "z"}[axis])


@undoable
def currentTime(time=None, *, query=False):
    rate = curves.RATES[scene().state["time"]]
    if not query:
        scene().go_to(time / rate)
    return scene().state["seconds"] * rate


def file(*, query=False, modified=None, newFile=False, force=False):
    if newFile:
        if scene().modified and not force:
            raise RuntimeError("Unsaved changes.")
        old, graph._scene = scene(), graph._new_scene()
        scene().plugins, scene().available_plugins, scene().idle = (
            old.plugins,
            old.available_plugins,
            old.idle,
        )
        scene().state["workspace"] = old.state["workspace"]
        for node in old.nodes:
            node.in_scene = False
        interface.send("NewSceneOpened")
        return "untitled"
    if not query:
        scene().modified = modified
    return scene().modified


@undoable
def namespace(
    *, addNamespace=None, setNamespace=None, exists=None, removeNamespace=None, deleteNamespaceContent=False
):
    current = scene()
    text = addNamespace or setNamespace or exists or removeNamespace
    name = text[1:] if text.startswith(":") else f"{current.state['namespace']}:{text}".lstrip(":")
    if exists:
        return name in current.namespaces
    if (name in current.namespaces) == bool(addNamespace):
        raise RuntimeError(f"The namespace '{name}' is already in use, or does not exist")
    if addNamespace:
        current.put(current.namespaces, name, True)
    elif setNamespace:
        current.put(current.state, "namespace", name)
    else:
        content = [node for node in current.nodes if node.name.startswith(f"{name}:")]
        if name == current.state["namespace"] or (content and not deleteNamespaceContent):
            raise RuntimeError(f"The namespace '{name}' is current, or is not empty")
        for node in content:
            if node.in_scene:
                current.delete(node)
        current.put(current.namespaces, name)
    return name


def loadPlugin(path, *, quiet=False):
    """A Python plug-in is run as a script of its own, not imported from its package."""
    current, name = scene(), Path(path).stem
    if name in current.plugins:
        return None
    if path in current.available_plugins:
        current.plugins[name] = {}
    elif Path(path).is_file():
        script = runpy.run_path(path)
        if "maya_useNewAPI" not in script or "uninitializePlugin" not in script:
            raise RuntimeError(f"{name} is not a plug-in for API 2.0")
        script["initializePlugin"](MObject._of(Data("plugin", name)))
        current.plugins[name] = script
    else:
        raise RuntimeError(f'Plug-in, "{path}", was not found on MAYA_PLUG_IN_PATH.')
    return [name]


def pluginInfo(name, *, query, loaded):
    return query and loaded and Path(name).stem in scene().plugins


def workspace(*, expandName):
    return (
        expandName if Path(expandName).is_absolute() else (scene().state["workspace"] / expandName).as_posix()
    )
