"""The bar that plays clips: on the selection, or on everyone if nothing is selected."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from qtpy.QtCore import QSignalBlocker, QSize, Qt
from qtpy.QtGui import QAction
from qtpy.QtWidgets import QComboBox, QHBoxLayout, QSlider, QToolButton, QWidget

from tannery.animation.clips import to_clip
from tannery.errors import TanneryError, as_tannery_error
from tannery.model import Clip, Skeleton
from tannery.project.notifications import notify
from tannery.stage.actor import Actor
from tannery.stage.conducting import Conductor
from tannery.stage.opening import TAKES
from tannery.stage.performing import Take, fitted, read_any
from tannery.ui import theme, widgets
from tannery.ui.guarding import guarded
from tannery.ui.tasks import Task

if TYPE_CHECKING:
    from tannery.stage.window import StageWindow

NO_CLIP = "No clip"
_SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0)
_STEP_SECONDS = 1 / 30


class Transport(QWidget):
    def __init__(self, window: StageWindow) -> None:
        super().__init__()
        self._window, self._player = window, window.player
        self._takes: list[Take] = []  # those that were played, to choose again
        self._entries: list[str | Take | None] = []
        self._icons = {True: theme.icon("pause"), False: theme.icon("play")}
        add = partial(window.add_action, menu="Animation")
        self.play_action = add("Play or Pause", self._toggle, "play", "", "Space")
        self._moves = [
            add("Go to Start", partial(self._seek, 0.0), "skip_previous", "", "Home"),
            add("Step Back", partial(self._step, -1), "step_backward", "", ","),
            self.play_action,
            add("Step Forward", partial(self._step, 1), "step_forward", "", "."),
        ]
        self.loop_action = add("Loop", self._set_loop, "repeat", "Start again at the end", "L")
        self.loop_action.setCheckable(True)
        self.loop_action.setChecked(True)
        window.menus["Animation"].addSeparator()
        tip = "Play any clip or mocap take. It is retargeted if it is of another skeleton"
        self._take_action = add("Play a Take...", self._ask_for_take, "filmstrip", tip, "Ctrl+T")
        self.clips, self.speed = QComboBox(), QComboBox()
        self.clips.setToolTip("The clip that the selection plays; or everyone, if nothing is selected")
        self.clips.setMinimumContentsLength(13)
        self.clips.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.clips.activated.connect(guarded(self._choose))
        self.speed.addItems([f"{speed:g}\N{MULTIPLICATION SIGN}" for speed in _SPEEDS])
        self.speed.setCurrentIndex(_SPEEDS.index(1))
        self.speed.setToolTip("Speed")
        self.speed.currentIndexChanged.connect(guarded(self._set_speed))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setToolTip("Drag to go through the clip")
        self.slider.setSingleStep(round(1000 * _STEP_SECONDS))
        self.slider.setPageStep(500)
        self.slider.setMinimumWidth(theme.lines(5))
        self.slider.valueChanged.connect(guarded(self._scrub))
        self.time = widgets.label(tone="muted")
        self.time.setMinimumWidth(self.fontMetrics().horizontalAdvance("00.00 / 00.00 s"))
        self.time.setAlignment(Qt.AlignmentFlag.AlignCenter)
        row = QHBoxLayout(self)
        row.setContentsMargins(*map(theme.lines, (0.5, 0.3, 0.3, 0.3)))
        row.setSpacing(theme.lines(0.2))
        row.addWidget(self.clips)
        row.addWidget(_button(self._take_action))
        row.addSpacing(theme.lines(0.6))
        for action in self._moves:
            row.addWidget(_button(action))
        row.addWidget(self.slider, 1)
        for widget in (self.time, _button(self.loop_action), self.speed):
            row.addWidget(widget)
        window.changed.connect(guarded(self._show_state))
        self._player.state_changed.connect(guarded(self._show_state))
        self._player.moved.connect(guarded(self._show_time))
        self._show_state()

    def show_settings(self, loop: bool, speed: float) -> None:
        """That were chosen elsewhere."""
        self.loop_action.setChecked(loop)
        blocker = QSignalBlocker(self.speed)
        self.speed.setCurrentIndex(_SPEEDS.index(min(_SPEEDS, key=lambda each: abs(each - speed))))
        blocker.unblock()

    def take_named(self, name: str) -> Take | None:
        return next((take for take in self._takes if take.name == name), None)

    def play_clip(self, name: str) -> Task:
        actors = self._not_conducted([actor for actor in self._subjects() if name in actor.clips], name)
        clips = {actor: actor.clips for actor in actors}
        return self._window.run(
            f"Reading {name}",
            lambda task: {actor: clips[actor][name] for actor in task.track(actors, "Fitting the clip")},
            self._play,
        )

    def play_take(self, path: Path, clip: str | None = None) -> Task:
        if not (actors := [actor for actor in self._subjects() if actor.skeleton]):
            raise TanneryError("there is no character to play it", path, fix="Open or select one first.")

        def fit(task: Task) -> tuple[dict[Actor, Clip], list[Take]]:
            (take, found), clips = read_any(Take(path, clip)), dict[Skeleton | None, Clip]()
            refusals = []
            for actor in task.track(actors, "Retargeting"):
                try:
                    if actor.skeleton not in clips:
                        clips[actor.skeleton] = replace(to_clip(fitted(take, actor)), name=found[0].name)
                except TanneryError as error:
                    refusals.append(as_tannery_error(error, path, "played"))
            if not clips:
                raise refusals[0]
            # A dog on the Stage does not keep the people from playing it.
            for refusal in dict.fromkeys(map(str, refusals)):
                notify("warning", refusal)
            return {actor: clips[actor.skeleton] for actor in actors if actor.skeleton in clips}, found

        def play(clips: dict[Actor, Clip], found: list[Take]) -> None:
            self._takes = list(dict.fromkeys([*self._takes, *found]))
            self._play({actor: clips[actor] for actor in self._not_conducted(list(clips), found[0])})

        return self._window.run(f"Reading {path.name}", fit, lambda made: play(*made))

    def _subjects(self) -> list[Actor]:
        world, compared = self._window.world, self._window.comparison.actors
        chosen = world.selection or [actor for actor in world.actors if not actor.crowd_pose]
        # Two who are compared keep in step.
        return list(dict.fromkeys(chosen + compared * any(actor in compared for actor in chosen)))

    def _timed(self) -> list[Actor]:
        return [actor for actor in self._subjects() if actor.clip]

    def _conductor(self) -> Conductor | None:
        """A comparison is this window's own, and has the bar while it lasts."""
        return None if self._window.comparison.actors else self._player.conductor

    def _not_conducted(self, actors: list[Actor], what: str | Take | None) -> list[Actor]:
        """Hands the others' order to their conductor."""
        if (conductor := self._player.conductor) and (led := [actor for actor in actors if actor.is_led]):
            conductor.play(led, what)
        return [actor for actor in actors if not actor.is_led]

    def _play(self, clips: dict[Actor, Clip]) -> None:
        if not clips and self._conductor():
            return
        for actor, clip in clips.items():
            actor.play(clip, self.loop_action.isChecked())
        self._resume()

    def _ask_for_take(self) -> None:
        for path in self._window.opener.ask("Play a Take", TAKES):
            self.play_take(path)

    def _choose(self) -> None:
        entry = self._entries[self.clips.currentIndex()]
        if entry is None:
            for actor in self._not_conducted(self._subjects(), None):
                self._player.runners.stop(actor)
            self._player.refresh()
        elif isinstance(entry, Take):
            self.play_take(entry.path, entry.clip)
        elif any(entry in actor.clips for actor in self._subjects()):
            self.play_clip(entry)

    def _toggle(self) -> None:
        if self._player.is_ticking:
            self._pause()
            return
        if self._conductor() and (timed := self._timed()) and not any(one.is_playing for one in timed):
            self._seek(0.0)
        for actor in self._timed():
            actor.time *= actor.is_playing or actor.is_led
        self._resume()

    def _resume(self) -> None:
        if conductor := self._conductor():
            conductor.resume()
        self._player.play()

    def _pause(self) -> None:
        if conductor := self._conductor():
            conductor.hold_still()
        self._player.pause()

    def _seek(self, seconds: float) -> None:
        for actor in self._timed():
            actor.time = min(max(seconds, 0.0), actor.duration)
        if (conductor := self._conductor()) and (timed := self._timed()):
            conductor.seek(max(actor.time for actor in timed))
        self._player.refresh()

    def _step(self, frames: int) -> None:
        self._pause()
        if timed := self._timed():
            self._seek(timed[0].time + frames * _STEP_SECONDS)

    def _scrub(self) -> None:
        seconds = self.slider.value() / 1000
        self._pause()
        self._seek(seconds)

    def _set_loop(self) -> None:
        if conductor := self._conductor():
            conductor.set_loop(self.loop_action.isChecked())
        for actor in self._window.world.actors:
            actor.loop = self.loop_action.isChecked() and actor not in self._player.runners.courses
        self._player.refresh()

    def _set_speed(self) -> None:
        self._player.speed = _SPEEDS[self.speed.currentIndex()]
        if conductor := self._conductor():
            conductor.set_speed(self._player.speed)

    def _show_state(self) -> None:
        subjects, timed = self._subjects(), self._timed()
        rigged = any(actor.skeleton for actor in subjects)
        entries: list[str | Take | None] = [None, *sorted({name for one in subjects for name in one.clips})]
        entries += self._takes * rigged
        playing = timed[0].clip.name if timed and timed[0].clip else NO_CLIP
        names = [each.name if isinstance(each, Take) else each or NO_CLIP for each in entries]
        if playing not in names:
            entries, names = [*entries, playing], [*names, playing]
        if entries != self._entries:
            self._entries = entries
            self.clips.clear()
            self.clips.addItems(names)
        self.clips.setCurrentIndex(names.index(playing))
        self.clips.setEnabled(len(entries) > 1 or rigged)
        self._take_action.setEnabled(rigged)
        for each in self._moves:
            each.setEnabled(bool(timed))
        self.slider.setEnabled(bool(timed))
        self.play_action.setEnabled(any(actor.clip for actor in self._window.world.actors))
        self.play_action.setIcon(self._icons[self._player.is_ticking])
        self._show_time()

    def _show_time(self) -> None:
        time, duration = next(((actor.time, actor.duration) for actor in self._timed()), (0.0, 0.0))
        blocker = QSignalBlocker(self.slider)
        self.slider.setMaximum(round(duration * 1000))
        self.slider.setValue(round(time * 1000))
        blocker.unblock()
        self.time.setText(f"{time:.2f} / {duration:.2f} s")


def _button(action: QAction) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    button.setAutoRaise(True)
    button.setIconSize(QSize(1, 1) * theme.lines(1.25))
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return button
