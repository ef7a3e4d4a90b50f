"""Just enough of Maya and 3ds Max to start a module or a package, in a Python that has nothing else.

As a script: HOST, then "start" with the folder that the host searches or "drop" with a file, then code to run
afterwards. Any call that the hosts' manuals do not give fails.
"""

import importlib
import os
import re
import runpy
import sys
import sysconfig
import types
from pathlib import Path
from xml.etree import ElementTree


def maya(action, path):
    def internal_var(*, userAppDir):
        assert userAppDir is True
        return Path(os.environ["MAYA_APP_DIR"]).as_posix() + "/"

    def confirm_dialog(*, title, message, button):
        print(f"{title}: {message}")
        return button[0]

    cmds = types.SimpleNamespace(internalVar=internal_var, confirmDialog=confirm_dialog)
    sys.modules["maya"] = types.SimpleNamespace(cmds=cmds)
    if action == "drop":
        sys.path.insert(0, str(path.parent))
        importlib.import_module(path.stem).onMayaDroppedPythonFile("")
        sys.path.pop(0)
        return
    for file in path.glob("*.mod"):
        [line] = [line for line in file.read_text("ascii").splitlines() if line and not line.startswith("#")]
        scripts = file.parent / re.fullmatch(r"\+ \w+ [\d.]+ (.+)", line)[1] / "scripts"
        sys.path.append(str(scripts))
        # In the console's namespace, and without a __file__.
        namespace = {"__builtins__": __builtins__, "__name__": "__main__"}
        exec((scripts / "userSetup.py").read_bytes(), namespace)


def max_(action, path):
    def message_box(message, *, title):
        print(f"{title}: {message}")

    sys.modules["pymxs"] = types.SimpleNamespace(runtime=types.SimpleNamespace(messageBox=message_box))
    sysconfig.get_platform = lambda: "win-amd64"
    if action == "drop":
        run_maxscript(path)
    for file in path.glob("*/PackageContents.xml") if action == "start" else ():
        package = ElementTree.parse(file).getroot()
        assert (package.get("AutodeskProduct"), package.get("ProductType")) == ("3ds Max", "Application")
        assert re.fullmatch(r"\d+\.\d+\.\d+", package.get("AppVersion"))
        assert re.fullmatch(r"\{[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\}", package.get("UpgradeCode"))
        assert package.find("CompanyDetails") is not None
        [part] = package.findall("Components[@Description='post-start-up scripts parts']")
        needs = part.find("RuntimeRequirements").attrib
        assert (needs["OS"], needs["Platform"]) == ("Win64", "3ds Max")
        assert int(needs["SeriesMin"]) <= 2024 and int(needs["SeriesMax"]) >= 2027
        run_maxscript(file.parent / part.find("ComponentEntry").get("ModuleName"))


def run_maxscript(file):
    """It understands one script alone: a Python file beside it, handed to runpy."""
    code = " ".join(re.sub("--.*", "", file.read_text("ascii")).split())
    name = re.fullmatch(
        r'\( local (\w+) = \(getFilenamePath \(getThisScriptFilename\(\)\)\) \+ "([\w.\\]+)" '
        r'local runpy = python\.Import "runpy" runpy\.run_path \1 run_name:"__main__" ok \)',
        code,
    )[2]
    runpy.run_path(str(file.parent.joinpath(*name.split("\\\\"))), run_name="__main__")


if __name__ == "__main__":
    _, host, action, path, afterwards = sys.argv
    sys.executable = {"maya": "maya.bin", "max": "3dsmax.exe"}[host]
    # The menus have tests of their own, on the hosts' fakes.
    menus = sys.modules[f"tannery_{host}.menus"] = types.SimpleNamespace(made=[])
    menus.register = lambda: menus.made.append(host)
    {"maya": maya, "max": max_}[host](action, Path(path))
    exec(afterwards, {})
