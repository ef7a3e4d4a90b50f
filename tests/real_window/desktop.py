"""A screen of its own with Blender on it, and a mouse and keyboard that X itself delivers."""

import contextlib
import json
import os
import subprocess
import time
from pathlib import Path

WIDTH, HEIGHT = 1680, 1050


class Failure(Exception):
    pass


class Desktop:
    def __init__(self, blender, report, pictures):
        self.blender, self.report, self.pictures = blender, report, pictures

    def state(self):
        """What observer.py last saw."""
        return json.loads(self.report.read_bytes()) if self.report.is_file() else None

    def sees(self, check, seconds):
        """In a fresh report: an older one may have a window where it was before it was placed."""
        deadline, old = time.monotonic() + seconds, (self.state() or {}).get("number", 0) + 2
        while time.monotonic() < deadline and self.blender.poll() is None:
            if (state := self.state()) and state["number"] > old and (found := check(state)):
                return found
            time.sleep(0.1)
        return None

    def wait(self, what, check, seconds=40):
        if not (found := self.sees(check, seconds)):
            raise Failure(f"never happened: {what}")
        print(f"ok  {what}", flush=True)
        return found

    def move(self, x, y):
        """Blender heeds only a mouse that arrives."""
        for offset in (3, 0):
            xdotool("mousemove", round(x - offset), round(y))
            time.sleep(0.2)

    def click(self, x, y, times=1):
        self.move(x, y)
        xdotool("click", "--repeat", times, "--delay", 60, 1)
        time.sleep(0.4)

    def press(self, *keys):
        for key in keys:
            xdotool("key", key)
            time.sleep(0.4)

    def type(self, text):
        xdotool("type", "--delay", 15, "--", text)

    def picture(self, name, area=(0, 0, WIDTH, HEIGHT), folder=None, seconds=1.5):
        """After a pause, since nothing tells when drawing in software has ended."""
        time.sleep(seconds)
        crop = "{2}x{3}+{0}+{1}".format(*map(round, area))
        file = (folder or self.pictures) / f"{name}.png"
        subprocess.check_call(
            ["import", "-window", "root", "-crop", crop, "+repage", "-strip", f"PNG24:{file}"]
        )


def xdotool(*arguments):
    return subprocess.check_output(["xdotool", *map(str, arguments)], text=True).strip()


def x_property(window, name):
    """Its window ids."""
    which = ["-id", str(window)] if window else ["-root"]
    text = subprocess.check_output(["xprop", *which, name], text=True)
    return [int(word.strip(","), 16) for word in text.split() if word.startswith("0x")]


@contextlib.contextmanager
def running(command, **options):
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()


@contextlib.contextmanager
def desktop(program, work, pictures):
    report = work / "state.json"
    report.unlink(missing_ok=True)
    with contextlib.ExitStack() as stack:
        log = stack.enter_context((work / "blender.log").open("wb"))
        server = [
            "Xvfb",
            "-displayfd",
            1,
            "-nolisten",
            "tcp",
            "-dpi",
            96,
            "-screen",
            0,
            f"{WIDTH}x{HEIGHT}x24",
        ]
        screen = stack.enter_context(running(server, stdout=subprocess.PIPE, stderr=log, text=True))
        os.environ["DISPLAY"] = f":{screen.stdout.readline().strip()}"
        stack.enter_context(running(["openbox"], stdout=log, stderr=log))
        time.sleep(1)
        observer = Path(__file__).with_name("observer.py")
        command = [program, "--window-fullscreen", "--python", observer, "--", report]
        yield Desktop(stack.enter_context(running(command, stdout=log, stderr=log)), report, pictures)
