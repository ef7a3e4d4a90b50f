"""Running a config's rules over the versions of the equipped items. Pure."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from tannery.wolfskin.config import VERSIONED_SLOTS, Config, Rule
from tannery.wolfskin.item import Item, Version
from tannery.wolfskin.priority import SlotValue


@dataclass
class Candidate:
    version: Version
    score: int = 0
    bonuses: list[Rule] = field(default_factory=list)
    rejected_by: Rule | None = None


def with_defaults(config: Config, values: Mapping[str, SlotValue]) -> dict[str, SlotValue]:
    """An unset enum takes its first value, an unset bool is false, and a slider has its default."""
    defaults: dict[str, SlotValue] = {
        slot.name: slot.values[0] if slot.values else False
        for slot in config.slots.values()
        if slot.kind in ("EnumSlot", "BoolSlot")
    }
    return {**defaults, **{name: slider.default for name, slider in config.sliders.items()}, **values}


def run_rules(config: Config, values: Mapping[str, SlotValue]) -> dict[str, list[Candidate]]:
    """The fate of every version in each mesh and material slot that holds an item, in config order."""
    values = with_defaults(config, values)
    candidates = {
        name: [Candidate(version) for version in item.versions]
        for name, slot in config.slots.items()
        if slot.kind in VERSIONED_SLOTS and isinstance(item := values.get(name), Item)
    }
    for rule in config.rules:
        if rule.kind == "Bonus":
            for candidate in _selectable(candidates, rule.slot, rule.tag):
                candidate.score += rule.points
                candidate.bonuses.append(rule)
        else:
            for candidate in _rejected(rule, config, values, candidates):
                candidate.rejected_by = rule
    return candidates


def best(candidates: list[Candidate]) -> list[Candidate]:
    """One is a result, none shows nothing, and more are a tie."""
    selectable = [candidate for candidate in candidates if not candidate.rejected_by]
    top = max((candidate.score for candidate in selectable), default=0)
    return [candidate for candidate in selectable if candidate.score == top]


def _selectable(candidates: Mapping[str, list[Candidate]], slot: str, tag: str) -> list[Candidate]:
    return [
        found for found in candidates.get(slot, ()) if not found.rejected_by and tag in found.version.tags
    ]


def _rejected(
    rule: Rule, config: Config, values: Mapping[str, SlotValue], candidates: Mapping[str, list[Candidate]]
) -> list[Candidate]:
    match rule.kind:
        case "RequireTagFromEnum":
            enum = frozenset(config.slots[rule.slot].values)
            return [
                candidate
                for slot, in_slot in candidates.items()
                for candidate in in_slot
                if not candidate.rejected_by
                and values[rule.slot] not in candidate.version.tags
                and (config.slots[slot].kind == "ItemSlot" or not enum.isdisjoint(candidate.version.tags))
            ]
        case "IfTagReject":
            fires = bool(_selectable(candidates, rule.slot, rule.tag))
        case "IfTrueReject":
            fires = values[rule.slot] is True
        case "IfEmptyReject":
            fires = rule.slot not in values
        case "IfNotEmptyReject":
            fires = rule.slot in values
        case _:
            raise ValueError(f"unknown rule {rule.kind}")
    return _selectable(candidates, rule.reject_slot, rule.reject_tag) if fires else []
