"""A level's saves under the fake Perforce."""

from dataclasses import replace

import pytest

import tannery
from source_control.teams import only
from tannery.errors import TanneryError
from tannery.project.project import project_for
from tannery.tiles.draft import Draft
from tannery.tiles.level.model import Level, Start


@only("p4")
def test_a_level_is_added_checked_out_and_held(team):
    def save(draft, hour):
        draft.edit("Hour", replace(draft.level, start=Start(hour=hour)))
        draft.save(project_for(draft.path))

    ours = Draft(team.root / "Yard.level.toml", Level(), {})
    save(ours, 1)
    tannery.submit("A first level", [ours.path])
    save(ours, 2)
    assert team.opened() == {"Yard.level.toml"}

    tannery.get_latest(bruno := team.be("bruno"))
    theirs = Draft.open(bruno / "Yard.level.toml")
    with pytest.raises(TanneryError, match=r"held by ada.*kept for Restore"):
        save(theirs, 3)
    [recovery] = tannery.saved_versions(theirs.path)
    assert "hour = 1\n" in theirs.path.read_text() and "hour = 3\n" in recovery.path.read_text()
