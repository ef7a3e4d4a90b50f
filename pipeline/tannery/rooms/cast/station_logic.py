"""What a station's master decides."""

from __future__ import annotations

from msgspec.structs import replace

from tannery.rooms.cast.layout import Routine, Station
from tannery.rooms.cast.messages import Phase, State
from tannery.wolfskin.dice import Dice

LEAD = 600  # milliseconds by which a change is announced
_STARTLED = 4000  # for which the others stand still after a member is taken
_FURTHEST_AHEAD = 60_000
_SHORTEST_REST, _LONGEST_REST = 2000, 14_000


def advance(station: Station, state: State, now: int, released: int, lost: int) -> State:
    """The next state, or the same. `now` is milliseconds; `released` and `lost` have a bit a seat."""
    whole = round(station.seconds * 1000)
    after = replace(
        state, serial=state.serial + 1, released=state.released | released, lost=state.lost | lost
    )
    if after.released != state.released and state.phase is not Phase.ABORTED:
        if state.phase is not Phase.STARTED:
            return replace(after, phase=Phase.ABORTED, since=now)
        done = min(whole, state.done + max(0, now + LEAD - state.since))
        return replace(
            after, phase=Phase.ABORTED, since=min(now + LEAD, state.since + done - state.done), done=done
        )
    waited = now - state.since
    if state.phase is Phase.STARTED:
        if state.done + waited >= whole:
            return replace(after, phase=Phase.COMPLETED, since=now, rounds=state.rounds + 1, done=0)
    elif state.phase is Phase.ABORTED:
        left = station.size - after.released.bit_count()
        if waited >= _STARTLED and left >= (2 if station.routine is Routine.TALKING else 1):
            return replace(after, phase=Phase.ACTIVE, since=now)
    elif not state.serial:
        return replace(after, since=now)
    elif waited >= _rest(station, state):
        return replace(after, phase=Phase.STARTED, since=now + LEAD)
    return state if (after.released, after.lost) == (state.released, state.lost) else after


def is_possible(station: Station, state: State, now: int) -> bool:
    """One with a count at its limit, or from the far future, would win and could never be followed."""
    is_timely = max(state.serial, state.rounds, state.since) <= now + _FURTHEST_AHEAD
    return is_timely and state.done <= round(station.seconds * 1000)


def _rest(station: Station, state: State) -> int:
    """It depends on the state alone, so that a new master decides as the last one would have."""
    if state.phase is Phase.ACTIVE:
        return Dice("ready", station.first, state.serial).below(_STARTLED)
    return _SHORTEST_REST + Dice("rest", station.first, state.serial).below(_LONGEST_REST - _SHORTEST_REST)
