"""Projects of turned shapes that cut each other in known ways, and following an audit's advice."""

import re
from dataclasses import replace

import numpy as np

from tannery import gamex
from tannery.character.audit.running import audit
from tannery.conformance.samples import floats
from tannery.geometry.transforms import from_euler
from tannery.model import Asset, Clip, Material, Mesh, Piece, Skeleton, Track, Weights
from tannery.project.project import Project
from tannery.wolfskin import Library

JOINTS = ("hips", "chest", "head", "arm", "forearm", "hand", "thigh")
ITEM = '<WolfskinItem version="1" config="Human.config.wsk" slot="{}">\n{}\n</WolfskinItem>\n'
CONFIG = """<WolfskinConfig version="1"><Slots><FolderSlot slot="Human">
<ItemSlot slot="Body" skin="true"/><ItemSlot slot="Over"/><ItemSlot slot="Under"/><ItemSlot slot="Coat"/>
<SliderSlot slot="Chest"><BonePose joint="chest" scale="1.2"/></SliderSlot>
<SliderSlot slot="Head"><BonePose joint="head" scale="1.2"/></SliderSlot>
</FolderSlot></Slots>
<Rules><Bonus slot="Under" tag="Full" points="1"/></Rules></WolfskinConfig>"""


def rig():
    count = len(JOINTS)
    places = np.array([(0, 1, 0), (0, 0.2, 0), (0, 0.4, 0), (0.2, 0.2, 0), *[(0, -0.1, 0)] * 3])
    upright, parents = np.tile([0.0, 0, 0, 1], (count, 1)), np.array([-1, 0, 1, 1, 3, 4, 0])
    return Skeleton("Rig", JOINTS, parents, places, upright, np.ones((count, 3)), np.full(count, 0.1))


def turned(profile, joint="chest", x=0.0, z=0.0, around=24):
    """`profile` has (height, radius) from the bottom up. `joint` may be a function of the height."""
    heights, radii = np.array(profile, float).T[..., None]
    turns = 2 * np.pi * np.arange(around) / around
    points = np.stack([x + radii * np.cos(turns), heights + 0 * turns, z - radii * np.sin(turns)], axis=2)
    grid = np.arange(len(profile) * around, dtype=np.int32).reshape(-1, around)
    onward = np.roll(grid, -1, axis=1)
    corners = np.stack([grid[:-1], onward[:-1], onward[1:], grid[1:]], axis=2).ravel()
    points = floats(points.reshape(-1, 3))
    joints = [JOINTS.index(joint(y) if callable(joint) else joint) for y in points[:, 1]]
    skin = Weights.of(JOINTS, grid.ravel(), np.array(joints), np.ones(grid.size))
    sizes = np.full(len(corners) // 4, 4, np.int32)
    return Mesh(points, sizes, corners, uv_sets={"Main": points[corners, :2]}, skin=skin)


def tube(low, high, radius, **options):
    return turned([(y, radius) for y in np.linspace(low, high, round((high - low) / 0.05) + 1)], **options)


def bulging(radius=0.07, **options):
    """From 0.9 to 1.3 m. From 1.15 to 1.25 m it is wider than `radius` + 0.01."""
    widths = {0.9: 0, 1.0: 0, 1.1: 0, 1.14: 0, 1.16: 0.02, 1.24: 0.02, 1.26: 0, 1.3: 0}
    return turned([(y, radius + more) for y, more in widths.items()], **options)


def clip(joint, path, values, name="Move"):
    """At 30 frames a second. Rotations are given as angles."""
    values = from_euler(np.array(values), "XYZ") if path == "rotation" else values
    track = Track("joint", joint, path, floats(np.arange(len(values)) / 30), floats(values))
    return Asset(name, (), rig(), clips=(Clip(name, (track,)),))


class Tailor:
    """The body is a tube 5 cm in radius. A Vest bulges through a Shirt, and a Coat covers both."""

    def __init__(self, root):
        self.root, self.library = root, Library(Project(root))
        self.slots = {}
        (root / "Rig.gamex.glb").write_bytes(gamex.encode(Asset("Rig", skeleton=rig()), root))
        (root / "Human.config.wsk").write_text(CONFIG)
        body = tube(0.4, 1.7, 0.05, joint=lambda y: "head" if y > 1.56 else "chest")
        self.part("Body", "Body", body, attributes='hiding="false"')
        self.part("Vest", "Under", bulging())
        self.part("Shirt", "Over", tube(1, 1.5, 0.08))
        self.part("Coat", "Coat", tube(0.9, 1.5, 0.12))

    def write(self, asset):
        path = self.root / f"{asset.name}.gamex.glb"
        bound = replace(asset, skeleton=rig(), skeleton_path=self.root / "Rig.gamex.glb")
        path.write_bytes(gamex.encode(bound, self.root))
        return path

    def part(self, name, slot, *meshes, material=None, attributes=""):
        materials = (material or Material("Plain"),)
        self.write(
            Asset(name, tuple(Piece(f"{name}{at}", mesh, materials) for at, mesh in enumerate(meshes)))
        )
        self.item(name, slot, f'<Version mesh="{name}.gamex.glb" {attributes}/>')

    def item(self, name, slot, *versions):
        self.slots[name] = slot
        (self.root / f"{name}.item.wsk").write_text(ITEM.format(slot, "\n".join(versions)))

    def dna(self, *worn, name="Dna", body="Body", **sliders):
        lines = [f'<Set slot="{self.slots[item]}" item="{item}.item.wsk"/>' for item in (body, *worn) if item]
        lines += [f'<Set slot="{slot}" value="{value}"/>' for slot, value in sliders.items()]
        path = self.root / f"{name}.item.wsk"
        path.write_text(ITEM.format("Human", "\n".join(lines)), "utf-8")
        return path

    def audit(self, *worn, clips=(), body="Body", **options):
        return audit(self.library, self.dna(*worn, body=body), clips, **options)


def listed(root, dnas):
    lines = "".join(f'<Dna item="{dna.name.replace("&", "&amp;")}"/>\n' for dna in dnas)
    path = root / "Crowd.list.wsk"
    path.write_text(f'<WolfskinList version="1" config="Human.config.wsk">\n{lines}</WolfskinList>', "utf-8")
    return path


def pairs(done):
    return [(finding.inner.name, finding.outer.name) for finding in done.findings]


def follow(remedy):
    """As someone with a text editor would. No line moves."""
    for edit in remedy.edits:
        lines = edit.file.read_text("utf-8").split("\n")
        if edit.line is None:
            text, end = "\n".join(lines), f"</{edit.into}>"
            if end not in text:
                text = text.replace("</WolfskinConfig>", f"<{edit.into}>{end}</WolfskinConfig>")
            lines = [text.replace(end, edit.markup + end)]
        elif edit.action == "remove":
            lines[edit.line - 1] = lines[edit.line - 1].replace(edit.markup, "")
        elif edit.action == "tag":
            line = lines[edit.line - 1]
            line = line if "tags=" in line else line.replace("<Version", '<Version tags=""')
            lines[edit.line - 1] = line.replace('tags="', f'tags="{edit.markup} ')
        else:
            line = re.sub(r"(<Version[^>]*)/>", r"\1></Version>", lines[edit.line - 1])
            lines[edit.line - 1] = line.replace("</Version>", f"{edit.markup}</Version>")
        edit.file.write_text("\n".join(lines), "utf-8")
