"""Installs the extension into Blender, clicks through it in a real window, and takes the guide's pictures.

It needs Linux, root, Tannery's environment, and debootstrap, Xvfb, openbox, xdotool, xprop and ImageMagick.
Run it again with the same folder, and only what has changed is installed.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import story
from debian import provide_blender
from desktop import Failure, desktop

PROGRAMS = ("debootstrap", "Xvfb", "openbox", "xdotool", "xprop", "import", "unshare")
QUIET_START = """import bpy
view = bpy.context.preferences.view
view.show_splash = view.show_tooltips = view.use_save_prompt = False
bpy.ops.wm.save_userpref()"""


def tannery(*arguments):
    subprocess.check_call([sys.executable, "-m", "tannery", *arguments])


def prepare(work, system):
    """A user of their own, with the extension and a fresh copy of the demo."""
    if not (work / "sample/README.md").is_file():
        shutil.rmtree(work / "sample", ignore_errors=True)
        tannery("demo", work / "sample", "--no-render")
    project = work / "Demo"
    shutil.rmtree(project, ignore_errors=True)
    shutil.copytree(work / "sample", project)
    (work / "ui.json").write_text(json.dumps({"version": 1, "projects": [str(project)]}))
    for name in ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY", "DISPLAY", "TANNERY_WORKER"):
        os.environ.pop(name, None)
    blender = provide_blender(system, work)
    os.environ.update(
        BLENDER_USER_RESOURCES=str(work / "profile"),
        LANG="C.UTF-8",
        PYTHONUNBUFFERED="1",
        TANNERY_BLENDER=str(blender),
        TANNERY_CACHE=str(work / "cache"),
        TANNERY_PREFERENCES=str(work / "ui.json"),
        TMPDIR=str(work / "temporary"),
        XDG_DATA_HOME=str(work / "data"),
    )
    for name in ("profile", "temporary"):
        (work / name).mkdir(exist_ok=True)
    tannery("install", "blender", "--no-worker")
    subprocess.check_output([blender, "--background", "--python-expr", QUIET_START])
    # It means the wrapper, which does not work from inside.
    del os.environ["TANNERY_BLENDER"]
    return blender, project


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for the set-up, which takes about 3 GB")
    parser.add_argument("--system", type=Path, help="a Debian 13 folder to use (default: WORK/trixie)")
    guide = Path(__file__).resolve().parents[2] / "docs/guide"
    parser.add_argument("--pictures", type=Path, default=guide, help="where they go (default: docs/guide)")
    options = parser.parse_args()
    if missing := [program for program in PROGRAMS if not shutil.which(program)]:
        sys.exit(f"Install {', '.join(missing)} first.")
    work = options.work.resolve()
    for folder in (work, options.pictures):
        folder.mkdir(parents=True, exist_ok=True)
    blender, project = prepare(work, (options.system or work / "trixie").resolve())
    with desktop(blender, work, options.pictures) as screen:
        try:
            story.play(screen, project)
            if "Traceback" in (work / "blender.log").read_text(errors="replace"):
                raise Failure("Blender printed a traceback")
        except Failure as failure:
            screen.picture("failure", folder=work)
            sys.exit(f"FAILED  {failure}. See blender.log, state.json and failure.png in {work}.")
    print("Every step happened.")


if __name__ == "__main__":
    main()
