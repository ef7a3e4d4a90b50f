"""The links from one file to others: their spelling, and reading and changing them without the geometry."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from tannery.errors import TanneryError, file_error
from tannery.gamex import container, spec
from tannery.model import Json
from tannery.project.files import read_bytes, require_file
from tannery.project.paths import relative

_JSON_START = spec.GLB_HEADER.size + spec.CHUNK_HEADER.size


def is_file_link(uri: str) -> bool:
    return uri[:5].lower() == "file:" or not re.match(r"[A-Za-z][\w+.-]+:", uri)


def plain_path(uri: str) -> str:
    # What is left of file://server/share is a UNC path.
    uri = re.sub(r"^file:(//(localhost)?(/(?=[a-z]:)|(?=/)|(?=[a-z]:)))?", "", uri, flags=re.IGNORECASE)
    return os.fsdecode(unquote_to_bytes(uri))


def uri_of(path: Path, folder: Path) -> str:
    link = relative(path, folder)
    return path.as_uri() if Path(link).is_absolute() else quote(os.fsencode(link))


def read_tree(path: Path) -> Json:
    """Only the JSON is read, which is a small part of most files."""
    require_file(path, spec.MAX_FILE_BYTES)
    try:
        with path.open("rb") as stream:
            head = stream.read(_JSON_START)
            if len(head) == _JSON_START and head.startswith(b"glTF") and head.endswith(b"JSON"):
                text = stream.read(min(_json_size(head), spec.MAX_JSON_BYTES))
                if len(text) == _json_size(head):
                    return container.parse_json(memoryview(text), path)
    except OSError as error:
        raise file_error(error, path, "read") from error
    return container.unpack(read_bytes(path, spec.MAX_FILE_BYTES), path)[0]


def require_not_newer(path: Path) -> None:
    """Of a file that is about to be replaced, which may be missing, damaged or of another kind."""
    try:
        version = spec.source_of(read_tree(path))["version"] if spec.is_gamex_name(path) else 0
        is_newer = version > spec.VERSION
    except (TanneryError, AttributeError, LookupError, TypeError):
        return
    if is_newer:
        cause = f"the file has Gamex version {version}, and this Tannery reads up to {spec.VERSION}"
        raise TanneryError(cause, path, fix="Update Tannery, or choose another name.")


def with_tree(path: Path, tree: Json) -> bytes:
    """The file with other JSON. All that follows the JSON stays byte for byte."""
    data = read_bytes(path, spec.MAX_FILE_BYTES)
    container.unpack(data, path)
    if not data.startswith(b"glTF") or not data[:_JSON_START].endswith(b"JSON"):
        raise TanneryError("this is not a binary glTF file", path, fix=container.RESTORE_FIX)
    start = container.pack(tree, [])[spec.GLB_HEADER.size :]
    rest = data[_JSON_START + _json_size(data) : spec.GLB_HEADER.unpack_from(data)[2]]
    return spec.GLB_HEADER.pack(b"glTF", 2, spec.GLB_HEADER.size + len(start) + len(rest)) + start + rest


def linking_objects(tree: Json) -> Iterator[tuple[str, Json]]:
    """Each object whose "uri" is a file, after the place where it stands."""
    found = [("skeleton", spec.source_of(tree).get("skeleton", {}))]
    for material in tree.get("materials", []):
        for name, texture in spec.source_of(material).get("textures", {}).items():
            place = f"material '{material.get('name', '')}', {name}"
            found += [(place, texture[key]) for key in ("image", "engineImage") if key in texture]
    found += [("images", image) for image in tree.get("images", [])]
    found += [("buffers", buffer) for buffer in tree.get("buffers", [])]
    return ((place, item) for place, item in found if item.get("uri") and is_file_link(item["uri"]))


def _json_size(data: bytes) -> int:
    return int(spec.CHUNK_HEADER.unpack_from(data, spec.GLB_HEADER.size)[0])
