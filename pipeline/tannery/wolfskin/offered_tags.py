"""The tags that mean something in a slot, deduced from the config's rules."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from tannery.errors import TanneryError, suggest
from tannery.wolfskin.config import VERSIONED_SLOTS, Config, Rule

_CONDITIONS = {
    "IfTagReject": "{slot} has a selectable version tagged {tag}",
    "IfTrueReject": "{slot} is true",
    "IfEmptyReject": "{slot} is empty",
    "IfNotEmptyReject": "{slot} has an item",
}


@dataclass(frozen=True)
class Reason:
    text: str  # a plain sentence about a version that has the tag
    line: int  # in the config


@dataclass(frozen=True)
class OfferedTag:
    tag: str
    reasons: tuple[Reason, ...]


def offered_tags(config: Config, slot: str) -> list[OfferedTag]:
    """In the order of the rules, then the attributes' tags. A slot that takes no versions has none."""
    if slot not in config.slots:
        raise TanneryError(f"there is no slot '{slot}'", config.path, fix=suggest(slot, config.slots))
    if config.slots[slot].kind not in VERSIONED_SLOTS:
        return []
    reasons: dict[str, list[Reason]] = {}
    for rule in config.rules:
        for tag, text in _effects(config, rule, slot):
            reasons.setdefault(tag, []).append(Reason(text, rule.line))
    for tag, line in config.attributes.tag_lines.items():
        reasons.setdefault(tag, []).append(Reason("Randomising looks for it when it rolls this tag.", line))
    enum_values = {value for enum in config.slots.values() for value in enum.values}
    for name, slider in config.sliders.items() if config.slots[slot].skin else ():
        for tag in (tag for tag in slider.tag_lines if tag not in enum_values):
            reason = Reason(f"{name} has a shape or a texture for such a body.", slider.tag_lines[tag])
            reasons.setdefault(tag, []).append(reason)
    return [OfferedTag(tag, tuple(found)) for tag, found in reasons.items()]


def deciding_tags(config: Config, slot: str) -> set[str]:
    """Those by which a rule can prefer one of the slot's versions to another, enums aside."""
    bonuses = {rule.tag for rule in config.rules if rule.kind == "Bonus" and rule.slot == slot}
    return bonuses | {rule.reject_tag for rule in config.rules if rule.reject_slot == slot}


def _effects(config: Config, rule: Rule, slot: str) -> Iterator[tuple[str, str]]:
    if rule.kind == "RequireTagFromEnum" and rule.slot in config.slots:
        for value in config.slots[rule.slot].values:
            yield value, f"Lets it show when {rule.slot} is {value}."
    elif rule.kind == "Bonus" and rule.slot == slot:
        points = f"{abs(rule.points)} point{'s' * (abs(rule.points) != 1)}"
        yield rule.tag, f"{'Costs' if rule.points < 0 else 'Earns'} it {points}."
    elif rule.kind in _CONDITIONS:
        if rule.kind == "IfTagReject" and rule.slot == slot:
            yield rule.tag, f"Rejects the versions in {rule.reject_slot} that are tagged {rule.reject_tag}."
        if rule.reject_slot == slot:
            condition = _CONDITIONS[rule.kind].format(slot=rule.slot, tag=rule.tag)
            yield rule.reject_tag, f"Gets it rejected when {condition}."
