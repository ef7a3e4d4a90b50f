"""Changing one archetype's share of a blend."""

from __future__ import annotations

from collections.abc import Mapping

from tannery.wolfskin.config import Config
from tannery.wolfskin.ranges import shares


def with_share(config: Config, now: Mapping[str, float], name: str, share: float) -> dict[str, float | None]:
    """The whole blend, for `set_sliders`. The other archetypes divide the rest as they do `now`.

    If they have nothing, it goes to those with a default, or else to all of them.
    """
    others = [other for other in config.blend_of(name) if other != name]
    defaults = {other: config.sliders[other].default for other in others}
    parts = shares({other: now[other] for other in others}) or shares(defaults)
    parts = parts or shares(dict.fromkeys(others, 1.0))
    rest = {other: round(parts.get(other, 0) * (1 - share), 3) or None for other in others}
    return {**rest, name: share}
