"""Macro scripts, and the way from MAXScript into Python."""

import importlib
import re
from dataclasses import dataclass

from .compiler import run_source
from .objects import Value, expect
from .session import GLOBALS, MaxError, function, session
from .values import word

_STRING = r'"(?:[^"\\\n]|\\["\\])*"'
_HEADER = rf"\s+(category|buttonText|toolTip|iconName):({_STRING})|\s+autoUndoEnabled:(?:true|false)"
_MACRO = re.compile(rf"macroScript (?P<name>\w+)(?P<header>(?:{_HEADER})*)\s*(?P<body>\(.*\))", re.S | re.A)

macros = {}


@dataclass
class Macro:
    texts: dict
    body: str

    def run(self):
        run_source(self.body, "macro")


def define_macro(source):
    if not (found := _MACRO.fullmatch(source)):
        raise MaxError(f"Syntax error in {source!r}")
    pairs = re.findall(_HEADER, found["header"])
    texts = {key: re.sub(r"\\(.)", r"\1", text[1:-1]) for key, text in pairs if key}
    icons = [session.user_icons / theme / f"{texts['iconName']}_24.png" for theme in ("Dark", "Light")]
    if not all(icon.is_file() for icon in icons):
        raise MaxError(f"The icon {texts['iconName']} would be blank")
    macros[found["name"], texts["category"]] = Macro(texts, found["body"])


class PythonObject(Value):
    def __init__(self, target):
        self.target = target

    def get(self, name):
        return PythonObject(getattr(self.target, name))

    def __call__(self, *arguments):
        return PythonObject(self.target(*arguments))


class Python(Value):
    def do_import(self, name):
        """Assumed: a dotted name may not give the innermost module."""
        return PythonObject(importlib.import_module(expect(name, str).partition(".")[0]))


@function("getDir")
def get_dir(name):
    return str({"usericons": session.user_icons}[word(name)])


GLOBALS["python"] = Python()
