"""`tannery doctor`: what is set up on this machine, what is wrong with it, and the fix."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from tannery.dcc_helpers.headless import installed_blenders
from tannery.errors import TanneryError
from tannery.project.project import find_project
from tannery.project.source_control.client import find_program
from tannery.project.source_control.detection import detect
from tannery.project.worker import BLENDER_VARIABLE, WORKER_VARIABLE, find_worker, worker_environment
from tannery_install.hosts import programs, releases, worker_python
from tannery_install.hosts.findings import QT, Finding, module_findings, modules_to_probe, qt_finding
from tannery_install.hosts.host_checks import HostCheck
from tannery_install.hosts.stage_check import stage_finding

_CLIENTS = {"Perforce": ("p4",), "Git LFS": ("git", "git-lfs"), "Subversion": ("svn",)}


def examine(folder: Path) -> list[Finding]:
    """`folder` is where the project is looked for."""
    checks = [HostCheck(host) for host in releases.TITLES]
    findings = [found for check in checks for found in _guarded(releases.TITLES[check.host], check.findings)]
    workers = list(dict.fromkeys(worker for check in checks for worker in check.workers))
    findings += _guarded("Worker", partial(_workers, workers))
    return [*findings, *_guarded("Project", partial(_project, folder)), *_clients()]


def _guarded(topic: str, check: Callable[[], Iterator[Finding]]) -> Iterator[Finding]:
    try:
        yield from check()
    except TanneryError as error:
        yield Finding.of_error(topic, "error", error)
    except OSError as error:
        fix = "Check that it can be reached, and its permissions."
        yield Finding(topic, "error", f"{error.filename}: {error.strerror}.", fix)


def _workers(installed: list[Path]) -> Iterator[Finding]:
    if named := find_worker():
        fix = f"Install Tannery's 'blender', 'ui' and 'stage' extras into it, or unset {WORKER_VARIABLE}."
        yield from _worker(Path(named.program).absolute(), fix)
        return
    for program in installed:
        yield from _worker(program, "Install again; for a share, ask whoever keeps it.")
    if not installed:
        modules = programs.probe(Path(sys.executable), ["bpy", "wgpu"])["modules"]
        bpy = modules["bpy"]
        if "error" in modules["wgpu"]:
            yield Finding("Stage", "ok", "It is not installed. The worker has it, as does the 'stage' extra.")
        else:
            yield stage_finding(Path(sys.executable), "Install Tannery's 'stage' extra again.")
        application = next(
            iter(filter(None, [os.environ.get(BLENDER_VARIABLE), *installed_blenders()])), None
        )
        if application or "error" not in bpy:
            instead = application or f"this Python's bpy {bpy['version']}"
            yield Finding("Worker", "ok", f"None is installed. The command line uses {instead}.")
        else:
            text = f"None is installed, and this Python has no bpy ({bpy['error']})."
            yield Finding(
                "Worker", "warning", text, "Run 'tannery install HOST', or add the 'blender' extra."
            )


def _worker(program: Path, fix: str) -> Iterator[Finding]:
    modules = [*modules_to_probe(worker_python.VERSION), QT, "bpy"]
    try:
        facts = programs.probe(program, modules, environment=worker_environment())
    except TanneryError as error:
        yield Finding("Worker", "error", f"{program}: {error.cause}.", fix)
        return
    yield from module_findings("Worker", facts, None, fix)
    # Only `tannery ui` and the Stage need it there.
    yield qt_finding("Worker", facts, "warning", fix)
    yield stage_finding(program, fix, worker_environment())
    bpy = facts["modules"]["bpy"]
    if "error" not in bpy:
        yield Finding("Worker", "ok", f"{program} has Python {facts['python']} and bpy {bpy['version']}.")
        return
    if "cannot open shared object" in bpy["error"]:
        fix = "Install that system library. Tannery's docs/setup.md lists those that bpy needs."
    elif "DLL load failed" in bpy["error"]:
        fix = "Install Microsoft's Visual C++ runtime."
    yield Finding("Worker", "error", f"{program} cannot load bpy ({bpy['error']}).", fix)


def _project(folder: Path) -> Iterator[Finding]:
    if not folder.exists():
        raise TanneryError("it does not exist", folder, fix="Check the path, or connect to its drive.")
    if not (project := find_project(folder)):
        yield Finding("Project", "ok", f"There is none at or above {folder}.")
        return
    backend = detect(project)
    system = backend.name if backend else "no source control"
    yield Finding("Project", "ok", f"{project.root} uses {system}.")
    for program in _CLIENTS.get(system, ()):
        if not find_program(program):
            fix = "Install that command-line client, and put it on PATH."
            yield Finding(
                "Project", "error", f"{system} needs the program '{program}', which was not found.", fix
            )
    if not os.access(project.root, os.W_OK):
        yield Finding("Project", "error", f"{project.root} cannot be written.", "Check its permissions.")


def _clients() -> Iterator[Finding]:
    for program in (program for needed in _CLIENTS.values() for program in needed):
        found = find_program(program)
        yield Finding(
            "Source control", "ok", f"{program} is {found}." if found else f"{program} is not installed."
        )
