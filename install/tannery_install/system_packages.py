"""What only the system's package manager can provide: installed where we may, otherwise spelled out."""

from __future__ import annotations

import ctypes
import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tannery_install import shell
from tannery_install.machine import Machine, is_root
from tannery_install.shell import SetupError

INSTALL_COMMANDS = {
    "apt-get": "apt-get install -y --no-install-recommends",
    "dnf": "dnf install -y",
    "pacman": "pacman -S --needed --noconfirm",
    "zypper": "zypper --non-interactive install",
    "brew": "brew install",
    "winget": "winget install --exact --id",
}
LINUX_MANAGERS = ("apt-get", "dnf", "pacman", "zypper")


@dataclass(frozen=True)
class Need:
    name: str
    packages: Mapping[str, str]  # by package manager


def _need(name: str, *packages: str) -> Need:
    """Packages come in the order of INSTALL_COMMANDS."""
    managers = list(INSTALL_COMMANDS)
    return Need(name, {managers[index]: package for index, package in enumerate(packages)})


# bpy links these even when it opens no window.
LINUX_LIBRARIES = (
    _need("libX11.so.6", "libx11-6", "libX11", "libx11", "libX11-6"),
    _need("libXrender.so.1", "libxrender1", "libXrender", "libxrender", "libXrender1"),
    _need("libXfixes.so.3", "libxfixes3", "libXfixes", "libxfixes", "libXfixes3"),
    _need("libXi.so.6", "libxi6", "libXi", "libxi", "libXi6"),
    _need("libXext.so.6", "libxext6", "libXext", "libxext", "libXext6"),
    _need("libxkbcommon.so.0", "libxkbcommon0", "libxkbcommon", "libxkbcommon", "libxkbcommon0"),
    _need("libSM.so.6", "libsm6", "libSM", "libsm", "libSM6"),
    _need("libICE.so.6", "libice6", "libICE", "libice", "libICE6"),
    _need("libGL.so.1", "libgl1", "libglvnd-glx", "libglvnd", "Mesa-libGL1"),
)
# What Qt links besides, even without a screen.
_QT_LIBRARIES = (
    _need("libEGL.so.1", "libegl1", "libglvnd-egl", "libglvnd", "Mesa-libEGL1"),
    _need("libglib-2.0.so.0", "libglib2.0-0", "glib2", "glib2", "libglib-2_0-0"),
    _need("libgthread-2.0.so.0", "libglib2.0-0", "glib2", "glib2", "libgthread-2_0-0"),
    _need("libfontconfig.so.1", "libfontconfig1", "fontconfig", "fontconfig", "libfontconfig1"),
    _need("libdbus-1.so.3", "libdbus-1-3", "dbus-libs", "dbus", "libdbus-1-3"),
    _need("libgssapi_krb5.so.2", "libgssapi-krb5-2", "krb5-libs", "krb5", "krb5"),
)
_QT_SCREEN_LIBRARIES = (
    _need("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor", "libxcb-cursor0"),
    _need("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm", "xcb-util-wm", "libxcb-icccm4"),
    _need(
        "libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms", "libxcb-keysyms1"
    ),
    _need("libxcb-shape.so.0", "libxcb-shape0", "libxcb", "libxcb", "libxcb-shape0"),
    _need(
        "libxkbcommon-x11.so.0",
        "libxkbcommon-x11-0",
        "libxkbcommon-x11",
        "libxkbcommon-x11",
        "libxkbcommon-x11-0",
    ),
)
_FONT = _need("a font", "fonts-dejavu-core", "dejavu-sans-fonts", "ttf-dejavu", "dejavu-fonts")
_VULKAN = _need("libvulkan.so.1", "libvulkan1", "vulkan-loader", "vulkan-icd-loader", "libvulkan1")
_SOFTWARE_DRIVER = _need(
    "a software Vulkan driver", "mesa-vulkan-drivers", "mesa-vulkan-drivers", "vulkan-swrast", "libvulkan_lvp"
)
_DRIVER_FOLDERS = ("/usr/share/vulkan/icd.d", "/usr/local/share/vulkan/icd.d", "/etc/vulkan/icd.d")
VISUAL_CPP_RUNTIME = Need("the Visual C++ runtime", {"winget": "Microsoft.VCRedist.2015+.x64"})
NODE = _need("node", "nodejs", "nodejs", "nodejs", "nodejs-default", "node", "OpenJS.NodeJS.LTS")
NPM = _need("npm", "npm", "npm", "npm", "npm-default", "node", "OpenJS.NodeJS.LTS")
GIT = _need("git", "git", "git", "git", "git", "git", "Git.Git")
GIT_LFS = _need("git-lfs", "git-lfs", "git-lfs", "git-lfs", "git-lfs", "git-lfs", "GitHub.GitLFS")
SUBVERSION = _need(
    "svn", "subversion", "subversion", "subversion", "subversion", "subversion", "Slik.Subversion"
)
COMPILER = _need("c++", "g++", "gcc-c++", "gcc", "gcc-c++")


def venv_module(python_version: str) -> Need:
    """Only Debian and its relatives split ensurepip off."""
    return Need(f"ensurepip for Python {python_version}", {"apt-get": f"python{python_version}-venv"})


def python_headers(python_version: str) -> Need:
    packages = {"apt-get": f"python{python_version}-dev", "dnf": f"python{python_version}-devel"}
    return Need(f"the headers of Python {python_version}", packages)


def can_load(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def provide_blender_libraries(machine: Machine) -> None:
    if machine.system == "Linux":
        provide(machine, unloadable(LINUX_LIBRARIES))


def provide_qt_libraries(machine: Machine) -> None:
    if machine.system == "Linux":
        provide(machine, [*unloadable([*LINUX_LIBRARIES, *qt_libraries()]), *([] if has_font() else [_FONT])])


def provide_graphics(machine: Machine, in_software: bool) -> None:
    if machine.system == "Linux":
        provide(machine, missing_graphics(in_software))


def missing_graphics(in_software: bool) -> list[Need]:
    """On Linux. Tests ask for the software driver, since a card's driver may be there without its card."""
    has_driver = any(name.startswith("lvp") or not in_software for name in vulkan_drivers())
    return [*unloadable([_VULKAN]), *([] if has_driver else [_SOFTWARE_DRIVER])]


def vulkan_drivers() -> list[str]:
    return [file.name for folder in _DRIVER_FOLDERS for file in Path(folder).glob("*.json")]


def qt_libraries() -> list[Need]:
    """On Linux. A machine without a screen is spared those that only draw on one."""
    has_screen = os.environ.get("DISPLAY") and os.environ.get("QT_QPA_PLATFORM", "xcb") == "xcb"
    return [*_QT_LIBRARIES, *(_QT_SCREEN_LIBRARIES if has_screen else ())]


def unloadable(libraries: Sequence[Need]) -> list[Need]:
    return [need for need in libraries if not can_load(need.name)]


def has_font() -> bool:
    return any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]"))


def provide_programs(machine: Machine, *programs: Need) -> None:
    provide(machine, [need for need in programs if not shutil.which(need.name)])


def provide(machine: Machine, missing: Sequence[Need]) -> None:
    if not missing:
        return
    names = ", ".join(need.name for need in missing)
    if not _install(machine, missing):
        raise SetupError(f"This machine lacks {names}. {advice(machine, missing)}")


def advice(machine: Machine, missing: Sequence[Need]) -> str:
    commands = _commands(machine, missing)
    if not commands:
        return "Install that with the system's package manager, then run this command again."
    prefix = "sudo " if machine.system == "Linux" and not is_root() else ""
    lines = "".join(f"\n    {prefix}{' '.join(command)}" for command in commands)
    # Windows gives a changed PATH only to new terminals.
    where = " in a new terminal" if machine.system == "Windows" else ""
    return f"Run the following, then run this command again{where}:{lines}"


def _commands(machine: Machine, missing: Sequence[Need]) -> list[list[str]]:
    manager = {"Windows": "winget", "macOS": "brew"}.get(machine.system) or next(
        (name for name in LINUX_MANAGERS if shutil.which(name)), None
    )
    if manager is None or any(manager not in need.packages for need in missing):
        return []
    install = INSTALL_COMMANDS[manager].split()
    packages = list(dict.fromkeys(need.packages[manager] for need in missing))
    if manager == "winget":
        return [[*install, package] for package in packages]
    refresh = [["apt-get", "update"]] if manager == "apt-get" else []
    return [*refresh, [*install, *packages]]


def _install(machine: Machine, missing: Sequence[Need]) -> bool:
    commands = _commands(machine, missing)
    if machine.system != "Linux" or not commands:
        return False
    sudo = [] if is_root() else ["sudo", "-n"]
    if sudo and shell.ask([*sudo, "true"]) is None:
        return False
    shell.say(f"Installing {', '.join(need.name for need in missing)}")
    # Only the last command decides: one unreachable repository fails a refresh but rarely the install.
    codes = [shell.run([*sudo, "env", "DEBIAN_FRONTEND=noninteractive", *command]) for command in commands]
    return codes[-1] == 0
