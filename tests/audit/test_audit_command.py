"""Lists, shared work, the report and the command."""

import base64
import io
import json
from dataclasses import replace

import numpy as np
import pytest
from lxml import html
from PIL import Image as Pillow

import tannery
from audited_files import bulging, clip, listed, tube
from tannery.character.audit import measuring, running
from tannery.character.audit.report import report_html

pytestmark = pytest.mark.usefixtures("no_pairing_trials")


def test_dnas_share_a_pair_unless_its_shape_differs_and_each_has_its_own_cover(tailor):
    def audited(*dnas):
        done = running.audit(tailor.library, listed(tailor.root, dnas))
        areas = {wearer.name: wearer.measure.area for wearer in done.findings[0].wearers}
        views = len(measuring.VIEWS)
        return done.work.pairs_compared / views, done.work.pairs_worn / views, areas

    twins = [tailor.dna("Vest", "Shirt", name=name) for name in "ABC"]
    compared, worn, areas = audited(*twins, tailor.dna("Vest", "Shirt", "Coat", name="Coated"))
    assert (compared, worn) == (6, 15)
    assert areas["A"] == areas["C"] > areas["Coated"] == 0

    shaped = [tailor.dna("Vest", "Shirt", name=slider, **{slider: 1}) for slider in ("Head", "Chest")]
    compared, worn, areas = audited(twins[0], *shaped)
    # A larger head changes the body, and so its two pairs, but not the pair of garments.
    assert (compared, worn) == (3 + 2 + 3, 9)
    assert areas["Head"] == areas["A"] == pytest.approx(areas["Chest"] / 1.2**2, rel=0.1)


def test_a_bad_dna_fails_alone_and_the_report_keeps_text_as_text(tailor, cli, monkeypatch):
    monkeypatch.setattr(running, "_BATCH", 2)
    tailor.part("Gone", "Coat", bulging())
    (tailor.root / "Gone.gamex.glb").write_bytes(b"<script>")
    worn = {"Bad": ["Gone"], "Tom &lt; Zoë": ["Vest", "Shirt"], "Neat": ["Shirt"]}
    crowd = listed(tailor.root, [tailor.dna(*items, name=name) for name, items in worn.items()])
    take = tailor.write(clip("head", "rotation", [(0.5, 0, 0)]))
    tailor.write(replace(moved := clip("head", "rotation", [(0.5, 0, 0)], "<img onerror=x>"), name="Move"))

    said = json.loads(cli("audit", crowd, "--clip", take, "--json", code=1).stdout)
    assert (said["clean"], list(said["failed"])) == (["Neat.item.wsk"], ["Bad.item.wsk"])
    assert list(said["findings"][0]["dnas"]) == ["Tom &lt; Zoë.item.wsk"]
    page = html.fromstring((tailor.root / "Crowd.audit.html").read_text("utf-8"))
    for text in ("Tom &lt; Zoë", moved.name, "Vest shows through Shirt", "<IfTagReject", "Gone.gamex.glb"):
        assert text in page.text_content()
    assert not page.xpath("//script | //link | //*[@onerror]")
    sources = page.xpath("//@src")
    assert len(sources) == 2
    for source in sources:
        pixels = np.asarray(Pillow.open(io.BytesIO(base64.b64decode(source.split(",")[1])))).astype(int)
        assert (pixels[..., 0] > 3 * pixels[..., 1]).any()


def test_findings_are_ranked_by_visible_area(tailor):
    tailor.part("Wide", "Under", bulging(0.11), tube(0.6, 0.9, 0.11))
    dnas = [tailor.dna("Vest", "Shirt", name="A"), tailor.dna("Wide", "Coat", name="B")]
    page = html.fromstring(report_html(running.audit(tailor.library, listed(tailor.root, dnas))))
    assert page.xpath("//h3/text()") == ["1. Wide shows through Coat", "2. Vest shows through Shirt"]


def test_a_threshold_or_an_allowed_pair_lets_a_dna_pass_and_an_edited_report_stays(tailor, cli):
    dna, report = tailor.dna("Vest", "Shirt"), tailor.root / "reports" / "Dna.html"
    assert "0 findings; 1 of 1 DNA clean" in cli("audit", dna, "--threshold", 500, "-o", report).output
    report.write_text("Notes")
    cli("audit", dna, "--allow", "Over", "Under", "-o", report, code=1)
    assert report.read_text() == "Notes"
    cli("audit", dna, "--allow", "Over", "Under", "-o", report, "--overwrite")


def test_wrong_calls(tailor, cli):
    dna = tailor.dna()
    cli("audit", dna, "-o", tailor.root / "Body.gamex.glb", code=2)
    cli("audit", dna, "--threshold", "nan", code=2)
    cli("audit", tailor.root / "Town.generator.wsk", code=2)
    assert "'Over'" in cli("audit", dna, "--allow", "Ovre", "Under", code=1).output
    assert "holds no clip" in cli("audit", dna, "--clip", tailor.root / "Vest.gamex.glb", code=1).output
    assert "has no DNA" in cli("audit", listed(tailor.root, []), code=1).output


def test_a_clip_of_another_rig_is_refused(tailor):
    moves = clip("head", "rotation", [(1, 0, 0)])
    track, joints = replace(moves.clips[0].tracks[0], target="c"), tuple("abcdefg")
    moves = replace(
        moves,
        skeleton=replace(moves.skeleton, joints=joints),
        clips=(replace(moves.clips[0], tracks=(track,)),),
    )
    (error,) = tailor.audit(clips=[moves]).failures.values()
    assert "animates another rig" in str(error)


@pytest.mark.parametrize("stage", ["Dressing", "Measuring", "Trying remedies"])
def test_progress_can_cancel_every_stage(tailor, stage):
    def track(items, label):
        for item in items:
            if label == stage:
                raise InterruptedError
            yield item

    with pytest.raises(InterruptedError):
        tailor.audit("Vest", "Shirt", track=track)


def test_the_console_gives_the_commands_findings_and_a_report_only_if_asked(tailor, cli):
    dna, page = tailor.dna("Vest", "Shirt", name="Tom"), tailor.root / "Tom.html"
    take = tailor.write(clip("head", "rotation", [(0.5, 0, 0)]))
    assert not tannery.audit(dna)["passed"] and not list(tailor.root.rglob("*.html"))
    found = tannery.audit(dna, clips=take, report=page)
    printed = json.loads(cli("audit", dna, "--clip", take, "--json", code=1).stdout)
    assert json.loads(json.dumps(found["findings"])) == printed["findings"]
    assert "Audit of Tom" in page.read_text("utf-8")
