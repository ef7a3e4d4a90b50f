"""What travels in a room, as text; and the most extreme values that its types allow."""

import math

from msgspec import inspect

from tannery.rooms.net import packets
from tannery.rooms.room import KINDS

_TEXTS = [
    "",
    "../../a.wsk",
    "/etc/a.wsk",
    "C:\\a.wsk",
    "nul.wsk",
    "Dna.item.wsk",
    "a.list.wsk",
    "<b>\0\x1b",
    "/|",
]
_BOUNDS = ("ge", "gt", "le", "lt", "min_length", "max_length")


def schema():
    lines = [f"packet {_text(packets.Packet)}", f"message {_text(packets.Message)}"]
    for kind in KINDS:
        lines.append(f"kind {kind.name}{', personal' * kind.personal}")
        lines += [f"  {each.name}[{_text(each.row_type)}] {_text(each.declared)}" for each in kind.fields]
        lines += [f"  {c.name}({_text(c.declared)}) {c.ordered} {c.master_only}" for c in kind.calls]
    return "\n".join(lines)


def _text(declared):
    return _spelled(inspect.type_info(declared))


def _spelled(info):
    if isinstance(info, inspect.StructType):
        return f"{info.tag}{{{', '.join(f'{each.name}: {_spelled(each.type)}' for each in info.fields)}}}"
    if isinstance(info, inspect.UnionType):
        return " | ".join(sorted(map(_spelled, info.types)))
    if isinstance(info, inspect.EnumType):
        return str([(each.name, each.value) for each in info.cls])
    inner = [info.item_type] if hasattr(info, "item_type") else getattr(info, "item_types", ())
    bounds = [f"{name}={value}" for name in _BOUNDS if (value := getattr(info, name, None)) is not None]
    details = [*map(_spelled, inner), *bounds, *map(str, getattr(info, "values", ()))]
    return f"{type(info).__name__}({', '.join(details)})"


def absurd(declared, dice):
    return _drawn(inspect.type_info(declared), dice)


def _drawn(info, dice):
    match info:
        case inspect.StructType():
            return info.cls(*(_drawn(each.type, dice) for each in info.fields))
        case inspect.UnionType():
            return _drawn(dice.choice(info.types), dice)
        case inspect.TupleType():
            return tuple(_drawn(each, dice) for each in info.item_types)
        case inspect.VarTupleType() | inspect.ListType():
            return tuple(_drawn(info.item_type, dice) for _ in range(dice.randrange(3)))
        case inspect.EnumType():
            return dice.choice(list(info.cls))
        case inspect.BoolType():
            return dice.random() < 0.5
        case inspect.StrType():
            return dice.choice([*_TEXTS, "é" * (info.max_length or 500)])
        case inspect.IntType():
            low = -(2**53) if info.ge is None else info.ge
            high = info.le if info.le is not None else (info.lt or 2**53) - 1
            return dice.choice([low, high, min(max(low, dice.randrange(9)), high)])
        case inspect.FloatType():
            return dice.choice([info.ge or -math.inf, info.le or math.inf, 0.0, math.nan])
    assert isinstance(info, inspect.NoneType), info
    return None
