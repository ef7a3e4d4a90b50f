"""The last step of a build."""

from __future__ import annotations

from tannery.character.lods import at_level
from tannery.character.merging.compressing import with_dds
from tannery.character.merging.joining import merged
from tannery.character.merging.joints import without_unused_joints
from tannery.model import Asset
from tannery.project.settings import Settings


def finish(
    character: Asset, settings: Settings, merge: bool = False, dds: bool = False, level: int | None = None
) -> Asset:
    """`character` is assembled: its shaders are baked and its images are inside.

    `level` is the one LOD to keep. Its atlas and joints are those that it has beside the others.
    """
    if merge:
        character = merged(character, settings.merge.atlas_size, settings.merge.influences)
        if settings.merge.drop_unused_joints:
            character = without_unused_joints(character, settings.merge.keep_joints)
    character = character if level is None else at_level(character, level)
    return with_dds(character) if dds else character
