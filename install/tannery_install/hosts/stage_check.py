"""The doctor's look at the Stage: its packages, and the graphics driver that it would draw with."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from tannery.errors import TanneryError
from tannery_install import system_packages
from tannery_install.hosts import programs
from tannery_install.hosts.findings import Finding
from tannery_install.hosts.platforms import this_platform

_TOPIC = "Stage"
_UPDATE = "Install or update the graphics card's driver."


def stage_finding(program: Path, reinstall: str, environment: Mapping[str, str] | None = None) -> Finding:
    """In a process of its own, which a broken driver may crash."""
    try:
        facts = programs.probe(program, ["pygfx"], graphics=True, environment=environment)
    except TanneryError as error:
        return Finding(_TOPIC, "warning", f"Asked for a graphics driver, {error.cause}.", _driver_advice())
    pygfx, graphics = facts["modules"]["pygfx"], facts["graphics"]
    if "error" in pygfx:
        return Finding(_TOPIC, "warning", f"{program} cannot load pygfx ({pygfx['error']}).", reinstall)
    if "error" in graphics:
        text = f"There is no graphics driver to draw with ({graphics['error']})."
        return Finding(_TOPIC, "warning", text, _driver_advice())
    how = ", in software and so slowly" if graphics["adapter_type"] == "CPU" else ""
    text = f"pygfx {pygfx['version']} draws on {graphics['device']} through {graphics['backend_type']}{how}."
    return Finding(_TOPIC, "ok", text)


def _driver_advice() -> str:
    machine = this_platform().machine
    if machine.system == "Linux" and (missing := system_packages.missing_graphics(in_software=True)):
        return f"{_UPDATE} Or draw in software. {system_packages.advice(machine, missing)}"
    return _UPDATE
