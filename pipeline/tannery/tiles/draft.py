"""A level that is being edited, with its sculpted assets and its undo steps."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from tannery.errors import TanneryError
from tannery.project import history
from tannery.project.files import digest, file_digest, file_stamp
from tannery.project.notifications import notify
from tannery.project.project import Project
from tannery.project.tracking import Track, untracked
from tannery.tiles.kit import Art, Kit, image_files, read_art, read_art_or_stand_in
from tannery.tiles.level import saving
from tannery.tiles.level.model import Level
from tannery.tiles.level.reading import LevelFile, read_level_file
from tannery.tiles.level.remarks import Remarks
from tannery.tiles.level.writing import level_text
from tannery.tiles.undo_steps import Step, newest, shed, step_between

_Stamp = tuple[int, int] | None  # a file's time and size


@dataclass
class _OnDisk:
    """A file as this draft last read or wrote it."""

    digest: str | None
    images: dict[Path, _Stamp]
    stamp: _Stamp = None  # of when its digest was last checked


class Draft:
    """An `Art` of the kit that has no digest has been sculpted or made here, and is not in its file."""

    def __init__(self, path: Path, level: Level, kit: Kit) -> None:
        self.path, self.level, self.kit = path, level, kit
        self.done: list[Step] = []  # each with what there was before it
        self.undone: list[Step] = []
        self.on_change: list[Callable[[], object]] = []
        self._gesture: object = None  # of the last edit
        self._saved_level, self._remarks = level, Remarks()
        self._on_disk = {path: _OnDisk(None, {})}
        self._note_files()

    @staticmethod
    def open(path: Path, track: Track = untracked) -> Draft:
        """An asset that cannot be read is warned of, and gets a stand-in."""
        file = read_level_file(path)
        level = file.level
        assets = track(level.assets, "Reading triles")
        draft = Draft(path, level, {asset: read_art_or_stand_in(asset, level.cell_size) for asset in assets})
        draft._note_level(file)
        return draft

    @property
    def unsaved_assets(self) -> list[Path]:
        return [path for path in self.level.assets if path in self.kit and self.kit[path].digest is None]

    @property
    def is_modified(self) -> bool:
        return self._is_level_modified or bool(self.unsaved_assets)

    @property
    def files(self) -> list[Path]:
        """Those that `reload_changed` looks at."""
        known = [path for path in (self.path, *self.level.assets) if path in self._on_disk]
        return list(dict.fromkeys([*known, *(file for path in known for file in self._on_disk[path].images)]))

    def edit(
        self, label: str, level: Level | None = None, kit: Kit | None = None, gesture: object = None
    ) -> None:
        """Edits in a row with the same `gesture`, such as one drag, are one undo step."""
        level, kit = self.level if level is None else level, self.kit if kit is None else kit
        if gesture is None or gesture is not self._gesture:
            self.done = newest([*self.done, step_between(label, self.level, self.kit, level, kit)])
        self._gesture = gesture
        self.undone.clear()
        self._become(level, kit)

    def undo(self) -> None:
        self._step(self.done, self.undone)

    def redo(self) -> None:
        self._step(self.undone, self.done)

    def save(self, project: Project, overwrite: bool = False) -> list[Path]:
        """Writes the level and its sculpted assets, or on a refusal none of them. Returns what changed.

        Saving changes nothing that shows, so it calls no listener and may run on another thread.
        """
        return self._save(project, self.path, overwrite, overwrite)

    def save_as(self, project: Project, path: Path, overwrite: bool = False) -> list[Path]:
        """Sculpted assets go to their own files. `overwrite` is about `path` alone."""
        return self._save(project, path, overwrite, False)

    def reload_changed(self) -> list[Path]:
        """Reads the level and assets that changed on disk and are not edited here, and returns them.

        A new level is an undo step. A file that cannot be read is warned of once, and what there was stays.
        """
        unsaved = set(self.unsaved_assets)
        assets = (path for path in self.level.assets if path not in unsaved and path in self._on_disk)
        arts: dict[Path, Art] = {}
        file = None
        for path in (*assets, *[self.path] * (not self._is_level_modified)):
            try:
                if not self._has_changed(path):
                    continue
                if path == self.path:
                    file = read_level_file(path)
                else:
                    arts[path] = read_art(path)
            except TanneryError as error:
                notify("warning", error)
        if file and not unsaved <= set(file.level.assets):
            # It has lost an asset that is sculpted here, so it waits until that is saved.
            file = self._on_disk[self.path].stamp = None
        # In every step, or an undo would quietly bring the old one back.
        self._rewrite_steps(lambda path, art: arts.get(path, art))
        kit = {**self.kit, **arts}
        for path in arts:
            del self._on_disk[path]
        if file and file.level != self.level:
            new = (path for path in file.level.assets if path not in kit)
            kit |= {path: read_art_or_stand_in(path, file.level.cell_size) for path in new}
            self._saved_level = file.level
            self.edit("Reload", file.level, kit)
        elif arts:
            self._become(self.level, kit)
        if file:
            self._note_level(file)
        return [*arts, *[self.path] * bool(file)]

    @property
    def _is_level_modified(self) -> bool:
        return self.level is not self._saved_level and self.level != self._saved_level

    def _step(self, source: list[Step], target: list[Step]) -> None:
        if source:
            step, self._gesture = source.pop(), None
            target.append(replace(step, level=self.level, kit=self.kit))
            self._become(step.level, step.kit)

    def _become(self, level: Level, kit: Kit) -> None:
        self._remarks = self._remarks.following(self.level, level)
        shed(self.level, self.kit, level, kit)
        self.level, self.kit = level, kit
        self._note_files()
        for listener in list(self.on_change):
            listener()

    def _note_files(self) -> None:
        for path, art in self.kit.items():
            if art.digest and (path not in self._on_disk or self._on_disk[path].digest != art.digest):
                self._on_disk[path] = _OnDisk(art.digest, _stamps(image_files(art.asset)))

    def _note_level(self, file: LevelFile) -> None:
        self._saved_level, self._remarks = self.level, Remarks.of(file)
        self._on_disk[self.path] = _OnDisk(file.digest, {})

    def _has_changed(self, path: Path) -> bool:
        """Since this was last asked. A file that is gone has not: it may be on its way back."""
        known, stamp = self._on_disk[path], file_stamp(path)
        images = _stamps(known.images)
        has_changed = images != known.images or (stamp != known.stamp and file_digest(path) != known.digest)
        known.stamp, known.images = stamp, images
        return has_changed and bool(stamp and known.digest)

    def _save(self, project: Project, path: Path, overwrite: bool, overwrite_assets: bool) -> list[Path]:
        level, kit, unsaved = self.level, self.kit, self.unsaved_assets
        known = self._on_disk[path].digest if path == self.path else None
        # A level that is not edited keeps the layout that its author gave it.
        is_due = self._is_level_modified or not known or not file_stamp(path)
        levels = {path: level_text(level, path, self._remarks).encode()} if is_due else {}
        try:
            for data in levels.values():
                saving.require_readable(data, path)
                if not overwrite:
                    saving.require_ours(path, known, data)
            files = saving.asset_files(project, kit, unsaved)
            for asset in () if overwrite_assets else unsaved:
                self._require_ours(asset, files[asset])
            earlier = {
                art: Art(saving.holding_pixels(art.asset, files))
                for asset in unsaved
                for art in {step.kit.get(asset) for step in (*self.done, *self.undone)}
                if art and art.digest
            }
            written = history.save_all(project, files | levels)
        except TanneryError as error:
            assets = {asset: kit[asset].asset for asset in unsaved}
            raise saving.with_recovery(error, project, levels, assets) from error

        saved = {(asset, kit[asset]): Art(kit[asset].asset, digest(files[asset])) for asset in unsaved}

        def afterwards(asset: Path, art: Art) -> Art:
            return saved.get((asset, art)) or (earlier.get(art, art) if asset in files else art)

        # The files are noted first, so that a reload meanwhile does not take them for someone else's.
        for asset in unsaved:
            images = image_files(read_art(asset).asset)
            self._on_disk[asset] = _OnDisk(digest(files[asset]), _stamps(images))
        if levels:
            self._on_disk[path] = _OnDisk(digest(levels[path]), {})
            self.path, self._saved_level = path, level
        self._rewrite_steps(afterwards)
        self.kit = {asset: afterwards(asset, art) for asset, art in self.kit.items()}
        return written

    def _require_ours(self, asset: Path, data: bytes) -> None:
        known = self._on_disk.get(asset, _OnDisk(None, {}))
        saving.require_ours(asset, known.digest, data)
        for image, stamp in known.images.items():
            if file_stamp(image) not in (None, stamp):
                raise saving.changed_on_disk(image)

    def _rewrite_steps(self, change: Callable[[Path, Art], Art]) -> None:
        kits = {id(step.kit): step.kit for step in (*self.done, *self.undone)}
        changed = cache(lambda key: {path: change(path, art) for path, art in kits[key].items()})
        self.done, self.undone = (
            [replace(step, kit=changed(id(step.kit))) for step in steps] for steps in (self.done, self.undone)
        )


def _stamps(paths: Iterable[Path]) -> dict[Path, _Stamp]:
    return {path: file_stamp(path) for path in paths}
