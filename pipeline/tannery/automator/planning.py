"""From a job to the files that each clip reads and writes, and a digest of all that shapes it."""

from __future__ import annotations

import contextlib
import functools
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from tannery import gamex
from tannery.animation.joint_map import joint_map_file
from tannery.animation.motion_files import OUTPUT_FORMATS
from tannery.automator import finding
from tannery.automator.finding import Found
from tannery.automator.job import EXPORT, Call, Clip, Job, job_name
from tannery.automator.pose_bank import find_pose
from tannery.automator.registry import BUILT_IN, Step, step_key
from tannery.automator.step_code import engine_digest
from tannery.automator.takes import TakeFiles
from tannery.errors import TanneryError, suggest, suggest_file
from tannery.model.fingerprint import fingerprint
from tannery.project import paths
from tannery.project.files import file_digest


@dataclass(frozen=True)
class PoseFile:
    path: Path


@dataclass(frozen=True)
class ClipTask:
    """All that a worker needs. Settings hold a Path for a file and a PoseFile for a pose."""

    job: Path
    files: TakeFiles
    clip: Clip
    outputs: tuple[Path, ...]  # one for each export step, in order
    digests: tuple[tuple[Path, str | None], ...]  # of the files that its settings name
    recipe: str


@dataclass
class Plan:
    """One job's clips, each as a task or as the reason why there is none."""

    job: Job
    take: Found | None = None
    rig: Found | None = None
    tasks: list[ClipTask | TanneryError] = field(default_factory=list)


class Planner:
    """For one run, in which each folder is listed and each file is read once."""

    def __init__(self, steps: Mapping[str, Step]) -> None:
        self.steps = steps
        self._listing = functools.cache(finding.motion_files)
        self._digest = functools.cache(file_digest)
        self.linked = functools.cache(_with_links)

    def plan(self, job: Job) -> Plan:
        plan = Plan(job)
        try:
            plan.take = self.take_of(job)
            plan.rig = self.rig_of(job)
            files = self.take_files(job, plan.take.path, plan.rig.path if plan.rig else None)
        except TanneryError as error:
            plan.tasks = [clip.error or error for clip in job.clips]
            return plan
        for clip in job.clips:
            try:
                plan.tasks.append(clip.error or self._task(job, files, clip))
            except TanneryError as error:
                plan.tasks.append(error)
        return plan

    def take_of(self, job: Job) -> Found:
        sources, folder = job.sources, job.path.parent
        with placed_at(job.path, job.lines["take"]):
            if sources.delivery is None:
                return finding.find_file(paths.resolve(sources.take, folder), "take", self._listing)
            *within, name = sources.take.replace("\\", "/").split("/")
            delivery = paths.resolve("/".join([sources.delivery, *within]), folder)
            return finding.find_named(name, delivery, "take", self._listing)

    def rig_of(self, job: Job) -> Found | None:
        if job.sources.rig is None:
            return None
        with placed_at(job.path, job.lines["rig"]):
            return finding.find_file(paths.resolve(job.sources.rig, job.path.parent), "rig", self._listing)

    def take_files(self, job: Job, take: Path, rig: Path | None) -> TakeFiles:
        sources = job.sources
        with placed_at(job.path, job.lines.get("mapping")):
            chosen = _existing(sources.mapping, job) if sources.mapping else None
        mapping = joint_map_file(job.path, chosen) or joint_map_file(take)
        digests = self._digests([path for path in (take, rig, mapping) if path])
        return TakeFiles(take, sources.animation, sources.unit, rig, sources.keep_distance, mapping, digests)

    def _digests(self, files: list[Path]) -> tuple[tuple[Path, str | None], ...]:
        return tuple((path, self._digest(path)) for file in files for path in self.linked(file))

    def _task(self, job: Job, files: TakeFiles, clip: Clip) -> ClipTask:
        calls, outputs, read = [], [], list[Path]()
        for call in clip.calls:
            with placed_at(job.path, call.line):
                calls.append(self._with_files(job, call, read))
                if call.step == EXPORT:
                    outputs.append(self._output(job, files.take, clip, call))
        digests = self._digests(read)
        # Without absolute paths, so that moving a project makes nothing again.
        recipe = fingerprint(
            [
                engine_digest(),
                [content for _, content in files.digests + digests],
                files.rig and paths.relative(files.rig, job.path.parent),
                (files.animation, files.unit, files.keep_distance, clip.name, clip.frames),
                [(c.step, c.module != BUILT_IN and c.code, sorted(c.settings.items())) for c in clip.calls],
            ]
        )
        return ClipTask(job.path, files, replace(clip, calls=tuple(calls)), tuple(outputs), digests, recipe)

    def _with_files(self, job: Job, call: Call, read: list[Path]) -> Call:
        def located(kind: str, value: Any) -> Any:
            if isinstance(value, list | tuple):
                return type(value)(located(kind, item) for item in value)
            if kind == "pose":
                read.append(find_pose(paths.resolve(job.sources.poses, job.path.parent), value))
                return PoseFile(read[-1])
            if kind == "file":
                read.append(_existing(value, job))
                return read[-1]
            return value

        known = self.steps[step_key(call.step)].settings
        settings = {name: located(known[name].kind, value) for name, value in sorted(call.settings.items())}
        return replace(call, settings=settings)

    def _output(self, job: Job, take: Path, clip: Clip, call: Call) -> Path:
        settings = {name: s.default for name, s in self.steps[EXPORT].settings.items()} | call.settings
        words = {"clip": clip.name, "job": job_name(job.path), "take": gamex.asset_name(take)}

        def word(found: re.Match[str]) -> str:
            if found[1] not in words:
                raise TanneryError(f"there is no {found[0]} to fill in", fix=suggest(found[1], words))
            return paths.file_name(words[found[1]])

        folder, name = (re.sub(r"\{([^{}]*)\}", word, settings[key]) for key in ("folder", "name"))
        if (ending := Path(name).suffix.lower()) in OUTPUT_FORMATS:
            fix = f'Leave it out, and write export.format = "{ending[1:]}".'
            raise TanneryError(f"the name '{name}' has a file's ending", fix=fix)
        return paths.resolve(f"{folder or '.'}/{paths.file_name(name)}.{settings['format']}", job.path.parent)


@contextlib.contextmanager
def placed_at(job: Path, line: int | None) -> Iterator[None]:
    """Gives errors that name no file a place in the job."""
    try:
        yield
    except TanneryError as error:
        raise (error if error.file else TanneryError(error.cause, job, line, error.fix)) from None


def _existing(typed: str, job: Job) -> Path:
    path = paths.resolve(typed, job.path.parent)
    if not path.is_file():
        raise TanneryError(f"there is no file {path}", fix=suggest_file(path))
    return path


def _with_links(path: Path) -> tuple[Path, ...]:
    """The file, and the shared skeleton or buffers that it is read with. Its reader explains damage."""
    with contextlib.suppress(TanneryError, OSError, ValueError, LookupError, TypeError, RecursionError):
        if path.suffix.lower() == ".glb" and (skeleton := gamex.read(path).asset.skeleton_path):
            return path, skeleton
        if path.suffix.lower() == ".gltf" and path.stat().st_size <= gamex.MAX_FILE_BYTES:
            links = [str(buffer["uri"]) for buffer in json.loads(path.read_bytes())["buffers"]]
            return path, *(path.parent / unquote(link) for link in links if not link.startswith("data:"))
    return (path,)
