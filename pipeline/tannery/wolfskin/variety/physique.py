"""Rolling and inheriting sliders and archetypes. No rule reads them, so they stay out of the search."""

from __future__ import annotations

from collections.abc import Collection

from tannery.wolfskin.blending import slider_values, suits
from tannery.wolfskin.config import Config
from tannery.wolfskin.dice import Dice
from tannery.wolfskin.ranges import STEPS, Range, Ranges, shares, tidy
from tannery.wolfskin.shaping import Slider
from tannery.wolfskin.variety.look import winners
from tannery.wolfskin.variety.stock import Values

_USUAL_SPREAD = 0.25  # of a slider's range
_USUAL_COUNT = 2
_DRIFT = Range(-0.09, 0.09, 0.0, 0.03)  # of a slider's range, or of an archetype's share
_PARENT_SHARE = Range(0.25, 0.75)


def rolled_sliders(config: Config, seed: int, values: Values, wanted: Values) -> dict[str, float]:
    """For those that `values` leaves open. `wanted` has the rolled attributes."""
    if not config.sliders:
        return {}
    tags = {tag for best in winners(config, values).values() for one in best for tag in one.version.tags}
    # An item that suits every season does not make it winter.
    tags -= config.attributes.tag_lines.keys()
    tags |= {tag for tag in wanted.values() if isinstance(tag, str)}
    drawn = _with_usual(config).draw(config, lambda needed: suits(config, needed, values, tags), seed)
    return {
        name: drawn.get(name, 0.0 if drawn.keys() & config.blend_of(name) else slider.default)
        for name, slider in config.sliders.items()
        if name not in values
    }


def inherited_sliders(
    config: Config, seed: int, first: Values, second: Values, fixed: Collection[str]
) -> dict[str, float]:
    """Without those that mutate, which are left to be rolled."""
    ours, theirs = slider_values(config, first), slider_values(config, second)
    child: dict[str, float] = {}
    for name, slider in config.sliders.items():
        names = config.blend_of(name) or (name,)
        if name != names[0] or name in fixed:
            continue
        dice = Dice(seed, "inherit", name)
        if dice.below(100) < max(config.attributes.inherited[each].mutation for each in names):
            continue
        if config.blend_of(name):
            share = _PARENT_SHARE.draw(dice)
            mixed = {n: (ours[n] * share + theirs[n] * (1 - share)) * (1 + _DRIFT.draw(dice)) for n in names}
            child |= dict.fromkeys(names, 0.0) | shares(mixed)
        else:
            child[name] = _between(slider, ours[name], theirs[name], dice)
    return child


def _between(slider: Slider, first: float, second: float, dice: Dice) -> float:
    if first == second == slider.default:
        return first  # what neither parent has does not come from nowhere
    point = first + (second - first) * dice.below(STEPS + 1) / STEPS
    return tidy(point + _DRIFT.draw(dice) * (slider.high - slider.low), slider.low, slider.high)


def _with_usual(config: Config) -> Ranges:
    given = config.attributes.ranges
    usual = {
        name: (Range(one.low, one.high, one.default, (one.high - one.low) * _USUAL_SPREAD),)
        for name, one in config.sliders.items()
        if not config.blend_of(name)
    }
    counts = {
        folder: _USUAL_COUNT
        for folder, names in config.blends.items()
        if given.by_slot.keys().isdisjoint(names)
    }
    return Ranges({**usual, **given.by_slot}, {**counts, **given.counts})
