"""Skin through cloth, and holes, in five outfits on three bodies at rest and walking. Needs bpy.

python benchmarks/outfits.py WARDROBE.blend WALK.bvh FOLDER

FOLDER gets a project, which the next run reuses, and a sheet of each outfit and body: at rest before and
after hiding, then walking. Skin through cloth is red, and a hole is magenta.
"""

from __future__ import annotations

import argparse
import contextlib
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from outfit_judge import VIEWS, Figure, holes, look, picture
from tannery.animation import read_motion, retarget
from tannery.animation.motion import Motion
from tannery.character.part import Part
from tannery.character.workshop import Workshop
from tannery.geometry.skinning import accumulated, rest_matrices, skinned, world_matrices
from tannery.geometry.topology import corner_faces, face_starts
from tannery.geometry.transforms import compose, transform_points
from tannery.geometry.triangulation import triangulate
from tannery.project.project import find_project
from tannery.wolfskin import Library, Solution

CONFIG = (
    '<WolfskinConfig version="1"><Slots><FolderSlot slot="Human">{}</FolderSlot></Slots></WolfskinConfig>'
)
ITEM = '<WolfskinItem version="1" config="Human.config.wsk" slot="{}">{}</WolfskinItem>'
BODY = "Body/Body_MF"
OUTFITS = {
    "Casual": ("Top/Tshirt_F", "Bottom/Jeans_F", "Feet/Shoes_MF"),
    "Skirt": ("Top/Shirt_F", "Bottom/Formal_F", "Feet/Shoes_MF"),
    "Boots": ("Top/Tshirt_M", "Bottom/Jeans_M", "Feet/Boots_MF"),
    "Formal": ("Top/Shirt_M", "Bottom/Formal_M", "Feet/Shoes_MF", "Headwear/Fedora_MF"),
    "Overalls": ("FullSuit/Overalls_MF", "Feet/Boots_MF"),
    "Office": ("Top/Tshirt_F", "Bottom/Formal_F", "Feet/Boots_MF"),
    "Barefoot": ("Top/Shirt_M", "Bottom/Jeans_F", "Hair/Short_MF"),
    "Shirtless": ("Bottom/Formal_M", "Feet/Boots_MF", "Headwear/Fedora_MF"),
    "Weekend": ("Top/Shirt_F", "Bottom/Jeans_M", "Feet/Shoes_MF"),
}
BODIES = {
    "Neutral": {},
    "Heavy": {"Female": 1.0, "Heavy": 1.0},
    "Strong": {"Male": 1.0, "Muscular": 1.0},
    "Stout": {"Male": 1.0, "Heavy": 1.0},
    "Athletic": {"Female": 1.0, "Muscular": 1.0},
}
# Outfits, bodies and seconds into the take: those that hiding was tuned on, and others.
TUNED = list(OUTFITS)[:5], list(BODIES)[:3], (2.0, 2.3, 2.6)
OTHERS = list(OUTFITS)[5:], list(BODIES)[3:], (0.3, 0.55, 0.8)


def prepare(root: Path, wardrobe: Path) -> None:
    """A project with an item for each part, and a slider for each shape, through its map and robe map."""
    shapes = sorted({shape for values in BODIES.values() for shape in values})
    chosen = [word for shape in shapes for word in ("--shape", shape)]
    root.mkdir(parents=True, exist_ok=True)
    for command in (
        ["init", "."],
        ["ingest", str(wardrobe.resolve()), "--to", "characters"],
        ["dmap", "bake", f"characters/{BODY}.gamex.glb", *chosen, "-o", "maps"],
        ["dmap", "bake", "characters/Cages/RobeCage.gamex.glb", *chosen, "--robe", "-o", "robes"],
    ):
        subprocess.run([sys.executable, "-m", "tannery", *command], cwd=root, check=True, capture_output=True)
    parts = {part: part.split("/") for worn in OUTFITS.values() for part in (BODY, *worn)}
    names = sorted({slot for slot, _ in parts.values()})
    slots = [f'<ItemSlot slot="{slot}" skin="{str(slot == "Body").lower()}"/>' for slot in names]
    for shape in shapes:
        maps = f'map="maps/{shape}.dmap" robe="robes/{shape}.dmap"'
        slots.append(f'<SliderSlot slot="{shape}"><DeformationMap {maps}/></SliderSlot>')
    for part, (slot, name) in parts.items():
        version = f'<Version mesh="characters/{part}.gamex.glb"/>'
        (root / f"{name}.item.wsk").write_text(ITEM.format(slot, version))
    (root / "Human.config.wsk").write_text(CONFIG.format("".join(slots)))


def solved(root: Path, outfit: str, body: str) -> Solution:
    worn = (part.split("/") for part in (BODY, *OUTFITS[outfit]))
    sets = [f'<Set slot="{slot}" item="{name}.item.wsk"/>' for slot, name in worn]
    sets += [f'<Set slot="{slot}" value="{value}"/>' for slot, value in BODIES[body].items()]
    dna = root / f"{outfit}_{body}.item.wsk"
    dna.write_text(ITEM.format("Human", "".join(sets)))
    return Library(find_project(root)).solve(dna)


def posed(parts: list[Part], pose: Motion, numbers: dict[bytes, int]) -> Figure:
    """`numbers` tells the skin's faces by their UVs, which neither hiding nor tucking changes."""
    skeleton = pose.skeleton
    joints = accumulated(skeleton.parents, compose(pose.translations[0], pose.rotations[0], skeleton.scales))
    moves = dict(zip(skeleton.joints, joints @ np.linalg.inv(rest_matrices(skeleton)), strict=True))
    corners, owners, faces = [], [], []
    for index, part in enumerate(parts):
        for piece in part.asset.pieces:
            mesh = replace(piece.final_mesh, shapes={}, normals=None)
            triangles = mesh.corner_vertices[triangulate(mesh)]
            points = skinned(mesh, np.array([moves[name] for name in mesh.skin.names])).positions
            corners.append(transform_points(world_matrices(part.asset)[piece.name], points)[triangles])
            owners.append(np.full(len(triangles), index))
            uvs = np.split(next(iter(mesh.uv_sets.values())), face_starts(mesh.face_sizes)[1:])
            own = np.array([numbers.setdefault(face.tobytes(), len(numbers)) for face in uvs])
            faces.append(own[corner_faces(mesh.face_sizes - 2)])
    middle = corners[1].mean(axis=(0, 1)) * (1, 0, 1) + (0, 0.92, 0)
    return Figure(np.concatenate(corners) - middle, np.concatenate(owners), np.concatenate(faces))


@contextlib.contextmanager
def quiet() -> Iterator[None]:
    """Blender reports each render on the process's own output."""
    sys.stdout.flush()
    kept = os.dup(1)
    with Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        try:
            yield
        finally:
            os.dup2(kept, 1)
            os.close(kept)


def judge(
    whole: list[Part], trimmed: list[Part], take: Motion, times: tuple[float, ...], height: int
) -> tuple[np.ndarray, np.ndarray]:
    """By pose, the pixels of the figure, of skin through cloth before and after, and of holes; a sheet."""
    rest = Motion.at_rest(whole[0].asset.skeleton)
    walk = retarget(take, rest).motion
    counts, rows, numbers = [], [], {}
    for pose in (rest, *(walk.pose(round(seconds * walk.fps)) for seconds in times)):
        with quiet():
            before, after = (look(posed(parts, pose, numbers), height) for parts in (whole, trimmed))
        missing = holes(before, after)
        counts.append(
            [flags.sum() for flags in (after.triangles >= 0, before.through, after.through, missing)]
        )
        rows += [picture(after, missing)] if rows else [picture(before), picture(after, missing)]
    return np.array(counts), np.concatenate(rows)


def overview(root: Path, outfits: list[str], bodies: list[str]) -> Image.Image:
    """A row for each body. Each outfit is at rest before and after hiding, and then walking."""

    def cells(outfit: str, body: str) -> list[np.ndarray]:
        rows = np.split(np.asarray(Image.open(root / f"{outfit}_{body}.png")), 2 + len(TUNED[2]))
        return [np.hsplit(rows[row], len(VIEWS))[view] for row, view in ((0, 0), (1, 0), (3, 1))]

    lines = [np.hstack([cell for outfit in outfits for cell in cells(outfit, body)]) for body in bodies]
    return Image.fromarray(np.vstack(lines)).reduce(3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("wardrobe", "walk", "folder"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--height", type=int, default=600, help="of a view, in pixels")
    parser.add_argument("--others", action="store_true", help="outfits and bodies that it was not tuned on")
    parser.add_argument("--outfits", nargs="+", choices=OUTFITS)
    parser.add_argument("--bodies", nargs="+", choices=BODIES)
    options = parser.parse_args()
    outfits, bodies, times = OTHERS if options.others else TUNED
    outfits, bodies = options.outfits or outfits, options.bodies or bodies
    root = options.folder.resolve()
    if not (root / "Human.config.wsk").exists():
        prepare(root, options.wardrobe)
    take, workshop = read_motion(options.walk), Workshop()
    print("| Outfit | Body | Faces removed | Pixels | Through before | After, at rest | Walking | Holes |")
    for outfit in outfits:
        for body in bodies:
            solution = solved(root, outfit, body)
            whole, trimmed = workshop.parts(solution, hiding=False), workshop.parts(solution)
            counts, sheet = judge(whole, trimmed, take, times, options.height)
            Image.fromarray(sheet).save(root / f"{outfit}_{body}.png")
            total, left = (len(parts[0].asset.pieces[0].mesh.face_sizes) for parts in (whole, trimmed))
            pixels, before, after, missing = counts.sum(axis=0)
            figures = (total - left, pixels, before, counts[0, 2], after - counts[0, 2], missing)
            print(
                f"| {outfit} | {body} | " + " | ".join(f"{figure:,}" for figure in figures) + " |", flush=True
            )
    overview(root, outfits, bodies).save(root / "overview.jpg", quality=80)


if __name__ == "__main__":
    main()
