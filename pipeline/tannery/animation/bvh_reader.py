"""BVH text as a motion. The skeleton remembers the channels and the unit, to be written alike."""

from __future__ import annotations

import math
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from tannery.animation.motion import Motion
from tannery.animation.rotations import lengths
from tannery.errors import TanneryError
from tannery.model import Array, Skeleton
from tannery.model.asset import unique_name
from tannery.project.files import decode_text, read_bytes
from tannery.project.notifications import notify

# The key of a skeleton's host data: {"unit": metres, "channels": {joint: [channel]}, "endSites": [joint]}.
LAYOUT = "bvh"
DEFAULT_UNIT = 0.01
MAX_BYTES = 512 << 20
MAX_HEADER_CHARACTERS = 4 << 20
MAX_JOINTS = 2000
MAX_DEPTH = 256
MAX_JOINT_FRAMES = 40_000_000
MAX_VALUE = 1e12

_CHANNELS = {f"{axis}{kind}".lower(): f"{axis}{kind}" for axis in "XYZ" for kind in ("position", "rotation")}
_MOTION = re.compile(
    r"^[ \t]*MOTION\s+Frames\s*:?[ \t]*(\S*)\s+Frame\s*Time\s*:?[ \t]*(\S*)[ \t]*\n?",
    re.IGNORECASE | re.MULTILINE,
)
_KEYWORD = re.compile(r"[{}]|(?:(?!\s)[^{}])+")
_FIX = "Export the take again as BVH."


@dataclass
class _Joint:
    name: str
    parent: int
    is_end: bool
    offset: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    channels: list[str] = field(default_factory=list)


def read_bvh(path: Path, unit: float) -> Motion:
    """Every frame of the file; `unit` is metres for one of its units."""
    text = decode_text(read_bytes(path, MAX_BYTES))
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    found = _MOTION.search(text, 0, MAX_HEADER_CHARACTERS)
    joints = _read_hierarchy(
        text[: found.start() if found else MAX_HEADER_CHARACTERS], path, complete=bool(found)
    )
    assert found
    line = text.count("\n", 0, found.end(2)) + 1
    seconds = _number(found[2], path, line)
    if not 1e-5 <= seconds <= 10:
        raise TanneryError(
            f"the frame time {found[2]} is not from 0.00001 to 10 seconds", path, line, "Correct it."
        )
    values = _read_values(text[found.end() :], joints, path, line + 1)
    _check_count(found[1], len(values), path, text.count("\n", 0, found.end(1)) + 1)
    # Files round 1/30 to a few digits.
    fps = 1 / seconds
    fps = round(fps) if abs(fps - round(fps)) < 5e-4 * fps else fps
    return _posed(_skeleton(joints, path.stem, unit), joints, values, unit, float(fps))


def _number(word: str, path: Path, line: int) -> float:
    try:
        # Some exporters follow the system's decimal comma. A BVH has no other use for one.
        number = float(word.replace(",", "."))
    except ValueError:
        number = math.nan
    if not abs(number) < MAX_VALUE:
        raise TanneryError(
            f"'{word[:40]}' is not a usable number", path, line, "Correct it, or export the take again."
        )
    return number


def _words(text: str) -> Iterator[tuple[int, str]]:
    for line, content in enumerate(text.split("\n"), 1):
        words = _KEYWORD.findall(content)
        # A name runs to the end of its line or to a brace, spaces and all.
        while words:
            word = words.pop(0)
            yield line, word
            if word.upper() in ("ROOT", "JOINT", "END"):
                count = words.index("{") if "{" in words else len(words)
                yield line, " ".join(words[:count])
                del words[:count]


def _read_hierarchy(text: str, path: Path, complete: bool) -> list[_Joint]:
    joints: list[_Joint] = []
    names: set[str] = set()
    open_joints: list[int] = []
    words, line = _words(text), 1

    def following() -> str:
        return next(words, (line, ""))[1]

    def error(cause: str) -> TanneryError:
        return TanneryError(cause, path, line, _FIX)

    for line, word in words:
        keyword = word.upper()
        if keyword in ("ROOT", "JOINT", "END") and (keyword == "ROOT" or open_joints):
            if len(joints) >= MAX_JOINTS or len(open_joints) >= MAX_DEPTH:
                raise error(f"the skeleton is over the limit of {MAX_JOINTS:,} joints, {MAX_DEPTH} deep")
            name, parent = following(), open_joints[-1] if open_joints else -1
            name = unique_name(f"{joints[parent].name}_End" if keyword == "END" else name or "Joint", names)
            if following() != "{":
                raise error(f"'{name}' is not followed by a brace")
            names.add(name)
            open_joints.append(len(joints))
            joints.append(_Joint(name, parent, keyword == "END"))
        elif keyword == "OFFSET" and open_joints:
            joints[open_joints[-1]].offset = [_number(following(), path, line) for _ in range(3)]
        elif keyword == "CHANNELS" and open_joints:
            count = following()
            channels = (
                [following().lower() for _ in range(int(count))] if re.fullmatch("[0-6]", count) else [count]
            )
            if not set(channels) <= _CHANNELS.keys() or len(set(channels)) < len(channels):
                raise error(
                    f"'{' '.join(channels)[:80]}' are not up to six different position and rotation channels"
                )
            joints[open_joints[-1]].channels = [_CHANNELS[channel] for channel in channels]
        elif keyword == "}" and open_joints:
            open_joints.pop()
        elif keyword in ("MOTION", "FRAMES:") and not complete:
            break
        elif keyword != "HIERARCHY":
            raise error(f"'{word[:40]}' is not expected here" if joints else "this is not a BVH file")
    if open_joints:
        raise error(f"the hierarchy ends inside '{joints[open_joints[-1]].name}'")
    if not complete or not any(joint.channels for joint in joints):
        raise error("there are no channels, or no MOTION with 'Frames:' and 'Frame Time:'")
    return joints


def _read_values(text: str, joints: list[_Joint], path: Path, first_line: int) -> Array:
    """(frames, channels)"""
    width = sum(len(joint.channels) for joint in joints)
    lines = (text.replace(",", ".") if "," in text else text).rstrip("\0\x1a \t\n").split("\n")
    if len(lines) * len(joints) > MAX_JOINT_FRAMES:
        raise TanneryError(
            f"joints times frames is over the limit of {MAX_JOINT_FRAMES:,}", path, fix="Cut the take."
        )
    if not any(lines):
        raise TanneryError("there are no frames", path, first_line, _FIX)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # Given a list, numpy would keep a window's thread waiting until the last line.
            values: Array = np.loadtxt((line for line in lines), ndmin=2, comments=None)
        if values.shape[1] == width and np.abs(values).max() < MAX_VALUE:
            return values
    except ValueError:
        pass
    for line, content in enumerate(lines, first_line):
        if (count := len([_number(word, path, line) for word in content.split()])) not in (0, width):
            raise TanneryError(f"this frame has {count} values instead of {width}", path, line, _FIX)
    raise TanneryError("the frames cannot be read as numbers", path, first_line, _FIX)


def _check_count(declared: str, count: int, path: Path, line: int) -> None:
    if not re.fullmatch(r"[0-9]{1,12}", declared):
        raise TanneryError(f"'{declared[:40]}' is not a number of frames", path, line, f"Write {count}.")
    if int(declared) > count + 1:
        cause = f"the file is truncated: it has {count:,} of its {int(declared):,} frames"
        raise TanneryError(
            cause, path, line, f"Copy it again, or write 'Frames: {count}' to use what is there."
        )
    if int(declared) != count:
        notify(
            "warning",
            TanneryError(f"it declares {declared} frames and holds {count}, which are all read", path, line),
        )


def _skeleton(joints: list[_Joint], name: str, unit: float) -> Skeleton:
    count, parents = len(joints), np.array([joint.parent for joint in joints], np.int32)
    offsets = np.array([joint.offset for joint in joints]) * unit
    reaches = np.full(count, 0.03)
    np.maximum.at(reaches, parents[parents >= 0], lengths(offsets[parents >= 0]))
    layout = {
        "unit": unit,
        "channels": {joint.name: joint.channels for joint in joints},
        "endSites": [joint.name for joint in joints if joint.is_end and not joint.channels],
    }
    rest = np.tile([0.0, 0, 0, 1], (count, 1))
    names = tuple(joint.name for joint in joints)
    return Skeleton(
        name, names, parents, offsets, rest, np.ones((count, 3)), reaches, host_data={LAYOUT: layout}
    )


def _posed(skeleton: Skeleton, joints: list[_Joint], values: Array, unit: float, fps: float) -> Motion:
    columns = iter(np.ascontiguousarray(values.T))
    translations = np.repeat(skeleton.translations[..., None], len(values), axis=2)
    rotations = np.repeat(skeleton.rotations[..., None], len(values), axis=2)
    for index, joint in enumerate(joints):
        turned = False
        for channel, column in zip(joint.channels, columns, strict=False):
            axis = "XYZ".index(channel[0])
            if channel.endswith("position"):
                # It replaces the offset, as in Blender and MotionBuilder.
                translations[index, axis] = column * unit
            else:
                _turn(rotations[index], axis, column * (math.pi / 360), turned)
                turned = True
    return Motion(skeleton, translations.transpose(2, 0, 1), rotations.transpose(2, 0, 1), fps, skeleton.name)


def _turn(rows: Array, axis: int, half_angles: Array, turned: bool) -> None:
    """Multiplies quaternions (4, F) in place by turns about one of their own axes."""
    sine, cosine = np.sin(half_angles), np.cos(half_angles)
    if not turned:
        rows[axis], rows[3] = sine, cosine
        return
    for first, second in ((axis, 3), ((axis + 1) % 3, (axis + 2) % 3)):
        a, b = rows[first], rows[second]
        rows[first], rows[second] = a * cosine + b * sine, b * cosine - a * sine


def in_unit(motion: Motion, unit: float) -> Motion:
    """The motion that reading the same file with this unit gives."""
    skeleton = motion.skeleton
    factor = unit / skeleton.host_data[LAYOUT]["unit"]
    skeleton = replace(
        skeleton,
        translations=skeleton.translations * factor,
        lengths=skeleton.lengths * factor,
        host_data={LAYOUT: skeleton.host_data[LAYOUT] | {"unit": unit}},
    )
    return replace(motion, skeleton=skeleton, translations=motion.translations * factor)
