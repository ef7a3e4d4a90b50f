"""What `tannery check` finds in levels."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from tannery import gamex
from tannery.assets.engine_images import open_image
from tannery.assets.validation import image_fault
from tannery.character import checking
from tannery.dcc_helpers.headless import convert_image
from tannery.errors import TanneryError, as_tannery_error, file_error
from tannery.gamex.container import unpack
from tannery.model import Image
from tannery.project.files import read_bytes
from tannery.project.level_files import EXPORT_KEY
from tannery.project.paths import files_in, relative
from tannery.project.project import project_folder
from tannery.project.tracking import Track
from tannery.tiles.kit import Art, Kit, read_art
from tannery.tiles.level import SUFFIX, is_level_name
from tannery.tiles.level.outline import Address
from tannery.tiles.level.placing import WHOLE_CELL
from tannery.tiles.level.reading import LevelFile, read_level_file
from tannery.tiles.scripts.checking import problems_in
from tannery.tiles.scripts.registry import ROLES, available
from tannery.wolfskin import Problem

_SLACK = 1e-3  # cells


def files_to_check(path: Path) -> list[Path]:
    return list(dict.fromkeys([*checking.files_to_check(path), *files_in(path, (SUFFIX,))]))


class Checker(checking.Checker):
    """Of levels too."""

    def check(self, path: Path, text: str | None = None) -> list[Problem]:
        if _is_export(path):
            cause = "this is an exported level, which the checks for assets do not fit"
            return [Problem("warning", TanneryError(cause, path, fix=f"Check its {SUFFIX} file."))]
        if not is_level_name(path):
            return super().check(path, text)
        try:
            return list(_problems(read_level_file(path, warn=False)))
        except Exception as error:
            return [Problem("error", as_tannery_error(error, path, "checked"))]


def read_sound_kit(file: LevelFile, track: Track) -> Kit:
    """Raises, on the level's line, for the first asset or picture that cannot be used."""
    kit = {}
    for path, address in track(_first_uses(file), "Reading triles"):
        if art := _read_used(file, address, path):
            kit[path] = art
    return kit


def script_problems(file: LevelFile) -> list[TanneryError]:
    level, source = file.level, file.source
    try:
        found = problems_in(level, available()) if level.scripts else []
    except TanneryError as error:
        return [source.error(("script",), error.cause, error.fix)]
    rows = {script.name: row for row, script in enumerate(level.scripts)}
    return [
        source.error(
            ("script", rows[each.script], ROLES[each.role], each.index),
            f"in the script '{each.script}', {each.cause}",
            each.fix,
        )
        for each in found
    ]


def _is_export(path: Path) -> bool:
    if path.suffix.lower() != ".glb" or gamex.is_gamex_name(path):
        return False
    try:
        tree, _ = unpack(read_bytes(path, gamex.MAX_FILE_BYTES), path)
        return EXPORT_KEY in tree["nodes"][tree["scenes"][0]["nodes"][0]]["extras"]
    except (TanneryError, LookupError, TypeError):
        return False


def _problems(file: LevelFile) -> Iterator[Problem]:
    yield from (Problem("warning", warning) for warning in file.warnings())
    root = project_folder(file.source.path)
    for path, address in _first_uses(file):
        try:
            art = _read_used(file, address, path)
        except TanneryError as error:
            yield Problem("error", error)
            continue
        doubts = list(_doubts(art, file.level.cell_size if address[0] == "kit" else None)) if art else []
        if root and not path.is_relative_to(root):
            doubts.append(("is outside the project, so others may not have it", "Copy it into the project."))
        for cause, fix in doubts:
            yield Problem("warning", file.source.error(address, f"{path.name} {cause}", fix))
    yield from (Problem("error", error) for error in script_problems(file))


def _first_uses(file: LevelFile) -> list[tuple[Path, Address]]:
    """Of each file as an asset, and as a picture."""
    level = file.level
    uses: list[tuple[Path | None, Address]] = [
        *((trile.asset, ("kit", name, "asset")) for name, trile in level.kit.items()),
        *((art.asset, ("art", row, "asset")) for row, art in enumerate(level.art)),
        *((decal.image, ("decal", row, "image")) for row, decal in enumerate(level.decals)),
    ]
    first: dict[tuple[Path, str | int], tuple[Path, Address]] = {}
    for path, address in uses:
        if path:
            first.setdefault((path, address[-1]), (path, address))
    return list(first.values())


def _doubts(art: Art, cell_size: float | None) -> Iterator[tuple[str, str]]:
    """`cell_size` is None for an art object."""
    if not art.parts:
        yield "has no mesh", "Choose another asset, or make the trile an invisible one."
    elif art.asset.kind != "static":
        yield "is rigged, and a level shows it without its skeleton", "Use a static asset."
    elif cell_size:
        box, voxels = art.box / cell_size, art.voxels
        made_for = voxels and len(voxels.cells) * voxels.size
        if made_for and art.filling(made_for) is not None and art.filling(cell_size) is None:
            cause = f"is a trile for cells of {made_for:g} m, and this level's are {cell_size:g} m"
            yield cause, f"Make it again with a cell size of {cell_size:g}, or change the level's."
        elif (over := max((WHOLE_CELL[0] - box[0]).max(), (box[1] - WHOLE_CELL[1]).max())) > _SLACK:
            cause = f"reaches {over * cell_size:.3g} m out of its cell"
            yield cause, "Put its pivot in the middle of its floor, slice it, or place it as an art object."


def _read_used(file: LevelFile, address: Address, path: Path) -> Art | None:
    """None for a decal's picture."""
    try:
        if address[0] != "decal":
            return _sound_art(path)
        _require_picture(path)
    except TanneryError as error:
        cause = f"{relative(path, file.source.path.parent)} cannot be used: {error.cause}"
        raise file.source.error(address, cause, error.fix) from error
    return None


def _sound_art(path: Path) -> Art:
    art = read_art(path)
    for image in (each.image for material in art.asset.materials() for each in material.textures.values()):
        if fault := image_fault(image):
            cause = f"its texture {image.path or image.name} {fault}"
            raise TanneryError(cause, path, fix="Restore it, or relink it and export.")
    return art


def _require_picture(path: Path) -> None:
    if not path.exists():
        raise file_error(FileNotFoundError(), path, "read")
    open_image(Image.at(path), True, convert_image)
