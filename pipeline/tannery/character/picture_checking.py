"""Checks that the images which Wolfskin files name can be decoded, as a build will have to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from tannery.character import pixels
from tannery.errors import TanneryError
from tannery.model import Image
from tannery.wolfskin import Config, Item, Problem, TextureLayer

_Use = tuple[Path | None, bool, int]  # the image, whether it is a colour, and the line that names it


def config_picture_problems(config: Config) -> Iterator[Problem]:
    layers = (layer for slider in config.sliders.values() for layer in slider.layers)
    return _problems(config.path, (use for one in layers for use in _uses(one.layer, one.line)))


def item_picture_problems(item: Item) -> Iterator[Problem]:
    """A parameter's image counts too, since a layer may take it."""
    uses: list[_Use] = []
    for version in item.versions:
        uses += [use for one in version.layers for use in _uses(one.layer, one.line)]
        uses += [(value, True, version.line) for value in version.values.values() if isinstance(value, Path)]
        uses.append((version.wearing.skin_mask, False, version.line))
    return _problems(item.path, uses)


def _uses(layer: TextureLayer, line: int) -> list[_Use]:
    return [(layer.texture, True, line), (layer.mask, False, line)]


def _problems(file: Path, uses: Iterable[_Use]) -> Iterator[Problem]:
    """A missing image has been reported."""
    for path, is_color, line in dict.fromkeys(uses):
        if path and path.is_file():
            try:
                pixels.decoded(Image.at(path), is_color)
            except TanneryError as error:
                cause = f"'{path.name}' cannot be used: {error.cause}"
                yield Problem("error", TanneryError(cause, file, line, error.fix))
