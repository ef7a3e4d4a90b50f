"""The stages of the test command. Each runs whatever became of the others."""

from __future__ import annotations

import textwrap
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from tannery_install import shell, system_packages
from tannery_install.environment import Environment
from tannery_install.lock_servers import provide_gitea, provide_source_control
from tannery_install.lod_extra import add_lod_extra
from tannery_install.machine import BLENDER_4, BLENDER_5, Release
from tannery_install.shell import SetupError
from tannery_install.toolbox import Toolbox
from tannery_install.validator import install_validator

LINTERS = (("ruff", "check"), ("ruff", "format", "--check"), ("mypy",), ("lint-imports",))
# In the order that tests/conftest.py gives them.
_FILE_BY_FILE = ("--dist", "loadfile", "--no-loadscope-reorder")
# Each worker may hold a Blender, so more of them cost more memory than they save time.
PYTEST = ("-m", "pytest", "-n", "auto", "--maxprocesses", "4", "-ra", *_FILE_BY_FILE)
# These are slow, and gain little from another Python or Blender.
_RUN_ONCE = (
    *("animation/edits", "automator", "demo", "install", "link", "max", "maya"),
    *("project", "references", "rooms", "source_control", "wolfskin"),
)
ONCE_IS_ENOUGH = ("-m", "not real_data and not once", *(f"--ignore=tests/{name}" for name in _RUN_ONCE))
# A room's windows run in no host, and so never on PySide2.
WITHOUT_BLENDER = ("-m", "not blender", "--ignore=tests/stage/room")
# Maya's and Max's in 2024. The test extra holds it to numpy 1.26.
OLDEST_PYTHON = "3.10"
PYTEST_SELECTED_NOTHING = 5


class Summary:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.has_failure = False

    def attempt(self, stage: str, action: Callable[[], object]) -> bool:
        shell.say(stage)
        started = time.monotonic()
        try:
            action()
        except (SetupError, OSError) as error:
            shell.say(str(error))
            self.lines.append(f"FAILED   {stage}: {error}")
            self.has_failure = True
            return False
        self.lines.append(f"ok       {stage} ({time.monotonic() - started:.0f} s)")
        return True

    def leave_out(self, stage: str, reason: str) -> None:
        self.lines.append(f"not run  {stage}: {reason}")


def run_checks(checkout: Path, toolbox: Toolbox, pytest_arguments: Sequence[str]) -> int:
    machine, summary = toolbox.machine, Summary()
    summary.attempt("glTF validator", partial(install_validator, checkout / "tests/validator", machine))
    summary.attempt("git, git-lfs and svn", partial(provide_source_control, toolbox))
    summary.attempt("Gitea", partial(provide_gitea, toolbox))
    summary.attempt("graphics driver", partial(system_packages.provide_graphics, machine, in_software=True))

    def pytest(stage: str, environment: Environment, *selection: str) -> None:
        # The user's arguments may select only another stage's tests.
        accepted = (0, PYTEST_SELECTED_NOTHING) if pytest_arguments else (0,)
        command = ["python", *PYTEST, *selection, *pytest_arguments]
        summary.attempt(stage, partial(_run, environment, command, accepted))

    # Most tests run twice: on numpy 1.26 in one of the first two stages, and on numpy 2 in the last.
    main = Environment(checkout, ".venv", BLENDER_4.python, toolbox)
    no_wheel = BLENDER_4.why_unavailable(machine)
    if no_wheel:
        summary.leave_out(f"bpy {BLENDER_4.bpy}", f"{no_wheel}, so the tests that need it will fail")
    extras = [*([] if no_wheel else ["blender"]), "test", "lint", "ui", "stage"]
    if _set_up(summary, main, extras):
        for linter in LINTERS:
            summary.attempt(" ".join(linter), partial(_run, main, linter))
        pytest(_pytest_stage(BLENDER_4), main, "-m", "blender")
    else:
        summary.leave_out(f"linters and {_pytest_stage(BLENDER_4)}", "set-up failed")

    oldest = Environment(checkout, ".venv-oldest", OLDEST_PYTHON, toolbox)
    stage = f"pytest on Python {OLDEST_PYTHON}, no bpy"
    if _set_up(summary, oldest, ["test", "stage"]):
        pytest(stage, oldest, *WITHOUT_BLENDER)
    else:
        summary.leave_out(stage, "set-up failed")

    newest = Environment(checkout, ".venv-bpy5", BLENDER_5.python, toolbox)
    no_wheel = BLENDER_5.why_unavailable(machine)
    if not no_wheel and _set_up(summary, newest, ["blender", "test", "stage"]):
        pytest(_pytest_stage(BLENDER_5), newest, *ONCE_IS_ENOUGH)
    else:
        summary.leave_out(_pytest_stage(BLENDER_5), no_wheel or "set-up failed")

    shell.say("Summary\n" + textwrap.indent("\n".join(summary.lines), "    "))
    return 1 if summary.has_failure else 0


def _pytest_stage(release: Release) -> str:
    return f"pytest on Python {release.python}, bpy {release.bpy}"


def _set_up(summary: Summary, environment: Environment, extras: Sequence[str]) -> bool:
    def prepare() -> None:
        if "blender" in extras:
            system_packages.provide_blender_libraries(environment.machine)
        system_packages.provide_qt_libraries(environment.machine)
        environment.prepare(extras)
        if reason := add_lod_extra(environment, install_compiler=True):
            summary.leave_out(f"the lod extra in {environment.folder.name}", reason)

    return summary.attempt(f"set-up of {environment.folder.name}", prepare)


def _run(environment: Environment, command: Sequence[str], accepted: Sequence[int] = (0,)) -> None:
    code = environment.run(*command, cwd=environment.checkout)
    if code not in accepted:
        raise SetupError(f"exit code {code}")
