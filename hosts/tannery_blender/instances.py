"""Placements as linked duplicates and empties, in collections.

They have no parent, since Blender would draw a line to it from each.
"""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np
from mathutils import Matrix

from tannery.dcc_helpers.placing import Folder, Helper, Placement
from tannery.host_kit.instances import find_sources
from tannery.model import Json
from tannery_blender import metadata, modifiers, rna
from tannery_blender.journal import Journal
from tannery_blender.space import Space

_KEY, _FOLDER = f"{rna.PRIVATE}placed", f"{rna.PRIVATE}folder"
_GIVEN = f"{rna.PRIVATE}given"  # the names of the modifiers that an instance has from its source
_DISPLAY = {Helper.BOX: "CUBE", Helper.AXES: "ARROWS"}


def sources() -> dict[Any, Any]:
    """Of the scene's instances."""
    meshes = {obj: obj.data for obj in rna.context.scene.objects if obj.type == "MESH"}
    if not (marked := {obj for obj in meshes if _KEY in obj}):
        return {}
    # Before any linked duplicate that the artist has made of them.
    known = {obj: meshes[obj] for obj in metadata.read_metadata() if obj in meshes}
    return find_sources(known | meshes, marked)


def unmarked() -> list[Any]:
    return [obj for obj in rna.context.scene.objects if _KEY not in obj]


def key_of(obj: Any) -> str | None:
    key: str | None = obj.get(_KEY)
    return key


def is_placed(obj: Any, instances: Collection[Any]) -> bool:
    """Whether it is an instance or a helper."""
    return obj in instances or (obj.type != "MESH" and _KEY in obj)


def instances_of(obj: Any) -> list[Any]:
    if not obj or obj.type != "MESH" or obj.data.users < 2:
        return []
    return [instance for instance, source in sources().items() if source == obj]


def unmark(obj: Any, journal: Journal) -> None:
    if _KEY in obj:
        journal.touch(obj)
        del obj[_KEY]


def place(placements: Sequence[Placement], shown: Sequence[Any], journal: Journal, space: Space) -> list[Any]:
    """`shown` has each one's source object, or None."""
    folders = {path: _collection(path) for path in dict.fromkeys(p.folder for p in placements)}
    stacks = {source: _stack(source, space) for source in set(shown) if source}
    transforms = np.array([each.transform for each in placements]).reshape(-1, 4, 4)
    matrices, made = space.to_blender(transforms).tolist(), {}
    # Blender keeps its objects sorted, and looks for each new one's place from the end.
    for row in sorted(range(len(placements)), key=lambda row: placements[row].name.lower()):
        each, source = placements[row], shown[row]
        made[row] = obj = rna.data.objects.new(rna.fitted(each.name), source and source.data)
        rna.remember_name(obj, each.name)
        rna.write_properties(obj, each.properties)
        obj[_KEY] = each.key
        obj.matrix_basis = Matrix(matrices[row])
        if isinstance(each.source, Helper):
            obj.empty_display_type, obj.empty_display_size = _DISPLAY[each.source], 0.5 / space.unit
        elif stacks[source]:
            _give(obj, stacks[source], space)
        folders[each.folder].objects.link(obj)
    if made:
        # Blender's undo gets a step only from a transaction that has something to take back.
        journal.on_failure(lambda: None)
    return [made[row] for row in range(len(placements))]


def _stack(source: Any, space: Space) -> list[Json]:
    """Linked duplicates share no modifiers."""
    return [entry for entry in modifiers.read_stack(source, space.unit) if entry["type"] != "ARMATURE"]


def follow_mesh(instances: Sequence[Any], mesh: Any, journal: Journal) -> None:
    ids = set(map(journal.id_of, instances))

    def show(shown: Any) -> None:
        for obj in journal.objects_with(ids):
            obj.data = shown

    if instances:
        before = instances[0].data
        show(mesh)
        journal.on_failure(lambda: show(before))


def follow_stack(instances: Iterable[Any], source: Any, journal: Journal, space: Space) -> None:
    stack = _stack(source, space)
    for obj in instances:
        if [entry for entry in _stack(obj, space) if entry["name"] in obj.get(_GIVEN, ())] != stack:
            journal.touch(obj)
            _give(obj, stack, space)


def _give(obj: Any, stack: list[Json], space: Space) -> None:
    """Modifiers that the artist has put on the instance stay, below these."""
    own = set(obj.modifiers.keys()) - set(obj.get(_GIVEN, ()))
    stack = [entry for entry in stack if entry["name"] not in own]
    modifiers.write_stack(obj, stack, None, space.unit, keep=own)
    obj[_GIVEN] = [entry["name"] for entry in stack]


def put_away(objects: Sequence[Any], folder: Folder, journal: Journal) -> None:
    def move(homes: dict[int, list[Any]]) -> None:
        for obj in journal.objects_with(homes):
            for collection in obj.users_collection:
                collection.objects.unlink(obj)
            for collection in homes[journal.id_of(obj)]:
                collection.objects.link(obj)

    before, target = {journal.id_of(obj): list(obj.users_collection) for obj in objects}, _collection(folder)
    move({uid: [target] for uid in before})
    journal.on_failure(lambda: move(before))


def _collection(folder: Folder) -> Any:
    """It is known by a note, since the artist may rename or move it, and Blender numbers namesakes."""
    top, note = rna.context.scene.collection, json.dumps(folder)
    if not folder:
        return top
    for found in top.children_recursive:
        if found.get(_FOLDER) == note and not found.library:
            return found
    made = rna.data.collections.new(rna.fitted(folder[-1]))
    made[_FOLDER] = note
    _collection(folder[:-1]).children.link(made)
    return made


def remove(objects: Sequence[Any], journal: Journal) -> None:
    """Unlike the deletion of other objects, it does not search the scene for each."""
    doomed, top = set(objects), rna.context.scene.collection
    links = [(home, obj) for home in (top, *rna.data.collections) for obj in home.objects if obj in doomed]
    for home, obj in links:
        home.objects.unlink(obj)
    journal.on_failure(lambda: [home.objects.link(obj) for home, obj in links])
    meshes = {obj.data for obj in objects if obj.data}
    journal.retire_all(objects)
    for mesh in meshes:
        journal.retire(mesh)


def remove_empty_folders(journal: Journal) -> None:
    for parent in reversed(rna.context.scene.collection.children_recursive):
        for child in list(parent.children) if _FOLDER in parent and not parent.library else ():
            if _FOLDER in child and not len(child.objects) and not len(child.children):
                _remove_folder(child, parent, journal)


def _remove_folder(folder: Any, parent: Any, journal: Journal) -> None:
    parent.children.unlink(folder)
    journal.on_failure(lambda: parent.children.link(folder))
    journal.retire(folder, even_if_used=True)
