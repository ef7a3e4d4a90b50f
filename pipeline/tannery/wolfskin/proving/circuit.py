"""Boolean circuits, and whether some input makes a wire true.

Wires are first tried on many random inputs at once, a bit for each, which settles most questions whose
answer is yes. All others go to a SAT solver, which is only ever told the gates that a question needs.
"""

from __future__ import annotations

import random
import sys
from collections.abc import Callable, Iterable

from pysat.solvers import Solver

# A gate's number, negative for its inverse.
Wire = int
TRUE: Wire = 1
FALSE: Wire = -1


class Circuit:
    def __init__(self, trials: int) -> None:
        self._trial_count, self._in_every_trial = trials, (1 << trials) - 1
        self._random = random.Random(0)
        self._trials = {TRUE: self._in_every_trial}  # by gate
        self._passing: list[Wire] = []  # the gates whose trials `start_question` drops
        self._lasting_below = sys.maxsize
        self._operands: list[frozenset[Wire]] = [frozenset(), frozenset()]
        self._gates: dict[frozenset[Wire], Wire] = {}
        self._answers: dict[Wire, bool] = {FALSE: False}
        self._solver = Solver(name="glucose4", bootstrap_with=[[1]])
        self._variables = {TRUE: 1}

    def close(self) -> None:
        self._solver.delete()

    def input(self) -> Wire:
        self._trials[len(self._operands)] = self._random.getrandbits(self._trial_count)
        self._operands.append(frozenset())
        return len(self._operands) - 1

    def all_of(self, wires: Iterable[Wire]) -> Wire:
        operands = frozenset(wires) - {TRUE}
        if len(operands) < 2:
            return next(iter(operands), TRUE)
        if operands not in self._gates:
            if FALSE in operands or any(-wire in operands for wire in operands):
                return FALSE
            self._gates[operands] = len(self._operands)
            self._operands.append(operands)
        return self._gates[operands]

    def any_of(self, wires: Iterable[Wire]) -> Wire:
        return -self.all_of(-wire for wire in wires)

    def start_question(self) -> None:
        """Trials take much memory, so those of gates made since the first question are dropped here."""
        self._lasting_below = min(self._lasting_below, len(self._operands))
        while self._passing:
            del self._trials[self._passing.pop()]

    def is_possible(self, wire: Wire) -> bool:
        if wire not in self._answers:
            was_seen = self._tried(abs(wire)) != (0 if wire > 0 else self._in_every_trial)
            self._answers[wire] = was_seen or self._solver.solve([self._literal(wire)])
        return self._answers[wire]

    def example(self, *wires: Wire) -> Callable[[Wire], bool] | None:
        """The value of any wire in one case that makes all of these true."""
        if not self._solver.solve([self._literal(wire) for wire in wires]):
            return None
        model = self._solver.get_model()

        def is_on(wire: Wire) -> bool:
            if variable := self._variables.get(abs(wire)):
                return (variable <= len(model) and model[variable - 1] > 0) == (wire > 0)
            # The solver has not heard of it. An input is then free, and is left off.
            operands = self._operands[abs(wire)]
            return (bool(operands) and all(map(is_on, operands))) == (wire > 0)

        return is_on

    def _tried(self, wanted: Wire) -> int:
        trials, pending = self._trials, [wanted]
        while pending:
            if (gate := pending.pop()) in trials:
                continue
            if untried := [abs(wire) for wire in self._operands[gate] if abs(wire) not in trials]:
                pending += [gate, *untried]
                continue
            all_on, any_off = self._in_every_trial, 0
            for wire in self._operands[gate]:
                if wire > 0:
                    all_on &= trials[wire]
                else:
                    any_off |= trials[-wire]
            trials[gate] = all_on ^ (all_on & any_off)
            if gate >= self._lasting_below:
                self._passing.append(gate)
        return trials[wanted]

    def _literal(self, wire: Wire) -> int:
        """The solver's name for a wire, after telling it the gates behind that."""
        variables, pending = self._variables, []

        def named(wire: Wire) -> int:
            if (gate := abs(wire)) not in variables:
                variables[gate] = len(variables) + 1
                pending.append(gate)
            return variables[gate] if wire > 0 else -variables[gate]

        literal = named(wire)
        while pending:
            gate = pending.pop()
            if operands := [named(operand) for operand in self._operands[gate]]:
                for operand in operands:
                    self._solver.add_clause([-variables[gate], operand])
                self._solver.add_clause([variables[gate], *(-operand for operand in operands)])
        return literal
