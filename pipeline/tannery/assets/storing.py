"""Writes an asset with its textures, or its recovery file."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from tannery import gamex
from tannery.assets.textures import TexturePlan
from tannery.dcc_helpers.headless import convert_image
from tannery.errors import TanneryError
from tannery.model import Asset
from tannery.project import history, paths
from tannery.project.files import digest, file_digest, read_bytes
from tannery.project.project import Project


class FileTaken(TanneryError):
    """The file holds something other than what the writer expected to replace."""


def asset_path(folder: Path, name: str) -> Path:
    return paths.resolve(paths.file_name(name) + gamex.SUFFIX, folder)


def assets_in(path: Path) -> list[Path]:
    return paths.files_in(path, (gamex.SUFFIX,))


def clip_files(
    places: Iterable[Path], also: tuple[str, ...] = (), fix: str = "Name a clip, or a folder of them."
) -> list[Path]:
    """Each once. A folder gives its Gamex files, and those that end as in `also`."""
    files = []
    for place in places:
        if not (inside := paths.files_in(place, (gamex.SUFFIX, *also))):
            raise TanneryError("the folder holds no clip", place, fix=fix)
        files += inside
    return list(dict.fromkeys(files))


def clip_path(skeleton_path: Path, name: str) -> Path:
    return asset_path(skeleton_path.parent / f"{gamex.asset_name(skeleton_path)}_clips", name)


def encoded(path: Path, asset: Asset) -> bytes:
    """For an asset whose images are all files."""
    data = gamex.encode(asset, path.parent, embed_files=False)
    if len(data) > gamex.MAX_FILE_BYTES:
        cause = f"it would have {len(data):,} bytes, over the limit of {gamex.MAX_FILE_BYTES:,}"
        raise TanneryError(cause, path, fix="Split it into smaller assets.")
    return data


def store(
    project: Project, path: Path, asset: Asset, plan: TexturePlan, expected: str | None, overwrite: bool
) -> tuple[Asset, str, list[Path]]:
    """The asset as stored, the file's digest, and the files that changed.

    `expected` is the digest of the file that may be replaced; for a new asset it is None.
    """
    asset = plan.apply(asset)
    data = encoded(path, asset)
    content = digest(data)
    found = file_digest(path)
    if not overwrite and found not in (None, expected, content):
        raise FileTaken(
            "the file changed on disk since it was imported" if expected else "another asset has this file",
            path,
            refusal="changed_on_disk" if expected else "file_taken",
        )
    # Textures first: if the process dies in between, the old asset still has all of its own.
    return asset, content, history.save_all(project, {**plan.files, path: data})


def store_recovery(project: Project, path: Path, asset: Asset) -> Path:
    """Unsaved images go inside it."""
    return history.save_recovery(project, path, lambda folder: gamex.encode(asset, folder))


def restore_file(project: Project, version: history.SavedVersion) -> None:
    """Puts a saved version back on disk. What the file holds now becomes a backup."""
    path = version.original
    if version.kind == "recovery" and gamex.is_gamex_name(path):
        # Its links start from its own folder, and unsaved images are still inside it.
        plan = TexturePlan(project, path.parent, convert_image)
        store(
            project,
            path,
            replace(gamex.read(version.path).asset, name=gamex.asset_name(path)),
            plan,
            None,
            overwrite=True,
        )
    else:
        history.save(project, path, read_bytes(version.path, gamex.MAX_FILE_BYTES))
