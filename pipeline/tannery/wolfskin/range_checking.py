"""Finds the <Range> elements that suit nobody, which takes all of a config's items to know."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from tannery.errors import TanneryError, suggest
from tannery.wolfskin.generator_reader import read_generator
from tannery.wolfskin.library import Library
from tannery.wolfskin.problems import Problem
from tannery.wolfskin.reader import CONFIG_TAG
from tannery.wolfskin.spelling import Vocabulary


def range_problems(library: Library, path: Path, text: str | None = None) -> Iterator[Problem]:
    """Of a config or a generator."""
    is_config = library.snapshot(path, text).root(path).tag == CONFIG_TAG
    if is_config:
        config = library.config(path, text)
        ranges, rolled = config.attributes.ranges, list(config.attributes.tag_lines)
    else:
        generator = read_generator(library, path, text)
        config, ranges, rolled = generator.config, generator.ranges, []
    values = dict.fromkeys(value for slot in config.slots.values() for value in slot.values)
    used = [(tag, one.line) for found in ranges.by_slot.values() for one in found for tag in one.tags]
    # The reader has warned of those that are nearly an enum's value.
    used = [(tag, line) for tag, line in used if tag not in values and not Vocabulary(values).near_miss(tag)]
    if not used:
        return
    catalog = library.catalog(config.path, text if is_config else None)
    versions = (version for items in catalog.items.values() for item in items for version in item.versions)
    known = dict.fromkeys([*values, *rolled, *(tag for version in versions for tag in version.tags)])
    for tag, line in used:
        if tag not in known:
            cause = f"this range suits nobody, since no item has the tag '{tag}'"
            yield Problem("warning", TanneryError(cause, path, line, suggest(tag, known)))
