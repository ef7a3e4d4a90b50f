"""Placements as transforms that share a shape, or that have a helper's, in groups."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import numpy as np
from maya.api import OpenMaya as om

from maya import cmds
from tannery.dcc_helpers.placing import Folder, Helper, Placement
from tannery.model import Array
from tannery_maya import channels, edits, graph, hierarchy, notes, placement, slots
from tannery_maya.graph import Handle
from tannery_maya.properties import write_properties
from tannery_maya.sharing import Sharing

# The type of shape, its attribute for size, and the value of that for a metre.
_HELPERS = {Helper.BOX: ("implicitBox", "size", 100.0), Helper.AXES: ("locator", "localScale", 50.0)}


class Folders:
    """Groups, known by a note, since the artist may rename or move them."""

    def __init__(self, scope: str | None) -> None:
        noted = ((node, notes.read(node).get("folder")) for node in hierarchy.listed(scope))
        self._groups = {tuple(path): node for node, path in noted if path and not graph.is_referenced(node)}

    def group(self, folder: Folder) -> om.MObject | None:
        if folder and folder not in self._groups:
            self._groups[folder] = node = _create(self.group(folder[:-1]), folder[-1], "")
            notes.write(node, folder=folder)
        return self._groups.get(folder)


def _create(parent: om.MObject | None, name: str, key: str) -> om.MObject:
    node = edits.create_below(parent, "transform", name, edits.current_namespace())
    notes.keep_name(node, name)
    notes.write(node, placed=key)
    return node


def place(placements: Sequence[Placement], folders: Folders) -> list[om.MObject]:
    space, made = graph.space(), []
    turned: dict[bytes, channels.Channels] = {}
    followers: dict[Handle, list[om.MObject]] = defaultdict(list)
    for each in placements:
        made.append(node := _create(folders.group(each.folder), each.name, each.key))
        matrix = space.matrices_to_host(each.transform)
        # A level has few different turns.
        if (turn := matrix[:3].tobytes()) not in turned:
            turned[turn] = channels.at_rest(node).placed(matrix, with_shear=False)
        rest = replace(turned[turn], translate=matrix[3, :3])
        for name in channels.KEYED.values():
            _fill(node, name, getattr(rest, name))
        if each.properties:
            write_properties(node, each.properties)
        if isinstance(each.source, Helper):
            kind, attribute, size = _HELPERS[each.source]
            shape = edits.create_below(node, kind, f"{graph.name_of(node)}Shape", graph.namespace_of(node))
            _fill(shape, attribute, np.full(3, size))
        else:
            followers[Handle(graph.node_of(each.source))].append(node)
    for source, nodes in followers.items():
        _attach(source.node, nodes)
    return made


def _fill(node: om.MObject, name: str, values: Array) -> None:
    for port, value in zip(graph.parts(graph.plug(node, name)), values.tolist(), strict=True):
        port.setDouble(value)


def _attach(source: om.MObject, nodes: Sequence[om.MObject]) -> None:
    path = graph.mesh_path(source)
    assert path is not None
    # The instances would be hidden along with the shape.
    if not graph.plug(path.node(), "visibility").asBool():
        edits.set_numbers(graph.plug(path.node(), "visibility"), [True])
        edits.set_numbers(graph.plug(source, "visibility"), [False])
    shape, parents = path.fullPathName(), list(map(graph.command_name, nodes))
    _run(
        partial(cmds.parent, shape, name, addObject=True, shape=True, noConnections=True) for name in parents
    )
    # In Maya each instance has materials of its own.
    groups, faces = graph.shading_groups(path)
    shapes, used = _shape_paths(nodes), np.unique(faces).tolist()
    for index in (index for index in used if index >= 0):
        own = np.flatnonzero(faces == index)
        members = (
            shapes if len(used) == 1 else [part for one in shapes for part in slots.face_ranges(one, own)]
        )
        edits.command(partial(cmds.sets, *members, edit=True, forceElement=graph.command_name(groups[index])))


def _shape_paths(nodes: Iterable[om.MObject]) -> list[str]:
    return [path.fullPathName() for node in nodes if (path := graph.mesh_path(node)) is not None]


def _detach(nodes: Iterable[om.MObject]) -> None:
    """The last first, so that the numbers of the others stay."""
    _run(partial(cmds.parent, path, removeObject=True, shape=True) for path in _shape_paths(nodes)[::-1])


def _run(commands: Iterable[Callable[[], object]]) -> None:
    selection, waiting = om.MGlobal.getActiveSelectionList(), list(commands)
    if waiting:
        edits.command(lambda: [command() for command in waiting])
        om.MGlobal.setActiveSelectionList(selection)


@contextmanager
def carried_over(source: om.MObject) -> Iterator[None]:
    """Around a change of its shape or its materials."""
    followers = Sharing().instances_of(source)
    _detach(followers)
    yield
    if followers:
        _attach(source, followers)


def relink(nodes: Sequence[om.MObject], source: om.MObject) -> None:
    old_slots = slots.read_slots(nodes[0])[0]
    _detach(nodes)
    _attach(source, nodes)
    slots.retire(old_slots)


def release(nodes: Sequence[om.MObject]) -> list[om.MObject]:
    """Those that go when these are deleted. None of them shares a shape with a source any more."""
    sharing = Sharing()
    doomed = graph.distinct([*nodes, *(each for node in nodes for each in sharing.instances_of(node))])
    _detach([node for node in doomed if sharing.source_of(node) is not None])
    return doomed


def folders_of(nodes: Iterable[om.MObject]) -> list[Handle]:
    """Innermost first, and without the outermost."""
    above = graph.distinct(each for node in nodes for each in graph.ancestors(node))
    depths = {Handle(node): len(notes.read(node).get("folder", ())) for node in above}
    return sorted((each for each in depths if depths[each] > 1), key=lambda each: -depths[each])


def remove_if_empty(folders: Iterable[Handle]) -> None:
    for folder in folders:
        if folder.exists and not om.MFnDagNode(folder.node).childCount():
            edits.delete([folder.node])


def put_away(nodes: Iterable[om.MObject], group: om.MObject | None) -> None:
    for node in nodes:
        if graph.parent_of(node) is None:
            placement.move_below(node, group)
