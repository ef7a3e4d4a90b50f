"""Finding mistyped tags. Tags are not declared, so a typo shows only as a near miss of another tag."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from tannery.errors import TanneryError, closest
from tannery.wolfskin.config import Config
from tannery.wolfskin.hints import SuffixTagHint
from tannery.wolfskin.item import Version
from tannery.wolfskin.problems import Problem
from tannery.wolfskin.spelling import Vocabulary


def config_tag_problems(config: Config) -> Iterator[Problem]:
    """Of two near spellings, an enum's value is trusted, then the commoner, then the earlier."""
    uses = [(tag, rule.line) for rule in config.rules for tag in (rule.tag, rule.reject_tag) if tag]
    uses += [
        (tag, hint.line) for hint in config.hints if isinstance(hint, SuffixTagHint) for tag in hint.tags
    ]
    enum_values = dict.fromkeys(value for slot in config.slots.values() for value in slot.values)
    trusted = Vocabulary(enum_values)
    meanings = {}
    for tag, _count in Counter(tag for tag, _line in uses if tag not in enum_values).most_common():
        if meant := trusted.slip(tag):
            meanings[tag] = meant
        else:
            trusted.add(tag)
    for tag, line in uses:
        if tag in meanings:
            cause = f"the tag '{tag}' is nearly the same as '{meanings[tag]}', which this config also uses"
            fix = f"Did you mean '{meanings[tag]}'?"
            yield Problem("warning", TanneryError(cause, config.path, line, fix))


def version_tag_problems(config: Config, version: Version, file: Path) -> Iterator[Problem]:
    unknown = [tag for tag in version.tags if tag not in config.tag_lines]
    for enum in config.required_enums if version.mesh else ():
        if not set(enum.values).isdisjoint(version.tags):
            continue
        cause = f"this version can never show: it has no tag from the required enum '{enum.name}'"
        typo = next(((tag, meant) for tag in unknown if (meant := closest(tag, enum.values))), None)
        if typo:
            unknown.remove(typo[0])
            fix = f"Did you mean '{typo[1]}' for '{typo[0]}'?"
        else:
            fix = f"Tag it with one or more of: {', '.join(enum.values)}."
        yield Problem("error" if typo else "warning", TanneryError(cause, file, version.line, fix))
    for tag in unknown:
        if meant := _vocabulary(config).near_miss(tag):
            there = f"{config.path.name}:{config.tag_lines[meant]}"
            cause = f"no rule uses the tag '{tag}', but {there} has '{meant}'"
            fix = f"Did you mean '{meant}'? If the typo is in the config, correct it there."
            yield Problem("warning", TanneryError(cause, file, version.line, fix))


@lru_cache(maxsize=16)
def _vocabulary(config: Config) -> Vocabulary:
    return Vocabulary(config.tag_lines)
