"""One thing on the Stage: where it stands, what it plays, and how it is being shaped."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from tannery.character.live import Live
from tannery.character.part import Part
from tannery.errors import TanneryError, suggest
from tannery.geometry.transforms import compose, decompose, transform_points
from tannery.model import Array, Clip, Mesh, Skeleton
from tannery.project.notifications import notify
from tannery.stage.scene.costume import Level
from tannery.stage.scene.form import Form
from tannery.stage.scene.gaze import Gaze
from tannery.stage.scene.playback import Playback, Pose
from tannery.stage.scene.posed import Posed
from tannery.stage.scene.preparing import Member, member_of
from tannery.stage.scene.repertoire import Repertoire
from tannery.stage.scene.stock import Stock
from tannery.wolfskin import Library, Solution

Colour = tuple[float, ...]  # red, green and blue as on a screen, from 0 to 1; then perhaps a strength


class Actor:
    """For the main thread. It keeps its `id` through every reload."""

    def __init__(self, number: int, member: Member, stock: Stock, library: Library) -> None:
        self.id = number
        self.list_path = member.list_path  # the list that it came with
        self.read_at = member.read_at  # when it was first opened
        self.costume, self.form, self.clips = member.costume, member.form, member.clips
        self.position: Array = np.zeros(3)
        self.heading = 0.0  # radians about the up axis; at 0 it faces +Z
        self.time = 0.0  # seconds into the clip
        self.loop = True
        self.highlights: Mapping[Mesh, Array] = {}
        self.highlight_colour: Colour = (1.0, 1.0, 1.0)
        self.gaze: Gaze | None = None  # on top of any clip or pose
        self.mount: Callable[[], Array] | None = None  # gives its placement while someone carries it
        self.is_led = False  # a conductor sets its clip, time and place
        self.is_private = False  # a room is not told of it
        # A crowd's members share poses, and only one of those who share a costume is reloaded.
        self.crowd_pose: Posed | None = None
        self.is_copy = False
        self.alias = ""  # what it is called, if not after its file
        self._stock, self._library = stock, library
        self._playback: Playback | None = None
        self._clip_name: str | None = None  # if the clip is one of `clips`
        self._held = Pose()
        self._values: dict[str, float] | None = None
        self._posed: tuple[tuple[object, ...], Posed] | None = None

    @property
    def source(self) -> Path:
        return self.costume.source

    @property
    def name(self) -> str:
        return self.alias or self.costume.name

    @property
    def solution(self) -> Solution | None:
        """None for an asset or a build."""
        return self.costume.solution

    @property
    def parts(self) -> list[Part]:
        """Whole and neutral. Their meshes are those of hits and highlights."""
        return self.costume.parts

    @property
    def files(self) -> list[Path]:
        return list(dict.fromkeys(part.solved.path for part in self.parts))

    @property
    def skeleton(self) -> Skeleton | None:
        """Shaped."""
        return self.form.skeleton

    @property
    def clip(self) -> Clip | None:
        return self._playback.clip if self._playback else None

    @property
    def duration(self) -> float:
        return self._playback.duration if self._playback else 0.0

    @property
    def is_posed(self) -> bool:
        """By `pose`."""
        return self._held.joints is not None

    @property
    def is_playing(self) -> bool:
        return self.duration > 0 and (self.loop or self.time < self.duration)

    @property
    def placement(self) -> Array:
        """(4, 4) from its own space to the world."""
        if self.mount:
            return self.mount()
        cos, sin, (x, y, z) = math.cos(self.heading), math.sin(self.heading), self.position
        return np.array([[cos, 0, sin, x], [0, 1, 0, y], [-sin, 0, cos, z], [0, 0, 0, 1]])

    @property
    def box(self) -> Array:
        """(2, 3) the least and the greatest corner in the world, as it is posed now."""
        corners = np.stack(np.meshgrid(*self.posed().box.T), axis=-1).reshape(-1, 3)
        corners = transform_points(self.placement, corners)
        return np.array([corners.min(axis=0), corners.max(axis=0)], np.float64)

    @property
    def centre(self) -> Array:
        """(3,) about where it is in the world: quicker than `box`, and it follows root motion."""
        centre: Array = self.placement[:3] @ self.posed().centre
        return centre

    @property
    def radius(self) -> float:
        """Of a ring to stand in. It is the same in every pose."""
        width, height, depth = np.ptp(self.costume.rest_box, axis=0)
        # Arms that are held out would make a person's far too wide.
        return float(0.26 * height if depth < height / 2 and self.skeleton else 0.6 * max(width, depth))

    def play(self, clip: str | Clip | None, loop: bool = True) -> None:
        """From its start: one of `clips`, any clip of this skeleton, or None for the rest pose."""
        name = clip if isinstance(clip, str) else None
        if isinstance(clip, str):
            if clip not in self.clips:
                raise TanneryError(f"it has no clip '{clip}'", self.source, fix=suggest(clip, self.clips))
            clip = self.clips[clip]
        elif clip and self.clips.has_fitted(clip):
            name = clip.name
        self._playback = Playback(clip, self.skeleton, self.costume.nodes) if clip else None
        self._clip_name, self._held, self.loop, self.time = name, Pose(), loop, 0.0

    def advance(self, seconds: float) -> None:
        if self.is_playing:
            time = self.time + seconds
            self.time = time % self.duration if self.loop else min(time, self.duration)

    def pose(self, local: Array | Sequence[Array | None] | None) -> None:
        """In place of any clip: joints' matrices (J, 4, 4), or their translations, rotations and scales."""
        self.play(None)
        if local is None or not (skeleton := self.skeleton):
            return
        if not isinstance(local, np.ndarray):
            rest = (skeleton.translations, skeleton.rotations, skeleton.scales)
            given = (*local, None)[:3]
            local = compose(*(b if a is None else a for a, b in zip(given, rest, strict=True)))
        if local.shape != (len(skeleton.joints), 4, 4):
            raise ValueError(f"a pose of {len(skeleton.joints)} joints cannot have the shape {local.shape}")
        self._held = Pose(np.array(local, np.float64))

    def begin_shaping(self) -> Live:
        if not self.solution:
            raise TanneryError("only a DNA has sliders", self.source, fix="Open a DNA that uses it.")
        with self._stock.lock:
            return self._stock.workshop.live(self.solution)

    def shape(self, values: Mapping[str, float]) -> None:
        """Changes only weights and matrices. A slider that `values` leaves out has the DNA's value."""
        with self._stock.lock:
            self.form, self._values = Form(self.costume, values), dict(values)
        if self._playback:
            # The clip is fitted again only at the end, since that is too slow for each step of a drag.
            self._playback = Playback(self._playback.clip, self.skeleton, self.costume.nodes)

    def stop_shaping(self) -> None:
        """The next thing that it wears keeps none of the dragged values."""
        self._values = None

    def end_shaping(self, solution: Solution | None = None) -> None:
        """Shows `solution`, or else the DNA as it was."""
        self._values = None
        if solution:
            self.wear(member_of(self._stock, self._library, self.source, solution))
        else:
            with self._stock.lock:
                form = Form(self.costume, {})
            self.wear(Member(self.costume, form, Repertoire(self._stock, self.costume, form.skeleton)))

    def highlight(self, weights: Mapping[Mesh, Array] | None, colour: Colour = (1.0, 1.0, 1.0)) -> None:
        """Tints vertices by their weights (V,), from 0 to 1."""
        self.highlights, self.highlight_colour = dict(weights or {}), tuple(colour)

    def wear(self, member: Member) -> None:
        """Keeps its place, its clip and time, and sliders that are being dragged."""
        skeleton, held = self.skeleton, self._held
        clip, loop, time = self._clip_name or self.clip, self.loop, self.time
        self.costume, self.form, self.clips = member.costume, member.form, member.clips
        self._playback = None
        try:
            if self._values is not None and self.solution:
                self.shape({name: v for name, v in self._values.items() if name in self.solution.sliders})
            self.play(clip, loop)
            self.time = min(time, self.duration)
        except TanneryError as error:
            self.play(None)
            notify("warning", error)
        self._held = _refitted(held, skeleton, self.skeleton)

    def posed(self) -> Posed:
        """The same object until the shape or the pose changes."""
        if self.crowd_pose and self.crowd_pose.form is self.form:
            return self.crowd_pose
        key = (self.form, self._playback, self._held, self.time, self.gaze)
        if not self._posed or self._posed[0] != key:
            pose = self._pose()
            if self.gaze and self.skeleton:
                pose = self.gaze.on(self.skeleton, pose)
            self._posed = key, Posed(self.costume, self.form, pose)
        return self._posed[1]

    def without_gaze(self) -> Posed:
        return Posed(self.costume, self.form, self._pose()) if self.gaze else self.posed()

    def _pose(self) -> Pose:
        return self._playback.at(self.time) if self._playback else self._held

    def levels(self, distance: float) -> list[Level]:
        """What shows of each piece from that far away."""
        return [
            node.levels[0]
            if len(node.levels) == 1
            else [one for one in node.levels if one.distance <= distance][-1]
            for node in self.costume.nodes
            if node.levels
        ]

    def points(self, level: Level) -> Array:
        """(R, 3) where the level's render vertices are in the world."""
        return transform_points(self.placement, self.posed().points(level))


def _refitted(pose: Pose, old: Skeleton | None, new: Skeleton | None) -> Pose:
    """The same stance, with the new bones' lengths and sizes."""
    if pose.joints is None or not (old and new) or old.joints != new.joints:
        return Pose()
    if np.array_equal(old.translations, new.translations) and np.array_equal(old.scales, new.scales):
        return pose
    translations, rotations, scales = decompose(pose.joints)
    growth = np.divide(new.scales, old.scales, out=np.ones_like(scales), where=old.scales != 0)
    return Pose(compose(translations + new.translations - old.translations, rotations, scales * growth))
