"""The clips that a take suggests, and a first job that makes them."""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import Path

from tannery.animation.motion import Motion
from tannery.animation.suggestions import Suggestion, suggest_ranges
from tannery.automator.job import VERSION
from tannery.automator.takes import frame_range

_TURNS_IN = 45  # degrees


def suggested_clips(take: Motion) -> list[Suggestion]:
    """In the take file's own frame numbers."""
    shift = frame_range(take)[0]
    return [replace(one, first=one.first + shift, last=one.last + shift) for one in suggest_ranges(take)]


def suggested_steps(clip: Suggestion) -> dict[str, object]:
    """The keys of a clip that needs more than the usual steps. A setting's is STEP.SETTING."""
    if clip.kind == "turn":
        return {"steps": ["centre", "turn_to", "lock_feet"], "turn_to.degrees": neat_turn(clip.degrees)}
    if clip.kind == "cycle":
        return {"steps": ["lock_feet", "close_loop", "centre"], "centre.by": "travel"}
    return {}


def neat_turn(degrees: float) -> int:
    return round(degrees / _TURNS_IN) * _TURNS_IN


def starter_job(take: Path, clips: list[Suggestion], sources: dict[str, object]) -> str:
    """`sources` are the keys at the top of the job; those that are None are left out."""
    ending = "bvh" if take.suffix.lower() == ".bvh" else "gamex.glb"
    lines = [f"version = {VERSION}"]
    lines += [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in sources.items() if value]
    lines += ['# rig = "rigs/Human"  # moves the take onto the newest version of this skeleton', ""]
    lines += ["[defaults]  # 'tannery steps' lists every step and its settings"]
    lines += [
        'steps = ["centre", "lock_feet"]',
        f'export = {{ folder = "clips/{{job}}", format = "{ending}" }}',
    ]
    if not clips:
        lines += ["", "[[clip]]  # no ranges were found, so this is the whole take", 'name = "All"']
    for clip in clips:
        lines += ["", "[[clip]]", f'name = "{clip.name}"']
        lines += [
            f"frames = [{clip.first}, {clip.last}]  # {round(clip.degrees)} degrees, {clip.metres:.2f} m"
        ]
        lines += [f"{key} = {json.dumps(value)}" for key, value in suggested_steps(clip).items()]
    return "\n".join(lines) + "\n"
