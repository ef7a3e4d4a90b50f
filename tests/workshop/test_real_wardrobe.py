import numpy as np
import pytest

from judges import assert_valid
from tannery import gamex
from wardrobe_project import Wardrobe


def test_a_dressed_body_with_a_slider_as_morph_targets(wardrobe, root, cli):
    studio, output = Wardrobe(wardrobe / "characters", root, map_size=256), root / "Out.glb"
    dna = studio.dna("Tshirt_F", "Shoes_MF", Weight=0.5, Sex=-1, Legs=1)
    cli("build", dna, "-o", output, "--morph", "Weight")
    assert_valid(output)
    character, whole = (gamex.read(path).asset for path in (output, studio.meshes["Body_MF"]))
    body, shirt, shoes = (piece.mesh for piece in character.pieces)
    assert body.triangle_count < 0.85 * whole.pieces[0].mesh.triangle_count
    assert "ChinWide" in body.shapes and not {"Thin", "Female", "Male"} & body.shapes.keys()
    assert {name: shape.weight for name, shape in shirt.shapes.items()} == {
        "Weight_min": 0,
        "Weight_max": 0.5,
    }
    assert np.linalg.norm(shirt.shapes["Weight_max"].deltas, axis=1).max() == pytest.approx(0.02, abs=0.012)
    stored = gamex.read(studio.meshes["Shoes_MF"]).asset.pieces[0].mesh
    assert shoes.positions[:, 1].min() == pytest.approx(stored.positions[:, 1].min(), abs=0.005)
