"""Running the programs that an installation needs, and asking a Python what it has."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tannery.errors import TanneryError
from tannery.project.worker import NO_WINDOW

FILES = Path(__file__).with_name("files")
HOST_SECONDS = 600


@dataclass(frozen=True)
class Ended:
    succeeded: bool
    last_words: str


def run(
    command: Sequence[str | Path], environment: Mapping[str, str] | None = None, seconds: float | None = None
) -> Ended:
    """Quietly, and away from any project whose files could configure the program."""
    with tempfile.TemporaryDirectory(prefix="tannery-", ignore_cleanup_errors=True) as folder:
        try:
            ended = subprocess.run(
                list(map(str, command)),
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=environment or os.environ,
                timeout=seconds,
                creationflags=NO_WINDOW,
            )
        except OSError as error:
            return Ended(False, f"{command[0]} does not start: {error.strerror}")
        except subprocess.TimeoutExpired:
            return Ended(False, f"no answer within {seconds} s")
    lines = [line.strip() for line in ended.stdout.decode(errors="replace").splitlines() if line.strip()]
    # Offline, pip fills the screen with these before it gives the reason.
    lines = [line for line in lines if not line.startswith("WARNING: Retrying")]
    return Ended(ended.returncode == 0, " ".join(lines[-6:]) or f"exit code {ended.returncode}")


def probe(
    program: Path,
    modules: Sequence[str] = (),
    *,
    is_blender: bool = False,
    graphics: bool = False,
    hook: Path | None = None,
    environment: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """The answer of files/probe.py, after it has run the `hook` script."""
    with tempfile.TemporaryDirectory(prefix="tannery-", ignore_cleanup_errors=True) as folder:
        request, answer = Path(folder, "request.json"), Path(folder, "answer.json")
        asked = {"modules": modules, "graphics": graphics, "hook": hook, "answer": answer}
        request.write_text(json.dumps(asked, default=str))
        # With the artist's preferences, since they say which extensions are enabled.
        options = ("--background", "--python") if is_blender else ()
        ended = run([program, *options, FILES / "probe.py", "--", request], environment, HOST_SECONDS)
        if not answer.is_file():
            raise TanneryError(
                f"it does not answer ({ended.last_words})", program, fix="Check that it starts."
            )
        facts: dict[str, Any] = json.loads(answer.read_bytes())
    return facts
