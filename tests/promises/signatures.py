"""The lines of surface.txt, and which changes to one would break a program.

A line is `name(in, order, *, named=default)`. After a colon, a parameter lists what it accepts, and one
that ends in `?` is optional.
"""

import re
from dataclasses import dataclass

UNSTATED = "?"
_COMMA = re.compile(r", (?![^(\[]*[)\]])")


@dataclass(frozen=True)
class Parameter:
    place: int | None  # None if it can only be named
    accepts: frozenset
    default: str | None  # None if it is required


def line(name, in_order=(), named=()):
    return f"{name}({', '.join([*in_order, *['*'] * bool(named), *named])})"


def token(name, accepts=(), default=None):
    ending = {None: "", UNSTATED: UNSTATED}.get(default, f"={default}")
    return name + (f":{'|'.join(accepts)}" if accepts else "") + ending


def name_of(text):
    return text.partition("(")[0]


def parameters_of(text):
    found, is_named = {}, False
    for place, each in enumerate(filter(None, _COMMA.split(text.partition("(")[2][:-1]))):
        head, has_default, default = re.sub(r"\?$", "=?", each).partition("=")
        name, _, accepts = head.partition(":")
        if name != "*":
            choices = frozenset(filter(None, accepts.split("|")))
            found[name] = Parameter(None if is_named else place, choices, default if has_default else None)
        is_named |= name.startswith("*")
    return found


def breaks(promised, present):
    """Why a program that was written for the first line may fail with the second."""
    if ("(" in promised) != ("(" in present):
        return ["one is called, and the other is not"]
    old, new = parameters_of(promised), parameters_of(present)
    reasons = [f"{name} is new and required" for name in new if name not in old and new[name].default is None]
    for name, was in old.items():
        if not (now := new.get(name)):
            reasons.append(f"{name} is gone")
        elif was.place not in (None, now.place):
            reasons.append(f"{name} has moved")
        elif was.default not in (None, now.default) and (was.default != UNSTATED or now.default is None):
            reasons.append(f"{name} is required" if now.default is None else f"{name} has another default")
        elif lost := was.accepts - now.accepts:
            reasons.append(f"{name} no longer takes {', '.join(sorted(lost))}")
        elif not was.accepts and now.accepts - {"many"}:
            reasons.append(f"{name} no longer takes any one value")
    return reasons
