"""Writes what is made from a MagicaVoxel file, and never over hand work.

Each file carries a seal: the digest of itself without it. An edit in any program breaks the seal, and unlike a
receipt in `.tannery` it holds in everybody's working copy.
"""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from tannery import gamex
from tannery.assets import storing
from tannery.assets.textures import TexturePlan
from tannery.dcc_helpers.headless import convert_image
from tannery.errors import TanneryError
from tannery.model import Asset
from tannery.project import history, paths
from tannery.project.files import digest, file_digest, read_bytes
from tannery.project.project import Project

_KEY = "vox"
_VERSION = 1
_BLANK = "seal:" + "0" * 32
_SEAL = re.compile(rb"seal:[0-9a-f]{32}")
_LEVEL_SOURCE = re.compile(rb"^# Sliced from (.*) \(seal:", re.MULTILINE)


class Outputs:
    """Gathers files, so that a refusal comes before any is written."""

    def __init__(self, project: Project, source: Path, overwrite: bool) -> None:
        self._project = project
        self._source = paths.file_name(source.name)
        self._overwrite = overwrite
        self._files: dict[Path, bytes] = {}

    def add_asset(self, path: Path, asset: Asset) -> None:
        old = _content(path)
        source, textures = _record(path) if old else (None, {})
        painted = [file for file, made in textures.items() if file_digest(file) not in (None, made)]
        if painted:
            self._refuse_edited(painted[0])
        seen = {file: [made] for file, made in textures.items()}
        plan = TexturePlan(self._project, path.parent, convert_image, seen, own=textures)
        asset = plan.apply(asset)
        made = {paths.relative(file, path.parent): digest(data) for file, data in plan.files.items()}
        record = {"version": _VERSION, "seal": _BLANK, "source": self._source, "textures": made}
        root = replace(asset.pieces[0], host_data={**asset.pieces[0].host_data, _KEY: record})
        data = _sealed(storing.encoded(path, replace(asset, pieces=(root, *asset.pieces[1:]))))
        self._files |= plan.files
        self._add(path, data, old, source)

    def add_level(self, path: Path, text: str) -> None:
        # Source control may have changed the ends of lines.
        old = (found := _content(path)) and found.replace(b"\r\n", b"\n")
        source = (line := _LEVEL_SOURCE.search(old or b"")) and line[1].decode(errors="replace")
        data = _sealed(f"# Sliced from {self._source} ({_BLANK})\n{text}".encode())
        if data != old:
            self._add(path, data, old, source)

    def save(self) -> list[Path]:
        """Those that changed."""
        return history.save_all(self._project, self._files)

    def _add(self, path: Path, data: bytes, old: bytes | None, source: str | None) -> None:
        if old and old != data and not self._overwrite:
            if source is None or paths.fold(source) != paths.fold(self._source):
                cause = f"the file exists, and was not made from {self._source}"
                fix = "Choose another name, or pass --overwrite."
                raise storing.FileTaken(cause, path, fix=fix, refusal="file_taken")
            if _sealed(old) != old:
                self._refuse_edited(path)
        self._files[path] = data

    def _refuse_edited(self, path: Path) -> None:
        if not self._overwrite:
            cause = f"the file was edited since it was made from {self._source}"
            raise TanneryError(
                cause, path, fix="Choose another name, or pass --overwrite.", refusal="hand_work"
            )


def _sealed(data: bytes) -> bytes:
    blank = _SEAL.sub(_BLANK.encode(), data, count=1)
    return _SEAL.sub(f"seal:{digest(blank)[:32]}".encode(), blank, count=1)


def _content(path: Path) -> bytes | None:
    return read_bytes(path, gamex.MAX_FILE_BYTES) if path.exists() else None


def _record(path: Path) -> tuple[str | None, dict[Path, str]]:
    """The name of the file that an asset was made from, and the digests that its textures had then."""
    try:
        pieces = gamex.read(path).asset.pieces
    except TanneryError:
        return None, {}
    record = next((piece.host_data[_KEY] for piece in pieces if _KEY in piece.host_data), {})
    if record.get("version") != _VERSION or not isinstance(textures := record.get("textures"), dict):
        return None, {}
    return str(record.get("source")), {
        paths.resolve(name, path.parent): str(made) for name, made in textures.items()
    }
