"""A clip's values at any time, with all tracks that have the same keys sampled in one step."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from tannery.animation.clips import start_time
from tannery.geometry.sampling import sample
from tannery.geometry.transforms import compose, decompose, normalized, slerp
from tannery.model import Array, Clip, Skeleton, Track
from tannery.stage.scene.costume import Node

_PATHS = ("translation", "rotation", "scale")


@dataclass(frozen=True, eq=False)
class Pose:
    """Whatever is left out is at rest."""

    joints: Array | None = None  # (J, 4, 4), each relative to its parent
    root: Array | None = None  # (4, 4) the skeleton as a whole
    nodes: dict[int, Array] = field(default_factory=dict)
    shapes: dict[int, dict[str, float]] = field(default_factory=dict)  # by node


class Playback:
    def __init__(self, clip: Clip, skeleton: Skeleton | None, nodes: list[Node]) -> None:
        self.clip = clip
        self.start = start_time(clip)
        self.duration = clip.duration - self.start
        joints = {name: row for row, name in enumerate(skeleton.joints)} if skeleton else {}
        pieces: dict[str, list[int]] = defaultdict(list)
        for number, node in enumerate(nodes):
            pieces[node.piece.name].append(number)
        self._joint_count = len(joints)
        self._rows: dict[int | None, int] = {}  # of nodes, and for None of the skeleton; after the joints'
        self._shapes: list[tuple[int, Track]] = []
        alike: dict[tuple[str, bytes], list[tuple[int, Track]]] = defaultdict(list)
        self._others: list[tuple[int, Track]] = []
        for track in clip.tracks:
            if track.path == "shape":
                self._shapes += [(number, track) for number in pieces[track.target]]
                continue
            if track.kind == "joint":
                rows = [joints[track.target]] if track.target in joints else []
            else:
                owners = pieces[track.target] if track.kind == "piece" else [None] * bool(skeleton)
                rows = [self._rows.setdefault(owner, len(joints) + len(self._rows)) for owner in owners]
            is_linear = track.interpolation == "LINEAR"
            (alike[track.path, track.times.tobytes()] if is_linear else self._others).extend(
                (row, track) for row in rows
            )
        self._alike = [([row for row, _ in group], [one for _, one in group]) for group in alike.values()]
        root = skeleton.transform if skeleton else np.eye(4)
        others = [root if owner is None else nodes[owner].piece.transform for owner in self._rows]
        self._rest = [np.zeros((0, width)) for width in (3, 4, 3)]
        if skeleton:
            self._rest = [skeleton.translations, skeleton.rotations, skeleton.scales]
        if others:
            self._rest = [np.r_[a, b] for a, b in zip(self._rest, decompose(np.array(others)), strict=True)]

    def at(self, seconds: float) -> Pose:
        time = np.array([self.start + seconds])
        values = dict(zip(_PATHS, (rest.copy() for rest in self._rest), strict=True))
        for rows, tracks in self._alike:
            times, path = tracks[0].times, tracks[0].path
            key, share = divmod(float(np.interp(time[0], times, np.arange(len(times)))), 1)
            pairs = np.array([track.values[int(key) : int(key) + 2] for track in tracks], np.float64)
            before, after = pairs[:, 0], pairs[:, -1]
            if path == "rotation":
                values[path][rows] = slerp(before, after, np.full((len(rows), 1), share))
            else:
                values[path][rows] = before + (after - before) * share
        for row, track in self._others:
            values[track.path][row] = sample(track, time)[0]
        matrices = compose(values["translation"], normalized(values["rotation"]), values["scale"])
        shapes: dict[int, dict[str, float]] = defaultdict(dict)
        for number, track in self._shapes:
            shapes[number][track.shape] = float(sample(track, time)[0, 0])
        return Pose(
            matrices[: self._joint_count],
            matrices[self._rows[None]] if None in self._rows else None,
            {owner: matrices[row] for owner, row in self._rows.items() if owner is not None},
            dict(shapes),
        )
