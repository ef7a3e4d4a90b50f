"""Writes what is made from a MagicaVoxel file, and never over hand work.

Each file carries a seal: the digest of itself without it. An edit in any program breaks the seal, and unlike
a receipt in `.tannery`, it holds in everybody's working copy.
"""

from __future__ import annotations

import contextlib
import hashlib
import io
import re
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from tannery import gamex
from tannery.assets import storing
from tannery.assets.textures import TexturePlan
from tannery.dcc_helpers.headless import convert_image
from tannery.errors import TanneryError
from tannery.gamex.links import read_tree
from tannery.gamex.spec import source_of
from tannery.model import Asset
from tannery.project import history, paths
from tannery.project.files import digest, file_digest, read_bytes
from tannery.project.project import Project
from tannery.tiles.origin import Origin
from tannery.tiles.texture_users import texture_users

_KEY = "vox"
_VERSION = 1
_BLANK = "seal:" + "0" * 32
_SEAL = re.compile(rb"seal:([0-9a-f]{32})")
_LEVEL_SOURCE = re.compile(rb"^# Sliced from (.*) \(seal:", re.MULTILINE)
_FIX = "Choose another name, or pass --overwrite."


class Outputs:
    """Gathers files for one folder, so that a refusal comes before any is written."""

    def __init__(self, project: Project, source: Path, output: Path, overwrite: bool) -> None:
        """`output` is the asset, or the level of a slicing."""
        self._project = project
        self._folder = output.parent
        self._origin = Origin(project, source, output)
        self._overwrite = overwrite
        self._files: dict[Path, bytes] = {}

    def add_asset(self, path: Path, asset: Asset) -> None:
        source, textures = _record(path)
        painted = [file for file, made in textures.items() if file_digest(file) not in (None, made)]
        if painted and not self._overwrite:
            raise self._edited(painted[0])
        own = textures.keys() - painted
        stored, files = self._with_texture_files(asset, own)
        changing = {file for file in own & files.keys() if textures[file] != digest(files[file])}
        if shared := {file for file in changing if self._users[file] - {path}}:
            stored, files = self._with_texture_files(asset, own - shared)
        made = {paths.relative(file, self._folder): digest(data) for file, data in files.items()}
        record = {"version": _VERSION, "seal": _BLANK, "source": self._origin.label, "textures": made}
        root = replace(stored.pieces[0], host_data={**stored.pieces[0].host_data, _KEY: record})
        # Asked first, so that the old file and the new one are not in memory together.
        refusal = self._refusal(path, _content(path), source)
        data = _sealed(io.BytesIO(storing.encoded(path, replace(stored, pieces=(root, *stored.pieces[1:])))))
        if refusal and file_digest(path) != digest(data):
            raise refusal
        self._files |= {**files, path: data}

    def add_level(self, path: Path, text: str) -> None:
        data = _sealed(io.BytesIO(f"# Sliced from {self._origin.label} ({_BLANK})\n{text}".encode()))
        # Source control may have changed the ends of its lines.
        if (old := _content(path).replace(b"\r\n", b"\n")) == data:
            return
        line = _LEVEL_SOURCE.search(old)
        if refusal := self._refusal(path, old, line[1].decode(errors="replace") if line else ""):
            raise refusal
        self._files[path] = data

    def save(self) -> list[Path]:
        """Those that changed."""
        written = history.save_all(self._project, self._files)
        self._origin.remember()
        return written

    def _with_texture_files(self, asset: Asset, own: Collection[Path]) -> tuple[Asset, dict[Path, bytes]]:
        seen = {file: [file_digest(file) or ""] for file in own}
        plan = TexturePlan(self._project, self._folder, convert_image, seen, own)
        return plan.apply(asset), plan.files

    @cached_property
    def _users(self) -> dict[Path, set[Path]]:
        return texture_users(self._project, self._folder)

    def _refusal(self, path: Path, old: bytes, source: str) -> TanneryError | None:
        if self._overwrite or not old:
            return None
        if difference := self._origin.difference(source):
            cause = f"the file exists, and {difference}"
            return storing.FileTaken(cause, path, fix=_FIX, refusal="file_taken")
        seal = _SEAL.search(old)
        return None if seal and seal[1] == _digest_around(old, seal.span(1)) else self._edited(path)

    def _edited(self, path: Path) -> TanneryError:
        cause = "the file was edited since it was made from a MagicaVoxel file"
        return TanneryError(cause, path, fix=_FIX, refusal="hand_work")


def _digest_around(data: bytes, digits: tuple[int, int]) -> bytes:
    hasher = hashlib.sha256(memoryview(data)[: digits[0]])
    hasher.update(memoryview(data)[digits[1] :])
    return hasher.hexdigest()[:32].encode()


def _sealed(file: io.BytesIO) -> bytes:
    """A stream, since one that alone holds its bytes changes them with no copy."""
    digits = next(_SEAL.finditer(file.getvalue())).span(1)
    file.seek(digits[0])
    file.write(_digest_around(file.getvalue(), digits))
    return file.getvalue()


def _content(path: Path) -> bytes:
    return read_bytes(path, gamex.MAX_FILE_BYTES) if path.exists() else b""


def _record(path: Path) -> tuple[str, dict[Path, str]]:
    """The name of the file that an asset was made from, and the digests that its textures had then."""
    # Whatever else is there, even a damaged file, counts as somebody's own.
    with contextlib.suppress(TanneryError, AttributeError, KeyError, TypeError):
        for node in read_tree(path)["nodes"] if path.is_file() else ():
            if (record := source_of(node).get("hostData", {}).get(_KEY)) and record["version"] == _VERSION:
                textures = {
                    paths.resolve(name, path.parent): made for name, made in record["textures"].items()
                }
                return str(record["source"]), textures
    return "", {}
