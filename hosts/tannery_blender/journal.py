"""Takes changes back when a transaction fails. Blender's own undo does not work without a window."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from tannery_blender import rna
from tannery_blender.undo import push

_RETIRED = ".tannery retired"
_KINDS = ("objects", "meshes", "armatures", "materials", "node_groups", "images", "actions", "collections")


def leave_modes() -> None:
    """Data can only be replaced in Object Mode."""
    active = rna.context.view_layer.objects.active
    if active and active.mode != "OBJECT":
        rna.ops.object.mode_set(mode="OBJECT")


@dataclass
class _Level:
    known: set[int]
    undos: list[Callable[[], object]] = field(default_factory=list)
    retired: list[Any] = field(default_factory=list)
    touched: set[int] = field(default_factory=set)


class Journal:
    def __init__(self) -> None:
        self._levels: list[_Level] = []
        # A restored object is a copy, and answers to the handle of the one that it replaced.
        self.original_ids: dict[int, int] = {}

    @contextlib.contextmanager
    def transaction(self, label: str) -> Iterator[None]:
        level = _Level({block.session_uid for block in data_blocks()})
        restore_view = view_state()
        self._levels.append(level)
        try:
            yield
        except BaseException:
            for undo in reversed(level.undos):
                undo()
            rna.data.batch_remove([block for block in data_blocks() if block.session_uid not in level.known])
            restore_view()
            raise
        finally:
            self._levels.pop()
        if self._levels:
            self._levels[-1].undos += level.undos
            self._levels[-1].retired += level.retired
            return
        _remove_unused(level.retired)
        if level.undos:
            push(label)

    def on_failure(self, undo: Callable[[], object]) -> None:
        self._levels[-1].undos.append(undo)

    def touch(self, obj: Any, with_data: bool = False) -> None:
        """Call before changing an object. `with_data` is for data that is edited rather than replaced."""
        level = self._levels[-1]
        if obj.session_uid not in level.known or (obj.session_uid in level.touched and not with_data):
            return
        level.touched.add(obj.session_uid)
        backup, name, uid = obj.copy(), obj.name, self.id_of(obj)
        backup.name = _RETIRED
        data_name = obj.data and obj.data.name
        if with_data:
            backup.data = obj.data.copy()
            level.retired.append(backup.data)
        level.retired.append(backup)

        def restore() -> None:
            changed = next(found for found in rna.data.objects if self.id_of(found) == uid)
            if with_data:
                edited, changed.data = changed.data, backup.data
                edited.user_remap(backup.data)
                rna.data.batch_remove([edited])
                backup.data.name = data_name
            changed.user_remap(backup)
            rna.data.objects.remove(changed)
            backup.name = name
            self.original_ids[backup.session_uid] = uid
            for open_level in self._levels:
                open_level.known |= {backup.session_uid, backup.data.session_uid if with_data else 0}

        self.on_failure(restore)

    def retire(self, block: Any, even_if_used: bool = False) -> None:
        """Removes a data-block at the end, if nothing uses it then. Its name is free at once."""
        name, had_fake_user = block.name, block.use_fake_user
        level = self._levels[-1]
        level.retired.append(block)
        if (even_if_used or not _is_in_use(block)) and not block.library:
            block.name, block.use_fake_user = _RETIRED, False

            def restore() -> None:
                if successor := next(
                    (
                        found
                        for found in data_blocks()
                        if (found.id_type, found.name) == (block.id_type, name)
                    ),
                    None,
                ):
                    successor.name = _RETIRED
                block.name, block.use_fake_user = name, had_fake_user

            self.on_failure(restore)

    def retire_all(self, objects: Sequence[Any]) -> None:
        """As `retire`, for thousands of objects that are no longer in the scene."""
        names = [obj.name for obj in objects]
        self._levels[-1].retired += objects
        for obj in objects:
            obj.name = f"{_RETIRED} {obj.session_uid}"

        def restore() -> None:
            by_name = dict(rna.data.objects.items())
            for obj, name in zip(objects, names, strict=True):
                if successor := by_name.get(name):
                    successor.name = f"{_RETIRED} {successor.session_uid}"
                obj.name = name

        self.on_failure(restore)

    def objects_with(self, ids: Container[int]) -> list[Any]:
        """For taking a change back, by when an object may have been restored."""
        return [obj for obj in rna.data.objects if self.id_of(obj) in ids]

    def id_of(self, obj: Any) -> int:
        uid: int = obj.session_uid
        return self.original_ids.get(uid, uid)


def data_blocks() -> list[Any]:
    return [block for kind in _KINDS for block in getattr(rna.data, kind)]


def is_retired(block: Any) -> bool:
    return bool(block.name.startswith(_RETIRED))


def _is_in_use(block: Any) -> bool:
    """By anything but what is itself on its way out."""
    users = rna.data.user_map(subset=[block])[block]
    return any(
        not is_retired(user) and (user.id_type != "KEY" or _is_in_use(user)) for user in users - {block}
    )


def _remove_unused(blocks: list[Any]) -> None:
    waiting = list(dict.fromkeys(blocks))
    # Removing an object frees its mesh, which frees its materials, and so on.
    while unused := [block for block in waiting if not block.users]:
        waiting = [block for block in waiting if block.users]
        rna.data.batch_remove(unused)


def view_state() -> Callable[[], None]:
    layer = rna.context.view_layer
    active = layer.objects.active
    active_name, mode = (active.name, active.mode) if active else (None, "OBJECT")
    states = {obj.name: (obj.select_get(), obj.hide_get()) for obj in layer.objects if obj}

    def restore() -> None:
        layer.update()
        for obj in layer.objects:
            selected, hidden = states.get(obj.name, (False, False))
            # Each hiding has Blender go through the whole scene.
            if obj.hide_get() != hidden:
                obj.hide_set(hidden)
            obj.select_set(selected)
        layer.objects.active = active = active_name and layer.objects.get(active_name)
        if active and active.mode != mode:
            rna.ops.object.mode_set(mode=mode)

    return restore
