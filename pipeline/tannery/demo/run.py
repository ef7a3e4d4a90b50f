"""Models a cast, exports it, bakes its maps, solves and builds its DNAs, animates one and renders them."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from pathlib import Path

from tannery.animation.bvh_writer import encode_bvh
from tannery.automator import run_jobs
from tannery.character.audit.report import write_report
from tannery.character.audit.running import audit
from tannery.character.build import assemble, write_character
from tannery.character.deformation.bake_files import Bakery
from tannery.character.merging.finishing import finish
from tannery.character.sheet import compose_sheet
from tannery.character.store import Store
from tannery.character.workshop import Workshop
from tannery.dcc_helpers.headless import run_in_blender
from tannery.demo.actor import walk
from tannery.demo.level import LEVEL, write_kit
from tannery.errors import TanneryError
from tannery.project.files import write_atomically
from tannery.project.notifications import notify
from tannery.project.project import Project, create_project
from tannery.tiles.level.exporting import export_level
from tannery.wolfskin import Library

_CONTENT = Path(__file__).with_name("content")
_MAP_SIZE, _ROBE_MAP_SIZE = 192, 64  # ample for so few vertices
_PORTRAIT_SIZE = (360, 540)
_STRIP_HEIGHT = 300
_STRIP_SECONDS = [0.0, 1.05, *(1.9 + 0.14 * step for step in range(7)), 5.4]


def _tell(step: str) -> None:
    notify("info", step)


def run_demo(folder: Path, render: bool, say: Callable[[str], object] = _tell) -> None:
    """Running it again keeps every source file that is there, with its edits, and builds from those."""
    if folder.is_file() or (folder.is_dir() and any(folder.iterdir()) and not _is_demo(folder)):
        raise TanneryError("this is neither empty nor a demo project", folder, fix="Name a new folder.")
    _add_missing(_CONTENT, folder)
    project = create_project(folder)
    say("Modelling the cast in Blender and exporting it...")
    with tempfile.TemporaryDirectory(prefix="tannery-") as scratch:
        create_project(made := Path(scratch).resolve())
        run_in_blender("model_demo", folder, project=made)
        say("Baking the body's shapes into deformation maps...")
        _bake_maps(made)
        write_kit(Project(made))
        _add_missing(made, folder)
    library, workshop = Library(project), Workshop(store=Store.of_user())
    builds = {}
    for dna in sorted(project.root.glob("dna/*.item.wsk")):
        solution = library.solve(dna)
        character = assemble(dna, solution, workshop=workshop)
        builds[character.name] = write_character(
            project, character, folder / "build" / f"{character.name}.glb"
        )[0]
        say(f"Built {character.name}: {', '.join(piece.name for piece in character.pieces)}")
    say("Retargeting and adjusting a walk...")
    walker = _animate(library, workshop)
    say("Exporting a level of triles...")
    export_level(project, project.root / LEVEL, folder / "build" / "levels" / "Islands.glb")
    if render:
        say("Auditing a character...")
        write_report(project, audit(library, _first_dna(project)), folder / "build" / "audit.html")
        say("Rendering the contact sheet...")
        with tempfile.TemporaryDirectory(prefix="tannery-") as scratch:
            pictures = {name: Path(scratch, f"{index}.png") for index, name in enumerate(builds)}
            characters, size = list(builds.values()), _PORTRAIT_SIZE
            run_in_blender(
                "render_demo", folder, characters=characters, pictures=list(pictures.values()), size=size
            )
            write_atomically(folder / "contact_sheet.png", compose_sheet(list(pictures.items()), size, 4))
            strip = Path(scratch, "strip.png")
            run_in_blender(
                "render_walk",
                folder,
                character=walker,
                picture=strip,
                seconds=_STRIP_SECONDS,
                height=_STRIP_HEIGHT,
            )
            write_atomically(folder / "walk.png", strip.read_bytes())


def _bake_maps(root: Path) -> None:
    sculpts = root / "characters" / "Sculpts"
    for bakery, output in (
        (Bakery(sculpts / "Physiques_MF.gamex.glb", _MAP_SIZE), root / "maps"),
        (Bakery(sculpts / "RobeCage_MF.gamex.glb", _ROBE_MAP_SIZE, robe=True), root / "maps" / "robe"),
    ):
        bakery.write(bakery.shapes(), output, several=True)


def _animate(library: Library, workshop: Workshop) -> Path:
    """Runs the job on a generated take, and builds a character that plays its clips, merged and not."""
    project = library.project
    if not (take := project.root / "mocap" / "deliveries" / "Walk.bvh").exists():
        write_atomically(take, encode_bvh(walk()))
    clips = run_jobs(project.root / "mocap", workers=1).clips
    for error in (clip.error for clip in clips if clip.error):
        raise error
    dna = _first_dna(project)
    files = [path for clip in clips for path in clip.outputs]
    character = assemble(dna, library.solve(dna), files, workshop=workshop)
    build, name = project.root / "build", f"{character.name}.glb"
    write_character(project, finish(character, project.settings, merge=True), build / "merged" / name)
    return write_character(project, character, build / "animated" / name)[0]


def _first_dna(project: Project) -> Path:
    return min(project.root.glob("dna/*.item.wsk"))


def _is_demo(folder: Path) -> bool:
    marker = folder / "README.md"
    return marker.is_file() and marker.read_bytes().startswith(b"# Tannery demo")


def _add_missing(source: Path, folder: Path) -> None:
    # The README goes first: it is what marks a half-made folder as ours.
    for file in sorted(source.rglob("*"), key=lambda file: file.name != "README.md"):
        target = folder / file.relative_to(source)
        if file.is_file() and not target.exists():
            write_atomically(target, file.read_bytes())
