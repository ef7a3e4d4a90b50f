"""Scripts in a game that only records, and then in a real play-test."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tannery.errors import TanneryError
from tannery.tiles.level.model import ArtObject, Clause, Level, Script, Start, Trile, Volume
from tannery.tiles.level.reading import read_level
from tannery.tiles.play import Controls, Playtest
from tannery.tiles.scripts import ViewName, action, editing, registry
from tannery.tiles.scripts.checking import problems_in
from tannery.tiles.scripts.hints import hints_for
from tannery.tiles.scripts.parameters import Subject
from tannery.tiles.scripts.running import MOST_STARTS, Runner
from tannery.tiles.views import VIEW_NAMES
from tile_kits import NOWHERE, kit_triles, level_of, small_kit, write_level

MANUAL = (Path(__file__).parents[2] / "docs" / "scripts.md").read_text("utf-8")
LEVEL = Level(
    kit=kit_triles(),
    art=(ArtObject("Gate", NOWHERE / "post.gamex.glb"),),
    volumes=(
        Volume("Door", (0.5, 1, -0.5), (2.5, 2, 0.5)),
        Volume("Sky", (-1e6, 0, 0), (1e6, 9, 1)),
    ),
)


def c(name, /, **arguments):
    return Clause(name, {key.rstrip("_"): value for key, value in arguments.items()})


def script(name, when, *actions, only_if=(), **flags):
    triggers = (c(when),) if isinstance(when, str) else tuple(when)
    return Script(name, triggers, tuple(only_if), actions, **flags)


def say(text):
    return c("say", text=text)


def problems(level):
    return [each.as_error() for each in problems_in(level, registry.available())]


class Recorder:
    view, hour, is_grounded, is_behind = 0, 12.0, True, False

    def __init__(self, *scripts):
        self.level, self.calls = replace(LEVEL, scripts=scripts), []
        self.runner = Runner(scripts, self)

    def __getattr__(self, name):
        return lambda *arguments: self.calls.append((name, *arguments))

    def is_inside(self, volume):
        return volume == "Door"

    def said(self, *triggers, seconds=0, **arguments):
        for trigger in triggers:
            self.runner.fire(trigger, **arguments)
        self.runner.advance(seconds)
        calls, self.calls = self.calls, []
        return [call[1] for call in calls if call[0] == "say"]


class TestRunning:
    def test_a_trigger_with_no_setting_hears_every_event_and_a_script_starts_once_for_each(self):
        door = c("Volume.Enter", volume="Door")
        game = Recorder(script("a", [door], say("door")), script("b", [door, c("volume.enter")], say("any")))
        assert game.said("volume.enter", volume="Door") == ["door", "any"]
        assert game.said("volume.enter", volume="Sky") == ["any"]
        assert game.said("volume.exit", volume="Door") == []
        assert [str(line) for line in game.runner.log] == [f"0.0 s  Ran '{name}'" for name in "abb"]

    @pytest.mark.parametrize(
        ("clause", "calls"),
        [
            (c("say", text="a\nb {x}", seconds=2), [("say", "a\nb {x}", 2)]),
            (c("teleport", volume="Door"), [("teleport", "Door")]),
            (c("set_checkpoint", volume="Door"), [("set_checkpoint", "Door")]),
            (c("respawn"), [("respawn",)]),
            (c("finish"), [("finish",)]),
            (c("turn", by=-2), [("turn", -2)]),
            (c("turn_to", view="Left"), [("turn", -1)]),
            (c("turn_to", view="back"), [("turn", 2)]),
            (c("turn_to", view="front"), []),
            (c("enable_volume", volume="Door", enabled=False), [("enable_volume", "Door", False)]),
            (c("show_art", art="Gate"), [("show_art", "Gate", True)]),
            (c("set_trile", x=1, z=-2.0), [("set_trile", (1, 0, -2), None)]),
            (
                c("fill_volume", volume="Door", trile="slab"),
                [("set_trile", (x, 1, 0), "slab") for x in (1, 2)],
            ),
        ],
    )
    def test_actions_reach_the_game(self, clause, calls):
        game = Recorder(script("a", "level.start", clause))
        game.runner.fire("level.start")
        assert game.calls == calls and not game.runner.problems

    def test_conditions_and_their_opposites(self):
        cases = [
            (c("is_inside", volume="Door"), True),
            (c("is_inside", volume="Sky"), False),
            (c("is_grounded"), True),
            (c("is_behind"), False),
            (c("is_view", view="front"), True),
            (c("is_view", view="left"), False),
            (c("is_hour"), False),
            (c("is_hour", since=20, until=6), True),
            (c("is_hour", since=0, until=23), False),
            (c("is_hour", since=23, until=24), True),
            (c("is_variable", variable="n", value=2), True),
            (c("is_variable", variable="n", value="2"), False),
            (c("is_variable", variable="n", comparison="is not", value=2), False),
            (c("is_variable", variable="n", comparison="at least", value=2), True),
            (c("is_variable", variable="n", comparison="more than", value=2), False),
            (c("is_variable", variable="n", comparison="at most", value=2), True),
            (c("is_variable", variable="n", comparison="less than", value=2), False),
            *[(c("is_variable", variable="unset", value=empty), True) for empty in (0, False, "")],
        ]
        for clause, holds in cases:
            opposite = c(clause.name, **clause.arguments, not_=True)
            game = Recorder(
                script("a", "level.start", c("set_variable", variable="n", value=2), c("set_hour", hour=23)),
                script("b", "player.jump", say("yes"), only_if=[clause, c("is_grounded")]),
                script("c", "player.jump", say("no"), only_if=[opposite]),
            )
            assert game.said("level.start", "player.jump") == ["yes" if holds else "no"], clause

    def test_two_scripts_make_a_switch(self):
        game = Recorder(
            *(
                script(
                    str(state),
                    "player.use",
                    c("set_variable", variable="lit", value=not state),
                    say("{lit}"),
                    only_if=[c("is_variable", variable="lit", value=state)],
                )
                for state in (False, True)
            )
        )
        assert game.said(*["player.use"] * 3) == ["true", "false", "true"]

    def test_a_counter_is_told_of_and_starts_at_nothing(self):
        enough = c("is_variable", variable="coins", value=0.3)
        game = Recorder(
            script("tell", "level.start", say("{coins} of {other}")),
            script("take", "player.jump", c("add_to_variable", variable="coins", amount=0.1)),
            script("win", [c("variable.change", variable="coins")], say("{coins}!"), only_if=[enough]),
        )
        assert game.said("level.start", *["player.jump"] * 10, "level.start") == [
            "0 of {other}",
            "0.3!",
            "1 of {other}",
        ]

    def test_once_counts_only_a_run(self):
        game = Recorder(script("a", "player.jump", say("hi"), only_if=[c("is_behind")], once=True))
        assert game.said("player.jump") == []
        game.is_behind = True
        assert game.said("player.jump", "player.jump") == ["hi"]

    @pytest.mark.parametrize("steps", [1, 7, 600])
    def test_waits_end_in_order_whatever_the_step(self, steps):
        game = Recorder(
            script("a", "level.start", c("wait"), say("1"), c("wait", seconds=4), say("5")),
            script("b", "level.start", c("say", text="0", seconds=2, wait=True), say("2")),
        )
        said = game.said("level.start", "level.start")
        for _ in range(steps):
            said += game.said(seconds=5 / steps)
        assert said == ["0", "1", "2", "5"]
        assert game.said("level.start") == ["0"]

    def test_a_script_is_switched_on_and_stopped_while_it_waits(self):
        game = Recorder(
            script("off", "player.land", c("enable_script", script="fuse", enabled=False)),
            script(
                "fuse",
                [c("player.jump"), c("player.land")],
                say("lit"),
                c("wait"),
                say("bang"),
                enabled=False,
            ),
            script("on", "level.start", c("enable_script", script="fuse")),
        )
        assert game.said("player.jump", "level.start", "player.jump", seconds=0.5) == ["lit"]
        assert game.said("player.land", "level.start", "player.jump", seconds=0.9) == ["lit"]
        assert game.said(seconds=0.1) == ["bang"]
        assert game.said("player.land", seconds=2) == []

    def test_a_loop_that_waits_goes_on(self):
        count, again = c("add_to_variable", variable="n"), c("run_script", script="a")
        game = Recorder(script("a", "level.start", count, c("wait", seconds=0), again))
        game.said("level.start", seconds=11)
        assert game.runner.variables == {"n": 1101} and not game.runner.problems
        assert len(game.runner.log) == 1000

    def test_a_circle_is_broken_and_other_scripts_go_on(self):
        game = Recorder(
            script("a", "level.start", *[c("run_script", script="b")] * 3),
            script("b", "variable.change", c("add_to_variable", variable="n"), c("run_script", script="a")),
            script("c", "player.jump", say("fine")),
        )
        assert game.said("level.start", "player.jump") == ["fine"]
        assert game.runner.variables == {"n": MOST_STARTS}
        assert "script 'b': it has started 100 times with no pause" in str(game.runner.problems[0])

    def test_faults_are_told_once_and_stop_as_little_as_they_can(self):
        words = c("set_variable", variable="n", value="many"), c("add_to_variable", variable="n")
        game = Recorder(
            script("a", [c("boss.dies"), c("player.jump")], c("play_music"), c("turn", by=9), say("a")),
            script("b", "player.jump", say("b"), only_if=[c("has_key", not_=True)]),
            script("c", "player.jump", *words, c("fill_volume", volume="Sky"), say("c")),
            script(
                "d", "player.jump", say("d"), only_if=[c("is_variable", variable="n", comparison="at most")]
            ),
        )
        assert game.said("player.jump", "player.jump") == ["a", "c", "d", "a", "c"]
        places = ["'a', when 1", "'a', do 1", "'a', do 2", "'b', if 1", "'c', do 2", "'c', do 3", "'d', if 1"]
        assert [error.place for error in game.runner.problems] == [f"script {each}" for each in places]
        assert sum(line.is_problem for line in game.runner.log) == len(places)
        with pytest.raises(TanneryError, match=r"Did you mean 'player\.jump'"):
            game.runner.fire("player.jumps")

    @given(st.randoms(use_true_random=True))
    def test_any_scripts_end_and_the_step_does_not_matter(self, random):
        entries = registry.available()
        odd = [True, 0, 1, 0.25, 1e30, float("nan"), "", "front", "Door", "n", "a", "b", "c"]
        sound = {Subject.SCRIPT: "abc", Subject.VARIABLE: "nm", Subject.VOLUME: ["Door"]}

        def clauses(role, most, *likely):
            for name in random.choices([*entries[role], *likely * 9], k=random.randint(0, most)):
                own = entries[role][name].parameters.items()
                given = [(key, each) for key, each in own if each.required or random.random() < 0.3]
                yield Clause(name, {key: random.choice(sound.get(each.subject, odd)) for key, each in given})

        scripts = [
            Script(
                name,
                tuple(clauses("trigger", 3, "level.start", "variable.change")),
                tuple(clauses("condition", 1)),
                tuple(clauses("action", 5, "run_script", "add_to_variable", "wait")),
            )
            for name in "abc"
        ]
        games = Recorder(*scripts), Recorder(*scripts)
        for game, steps in zip(games, (1, 8), strict=True):
            game.runner.fire("level.start")
            for _ in range(steps):
                game.runner.advance(2 / steps)
        assert games[0].calls == games[1].calls and games[0].runner.log == games[1].runner.log
        assert not [error for error in games[0].runner.problems if "Error in" in error.cause]


class TestChecking:
    @pytest.mark.parametrize(
        ("clause", "told"),
        [
            (c("teleprot"), "there is no action 'teleprot'. Did you mean 'teleport'?"),
            (c("is_behind"), "It belongs under 'if'."),
            (c("zap"), "name its module in TANNERY_SCRIPTS"),
            (c("teleport"), "'volume' is not set"),
            (c("teleport", volume="door"), "the level has no volume 'door'. Did you mean 'Door'?"),
            (c("teleport", volume=3), "Write the volume's name in quotes"),
            (c("show_art", art="Door"), "no art object 'Door'"),
            (c("set_trile", trile="cub"), "Did you mean 'cube'?"),
            (c("set_trile", y=-(10**8)), "a whole number from -100"),
            (c("run_script", script="b"), "no script 'b'"),
            (c("wait", second=1), "no setting 'second'. Did you mean 'seconds'?"),
            (c("wait", seconds=-1), "a number from 0 to 3600"),
            (c("finish", not_=True), "no setting 'not'"),
            (c("turn_to", view="top"), "Choose from: front, right, back, left"),
            (c("set_variable", variable=""), "'variable' cannot be ''"),
            (c("set_variable", variable="n", value=float("nan")), "a number, true, false or text"),
        ],
    )
    def test_a_problem_has_its_place_and_its_fix(self, clause, told):
        (error,) = problems(replace(LEVEL, scripts=(script("a", "level.start", say("x"), clause),)))
        assert str(error).startswith("script 'a', do 2: ") and told in str(error)

    def test_hints(self):
        idle = script("idle", [], only_if=[c("is_variable", variable="coin")])
        called = script("called", [], c("add_to_variable", variable="coins"))
        level = replace(
            LEVEL, scripts=(idle, called, script("a", "level.start", c("run_script", script="called")))
        )
        found = [list(hints_for(each, level, registry.available())) for each in level.scripts]
        assert [(hint.role, hint.index, hint.fix) for hint in found[0]] == [
            ("trigger", -1, None),
            ("action", -1, None),
            ("condition", 0, "Did you mean 'coins'?"),
        ]
        assert found[1:] == [[], []] and not problems(level)

    def test_a_rename_changes_only_what_names_the_thing(self):
        actions = say("Door"), c("show_art", art="Door"), c("teleport", volume="Sky"), c("zap", volume="Door")
        level = replace(LEVEL, scripts=(script("a", [c("player.use", volume="Door")], *actions),))
        assert editing.with_references_renamed(level, Subject.VOLUME, "Door", "Exit").scripts == (
            script("a", [c("player.use", volume="Exit")], *actions[:3], c("zap", volume="Exit")),
        )

    def test_the_manual_has_every_clause_and_setting(self):
        rows = MANUAL.splitlines()
        assert get_args(ViewName) == VIEW_NAMES
        for entries in registry.available().values():
            for name, entry in entries.items():
                row = next(row for row in rows if row.startswith(f"| `{name}` |"))
                assert entry.help and all(f"`{key}`" in row for key in entry.parameters if key != "not")


STUDIO = '''
from typing import Annotated
from tannery.tiles.scripts import Between, Run, VolumeName, action, condition, trigger

@trigger("Bell rings")
def bell(where: VolumeName | None = None): ...

@condition("Is even")
def is_even(run: Run, number: int):
    return 1 / number and number % 2 == 0

@action("Ring", group="Sound")
def ring(run: Run, where: VolumeName, times: Annotated[int, Between(1, 9)] = 2):
    """Rings a bell."""
    for _ in range(times):
        run.fire("bell", where=where)

@action("Finish our way")
def finish(run):
    run.game.say("ours", 1)
'''


class TestAStudiosOwn:
    @pytest.fixture
    def install(self, tmp_path, monkeypatch):
        monkeypatch.setattr(registry, "_declared", registry.available() and dict(registry._declared))
        monkeypatch.syspath_prepend(tmp_path)

        def install(**modules):
            for name, text in modules.items():
                (tmp_path / f"{name}.py").write_text(text)
            monkeypatch.setenv(registry.MODULES_VARIABLE, ", ".join(modules))

        yield install
        registry._load.cache_clear()
        for path in tmp_path.glob("*.py"):
            sys.modules.pop(path.stem, None)

    def test_they_are_checked_run_and_renamed_like_any_other(self, install):
        install(bells=STUDIO)
        game = Recorder(
            script("a", "level.start", c("ring", where="Door"), c("finish")),
            script("b", [c("bell", where="Door")], say("dong"), only_if=[c("is_even", number=2)]),
            script("c", "bell", say("never"), only_if=[c("is_even", number=0, not_=True)]),
        )
        assert not problems(game.level)
        assert game.said("level.start") == ["ours", "dong", "dong"]
        assert "ZeroDivisionError in bells.py:10" in str(*game.runner.problems)
        renamed = editing.with_references_renamed(game.level, Subject.VOLUME, "Door", "Exit")
        assert renamed.scripts[0].actions[0].arguments == {"where": "Exit"}

    @pytest.mark.parametrize(
        ("modules", "told"),
        [
            ({"broken": "import nothing_like_it"}, "the script module 'broken' cannot be loaded"),
            ({"one": STUDIO, "two": STUDIO}, "both one and two declare the trigger 'bell'"),
            ({"lists": STUDIO.replace("number: int", "number: list[int]")}, "'number' is not typed as"),
            ({"stars": STUDIO.replace("finish(run", "finish(run, *more")}, "only take named settings"),
            ({"none": STUDIO.replace("finish(run", "finish(")}, "take a Run first"),
            ({"taken": STUDIO.replace("times:", "action:")}, "has its own use for 'action'"),
            ({"upper": STUDIO.replace("def ring", "def Ring")}, "only small letters"),
        ],
    )
    def test_a_faulty_module_is_refused(self, install, modules, told):
        install(**modules)
        with pytest.raises(TanneryError, match=told):
            registry.available()

    def test_the_manuals_examples_are_checked_and_run(self, install, tmp_path, cli):
        level, code = (MANUAL.split(f"```{kind}")[1].split("```")[0] for kind in ("toml", "python"))
        volumes = tuple(Volume(name, (0, 0, 0), (0.4, 1, 0.4)) for name in ("Lever", "Gap"))
        path = write_level(tmp_path / "A.level.toml", Level(kit={"plank": Trile(None)}, volumes=volumes))
        ring = 'do = [{ action = "ring", volume = "Gap" },'
        path.write_text(path.read_text() + level.replace("do = [", ring))
        assert "no action 'ring'" in cli("check", path, code=1).output
        install(manual=code)
        cli("check", path)
        game = Playtest(read_level(path), {})
        game.runner.variables["coins"] = 3
        game.runner.fire("player.use", volume="Lever")
        game.runner.advance(3)
        assert game.message == "You paid 3 coins." and list(game.level.triles) == [(0, 0, 0)]

    def test_a_decorator_needs_its_label(self):
        with pytest.raises(TanneryError, match="has no label"):
            action(say)


class TestInPlay:
    def play(self, *scripts):
        spans = {"Lever": (0.5, 1, 1.5, 3), "Gap": (2.5, 0, 9.5, 1), "Goal": (10.5, 1, 11.5, 3)}
        volumes = tuple(Volume(name, (x, y, -0.5), (to, top, 0.5)) for name, (x, y, to, top) in spans.items())
        level = level_of("###.......###", volumes=volumes, scripts=scripts, start=Start((0, 1, 0)))
        return Playtest(level, small_kit())

    def test_a_lever_raises_the_bridge_to_the_goal(self):
        bridge = script(
            "Bridge", [c("volume.enter", volume="Lever")], c("fill_volume", volume="Gap", trile="cube")
        )
        goal = script("Goal", [c("volume.enter", volume="Goal")], c("finish"))
        for scripts, is_won in (((bridge, goal), True), ((goal,), False)):
            game = self.play(*scripts)
            game.advance(4, Controls(move=1))
            assert game.is_finished == is_won and not game.runner.problems

    def test_volumes_that_move_the_player_to_each_other_let_go(self):
        game = self.play(
            script("There", [c("volume.enter", volume="Lever")], c("teleport", volume="Goal")),
            script("Back", [c("volume.enter", volume="Goal")], c("teleport", volume="Lever")),
        )
        game.teleport("Lever")
        game.advance(2)
        arrivals = game.arrivals
        game.advance(0.2)
        assert game.arrivals == arrivals and "in a circle" in str(*game.runner.problems)
