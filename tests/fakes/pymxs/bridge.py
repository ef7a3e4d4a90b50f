"""What Python sees. Subscripts start at 0 here, while index arguments and results still start at 1."""

import inspect
import threading

from .objects import Value, float32
from .operations import call, get_property, set_property
from .session import GLOBALS, MaxError, read_global, session, write_global

_SIMPLE = {int, float, bool, str, type(None)}


class byref:
    """A call that gets these returns a tuple: its result, and then what it put in each."""

    def __init__(self, target):
        self.target = target


def require_main_thread():
    if threading.current_thread() is not threading.main_thread():
        raise MaxError("pymxs.runtime is not available outside the main thread")
    session.crossings += 1


def to_python(value):
    return value if type(value) in _SIMPLE else MXSWrapperBase(value)


def to_max(value):
    if type(value) is float:
        return float32(value)
    if type(value) in _SIMPLE or type(value) is byref:
        return value
    if type(value) is MXSWrapperBase:
        return value._value
    if inspect.isfunction(value):
        return lambda *arguments: value(*map(to_python, arguments))
    if type(value) in (list, tuple):
        return [to_max(item) for item in value]
    raise MaxError(f"Unable to convert a Python {type(value).__name__} to a MAXScript value")


class MXSWrapperBase:
    __slots__ = ("_value",)

    def __init__(self, value):
        object.__setattr__(self, "_value", value)

    def __getattr__(self, name):
        require_main_thread()
        try:
            return to_python(get_property(self._value, name.lower()))
        except MaxError as error:
            if "Unknown property" in str(error):
                raise AttributeError(f"'pymxs.MXSWrapperBase' object has no attribute '{name}'") from None
            raise

    def __setattr__(self, name, value):
        require_main_thread()
        set_property(self._value, name.lower(), to_max(value))

    def __call__(self, *arguments, **keywords):
        require_main_thread()
        named = {name.lower(): to_max(value) for name, value in keywords.items()}
        result = to_python(call(self._value, [to_max(value) for value in arguments], named))
        outputs = [to_python(value.target) for value in named.values() if type(value) is byref]
        return (result, *outputs) if outputs else result

    def __getitem__(self, index):
        require_main_thread()
        value = self._value
        return to_python(value.item(index + 1) if isinstance(value, Value) else value[index])

    def __iter__(self):
        require_main_thread()
        return iter([item if type(item) in _SIMPLE else MXSWrapperBase(item) for item in self._value])

    def __len__(self):
        return len(self._value)

    def __bool__(self):
        raise MaxError("Assumed: the truth of a wrapped value is unreliable; compare it with None")

    def __eq__(self, other):
        return type(other) is MXSWrapperBase and self._value == other._value

    def __hash__(self):
        raise TypeError("Assumed: equal wrappers do not hash alike; use the anim handle")

    def __str__(self):
        return str(self._value)


class Runtime:
    def __getattr__(self, name):
        require_main_thread()
        if name.lower() not in GLOBALS:
            raise AttributeError(f"'pymxs.runtime' has no attribute '{name}'")
        return to_python(read_global(name.lower()))

    def __setattr__(self, name, value):
        require_main_thread()
        write_global(name.lower(), to_max(value))
