"""A project with a person of three tubes, a shirt, shorts, a hat on a joint, a map and a walk."""

from dataclasses import replace

import numpy as np

from tannery import gamex
from tannery.character.deformation.bake_files import Bakery
from tannery.conformance.samples import floats, material, placed
from tannery.geometry.normals import corner_normals
from tannery.geometry.transforms import from_euler
from tannery.model import Asset, Clip, Lod, Mesh, Piece, Shape, Skeleton, Track, Weights
from tannery.project.project import Project
from tannery.wolfskin import Library

# Name: parent and place. The legs are a metre long.
JOINTS = {
    "root": (-1, (0, 0, 0)),
    "hips": (0, (0, 1, 0)),
    "head": (1, (0, 0.6, 0)),
    "thigh_l": (1, (0.1, 0, 0)),
    "shin_l": (3, (0, -0.5, 0)),
    "foot_l": (4, (0, -0.5, 0)),
    "thigh_r": (1, (-0.1, 0, 0)),
    "shin_r": (6, (0, -0.5, 0)),
    "foot_r": (7, (0, -0.5, 0)),
}
CONFIG = """<WolfskinConfig version="1"><Slots><FolderSlot slot="Human">
  <ItemSlot slot="Body" skin="true"/> <ItemSlot slot="Top"/> <ItemSlot slot="Legwear"/> <ItemSlot slot="Hat"/>
  <SliderSlot slot="Weight" min="-1" max="2">
    <DeformationMap map="Fat.dmap" at="1"/> <BlendShape name="Thin" at="-1"/>
  </SliderSlot>
  <SliderSlot slot="Tall"><BlendShape name="Tall"/></SliderSlot>
  <SliderSlot slot="Toe"><BlendShape name="Toe"/></SliderSlot>
  <SliderSlot slot="Nod"><BonePose joint="head" turn="90 0 0" scale="2"/></SliderSlot>
  <SliderSlot slot="Shins">
    <BonePose joint="foot_l" move="0 -0.3 0"/> <BonePose joint="foot_r" move="0 -0.3 0"/>
  </SliderSlot>
  <SliderSlot slot="Hover"><BonePose joint="hips" move="0 0.2 0"/></SliderSlot>
</FolderSlot></Slots></WolfskinConfig>"""
ITEM = '<WolfskinItem version="1" config="Human.config.wsk" slot="{}">\n{}\n</WolfskinItem>'
SLOTS = {"Body": "Body", "Shirt": "Top", "Vest": "Top", "Shorts": "Legwear", "Hat": "Hat"}


def rig():
    parents, places = zip(*JOINTS.values(), strict=True)
    count = len(JOINTS)
    upright = np.tile([0.0, 0, 0, 1], (count, 1))
    return Skeleton(
        "Rig",
        tuple(JOINTS),
        np.array(parents),
        np.array(places, float),
        upright,
        np.ones((count, 3)),
        np.full(count, 0.1),
    )


def tubes(*specs, around=8):
    """Each has its X, radius, and the height and the joint of each ring."""
    points, corners, uvs, joints = [], [], [], []
    for index, (x, radius, rings) in enumerate(specs):
        for row, column in np.ndindex(len(rings) - 1, around):
            for up, on in ((0, 0), (0, 1), (1, 1), (1, 0)):
                corners.append(len(points) + (row + up) * around + (column + on) % around)
                uvs.append(
                    (
                        (index + 0.1 + 0.8 * (column + on) / around) / len(specs),
                        (row + up + 1) / (len(rings) + 1),
                    )
                )
        for height, joint in rings:
            turns = 2 * np.pi * np.arange(around) / around
            points += [(x + radius * np.cos(turn), height, -radius * np.sin(turn)) for turn in turns]
            joints += [list(JOINTS).index(joint)] * around
    skin = Weights.of(JOINTS, np.arange(len(points)), np.array(joints), np.ones(len(points)))
    sizes = np.full(len(corners) // 4, 4, np.int32)
    mesh = Mesh(floats(points), sizes, np.array(corners, np.int32), uv_sets={"Main": floats(uvs)}, skin=skin)
    return replace(mesh, normals=corner_normals(mesh))


def trunk(radius, low, high, rings):
    return 0, radius, [(y, "head" if y > 1.59 else "hips") for y in np.linspace(low, high, rings)]


def body():
    legs = [
        (x, 0.05, [(0, f"foot_{side}"), (0.5, f"shin_{side}"), (0.95, f"thigh_{side}")])
        for x, side in ((0.1, "l"), (-0.1, "r"))
    ]
    mesh = tubes(trunk(0.2, 1, 1.8, 17), *legs)
    x, y, z = mesh.positions.T
    outward = np.c_[x, 0 * y, z] * np.clip(1 - abs(y - 1.25) / 0.3, 0, 1)[:, None] * (y > 0.99)[:, None]
    shapes = {
        "Fat": outward / 2,
        "Thin": -outward / 4,
        "Tall": np.c_[0 * x, y / 5, 0 * z],
        "Toe": np.outer((y == 0) & (z > 0.04), [0, 0, 0.02]),
        "Smile": np.outer(y > 1.7, [0.01, 0, 0]),
    }
    return replace(mesh, shapes={name: Shape(floats(deltas)) for name, deltas in shapes.items()})


def walk():
    """A crouch on the move, with every joint's translation keyed, as exporters do. The feet stay down."""
    times, bend = floats([0, 0.5, 1]), np.radians([0, 40, 60])
    places = {name: np.tile(floats(place), (3, 1)) for name, (_, place) in JOINTS.items()}
    places["hips"][:, 1:] = np.c_[np.cos(bend), times]
    tracks = [Track("joint", name, "translation", times, values) for name, values in places.items()]
    for joint, angles in (("thigh", -bend), ("shin", 2 * bend), ("foot", -bend)):
        turns = floats(from_euler(np.outer(angles, [1, 0, 0]), "XYZ"))
        tracks += [Track("joint", f"{joint}_{side}", "rotation", times, turns) for side in "lr"]
    tracks.append(Track("joint", "head", "rotation", times[:1], floats([[0, 0, 0, 1]])))
    return Clip("Walk", tuple(tracks))


class Person:
    def __init__(self, root):
        self.root, self.library = root, Library(Project(root))
        (root / "Rig.gamex.glb").write_bytes(gamex.encode(Asset("Rig", skeleton=rig()), root))
        (root / "Human.config.wsk").write_text(CONFIG)
        self.save("Body", body())
        coarse = Piece("Shirt_LOD1", tubes(trunk(0.21, 1, 1.5, 3)), (material("Shirt", 1, 1, 1),))
        self.save("Shirt", tubes(trunk(0.21, 1, 1.5, 11)), lods=(Lod(coarse),))
        self.save("Vest", tubes(trunk(0.21, 1.1, 1.45, 8)))
        self.save("Shorts", tubes((0.1, 0.06, [(0.7, "thigh_l"), (0.9, "thigh_l")])))
        hat = replace(tubes(trunk(0.11, 0, 0.03, 2)), skin=None)
        self.save("Hat", hat, joint="head", transform=placed((0, 0.17, 0), (0, 1, 0), (2, 2, 2)))
        self.walk = self.write(Asset("Walk", clips=(walk(),)))
        self.bake("Fat")

    def write(self, asset):
        path = self.root / f"{asset.name}.gamex.glb"
        bound = replace(asset, skeleton=rig(), skeleton_path=self.root / "Rig.gamex.glb")
        path.write_bytes(gamex.encode(bound, self.root))
        return path

    def save(self, name, mesh, clips=(), **piece):
        self.item(name)
        return self.write(Asset(name, (Piece(name, mesh, (material(name, 1, 1, 1),), **piece),), clips=clips))

    def item(self, name, inside="", attributes=""):
        version = f'<Version mesh="{name}.gamex.glb" {attributes}>{inside}</Version>'
        (self.root / f"{name}.item.wsk").write_text(ITEM.format(SLOTS[name], version))

    def bake(self, shape):
        """Into the map of the slider Weight."""
        bakery = Bakery(self.root / "Body.gamex.glb", 128)
        bakery.write(bakery.shapes([shape]), self.root / "Fat.dmap")

    def dna(self, worn=("Shirt", "Shorts", "Hat"), name="Dna", **sliders):
        lines = [f'<Set slot="{SLOTS[item]}" item="{item}.item.wsk"/>' for item in ("Body", *worn)]
        lines += [f'<Set slot="{slot}" value="{value}"/>' for slot, value in sliders.items()]
        path = self.root / f"{name}.item.wsk"
        path.write_text(ITEM.format("Human", "\n".join(lines)))
        return path

    def solve(self, *worn, **sliders):
        return self.library.solve(self.dna(*worn, **sliders))
