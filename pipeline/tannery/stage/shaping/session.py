"""The unsaved edits of one DNA: slider values and slots laid over its file, with undo. No Qt.

The edits are kept apart from the file's text, so they survive whatever else happens to the file.
"""

from __future__ import annotations

import copy
import secrets
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeGuard

from tannery.errors import TanneryError
from tannery.wolfskin import Config, ItemDocument, Library, Solution
from tannery.wolfskin.config import EQUIPPABLE_SLOTS, Slot
from tannery.wolfskin.dna_list import name_of
from tannery.wolfskin.item import Item
from tannery.wolfskin.ranges import tidy
from tannery.wolfskin.rules import with_defaults
from tannery.wolfskin.variety.physique import rolled_sliders

# What a DNA sets, by slider. None leaves one unset.
Numbers = Mapping[str, float | None]
# The same for any slot: also an enum's value, a switch or an item.
Setting = str | bool | float | Path | None
Settings = Mapping[str, Setting]


@dataclass(frozen=True)
class Step:
    label: str
    before: Settings
    after: Settings


class Session:
    solution: Solution  # with the edits
    _file: ItemDocument  # as it was last read or saved
    _draft: ItemDocument  # that, with the edits
    _saved: dict[str, Setting]  # what the file sets

    def __init__(self, library: Library, path: Path) -> None:
        self.library = library
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self._edits: dict[str, Setting] = {}
        self._outfit: tuple[ItemDocument, Settings, str] | None = None
        self._adopt(ItemDocument.open(library, path), {})
        self._text_before_edits = self._file.text

    @property
    def path(self) -> Path:
        return self._file.path

    @property
    def name(self) -> str:
        return name_of(self.path)

    @property
    def config(self) -> Config:
        return self.solution.trace.config

    @property
    def modified(self) -> bool:
        return bool(self._edits)

    @property
    def edits(self) -> dict[str, Setting]:
        """Those that differ from the file."""
        return dict(self._edits)

    @property
    def settings(self) -> dict[str, Setting]:
        """What the DNA itself sets, with the edits."""
        return self._saved | self._edits

    @property
    def values(self) -> dict[str, float]:
        return {name: slider.value for name, slider in self.solution.sliders.items()}

    @property
    def presets(self) -> dict[str, Path]:
        """By slider, the item that beats the DNA's own number."""
        held: dict[str, Path] = {}
        for name, claims in self.solution.trace.outfit.claims.items():
            if name in self.config.sliders and claims and claims[0].through:
                held |= dict.fromkeys(self.config.blend_of(name) or (name,), claims[0].setting.file)
        return held

    def set(self, label: str, values: Numbers) -> bool:
        """One step to undo. False if nothing changes. Sliders that a preset holds are left alone."""
        return self.put(label, self.as_written(values))

    def as_written(self, values: Numbers) -> Numbers:
        """What `set` would leave in the DNA."""
        held, now = self.presets, self.settings
        return {
            name: self._written(name, value, now.get(name))
            for name, value in self._with_blends(values).items()
            if name not in held
        }

    def put(self, label: str, settings: Settings) -> bool:
        """One step to undo, for slots of any kind, just as they are given."""
        now = self.settings
        if after := {name: value for name, value in settings.items() if value != now.get(name)}:
            self._apply(after)
            self.done.append(Step(label, {name: now.get(name) for name in after}, after))
            self.undone.clear()
        return bool(after)

    def reset(self, label: str, names: Collection[str]) -> bool:
        """To the config's defaults."""
        return self.set(label, dict.fromkeys(names))

    def revert(self) -> bool:
        """To what the file has. This too can be undone."""
        return self.put("Revert", {name: self._saved.get(name) for name in self._edits})

    def take(self, edits: Settings) -> dict[str, TanneryError]:
        """Someone else's edits replace all that there are. It gives those that cannot be used here."""
        if not self.modified:
            self._text_before_edits = self._file.text
        slots = self.config.slots
        left_out = {
            name: error for name in edits if (error := self._misfit(slots.get(name), name, edits[name]))
        }
        usable = {name: value for name, value in edits.items() if name not in left_out}
        with suppress(TanneryError):
            self._adopt(self._file, usable)
            if not _missing_files(self.solution):
                return left_out
        self._adopt(self._file, {})
        missing = _missing_files(self.solution)
        numbers = {name: value for name, value in usable.items() if slots[name].slider}
        for group in (numbers, *({name: usable[name]} for name in usable if name not in numbers)):
            before = self._edits
            try:
                self._adopt(self._file, {**before, **group})
                for path in sorted(_missing_files(self.solution) - missing):
                    raise TanneryError(f"the file {path.name} is missing", path)
            except TanneryError as error:
                self._adopt(self._file, before)
                left_out |= dict.fromkeys(group, error)
        return left_out

    def without_edits(self) -> Session:
        """Another session of the file as this one last read it."""
        fresh = copy.copy(self)
        fresh.done, fresh.undone = [], []
        fresh._adopt(self._file, {})
        return fresh

    def randomise(self, label: str, names: Collection[str], seed: int | None = None) -> bool:
        """As `tannery randomise` rolls them, by the config's ranges for this body."""
        config, seed = self.config, secrets.randbelow(1_000_000) if seed is None else seed
        if blocker := config.attributes.blocker:
            raise blocker.with_traceback(None)
        values = with_defaults(config, self.solution.trace.outfit.values)
        worn = {slot: value for slot, value in values.items() if slot not in config.sliders}
        rolled = rolled_sliders(config, seed, worn, {})
        together = {each for name in names for each in config.blend_of(name) or (name,)}
        return self.set(label, {name: value for name, value in rolled.items() if name in together})

    def undo(self) -> None:
        if self.done:
            self._apply(self.done[-1].before)
            self.undone.append(self.done.pop())

    def redo(self) -> None:
        if self.undone:
            self._apply(self.undone[-1].after)
            self.done.append(self.undone.pop())

    def refresh(self) -> None:
        """Takes in what has changed on disk, under the edits. If that is broken it raises, and keeps all."""
        was_modified = self.modified
        self._adopt(ItemDocument.open(self.library, self.path), self._edits)
        if not was_modified:
            self._text_before_edits = self._file.text

    def changed_elsewhere(self) -> bool:
        """Whether someone else has written or removed the file since the unsaved edits began."""
        return self._file.text != self._text_before_edits or self._file.changed_on_disk()

    def can_merge(self) -> bool:
        """Whether the file as it is now can take the edits. If so, they now lie over it."""
        try:
            self.refresh()
        except TanneryError:
            return False
        return True

    def save(self, *, overwrite: bool = False) -> None:
        """The edits go into the file as it was last read. `overwrite` is for one that has changed since."""
        draft = copy.copy(self._draft)
        draft.save(overwrite=overwrite)
        self._file, self._draft, self._edits, self._saved = draft, draft, {}, _own_settings(draft.item)
        self._text_before_edits = draft.text

    def save_copy(self, path: Path, *, overwrite: bool = False) -> None:
        ItemDocument(self.library, path, self._draft.text).save(overwrite=overwrite)

    def _apply(self, settings: Settings) -> None:
        if not self.modified:
            self._text_before_edits = self._file.text
        self._adopt(self._file, {**self._edits, **settings})

    def _adopt(self, file: ItemDocument, edits: Settings) -> None:
        """All or nothing. The config may have lost a slider, or narrowed one, since it was edited."""
        item = file.item
        config, saved = self.library.snapshot().config_of(item), _own_settings(item)
        sliders = config.sliders
        fitting = {
            name: sliders[name].clamped(float(value)) if _is_number(value) else value
            for name, value in edits.items()
            if name in (sliders if _is_number(value) else config.slots)
        }
        kept = {name: value for name, value in fitting.items() if value != saved.get(name)}
        draft = self._outfitted(file, {name: value for name, value in kept.items() if name not in sliders})
        if numbers := {name: _number(value) for name, value in kept.items() if name in sliders}:
            draft.set_sliders(numbers)
        self.solution = draft.solve()
        self._file, self._draft, self._edits, self._saved = file, draft, kept, saved

    def _outfitted(self, file: ItemDocument, slots: Settings) -> ItemDocument:
        """Each slot is checked alone, which is too slow to repeat at every step of someone's drag."""
        draft = copy.copy(file)
        if self._outfit and self._outfit[:2] == (file, slots):
            draft.text = self._outfit[2]
            return draft
        for name, value in slots.items():
            if value is None:
                draft.clear_slot(name)
            else:
                draft.set_slot(name, value)
        self._outfit = file, slots, draft.text
        return draft

    def _misfit(self, slot: Slot | None, name: str, value: Setting) -> TanneryError | None:
        if not slot:
            return TanneryError(f"there is no slot '{name}'", self.config.path)
        if value is not None and not isinstance(value, _type_of(slot)):
            return TanneryError(f"'{name}' is another kind of slot", self.config.path)
        if isinstance(value, Path) and not value.is_file():
            return TanneryError(f"the item {name_of(value)} is missing", value)
        return None

    def _with_blends(self, values: Numbers) -> Numbers:
        """A blend is written whole, since the archetypes that a DNA leaves out count as 0."""
        known = {name: value for name, value in values.items() if name in self.config.sliders}
        shares = self.values
        return {other: shares[other] for name in known for other in self.config.blend_of(name)} | known

    def _written(self, name: str, value: float | None, now: Setting) -> float | None:
        """Rounded for the file, in which a number that changes nothing gets no line."""
        slider, is_share = self.config.sliders[name], self.config.blend_of(name)
        if value is None or value == now:
            return value
        number = tidy(value, slider.low, slider.high)
        return None if (number == 0 if is_share else now is None and number == slider.default) else number


def _own_settings(item: Item) -> dict[str, Setting]:
    return {each.slot: each.value for each in item.settings}


def _missing_files(solution: Solution) -> set[Path]:
    used = [mesh.path for mesh in solution.meshes.values()]
    used += [value for value in solution.parameters.values() if isinstance(value, Path)]
    return {path for path in used if not path.is_file()}


def _is_number(value: Setting) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _number(value: Setting) -> float | None:
    return value if isinstance(value, float) else None


def _type_of(slot: Slot) -> type:
    if slot.kind in EQUIPPABLE_SLOTS:
        return Path
    return float if slot.slider else bool if slot.kind == "BoolSlot" else str
