"""Reaching a project's Stage from a host, and starting it in the worker Python if there is none."""

from __future__ import annotations

import ctypes
import importlib.util
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from tannery.errors import TanneryError
from tannery.link import client
from tannery.link.client import Answer, Peer
from tannery.link.listener import SWITCH_VARIABLE, is_forbidden
from tannery.link.requests import OpenRequest
from tannery.project import worker

SECONDS_TO_START = 120
_SECONDS_BETWEEN_LOOKS = 0.1
_OWN_PACKAGES = ("tannery", "tannery_shaders", "tannery_blender", "tannery_install")
# They would lead the worker's Qt to the host's plug-ins, or to the host's binding.
_HOSTS_QT = ("QT_API", "QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH", "QT_STYLE_OVERRIDE")
_ANY_PROCESS = -1
_DOCTOR = "Use Check Set-up in Tannery's Help menu."


@dataclass(frozen=True)
class Started:
    process: subprocess.Popen[bytes]
    output: IO[bytes]


# By project, so that a second click waits for the same one.
started: dict[Path, Started] = {}


def show(root: Path, files: Iterable[Path] = (), gives_up: Callable[[], object] = bool) -> Answer:
    """With no files, the Stage only comes to the front."""
    files = OpenRequest.of_files(root, files).files_in(root)
    if is_forbidden():
        fix = "Start the Stage with 'tannery stage', and open the files there."
        raise TanneryError(f"the live link is turned off by {SWITCH_VARIABLE}", fix=fix)
    stage = _running(root) or _start(root, gives_up)
    if sys.platform == "win32":
        # Unless the program in front allows it, the Stage's button would only flash in the taskbar.
        ctypes.windll.user32.AllowSetForegroundWindow(_ANY_PROCESS)
    return client.open_files(stage, root, files, gives_up)


def _running(root: Path) -> Peer | None:
    return next((peer for peer in client.find("stage") if peer.has_open(root)), None)


def _start(root: Path, gives_up: Callable[[], object]) -> Peer:
    if (last := started.get(root)) and last.process.poll() is not None:
        started.pop(root).output.close()
    stage = started[root] = started.get(root) or _launch(root)
    deadline = time.monotonic() + SECONDS_TO_START
    while not (peer := _running(root)):
        if stage.process.poll() is not None:
            stage.output.seek(0)
            said = stage.output.read().decode(errors="replace").strip().splitlines()
            # Tannery's own message has several lines. Of a traceback or a crash, the last one says most.
            first = next((at for at, line in enumerate(said) if line.lower().startswith("error: ")), -1)
            why = " ".join(said[first:][:10]) or f"exit code {stage.process.returncode}"
            raise TanneryError(f"the Stage did not start: {why}", fix=_DOCTOR)
        if gives_up() or time.monotonic() > deadline:
            raise TanneryError("the Stage has started, but does not answer", fix="Close it, and try again.")
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    return peer


def _launch(root: Path) -> Started:
    if found := worker.find_worker():
        program, variables = found.program, found.environment
    elif worker.can_start_own_python():
        program, variables = sys.executable, dict(os.environ)
    else:
        fix = "Install Tannery again with 'tannery install', and leave out --no-worker."
        raise TanneryError("the Stage runs in the worker Python, and there is none", fix=fix)
    specs = filter(None, map(importlib.util.find_spec, _OWN_PACKAGES))
    packages = {spec.name: str(Path(spec.origin).parents[1]) for spec in specs if spec.origin}
    # A file, since a pipe would break when the host quits, and the Stage outlives it.
    output = tempfile.TemporaryFile()  # noqa: SIM115
    try:
        process = subprocess.Popen(
            [program, "-X", "utf8", str(Path(__file__).with_name("stage_process.py")), json.dumps(packages)],
            cwd=root,
            env={name: value for name, value in variables.items() if name not in _HOSTS_QT},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            creationflags=worker.NO_WINDOW,
        )
    except OSError as error:
        output.close()
        raise TanneryError(f"it does not start ({error})", Path(program), fix=_DOCTOR) from error
    return Started(process, output)
