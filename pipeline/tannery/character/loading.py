"""Opens a solved DNA's parts in the host, swapping only what differs from the last one."""

from __future__ import annotations

import functools
import threading
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from tannery.assets import capture, lod_editing
from tannery.assets.importer import Importer
from tannery.assets.scene import Scene, SceneAsset
from tannery.character.scene_preview import ShownPart, shown_parts
from tannery.character.showing import Showing, show_plain
from tannery.dcc_helpers import Host, Node
from tannery.model.fingerprint import fingerprint
from tannery.project.notifications import Notification, collected, not_repeating, notify, pass_on
from tannery.wolfskin import Solution

if TYPE_CHECKING:
    from tannery.character.workshop import Workshop


@dataclass(frozen=True)
class _Loaded:
    host: Host
    solution: Solution
    neutral: bool
    nodes: frozenset[Node]
    digests: dict[Path, str | None]  # of the files that the scene had assets of
    parts: dict[Path, ShownPart]
    told: frozenset[Notification]  # since the last load that changed more than sliders


@dataclass(frozen=True)
class Prepared:
    parts: dict[Path, ShownPart]
    heard: tuple[Notification, ...]  # held back for the load, which may never come


_last: _Loaded | None = None
_workshop_lock = threading.Lock()


@functools.cache
def _workshop() -> Workshop:
    """One for the session. Imported late, so that the other console functions need not wait for SciPy."""
    from tannery.character.store import Store
    from tannery.character.workshop import Workshop

    return Workshop(store=Store.of_user())


def prepare(solution: Solution, neutral: bool = False) -> Prepared:
    """The slow share of `load_solution`. It touches no scene, so any thread can do it just before."""
    last = _last
    with collected(), not_repeating(last.told if last else ()) as heard:
        return Prepared(_parts(solution, neutral), tuple(heard))


def _parts(solution: Solution, neutral: bool) -> dict[Path, ShownPart]:
    with _workshop_lock:
        workshop = _workshop()
        return {} if neutral else shown_parts(workshop, solution)


def load_solution(
    scene: Scene, solution: Solution, neutral: bool = False, prepared: Prepared | None = None
) -> list[Path]:
    """The DNA's parts that are in the scene afterwards. `neutral` shows them as their files have them."""
    global _last
    last, _last = _last, None
    wanted = list(dict.fromkeys(mesh.path for mesh in solution.meshes.values()))
    with scene.host.transaction("Load DNA"):
        sliding = last if last and _only_sliders_moved(last, scene, solution, neutral) else None
        told = sliding.told if sliding else frozenset()
        with not_repeating(told) as heard:
            if not sliding:
                _swap_parts(scene, wanted)
            parts = prepared.parts if prepared else _parts(solution, neutral)
            for notification in prepared.heard if prepared else ():
                pass_on(notification)
            if sliding:
                _slide(scene, parts, sliding.parts)
            else:
                _show(scene, parts, scene.nodes)
    told = told.union(heard)
    _last = _Loaded(scene.host, solution, neutral, frozenset(scene.nodes), _digests(scene), parts, told)
    return [path for path in wanted if scene.asset_at(path)]


def loaded_character(scene: Scene) -> tuple[Path | None, list[SceneAsset]]:
    """The file of the DNA that was loaded last, and its parts, for as long as the scene has any."""
    if not _last or _last.host is not scene.host:
        return None, []
    wanted = dict.fromkeys(mesh.path for mesh in _last.solution.meshes.values())
    parts = [asset for path in wanted if (asset := scene.asset_at(path))]
    is_there = any(
        scene.records[node].from_dna for part in parts for node in part.nodes if node in scene.records
    )
    return (_last.solution.trace.item.path, parts) if is_there else (None, [])


def _only_sliders_moved(last: _Loaded, scene: Scene, solution: Solution, neutral: bool) -> bool:
    """Then no mesh has to be read. The same DNA again is no such case, so that it puts anything right."""
    # An archetype's slider also sets the opacity of its layers.
    before, after = (
        {slot: replace(mesh, layers=()) for slot, mesh in each.meshes.items()}
        for each in (last.solution, solution)
    )
    return (
        last.host is scene.host
        and last.solution.sliders != solution.sliders
        and (before, last.neutral, last.nodes) == (after, neutral, frozenset(scene.nodes))
        and last.digests == _digests(scene)
    )


def _digests(scene: Scene) -> dict[Path, str | None]:
    paths = {record.path for record in scene.records.values()}
    with _workshop_lock:
        return dict(zip(paths, _workshop().shelf.digests.of(*paths), strict=True))


def _swap_parts(scene: Scene, wanted: list[Path]) -> None:
    Importer(scene, from_dna=True).import_files(wanted)
    # Parts before skeletons, which are only free once their parts are gone.
    for asset in sorted(scene.recorded_assets(), key=lambda asset: not asset.pieces):
        if asset.path not in wanted:
            _remove_if_unneeded(scene, asset)


def _show(scene: Scene, parts: dict[Path, ShownPart], nodes: Collection[Node]) -> None:
    others = [node for node in nodes if scene.nodes[node].kind == "mesh"]
    for asset in scene.recorded_assets():
        if asset.path and (meshes := [node for node in asset.pieces if node in others]):
            showing = Showing(scene, asset, parts.get(asset.path, ShownPart(asset.path)), meshes)
            showing.materials()
            showing.hidden_faces()
            showing.shapes()
            others = [node for node in others if node not in meshes]
    # Such as what was duplicated or separated from a part, which would otherwise never show plain again.
    for node in others:
        show_plain(scene, node)


def _slide(scene: Scene, parts: dict[Path, ShownPart], before: dict[Path, ShownPart]) -> None:
    for path, part in parts.items():
        if asset := scene.asset_at(path):
            meshes = [node for node in asset.pieces if scene.nodes[node].kind == "mesh"]
            showing, old = Showing(scene, asset, part, meshes), before[path]
            if part.layers != old.layers:
                showing.materials()
            # Hiding goes by the neutral shape, so it changes only with a painted mask's file.
            if fingerprint(list(part.hidden.values())) != fingerprint(list(old.hidden.values())):
                showing.hidden_faces()
            showing.shapes()


def _show_new_levels(scene: Scene, levels: list[Node]) -> None:
    """Those of the character that was loaded last."""
    if _last and _last.host is scene.host:
        _show(scene, _last.parts, [node for node in levels if scene.base_of(node) in _last.nodes])


lod_editing.on_levels_written.append(_show_new_levels)


def _remove_if_unneeded(scene: Scene, asset: SceneAsset) -> None:
    records = [scene.records[node] for node in asset.nodes if node in scene.records]
    if not all(record.from_dna for record in records):
        return
    has_own_rig = asset.pieces and asset.path and scene.skeleton_at(asset.path) is not None
    if not asset.pieces:
        in_use = any(asset.skeleton in (info.skeleton, info.parent) for info in scene.nodes.values())
        if in_use or (scene.host.read_clips(asset.skeleton, None) and not records[0].plain):
            return
    if reason := _reason_to_stay(scene, asset):
        notify(
            "warning", f"{asset.path} is no longer part of the character, but stays in the scene: {reason}."
        )
        return
    scene.host.delete(asset.nodes)
    scene.refresh()
    if has_own_rig and asset.path and (rig := scene.asset_at(asset.path)):
        _remove_if_unneeded(scene, rig)


def _reason_to_stay(scene: Scene, asset: SceneAsset) -> str | None:
    if capture.is_modified(scene, asset):
        return "it has edits that are not in its file"
    if only_here := [what for node in asset.nodes for what in scene.host.limitations(node)]:
        return f"its file does not keep {only_here[0]}"
    users = [user for node in asset.nodes for user in scene.host.dependants(node) if user not in asset.nodes]
    return f"'{scene.nodes[users[0]].name}' uses it" if users else None
