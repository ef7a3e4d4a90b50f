"""The file's chunks, and the values in them."""

from __future__ import annotations

import struct
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from tannery.errors import TanneryError
from tannery.project.files import read_bytes

MAX_FILE_BYTES = 512 << 20
MAX_CHUNKS = 100_000
MAX_VALUES = 2_000_000  # numbers and texts, other than voxels
NEWEST_VERSION = 200
SAVE_AGAIN = "Open it in MagicaVoxel and save it again, or take an earlier copy."
SPLIT = "Split the scene into smaller files."
_HEADER = struct.Struct("<4sII")
_MAX_TEXT_BYTES = 1024


@dataclass
class _Budget:
    values: int


@dataclass
class Chunk:
    """Read from its start onwards."""

    path: Path
    kind: str
    start: int
    _rest: memoryview
    _budget: _Budget

    def error(self, cause: str, fix: str = SAVE_AGAIN) -> TanneryError:
        return TanneryError(cause, self.path, f"{self.kind} chunk at byte {self.start}", fix)

    def take(self, size: int) -> memoryview:
        if not 0 <= size <= len(self._rest):
            raise self.error("the chunk is shorter than what it should hold")
        taken, self._rest = self._rest[:size], self._rest[size:]
        return taken

    def number(self) -> int:
        return int.from_bytes(self.take(4), "little", signed=True)

    def count(self, values_each: int = 1) -> int:
        """The length of a list that follows."""
        count = self.number()
        if not 0 <= count * values_each * 4 <= len(self._rest):
            raise self.error("the chunk is shorter than what it should hold")
        self._budget.values -= count * values_each
        if self._budget.values < 0:
            raise self.error(f"the file has more settings and keys than the limit of {MAX_VALUES:,}", SPLIT)
        return count

    def text(self) -> str:
        data = bytes(self.take(self.number())[:_MAX_TEXT_BYTES]).partition(b"\0")[0]
        try:
            return data.decode()
        except UnicodeDecodeError:
            return data.decode("cp1252", errors="replace")

    def attributes(self) -> dict[str, str]:
        return {self.text(): self.text() for _ in range(self.count(2))}


Chunks = defaultdict[str, list[Chunk]]


def read_chunks(path: Path) -> Chunks:
    """By kind, in the file's order."""
    content = read_bytes(path, MAX_FILE_BYTES)
    data = memoryview(content)
    if not content.startswith(b"VOX "):
        is_pointer = content.startswith(b"version https://git-lfs")
        fix = "Fetch it with 'git lfs pull'." if is_pointer else "Save it from MagicaVoxel, as a .vox file."
        raise TanneryError("this is not a MagicaVoxel file", path, fix=fix)
    if (version := int.from_bytes(data[4:8], "little")) > NEWEST_VERSION:
        cause = f"the file has version {version}, and Tannery reads up to {NEWEST_VERSION}"
        raise TanneryError(cause, path, fix="Update Tannery, or save it from an older MagicaVoxel.")
    kind, at, end = _header(path, data, 8)
    if kind != "MAIN":
        raise TanneryError("the file does not start with a MAIN chunk", path, "byte 8", SAVE_AGAIN)
    # Some exporters leave the size of MAIN's children at 0.
    data = data[:end] if end > at else data
    chunks: Chunks = defaultdict(list)
    budget = _Budget(MAX_VALUES)
    for _ in range(MAX_CHUNKS + 1):
        if at == len(data):
            return chunks
        kind, content_end, end = _header(path, data, at)
        chunks[kind].append(Chunk(path, kind, at, data[at + _HEADER.size : content_end], budget))
        at = end
    raise TanneryError(f"the file has more chunks than the limit of {MAX_CHUNKS:,}", path, fix=SPLIT)


def _header(path: Path, data: memoryview, at: int) -> tuple[str, int, int]:
    """The chunk's kind, where its content ends, and where its children do."""
    if at + _HEADER.size <= len(data):
        kind, size, children = _HEADER.unpack_from(data, at)
        if (content_end := at + _HEADER.size + size) + children <= len(data):
            return kind.decode("latin-1"), content_end, content_end + children
    raise TanneryError("the file is cut short", path, f"byte {at}", "Copy it again, or take an earlier copy.")
