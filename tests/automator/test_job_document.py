import random

import pytest

from tannery.automator.job_document import JobDocument
from tannery.automator.job_reader import read_job
from tannery.automator.survey import survey
from tannery.errors import TanneryError

BY_HAND = """\
# Shoot of Tuesday
version = 1
take = "Walk.bvh"  # second try

[defaults]
steps = [
    "Center",  # always first
    { step = "dampen", hands = 0.2 },
]
export = { folder = "out" }

# About A
[[clip]]
name = "A"
frames = "3-20"  # roughly
dampen.hands = 0.9
note = "x"
dampen.fingers = 0.1

# About B
[[clip]]
name = "B"
steps = ["turn_to", "export", { step = "export", format = "bvh" }]

[clip.turn_to]
degrees = 90
"""
INLINE = 'take = "Walk.bvh"\ndefaults.steps = "mirror"\nclip = [{ name = "A" }, { name = "B" }]\n'
VALUES = {"dampen": ("hands", 0.7), "centre": ("by", "travel"), "export": ("folder", 'a "b"\\é')}


def test_edits_keep_comments_line_ends_and_the_mark(studio):
    path = studio.write("A.job.toml", BY_HAND.replace("\n", "\r\n").encode("utf-8-sig"))
    document = JobDocument.open(path)
    document.set_frames(0, (4, 30))
    document.set_setting(0, 1, "hands", 0.3)
    document.save()
    wanted = BY_HAND.replace('"3-20"', "[4, 30]").replace("0.9", "0.3")
    assert path.read_bytes() == wanted.replace("\n", "\r\n").encode("utf-8-sig")
    with document.step_list(None) as steps:
        steps.add("mirror")
    document.remove_clip(0)
    assert ["About A" in document.text, "# About B\n[[clip]]" in document.text] == [False, True]
    assert "# always first" in document.text


@pytest.mark.parametrize("start", [BY_HAND, INLINE, 'take = "Walk.bvh"'])
def test_what_is_shown_is_what_runs_after_any_edits(studio, start):
    dice = random.Random(7)
    for _ in range(4):
        document = JobDocument(studio.root / "A.job.toml", start)
        for _ in range(14):
            clip = dice.choice([None, *range(len(document.clips))])
            uses = document.uses(clip)
            at, roll = dice.randrange(len(uses)), dice.randrange(8)
            if roll < 3 and uses[at].name in VALUES:
                name, value = VALUES[uses[at].name]
                document.set_setting(clip, at, name, value if roll else None)
                after = document.uses(clip)
                assert after[at].settings[name] == value if roll else name not in after[at].own
                if clip is not None:
                    assert [u.settings for u in after[:at] + after[at + 1 :]] == [
                        u.settings for u in uses[:at] + uses[at + 1 :]
                    ]
            elif roll == 3:
                document.add_clip((1, 9)) if clip is None else document.remove_clip(clip)
            else:
                with document.step_list(clip) as steps:
                    if roll == 4:
                        steps.remove(at)
                    elif roll == 5:
                        steps.move(at, 0)
                    else:
                        steps.add(dice.choice([*VALUES]))
            read = read_job(document.path, document.steps, document.text).clips
            for index in range(len(document.clips)):
                assert read[index].error is None
                shown = [(use.name, use.settings) for use in document.uses(index)]
                assert shown == [(call.step, call.settings) for call in read[index].calls]


def test_refused_edits_change_nothing_and_an_outside_change_is_kept(studio):
    document = JobDocument.open(studio.write("A.job.toml", BY_HAND))
    for edit in (
        lambda: document.rename_clip(0, "b"),
        lambda: document.rename_clip(0, " "),
        lambda: document.set_frames(0, (5, 2)),
        lambda: document.set_setting(0, 1, "hands", 3),
        lambda: document.set_source("take", None),
    ):
        with pytest.raises(TanneryError):
            edit()
    assert not document.modified
    document.set_note(0, "mine")
    document.path.write_text(INLINE)
    with pytest.raises(TanneryError, match="changed on disk"):
        document.save()
    assert document.path.read_text() == INLINE


def test_a_copy_elsewhere_and_a_delivery_find_the_same_take(studio):
    other = JobDocument.open(studio.write("A.job.toml", BY_HAND)).copy_to(studio.root / "jobs/B.job.toml")
    assert other.uses(None)[-1].settings == {"folder": "../out"}
    assert survey(other.sources()).found.path == studio.take
    newer = studio.write("in/Walk_v2.bvh", studio.take.read_bytes())
    other.set_delivery("../in", studio.take)
    assert survey(other.sources()).found.path == newer
    other.set_delivery(None, newer)
    assert other.source("take") == "../in/Walk_v2.bvh"
