"""The sliders, archetype blends and texture layers of a solve. Pure."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from tannery.wolfskin.config import Config
from tannery.wolfskin.item import DeclaredLayer
from tannery.wolfskin.layers import TextureLayer
from tannery.wolfskin.priority import SlotValue
from tannery.wolfskin.sliders import Modifier, SolvedSlider
from tannery.wolfskin.values import Value


@dataclass(frozen=True)
class Body:
    """What decides which of a slider's modifiers and layers count."""

    config: Config
    values: Mapping[str, SlotValue]  # with the defaults
    skin_tags: Collection[str]  # of the versions that show in skin slots

    def suits(self, tags: Collection[str]) -> bool:
        return suits(self.config, tags, self.values, self.skin_tags)


def suits(
    config: Config, tags: Collection[str], values: Mapping[str, SlotValue | None], carried: Collection[str]
) -> bool:
    """Each enum among the tags has one of them as its value, and all the others are `carried`."""
    others = set(tags)
    for enum in config.slots.values() if tags else ():
        if any(value in tags for value in enum.values) and values[enum.name] not in tags:
            return False
        others -= set(enum.values)
    return others <= set(carried)


def slider_values(config: Config, values: Mapping[str, SlotValue | None]) -> dict[str, float]:
    """With the defaults, and with each archetype's share of its blend."""
    numbers = {
        name: number if isinstance(number := values.get(name), float) else slider.default
        for name, slider in config.sliders.items()
    }
    for names in config.blends.values():
        if total := math.fsum(numbers[name] for name in names):
            numbers |= {name: numbers[name] / total for name in names}
    return numbers


def solved_sliders(body: Body) -> dict[str, SolvedSlider]:
    numbers = slider_values(body.config, body.values)
    return {
        name: SolvedSlider(
            numbers[name],
            slider.low,
            slider.high,
            tuple(
                Modifier(one.effect, one.at or slider.end) for one in slider.modifiers if body.suits(one.tags)
            ),
        )
        for name, slider in body.config.sliders.items()
    }


def archetype_layers(body: Body, sliders: Mapping[str, SolvedSlider], slot: str) -> Iterator[TextureLayer]:
    """Laid over one another in order, they give each texture its archetype's share.

    The material's own colour stands in for the archetypes that have no texture in that place.
    """
    for names in body.config.blends.values():
        places: dict[object, dict[str, TextureLayer]] = {}
        for name in (name for name in names if sliders[name].value):
            for found in body.config.sliders[name].layers:
                if found.slot == slot and body.suits(found.tags):
                    layer = found.layer
                    places.setdefault((layer.material, layer.mask, layer.box), {})[name] = layer
        for layers in places.values():
            below = math.fsum(sliders[name].value for name in names if name not in layers)
            for name, layer in layers.items():
                below += sliders[name].value
                yield replace(layer, opacity=sliders[name].value / below)


def solved_layer(declared: DeclaredLayer, parameters: Mapping[str, Value]) -> TextureLayer | None:
    """None for a layer that has nothing to show, such as a tattoo that the DNA does not have."""
    given: dict[str, Any] = {
        name: parameters[source] for name, source in declared.sources.items() if source in parameters
    }
    layer = replace(declared.layer, **given)
    lacks = any(name in declared.sources and not getattr(layer, name) for name in ("texture", "mask"))
    if lacks or not (layer.texture or layer.color) or layer.opacity <= 0:
        return None
    return replace(layer, opacity=min(layer.opacity, 1.0))
