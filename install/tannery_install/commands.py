"""The command line of install/bootstrap.py."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from tannery_install import shell, system_packages
from tannery_install.checks import run_checks
from tannery_install.environment import Environment
from tannery_install.lod_extra import STAND_IN, add_lod_extra
from tannery_install.machine import BLENDER_4, this_machine
from tannery_install.shell import SetupError
from tannery_install.toolbox import Toolbox

USAGE = """\
usage: python install/bootstrap.py demo [DIR] [OPTIONS OF tannery demo]
       python install/bootstrap.py test [PYTEST ARGUMENTS]

Both first install Tannery, Qt, pygfx and Blender's Python module into .venv in the checkout.

  demo  make a sample project in DIR (default: tannery-demo in the checkout) and run it end to end
  test  run the linters, then the tests in Blender 4.5 and 5.2, and on Python 3.10 without Blender"""


def main(arguments: Sequence[str], checkout: Path) -> int:
    if {"-h", "--help"} & set(arguments[:2]):
        print(USAGE)
        return 0
    if not arguments or arguments[0] not in ("demo", "test"):
        print(USAGE, file=sys.stderr)
        return 2
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A redirected Windows console cannot encode every path.
        sys.stdout.reconfigure(errors="backslashreplace")
    # Studios point these at a host's own Python, whose packages would shadow ours.
    for variable in ("PYTHONHOME", "PYTHONPATH"):
        os.environ.pop(variable, None)
    command = run_demo if arguments[0] == "demo" else run_checks
    try:
        return command(checkout, Toolbox(checkout, this_machine()), arguments[1:])
    except (SetupError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted. Run the same command again to carry on.", file=sys.stderr)
        return 130


def run_demo(checkout: Path, toolbox: Toolbox, arguments: Sequence[str]) -> int:
    no_wheel = BLENDER_4.why_unavailable(toolbox.machine)
    if no_wheel:
        shell.say(f"{no_wheel}. The demo needs Blender 4.2 or newer, on PATH or named by TANNERY_BLENDER.")
    else:
        system_packages.provide_blender_libraries(toolbox.machine)
    try:
        system_packages.provide_qt_libraries(toolbox.machine)
    except SetupError as error:
        shell.say(f"Note: the demo runs, but 'tannery ui' will not. {error}")
    try:
        system_packages.provide_graphics(toolbox.machine, in_software=False)
    except SetupError as error:
        shell.say(f"Note: the demo runs, but 'tannery stage' will not. {error}")
    environment = Environment(checkout, ".venv", BLENDER_4.python, toolbox)
    environment.prepare(["ui", "stage"] if no_wheel else ["blender", "ui", "stage"])
    if reason := add_lod_extra(environment, install_compiler=False):
        shell.say(f"Note: {reason}. {STAND_IN}.")
    if all(argument.startswith("-") for argument in arguments):
        arguments = [str(checkout / "tannery-demo"), *arguments]
    shell.say("Running the demo")
    return environment.run("tannery", "demo", *arguments)
