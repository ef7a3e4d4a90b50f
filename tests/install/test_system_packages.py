"""System packages are installed where that is allowed, and otherwise spelled out."""

import shutil
from dataclasses import dataclass, field

import pytest

from tannery_install import shell, system_packages
from tannery_install.machine import Machine
from tannery_install.shell import SetupError
from tannery_install.system_packages import GIT, NODE, NPM, provide_blender_libraries, provide_programs

LINUX = Machine("Linux", "x86_64", (2, 36))
APT_INSTALL = "apt-get install -y --no-install-recommends libxi6 libgl1"


@dataclass
class System:
    programs: set = field(default_factory=lambda: {"apt-get"})
    missing_libraries: set = field(default_factory=lambda: {"libXi.so.6", "libGL.so.1"})
    is_root: bool = False
    has_sudo: bool = False
    exit_code: int = 0
    ran: list = field(default_factory=list)


@pytest.fixture
def system(monkeypatch):
    system = System()
    monkeypatch.setattr(shutil, "which", lambda name: name if name in system.programs else None)
    monkeypatch.setattr(system_packages, "can_load", lambda name: name not in system.missing_libraries)
    monkeypatch.setattr(system_packages, "is_root", lambda: system.is_root)
    monkeypatch.setattr(shell, "ask", lambda command: "" if system.has_sudo else None)
    monkeypatch.setattr(
        shell, "run", lambda command: system.ran.append(" ".join(command)) or system.exit_code
    )
    return system


def printed_lines(action, *arguments):
    with pytest.raises(SetupError) as error:
        action(*arguments)
    return [line.strip() for line in str(error.value).splitlines()[1:]]


@pytest.mark.parametrize(
    ("manager", "lines"),
    [
        ("apt-get", ["sudo apt-get update", f"sudo {APT_INSTALL}"]),
        ("dnf", ["sudo dnf install -y libXi libglvnd-glx"]),
        ("pacman", ["sudo pacman -S --needed --noconfirm libxi libglvnd"]),
        ("zypper", ["sudo zypper --non-interactive install libXi6 Mesa-libGL1"]),
    ],
)
def test_without_rights_the_exact_lines_are_printed(system, manager, lines):
    system.programs = {manager}
    assert printed_lines(provide_blender_libraries, LINUX) == lines
    assert system.ran == []


@pytest.mark.parametrize(("right", "prefix"), [("is_root", ""), ("has_sudo", "sudo -n ")])
def test_with_rights_only_what_is_missing_is_installed(system, right, prefix):
    setattr(system, right, True)
    provide_blender_libraries(LINUX)
    prefix += "env DEBIAN_FRONTEND=noninteractive"
    assert system.ran == [f"{prefix} apt-get update", f"{prefix} {APT_INSTALL}"]


@pytest.mark.parametrize(("display", "for_a_screen"), [("", ""), (":0", " libxcb-cursor0")])
def test_qt_gets_its_libraries_and_a_font(system, monkeypatch, display, for_a_screen):
    system.missing_libraries = {"libEGL.so.1", "libxcb-cursor.so.0"}
    monkeypatch.setattr(system_packages, "has_font", lambda: False)
    monkeypatch.delenv("QT_QPA_PLATFORM")
    monkeypatch.setenv("DISPLAY", display)
    line = printed_lines(system_packages.provide_qt_libraries, LINUX)[-1]
    assert line.endswith(f"--no-install-recommends libegl1{for_a_screen} fonts-dejavu-core")


@pytest.mark.parametrize(
    ("drivers", "in_software", "packages"),
    [
        ([], False, "libvulkan1 mesa-vulkan-drivers"),
        (["nvidia_icd.json"], False, "libvulkan1"),
        (["nvidia_icd.json"], True, "libvulkan1 mesa-vulkan-drivers"),
        (["lvp_icd.x86_64.json"], True, "libvulkan1"),
    ],
)
def test_an_artist_needs_any_vulkan_driver_and_the_tests_the_software_one(
    system, monkeypatch, drivers, in_software, packages
):
    system.missing_libraries = {"libvulkan.so.1"}
    monkeypatch.setattr(system_packages, "vulkan_drivers", lambda: drivers)
    line = printed_lines(system_packages.provide_graphics, LINUX, in_software)[-1]
    assert line.endswith(f"--no-install-recommends {packages}")


def test_a_failed_install_prints_the_lines(system):
    system.is_root, system.exit_code = True, 100
    assert printed_lines(provide_blender_libraries, LINUX) == ["apt-get update", APT_INSTALL]


def test_a_complete_system_is_left_alone(system):
    system.is_root, system.missing_libraries = True, set()
    provide_blender_libraries(LINUX)
    assert system.ran == []


def test_with_an_unknown_package_manager_the_libraries_are_named(system):
    system.programs = set()
    with pytest.raises(SetupError, match=r"lacks libXi\.so\.6, libGL\.so\.1\. Install that with"):
        provide_blender_libraries(LINUX)


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("Windows", ["winget install --exact --id OpenJS.NodeJS.LTS", "winget install --exact --id Git.Git"]),
        ("macOS", ["brew install node git"]),
    ],
)
def test_windows_and_macos_are_told_and_never_changed(system, name, lines):
    system.has_sudo = True
    machine = Machine(name, "x86_64")
    provide_blender_libraries(machine)
    assert printed_lines(provide_programs, machine, NODE, NPM, GIT) == lines
    assert system.ran == []


def test_debian_is_given_the_venv_package_of_the_right_python(system):
    lines = printed_lines(system_packages.provide, LINUX, [system_packages.venv_module("3.13")])
    assert lines[-1].endswith(" python3.13-venv")
