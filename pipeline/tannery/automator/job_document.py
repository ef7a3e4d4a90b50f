"""A job open for editing: checked changes to its text, and safe saving."""

from __future__ import annotations

import codecs
import contextlib
import copy
import functools
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tannery.animation.suggestions import Suggestion
from tannery.automator.finding import unversioned_name
from tannery.automator.job import EXPORT, VERSION, Job, Sources
from tannery.automator.job_reader import SOURCES, frames_of, read_job, read_sources
from tannery.automator.job_repairs import Repair, repaired, repairs
from tannery.automator.job_text import Table, parsed, patched
from tannery.automator.registry import Step, available_steps, step_key
from tannery.automator.starter import suggested_steps
from tannery.automator.step_list import StepList, StepUse
from tannery.errors import TanneryError
from tannery.project import history, paths
from tannery.project.files import decode_text, digest, file_digest, read_bytes
from tannery.project.project import project_for
from tannery.project.toml_file import MAX_BYTES

Frames = tuple[int, int]


@dataclass(frozen=True)
class Annotation:
    name: str
    frames: Frames | None  # None is the whole take
    note: str
    error: TanneryError | None


class JobDocument:
    """`text` is the whole state of the edits: keep it and assign it back to undo.

    A clip is given by its index, where None stands for the job's defaults.
    """

    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.steps: Mapping[str, Step] = available_steps()
        self._saved_text: str | None = None
        self._saved_data: bytes | None = None
        self.text = text

    @classmethod
    def open(cls, path: Path) -> JobDocument:
        data = read_bytes(path, MAX_BYTES)
        document = cls(path, decode_text(data).replace("\r\n", "\n").replace("\r", "\n"))
        document._saved_text, document._saved_data = document.text, data
        return document

    @classmethod
    def new(cls, path: Path, take: Path) -> JobDocument:
        export = {"folder": "clips/{job}", "format": "bvh" if take.suffix.lower() == ".bvh" else "gamex.glb"}
        job = {"version": VERSION, "take": paths.relative(take, path.parent)}
        job["defaults"] = {"steps": ["centre", "lock_feet"], EXPORT: export}
        return cls(path, patched(path, f"version = {VERSION}\n", {"version": VERSION}, job))

    @property
    def text(self) -> str:
        return self._text

    @text.setter
    def text(self, text: str) -> None:
        data = parsed(self.path, text)
        tables, problem, errors = data.get("clip", []), None, []
        try:
            errors = [clip.error for clip in read_job(self.path, self.steps, text).clips]
        except TanneryError as error:
            if not isinstance(tables, list) or not all(
                isinstance(table, dict) for table in (*tables, data.get("defaults", {}))
            ):
                raise
            problem = error
        self._text, self._data = text, data
        self.problem = problem  # of the whole job
        self.clips = [*map(_annotation, tables, itertools.chain(errors, itertools.repeat(None)))]

    def sources(self) -> Job:
        return read_sources(self.path, self.text)

    def source(self, key: str) -> Any:
        return self._data.get(key)

    @property
    def bank(self) -> Path:
        return paths.resolve(str(self._data.get("poses", Sources.poses)), self.path.parent)

    def set_source(self, key: str, value: object) -> None:
        if value is not None:
            SOURCES[key].checked(value)
        elif key == "take":
            raise TanneryError("a job needs a take", fix="Choose one.")
        with self._editing() as job:
            job[key] = value
            if value is None:
                del job[key]

    def choose_take(self, file: Path) -> None:
        """That very file, whatever is delivered later."""
        with self._editing() as job:
            job.pop("animation", None)
            job.pop("delivery", None)
            job["take"] = paths.relative(file, self.path.parent)

    def set_delivery(self, folder: str | None, take: Path | None) -> None:
        """With a delivery the take is a name, and without it a path. `take` is the file found so far."""
        with self._editing() as job:
            if folder is None and job.pop("delivery", None) is not None and take:
                job["take"] = paths.relative(take, self.path.parent)
            elif folder is not None:
                if "delivery" not in job and take:
                    job["take"] = unversioned_name(take)
                job["delivery"] = SOURCES["delivery"].checked(folder)

    def add_clip(self, frames: Frames, name: str = "Clip") -> int:
        with self._editing() as job:
            _append(job, {"name": name, "frames": list(frames_of(list(frames)))})
        return len(self.clips) - 1

    def accept(self, suggestions: Sequence[Suggestion]) -> int:
        """Each becomes a clip, with the steps that suit its kind. Returns the last one's index."""
        with self._editing() as job:
            for one in suggestions:
                clip: Table = {"name": one.name, "frames": [one.first, one.last]}
                for key, value in suggested_steps(one).items():
                    step, _, setting = key.partition(".")
                    clip[step] = {setting: value} if setting else value
                _append(job, clip)
        return len(self.clips) - 1

    def duplicate_clip(self, clip: int) -> int:
        with self._editing() as job:
            _append(job, copy.deepcopy(job["clip"][clip]) | {"name": self.clips[clip].name})
        return len(self.clips) - 1

    def remove_clip(self, clip: int) -> None:
        with self._editing() as job:
            del job["clip"][clip]
            if not job["clip"]:
                del job["clip"]

    def rename_clip(self, clip: int, name: str) -> None:
        if not (name := " ".join(name.split())):
            raise TanneryError("a clip needs a name", fix="Type one.")
        if _file_key(name) in (_file_key(one.name) for at, one in enumerate(self.clips) if at != clip):
            raise TanneryError(f"there is already a clip '{name}'", fix="Choose another name.")
        with self._editing() as job:
            job["clip"][clip]["name"] = name

    def set_frames(self, clip: int, frames: Frames) -> None:
        with self._editing() as job:
            job["clip"][clip]["frames"] = list(frames_of(list(frames)))

    def set_note(self, clip: int, note: str) -> None:
        with self._editing() as job:
            job["clip"][clip]["note"] = note
            if not note:
                del job["clip"][clip]["note"]

    def uses(self, clip: int | None) -> list[StepUse]:
        return StepList(self._data, clip).uses()

    def inherits(self, clip: int | None) -> bool:
        return StepList(self._data, clip).is_inherited

    @contextlib.contextmanager
    def step_list(self, clip: int | None) -> Iterator[StepList]:
        """To change which steps there are, and their order."""
        with self._editing() as job:
            yield StepList(job, clip)

    def set_setting(self, clip: int | None, position: int, name: str, value: object) -> None:
        """None takes the value away."""
        if value is not None:
            self.steps[self.uses(clip)[position].name].settings[name].checked(value)
        with self.step_list(clip) as steps:
            steps.put(position, name, value)

    def clips_with_pose(self, pose: str) -> list[str]:
        def has(use: StepUse) -> bool:
            values = (use.settings.get(key) for key in self._settings_of_kind(use.name, "pose"))
            return any(paths.fold(str(one)) == paths.fold(pose) for value in values for one in _listed(value))

        return [clip.name for at, clip in enumerate(self.clips) if any(map(has, self.uses(at)))]

    def with_pose_renamed(self, text: str, old: str, new: str) -> str:
        """`text` is any state of this job, such as one that is kept for undoing."""

        def renamed(value: Any) -> Any:
            if isinstance(value, list):
                return [*map(renamed, value)]
            return new if paths.fold(str(value).replace("\\", "/")) == paths.fold(old) else value

        job = copy.deepcopy(before := parsed(self.path, text))
        for settings, key in self._values_of_kind(job, "pose"):
            settings[key] = renamed(settings[key])
        return patched(self.path, text, before, job)

    def next_repair(self, clip: int | None) -> Repair | None:
        return next(repairs(self._data, self.steps, clip), None)

    def repair(self, repair: Repair) -> None:
        self.text = repaired(self.path, self.text, repair)

    def copy_to(self, path: Path) -> JobDocument:
        """An unsaved job whose paths lead to the same files from its own folder."""

        def rebased(value: Any) -> Any:
            if isinstance(value, list):
                return [*map(rebased, value)]
            return paths.relative(paths.resolve(str(value), self.path.parent), path.parent)

        other = JobDocument(path, self.text)
        if path.parent == self.path.parent:
            return other
        with other._editing() as job:
            if self.bank.is_dir():
                job.setdefault("poses", Sources.poses)
            for key in ("delivery" if "delivery" in job else "take", "rig", "mapping", "poses"):
                if key in job:
                    job[key] = rebased(job[key])
            for settings, key in self._values_of_kind(job, "file"):
                settings[key] = rebased(settings[key])
        return other

    @property
    def modified(self) -> bool:
        return self.text != self._saved_text

    def changed_outside(self) -> bool:
        """Whether saving would replace something that this document has not seen."""
        return file_digest(self.path) not in (None, digest(self._saved_data or b""), digest(self._encoded()))

    def save(self, *, overwrite: bool = False) -> None:
        """Edits that cannot be saved go to a recovery file."""
        data, project = self._encoded(), project_for(self.path)
        if not overwrite and self.changed_outside():
            fix = "Open it again and repeat your edits, or choose to overwrite it."
            raise TanneryError("the file changed on disk since it was read", self.path, fix=fix)
        try:
            history.save(project, self.path, data)
        except TanneryError as error:
            recovery = history.save_recovery(project, self.path, lambda _folder: data)
            fix = f"{error.fix or ''} Your version is kept in {recovery}.".lstrip()
            raise TanneryError(error.cause, error.file, error.place, fix) from error
        self._saved_text, self._saved_data = self.text, data

    def _encoded(self) -> bytes:
        """As UTF-8, with the line ends and the mark that the file had."""
        saved = self._saved_data or b""
        if not self.modified:
            return saved
        text = self.text.replace("\n", "\r\n") if "\r\n" in decode_text(saved) else self.text
        return text.encode("utf-8-sig" if saved.startswith(codecs.BOM_UTF8) else "utf-8", "replace")

    def _values_of_kind(self, job: Table, kind: str) -> Iterator[tuple[Table, str]]:
        for table in (job.get("defaults", {}), *job.get("clip", [])):
            listed = [(e.get("step"), e) for e in _listed(table.get("steps")) if isinstance(e, dict)]
            for step, settings in (*listed, *table.items()):
                names = self._settings_of_kind(step_key(str(step)), kind)
                for key in settings if isinstance(settings, dict) else ():
                    if step_key(key) in names:
                        yield settings, key

    def _settings_of_kind(self, step: str, kind: str) -> list[str]:
        if (step, kind) == (EXPORT, "file"):
            return ["folder"]
        settings = self.steps[step].settings.values() if step in self.steps else ()
        return [step_key(setting.name) for setting in settings if setting.kind == kind]

    @contextlib.contextmanager
    def _editing(self) -> Iterator[Table]:
        job = copy.deepcopy(self._data)
        yield job
        text = patched(self.path, self.text, self._data, job)
        if len(text.encode(errors="replace")) + text.count("\n") > MAX_BYTES:
            cause = f"the job would be over the limit of {MAX_BYTES:,} bytes"
            raise TanneryError(cause, self.path, fix="Split it into smaller jobs.")
        self.text = text


def _annotation(table: Table, error: TanneryError | None) -> Annotation:
    frames = None
    with contextlib.suppress(TanneryError):
        frames = frames_of(table.get("frames"))
    return Annotation(" ".join(str(table.get("name", "")).split()), frames, str(table.get("note", "")), error)


def _append(job: Table, clip: Table) -> None:
    """Under a name of its own, since two clips with one file would both fail."""
    taken = {_file_key(str(other.get("name", ""))) for other in job.setdefault("clip", [])}
    names = (f"{clip['name']}_{number}" if number > 1 else clip["name"] for number in itertools.count(1))
    job["clip"].append(clip | {"name": next(name for name in names if _file_key(name) not in taken)})


@functools.lru_cache(maxsize=4096)
def _file_key(name: str) -> str:
    return paths.fold(paths.file_name(name))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
