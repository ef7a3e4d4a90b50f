"""Keeps the slow results of hiding and fitting on disk, for later builds and for other workers."""

from __future__ import annotations

import contextlib
import dataclasses
import io
import os
import weakref
import zipfile
from collections.abc import Callable, Set
from functools import cached_property
from pathlib import Path

import numpy as np

from tannery.character.build_inputs import code_version
from tannery.errors import TanneryError
from tannery.model import Array, Asset, Material
from tannery.model.fingerprint import fingerprint
from tannery.project.cache import cache_folder
from tannery.project.files import file_digest, write_atomically
from tannery.project.notifications import overheard

Arrays = dict[str, Array]

BUDGET_BYTES = 512 << 20


class Store:
    """Results are named by the content of their inputs and of Tannery's code, so none is ever stale.

    Where a project is does not count, nor does an asset's material beyond its name.
    A result that cannot be read or written is worked out instead. Without a folder, all are.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._prints: weakref.WeakKeyDictionary[Asset, str] = weakref.WeakKeyDictionary()
        self._has_room = False

    @staticmethod
    def of_user() -> Store:
        return Store(cache_folder() / "fits")

    def get(self, inputs: object, make: Callable[[], Arrays]) -> Arrays:
        if not self._folder:
            return make()
        path = self._folder / f"{fingerprint([self._code, self._described(inputs)])}.npz"
        with contextlib.suppress(OSError, ValueError, EOFError, RuntimeError, zipfile.BadZipFile):
            with path.open("rb") as stream, np.load(stream, allow_pickle=False) as stored:
                found = dict(stored)
            os.utime(path)
            return found
        with overheard() as heard:
            made = make()
        # The next build has to give the same warnings.
        if all(notification.level == "info" for notification in heard):
            with contextlib.suppress(OSError, TanneryError):
                self._make_room(self._folder)
                np.savez(packed := io.BytesIO(), **made)  # type: ignore[arg-type, unused-ignore]
                write_atomically(path, packed.getvalue())
        return made

    @cached_property
    def _code(self) -> list[str | None]:
        return code_version()

    def _described(self, value: object) -> object:
        if isinstance(value, Asset):
            if value not in self._prints:
                self._prints[value] = fingerprint(_geometry(value))
            return self._prints[value]
        if isinstance(value, Path):
            return file_digest(value)
        if dataclasses.is_dataclass(value):
            parts = (getattr(value, part.name) for part in dataclasses.fields(value))
            return [type(value).__name__, *map(self._described, parts)]
        if isinstance(value, Set):
            return sorted(fingerprint(self._described(item)) for item in value)
        return list(map(self._described, value)) if isinstance(value, list | tuple) else value

    def _make_room(self, folder: Path) -> None:
        """Once for each store. The longest unused go first."""
        if self._has_room:
            return
        self._has_room, total = True, 0
        files = [(path.stat(), path) for path in folder.glob("*.npz")]
        for status, path in sorted(files, key=lambda file: -file[0].st_mtime):
            if (total := total + status.st_size) > BUDGET_BYTES:
                path.unlink(missing_ok=True)


def _geometry(asset: Asset) -> Asset:
    bare = asset.with_materials(lambda material: Material(material.name))
    return dataclasses.replace(bare, skeleton_path=None, clips=())
