"""Placements as instances and helpers, linked to Point helpers that stand for folders."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import pymxs
from pymxs import runtime as rt

from tannery.dcc_helpers import Node
from tannery.dcc_helpers.placing import Folder, Helper, Placement
from tannery.host_kit.stored_notes import notes_text
from tannery_max import bridge, journal, notes, user_properties
from tannery_max.offsets import object_offset
from tannery_max.outline import Entry, Outline, node_of

_OFFSET = ("objectOffsetPos", "objectOffsetRot", "objectOffsetScale")


class Folders:
    """They are known by a note, since the artist may rename or move them."""

    def __init__(self, outline: Outline) -> None:
        noted = (entry for entry in outline.entries.values() if "folder" in entry.notes)
        self._helpers = {tuple(entry.notes["folder"]): entry.node for entry in noted}

    def helper(self, folder: Folder) -> pymxs.Node | None:
        if folder and folder not in self._helpers:
            self._helpers[folder] = node = journal.created(rt.Point(size=0.1 / bridge.space().unit))
            node.name, node.parent = folder[-1], self.helper(folder[:-1])
            node.controller.value = bridge.matrix3(np.eye(4))
            notes.update(node, placed="", folder=folder)
        return self._helpers.get(folder)


def place(placements: Sequence[Placement], folders: Folders) -> list[int]:
    rows: dict[Node | Helper, list[int]] = defaultdict(list)
    for row, each in enumerate(placements):
        rows[each.source].append(row)
    handles: dict[int, int] = {}
    for source, own in rows.items():
        made = _place(source, [placements[row] for row in own], folders)
        handles |= zip(own, rt.tanneryHandles(made), strict=True)
    return [handles[row] for row in range(len(placements))]


def _place(source: Node | Helper, alike: list[Placement], folders: Folders) -> pymxs.MaxArray[pymxs.Node]:
    space, parents = bridge.space(), [folders.helper(each.folder) for each in alike]
    nodes = rt.tanneryNewNodes(source.value if isinstance(source, Helper) else "", len(alike), 1 / space.unit)
    for node in nodes:
        journal.created(node)
    if not isinstance(source, Helper):
        rt.tanneryFollow(nodes, node_of(source))
    rt.tanneryDescribe(
        nodes,
        bridge.array(parents),
        bridge.array(each.name for each in alike),
        bridge.array(notes_text({"placed": each.key}) for each in alike),
        bridge.array(user_properties.as_text(each.properties) for each in alike),
        bridge.array(space.matrices_to_host(np.array([each.transform for each in alike]))[..., :3]),
        notes.definition(),
    )
    return nodes


def follow(followers: Sequence[Entry], source: pymxs.Node) -> None:
    if not followers:
        return
    if not np.array_equal(object_offset(source), object_offset(followers[0].node)):
        for entry, name in itertools.product(followers, _OFFSET):
            journal.assign(entry.node, name, getattr(source, name))
    rt.tanneryFollow(bridge.array(entry.node for entry in followers), source)


def emptied_folders(outline: Outline, doomed: Iterable[Entry]) -> list[Entry]:
    gone = {entry.handle: entry for entry in doomed}
    above = {folder.handle: folder for entry in gone.values() for folder in outline.ancestors(entry)}
    depths = {handle: len(folder.notes.get("folder", ())) for handle, folder in above.items()}
    found = []
    for handle in sorted((handle for handle in depths if depths[handle] > 1), key=lambda h: -depths[h]):
        if all(child.handle in gone for child in outline.children[handle]):
            gone[handle] = above[handle]
            found.append(above[handle])
    return found


def put_away(entries: Iterable[Entry], helper: pymxs.Node | None) -> None:
    for entry in entries:
        if entry.parent is None:
            entry.node.parent = helper
