"""Metadata lives on the scene and points at its object. On the object, every duplicate would get it too."""

from __future__ import annotations

import contextlib
import uuid
from collections.abc import Iterator, Mapping
from typing import Any

from tannery.host_kit.stored_notes import notes_in, notes_text
from tannery.model import Json
from tannery_blender import rna

_KEY = f"{rna.PRIVATE}metadata"


def _entries() -> Iterator[tuple[Any, str, Any]]:
    """Of every scene, since an object may be linked into several."""
    for scene in rna.data.scenes:
        for key, entry in list(scene.get(_KEY, {}).items()) if not scene.library else ():
            yield scene, key, entry


def read_metadata() -> dict[Any, Json]:
    found = {}
    for _, _, entry in _entries():
        if obj := entry.get("node"):
            with contextlib.suppress(ValueError):
                found[obj] = notes_in(entry["data"])
    return found


def write_metadata(changes: Mapping[Any, Json | None]) -> None:
    for scene, key, entry in _entries():
        if entry.get("node") in changes:
            del scene[_KEY][key]
    scene = rna.context.scene
    if _KEY not in scene:
        scene[_KEY] = {}
    for obj, content in changes.items():
        if content is not None:
            scene[_KEY][uuid.uuid4().hex] = {"node": obj, "data": notes_text(content)}


def forget_deleted() -> None:
    """Our pointer keeps an object alive, and its name taken, after the artist has deleted it."""
    for scene, key, entry in _entries():
        obj = entry.get("node")
        if obj is None or obj.users == 1:
            del scene[_KEY][key]
            if obj:
                rna.data.objects.remove(obj)
