"""A level in a host's scene: each asset once, and an instance or a helper for all that the level places."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from tannery import gamex
from tannery.assets.import_run import HasEdits, WouldLose, notify_kept
from tannery.assets.importer import Importer
from tannery.assets.scene import Scene
from tannery.dcc_helpers import Node
from tannery.errors import TanneryError, as_tannery_error
from tannery.model.asset import UniqueNames
from tannery.project.files import file_digest
from tannery.project.notifications import notify
from tannery.project.source_control import warn_of_holders
from tannery.project.tracking import untracked
from tannery.tiles.kit import Art, Kit
from tannery.tiles.level import level_name
from tannery.tiles.level.checking import read_sound_kit
from tannery.tiles.level.model import Level
from tannery.tiles.level.placing import decal_asset
from tannery.tiles.level.reading import read_level_file
from tannery.tiles.placed_nodes import PlacedNodes, Plane
from tannery.tiles.placements import Picture, placements_of

# Apart from any level's folder, since levels share assets, and moving an asset is an edit of it.
KIT_FOLDER = ("Tile Kit",)
# With more, a host is too slow to work in.
MOST_PLACEMENTS = 50_000


def import_level(scene: Scene, path: Path) -> list[Path]:
    """Returns its assets. It changes all or nothing."""
    file = read_level_file(path)
    level, kit = file.level, read_sound_kit(file, untracked)
    _require_few_enough(level, kit, path)
    planes, own = _planes(level), PlacedNodes(scene, path)
    try:
        with scene.host.transaction(f"Import {level_name(path)}"):
            known = set(scene.nodes)
            _import_assets(Scene(scene.host, scene.project, placed=False), kit)
            scene.refresh()
            shown = own.show_planes(planes)
            # A skeleton may be a character's too.
            if new := [
                node for node, info in scene.nodes.items() if node not in known and info.kind != "skeleton"
            ]:
                scene.host.put_away(new, KIT_FOLDER)
                for node in new:
                    scene.host.set_visible(node, False)
            meshes = _meshes(scene, kit)
            own.show(list(placements_of(level, kit, level_name(path), meshes, shown)), set(shown.values()))
    finally:
        scene.refresh()
    warn_of_holders(list(kit))
    return list(kit)


def _require_few_enough(level: Level, kit: Kit, path: Path) -> None:
    assets = [level.kit[placed.trile].asset for placed in level.triles.values()]
    assets += [art.asset for art in level.art]
    count = sum(len(kit[asset].parts) if asset else 1 for asset in assets) + len(level.decals)
    if count > MOST_PLACEMENTS:
        cause = f"it would be {count:,} objects in the scene, and the limit is {MOST_PLACEMENTS:,}"
        raise TanneryError(cause, path, fix="Split the level, or edit it in the Stage.")


def _planes(level: Level) -> dict[Picture, Plane]:
    planes, names = {}, UniqueNames()
    for picture, decal in {(decal.image, decal.double_sided): decal for decal in level.decals}.items():
        name = names.take(f"{decal.image.stem} plane" + " on both sides" * decal.double_sided)
        planes[picture] = replace(decal_asset(decal).pieces[0], name=name), file_digest(decal.image)
    return planes


def _import_assets(scene: Scene, kit: Kit) -> None:
    """Unlike `import_files`, it passes over what is up to date, and a failure stops it."""
    digests: dict[Path, set[str | None]] = {}
    for record in scene.records.values():
        # A DNA's part is imported again, so that the next DNA leaves it.
        digests.setdefault(record.path, set()).add(None if record.from_dna else record.digest)
    for path in (path for path, art in kit.items() if digests.get(path) != {art.digest}):
        try:
            Importer(scene).import_file(gamex.read(path))
        except HasEdits:
            notify_kept(path)
        except WouldLose as error:
            notify("warning", error)
        except Exception as error:
            raise as_tannery_error(error, path, "imported") from error


def _meshes(scene: Scene, kit: Kit) -> dict[Path, dict[str, Node]]:
    """Of each asset, by the names of its file's pieces."""
    found: dict[Path, dict[str, Node]] = {path: {} for path in kit}
    for node, record in scene.records.items():
        is_mesh = scene.nodes[node].kind == "mesh" and node not in scene.levels
        if is_mesh and record.piece and record.path in found:
            found[record.path][record.piece] = node
    return {path: _paired(kit[path], nodes) for path, nodes in found.items()}


def _paired(art: Art, nodes: dict[str, Node]) -> dict[str, Node]:
    """A mesh that is alone in its file is the same mesh under any name, as it may be if it was kept."""
    is_alone = len(art.parts) == len(nodes) == 1
    return {art.parts[0][0].name: next(iter(nodes.values()))} if is_alone else nodes
