"""Which subparts show where the meshes of one entity meet. It knows regions and layers, and no geometry."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tannery.wolfskin.regions import Region, Subpart


@dataclass(frozen=True)
class Contest:
    """One region, by slot."""

    layers: dict[str, int]
    winners: tuple[str, ...]
    cut_off: dict[str, str] = field(default_factory=dict)  # the region up the chain that the slot lost


def pair(regions: Mapping[str, Region], subparts: Mapping[str, Sequence[Subpart]]) -> dict[str, Contest]:
    """`subparts` is by slot. The result has the regions that any slot is in."""
    entrants: dict[str, dict[str, int]] = {}
    for slot, own in subparts.items():
        for subpart in own:
            entrants.setdefault(subpart.region, {})[slot] = subpart.layer
    lost: dict[str, list[str]] = {slot: [] for slot in subparts}
    contests = {}
    for name, region in regions.items():
        if not (layers := entrants.get(name)):
            continue
        cut_off = {slot: cause for slot in layers for cause in lost[slot] if cause in region.follows}
        # What is cut off does not compete. A cuff that is gone would otherwise take a piece out of the boot.
        standing = {slot: layer for slot, layer in layers.items() if slot not in cut_off}
        top = max(standing.values(), default=0)
        for slot in (slot for slot, layer in standing.items() if layer < top):
            lost[slot].append(name)
        winners = tuple(slot for slot, layer in standing.items() if layer == top)
        contests[name] = Contest(layers, winners, cut_off)
    return contests
