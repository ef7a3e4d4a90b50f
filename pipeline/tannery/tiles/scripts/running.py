"""Runs a level's scripts as a game's events come. Nothing is evaluated between events."""

from __future__ import annotations

import heapq
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from types import MappingProxyType
from typing import Any, NamedTuple, Protocol

from tannery.errors import TanneryError, suggest
from tannery.project.batch_tasks import explained
from tannery.tiles.level.model import Cell, Level, Script, Value
from tannery.tiles.scripts.checking import Problem, every_clause, problems_in
from tannery.tiles.scripts.registry import NOT, ROLES, Entry, Role, available, entry_of

VARIABLE_CHANGE = "variable.change"
MOST_STARTS = 100  # of one script, each hard on the last
_HARD_ON = 0.05  # seconds: more than a game takes to answer an action with an event, and less than a player
SHORTEST_WAIT = 0.01
_LOG_LENGTH = 1000


class Game(Protocol):
    """What scripts can ask of a game, and do to it."""

    hour: float

    @property
    def level(self) -> Level: ...
    @property
    def view(self) -> int: ...
    @property
    def is_grounded(self) -> bool: ...
    @property
    def is_behind(self) -> bool: ...
    def is_inside(self, volume: str, /) -> bool: ...
    def say(self, text: str, seconds: float, /) -> None: ...
    def turn(self, by: int, /) -> None: ...
    def teleport(self, volume: str, /) -> None: ...
    def set_checkpoint(self, volume: str, /) -> None: ...
    def respawn(self) -> None: ...
    def finish(self) -> None: ...
    def enable_volume(self, volume: str, enabled: bool, /) -> None: ...
    def show_art(self, name: str, shown: bool, /) -> None: ...
    def set_trile(self, cell: Cell, trile: str | None, /) -> None: ...


class Line(NamedTuple):
    """Of the log."""

    time: float
    text: str
    is_problem: bool = False

    def __str__(self) -> str:
        return f"{self.time:.1f} s  {self.text}"


class _Call(NamedTuple):
    entry: Entry
    arguments: dict[str, Any]
    position: int  # in its list


@dataclass(eq=False)
class _Live:
    """A script's sound clauses, and how it stands."""

    script: Script
    is_enabled: bool
    is_spent: bool = False  # for good: it has had its one run, or cannot be trusted
    run: Run | None = None
    started: float = 0.0
    streak: int = 0
    calls: dict[Role, list[_Call]] = field(default_factory=lambda: {role: [] for role in ROLES})

    @property
    def is_ready(self) -> bool:
        return self.is_enabled and not self.is_spent and not self.run


class Run:
    """One run of a script, as its conditions and actions see it."""

    def __init__(self, runner: Runner, live: _Live) -> None:
        self.game = runner.game
        self.variables: Mapping[str, Value] = MappingProxyType(runner.variables)
        self._runner, self._live, self._pause = runner, live, 0.0
        self._rest = deque(live.calls["action"])

    def set_variable(self, name: str, value: Value) -> None:
        before, self._runner.variables[name] = self.variables.get(name, type(value)()), value
        if value != before:
            self.fire(VARIABLE_CHANGE, variable=name)

    def fire(self, trigger: str, /, **arguments: Value) -> None:
        """The scripts that it triggers start when this one ends or waits."""
        self._runner.fire(trigger, **arguments)

    def wait(self, seconds: float) -> None:
        """Holds the script, once this action has returned."""
        self._pause += max(SHORTEST_WAIT, seconds)

    def start_script(self, name: str) -> None:
        self._runner._do(partial(self._runner._begin, [self._runner._lives[name]]))

    def enable_script(self, name: str, enabled: bool) -> None:
        live = self._runner._lives[name]
        live.is_enabled = enabled
        if not enabled and live.run is not self:
            live.run = None


class Runner:
    """A fault in a script never stops the game: it goes into `problems` and `log`."""

    def __init__(self, scripts: Iterable[Script], game: Game) -> None:
        self.game, self.time = game, 0.0
        self.variables: dict[str, Value] = {}
        self.log: deque[Line] = deque(maxlen=_LOG_LENGTH)
        self.problems: list[TanneryError] = []  # each once
        self._told: set[str] = set()
        self._registry = available()
        self._lives = {script.name: _Live(script, script.enabled) for script in scripts}
        self._listeners: dict[str, list[tuple[_Live, dict[str, Any]]]] = {}
        self._queue: deque[Callable[[], None]] = deque()
        self._is_busy = self._is_waking = False
        self._changed: set[Value | None] = set()  # variables whose event is in the queue
        self._waiting: list[tuple[float, int, Run]] = []
        self._order = count()
        self._prepare(tuple(live.script for live in self._lives.values()))

    def _prepare(self, scripts: tuple[Script, ...]) -> None:
        """A faulty trigger or action is left out. A faulty condition keeps its script from running."""
        faulty = set()
        for problem in problems_in(replace(self.game.level, scripts=scripts), self._registry):
            faulty.add((problem.script, problem.role, problem.index))
            self._lives[problem.script].is_spent |= problem.role == "condition"
            self._report(problem.as_error())
        for script, role, index, clause in every_clause(scripts):
            live, entry = self._lives[script.name], entry_of(self._registry, role, clause)
            if entry and (script.name, role, index) not in faulty:
                arguments = entry.bound(clause)[0]
                live.calls[role].append(_Call(entry, arguments, index))
                if role == "trigger":
                    defaults = {key: each.default for key, each in entry.parameters.items()}
                    wanted = {key: each for key, each in (defaults | arguments).items() if each is not None}
                    self._listeners.setdefault(entry.name, []).append((live, wanted))

    def fire(self, trigger: str, /, **arguments: Value) -> None:
        """Runs what it triggers. Fired from inside a script, it takes its turn after that script."""
        if trigger not in self._registry["trigger"]:
            fix = suggest(trigger, self._registry["trigger"])
            raise TanneryError(f"there is no trigger '{trigger}'", fix=fix)
        if trigger == VARIABLE_CHANGE:
            if arguments.get("variable") in self._changed:
                return
            self._changed.add(arguments.get("variable"))
        self._do(partial(self._hear, trigger, arguments))

    def advance(self, seconds: float) -> None:
        """Each waiting script goes on at its own moment, however long the step is."""
        end, self._is_waking = self.time + seconds, True
        while self._waiting and self._waiting[0][0] <= end + 1e-9:
            self.time, _, run = heapq.heappop(self._waiting)
            self._do(partial(self._go_on, run))
        self.time, self._is_waking = end, False

    def _do(self, work: Callable[[], None]) -> None:
        self._queue.append(work)
        if self._is_busy:
            return
        self._is_busy = True
        try:
            while self._queue:
                self._queue.popleft()()
        finally:
            self._is_busy = False

    def _hear(self, trigger: str, arguments: Mapping[str, Value]) -> None:
        if trigger == VARIABLE_CHANGE:
            self._changed.discard(arguments.get("variable"))
        listeners = self._listeners.get(trigger, ())
        self._begin(dict.fromkeys(live for live, wanted in listeners if wanted.items() <= arguments.items()))

    def _begin(self, lives: Iterable[_Live]) -> None:
        # All are asked before any acts, so that "if on, set off" and "if off, set on" make a switch.
        runs = [Run(self, live) for live in lives if live.is_ready]
        for run in [run for run in runs if self._holds(run)]:
            live = run._live
            if live.is_enabled and not self._runs_away(live):
                live.run, live.is_spent = run, live.script.once
                self.log.append(Line(self.time, f"Ran '{live.script.name}'"))
                self._go_on(run)

    def _runs_away(self, live: _Live) -> bool:
        """A circle may pass through the game, as two volumes do that move the player to each other."""
        is_hard_on = self.time - live.started <= (0 if self._is_waking else _HARD_ON)
        live.started, live.streak = self.time, live.streak + 1 if is_hard_on else 1
        if live.streak > MOST_STARTS:
            live.is_spent = True
            cause = f"it has started {MOST_STARTS} times with no pause, so it is switched off"
            fix = "Scripts trigger each other in a circle: add a wait or a condition."
            self._report(TanneryError(cause, place=f"script '{live.script.name}'", fix=fix))
        return live.streak > MOST_STARTS

    def _holds(self, run: Run) -> bool:
        for call in run._live.calls["condition"]:
            arguments = dict(call.arguments)
            is_negated, holds = arguments.pop(NOT, False), False
            with self._reporting(run, call):
                holds = bool(call.entry.function(run, **arguments)) != is_negated
            if not holds:
                return False
        return True

    def _go_on(self, run: Run) -> None:
        if run._live.run is not run:
            return  # switched off while it waited
        run._pause = 0.0
        while run._rest and not run._pause:
            call = run._rest.popleft()
            with self._reporting(run, call):
                call.entry.function(run, **call.arguments)
        if run._pause:
            heapq.heappush(self._waiting, (self.time + run._pause, next(self._order), run))
        else:
            run._live.run = None

    @contextmanager
    def _reporting(self, run: Run, call: _Call) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as raised:
            error, name = explained(raised), run._live.script.name
            self._report(Problem(name, call.entry.role, call.position, error.cause, error.fix).as_error())

    def _report(self, error: TanneryError) -> None:
        if str(error) not in self._told and len(self.problems) < _LOG_LENGTH:
            self._told.add(str(error))
            self.problems.append(error)
            self.log.append(Line(self.time, str(error), is_problem=True))
