"""The scene's hierarchy, and the skeletons in it. In Max any node can be a bone, so they have to be found."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import pymxs
from pymxs import runtime as rt

from tannery.dcc_helpers import Node, NodeInfo
from tannery.errors import TanneryError
from tannery.host_kit.instances import find_sources
from tannery.host_kit.stored_notes import notes_in
from tannery.model import Json
from tannery.model.asset import UniqueNames
from tannery_max import bridge, notes

_BONES = {"bonegeometry", "bone", "biped_object", "catbone", "hubobject"}
_HELPERS = {"dummy", "point"}
_VALUES_A_NODE = 13


@dataclass(frozen=True)
class Entry:
    node: pymxs.Node
    handle: int  # unique in this run of Max
    saved_handle: int  # unique in its scene, and saved with it
    parent: int | None
    name: str
    base_class: str
    controller_class: str
    is_mesh: bool
    is_group_head: bool
    notes: Json
    layers: tuple[str, ...]
    bones: list[int]  # of its topmost Skin
    base: int  # the handle of its base object, which instances share

    @property
    def role(self) -> str | None:
        """Of a helper that Tannery made: "skeleton", "joint" or "group"."""
        return self.notes.get("role")


@dataclass(frozen=True)
class Rig:
    """One skeleton. Without a holder, its first root joint stands for it."""

    holder: Entry | None
    joints: dict[str, Entry]  # by unique name, parents first

    @property
    def members(self) -> list[Entry]:
        return [*filter(None, [self.holder]), *self.joints.values()]

    @property
    def top(self) -> Entry:
        return self.members[0]

    @property
    def names(self) -> dict[int, str]:
        return {entry.handle: name for name, entry in self.joints.items()}


def _entry(values: list[Any]) -> Entry:
    node, handle, saved, parent, name, base, controller, is_mesh, is_head, text, layers, bones, shared = (
        values
    )
    folder = tuple(layer for layer in reversed(list(layers)) if layer != "0")
    classes = base.lower(), controller.lower()
    noted = notes_in(text)
    return Entry(
        node, handle, saved, parent, name, *classes, is_mesh, is_head, noted, folder, list(bones), shared
    )


def node_of(handle: Node) -> pymxs.Node:
    node = rt.getAnimByHandle(handle) if isinstance(handle, int) else None
    if node is None or not rt.isValidNode(node):
        raise TanneryError("a node is no longer in the scene", fix="Run the command again.")
    return node


class Outline:
    def __init__(self, nodes: Iterable[pymxs.Node]) -> None:
        values = list(rt.tanneryOutline(bridge.array(nodes), notes.definition()))
        rows = (values[at : at + _VALUES_A_NODE] for at in range(0, len(values), _VALUES_A_NODE))
        self.entries = {entry.handle: entry for entry in map(_entry, rows)}
        self.children: dict[int | None, list[Entry]] = defaultdict(list)
        for entry in self.entries.values():
            self.children[entry.parent].append(entry)
        self.rigs = {member.handle: rig for rig in self._find_rigs() for member in rig.members}
        oldest_first = sorted(self.entries.values(), key=lambda entry: entry.saved_handle)
        marked = {entry.handle for entry in oldest_first if "placed" in entry.notes}
        # Of the instances that were placed.
        self.sources = find_sources({each.handle: each.base for each in oldest_first if each.is_mesh}, marked)

    def entry(self, handle: Node) -> Entry:
        return self.entries[rt.getHandleByAnim(node_of(handle))]

    def parent(self, entry: Entry) -> Entry | None:
        return None if entry.parent is None else self.entries.get(entry.parent)

    def ancestors(self, entry: Entry) -> Iterator[Entry]:
        above = self.parent(entry)
        while above:
            yield above
            above = self.parent(above)

    def rig(self, handle: Node) -> Rig:
        entry = self.entry(handle)
        if entry.handle not in self.rigs:
            raise TanneryError(f"'{entry.name}' is not part of a skeleton", fix="Choose one of its bones.")
        return self.rigs[entry.handle]

    def skin_rig(self, entry: Entry) -> Rig | None:
        return next((self.rigs[bone] for bone in entry.bones if bone in self.rigs), None)

    def skinned_to(self, rig: Rig) -> list[Entry]:
        return [entry for entry in self.entries.values() if self.skin_rig(entry) is rig]

    def family(self, entry: Entry) -> list[Entry]:
        """All of a skeleton's nodes, or else just the one."""
        return self.rigs[entry.handle].members if entry.handle in self.rigs else [entry]

    def stand_in(self, handle: int) -> int:
        """A joint is known to the pipeline as its skeleton."""
        return self.rigs[handle].top.handle if handle in self.rigs else handle

    def instances_of(self, handles: Container[int]) -> list[Entry]:
        return [self.entries[handle] for handle, source in self.sources.items() if source in handles]

    def kind(self, entry: Entry) -> Literal["mesh", "group", "skeleton", "other"]:
        if entry.handle in self.rigs:
            return "skeleton"
        if entry.handle in self.sources or ("placed" in entry.notes and not entry.is_mesh):
            return "other"
        if entry.is_mesh and entry.base_class not in _BONES:
            return "mesh"
        return "group" if entry.base_class in _HELPERS else "other"

    def infos(self) -> dict[Node, NodeInfo]:
        found: dict[Node, NodeInfo] = {}
        for handle, entry in self.entries.items():
            if self.stand_in(handle) != handle:
                continue
            kind, above = self.kind(entry), self.parent(entry)
            skinned = self.skin_rig(entry) if kind == "mesh" else None
            joints = (other.handle for other in self.ancestors(entry) if self.is_joint(other))
            hangs_from = None if kind == "skeleton" else next(map(self.stand_in, joints), None)
            skeleton = skinned.top.handle if skinned else hangs_from
            parent = self.stand_in(above.handle) if above else None
            found[handle] = NodeInfo(
                entry.name,
                kind,
                parent,
                skeleton,
                bool(skinned),
                entry.layers,
                entry.notes.get("placed"),
                self.sources.get(handle),
            )
        return found

    def is_joint(self, entry: Entry) -> bool:
        return entry.handle in self.rigs and self.rigs[entry.handle].holder is not entry

    def _find_rigs(self) -> Iterator[Rig]:
        used = {bone for entry in self.entries.values() for bone in entry.bones}
        seeds = {
            handle
            for handle, entry in self.entries.items()
            if handle in used
            or entry.role == "joint"
            or (entry.base_class in _BONES and entry.controller_class != "footsteps")
        }
        tops = {handle: handle for handle, entry in self.entries.items() if entry.role == "skeleton"}
        for seed in seeds:
            chain = self._chain(self.entries[seed], seeds)
            tops |= dict.fromkeys(chain, chain[-1])
        for seed in seeds:
            tops |= dict.fromkeys(self._ends(self.entries[seed], tops), tops[seed])
        for entry in self.entries.values():
            # Chains with no common parent are one skeleton if one Skin uses them.
            roots = {tops[bone] for bone in entry.bones if bone in tops}
            if len(loose := {top for top in roots if self.entries[top].role != "skeleton"}) > 1:
                tops = {handle: min(loose) if top in loose else top for handle, top in tops.items()}
        members = defaultdict(list)
        for handle, top in tops.items():
            members[top].append(self.entries[handle])
        for top, entries in members.items():
            has_one_root = sum(entry.parent not in tops for entry in entries) == 1
            holds = self.entries[top].role == "skeleton" or (top not in seeds and has_one_root)
            holder = self.entries[top] if holds else None
            yield Rig(holder, self._in_order([entry for entry in entries if entry is not holder]))

    def _chain(self, entry: Entry, seeds: set[int]) -> list[int]:
        """From a bone up to the top of its skeleton."""
        chain = [entry]
        for above in self.ancestors(entry):
            is_outside = above.is_mesh or above.is_group_head or above.role == "group"
            if chain[-1].role == "skeleton" or (is_outside and above.handle not in seeds):
                break
            chain.append(above)
        return [link.handle for link in chain]

    def _ends(self, entry: Entry, known: dict[int, int]) -> list[int]:
        """Nubs and sockets: helpers below a bone that hold nothing but helpers."""
        found = []
        for child in (child for child in self.children[entry.handle] if child.handle not in known):
            family = [child]
            for member in family:
                family += self.children[member.handle]
            if all(member.base_class in _HELPERS and not member.role for member in family):
                found += [member.handle for member in family]
        return found

    def _in_order(self, joints: list[Entry]) -> dict[str, Entry]:
        members, ordered = {entry.handle for entry in joints}, {}
        for entry in sorted(
            joints, key=lambda entry: (entry.notes.get("order", len(members)), entry.saved_handle)
        ):
            for link in [*reversed(list(self.ancestors(entry))), entry]:
                if link.handle in members:
                    ordered[link.handle] = link
        names = UniqueNames()
        return {names.take(entry.name): entry for entry in ordered.values()}
