"""The public surface as the code has it now, in the lines of surface.txt."""

import dataclasses
import inspect
import pkgutil
import re
import sys
from pathlib import Path

import click

from promises.signatures import UNSTATED, line, token
from tannery.automator import registry as steps
from tannery.cli import commands
from tannery.project import settings
from tannery.project.toml_file import TomlFile
from tannery.tiles.scripts import registry as clauses
from tannery.ui.command_table import COMMANDS

CHECKOUT = Path(__file__).parents[2]
PACKAGES = ("", ".animation", ".automator", ".lods", ".tiles.scripts", ".wolfskin")
SINGLE_CALLS = (
    "dcc_helpers.current_host",
    "ui.registry.run",
)
# Programs get these classes' objects from Tannery, or from `open` and `create`.
NOT_CONSTRUCTED = re.compile(r"Motion|Retargeting|Surface|Run|TieError|\w+Document")
INTERNAL_PARAMETERS = {
    "TanneryError": {"refusal"},
    "Library.solve": {"text"},
    "Library.check": {"text", "solve"},
    **{name: {"line"} for name in ("ArchetypeLayer", "DeclaredModifier", "Range", "Rule")},
}
INTERNAL_VARIABLES = {"TANNERY_PROBING"}

_RANGES = "add_range replace_range remove_range set_blend_count"
_LAYERS = "add_layer replace_layer remove_layer"
# The public members of each class. One that has no public name goes by the call that gives it.
MEMBERS = {
    "TanneryError": "file place cause fix",
    "animation.Adjustment": "motion warnings fits",
    "animation.Coverage": "nearest",
    "animation.Motion": "name fps frame_count duration skeleton translations rotations world "
    "joint pose frames",
    "animation.Place": "x z heading",
    "animation.Retargeting": "motion scale proportions at_rest",
    "lods.Surface": "positions triangles locked on_seam detail",
    "tiles.scripts.Run": "variables game set_variable fire wait start_script enable_script",
    "wolfskin.Library": "project solve check",
    "wolfskin.TieError": "solution",
    "wolfskin.ConfigDocument": "open create save add_rule add_slot change_slot rename_slot "
    f"move_slot remove_slot change_slider add_modifier replace_modifier remove_modifier "
    f"{_LAYERS} {_RANGES}",
    "wolfskin.ItemDocument": "open create save solve set_slot set_sliders add_subpart "
    f"set_subpart remove_subpart {_LAYERS} move_layer set_fit set_hiding set_skin_mask",
    "wolfskin.GeneratorDocument": f"open create save generator set_choice remove_choice clear_slot {_RANGES}",
    "wolfskin.ListDocument": "open create save add prune",
}
RESULTS = {
    "file_status": ("project.source_control.interface:FileStatus", "path state mine holder out_of_date"),
    "make_items": ("wolfskin.guessing.proposals:Guesses", "items unplaced warnings"),
    "move_file": ("references.moving:MovePlan", "target warnings"),
    "randomise_dna": ("wolfskin.variety.outcome:Outcome", "genes seed describe"),
    "recent_notifications": ("project.notifications:Notification", "level text"),
    "saved_versions": ("project.history:SavedVersion", "kind path time"),
    "selected_lods": (
        "lods.status:LodStatus",
        "mesh level name triangles generated stale distance own_distance error ratio reducer keep_borders",
    ),
    "selftest": ("conformance.report:Report", "passed failures path"),
    "validate_selected": ("assets.review:SceneFinding", "check severity message asset fix_label select fix"),
    "where_used": ("references.usage:Use", "file place"),
    "animation.Motion.skeleton": ("model:Skeleton", "joints parents"),
    "animation.Motion.world": ("animation.motion:World", "positions rotations"),
    "automator.run_jobs": ("automator.results:Run", "clips report"),
    "automator.run_jobs.clips": ("automator.results:ClipReport", "name status outputs warnings error"),
    "dcc_helpers.current_host": ("dcc_helpers:Host", "call_in_main_thread"),
    "tiles.scripts.Run.game": (
        "tiles.scripts.running:Game",
        "view is_grounded is_behind hour is_inside say turn teleport set_checkpoint respawn finish "
        "enable_volume show_art set_trile",
    ),
    "wolfskin.GeneratorDocument.generator": ("wolfskin.generator:Generator", "possible"),
    "wolfskin.Library.check": ("wolfskin.problems:Problem", "severity error"),
    "wolfskin.Library.solve": ("wolfskin.solution:Solution", "meshes parameters warnings explain"),
    "wolfskin.Library.solve.meshes": ("wolfskin.solution:SolvedMesh", "path hidden"),
}


def present():
    return [*_python(), *_commands("tannery", commands), *_settings(), *_variables(), *_registered()]


def _python():
    for package in PACKAGES:
        module = pkgutil.resolve_name(f"tannery{package}")
        for name in module.__all__:
            each, full = getattr(module, name), f"{module.__name__}.{name}"
            is_called = inspect.isfunction(each) or inspect.isclass(each)
            yield _call(full, each) if is_called and not NOT_CONSTRUCTED.fullmatch(name) else full
    for name in SINGLE_CALLS:
        yield _call(f"tannery.{name}", pkgutil.resolve_name(f"tannery.{name}"))
    for name, members in MEMBERS.items():
        yield from _members(f"{name}.", pkgutil.resolve_name(f"tannery.{name}"), members)
    for name, (kind, members) in RESULTS.items():
        yield from _members(f"{name} -> ", pkgutil.resolve_name(f"tannery.{kind}"), members)


def _members(owner, kind, members):
    for name in members.split():
        full, member = f"tannery.{owner}{name}", getattr(kind, name, None)
        if inspect.isfunction(member) or inspect.ismethod(member):
            yield _call(full, member)
        elif hasattr(kind, name) or _is_field(kind, name):
            yield full


def _is_field(kind, name):
    if any(name in vars(base).get("__annotations__", ()) for base in kind.__mro__):
        return True
    return not dataclasses.is_dataclass(kind) and name in kind.__init__.__code__.co_names


def _call(name, function):
    hidden = {"self"}.union(
        *(names for end, names in INTERNAL_PARAMETERS.items() if name.endswith(f".{end}"))
    )
    in_order, named = [], []
    for each in inspect.signature(function).parameters.values():
        if each.name not in hidden:
            stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
            default = UNSTATED if callable(each.default) else repr(each.default)
            text = token(stars + each.name, default=None if each.default is each.empty else default)
            (named if each.kind is each.KEYWORD_ONLY else in_order).append(text)
    return line(name, in_order, named)


def _commands(name, command):
    arguments, options = [], []
    for each in command.params:
        is_flag = getattr(each, "is_flag", False)
        accepts = [str(choice) for choice in getattr(each.type, "choices", ())]
        accepts += ["flag"] * is_flag + [f"{each.nargs} values"] * (each.nargs > 1)
        accepts += ["many"] * (each.multiple or each.nargs < 0)
        has_value = not is_flag and isinstance(each.default, str | int | float)
        default = None if each.required else repr(each.default) if has_value else UNSTATED
        if isinstance(each, click.Argument):
            arguments.append(token(each.name.upper(), accepts, default))
        else:
            options += [token(spelling, accepts, default) for spelling in (*each.opts, *each.secondary_opts)]
    yield line(name, arguments, sorted(options))
    for word, inner in sorted(getattr(command, "commands", {}).items()):
        yield from _commands(f"{name} {word}", inner)


def _settings(table=None, name="tannery.toml"):
    if table is None:
        table = TomlFile(Path(name), sys.maxsize, text=settings.template()).document
        del table["version"]
    inner = {key: value for key, value in table.items() if isinstance(value, dict)}
    if values := [token(key, default=repr(value)) for key, value in table.items() if key not in inner]:
        yield line(name, named=values)
    for key, value in inner.items():
        yield from _settings(value, f"{name}{'.' if ' ' in name else ' '}{key}")


def _variables():
    files = [
        file for folder in ("pipeline", "hosts", "install") for file in (CHECKOUT / folder).rglob("*.py")
    ]
    found = {name for file in files for name in re.findall(rb'"(TANNERY_[A-Z_]+)"', file.read_bytes())}
    return [f"variable {name}" for name in sorted(set(map(bytes.decode, found)) - INTERNAL_VARIABLES)]


def _registered():
    def settings_of(found):
        return [
            token(
                each.name,
                list(map(str, each.choices)) or [each.kind],
                None if each.required else repr(each.default),
            )
            for each in found.values()
        ]

    for module in (steps, clauses, pkgutil.resolve_name("tannery.lods.reducers")):
        yield f"entry point {module.ENTRY_POINT_GROUP}"
    for step in steps.available_steps().values():
        if step.module == steps.BUILT_IN:
            yield line(f"step {step.name}", named=settings_of(step.settings))
    for role, entries in clauses.available().items():
        for entry in entries.values():
            if entry.function.__module__.startswith("tannery."):
                yield line(f"{role} {entry.name}", named=settings_of(entry.parameters))
    yield from sorted(f"menu {command.id}" for command in COMMANDS)
