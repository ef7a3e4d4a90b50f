"""Tannery's own triggers, conditions and actions. Menus list them in this order."""

from __future__ import annotations

import math
import operator
import re
from itertools import product
from typing import Annotated, Literal

from tannery.errors import TanneryError
from tannery.tiles.level.model import MAX_PLACE, Value
from tannery.tiles.scripts.parameters import (
    AnyValue,
    ArtName,
    Between,
    ScriptName,
    TrileName,
    VariableName,
    ViewName,
    VolumeName,
)
from tannery.tiles.scripts.registry import action, condition, trigger
from tannery.tiles.scripts.running import VARIABLE_CHANGE, Run
from tannery.tiles.views import VIEW_NAMES

MOST_FILLED = 4096
Hour = Annotated[float, Between(0, 24)]
Seconds = Annotated[float, Between(0, 3600)]
Coordinate = Annotated[int, Between(-MAX_PLACE, MAX_PLACE)]
Comparison = Literal["is", "is not", "less than", "at most", "at least", "more than"]
_ORDERS = {
    "less than": operator.lt,
    "at most": operator.le,
    "at least": operator.ge,
    "more than": operator.gt,
}


@trigger("Level starts", group="Level", name="level.start")
def level_start() -> None:
    """Once, as play begins."""


@trigger("Enters a volume", group="Player", name="volume.enter")
def volume_enter(volume: VolumeName | None = None) -> None:
    """The player comes into a volume that is on, as it is seen in the current view."""


@trigger("Leaves a volume", group="Player", name="volume.exit")
def volume_exit(volume: VolumeName | None = None) -> None:
    """The player leaves a volume."""


@trigger("Presses Up in a volume", group="Player", name="player.use")
def player_use(volume: VolumeName | None = None) -> None:
    """For doors, signs and switches."""


@trigger("Jumps", group="Player", name="player.jump")
def player_jump() -> None:
    """The player jumps."""


@trigger("Lands", group="Player", name="player.land")
def player_land() -> None:
    """The player lands on a trile."""


@trigger("Falls out of the level", group="Player", name="player.fall")
def player_fall() -> None:
    """The player has fallen below everything."""


@trigger("View turns", group="Level", name="view.turn")
def view_turn(view: ViewName | None = None) -> None:
    """A turn has ended in this view."""


@trigger("Variable changes", group="Variables", name=VARIABLE_CHANGE)
def variable_change(variable: VariableName | None = None) -> None:
    """A script has given a variable another value."""


@condition("Is in a volume", group="Player")
def is_inside(run: Run, volume: VolumeName) -> bool:
    """The player is in the volume, as it is seen in the current view."""
    return run.game.is_inside(volume)


@condition("Is on the ground", group="Player")
def is_grounded(run: Run) -> bool:
    """The player stands on a trile."""
    return run.game.is_grounded


@condition("Is behind something", group="Player")
def is_behind(run: Run) -> bool:
    """A turn has left the player behind triles."""
    return run.game.is_behind


@condition("View is", group="Level")
def is_view(run: Run, view: ViewName) -> bool:
    """The level is seen from this side."""
    return VIEW_NAMES[run.game.view % 4] == view


@condition("Time of day is", group="Level")
def is_hour(run: Run, since: Hour = 6, until: Hour = 18) -> bool:
    """From one hour until just before another. From 20 until 6 is the night."""
    hour = run.game.hour % 24
    return since <= hour < until if since <= until else not until <= hour < since


@condition("Variable is", group="Variables")
def is_variable(
    run: Run, variable: VariableName, comparison: Comparison = "is", value: AnyValue = True
) -> bool:
    """Compares a variable with a value. One that is not set yet is 0, false or empty."""
    held = run.variables.get(variable, type(value)())
    if comparison in _ORDERS:
        return bool(_ORDERS[comparison](_number(held), _number(value)))
    return bool(held == value) == (comparison == "is")


@action("Say", group="Player")
def say(
    run: Run,
    text: str,
    seconds: Seconds = 3,
    wait: Annotated[bool, "Holds the script until the message has gone."] = False,
) -> None:
    """Shows a message. A variable's name in braces, such as {coins}, shows its value."""
    actions = [each for script in run.game.level.scripts for each in script.actions] if "{" in text else []
    counters = [
        each.arguments.get("variable") for each in actions if each.name.casefold() == "add_to_variable"
    ]
    values = {**dict.fromkeys(map(str, counters), 0), **run.variables}
    run.game.say(
        re.sub(r"\{([^{}]+)\}", lambda found: as_text(values.get(found[1], found[0])), text), seconds
    )
    if wait:
        run.wait(seconds)


@action("Move to a volume", group="Player")
def teleport(run: Run, volume: VolumeName) -> None:
    """Puts the player in the volume."""
    run.game.teleport(volume)


@action("Set the checkpoint", group="Player")
def set_checkpoint(run: Run, volume: VolumeName) -> None:
    """After a fall, the player comes back in this volume."""
    run.game.set_checkpoint(volume)


@action("Respawn", group="Player")
def respawn(run: Run) -> None:
    """Brings the player back, as after a fall."""
    run.game.respawn()


@action("Turn the view", group="Level")
def turn(
    run: Run, by: Annotated[int, Between(-3, 3), "Quarter turns: 1 goes from front to right."] = 1
) -> None:
    """Turns the view, as the player can."""
    if by:
        run.game.turn(by)


@action("Turn to a view", group="Level")
def turn_to(run: Run, view: ViewName) -> None:
    """Turns the shortest way, unless the level is already seen from there."""
    turn(run, (VIEW_NAMES.index(view) - run.game.view + 1) % 4 - 1)


@action("Set the time of day", group="Level")
def set_hour(run: Run, hour: Hour = 12) -> None:
    """Changes the sky and the light."""
    run.game.hour = hour


@action("Switch a volume", group="Level")
def enable_volume(run: Run, volume: VolumeName, enabled: bool = True) -> None:
    """A volume that is off cannot be entered or used."""
    run.game.enable_volume(volume, enabled)


@action("Show or hide an art object", group="Level")
def show_art(run: Run, art: ArtName, shown: bool = True) -> None:
    """The invisible triles that give it collision stay."""
    run.game.show_art(art, shown)


@action("Change a trile", group="Level")
def set_trile(
    run: Run, x: Coordinate = 0, y: Coordinate = 0, z: Coordinate = 0, trile: TrileName | None = None
) -> None:
    """Puts a trile in one cell. With no trile, it empties the cell."""
    run.game.set_trile((x, y, z), trile)


@action("Fill a volume with triles", group="Level")
def fill_volume(run: Run, volume: VolumeName, trile: TrileName | None = None) -> None:
    """Fills each cell whose middle is in the volume, to raise a bridge. With no trile, it empties them."""
    box = next(each for each in run.game.level.volumes if each.name == volume)
    spans = [
        (math.ceil(low - middle), math.floor(high - middle) + 1)
        for low, high, middle in zip(box.low, box.high, (0, 0.5, 0), strict=True)
    ]
    count = math.prod(max(0, end - first) for first, end in spans)
    if count > MOST_FILLED:
        cause = f"the volume '{volume}' has {count:,} cells, and at most {MOST_FILLED:,} can be filled"
        raise TanneryError(cause, fix="Use several smaller volumes.")
    for x, y, z in product(*(range(*span) for span in spans)) if count else ():
        run.game.set_trile((x, y, z), trile)


@action("Finish the level", group="Level")
def finish(run: Run) -> None:
    """The player has won."""
    run.game.finish()


@action("Set a variable", group="Variables")
def set_variable(run: Run, variable: VariableName, value: AnyValue = True) -> None:
    """Remembers a number, true, false or some text until play ends."""
    run.set_variable(variable, value)


@action("Add to a variable", group="Variables")
def add_to_variable(run: Run, variable: VariableName, amount: float = 1) -> None:
    """Counts up, or down with a negative amount. One that is not set yet starts at 0."""
    # Rounded, so that three times 0.1 is 0.3.
    total = round(_number(run.variables.get(variable, 0)) + amount, 9)
    run.set_variable(variable, total if total % 1 else int(total))


@action("Wait", group="Scripts")
def wait(run: Run, seconds: Seconds = 1) -> None:
    """Holds this script, while the game and other scripts go on."""
    run.wait(seconds)


@action("Run a script", group="Scripts")
def run_script(run: Run, script: ScriptName) -> None:
    """Starts it, if its conditions hold, as soon as this script ends or waits."""
    run.start_script(script)


@action("Switch a script", group="Scripts")
def enable_script(run: Run, script: ScriptName, enabled: bool = True) -> None:
    """Switching one off also stops it, if it is waiting."""
    run.enable_script(script, enabled)


def as_text(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _number(value: Value) -> float:
    if isinstance(value, str):
        raise TanneryError(f"'{value}' is text where a number is needed", fix="Use a number.")
    return value
