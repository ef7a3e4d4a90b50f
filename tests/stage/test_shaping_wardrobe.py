"""Drags on the real wardrobe's body, whose hotspots nobody has painted."""

import numpy as np
import pytest

from shaping_hands import hands_on
from wardrobe_project import CONFIG, Wardrobe

pytestmark = pytest.mark.real_data

SLIDERS = """
  <SliderSlot slot="Weight" min="-1"><BlendShape name="Heavy"/><BlendShape name="Thin" at="-1"/></SliderSlot>
  <SliderSlot slot="Belly"><DeformationMap map="maps/Belly.dmap"/></SliderSlot>
  <SliderSlot slot="Muscle"><BlendShape name="Muscular"/></SliderSlot>
  <SliderSlot slot="Shoulders" min="-1">
    <BlendShape name="ShouldersWide"/><BlendShape name="ShouldersNarrow" at="-1"/>
  </SliderSlot>
  <SliderSlot slot="NoseWidth" min="-1">
    <BlendShape name="NoseWide"/><BlendShape name="NoseNarrow" at="-1"/>
  </SliderSlot>
  <SliderSlot slot="NoseHump"><BlendShape name="NoseHump"/></SliderSlot>
  <SliderSlot slot="Chin"><BlendShape name="ChinForward"/></SliderSlot>
</FolderSlot></Slots></WolfskinConfig>
"""


def test_drags_widen_the_nose_and_the_shoulders_and_do_otherwise_from_the_side(qtbot, wardrobe, root):
    project = Wardrobe(wardrobe / "characters", root, map_size=64)
    (root / "Human.config.wsk").write_text(CONFIG.partition("<SliderSlot")[0] + SLIDERS)
    with hands_on(qtbot, project.library) as hands:
        hands.begin(project.dna("Tshirt_F"))
        session, body, shirt = hands.mode.session, hands.points("Body"), hands.points("Top")
        head = body[body[:, 1] > body[:, 1].max() - 0.2]
        tip = head[head[:, 2].argmax()]
        nose = np.linalg.norm(body - tip, axis=1) < 0.03
        shoulder_height = shirt[:, 1].max() - 0.08
        shoulders, sleeves = (abs(own[:, 1] - shoulder_height) < 0.02 for own in (body, shirt))

        def wider(slot, rows, before):
            """Metres, on the left and on the right."""
            now, then = hands.points(slot)[rows, 0], before[rows, 0]
            return np.array([now.max() - then.max(), then.min() - now.min()])

        hands.key("H")
        wing = tip + np.array([0.01, 0, -0.012])
        hands.drag(wing, 0.03)
        assert (wider("Body", nose, body) > 0.002).all() and set(session.done[-1].after) == {"NoseWidth"}
        assert np.allclose(hands.points("Body")[shoulders], body[shoulders], atol=1e-5)

        # From the right-hand side, the same way on the screen is forward.
        before = hands.points("Body")
        hands.view.orbit(-90, 0)
        hands.drag(wing * [-1, 1, 1], 0.03)
        assert len(session.done) == 2 and set(session.done[-1].after) == {"NoseHump"}
        assert (hands.points("Body") - before)[:, 2].max() > 0.002
        assert abs(wider("Body", nose, before)).max() < 0.001

        hands.view.orbit(90, 0)
        hands.key("B")
        with hands.dragging(np.array([0.16, shoulder_height + 0.02, 0.05]), 0.2):
            skin, cloth = wider("Body", shoulders, body), wider("Top", sleeves, shirt)
            assert (skin > 0.008).all() and np.allclose(cloth, skin, atol=0.003)
        assert set(session.done[-1].after) == {"Shoulders"}
        assert np.allclose(wider("Top", sleeves, shirt), cloth, atol=1e-4)
