"""Why a solve came out as it did, as JSON-able data and as text made from that data."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tannery.project import paths
from tannery.wolfskin.config import EQUIPPABLE_SLOTS, Config, Rule, Slot
from tannery.wolfskin.item import DeclaredOverride, Item, Setting
from tannery.wolfskin.layers import layer_text
from tannery.wolfskin.pairing import Contest
from tannery.wolfskin.priority import Claim, Outfit, SlotValue
from tannery.wolfskin.regions import Subpart
from tannery.wolfskin.rules import Candidate, best, with_defaults
from tannery.wolfskin.values import Value, setting_text, value_to_json

Data = dict[str, Any]


@dataclass(frozen=True)
class Trace:
    """A solve's working. It is put into words only when someone asks."""

    root: Path
    config: Config
    item: Item
    outfit: Outfit
    candidates: Mapping[str, list[Candidate]]
    contests: Mapping[str, Contest] = field(default_factory=dict)


def explanation_data(trace: Trace, parameters: Mapping[str, Value]) -> Data:
    describer = _Describer(trace, parameters)
    values = with_defaults(trace.config, trace.outfit.values)
    return {
        "item": describer.plain(trace.item),
        "config": describer.plain(trace.config.path),
        "slots": {name: describer.slot(slot, values.get(name)) for name, slot in trace.config.slots.items()},
    }


@dataclass(frozen=True)
class _Describer:
    trace: Trace
    parameters: Mapping[str, Value]

    def plain(self, value: SlotValue | Path | None) -> str | bool | float | None:
        value = value.path if isinstance(value, Item) else value
        return paths.relative(value, self.trace.root) if isinstance(value, Path) else value

    def slot(self, slot: Slot, value: SlotValue | None) -> Data:
        claims = [self._claim(claim) for claim in self.trace.outfit.claims.get(slot.name, ())]
        set_by = claims.pop(0) if claims and value is not self.trace.item else None
        data: Data = {"kind": slot.kind, "value": self.plain(value), "set_by": set_by}
        # Items in one folder slot do not replace each other; they compete slot by slot.
        data["also_equipped" if slot.kind == "FolderSlot" else "overrode"] = claims
        if (candidates := self.trace.candidates.get(slot.name)) is not None:
            winners = best(candidates)
            data["versions"] = [self._version(candidate, winners) for candidate in candidates]
            if len(winners) == 1 and (subparts := winners[0].version.subparts):
                data["subparts"] = [self._subpart(slot.name, subpart) for subpart in subparts]
        return data

    def _subpart(self, slot: str, subpart: Subpart) -> Data:
        """`rivals` won the region that decided it, which is `lost` for one that the ripple took."""
        contest = self.trace.contests[subpart.region]
        lost = contest.cut_off.get(slot)
        deciding = self.trace.contests[lost] if lost else contest
        return {
            "region": subpart.region,
            "layer": subpart.layer,
            "faces": subpart.faces.attributes(),
            "line": subpart.line,
            "status": "shown" if slot in contest.winners else "cut_off" if lost else "covered",
            "lost": lost,
            "rivals": {other: deciding.layers[other] for other in deciding.winners if other != slot},
        }

    def _claim(self, claim: Claim) -> Data:
        return self._setting(claim.setting) | {"through": [self._setting(step) for step in claim.through]}

    def _setting(self, setting: Setting) -> Data:
        return {
            "slot": setting.slot,
            "value": self.plain(setting.value),
            "file": self.plain(setting.file),
            "line": setting.line,
        }

    def _version(self, candidate: Candidate, winners: list[Candidate]) -> Data:
        version = candidate.version
        rules = [self._rule(rule, "bonus") | {"points": rule.points} for rule in candidate.bonuses]
        if candidate.rejected_by:
            status = "rejected"
            rules.append(self._rule(candidate.rejected_by, "reject"))
        elif candidate.score < winners[0].score:
            status = "outscored"
        else:
            status = "chosen" if len(winners) == 1 else "tied"
        return {
            "line": version.line,
            "mesh": self.plain(version.mesh),
            "tags": list(version.tags),
            "status": status,
            "score": candidate.score,
            "rules": rules,
            "values": {name: value_to_json(value, self.trace.root) for name, value in version.values.items()},
            "overrides": [self._override(override) for override in version.overrides if status == "chosen"],
        }

    def _rule(self, rule: Rule, effect: str) -> Data:
        return {"effect": effect, "rule": str(rule), "line": rule.line}

    def _override(self, override: DeclaredOverride) -> Data:
        value = self.parameters.get(override.source) if override.source else override.value
        return {
            "material": override.material,
            "parameter": override.parameter,
            "from": override.source,
            "value": None if value is None else value_to_json(value, self.trace.root),
            "line": override.line,
        }


def explanation_text(data: Data) -> str:
    lines = [f"{data['item']}, by the rules of {data['config']}", ""]
    for name, slot in data["slots"].items():
        lines += _slot_lines(name, slot, Path(data["config"]).name)
    return "\n".join(lines)


def _slot_lines(name: str, slot: Data, config: str) -> Iterator[str]:
    if slot["set_by"]:
        yield f"{name}: {_claim_text(slot['set_by'])}"
    elif slot["value"] is None:
        yield f"{name}: empty"
    else:
        origin = "the default" if slot["kind"] not in EQUIPPABLE_SLOTS else "the item being solved"
        yield f"{name}: {_value_text(slot['value'])} ({origin})"
    for key in ("overrode", "also_equipped"):
        yield from (f"  {key.replace('_', ' ')} {_claim_text(claim)}" for claim in slot.get(key, ()))
    for version in slot.get("versions", ()):
        yield from _version_lines(version, config)
    if "versions" in slot and all(version["status"] == "rejected" for version in slot["versions"]):
        yield "  shows nothing: no version is selectable"
    yield from map(_subpart_line, slot.get("subparts", ()))
    yield from (f"  layer {layer_text(layer)}" for layer in slot.get("layers", ()))
    for key, value in slot.get("wearing", {}).items():
        yield f"  {key.replace('_', ' ')}: {setting_text(value)}"
    if slot["kind"] == "ArchetypeSlot" and slot["solved"]:
        yield f"  {slot['solved']:.1%} of the blend"
    for modifier in (modifier for modifier in slot.get("modifiers", ()) if modifier["weight"]):
        yield f"  {modifier['weight']:.3g} of {modifier['effect']}"
    if slot["kind"] == "SliderSlot" and slot["solved"] and not any(m["weight"] for m in slot["modifiers"]):
        yield "  changes nothing: no modifier is for this body and this side of 0"


def _subpart_line(subpart: Data) -> str:
    rivals = " and ".join(f"{slot} (layer {layer})" for slot, layer in subpart["rivals"].items())
    outcome = {
        "shown": f"shows, tied with {rivals}" if rivals else "shows",
        "covered": f"hidden by {rivals}",
        "cut_off": f"hidden, since it follows {subpart['lost']}, which is lost to {rivals}",
    }[subpart["status"]]
    return f"  region {subpart['region']}, layer {subpart['layer']}: {outcome}"


def _version_lines(version: Data, config: str) -> Iterator[str]:
    content = version["mesh"] or " ".join(f"{name}={value}" for name, value in version["values"].items())
    tags = " ".join(version["tags"])
    yield f"  {version['status']:<9} score {version['score']}  line {version['line']}: {content} [{tags}]"
    for rule in version["rules"]:
        effect = f"{rule['points']:+}" if rule["effect"] == "bonus" else "rejected"
        yield f"      {effect} by {rule['rule']} ({config}:{rule['line']})"
    for override in version["overrides"]:
        target = f"{override['material']}.{override['parameter']}"
        if override["value"] is None:
            yield f"      {target} keeps its own value: nothing provides {override['from']}"
        else:
            source = f" from {override['from']}" if override["from"] else ""
            yield f"      {target} = {override['value']}{source}"


def _claim_text(claim: Data) -> str:
    steps = [f"through {step['slot']} at {step['file']}:{step['line']}" for step in claim["through"][::-1]]
    origin = ", ".join([f"set at {claim['file']}:{claim['line']}", *steps])
    return f"{_value_text(claim['value'])} ({origin})"


def _value_text(value: str | bool | float | None) -> str:
    if value is None:
        return "an unreadable value"
    return setting_text(value)
