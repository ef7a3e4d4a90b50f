"""Finds the cases and runs them."""

from __future__ import annotations

import inspect
import tempfile
import time
import traceback
from collections.abc import Callable
from pathlib import Path

from tannery.conformance import (
    hiding,
    layers,
    lods,
    placing,
    round_trips,
    safety,
    shaders,
    shaping,
    skeleton_rules,
)
from tannery.conformance.bench import Bench
from tannery.conformance.report import Report
from tannery.dcc_helpers import Host, artist_for
from tannery.project import notifications
from tannery.project.project import create_project

# Each public function of these modules is a case.
CASES: dict[str, Callable[[Bench], None]] = {
    name: function
    for module in (round_trips, skeleton_rules, safety, layers, lods, shaders, hiding, shaping, placing)
    for name, function in vars(module).items()
    if inspect.isfunction(function) and function.__module__ == module.__name__ and not name.startswith("_")
}


def run_case(host: Host, name: str, folder: Path) -> None:
    artist = artist_for(host)
    with artist.empty_scene(1.0), notifications.collected() as heard:
        try:
            CASES[name](Bench(host, artist, create_project(folder.resolve()), heard))
        except AssertionError as error:
            # An import or an export turns its error into a notification, which has the real cause.
            told = [f"{item.level}: {item.text}" for item in heard if item.level != "info"]
            error.args = ("\n".join([str(error), *told]),)
            raise


def run_suite(host: Host, path: Path) -> Report:
    report = Report(host.name, host.release, len(CASES), path)
    for name in CASES:
        # Before each case, so that the file names the one that took the host down.
        report.write(running=name)
        started = time.perf_counter()
        with tempfile.TemporaryDirectory(prefix="tannery-", ignore_cleanup_errors=True) as folder:
            try:
                run_case(host, name, Path(folder))
            except Exception:
                report.failures[name] = traceback.format_exc()
        report.seconds[name] = time.perf_counter() - started
    report.write()
    return report
