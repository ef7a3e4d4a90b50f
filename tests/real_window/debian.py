"""Debian 13's Blender in a folder, as a program that sees the work folder where this machine does."""

import shlex
import subprocess
from pathlib import Path

PACKAGES = [
    "blender",
    "python3-numpy",
    "fonts-dejavu-core",
    "libgl1-mesa-dri",
    "libegl1",
    "libdbus-1-3",
    "libxcb-cursor0",
    "libxcb-icccm4",
    "libxcb-keysyms1",
    "libxcb-shape0",
    "libxkbcommon-x11-0",
]


def provide_blender(system: Path, work: Path) -> Path:
    if not (system / "etc/debian_version").is_file():
        subprocess.check_call(["debootstrap", "--variant=minbase", "trixie", system])
    chroot = ["chroot", system, "env", "DEBIAN_FRONTEND=noninteractive"]
    if subprocess.run([*chroot, "dpkg", "--status", *PACKAGES], capture_output=True).returncode:
        subprocess.check_call([*chroot, "apt-get", "update"])
        subprocess.check_call([*chroot, "apt-get", "install", "-y", "--no-install-recommends", *PACKAGES])
    # The installer's probe is in the checkout. The mounts end with the process, whose namespace they are in.
    lines = ["set -e"]
    for folder in ("/proc", "/dev", "/tmp", work, Path(__file__).resolve().parents[2]):
        inside = shlex.quote(f"{system}{folder}")
        lines += [f"mkdir -p {inside}", f"mount --bind {shlex.quote(str(folder))} {inside}"]
    lines.append(f'exec chroot {shlex.quote(str(system))} env PATH=/usr/bin blender "$@"')
    program = work / "blender"
    script = shlex.quote("\n".join(lines))
    program.write_text(f'#!/bin/sh\nexec unshare --mount sh -c {script} blender "$@"\n')
    program.chmod(0o755)
    return program
