"""Globals that are about the language, the units, the time and the application."""

from pathlib import Path

from .compiler import run_source
from .macros import define_macro
from .objects import ANIMATABLES, MaxObject, Value, expect, float32
from .operations import get_property, set_property
from .session import GLOBALS, MaxError, Variable, function, session
from .values import Color, Interval, Name, Time, ticks_of, word

_SYSTEM_UNITS = ("inches", "feet", "miles", "millimeters", "centimeters", "meters", "kilometers")


@function("Array")
def array(*items):
    return list(items)


@function("append")
def append(items, item):
    if type(items) is not list:
        raise MaxError(f'No ""append"" function for {items!r}')
    items.append(item)
    return items


@function("join")
def join(items, more):
    expect(items, list).extend(more)
    return items


@function("fileIn")
def file_in(path):
    return run_source(Path(expect(path, str)).read_text("ascii"), Path(path).name)


@function("execute")
def execute(source):
    if expect(source, str).startswith("macroScript"):
        return define_macro(source)
    return run_source(source, "execute")


@function("classOf")
def class_of(value):
    """A node's is that of the top of its stack, which this evaluates."""
    return value.world_class() if hasattr(value, "world_class") else expect(value, MaxObject, Color).CLASS


@function("superClassOf")
def superclass_of(value):
    return class_of(value).superclass


@function("getPropNames")
def property_names(value):
    return [Name(name) for name in expect(value, MaxObject).fields]


@function("getProperty")
def read_property(value, name):
    return get_property(value, str(expect(name, Name, str)).lower())


@function("setProperty")
def write_property(value, name, new):
    set_property(value, str(expect(name, Name, str)).lower(), new)


@function("isProperty")
def is_property(value, name):
    try:
        read_property(value, name)
    except MaxError:
        return False
    return True


@function("getHandleByAnim")
def handle_by_anim(value):
    return (value.require_alive() if hasattr(value, "alive") else expect(value, MaxObject)).anim_handle


@function("getAnimByHandle")
def anim_by_handle(handle):
    """Assumed: also a deleted node, as long as the undo system holds it."""
    return ANIMATABLES.get(expect(handle, int))


@function("maxVersion")
def max_version():
    major = session.year - 1998
    return [major * 1000, 67, 0, major, 0, 0, 1, session.year, ""]


@function("getSaveRequired")
def save_required():
    return session.save_required


@function("setSaveRequired")
def set_save_required(required):
    session.save_required = expect(required, bool)


@function("disableSceneRedraw")
def disable_redraw():
    session.redraw_blocks += 1


@function("enableSceneRedraw")
def enable_redraw():
    session.redraw_blocks -= 1


@function("redrawViews")
def redraw_views():
    """There is no viewport."""


class Units(Value):
    """Changing them rescales nothing. The display units only format numbers."""

    def __init__(self):
        self.system, self.scale, self.display = Name("inches"), 1.0, Name("Generic")

    def get_systemtype(self):
        return self.system

    def set_systemtype(self, name):
        if word(name) not in _SYSTEM_UNITS:
            raise MaxError(f"Unknown unit: {name}")
        self.system = name

    def get_systemscale(self):
        return self.scale

    def set_systemscale(self, scale):
        self.scale = float32(scale)

    def get_displaytype(self):
        return self.display

    def set_displaytype(self, name):
        self.display = expect(name, Name)


def _variable(name, attribute, read, checked):
    def write(value):
        setattr(session, attribute, checked(value))

    GLOBALS[name.lower()] = Variable(lambda: read(getattr(session, attribute)), write)


def _within_range(time):
    """The time slider stays inside the animation range."""
    return min(max(ticks_of(time), session.range[0]), session.range[1])


def _interval(ticks):
    return Interval(*map(Time, ticks))


GLOBALS["units"] = Units()
GLOBALS["ticksperframe"] = Variable(lambda: 4800 // session.frame_rate)
_variable("frameRate", "frame_rate", int, lambda rate: expect(rate, int))
_variable("sliderTime", "slider_time", Time, _within_range)
_variable("animationRange", "range", _interval, lambda interval: expect(interval, Interval).ticks)
_variable("animButtonState", "auto_key", bool, lambda on: expect(on, bool))
