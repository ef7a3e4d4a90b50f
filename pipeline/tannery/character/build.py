"""Joins a solved DNA's parts into one engine-ready file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tannery import gamex
from tannery.assets.clip_shares import clips_of, for_piece, joined_clips
from tannery.character.conversion import converted
from tannery.character.store import Store
from tannery.character.workshop import Workshop
from tannery.errors import TanneryError
from tannery.model import Asset, Clip, Piece
from tannery.model.asset import UniqueNames
from tannery.project import history
from tannery.project.notifications import notify
from tannery.project.project import Project
from tannery.wolfskin import Solution


def assemble(
    dna: Path,
    solution: Solution,
    clip_files: Sequence[Path] = (),
    *,
    morphs: Sequence[str] = (),
    hiding: bool = True,
    workshop: Workshop | None = None,
) -> Asset:
    """Every part as `Workshop.parts` has it, in one asset with its images inside."""
    if not solution.meshes:
        raise TanneryError("it shows no mesh", dna, fix="See why with 'tannery solve --explain'.")
    workshop = workshop or Workshop(store=Store.of_user())
    parts = [(part.solved.path, part.asset) for part in workshop.parts(solution, morphs, hiding)]
    parts += zip(clip_files, workshop.clips(solution, clip_files), strict=True)
    skeleton = next((part.skeleton for _, part in parts if part.skeleton), None)
    pieces: dict[str, Piece] = {}
    # Engines find nodes by name, so a mesh does not take a joint's.
    unique = UniqueNames((*skeleton.joints, skeleton.name) if skeleton else ())
    clips: list[Clip] = []
    clip_homes: dict[str, Path] = {}
    for path, part in parts:
        names: dict[str | None, str] = {}
        for piece in part.pieces:
            renamed = piece.with_levels(lambda level: replace(level, name=unique.take(level.name)))
            names[piece.name] = renamed.name
            pieces[renamed.name] = replace(renamed, parent=names.get(piece.parent))
            clips += [for_piece(clip, names[piece.name]) for clip in clips_of(part, piece.name)]
        for clip in clips_of(part, None):
            if clip.name not in clip_homes:
                clips.append(clip)
            if (home := clip_homes.setdefault(clip.name, path)) != path:
                notify("warning", f"{path}: its clip '{clip.name}' is left out, since {home} has one too.")
    name = re.sub(r"(\.item)?\.wsk$", "", dna.name, flags=re.IGNORECASE)
    return Asset(name, tuple(pieces.values()), skeleton, clips=joined_clips(clips))


def write_character(project: Project, character: Asset, output: Path, overwrite: bool = False) -> list[Path]:
    """The files written: for USD, textures too."""
    ending = output.suffix.lower()
    if gamex.is_gamex_name(output):
        raise TanneryError("a build is not a source asset", output, fix="Name it without '.gamex'.")
    if ending == ".glb":
        files = {output: gamex.encode(character, output.parent, with_source=False)}
    else:
        notify("info", f"Converting to {ending} in Blender...")
        files = converted(character, output)
    history.save_generated(project, files, overwrite)
    return list(files)
