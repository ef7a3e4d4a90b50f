"""Reads and solves what is to be shown. It may run on any thread, and changes nothing that is on show."""

from __future__ import annotations

import time
from dataclasses import dataclass, field, replace
from pathlib import Path

from tannery import gamex
from tannery.character.part import Part
from tannery.character.thumbnails import item_subject
from tannery.errors import TanneryError
from tannery.project.files import require_file
from tannery.project.project import project_for
from tannery.stage.scene.costume import Costume, nodes_of, textures_of
from tannery.stage.scene.form import Form
from tannery.stage.scene.repertoire import Repertoire
from tannery.stage.scene.stock import Stock
from tannery.wolfskin import Library, Solution, SolvedMesh
from tannery.wolfskin.dna_list import Entry, name_of
from tannery.wolfskin.list_reader import read_list
from tannery.wolfskin.reader import ITEM_TAG, LIST_TAG

_ASSET_ENDINGS = (".glb", ".gltf")
_SHOWN = "Name an asset, a glTF file, an item, a DNA or a list."


@dataclass(frozen=True, eq=False)
class Member:
    costume: Costume
    form: Form
    clips: Repertoire
    list_path: Path | None = None
    replaces: int | None = None  # an actor's id
    read_at: float = 0.0  # the time just before its files were read


@dataclass(eq=False)
class Prepared:
    members: list[Member] = field(default_factory=list)
    errors: list[TanneryError] = field(default_factory=list)  # one for each that could not be prepared


def library_for(library: Library, path: Path) -> Library:
    """A file of another project is solved in its own."""
    return library if library.project.contains(path) else Library(project_for(path))


def list_entries(library: Library, path: Path) -> list[Entry] | None:
    """None for a file that is one thing to show."""
    if path.suffix.lower() not in (*_ASSET_ENDINGS, ".wsk"):
        raise TanneryError("the Stage cannot show this kind of file", path, fix=_SHOWN)
    require_file(path, gamex.MAX_FILE_BYTES)
    if path.suffix.lower() != ".wsk" or (tag := library.snapshot().root(path).tag) == ITEM_TAG:
        return None
    if tag != LIST_TAG:
        raise TanneryError(f"a <{tag}> has nothing to show", path, fix=_SHOWN)
    if not (entries := read_list(library, path).approved):
        raise TanneryError("the list has no DNA", path, fix="Add some with 'tannery generate'.")
    return entries


def member_of(stock: Stock, library: Library, path: Path, solution: Solution | None = None) -> Member:
    began = time.time()
    with stock.lock:
        if path.suffix.lower() == ".wsk":
            costume = _solved(stock, path, solution or _solution(library, path))
        else:
            costume = _plain(stock, path)
        form = Form(costume, {})
        return Member(costume, form, Repertoire(stock, costume, form.skeleton), read_at=began)


def _solution(library: Library, path: Path) -> Solution:
    solution = library.solve(path)
    if solution.meshes:
        return solution
    # An item that is not for the config's defaults, such as a woman's top where the default is a man.
    meshes = enumerate(item_subject(library, path).meshes)
    slots = {mesh.slot or f"Part{number + 1}": mesh for number, mesh in meshes}
    return replace(solution, meshes={slot: replace(mesh, slot=slot) for slot, mesh in slots.items()})


def _solved(stock: Stock, path: Path, solution: Solution) -> Costume:
    figure, fitted = stock.workshop.fitted(solution)
    parts = [
        Part(mesh, fit.follower.asset) for mesh, fit in zip(solution.meshes.values(), fitted, strict=True)
    ]
    nodes = nodes_of(stock, parts, figure.skeleton, fitted)
    if not any(node.levels for node in nodes):
        raise TanneryError("it shows no mesh", path, fix="Open a DNA that uses it.")
    return Costume(
        path, name_of(path), parts, nodes, figure.skeleton, solution, figure, textures_of(stock, parts)
    )


def _plain(stock: Stock, path: Path) -> Costume:
    asset = stock.workshop.shelf.read(path)
    parts = [Part(SolvedMesh("", path), asset)]
    nodes = nodes_of(stock, parts, asset.skeleton, [None])
    if not any(node.levels for node in nodes):
        fix = "To see a clip, open a character that has its skeleton, and play it there."
        raise TanneryError("it holds no mesh", path, fix=fix)
    name = gamex.asset_name(path) if gamex.is_gamex_name(path) else path.stem
    return Costume(path, name, parts, nodes, asset.skeleton, None, None, textures_of(stock, parts))
