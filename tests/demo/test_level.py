"""The demo's level can be won, and only by turning the view."""

import shutil
from pathlib import Path

import pytest

import tannery
from tannery.demo.level import LEVEL, write_kit
from tannery.project.project import create_project
from tannery.tiles.kit import read_kit
from tannery.tiles.level.reading import read_level
from tannery.tiles.play import Controls, Playtest

CONTENT = Path(tannery.__file__).parent / "demo" / "content"


@pytest.fixture(scope="module")
def islands(tmp_path_factory):
    project = create_project(tmp_path_factory.mktemp("islands").resolve())
    write_kit(project)
    level = read_level(Path(shutil.copy(CONTENT / LEVEL, project.root / LEVEL)))
    return level, read_kit(level)


def hold(game, seconds, **controls):
    for _ in range(round(seconds * 60)):
        game.advance(1 / 60, Controls(**controls))


def test_the_gap_is_too_wide_to_jump(islands):
    game = Playtest(*islands)
    hold(game, 0.7, move=1)
    assert "Turn the view" in game.message
    hold(game, 1, move=1, jump=True)
    hold(game, 2)
    assert game.position.tolist() == list(islands[0].start.position)


def test_a_turn_and_three_jumps_win_the_crown(islands):
    game = Playtest(*islands)
    game.turn(1)
    hold(game, 1)
    hold(game, 1.2, move=1)
    assert game.position[0] > 1.5 and game.hour == 16
    for move_for in (0, 0.5, 0):
        hold(game, move_for, move=1, jump=True)
        hold(game, 0.7 - move_for, jump=True)
        hold(game, 0.2)
    hold(game, 3)
    assert game.is_finished and [art.name for art in game.level.art] == ["Tree"]
