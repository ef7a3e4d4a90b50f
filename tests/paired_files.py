"""A project in which a glove covers the end of a sleeve."""

from dataclasses import replace

import numpy as np

from tannery import gamex
from tannery.conformance import samples
from tannery.model import Asset, ColorSet, Weights

CONFIG = """<WolfskinConfig version="1">
<Slots><FolderSlot slot="Human"><ItemSlot slot="Top"/><ItemSlot slot="Hands"/></FolderSlot></Slots>
<Regions><Region name="Wrist"/></Regions></WolfskinConfig>"""
ITEM = '<WolfskinItem version="1" config="Test.config.wsk" slot="{}">\n{}\n</WolfskinItem>'


def marked_sleeve(around=6, along=4):
    """One metre high. Its lower half is the first material, the group "Cuff" and red in "Marks"."""
    mesh = samples.sleeve(around, along)
    low = mesh.positions[:, 1] <= 0.5
    rows = np.flatnonzero(low)
    colors = np.where(low[:, None], [0.9, 0.1, 0, 1], 1).astype(np.float32)
    cuff = Weights.of(["Cuff"], rows, np.zeros(len(rows), int), np.ones(len(rows)))
    return replace(mesh, groups=cuff, color_sets={"Marks": ColorSet(colors, "vertex")})


class Dresser:
    def __init__(self, root):
        self.root, self.dna = root, root / "Dna.item.wsk"
        self.save(Asset("Rig", skeleton=samples.skeleton()))
        self.save(samples.prop("Glove"))
        self.sleeve(mesh=marked_sleeve())
        (root / "Test.config.wsk").write_text(CONFIG)

    def save(self, asset):
        path = self.root / f"{asset.name}.gamex.glb"
        path.write_bytes(gamex.encode(asset, self.root))
        return path

    def sleeve(self, **changes):
        asset = samples.sleeve_part(self.root / "Rig.gamex.glb")
        return self.save(replace(asset, pieces=(replace(asset.pieces[0], **changes),)))

    def dress(self, faces='below="0.5"', top="Sleeve", gloves=True):
        """Returns the DNA."""
        subparts = {"Top": (top, f'layer="1" {faces}'), "Hands": ("Glove", 'layer="2"')}
        for slot, (mesh, rest) in subparts.items():
            body = f'<Version mesh="{mesh}.gamex.glb">\n<Subpart region="Wrist" {rest}/></Version>'
            (self.root / f"{slot}.item.wsk").write_text(ITEM.format(slot, body))
        worn = (f'<Set slot="{slot}" item="{slot}.item.wsk"/>' for slot in list(subparts)[: 1 + gloves])
        self.dna.write_text(ITEM.format("Human", "".join(worn)))
        return self.dna
