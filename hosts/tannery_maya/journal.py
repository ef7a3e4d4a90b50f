"""Transactions. Each edit is recorded with its reverse, and all enter Maya's undo queue as one command.

Rolling back does not go through that queue, so it also works with undo off, inside a script's own undo
chunk, and for an inner transaction alone.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from maya.api import OpenMaya as om

from maya import cmds
from tannery.errors import TanneryError

COMMAND = "tanneryEdit"
_PLUGIN = Path(__file__).with_name("tannery_undo.py")


class Step(NamedTuple):
    redo: Callable[[], object]
    undo: Callable[[], object]


_open: list[list[Step]] = []
# For the plug-in's command to take, since a command's arguments can only be text and numbers.
finished: list[list[Step]] = []


def record(redo: Callable[[], object], undo: Callable[[], object]) -> None:
    """For an edit that has just been made."""
    _open[-1].append(Step(redo, undo))


def apply(modifier: om.MDGModifier) -> None:
    try:
        modifier.doIt()
    except RuntimeError:
        modifier.undoIt()
        raise
    record(modifier.doIt, modifier.undoIt)


@contextmanager
def undo_queue(on: bool) -> Iterator[bool]:
    """Gives whether it was on. What is in the queue stays."""
    before = bool(cmds.undoInfo(query=True, state=True))
    cmds.undoInfo(stateWithoutFlush=on)
    try:
        yield before
    finally:
        cmds.undoInfo(stateWithoutFlush=before)


@contextmanager
def transaction(label: str = "Tannery", keep: bool = True) -> Iterator[None]:
    """Without `keep`, it is taken back in any case: that is for reading the scene in another state."""
    selection, modified = om.MGlobal.getActiveSelectionList(), bool(cmds.file(query=True, modified=True))
    steps: list[Step] = []
    kept = False
    with undo_queue(False) as undoable:
        if undoable and keep:
            _load_plugin()
        _open.append(steps)
        try:
            yield
            kept = keep
        finally:
            _open.pop()
            if not kept:
                for step in reversed(steps):
                    step.undo()
                if keep:
                    om.MGlobal.setActiveSelectionList(selection)
                cmds.file(modified=modified)
    if not (kept and steps):
        return
    if _open:
        _open[-1] += steps
        return
    cmds.file(modified=True)
    if undoable:
        finished.append([Step(lambda: None, lambda: om.MGlobal.setActiveSelectionList(selection)), *steps])
        # The chunk only gives the step its name in the Edit menu.
        with chunk(label):
            getattr(cmds, COMMAND)()


@contextmanager
def chunk(label: str) -> Iterator[None]:
    cmds.undoInfo(openChunk=True, chunkName=label)
    try:
        yield
    finally:
        cmds.undoInfo(closeChunk=True)


def _load_plugin() -> None:
    if cmds.pluginInfo(_PLUGIN.stem, query=True, loaded=True):
        return
    try:
        cmds.loadPlugin(_PLUGIN.as_posix(), quiet=True)
    except RuntimeError as error:
        fix = "Allow it when Maya asks, or add its folder under Preferences > Security > Plug-ins."
        raise TanneryError(f"Maya did not load Tannery's undo plug-in ({error})", _PLUGIN, fix=fix) from error
