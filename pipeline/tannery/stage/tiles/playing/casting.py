"""Who plays: the stand-in, someone on stage or a file. Each is prepared in the background."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from qtpy.QtWidgets import QComboBox

from tannery.stage.scene.preparing import Member
from tannery.stage.tiles.playing import stand_in
from tannery.stage.tiles.playing.puppet import Role
from tannery.ui import preferences
from tannery.ui.tasks import Task
from tannery.wolfskin.dna_list import name_of

if TYPE_CHECKING:
    from tannery.stage.window import StageWindow

_KINDS = "DNAs (*.item.wsk);;Assets (*.glb *.gltf)"
_LAST = "stage.player"


class Casting:
    def __init__(self, window: StageWindow, choices: QComboBox) -> None:
        self._window, self._choices = window, choices
        last = Path(preferences.text(_LAST))
        self._files = [last] if last.is_file() and window.project.contains(last) else []
        self._listed: list[Path | None] = []
        self._is_chosen = False  # by the user, and not for them
        self._ready: tuple[object, Role] | None = None
        self._task: Task | None = None

    @property
    def chosen(self) -> Path | None:
        """None for the stand-in."""
        return self._listed[self._choices.currentIndex()] if self._listed else None

    def refresh(self) -> None:
        """Until the user chooses, it is whoever is selected, or else on stage, or else played last."""
        world, chosen = self._window.world, self.chosen
        names = {one.source: one.name for one in (*world.selection, *world.actors) if one.skeleton}
        names |= {path: name_of(path) for path in self._files if path not in names}
        if [*names, None] == self._listed:
            return
        self._listed = [*names, None]
        self._choices.clear()
        self._choices.addItems([*names.values(), stand_in.NAME])
        if self._is_chosen and chosen in self._listed:
            self._choices.setCurrentIndex(self._listed.index(chosen))

    def remember(self) -> None:
        self._is_chosen = True
        if self.chosen:
            self._files = list(dict.fromkeys([self.chosen, *self._files]))
        preferences.put(_LAST, str(self.chosen or ""))

    def browse(self) -> bool:
        if not (files := self._window.opener.ask("Play As", _KINDS)):
            return False
        self._files.insert(0, files[0])
        self.refresh()
        self._choices.setCurrentIndex(self._listed.index(files[0]))
        self.remember()
        return True

    def prepare(self, then: Callable[[Role], object]) -> None:
        """Someone on stage plays as they look now, and a file as it is now."""
        world, path = self._window.world, self.chosen
        twin = next((one for one in world.actors if one.source == path), None)
        member = twin and Member(twin.costume, twin.form, twin.clips)
        key = twin.form if twin else path
        if self._ready and self._ready[0] == key and (twin or not path):
            then(self._ready[1])
            return

        def work(task: Task) -> Role:
            if not path:
                return Role.of(world.recruit(stand_in.stand_in(world.stock, self._window.project.root)))
            return Role.of(world.recruit(member or world.prepare(path, task.track).members[0]))

        def keep(role: Role) -> None:
            self._ready = key, role
            then(role)

        self._task = self._window.run("Getting the player ready", work, keep)

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()
            self._task = None
