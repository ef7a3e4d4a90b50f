"""Groups meshes into proposals, around the items that a project has already."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from tannery.errors import TanneryError
from tannery.project import paths
from tannery.project.files import require_folder
from tannery.project.paths import PathLike, fold
from tannery.wolfskin.catalog import wolfskin_files
from tannery.wolfskin.config import Config
from tannery.wolfskin.guessing import memory, slots
from tannery.wolfskin.guessing.names import read_name, shared_name, without_word
from tannery.wolfskin.guessing.proposals import ITEM_SUFFIX, Guesses, ItemProposal, Unplaced, VersionProposal
from tannery.wolfskin.guessing.settled import settled
from tannery.wolfskin.guessing.slots import Placement
from tannery.wolfskin.guessing.versions import rival, tagged
from tannery.wolfskin.item import Item
from tannery.wolfskin.library import Library
from tannery.wolfskin.reader import CONFIG_TAG, ITEM_TAG

# Config, slot and the meshes' folder.
_Shelf = tuple[Path, str, Path]


def propose_items(
    library: Library,
    meshes: Sequence[PathLike],
    *,
    config: PathLike | None = None,
    slot: str | None = None,
    folder: PathLike | None = None,
    as_one: bool = False,
    insist: Collection[Path] = (),
) -> Guesses:
    """Writes nothing. Meshes of one folder and slot whose names differ only in suffixes share an item.

    With `as_one`, all the meshes of a slot do. New items go into a subfolder of `folder` for each slot.
    A mesh that was taken out of its item by hand stays out, unless it is in `insist`.
    """
    project = settled(library.project)
    proposer = _Proposer(library, config, None if folder is None else project.resolve(folder), as_one)
    chosen = sorted(dict.fromkeys(map(project.resolve, meshes)), key=Path.as_posix)
    return proposer.guesses(chosen, slot, set(insist))


class _Proposer:
    def __init__(self, library: Library, config: PathLike | None, folder: Path | None, as_one: bool) -> None:
        self._project, self._folder, self._as_one = settled(library.project), folder, as_one
        if folder and not self._project.contains(folder):
            raise TanneryError("the folder is outside the project", folder, fix="Choose one inside it.")
        if folder:
            require_folder(folder)
        self._problems: list[TanneryError] = []
        self._unplaced: list[Unplaced] = []
        self._proposals: dict[str, ItemProposal] = {}  # by folded path
        self._configs: list[Config] = []
        self._items: dict[Path, Item] = {}
        self._read_project(library, None if config is None else library.config(config))
        self._owners: dict[Path, Path] = {}
        self._shelves: dict[_Shelf, dict[str, Path]] = {}  # items, by the folded stems of their meshes
        self._homes: dict[_Shelf, set[Path]] = {}  # the folders of those items
        self._index(everywhere=config is None)

    def guesses(self, meshes: Sequence[Path], slot: str | None, insist: set[Path]) -> Guesses:
        if slot is not None:
            slots.require_mesh_slot(slot, self._configs)
        former = {mesh: item for mesh, item in memory.recall(self._project).items() if mesh not in insist}
        groups: dict[object, tuple[Placement, list[Path]]] = {}
        # A selection may hold a mesh that has an item, to say which item the others join.
        for mesh in (mesh for mesh in meshes if self._as_one or mesh not in self._owners):
            try:
                placement = self._place(mesh, slot, former.get(mesh))
            except TanneryError as error:
                self._give_up([] if mesh in self._owners else [mesh], error)
                continue
            family = None if self._as_one else (mesh.parent, fold(read_name(mesh, placement.config).stem))
            key = placement.config.path, placement.slot, family
            groups.setdefault(key, (placement, []))[1].append(mesh)
        for placement, group in groups.values():
            if new := [mesh for mesh in group if mesh not in self._owners]:
                try:
                    self._propose(placement, group, new)
                except TanneryError as error:
                    self._give_up(new, error)
        return Guesses(
            tuple(self._proposals.values()),
            tuple(sorted(self._unplaced, key=lambda entry: entry.mesh.as_posix())),
            {mesh: self._owners[mesh] for mesh in meshes if mesh in self._owners},
            tuple(self._problems),
        )

    def _read_project(self, library: Library, chosen: Config | None) -> None:
        files, configs = library.snapshot(), [chosen] if chosen else []
        for path in wolfskin_files(self._project.root):
            try:
                if files.root(path).tag == ITEM_TAG:
                    self._items[path] = files.item(path)
                elif files.root(path).tag == CONFIG_TAG and not chosen:
                    configs.append(files.config(path))
            except TanneryError as error:
                self._problems.append(error)
        self._configs = [config for config in configs if not config.blocker]
        if not self._configs:
            fix = "Write a .config.wsk file with slots and hints."
            missing = TanneryError("the project has no config", self._project.root, fix=fix)
            blockers = [config.blocker for config in configs if config.blocker]
            unreadable = [error for error in self._problems if ".config." in str(error.file).lower()]
            raise (*blockers, *unreadable, missing)[0].with_traceback(None)
        for config in configs:
            self._problems += [found.error for found in config.problems if found.severity == "error"]

    def _index(self, everywhere: bool) -> None:
        configs = {config.path: config for config in self._configs}
        for item in self._items.values():
            config = configs.get(item.config) if item.config else None
            for mesh in (version.mesh for version in item.versions if version.mesh):
                if config or everywhere:
                    self._owners.setdefault(mesh, item.path)
                if config:
                    shelf, stem = (config.path, item.slot, mesh.parent), fold(read_name(mesh, config).stem)
                    self._shelves.setdefault(shelf, {}).setdefault(stem, item.path)
                    self._homes.setdefault(shelf, set()).add(item.path.parent)

    def _place(self, mesh: Path, slot: str | None, former: Path | None) -> Placement:
        if not self._project.contains(mesh):
            raise TanneryError("it is outside the project", fix="Ingest or export it into the project.")
        item = self._items.get(former) if former and mesh not in self._owners else None
        if item and any(config.path == item.config for config in self._configs):
            cause = f"it was taken out of {self._project.relative(item.path)}"
            raise TanneryError(cause, fix="To put it back, name this file rather than its folder.")
        if slot is None:
            return slots.place(mesh, self._configs, self._project)
        return slots.place_in(slot, mesh, self._configs, self._project)

    def _propose(self, placement: Placement, group: Sequence[Path], new: Sequence[Path]) -> None:
        config, slot = placement.config, placement.slot
        stems = [read_name(mesh, config).stem for mesh in group]
        name = shared_name(stems)
        outfit_name = without_word(name, slot) or name
        if placement.outfit and outfit_name == name:
            name = f"{name}_{slot}"
        shelves = [self._shelves.get((config.path, slot, mesh.parent), {}) for mesh in group]
        known = (shelf.get(fold(stem)) for shelf, stem in zip(shelves, stems, strict=True))
        path = next(filter(None, known), None) or self._new_path(config, slot, group, name)
        proposal, outfit = self._started(path, placement, slot), None
        if placement.outfit and not proposal.exists:
            path = self._new_path(config, placement.outfit, group, outfit_name)
            outfit = self._started(path, placement, placement.outfit)
        proposal = self._with_versions(proposal, config, new)
        if proposal.versions:
            self._proposals[fold(proposal.path.as_posix())] = proposal
            if outfit:
                self._equip(outfit, proposal)

    def _new_path(self, config: Config, slot: str, meshes: Sequence[Path], name: str) -> Path:
        """Where the items of the neighbouring meshes are, if they agree; or else beside the meshes."""
        beside = Path(os.path.commonpath([mesh.parent for mesh in meshes]))
        homes = self._homes.get((config.path, slot, beside), set())
        folder = next(iter(homes)) if len(homes) == 1 else beside
        if self._folder:
            folder = self._folder / paths.file_name(slot)
        return self._project.resolve(folder / (paths.file_name(name) + ITEM_SUFFIX))

    def _started(self, path: Path, placement: Placement, slot: str) -> ItemProposal:
        """What is proposed for that file so far. Raises if the file is something else's."""
        config, item = placement.config.path, self._items.get(path)
        blank = ItemProposal(path, config, slot, reason=placement.reason, exists=item is not None)
        proposal = self._proposals.get(fold(path.as_posix()), blank)
        shown, holder = self._project.relative(path), item or proposal
        if "/." in f"/{shown}":
            cause = f"its item {shown} would be hidden from Tannery"
            raise TanneryError(cause, fix="Choose a folder for the items whose name starts with no dot.")
        if (item and item.blocker) or (not item and os.path.lexists(path)):
            raise TanneryError(f"its item {shown} is broken", fix="Repair that: see 'tannery check'.")
        if (holder.config, holder.slot) != (config, slot):
            cause = f"{shown} is an item for another slot or config"
            raise TanneryError(cause, fix="Rename one of them, or choose another folder for the items.")
        return proposal

    def _with_versions(self, proposal: ItemProposal, config: Config, meshes: Sequence[Path]) -> ItemProposal:
        saved = self._items[proposal.path].versions if proposal.exists else ()
        present = [VersionProposal(version.mesh, version.tags) for version in saved if version.mesh]
        versions, warnings = list(proposal.versions), list(proposal.warnings)
        candidates = tagged(meshes, [*present, *versions], config, proposal.slot)
        # Where two would tie, the one whose name says more gets in.
        for version in sorted(candidates, key=lambda version: not read_name(version.mesh, config).tags):
            other = rival(version, [*present, *versions], config, proposal.slot)
            if other and not self._as_one:
                cause = f"it would tie with {other.name} in {self._project.relative(proposal.path)}"
                fix = "Give one of them a suffix with a tag that a rule uses, or another name."
                self._unplaced.append(Unplaced(version.mesh, cause, fix))
                continue
            if other:
                warnings.append(f"{version.mesh.name} ties with {other.name} until their tags differ.")
            versions.append(version)
        return replace(proposal, versions=tuple(versions), warnings=tuple(warnings))

    def _equip(self, outfit: ItemProposal, part: ItemProposal) -> None:
        settings = self._items[outfit.path].settings if outfit.exists else ()
        if all(setting.slot != part.slot for setting in settings):
            equips = {part.slot: part.path, **outfit.equips}
            self._proposals[fold(outfit.path.as_posix())] = replace(outfit, equips=equips)

    def _give_up(self, meshes: Sequence[Path], error: TanneryError) -> None:
        self._unplaced += [Unplaced(mesh, error.cause, error.fix or "") for mesh in meshes]
