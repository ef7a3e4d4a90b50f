"""Which config and slot a mesh is for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tannery.errors import TanneryError, suggest
from tannery.project.paths import fold
from tannery.project.project import Project
from tannery.wolfskin.config import Config, Slot
from tannery.wolfskin.guessing.names import read_name, without_word
from tannery.wolfskin.hints import SlotFolderHint, SlotNameHint

_NO_HINT = -1


@dataclass(frozen=True)
class Placement:
    config: Config
    slot: str
    reason: str
    strength: int  # the depth of the hint's folder
    outfit: str | None = None  # the folder slot, if the mesh lies in that one's folder


def place(mesh: Path, configs: Sequence[Config], project: Project) -> Placement:
    """In a mesh slot. Raises why there is none."""
    found = [placement for config in configs if (placement := _in_config(mesh, config, project))]
    if not found:
        folder = project.relative(mesh.parent)
        fix = f'Add <SlotFolderHint defaultFolder="{folder}" slot="..."/> or a <SlotNameHint> to the config.'
        raise TanneryError("no hint covers its folder or its name", fix=fix)
    return _in_mesh_slot(mesh, _strongest(mesh, found))


def try_hints(mesh: Path, config: Config, project: Project) -> Placement | None:
    """What one config makes of a mesh, which need not exist. None if no hint covers it."""
    placement = _in_config(mesh, config, project)
    return placement and _in_mesh_slot(mesh, placement)


def place_in(slot: str, mesh: Path, configs: Sequence[Config], project: Project) -> Placement:
    """The user has chosen the slot, so hints only choose between configs that have it."""
    found = []
    for config in (config for config in configs if slot in _mesh_slots(config)):
        hinted = _in_config(mesh, config, project)
        found.append(Placement(config, slot, "it was chosen", hinted.strength if hinted else _NO_HINT))
    return _strongest(mesh, found)


def require_mesh_slot(slot: str, configs: Sequence[Config]) -> None:
    known = dict.fromkeys(name for config in configs for name in _mesh_slots(config))
    if slot not in known:
        file = configs[0].path if len(configs) == 1 else None
        raise TanneryError(f"there is no ItemSlot '{slot}'", file, fix=suggest(slot, known))


def _mesh_slots(config: Config, within: Slot | None = None) -> list[str]:
    return [
        slot.name
        for slot in config.slots.values()
        if slot.kind == "ItemSlot" and (within is None or slot.is_within(within))
    ]


def _strongest(mesh: Path, found: Sequence[Placement]) -> Placement:
    def rank(placement: Placement) -> tuple[int, int, bool]:
        home = placement.config.path.parent
        nearness = len(home.parts) if mesh.is_relative_to(home) else 0
        return placement.strength, nearness, bool(read_name(mesh, placement.config).tags)

    highest = max(map(rank, found))
    best = [placement for placement in found if rank(placement) == highest]
    if len(best) > 1:
        names = " and ".join(placement.config.path.name for placement in best)
        raise TanneryError(f"it fits {names} equally well", fix="Choose the config.")
    return best[0]


def _in_config(mesh: Path, config: Config, project: Project) -> Placement | None:
    by_folder, name = _by_folder(mesh, config, project), read_name(mesh, config)
    for hint in (hint for hint in config.hints if isinstance(hint, SlotNameHint)):
        matches = hint.matches(name.stem) or hint.matches(name.whole)
        if matches and (hint.folder is None or mesh.is_relative_to(hint.folder)):
            reason = f"its name matches {hint.pattern} ({config.path.name}:{hint.line})"
            depth = len(hint.folder.parts) if hint.folder else 0
            if not by_folder:
                return Placement(config, hint.slot, reason, depth)
            outfit = by_folder.slot if by_folder.slot in config.slots[hint.slot].folders else None
            return Placement(config, hint.slot, reason, max(depth, by_folder.strength), outfit)
    return by_folder


def _by_folder(mesh: Path, config: Config, project: Project) -> Placement | None:
    hints = [hint for hint in config.hints if isinstance(hint, SlotFolderHint)]
    folders = list(mesh.parents)[: len(mesh.parts) - len(project.root.parts)]
    # The top slot's folder is for DNAs, and often lies above all the others.
    by_folder = {hint.folder: hint for hint in reversed(hints) if hint.slot != config.top}
    for hint in (by_folder[folder] for folder in folders if folder in by_folder):
        reason = f"it is in {project.relative(hint.folder)} ({config.path.name}:{hint.line})"
        return Placement(config, hint.slot, reason, len(hint.folder.parts))
    hinted = {config.top, *(hint.slot for hint in hints)}
    others = {
        fold(slot.name): slot.name
        for slot in config.slots.values()
        if slot.kind in ("ItemSlot", "FolderSlot") and slot.name not in hinted
    }
    for name in (folder.name for folder in folders[:-1] if fold(folder.name) in others):
        return Placement(config, others[fold(name)], f"it is in a folder named {name}", _NO_HINT)
    return None


def _in_mesh_slot(mesh: Path, placement: Placement) -> Placement:
    config = placement.config
    slot = config.slots[placement.slot]
    if slot.kind == "ItemSlot":
        return placement
    inner, stem = _mesh_slots(config, slot), read_name(mesh, config).stem
    if not inner:
        cause = f"{placement.reason}, but the {slot.kind} '{slot.name}' takes no meshes"
        raise TanneryError(cause, fix="Move the mesh, or give the hint an ItemSlot.")
    named = sorted((name for name in inner if without_word(stem, name)), key=len, reverse=True)
    if not named and len(inner) > 1:
        cause = f"{placement.reason}, but '{slot.name}' has several mesh slots: {', '.join(inner)}"
        fix = f'Add <SlotNameHint pattern="{stem}" slot="..."/>, or name it like {stem}_{inner[0]}.'
        raise TanneryError(cause, fix=fix)
    return replace(placement, slot=(named or inner)[0], outfit=slot.name)
