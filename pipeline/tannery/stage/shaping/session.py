"""The unsaved shape of one DNA: slider values laid over its file, with undo. No Qt.

The edits are kept apart from the file's text, so they survive whatever else happens to the file.
"""

from __future__ import annotations

import copy
import secrets
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from tannery.errors import TanneryError
from tannery.wolfskin import Config, ItemDocument, Library, Solution
from tannery.wolfskin.dna_list import name_of
from tannery.wolfskin.ranges import tidy
from tannery.wolfskin.rules import with_defaults
from tannery.wolfskin.variety.physique import rolled_sliders

# What a DNA sets, by slider. None leaves one unset.
Numbers = Mapping[str, float | None]


@dataclass(frozen=True)
class Step:
    label: str
    before: Numbers
    after: Numbers


class Session:
    solution: Solution  # with the edits
    _file: ItemDocument  # as it was last read or saved
    _draft: ItemDocument  # that, with the edits

    def __init__(self, library: Library, path: Path) -> None:
        self.library = library
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self._edits: dict[str, float | None] = {}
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
        held, now = self.presets, _own_numbers(self._file) | self._edits
        after = {
            name: number
            for name, value in self._with_blends(values).items()
            if name not in held and (number := self._written(name, value, now.get(name))) != now.get(name)
        }
        if after:
            self._apply(after)
            self.done.append(Step(label, {name: now.get(name) for name in after}, after))
            self.undone.clear()
        return bool(after)

    def reset(self, label: str, names: Collection[str]) -> bool:
        """To the config's defaults."""
        return self.set(label, dict.fromkeys(names))

    def revert(self) -> bool:
        """To what the file has. This too can be undone."""
        if not (edits := dict(self._edits)):
            return False
        saved = _own_numbers(self._file)
        step = Step("Revert", edits, {name: saved.get(name) for name in edits})
        self._apply(step.after)
        self.done.append(step)
        self.undone.clear()
        return True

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
        self._file, self._draft, self._edits = draft, draft, {}
        self._text_before_edits = draft.text

    def save_copy(self, path: Path, *, overwrite: bool = False) -> None:
        ItemDocument(self.library, path, self._draft.text).save(overwrite=overwrite)

    def _apply(self, numbers: Numbers) -> None:
        if not self.modified:
            self._text_before_edits = self._file.text
        self._adopt(self._file, {**self._edits, **numbers})

    def _adopt(self, file: ItemDocument, edits: Numbers) -> None:
        """All or nothing. The config may have lost a slider, or narrowed one, since it was edited."""
        sliders, saved = self.library.snapshot().config_of(file.item).sliders, _own_numbers(file)
        fitting = {
            name: None if value is None else sliders[name].clamped(value)
            for name, value in edits.items()
            if name in sliders
        }
        kept = {name: value for name, value in fitting.items() if value != saved.get(name)}
        draft = copy.copy(file)
        if kept:
            draft.set_sliders(kept)
        self.solution = draft.solve()
        self._file, self._draft, self._edits = file, draft, kept

    def _with_blends(self, values: Numbers) -> Numbers:
        """A blend is written whole, since the archetypes that a DNA leaves out count as 0."""
        known = {name: value for name, value in values.items() if name in self.config.sliders}
        shares = self.values
        return {other: shares[other] for name in known for other in self.config.blend_of(name)} | known

    def _written(self, name: str, value: float | None, now: float | None) -> float | None:
        """Rounded for the file, in which a number that changes nothing gets no line."""
        slider, is_share = self.config.sliders[name], self.config.blend_of(name)
        if value is None or value == now:
            return value
        number = tidy(value, slider.low, slider.high)
        return None if (number == 0 if is_share else now is None and number == slider.default) else number


def _own_numbers(document: ItemDocument) -> dict[str, float | None]:
    return {each.slot: each.value for each in document.item.settings if isinstance(each.value, float)}
