"""Levels of detail as an edited table."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tannery.conformance import samples
from tannery.errors import TanneryError
from tannery.lods.wishes import LevelWish, Wishes
from tannery.model import Lod, LodInfo, Piece, Reduction
from tannery.model.asset import UniqueNames

MESH = samples.plain_mesh()


def hat(levels):
    """Each level's number, and its ratio unless it is hand-made."""
    lods = (
        Lod(Piece(f"Hat_LOD{number}", MESH), LodInfo(ratio and Reduction(ratio, "decimate", number % 2 == 0)))
        for number, ratio in sorted(levels.items())
    )
    return Piece("Hat", MESH, lods=tuple(lods))


def applied(wishes, piece):
    return wishes.applied(piece, UniqueNames(level.name for level in piece.levels()))


@given(st.dictionaries(st.integers(1, 6), st.booleans()))
def test_the_present_levels_stay_as_they_are_whatever_their_gaps(kinds):
    piece = hat({number: 0.5**number if generated else None for number, generated in kinds.items()})
    more = applied(Wishes.of(piece).with_another_level(), piece)
    assert [(lod.piece, lod.info) for lod in more.lods[:-1]] == [(lod.piece, lod.info) for lod in piece.lods]
    assert more.lods[-1].piece.name == f"Hat_LOD{max(kinds, default=0) + 1}" and more.lods[-1].info.generated


def test_a_level_that_is_removed_and_added_again_keeps_its_name():
    result = applied(Wishes((LevelWish(None, 0.3, 12),)), hat({1: 0.5, 2: 0.25}))
    assert [(lod.piece.name, lod.info.reduction.ratio, lod.info.distance) for lod in result.lods] == [
        ("Hat_LOD1", 0.3, 12)
    ]


@pytest.mark.parametrize("levels", [(), (LevelWish("Hat_LOD1", 0.5),)])
def test_a_level_that_became_hand_made_is_neither_removed_nor_generated(levels):
    with pytest.raises(TanneryError, match="changed in the meantime"):
        applied(Wishes(levels), hat({1: None}))


def test_distances_have_to_grow():
    with pytest.raises(TanneryError, match="further away"):
        applied(Wishes((LevelWish(None, 0.5, 9), LevelWish(None, 0.2, 3))), hat({}))
