"""An item as data. A DNA is an item whose slot is its config's top one.

A `defect` is an error in one part of an item. It stops a solve only if that part is used.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tannery.errors import TanneryError
from tannery.wolfskin.layers import TextureLayer
from tannery.wolfskin.problems import Problem
from tannery.wolfskin.regions import Subpart
from tannery.wolfskin.sliders import Fitting
from tannery.wolfskin.values import Value, ValueType


@dataclass(frozen=True)
class DeclaredOverride:
    """An <Override> as written: it has a literal `value`, or a DNA parameter as its `source`."""

    mesh: Path
    material: str
    parameter: str
    type: ValueType | None  # None when the config does not declare `source`
    value: Value | None
    source: str | None
    line: int


# The fields of a layer that a DNA parameter may fill, with its type.
LAYER_SOURCES: dict[str, ValueType] = {
    "texture": "texture",
    "color": "color",
    "mask": "texture",
    "opacity": "number",
}


@dataclass(frozen=True)
class DeclaredLayer:
    """A <Layer>. A field in `sources` takes that DNA parameter, if some item provides it."""

    layer: TextureLayer
    sources: Mapping[str, str] = field(default_factory=dict)
    line: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Wearing:
    """How a mesh follows the body's shape and hides its skin. An item's holds for all its versions."""

    fit: Fitting = "auto"
    hiding: bool = True
    skin_mask: Path | None = None


@dataclass(frozen=True)
class Version:
    line: int
    tags: tuple[str, ...]
    mesh: Path | None = None
    overrides: tuple[DeclaredOverride, ...] = ()
    values: Mapping[str, Value] = field(default_factory=dict)
    defect: TanneryError | None = None
    subparts: tuple[Subpart, ...] = ()
    layers: tuple[DeclaredLayer, ...] = ()
    wearing: Wearing = Wearing()


@dataclass(frozen=True)
class Setting:
    """A <Set>. Its value is an enum's value, a bool, a number, an item's path, or None if unreadable."""

    slot: str
    value: str | bool | float | Path | None
    file: Path
    line: int
    defect: TanneryError | None = None


@dataclass(frozen=True, eq=False)
class Item:
    path: Path
    config: Path | None
    slot: str
    versions: tuple[Version, ...] = ()
    settings: tuple[Setting, ...] = ()
    problems: tuple[Problem, ...] = ()
    blocker: TanneryError | None = None  # the first problem that rules out any use of the item
    wearing: Wearing = Wearing()
