"""The Wolfskin edits that would prevent a finding."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from xml.sax.saxutils import quoteattr

import numpy as np

from tannery.character.audit import trials
from tannery.character.audit.findings import Edit, Finding, Remedy, Side
from tannery.character.audit.outfits import Fitter, Outfit
from tannery.model.asset import unique_name
from tannery.wolfskin import Library, Rule, Solution
from tannery.wolfskin.catalog import Catalog
from tannery.wolfskin.item import Item, Version
from tannery.wolfskin.rules import best

_MUCH = 4  # times the volume


class Adviser:
    def __init__(self, library: Library, fitter: Fitter, findings: Sequence[Finding], limit: float) -> None:
        self._library, self._fitter, self._limit = library, fitter, limit
        self._clashes = {frozenset((finding.inner, finding.outer)) for finding in findings}
        self._catalog: Catalog | None = None
        self._names: set[str] = set()  # of the tags and regions suggested so far
        # Kept, so that one rule serves all that a hat clashes with.
        self._new_tags: dict[tuple[Side, bool], str] = {}

    def remedies(self, finding: Finding, outfit: Outfit) -> list[Remedy]:
        """`outfit` is that of the worst wearer."""
        is_skin = outfit.solution.meshes[finding.inner.slot].skin
        if is_skin and (hiding := self._hiding(finding, outfit)):
            return [hiding]
        remedies = [pairing] if (pairing := self._pairing(finding, outfit)) else []
        if is_skin:
            return [*remedies, _mask(finding, outfit.solution)]
        loser, winner = _giving_way(finding, outfit)
        remedies.append(self._reject(outfit.solution, loser, winner))
        # Either way a slot is left empty, and only the artist knows which can be spared.
        if not _fallback(outfit.solution, loser.slot):
            remedies.append(self._reject(outfit.solution, winner, loser))
        return remedies

    def _hiding(self, finding: Finding, outfit: Outfit) -> Remedy | None:
        slots = finding.inner.slot, finding.outer.slot
        if not (off := [mesh for slot in slots if not (mesh := outfit.solution.meshes[slot]).hiding]):
            return None
        tried = trials.changed(self._fitter, outfit, *(replace(mesh, hiding=True) for mesh in off))
        effect = f"Hiding removes the skin under {finding.outer.name}."
        if (left := trials.area_left(tried, slots, finding.worst)) > self._limit:
            effect += f" That still leaves {left:.1f} cm², so audit again afterwards."
        chosen = (_chosen(outfit.solution, mesh.slot) for mesh in off)
        edits = (Edit("remove", item.path, "Version", 'hiding="false"', own.line) for item, own in chosen)
        return Remedy("hiding", effect, tuple(edits))

    def _pairing(self, finding: Finding, outfit: Outfit) -> Remedy | None:
        slots, config = (finding.inner.slot, finding.outer.slot), outfit.solution.trace.config
        if not (faces := trials.faces_to_pair(self._fitter, outfit, slots, finding.worst, self._limit)):
            return None
        region = self._new_name(f"{finding.inner.name}_under_{finding.outer.name}", config.regions)
        edits = [Edit("add", config.path, "Regions", _element("Region", {"name": region}))]
        for slot, own in zip(slots, ({"layer": "1", **faces.attributes()}, {"layer": "2"}), strict=True):
            item, version = _chosen(outfit.solution, slot)
            markup = _element("Subpart", {"region": region, **own})
            edits.append(Edit("add", item.path, "Version", markup, version.line))
        effect = (
            f"Both stay, and {finding.inner.name} loses the faces that {finding.outer.name} covers there."
        )
        return Remedy("pairing", effect, tuple(edits))

    def _reject(self, solution: Solution, loser: Side, winner: Side) -> Remedy:
        config, tags, edits = solution.trace.config, [], []
        for side, name in ((winner, f"Is_{winner.name}"), (loser, f"ClashesWith_{winner.name}")):
            item, version = _chosen(solution, side.slot)
            # The rule must part no pair that is sound, so only the loser's tag may reach other meshes.
            if not (tag := self._fitting_tag(solution, side, winner if side is loser else None)):
                if (key := (winner, side is loser)) not in self._new_tags:
                    self._new_tags[key] = self._new_name(name, self._tags(solution))
                edits.append(Edit("tag", item.path, "Version", tag := self._new_tags[key], version.line))
            tags.append(tag)
        rule = Rule("IfTagReject", winner.slot, tags[0], loser.slot, tags[1])
        edits.append(Edit("add", config.path, "Rules", _element(rule.kind, rule.attributes())))
        instead = [own for own in _fallback(solution, loser.slot) if tags[1] not in own.tags and own.mesh]
        outcome = f"the slot {loser.slot} shows nothing until its item has a version that fits"
        if instead and instead[0].mesh:
            outcome = f"{Side(loser.slot, instead[0].mesh).name} shows instead"
        return Remedy("reject", f"With {winner.name}, {loser.name} is rejected: {outcome}.", tuple(edits))

    def _fitting_tag(self, solution: Solution, side: Side, other: Side | None) -> str | None:
        """One that in its slot only this mesh has, and others that were found to clash with `other`."""
        versions = [own for item in self._items(solution).get(side.slot, ()) for own in item.versions]
        enums = {value for slot in solution.trace.config.slots.values() for value in slot.values}
        for tag in _chosen(solution, side.slot)[1].tags:
            bearers = {Side(side.slot, own.mesh or Path()) for own in versions if tag in own.tags} - {side}
            if tag not in enums and all(frozenset((bearer, other)) in self._clashes for bearer in bearers):
                return tag
        return None

    def _items(self, solution: Solution) -> Mapping[str, tuple[Item, ...]]:
        self._catalog = self._catalog or self._library.catalog(solution.trace.config.path)
        return self._catalog.items

    def _tags(self, solution: Solution) -> set[str]:
        items = (item for in_slot in self._items(solution).values() for item in in_slot)
        return {tag for item in items for own in item.versions for tag in own.tags}

    def _new_name(self, wanted: str, taken: Collection[str]) -> str:
        self._names.add(name := unique_name(_word(wanted), {*taken, *self._names}))
        return name


def _giving_way(finding: Finding, outfit: Outfit) -> tuple[Side, Side]:
    """First the one with another version to fall back on; else the inner one, unless it is much larger."""

    def rank(side: Side) -> tuple[bool, float]:
        size = float(np.ptp(outfit.worn[side.slot].points, axis=0).prod())
        return not _fallback(outfit.solution, side.slot), size * (_MUCH if side is finding.outer else 1)

    loser, winner = sorted((finding.inner, finding.outer), key=rank)
    return loser, winner


def _mask(finding: Finding, solution: Solution) -> Remedy:
    item, version = _chosen(solution, finding.outer.slot)
    effect = f"Paint white, in the UVs of {finding.inner.name}, all that {finding.outer.name} should hide."
    if mask := solution.meshes[finding.outer.slot].skin_mask:
        return Remedy("mask", f"{effect} Its mask is {mask.name}.", ())
    markup = f'skinMask="textures/{_word(finding.outer.name)}_mask.png"'
    return Remedy("mask", effect, (Edit("add", item.path, "Version", markup, version.line),))


def _element(name: str, attributes: Mapping[str, str]) -> str:
    return f"<{name} {' '.join(f'{key}={quoteattr(value)}' for key, value in attributes.items())}/>"


def _word(text: str) -> str:
    return re.sub(r"\W+", "_", text)


def _chosen(solution: Solution, slot: str) -> tuple[Item, Version]:
    item = solution.trace.outfit.values[slot]
    assert isinstance(item, Item)
    return item, best(solution.trace.candidates[slot])[0].version


def _fallback(solution: Solution, slot: str) -> list[Version]:
    """The other selectable versions, the best first."""
    chosen = _chosen(solution, slot)[1]
    others = [own for own in solution.trace.candidates[slot] if own.version is not chosen]
    return [own.version for own in sorted(others, key=lambda own: -own.score) if not own.rejected_by]
