"""Tags that let a new version show, and whether the rules can tell it from the others."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from tannery.wolfskin.config import Config
from tannery.wolfskin.guessing.names import read_name
from tannery.wolfskin.guessing.proposals import VersionProposal
from tannery.wolfskin.offered_tags import deciding_tags


def tagged(
    meshes: Sequence[Path], present: Sequence[VersionProposal], config: Config, slot: str
) -> list[VersionProposal]:
    """A mesh whose name has no value of a required enum takes those that no like version has, or else all."""
    named = [VersionProposal(mesh, read_name(mesh, config).tags) for mesh in meshes]
    versions = []
    for version in named:
        like = [other for other in (*present, *named) if _are_alike(version, other, config, slot)]
        taken = {tag for other in like for tag in other.tags}
        values: list[str] = []
        for enum in config.required_enums:
            own = [value for value in enum.values if value in version.tags]
            values += own or [value for value in enum.values if value not in taken] or enum.values
        versions.append(VersionProposal(version.mesh, tuple(dict.fromkeys([*values, *version.tags]))))
    return versions


def rival(
    version: VersionProposal, others: Sequence[VersionProposal], config: Config, slot: str
) -> Path | None:
    """The mesh of a version that no rule can tell it from."""
    for other in others:
        shared = set(version.tags) & set(other.tags)
        if _are_alike(version, other, config, slot) and all(
            shared.intersection(enum.values) for enum in config.required_enums
        ):
            return other.mesh
    return None


def _are_alike(one: VersionProposal, other: VersionProposal, config: Config, slot: str) -> bool:
    """Nothing but an enum that one of them has no value of could tell them apart."""
    ours, theirs = set(one.tags), set(other.tags)
    enums = [set(enum.values) for enum in config.required_enums]
    return deciding_tags(config, slot).isdisjoint(ours ^ theirs) and all(
        values & ours & theirs or not (values & ours and values & theirs) for values in enums
    )
