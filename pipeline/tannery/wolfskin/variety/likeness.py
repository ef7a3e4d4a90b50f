"""How near one item is to another. Only exactly rounded arithmetic is used, so every platform agrees."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from tannery.wolfskin.item import Item
from tannery.wolfskin.values import Color, Value
from tannery.wolfskin.variety.stock import Stock, Values

# A value, or the name of the DNA parameter that an override takes its value from.
Parameters = Mapping[str, Value | str]

_WORD = re.compile(r"\d+|[A-Z]+(?![^\W\d_A-Z])|[^\W\d_][^\W\d_A-Z]*")
_COLOR_WEIGHTS = (0.3, 0.45, 0.25, 0.25)  # the eye is keenest for green; the last is for alpha


@dataclass(frozen=True)
class Features:
    tags: frozenset[str]
    words: frozenset[str]
    parameters: Parameters


def features(stock: Stock, item: Item, values: Values) -> Features:
    """Of the versions that go with these enums. Whatever only tells an enum's values apart is left out."""
    versions = stock.versions(item, values) or stock.versions(item, {})
    parameters: dict[str, Value | str] = {}
    for version in reversed(versions):
        parameters |= {o.parameter: o.source or "" if o.value is None else o.value for o in version.overrides}
        parameters |= version.values
    tags = frozenset(tag for version in versions for tag in version.tags) - stock.enum_tags
    words = {word.casefold() for word in _WORD.findall(item.path.name.partition(".")[0])}
    # F and MF are suffixes, and the slot's name says nothing either.
    words = {word for word in words if len(word) > 2 or word.isdigit()}
    words -= {word.casefold() for word in (item.slot, *stock.enum_tags)}
    return Features(tags, frozenset(words), parameters)


def nearest(
    stock: Stock, to: Features, items: Iterable[Item], values: Values, around: frozenset[str], akin: bool
) -> list[Item]:
    """The nearest first. `around` is the tags of the whole DNA, which count where `to` has none of its own.

    Items that go against a required attribute are left out, and with `akin` those that share no tag or word.
    """
    groups = [group for name, group in stock.attributes.items() if name not in values]
    ranked = []
    for item in items:
        other, score = features(stock, item, values), 0
        shared, words = to.tags & other.tags, to.words & other.words
        for group in groups:
            own, theirs = to.tags & group.tag_set, other.tags & group.tag_set
            wanted = own or around & group.tag_set
            if own & theirs or own == theirs:
                score += 2 * group.priority
            elif not theirs or not wanted or wanted & theirs:
                score += group.priority
            elif group.required:
                break
        else:
            free = shared - stock.attribute_tags - stock.rule_tags
            if not akin or words or shared - stock.rule_tags:
                gap = distance(to.parameters, other.parameters)
                ranked.append(((-score, -len(free), -len(words), gap, -len(shared), len(other.words)), item))
    return [item for _rank, item in sorted(ranked, key=lambda entry: entry[0])]


def distance(wanted: Parameters, given: Parameters) -> float:
    """Up to about 1 for each wanted parameter."""
    return math.fsum(_gap(value, given.get(name)) for name, value in wanted.items())


def between(first: Parameters, second: Parameters, share: float) -> Parameters:
    """`share` of the way to `second`. What cannot be mixed, such as a texture, stays as in `first`."""
    mixed = dict(first)
    for name, value in first.items():
        if pairs := _pairs(value, second.get(name)):
            numbers = tuple(a + (b - a) * share for a, b in pairs)
            mixed[name] = Color(*numbers) if isinstance(value, Color) else numbers
    return mixed


def _gap(a: Value | str, b: Value | str | None) -> float:
    if not (pairs := _pairs(a, b)):
        return float(a != b)
    if isinstance(a, Color):
        return math.fsum(w * (x - y) * (x - y) for w, (x, y) in zip(_COLOR_WEIGHTS, pairs, strict=True))
    return 1 - 1 / (1 + max(abs(x - y) for x, y in pairs))


def _pairs(a: Value | str, b: Value | str | None) -> list[tuple[float, float]]:
    first, second = ((value,) if isinstance(value, float) else value for value in (a, b))
    if not isinstance(first, tuple) or not isinstance(second, tuple) or len(first) != len(second):
        return []
    return list(zip(first, second, strict=True))
