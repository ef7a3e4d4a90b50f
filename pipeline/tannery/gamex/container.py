"""The .glb and .gltf envelopes: JSON, and an optional binary chunk."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tannery.errors import TanneryError
from tannery.gamex.spec import CHUNK_HEADER, GLB_HEADER, MAX_JSON_BYTES, MAX_JSON_DEPTH
from tannery.model import Json
from tannery.project.files import decode_text

RESTORE_FIX = "Get it again from source control, or see 'tannery restore' for earlier versions."
_OTHER_FORMAT_FIX = "Name a .glb or .gltf file. 'tannery ingest' makes them from .blend, .fbx and .obj."
_LFS_POINTER = b"version https://git-lfs"


def pack(tree: Json, blocks: Sequence[bytes | memoryview]) -> bytes:
    """A .glb. The blocks' total length is a multiple of four."""
    text = json.dumps(tree, separators=(",", ":"), allow_nan=False).encode()
    text += b" " * (-len(text) % 4)
    chunks = [CHUNK_HEADER.pack(len(text), b"JSON"), text]
    binary = [CHUNK_HEADER.pack(sum(map(len, blocks)), b"BIN\0"), *blocks] if blocks else []
    length = GLB_HEADER.size + sum(map(len, chunks)) + sum(map(len, binary))
    return b"".join([GLB_HEADER.pack(b"glTF", 2, length), *chunks, *binary])


def unpack(data: bytes, path: Path) -> tuple[Json, memoryview | None]:
    if data.startswith(b"glTF"):
        text, binary = _chunks(memoryview(data), path)
        return parse_json(text, path), binary
    if data.startswith(_LFS_POINTER):
        raise TanneryError("this is a Git LFS pointer, not the file itself", path, fix="Run 'git lfs pull'.")
    if not decode_text(data[:1024]).lstrip().startswith("{"):
        fix = RESTORE_FIX if path.suffix.lower() in (".glb", ".gltf", ".bak") else _OTHER_FORMAT_FIX
        raise TanneryError("this is not a glTF file" if data else "the file is empty", path, "byte 0", fix)
    return parse_json(memoryview(data), path), None


def _chunks(data: memoryview, path: Path) -> tuple[memoryview, memoryview | None]:
    def damaged(cause: str, offset: int) -> TanneryError:
        return TanneryError(cause, path, f"byte {offset:,}", RESTORE_FIX)

    if len(data) < GLB_HEADER.size:
        raise damaged("the file is truncated inside its header", len(data))
    _, version, length = GLB_HEADER.unpack_from(data)
    if version != 2:
        raise TanneryError(f"this is glTF {version}, not glTF 2", path, "byte 4", "Export it as glTF 2.0.")
    if length > len(data):
        raise damaged(f"the file is truncated: it should have {length:,} bytes", len(data))
    chunks: dict[bytes, memoryview] = {}
    offset = GLB_HEADER.size
    # The two chunks that glTF defines come first, and any others are to be ignored.
    for _ in range(2):
        if offset + CHUNK_HEADER.size <= length:
            size, kind = CHUNK_HEADER.unpack_from(data, offset)
            offset += CHUNK_HEADER.size
            if offset + size > length:
                raise damaged("the file is corrupt: a chunk runs past its end", offset - CHUNK_HEADER.size)
            chunks.setdefault(kind, data[offset : offset + size])
            offset += size
    if b"JSON" not in chunks:
        raise damaged("the file is corrupt: it has no JSON chunk", GLB_HEADER.size)
    return chunks[b"JSON"], chunks.get(b"BIN\0")


def parse_json(text: memoryview, path: Path) -> Json:
    if len(text) > MAX_JSON_BYTES:
        cause = f"the JSON has {len(text):,} bytes, over the limit of {MAX_JSON_BYTES:,}"
        raise TanneryError(cause, path, fix="Save it as .glb, or split it into smaller files.")
    too_deep = TanneryError(f"the JSON is nested over {MAX_JSON_DEPTH} levels deep", path, fix="Flatten it.")
    try:
        tree = json.loads(decode_text(bytes(text)).rstrip("\0"), parse_float=_finite, parse_constant=_finite)
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError as error:
        place = f"JSON line {error.lineno}, column {error.colno}"
        raise TanneryError(f"the file is corrupt: {error.msg}", path, place, RESTORE_FIX) from None
    except ValueError as error:
        raise TanneryError(f"the file is corrupt: {error}", path, "JSON", RESTORE_FIX) from None
    if not isinstance(tree, dict):
        raise TanneryError("this is not a glTF file", path, "JSON", RESTORE_FIX)
    if is_too_deep(tree):
        raise too_deep
    return tree


def _finite(text: str) -> float:
    number = float(text)
    if number - number != 0:
        raise ValueError(f"{text} is not a finite number")
    return number


def is_too_deep(tree: Json) -> bool:
    level: list[Any] = [tree]
    for _ in range(MAX_JSON_DEPTH):
        children = (parent.values() if isinstance(parent, dict) else parent for parent in level)
        level = [child for group in children for child in group if type(child) in (dict, list)]
    return bool(level)
