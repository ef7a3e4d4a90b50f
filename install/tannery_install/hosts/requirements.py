"""What Tannery needs on a given Python and platform, read from its own metadata."""

from __future__ import annotations

import importlib.metadata
import sys
from collections.abc import Iterable
from pathlib import Path

from packaging.requirements import Requirement

import tannery_install
from tannery_install.hosts.platforms import Platform

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

# A host's own numpy wins over ours, and Blender 4.2 has 1.24, which SciPy leaves behind with 1.16.
# Compiled add-ons of hosts on these Pythons expect numpy 1, as bpy 4.5 does.
_FOR_NUMPY_1 = ("numpy<2", "scipy<1.16")
_NUMPY_1_PYTHONS = ("3.10", "3.11")
# Only `tannery check` and rooms use these, outside the hosts, whose plug-ins may bring their own.
NOT_USED_IN_HOSTS = ("materialx", "msgspec", "psutil", "pyzmq")
# Compiled halves, so that importing them shows a package that was built for something else.
_MODULES = {
    "fonticon-materialdesignicons7": "fonticon_mdi7",
    "lxml": "lxml.etree",
    "materialx": "MaterialX",
    "pillow": "PIL.Image",
    "pyside6-essentials": "PySide6.QtWidgets",
    "python-sat": "pysat.solvers",
    "pyzmq": "zmq",
    "scipy": "scipy.spatial",
}


def declared_requirements() -> list[str]:
    """In a checkout, pyproject.toml may be newer than what was recorded when it was installed."""
    file = Path(tannery_install.__file__).parents[2] / "pyproject.toml"
    project = tomllib.loads(file.read_text("utf-8")).get("project", {}) if file.is_file() else {}
    if project.get("name") != "tannery":
        return importlib.metadata.requires("tannery") or []
    declared = list(project["dependencies"])
    for extra, lines in project["optional-dependencies"].items():
        for needed, _, marker in (line.partition(";") for line in lines):
            declared.append(f"{needed}; {f'({marker.strip()}) and ' if marker else ''}extra == '{extra}'")
    return declared


def requirements(python: str, platform: Platform, extra: str = "") -> list[Requirement]:
    """The core's, or else only those that an extra adds."""
    declared = declared_requirements()
    core = applying(declared, python, platform)
    return (
        [each for each in applying(declared, python, platform, extra) if each not in core] if extra else core
    )


def to_fetch(python: str, platform: Platform, *extras: str) -> list[str]:
    needed = [str(each) for extra in ("", *extras) for each in requirements(python, platform, extra)]
    return [*needed, *(_FOR_NUMPY_1 if python in _NUMPY_1_PYTHONS else ())]


def for_a_host(needed: list[str]) -> list[str]:
    return [line for line in needed if Requirement(line).name.lower() not in NOT_USED_IN_HOSTS]


def applying(declared: Iterable[str], python: str, platform: Platform, extra: str = "") -> list[Requirement]:
    """Without their markers, which pip would judge by the Python that runs it."""
    system = {"macOS": "Darwin"}.get(platform.system, platform.system)
    target = {
        "extra": extra,
        "os_name": "nt" if system == "Windows" else "posix",
        "platform_machine": "AMD64" if system == "Windows" else platform.processor,
        "platform_system": system,
        "python_full_version": f"{python}.0",
        "python_version": python,
        "sys_platform": "win32" if system == "Windows" else system.lower(),
    }
    found = [each for each in map(Requirement, declared) if not each.marker or each.marker.evaluate(target)]
    for requirement in found:
        requirement.marker = None
    return found


def module_of(requirement: Requirement) -> str:
    return _MODULES.get(requirement.name.lower(), requirement.name.replace("-", "_"))
