import pytest

import tannery
from source_control.teams import only
from tannery.automator.job_document import JobDocument
from tannery.automator.pose_bank import add_pose, remove_pose
from tannery.errors import TanneryError
from walker import walk


@only("p4")
def test_a_job_and_a_pose_that_a_teammate_holds_are_left_alone(team):
    ada = team.root
    job = JobDocument.new(ada / "Moves.job.toml", ada / "Walk.bvh")
    job.save()
    pose = add_pose(job.bank, "Idle", walk(1), 0)
    tannery.submit("A first job", [job.path, pose])
    job.add_clip((0, 9))
    job.save()
    add_pose(job.bank, "Idle", walk(1), 15, overwrite=True)

    tannery.get_latest(bruno := team.be("bruno"))
    theirs = JobDocument.open(bruno / "Moves.job.toml")
    theirs.add_clip((3, 4))
    with pytest.raises(TanneryError, match=r"held by ada.*Your version is kept in"):
        theirs.save()
    with pytest.raises(TanneryError, match="held by ada"):
        remove_pose(theirs.bank / pose.name)
    assert theirs.modified
    assert JobDocument.open(theirs.path).clips == []
    assert (theirs.bank / pose.name).is_file()
