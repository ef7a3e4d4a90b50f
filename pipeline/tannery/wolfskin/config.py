"""A config as data: the slot hierarchy, the solver's rules, pairing's regions and the automation hints."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from tannery.errors import TanneryError
from tannery.wolfskin.attributes import Attributes
from tannery.wolfskin.hints import Hint
from tannery.wolfskin.problems import Problem
from tannery.wolfskin.regions import Region
from tannery.wolfskin.shaping import Slider
from tannery.wolfskin.values import ValueType

SlotKind = Literal[
    "FolderSlot", "ItemSlot", "MaterialSlot", "EnumSlot", "BoolSlot", "SliderSlot", "ArchetypeSlot"
]
VERSIONED_SLOTS: tuple[SlotKind, ...] = ("ItemSlot", "MaterialSlot")
EQUIPPABLE_SLOTS: tuple[SlotKind, ...] = ("FolderSlot", *VERSIONED_SLOTS)
SLIDER_SLOTS: tuple[SlotKind, ...] = ("SliderSlot", "ArchetypeSlot")

RULE_ATTRIBUTES: dict[str, tuple[str, ...]] = {
    "RequireTagFromEnum": ("slot",),
    "Bonus": ("slot", "tag", "points"),
    "IfTagReject": ("slot", "tag", "rejectSlot", "rejectTag"),
    "IfTrueReject": ("slot", "rejectSlot", "rejectTag"),
    "IfEmptyReject": ("slot", "rejectSlot", "rejectTag"),
    "IfNotEmptyReject": ("slot", "rejectSlot", "rejectTag"),
}


@dataclass(frozen=True)
class Slot:
    name: str
    kind: SlotKind
    line: int
    folders: tuple[str, ...]  # those above it, the top one first
    values: tuple[str, ...] = ()
    parameters: Mapping[str, ValueType] = field(default_factory=dict)
    skin: bool = False
    slider: Slider | None = None

    def is_within(self, other: Slot) -> bool:
        return other.name == self.name or other.name in self.folders


@dataclass(frozen=True)
class Rule:
    """`kind` is a key of RULE_ATTRIBUTES, which says what other fields count."""

    kind: str
    slot: str
    tag: str = ""
    reject_slot: str = ""
    reject_tag: str = ""
    points: int = 0
    line: int = field(default=0, compare=False)

    def attributes(self) -> dict[str, str]:
        """As a file spells them."""
        spelled = {
            "slot": self.slot,
            "tag": self.tag,
            "points": str(self.points),
            "rejectSlot": self.reject_slot,
            "rejectTag": self.reject_tag,
        }
        return {name: spelled[name] for name in RULE_ATTRIBUTES[self.kind]}

    def __str__(self) -> str:
        return " ".join([self.kind, *(f"{name}={value}" for name, value in self.attributes().items())])


@dataclass(frozen=True, eq=False)
class Config:
    path: Path
    slots: Mapping[str, Slot]  # in the file's order, so the top slot is first
    rules: tuple[Rule, ...]
    hints: tuple[Hint, ...] = ()
    problems: tuple[Problem, ...] = ()
    blocker: TanneryError | None = None  # the first problem that rules out solving
    attributes: Attributes = field(default_factory=Attributes)
    regions: Mapping[str, Region] = field(default_factory=dict)  # each after all that it follows

    @property
    def top(self) -> str:
        """The slot that DNAs fill."""
        return next(iter(self.slots))

    @cached_property
    def parameters(self) -> dict[str, ValueType]:
        return {name: kind for slot in self.slots.values() for name, kind in slot.parameters.items()}

    @cached_property
    def sliders(self) -> dict[str, Slider]:
        """Archetypes too."""
        return {name: slot.slider for name, slot in self.slots.items() if slot.slider}

    @cached_property
    def blends(self) -> dict[str, tuple[str, ...]]:
        """The archetypes that share a folder, by that folder."""
        blends: dict[str, tuple[str, ...]] = {}
        for slot in self.slots.values():
            if slot.kind == "ArchetypeSlot" and slot.folders:
                blends[slot.folders[-1]] = (*blends.get(slot.folders[-1], ()), slot.name)
        return blends

    def blend_of(self, name: str) -> tuple[str, ...]:
        """An archetype and those that it blends with. Any other slot has none."""
        slot = self.slots[name]
        return self.blends[slot.folders[-1]] if slot.kind == "ArchetypeSlot" and slot.folders else ()

    @cached_property
    def required_enums(self) -> tuple[Slot, ...]:
        names = {rule.slot for rule in self.rules if rule.kind == "RequireTagFromEnum"}
        return tuple(slot for slot in self.slots.values() if slot.name in names and slot.values)

    @cached_property
    def tag_lines(self) -> dict[str, int]:
        """Each enum value and each tag in a rule, an attribute or a slider, with a line that names it."""
        lines = {tag: line for slider in self.sliders.values() for tag, line in slider.tag_lines.items()}
        lines |= self.attributes.tag_lines
        lines |= {tag: rule.line for rule in self.rules for tag in (rule.tag, rule.reject_tag) if tag}
        return lines | {value: slot.line for slot in self.slots.values() for value in slot.values}
