"""Checked access to a parsed glTF file. Whatever is malformed becomes an error that names the place."""

from __future__ import annotations

import base64
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from tannery.errors import TanneryError
from tannery.gamex import spec
from tannery.gamex.container import RESTORE_FIX, unpack
from tannery.gamex.links import is_file_link, plain_path
from tannery.model import Array, Json
from tannery.project.files import read_bytes
from tannery.project.paths import resolve


class Corrupt(TanneryError):
    """One part of a file is malformed. The rest may be sound."""


class Document:
    def __init__(self, data: bytes, path: Path, folder: Path) -> None:
        """Links in the file start from `folder`."""
        self.path = path
        self.folder = folder
        self.tree, self._binary = unpack(data, path)
        self.notes: dict[str, None] = {}
        self._buffers: dict[int, memoryview] = {}
        self._accessors: dict[int, Array] = {}
        self._embedded: dict[int | str, bytes] = {}
        self._stored_bytes = len(data)
        self._decoded_bytes = 0

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        try:
            with np.errstate(all="ignore"):
                yield
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
            cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else str(error)
            raise Corrupt(f"the file is corrupt: {cause}", self.path, place, RESTORE_FIX) from error

    def note(self, text: str) -> None:
        self.notes[text] = None

    def items(self, kind: str) -> list[Json]:
        items = self.tree.get(kind, [])
        if not isinstance(items, list):
            raise ValueError(f"'{kind}' is not a list")
        return items

    def item(self, kind: str, index: object) -> Json:
        items = self.items(kind)
        if type(index) is not int or not 0 <= index < len(items) or not isinstance(items[index], dict):
            raise ValueError(f"there is no {kind}[{index!r}]")
        return items[index]

    def spend(self, elements: int, size: int) -> None:
        """Count memory that is about to be taken: a small file can describe an endless amount."""
        self._decoded_bytes += max(size, 0)
        limit = min(
            spec.FREE_DECODED_BYTES + spec.MAX_DECODED_RATIO * self._stored_bytes, spec.MAX_DECODED_BYTES
        )
        if elements > spec.MAX_ELEMENTS or self._decoded_bytes > limit:
            limits = (
                f"{spec.MAX_ELEMENTS:,} elements an array, or {limit >> 20:,} MiB for a file of this size"
            )
            raise TanneryError(f"the data is over the limit of {limits}", self.path, fix="Split the asset.")

    def linked_path(self, uri: str) -> Path:
        if not is_file_link(uri):
            cause = f"'{uri[:80]}' is not a local file"
            raise TanneryError(cause, self.path, fix="Save it beside this file and link to it there.")
        return resolve(plain_path(uri), self.folder)

    def embedded(self, image: Json) -> bytes | None:
        """An image's bytes, if they are in the file. Any number of materials share the one copy."""
        key: Any = image.get("bufferView", image.get("uri", ""))
        if key not in self._embedded:
            data = bytes(self.view(key)) if "bufferView" in image else self.inline_data(key)
            if data is None:
                return None
            self.spend(0, len(data))
            self._embedded[key] = data
        return self._embedded[key]

    def inline_data(self, uri: str) -> bytes | None:
        return base64.b64decode(uri.partition(",")[2]) if uri.startswith("data:") else None

    def view(self, index: int) -> memoryview:
        view = self.item("bufferViews", index)
        buffer, start, length = self._buffer(view["buffer"]), view.get("byteOffset", 0), view["byteLength"]
        if start < 0 or length < 0 or start + length > len(buffer):
            raise ValueError(f"bufferViews[{index}] runs past the end of its buffer")
        return buffer[start : start + length]

    def _buffer(self, index: int) -> memoryview:
        if index not in self._buffers:
            uri = self.item("buffers", index).get("uri")
            if uri is not None:
                data = self.inline_data(uri)
                if data is None:
                    data = read_bytes(self.linked_path(uri), spec.MAX_FILE_BYTES)
                    self._stored_bytes += len(data)
                self.spend(0, len(data))
                self._buffers[index] = memoryview(data)
            elif self._binary is None:
                raise ValueError("the binary chunk is missing")
            else:
                self._buffers[index] = self._binary
        return self._buffers[index]

    def accessor(self, index: int) -> Array:
        """(count, components) as stored."""
        if index not in self._accessors:
            accessor = self.item("accessors", index)
            dtype = np.dtype(spec.COMPONENT_TYPES[accessor["componentType"]])
            shape = (accessor["count"], spec.ELEMENT_SIZES[accessor["type"]])
            self.spend(shape[0], math.prod(shape) * 4)
            values = (
                self._rows(accessor, dtype, shape) if "bufferView" in accessor else np.zeros(shape, dtype)
            )
            if sparse := accessor.get("sparse"):
                index_type = np.dtype(spec.COMPONENT_TYPES[sparse["indices"]["componentType"]])
                rows = self._rows(sparse["indices"], index_type, (sparse["count"], 1))[:, 0]
                values = values if values.flags.writeable else values.copy()
                values[rows] = self._rows(sparse["values"], dtype, (sparse["count"], shape[1]))
            self._accessors[index] = values
        return self._accessors[index]

    def floats(self, index: int, *widths: int) -> Array:
        """(count, one of `widths`) float32."""
        values = self.accessor(index)
        if values.shape[1] not in widths:
            raise ValueError(f"accessors[{index}] has {values.shape[1]} components instead of {widths[0]}")
        if values.dtype.kind != "f" and self.item("accessors", index).get("normalized"):
            return np.maximum(values / np.iinfo(values.dtype).max, -1).astype(np.float32)
        return np.ascontiguousarray(values, np.float32)

    def _rows(self, place: Json, dtype: np.dtype[Any], shape: tuple[int, int]) -> Array:
        data, start = self.view(place["bufferView"]), place.get("byteOffset", 0)
        width = shape[1] * dtype.itemsize
        stride = self.item("bufferViews", place["bufferView"]).get("byteStride") or width
        if start < 0 or stride < width or start + (shape[0] - 1) * stride + width > len(data):
            raise ValueError(f"data runs past the end of bufferViews[{place['bufferView']}]")
        return np.ndarray(shape, dtype, data, start, (stride, dtype.itemsize))


def numbers(value: object, count: int) -> tuple[float, ...]:
    if not isinstance(value, list | tuple) or len(value) != count:
        raise ValueError(f"{str(value)[:40]} is not a list of {count} numbers")
    return tuple(map(float, value))


def json_object(value: object) -> Json:
    """glTF lets `extras` be anything, and only an object has names to be properties."""
    return value if isinstance(value, dict) else {}


def host_data_of(source: Json) -> dict[str, Json]:
    return {host: json_object(data) for host, data in source.get("hostData", {}).items()}
