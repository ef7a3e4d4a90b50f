"""Collects a glTF file's objects and its binary data."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from tannery.gamex import container
from tannery.gamex.links import uri_of
from tannery.gamex.spec import COMPONENT_TYPES, ELEMENT_SIZES, EXTENSION, filled
from tannery.model import Array, Json

VERTEX_DATA, INDEX_DATA = 34962, 34963
_COMPONENT_CODES = {np.dtype(name): code for code, name in COMPONENT_TYPES.items()}
_ELEMENT_TYPES = {size: name for name, size in ELEMENT_SIZES.items()}


def compact(indices: Array) -> Array:
    """Indices in the smallest type that holds them. glTF reserves each type's highest value."""
    highest = int(indices.max(initial=0))
    return indices.astype(np.uint8 if highest < 0xFF else np.uint16 if highest < 0xFFFF else np.uint32)


def finite(values: Array) -> Array:
    """float32 with zeros for NaN and infinity, which glTF forbids. The same array if it is so already."""
    values = np.asarray(values, np.float32)
    return values if np.isfinite(values).all() else np.nan_to_num(values, posinf=0, neginf=0)


class Builder:
    def __init__(self, folder: Path, with_source: bool, embed_files: bool) -> None:
        self.folder = folder
        self.with_source = with_source
        self.embed_files = embed_files
        # No release number, so that an update of Tannery changes no file.
        self.tree: Json = {"asset": {"version": "2.0", "generator": "Tannery"}}
        self._blocks: list[bytes | memoryview] = []
        self._length = 0
        self._shared: dict[object, int] = {}
        self._extensions: set[str] = set()

    def add(self, kind: str, item: Json) -> int:
        items = self.tree.setdefault(kind, [])
        items.append(item)
        return len(items) - 1

    def add_once(self, kind: str, item: Json) -> int:
        key = (kind, repr(item))
        if key not in self._shared:
            self._shared[key] = self.add(kind, item)
        return self._shared[key]

    def extend(self, item: Json, name: str, content: Json) -> None:
        self._extensions.add(name)
        item.setdefault("extensions", {})[name] = content

    def add_source(self, item: Json, content: Json) -> None:
        if self.with_source:
            self.extend(item, EXTENSION, content)

    def uri(self, path: Path) -> str:
        return uri_of(path, self.folder)

    def view(self, data: bytes | Array, target: int | None = None) -> int:
        block = (
            data if isinstance(data, bytes) else np.ascontiguousarray(data).reshape(-1).view(np.uint8).data
        )
        view = filled(buffer=0, byteOffset=self._length, byteLength=len(block), target=target)
        padding = bytes(-len(block) % 4)
        self._blocks += [block, padding]
        self._length += len(block) + len(padding)
        return self.add("bufferViews", view)

    def view_once(self, data: bytes) -> int:
        if data not in self._shared:
            self._shared[data] = self.view(data)
        return self._shared[data]

    def accessor(self, values: Array, target: int | None = None, bounds: bool = False) -> int:
        return self.add("accessors", {"bufferView": self.view(values, target), **_describe(values, bounds)})

    def accessor_once(self, values: Array, bounds: bool = False) -> int:
        key = (values.shape, values.tobytes(), bounds)
        if key not in self._shared:
            self._shared[key] = self.accessor(values, bounds=bounds)
        return self._shared[key]

    def sparse_accessor(self, values: Array, used: Array, bounds: bool = False) -> int:
        """For vertex data that is zero outside the rows marked in `used`; dense where that is smaller."""
        rows = np.flatnonzero(used)
        if len(rows) > 0.7 * len(values):
            return self.accessor(values, VERTEX_DATA, bounds)
        # Some importers fail on an accessor with no data at all.
        indices = compact(rows if len(rows) else np.zeros(1, np.intp))
        stored = np.take(values, indices, axis=0)
        accessor = _describe(np.concatenate([stored, np.zeros_like(values[:1])]), bounds)
        accessor["count"] = len(values)
        accessor["sparse"] = {
            "count": len(indices),
            "indices": {"bufferView": self.view(indices), "componentType": _COMPONENT_CODES[indices.dtype]},
            "values": {"bufferView": self.view(stored)},
        }
        return self.add("accessors", accessor)

    def finish(self) -> bytes:
        self.tree |= filled(
            buffers=[{"byteLength": self._length}] if self._length else None,
            extensionsUsed=sorted(self._extensions),
        )
        return container.pack(self.tree, self._blocks)


def _describe(values: Array, bounds: bool) -> Json:
    rows = values.reshape(len(values), -1)
    accessor: Json = {
        "componentType": _COMPONENT_CODES[values.dtype],
        "count": len(rows),
        "type": _ELEMENT_TYPES[rows.shape[1]],
    }
    if bounds:
        accessor["min"] = [float(column.min()) for column in rows.T]
        accessor["max"] = [float(column.max()) for column in rows.T]
    return accessor
