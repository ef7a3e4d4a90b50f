"""The files of sculpted assets, and what is kept when a save is refused."""

from __future__ import annotations

import contextlib
from collections.abc import Collection, Mapping
from pathlib import Path

from tannery import gamex
from tannery.assets.engine_images import image_bytes
from tannery.assets.storing import FileTaken, store_recovery
from tannery.assets.textures import TexturePlan
from tannery.dcc_helpers.headless import convert_image
from tannery.errors import TanneryError
from tannery.model import Asset, Image
from tannery.project import history
from tannery.project.files import digest, file_digest
from tannery.project.level_files import MAX_BYTES
from tannery.project.project import Project
from tannery.tiles.art import is_repainted
from tannery.tiles.kit import Kit, image_files, with_images
from tannery.tiles.level.reading import parse_level
from tannery.tiles.texture_users import texture_users


def require_ours(path: Path, expected: str | None, data: bytes) -> None:
    """`expected` is the digest of the file that may be replaced; for a new one it is None."""
    if file_digest(path) in (None, expected, digest(data)):
        return
    if expected:
        raise changed_on_disk(path)
    raise FileTaken("there is a file of this name", path, fix="Choose another name.", refusal="file_taken")


def changed_on_disk(path: Path) -> FileTaken:
    fix = "Overwrite it, or open the level again."
    return FileTaken("the file changed on disk since it was opened", path, fix=fix, refusal="changed_on_disk")


def require_readable(data: bytes, path: Path) -> None:
    try:
        if len(data) > MAX_BYTES:
            raise TanneryError(f"it has {len(data):,} bytes, over the limit of {MAX_BYTES:,}")
        parse_level(data, path)
    except TanneryError as error:
        cause = f"the level would not open again, as {error.cause}"
        raise TanneryError(cause, path, fix="Undo or correct that, and save again.") from error


def asset_files(project: Project, kit: Kit, unsaved: Collection[Path]) -> dict[Path, bytes]:
    """What those assets' files have to hold, textures first."""
    others = {file for path, art in kit.items() if path not in unsaved for file in image_files(art.asset)}
    made_before = {path: home for path in unsaved if (home := _made_texture(path)) and home not in others}
    users = {folder: texture_users(project, folder) for folder in {path.parent for path in made_before}}
    homes = {path: home for path, home in made_before.items() if users[path.parent][home] <= {path}}
    seen = {home: [file_digest(home) or ""] for home in homes.values()}
    plans = {path.parent: TexturePlan(project, path.parent, convert_image, seen) for path in unsaved}
    assets = {}
    for path in unsaved:
        asset = kit[path].asset
        made = [image for image in _images(asset) if not image.path]
        if (home := homes.get(path)) and len(made) == 1:
            asset = with_images(asset, {made[0]: Image(home.name, home, made[0].data)})
        assets[path] = gamex.encode(plans[path.parent].apply(asset), path.parent, embed_files=False)
    return {file: data for plan in plans.values() for file, data in plan.files.items()} | assets


def holding_pixels(asset: Asset, files: Collection[Path]) -> Asset:
    """The asset with those of its images in memory whose files are about to be replaced."""
    lost = [image for image in _images(asset) if image.path in files and image.exists]
    return with_images(asset, {image: Image(image.name, None, image_bytes(image)) for image in lost})


def with_recovery(
    error: TanneryError, project: Project, levels: Mapping[Path, bytes], assets: Mapping[Path, Asset]
) -> TanneryError:
    """Keeps all the work where Restore finds it, and says so in the error."""

    def keep(path: Path) -> Path:
        if path in assets:
            return store_recovery(project, path, assets[path])
        # Its links start from the level's own folder, where Restore puts it.
        return history.save_recovery(project, path, lambda _folder: levels[path])

    kept = []
    for path in (*levels, *assets):
        with contextlib.suppress(TanneryError):
            kept.append(keep(path))
    is_whole = kept and len(kept) == len(levels) + len(assets)
    note = "Your work is kept for Restore." if is_whole else "Your work is only in this window."
    return TanneryError(
        error.cause, error.file, error.place, f"{error.fix or ''} {note}".lstrip(), refusal=error.refusal
    )


def _made_texture(path: Path) -> Path | None:
    """The one image that was made for the asset now in that file, unless it is painted on."""
    try:
        asset = gamex.read(path).asset
        files = image_files(asset)
        is_own = len(files) == 1 and not any(map(is_repainted, asset.pieces))
    except TanneryError:
        return None
    return files[0] if is_own else None


def _images(asset: Asset) -> set[Image]:
    return {texture.image for material in asset.materials() for texture in material.textures.values()}
