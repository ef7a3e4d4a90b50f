"""What the doctor says, and its judgement of the packages that a Python really loads."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version

from tannery.errors import TanneryError
from tannery_install import system_packages
from tannery_install.hosts.platforms import this_platform
from tannery_install.hosts.requirements import NOT_USED_IN_HOSTS, module_of, requirements

Severity = Literal["ok", "warning", "error"]
QT = "PySide6.QtWidgets"


@dataclass(frozen=True)
class Finding:
    topic: str
    severity: Severity
    text: str
    fix: str | None = None

    @classmethod
    def of_error(cls, topic: str, severity: Severity, error: TanneryError) -> Finding:
        return cls(topic, severity, str(TanneryError(error.cause, error.file, error.place)), error.fix)


def modules_to_probe(python: str) -> list[str]:
    return [*map(module_of, requirements(python, this_platform())), "meshoptimizer"]


def module_findings(
    topic: str, facts: dict[str, Any], places: tuple[Path, Path] | None, reinstall: str
) -> Iterator[Finding]:
    """`places` are our folder and the host's own. A worker has none: all of it is its own."""
    for requirement in requirements(facts["python"], this_platform()):
        name, module = requirement.name, facts["modules"].get(module_of(requirement))
        if module is None or (places and name in NOT_USED_IN_HOSTS):
            continue
        # It is there. Qt has a finding of its own, and a host's may load only inside that host.
        if module.get("error", "").startswith("QtBindingsNotFoundError"):
            continue
        if "error" in module:
            yield Finding(
                topic, "error", f"{name} is missing or does not load ({module['error']}).", reinstall
            )
            continue
        file, described = Path(module["file"]).resolve(), f"{name} {module['version']}".strip()
        if not places or file.is_relative_to(places[0].resolve()):
            continue
        owns = [Path(own).resolve() for own in (places[1], facts["prefix"])]
        is_bundled = any(path.is_relative_to(own) for own in owns for path in (file, Path(module["file"])))
        fits = _fits(module["version"], requirement.specifier)
        if not is_bundled:
            text = f"{described} in {file.parent} shadows Tannery's{'' if fits else ', and is too old'}."
            fix = "Remove it, or take its folder off PYTHONPATH, unless another tool needs it."
            yield Finding(topic, "warning" if fits else "error", text, fix)
        elif fits:
            yield Finding(topic, "ok", f"It uses its own {described}.")
        else:
            text = f"Its own {described} is used, and Tannery is tested with {requirement}."
            yield Finding(topic, "warning", text, "Run tannery.selftest() in it, or use a later release.")
    if "error" in facts["modules"]["meshoptimizer"] and places:
        yield Finding(topic, "ok", "It has no meshoptimizer, so Blender's Decimate makes the LODs.")


def qt_finding(topic: str, facts: dict[str, Any], severity: Severity, reinstall: str) -> Finding:
    """Of a Python that gets its Qt from Tannery."""
    qt, machine = facts["modules"][QT], this_platform().machine
    missing = system_packages.unloadable(system_packages.qt_libraries()) if machine.system == "Linux" else []
    if missing and not qt.get("error", "").startswith("ModuleNotFoundError"):
        text = f"The windows need {', '.join(need.name for need in missing)}."
        return Finding(topic, severity, text, system_packages.advice(machine, missing))
    if "error" in qt:
        return Finding(topic, severity, f"Qt does not load, so no window opens ({qt['error']}).", reinstall)
    return Finding(topic, "ok", f"Its windows use PySide6 {qt['version']}.")


def _fits(version: str, wanted: SpecifierSet) -> bool:
    try:
        return wanted.contains(Version(version), prereleases=True)
    except InvalidVersion:
        # Not every package states one.
        return True
