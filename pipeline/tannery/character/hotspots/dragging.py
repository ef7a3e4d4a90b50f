"""From the mouse's travel to slider values."""

from __future__ import annotations

import math
from collections.abc import Mapping

from tannery.character.hotspots.picking import Control
from tannery.character.hotspots.regions import Axis
from tannery.wolfskin.sliders import SolvedSlider

# In units of a slider's whole effect. The last stretch before an end takes twice the drag.
_RESISTING = 0.3
# No hand moves straight, so the lesser axis has to be this far past its end to count as stopped.
_STRAY = 0.3


class Drag:
    """One press of the mouse. `sliders` have the values at the press. `side` replaces `control.side`."""

    def __init__(
        self, control: Control, sliders: Mapping[str, SolvedSlider], side: int | None = None
    ) -> None:
        self.control, self._sliders, self._side = control, dict(sliders), side or control.side
        self.at_extreme = False

    def moved(self, dx: float, dy: float) -> dict[str, float]:
        """The control's sliders after metres to the right and up since the press, at the skin's depth."""
        control = self.control
        values = {term.slider: self._sliders[term.slider].value for term in (*control.x, *control.y)}
        pulls = [(control.x, dx * self._side / control.size), (control.y, dy / control.size)]
        pulls = [(axis, pull) for axis, pull in pulls if axis and pull and math.isfinite(pull)]
        strongest = max((abs(pull) for _, pull in pulls), default=0.0)
        self.at_extreme = False
        for axis, pull in pulls:
            beyond = self._pull(axis, pull, values)
            self.at_extreme |= beyond >= (0 if abs(pull) == strongest else _STRAY)
        return values

    def _pull(self, axis: Axis, pull: float, values: dict[str, float]) -> float:
        """Changes `values`, and returns how far the pull goes past the end."""
        ends, units, rooms, sidedness = {}, {}, {}, {}
        for term in axis:
            name, slider = term.slider, self._sliders[term.slider]
            is_two_sided = slider.low < 0 < slider.high
            ends[name] = slider.high if term.sign * pull > 0 else slider.low
            units[name] = (slider.high - slider.low) / (2 if is_two_sided else 1) or 1.0
            rooms[name] = abs(ends[name] - values[name]) / units[name]
            is_fading = abs(ends[name]) < max(abs(slider.low), abs(slider.high))
            sidedness[name] = 0 if is_two_sided else -1 if is_fading else 1
        # Of an opposed pair, such as Wide and Narrow, one runs out before the other starts.
        fading = max((rooms[name] for name in rooms if sidedness[name] < 0), default=0.0)
        waits = {name: fading if sidedness[name] > 0 else 0.0 for name in rooms}
        room = max(waits[name] + rooms[name] for name in rooms)
        left = _effort(room) - abs(pull)
        travel = room - _room(left) if left > 0 else math.inf
        for name, end in ends.items():
            step = max(travel - waits[name], 0.0)
            moved = values[name] + math.copysign(step * units[name], end - values[name])
            values[name] = end if step >= rooms[name] else moved
        return -left


def _effort(room: float) -> float:
    """The pull that it takes to reach an end from this far."""
    return room + _RESISTING if room > _RESISTING else 2 * math.sqrt(room * _RESISTING)


def _room(effort: float) -> float:
    return effort - _RESISTING if effort > 2 * _RESISTING else effort**2 / (4 * _RESISTING)
